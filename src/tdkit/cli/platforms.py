"""`roster` and `export`."""
