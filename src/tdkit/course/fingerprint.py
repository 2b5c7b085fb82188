"""One digest of everything, other than the submission, that decides an assignment's marks."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import msgspec

from tdkit.course.model import PACKAGE, Assignment

# The engine's version is its code, so an upgrade that could change a mark regrades.
_ENGINE = ("authoring", "blueprint", "notebook", "sandbox", "diagnosis", "grading")


def fingerprint(assignment: Assignment) -> str:
    course = assignment.course
    others = [other for other in course.assignments.values() if other.name != assignment.name]
    theirs = {path for other in others for path in (other.autograder, other.solution, other.notebook.parent)}
    folders = [course.root / name for name in ("assignments", "autograder", "solutions")]
    digest = hashlib.sha256(
        msgspec.json.encode([course.settings.seed, course.settings.limits, assignment.points])
    )
    for folder in [*folders, *(PACKAGE / name for name in _ENGINE)]:
        for path in _files(folder, theirs):
            digest.update(f"{path.relative_to(folder.parent)}\0".encode())
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def _files(folder: Path, skipped: set[Path]) -> Iterator[Path]:
    for path in sorted(folder.glob("*")):
        if path in skipped or path.name.startswith(".") or path.name == "__pycache__":
            continue
        if path.is_dir():
            yield from _files(path, skipped)
        elif path.is_file():
            yield path
