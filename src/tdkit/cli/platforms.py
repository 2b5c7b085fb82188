"""`roster` and `export`."""

from pathlib import Path

import click

from tdkit.cli.app import app, assignment_argument
from tdkit.cli.printing import say
from tdkit.errors import UserError


@app.command()
@click.argument("file", type=Path, help="A platform's gradebook export, or a CSV with ids and names.")
@click.option("--assignment", default="", help="The assignment that a Moodle worksheet is for.")
@click.option(
    "--link", multiple=True, metavar="KNOWN=ID", help="Say which row is a student who was graded earlier."
)
@click.option("--replace", is_flag=True, help="Take off whoever is not in this file.")
def roster(file: Path, assignment: str, link: tuple[str, ...], replace: bool) -> None:
    """Read who is in the class."""
    from tdkit.commands.roster import roster
    from tdkit.course import find_course

    pairs = [pair.partition("=") for pair in link]
    if not all(map(all, pairs)):
        raise UserError("--link takes a known student's id and their id in the file, as in 31877=mquillon.")
    links = {known: key for known, _, key in pairs}
    say("\n".join(roster(find_course(), file, assignment=assignment, links=links, replace=replace)))


@app.command()
@assignment_argument
@click.option("--output", "-o", type=Path, required=True, help="The file to write.", metavar="FILE")
@click.option("--to", default="csv", metavar="FORMAT", help="csv, canvas, moodle, blackboard or d2l.")
@click.option("--column", default="", help="The title or id of the platform's column.")
@click.option(
    "--partial", is_flag=True, help="Also send the marks so far of students who are not fully marked."
)
@click.option("--scale/--no-scale", default=True, help="Scale marks to the maximum of the platform's column.")
def export(assignment: str, output: Path, to: str, column: str, partial: bool, scale: bool) -> None:
    """Write the marks as a CSV, or for a platform to import."""
    from tdkit.commands.export import export
    from tdkit.course import find_course

    chosen = find_course().assignment(assignment)
    say(export(chosen, output, to, column=column, partial=partial, scale=scale))
