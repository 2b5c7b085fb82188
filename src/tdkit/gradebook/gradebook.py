"""The gradebook as the other steps see it."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from tdkit.course import Assignment, Course
from tdkit.errors import UserError
from tdkit.gradebook.assignment_book import AssignmentBook
from tdkit.gradebook.database import connect, storable, transaction
from tdkit.gradebook.students import load_students, save_students
from tdkit.gradebook.submitted import prepare_feedback
from tdkit.gradebook.term import prepare_term
from tdkit.results import QuestionInfo
from tdkit.roster.people import GROUP
from tdkit.roster.student import LINKED, Student
from tdkit.standings import ClassStanding


class Gradebook:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def transaction(self) -> AbstractContextManager[None]:
        return transaction(self._db)

    def book(self, assignment: Assignment) -> AssignmentBook:
        return AssignmentBook(self._db, assignment)

    def recorded_book(self, assignment: Assignment) -> AssignmentBook:
        book = self.book(assignment)
        if not book.is_recorded:
            raise UserError(book.renamed() or f"{assignment.name} has been neither released nor graded yet.")
        return book

    def students(self) -> list[Student]:
        return list(load_students(self._db).values())

    def save_students(self, students: Iterable[Student]) -> None:
        """Adds these students, or replaces those with the same ids. Nobody is ever removed."""
        with self.transaction():
            save_students(self._db, students)

    def find_owners_again(self, assignment: Assignment) -> list[str]:
        """After a change to the roster. Returns the students who gained or lost work."""
        book = self.book(assignment)
        before = book.attempts_by_owner
        with book.changing_attempts():
            pass
        after = book.attempts_by_owner
        moved = sorted(student for student in before | after if before.get(student) != after.get(student))
        for student in moved:
            book.publish(book.records(student)[0])
        return moved

    def students_called(self, key: str) -> list[Student]:
        """The student with this id, or else all with this platform id, email or name."""
        if exact := load_students(self._db, storable(key)):
            return list(exact.values())
        return [
            student
            for student in self.students()
            for names in [
                (
                    student.id,
                    student.email,
                    student.name,
                    *(key for kind, key in student.keys.items() if not kind.startswith(GROUP)),
                )
            ]
            if key and key.casefold() in map(str.casefold, names)
        ]

    def find_student(self, key: str) -> Student:
        found = self.students_called(key)
        if not found:
            raise UserError(f"No student has the id, email or name {key!r}.")
        if len(found) > 1:
            raise UserError(f"{key!r} could be any of {', '.join(each.id for each in found)}. Give the id.")
        # A roster's row that staff joined to a known student stands for that student.
        linked = found[0].aliases.get(LINKED)
        return self.find_student(linked) if linked else found[0]

    def record_release(self, assignment: Assignment, questions: list[QuestionInfo]) -> None:
        """Records the seed and the questions. Refuses a new seed once work is in."""
        self.book(assignment).record_questions(questions)

    def class_standing(
        self, assignment: Assignment, *, detail: bool = True, only: str | None = None
    ) -> ClassStanding:
        """Without `detail`, each question's result holds only its score, which is much quicker."""
        with transaction(self._db, write=False):
            book = self.book(assignment)
            if problem := book.renamed():
                raise UserError(problem)
            return book.class_standing(book.records(only, detail=detail))

    def prepare_feedback(self, assignment: Assignment) -> None:
        prepare_feedback(self.book(assignment))

    def put_document(self, key: str, data: bytes) -> None:
        self._db.execute("INSERT OR REPLACE INTO tdkit_document VALUES (?, ?)", [key, data])

    def document(self, key: str) -> bytes | None:
        row = self._db.execute("SELECT data FROM tdkit_document WHERE key = ?", [key]).fetchone()
        return bytes(row[0]) if row else None


@contextmanager
def open_gradebook(course: Course) -> Iterator[Gradebook]:
    """The course's gradebook, made with its folder if there is none."""
    path = prepare_term(course)
    try:
        with closing(connect(path, course)) as db:
            yield Gradebook(db)
    except sqlite3.DatabaseError as error:
        # Its other subclasses are faults of ours, not of the disk or the file.
        if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
            raise
        raise UserError(f"{path}: {error}. What was saved before is kept.") from error
