"""Each platform's bulk download, recognised by how its files and folders are named."""

from collections.abc import Callable

from tdkit.intake.downloads import blackboard, canvas, d2l, gradescope, moodle
from tdkit.intake.downloads.context import Context
from tdkit.intake.parcel import Parcel
from tdkit.intake.tree import Entry

Reader = Callable[[list[Entry], Context], list[Parcel]]

# Canvas is last: its pattern is the loosest, and a student's own file name may happen to fit it.
READERS: list[tuple[Callable[[Entry], bool], Reader]] = [
    (module.owns, module.read) for module in (gradescope, moodle, d2l, blackboard, canvas)
]

__all__ = ["Context", "is_download", "read_download"]


def is_download(entries: list[Entry]) -> bool:
    # `submission_7/` is Gradescope's only where its metadata is there too.
    return any(
        entry.name == gradescope.METADATA or moodle.owns(entry) or d2l.owns(entry) or blackboard.owns(entry)
        for entry in entries
    ) or canvas.is_convincing(entries)


def read_download(entries: list[Entry], context: Context) -> tuple[list[Parcel], list[Entry]]:
    """The parcels among these entries, and the entries that no platform named."""
    parcels = []
    for owns, read in READERS:
        if owned := [entry for entry in entries if owns(entry)]:
            parcels += read(owned, context)
            entries = [entry for entry in entries if not owns(entry)]
    return parcels, entries
