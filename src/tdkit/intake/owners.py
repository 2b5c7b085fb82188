"""Gives each parcel its owners, or the reason why it has none."""

from collections.abc import Iterator
from dataclasses import replace as replace_parcel

from msgspec.structs import replace

from tdkit.errors import UserError
from tdkit.intake.parcel import Parcel
from tdkit.intake.people import Match, People
from tdkit.intake.titles import CourseWords
from tdkit.records import Student

Key = tuple[str, tuple[tuple[str, str], ...]]
Owned = tuple[Parcel, tuple[Student, ...]]


def find_owners(parcels: list[Parcel], people: People, course_words: CourseWords) -> Iterator[Owned]:
    senders = {_key(seen): seen for parcel in parcels if not parcel.members for seen in parcel.senders}
    asked = [_without_assignment(seen, people, course_words) for seen in senders.values()]
    matches = dict(zip(senders, people.match(asked), strict=True))
    enrolled: dict[Key, Student] = {}
    for parcel in parcels:
        owners = list(parcel.members)
        unmatched = []
        for seen in () if parcel.members else parcel.senders:
            match = matches[_key(seen)]
            if match.student:
                owners.append(_updated(match.student, seen))
                parcel.attention += _unlinked(match.student, people)
            elif parcel.known_only or people.has_roster or (match.rivals and seen.aliases):
                unmatched.append((seen, _reason(seen, match, people)))
            else:
                # With no roster, a name that several could bear makes a student of its own.
                owners.append(enrolled.get(_key(seen)) or enrolled.setdefault(_key(seen), people.enrol(seen)))
        yield from _split(parcel, tuple(owners), unmatched)


def give_to(student: str, parcels: list[Parcel], people: People) -> Iterator[Owned]:
    """`--student`: all of it is this one person's."""
    if not student.strip():
        raise UserError("--student needs an id.")
    senders = {_key(seen) for parcel in parcels for seen in parcel.senders}
    if len(senders) > 1 and len(parcels) > 1:
        raise UserError(
            f"--student is for one student's work, but these files are from {len(senders)} people."
        )
    match = people.match([Student(student)])[0]
    if match.rivals:
        raise UserError(f"--student {student} could be {_either(match)}. Give one of those ids.")
    owner = match.student or people.enrol(Student(student))
    for parcel in parcels:
        if people.has_roster and not owner.on_roster:
            parcel.notes.append(f"{owner.id} is not on the roster.")
        yield parcel, (owner,)


def _key(seen: Student) -> Key:
    return seen.id, tuple(seen.aliases.items())


def _without_assignment(seen: Student, people: People, course_words: CourseWords) -> Student:
    """`hw1_s001.ipynb` is s001's, if there is such a student and none called `hw1_s001`."""
    if seen.aliases or not people.by_id or people.knows(seen.id):
        return seen
    rest = course_words.remainder(seen.id)
    return Student(rest) if people.knows(rest) or people.with_name(rest) else seen


def _unlinked(owner: Student, people: People) -> list[str]:
    """Says so if a student graded before the roster was read could be either of two people on it."""
    namesakes = [] if owner.on_roster else [p for p in people.with_name(owner.name) if p.on_roster]
    if not namesakes or owner.aliases.keys() & {"canvas", "blackboard"}:
        return []
    return [
        f"{owner.name} ({owner.id}) could be {_either(Match(rivals=namesakes))} on the roster. "
        f"Say which with `tdkit roster FILE --link {owner.id}=ID`, then grade the download again."
    ]


def _updated(known: Student, seen: Student) -> Student:
    """What is known stands; the download only fills gaps."""
    name, email = known.name or seen.name, known.email or seen.email
    return replace(known, name=name, email=email, aliases=seen.aliases | known.aliases)


def _split(
    parcel: Parcel, owners: tuple[Student, ...], unmatched: list[tuple[Student, str]]
) -> Iterator[Owned]:
    """A group's unknown member waits for staff without holding up the others."""
    if owners or not unmatched:
        yield parcel, owners
    for seen, reason in unmatched:
        origin = parcel.origin if len(parcel.senders) == 1 else f"{parcel.origin} ({seen.id})"
        yield replace_parcel(parcel, origin=origin, attention=[reason, *parcel.attention]), ()


def _reason(seen: Student, match: Match, people: People) -> str:
    who = f"{seen.name} ({seen.id})" if seen.name else seen.id
    if len(match.rivals) > 1:
        return f"{who} could be {_either(match)}."
    if match.rivals:
        return f"{who} could be {_either(match)}, but so could the sender of another file."
    if people.has_roster:
        return f"{who} matches nobody on the roster."
    return "It is not named as the rest of the download is, and matches no student."


def _either(match: Match) -> str:
    return " or ".join(person.id for person in match.rivals[:5]) + " or others" * (len(match.rivals) > 5)
