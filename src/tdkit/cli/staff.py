"""`mark`, `resolve`, `extend` and `override`."""
