"""The one place where results, hand marks, decisions and lateness become a student's marks and total."""

import math
from datetime import datetime, timedelta
from functools import lru_cache

from msgspec.structs import replace

from tdkit.course import Assignment
from tdkit.gradebook.decisions import Decision
from tdkit.gradebook.student_record import UNREAD, StudentRecord
from tdkit.results import QuestionInfo, QuestionResult
from tdkit.standings import Mark, Standing, Status

UNGRADED = "Grading stopped before it reached this work. The next run will grade it."

# A class has few distinct scores, and nothing changes a result in place.
_bare_result = lru_cache(maxsize=4096, typed=True)(QuestionResult)


def standing(record: StudentRecord, assignment: Assignment, questions: list[QuestionInfo]) -> Standing:
    counting, current, decisions = record.counting, record.current, record.decisions
    zero = decisions.about("zero", counting.work)
    found = {result.id: result for result in current.result.questions} if current else {}
    marks = {question.id: _mark(record, question, found.get(question.id), zero) for question in questions}
    known = [mark.score for mark in marks.values() if mark.score is not None]
    possible = _rounded(math.fsum(q.max_score for q in questions if not marks[q.id].excused))
    settled = all(mark.score is not None or mark.excused for mark in marks.values())
    excused = bool(decisions.on("excuse")) or (settled and not known)
    attention = [] if excused else _attention(record, questions, marks)
    penalty, late_note = (0.0, "") if excused else _lateness(record, assignment, possible)
    status: Status = "attention" if attention else "graded" if counting.work else "missing"
    attempt = counting.attempt
    handed_in = attempt.timestamp if attempt else None
    return Standing(
        record.student,
        status,
        marks,
        score=None if excused else total(known, penalty),
        max_score=possible,
        complete=excused or (settled and not attention),
        attention=attention,
        notes=[*counting.notes, *(current.result.notes if current else ())],
        decisions=[decision.sentence() for decision in _that_apply(record)],
        excused=excused,
        late_penalty=penalty,
        late_note=late_note,
        timestamp=handed_in.astimezone(assignment.course.timezone) if handed_in else None,
        notebook=current.result.notebook if current else "",
        platform=attempt.platform if attempt else "",
        origin=attempt.origin if attempt else "",
    )


def total(scores: list[float], penalty: float) -> float | None:
    return _rounded(max(0.0, math.fsum(scores) - penalty)) if scores else None


def due_date(record: StudentRecord, assignment: Assignment) -> datetime | None:
    extension = record.decisions.on("due")
    return extension.due if extension else assignment.due


def set_by_hand(record: StudentRecord) -> dict[str, float]:
    """The scores that count and that a person gave, as a marker or in an override."""
    scores = {name: hand.score for name in record.hand_marks if (hand := record.hand_mark(name))}
    scores |= {name: override.score for name, override in record.decisions.scores.items()}
    return {name: score for name, score in scores.items() if score is not None}


def _mark(
    record: StudentRecord, question: QuestionInfo, result: QuestionResult | None, zero: Decision | None
) -> Mark:
    if result is None:
        scores = current.scores if (current := record.current) else {}
        result = _bare_result(question.id, scores.get(question.id), question.max_score, question.id in scores)
    mark = Mark(result, result.score)
    if question.id in record.hand_marks:
        _apply_hand_mark(mark, record)
    if override := record.decisions.scores.get(question.id):
        mark.score, mark.excused, mark.decision = override.score, override.score is None, override.sentence()
    elif mark.score is None and zero:
        mark.score = 0.0
    elif mark.score is None and question.kind == "written":
        mark.to_mark = record.answer(question.id) != UNREAD
    return mark


def _apply_hand_mark(mark: Mark, record: StudentRecord) -> None:
    hand = record.hand_mark(mark.result.id)
    if hand:
        mark.comment, mark.marker = hand.comment, hand.marker
        base = mark.score if hand.score is None else hand.score
        mark.score = None if base is None else _rounded(base + (hand.extra_credit or 0))
    if (not hand or hand.score is None) and record.current and record.earlier_mark(mark.result.id):
        note = "This answer has changed since it was marked by hand, so that mark no longer counts."
        mark.result = replace(mark.result, notes=[*mark.result.notes, note])


def _attention(record: StudentRecord, questions: list[QuestionInfo], marks: dict[str, Mark]) -> list[str]:
    counting, current, decisions = record.counting, record.current, record.decisions
    causes = [*counting.attention, *(current.result.attention if current else ())]
    if causes and decisions.about("accept", counting.work):
        causes = []
    elif causes and _staff_filled_in(record, questions, marks):
        causes = list(counting.attention) if current else []
    if not current and counting.attempt and counting.attempt.current_files:
        causes.append(UNGRADED)
    for question, score in set_by_hand(record).items():
        if question in marks and not 0 <= score <= (most := marks[question].result.max_score):
            causes.append(f"{question} was given {score:g} by hand, but it is out of {most:g}.")
    return causes


def _staff_filled_in(record: StudentRecord, questions: list[QuestionInfo], marks: dict[str, Mark]) -> bool:
    """The engine could not score some questions, and staff have now dealt with each."""
    left = [
        marks[question.id]
        for question in questions
        if marks[question.id].result.score is None
        and (question.kind != "written" or record.answer(question.id) == UNREAD)
    ]
    return bool(left) and all(mark.score is not None or mark.excused for mark in left)


def _that_apply(record: StudentRecord) -> list[Decision]:
    if not record.log:
        return []
    decisions, counting = record.decisions, record.counting
    found = [decisions.on("due"), decisions.on("excuse"), decisions.on("attempt")]
    found += [decisions.about("zero", counting.work), decisions.about("accept", counting.work)]
    for decision in (decisions.on("owner"), decisions.on("replacement"), decisions.on("file")):
        if decision and counting.attempt and decision.attempt == counting.attempt.number:
            found.append(decision)
    return sorted(filter(None, found), key=lambda decision: decision.when)


def _lateness(record: StudentRecord, assignment: Assignment, possible: float) -> tuple[float, str]:
    attempt, due, policy = record.counting.attempt, due_date(record, assignment), assignment.late
    if attempt is None:
        return 0.0, ""
    if attempt.timestamp is None or due is None:
        flagged = attempt.flagged_late and not record.decisions.on("due")
        return 0.0, "The platform marked this as late. Nothing is deducted here." if flagged else ""
    overdue = timedelta(seconds=attempt.timestamp.timestamp() - due.timestamp())
    days = math.ceil((overdue - timedelta(minutes=policy.grace_minutes)) / timedelta(days=1))
    if days <= 0:
        return 0.0, ""
    percent = min(days * policy.percent_per_day, policy.max_percent)
    penalty = _rounded(possible * percent / 100)
    cost = f"{percent:g}% of {possible:g} points is deducted" if penalty else "nothing is deducted here"
    return penalty, f"Handed in {_duration(overdue)} late: {cost}."


def _duration(span: timedelta) -> str:
    hours, minutes = divmod(math.ceil(span / timedelta(minutes=1)), 60)
    parts = {"day": hours // 24, "hour": hours % 24, "minute": minutes}
    return " ".join(f"{count} {unit}{'s' * (count != 1)}" for unit, count in parts.items() if count)


def _rounded(points: float) -> float:
    """Clears the dust of binary fractions, so that every output prints the same number."""
    return round(points, 6)
