"""Moodle: its download, offline grading worksheet, grade upload and zip of feedback files.

In a download, `<full name>_<participant id>_assignsubmission_<type>` is a folder or starts a file's name. A
participant id belongs to one assignment, and a worksheet does not say which. The ids that they share do.
"""

import re
from collections import Counter, defaultdict

from msgspec.structs import replace

from tdkit.errors import UserError
from tdkit.intake.downloads import Context, DownloadFormat
from tdkit.intake.hand_in import HandIn
from tdkit.intake.names import safe_path
from tdkit.intake.tree import Entry
from tdkit.platforms.export import Export, GradeFile
from tdkit.platforms.platform import Platform, RosterFormat
from tdkit.roster.people import WORKSHEET, is_assignments, moodle_kind
from tdkit.roster.reading import read_people
from tdkit.roster.records import Participant, Roster, Worksheet
from tdkit.roster.student import Student
from tdkit.spreadsheets.reading import Row, Table, parse_number
from tdkit.spreadsheets.writing import as_text_cell, csv_bytes, number_cell
from tdkit.standings import Standing
from tdkit.wording import squashed, words

NAME = re.compile(
    r"(?P<name>.*?)(?:_(?P<number>\d+)|_)?_assignsubmission_(?P<type>[a-z0-9]+)(?:_(?P<file>.*))?", re.DOTALL
)

IDENTIFIER = re.compile(r"(\D+)(\d+)")
ENGLISH = {
    "name": "Full name",
    "group": "Group",
    "grade": "Grade",
    "maximum": "Maximum Grade",
    "scale": "Scale",
    "changeable": "Grade can be changed",
    "modified": "Last modified (grade)",
}
BRACKETED = re.compile(r".*[(（].+[)）].*", re.DOTALL)
DATE = re.compile(r"-?|.*\d{4}.*\d[:.h時时]\s?\d\d.*")
NO = set(words("no nein non nee não nej ne nu ez hayır όχι нет ні لا نہیں 否 아니오"))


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
            hand_ins[name, number] = HandIn(origin, [], "moodle")
            # Students who have no group share one folder, with no id.
            if number:
                aliases = {moodle_kind(context.assignment.name): number}
                sender = Student(number, "" if name == "Participant" else name, aliases=aliases)
                hand_ins[name, number].senders, hand_ins[name, number].group = [sender], name
        hand_ins[name, number].add(entry, parts["file"])
    return list(hand_ins.values())


def is_header(cells: list[str]) -> bool:
    """ "Last modified (submission)" and "Last modified (grade)" have brackets in every language."""
    return len(cells) > 5 and sum(bool(BRACKETED.fullmatch(cell)) for cell in cells) > 1


def _columns(table: Table) -> dict[str, int | None]:
    """By their English titles, or else by their order and shape. Empty if it is no worksheet.

    The order is: identifier, [name, other keys], status, [dates], [group], [marker], grade, maximum or scale,
    [workflow state], can be changed, modified (submission), [online text], modified (grade), [comments].
    """
    rows = [row for row in table.rows if IDENTIFIER.fullmatch(row[0])]
    if rows and table.column("Identifier") == 0 and table.column("Grade", "Maximum Grade", "Status"):
        return {name: table.column(title) for name, title in ENGLISH.items()}
    dates = [at for at in range(len(table.header)) if all(DATE.fullmatch(row[at]) for row in rows)]
    modified = [at for at in dates if BRACKETED.fullmatch(table.header[at]) and any(row[at] for row in rows)]
    if len(modified) < 2 or modified[-2] < 5:
        return {}
    maximum = modified[-2] - 2
    has_workflow = parse_number(rows[0][maximum]) is None and "\n" not in rows[0][maximum]
    maximum -= has_workflow
    before = [at for at in range(1, maximum - 1) if at not in dates and all(row[at] for row in rows)]
    emails = [at for at in before if any(map(_is_address, (row[at] for row in rows)))]
    # A blind worksheet starts with the status, which many share.
    is_named = len(before) > 1 and (bool(emails) or 2 * len({row[1] for row in rows}) > len(rows))
    # Taking another column for the groups is harmless, since no work comes under its words.
    after = [at for at in before if at > max(emails, default=is_named)][1:]
    return {
        "name": 1 if is_named else None,
        "group": after[-2 if has_workflow and len(after) > 1 else -1] if after else None,
        "grade": maximum - 1,
        "scale" if "\n" in rows[0][maximum] else "maximum": maximum,
        "changeable": modified[-2] - 1,
        "modified": modified[-1],
    }


def read_roster(table: Table) -> Roster:
    at = defaultdict(lambda: None, _columns(table))
    rows = {found[2]: row for row in table.rows if (found := IDENTIFIER.fullmatch(row[0]))}
    email = next((n for row in table.rows[:5] for n in range(len(row.cells)) if _is_address(row[n])), None)
    number, login = table.column("ID number"), table.column("Username")

    def keys(row: Row) -> tuple[str, dict[str, str]]:
        found = IDENTIFIER.fullmatch(row[0])
        participant = found[2] if found else ""
        return participant, {WORKSHEET: participant, "moodle/sis": row[number], "moodle/login": row[login]}

    people, notes = read_people(table, table.rows, keys, name=at["name"], email=email, group=at["group"])
    people = [replace(person, id=_lasting_id(person)) for person in people]
    first_number, first = next(iter(rows.items()))
    header = Row(0, table.header)
    name, grade, modified = (header[at[each]] or ENGLISH[each] for each in ("name", "grade", "modified"))
    participants = {
        id: Participant(row[at["name"]], row[at["modified"]] or "-", squashed(row[at["changeable"]]) in NO)
        for id, row in rows.items()
    }
    headers, prefix = (header[0], name, grade, modified), first[0].removesuffix(first_number)
    maximum, uses_scale = table.maximum(first, at["maximum"]), at["scale"] is not None
    worksheet = Worksheet(table.name, headers, prefix, maximum, uses_scale, participants)
    return Roster("Moodle worksheet", people, "moodle", worksheet=worksheet, notes=notes)


def _is_address(cell: str) -> bool:
    return "@" in cell and " " not in cell


def _lasting_id(person: Student) -> str:
    return person.aliases.get("moodle/login") or person.email or person.aliases.get("moodle/sis") or person.id


def grade_file(export: Export) -> GradeFile:
    own = moodle_kind(export.assignment.name)
    kind = _own_worksheet(export, own)
    sheet = export.saved.worksheets[kind] if kind else _composed(export)
    if sheet.uses_scale:
        raise UserError(
            f"{sheet.file} is graded on a scale. Set the assignment's grade type to Point in Moodle."
        )

    def number(standing: Standing) -> str:
        return standing.student.aliases.get(kind) or standing.student.keys.get(own, "")

    def obstacle(standing: Standing) -> str:
        # A group's id looks like a participant's, so only a person on a roster is ever sent.
        if not (standing.student.on_roster and number(standing)):
            return "not in Moodle's worksheet"
        return "locked in Moodle" if sheet.participants.get(number(standing), Participant()).locked else ""

    # There is no column of comments, since a blank one erases.
    rows, maximum = [list(sheet.headers)], export.maximum(sheet.maximum)
    for standing, grade in export.grades(sheet.maximum, obstacle):
        row = sheet.participants.get(number(standing), Participant(standing.student.name))
        # Moodle skips a grade above the maximum, as a bonus may be.
        if export.scale and float(grade) > maximum:
            grade = number_cell(maximum)
        rows.append([sheet.prefix + number(standing), as_text_cell(row.name), grade, row.modified])
    export.tally.remarks.append(
        "Upload it before any feedback: Moodle skips students whose record is newer than the worksheet,"
        " unless you tick the upload form's box that allows this."
    )
    destination = f"the Moodle assignment of {sheet.file}" if kind else "Moodle"
    return GradeFile(csv_bytes(rows, encoding="utf-8-sig"), destination)


def _own_worksheet(export: Export, own: str) -> str:
    """The alias kind of this assignment's worksheet, or "" if only its download is known."""
    people = [standing.student for standing in export.standing.students if standing.student.on_roster]
    shared = Counter(
        (kind, other)
        for person in people
        for kind in export.saved.worksheets.keys() & person.aliases.keys()
        for other, number in person.keys.items()
        if is_assignments(other) and number == person.aliases[kind]
    )
    if any(own in person.keys for person in people):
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
    model = next(reversed(export.saved.worksheets.values()), Worksheet())
    return Worksheet(headers=model.headers, prefix=model.prefix)


def feedback_path(standing: Standing, assignment: str, file: str) -> str:
    if standing.platform == "moodle":
        parts = NAME.fullmatch(standing.origin)
        if parts and parts["number"]:
            folder = parts["name"].replace("_", " ") + standing.origin[parts.end("name") :]
            return safe_path(f"{folder}/{file}")
    number = standing.student.keys.get(moodle_kind(assignment))
    return f"Participant_{number}_assignsubmission_file_/{file}" if number else ""


PLATFORM = Platform(
    "moodle",
    "Moodle",
    DownloadFormat(owns, read_download),
    RosterFormat(lambda table: bool(_columns(table)), read_roster, is_header),
    grade_file,
    feedback_path,
)
