"""Imports a course's own Python: its solutions, its autograder and the modules beside its notebooks."""

import importlib
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from types import ModuleType

from tdkit.course.data import among_files
from tdkit.course.model import Assignment, Course
from tdkit.errors import UserError
from tdkit.sandbox.calls import Stopped

_active: list[str] = []
_set_aside: dict[str, dict[str, ModuleType]] = {}


def activate(course: Course) -> None:
    """Makes this course's modules importable, setting aside those of the course before it."""
    folders = [course.root, course.root / "assignments"]
    folders += [assignment.notebook.parent for assignment in course.assignments.values()]
    paths = [str(folder) for folder in folders]
    if paths == _active:
        return
    if _active:
        owned = tuple(f"{_active[0]}/{name}/" for name in ("assignments", "autograder", "solutions"))
        for name, module in list(sys.modules.items()):
            if str(getattr(module, "__dict__", {}).get("__file__")).startswith(owned):
                _set_aside.setdefault(_active[0], {})[name] = sys.modules.pop(name)
    sys.modules.update(_set_aside.pop(paths[0], {}))
    sys.path[:] = paths + [path for path in sys.path if path not in _active]
    _active[:] = paths
    importlib.invalidate_caches()


def import_from(assignment: Assignment, path: Path) -> ModuleType | None:
    """The module at this path in the course, or None if there is no such file."""
    if not path.is_file():
        return None
    root = assignment.course.root
    activate(assignment.course)
    name = ".".join(path.relative_to(root).with_suffix("").parts)
    try:
        with nullcontext() if name in sys.modules else among_files(assignment):
            return importlib.import_module(name)
    except Exception as error:
        raise UserError(f"{path.relative_to(root)} cannot be loaded: {describe_fault(error)}") from error


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raises `Stopped` in staff's code, which runs in this process, after that much processor time."""

    def stop(*_: object) -> None:
        raise Stopped("time", f"does not finish in {seconds:g} seconds")

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def describe_fault(error: BaseException, *, to_a_student: bool = False) -> str:
    """An error in staff code, on one line, with the place that raised it. Its message may quote a test."""
    kind = type(error).__name__
    text = kind if to_a_student else " ".join(f"{kind}: {error}".split())[:300]
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if {"autograder", "solutions"} & set(Path(frame.filename).parts)]
    if isinstance(error, SyntaxError) or not frames:
        return text
    frame = (ours or frames)[-1]
    return f"{text} ({Path(frame.filename).name}, line {frame.lineno})"
