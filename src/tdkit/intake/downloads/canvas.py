"""Canvas: `<name>[_LATE]_<user id>_<attachment id>_<file name>`, in one flat folder."""

import math
import re
from collections import defaultdict
from typing import NamedTuple

from tdkit.intake.downloads.context import Context
from tdkit.intake.names import OTTER_STAMP
from tdkit.intake.parcel import Parcel
from tdkit.intake.people import People, same_name
from tdkit.intake.tree import Entry, File
from tdkit.records import Student

IDS = re.compile(r"(?=_([1-9]\d{0,18})_(?:([1-9]\d{0,18})_(.+)|((?:text|link)\.html))$)", re.DOTALL)
ANONYMOUS = re.compile(r"(LATE_|late_)?anon_([A-Za-z0-9]+)_(?:(\d{1,19})_(.+)|((?:text|link)\.html))")
DATE = re.compile(r"_(?:20\d\d_1?\d_[0-3]?\d|[1-3]?\d_[1-3]?\d_20\d\d)(?!\d)")
REPEAT = re.compile(r"(.*?)(?:-(\d{1,3}))?(\.[^.]*)?", re.DOTALL)


class Reading(NamedTuple):
    """One way to split a file's name. A name with more than two numbers in a row has several."""

    name: str
    late: bool
    user: str
    attachment: int
    file: str
    anonymous: bool = False


def readings(name: str) -> list[Reading]:
    found: list[Reading] = []
    stamp = OTTER_STAMP.search(name.rpartition(".")[0])
    for ids in IDS.finditer(name):
        if (stamp and ids.start(2 if ids[2] else 1) >= stamp.start()) or DATE.match(name, ids.start()):
            break
        who = name[: ids.start()]
        late = who.lower().endswith("_late")
        if found and not who.endswith(f"_{found[-1].user}"):
            break
        found.append(Reading(who[:-5] if late else who, late, ids[1], int(ids[2] or 0), ids[3] or ids[4]))
    if hidden := ANONYMOUS.fullmatch(name):
        reading = Reading("", bool(hidden[1]), hidden[2], int(hidden[3] or 0), hidden[4] or hidden[5], True)
        return found if hidden[2].isdigit() and found and not hidden[1] else [reading]
    return found


def owns(entry: Entry) -> bool:
    return isinstance(entry, File) and bool(readings(entry.name))


def is_convincing(entries: list[Entry]) -> bool:
    """`case_1_2_a.ipynb` fits by chance. Small ids count only where most files have them."""
    found = [ways for entry in entries if isinstance(entry, File) and (ways := readings(entry.name))]
    large = any(len(way.user) > 2 and not 0 < way.attachment < 1000 for ways in found for way in ways)
    return large or (len(found) > 1 and 2 * len(found) > len(entries))


def read(entries: list[Entry], context: Context) -> list[Parcel]:
    options = [(entry, readings(entry.name)) for entry in entries]
    plain = [ways[0].attachment for _, ways in options if len(ways) == 1 and ways[0].attachment]
    typical = sorted(plain)[len(plain) // 2] if plain else None
    by_user: dict[str, list[tuple[Entry, Reading]]] = defaultdict(list)
    for entry, ways in options:
        best = ways[0] if len(ways) == 1 else max(ways, key=lambda way: _fit(way, context.people, typical))
        by_user[best.user].append((entry, best))
    return [_parcel(files, context.people) for sent in by_user.values() for files in _attempts(sent)]


def _fit(way: Reading, people: People, typical: float | None) -> tuple[bool, ...]:
    """Tells a group called `team_7` from a file called `7_hw1.ipynb`. The first reading wins a tie."""
    known = people.with_alias("canvas", way.user)
    usual = typical is not None and abs(math.log((way.attachment or typical) / typical)) < 1
    named = any(same_name(way.name, person.name) for person in known)
    return way.late or named, bool(known), usual, len(way.user) > 2


def _attempts(files: list[tuple[Entry, Reading]]) -> list[list[tuple[Entry, Reading]]]:
    """A download holds one attempt, but a folder of two downloads has `td.ipynb`, then it again or `td-1`."""
    latest: dict[tuple[str, str], tuple[int, tuple[Entry, Reading]]] = {}
    earlier, others = [], []
    for pair in sorted(files, key=lambda pair: pair[1].attachment):
        parts = REPEAT.fullmatch(pair[1].file)
        assert parts
        key, repeat = (parts[1], parts[3]), int(parts[2] or 0)
        if key in latest and repeat < latest[key][0]:
            others.append(pair)
            continue
        if key in latest:
            earlier.append([latest[key][1]])
        latest[key] = repeat, pair
    return [*earlier, [pair for _, pair in latest.values()] + others]


def _parcel(files: list[tuple[Entry, Reading]], people: People) -> Parcel:
    entry, main = max(files, key=lambda pair: (pair[1].file.endswith((".ipynb", ".zip")), pair[1].attachment))
    if main.anonymous:
        sender = Student(f"anon_{main.user}", aliases={"canvas-anonymous": main.user})
    else:
        sender = Student(main.user, main.name, aliases={"canvas": main.user})
    parcel = Parcel(entry.name, [sender], "canvas", flagged_late=any(way.late for _, way in files))
    parcel.sequence = max(way.attachment for _, way in files) or None
    for file, way in files:
        parcel.add(file, way.file)
    uploader = people.with_alias("canvas", main.user)
    if uploader and uploader[0] in (group := people.in_group(main.name)):
        parcel.members = group
    elif uploader and uploader[0].on_roster and not same_name(main.name, uploader[0].name):
        parcel.notes.append(
            f"Handed in as {main.name!r}. If that is a group, only this member has its marks."
        )
    return parcel
