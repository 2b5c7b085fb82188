"""All student data: attempts, results, hand marks and decisions, in an nbgrader course directory."""

from tdkit.gradebook.gradebook import Gradebook, open_gradebook

__all__ = ["Gradebook", "open_gradebook"]
