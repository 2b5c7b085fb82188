"""The command line: it parses, calls and prints. Commands import what they need late, to start quickly."""

import io
import sys

from tdkit.cli import authors, feedback, gradescope, grading, platforms, setup, staff  # noqa: F401
from tdkit.cli.app import app
from tdkit.errors import UserError
from tdkit.wording import printable


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="tdkit")
    except (UserError, OSError) as error:
        text = (
            f"{error.filename}: {error.strerror}"
            if isinstance(error, OSError) and error.filename
            else str(error)
        )
        print("tdkit:", printable(" ".join(text.splitlines())), file=sys.stderr)
        sys.exit(1)
