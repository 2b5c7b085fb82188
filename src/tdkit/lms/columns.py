"""Which of a platform's grade columns is an assignment's. A near miss is never taken for a match."""

import re
from collections.abc import Iterable, Sequence

from tdkit.course import Assignment, Course
from tdkit.errors import UserError
from tdkit.intake.names import printable, words
from tdkit.lms.records import Column


def choose_column(
    columns: Sequence[Column], assignment: Assignment, asked: str, titles: Iterable[str] = ()
) -> Column:
    """The one that was `asked` for, else the one named as the assignment is or as its download's `titles`."""
    if asked:
        exact = [column for column in columns if asked in (column.header, column.title, column.id)]
        tiers = [
            exact,
            [column for column in columns if _words(asked) in map(_words, (column.header, column.title))],
        ]
    else:
        downloaded = set(map(_words, titles))
        own = {_words(assignment.name), _words(assignment.title), _short_name(assignment)}
        tiers = [
            [column for column in columns if _words(column.title) in downloaded],
            [column for column in columns if _words(column.title) in own],
            [
                column
                for column in columns
                if assignments_named(column.title, assignment.course) == [assignment.name]
            ],
        ]
    found = next(filter(None, tiers), [])
    if len(found) == 1:
        return found[0]
    wanted = repr(asked) if asked else assignment.name
    listed = "; ".join(printable(column.header) for column in (found or columns)[:30]) or "none"
    if found:
        raise UserError(
            f"{wanted} could be any of these columns: {listed}. Pick one with --column and its id."
        )
    raise UserError(
        f"No column matches {wanted}. The roster's are: {listed}. Pick one with --column, "
        "or read a newer export with `tdkit roster`."
    )


def assignments_named(text: str, course: Course) -> list[str]:
    """The assignments whose title or short name, such as `hw1` or `Homework 1`, is part of `text`."""
    phrase = f" {_words(text)} "
    return [
        assignment.name
        for assignment in course.assignments.values()
        if any(f" {name} " in phrase for name in (_words(assignment.title), _short_name(assignment)))
    ]


def _short_name(assignment: Assignment) -> str:
    """`hw1` for `hw1-updates`, if that start is numbered and is its own."""
    start = _words(assignment.name).split()[0]
    sharing = [name for name in assignment.course.assignments if _words(name).split()[0] == start]
    return start if start[-1].isdigit() and len(sharing) == 1 else _words(assignment.name)


def _words(text: str) -> str:
    return re.sub(r"\b(?:homework|hw) ?0*(?=\d)", "hw", " ".join(words(text)))
