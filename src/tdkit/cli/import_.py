"""`tdkit import`."""

import os
from pathlib import Path

import click

from tdkit.cli._printing import say
from tdkit.course import find_course
from tdkit.importing.assignment import import_notebook


@click.command()
@click.argument(
    "notebook",
    type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path),
    help="An nbgrader source notebook or an otter master. Its code is run, unconfined.",
)
@click.option("--name", required=True, help="For the new assignment: letters, digits, - and _.")
def command(notebook: Path, name: str) -> None:
    imported = import_notebook(find_course(), notebook, name)
    assignment, plan = imported.assignment, imported.plan
    say(f"Added {name} to course.toml, with:")
    for path in (assignment.notebook, assignment.solution, assignment.autograder):
        say(f"  {os.path.relpath(path)}")
    left = plan.left_out
    say(f"Carried over {len(plan.tests) - len(left)} of {len(plan.tests)} tests.")
    for test, reason in left.items():
        say(f"  Not carried over: {test.name} (cell {test.number}, {test.points:g} points): {reason}")
    for note in imported.notes:
        say(f"  {note}")
    by_hand = {essay.name: essay.points for _, essay in plan.essays}
    marks = [mark for mark in imported.result.questions if mark.id not in by_hand]
    for mark in marks:
        say(f"  {mark.id}: {'no mark' if mark.score is None else f'{mark.score:g}'} of {mark.max_score:g}")
    for question, points in by_hand.items():
        say(f"  {question}: {points:g}, marked by hand")
    earned, most = sum(mark.score or 0 for mark in marks), sum(mark.max_score for mark in marks)
    say(f"Your solution earns {earned:g} of {most:g} automatic points. Next: `tdkit release {name}`.")
