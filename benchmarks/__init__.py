"""Times tdkit beside nbgrader and otter-grader. Run it with `make benchmark`."""
