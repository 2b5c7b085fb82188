"""`tdkit export`."""

from collections import Counter
from collections.abc import Sized
from pathlib import Path

import click

from tdkit.cli._arguments import output_option
from tdkit.cli._printing import say
from tdkit.course import Course, find_course
from tdkit.errors import UserError
from tdkit.files import write_atomically
from tdkit.gradebook import open_gradebook
from tdkit.gradebook.term import file_mode
from tdkit.gradebook.term_totals import term_standing
from tdkit.platforms import PLATFORMS, find_platform, plain
from tdkit.platforms.export import Export
from tdkit.standings import ClassStanding
from tdkit.wording import count

_FORMATS = ", ".join(["csv", *sorted(platform.key for platform in PLATFORMS if platform.grade_file)])


@click.command()
@click.argument("name", required=False, metavar="[ASSIGNMENT]", help="Default: the whole term, as a CSV.")
@output_option
@click.option("--to", default="csv", metavar="FORMAT", help=f"One of {_FORMATS}.")
@click.option("--column", default="", help="The title or id of the platform's column.")
@click.option("--partial", is_flag=True, help="Also send the marks so far of those not fully marked.")
@click.option("--scale/--no-scale", default=True, help="Scale marks to the maximum of the platform's column.")
@click.option(
    "--out-of",
    type=click.FloatRange(0, 1e6, min_open=True),
    metavar="POINTS",
    help="That maximum, in place of one that `roster` read.",
)
@click.option("--individually", is_flag=True, help="Canvas grades each member of a group on their own.")
def command(
    name: str | None,
    output: Path,
    to: str,
    column: str,
    partial: bool,
    scale: bool,
    out_of: float | None,
    individually: bool,
) -> None:
    course = find_course()
    if out_of and to.lower() == "csv":
        raise UserError("--out-of is for a platform's file. Add --to, as in `--to moodle`.")
    if name is None:
        if to.lower() != "csv" or column:
            raise UserError("A platform takes one assignment at a time. Name it, as in `tdkit export hw1`.")
        _export_term(course, output, partial)
        return
    assignment = course.assignment(name)
    mode, column = file_mode(course, output), column or assignment.settings.column
    platform = find_platform(to)
    grade_file = platform.grade_file if platform else None
    if to.lower() != "csv" and not grade_file:
        raise UserError(f"--to {to} is not a format. Choose from {_FORMATS}.")
    with open_gradebook(course) as gradebook:
        standing = gradebook.class_standing(assignment, detail=False)
        _check_ready(standing.students, [assignment.name] if standing.stale else [])
        if not grade_file:
            write_atomically(output, plain.grade_file(standing), mode)
            say(_plain_line(standing, output))
            return
        with gradebook.platform_data() as saved:
            export = Export(assignment, standing, saved, column, partial, scale, individually, out_of)
            file = grade_file(export)
            write_atomically(output, file.data, mode)
    opening = f"Wrote {count(export.tally.written, 'grade')} for {file.destination} to {output}."
    say(export.tally.line(opening, standing))


def _export_term(course: Course, output: Path, partial: bool) -> None:
    with open_gradebook(course) as gradebook:
        term = term_standing(gradebook, course, habits=False)
    _check_ready(term.students, term.stale)
    write_atomically(output, plain.term_file(term, partial=partial), file_mode(course, output))
    say(f"Wrote {count(len(term.students), 'student')} to {output}.")
    for name, number in Counter(name for row in term.students for name in row.open).items():
        say(f"{name} has no final mark for {count(number, 'student')}, whose term_percent is blank.")
    if term.strays:
        say(f"Left out: {count(term.strays, 'submission')} with no owner.")


def _check_ready(students: Sized, stale: list[str]) -> None:
    if not students:
        raise UserError("There are no marks to export. Run `tdkit grade` first.")
    if stale:
        raise UserError(f"The tests or settings have changed since grading. Run `tdkit grade {stale[0]}`.")


def _plain_line(standing: ClassStanding, target: Path) -> str:
    statuses = [student.status for student in standing.students]
    open_cases = {
        "missing": statuses.count("missing"),
        "needing attention": statuses.count("attention"),
        "not fully marked": sum(s.status == "graded" and not s.complete for s in standing.students),
    }
    among = ", ".join(f"{number:,} {what}" for what, number in open_cases.items() if number)
    line = f"Wrote {count(len(statuses), 'student')} to {target}" + (f" ({among})." if among else ".")
    strays = len(standing.strays)
    return f"{line} Left out: {count(strays, 'submission')} with no owner." if strays else line
