"""What staff decided about a student's work. The log only grows; the latest word on each matter stands."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from msgspec import Struct

Matter = Literal[
    "due", "score", "attempt", "file", "time", "replacement", "owner", "accept", "excuse", "zero"
]
_PERSONAL = ("due", "score", "excuse", "zero")


class Decision(Struct, frozen=True, omit_defaults=True):
    matter: Matter
    what: str
    """The decision in words, for the student's report."""
    who: str
    why: str
    when: datetime
    undone: bool = False
    """It takes back the last decision on this matter."""
    question: str = ""
    score: float | None = None
    """The question's score. None excuses the student from it."""
    out_of: float | None = None
    until: str = ""
    """An extension, as staff typed it."""
    attempt: int = 0
    attempts_seen: int = 0
    work: str = ""
    """The work that counted when a score, a zero or an acceptance was given."""

    def sentence(self) -> str:
        reason = f": {self.why.rstrip('.')}" if self.why else ""
        return f"{self.what} ({self.who}, {self.when:%Y-%m-%d}){reason}."


class InForce:
    """The decisions that stand."""

    def __init__(self, log: Iterable[Decision]) -> None:
        latest = {(decision.matter, decision.question): decision for decision in log}
        self.by_matter = {key: decision for key, decision in latest.items() if not decision.undone}
        self.personal = [found for (matter, _), found in self.by_matter.items() if matter in _PERSONAL]
        """Those about the student, and not about which work counts."""
        self.scores = {
            question: found for (matter, question), found in self.by_matter.items() if matter == "score"
        }

    def on(self, matter: Matter, question: str = "") -> Decision | None:
        return self.by_matter.get((matter, question))

    def about(self, matter: Matter, work: str) -> Decision | None:
        decision = self.on(matter)
        return decision if decision and decision.work == work else None
