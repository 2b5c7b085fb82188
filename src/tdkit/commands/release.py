"""`tdkit release` and `tdkit solution`."""

from pathlib import Path

from tdkit.blueprint import load_blueprint
from tdkit.course import Assignment, Course
from tdkit.errors import UserError
from tdkit.files import write_atomically, write_if_changed
from tdkit.gradebook import open_gradebook
from tdkit.handout import build_handout, fill_in, leaks, notebook_bytes, right_answers


def release(assignment: Assignment) -> Path:
    blueprint = load_blueprint(assignment)
    handout = build_handout(blueprint)
    if found := leaks(blueprint, handout):
        raise UserError(f"Nothing was released. {' '.join(found)}")
    with open_gradebook(assignment.course) as gradebook:
        gradebook.record_release(assignment, [question.info for question in blueprint.questions.values()])
        write_if_changed(assignment.handout, notebook_bytes(handout))
    return assignment.handout


def solution(assignment: Assignment, target: Path) -> None:
    refuse_student_folders(assignment.course, target)
    blueprint = load_blueprint(assignment)
    solved = fill_in(blueprint, build_handout(blueprint), right_answers(blueprint))
    write_atomically(target, notebook_bytes(solved))


def refuse_student_folders(course: Course, target: Path) -> None:
    """For a file that holds the solutions."""
    for folder in (course.root / "assignments", course.data / "release"):
        if target.resolve().is_relative_to(folder):
            raise UserError(f"{folder} holds what students get. Write {target.name} somewhere else.")
