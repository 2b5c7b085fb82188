"""A new course, copied from the one that ships with tdkit."""

import os
import re
import secrets
import shutil
import subprocess
from pathlib import Path

import tomlkit

from tdkit import __version__
from tdkit.course import Course, bundled_course, load_course
from tdkit.errors import UserError
from tdkit.files import write_atomically
from tdkit.scaffold.shipped import ORIGINAL, Shipped, read_files

TEMPLATE = Path(__file__).parent / "template"
_IGNORED = """\
# Rosters, downloads and marks get many names, so only what is listed here goes into git.
/*
!/.*
!/*.md
!/assignments/
!/autograder/
!/solutions/
!/course.toml
!/pytest.ini
term/
.venv/
__pycache__/
.ipynb_checkpoints/
.pytest_cache/
"""


def create_course(root: Path, seed: int | None = None) -> Course:
    """`root` may exist, as a fresh repository does: its README is kept and its .gitignore is added to."""
    files = read_files(bundled_course())
    files[ORIGINAL] = Shipped.of(files).zipped()
    settings = tomlkit.parse(files.pop("course.toml"))
    # TOML's integers are signed and 64 bits wide.
    settings.update(seed=secrets.randbits(63) if seed is None else seed, made_with=__version__)
    files["course.toml"] = tomlkit.dumps(settings).encode()
    if root.exists() and not root.is_dir():
        raise UserError(f"{root} is a file. Give a folder for the course.")
    refuse_to_overwrite(root, ["course.toml", *files])
    root.mkdir(parents=True, exist_ok=True)
    root.chmod(0o700)
    write_atomically(root / ".gitignore", gitignore_for(root))
    if not (root / "README.md").exists():
        write_atomically(root / "README.md", (TEMPLATE / "README.md.txt").read_bytes())
    for name, data in files.items():
        write_atomically(root / name, data)
    return load_course(root)


def gitignore_for(root: Path) -> bytes:
    """Ours come first, so that the lines which were there have the last word."""
    path = root / ".gitignore"
    theirs = path.read_bytes() if path.exists() else b""
    if _IGNORED.splitlines()[0].encode() in theirs:
        return theirs
    ours = _IGNORED.encode()
    lines = (b"!/%s/\n" % re.sub(rb"[][*?\\]", rb"\\\g<0>", name) for name in _folders_in_git(root))
    ours += b"".join(line for line in lines if line not in ours)
    return b"\n".join(filter(None, [ours, theirs]))


def _folders_in_git(root: Path) -> list[bytes]:
    """A new file in one of these, such as next week's lecture, must not be silently left out of git."""
    if not shutil.which("git"):
        return []
    files = subprocess.run(["git", "ls-files", "-z"], cwd=root, capture_output=True).stdout.split(b"\0")
    return sorted({file.partition(b"/")[0] for file in files if b"/" in file})


def refuse_to_overwrite(root: Path, names: list[str]) -> None:
    for name in names:
        if os.path.lexists(root / name):
            raise UserError(f"{root / name} already exists. Nothing was written.")
