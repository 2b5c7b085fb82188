"""Written answers out to a team and their marks back, without one marker undoing another's work.

A row's key says which answer it is, which words the marker read, and what mark the row held when it was
written. So a merge can tell a row left alone from a new mark, and a new mark from a conflict.
"""

import math
from collections import defaultdict
from dataclasses import dataclass, field

from msgspec.structs import replace

from tdkit.gradebook.database import digest
from tdkit.gradebook.rubrics import Item, score_of
from tdkit.gradebook.student_record import HandMark
from tdkit.marking.answers import Answer, read_points
from tdkit.marking.sheets import Entry, SheetRow
from tdkit.spreadsheets.reading import parse_number
from tdkit.spreadsheets.writing import number_cell
from tdkit.wording import count

_TICK = "x"


@dataclass
class Merge:
    accepted: list[HandMark] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Each says why a row was not taken."""
    outdated: list[str] = field(default_factory=list)
    """On rows that were merged before, and whose mark has been corrected since."""


def sheet_row(answer: Answer, marker: str) -> SheetRow:
    question, given, items = answer.question, answer.given, answer.record.rubrics[answer.question.id]
    result, worth = answer.result, "_".join(number_cell(item.points) for item in items)
    lines = [
        f"{n}. ({count(item.points, 'point')}) {item.text}" for n, item in enumerate(items, 1) if item.text
    ]
    return {
        "student": answer.record.student.id,
        "question": question.id,
        "answer": result.answer,
        "rubric": "\n".join([answer.reminder, result.prompt, *lines, question.guide]).strip(),
        "out of": question.max_score,
        "score": given.score,
        "comment": given.comment or "",
        "marker": marker,
        "key": "-".join([answer.key, answer.words, _fingerprint(given), answer.record.work, worth]),
        **{f"item {n}": _earned(given, n, item) for n, item in enumerate(items, 1)},
    }


def _earned(given: HandMark, number: int, item: Item) -> str | float | None:
    if given.shares is None:
        return None
    share = given.shares.get(number, 0)
    return _TICK if share and not item.points else round(share * item.points, 4)


def plan_merge(
    entries: list[Entry], answers: dict[str, Answer], *, by: str = "", force: bool = False
) -> Merge:
    merge = Merge()
    offers = defaultdict(list)
    for entry in entries:
        key, words, before, work, worth = [*entry.key.split("-", 4), "", "", "", ""][:5]
        if not (entry.score or entry.comment or entry.items):
            continue
        try:
            if not (answer := answers.get(key)):
                raise ValueError("its key matches no answer to this assignment.")
            mark = _mark(entry, answer, worth, by)
            if _fingerprint(mark) == before:
                continue
            if words != answer.words and work != answer.record.work:
                raise ValueError("the answer has changed since this sheet was written. Mark it again.")
        except ValueError as problem:
            merge.problems.append(f"{entry.place} ({entry.student}): {problem}")
            continue
        if force or not any(_repeats(mark, old) for old in answer.record.marks_given(mark.question)):
            offers[answer.owners, mark.question].append((answer, entry, mark, before))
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


def _mark(entry: Entry, answer: Answer, worth: str, by: str) -> HandMark:
    """`worth` has the items' points as they were when the sheet was written."""
    most, items = answer.question.max_score, answer.record.rubrics[answer.question.id]
    then_most = parse_number(entry.out_of) or most
    score, shares = read_points(entry.score, then_most) if entry.score else None, None
    if entry.items:
        then = [Item("", float(points)) for points in worth.split("_") if points][: len(items)]
        shares = {n: share for n, cell in entry.items.items() if (share := _share(cell, n, then))}
        if score is not None and abs(score - (total := score_of(shares, then, then_most))) > 0.01:
            raise ValueError(f"its items come to {total:g}, not {score:g}. Empty the score, or the items.")
        score = score_of(shares, items, most)
    elif score and not math.isclose(then_most, most, rel_tol=1e-3):
        raise ValueError(
            f"it is out of {then_most:g}, but the question is now out of {most:g}. Mend `score` and `out of`."
        )
    marker = entry.marker or by or entry.sheet.stem
    return answer.new_mark(score, shares, entry.comment, marker, entry.sheet.stat().st_mtime)


def _share(cell: str, number: int, items: list[Item]) -> float:
    if not 1 <= number <= len(items):
        raise ValueError(f"this question has no item {number}.")
    points = items[number - 1].points
    return 1.0 if cell.lower() == _TICK else read_points(cell, points, f"item {number}") / (points or 1)


def _repeats(mark: HandMark, old: HandMark) -> bool:
    """The row has been merged before."""
    is_theirs = f" and {mark.marker} and " in f" and {old.marker} and "
    has_comment = not mark.comment or f"\n{mark.comment}\n" in f"\n{old.comment}\n"
    return is_theirs and (mark.score is None or _scoring(mark) == _scoring(old)) and has_comment


def _joined(marks: list[HandMark], given: HandMark) -> HandMark:
    """Markers who agree on a score share it. An empty cell erases nothing."""
    scored = given if marks[0].score is None else marks[0]
    return replace(
        marks[0],
        score=scored.score,
        shares=scored.shares,
        comment="\n".join(dict.fromkeys(mark.comment for mark in marks if mark.comment)) or given.comment,
        marker=" and ".join(dict.fromkeys(mark.marker for mark in marks)),
    )


def _only_adds(mark: HandMark, given: HandMark) -> bool:
    agrees = given.score is None or _scoring(given) == _scoring(mark)
    return agrees and (given.comment or "") in (mark.comment or "")


def _fingerprint(mark: HandMark) -> str:
    """Of what a spreadsheet keeps of a mark: not its spacing, nor a score's fifth decimal."""
    return digest([_scoring(mark), (mark.comment or "").split()])[:8]


def _scoring(mark: HandMark) -> object:
    if mark.shares is not None:
        return sorted((number, round(share, 3)) for number, share in mark.shares.items())
    return None if mark.score is None else round(mark.score, 4)


def _said(mark: HandMark) -> str:
    score = "no score" if mark.score is None else f"{mark.score:g}"
    return f"{mark.marker or 'a marker in formgrader'} gave {score}"
