"""Which of a platform's grade columns is an assignment's. Between two that fit alike, staff choose."""

import re
from collections.abc import Iterable, Sequence

from tdkit.course import Assignment
from tdkit.course.titles import assignments_named, is_called, mentions, phrase, short_name, subject_names
from tdkit.errors import UserError
from tdkit.platforms.export import Export
from tdkit.roster.records import Column
from tdkit.wording import one_line

NUMBERED = re.compile(r"\b(?:hw|assignment|lab|problem set|pset|ps|exercise|sheet|notebook) ?0*(\d+)\b")
OTHER_WORK = re.compile(
    r"\b(quiz|exam|test|midterm|essay|attendance|participation|survey|discussion|reading|reflection|total)"
    r"(?:z?es|s|\d+)?\b"
)


def choose_column(export: Export, platform: str, titles: Iterable[str] = ()) -> Column:
    """The one asked for, else one titled as the assignment or its download is, else the only likely one.

    The choice is noted in `upload.saved`, so that no other assignment's marks are sent there unasked.
    """
    assignment, asked, columns = export.assignment, export.column, export.saved.columns[platform]
    sent = export.saved.sent.setdefault(platform, {})
    if asked:
        found = _asked_for(columns, asked)
    else:
        found = _titled(columns, assignment, titles) or [
            c for c in columns if c.key == sent.get(assignment.name)
        ]
    if not (found or asked):
        found = _likely([c for c in columns if c.key not in sent.values()], assignment, len(columns) == 1)
        which = "the roster's only assignment" if len(columns) == 1 else "the only likely one"
        export.tally.remarks.append(
            f"No column is named after {assignment.name}, and this is {which}; --column picks another."
        )
    if len(found) != 1:
        raise _refusal(repr(asked) if asked else assignment.name, found, columns)
    sent[assignment.name] = found[0].key
    return found[0]


def new_title(export: Export, platform: str) -> str:
    """For a platform that offers to make a column on import, when none of its own is known."""
    export.tally.remarks.append(
        f"No grade column of {platform}'s has been read, so check the column's title and maximum."
    )
    return export.column or export.assignment.name


def _asked_for(columns: Sequence[Column], asked: str) -> list[Column]:
    exact = [column for column in columns if asked in (column.header, column.title, column.id)]
    return exact or [c for c in columns if phrase(asked) in (phrase(c.header), phrase(c.title))]


def _titled(columns: Sequence[Column], assignment: Assignment, titles: Iterable[str]) -> list[Column]:
    downloaded = set(map(phrase, titles))
    named = [c for c in columns if assignments_named(c.title, assignment.course) == [assignment.name]]
    return (
        [column for column in columns if phrase(column.title) in downloaded]
        or [column for column in columns if is_called(assignment, column.title)]
        or [column for column in named if not _is_other_work(column, assignment)]
    )


def _likely(columns: Sequence[Column], assignment: Assignment, is_only: bool) -> list[Column]:
    """Those with the assignment's number or subject, less any that is plainly other work."""
    number = NUMBERED.findall(short_name(assignment))
    own = _topic(assignment) | subject_names(assignment.course)
    others = {word for other in assignment.course.assignments.values() for word in _topic(other)} - own
    found = []
    for column in columns:
        title = phrase(column.title)
        numbers = NUMBERED.findall(title)
        is_other = (
            _is_other_work(column, assignment)
            or (numbers and numbers != number)
            or mentions(title, *others)
            or assignments_named(title, assignment.course)
        )
        if not is_other and (is_only or numbers or mentions(title, *own)):
            found.append(column)
    return found


def _is_other_work(column: Column, assignment: Assignment) -> bool:
    """A quiz, say, unless the assignment is called one."""
    own = OTHER_WORK.findall(phrase(f"{assignment.name} {assignment.title}"))
    return any(kind not in own for kind in OTHER_WORK.findall(phrase(column.title)))


def _topic(assignment: Assignment) -> set[str]:
    """`updates`, for `hw1-updates`."""
    return {word for word in phrase(assignment.name).split()[1:] if len(word) > 3}


def _refusal(wanted: str, found: Sequence[Column], columns: Sequence[Column]) -> UserError:
    listed = "; ".join(one_line(column.header) for column in (found or columns)[:30]) or "none"
    if found:
        return UserError(
            f"{wanted} could be any of these columns: {listed}. Pick one with --column and its id."
        )
    return UserError(
        f"No column matches {wanted}. The roster's are: {listed}. Pick one with --column, "
        "or read a newer export with `tdkit roster`."
    )
