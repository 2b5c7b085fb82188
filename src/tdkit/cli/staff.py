"""`mark`, `resolve`, `extend` and `override`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tdkit.cli.app import app, assignment_argument, student_argument
from tdkit.cli.printing import say, say_table
from tdkit.errors import UserError
from tdkit.wording import count

if TYPE_CHECKING:
    from tdkit.commands.decide import Staff
    from tdkit.records import Standing

reason_option = click.option("--reason", default="", help="Why. The student's report shows it.")
by_option = click.option("--by", default="", metavar="NAME", help="Who decides. Default: your login name.")
undo_option = click.option("--undo", is_flag=True, help="Take back the earlier decision.")


@app.command()
@assignment_argument
@click.argument(
    "files", type=Path, nargs=-1, metavar="[SHEET]...", help="With --merge: sheets, or their folder."
)
@click.option("--sheets", default="", metavar="NAME,NAME", help="Write a spreadsheet for each marker.")
@click.option("--by-section", is_flag=True, help="Write one for each section.")
@click.option("--csv", is_flag=True, help="Write CSV in place of .xlsx.")
@click.option("--all", "everything", is_flag=True, help="Include answers already marked.")
@click.option("--output", "-o", type=Path, metavar="DIR", help="Where they go.")
@click.option("--merge", is_flag=True, help="Take the marks from these sheets.")
@click.option("--force", is_flag=True, help="In a conflict, the sheet wins.")
@click.option("--by", default="", metavar="NAME", help="The marker of rows that name none.")
@click.option(
    "--port", type=click.IntRange(1, 65535), default=8888, help="For formgrader; the next if taken."
)
@click.option("--browser/--no-browser", default=True, help="Open formgrader in your browser.")
def mark(
    assignment: str,
    files: tuple[Path, ...],
    sheets: str,
    by_section: bool,
    csv: bool,
    everything: bool,
    output: Path | None,
    merge: bool,
    force: bool,
    by: str,
    port: int,
    browser: bool,
) -> None:
    """Mark written answers, in formgrader or in spreadsheets."""
    from tdkit.commands import mark as command
    from tdkit.course import find_course

    chosen = find_course().assignment(assignment)
    markers = [name.strip() for name in sheets.split(",") if name.strip()]
    if merge != bool(files):
        raise UserError("--merge and the sheets go together, as in `--merge kim.xlsx lee.xlsx`.")
    if sum(map(bool, (markers, by_section, merge))) > 1:
        raise UserError("Give at most one of --sheets NAME,NAME, --by-section and --merge SHEET...")
    if files:
        merged = command.merge_sheets(chosen, files, by=by, force=force)
        for problem in merged.problems:
            say(problem)
        say(f"Merged {count(len(merged.accepted), 'mark')}; {len(merged.problems)} could not be taken.")
        raise SystemExit(1 if merged.problems else 0)
    if markers or by_section:
        suffix = ".csv" if csv else ".xlsx"
        written = command.write_sheets(chosen, markers, folder=output, suffix=suffix, everything=everything)
        say_table([[count(rows, "answer"), path] for path, rows in written.items()], indent="")
        say(
            f"Merge them with `tdkit mark {chosen.name} --merge SHEET...`."
            if written
            else "Nothing is left to mark."
        )
    elif csv or everything or output:
        raise UserError("--csv, --all and -o go with --sheets NAME,NAME or --by-section.")
    else:
        command.open_formgrader(chosen, port=port, open_browser=browser, announce=_announce)


@app.command()
@assignment_argument
@click.argument("name", help="A student, or an unmatched file as listed.")
@click.option("--file", metavar="NAME", help="Grade this one of their files.")
@click.option("--attempt", type=int, metavar="N", help="Count this attempt.")
@click.option("--replace", type=Path, metavar="PATH", help="Grade this in its place.")
@click.option("--owner", metavar="ID", help="The work is this student's.")
@click.option("--ignore", is_flag=True, help="It is nobody's work.")
@click.option("--accept", is_flag=True, help="The marks stand as they are.")
@reason_option
@by_option
def resolve(
    assignment: str,
    name: str,
    file: str | None,
    attempt: int | None,
    replace: Path | None,
    owner: str | None,
    ignore: bool,
    accept: bool,
    reason: str,
    by: str,
) -> None:
    """Settle a case that needs attention, and grade it."""
    from tdkit.cli.standings import print_run
    from tdkit.commands import decide

    choosing = file is not None or attempt is not None
    if sum((choosing, replace is not None, owner is not None, ignore, accept)) != 1:
        raise UserError(
            "Say how, with one of --file or --attempt, --replace, --owner, --ignore and --accept."
        )
    staff = _staff(assignment, by, reason)
    if accept:
        _report(decide.accept(staff, name))
    elif choosing:
        print_run(decide.choose(staff, name, attempt, file))
    elif replace is not None:
        print_run(decide.replace_work(staff, name, replace))
    else:
        print_run(decide.reassign(staff, name, owner))


@app.command()
@assignment_argument
@student_argument
@click.argument("until", default="", help="2027-02-03, 2027-02-03T17:00, +2d or +12h.")
@undo_option
@reason_option
@by_option
def extend(assignment: str, student: str, until: str, undo: bool, reason: str, by: str) -> None:
    """Move one student's due date."""
    from tdkit.commands import decide

    if undo == bool(until):
        raise UserError("Give either the new due date or --undo.")
    staff = _staff(assignment, by, reason)
    _report(decide.undo(staff, student, ["due"]) if undo else decide.extend(staff, student, until))


@app.command()
@assignment_argument
@click.argument("student", required=False, metavar="[ID]", help="The student.")
@click.argument("question", default="", help="Default: the whole assignment.")
@click.argument("score", type=float, required=False, help="The question's score.")
@click.option("--excuse", is_flag=True, help="Excuse them from it.")
@click.option("--zero", is_flag=True, help="Give 0 for whatever has no score.")
@click.option("--zero-missing", is_flag=True, help="Give 0 to all who are missing.")
@undo_option
@reason_option
@by_option
def override(
    assignment: str,
    student: str | None,
    question: str,
    score: float | None,
    excuse: bool,
    zero: bool,
    zero_missing: bool,
    undo: bool,
    reason: str,
    by: str,
) -> None:
    """Set a score, excuse a student or give an explicit zero."""
    from tdkit.commands import decide

    if sum((score is not None, excuse, zero, zero_missing, undo)) != 1 or (zero and question):
        raise UserError("Give one of QUESTION SCORE, --excuse, --zero, --zero-missing and --undo.")
    if zero_missing == (student is not None):
        raise UserError("Name a student, or use --zero-missing without one.")
    if not reason.strip() and not undo:
        raise UserError('Say why, with --reason "...".')
    staff = _staff(assignment, by, reason)
    if zero or student is None:
        _report(*decide.give_zero(staff, student))
    elif undo:
        _report(decide.undo(staff, student, ["score"] if question else ["excuse", "zero"], question))
    elif question:
        _report(decide.set_score(staff, student, question, score))
    else:
        _report(decide.excuse(staff, student))


def _staff(assignment: str, by: str, reason: str) -> "Staff":
    import getpass

    from tdkit.commands.decide import Staff
    from tdkit.course import find_course

    try:
        who = by.strip() or getpass.getuser()
    except (KeyError, OSError):
        raise UserError("Your account has no name. Say who decides, with --by NAME.") from None
    return Staff(find_course().assignment(assignment), who, reason.strip())


def _report(*standings: "Standing") -> None:
    from tdkit.cli.standings import describe

    for standing in standings:
        say(" ".join(filter(None, [f"{describe(standing)}.", *standing.decisions, standing.late_note])))
    if not standings:
        say("Nobody is missing without a score.")


def _announce(address: str) -> None:
    print(f"Formgrader is at {address}\nIt saves as you type. Press Ctrl-C here to stop.", flush=True)
