"""`tdkit status`."""

import click

from tdkit.cli._arguments import named_or_all
from tdkit.cli._printing import say, say_table
from tdkit.cli._standings import Counts, print_attention
from tdkit.course import Assignment, Course, find_course
from tdkit.gradebook import open_gradebook
from tdkit.standings import ClassStanding


@click.command()
@click.argument("assignment", required=False, help="Also list who is missing or needs attention.")
def command(assignment: str | None) -> None:
    course = find_course()
    print_status(_classes(course, named_or_all(course, assignment)), names=bool(assignment))


def _classes(course: Course, assignments: list[Assignment]) -> dict[str, ClassStanding | None]:
    """Each assignment's class, or None for one that is neither released nor graded."""
    if not (course.data / "gradebook.db").exists():
        return dict.fromkeys(assignment.name for assignment in assignments)
    with open_gradebook(course) as gradebook:
        for problem in filter(None, (gradebook.book(assignment).renamed() for assignment in assignments)):
            say(problem)
        return {
            assignment.name: gradebook.class_standing(assignment, detail=False)
            if gradebook.book(assignment).is_recorded
            else None
            for assignment in assignments
        }


def print_status(classes: dict[str, ClassStanding | None], *, names: bool) -> None:
    rows: list[list[object]] = [
        ["assignment", "handed in", "missing", "attention", "to mark", "complete", ""]
    ]
    for name, standing in classes.items():
        if standing is None:
            rows.append([name, *"-----", "not released"])
            continue
        counts = Counts.of(standing)
        state = (
            f"{counts.ungraded} not graded yet" if counts.ungraded else "out of date" if counts.stale else ""
        )
        note = state and f"{state}: run `tdkit grade {name}`"
        rows.append(
            [name, counts.handed_in, counts.missing, counts.attention, counts.to_mark, counts.complete, note]
        )
    say_table(rows, indent="")
    for standing in filter(None, classes.values()) if names else ():
        print_attention(standing)
        if missing := [s.student.id for s in standing.students if s.status == "missing" and not s.excused]:
            say(f"Missing: {', '.join(missing)}")
