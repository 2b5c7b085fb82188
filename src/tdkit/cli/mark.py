"""`tdkit mark`."""

from pathlib import Path

import click

from tdkit.cli._arguments import assignment_argument
from tdkit.cli._printing import say, say_table
from tdkit.course import Assignment
from tdkit.errors import UserError
from tdkit.marking import team
from tdkit.wording import count


@click.command()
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
@click.option(
    "--by", default="", metavar="NAME", help="Your name on the page; the marker of rows that name none."
)
@click.option("--port", type=click.IntRange(1, 65535), default=8888, help="For the page; the next if taken.")
@click.option("--browser/--no-browser", default=True, help="Open the page in your browser.")
def command(
    assignment: Assignment,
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
    markers = [name.strip() for name in sheets.split(",") if name.strip()]
    if merge != bool(files):
        raise UserError("--merge and the sheets go together, as in `--merge kim.xlsx lee.xlsx`.")
    if sum(map(bool, (markers, by_section, merge))) > 1:
        raise UserError("Give at most one of --sheets NAME,NAME, --by-section and --merge SHEET...")
    if files:
        merged = team.merge_sheets(assignment, files, by=by, force=force)
        for problem in merged.outdated + merged.problems:
            say(problem)
        say(f"Merged {count(len(merged.accepted), 'mark')}; {len(merged.problems)} could not be taken.")
        raise SystemExit(1 if merged.problems else 0)
    if markers or by_section:
        suffix = ".csv" if csv else ".xlsx"
        written = team.write_sheets(assignment, markers, folder=output, suffix=suffix, everything=everything)
        say_table([[count(rows, "answer"), path] for path, rows in written.items()], indent="")
        say(
            f"Merge them with `tdkit mark {assignment.name} --merge SHEET...`."
            if written
            else "Nothing is left to mark."
        )
    elif csv or everything or output:
        raise UserError("--csv, --all and -o go with --sheets NAME,NAME or --by-section.")
    else:
        from tdkit.marking.server import serve

        serve(assignment, by.strip(), port=port, open_browser=browser, announce=_announce)


def _announce(address: str) -> None:
    print(f"The marking page is at {address}\nIt saves as you type. Press Ctrl-C here to stop.", flush=True)
