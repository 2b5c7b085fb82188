"""Blackboard's Grade Center download and upload."""

import re

from tdkit.errors import UserError
from tdkit.intake.downloads.blackboard import NAME
from tdkit.lms.cells import as_text_cell, csv_bytes
from tdkit.lms.columns import choose_column
from tdkit.lms.listing import key_cell, read_people
from tdkit.lms.records import Column, Roster
from tdkit.lms.tables import Row, Table, parse_number
from tdkit.lms.upload import GradeFile, Upload
from tdkit.records import Standing

ITEM = re.compile(r"(?P<title>.*?) ?(?:\[(?P<about>[^\[\]]*: [^\[\]]*)\])? ?\|(?P<id>\d+)", re.DOTALL)
POINTS = re.compile(r".*: (?P<calculated>up to )?(?P<points>\d[\d.,]*) ?(?P<shown_as>.*)", re.IGNORECASE)
THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")


def is_header(cells: list[str]) -> bool:
    return len(cells) > 3 and any("|" in cell and "[" in cell and ITEM.fullmatch(cell) for cell in cells)


def recognises(table: Table) -> bool:
    own_columns = table.column("Last Access", "Availability") is not None or any(
        map(ITEM.fullmatch, table.header)
    )
    return is_header(table.header) or (table.column("Username") is not None and own_columns)


def read_roster(table: Table) -> Roster:
    key, sis = table.column("Username"), table.column("Student ID")
    places: dict[str, int | None] = {}
    if key is None and table.column("Last Name", "First Name") is not None:
        raise UserError(f"{table.name} has no Username column, which Blackboard goes by. Download it again.")
    if key is None:  # In another language the first columns are still these.
        places, key, sis = {"last": 0, "first": 1}, 2, None

    def keys(row: Row) -> tuple[str, dict[str, str]]:
        username = key_cell(table, row, key)
        return username, {"blackboard": username, "blackboard/sis": row[sis]}

    rows = [row for row in table.rows if not row[key].endswith("_previewuser")]
    people, notes = read_people(table, rows, keys, **places)
    columns = [column for header in table.header if (column := _column(header))]
    return Roster("Blackboard gradebook", people, "blackboard", columns, table.header[key], notes=notes)


def _column(header: str) -> Column | None:
    if not (item := ITEM.fullmatch(header)):
        return None
    if not (points := POINTS.fullmatch(item["about"] or "")):
        return Column(header, item["title"], item["id"])
    maximum = parse_number(THOUSANDS.sub("", points["points"]))
    return (
        None
        if points["calculated"]
        else Column(header, item["title"], item["id"], maximum, points["shown_as"])
    )


def grade_file(upload: Upload) -> GradeFile:
    if "blackboard" not in upload.saved.columns:
        raise UserError(
            "Blackboard needs its column's id. Read a Grade Center download with `tdkit roster FILE`."
        )
    titles = filter(None, map(_downloaded_title, upload.standing.students))
    column = choose_column(upload, "blackboard", titles)
    if column.shown_as == "Percentage" and column.maximum != 100:
        raise UserError(
            f"{column.title!r} is shown as a percentage, so Blackboard may take points for one. "
            "Set its primary display to Score, and read a new download with `tdkit roster FILE`."
        )
    key_header = upload.saved.key_headers["blackboard"]
    # Headers in another language are not known, and only the username is needed.
    named = key_header.casefold() == "username"
    rows = [["Last Name", "First Name"] * named + [key_header, column.header]]
    for standing, grade in upload.grades(column.maximum, _obstacle):
        person = standing.student
        names = [as_text_cell(person.last_name), as_text_cell(person.first_name)] * named
        rows.append([*names, person.aliases["blackboard"], grade])
    data = csv_bytes(rows, encoding="utf-8-sig", quote_all=True)
    return GradeFile(data, f"Blackboard's column {column.header!r}")


def _obstacle(standing: Standing) -> str:
    known = standing.student.on_roster and "blackboard" in standing.student.aliases
    return "" if known else "not in Blackboard's roster"


def _downloaded_title(standing: Standing) -> str:
    """Blackboard puts the column's title in the name of every file that it hands out."""
    parts = NAME.fullmatch(f"{standing.origin}.txt") if standing.platform == "blackboard" else None
    ending = f"_{standing.student.aliases.get('blackboard')}"
    return parts["prefix"].removesuffix(ending) if parts and parts["prefix"].endswith(ending) else ""
