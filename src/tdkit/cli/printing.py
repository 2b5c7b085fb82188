"""Plain, safe output: a student's words can move no cursor and set no colour."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_WIDEST_COLUMN = 40


def say(text: str = "") -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(_CONTROLS.sub("?", text).encode(encoding, "replace").decode(encoding))


def say_table(rows: Sequence[Sequence[object]], indent: str = "  ") -> None:
    cells = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*cells, strict=True)]
    for row in cells:
        say(indent + "  ".join(map(str.ljust, row, widths)).rstrip())


def points(score: float | None) -> str:
    return "-" if score is None else f"{score:.10g}"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """A bar on standard error, if that is a terminal. It runs no thread, since the engine forks."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(
        *columns, console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("Grading", total=None)
        yield lambda done, total: bar.update(
            task, completed=done, total=total, refresh=done % (total // 200 + 1) == 0
        )
