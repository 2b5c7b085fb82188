"""`roster` and `export`."""

from pathlib import Path
from typing import Annotated

import typer

from tdkit.cli.app import AssignmentName, app
from tdkit.errors import UserError


@app.command()
def roster(
    file: Annotated[Path, typer.Argument(help="A platform's gradebook export, or a CSV with ids and names.")],
    assignment: Annotated[str, typer.Option(help="The assignment that a Moodle worksheet is for.")] = "",
    link: Annotated[
        list[str] | None,
        typer.Option(metavar="KNOWN=ID", help="Say which row is a student who was graded earlier."),
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Take off whoever is not in this file.")] = False,
) -> None:
    """Read who is in the class."""
    from tdkit.commands.roster import roster
    from tdkit.course import find_course

    pairs = [pair.partition("=") for pair in link or []]
    if not all(map(all, pairs)):
        raise UserError("--link takes a known student's id and their id in the file, as in 31877=mquillon.")
    links = {known: key for known, _, key in pairs}
    print(*roster(find_course(), file, assignment=assignment, links=links, replace=replace), sep="\n")


@app.command()
def export(
    assignment: AssignmentName,
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")],
    to: Annotated[
        str, typer.Option(metavar="FORMAT", help="csv, canvas, moodle, blackboard or d2l.")
    ] = "csv",
    column: Annotated[str, typer.Option(help="The title or id of the platform's column.")] = "",
    partial: Annotated[
        bool,
        typer.Option("--partial", help="Also send the marks so far of students who are not fully marked."),
    ] = False,
    scale: Annotated[bool, typer.Option(help="Scale marks to the maximum of the platform's column.")] = True,
) -> None:
    """Write the marks as a CSV, or as a file for a platform to import."""
    from tdkit.commands.export import export
    from tdkit.course import find_course

    chosen = find_course().assignment(assignment)
    print(export(chosen, output, to.lower(), column=column, partial=partial, scale=scale))
