"""Everything stored about one student on one assignment."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from tdkit.course.fingerprint import engine_fingerprint
from tdkit.gradebook.attempts import Attempt
from tdkit.gradebook.decisions import InForce
from tdkit.gradebook.rubrics import Item
from tdkit.results import QuestionResult, Result
from tdkit.roster.student import Student

UNREAD = "unread"
"""In place of an answer's digest, where the engine could not tell what the answer is."""


class Graded(Struct):
    """A result, and what it was made by."""

    fingerprint: str
    result: Result
    """Without its questions, which are slow to read for a whole class."""
    scores: dict[str, float | None]
    answers: dict[str, str]
    """A digest of each answer, by which a hand mark passes to other work with the same answer."""
    engine: str = ""
    tests: dict[str, str] = {}
    """The fingerprint by question."""

    @classmethod
    def of(cls, fingerprint: str, tests: dict[str, str], result: Result) -> "Graded":
        scores = {found.id: found.score for found in result.questions}
        answers = {found.id: _digest(found) for found in result.questions}
        return cls(fingerprint, replace(result, questions=[]), scores, answers, engine_fingerprint(), tests)

    def mended_since(self, tests: dict[str, str]) -> tuple[str, ...]:
        """The questions whose tests have changed, if all else in it still holds."""
        is_sound = (
            self.result.repeatable and not self.result.attention and self.engine == engine_fingerprint()
        )
        changed = sorted({name for name, _ in self.tests.items() ^ tests.items()})
        return tuple(changed) if is_sound and "" not in changed else ()


class HandMark(Struct, frozen=True):
    """A score, a comment or both, as one marker gave them at one time."""

    student: str = ""
    attempt: int = 0
    """It counts for every owner of this attempt. With 0, it is the student's alone."""
    work: str = ""
    question: str = ""
    answer: str = ""
    scored: bool = False
    """It sets the score and the extra credit, if only to nothing."""
    score: float | None = None
    extra_credit: float | None = None
    comment: str | None = None
    marker: str = ""
    moment: float = 0.0
    """When it was typed, or its sheet was saved."""
    out_of: float | None = None
    """The question's points at the time, once they have changed."""
    shares: dict[int, float] | None = None
    """Of the rubric's items, if it was given by them. The score then follows from their points today."""


@dataclass
class StudentRecord:
    student: Student
    attempts: list[Attempt]
    decisions: InForce
    hand_marks: dict[str, list[HandMark]]
    """By question, oldest first."""
    results: dict[str, Graded]
    """By work."""
    rubrics: dict[str, list[Item]]
    attempt: Attempt | None = None
    """The one that counts."""
    work: str = ""
    """Empty if nothing was handed in."""
    on_paper: Collection[str] = ()
    """The questions whose answer is the student's own, whatever they or their group hand in."""

    @property
    def scored_work(self) -> set[str]:
        """All that a marker or an override gave a score for."""
        overrides = {override.work for override in self.decisions.scores.values()}
        return overrides | {mark.work for given in self.hand_marks.values() for mark in given}

    @property
    def current(self) -> Graded | None:
        return self.results.get(self.work)

    @property
    def is_in_class(self) -> bool:
        """On the roster, or with work or a decision that stands."""
        return self.student.on_roster or bool(self.attempts or self.decisions.personal)

    def answer(self, question: str, work: str | None = None) -> str:
        if question in self.on_paper:
            return _digest(QuestionResult(question, None, 0, answer=self.student.id))
        graded = self.results.get(self.work if work is None else work)
        return graded.answers.get(question, UNREAD) if graded else UNREAD

    def has_answer_of(self, work: str, question: str) -> bool:
        """The same files hold the same answer, however a later prompt or engine has them read."""
        return work == self.work or self.answer(question, work) == self.answer(question) != UNREAD

    def marks_given(self, question: str) -> list[HandMark]:
        """For the answer as it is now."""
        given, now = self.hand_marks.get(question, ()), self.answer(question)
        return [mark for mark in given if self.has_answer_of(mark.work, question) or mark.answer == now]

    def hand_mark(self, question: str) -> HandMark:
        """The last score given for this answer, with the last comment."""
        given = self.marks_given(question) if question in self.hand_marks else []
        if len(given) < 2:
            return given[0] if given else _UNMARKED
        comment = next((mark.comment for mark in reversed(given) if mark.comment is not None), None)
        return replace(next((mark for mark in reversed(given) if mark.scored), given[-1]), comment=comment)

    def earlier_score(self, question: str) -> float | None:
        """The last one given by hand to another version of this answer."""
        others = [
            mark for mark in self.hand_marks.get(question, ()) if mark not in self.marks_given(question)
        ]
        return next((mark.score for mark in reversed(others) if mark.scored), None)


_UNMARKED = HandMark()


def _digest(found: QuestionResult) -> str:
    words = " ".join([found.answer, *(excerpt.text for excerpt in found.code)]).split()
    if not words and found.score is None:
        return UNREAD
    return hashlib.sha256(" ".join(words).encode(errors="replace")).hexdigest()[:12]
