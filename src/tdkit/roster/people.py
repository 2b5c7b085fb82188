"""Who is who: matches what a download or a roster says of people to the students already known.

An alias's kind says where it came from. `canvas`, `d2l` and any kind with a colon, such as
`moodle:ASSIGNMENT` or `moodle:worksheet N`, are a platform's own numbers. Kinds that start with `group` hold
a group's name, and `file` the file name that an id had to be changed from. All others, such as `canvas/sis`
or `blackboard`, are the institution's keys, which mean the same person wherever they turn up. A kind with a
slash is a second key beside the one that its platform goes by, and is weaker evidence.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from heapq import nsmallest

from msgspec import Struct
from msgspec.structs import replace

from tdkit.roster.student import LINKED, Student, safe_id
from tdkit.wording import squashed, words

FILE = "file"
GROUP = "group"
MOODLE = "moodle:"
WORKSHEET = "moodle:worksheet "
D2L_KEY = "d2l/key"
"""The username or student number that some Brightspace sites put before the name."""
OWN_NUMBERS = ("canvas", "canvas-anonymous", "d2l")


class Match(Struct):
    student: Student | None = None
    rivals: Sequence[Student] = ()
    """Known students who could each be meant, if no one was chosen."""
    rank: int = 0
    """How weak the evidence is. At 0 it is the very key that they are known by."""


def is_assignments(kind: str) -> bool:
    """Whether this kind holds a Moodle participant id that is known to be one assignment's."""
    return kind.startswith(MOODLE) and not kind.startswith(WORKSHEET)


def moodle_kind(assignment: str) -> str:
    return MOODLE + assignment


def group_kind(assignment: str) -> str:
    return f"{GROUP} for {assignment}"


def same_name(one: str, other: str) -> bool:
    """In any order of words: enough to confirm a key, but not to link two records."""
    return squashed(one) in _spellings(other) or squashed(other) in _spellings(one)


def _spellings(name: str) -> set[str]:
    """The name run together, starting at each of its words: this covers "Last, First" and Canvas's form."""
    parts = words(name)[:8]
    return {"".join(parts[start:] + parts[:start]) for start in range(len(parts))}


def _as_spoken(name: str) -> str:
    last, _, first = name.partition(",")
    return squashed(first + last)


def _in_order(seen: Student, name: str, other: str) -> bool:
    """James Thomas is not Thomas James. Canvas's downloads run a name together, last name first."""
    if "canvas" in seen.aliases and not seen.on_roster and len(words(other)) > 1:
        return squashed(name) != _as_spoken(other)
    return _as_spoken(name) == _as_spoken(other)


def _name_of(person: Student) -> str:
    """A file called `Mara Quillon.ipynb` gives a name as well as an id."""
    return person.name or ("" if any(map(str.isdigit, person.id)) else person.id)


def _is_own_number(kind: str) -> bool:
    return kind in OWN_NUMBERS or ":" in kind


def _is_key(kind: str) -> bool:
    return kind != FILE and not kind.startswith(GROUP)


def handles(person: Student) -> set[str]:
    """The keys that do not depend on a platform. An id that was a platform's own number is not one."""
    numbers = {key for kind, key in person.aliases.items() if _is_key(kind) and _is_own_number(kind)}
    keys = {key for kind, key in person.aliases.items() if _is_key(kind) and not _is_own_number(kind)}
    return {key.casefold() for key in keys | {person.email} | ({person.id} - numbers) if key}


def _differ(seen: Student, keys: dict[str, str]) -> bool:
    """They hold different keys of one kind, so they are two people."""
    return any(
        _is_key(kind) and keys.get(kind, key).casefold() != key.casefold()
        for kind, key in seen.aliases.items()
    )


def _emails_differ(one: Student, other: Student) -> bool:
    return bool(one.email and other.email) and one.email.casefold() != other.email.casefold()


def _names_differ(one: Student, other: Student) -> bool:
    return bool(one.name and other.name) and not same_name(one.name, other.name)


def _share_a_name(one: Student, other: Student) -> bool:
    """Some Moodle downloads put a group's name in front, and some add a middle name."""
    shorter, longer = sorted((set(words(one.name)), set(words(other.name))), key=len)
    return not _names_differ(one, other) or (len(shorter) > 1 and shorter <= longer)


def _wins(rank: int, strongest: list[int]) -> bool:
    return rank == strongest[0] and rank not in strongest[1:]


class People:
    """The students known at the start of a run."""

    def __init__(self, known: Collection[Student]) -> None:
        self.by_id = {person.id: person for person in known if LINKED not in person.aliases}
        # nbgrader's own class list gives no aliases, and is open to anyone who hands in.
        self.has_roster = any(person.on_roster and person.aliases for person in self.by_id.values())
        self._taken = {person.id.casefold() for person in known}

    @cached_property
    def _index(self) -> dict[tuple[str, str], list[Student]]:
        index: dict[tuple[str, str], list[Student]] = defaultdict(list)
        for person in self.by_id.values():
            keys = {("any key", handle) for handle in handles(person)}
            keys |= {("any name", name) for name in _spellings(_name_of(person))}
            for kind, key in person.keys.items():
                keys.add((GROUP, squashed(key)) if kind.startswith(GROUP) else (kind, key))
                if kind.startswith(MOODLE):
                    keys.add((WORKSHEET if kind.startswith(WORKSHEET) else MOODLE, key))
            for entry in keys:
                index[entry].append(person)
        return index

    def with_alias(self, kind: str, key: str) -> list[Student]:
        return self._index.get((kind, key), [])

    def with_key(self, key: str) -> list[Student]:
        return self._index.get(("any key", key.casefold()), [])

    def with_name(self, name: str) -> list[Student]:
        return self._index.get(("any name", squashed(name)), [])

    def groups_called(self, name: str) -> dict[str, list[str]]:
        """The ids of its members in each list that has such a group, by the list's kind."""
        found = defaultdict(list)
        for person in self.with_alias(GROUP, squashed(name)) if squashed(name) else ():
            for kind, group in person.aliases.items():
                if kind.startswith(GROUP) and squashed(group) == squashed(name):
                    found[kind].append(person.id)
        return found

    def knows(self, key: str) -> bool:
        return key in self.by_id or bool(self.with_key(key))

    def match(self, seen: Sequence[Student]) -> list[Match]:
        """One match for each of these different people. No known student is matched to two of them."""
        matches = [self._match(person) for person in seen]
        ranks = defaultdict(list)
        for match in matches:
            if match.student:
                ranks[match.student.id].append(match.rank)
        strongest = {student: nsmallest(2, claims) for student, claims in ranks.items()}
        return [
            match
            if not match.student or not match.rank or _wins(match.rank, strongest[match.student.id])
            else Match(rivals=[match.student])
            for match in matches
        ]

    def enrol(self, seen: Student) -> Student:
        """A new student, under an id that differs from every other by more than case."""
        base = new_id = safe_id(seen.id)
        copy = 1
        # A file's name that had to be changed must not take the id that another file's would give.
        while new_id.casefold() in self._taken or (new_id == base != seen.id and not seen.aliases):
            copy += 1
            new_id = f"{base}~{copy}"
        self._taken.add(new_id.casefold())
        renamed = {FILE: seen.id} if new_id != seen.id and not seen.aliases else {}
        return replace(seen, id=new_id, aliases=seen.aliases | renamed)

    def _match(self, seen: Student) -> Match:
        for rank, found in enumerate(self._candidates(seen)):
            distinct = list({person.id: person for person in found}.values())
            if len(distinct) == 1:
                return Match(distinct[0], rank=rank)
            if distinct:
                return Match(rivals=distinct)
        return Match()

    def _candidates(self, seen: Student) -> Iterator[list[Student]]:
        """Who could be meant, by the strongest evidence first."""
        same_id = [self.by_id[seen.id]] if seen.id in self.by_id else []
        first_keys = [(kind, key) for kind, key in seen.aliases.items() if _is_key(kind) and "/" not in kind]
        holders = [(kind, person) for kind, key in first_keys for person in self.with_alias(kind, key)]
        # Moodle numbers its groups apart from its participants, so there the name must agree too.
        firm = [
            p
            for kind, p in holders
            if kind in p.aliases and (not is_assignments(kind) or _share_a_name(seen, p))
        ]
        yield [person for person in firm if person.on_roster]
        # An id that is a name says no more than the name, once the roster has it twice.
        if not seen.aliases and sum(person.on_roster for person in self._by_name(seen)) < 2:
            yield same_id or self.with_alias(FILE, seen.id)
        yield [p for key in sorted(handles(seen)) for p in self.with_key(key) if not _differ(seen, p.aliases)]
        # Moodle's worksheet and download for one assignment share their numbers, and neither names it.
        yield [
            person
            for kind, number in first_keys
            if kind.startswith(MOODLE)
            for person in self.with_alias(MOODLE if kind.startswith(WORKSHEET) else WORKSHEET, number)
            if _share_a_name(seen, person)
            and not (_differ(seen, person.aliases) or _emails_differ(seen, person))
        ]
        yield [person for kind, person in holders if kind in person.aliases and not person.on_roster]
        # An id that was a platform's own number says nothing on another, or in another Moodle assignment.
        yield [
            person
            for person in same_id
            if (not person.keys or seen.id.casefold() in handles(person))
            and seen.id not in (key for kind, key in person.keys.items() if kind == "d2l" or ":" in kind)
            and not (_differ(seen, person.aliases) or _names_differ(seen, person))
        ]
        yield self._by_name(seen)
        # They were matched before, and have changed their name since.
        yield [person for kind, person in holders if kind in person.matched and not self.with_name(seen.name)]

    def _by_name(self, seen: Student) -> list[Student]:
        name = seen.name or ("" if seen.aliases else seen.id)
        found = [
            p for p in self.with_name(name) if (p.name or seen.name) and _in_order(seen, name, _name_of(p))
        ]
        if not found:
            key, _, rest = name.partition(" ")
            return [person for person in self.with_key(key) if rest and same_name(rest, person.name)]
        if len(found) > 1:
            # Accents may tell two names apart.
            letters = sorted(filter(str.isalnum, name.casefold()))
            found = [p for p in found if sorted(filter(str.isalnum, p.name.casefold())) == letters] or found
        possible = [p for p in found if not (_differ(seen, p.keys) or _emails_differ(seen, p))]
        if D2L_KEY in seen.aliases:
            # The key would have found a person whose keys are all known.
            possible = [person for person in possible if not {"d2l-id", "d2l/login"} <= person.aliases.keys()]
        # One namesake's being taken does not prove that this is the other.
        return found if possible and len(found) > 1 else possible
