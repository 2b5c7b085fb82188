"""A new assignment: a small one that works, with a question of each kind to copy."""

import keyword
import re
import tomllib

from tdkit.course import Assignment, Course, load_course
from tdkit.course.settings import ASSIGNMENT_NAME
from tdkit.errors import UserError
from tdkit.files import write_atomically
from tdkit.handout.building import new_cell, new_notebook, notebook_bytes
from tdkit.scaffold.course import TEMPLATE, refuse_to_overwrite

_AUTOGRADER = (
    "__init__.py",
    "questions.py",
    "test_visible.py",
    "test_hidden.py",
    "mistakes.py",
    "samples.toml",
)
_CELL_HEADER = re.compile(r"(?m)^%% (\S+) (\S+)(.*)\n")


def create_assignment(course: Course, name: str) -> Assignment:
    check_name(course, name)
    module = name.replace("-", "_")
    files = {
        f"assignments/{name}/{name}.ipynb": _notebook(_filled("notebook", name).decode()),
        f"solutions/{module}.py": _filled("solution.py", name),
        **{f"autograder/{module}/{file}": _filled(file, name) for file in _AUTOGRADER},
    }
    return add_assignment(course, name, _filled("points.toml", name), files)


def check_name(course: Course, name: str) -> None:
    if not ASSIGNMENT_NAME.fullmatch(name) or len(name) > 100:
        raise UserError(f"{name!r} will not do: use a letter, then up to 99 letters, digits, - and _.")
    if keyword.iskeyword(name):
        raise UserError(f"{name!r} is a word of Python's own, so it cannot name the assignment's modules.")
    module = name.replace("-", "_")
    for other in course.assignments.values():
        if f"{other.module}_".lower().startswith(f"{module}_".lower()):
            raise UserError(f"The course already has an assignment named {other.name}.")


def add_assignment(course: Course, name: str, table: bytes, files: dict[str, bytes]) -> Assignment:
    settings = course.root / "course.toml"
    extended = settings.read_bytes() + b"\n" + table
    try:
        tomllib.loads(extended.decode("utf-8-sig"))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"A table [assignments.{name}] cannot be added to course.toml: {error}") from None
    refuse_to_overwrite(course.root, list(files))
    for file, data in files.items():
        write_atomically(course.root / file, data)
    write_atomically(settings, extended)
    return load_course(course.root).assignments[name]


def _filled(template: str, name: str) -> bytes:
    text = (TEMPLATE / f"{template}.txt").read_text(encoding="utf-8")
    return text.replace("@NAME@", name).replace("@MODULE@", name.replace("-", "_")).encode()


def _notebook(text: str) -> bytes:
    """From a template whose cells each start with a line `%% KIND ID TAG...`."""
    parts = _CELL_HEADER.split(text)[1:]
    cells = [
        new_cell(cell_id, kind, source.strip(), tags=tags.split())
        for kind, cell_id, tags, source in zip(*(parts[start::4] for start in range(4)), strict=True)
    ]
    return notebook_bytes(new_notebook(cells))
