"""From the paths given to `tdkit grade` to hand-ins, each with its owners. Nothing here writes to them."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from tdkit.course import Assignment
from tdkit.course.titles import CourseWords
from tdkit.intake.archives import Archives
from tdkit.intake.contents import gather
from tdkit.intake.downloads import Context, DownloadFormat
from tdkit.intake.hand_in import HandIn
from tdkit.intake.layout import Layout
from tdkit.intake.owners import find_owners, give_to
from tdkit.roster.people import People
from tdkit.roster.student import Student
from tdkit.wording import one_line


def read_hand_ins(
    paths: Sequence[Path],
    assignment: Assignment,
    known: Sequence[Student],
    formats: Sequence[DownloadFormat],
    *,
    student: str | None = None,
) -> Iterator[HandIn]:
    """What is in these notebooks, folders and zips. All of it is `student`'s, if that is given.

    An owner is a known student, perhaps with a new alias, or a new one. Each one's bytes are read only when
    it is drawn, so that a large class is never in memory at once.
    """
    people = People(known)
    course_words = CourseWords(assignment)
    with closing(Archives()) as archives:
        layout = Layout(Context(assignment, people), formats, archives, course_words)
        found = layout.read(paths, one_student=student is not None)
        owned = (
            find_owners(found, people, course_words) if student is None else give_to(student, found, people)
        )
        for hand_in in list(owned):
            yield _opened(hand_in, archives)


def _opened(hand_in: HandIn, archives: Archives) -> HandIn:
    contents = gather(hand_in.files, archives)
    origin = one_line(hand_in.origin)
    if not (hand_in.senders or hand_in.platform or hand_in.owners):
        # Tells two students' `hw1.ipynb` apart, so that a decision on one never reaches the other.
        origin += f"#{hashlib.sha256(b''.join(contents.files.values())).hexdigest()[:6]}"
    return replace(
        hand_in,
        origin=origin,
        contents=contents.files,
        attention=list(map(one_line, hand_in.attention + contents.attention)),
        notes=list(map(one_line, hand_in.notes + contents.notes)),
    )
