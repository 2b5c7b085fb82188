"""Each student across the assignments, by the course's weights. A mark that is not final is left out."""

import math
from collections import defaultdict

from msgspec.structs import replace

from tdkit.course import Course
from tdkit.gradebook.gradebook import Gradebook
from tdkit.results import Mistake
from tdkit.standings import Habit, Standing, TermRow, TermStanding


def term_standing(
    gradebook: Gradebook, course: Course, *, only: str | None = None, habits: bool = True
) -> TermStanding:
    """Of the class, or of one student. Without `habits` it is much quicker."""
    weights = {name: each.settings.weight for name, each in course.assignments.items()}
    term = TermStanding(course.settings.title, weights, course.settings.drop_lowest)
    rows: dict[str, TermRow] = {}
    made: dict[str, dict[str, Habit]] = defaultdict(dict)
    for name, assignment in course.assignments.items():
        report = gradebook.class_standing(assignment, detail=habits, only=only)
        term.stale += [name] * report.stale
        term.strays += len(report.strays)
        for standing in report.students:
            row = rows.setdefault(standing.student.id, TermRow(standing.student))
            if report.questions:
                # A term's worth of code and diagnoses would fill memory.
                row.standings[name] = replace(standing, marks={})
            for question, mistake in _mistakes(standing):
                habit = made[row.student.id].setdefault(mistake.id, Habit(mistake.label or mistake.title))
                habit.places.setdefault(name, []).append(question)
    for id, row in sorted(rows.items()):
        _add_up(row, term)
        repeated = [habit for habit in made[id].values() if sum(map(len, habit.places.values())) > 1]
        row.habits = sorted(repeated, key=lambda habit: -len(habit.places))
        term.students.append(row)
    return term


def _mistakes(standing: Standing) -> list[tuple[str, Mistake]]:
    """One that carries over from another answer was made only once."""
    return [
        (question, mistake)
        for question, mark in standing.marks.items()
        if (found := mark.result.diagnosis) and not found.inherited_from
        for mistake in found.mistakes
    ]


def _add_up(row: TermRow, term: TermStanding) -> None:
    shares = {}
    for name in filter(term.weights.get, term.weights):
        standing = row.standings.get(name)
        if not (standing and standing.complete):
            row.open.append(name)
        elif not standing.excused and standing.score is not None and standing.max_score:
            shares[name] = standing.score / standing.max_score
    # Of two equal marks, dropping the heavier helps more. One mark always stays.
    ranked = sorted(shares, key=lambda name: (shares[name], -term.weights[name]))
    row.dropped = ranked[:-1][: term.drop_lowest]
    if kept := ranked[len(row.dropped) :]:
        earned = math.fsum(shares[name] * term.weights[name] for name in kept)
        row.so_far = round(100 * earned / math.fsum(term.weights[name] for name in kept), 2)
