"""submitted/: a copy of the attempt that counts, which staff may edit and `nbgrader collect` may replace.

Files there are copies and not links, so that an editor that writes in place cannot harm an original.
"""

import errno
import os
import shutil
from collections.abc import Iterable, Iterator
from datetime import UTC
from pathlib import Path

import msgspec

from tdkit.course import Assignment
from tdkit.files import write_if_changed
from tdkit.gradebook.arrivals import Arrival, Arrivals
from tdkit.gradebook.attempts import NOBODY, KeptAttempt
from tdkit.gradebook.database import digest, encode, storable
from tdkit.gradebook.dossier import Dossier
from tdkit.gradebook.ledger import Ledger
from tdkit.gradebook.originals import SECRET, TIMESTAMP, originals_folder, paths_of
from tdkit.records import Attempt

_BAD_NAME = (errno.ENAMETOOLONG, errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.EILSEQ)


class _Seen(msgspec.Struct, frozen=True):
    """A student's folder as we last left it."""

    signature: str
    student: str
    attempt: int
    holds: str
    """Which version of that attempt."""
    ours: bool
    """We wrote all of it, so it holds nothing that is not also kept."""


class SubmittedFolder:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._name = ledger.assignment.name
        self.path = ledger.assignment.course.data / "submitted"
        rows = ledger.db.execute("SELECT name, record FROM tdkit_folder WHERE assignment = ?", [self._name])
        self._seen = {name: msgspec.json.decode(record, type=_Seen) for name, record in rows}
        self._present = dict(self._signatures())
        self.changed = {
            name
            for name, signature in self._present.items()
            if name not in self._seen or self._seen[name].signature != signature
        }
        """The folders that someone else has made or changed."""

    def covers(self, path: Path) -> bool:
        """Whether this is submitted/ itself or a student's folder there, which every run looks at anyway."""
        path = path.resolve()
        top = self.path.resolve()
        return path.is_dir() and top in (path, path.parent, path.parent.parent)

    def is_changed(self, attempt: Attempt) -> bool:
        return _folder_of(attempt.origin) in self.changed

    def take_in(self, arrivals: list[Arrival]) -> None:
        """Files the changed folders. One that keeps its timestamp is an edit; any other is a new attempt."""
        ledger, fresh = self._ledger, []
        for owners, found in arrivals:
            name = _folder_of(found.origin)
            seen = self._seen.get(name)
            student = seen.student if seen else owners[0].id if owners else NOBODY
            attempts = ledger.attempts(student)[student]
            same = [old for old in attempts if old.timestamp == found.timestamp and not old.withdrawn]
            edited = next((old for old in same if seen and old.number == seen.attempt), None)
            # A run that was killed may have placed this copy and not yet noted it.
            placed = next((old for old in same if old.current_files == found.files), None)
            if placed and (not edited or placed.run >= edited.run):
                self._note(name, student, placed, ours=False)
            elif edited and student != NOBODY:
                edited.edit(found.files)
                ledger.save_attempt(student, edited)
                self._note(name, student, edited, ours=False)
            else:
                fresh.append((owners, found))
        filing = Arrivals(ledger)
        filing.file(fresh, "submitted")
        for owners, found in fresh:
            student = owners[0].id if owners else NOBODY
            if kept := filing.find(student, found):
                self._note(_folder_of(found.origin), student, kept, ours=False)

    def update(self, dossiers: Iterable[Dossier]) -> None:
        """Gives each student's folder the attempt that counts."""
        placed = []
        for dossier in dossiers:
            student, attempt = dossier.student.id, dossier.counting.attempt
            seen = self._seen.get(student)
            if attempt and not (seen and student in self._present and seen.holds == _version(attempt)):
                self._place(
                    student, attempt, disposable=bool(seen and seen.ours and student not in self.changed)
                )
                placed.append((student, attempt))
        with self._ledger.transaction():
            for student, attempt in placed:
                self._note(student, student, attempt, ours=True)

    def _place(self, student: str, attempt: KeptAttempt, *, disposable: bool) -> None:
        """The folder is moved in whole, so that half of one is never taken for an edit."""
        assignment = self._ledger.assignment
        draft, target = originals_folder(assignment) / "draft", self.path / student / self._name
        if draft.exists():
            shutil.rmtree(draft)
        draft.mkdir(parents=True)
        for name, original in paths_of(assignment, attempt.current_files).items():
            try:
                if "/" in name:
                    (draft / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(original, draft / name)
            except OSError as error:
                # A name that this file system cannot hold is still graded, from its original.
                if error.errno not in _BAD_NAME:
                    raise
        if attempt.timestamp:
            (draft / TIMESTAMP).write_text(f"{attempt.timestamp.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC")
        if os.path.lexists(target):
            if (target / SECRET).is_file():
                shutil.copyfile(target / SECRET, draft / SECRET)
            displaced = draft.with_name(f"displaced-{student}-{os.urandom(4).hex()}")
            shutil.move(target, displaced)
            if disposable:
                shutil.rmtree(displaced)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft, target)
        self._present[student] = _signature(str(target))

    def _note(self, name: str, student: str, attempt: KeptAttempt, *, ours: bool) -> None:
        seen = self._seen[name] = _Seen(self._present[name], student, attempt.number, _version(attempt), ours)
        values = [self._name, name, encode(seen)]
        self._ledger.db.execute("INSERT OR REPLACE INTO tdkit_folder VALUES (?, ?, ?)", values)

    def _signatures(self) -> Iterator[tuple[str, str]]:
        for name in os.listdir(self.path) if self.path.is_dir() else ():
            folder = os.path.join(self.path, name, self._name)
            if os.path.isdir(folder):
                yield storable(name), _signature(folder)


def prepare_feedback(assignment: Assignment, students: Iterable[str]) -> None:
    """Writes the two files that `nbgrader release_feedback` needs, if the exchange is in use.

    It stops at the first page without them, so work that came another way gets a secret that nobody holds.
    """
    data, name = assignment.course.data, assignment.name
    students = list(students)
    if not any(os.path.isfile(f"{data}/submitted/{student}/{name}/{SECRET}") for student in students):
        return
    for student in students:
        for file, otherwise in ((TIMESTAMP, ""), (SECRET, os.urandom(32).hex())):
            source, target = (data / step / student / name / file for step in ("submitted", "feedback"))
            if source.is_file():
                write_if_changed(target, source.read_bytes())
            elif not target.exists():
                write_if_changed(target, otherwise.encode())


def _folder_of(origin: str) -> str:
    return storable(origin).partition("/")[0]


def _version(attempt: KeptAttempt) -> str:
    return f"{attempt.number}.{len(attempt.edits)}"


def _signature(folder: str) -> str:
    """Changes whenever a file does, without reading any. Nobody can set a file's change time back."""
    return digest(sorted(_statuses(folder)))


def _statuses(folder: str) -> Iterator[tuple[str, int, int, int]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                status = entry.stat(follow_symlinks=False)
                yield entry.name, status.st_size, status.st_ino, status.st_ctime_ns
            elif not entry.name.startswith("."):
                yield from _statuses(entry.path)
