"""How intake reads a platform's bulk download, which it knows by how the files and folders are named."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from tdkit.course import Assignment
from tdkit.intake.hand_in import HandIn
from tdkit.intake.tree import Entry
from tdkit.roster.people import People


@dataclass(frozen=True)
class Context:
    assignment: Assignment
    people: People


@dataclass(frozen=True)
class DownloadFormat:
    owns: Callable[[Entry], bool]
    read: Callable[[list[Entry], Context], Iterable[HandIn]]
    is_convincing: Callable[[list[Entry]], bool] | None = None
    """Whether these entries are a download, where one name that fits does not prove it."""


def is_download(entries: list[Entry], formats: Sequence[DownloadFormat]) -> bool:
    return any(f.is_convincing(entries) if f.is_convincing else any(map(f.owns, entries)) for f in formats)


def read_download(
    entries: list[Entry], context: Context, formats: Sequence[DownloadFormat]
) -> tuple[list[HandIn], list[Entry]]:
    """The hand-ins among these entries, and the entries that no platform named."""
    hand_ins: list[HandIn] = []
    for format in formats:
        if owned := list(filter(format.owns, entries)):
            hand_ins += format.read(owned, context)
            entries = [entry for entry in entries if not format.owns(entry)]
    return hand_ins, entries
