"""Canvas's gradebook export, its grade import and its "Re-Upload Submissions" zip."""

import re

from tdkit.errors import UserError
from tdkit.intake.downloads.canvas import readings
from tdkit.intake.names import safe_path
from tdkit.lms.cells import as_text_cell, csv_bytes
from tdkit.lms.columns import choose_column, new_title
from tdkit.lms.listing import key_cell, read_people
from tdkit.lms.records import Column, Roster
from tdkit.lms.tables import Row, Table, parse_number
from tdkit.lms.upload import GradeFile, Upload
from tdkit.records import Standing

ASSIGNMENT = re.compile(r"(.*?) ?\((\d+)\)", re.DOTALL)
TOTALS = re.compile(r"(?:Current|Final) (?:Score|Points|Grade)")
TEST_STUDENT = ({"Student, Test"}, {"Test Student"}, {"Student", "Test"})


def recognises(table: Table) -> bool:
    if table.column("ID") is None or table.column("Student", "LastName") is None:
        return False
    if table.column("SIS Login ID", "SIS User ID") is not None:
        return True
    has_points = any(row[0] == "Points Possible" for row in table.rows[:2])
    return table.column("Section") is not None and (
        has_points or any(map(ASSIGNMENT.fullmatch, table.header))
    )


def read_roster(table: Table) -> Roster:
    key, sis, login = map(table.column, ("ID", "SIS User ID", "SIS Login ID"))
    names = [table.column(title) for title in ("Student", "LastName", "FirstName")]
    # The posting row and the points row have no id.
    points = next((row for row in table.rows if not row[key] and any(row[n] for n in names)), Row(0, []))
    rows = [row for row in table.rows if row[key] or (row is not points and any(row[n] for n in names))]
    rows = [
        row
        for row in rows
        if {row[n] for n in names if row[n]} not in TEST_STUDENT or (row[sis] and row is not rows[-1])
    ]

    def keys(row: Row) -> tuple[str, dict[str, str]]:
        user = key_cell(table, row, key)
        if user and not user.isdigit():
            raise table.fault(
                row, f"Canvas's ID is all digits, but this is {user!r}. Download the file again."
            )
        return user, {"canvas": user, "canvas/sis": row[sis], "canvas/login": row[login]}

    people, notes = read_people(table, rows, keys, group=None)
    columns = []
    for at, header in enumerate(table.header):
        found = ASSIGNMENT.fullmatch(header)
        # An assignment added by hand has points but no id. Canvas then goes by its title.
        if found or (parse_number(points[at]) is not None and not TOTALS.search(header)):
            title, number = found.groups() if found else (header, "")
            columns.append(
                Column(header, title, number, table.maximum(points, at), excused=_excused(rows, key, at))
            )
    return Roster("Canvas gradebook", people, "canvas", columns, notes=notes)


def _excused(rows: list[Row], key: int | None, column: int) -> tuple[str, ...]:
    return tuple(row[key] for row in rows if row[column].upper() == "EX")


def grade_file(upload: Upload) -> GradeFile:
    column = _column(upload)
    if TOTALS.search(column.title):
        raise UserError(
            f"Canvas ignores a column called {column.title!r}, as if it were a total. Rename it there."
        )
    excused = set(column.excused)

    def obstacle(standing: Standing) -> str:
        user = standing.student.aliases.get("canvas")
        if not user:
            return "with no Canvas id"
        if "canvas" in upload.saved.columns and not standing.student.on_roster:
            return "not in Canvas's roster"
        return "excused in Canvas" if user in excused and not standing.excused else ""

    rows = [["Student", "ID", "Section", column.header]]
    for standing, grade in upload.grades(column.maximum, obstacle, excused="EX"):
        person = standing.student
        name = f"{person.last_name}, {person.first_name}" if person.last_name else person.name
        rows.append([as_text_cell(name), person.aliases["canvas"], as_text_cell(person.section), grade])
    return GradeFile(csv_bytes(rows), f"Canvas's column {column.header!r}")


def _column(upload: Upload) -> Column:
    if upload.saved.columns.get("canvas"):
        return choose_column(upload, "canvas")
    if not any("canvas" in standing.student.aliases for standing in upload.standing.students):
        raise UserError(
            "No student has a Canvas id. Read Canvas's gradebook export with `tdkit roster FILE`."
        )
    title = new_title(upload, "Canvas")
    return Column(title, title)


def feedback_path(standing: Standing, assignment: str, file: str) -> str:
    """Canvas takes the first two numbers for the user and one of their attachments, so none may precede."""
    ways = readings(standing.origin) if standing.platform == "canvas" else []
    for way in ways:
        if way.attachment and way.user == standing.student.aliases.get("canvas"):
            name = "".join(filter(str.isalpha, way.name)) or "student"
            return safe_path(f"{name[:30]}_{way.user}_{way.attachment}_{file}")
    return ""
