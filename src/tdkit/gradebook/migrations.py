"""Brings the records that an older tdkit stored up to date. Each step runs once, in one transaction."""

import hashlib
import sqlite3
from pathlib import Path

import msgspec

from tdkit.course import Assignment, Course
from tdkit.course.fingerprint import fingerprint
from tdkit.files import source_files

_ENGINE_OF_FORMAT_1 = Path(__file__).with_name("schema") / "engine-1.txt"


def to_format_2(db: sqlite3.Connection, course: Course) -> None:
    """Results that were current stay so. Format 1 had one fingerprint for the course and the engine."""
    for assignment in course.assignments.values():
        db.execute(
            "UPDATE tdkit_result SET record = replace(record, ?, ?) WHERE assignment = ?",
            [_fingerprint_in_format_1(assignment), fingerprint(assignment), assignment.name],
        )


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
