"""A question's points have changed under scores that people gave. Staff say whether those follow."""

from msgspec.structs import replace

from tdkit.course import Assignment
from tdkit.course.loading import load_materials
from tdkit.gradebook.assignment_book import AssignmentBook
from tdkit.gradebook.gradebook import open_gradebook
from tdkit.gradebook.term import one_run_at_a_time

_SCALE_MARKS = """
UPDATE tdkit_mark SET score = round(score * ?1, 6), extra_credit = round(extra_credit * ?1, 6)
WHERE assignment = ?2 AND question = ?3
"""


def take_new_points(assignment: Assignment, *, scale: bool) -> dict[str, tuple[float, float]]:
    """Returns those questions' old points and new."""
    questions = [each.info for each in load_materials(assignment).questions.values()]
    course = assignment.course
    with open_gradebook(course) as gradebook, one_run_at_a_time(course), gradebook.transaction():
        book = gradebook.recorded_book(assignment)
        book.check_seed()
        changed = book.new_points()
        for question, (old, new) in changed.items() if scale else ():
            _scale(book, question, new / old)
        book.record_questions(questions, new_points_agreed=True)
    return changed


def _scale(book: AssignmentBook, question: str, factor: float) -> None:
    book.db.execute(_SCALE_MARKS, [factor, book.assignment.name, question])
    if items := book.stored_rubrics().get(question):
        book.save_rubric(question, [replace(item, points=item.points * factor) for item in items])
    for record in book.records():
        if (override := record.decisions.scores.get(question)) and override.score:
            score = round(override.score * factor, 6)
            what = f"The score for {question} was set to {score:g}"
            book.save_decision(record.student.id, replace(override, score=score, what=what))
