"""Turns a class's standing into pages: one for each student, and one for the teaching staff."""

from tdkit.reports.writing import Feedback, write_reports

__all__ = ["Feedback", "write_reports"]
