"""`tdkit feedback`."""

from collections.abc import Sequence
from pathlib import Path

import click

from tdkit.cli._arguments import assignment_argument
from tdkit.cli._printing import progress_bar, say, say_table
from tdkit.course import Assignment, Course
from tdkit.course.loading import load_materials
from tdkit.errors import UserError
from tdkit.gradebook import open_gradebook
from tdkit.gradebook.lines import find_lines
from tdkit.gradebook.submitted import prepare_feedback
from tdkit.gradebook.term import file_mode, private_folder
from tdkit.gradebook.term_totals import term_standing
from tdkit.platforms.feedback_zip import write_feedback_zip, zip_platform
from tdkit.reports import Feedback, write_reports
from tdkit.reports.summary import Summary
from tdkit.reports.term_pages import write_term_pages
from tdkit.reports.withholding import open_deadline
from tdkit.similarity import find_similar
from tdkit.wording import count

ROWS_SHOWN = 8


@click.command()
@assignment_argument
@click.option("--section", metavar="NAME", help="Only this section's students and class report.")
@click.option("--by-section", is_flag=True, help="Also write a class report for each section.")
@click.option("--to", metavar="PLATFORM", help="Also zip the pages for a platform, such as canvas.")
@click.option("--output", "-o", type=Path, metavar="FILE", help="Where the zip goes. Default: term/reports/.")
@click.option("--show-answers", is_flag=True, help="Give the right answers even while a deadline is open.")
def command(
    assignment: Assignment,
    section: str | None,
    by_section: bool,
    to: str | None,
    output: Path | None,
    show_answers: bool,
) -> None:
    if output and to is None:
        raise UserError("-o goes with --to, as in `--to canvas -o feedback.zip`.")
    if to is not None and section is not None:
        raise UserError("--to packs the whole class, since a group can span sections. Leave out --section.")
    platform = None if to is None else zip_platform(to)
    done = feedback(assignment, section=section, by_section=by_section, show_answers=show_answers)
    say_top(done.summary)
    say(f"\nWrote {count(len(done.pages), 'student report')} under {assignment.course.data / 'feedback'}")
    say(f"Class report: {done.class_report}")
    for path in done.section_reports:
        say(f"Section report: {path}")
    say(f"The term, and every report: {write_index(assignment.course)}")
    if not show_answers and (due := open_deadline(assignment, done.summary.report)):
        say(
            "Right numbers and choices are left out, and so are rubrics, since a deadline is open"
            f" until {due:%Y-%m-%d %H:%M %Z}. Run this again then, or now with --show-answers."
        )
    if platform:
        output = output or assignment.course.data / "reports" / f"{assignment.name}-{platform.key}.zip"
        mode = file_mode(assignment.course, output)
        say(write_feedback_zip(platform, done.summary.report, done.pages, output, mode))


def feedback(
    assignment: Assignment,
    *,
    section: str | None = None,
    by_section: bool = False,
    show_answers: bool = False,
) -> Feedback:
    """Writes the reports of the class, or of one section. `by_section` adds a class report for each."""
    with open_gradebook(assignment.course) as gradebook:
        book, wanted = gradebook.book(assignment), section and section.casefold()
        records = [each for each in book.records() if wanted in (None, each.student.section.casefold())]
        with progress_bar("Finding the lines at fault") as progress:
            find_lines(book, records, progress)
        report = gradebook.class_standing(assignment)
        private_folder(assignment.course, "reports")
        withhold = not show_answers and open_deadline(assignment, report) is not None
        done = write_reports(
            report,
            assignment.course.data,
            section=section,
            by_section=by_section,
            withhold=withhold,
            similar=find_similar(load_materials(assignment), report),
        )
        prepare_feedback(book)
    return done


def write_index(course: Course) -> Path:
    with open_gradebook(course) as gradebook:
        return write_term_pages(term_standing(gradebook, course), course.data)


def say_top(summary: Summary) -> None:
    """The top of the class report."""
    report, spread = summary.report, summary.spread
    say(
        f"{report.assignment}: {len(report.handed_in)} handed in, {len(report.missing)} missing, "
        f"{count(report.to_mark, 'written answer')} to mark"
    )
    if spread:
        figures = f"lowest {spread.lowest:.0%}, median {spread.median:.0%}, highest {spread.highest:.0%}"
        say(f"Marks so far: {figures}" if spread.incomplete else f"Marks: {figures}")
    _say_first("Needs attention", report.attention)

    ideas = [(idea.name, count(idea.students, "student"), idea.mistakes[0].label) for idea in summary.ideas]
    _say_first("Ideas to reteach, each with its commonest mistake", ideas)

    struggling = [
        (each.student.id, f"{share:.0%} of what is marked", f"no answer for {', '.join(blank)}" * bool(blank))
        for each, share, blank in summary.struggling
    ]
    _say_first("Struggling", struggling)

    means = sorted((row.mean, row.question.id) for row in summary.difficulties if row.mean is not None)
    _say_first("Hardest questions", [(name, f"mean {mean:.0%}") for mean, name in means[:3] if mean < 1])


def _say_first(heading: str, rows: Sequence[Sequence[str]]) -> None:
    if rows:
        say(f"\n{heading}")
        say_table(rows[:ROWS_SHOWN])
    if len(rows) > ROWS_SHOWN:
        say(f"  and {len(rows) - ROWS_SHOWN} more in the class report")
