"""Learning platforms' own files: rosters in, grades and feedback out."""

from tdkit.lms.cells import as_text_cell
from tdkit.lms.feedback_zip import write_feedback_zip

__all__ = ["as_text_cell", "write_feedback_zip"]
