"""The written answers of a class, as the page and the sheets both see them."""

import math
from dataclasses import dataclass
from functools import cached_property

from tdkit.gradebook.assignment_book import AssignmentBook
from tdkit.gradebook.database import digest
from tdkit.gradebook.student_record import UNREAD, HandMark, StudentRecord
from tdkit.gradebook.totals import mark_for
from tdkit.results import QuestionInfo, QuestionResult
from tdkit.standings import Mark


@dataclass(frozen=True)
class Answer:
    """One student's written answer."""

    book: AssignmentBook
    key: str
    record: StudentRecord
    question: QuestionInfo
    mark: Mark
    attempt: int
    """0 for one on paper."""

    @property
    def owners(self) -> tuple[str, ...]:
        """Those for whom its mark counts."""
        attempt = self.attempt and self.record.attempt
        return tuple(attempt.owners) if attempt else (self.record.student.id,)

    @cached_property
    def given(self) -> HandMark:
        return self.record.hand_mark(self.question.id)

    @property
    def result(self) -> QuestionResult:
        """With its text and pictures. It is read when wanted, since a class's would fill memory."""
        return self.book.standing(self.record, detail=True).marks[self.question.id].result

    @property
    def words(self) -> str:
        """A digest of them."""
        return self.record.answer(self.question.id)

    @property
    def reminder(self) -> str:
        earlier = self.record.earlier_score(self.question.id) if self.mark.to_mark else None
        return (
            "" if earlier is None else f"Mark again: the answer has changed since it was given {earlier:g}."
        )

    def new_mark(
        self, score: float | None, shares: dict[int, float] | None, comment: str, marker: str, moment: float
    ) -> HandMark:
        about = self.record.student.id, self.attempt, self.record.work, self.question.id, self.words
        # A new comment leaves the score on the scale that it was given on.
        out_of = self.given.out_of if score in (None, self.given.score) else None
        return HandMark(*about, True, score, self.given.extra_credit, comment, marker, moment, out_of, shares)


def written_answers(book: AssignmentBook) -> dict[str, Answer]:
    """Every written answer that the engine found, by its key."""
    found = {}
    written = [question for question in book.questions if question.kind == "written"]
    for record in book.records():
        for question in written if record.is_in_class and not record.decisions.on("excuse") else ():
            if record.answer(question.id) != UNREAD:
                # The letter keeps a spreadsheet from reading the key as a number.
                key = "k" + digest([book.assignment.name, record.student.id, question.id])[:12]
                attempt = record.attempt.number if record.attempt and not question.is_on_paper else 0
                found[key] = Answer(book, key, record, question, mark_for(record, question), attempt)
    return found


def read_points(text: str, most: float, what: str = "the score") -> float:
    """From 0 to `most`, which is below 0 for a deduction."""
    try:
        points = float(text.replace(",", "."))
    except ValueError:
        points = math.nan
    if not min(0, most) <= points <= max(0, most):
        raise ValueError(f"{what} must be a number from 0 to {most:g}, not {text!r}.")
    return points
