"""`gradescope`."""

from pathlib import Path
from typing import Annotated

import typer

from tdkit.cli.app import AssignmentName, app
from tdkit.cli.printing import say


@app.command()
def gradescope(
    assignment: AssignmentName,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The zip to write.")],
) -> None:
    """Write the autograder zip for Gradescope."""
    from tdkit.commands.gradescope import gradescope
    from tdkit.course import find_course

    points = gradescope(find_course().assignment(assignment), output)
    say(f"Wrote {output}. Keep it private. In Gradescope, set the autograder's points to {points:g}.")
