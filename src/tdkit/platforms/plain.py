"""Every student's marks by question, as plain CSV."""

from tdkit.spreadsheets.writing import as_text_cell, csv_bytes, number_cell
from tdkit.standings import ClassStanding, Standing


def grade_file(standing: ClassStanding) -> bytes:
    """A mark that nobody has determined is blank, never 0."""
    questions = [question.id for question in standing.questions]
    header = ["id", "name", "email", "section", "status", "score", "max_score", "complete", "late_penalty"]
    rows = [[*header, *questions, "notes"], *(_row(student, questions) for student in standing.students)]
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
    ]
