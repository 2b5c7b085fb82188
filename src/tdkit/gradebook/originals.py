"""attempts/: every file that was ever handed in, named by its content and never changed."""

import hashlib
import os
import re
from pathlib import Path

from tdkit.course import Assignment
from tdkit.errors import UserError
from tdkit.files import write_atomically
from tdkit.gradebook.attempts import Files, KeptAttempt
from tdkit.gradebook.database import storable
from tdkit.records import Attempt

TIMESTAMP = "timestamp.txt"
SECRET = "submission_secret.txt"

_SUFFIX = re.compile(r"\.[a-z0-9]{1,8}\Z")


def originals_folder(assignment: Assignment) -> Path:
    return assignment.course.data / "attempts" / assignment.name


def paths_of(assignment: Assignment, files: Files) -> dict[str, Path]:
    folder = originals_folder(assignment)
    return {name: folder / original for name, original in files.items()}


def keep(assignment: Assignment, attempt: Attempt) -> KeptAttempt:
    """Stores the attempt's files, one in memory at a time."""
    folder = originals_folder(assignment)
    files, attention = {}, attempt.attention
    for file in sorted(attempt.files, key=lambda file: file.name):
        if file.name in (TIMESTAMP, SECRET):
            continue
        try:
            data = file.read()
        except (OSError, UserError) as error:
            attention += (f"{file.name} cannot be read: {error}",)
        else:
            files[storable(file.name)] = _store(folder, file.name, data)
    return KeptAttempt(
        storable(attempt.origin),
        files,
        platform=attempt.platform,
        timestamp=attempt.timestamp,
        sequence=attempt.sequence,
        flagged_late=attempt.flagged_late,
        attention=attention,
        notes=attempt.notes,
    )


def _store(folder: Path, name: str, data: bytes) -> str:
    suffix = _SUFFIX.search(name.lower())
    original = hashlib.sha256(data).hexdigest()[:32] + (suffix[0] if suffix else "")
    path = os.path.join(folder, original)
    # A power cut can leave a name with no bytes behind it.
    if not os.path.exists(path) or os.path.getsize(path) != len(data):
        write_atomically(Path(path), data)
    return original
