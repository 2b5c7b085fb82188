"""`tdkit init`."""

from pathlib import Path

import click

from tdkit.cli._printing import say
from tdkit.scaffold.course import create_course


@click.command()
@click.argument("folder", type=Path, metavar="DIR", help="Where the course goes.")
def command(folder: Path) -> None:
    course = create_course(folder)
    say(f"Made a course in {folder}, with {', '.join(course.assignments)}.")
    say("Keep it private: it holds the solutions and the seed. Next, inside it: tdkit release hw1")
