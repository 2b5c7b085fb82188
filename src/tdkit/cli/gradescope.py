"""`gradescope`."""

from pathlib import Path

import click

from tdkit.cli.app import app, assignment_argument
from tdkit.cli.printing import say


@app.command()
@assignment_argument
@click.option("--output", "-o", type=Path, required=True, metavar="FILE", help="The zip to write.")
def gradescope(assignment: str, output: Path) -> None:
    """Write the autograder zip for Gradescope."""
    from tdkit.commands.gradescope import gradescope
    from tdkit.course import find_course

    points = gradescope(find_course().assignment(assignment), output)
    say(f"Wrote {output}. Keep it private. In Gradescope, set the autograder's points to {points:g}.")
