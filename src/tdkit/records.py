"""People, attempts and final marks: the records between intake, the gradebook and every output."""

from collections.abc import Callable
from datetime import datetime
from typing import Literal

from msgspec import Struct

from tdkit.results import QuestionInfo, QuestionResult

Status = Literal["graded", "attention", "missing"]

LINKED = "linked to"
"""The alias of a record that staff have said is another student's. It only keeps its id from being reused."""


class Student(Struct, frozen=True):
    id: str
    """Permanent and path-safe."""
    name: str = ""
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    section: str = ""
    aliases: dict[str, str] = {}
    """Other keys for this person, by kind: {"canvas": "40117", "moodle:hw1-updates": "88231"}."""
    on_roster: bool = False


class HandedFile(Struct, frozen=True):
    name: str
    """Relative and safe to write, with / between folders."""
    read: Callable[[], bytes]
    """Gives the bytes on demand, so that a large class is never in memory at once."""


class Attempt(Struct, frozen=True):
    """What one student or group handed in at one time."""

    owners: tuple[Student, ...]
    """Known students, or new ones made from what the download says. Empty if it matches nobody, or two."""
    origin: str
    """Its name in the download: the same in a fresh download, so decisions about it can be kept."""
    files: tuple[HandedFile, ...]
    platform: str = ""
    """canvas, moodle, blackboard, d2l, gradescope, nbgrader, or empty for plain files."""
    timestamp: datetime | None = None
    """When the platform says that it came in, with a zone. Never a file's time."""
    sequence: int | None = None
    """Orders a student's attempts where there is no timestamp, as Canvas's attachment ids do."""
    flagged_late: bool = False
    attention: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


class Mark(Struct):
    """One question's final mark for one student."""

    result: QuestionResult
    score: float | None
    """What counts: an override, else a marker's score, else the engine's. None if undetermined or excused."""
    excused: bool = False
    comment: str = ""
    marker: str = ""
    decision: str = ""
    """A sentence on an override or excuse, with who and why."""
    to_mark: bool = False
    """A written answer that waits for a marker, or has changed since it was marked."""


class Standing(Struct):
    """Where one student stands on one assignment. Outputs show these totals and never add up their own."""

    student: Student
    status: Status
    marks: dict[str, Mark]
    score: float | None
    """The known marks less the late penalty. None if no mark is known."""
    max_score: float
    complete: bool
    """Nothing is undetermined, so the score may go to a platform."""
    attention: list[str] = []
    notes: list[str] = []
    decisions: list[str] = []
    """Sentences on extensions, replacements and explicit zeros, with who and why."""
    excused: bool = False
    """From the whole assignment."""
    late_penalty: float = 0.0
    late_note: str = ""
    timestamp: datetime | None = None
    notebook: str = ""
    platform: str = ""
    origin: str = ""


class Stray(Struct, frozen=True):
    """Something handed in that has no owner yet."""

    origin: str
    reason: str


class ClassStanding(Struct):
    """An assignment's whole class: the one input of reports, exports and `status`."""

    assignment: str
    title: str
    course_title: str
    questions: list[QuestionInfo]
    students: list[Standing]
    strays: list[Stray] = []
    stale: bool = False
    """The tests or settings have changed since these marks were made."""
