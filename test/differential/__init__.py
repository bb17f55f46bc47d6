"""Compares foreign tables with heap copies, on seeded schemas, data and queries."""
