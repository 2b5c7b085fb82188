"""A hand-in as we keep it, and the order of a student's attempts."""

from collections.abc import Callable
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from tdkit.course.settings import parse_deadline
from tdkit.gradebook.database import digest
from tdkit.intake.hand_in import Label
from tdkit.intake.timestamps import read_in
from tdkit.roster.student import Student

Files = dict[str, str]
"""Each file's name as handed in, and the name of its original in attempts/."""


class Attempt(Label):
    origin: str
    files: Files
    platform: str = ""
    senders: list[Student] = []
    meant_for: str = ""
    """The other assignment whose handout it was made from, if any."""

    number: int = 0
    """Its place among the assignment's attempts, from 1, in the order that we first saw them."""
    run: int = 0
    """The last run that brought it as something new."""
    downloads: dict[str, str] = {}
    """Each download that held it, and a digest of all that came with it."""

    # What staff said.
    edits: list[Files] = []
    """Their versions of it, oldest first. They keep its place in the order and its time."""
    chosen: str | None = None
    time_given: str | None = None
    """As they typed it. Empty if it is to have no time."""
    given_to: list[str] | None = None

    # What follows from the above and the roster. `owners.py` works it out again when either changes.
    owners: list[str] = []
    unowned: str = ""
    """Why one of its senders is not among the owners."""
    doubt: str = ""
    seems_a_groups: bool = False
    """It came under a name that is neither its uploader's nor a known group's."""
    anothers_upload: bool = False
    """Staff gave it to someone other than its uploader, who must not be sent its feedback."""

    @property
    def current_files(self) -> Files:
        return self.edits[-1] if self.edits else self.files

    @property
    def contents(self) -> frozenset[str]:
        """Equal for the same files under any names."""
        return frozenset(self.current_files.values())

    @property
    def work(self) -> str:
        """A digest of what the engine is given."""
        return digest([self.current_files, self.chosen])

    def edit(self, files: Files) -> None:
        if files != self.current_files:
            self.edits.append(files)
            self.chosen = self.chosen if self.chosen in files else None

    def came_again_as(self, other: "Attempt") -> bool:
        """This is a plain file, and `other` is that file under a better name."""
        if self.platform or other.run <= self.run or not self.downloads or other.contents != self.contents:
            return False
        is_same_file = not self.senders or bool(self.downloads.keys() & other.downloads.keys())
        return is_same_file and set(self.downloads.values()).isdisjoint(other.downloads.values())

    def platform_time(self, zone: ZoneInfo) -> datetime | None:
        if self.timestamp is None or self.timestamp.tzinfo:
            return self.timestamp
        return read_in(zone, self.timestamp, self.zone)

    def time(self, zone: ZoneInfo) -> datetime | None:
        return parse_deadline(self.time_given, zone) if self.time_given else self.platform_time(zone)


def latest(attempts: list[Attempt], zone: ZoneInfo) -> list[Attempt]:
    """The platform's order decides where it gives one, else the order in which they reached us."""
    if len(attempts) < 2:
        return attempts
    timed = [attempt for attempt in attempts if attempt.platform_time(zone)]
    untimed = [attempt for attempt in attempts if not attempt.platform_time(zone)]
    finalists = _highest(timed, lambda attempt: (attempt.platform_time(zone), attempt.sequence or 0))
    finalists += _highest(
        [attempt for attempt in untimed if attempt.sequence], lambda attempt: attempt.sequence
    )
    last = _highest(finalists + [each for each in untimed if not each.sequence], lambda attempt: attempt.run)
    # A plain copy of a platform's attempt is that attempt.
    return [next((twin for twin in finalists if twin.contents == found.contents), found) for found in last]


def _highest(attempts: list[Attempt], key: Callable[[Attempt], Any]) -> list[Attempt]:
    best = max(map(key, attempts), default=None)
    return [attempt for attempt in attempts if key(attempt) == best]
