"""The Typer application that each group of commands adds itself to."""

import sys
from typing import Annotated

import typer

from tdkit.errors import UserError

app = typer.Typer(
    help="Release, grade and give feedback on notebook assignments.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

AssignmentName = Annotated[
    str, typer.Argument(metavar="ASSIGNMENT", help="Its name, or a unique start of it such as hw1.")
]


@app.callback()
def _require_unix() -> None:
    if sys.platform == "win32":
        raise UserError("Student code cannot be confined on Windows itself. Run tdkit in WSL2.")
