"""The one file that students get, generated from an assignment's materials."""

from tdkit.handout.answers import fill_in, right_answers
from tdkit.handout.building import build_handout, notebook_bytes
from tdkit.handout.leaking import leaks

__all__ = ["build_handout", "fill_in", "leaks", "notebook_bytes", "right_answers"]
