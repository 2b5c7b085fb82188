"""Brightspace's grades export, its grade import and its "Add Feedback Files" zip."""

import re

from tdkit.errors import UserError
from tdkit.intake.names import safe_path
from tdkit.intake.people import D2L_LOGIN
from tdkit.lms.cells import csv_bytes
from tdkit.lms.columns import choose_column, new_title
from tdkit.lms.listing import key_cell, read_people
from tdkit.lms.records import Column, Roster
from tdkit.lms.tables import Row, Table, parse_number
from tdkit.lms.upload import GradeFile, Upload
from tdkit.records import Standing

END = "End-of-Line Indicator"
KEYS = {"OrgDefinedId": "d2l-id", "Username": D2L_LOGIN}
ITEM = re.compile(r"(?P<title>.*) Points Grade(?: <(?P<about>.*)>)?", re.DOTALL | re.IGNORECASE)
MAXIMUM = re.compile(r"Max ?Points: ?(\d[\d.,]*)", re.IGNORECASE)


def recognises(table: Table) -> bool:
    return table.column(END, "OrgDefinedId") is not None or (
        table.column("Username") is not None and any(map(ITEM.fullmatch, table.header))
    )


def read_roster(table: Table) -> Roster:
    places = {kind: table.column(header) for header, kind in KEYS.items()}
    if set(places.values()) == {None}:
        raise UserError(f"{table.name} has neither OrgDefinedId nor Username. Export it again with both.")

    def keys(row: Row) -> tuple[str, dict[str, str]]:
        aliases = {kind: key_cell(table, row, place).removeprefix("#") for kind, place in places.items()}
        return aliases[D2L_LOGIN] or aliases["d2l-id"], aliases

    people, notes = read_people(table, table.rows, keys)
    if not any(person.name for person in people):
        notes.append(
            "It has no names, and only names link Brightspace's downloads to it. Export it with them."
        )
    columns = []
    for header in table.header:
        if item := ITEM.fullmatch(header):
            maximum = MAXIMUM.search(item["about"] or "")
            columns.append(
                Column(header, item["title"], maximum=parse_number(maximum[1]) if maximum else None)
            )
    return Roster("Brightspace gradebook", people, "d2l", columns, notes=notes)


def grade_file(upload: Upload) -> GradeFile:
    if "d2l" not in upload.saved.columns:
        raise UserError(
            "Brightspace's downloads hold no key to import by. Read its export with `tdkit roster FILE`."
        )
    column = _column(upload)
    listed = [standing.student for standing in upload.standing.students if not _obstacle(standing)]
    keys = {header: kind for header, kind in KEYS.items() if any(kind in person.aliases for person in listed)}
    rows = [[*keys, column.header, END]]
    for standing, grade in upload.grades(column.maximum, _obstacle):
        rows.append([*(f"#{standing.student.aliases.get(kind, '')}" for kind in keys.values()), grade, "#"])
    return GradeFile(csv_bytes(rows), f"Brightspace's item {column.title!r}")


def _column(upload: Upload) -> Column:
    if upload.saved.columns["d2l"]:
        return choose_column(upload, "d2l")
    title = new_title(upload, "Brightspace")
    return Column(f"{title} Points Grade", title)


def _obstacle(standing: Standing) -> str:
    known = standing.student.on_roster and standing.student.aliases.keys() & KEYS.values()
    return "" if known else "not in Brightspace's roster"


def feedback_path(standing: Standing, assignment: str, file: str) -> str:
    return safe_path(f"{standing.origin}/{file}") if standing.platform == "d2l" else ""
