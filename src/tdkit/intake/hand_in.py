"""What one student or group handed in at one time, as a download describes it."""

from datetime import datetime

from msgspec import Struct

from tdkit.intake.tree import Entry, File, Folder
from tdkit.roster.student import Student


class Label(Struct, kw_only=True, omit_defaults=True):
    """What a download may say of a hand-in, besides whose it is. The gradebook keeps it as it was said."""

    group: str = ""
    """The name that it came under, where that may be a group's."""
    known_only: bool = False
    """The sender's name is too weak to make a new student of."""
    timestamp: datetime | None = None
    """When the platform says that it came in, with a zone only if it gives one. Never a file's time."""
    zone: str = ""
    """A zone's abbreviation that several zones share, or "?" for a time that cannot be read."""
    sequence: int | None = None
    """Orders a student's attempts where there is no timestamp, as Canvas's attachment ids do."""
    flagged_late: bool = False
    attention: list[str] = []
    notes: list[str] = []


class HandIn(Label):
    origin: str
    """Its name in the download: the same in a fresh download, so decisions about it can be kept."""
    senders: list[Student]
    """What the download says of each sender. `id` is the one to give them if they are new."""
    platform: str = ""
    """A platform's key, "nbgrader", or empty for plain files."""
    files: list[tuple[str, File]] = []
    contents: dict[str, bytes] = {}
    """The files with their zips opened, under names that are safe to write. Intake fills it in."""

    def add(self, entry: Entry, name: str | None = None) -> None:
        """Takes in a file, under `name` if the platform added to its own, or all that a folder holds."""
        if isinstance(entry, Folder):
            self.files.extend(entry.walk())
        else:
            self.files.append((name or entry.name, entry))
