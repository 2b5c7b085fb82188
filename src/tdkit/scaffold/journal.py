"""Changes to many files, written down first so that a run that is killed is finished by the next."""

import hashlib
import shutil
from pathlib import Path

import msgspec

from tdkit.course.model import UNFINISHED_UPGRADE
from tdkit.files import write_atomically, write_if_changed
from tdkit.scaffold.merging import Conflict, merge

Changes = dict[str, tuple[bytes | None, bytes | None]]
"""Each file before and after."""


def apply(root: Path, changes: Changes) -> None:
    # It holds the seed, so it is as private as course.toml.
    mode = (root / "course.toml").stat().st_mode
    write_atomically(root / UNFINISHED_UPGRADE, msgspec.msgpack.encode(changes), mode)
    finish(root)


def finish(root: Path) -> list[str]:
    """Makes the changes that are written down. Returns the copies kept of files edited in the meantime."""
    journal = root / UNFINISHED_UPGRADE
    copies = []
    for name, (before, after) in msgspec.msgpack.decode(journal.read_bytes(), type=Changes).items():
        path = root / name
        now = path.read_bytes() if path.exists() else None
        try:
            after = merge(before, now, after)
        except Conflict:
            assert now is not None
            copies.append(name_for_copy(name, now))
            write_atomically(root / copies[-1], now, path.stat().st_mode)
        if after is None:
            _delete(path)
        else:
            write_if_changed(path, after)
    journal.unlink()
    return copies


def name_for_copy(name: str, data: bytes) -> str:
    """Never that of another copy. Fingerprints leave .orig files out."""
    return f"{name}.{hashlib.sha256(data).hexdigest()[:8]}.orig"


def _delete(path: Path) -> None:
    path.unlink(missing_ok=True)
    for folder in filter(Path.is_dir, path.parents):
        if any(inner.name != "__pycache__" for inner in folder.iterdir()):
            break
        shutil.rmtree(folder)
