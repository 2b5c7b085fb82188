"""Names the mistake in a wrong answer by how it behaves, and finds a case that shows it."""

from tdkit.diagnosis.functions import Diagnoser

__all__ = ["Diagnoser"]
