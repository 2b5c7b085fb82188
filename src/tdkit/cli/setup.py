"""`demo`, `init`, `new`, `release` and `solution`."""
