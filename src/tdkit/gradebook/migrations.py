"""Brings the records that an older tdkit stored up to date. Each step runs once, in one transaction."""

import hashlib
import json
import re
import sqlite3
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from tdkit.course import Assignment, Course
from tdkit.course.fingerprint import fingerprint
from tdkit.files import source_files
from tdkit.gradebook.nbgrader_config import write_config

Record = dict[str, Any]

_ENGINE_OF_FORMAT_1 = Path(__file__).with_name("schema") / "engine-1.txt"
_SHOWN = """SELECT shown.id FROM assignment JOIN submitted_assignment AS sent
    ON sent.assignment_id = assignment.id JOIN submitted_notebook AS shown ON shown.assignment_id = sent.id
    WHERE name = ? AND student_id = ?"""
_TYPED = """SELECT name, manual_score, extra_credit, manual_comment
    FROM grade JOIN base_cell AS cell ON cell.id = grade.cell_id
    JOIN comment ON comment.notebook_id = grade.notebook_id
    AND (SELECT name FROM base_cell WHERE id = comment.cell_id) = cell.name WHERE grade.notebook_id = ?
    AND (coalesce(manual_score, extra_credit) IS NOT NULL OR manual_comment <> '')"""
_MARK = """INSERT INTO tdkit_mark VALUES (NULL, :assignment, :student, :attempt, :work, :question, :answer,
    coalesce(:score, :extra_credit) IS NOT NULL, :score, :extra_credit, nullif(:comment, ''), :marker, 0,
    'null')"""
_NO_MARK = {"score": None, "extra_credit": None, "comment": "", "marker": ""}


def to_format_2(db: sqlite3.Connection, course: Course) -> None:
    """Format 1 kept attempts, results and hand marks by student, and times already put into a zone."""
    for id, stored in db.execute("SELECT * FROM tdkit_student").fetchall():
        stored = re.sub('"group moodle:(?!worksheet )', '"group for ', stored)
        db.execute("UPDATE tdkit_student SET record = ? WHERE id = ?", [stored, id])
    names = [name for (name,) in db.execute("SELECT name FROM tdkit_assignment")]
    for name in names:
        _Format1(db, course, name).convert()
    for table in ("tdkit_old_attempt", "tdkit_old_result", "tdkit_hand_mark", "tdkit_folder"):
        db.execute(f"DROP TABLE {table}")
    if names:
        write_config(course, names)


def to_format_3(db: sqlite3.Connection) -> None:
    """A score that a person gave now says what it is out of."""
    db.execute("ALTER TABLE tdkit_mark ADD COLUMN out_of REAL")
    query = "SELECT id, record, questions FROM tdkit_decision JOIN tdkit_assignment ON name = assignment"
    for id, stored, questions in db.execute(query).fetchall():
        if (decision := json.loads(stored))["matter"] == "score":
            points = {question["id"]: question["max_score"] for question in json.loads(questions)}
            decision["out_of"] = points.get(decision["question"])
            db.execute("UPDATE tdkit_decision SET record = ? WHERE id = ?", [json.dumps(decision), id])


class _Format1:
    """One assignment."""

    def __init__(self, db: sqlite3.Connection, course: Course, name: str) -> None:
        self._db, self._zone, self._name = db, course.timezone, name
        known = course.assignments.get(name)
        # Results that were current stay so. Format 1 had one fingerprint for the course and the engine.
        self._fingerprints = {_fingerprint_in_format_1(known): fingerprint(known)} if known else {}
        self._held: dict[str, dict[int, Record]] = defaultdict(dict)
        """Each student's attempts, by their old numbers."""

    def convert(self) -> None:
        for attempt in self._attempts():
            self._insert("tdkit_attempt", attempt["number"], json.dumps(attempt))
        results = defaultdict[str, Record](lambda: {"work": "", "answers": {}})
        for graded, student, detail in self._records("tdkit_old_result", "student, detail"):
            graded["fingerprint"] = self._fingerprints.get(graded["fingerprint"], graded["fingerprint"])
            self._insert("tdkit_result", graded["work"], json.dumps(graded), detail)
            results[student] = graded
        for decision, student, id in self._records("tdkit_decision", "student, id"):
            stored = json.dumps(self._decision(decision, student, results[student]))
            self._db.execute("UPDATE tdkit_decision SET record = ? WHERE id = ?", [stored, id])
        for marks, student in self._records("tdkit_hand_mark"):
            self._hand_marks(student, marks, results[student])
        folders = {
            folder: seen | {"attempt": held["number"], "timestamp": held.get("placed_time")}
            for seen, folder in self._records("tdkit_folder", "name")
            if (held := self._held[seen["student"]].get(seen["attempt"]))
        }
        document = [f"submitted:{self._name}", json.dumps(folders)]
        self._db.execute("INSERT INTO tdkit_document VALUES (?, ?)", document)

    def _attempts(self) -> list[Record]:
        """A group's members had a copy each. Owners stay as they are until the download is graded again."""
        rows = [row for row in self._records("tdkit_old_attempt") if not row[0].get("moved")]
        taken_away = {old["origin"] for old, _ in rows if old.get("withdrawn")}
        choices = {
            student: said for said, student in self._records("tdkit_decision") if said["matter"] == "file"
        }
        versions: dict[str, dict[str, Record]] = defaultdict(dict)
        found: list[Record] = []
        for old, student in sorted(rows, key=lambda row: ("withdrawn" in row[0], row[0]["number"])):
            choice, files = choices.get(student, {}), old.get("edits", [old["files"]])[-1]
            chosen = (
                choice["file"] if choice.get("attempt") == old["number"] and choice["file"] in files else None
            )
            same = versions[repr([old.get(fact) for fact in ("origin", "files", "timestamp", "sequence")])]
            if same and "withdrawn" in old:
                continue
            if (version := repr([files, chosen, "platform" in old or student])) not in same:
                same[version] = self._attempt(old) | {"number": len(found) + 1, "chosen": chosen}
                found.append(same[version])
            new = same[version]
            if student and "withdrawn" not in old:
                new["owners"].append(student)
                self._held[student][old["number"]] = new
            elif "withdrawn" not in old:
                new["unowned"] = " ".join(new.pop("attention", ()))
            if "unowned" not in new and (
                len(new["owners"]) > 1 or old["origin"] in taken_away or len(same) > 1
            ):
                for each in same.values():
                    each["given_to"] = each["owners"]
        for student, attempts in self._held.items():
            if any("timestamp" in each for each in attempts.values()):
                for each in attempts.values():
                    each["time_given"] = ""  # Work with no time was never late, and stays so.
            if any(len(each["owners"]) > 1 for each in attempts.values()):
                self._keep_group(student)
        return found

    def _attempt(self, old: Record) -> Record:
        notes = [note for note in old.get("notes", ()) if not note.startswith("Handed in as ")]
        new: Record = old | {"origin": re.sub("#[0-9a-f]{6}$", "", old["origin"]), "owners": []}
        new |= {"given_to": None, "notes": notes, "seems_a_groups": notes != old.get("notes", [])}
        if time := old.get("timestamp"):
            is_zoneless = old.get("platform") in ("d2l", "blackboard")
            new |= {"placed_time": time, "timestamp": self._as_said(time) if is_zoneless else time}
        return new

    def _keep_group(self, student: str) -> None:
        [(stored,)] = self._db.execute("SELECT record FROM tdkit_student WHERE id = ?", [student])
        person = json.loads(stored)
        if group := person["aliases"].get("group"):
            person["aliases"].setdefault(f"group for {self._name}", group)
            self._db.execute(
                "UPDATE tdkit_student SET record = ? WHERE id = ?", [json.dumps(person), student]
            )

    def _decision(self, decision: Record, student: str, graded: Record) -> Record:
        numbers = {old: attempt["number"] for old, attempt in self._held[student].items()}
        if "due" in decision:
            decision["until"] = self._as_said(decision.pop("due"))
        if decision["matter"] == "score":
            decision["work"] = graded["work"]
        if seen := decision.get("attempts_seen"):
            decision["attempts_seen"] = max((new for old, new in numbers.items() if old <= seen), default=0)
        return decision | {"attempt": numbers.get(decision.get("attempt", 0), 0)}

    def _hand_marks(self, student: str, stored: Record, graded: Record) -> None:
        """Those that were set aside, then those in nbgrader's rows. A group's members each keep their own."""
        held, answers = list(self._held[student].values()), graded["answers"]
        marks = [
            _NO_MARK | mark | {"question": question, "answer": answer}
            for question, versions in stored.get("set_aside", {}).items()
            for answer, mark in versions.items()
        ]
        for (row,) in self._db.execute(_SHOWN, [self._name, student]).fetchall():
            shown = [row, self._name, student, held[-1]["number"] if held else 0, graded["work"]]
            self._db.execute("INSERT INTO tdkit_shown VALUES (?, ?, ?, ?, ?)", shown)
            for question, *typed in self._db.execute(_TYPED, [row]):
                signed = stored.get("signed", {}).get(question, {})
                marker = signed.get("marker", "") if signed.get("score") == typed[0] else ""
                mark = dict(zip(_NO_MARK, [*typed, marker], strict=True))
                marks.append(mark | {"question": question, "answer": answers.get(question, "unread")})
        attempt = next((each["number"] for each in reversed(held) if each["owners"] == [student]), 0)
        for mark in marks:
            mark["work"] = graded["work"] if mark["answer"] == answers.get(mark["question"]) else "unknown"
            self._db.execute(_MARK, mark | {"assignment": self._name, "student": student, "attempt": attempt})

    def _as_said(self, time: str) -> str:
        """Without its offset, if the course's zone gave it that."""
        moment = datetime.fromisoformat(time)
        bare = moment.replace(tzinfo=None)
        return bare.isoformat() if self._zone.utcoffset(bare) == moment.utcoffset() else time

    def _records(self, table: str, columns: str = "student") -> list[Any]:
        query = f"SELECT record, {columns} FROM {table} WHERE assignment = ? ORDER BY rowid"
        return [(json.loads(stored), *rest) for stored, *rest in self._db.execute(query, [self._name])]

    def _insert(self, table: str, *values: object) -> None:
        places = ", ?" * len(values)
        self._db.execute(f"INSERT OR REPLACE INTO {table} VALUES (?{places})", [self._name, *values])


def _fingerprint_in_format_1(assignment: Assignment) -> str:
    course = assignment.course
    others = [other for other in course.assignments.values() if other.name != assignment.name]
    theirs = {path for other in others for path in (other.autograder, other.solution, other.notebook.parent)}
    files = [
        (str(path.relative_to(course.root)), hashlib.sha256(path.read_bytes()).hexdigest())
        for folder in ("assignments", "autograder", "solutions")
        for path in source_files(course.root / folder)
        if theirs.isdisjoint([path, *path.parents])
    ]
    engine = map(str.split, _ENGINE_OF_FORMAT_1.read_text().splitlines())
    digest = hashlib.sha256(
        msgspec.json.encode([course.settings.seed, course.settings.limits, assignment.points])
    )
    for name, content in [*files, *engine]:
        digest.update(f"{name}\0".encode() + bytes.fromhex(content))
    return digest.hexdigest()
