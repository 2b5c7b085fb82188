"""Work that someone put in submitted/, but not in `ID/ASSIGNMENT/`. It is read, and left where it is."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tdkit.course import Assignment
from tdkit.course.titles import assignments_named, is_called
from tdkit.gradebook.originals import TIMESTAMP, original_name, originals_folder

_WORK = (".ipynb", ".zip")
# `Assignment.stamp`, of any term. The handout's first cell holds it.
_STAMP = re.compile(rb"tdkit-handout:([\w.-]+):")
_HEAD_BYTES = 1_000_000


def loose_paths(assignment: Assignment) -> list[Path]:
    """Whatever lies outside the folders of this course's assignments, and of nbgrader's own."""
    course = assignment.course
    filed = {*course.assignments, *_listing(course.data / "source")}
    top, found = course.data / "submitted", []
    for name in _listing(top):
        if os.path.isdir(folder := os.path.join(top, name)):
            found += [top / name / inner for inner in _listing(folder) if inner not in filed]
        else:
            found.append(top / name)
    return found


@contextmanager
def gathered(assignment: Assignment, paths: list[Path]) -> Iterator[Path]:
    """Copies of those that are for this assignment, laid out as one class for intake."""
    top, folder = assignment.course.data / "submitted", originals_folder(assignment) / "submissions"
    shutil.rmtree(folder, ignore_errors=True)
    try:
        folder.mkdir(parents=True)
        wanted = [file for path in paths for file in _files_for(assignment, path)]
        with_work = {file.relative_to(top).parts[0] for file in wanted if _is_work(file)}
        for file in wanted:
            place = file.relative_to(top)
            # A note left beside a student's filed work is no new attempt.
            if place.parts[0] in with_work or not any(map(Path.is_dir, (top / place.parts[0]).glob("*"))):
                (folder / place).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, folder / place, follow_symlinks=False)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _files_for(assignment: Assignment, path: Path) -> list[Path]:
    if path.is_symlink():
        return [path]
    if path.is_file():
        is_companion = path.parent.name != "submitted" and not _is_work(path)
        claims = set() if is_companion else _stamps(path) or _other_clues(assignment, path)
        return [path] if not claims or assignment.name in claims else []
    files = [file for file in path.rglob("*") if file.is_file()]
    if is_called(assignment, path.name):
        return files
    # With no stamp of ours in it, a folder is taken to be some other assignment's.
    is_ours = not (path / TIMESTAMP).exists() and any(assignment.name in _stamps(file) for file in files)
    return files if is_ours else []


def _stamps(file: Path) -> set[str]:
    if file.suffix.lower() != ".ipynb":
        return set()
    with file.open("rb") as stream:
        return {name.decode() for name in _STAMP.findall(stream.read(_HEAD_BYTES))}


def _other_clues(assignment: Assignment, file: Path) -> set[str]:
    """The assignments that its name mentions, or else that have taken it in already."""
    if named := assignments_named(file.name, assignment.course):
        return set(named)
    original = original_name(file.name, file.read_bytes())
    others = assignment.course.assignments.values()
    return {other.name for other in others if (originals_folder(other) / original).exists()}


def _is_work(file: Path) -> bool:
    return file.suffix.lower() in _WORK


def _listing(folder: str | Path) -> list[str]:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return sorted(name for name in names if not name.startswith("."))
