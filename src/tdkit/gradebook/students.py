"""The people in the course, in our table and in nbgrader's."""

import re
import sqlite3
from collections.abc import Iterable

import msgspec

from tdkit.errors import UserError
from tdkit.gradebook.database import encode, storable
from tdkit.roster.student import Student

# An id is a folder's name, and formgrader writes it into its pages as it is.
_SAFE_ID = re.compile(r"(?!\.\.?\Z)[^/\\<>\"\x00-\x1f\ud800-\udfff]{1,128}")
_DECODER = msgspec.json.Decoder(Student)

_SAVE_FOR_NBGRADER = """
INSERT INTO student (id, first_name, last_name, email) VALUES (?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    first_name = coalesce(excluded.first_name, first_name),
    last_name = coalesce(excluded.last_name, last_name),
    email = coalesce(excluded.email, email)
"""


def load_students(db: sqlite3.Connection, only: str | None = None) -> dict[str, Student]:
    """Everyone, by id. Those whom only nbgrader knows are its class list, so they count as a roster."""
    where, values = ("", []) if only is None else ("WHERE id = ?", [only])
    found = {
        id: _DECODER.decode(record)
        for id, record in db.execute(f"SELECT id, record FROM tdkit_student {where}", values)
    }
    for id, *details in db.execute(f"SELECT id, first_name, last_name, email FROM student {where}", values):
        if id not in found and _SAFE_ID.fullmatch(id):
            first, last, email = (detail or "" for detail in details)
            found[id] = Student(id, f"{first} {last}".strip(), first, last, email, on_roster=True)
    return dict(sorted(found.items()))


def save_students(db: sqlite3.Connection, students: Iterable[Student]) -> None:
    for student in students:
        if not _SAFE_ID.fullmatch(student.id):
            raise UserError(f"{student.id!r} cannot be a student's id, which has to be a folder's name.")
        db.execute("INSERT OR REPLACE INTO tdkit_student VALUES (?, ?)", [student.id, encode(student)])
        details = student.first_name, student.last_name or student.name, student.email
        db.execute(_SAVE_FOR_NBGRADER, [student.id, *map(_inert, details)])


def _inert(text: str) -> str | None:
    """Formgrader does not escape names, and nbgrader's export does not quote them."""
    return " ".join(re.sub(r'[<>",;]', " ", storable(text)).split()).lstrip("=+-@ ") or None
