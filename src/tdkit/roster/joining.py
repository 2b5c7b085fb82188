"""Joining a roster's rows to the students already known."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from tdkit.errors import UserError
from tdkit.roster.people import GROUP, WORKSHEET, Match, People, handles, is_assignments, moodle_kind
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
    reassigned: bool = False
    """The roster shows that some work was filed under a namesake."""


def join(
    roster: Roster,
    known: Sequence[Student],
    saved: PlatformData,
    links: Mapping[str, str],
    assignment: str = "",
) -> Joined:
    """Adds the roster to `saved` and to the students. Nobody's id changes.

    `links` maps a known student's id to a key of the row that is theirs. `assignment` is a worksheet's own.
    """
    people = People(known)
    kind = _save(roster, saved)
    rows = [_under(kind, row) for row in roster.people] if kind else roster.people
    matches = people.match(rows)
    _apply_links(links, rows, matches, people)
    joined = Joined(dict(people.by_id))
    for row, match in zip(rows, matches, strict=True):
        if kind and assignment:
            row = _tied(row, kind, moodle_kind(assignment))
        person = _merged(joined.students[match.student.id], row, kind) if match.student else people.enrol(row)
        joined.students[person.id] = person
        joined.listed.append(person.id)
        joined.new += not match.student
        for rival in match.rivals:
            joined.undecided.setdefault(rival.id, []).append(person.id)
        _take_keys(person, row, people, joined, linked=person.id in links)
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


def _under(kind: str, row: Student) -> Student:
    """A worksheet's participant ids and groups are its own."""
    renamed = {WORKSHEET: kind, GROUP: f"{GROUP} {kind}"}
    return replace(row, aliases={renamed.get(old, old): key for old, key in row.aliases.items()})


def _tied(row: Student, kind: str, own: str) -> Student:
    aliases = {old.replace(f"{GROUP} {kind}", f"{GROUP} {own}"): key for old, key in row.aliases.items()}
    return replace(row, aliases=aliases | {own: row.aliases[kind]})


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


def _merged(known: Student, row: Student, kind: str) -> Student:
    """The roster's word stands wherever it has one. A student may have left a worksheet's group."""
    aliases = {old: key for old, key in known.aliases.items() if old != f"{GROUP} {kind}"}
    return Student(
        known.id,
        row.name or known.name,
        row.first_name or known.first_name,
        row.last_name or known.last_name,
        row.email or known.email,
        row.section or known.section,
        aliases | row.aliases,
        on_roster=True,
    )


def _take_keys(person: Student, row: Student, people: People, joined: Joined, *, linked: bool) -> None:
    """Takes this row's keys from whoever was wrongly given them."""
    students = joined.students
    if linked:
        # The record that an earlier reading made for this row is left empty, and off the roster.
        for other in people.match([row]):
            if other.student and other.student.id != person.id:
                students[other.student.id] = Student(other.student.id, aliases={LINKED: person.id})
    numbers = {key for kind, key in row.aliases.items() if kind.startswith(WORKSHEET)}
    for namesake in people.with_name(row.name) if numbers else ():
        current = students[namesake.id]
        if current.id != person.id:
            kept = {
                k: key for k, key in current.aliases.items() if not (is_assignments(k) and key in numbers)
            }
            students[current.id] = replace(current, aliases=kept)
            joined.reassigned |= kept != current.aliases
