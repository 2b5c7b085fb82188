"""`tdkit status` and `tdkit show`: where things stand. They change nothing."""

from pathlib import Path

from msgspec import Struct

from tdkit.course import Assignment, Course
from tdkit.gradebook import open_gradebook
from tdkit.gradebook.attempts import KeptAttempt
from tdkit.gradebook.originals import originals_folder
from tdkit.gradebook.totals import UNGRADED
from tdkit.records import ClassStanding, Standing


class Tally(Struct, frozen=True):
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
    def of(cls, standing: ClassStanding) -> "Tally":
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


class StudentView(Struct, frozen=True):
    standing: Standing
    stale: bool
    attempts: list[KeptAttempt]
    counting: KeptAttempt | None
    originals: Path


def status(course: Course, assignments: list[Assignment]) -> dict[str, ClassStanding | None]:
    """Each assignment's class, or None for one that is neither released nor graded."""
    if not (course.data / "gradebook.db").exists():
        return dict.fromkeys(assignment.name for assignment in assignments)
    with open_gradebook(course) as book:
        return {
            assignment.name: book.class_standing(assignment, detail=False)
            if book.ledger(assignment).is_recorded
            else None
            for assignment in assignments
        }


def show(assignment: Assignment, student: str) -> StudentView:
    with open_gradebook(assignment.course) as book:
        ledger = book.recorded_ledger(assignment)
        [dossier] = ledger.dossiers(book.find_student(student).id, detail=True)
        return StudentView(
            ledger.standing(dossier),
            ledger.is_stale(dossier),
            dossier.attempts,
            dossier.counting.attempt,
            originals_folder(assignment),
        )
