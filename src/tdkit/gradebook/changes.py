"""What a grading run did to the marks that students already had."""

from msgspec import Struct

from tdkit.gradebook import totals
from tdkit.gradebook.assignment_book import AssignmentBook
from tdkit.gradebook.student_record import StudentRecord
from tdkit.standings import Standing


class Change(Struct, frozen=True):
    """A student who had marks before this run, and has others now."""

    student: str
    before: float | None
    after: float | None
    questions: dict[str, tuple[float | None, float | None]]
    late_penalty: tuple[float, float]


class Before:
    """The class as it stood when a run began."""

    def __init__(self, book: AssignmentBook) -> None:
        self._book = book
        self._questions = book.questions
        self._penalties = book.nbgrader.penalties()
        marked = (each for each in book.records() if each.current or each.decisions.about("zero", each.work))
        self._records = {record.student.id: record for record in marked}

    def change(self, record: StudentRecord, new: Standing) -> Change | None:
        student = record.student.id
        earlier, penalty = self._records.get(student), self._penalties.get(student, 0.0)
        if not earlier or (_basis(earlier), penalty) == (_basis(record), new.late_penalty):
            return None
        # A score that a marker typed meanwhile is no doing of this run's.
        earlier.hand_marks = record.hand_marks
        old = totals.standing(earlier, self._book.assignment, self._questions)
        was, now = ({name: mark.score for name, mark in side.marks.items()} for side in (old, new))
        changed = {
            name: (was.get(name), now.get(name)) for name in was | now if was.get(name) != now.get(name)
        }
        known = [score for score in was.values() if score is not None]
        total = None if old.excused else totals.total(known, penalty)
        if not changed and total == new.score:
            return None
        return Change(student, total, new.score, changed, (penalty, new.late_penalty))


def _basis(record: StudentRecord) -> object:
    graded = record.current
    return record.work, graded and (graded.fingerprint, graded.scores, graded.answers)
