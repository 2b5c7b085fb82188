"""The arguments and options that several commands take."""

from pathlib import Path

import click

from tdkit.course import Assignment, Course, find_course
from tdkit.errors import UserError


def _assignment(context: click.Context, argument: click.Parameter, name: str) -> Assignment:
    return find_course().assignment(name)


assignment_argument = click.argument(
    "assignment", callback=_assignment, help="Its name, or a unique start of it such as hw1."
)
student_argument = click.argument("student", metavar="ID", help="The student's id, email or name.")
output_option = click.option(
    "--output", "-o", type=Path, required=True, metavar="FILE", help="The file to write."
)


def named_or_all(course: Course, name: str | None) -> list[Assignment]:
    return [course.assignment(name)] if name else list(course.assignments.values())


def refuse_student_folders(course: Course, target: Path) -> None:
    """For a file that holds the solutions."""
    for folder in (course.root / "assignments", course.data / "release"):
        if target.resolve().is_relative_to(folder):
            raise UserError(f"{folder} holds what students get. Write {target.name} somewhere else.")
