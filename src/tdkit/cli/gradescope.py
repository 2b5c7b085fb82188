"""`gradescope`."""
