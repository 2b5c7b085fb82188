"""A new course, copied from the one that ships with tdkit."""

import os
import re
import secrets
from collections.abc import Iterator
from pathlib import Path

from tdkit.course import Course, bundled_course, load_course
from tdkit.errors import UserError
from tdkit.files import source_files, write_atomically

TEMPLATE = Path(__file__).parent / "template"
_IGNORED = "term/\ntdkit-demo/\n.venv/\n__pycache__/\n.ipynb_checkpoints/\n.pytest_cache/\n"


def create_course(root: Path, seed: int | None = None) -> Course:
    """`root` may exist, as a fresh repository does: its README is kept and its .gitignore is added to."""
    source = bundled_course()
    files = {str(path.relative_to(source)): path.read_bytes() for path in course_files(source)}
    # TOML's integers are signed and 64 bits wide.
    line = b"seed = %d" % (secrets.randbits(63) if seed is None else seed)
    files["course.toml"] = re.sub(rb"(?m)^seed = \d+", line, files["course.toml"], count=1)
    if root.exists() and not root.is_dir():
        raise UserError(f"{root} is a file. Give a folder for the course.")
    refuse_to_overwrite(root, ["course.toml", *files])
    ignore = root / ".gitignore"
    write_atomically(ignore, (ignore.read_bytes() + b"\n" if ignore.exists() else b"") + _IGNORED.encode())
    if not (root / "README.md").exists():
        write_atomically(root / "README.md", (TEMPLATE / "README.md.txt").read_bytes())
    for name, data in files.items():
        write_atomically(root / name, data)
    return load_course(root)


def course_files(root: Path) -> Iterator[Path]:
    """Everything that defines a course, and none of its student data."""
    for folder in ("assignments", "autograder", "solutions"):
        yield from source_files(root / folder)
    yield from (path for name in ("pytest.ini", "course.toml") if (path := root / name).is_file())


def refuse_to_overwrite(root: Path, names: list[str]) -> None:
    for name in names:
        if os.path.lexists(root / name):
            raise UserError(f"{root / name} already exists. Nothing was written.")
