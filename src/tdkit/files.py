"""Listing a folder's own files, and writing one so that no reader, and no later run, sees half of it."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent


def source_files(path: Path) -> Iterator[Path]:
    """This file, or those under this folder, without hidden ones and caches."""
    if path.name.startswith((".", "__pycache__")):
        return
    if path.is_file():
        yield path
    elif path.is_dir():
        for inner in sorted(path.iterdir()):
            yield from source_files(inner)


def write_atomically(path: Path, data: bytes, mode_if_new: int | None = None) -> None:
    """Replaces `path` in one step, making its folders if need be. A file keeps its mode, a link its place."""
    try:
        if not os.path.exists(path):
            if not os.path.isdir(path.parent):
                path.parent.mkdir(parents=True, exist_ok=True)
            _replace(path, data, mode_if_new)
        elif path.is_file():
            _replace(path.resolve(), data, stat.S_IMODE(path.stat().st_mode))
        else:
            # A pipe or a device, such as /dev/stdout, must not be replaced.
            path.write_bytes(data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def write_if_changed(path: Path, data: bytes) -> None:
    if not (path.is_file() and path.read_bytes() == data):
        write_atomically(path, data)


def _replace(path: Path, data: bytes, mode: int | None) -> None:
    draft = path.with_name(f".{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            if mode is not None:
                draft.chmod(mode)
            file.write(data)
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
