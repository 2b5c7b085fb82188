"""One assignment's part of the gradebook. Every change goes through `publish`, the one writer of marks."""

import shlex
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import Any

import msgspec
from msgspec.structs import astuple, replace

from tdkit.course import Assignment
from tdkit.course.fingerprint import engine_fingerprint, fingerprint, fingerprints_by_question
from tdkit.errors import UserError
from tdkit.gradebook import totals
from tdkit.gradebook.attempts import Attempt
from tdkit.gradebook.autograded import page_path, write_page
from tdkit.gradebook.database import Document, encode, storable, transaction
from tdkit.gradebook.decisions import Decision, InForce
from tdkit.gradebook.nbgrader_config import write_config
from tdkit.gradebook.nbgrader_rows import NbgraderRows
from tdkit.gradebook.owners import find_owners
from tdkit.gradebook.rubrics import Item, authors_items, score_of
from tdkit.gradebook.student_record import Graded, HandMark, StudentRecord
from tdkit.gradebook.students import load_students, save_students
from tdkit.results import QuestionInfo, QuestionResult, Result
from tdkit.roster.student import Student
from tdkit.standings import ClassStanding, Standing, Stray

_ATTEMPT = msgspec.json.Decoder(Attempt)
_DECISION = msgspec.json.Decoder(Decision)
_GRADED = msgspec.json.Decoder(Graded)
_RESULT = msgspec.json.Decoder(Result)
_SHARES = msgspec.json.Decoder(dict[int, float] | None)
_MARK = ", ".join(HandMark.__struct_fields__)
_MARKS = f"""SELECT id, {_MARK} FROM tdkit_mark WHERE assignment = ?1 AND attempt = 0 AND student = ?2
    UNION ALL SELECT id, {_MARK} FROM tdkit_mark WHERE assignment = ?1 AND attempt IN ({{}})"""
_KEEP_SCALE = "UPDATE tdkit_mark SET out_of = ? WHERE assignment = ? AND question = ? AND out_of IS NULL"
_DECISIONS = "SELECT record FROM tdkit_decision WHERE assignment = ? AND student = ? ORDER BY id"
_SCORES = "SELECT record FROM tdkit_result WHERE assignment = ? AND work = ?"
_WITH_WORK = """SELECT name, seed, questions FROM tdkit_assignment
    WHERE EXISTS (SELECT 1 FROM tdkit_attempt WHERE assignment = name)"""


class AssignmentBook:
    def __init__(self, db: sqlite3.Connection, assignment: Assignment) -> None:
        self.db = db
        self.assignment = assignment
        self.nbgrader = NbgraderRows(db, assignment)
        self._rubrics = Document(db, f"rubrics:{assignment.name}", dict[str, list[Item]])
        self._read_assignment()

    def _read_assignment(self) -> None:
        query = "SELECT * FROM tdkit_assignment WHERE name = ?"
        row = self.db.execute(query, [self.assignment.name]).fetchone()
        self._seed: str | None = row[1] if row else None
        self._described_at: str | None = row[2] if row else None
        self.questions = msgspec.json.decode(row[3], type=list[QuestionInfo]) if row else []

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.assignment)

    @cached_property
    def tests(self) -> dict[str, str]:
        return fingerprints_by_question(self.assignment)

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

    def check_seed(self, *, releasing: bool = False) -> None:
        """Once any assignment has work in, the term's seed is fixed."""
        name, course = self.assignment.name, self.assignment.course
        seeds = {other: seed for other, seed, _ in self.db.execute(_WITH_WORK)}
        seeds = {name: seeds[name]} if name in seeds else seeds
        now = str(course.settings.seed)
        if seeds and now not in seeds.values():
            name, seed = seeds.popitem()
            other = f"to start a new term, move {course.data} away or change `data`"
        elif not releasing and self._seed not in (None, now):
            seed, other = self._seed, "run `tdkit release` again and hand out the new notebook"
        else:
            return
        raise UserError(
            f"The seed has changed since {name} was released or graded, so students' numbers"
            f" would not match. Put back `seed = {seed}` in course.toml, or {other}."
        )

    def renamed(self) -> str:
        """Says so, if this is a new name for an assignment that holds work."""
        for name, _, questions in () if self.is_recorded else self.db.execute(_WITH_WORK):
            asked = {question["id"] for question in msgspec.json.decode(questions)}
            if name not in self.assignment.course.assignments and asked & self.assignment.points.keys():
                return (
                    f"{name} holds marks, but course.toml has {self.assignment.name} in its place. Students'"
                    f" numbers come from the name, so to keep the marks rename it back to {name} and change"
                    " its `title`. If they are two assignments, keep both in course.toml."
                )
        return ""

    def check_name(self) -> None:
        if problem := self.renamed():
            raise UserError(problem)

    def record_questions(self, questions: list[QuestionInfo]) -> None:
        """Stores the questions and the seed. Refuses a new seed once work is in."""
        name, course = self.assignment.name, self.assignment.course
        questions = [each for each in questions if not each.is_on_paper] + self.assignment.on_paper
        with self.transaction():
            # Another command may have released it since this one began.
            self._read_assignment()
            self.check_seed(releasing=True)
            self.check_name()
            if not self.is_recorded and self.nbgrader.has_notebooks():
                raise UserError(
                    f"nbgrader already has its own {name} in {course.data}. Rename one of the two."
                )
            changed = questions != self.questions
            self._follow_points({question.id: question.max_score for question in questions})
            self.questions, self._seed = questions, str(course.settings.seed)
            self._described_at = self.fingerprint + engine_fingerprint()
            self.db.execute(
                "INSERT INTO tdkit_assignment VALUES (?1, ?2, ?3, ?4) ON CONFLICT (name)"
                " DO UPDATE SET seed = ?2, fingerprint = ?3, questions = ?4",
                [name, self._seed, self._described_at, encode(questions)],
            )
            self.nbgrader.save_assignment(questions)
            for record in self.records() if changed else ():
                self.publish(record)
            # Formgrader lists only the assignments that have a folder here.
            (course.data / "source" / name).mkdir(parents=True, exist_ok=True)
            write_config(course, [name for (name,) in self.db.execute("SELECT name FROM tdkit_assignment")])

    def _follow_points(self, points: dict[str, float]) -> None:
        """A rubric is scaled to its question's new points. A typed score keeps what it was out of."""
        rubrics = self.stored_rubrics()
        for old in self.questions:
            if old.max_score and (new := points.get(old.id)) != old.max_score:
                self.db.execute(_KEEP_SCALE, [old.max_score, self.assignment.name, old.id])
                if new and old.id in rubrics:
                    items = [
                        replace(item, points=item.points * new / old.max_score) for item in rubrics[old.id]
                    ]
                    self.save_rubric(old.id, items)

    @cached_property
    def attempts(self) -> list[Attempt]:
        """Change them only inside `changing_attempts`, and with the run's lock."""
        query = "SELECT record FROM tdkit_attempt WHERE assignment = ? ORDER BY number"
        return [_ATTEMPT.decode(stored) for (stored,) in self.db.execute(query, [self.assignment.name])]

    @cached_property
    def attempts_by_owner(self) -> dict[str, list[Attempt]]:
        found = defaultdict(list)
        for attempt in self.attempts:
            for owner in attempt.owners:
                found[owner].append(attempt)
        return dict(found)

    @contextmanager
    def changing_attempts(self) -> Iterator[list[Attempt]]:
        """Afterwards their owners are worked out again, and whatever has changed is stored."""
        with self.transaction():
            before, held = set(map(encode, self.attempts)), self.attempts_by_owner
            yield self.attempts
            known = load_students(self.db)
            save_students(self.db, find_owners(self.attempts, list(known.values()), self.assignment))
            del self.attempts_by_owner
            for number, stored in enumerate(map(encode, self.attempts), 1):
                if stored not in before:
                    values = [self.assignment.name, number, stored]
                    self.db.execute("INSERT OR REPLACE INTO tdkit_attempt VALUES (?, ?, ?)", values)
            for holder in held.keys() - self.attempts_by_owner.keys():
                if not known[holder].on_roster:
                    self._pass_on_decisions(holder, {heir for each in held[holder] for heir in each.owners})

    def find_owners_again(self) -> list[str]:
        """After a change to the roster. Returns the students who gained or lost work."""
        before = self.attempts_by_owner
        with self.changing_attempts():
            pass
        after = self.attempts_by_owner
        moved = sorted(student for student in before | after if before.get(student) != after.get(student))
        for student in moved:
            self.publish(self.record(student))
        return moved

    def strays(self) -> dict[str, list[Attempt]]:
        """Work that lacks an owner, by its name in the download. Two nameless files may be two students'."""
        copies, found = defaultdict(list), defaultdict(list)
        for attempt in self.attempts:
            copies[attempt.contents].append(attempt)
        for stray in self.attempts:
            if stray.unowned and not any(map(stray.came_again_as, copies[stray.contents])):
                is_another = stray.origin in found and not (stray.senders or stray.platform)
                found[f"{stray.origin}#{stray.number}" if is_another else stray.origin].append(stray)
        return found

    def records(self, only: str | None = None) -> list[StudentRecord]:
        """Of everyone in the course, or of the student with this id if there is one."""
        with transaction(self.db, write=False):
            rubrics = self.rubrics()
            return [self._record(student, rubrics) for student in load_students(self.db, only).values()]

    def record(self, student: str) -> StudentRecord:
        return self.records(student)[0]

    def standing(self, record: StudentRecord, *, detail: bool = False) -> Standing:
        """Without `detail`, each question's result holds only its score, which is much quicker."""
        answers = self.answers(record.work) if detail else []
        found = totals.standing(record, self.assignment, self.questions, answers)
        if self.is_stale(record):
            found.complete = found.excused
        return found

    def is_stale(self, record: StudentRecord) -> bool:
        return bool(record.current and record.current.fingerprint != self.fingerprint)

    def class_standing(self, records: list[StudentRecord], standings: Iterable[Standing]) -> ClassStanding:
        """`standings` has one for each of the records."""
        name, strays = self.assignment.name, []
        for label, (*_, stray) in self.strays().items():
            advice = f"Run `tdkit resolve {name} {shlex.quote(label)} --owner ID`."
            strays.append(Stray(label, " ".join([stray.unowned, *stray.attention, advice])))
        listed = [found for record, found in zip(records, standings, strict=True) if record.is_in_class]
        possible = sum(q.max_score for q in self.questions if q.id not in self.assignment.settings.bonus)
        stale = any(map(self.is_stale, records))
        titles = name, self.assignment.title, self.assignment.course.settings.title
        return ClassStanding(*titles, self.questions, listed, strays, stale, possible)

    def save_result(self, work: str, result: Result) -> None:
        """A result for some of the questions is laid over the last one."""
        if len(result.questions) < len(self.assignment.points) and (last := self._result(work)):
            result = result.laid_over(last)
        graded = Graded.of(self.fingerprint, self.tests, result)
        values = [self.assignment.name, work, encode(graded), encode(result)]
        self.db.execute("INSERT OR REPLACE INTO tdkit_result VALUES (?, ?, ?, ?)", values)

    def answers(self, work: str) -> list[QuestionResult]:
        """The engine's full result for each question. Empty if this work has not been graded."""
        result = self._result(work)
        return result.questions if result else []

    def save_diagnoses(self, answers: list[tuple[str, QuestionResult]]) -> None:
        """Each comes with its work. One that has meanwhile been marked otherwise is dropped."""
        query = "UPDATE tdkit_result SET detail = ? WHERE assignment = ? AND work = ?"
        with self.transaction():
            for work, answer in answers:
                if result := self._result(work):
                    result.questions = [
                        answer if replace(each, diagnosis=answer.diagnosis) == answer else each
                        for each in result.questions
                    ]
                    self.db.execute(query, [encode(result), self.assignment.name, work])

    def save_decision(self, student: str, decision: Decision) -> Standing:
        values = [self.assignment.name, student, encode(decision)]
        self.db.execute("INSERT INTO tdkit_decision VALUES (NULL, ?, ?, ?)", values)
        return self.publish(self.record(student))

    def rubrics(self) -> dict[str, list[Item]]:
        return {q.id: authors_items(q) for q in self.questions if q.kind == "written"} | self.stored_rubrics()

    def stored_rubrics(self) -> dict[str, list[Item]]:
        """Those that marking has used or changed."""
        return self._rubrics.read()

    def save_rubric(self, question: str, items: list[Item]) -> None:
        """Items keep their numbers, by which marks name them."""
        self._rubrics.write(self._rubrics.read() | {question: items})

    def save_hand_mark(self, mark: HandMark) -> None:
        if mark.shares is not None:
            # From here on, an edit of questions.py cannot change what this mark means.
            self.save_rubric(mark.question, self.rubrics()[mark.question])
        facts = [storable(v) if isinstance(v, str) else v for v in astuple(mark)[:-1]]
        values = [self.assignment.name, *facts, encode(mark.shares)]
        self.db.execute(
            f"INSERT INTO tdkit_mark (assignment, {_MARK}) VALUES ({','.join('?' * len(values))})", values
        )

    def publish(self, record: StudentRecord, *, new_page: bool = False) -> Standing:
        """Brings nbgrader's rows and formgrader's page into line with a record read in this transaction."""
        found = self.standing(record)
        if not record.work and found.score is None:
            self.nbgrader.remove_submission(record.student.id)
        elif (
            self.nbgrader.save_submission(record, found)
            or new_page
            or not page_path(self.assignment, record).exists()
        ):
            write_page(self.assignment, self.questions, record, self.standing(record, detail=True))
        return found

    def publish_all(self) -> list[Standing]:
        with self.transaction():
            return [self.publish(record) for record in self.records()]

    def _record(self, student: Student, rubrics: dict[str, list[Item]]) -> StudentRecord:
        db, name, attempts = self.db, self.assignment.name, self.attempts_by_owner.get(student.id, [])
        decisions = InForce(_DECISION.decode(row) for (row,) in db.execute(_DECISIONS, [name, student.id]))
        record = StudentRecord(student, attempts, decisions, {}, {}, rubrics)
        record.on_paper = [question.id for question in self.questions if question.is_on_paper]
        query = _MARKS.format(", ".join("?" * len(attempts)))
        for _, *row in sorted(db.execute(query, [name, student.id, *(each.number for each in attempts)])):
            mark = self._hand_mark(row, rubrics)
            if mark.student == student.id or mark.question not in record.on_paper:
                record.hand_marks.setdefault(mark.question, []).append(mark)
        for work in record.scored_work | {each.work for each in attempts}:
            for (stored,) in db.execute(_SCORES, [name, work]):
                record.results[work] = _GRADED.decode(stored)
        totals.select(record, self.assignment, self.questions)
        return record

    def _hand_mark(self, row: list[Any], rubrics: dict[str, list[Item]]) -> HandMark:
        mark = HandMark(*row[:-1])
        if (shares := _SHARES.decode(row[-1])) is None:
            return mark
        most = next((question.max_score for question in self.questions if question.id == mark.question), 0)
        return replace(mark, shares=shares, score=score_of(shares, rubrics[mark.question], most))

    def _result(self, work: str) -> Result | None:
        query = "SELECT detail FROM tdkit_result WHERE assignment = ? AND work = ?"
        row = self.db.execute(query, [self.assignment.name, work]).fetchone()
        return _RESULT.decode(row[0]) if row else None

    def _pass_on_decisions(self, holder: str, heirs: set[str]) -> None:
        """An id that is on no roster stood only for its work, so decisions about it follow that work."""
        for decision in self.record(holder).decisions.personal:
            for heir in heirs:
                if not self.record(heir).decisions.on(decision.matter, decision.question):
                    self.save_decision(heir, decision)
            self.save_decision(holder, replace(decision, undone=True))
