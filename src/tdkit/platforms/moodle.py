"""Moodle: its download, offline grading worksheet, grade upload and zip of feedback files.

In a download, `<full name>_<participant id>_assignsubmission_<type>` is a folder or starts a file's name. A
participant id belongs to one assignment, and a worksheet does not say which. The ids that they share do.
"""

import re
from collections import Counter

from msgspec.structs import replace

from tdkit.errors import UserError
from tdkit.intake.downloads import Context, DownloadFormat
from tdkit.intake.hand_in import HandIn
from tdkit.intake.names import safe_path
from tdkit.intake.tree import Entry
from tdkit.platforms.export import Export, GradeFile
from tdkit.platforms.platform import Platform, RosterFormat
from tdkit.roster.people import GROUP, MOODLE, WORKSHEET, is_assignments, moodle_kind, same_name
from tdkit.roster.reading import read_people
from tdkit.roster.records import Participant, Roster, Worksheet
from tdkit.roster.student import Student
from tdkit.spreadsheets.reading import Row, Table
from tdkit.spreadsheets.writing import as_text_cell, csv_bytes
from tdkit.standings import Standing
from tdkit.wording import squashed

NAME = re.compile(
    r"(?P<name>.*?)(?:_(?P<number>\d+)|_)?_assignsubmission_(?P<type>[a-z0-9]+)(?:_(?P<file>.*))?", re.DOTALL
)

IDENTIFIER = re.compile(r"(\D+)(\d+)")
MODIFIED = re.compile(r"(.+?) ?\((.+)\)")
STATUS = ("status", "statut", "estado", "stato")
GROUP_TITLES = ("group", "gruppe", "groupe", "grupo", "gruppo", "groep")
SCALE = ("scale", "skala", "barème", "escala", "scala", "schaal")
NO = {"no", "nein", "non", "nee", "nao"}


def owns(entry: Entry) -> bool:
    return "_assignsubmission_" in entry.name and bool(NAME.fullmatch(entry.name))


def read_download(entries: list[Entry], context: Context) -> list[HandIn]:
    hand_ins: dict[tuple[str, str], HandIn] = {}
    for entry in entries:
        parts = NAME.fullmatch(entry.name)
        assert parts
        name, number = parts["name"], parts["number"] or ""
        if (name, number) not in hand_ins:
            # Before Moodle 4.1 the folder's name ends in an underscore, and the feedback zip's must too.
            origin = entry.name[: parts.start("type")] + ("file_" if parts["file"] == "" else "file")
            hand_ins[name, number] = _hand_in(origin, name, number, context)
        hand_ins[name, number].add(entry, parts["file"])
    return list(hand_ins.values())


def _hand_in(origin: str, name: str, number: str, context: Context) -> HandIn:
    hand_in = HandIn(origin, [], "moodle")
    if not number:
        hand_in.attention.append("Moodle puts students who have no group in this one folder, with no id.")
    elif (groups := _groups(name, context)) and len(groups) == 1:
        hand_in.members = groups[0]
    elif groups:
        hand_in.attention.append(
            f"The group {name} has different members in different worksheets. Read this assignment's with "
            f"`tdkit roster FILE --assignment {context.assignment.name}`."
        )
    else:
        aliases = {moodle_kind(context.assignment.name): number}
        hand_in.senders.append(Student(number, "" if name == "Participant" else name, aliases=aliases))
    return hand_in


def _groups(name: str, context: Context) -> list[list[Student]]:
    """Each membership that the group may have for this assignment. A group's id is in no worksheet."""
    by_worksheet: dict[str, list[Student]] = {}
    for person in context.people.in_group(name):
        for kind, group in person.aliases.items():
            if kind.startswith(GROUP) and squashed(group) == squashed(name):
                by_worksheet.setdefault(kind.removeprefix(GROUP).strip(), []).append(person)
    if own := by_worksheet.get(moodle_kind(context.assignment.name)):
        return [own]
    # A worksheet that is tied to another assignment speaks only if no other does.
    untied = [
        found for kind, found in by_worksheet.items() if kind.startswith(WORKSHEET) or MOODLE not in kind
    ]
    memberships = untied or list(by_worksheet.values())
    return list({tuple(person.id for person in found): found for found in memberships}.values())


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

    people, notes = read_people(
        table, table.rows, keys, name=name, email=email, group=table.column(*GROUP_TITLES)
    )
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


def grade_file(export: Export) -> GradeFile:
    own = moodle_kind(export.assignment.name)
    kind = _own_worksheet(export, own)
    sheet = export.saved.worksheets[kind] if kind else _composed(export)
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
    for standing, grade in export.grades(sheet.maximum, obstacle):
        row = sheet.participants.get(number(standing), Participant(standing.student.name))
        rows.append([sheet.prefix + number(standing), as_text_cell(row.name), grade, row.modified])
    destination = f"the Moodle assignment of {sheet.file}" if kind else "Moodle"
    return GradeFile(csv_bytes(rows, encoding="utf-8-sig"), destination)


def _own_worksheet(export: Export, own: str) -> str:
    """The alias kind of this assignment's worksheet, or "" if only its download is known."""
    people = [standing.student for standing in export.standing.students if standing.student.on_roster]
    shared = Counter(
        (kind, other)
        for person in people
        for kind in export.saved.worksheets.keys() & person.aliases.keys()
        for other, number in person.aliases.items()
        if is_assignments(other) and number == person.aliases[kind]
    )
    if any(own in person.aliases for person in people):
        return next((kind for (kind, other), _ in shared.most_common() if other == own), "")
    free = export.saved.worksheets.keys() - {kind for kind, _ in shared}
    if len(free) != 1:
        raise UserError(
            "Moodle needs this assignment's own grading worksheet. Download it, and read it with "
            f"`tdkit roster FILE --assignment {export.assignment.name}`."
        )
    return free.pop()


def _composed(export: Export) -> Worksheet:
    """A worksheet in the language of the last one read. Its dates let Moodle keep any grade that it has."""
    export.tally.remarks.append(
        "This assignment's worksheet has not been read, so its maximum is unchecked, "
        "and Moodle will skip anyone whom it has graded already."
    )
    model = next(reversed(export.saved.worksheets.values()), Worksheet())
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


PLATFORM = Platform(
    "moodle",
    "Moodle",
    DownloadFormat(owns, read_download),
    RosterFormat(recognises, read_roster, is_header),
    grade_file,
    feedback_path,
)
