"""Gradescope: the autograder zip (`packing`), and what runs inside it for each submission (`__main__`)."""
