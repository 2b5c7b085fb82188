"""`tdkit export`: the marks as a plain CSV, or as a file that a platform imports."""

from pathlib import Path

import msgspec

from tdkit.course import Assignment
from tdkit.errors import UserError
from tdkit.files import write_atomically
from tdkit.gradebook import open_gradebook
from tdkit.lms import blackboard, canvas, d2l, moodle, plain
from tdkit.lms.records import DOCUMENT, load_saved, platform_key
from tdkit.lms.upload import Upload
from tdkit.records import ClassStanding
from tdkit.wording import count

WRITERS = {
    "canvas": canvas.grade_file,
    "moodle": moodle.grade_file,
    "blackboard": blackboard.grade_file,
    "d2l": d2l.grade_file,
}


def export(
    assignment: Assignment,
    target: Path,
    to: str = "csv",
    *,
    column: str = "",
    partial: bool = False,
    scale: bool = True,
) -> str:
    """Writes `target` whole or not at all, and gives the closing line."""
    to = platform_key(to)
    if to != "csv" and to not in WRITERS:
        raise UserError(f"--to {to} is not a format. Choose from csv, {', '.join(WRITERS)}.")
    with open_gradebook(assignment.course) as gradebook:
        standing = gradebook.class_standing(assignment, detail=False)
        _check_ready(standing)
        if to == "csv":
            write_atomically(target, plain.grade_file(standing))
            return _plain_line(standing, target)
        with gradebook.transaction():
            saved = load_saved(gradebook.document(DOCUMENT))
            upload = Upload(assignment, standing, saved, column or assignment.settings.column, partial, scale)
            file = WRITERS[to](upload)
            write_atomically(target, file.data)
            gradebook.put_document(DOCUMENT, msgspec.json.encode(saved))
    opening = f"Wrote {count(upload.tally.written, 'grade')} for {file.destination} to {target}."
    return upload.tally.line(opening, standing)


def _check_ready(standing: ClassStanding) -> None:
    command = f"tdkit grade {standing.assignment}"
    if not standing.students:
        raise UserError(f"There are no marks to export. Run `{command} PATH` first.")
    if standing.stale:
        raise UserError(f"The tests or settings have changed since grading. Run `{command}`.")


def _plain_line(standing: ClassStanding, target: Path) -> str:
    statuses = [student.status for student in standing.students]
    open_cases = {
        "missing": statuses.count("missing"),
        "needing attention": statuses.count("attention"),
        "not fully marked": sum(s.status == "graded" and not s.complete for s in standing.students),
    }
    among = ", ".join(f"{number:,} {what}" for what, number in open_cases.items() if number)
    line = f"Wrote {count(len(statuses), 'student')} to {target}" + (f" ({among})." if among else ".")
    strays = len(standing.strays)
    return f"{line} Left out: {count(strays, 'submission')} with no owner." if strays else line
