"""`tdkit gradescope`."""

from pathlib import Path

from tdkit.blueprint import load_blueprint
from tdkit.commands.release import refuse_student_folders
from tdkit.course import Assignment
from tdkit.files import write_atomically
from tdkit.gradescope.packing import autograder_zip


def gradescope(assignment: Assignment, target: Path) -> float:
    """Writes the autograder zip, and gives the points that it awards."""
    refuse_student_folders(assignment.course, target)
    blueprint = load_blueprint(assignment)
    write_atomically(target, autograder_zip(blueprint))
    questions = [question.info for question in blueprint.questions.values()]
    return sum(info.max_score for info in questions if info.kind != "written")
