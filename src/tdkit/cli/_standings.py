"""What several commands print of a class's or a student's standing."""

from msgspec import Struct

from tdkit.cli._printing import say, say_table
from tdkit.gradebook.totals import UNGRADED
from tdkit.roster.student import Student
from tdkit.standings import ClassStanding, Standing
from tdkit.wording import points


class Counts(Struct, frozen=True):
    handed_in: int = 0
    missing: int = 0
    attention: int = 0
    to_mark: int = 0
    """Written answers that wait for a marker."""
    complete: int = 0
    stale: bool = False
    ungraded: int = 0
    """Those whom an interrupted run did not reach."""

    @classmethod
    def of(cls, standing: ClassStanding) -> "Counts":
        students = standing.students
        return cls(
            handed_in=sum(student.status != "missing" for student in students),
            missing=sum(student.status == "missing" and not student.excused for student in students),
            attention=sum(student.status == "attention" for student in students) + len(standing.strays),
            to_mark=sum(mark.to_mark for s in students if not s.excused for mark in s.marks.values()),
            complete=sum(student.complete for student in students),
            stale=standing.stale,
            ungraded=sum(UNGRADED in student.attention for student in students),
        )


def print_attention(standing: ClassStanding) -> None:
    rows = [[s.student.id, " ".join(s.attention)] for s in standing.students if set(s.attention) - {UNGRADED}]
    rows += [[stray.origin, stray.reason] for stray in standing.strays]
    if rows:
        say("Needing attention (settle each with `tdkit resolve` or `override`):")
        say_table(rows)


def describe(standing: Standing) -> str:
    return f"{who(standing.student)}, {outcome(standing)}"


def who(student: Student) -> str:
    return f"{student.id} ({student.name})" if student.name not in ("", student.id) else student.id


def outcome(standing: Standing) -> str:
    if standing.excused:
        return "excused"
    so_far = "" if standing.complete or standing.score is None else " so far"
    return f"{standing.status}, {points(standing.score)} / {points(standing.max_score)}{so_far}"


def notes_on(standing: Standing) -> list[str]:
    return [*standing.attention, *standing.notes, *filter(None, [standing.late_note]), *standing.decisions]
