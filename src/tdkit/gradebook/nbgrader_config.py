"""Our part of nbgrader_config.py, which keeps stock commands away from the assignments that tdkit grades."""

import re
from collections.abc import Iterable

from tdkit.course import Course
from tdkit.files import write_if_changed

DEFAULT_COURSE_ID = "td-learning"

_START = "# --- tdkit rewrites from here ---\n"
_END = "# --- to here ---\n"
_BLOCK = re.compile(rf"{_START.strip()}.*?{_END.strip()}\r?\n?".encode(), re.DOTALL)

# nbgrader's own hook runs only after it has deleted the student's folder, so this comes in a step earlier.
# Any Exception would make it delete that folder too.
_GUARD = '''\
def _tdkit_refuse(converter, instead):
    """Stock autograde would run student code unconfined, and generate_feedback would show the rubric."""

    def init_destination(self, assignment_id, student_id):
        if assignment_id in {names!r}:
            raise SystemExit(f"This is graded by tdkit. Run `tdkit {{instead}} {{assignment_id}}` instead.")
        return super(converter, self).init_destination(assignment_id, student_id)

    converter.init_destination = init_destination


import nbgrader.converters

_tdkit_refuse(nbgrader.converters.Autograde, "grade")
_tdkit_refuse(nbgrader.converters.GenerateFeedback, "feedback")
c = get_config()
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
