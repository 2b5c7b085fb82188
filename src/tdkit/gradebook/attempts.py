"""A student's attempts as we keep them, and which one counts."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from msgspec import Struct

from tdkit.gradebook.database import digest
from tdkit.gradebook.decisions import InForce

NOBODY = ""
"""The student under whom work with no owner is filed."""

Files = dict[str, str]
"""Each file's name as handed in, and the name of its original in attempts/."""


class Attempt(Struct, omit_defaults=True):
    origin: str
    files: Files
    number: int = 0
    """Its place among the student's attempts, from 1, in the order that we first saw them."""
    run: int = 0
    """The last run that brought it as something new."""
    source: str = ""
    platform: str = ""
    timestamp: datetime | None = None
    sequence: int | None = None
    flagged_late: bool = False
    attention: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    edits: tuple[Files, ...] = ()
    """Staff's versions of it, oldest first. They keep its place in the order and its time."""
    mended: tuple[str, ...] = ()
    """What needed attention when staff last edited it."""
    withdrawn: bool = False
    given_to: str = ""
    """The student whom staff gave it to. Later versions under the same name follow it."""
    moved: bool = False
    """It was withdrawn only because a later download gave it another owner, which the next may undo."""

    @property
    def current_files(self) -> Files:
        return self.edits[-1] if self.edits else self.files

    @property
    def contents(self) -> frozenset[str]:
        """Equal for the same files under any names."""
        return frozenset(self.current_files.values())

    @property
    def identity(self) -> str:
        """The same for the same attempt in any download."""
        moment = self.timestamp and self.timestamp.timestamp()
        return digest([self.files, self.platform, moment, self.sequence])

    def edit(self, files: Files) -> None:
        if files != self.current_files:
            self.edits += (files,)
            self.mended = self.attention


class Selection(Struct, frozen=True):
    """The work that a student is graded on."""

    attempt: Attempt | None = None
    chosen: str | None = None
    work: str = ""
    """A digest of what the engine is given. Empty if nothing was handed in."""
    attention: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def counting(attempts: list[Attempt], decisions: InForce) -> Selection:
    live = [attempt for attempt in attempts if not attempt.withdrawn]
    if not live:
        return Selection()
    pinned = decisions.on("attempt")
    if pinned and not attempts[pinned.attempt - 1].withdrawn:
        attempt = attempts[pinned.attempt - 1]
        newer = [new for new in live if new.number > pinned.attempts_seen and new.files != attempt.files]
        problems = [f"{_names(newer)} came in after staff chose attempt {attempt.number}."] if newer else []
        return _count(attempt, decisions, problems, [])
    latest = _latest(live)
    if len({attempt.contents for attempt in latest}) > 1:
        problem = f"There are several attempts, and their order is unknown: {_names(latest)}."
        return Selection(work=digest([attempt.identity for attempt in latest]), attention=(problem,))
    notes = [f"The latest of {len(live)} attempts counts."] if len(live) > len(latest) else []
    return _count(latest[0], decisions, [], notes)


def _count(attempt: Attempt, decisions: InForce, problems: list[str], notes: list[str]) -> Selection:
    files = attempt.current_files
    choice = decisions.on("file")
    chosen = choice.file if choice and choice.attempt == attempt.number and choice.file in files else None
    if attempt.edits:
        notes.append("Staff edited or replaced the files. The originals are kept.")
    problems += [problem for problem in attempt.attention if problem not in attempt.mended]
    if not files and not problems:
        problems.append(f"{attempt.origin} holds no file to grade.")
    return Selection(attempt, chosen, digest([files, chosen]), tuple(problems), (*attempt.notes, *notes))


def _latest(attempts: list[Attempt]) -> list[Attempt]:
    """The platform's order decides where it gives one. Otherwise the work that reached us last is latest."""
    if len(attempts) == 1:
        return attempts
    timed = [attempt for attempt in attempts if attempt.timestamp]
    numbered = [attempt for attempt in attempts if not attempt.timestamp and attempt.sequence is not None]
    unordered = [attempt for attempt in attempts if not attempt.timestamp and attempt.sequence is None]
    finalists = _highest(timed, lambda attempt: (attempt.timestamp, attempt.sequence or 0))
    finalists += _highest(numbered, lambda attempt: attempt.sequence)
    latest = _highest(finalists + unordered, lambda attempt: attempt.run)
    # A plain copy of a platform's attempt is that attempt, and must not shed its time.
    return [next((twin for twin in finalists if twin.contents == found.contents), found) for found in latest]


def _highest(attempts: list[Attempt], key: Callable[[Attempt], Any]) -> list[Attempt]:
    best = max(map(key, attempts), default=None)
    return [attempt for attempt in attempts if key(attempt) == best]


def _names(attempts: list[Attempt]) -> str:
    return ", ".join(f"{attempt.origin} (attempt {attempt.number})" for attempt in attempts)
