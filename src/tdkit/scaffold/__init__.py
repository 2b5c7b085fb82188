"""Things to start from: a new course, a new assignment, and a made-up class."""
