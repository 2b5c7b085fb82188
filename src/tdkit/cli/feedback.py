"""`feedback`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tdkit.cli.app import app, assignment_argument
from tdkit.cli.printing import say, say_table
from tdkit.errors import UserError
from tdkit.wording import count

if TYPE_CHECKING:
    from tdkit.reports.summary import Summary

ROWS_SHOWN = 8


@app.command()
@assignment_argument
@click.option("--section", metavar="NAME", help="Only this section's students and class report.")
@click.option("--by-section", is_flag=True, help="Also write a class report for each section.")
@click.option("--to", metavar="PLATFORM", help="Also zip the pages for canvas, moodle or d2l.")
@click.option("--output", "-o", type=Path, metavar="FILE", help="Where the zip goes. Default: term/reports/.")
def feedback(
    assignment: str, section: str | None, by_section: bool, to: str | None, output: Path | None
) -> None:
    """Write a report for each student, and one for the class."""
    from tdkit.commands import feedback as command
    from tdkit.course import find_course

    if output and to is None:
        raise UserError("-o goes with --to, as in `--to canvas -o feedback.zip`.")
    if to is not None and section is not None:
        raise UserError("--to packs the whole class, since a group can span sections. Leave out --section.")
    chosen = find_course().assignment(assignment)
    usual_zip = None if to is None else command.default_zip(chosen, to)
    done = command.feedback(chosen, section=section, by_section=by_section)
    say_top(done.summary)
    say(f"\nWrote {count(len(done.pages), 'student report')} under {chosen.course.data / 'feedback'}")
    say(f"Class report: {done.class_report}")
    for path in done.section_reports:
        say(f"Section report: {path}")
    if to and usual_zip:
        say(command.zip_for_platform(done, to, output or usual_zip))


def say_top(summary: "Summary") -> None:
    """The top of the class report."""
    report, spread = summary.report, summary.spread
    say(
        f"{report.assignment}: {len(summary.handed_in)} handed in, {len(summary.missing)} missing, "
        f"{count(summary.to_mark, 'written answer')} to mark"
    )
    if spread:
        figures = f"lowest {spread.lowest:.0%}, median {spread.median:.0%}, highest {spread.highest:.0%}"
        say(f"Marks so far: {figures}" if spread.incomplete else f"Marks: {figures}")

    needing = [(stray.origin, stray.reason) for stray in report.strays]
    needing += [(standing.student.id, " ".join(standing.attention)) for standing in summary.attention]
    _say_first("Needs attention", needing)

    mistakes = [
        (group.label, count(group.students, "student"), mistake.section and f"reteach '{mistake.section}'")
        for group in summary.mistakes
        if (mistake := group.mistake)
    ]
    _say_first("Commonest mistakes", mistakes)

    means = sorted((row.mean, row.question.id) for row in summary.difficulties if row.mean is not None)
    _say_first("Hardest questions", [(name, f"mean {mean:.0%}") for mean, name in means[:3] if mean < 1])


def _say_first(heading: str, rows: Sequence[Sequence[str]]) -> None:
    if rows:
        say(f"\n{heading}")
        say_table(rows[:ROWS_SHOWN])
    if len(rows) > ROWS_SHOWN:
        say(f"  and {len(rows) - ROWS_SHOWN} more in the class report")
