"""The folder of student data: who may enter it, and one grading run at a time."""

import fcntl
import grp
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tdkit.course import Course
from tdkit.errors import UserError
from tdkit.files import write_atomically


def prepare_term(course: Course) -> Path:
    """Makes the folder, private to its owner or the staff's group. Returns the database's path."""
    folder = course.data
    database = folder / "gradebook.db"
    group = _group_id(course.settings.group) if course.settings.group else None
    if group is not None:
        # For the rest of this command, whichever step writes the file.
        os.umask(0o007)
    if not database.exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if _is_ours(course):
            folder.chmod(0o700)
            write_atomically(folder / ".gitignore", b"*\n")
        os.close(os.open(database, os.O_CREAT | os.O_RDONLY, 0o600 if group is None else 0o660))
    if group is not None and not _is_shared(folder.stat(), group):
        _share(folder, group, course.settings.group)
    _guard_course(course, group)
    return database


def file_mode(course: Course, path: Path) -> int:
    """For a file that holds marks, solutions or the seed: only term/ is shared with the staff's group."""
    return 0o660 if course.settings.group and path.resolve().is_relative_to(course.data) else 0o600


def private_folder(course: Course, name: str) -> Path:
    """A folder of ours that stays private even inside an nbgrader directory that others can read."""
    folder = course.data / name
    folder.mkdir(mode=0o770 if course.settings.group else 0o700, exist_ok=True)
    return folder


@contextmanager
def one_run_at_a_time(course: Course) -> Iterator[None]:
    """Waits for any other run. A POSIX lock ends with its process, and no forked worker inherits it."""
    with (private_folder(course, "attempts") / ".lock").open("a") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            print("Waiting for another tdkit run in this course to finish.", file=sys.stderr)
            fcntl.lockf(file, fcntl.LOCK_EX)
        yield


def _guard_course(course: Course, group: int | None) -> None:
    """The course holds the seed and the solutions, so only those who can enter term/ may read it."""
    status = course.root.stat()
    if status.st_uid != os.geteuid() or course.root.is_relative_to(course.data):
        return
    mode = stat.S_IMODE(status.st_mode)
    if group is not None and (status.st_gid, mode & 0o057) != (group, 0o050):
        os.chown(course.root, -1, group)
        course.root.chmod(mode & ~0o027 | 0o050)
    elif group is None and mode & 0o007 and not course.data.stat().st_mode & 0o077:
        course.root.chmod(mode & ~0o077)


def _is_ours(course: Course) -> bool:
    """False for an existing nbgrader directory, or one that holds more than student data."""
    folder = course.data
    if course.root.is_relative_to(folder) or folder.stat().st_uid != os.geteuid():
        return False
    return not any((folder / name).exists() for name in ("nbgrader_config.py", "source"))


def _group_id(name: str) -> int:
    try:
        return int(name) if name.isdecimal() else grp.getgrnam(name).gr_gid
    except (KeyError, ValueError):
        raise UserError(f"course.toml: group: this machine has no group named {name!r}") from None


def _is_shared(status: os.stat_result, group: int) -> bool:
    return status.st_gid == group and status.st_mode & 0o2070 == 0o2070


def _share(folder: Path, group: int, name: str) -> None:
    """Gives the group what the owner has. The top folder is last, so an interrupted run is taken up again."""
    for path in folder.rglob("*"):
        # A colleague's file is theirs to change.
        with suppress(PermissionError):
            _share_one(path, group)
    try:
        _share_one(folder, group)
    except PermissionError:
        raise UserError(f"Only the owner of {folder}, as a member of {name}, can share it.") from None


def _share_one(path: Path, group: int) -> None:
    mode = path.lstat().st_mode
    if not stat.S_ISLNK(mode):
        os.chown(path, -1, group)
        inherit = stat.S_ISGID if stat.S_ISDIR(mode) else 0
        path.chmod(stat.S_IMODE(mode) | (mode & stat.S_IRWXU) >> 3 | inherit)
