"""`tdkit grade`."""

import json
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click
import msgspec

from tdkit.cli._arguments import assignment_argument
from tdkit.cli._printing import progress_bar, say, say_table
from tdkit.cli._standings import notes_on, print_attention
from tdkit.course import Assignment
from tdkit.errors import UserError
from tdkit.gradebook import open_gradebook
from tdkit.gradebook.changes import Change
from tdkit.gradebook.session import GradingRun, grade
from tdkit.results import QuestionResult
from tdkit.roster.student import Student
from tdkit.standings import ClassStanding, Mark, Standing
from tdkit.wording import count, points


@click.command()
@assignment_argument
@click.argument(
    "paths",
    type=Path,
    nargs=-1,
    metavar="[PATH]...",
    help="Notebooks, folders or zips. Default: term/submitted/.",
)
@click.option("--json", "as_json", is_flag=True, help="Print every result as JSON, and nothing else.")
@click.option("--jobs", "-j", type=click.IntRange(1), help="How many to grade at once.")
@click.option("--student", metavar="ID", help="Whose work the PATH is.")
@click.option(
    "--hand-scores", type=click.Choice(["scale", "keep"]), help="After a question's points have changed."
)
def command(
    assignment: Assignment,
    paths: tuple[Path, ...],
    as_json: bool,
    jobs: int | None,
    student: str | None,
    hand_scores: str | None,
) -> None:
    # Whatever a course's own modules print on import must not get into the JSON.
    try:
        with redirect_stdout(sys.stderr), progress_bar() as progress:
            if hand_scores:
                from tdkit.gradebook.new_points import settle_hand_scores

                settle_hand_scores(assignment, scale=hand_scores == "scale")
            run = grade(assignment, paths, jobs=jobs, student=student, progress=progress)
    except KeyboardInterrupt:
        raise UserError("Stopped. The marks so far are saved; run the same command to finish.") from None
    if as_json:
        print_json(assignment, run)
    else:
        print_run(run)


def print_run(run: GradingRun) -> None:
    standing, name = run.standing, run.standing.assignment
    for remark in run.remarks:
        say(remark)
    if not standing.handed_in and not standing.strays:
        say(f"{name}: nothing has been handed in. Give a notebook, a folder or a zip to grade.")
        return
    if run.changes:
        say("Marks that changed:")
        say_table([[c.student, _arrow(c.before, c.after), _causes(c)] for c in run.changes])
    print_attention(standing)
    say(
        f"{name}: {len(standing.handed_in)} handed in ({run.graded} graded in this run),"
        f" {len(standing.missing)} missing, {len(standing.attention)} needing attention,"
        f" {count(standing.to_mark, 'written answer')} to mark."
    )


def _causes(change: Change) -> str:
    """What moved a total. Where it was or is unknown, a list of every question would say nothing."""
    moved = {} if None in (change.before, change.after) else change.questions
    if len(set(change.late_penalty)) > 1:
        moved = moved | {"late penalty": change.late_penalty}
    return ", ".join(f"{name} {_arrow(*pair)}" for name, pair in moved.items())


def _arrow(before: float | None, after: float | None) -> str:
    return f"{points(before)} -> {points(after)}"


def print_json(assignment: Assignment, run: GradingRun) -> None:
    """A student at a time, since a large class's full results would fill memory."""
    print(f'{{"assignment": {json.dumps(assignment.name)}, "students": [', end="")
    for place, student in enumerate(_students_json(assignment, run.standing)):
        print(", " if place else "", json.dumps(student), sep="", end="")
    rest = {"graded": run.graded, "changes": msgspec.to_builtins(run.changes), "remarks": run.remarks}
    print("],", json.dumps(rest).removeprefix("{"))


def _students_json(assignment: Assignment, standing: ClassStanding) -> Iterator[dict[str, Any]]:
    with open_gradebook(assignment.course) as gradebook:
        book = gradebook.book(assignment)
        for listed in standing.students:
            yield _student_json(book.standing(book.record(listed.student.id), detail=True))
    marks = {q.id: Mark(QuestionResult(q.id, None, q.max_score), None) for q in standing.questions}
    for stray in standing.strays:
        unmarked = Standing(Student(stray.origin), "attention", marks, None, standing.max_score, False)
        yield _student_json(unmarked) | {"notes": [stray.reason], "unmatched": True}


def _student_json(standing: Standing) -> dict[str, Any]:
    return {
        "id": standing.student.id,
        "status": standing.status,
        "notes": notes_on(standing),
        "score": standing.score,
        "max_score": standing.max_score,
        "name": standing.student.name,
        "complete": standing.complete,
        "excused": standing.excused,
        "late_penalty": standing.late_penalty,
        "questions": {name: _question_json(mark) for name, mark in standing.marks.items()},
    }


def _question_json(mark: Mark) -> dict[str, Any]:
    result, found = mark.result, mark.result.diagnosis
    return {
        "score": mark.score,
        "max_score": result.max_score,
        "mistakes": [mistake.id for mistake in found.mistakes] if found else [],
        "feedback": result.feedback(),
        "counter_examples": msgspec.to_builtins(found.examples) if found else [],
        "lines": [{"cell": f.cell, "line": f.line, "text": f.text} for f in found.faults] if found else [],
        "comment": mark.comment,
        "marker": mark.marker,
        "decision": mark.decision,
        "to_mark": mark.to_mark,
    }
