"""One assignment's part of the gradebook. Every change goes through `publish`, the one writer of marks."""

import sqlite3
from collections import defaultdict
from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any

import msgspec
from msgspec.structs import replace

from tdkit.course import Assignment
from tdkit.course.fingerprint import engine_fingerprint, fingerprint
from tdkit.errors import UserError
from tdkit.gradebook import totals
from tdkit.gradebook.attempts import NOBODY, Attempt
from tdkit.gradebook.database import encode, transaction
from tdkit.gradebook.decisions import Decision
from tdkit.gradebook.nbgrader_config import write_config
from tdkit.gradebook.nbgrader_rows import NbgraderRows
from tdkit.gradebook.student_record import UNREAD, Graded, HandMark, HandMarks, StudentRecord
from tdkit.gradebook.students import load_students
from tdkit.results import QuestionInfo, Result
from tdkit.standings import ClassStanding, Standing, Stray


class _HandRecord(msgspec.Struct, omit_defaults=True):
    """The part of a student's hand marks that nbgrader's rows cannot hold."""

    set_aside: HandMarks = {}
    """Marks that do not count now. One comes back if its answer or question does, or an override goes."""
    signed: dict[str, HandMark] = {}
    """Each question's mark as a named marker gave it. The name holds until the score is changed."""


_ATTEMPT = msgspec.json.Decoder(Attempt)
_DECISION = msgspec.json.Decoder(Decision)
_GRADED = msgspec.json.Decoder(Graded)
_RESULT = msgspec.json.Decoder(Result)
_HAND = msgspec.json.Decoder(_HandRecord)


class AssignmentBook:
    def __init__(self, db: sqlite3.Connection, assignment: Assignment) -> None:
        self.db = db
        self.assignment = assignment
        self.nbgrader = NbgraderRows(db, assignment)
        row = db.execute("SELECT * FROM tdkit_assignment WHERE name = ?", [assignment.name]).fetchone()
        self._seed: str | None = row[1] if row else None
        self._described_at: str | None = row[2] if row else None
        self.questions = msgspec.json.decode(row[3], type=list[QuestionInfo]) if row else []

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.assignment)

    @property
    def is_recorded(self) -> bool:
        """It has been released or graded."""
        return self._seed is not None

    @property
    def is_up_to_date(self) -> bool:
        """The stored questions are those that the course asks now."""
        return self._described_at == self.fingerprint + engine_fingerprint()

    def transaction(self) -> AbstractContextManager[None]:
        return transaction(self.db)

    def check_seed(self) -> None:
        if self._seed in (None, str(self.assignment.course.settings.seed)):
            return
        other = "run `tdkit release` again and hand out the new notebook"
        if self._has_work():
            other = f"to start a new term, move {self.assignment.course.data} away or change `data`"
        raise UserError(
            f"The seed has changed since {self.assignment.name} was released or graded, so students' numbers"
            f" would not match. Put back `seed = {self._seed}` in course.toml, or {other}."
        )

    def record_questions(self, questions: list[QuestionInfo]) -> None:
        """Stores the questions and the seed. Only an assignment with no work in may take a new seed."""
        name, course = self.assignment.name, self.assignment.course
        with self.transaction():
            if self._has_work():
                self.check_seed()
            if not self.is_recorded and self.nbgrader.has_notebooks():
                raise UserError(
                    f"nbgrader already has its own {name} in {course.data}. Rename one of the two."
                )
            # Read first: a question that is switched off takes nbgrader's hand marks with it.
            records = self.records() if questions != self.questions else []
            self.questions, self._seed = questions, str(course.settings.seed)
            self._described_at = self.fingerprint + engine_fingerprint()
            self.db.execute(
                "INSERT INTO tdkit_assignment VALUES (?1, ?2, ?3, ?4) ON CONFLICT (name)"
                " DO UPDATE SET seed = ?2, fingerprint = ?3, questions = ?4",
                [name, self._seed, self._described_at, encode(questions)],
            )
            self.nbgrader.save_assignment(questions)
            for record in records:
                self.publish(record)
            # Formgrader lists only the assignments that have a folder here.
            (course.data / "source" / name).mkdir(parents=True, exist_ok=True)
            write_config(course, [name for (name,) in self.db.execute("SELECT name FROM tdkit_assignment")])

    def attempts(self, only: str | None = None) -> dict[str, list[Attempt]]:
        found = defaultdict(list)
        for student, stored in self._select("record", "tdkit_attempt", only, "ORDER BY student, number"):
            found[student].append(_ATTEMPT.decode(stored))
        return found

    def save_attempt(self, student: str, attempt: Attempt) -> None:
        values = [self.assignment.name, student, attempt.number, encode(attempt)]
        self.db.execute("INSERT OR REPLACE INTO tdkit_attempt VALUES (?, ?, ?, ?)", values)

    def strays(self) -> dict[str, Attempt]:
        """Work with no owner, by its name in the download, numbered if two share one."""
        found: dict[str, Attempt] = {}
        for attempt in self.attempts(NOBODY)[NOBODY]:
            if not attempt.withdrawn:
                found[f"{attempt.origin}#{attempt.number}" if attempt.origin in found else attempt.origin] = (
                    attempt
                )
        return found

    def records(self, only: str | None = None, *, detail: bool = False) -> list[StudentRecord]:
        """Everyone in the course, or one student. Without `detail`, results hold scores alone."""
        with transaction(self.db, write=False):
            attempts, graded = self.attempts(only), self._graded(only, detail)
            hand_marks = self._hand_marks(only, graded)
            logs = defaultdict(list)
            for student, stored in self._select("record", "tdkit_decision", only, "ORDER BY id"):
                logs[student].append(_DECISION.decode(stored))
            return [
                StudentRecord(student, attempts[id], logs[id], graded.get(id), hand_marks[id])
                for id, student in load_students(self.db, only).items()
            ]

    def standing(self, record: StudentRecord) -> Standing:
        found = totals.standing(record, self.assignment, self.questions)
        if self.is_stale(record):
            found.complete = found.excused
        return found

    def is_stale(self, record: StudentRecord) -> bool:
        return bool(record.current and record.current.fingerprint != self.fingerprint)

    def class_standing(
        self, records: list[StudentRecord], known: Mapping[str, Standing] = {}
    ) -> ClassStanding:
        """`known` holds standings that need not be worked out again."""
        listed = [d for d in records if d.is_in_class]
        return ClassStanding(
            self.assignment.name,
            self.assignment.title,
            self.assignment.course.settings.title,
            self.questions,
            [known.get(record.student.id) or self.standing(record) for record in listed],
            [
                Stray(name, " ".join(stray.attention) or "It matches no student.")
                for name, stray in self.strays().items()
            ],
            stale=any(map(self.is_stale, listed)),
        )

    def save_result(self, record: StudentRecord, result: Result) -> Standing:
        graded = record.graded = Graded.of(record.counting.work, self.fingerprint, result)
        values = [self.assignment.name, record.student.id, encode(graded.without_detail()), encode(result)]
        self.db.execute("INSERT OR REPLACE INTO tdkit_result VALUES (?, ?, ?, ?)", values)
        return self.publish(record)

    def save_decision(self, student: str, decision: Decision) -> Standing:
        values = [self.assignment.name, student, encode(decision)]
        self.db.execute("INSERT INTO tdkit_decision VALUES (NULL, ?, ?, ?)", values)
        return self.publish(self.records(student)[0])

    def pass_on_marks(self, holder: str, heir: str) -> None:
        """When work changes hands its hand marks follow, each tied to the words that it was given for.

        So do the decisions about an id that is on no roster, and stood for nothing but that work.
        """
        for old, new in zip(self.records(holder), self.records(heir), strict=False):
            for question, versions in old.hand_marks.items():
                new.hand_marks[question] = versions | new.hand_marks.get(question, {})
            self.publish(new)
            for decision in () if old.student.on_roster or old.counting.work else old.decisions.personal:
                if not new.decisions.on(decision.matter, decision.question):
                    self.save_decision(heir, decision)
                self.save_decision(holder, replace(decision, undone=True))

    def publish(self, record: StudentRecord) -> Standing:
        """Brings nbgrader's rows into line with a record that was read in this transaction."""
        found = self.standing(record)
        student = record.student.id
        has_rows = bool(record.counting.work) or found.score is not None
        live, stored = _split_hand_marks(record, found if has_rows else None)
        if has_rows:
            self.nbgrader.save_submission(found, totals.due_date(record, self.assignment), live)
        else:
            self.nbgrader.remove_submission(student)
        self.db.execute(
            "INSERT INTO tdkit_hand_mark VALUES (?1, ?2, ?3)"
            " ON CONFLICT (assignment, student) DO UPDATE SET record = ?3",
            [self.assignment.name, student, encode(stored)],
        )
        return found

    def _has_work(self) -> bool:
        return self._select("1", "tdkit_attempt", None, "LIMIT 1").fetchone() is not None

    def _select(self, columns: str, table: str, only: str | None, order: str = "") -> sqlite3.Cursor:
        student = "" if only is None else "AND student = :student"
        query = f"SELECT student, {columns} FROM {table} WHERE assignment = :name {student} {order}"
        return self.db.execute(query, {"name": self.assignment.name, "student": only})

    def _graded(self, only: str | None, detail: bool) -> dict[str, Graded]:
        found = {}
        for student, stored, full in self._select(
            f"record, {'detail' if detail else 'NULL'}", "tdkit_result", only
        ):
            found[student] = _GRADED.decode(stored)
            if full:
                found[student].result = _RESULT.decode(full)
        return found

    def _hand_marks(self, only: str | None, graded: dict[str, Graded]) -> dict[str, HandMarks]:
        """Marks that were set aside, and over them those in nbgrader's rows, which are of the last result."""
        rows = self._select("record", "tdkit_hand_mark", only, "AND record <> '{}'")
        stored_by_student = {student: _HAND.decode(stored) for student, stored in rows}
        found = defaultdict(
            dict, {student: stored.set_aside for student, stored in stored_by_student.items()}
        )
        for student, question, live in self.nbgrader.hand_marks(only):
            answer = graded[student].answers.get(question, UNREAD) if student in graded else UNREAD
            versions = found[student].setdefault(question, {})
            signed = stored_by_student[student].signed.get(question) if student in stored_by_student else None
            changes: dict[str, Any] = msgspec.to_builtins(live)
            if not live.comment:
                changes["marker"] = signed.marker if signed and signed.score == live.score else ""
            versions[answer] = replace(versions.pop(answer, HandMark()), **changes)
        return found


def _split_hand_marks(
    record: StudentRecord, standing: Standing | None
) -> tuple[dict[str, HandMark], _HandRecord]:
    """Those that belong in nbgrader's rows, where they count, and what we must remember besides."""
    live, stored = {}, _HandRecord()
    for question, versions in record.hand_marks.items():
        aside = dict(versions)
        if standing and question in standing.marks and (mark := aside.pop(record.answer(question), None)):
            live[question] = mark
            if question in record.decisions.scores:
                live[question], aside[record.answer(question)] = (
                    HandMark(comment=mark.comment),
                    replace(mark, comment=""),
                )
            elif mark.marker:
                stored.signed[question] = HandMark(mark.score, marker=mark.marker)
        if aside:
            stored.set_aside[question] = aside
    return live, stored
