"""An attempt as a download describes it, before its owners are looked up and its files are opened."""

from dataclasses import dataclass, field
from datetime import datetime

from tdkit.intake.tree import Entry, File, Folder
from tdkit.records import Student


@dataclass(slots=True)
class Parcel:
    origin: str
    senders: list[Student]
    """What the download says of each sender. `id` is the one to give them if they are new."""
    platform: str = ""
    files: list[tuple[str, File]] = field(default_factory=list)
    members: list[Student] = field(default_factory=list)
    """Known students whose group handed it in. They take the place of `senders`."""
    known_only: bool = False
    """The sender's name is too weak to make a new student of."""
    timestamp: datetime | None = None
    sequence: int | None = None
    flagged_late: bool = False
    attention: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, entry: Entry, name: str | None = None) -> None:
        """Takes in a file, under `name` if the platform added to its own, or all that a folder holds."""
        if isinstance(entry, Folder):
            self.files.extend(entry.walk())
        else:
            self.files.append((name or entry.name, entry))
