"""The command line: it parses, calls and prints. Commands import what they need late, to start quickly."""

import sys

from tdkit.cli import authors, feedback, gradescope, grading, platforms, setup, staff  # noqa: F401
from tdkit.cli.app import app
from tdkit.errors import UserError


def main() -> None:
    try:
        app(prog_name="tdkit")
    except (UserError, OSError) as error:
        print("tdkit:", " ".join(str(error).splitlines()), file=sys.stderr)
        sys.exit(1)
