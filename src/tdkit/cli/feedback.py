"""`feedback`."""
