"""From the paths given to `tdkit grade` to attempts, each with its owners."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tdkit.course import Assignment
from tdkit.errors import UserError
from tdkit.records import Attempt, HandedFile, Student


@contextmanager
def read_attempts(
    paths: Sequence[Path], assignment: Assignment, known: Sequence[Student], *, student: str | None = None
) -> Iterator[Iterable[Attempt]]:
    """The attempts in these notebooks and folders."""
    people = {person.id: person for person in known}
    attempts = []
    for path in paths:
        if not path.exists():
            raise UserError(f"{path} does not exist.")
        for entry in sorted(path.iterdir()) if path.is_dir() else [path]:
            name = student or (entry.name if entry.is_dir() else entry.stem)
            folder = entry / assignment.name if (entry / assignment.name).is_dir() else entry
            found = sorted(folder.rglob("*.ipynb")) if entry.is_dir() else [entry]
            files = tuple(HandedFile(file.name, file.read_bytes) for file in found)
            attempts.append(Attempt((people.get(name, Student(name)),), entry.name, files))
    yield attempts
