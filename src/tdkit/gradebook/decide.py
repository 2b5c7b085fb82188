"""What staff may decide about a student's work, checked and then kept with who decided and why."""

import getpass
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from tdkit.course.settings import parse_deadline
from tdkit.errors import UserError
from tdkit.gradebook.arrivals import file_attempts
from tdkit.gradebook.assignment_book import AssignmentBook
from tdkit.gradebook.attempts import Attempt
from tdkit.gradebook.decisions import Decision, Matter
from tdkit.gradebook.gradebook import Gradebook
from tdkit.gradebook.lateness import MORE_TIME
from tdkit.gradebook.student_record import StudentRecord
from tdkit.roster.student import Student
from tdkit.standings import Standing


class Staff:
    """Someone deciding about an assignment, and their reason. Use it inside a transaction."""

    def __init__(self, gradebook: Gradebook, book: AssignmentBook, who: str, why: str) -> None:
        self._gradebook, self._book, self._assignment = gradebook, book, book.assignment
        try:
            self._who, self._why = who.strip() or getpass.getuser(), why.strip()
        except (KeyError, OSError):
            raise UserError("Your account has no name. Say who decides, with --by NAME.") from None

    def extend(self, student: str, until: str) -> Standing:
        """`until` is a moment, or such as +2d or +12h after the assignment's due date."""
        usual = self._assignment.due
        if MORE_TIME.fullmatch(until):
            if usual is None:
                raise UserError(f"{self._assignment.name} has no due date in course.toml to add {until} to.")
        elif (due := self._moment(until, "a due date", ", +2d or +12h")) and usual and due < usual:
            raise UserError(f"{until} is before the class's due date, {usual:%Y-%m-%d %H:%M %Z}.")
        return self._decide(self._record(student), "due", "The due date was moved", until=until)

    def set_score(self, student: str, question: str, score: float | None) -> Standing:
        """Sets one question's score, or with None excuses the student from it."""
        name, points = self._assignment.name, self._assignment.all_points
        if question not in points:
            raise UserError(f"{name} has no question {question!r}. It has {', '.join(points)}.")
        if score is not None and not 0 <= score <= points[question]:
            raise UserError(f"{question} is out of {points[question]:g}, so it cannot be given {score:g}.")
        record, what = self._record(student), f"Excused from {question}"
        if score is not None:
            what = f"The score for {question} was set to {score:g}"
        return self._decide(
            record, "score", what, question=question, score=score, out_of=points[question], work=record.work
        )

    def excuse(self, student: str) -> Standing:
        return self._decide(self._record(student), "excuse", "Excused from this assignment")

    def give_zero(self, student: str) -> Standing:
        """For whatever has no score, until new work comes."""
        record = self._record(student)
        reason = " for whatever had no score" if record.work else ", as nothing was handed in"
        return self._decide(record, "zero", f"0 was given{reason}", work=record.work)

    def zero_missing(self) -> list[Standing]:
        absent = [record for record in self._book.records() if record.is_in_class and not record.work]
        return [self.give_zero(each.student.id) for each in absent if not self._book.standing(each).complete]

    def undo(self, student: str, matters: list[Matter], question: str = "") -> Standing:
        """Takes back the first of these matters on which a decision stands."""
        record = self._record(student)
        for matter in matters:
            if record.decisions.on(matter, question):
                return self._decide(record, matter, "Taken back", question=question, undone=True)
        others = ", ".join(record.decisions.scores) if "due" not in matters else ""
        hint = f" Name the question: {others}." if others else ""
        raise UserError(f"{record.student.id} has no such decision to take back.{hint}")

    def accept(self, student: str) -> Standing:
        """The marks stand as they are, though something about the work needed a look."""
        record = self._record(student)
        found = self._book.standing(record)
        if not found.attention:
            raise UserError(f"{record.student.id} does not need attention.")
        for name, mark in found.marks.items():
            if mark.score is None and not (mark.to_mark or mark.excused):
                raise UserError(
                    f"{name} has no score to accept. Use `tdkit override`, with a score or --zero."
                )
        return self._decide(record, "accept", "Staff looked at this work", work=record.work)

    # The rest change attempts, so they belong inside `Session.recording`.

    def choose(self, student: str, number: int | None, file: str | None) -> None:
        """Says which attempt counts, which notebook in it is graded, or both."""
        record = self._record(student)
        attempt, last = _attempt(record, number, file), record.attempts[-1]
        if attempt is not record.attempt or number is not None:
            what = f"Attempt {record.attempts.index(attempt) + 1} ({attempt.origin}) counts"
            self._decide(record, "attempt", what, attempt=attempt.number, attempts_seen=last.number)
        if file in attempt.current_files:
            attempt.chosen = file
            self._decide(record, "file", f"{file} is the file that is graded", attempt=attempt.number)

    def set_time(self, student: str, number: int | None, time: str) -> None:
        """Says when an attempt was handed in: the one with this number, or else the one that counts."""
        self._moment(time, "a time")
        record = self._record(student)
        attempt = _attempt(record, number, None)
        attempt.time_given = time
        self._decide(record, "time", f"The time of handing in was set to {time}", attempt=attempt.number)

    def replace_work(self, student: str, path: Path, found: list[Attempt]) -> None:
        """Grades what was found at this path in place of the attempt that counts, with that one's time."""
        record = self._record(student)
        if len(found) != 1 or not found[0].files:
            causes = found[0].attention if found else []
            raise UserError(" ".join([f"{path} is not one attempt.", *causes]))
        attempt = record.attempt or file_attempts(self._book.attempts, found, record.student.id)[0]
        attempt.edit(found[0].files)
        what = f"{found[0].origin} was accepted as a replacement"
        self._decide(record, "replacement", what, attempt=attempt.number)

    def reassign(self, name: str, owner: str | None) -> None:
        """Gives an unmatched file, or the work under a mistaken id, to its owner. None sets it aside."""
        holder, attempts = self._work_named(name)
        heirs = [] if owner is None else [self._owner(owner)]
        if heirs == [holder]:
            raise UserError(f"That work is already {holder}'s.")
        for attempt in attempts:
            attempt.given_to = sorted({*attempt.owners, *heirs} - {holder})
            for heir in heirs:
                what = f"{attempt.origin} was found to be this student's work"
                self._decide(self._record(heir), "owner", what, attempt=attempt.number)

    def _decide(self, record: StudentRecord, matter: Matter, what: str, **details: Any) -> Standing:
        now = datetime.now(self._assignment.course.timezone)
        decision = Decision(matter, what, self._who, self._why, now, **details)
        return self._book.save_decision(record.student.id, decision)

    def _record(self, student: str) -> StudentRecord:
        return self._book.record(self._gradebook.find_student(student).id)

    def _moment(self, text: str, what: str, other_forms: str = "") -> datetime:
        with suppress(ValueError):
            if 2000 <= (moment := parse_deadline(text, self._assignment.course.timezone)).year < 3000:
                return moment
        raise UserError(f"{text!r} is not {what}. Write 2027-02-03, 2027-02-03T17:00{other_forms}.")

    def _work_named(self, name: str) -> tuple[str, list[Attempt]]:
        """Who holds it, if anyone does, and its attempts."""
        strays = self._book.strays()
        if name in strays:
            return "", strays[name]
        try:
            record = self._record(name)
        except UserError:
            alike = ", ".join(repr(label) for label in strays if name.casefold() in label.casefold())
            hint = f"Did you mean {alike}?" if alike else f"See `tdkit status {self._assignment.name}`."
            raise UserError(f"{name!r} is neither an unmatched file nor one student. {hint}") from None
        if not record.work:
            raise UserError(f"{record.student.id} has handed nothing in.")
        return record.student.id, record.attempts

    def _owner(self, key: str) -> str:
        """With a roster, an unknown id is a slip of the hand. Without one, it is a new student."""
        gradebook = self._gradebook
        if not gradebook.students_called(key) and not any(each.on_roster for each in gradebook.students()):
            gradebook.save_students([Student(key)])
        return gradebook.find_student(key).id


def _attempt(record: StudentRecord, number: int | None, file: str | None) -> Attempt:
    """The attempt with this number. Else the one that counts, or the only one, with a file of this name."""
    id = record.student.id
    found = [attempt for place, attempt in enumerate(record.attempts, 1) if number in (None, place)]
    if not found:
        raise UserError(f"{id} has no such attempt. `tdkit show` lists them.")
    names = dict.fromkeys(name for attempt in found for name in attempt.current_files)
    found = [attempt for attempt in found if file in (None, attempt.origin, *attempt.current_files)]
    if not found:
        raise UserError(f"{id} handed in no file named {file!r}, only {', '.join(names) or 'nothing'}.")
    if record.attempt and record.attempt in found:
        return record.attempt
    if len(found) > 1:
        raise UserError(f"That could be any of several attempts of {id}'s. Say which with --attempt.")
    return found[0]
