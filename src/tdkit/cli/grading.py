"""`grade`, `status` and `show`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from tdkit.cli.app import AssignmentName, app

StudentName = Annotated[str, typer.Argument(metavar="ID", help="The student's id, email or name.")]


@app.command()
def grade(
    assignment: AssignmentName,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Notebooks, folders or zips. Default: term/submitted/."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print every result as JSON, and nothing else.")
    ] = False,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", min=1, help="How many to grade at once.")
    ] = None,
    student: Annotated[str | None, typer.Option(metavar="ID", help="Whose work the PATH is.")] = None,
) -> None:
    """Take in submissions, and grade whatever is new or out of date."""
    from tdkit.cli import standings
    from tdkit.cli.printing import progress_bar
    from tdkit.commands import grade as command
    from tdkit.course import find_course

    chosen = find_course().assignment(assignment)
    # Whatever a course's own modules print on import must not get into the JSON.
    with redirect_stdout(sys.stderr), progress_bar() as progress:
        run = command.grade(
            chosen, paths or [], jobs=jobs, student=student, progress=progress, detail=as_json
        )
    if as_json:
        standings.print_json(run)
    else:
        standings.print_run(run)


@app.command()
def status(
    assignment: Annotated[
        str | None,
        typer.Argument(metavar="[ASSIGNMENT]", help="Also list who is missing or needs attention."),
    ] = None,
) -> None:
    """Show where each assignment stands."""
    from tdkit.cli import standings
    from tdkit.commands import status as command
    from tdkit.course import find_course

    course = find_course()
    chosen = [course.assignment(assignment)] if assignment else list(course.assignments.values())
    standings.print_status(command.status(course, chosen), names=bool(assignment))


@app.command()
def show(assignment: AssignmentName, student: StudentName) -> None:
    """Print one student's result, with its feedback, decisions and attempts."""
    from tdkit.cli import standings
    from tdkit.commands import status as command
    from tdkit.course import find_course

    chosen = find_course().assignment(assignment)
    standings.print_student(chosen.name, command.show(chosen, student))
