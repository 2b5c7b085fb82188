"""`feedback`."""

from pathlib import Path
from typing import Annotated

import typer

from tdkit.cli.app import AssignmentName, app
from tdkit.errors import UserError


@app.command()
def feedback(
    name: AssignmentName,
    section: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this section's students and class report.")
    ] = None,
    by_section: Annotated[
        bool, typer.Option("--by-section", help="Also write a class report for each section.")
    ] = False,
    to: Annotated[
        str | None, typer.Option(metavar="PLATFORM", help="Also zip the pages for canvas, moodle or d2l.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Where the zip goes.")
    ] = None,
) -> None:
    """Write a report for each student, and one for the class."""
    from tdkit.commands import feedback as command
    from tdkit.course import find_course
    from tdkit.reports import top_lines
    from tdkit.reports.text import count

    if (to is None) != (output is None):
        raise UserError("--to and -o go together, as in `--to canvas -o feedback.zip`.")
    assignment = find_course().assignment(name)
    done = command.feedback(assignment, section=section, by_section=by_section)
    lines = [*top_lines(done.summary), ""]
    lines.append(
        f"Wrote {count(len(done.pages), 'student report')} under {assignment.course.data / 'feedback'}"
    )
    lines.append(f"Class report: {done.class_report}")
    lines += [f"Section report: {path}" for path in done.section_reports]
    if to is not None and output is not None:
        lines.append(command.zip_for_platform(done, to, output))
    typer.echo("\n".join(lines))
