"""Plain CSV: a list of students in, and every student's marks by question out."""

from tdkit.errors import UserError
from tdkit.intake.people import squashed
from tdkit.lms.cells import as_text_cell, csv_bytes, number_cell
from tdkit.lms.listing import EMAIL, ID, LOGIN, key_cell, read_people
from tdkit.lms.records import Roster
from tdkit.lms.tables import Row, Table
from tdkit.records import ClassStanding, Standing

NO_HEADER = "has no header with a column such as id, student id, username or email, so it is not a roster."


def read_roster(table: Table) -> Roster:
    key, login, email = table.column(*ID), table.column(*LOGIN), table.column(*EMAIL)
    canvas, lms = table.column("canvas user id"), table.column("lms user id")
    order = [column for column in (canvas, key, login, email) if column is not None]
    if not order:
        raise UserError(f"{table.name} {NO_HEADER}")

    def keys(row: Row) -> tuple[str, dict[str, str]]:
        column = next((column for column in order if row[column]), order[0])
        student = key_cell(table, row, column)
        # Ids under two different headers may be two numberings of the same people.
        kind = "canvas" if column == canvas else f"list-{squashed(table.header[column])}"
        return student, {kind: student, "list/login": row[login], "list/lms": row[lms]}

    people, notes = read_people(table, table.rows, keys)
    return Roster("list", people, notes=notes)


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
