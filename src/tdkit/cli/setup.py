"""`demo`, `init`, `new`, `release` and `solution`."""

import os
from pathlib import Path

import click

from tdkit.cli.app import app, assignment_argument
from tdkit.cli.feedback import say_top
from tdkit.cli.printing import say


@app.command()
def demo() -> None:
    """Grade a made-up class in ./tdkit-demo/, and write its reports."""
    from tdkit.commands import demo as command

    print(f"Making a course and a made-up class in {command.FOLDER}/ ...", flush=True)
    rounds = command.demo(command.FOLDER)
    say()
    say_top(rounds[0].summary)
    say("\nOpen these in a browser:")
    for done in rounds:
        say(f"  {os.path.relpath(done.class_report)}  (links to {len(done.pages)} students' reports)")
    say(f"  {os.path.relpath(command.telling_page(rounds[0]))}  (what one student gets)")
    say(f"\nIt is an ordinary course: try `cd {command.FOLDER}` and `tdkit status`.")


@app.command()
@click.argument("folder", type=Path, metavar="DIR", help="Where the course goes.")
def init(folder: Path) -> None:
    """Start a complete course of your own, with a new random seed."""
    from tdkit.scaffold.course import create_course

    course = create_course(folder)
    say(f"Made a course in {folder}, with {', '.join(course.assignments)}.")
    say("Keep it private: it holds the solutions and the seed. Next, inside it: tdkit release hw1")


@app.command()
@click.argument("name", help="Letters, digits, - and _, such as hw4-planning.")
def new(name: str) -> None:
    """Add a small working assignment to edit."""
    from tdkit.course import find_course
    from tdkit.scaffold.assignment import create_assignment

    assignment = create_assignment(find_course(), name)
    say(f"Added {name} to course.toml. Edit these, then run `tdkit verify {name}`:")
    for path in (assignment.notebook, assignment.solution, assignment.autograder):
        say(f"  {os.path.relpath(path)}")


@app.command()
@assignment_argument
def release(assignment: str) -> None:
    """Write the handout: the one file that students get."""
    from tdkit.commands.release import release
    from tdkit.course import find_course

    say(f"Hand out {os.path.relpath(release(find_course().assignment(assignment)))}")


@app.command()
@assignment_argument
@click.option("--output", "-o", type=Path, required=True, metavar="FILE", help="The notebook to write.")
def solution(assignment: str, output: Path) -> None:
    """Write the handout with the reference answers filled in."""
    from tdkit.commands.release import solution
    from tdkit.course import find_course

    solution(find_course().assignment(assignment), output)
    say(f"Wrote {output}")
