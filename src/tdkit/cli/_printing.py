"""Plain, safe output: a student's words can move no cursor and set no colour."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from tdkit.wording import printable

_WIDEST_COLUMN = 40


def say(text: str = "") -> None:
    print(printable(text))


def say_table(rows: Sequence[Sequence[object]], indent: str = "  ") -> None:
    cells = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*cells, strict=True)]
    for row in cells:
        say(indent + "  ".join(map(str.ljust, row, widths)).rstrip())


@contextmanager
def progress_bar(doing: str = "Grading") -> Iterator[Callable[[int, int], None] | None]:
    """A bar on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(
        *columns, console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda done, total: bar.update(
            task, completed=done, total=total, refresh=done % (total // 200 + 1) == 0
        )
