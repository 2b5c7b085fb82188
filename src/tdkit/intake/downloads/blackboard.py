"""Blackboard: `<title>_<username>_attempt_<time>_<file name>`, and a receipt `<title>_..._<time>.txt`."""

import re
from collections import Counter, defaultdict
from os.path import commonprefix
from typing import NamedTuple

from tdkit.intake import limits
from tdkit.intake.archives import read_file
from tdkit.intake.downloads.context import Context
from tdkit.intake.parcel import Parcel
from tdkit.intake.tree import Entry, File, Unreadable
from tdkit.records import Student

# "attempt" is translated in other languages, so the time is the anchor.
NAME = re.compile(
    r"(?P<stem>(?P<prefix>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5}))(?:_(?P<file>.+)|\.txt)", re.DOTALL
)
SENDER = re.compile(r"[^:\n]+: *(.*?) *\(([^()\n]+)\)\s*$", re.MULTILINE)
RENAMED = re.compile(r"^\t[^:\n]+: (.+?)\r?\n\t[^:\n]+: (.+?)\r?$", re.MULTILINE)


class Receipt(NamedTuple):
    name: str = ""
    username: str = ""
    originals: dict[str, str] = {}
    """Each file's name before Blackboard escaped it."""


def owns(entry: Entry) -> bool:
    return isinstance(entry, File) and bool(NAME.fullmatch(entry.name))


def read(entries: list[Entry], context: Context) -> list[Parcel]:
    attempts: dict[str, list[tuple[Entry, re.Match[str]]]] = defaultdict(list)
    receipts: dict[str, Receipt] = defaultdict(Receipt)
    usernames: dict[str, Receipt] = {}
    for entry in entries:
        parts = NAME.fullmatch(entry.name)
        assert parts and isinstance(entry, File)
        attempts[parts["stem"]].append((entry, parts))
        if not parts["file"]:
            receipts[parts["stem"]] = receipt = _read_receipt(entry)
            if receipt.username and parts["prefix"].endswith(f"_{receipt.username}"):
                usernames[parts["prefix"]] = receipt
    title = _title({files[0][1]["prefix"] for files in attempts.values()}, usernames, context)
    parcels = []
    for stem, files in attempts.items():
        prefix, time = files[0][1].group("prefix", "time")
        sender = usernames.get(prefix) or Receipt(username=_username(prefix, title, context))
        parcel = Parcel(
            stem, [Student(sender.username, sender.name, aliases={"blackboard": sender.username})]
        )
        parcel.platform, parcel.timestamp = "blackboard", context.local_time(*map(int, time.split("-")))
        if not context.people.knows(sender.username):
            parcel.members = context.people.in_group(sender.username)
        for entry, parts in [pair for pair in files if pair[1]["file"]] or files:
            # A receipt is passed on only if it is all there is: it then holds what the student typed.
            parcel.add(entry, receipts[stem].originals.get(entry.name) or parts["file"] or "receipt.txt")
        if not any(parts["file"] for _, parts in files):
            parcel.notes.append(
                "Blackboard has no file for this attempt, only its receipt with what was typed."
            )
        parcels.append(parcel)
    return parcels


def _read_receipt(file: File) -> Receipt:
    try:
        text = read_file(file, limits.MB).decode("utf-8-sig", errors="replace")
    except Unreadable:
        return Receipt()
    sender = SENDER.match(text[:500])
    originals = {stored: original for original, stored in RENAMED.findall(text)}
    return Receipt(sender[1], sender[2], originals) if sender else Receipt(originals=originals)


def _title(prefixes: set[str], usernames: dict[str, Receipt], context: Context) -> str:
    """The assignment's title with its closing underscore. It and a username may both hold underscores."""
    titles = Counter(prefix.removesuffix(receipt.username) for prefix, receipt in usernames.items())
    titles = titles or Counter(
        prefix.removesuffix(known) for prefix in sorted(prefixes) if (known := _known_ending(prefix, context))
    )
    if titles:
        return max(titles, key=lambda title: (titles[title], -len(title)))
    shared = commonprefix(list(prefixes))
    assignment = context.assignment
    for title in (assignment.settings.column, assignment.title, assignment.name):
        if title and shared.startswith(f"{title}_"):
            return f"{title}_"
    return shared[: shared.rfind("_") + 1] if len(prefixes) > 1 else ""


def _username(prefix: str, title: str, context: Context) -> str:
    if title and prefix.startswith(title):
        return prefix.removeprefix(title)
    return _known_ending(prefix, context) or prefix.partition("_")[2]


def _known_ending(prefix: str, context: Context) -> str:
    endings = (prefix[underscore.end() :] for underscore in re.finditer("_", prefix))
    return next(filter(context.people.knows, endings), "")
