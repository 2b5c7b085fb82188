"""Marks submissions: pytest and the reference in trusted workers, student code in their children."""

from tdkit.grading.pool import grade_all

__all__ = ["grade_all"]
