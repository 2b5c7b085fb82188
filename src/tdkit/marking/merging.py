"""Written answers out to a team and their marks back, without one marker undoing another's work.

A row's key says which answer it is, which words the marker read, and what mark the row held when it was
written. So a merge can tell a row left alone from a new mark, and a new mark from a conflict.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from tdkit.gradebook.assignment_book import AssignmentBook
from tdkit.gradebook.database import digest
from tdkit.gradebook.student_record import UNREAD, HandMark, StudentRecord
from tdkit.marking.sheets import Entry, SheetRow
from tdkit.results import QuestionInfo
from tdkit.standings import Mark


@dataclass(frozen=True)
class Answer:
    """One student's written answer."""

    record: StudentRecord
    question: QuestionInfo
    mark: Mark

    @property
    def given(self) -> HandMark:
        return self.record.hand_mark(self.question.id) or HandMark()

    @property
    def words(self) -> str:
        return self.record.answer(self.question.id)


@dataclass
class Merge:
    accepted: list[tuple[Answer, HandMark]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Each says why a row was not taken."""


def written_answers(book: AssignmentBook) -> dict[str, Answer]:
    """Every written answer that the engine found, by the first part of its key."""
    found = {}
    for record in book.records(detail=True):
        standing = book.standing(record)
        for question in book.questions:
            if question.kind == "written" and record.answer(question.id) != UNREAD and not standing.excused:
                # The letter keeps a spreadsheet from reading the key as a number.
                key = "k" + digest([book.assignment.name, record.student.id, question.id])[:12]
                found[key] = Answer(record, question, standing.marks[question.id])
    return found


def sheet_row(key: str, answer: Answer, marker: str) -> SheetRow:
    question, given = answer.question, answer.given
    rubric = [*(f"• {line}" for line in question.rubric), question.guide]
    if answer.mark.to_mark and (earlier := answer.record.earlier_mark(question.id)):
        rubric.insert(0, f"MARK AGAIN: the answer has changed since it was given {earlier.score:g}.")
    return SheetRow(
        answer.record.student.id,
        question.id,
        answer.mark.result.answer,
        "\n".join(rubric).strip(),
        question.max_score,
        given.score,
        given.comment,
        marker,
        f"{key}-{answer.words}-{_fingerprint(given)}",
    )


def plan_merge(
    entries: list[Entry], answers: dict[str, Answer], *, by: str = "", force: bool = False
) -> Merge:
    merge = Merge()
    offers = defaultdict(list)
    for entry in entries:
        try:
            for key, mark, before in _offer(entry, answers, by):
                offers[key].append((entry, mark, before))
        except ValueError as problem:
            merge.problems.append(f"{entry.place} ({entry.student}): {problem}")
    for key, rivals in offers.items():
        answer, (entry, mark, before) = answers[key], rivals[0]
        given, subject = answer.given, f"Conflict over {answer.record.student.id}'s {answer.question.id}"
        if len({other.score for _, other, _ in rivals}) > 1:
            sides = ", ".join(f"{_said(other)} ({row.place})" for row, other, _ in rivals)
            merge.problems.append(f"{subject}: {sides}. None was taken.")
        elif _fingerprint(mark := _joined([other for _, other, _ in rivals], given)) == _fingerprint(given):
            continue
        elif force or _fingerprint(given) == before or given.marker == mark.marker or _only_adds(mark, given):
            merge.accepted.append((answer, mark))
        else:
            merge.problems.append(
                f"{subject}: {_said(mark)} ({entry.place}), but {_said(given)}, which stands."
            )
    return merge


def _offer(entry: Entry, answers: dict[str, Answer], by: str) -> Iterator[tuple[str, HandMark, str]]:
    """The row's mark, unless it is empty or as we wrote it. Raises ValueError if it cannot be used."""
    if not entry.score and not entry.comment:
        return
    key, words, before = [*entry.key.split("-"), "", ""][:3]
    if key not in answers:
        raise ValueError("its key matches no answer to this assignment.")
    answer = answers[key]
    score = _score(entry.score, answer.question.max_score) if entry.score else None
    mark = HandMark(score, comment=entry.comment, marker=entry.marker or by or entry.sheet.stem)
    if _fingerprint(mark) == before:
        return
    if words != answer.words:
        raise ValueError("the answer has changed since this sheet was written. Mark it again.")
    yield key, mark, before


def _score(text: str, most: float) -> float:
    try:
        score = float(text.replace(",", "."))
    except ValueError:
        score = -1
    if not 0 <= score <= most:
        raise ValueError(f"the score must be a number from 0 to {most:g}, not {text!r}.")
    return score


def _joined(marks: list[HandMark], given: HandMark) -> HandMark:
    """Markers who agree on a score share it. An empty cell erases nothing."""
    comment = "\n".join(dict.fromkeys(mark.comment for mark in marks if mark.comment)) or given.comment
    score = given.score if marks[0].score is None else marks[0].score
    return HandMark(score, given.extra_credit, comment, " and ".join(dict.fromkeys(m.marker for m in marks)))


def _only_adds(mark: HandMark, given: HandMark) -> bool:
    return given.score in (None, mark.score) and given.comment in mark.comment


def _fingerprint(mark: HandMark) -> str:
    """Of what a spreadsheet keeps of a mark: not its spacing, nor a score's fifth decimal."""
    return digest([None if mark.score is None else round(mark.score, 4), mark.comment.split()])[:8]


def _said(mark: HandMark) -> str:
    score = "no score" if mark.score is None else f"{mark.score:g}"
    return f"{mark.marker or 'a marker in formgrader'} gave {score}"
