"""From the paths given to `tdkit grade` to attempts, each with its owners. Nothing here writes to them."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from tdkit.course import Assignment
from tdkit.intake.archives import Archives
from tdkit.intake.contents import gather
from tdkit.intake.downloads import Context
from tdkit.intake.layout import Layout
from tdkit.intake.names import printable
from tdkit.intake.owners import Owned, find_owners, give_to
from tdkit.intake.people import People
from tdkit.intake.titles import CourseWords
from tdkit.records import Attempt, HandedFile, Student

__all__ = ["read_attempts"]


@contextmanager
def read_attempts(
    paths: Sequence[Path], assignment: Assignment, known: Sequence[Student], *, student: str | None = None
) -> Iterator[Iterable[Attempt]]:
    """The attempts in these notebooks, folders and zips. All are `student`'s, if that is given.

    An owner is a known student, perhaps with a new alias, or a new one. Only the attempt last drawn has its
    bytes in memory; earlier ones can still be read until the block ends.
    """
    people = People(known)
    course_words = CourseWords(assignment)
    with closing(Archives()) as archives:
        layout = Layout(Context(assignment, people), archives, course_words)
        parcels = layout.read(paths, one_student=student is not None)
        if student is None:
            owned = list(find_owners(parcels, people, course_words))
        else:
            owned = list(give_to(student, parcels, people))
        yield _attempts(owned, archives)


def _attempts(owned: list[Owned], archives: Archives) -> Iterator[Attempt]:
    for parcel, owners in owned:
        contents = gather(parcel.files, archives)
        origin = printable(parcel.origin)
        if not parcel.senders and not parcel.platform and not owners:
            origin += f"#{_digest(contents.files)}"
        yield Attempt(
            owners,
            origin,
            tuple(contents.files),
            parcel.platform,
            parcel.timestamp,
            parcel.sequence,
            parcel.flagged_late,
            attention=tuple(map(printable, parcel.attention + contents.attention)),
            notes=tuple(map(printable, parcel.notes + contents.notes)),
        )
        contents.release()


def _digest(files: list[HandedFile]) -> str:
    """Tells two students' `hw1.ipynb` apart, so that a decision on one never reaches the other."""
    digest = hashlib.sha256()
    for file in files:
        digest.update(file.read())
    return digest.hexdigest()[:6]
