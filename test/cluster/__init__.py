"""A throw-away HBase and PostgreSQL on loopback ports, for tests, the demo and the benchmark."""
