"""Every student's marks by question, as plain CSV."""

import re

from tdkit.spreadsheets.writing import as_text_cell, csv_bytes, number_cell
from tdkit.standings import ClassStanding, Standing

# The kinds of key that hold the institution's own number for a student.
_STUDENT_NUMBER = re.compile(r".*/sis|d2l-id|list-(?:sid|sis.*|.*number|studentno|studentid)")


def grade_file(standing: ClassStanding) -> bytes:
    """A mark that nobody has determined is blank, never 0."""
    questions = [question.id for question in standing.questions]
    header = ["id", "name", "email", "section", "status", "score", "max_score", "complete", "late_penalty"]
    header += [*questions, "notes", "student_number", "handed_in", "flagged_late"]
    rows = [header, *(_row(student, questions) for student in standing.students)]
    return csv_bytes(rows, encoding="utf-8-sig")


def _row(standing: Standing, questions: list[str]) -> list[str]:
    person = standing.student
    marks = [standing.marks.get(question) for question in questions]
    return [
        *map(as_text_cell, (person.id, person.name, person.email, person.section)),
        "excused" if standing.excused else standing.status,
        number_cell(standing.score),
        number_cell(standing.max_score),
        "yes" if standing.complete else "no",
        number_cell(standing.late_penalty),
        *("" if mark is None else "EX" if mark.excused else number_cell(mark.score) for mark in marks),
        as_text_cell(" ".join([*standing.attention, *standing.decisions])),
        as_text_cell(next((key for kind, key in person.keys.items() if _STUDENT_NUMBER.fullmatch(kind)), "")),
        standing.timestamp.isoformat(timespec="seconds") if standing.timestamp else "",
        "yes" if standing.flagged_late else "no",
    ]
