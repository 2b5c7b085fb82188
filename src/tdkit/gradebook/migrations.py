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


def to_format_2(db: sqlite3.Connection, course: Course) -> None:
    """Format 1 kept attempts, results and hand marks by student, and times already put into a zone."""
    for (name,) in db.execute("SELECT name FROM tdkit_assignment").fetchall():
        _Format1(db, course, name).convert()
    db.execute("UPDATE tdkit_student SET record = replace(record, '\"group moodle:', '\"group for ')")
    db.execute(
        "UPDATE tdkit_student SET record = replace(record, 'group for worksheet', 'group moodle:worksheet')"
    )
    for table in ("tdkit_old_attempt", "tdkit_old_result", "tdkit_hand_mark"):
        db.execute(f"DROP TABLE {table}")


class _Format1:
    """One assignment."""

    def __init__(self, db: sqlite3.Connection, course: Course, name: str) -> None:
        self._db, self._zone, self._name = db, course.timezone, name
        known = course.assignments.get(name)
        # Results that were current stay so. Format 1 had one fingerprint for the course and the engine.
        self._fingerprints = {_fingerprint_in_format_1(known): fingerprint(known)} if known else {}
        self._attempts: dict[str, Record] = {}
        self._held: dict[str, dict[int, Record]] = defaultdict(dict)
        """Each student's attempts, by their old numbers."""

    def convert(self) -> None:
        self._merge_attempts()
        results = {}
        for student, graded, detail in self._rows("student, record, detail", "tdkit_old_result"):
            results[student] = graded = json.loads(graded)
            graded["fingerprint"] = self._fingerprints.get(graded["fingerprint"], graded["fingerprint"])
            self._insert("tdkit_result", graded["work"], json.dumps(graded), detail)
        for id, student, stored in self._rows("id, student, record", "tdkit_decision"):
            decision = self._decision(json.loads(stored), student, results.get(student, {}))
            self._db.execute("UPDATE tdkit_decision SET record = ? WHERE id = ?", [json.dumps(decision), id])
        for student, stored in self._rows("student, record", "tdkit_hand_mark"):
            self._hand_marks(student, json.loads(stored), results.get(student, {"work": "?", "answers": {}}))
        folders = self._rows("name, record", "tdkit_folder")
        self._db.execute("DELETE FROM tdkit_folder WHERE assignment = ?", [self._name])
        for folder, stored in folders:
            seen = json.loads(stored)
            if attempt := self._held[seen["student"]].get(seen["attempt"]):
                seen |= {"attempt": attempt["number"], "timestamp": attempt.get("placed_time")}
                self._insert("tdkit_folder", folder, json.dumps(seen))
        for attempt in self._attempts.values():
            self._insert("tdkit_attempt", attempt["number"], json.dumps(attempt))

    def _merge_attempts(self) -> None:
        """A group's members had a copy each. Owners stay as they are until the download is graded again."""
        rows = [
            (student, json.loads(old)) for student, old in self._rows("student, record", "tdkit_old_attempt")
        ]
        decided = {(old.get("platform"), old["origin"]) for _, old in rows if _set_aside(old)}
        chosen = {
            (student, choice["attempt"]): choice["file"]
            for student, choice in {
                student: json.loads(stored)
                for student, stored in self._rows("student, record", "tdkit_decision")
                if json.loads(stored)["matter"] == "file"
            }.items()
        }
        for student, old in sorted(rows, key=lambda row: (bool(row[1].get("withdrawn")), row[1]["number"])):
            if old.get("moved"):
                continue
            file = chosen.get((student, old["number"]))
            file = file if file in [old["files"], *old.get("edits", ())][-1] else None
            facts = [old.get(fact) for fact in ("platform", "origin", "files", "timestamp", "sequence")]
            if old.get("withdrawn") and any(key.startswith(json.dumps(facts)) for key in self._attempts):
                continue
            key = json.dumps(facts) + json.dumps(
                [old.get("edits"), file, "" if old.get("platform") else student]
            )
            new = self._attempts.setdefault(
                key, old | {"number": len(self._attempts) + 1, "owners": [], "chosen": file}
            )
            new["origin"] = re.sub(r"#[0-9a-f]{6}$", "", old["origin"])
            if student and not old.get("withdrawn"):
                new["owners"].append(student)
                self._held[student][old["number"]] = new
            elif not old.get("withdrawn"):
                new["unowned"], new["attention"] = " ".join(old.get("attention", ())), []
            is_settled = len(new["owners"]) > 1 or (old.get("platform"), old["origin"]) in decided
            new["given_to"] = new["owners"] if is_settled and not new.get("unowned") else None
            if time := old.get("timestamp"):
                is_zoneless = old.get("platform") in ("d2l", "blackboard")
                new["placed_time"], new["timestamp"] = time, self._as_said(time) if is_zoneless else time
        for attempts in self._held.values():
            timed = [set(each["files"].values()) for each in attempts.values() if "timestamp" in each]
            for each in attempts.values():
                # Work with no time was never late, and stays so.
                if timed and set(each["files"].values()) not in timed:
                    each["time_given"] = ""

    def _decision(self, decision: Record, student: str, graded: Record) -> Record:
        numbers = {old: attempt["number"] for old, attempt in self._held[student].items()}
        if "due" in decision:
            decision["until"] = self._as_said(decision.pop("due"))
        if decision["matter"] == "score":
            decision["work"] = graded.get("work", "")
        if seen := decision.get("attempts_seen"):
            decision["attempts_seen"] = max((new for old, new in numbers.items() if old <= seen), default=0)
        return decision | {"attempt": numbers.get(decision.get("attempt", 0), 0)}

    def _hand_marks(self, student: str, stored: Record, graded: Record) -> None:
        """Those that were set aside, then those in nbgrader's rows. A group's members each keep their own."""
        held = list(self._held[student].values())
        marks = [
            (
                question,
                answer,
                mark.get("score"),
                mark.get("extra_credit"),
                mark.get("comment"),
                mark.get("marker", ""),
            )
            for question, versions in stored.get("set_aside", {}).items()
            for answer, mark in versions.items()
        ]
        for (row,) in self._db.execute(_SHOWN, [self._name, student]).fetchall():
            shown = [
                row,
                self._name,
                student,
                held[-1]["number"] if held else 0,
                graded["work"] if held else "",
            ]
            self._db.execute("INSERT INTO tdkit_shown VALUES (?, ?, ?, ?, ?)", shown)
            for question, score, extra, comment in self._db.execute(_TYPED, [row]):
                signed = stored.get("signed", {}).get(question, {})
                marker = signed.get("marker", "") if signed.get("score") == score else ""
                marks.append(
                    (question, graded["answers"].get(question, "unread"), score, extra, comment, marker)
                )
        attempt = next((each["number"] for each in reversed(held) if each["owners"] == [student]), 0)
        for question, answer, score, extra, comment, marker in marks:
            work = graded["work"] if answer == graded["answers"].get(question) else "?"
            scored = (score, extra) != (None, None)
            values = [
                self._name,
                student,
                attempt,
                work,
                question,
                answer,
                scored,
                score,
                extra,
                comment or None,
                marker,
            ]
            self._db.execute(
                "INSERT INTO tdkit_mark VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)", values
            )

    def _as_said(self, time: str) -> str:
        """Without its offset, if the course's zone gave it that."""
        moment = datetime.fromisoformat(time)
        bare = moment.replace(tzinfo=None)
        return bare.isoformat() if self._zone.utcoffset(bare) == moment.utcoffset() else time

    def _rows(self, columns: str, table: str) -> list[Any]:
        query = f"SELECT {columns} FROM {table} WHERE assignment = ? ORDER BY rowid"
        return self._db.execute(query, [self._name]).fetchall()

    def _insert(self, table: str, *values: object) -> None:
        self._db.execute(
            f"INSERT OR REPLACE INTO {table} VALUES (?{', ?' * len(values)})", [self._name, *values]
        )


def _set_aside(attempt: Record) -> bool:
    """Staff took it from its holder."""
    return bool(attempt.get("withdrawn") and not attempt.get("moved"))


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
