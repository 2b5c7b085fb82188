"""Written answers out to a team and their marks back, without one marker undoing another's work.

A row's key says which answer it is, which words the marker read, and what mark the row held when it was
written. So a merge can tell a row left alone from a new mark, and a new mark from a conflict.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from msgspec.structs import replace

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
    attempt: int

    @property
    def given(self) -> HandMark:
        return self.record.hand_mark(self.question.id)

    @property
    def words(self) -> str:
        return self.record.answer(self.question.id)


@dataclass
class Merge:
    accepted: list[HandMark] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Each says why a row was not taken."""
    outdated: list[str] = field(default_factory=list)
    """On rows that were merged before, and whose mark has been corrected since."""


def written_answers(book: AssignmentBook) -> dict[str, Answer]:
    """Every written answer that the engine found, by the first part of its key."""
    found = {}
    for record in book.records(detail=True):
        standing = book.standing(record)
        for question in book.questions if not standing.excused else ():
            if record.attempt and question.kind == "written" and record.answer(question.id) != UNREAD:
                # The letter keeps a spreadsheet from reading the key as a number.
                key = "k" + digest([book.assignment.name, record.student.id, question.id])[:12]
                found[key] = Answer(record, question, standing.marks[question.id], record.attempt.number)
    return found


def sheet_row(key: str, answer: Answer, marker: str) -> SheetRow:
    question, given = answer.question, answer.given
    rubric = [*(f"• {line}" for line in question.rubric), question.guide]
    if answer.mark.to_mark and (earlier := answer.record.earlier_score(question.id)) is not None:
        rubric.insert(0, f"MARK AGAIN: the answer has changed since it was given {earlier:g}.")
    return SheetRow(
        answer.record.student.id,
        question.id,
        answer.mark.result.answer,
        "\n".join(rubric).strip(),
        question.max_score,
        given.score,
        given.comment or "",
        marker,
        f"{key}-{answer.words}-{_fingerprint(given)}-{answer.record.work}",
    )


def plan_merge(
    entries: list[Entry], answers: dict[str, Answer], *, by: str = "", force: bool = False
) -> Merge:
    merge = Merge()
    offers = defaultdict(list)
    for entry in entries:
        key, words, before, work = [*entry.key.split("-"), "", "", ""][:4]
        if not entry.score and not entry.comment:
            continue
        try:
            if not (answer := answers.get(key)):
                raise ValueError("its key matches no answer to this assignment.")
            mark = _mark(entry, answer, by)
            if _fingerprint(mark) == before:
                continue
            if words != answer.words and work != answer.record.work:
                raise ValueError("the answer has changed since this sheet was written. Mark it again.")
        except ValueError as problem:
            merge.problems.append(f"{entry.place} ({entry.student}): {problem}")
            continue
        if force or not any(_repeats(mark, old) for old in answer.record.marks_given(mark.question)):
            offers[answer.attempt, mark.question].append((answer, entry, mark, before))
        elif mark.score not in (None, answer.given.score):
            merge.outdated.append(
                f"{entry.place} was merged before. Since then {_said(answer.given)}, which stands."
            )
    for rivals in offers.values():
        (answer, entry, mark, before), marks = rivals[0], [mark for _, _, mark, _ in rivals]
        given, subject = answer.given, f"Conflict over {answer.record.student.id}'s {answer.question.id}"
        is_correction = given.marker == mark.marker and given.moment <= mark.moment
        if len({other.score for other in marks}) > 1:
            sides = ", ".join(f"{_said(other)} ({row.place})" for _, row, other, _ in rivals)
            merge.problems.append(f"{subject}: {sides}. None was taken.")
        elif _fingerprint(mark := _joined(marks, given)) == _fingerprint(given):
            continue
        elif force or _fingerprint(given) == before or is_correction or _only_adds(mark, given):
            merge.accepted.append(mark)
        else:
            merge.problems.append(
                f"{subject}: {_said(mark)} ({entry.place}), but {_said(given)}, which stands."
            )
    return merge


def _mark(entry: Entry, answer: Answer, by: str) -> HandMark:
    most = answer.question.max_score
    try:
        score = float(entry.score.replace(",", ".")) if entry.score else None
    except ValueError:
        score = -1
    if not 0 <= (score or 0) <= most:
        raise ValueError(f"the score must be a number from 0 to {most:g}, not {entry.score!r}.")
    record, marker = answer.record, entry.marker or by or entry.sheet.stem
    about = record.student.id, answer.attempt, record.work, answer.question.id, answer.words
    return HandMark(*about, True, score, None, entry.comment, marker, entry.sheet.stat().st_mtime)


def _repeats(mark: HandMark, old: HandMark) -> bool:
    """The row has been merged before."""
    is_theirs = f" and {mark.marker} and " in f" and {old.marker} and "
    has_comment = not mark.comment or f"\n{mark.comment}\n" in f"\n{old.comment}\n"
    return is_theirs and mark.score in (None, old.score) and has_comment


def _joined(marks: list[HandMark], given: HandMark) -> HandMark:
    """Markers who agree on a score share it. An empty cell erases nothing."""
    return replace(
        marks[0],
        score=given.score if marks[0].score is None else marks[0].score,
        extra_credit=given.extra_credit,
        comment="\n".join(dict.fromkeys(mark.comment for mark in marks if mark.comment)) or given.comment,
        marker=" and ".join(dict.fromkeys(mark.marker for mark in marks)),
    )


def _only_adds(mark: HandMark, given: HandMark) -> bool:
    return given.score in (None, mark.score) and (given.comment or "") in (mark.comment or "")


def _fingerprint(mark: HandMark) -> str:
    """Of what a spreadsheet keeps of a mark: not its spacing, nor a score's fifth decimal."""
    return digest([None if mark.score is None else round(mark.score, 4), (mark.comment or "").split()])[:8]


def _said(mark: HandMark) -> str:
    score = "no score" if mark.score is None else f"{mark.score:g}"
    return f"{mark.marker or 'a marker in formgrader'} gave {score}"
