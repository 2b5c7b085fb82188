"""Finds the lines at fault in an answer, by trying small changes to it until one passes."""
