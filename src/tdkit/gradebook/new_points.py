"""A question's points have changed under scores that people gave. Staff say whether those follow."""

from msgspec.structs import replace

from tdkit.course import Assignment
from tdkit.course.loading import load_materials
from tdkit.gradebook.gradebook import open_gradebook
from tdkit.gradebook.term import one_run_at_a_time

_SETTLE_MARKS = """
UPDATE tdkit_mark SET score = round(score * ?1, 6), extra_credit = round(extra_credit * ?1, 6), out_of = NULL
WHERE assignment = ?2 AND question = ?3 AND out_of = ?4
"""


def settle_hand_scores(assignment: Assignment, *, scale: bool) -> None:
    """Puts each on its question's present points: in proportion, or as it is."""
    questions = [each.info for each in load_materials(assignment).questions.values()]
    course, name, points = assignment.course, assignment.name, assignment.all_points
    with open_gradebook(course) as gradebook, one_run_at_a_time(course), gradebook.transaction():
        book = gradebook.recorded_book(assignment)
        book.check_seed()
        book.record_questions(questions)
        query = "SELECT DISTINCT question, out_of FROM tdkit_mark WHERE assignment = ? AND out_of > 0"
        for question, old in book.db.execute(query, [name]).fetchall():
            if question in points:
                book.db.execute(_SETTLE_MARKS, [points[question] / old if scale else 1, name, question, old])
        for record in book.records():
            for question, given in record.decisions.scores.items():
                if (
                    given.score
                    and given.out_of
                    and (new := points.get(question, given.out_of)) != given.out_of
                ):
                    score = round(given.score * new / given.out_of, 6) if scale else given.score
                    what = f"The score for {question} was set to {score:g}"
                    book.save_decision(record.student.id, replace(given, score=score, out_of=new, what=what))
