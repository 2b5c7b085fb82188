"""Learning platforms' own files: rosters in, grades and feedback out."""

from tdkit.lms.cells import as_text_cell

__all__ = ["as_text_cell"]
