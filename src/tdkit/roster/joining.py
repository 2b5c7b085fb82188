"""Joining a roster's rows to the students already known."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from tdkit.errors import UserError
from tdkit.roster.people import GROUP, WORKSHEET, Match, People, group_kind, handles, moodle_kind
from tdkit.roster.records import PlatformData, Roster, Worksheet
from tdkit.roster.student import LINKED, Student


@dataclass
class Joined:
    students: dict[str, Student]
    """Everyone, as they now stand."""
    listed: list[str] = field(default_factory=list)
    new: int = 0
    undecided: dict[str, list[str]] = field(default_factory=dict)
    """Students graded before the roster was read, and the people on it whom each could be."""


def join(
    roster: Roster,
    known: Sequence[Student],
    saved: PlatformData,
    links: Mapping[str, str],
    assignment: str = "",
) -> Joined:
    """Adds the roster to `saved` and to the students. Nobody's id changes.

    `links` maps a known student's id to a key of the row that is theirs. `assignment` is the one that its
    groups and participant ids are for, if that is known.
    """
    people = People(known)
    kind = _save(roster, saved)
    groups = group_kind(assignment) if assignment else f"{GROUP} {kind}".strip()
    rows = [_renamed(row, {WORKSHEET: kind, GROUP: groups}) for row in roster.people]
    matches = people.match(rows)
    _apply_links(links, rows, matches, people)
    joined = Joined(dict(people.by_id))
    _leave_groups(joined.students, rows, groups)
    for row, match in zip(rows, matches, strict=True):
        if kind and assignment:
            row = replace(row, aliases=row.aliases | {moodle_kind(assignment): row.aliases[kind]})
        if match.student:
            person = _merged(joined.students[match.student.id], row, linked=match.student.id in links)
        else:
            person = people.enrol(row)
        joined.students[person.id] = person
        joined.listed.append(person.id)
        joined.new += not match.student
        for rival in match.rivals:
            joined.undecided.setdefault(rival.id, []).append(person.id)
        # The record that an earlier reading made for a linked row is left empty, and off the roster.
        if person.id in links and (other := people.match([row])[0].student) and other.id != person.id:
            joined.students[other.id] = Student(other.id, aliases={LINKED: person.id})
    listed = set(joined.listed)
    joined.undecided = {known: ids for known, ids in joined.undecided.items() if known not in listed}
    return joined


def _save(roster: Roster, saved: PlatformData) -> str:
    """Gives the alias kind of a worksheet's participant ids. A newer copy of a worksheet keeps the same."""
    if roster.worksheet is None:
        if roster.platform:
            saved.columns[roster.platform] = roster.columns
            saved.key_headers[roster.platform] = roster.key_header
        return ""
    sheet = roster.worksheet
    copies = (kind for kind, earlier in saved.worksheets.items() if _is_copy(sheet, earlier))
    kind = next(copies, f"{WORKSHEET}{len(saved.worksheets) + 1}")
    earlier = saved.worksheets.get(kind, sheet)
    saved.worksheets[kind] = replace(sheet, participants=earlier.participants | sheet.participants)
    return kind


def _is_copy(sheet: Worksheet, earlier: Worksheet) -> bool:
    shared = sheet.participants.keys() & earlier.participants.keys()
    names = ((sheet.participants[number].name, earlier.participants[number].name) for number in shared)
    return 2 * sum(new == old or not old for new, old in names) > len(shared)


def _renamed(row: Student, kinds: dict[str, str]) -> Student:
    return replace(row, aliases={kinds.get(kind, kind): key for kind, key in row.aliases.items()})


def _leave_groups(students: dict[str, Student], rows: list[Student], kind: str) -> None:
    """A list gives the whole of each group that it names, within the sections that it covers."""
    groups = {row.aliases[kind] for row in rows if kind in row.aliases}
    sections = {row.section for row in rows}
    for person in list(students.values()):
        if person.aliases.get(kind) in groups and ("" in sections or person.section in ("", *sections)):
            aliases = {other: key for other, key in person.aliases.items() if other != kind}
            students[person.id] = replace(person, aliases=aliases)


def _apply_links(links: Mapping[str, str], rows: list[Student], matches: list[Match], people: People) -> None:
    for student, key in links.items():
        if student not in people.by_id:
            raise UserError(f"--link: no student has the id {student}.")
        found = [at for at, row in enumerate(rows) if key.casefold() in handles(row) or key == row.id]
        if len(found) != 1:
            raise UserError(
                f"--link: {key} is the id, username or email of {len(found)} rows; it must be of one."
            )
        if any(m.student and m.student.id == student and at != found[0] for at, m in enumerate(matches)):
            raise UserError(f"--link: {student} is already another row of this roster.")
        matches[found[0]] = Match(people.by_id[student])


def _merged(known: Student, row: Student, *, linked: bool) -> Student:
    """The roster's word stands wherever it has one. A download's keys stay open to doubt, unless linked."""
    said = known.keys if linked else known.aliases if known.on_roster else {}
    return Student(
        known.id,
        row.name or known.name,
        row.first_name or known.first_name,
        row.last_name or known.last_name,
        row.email or known.email,
        row.section or known.section,
        said | row.aliases,
        on_roster=True,
        matched=known.matched if known.on_roster else known.keys,
    )
