"""Moodle's offline grading worksheet, its upload, and the zip of feedback files.

A participant id belongs to one assignment, and a worksheet does not say which. The ids that it shares with a
download do.
"""

import re
from collections import Counter

from msgspec.structs import replace

from tdkit.errors import UserError
from tdkit.intake.downloads.moodle import NAME
from tdkit.intake.names import safe_path
from tdkit.intake.people import WORKSHEET, is_assignments, moodle_kind, same_name, squashed
from tdkit.lms.cells import as_text_cell, csv_bytes
from tdkit.lms.listing import read_people
from tdkit.lms.records import Participant, Roster, Worksheet
from tdkit.lms.tables import Row, Table
from tdkit.lms.upload import GradeFile, Upload
from tdkit.records import Standing, Student

IDENTIFIER = re.compile(r"(\D+)(\d+)")
MODIFIED = re.compile(r"(.+?) ?\((.+)\)")
STATUS = ("status", "statut", "estado", "stato")
GROUP = ("group", "gruppe", "groupe", "grupo", "gruppo", "groep")
SCALE = ("scale", "skala", "barème", "escala", "scala", "schaal")
NO = {"no", "nein", "non", "nee", "nao"}


def _modified_columns(header: list[str]) -> list[int]:
    """ "Last modified (submission)" and "Last modified (grade)", which start alike in any language."""
    starts = {at: found[1] for at, cell in enumerate(header) if (found := MODIFIED.fullmatch(cell))}
    times = Counter(starts.values())
    return [at for at, start in starts.items() if times[start] == 2][:2]


def is_header(cells: list[str]) -> bool:
    return len(cells) > 5 and bool(_modified_columns(cells))


def _identifier_column(table: Table) -> int:
    return table.column("Identifier") or next(at for at, cell in enumerate(table.header) if cell)


def recognises(table: Table) -> bool:
    key = _identifier_column(table)
    english = None not in (table.column("Identifier"), table.column("Grade", "Maximum Grade", "Status"))
    foreign = is_header(table.header) and table.column("Student", "Username", "First name") is None
    return (english or foreign) and any(IDENTIFIER.fullmatch(row[key]) for row in table.rows[:5])


def read_roster(table: Table) -> Roster:
    key = _identifier_column(table)
    name = table.column("Full name")
    if table.column("Identifier") is None and table.column(*STATUS) != key + 1:  # else it is blind
        name = key + 1
    email = next((at for row in table.rows[:5] for at in range(len(row.cells)) if _is_address(row[at])), None)
    number, login = table.column("ID number"), table.column("Username")
    rows = {found[2]: row for row in table.rows if (found := IDENTIFIER.fullmatch(row[key]))}

    def keys(row: Row) -> tuple[str, dict[str, str]]:
        found = IDENTIFIER.fullmatch(row[key])
        participant = found[2] if found else ""
        return participant, {WORKSHEET: participant, "moodle/sis": row[number], "moodle/login": row[login]}

    people, notes = read_people(table, table.rows, keys, name=name, email=email, group=table.column(*GROUP))
    people = [replace(person, id=_lasting_id(person)) for person in people]
    return Roster(
        "Moodle worksheet", people, "moodle", worksheet=_worksheet(table, rows, key, name), notes=notes
    )


def _is_address(cell: str) -> bool:
    return "@" in cell and " " not in cell


def _lasting_id(person: Student) -> str:
    return person.aliases.get("moodle/login") or person.email or person.aliases.get("moodle/sis") or person.id


def _worksheet(table: Table, rows: dict[str, Row], key: int, name: int | None) -> Worksheet:
    grade, modified = table.column("Grade"), table.column("Last modified (grade)")
    maximum, changeable = table.column("Maximum Grade"), table.column("Grade can be changed")
    if table.column("Identifier") is None:
        submitted, modified = _modified_columns(table.header)
        named = table.column(table.header[modified].rpartition("(")[2])
        grade = submitted - 3 if named is None else named
        maximum, changeable = grade + 1, submitted - 1
    uses_scale = table.column(*SCALE) is not None
    first_number, first = next(iter(rows.items()))
    headers = [
        usual if at is None else table.header[at]
        for at, usual in zip((key, name, grade, modified), Worksheet().headers, strict=True)
    ]
    return Worksheet(
        table.name,
        (headers[0], headers[1], headers[2], headers[3]),
        first[key].removesuffix(first_number),
        None if uses_scale else table.maximum(first, maximum),
        uses_scale,
        {
            number: Participant(row[name], row[modified] or "-", squashed(row[changeable]) in NO)
            for number, row in rows.items()
        },
    )


def grade_file(upload: Upload) -> GradeFile:
    own = moodle_kind(upload.assignment.name)
    kind = _own_worksheet(upload, own)
    sheet = upload.saved.worksheets[kind] if kind else _composed(upload)
    if sheet.uses_scale:
        raise UserError(
            f"{sheet.file} is graded on a scale. Set the assignment's grade type to Point in Moodle."
        )

    def number(standing: Standing) -> str:
        aliases = standing.student.aliases
        return aliases.get(own) or aliases.get(kind) or _sender(standing)

    def obstacle(standing: Standing) -> str:
        # A group's id looks like a participant's, so only a person on a roster is ever sent.
        if not (standing.student.on_roster and number(standing)):
            return "not in Moodle's worksheet"
        if _sender(standing) not in ("", number(standing)):
            return "whose work Moodle lists under a namesake"
        return "locked in Moodle" if sheet.participants.get(number(standing), Participant()).locked else ""

    # There is no column of comments, since a blank one erases.
    rows = [list(sheet.headers)]
    for standing, grade in upload.grades(sheet.maximum, obstacle):
        row = sheet.participants.get(number(standing), Participant(standing.student.name))
        rows.append([sheet.prefix + number(standing), as_text_cell(row.name), grade, row.modified])
    destination = f"the Moodle assignment of {sheet.file}" if kind else "Moodle"
    return GradeFile(csv_bytes(rows, encoding="utf-8-sig"), destination)


def _own_worksheet(upload: Upload, own: str) -> str:
    """The alias kind of this assignment's worksheet, or "" if only its download is known."""
    people = [standing.student for standing in upload.standing.students if standing.student.on_roster]
    shared = Counter(
        (kind, other)
        for person in people
        for kind in upload.saved.worksheets.keys() & person.aliases.keys()
        for other, number in person.aliases.items()
        if is_assignments(other) and number == person.aliases[kind]
    )
    if any(own in person.aliases for person in people):
        return next((kind for (kind, other), _ in shared.most_common() if other == own), "")
    free = upload.saved.worksheets.keys() - {kind for kind, _ in shared}
    if len(free) != 1:
        raise UserError(
            "Moodle needs this assignment's own grading worksheet. Download it, and read it with "
            f"`tdkit roster FILE --assignment {upload.assignment.name}`."
        )
    return free.pop()


def _composed(upload: Upload) -> Worksheet:
    """A worksheet in the language of the last one read. Its dates let Moodle keep any grade that it has."""
    upload.tally.remarks.append(
        "This assignment's worksheet has not been read, so its maximum is unchecked, "
        "and Moodle will skip anyone whom it has graded already."
    )
    model = next(reversed(upload.saved.worksheets.values()), Worksheet())
    return Worksheet(headers=model.headers, prefix=model.prefix)


def _sender(standing: Standing) -> str:
    """The participant id that this student's own work came in under. A group's folder has none."""
    parts = NAME.fullmatch(standing.origin) if standing.platform == "moodle" else None
    return parts["number"] or "" if parts and same_name(parts["name"], standing.student.name) else ""


def feedback_path(standing: Standing, assignment: str, file: str) -> str:
    if standing.platform == "moodle":
        parts = NAME.fullmatch(standing.origin)
        if parts and parts["number"]:
            folder = parts["name"].replace("_", " ") + standing.origin[parts.end("name") :]
            return safe_path(f"{folder}/{file}")
    number = standing.student.aliases.get(moodle_kind(assignment))
    return f"Participant_{number}_assignsubmission_file_/{file}" if number else ""
