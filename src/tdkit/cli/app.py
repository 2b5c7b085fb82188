"""The Typer application that each group of commands adds itself to."""

from typing import Annotated

import typer

app = typer.Typer(
    help="Release, grade and give feedback on notebook assignments.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

AssignmentName = Annotated[
    str, typer.Argument(metavar="ASSIGNMENT", help="Its name, or a unique start of it such as hw1.")
]
