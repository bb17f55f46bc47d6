"""Reads and writes against a model, while the cluster is made to fail."""
