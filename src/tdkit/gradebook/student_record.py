"""Everything stored about one student on one assignment."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from tdkit.course.fingerprint import engine_fingerprint
from tdkit.gradebook.attempts import Attempt, Selection, counting
from tdkit.gradebook.decisions import Decision, InForce
from tdkit.results import QuestionResult, Result
from tdkit.roster.student import Student

UNREAD = "unread"
"""In place of an answer's digest, where the engine could not tell what the answer is."""


class Graded(Struct):
    """A result, and what it was made from."""

    work: str
    fingerprint: str
    result: Result
    """Unless it was read in detail, its questions are left out."""
    scores: dict[str, float | None]
    answers: dict[str, str]
    """A digest of each answer, which ties a hand mark to the words that the marker read."""
    engine: str = ""

    @classmethod
    def of(cls, work: str, fingerprint: str, result: Result) -> "Graded":
        scores = {found.id: found.score for found in result.questions}
        answers = {found.id: _digest(found) for found in result.questions}
        return cls(work, fingerprint, result, scores, answers, engine_fingerprint())

    def without_detail(self) -> "Graded":
        return replace(self, result=replace(self.result, questions=[]))


class HandMark(Struct, frozen=True, omit_defaults=True):
    """What a marker gave for one version of an answer."""

    score: float | None = None
    extra_credit: float | None = None
    comment: str = ""
    marker: str = ""


HandMarks = dict[str, dict[str, HandMark]]
"""By question, then by the answer's digest."""


@dataclass
class StudentRecord:
    student: Student
    attempts: list[Attempt]
    log: list[Decision]
    graded: Graded | None
    """The last result, which may be of work that no longer counts."""
    hand_marks: HandMarks

    @cached_property
    def decisions(self) -> InForce:
        return InForce(self.log)

    @cached_property
    def counting(self) -> Selection:
        return counting(self.attempts, self.decisions)

    @property
    def current(self) -> Graded | None:
        """The result of the work that counts, if it has one."""
        return self.graded if self.graded and self.graded.work == self.counting.work else None

    @property
    def is_in_class(self) -> bool:
        """On the roster, or with work or a decision that stands."""
        return self.student.on_roster or bool(self.counting.work or self.decisions.personal)

    def answer(self, question: str) -> str:
        current = self.current
        return current.answers.get(question, UNREAD) if current else UNREAD

    def hand_mark(self, question: str) -> HandMark | None:
        """The hand mark of the answer as it is now."""
        versions = self.hand_marks.get(question)
        return versions.get(self.answer(question)) if versions else None

    def earlier_mark(self, question: str) -> HandMark | None:
        """The last score given by hand to another version of this answer."""
        now = self.answer(question)
        versions = reversed(self.hand_marks.get(question, {}).items())
        return next((mark for answer, mark in versions if answer != now and mark.score is not None), None)


def _digest(found: QuestionResult) -> str:
    words = " ".join([found.answer, *(excerpt.text for excerpt in found.code)]).split()
    if not words and found.score is None:
        return UNREAD
    return hashlib.sha256(" ".join(words).encode(errors="replace")).hexdigest()[:12]
