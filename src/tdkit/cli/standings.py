"""Prints marks: the end of a grading run, as text or JSON, the course's status and one student's result."""

import json
import textwrap
from typing import TYPE_CHECKING, Any

import msgspec

from tdkit.cli.printing import say, say_table
from tdkit.commands.status import StudentView, Tally
from tdkit.gradebook.totals import UNGRADED
from tdkit.records import ClassStanding, Mark, Standing, Stray, Student
from tdkit.results import QuestionResult
from tdkit.wording import count, points

if TYPE_CHECKING:
    from tdkit.commands.grade import GradingRun
    from tdkit.gradebook.changes import Change


def print_run(run: "GradingRun") -> None:
    standing, tally = run.standing, Tally.of(run.standing)
    name = standing.assignment
    for remark in run.remarks:
        say(remark)
    if not tally.handed_in and not standing.strays:
        say(f"{name}: nothing has been handed in. Give a notebook, a folder or a zip to grade.")
        return
    if run.changes:
        say("Marks that changed:")
        say_table([[c.student, _arrow(c.before, c.after), _causes(c)] for c in run.changes])
    print_attention(standing)
    say(
        f"{name}: {tally.handed_in} handed in ({run.graded} graded in this run), {tally.missing} missing,"
        f" {tally.attention} needing attention, {count(tally.to_mark, 'written answer')} to mark."
    )


def print_attention(standing: ClassStanding) -> None:
    rows = [[s.student.id, " ".join(s.attention)] for s in standing.students if set(s.attention) - {UNGRADED}]
    rows += [[stray.origin, stray.reason] for stray in standing.strays]
    if rows:
        say("Needing attention (settle each with `tdkit resolve` or `override`):")
        say_table(rows)


def print_json(run: "GradingRun") -> None:
    """The run was rendered with `student_json`."""
    standing = run.standing
    strays = [student_json(_as_standing(stray, standing), unmatched=True) for stray in standing.strays]
    print(f'{{"assignment": {json.dumps(standing.assignment)}, "students": [', end="")
    print(*run.rendered, *strays, sep=", ", end="], ")
    rest = {"graded": run.graded, "changes": msgspec.to_builtins(run.changes), "remarks": run.remarks}
    print(json.dumps(rest).removeprefix("{"))


def print_status(classes: dict[str, ClassStanding | None], *, names: bool) -> None:
    rows: list[list[object]] = [
        ["assignment", "handed in", "missing", "attention", "to mark", "complete", ""]
    ]
    for name, standing in classes.items():
        if standing is None:
            rows.append([name, *"-----", "not released"])
            continue
        tally = Tally.of(standing)
        state = f"{tally.ungraded} not graded yet" if tally.ungraded else "out of date" if tally.stale else ""
        note = state and f"{state}: run `tdkit grade {name}`"
        rows.append(
            [name, tally.handed_in, tally.missing, tally.attention, tally.to_mark, tally.complete, note]
        )
    say_table(rows, indent="")
    for standing in filter(None, classes.values()) if names else ():
        print_attention(standing)
        if missing := [s.student.id for s in standing.students if s.status == "missing" and not s.excused]:
            say(f"Missing: {', '.join(missing)}")


def print_student(assignment: str, view: StudentView) -> None:
    standing = view.standing
    say(f"{assignment}: {describe(standing)}")
    if view.stale:
        say(f"OUT OF DATE: the tests or settings have changed since. Run `tdkit grade {assignment}`.")
    for line in _notes(standing):
        say(f"- {line}")
    if standing.status != "missing" or standing.score is not None:
        say()
        width = max(map(len, standing.marks), default=0)
        for name, mark in standing.marks.items():
            _print_mark(name.ljust(width), mark)
    for attempt in view.attempts:
        when = f", {attempt.timestamp:%Y-%m-%d %H:%M %Z}" if attempt.timestamp else ""
        fate = " (counts)" if attempt == view.counting else " (set aside)" if attempt.withdrawn else ""
        say(f"\nAttempt {attempt.number}{fate}: {attempt.origin}{when}")
        for label, files in [("", attempt.files), *(("staff's version of ", edit) for edit in attempt.edits)]:
            say_table([[label + name, view.originals / original] for name, original in files.items()])


def describe(standing: Standing) -> str:
    student = standing.student
    who = f"{student.id} ({student.name})" if student.name not in ("", student.id) else student.id
    if standing.excused:
        return f"{who}, excused"
    so_far = "" if standing.complete or standing.score is None else " so far"
    return f"{who}, {standing.status}, {points(standing.score)} / {points(standing.max_score)}{so_far}"


def _print_mark(name: str, mark: Mark) -> None:
    result = mark.result
    score = "excused" if mark.excused else "to mark" if mark.to_mark else points(mark.score)
    say(
        f"{name}  {score} / {points(result.max_score)}"
        + (f", marked by {mark.marker}" if mark.marker else "")
    )
    answer = f"Answer: {result.answer}" if result.answer and mark.score != result.max_score else ""
    engine = "" if result.score in (None, mark.score) else f"The tests gave {points(result.score)}."
    for text in filter(None, [answer, result.feedback(), mark.comment, mark.decision, engine]):
        say(textwrap.indent(text, "    "))


def _causes(change: "Change") -> str:
    """What moved a total. Where it was or is unknown, a list of every question would say nothing."""
    moved = {} if None in (change.before, change.after) else change.questions
    if len(set(change.late_penalty)) > 1:
        moved = moved | {"late penalty": change.late_penalty}
    return ", ".join(f"{name} {_arrow(*pair)}" for name, pair in moved.items())


def _arrow(before: float | None, after: float | None) -> str:
    return f"{points(before)} -> {points(after)}"


def _notes(standing: Standing) -> list[str]:
    return [*standing.attention, *standing.notes, *filter(None, [standing.late_note]), *standing.decisions]


def student_json(standing: Standing, **extra: object) -> str:
    record = {
        "id": standing.student.id,
        "status": standing.status,
        "notes": _notes(standing),
        "score": standing.score,
        "max_score": standing.max_score,
        "name": standing.student.name,
        "complete": standing.complete,
        "excused": standing.excused,
        "late_penalty": standing.late_penalty,
        "questions": {name: _question_json(mark) for name, mark in standing.marks.items()},
    }
    return json.dumps(record | extra)


def _question_json(mark: Mark) -> dict[str, Any]:
    result, found = mark.result, mark.result.diagnosis
    return {
        "score": mark.score,
        "max_score": result.max_score,
        "mistakes": [mistake.id for mistake in found.mistakes] if found else [],
        "feedback": result.feedback(),
        "counter_examples": msgspec.to_builtins(found.examples) if found else [],
        "comment": mark.comment,
        "marker": mark.marker,
        "decision": mark.decision,
        "to_mark": mark.to_mark,
    }


def _as_standing(stray: Stray, standing: ClassStanding) -> Standing:
    marks = {q.id: Mark(QuestionResult(q.id, None, q.max_score), None) for q in standing.questions}
    possible = sum(question.max_score for question in standing.questions)
    return Standing(Student(stray.origin), "attention", marks, None, possible, False, [stray.reason])
