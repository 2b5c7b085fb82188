"""`mark`, `resolve`, `extend` and `override`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tdkit.cli.app import AssignmentName, app
from tdkit.cli.grading import StudentName
from tdkit.cli.printing import count, say, say_table
from tdkit.errors import UserError

if TYPE_CHECKING:
    from tdkit.commands.decide import Staff
    from tdkit.records import Standing

Reason = Annotated[str, typer.Option("--reason", help="Why. The student's report shows it.")]
By = Annotated[str, typer.Option("--by", metavar="NAME", help="Who decides. Default: your login name.")]
Undo = Annotated[bool, typer.Option("--undo", help="Take back the earlier decision.")]


@app.command()
def mark(
    assignment: AssignmentName,
    files: Annotated[list[Path] | None, typer.Argument(metavar="[SHEET]...", help="With --merge.")] = None,
    sheets: Annotated[
        str, typer.Option(metavar="NAME,NAME", help="Write a spreadsheet for each marker.")
    ] = "",
    by_section: Annotated[bool, typer.Option("--by-section", help="Write one for each section.")] = False,
    csv: Annotated[bool, typer.Option("--csv", help="Write CSV in place of .xlsx.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="Include answers already marked.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", help="Where they go.")
    ] = None,
    merge: Annotated[bool, typer.Option("--merge", help="Take the marks from these sheets.")] = False,
    force: Annotated[bool, typer.Option("--force", help="In a conflict, the sheet wins.")] = False,
    by: Annotated[str, typer.Option(metavar="NAME", help="The marker of rows that name none.")] = "",
    port: Annotated[int, typer.Option(min=1, max=65535, help="For formgrader; the next if taken.")] = 8888,
    browser: Annotated[bool, typer.Option(help="Open formgrader in your browser.")] = True,
) -> None:
    """Mark written answers in formgrader, or write and merge marking sheets."""
    from tdkit.commands import mark as command
    from tdkit.course import find_course

    chosen = find_course().assignment(assignment)
    markers = [name.strip() for name in sheets.split(",") if name.strip()]
    if merge != bool(files) or sum(map(bool, (markers, by_section, merge))) > 1:
        raise UserError("Give at most one of --sheets NAME,NAME, --by-section and --merge SHEET...")
    if files:
        merged = command.merge_sheets(chosen, files, by=by, force=force)
        for problem in merged.problems:
            say(problem)
        say(f"Merged {count(len(merged.accepted), 'mark')}; {len(merged.problems)} could not be taken.")
        raise typer.Exit(1 if merged.problems else 0)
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
def resolve(
    assignment: AssignmentName,
    name: Annotated[str, typer.Argument(metavar="NAME", help="A student, or an unmatched file as listed.")],
    file: Annotated[str | None, typer.Option(metavar="NAME", help="Grade this one of their files.")] = None,
    attempt: Annotated[int | None, typer.Option(metavar="N", help="Count this attempt.")] = None,
    replace: Annotated[Path | None, typer.Option(metavar="PATH", help="Grade this in its place.")] = None,
    owner: Annotated[str | None, typer.Option(metavar="ID", help="The work is this student's.")] = None,
    ignore: Annotated[bool, typer.Option("--ignore", help="It is nobody's work.")] = False,
    accept: Annotated[bool, typer.Option("--accept", help="The marks stand as they are.")] = False,
    reason: Reason = "",
    by: By = "",
) -> None:
    """Settle a case that needs attention, and grade what that changes."""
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
def extend(
    assignment: AssignmentName,
    student: StudentName,
    until: Annotated[
        str, typer.Argument(metavar="[UNTIL]", help="2027-02-03, 2027-02-03T17:00, +2d or +12h.")
    ] = "",
    undo: Undo = False,
    reason: Reason = "",
    by: By = "",
) -> None:
    """Move one student's due date."""
    from tdkit.commands import decide

    if undo == bool(until):
        raise UserError("Give either the new due date or --undo.")
    staff = _staff(assignment, by, reason)
    _report(decide.undo(staff, student, ["due"]) if undo else decide.extend(staff, student, until))


@app.command()
def override(
    assignment: AssignmentName,
    student: Annotated[str | None, typer.Argument(metavar="[ID]", help="The student.")] = None,
    question: Annotated[
        str, typer.Argument(metavar="[QUESTION]", help="Default: the whole assignment.")
    ] = "",
    score: Annotated[float | None, typer.Argument(metavar="[SCORE]", help="The question's score.")] = None,
    excuse: Annotated[bool, typer.Option("--excuse", help="Excuse them from it.")] = False,
    zero: Annotated[bool, typer.Option("--zero", help="Give 0 for whatever has no score.")] = False,
    zero_missing: Annotated[
        bool, typer.Option("--zero-missing", help="Give 0 to all who are missing.")
    ] = False,
    undo: Undo = False,
    reason: Reason = "",
    by: By = "",
) -> None:
    """Set a question's score, excuse a student or give an explicit zero, with a reason."""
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
        say(f"{describe(standing)}. {standing.late_note}".strip())
    if not standings:
        say("Nobody is missing without a score.")


def _announce(address: str) -> None:
    print(f"Formgrader is at {address}\nIt saves as you type. Press Ctrl-C here to stop.", flush=True)
