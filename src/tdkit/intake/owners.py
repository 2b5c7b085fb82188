"""Gives each hand-in its owners, or the reason why it has none."""

import dataclasses
from collections.abc import Iterator

from msgspec.structs import replace

from tdkit.course.titles import CourseWords
from tdkit.errors import UserError
from tdkit.intake.hand_in import HandIn
from tdkit.roster.people import Match, People
from tdkit.roster.student import Student

Key = tuple[str, tuple[tuple[str, str], ...]]


def find_owners(hand_ins: list[HandIn], people: People, course_words: CourseWords) -> Iterator[HandIn]:
    senders = {_key(seen): seen for hand_in in hand_ins if not hand_in.members for seen in hand_in.senders}
    asked = [_without_assignment(seen, people, course_words) for seen in senders.values()]
    matches = dict(zip(senders, people.match(asked), strict=True))
    enrolled: dict[Key, Student] = {}
    for hand_in in hand_ins:
        owners = list(hand_in.members)
        unmatched = []
        for seen in () if hand_in.members else hand_in.senders:
            match = matches[_key(seen)]
            if match.student:
                owners.append(_updated(match.student, seen))
                hand_in.attention += _unlinked(match.student, people)
            elif hand_in.known_only or people.has_roster or (match.rivals and seen.aliases):
                unmatched.append((seen, _reason(seen, match, people)))
            else:
                # With no roster, a name that several could bear makes a student of its own.
                owners.append(enrolled.get(_key(seen)) or enrolled.setdefault(_key(seen), people.enrol(seen)))
        yield from _split(hand_in, tuple(owners), unmatched)


def give_to(student: str, hand_ins: list[HandIn], people: People) -> Iterator[HandIn]:
    """`--student`: all of it is this one person's."""
    if not student.strip():
        raise UserError("--student needs an id.")
    senders = {_key(seen) for hand_in in hand_ins for seen in hand_in.senders}
    if len(senders) > 1 and len(hand_ins) > 1:
        raise UserError(
            f"--student is for one student's work, but these files are from {len(senders)} people."
        )
    match = people.match([Student(student)])[0]
    if match.rivals:
        raise UserError(f"--student {student} could be {_either(match)}. Give one of those ids.")
    owner = match.student or people.enrol(Student(student))
    for hand_in in hand_ins:
        if people.has_roster and not owner.on_roster:
            hand_in.notes.append(f"{owner.id} is not on the roster.")
        yield dataclasses.replace(hand_in, owners=(owner,))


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
    hand_in: HandIn, owners: tuple[Student, ...], unmatched: list[tuple[Student, str]]
) -> Iterator[HandIn]:
    """A group's unknown member waits for staff without holding up the others."""
    if owners or not unmatched:
        yield dataclasses.replace(hand_in, owners=owners)
    for seen, reason in unmatched:
        origin = hand_in.origin if len(hand_in.senders) == 1 else f"{hand_in.origin} ({seen.id})"
        yield dataclasses.replace(hand_in, origin=origin, attention=[reason, *hand_in.attention])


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
