"""The people in a table: a plain list, and the part that every platform's roster shares with one."""

import re
from collections.abc import Callable, Iterable, Sequence

from tdkit.errors import UserError
from tdkit.roster.people import GROUP
from tdkit.roster.records import Roster
from tdkit.roster.student import Student
from tdkit.spreadsheets.reading import Row, Table
from tdkit.wording import one_line, squashed

ID = (
    "id",
    "student id",
    "sid",
    "id number",
    "student number",
    "student no",
    "matriculation number",
    "sis user id",
    "sis id",
    "user id",
    "uid",
    "identifier",
)
LOGIN = ("username", "login", "login id", "sis login id", "netid", "user")
EMAIL = ("email", "email address", "mail", "student email")
NAME = ("name", "full name", "student name", "student")
FIRST_NAME = ("first name", "given name", "forename", "first")
LAST_NAME = ("last name", "surname", "family name", "last")
SECTION = ("section", "sections", "tutorial")
GROUP_NAME = ("group", "group name", "team")
TITLES = set(map(squashed, (*ID, *LOGIN, *EMAIL, *NAME, *FIRST_NAME, *LAST_NAME, *SECTION, *GROUP_NAME)))
TITLES |= {"canvasuserid"}

NO_HEADER = "has no header with a column such as id, student id, username or email, so it is not a roster."
ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)
DECIMAL = re.compile(r"(\d+)[.,]00?")
SUMMARY = re.compile(
    r"(?:grand |sub)?totals?\b.*|count|sum|mean|average|\d+ (?:rows|students|records).*", re.I
)

Keys = Callable[[Row], tuple[str, dict[str, str]]]
"""A row's id, or "" if it has none, and its aliases."""


def read_plain_roster(table: Table) -> Roster:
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


def read_people(
    table: Table, rows: Iterable[Row], keys: Keys, **columns: int | None
) -> tuple[list[Student], list[str]]:
    """The people, and a note on the rows that held none. `columns` overrides where fields are."""
    where = {
        "name": table.column(*NAME),
        "first": table.column(*FIRST_NAME),
        "last": table.column(*LAST_NAME),
        "email": table.column(*EMAIL),
        "section": table.column(*SECTION),
        "group": table.column(*GROUP_NAME),
    } | columns
    people: dict[str, tuple[Row, Student]] = {}
    skipped = []
    for row in rows:
        key, aliases = keys(row)
        if not key or _is_remark(table, row, key):
            skipped.append(row.line)
            continue
        person = _person(table, row, key, aliases, where)
        first_row, first = people.setdefault(key, (row, person))
        if (first.name, first.email.casefold()) != (person.name, person.email.casefold()):
            raise table.fault(
                row, f"the id {one_line(key)} is also on line {first_row.line}, for someone else."
            )
    if not people:
        raise UserError(f"{table.name} has a header but no students.")
    lines = first_few(skipped)
    notes = [f"No student's id on line{'s' * (len(skipped) > 1)} {lines}: skipped."] if skipped else []
    return [person for _, person in people.values()], notes


def first_few(items: Sequence[object]) -> str:
    return ", ".join(map(str, items[:10])) + ", ..." * (len(items) > 10)


def key_cell(table: Table, row: Row, column: int | None) -> str:
    """An id, kept as text. A spreadsheet that took it for a number may have spoilt it."""
    key = row[column]
    if ROUNDED.fullmatch(key):
        raise table.fault(row, f"a spreadsheet has rounded the id to {key}. Download the file again.")
    return whole[1] if (whole := DECIMAL.fullmatch(key)) else key


def _is_remark(table: Table, row: Row, key: str) -> bool:
    """A total or a line of prose under the table."""
    filled = [cell for cell in row.cells if cell]
    alone = len(filled) == 1 and len(table.header) > 1
    # Sum and Mean are also surnames, but then the row has other words.
    worded = [cell for cell in filled[1:] if any(map(str.isalpha, cell))]
    is_total = all(map(SUMMARY.fullmatch, [filled[0], *worded]))
    return is_total or (alone and " " in key) or not any(map(str.isalnum, key))


def _person(
    table: Table, row: Row, key: str, aliases: dict[str, str], where: dict[str, int | None]
) -> Student:
    cells = {field: row[column] for field, column in where.items()}
    if any("\n" in text and re.search(r"[,;\t]", text) for text in (key, *cells.values())):
        raise table.fault(row, "a quote is never closed, so the lines after it run together.")
    cells = {field: one_line(" ".join(text.split())) for field, text in cells.items()}
    name, first, last = cells["name"], cells["first"], cells["last"]
    if not (first or last) and name.count(",") == 1:
        last, first = map(str.strip, name.split(","))
        name = ""
    elif first and not last and first not in name:
        last, name = name, ""
    aliases = {kind: value for kind, value in (aliases | {GROUP: cells["group"]}).items() if value}
    email = cells["email"] if "@" in cells["email"] else ""
    name = name or f"{first} {last}".strip()
    return Student(key, name, first, last, email, cells["section"], aliases, on_roster=True)
