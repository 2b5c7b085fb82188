"""Our part of nbgrader_config.py, which keeps stock commands away from the assignments that tdkit grades."""

import re
from collections.abc import Iterable

from tdkit.course import Course
from tdkit.files import write_if_changed

DEFAULT_COURSE_ID = "td-learning"

_START = "# --- tdkit rewrites from here ---\n"
_END = "# --- to here ---\n"
_BLOCK = re.compile(rf"{_START.strip()}.*?{_END.strip()}\r?\n?".encode(), re.DOTALL)

# nbgrader logs an Exception from a hook and carries on, so only SystemExit stops it.
_GUARD = '''\
def _tdkit_refuse(earlier, instead):
    """Stock autograde would run student code unconfined, and generate_feedback would show the rubric."""

    def hook(assignment, student, notebooks):
        import importlib
        import pathlib

        for name in {{pathlib.Path(notebook).parent.name for notebook in notebooks}} & set({names!r}):
            raise SystemExit(f"{{name}} is graded by tdkit. Run `tdkit {{instead}} {{name}}` instead.")
        other = earlier
        if isinstance(other, str):
            module, _, function = other.rpartition(".")
            other = getattr(importlib.import_module(module), function)
        if callable(other):
            other(assignment=assignment, student=student, notebooks=notebooks)

    return hook


c = get_config()
for _section, _instead in (c.Autograde, "grade"), (c.GenerateFeedback, "feedback"):
    _earlier = _section.get("pre_convert_hook", c.BaseConverter.get("pre_convert_hook"))
    _section.pre_convert_hook = _tdkit_refuse(_earlier, _instead)
'''


def write_config(course: Course, assignments: Iterable[str]) -> None:
    """Adds or renews our block, and leaves every other line as it is."""
    path = course.data / "nbgrader_config.py"
    block = _START + _GUARD.format(names=sorted(assignments))
    if course.settings.course_id:
        block += f"c.CourseDirectory.course_id = {course.settings.course_id!r}\n"
    if course.settings.group:
        block += "c.CourseDirectory.groupshared = True\n"
    block += _END
    if path.exists():
        text = path.read_bytes()
    else:
        text = f"c = get_config()\nc.CourseDirectory.course_id = {DEFAULT_COURSE_ID!r}\n".encode()
    text, found = _BLOCK.subn(lambda _: block.encode(), text)
    write_if_changed(path, text if found else text + b"\n" + block.encode())
