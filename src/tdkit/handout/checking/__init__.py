"""Runs the public checks in a student's notebook.

Each handout carries a copy of this package, so it needs only otter, what otter installs, and Python 3.10.
"""
