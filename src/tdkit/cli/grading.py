"""`grade`, `status` and `show`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

import click

from tdkit.cli.app import app, assignment_argument, student_argument
from tdkit.errors import UserError


@app.command()
@assignment_argument
@click.argument(
    "paths",
    type=Path,
    nargs=-1,
    metavar="[PATH]...",
    help="Notebooks, folders or zips. Default: term/submitted/.",
)
@click.option("--json", "as_json", is_flag=True, help="Print every result as JSON, and nothing else.")
@click.option("--jobs", "-j", type=click.IntRange(1), help="How many to grade at once.")
@click.option("--student", metavar="ID", help="Whose work the PATH is.")
def grade(
    assignment: str, paths: tuple[Path, ...], as_json: bool, jobs: int | None, student: str | None
) -> None:
    """Take in submissions, and grade whatever is new or out of date."""
    from tdkit.cli import standings
    from tdkit.cli.printing import progress_bar
    from tdkit.commands import grade as command
    from tdkit.course import find_course

    chosen = find_course().assignment(assignment)
    render = standings.student_json if as_json else None
    # Whatever a course's own modules print on import must not get into the JSON.
    try:
        with redirect_stdout(sys.stderr), progress_bar() as progress:
            run = command.grade(chosen, paths, jobs=jobs, student=student, progress=progress, render=render)
    except KeyboardInterrupt:
        raise UserError("Stopped. The marks so far are saved; run the same command to finish.") from None
    if as_json:
        standings.print_json(run)
    else:
        standings.print_run(run)


@app.command()
@click.argument("assignment", required=False, help="Also list who is missing or needs attention.")
def status(assignment: str | None) -> None:
    """Show where each assignment stands."""
    from tdkit.cli import standings
    from tdkit.commands import status as command
    from tdkit.course import find_course

    course = find_course()
    chosen = [course.assignment(assignment)] if assignment else list(course.assignments.values())
    standings.print_status(command.status(course, chosen), names=bool(assignment))


@app.command()
@assignment_argument
@student_argument
def show(assignment: str, student: str) -> None:
    """Print one student's result, decisions and attempts."""
    from tdkit.cli import standings
    from tdkit.commands import status as command
    from tdkit.course import find_course

    chosen = find_course().assignment(assignment)
    standings.print_student(chosen.name, command.show(chosen, student))
