"""attempts/: every file that was ever handed in, named by its content and never changed."""

import hashlib
import os
import re
from pathlib import Path

from tdkit.course import Assignment
from tdkit.files import write_atomically
from tdkit.gradebook.attempts import Attempt, Files
from tdkit.intake.hand_in import HandIn

TIMESTAMP = "timestamp.txt"
SECRET = "submission_secret.txt"

_SUFFIX = re.compile(r"\.[a-z0-9]{1,8}\Z")


def originals_folder(assignment: Assignment) -> Path:
    return assignment.course.data / "attempts" / assignment.name


def paths_of(assignment: Assignment, files: Files) -> dict[str, Path]:
    folder = originals_folder(assignment)
    return {name: folder / original for name, original in files.items()}


def keep(assignment: Assignment, hand_in: HandIn) -> Attempt:
    """Stores its files. Those that nbgrader's exchange adds are not the student's work."""
    files = {
        name: _store(originals_folder(assignment), name, data)
        for name, data in sorted(hand_in.contents.items())
        if name.partition("/")[0].lower() not in (TIMESTAMP, SECRET)
    }
    return Attempt(
        hand_in.origin,
        files,
        platform=hand_in.platform,
        timestamp=hand_in.timestamp,
        sequence=hand_in.sequence,
        flagged_late=hand_in.flagged_late,
        attention=tuple(hand_in.attention),
        notes=tuple(hand_in.notes),
    )


def original_name(name: str, data: bytes) -> str:
    suffix = _SUFFIX.search(name.lower())
    return hashlib.sha256(data).hexdigest()[:32] + (suffix[0] if suffix else "")


def _store(folder: Path, name: str, data: bytes) -> str:
    original = original_name(name, data)
    path = os.path.join(folder, original)
    # A power cut can leave a name with no bytes behind it.
    if not os.path.exists(path) or os.path.getsize(path) != len(data):
        write_atomically(Path(path), data)
    return original
