"""`grade`, `status` and `show`."""
