"""The one place where results, hand marks, decisions and lateness become a student's marks and total."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec.structs import replace

from tdkit.course import Assignment
from tdkit.gradebook.attempts import Attempt, latest
from tdkit.gradebook.database import digest
from tdkit.gradebook.decisions import Decision
from tdkit.gradebook.lateness import days_late, due_date, duration, timed_by
from tdkit.gradebook.rubrics import as_criteria
from tdkit.gradebook.student_record import UNREAD, HandMark, StudentRecord
from tdkit.results import QuestionInfo, QuestionResult
from tdkit.standings import Mark, Standing
from tdkit.student_ids import read_id

UNGRADED = "This work has not been graded yet. Run `tdkit grade`."

# A class has few distinct scores, and nothing changes a result in place.
_bare_result = lru_cache(maxsize=4096, typed=True)(QuestionResult)


def select(record: StudentRecord, assignment: Assignment, questions: list[QuestionInfo]) -> None:
    """Sets which attempt counts: the one that staff chose, else the best or the latest."""

    def at_most(attempt: Attempt) -> float:
        # An unknown score counts in full, so an attempt that could still win is put before a marker.
        record.attempt, record.work = attempt, attempt.work
        found = standing(record, assignment, questions)
        marks = [mark for mark in found.marks.values() if not mark.excused]
        return sum(m.result.max_score if m.score is None else m.score for m in marks) - found.late_penalty

    pinned = record.decisions.on("attempt")
    attempts = (
        [attempt for attempt in record.attempts if pinned and attempt.number == pinned.attempt]
        or [attempt for attempt in record.attempts if not attempt.meant_for]
        or record.attempts
    )
    if assignment.late.best_attempt and len(attempts) > 1:
        attempts = [max(reversed(attempts), key=at_most)]
    attempts = latest(attempts, assignment.course.timezone)
    if len({attempt.contents for attempt in attempts}) > 1:
        # A zero that staff give meanwhile holds for just these attempts.
        record.work = digest([digest([each.files, each.platform, None, each.sequence]) for each in attempts])
    elif attempts:
        record.attempt, record.work = attempts[0], attempts[0].work


def standing(
    record: StudentRecord,
    assignment: Assignment,
    questions: list[QuestionInfo],
    answers: Iterable[QuestionResult] = (),
) -> Standing:
    """A question that is not among the `answers` gets a result with its score alone."""
    current, decisions, zone = record.current, record.decisions, assignment.course.timezone
    found = {result.id: result for result in answers}
    marks = {question.id: mark_for(record, question, found.get(question.id)) for question in questions}
    for name in marks.keys() & assignment.settings.bonus:
        marks[name].bonus = True
    known = [mark.score for mark in marks.values() if mark.score is not None]
    possible = _rounded(math.fsum(m.result.max_score for m in marks.values() if not (m.excused or m.bonus)))
    settled = all(mark.score is not None or mark.excused for mark in marks.values())
    excused = bool(decisions.on("excuse")) or (settled and not known)
    timed = timed_by(record, assignment)
    handed_in = timed and timed.time(zone)
    uploads = [each for each in record.attempts if each.platform and not each.anothers_upload]
    upload = max(uploads, key=lambda each: (each is record.attempt, each.run), default=None)
    shared = [each for each in record.attempts if len(each.owners) > 1 or each.seems_a_groups]
    result = Standing(
        record.student,
        "missing",
        marks,
        score=None,
        max_score=possible,
        complete=excused,
        notes=[*_notes(record, timed), *(current.result.notes if current else ())],
        decisions=[decision.sentence() for decision in _that_apply(record, assignment)],
        excused=excused,
        timestamp=handed_in.astimezone(zone) if handed_in else None,
        notebook=current.result.notebook if current else "",
        platform=upload.platform if upload else "",
        origin=upload.origin if upload else "",
        flagged_late=bool(timed and timed.flagged_late),
        due=due_date(record, assignment),
        team=tuple(sorted({owner for each in shared for owner in each.owners})),
        typed_ids=current.result.typed_ids if current else [],
    )
    if not excused:
        result.attention = [*_attention(record, questions, marks), *_off_scale(record, assignment)]
        if timed and timed.zone and not handed_in and result.due and assignment.late.percent_per_day:
            result.attention.append("The time of handing in is unclear. Give it with `tdkit resolve --time`.")
        result.late_penalty, result.late_note = _lateness(result, assignment)
        result.score, result.complete = total(known, result.late_penalty), settled and not result.attention
    result.status = "attention" if result.attention else "graded" if record.work else "missing"
    return result


def total(scores: list[float], penalty: float) -> float | None:
    return _rounded(max(0.0, math.fsum(scores) - penalty)) if scores else None


def mark_for(record: StudentRecord, question: QuestionInfo, result: QuestionResult | None = None) -> Mark:
    if question.is_on_paper:
        whose = " ".join(filter(None, [record.student.name, f"`{record.student.id}`"]))
        result = QuestionResult(question.id, None, question.max_score, answer=f"On paper, by {whose}.")
    elif result is None:
        scores = current.scores if (current := record.current) else {}
        result = _bare_result(question.id, scores.get(question.id), question.max_score, question.id in scores)
    mark = Mark(result, result.score)
    if question.id in record.hand_marks:
        _apply_hand_mark(mark, record)
    if override := record.decisions.scores.get(question.id):
        mark.score, mark.excused, mark.decision = override.score, override.score is None, override.sentence()
    elif mark.score is None and record.decisions.about("zero", record.work):
        mark.score = 0.0
    elif mark.score is None and question.kind == "written":
        mark.to_mark = record.answer(question.id) != UNREAD
    return mark


def _apply_hand_mark(mark: Mark, record: StudentRecord) -> None:
    hand = record.hand_mark(mark.result.id)
    mark.comment, mark.marker = hand.comment or "", hand.marker
    if hand.shares is not None and mark.result.id not in record.decisions.scores:
        mark.items = as_criteria(hand.shares, record.rubrics[mark.result.id])
    base = mark.score if hand.score is None else hand.score
    mark.score = None if base is None else _rounded(base + (hand.extra_credit or 0))
    if hand.score is None and record.current and record.earlier_score(mark.result.id) is not None:
        note = "This answer has changed since it was marked by hand, so that mark no longer counts."
        mark.result = replace(mark.result, notes=[*mark.result.notes, note])


def _attention(record: StudentRecord, questions: list[QuestionInfo], marks: dict[str, Mark]) -> list[str]:
    attempt, current = record.attempt, record.current
    filled_in = (not current or current.result.attention) and _staff_filled_in(record, questions, marks)
    causes = [*_doubts(record), *(current.result.attention if current and not filled_in else ())]
    if record.decisions.about("accept", record.work) or (filled_in and not current):
        causes = []
    if not current and attempt and attempt.current_files:
        causes.append(UNGRADED)
    return causes


def _off_scale(record: StudentRecord, assignment: Assignment) -> Iterator[str]:
    """On the scores that a marker typed or an override set, where they do not fit the question's points."""
    typed = [mark for mark in map(record.hand_mark, record.hand_marks) if mark.shares is None]
    given: dict[str, HandMark | Decision] = {mark.question: mark for mark in typed}
    for name, each in (given | record.decisions.scores).items():
        if not each.score or (most := assignment.all_points.get(name)) is None:
            continue
        if each.out_of and each.out_of != most:
            yield (
                f"{name} was given {each.score:g} of {each.out_of:g} by hand, but it is now out of {most:g}."
                f" Run `tdkit grade {assignment.name} --hand-scores scale`, or `keep`."
            )
        elif not 0 <= each.score <= most:
            yield f"{name} was given {each.score:g} by hand, but it is out of {most:g}."


def _doubts(record: StudentRecord) -> Iterator[str]:
    """What only staff can settle about the work that counts."""
    attempt, pinned = record.attempt, record.decisions.on("attempt")
    if record.work and not attempt:
        names = ", ".join(f"{each.origin} (attempt {n})" for n, each in enumerate(record.attempts, 1))
        yield f"There are several attempts, and their order is unknown: {names}. Choose with --attempt N."
    if not attempt:
        return
    yield from filter(None, [attempt.doubt, *([] if attempt.edits else attempt.attention)])
    if not attempt.current_files and not attempt.attention:
        yield f"{attempt.origin} holds no file to grade."
    if pinned and pinned.attempt == attempt.number:
        newer = [new for new in record.attempts if new.number > pinned.attempts_seen]
        yield from (
            f"{new.origin} came in after staff chose an attempt."
            for new in newer
            if new.files != attempt.files
        )
    for question, override in record.decisions.scores.items() if record.current else ():
        if override.score is not None and not record.has_answer_of(override.work, question):
            yield (
                f"{question} was set to {override.score:g} before this answer came in. Keep that with"
                f" `tdkit resolve --accept`, or drop it with `tdkit override --undo`."
            )


def _notes(record: StudentRecord, timed: Attempt | None) -> Iterator[str]:
    if not (attempt := record.attempt):
        return
    yield from attempt.notes
    if len(record.attempts) > 1:
        yield f"Attempt {record.attempts.index(attempt) + 1} of {len(record.attempts)} counts."
    for other in record.attempts:
        if other.meant_for and other is not attempt:
            yield f"{other.origin} is work for {other.meant_for}, and does not count."
    if attempt.zone == "?" and not attempt.time_given:
        yield "The time of handing in cannot be read."
    if timed is not attempt:
        yield "It came with no time, so it is as late as the attempt before it."
    if attempt.edits:
        yield "Staff edited or replaced the files. The originals are kept."
    typed_ids = record.current.result.typed_ids if record.current else []
    if others := typed_ids and set(typed_ids) - {
        "",
        *record.student.typeable_ids,
        *map(read_id, attempt.owners),
    }:
        yield f"The id `{min(others)}` is not known as this student's. That costs nothing."
    if attempt.seems_a_groups:
        yield "It came under another name. If that is a group's, only this member has its marks."


def _staff_filled_in(record: StudentRecord, questions: list[QuestionInfo], marks: dict[str, Mark]) -> bool:
    """The engine could not score some questions, and staff have now dealt with each."""
    left = [
        marks[question.id]
        for question in questions
        if marks[question.id].result.score is None
        and (question.kind != "written" or record.answer(question.id) == UNREAD)
    ]
    return bool(left) and all(mark.score is not None or mark.excused for mark in left)


def _that_apply(record: StudentRecord, assignment: Assignment) -> Iterator[Decision]:
    for decision in sorted(record.decisions.by_matter.values(), key=lambda decision: decision.when):
        if decision.matter == "due" and (due := due_date(record, assignment)):
            yield replace(decision, what=f"The due date was moved to {due:%Y-%m-%d %H:%M %Z}")
        elif (
            decision.matter == "excuse"
            or (decision.matter in ("zero", "accept") and decision.work == record.work)
            or (record.attempt and decision.attempt == record.attempt.number)
        ):
            yield decision


def _lateness(found: Standing, assignment: Assignment) -> tuple[float, str]:
    if not (found.timestamp and found.due):
        flagged = found.flagged_late and found.due == assignment.due
        return 0.0, "The platform marked this as late. Nothing is deducted here." if flagged else ""
    if not (days := days_late(found.timestamp, found.due, assignment)):
        return 0.0, ""
    percent = min(days * assignment.late.percent_per_day, assignment.late.max_percent)
    penalty = _rounded(found.max_score * percent / 100)
    cost = (
        f"{percent:g}% of {found.max_score:g} points is deducted" if penalty else "nothing is deducted here"
    )
    return penalty, f"Handed in {duration(found.due, found.timestamp)} late: {cost}."


def _rounded(points: float) -> float:
    """Clears the dust of binary fractions, so that every output prints the same number."""
    return round(points, 6)
