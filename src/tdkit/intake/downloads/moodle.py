"""Moodle: `<full name>_<participant id>_assignsubmission_<type>`, a folder or the start of a file's name."""

import re

from tdkit.intake.downloads.context import Context
from tdkit.intake.parcel import Parcel
from tdkit.intake.people import GROUP, MOODLE, WORKSHEET, moodle_kind, squashed
from tdkit.intake.tree import Entry
from tdkit.records import Student

NAME = re.compile(
    r"(?P<name>.*?)(?:_(?P<number>\d+)|_)?_assignsubmission_(?P<type>[a-z0-9]+)(?:_(?P<file>.*))?", re.DOTALL
)


def owns(entry: Entry) -> bool:
    return "_assignsubmission_" in entry.name and bool(NAME.fullmatch(entry.name))


def read(entries: list[Entry], context: Context) -> list[Parcel]:
    parcels: dict[tuple[str, str], Parcel] = {}
    for entry in entries:
        parts = NAME.fullmatch(entry.name)
        assert parts
        name, number = parts["name"], parts["number"] or ""
        if (name, number) not in parcels:
            # Before Moodle 4.1 the folder's name ends in an underscore, and the feedback zip's must too.
            origin = entry.name[: parts.start("type")] + ("file_" if parts["file"] == "" else "file")
            parcels[name, number] = _parcel(origin, name, number, context)
        parcels[name, number].add(entry, parts["file"])
    return list(parcels.values())


def _parcel(origin: str, name: str, number: str, context: Context) -> Parcel:
    parcel = Parcel(origin, [], "moodle")
    if not number:
        parcel.attention.append("Moodle puts students who have no group in this one folder, with no id.")
    elif (groups := _groups(name, context)) and len(groups) == 1:
        parcel.members = groups[0]
    elif groups:
        parcel.attention.append(
            f"The group {name} has different members in different worksheets. Read this assignment's with "
            f"`tdkit roster FILE --assignment {context.assignment.name}`."
        )
    else:
        aliases = {moodle_kind(context.assignment.name): number}
        parcel.senders.append(Student(number, "" if name == "Participant" else name, aliases=aliases))
    return parcel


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
