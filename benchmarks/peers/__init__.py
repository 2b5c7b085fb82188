"""Stock nbgrader and otter-grader, set to do the same work as tdkit."""
