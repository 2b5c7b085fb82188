"""Brightspace: `<user id>-<assignment id> - <name> - <date>`, a folder or the start of a file's name."""

import re
from datetime import datetime

from tdkit.intake.downloads.context import Context
from tdkit.intake.parcel import Parcel
from tdkit.intake.people import D2L_LOGIN
from tdkit.intake.tree import Entry, Folder
from tdkit.records import Student

# The date is whichever part first holds a year and ends in a time, since its form follows the locale.
NAME = re.compile(
    r"(?P<folder>(?P<user>\d+)-\d+ - (?P<who>.+?) - "
    r"(?P<date>(?=(?:(?! - ).)*\b20\d\d\b)(?:(?! - ).)*\d\d(?:\s?[AaPp]\.?\s?[Mm]\.?)?))(?: - (?P<file>.+))?",
    re.DOTALL,
)
UNDATED = re.compile(r"(?P<folder>(?P<user>\d+)-\d+ - (?P<who>.+))(?P<date>)(?P<file>)", re.DOTALL)
DATE = re.compile(
    r"(?P<day>.+?),?\s(?P<hour>\d{1,2})[:_.h]?(?P<minute>\d\d)(?:\s?(?P<half>[ap])\.?\s?m\.?)?", re.IGNORECASE
)
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def _parts(entry: Entry) -> re.Match[str] | None:
    return NAME.fullmatch(entry.name) or (
        UNDATED.fullmatch(entry.name) if isinstance(entry, Folder) else None
    )


def owns(entry: Entry) -> bool:
    return bool(_parts(entry))


def read(entries: list[Entry], context: Context) -> list[Parcel]:
    parcels: dict[str, Parcel] = {}
    for entry in entries:
        parts = _parts(entry)
        assert parts
        if parts["folder"] not in parcels:
            parcels[parts["folder"]] = _parcel(parts, context)
        parcels[parts["folder"]].add(entry, parts["file"])
    return list(parcels.values())


def _parcel(parts: re.Match[str], context: Context) -> Parcel:
    name, aliases = parts["who"], {"d2l": parts["user"]}
    # Some sites put the username first. `People` finds it however it is joined to the name.
    prefixed = re.fullmatch(r"(\S+) - (.+)", name)
    if prefixed and not (context.people.with_name(name) or context.people.in_group(name)):
        aliases[D2L_LOGIN], name = prefixed.groups()
    parcel = Parcel(parts["folder"], [Student(parts["user"], name, aliases=aliases)], "d2l")
    if not context.people.with_name(name):
        parcel.members = context.people.in_group(name)
    parcel.timestamp = _time(parts["date"], context)
    if not parcel.timestamp:
        parcel.notes.append(f"The time of handing in cannot be read from {parts['folder']!r}.")
    return parcel


def _time(text: str, context: Context) -> datetime | None:
    """`Mar 2, 2026 105 PM` or `2 March 2026 1305`. Which of two bare numbers is the month is not guessed."""
    if not (parts := DATE.fullmatch(text)):
        return None
    hour = int(parts["hour"])
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"].lower() == "p")
    numbers = [int(number) for number in re.findall(r"\d+", parts["day"])]
    months = [word[:3] for word in re.findall(r"[^\W\d]+", parts["day"].lower()) if word[:3] in MONTHS]
    if len(months) == 1 and len(numbers) == 2:
        numbers = [max(numbers), MONTHS.index(months[0]) + 1, min(numbers)]
    if len(numbers) != 3 or not 2000 <= numbers[0] < 3000 or max(numbers[1:]) > 31:
        return None
    return context.local_time(*numbers, hour, int(parts["minute"]))
