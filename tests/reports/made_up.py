"""Records of a made-up class, as the gradebook would give them."""

from datetime import UTC, datetime

from tdkit.results import (
    CounterExample,
    CriterionResult,
    Diagnosis,
    ErrorSite,
    Excerpt,
    Mistake,
    QuestionInfo,
    QuestionResult,
)
from tdkit.roster.student import Student
from tdkit.standings import ClassStanding, Mark, Standing, Stray

QUESTIONS = [
    QuestionInfo("q_update", "code", "Q-learning's update", 40, "Write `q_update`."),
    QuestionInfo("sarsa_update", "code", "SARSA's update", 35, "Write `sarsa_update`."),
    QuestionInfo("by_hand", "number", "A terminal step by hand", 10, r"With $\alpha = 0.2$, what is $Q$?"),
    QuestionInfo("essay", "written", "Two targets", 15, "Compare them.", ("SECRET RUBRIC",), "SECRET GUIDE"),
]
STALE_ROW = Mistake(
    "stale-terminal-row",
    "Your update bootstraps past the end of the episode.",
    r"Nothing follows a terminal step, so the target has no $\gamma \max_{a'} Q(s', a')$ in it.",
    "Terminal states",
    "Uses the stale terminal row",
)
NO_DISCOUNT = Mistake(
    "no-discount", "You leave out `gamma`.", "Later is worth less.", "Returns", "No discount"
)
EXAMPLE = CounterExample(
    "entry 4, reward 5 and a leftover 3 in the exit row",
    "gives 4.925",
    "be 4.25",
    ("target = 5", "4 + 0.25 × (5 − 4) = 4.25"),
    ("target = 5 + 0.9 × 3 = 7.7", "4 + 0.25 × (7.7 − 4) = 4.925"),
    'Q = {"aisle": {"forward": 4}, "exit": {"stay": 3}}\n'
    'q_update(Q, "aisle", "forward", 5, "exit", True, 0.25, 0.9)',
)
CODE = '''def q_update(Q, s, a, r, s_next, terminal, alpha, gamma):
    """Moves Q[s][a] toward the target.

    Changes one entry in place.
    """
    target = r + gamma * max(Q[s_next].values())  # best next value
    Q[s][a] += alpha * (target - Q[s][a])'''
KEY_ERROR = ErrorSite("KeyError", "'exit'", 12, 6, "target = r + gamma * max(Q[s_next].values())")


def code_mark(question="q_update", lost=0, source=CODE, **diagnosis):
    most = next(q.max_score for q in QUESTIONS if q.id == question)
    criteria = [
        CriterionResult("ordinary", "An ordinary step", most - 12, most - 12),
        CriterionResult("terminal", "A terminal step", 12 - lost, 12),
    ]
    found = Diagnosis(**diagnosis) if diagnosis else None
    code = [Excerpt(12, 1, source)]
    return Mark(
        QuestionResult(question, most - lost, most, code=code, criteria=criteria, diagnosis=found),
        most - lost,
    )


def stale_row_mark(question="q_update", **more):
    return code_mark(question, 12, mistakes=[STALE_ROW], examples=[EXAMPLE], **more)


def number_mark(answer="2.0"):
    score = 10 if answer == "2.0" else 0
    return Mark(QuestionResult("by_hand", score, 10, answer=answer), score)


def essay_mark(answer="They answer *different* questions.", score=None, **more):
    return Mark(QuestionResult("essay", None, 15, answer=answer), score, to_mark=score is None, **more)


def standing(id="s001", *marks, name="", section="", late_penalty=0.0, **more):
    """Right answers and an unmarked essay, but for the marks given."""
    usual = [code_mark(), code_mark("sarsa_update"), number_mark(), essay_mark()]
    by_question = {mark.result.id: mark for mark in [*usual, *marks]}
    known = [mark.score for mark in by_question.values() if mark.score is not None]
    fields = {
        "status": "graded",
        "score": sum(known) - late_penalty if known else None,
        "max_score": sum(mark.result.max_score for mark in by_question.values() if not mark.excused),
        "complete": all(mark.score is not None or mark.excused for mark in by_question.values()),
        "timestamp": datetime(2027, 2, 1, 16, 5, tzinfo=UTC),
        "notebook": "hw1-updates.ipynb",
    }
    student = Student(id, name, section=section)
    return Standing(student, marks=by_question, late_penalty=late_penalty, **fields | more)


def no_marks():
    return [Mark(QuestionResult(q.id, None, q.max_score, answered=False), None) for q in QUESTIONS]


def unreadable(id, reason="The file is empty.", **more):
    return standing(id, *no_marks(), status="attention", attention=[reason], **more)


def missing(id, score=None, section="", **more):
    return Standing(
        Student(id, section=section),
        "missing",
        {m.result.id: m for m in no_marks()},
        score,
        100,
        score is not None,
        **more,
    )


def class_of(*students, **more):
    return ClassStanding(
        "hw1-updates", "One step at a time", "TD learning", QUESTIONS, list(students), **more
    )


def small_class():
    odd = {"lost": 6, "when": "It goes wrong only when the reward is negative."}
    return class_of(
        standing("s1", stale_row_mark(error=KEY_ERROR), name="Zoé Sample", section="Lab A"),
        standing("s2", stale_row_mark(), stale_row_mark("sarsa_update"), name="Bo Sample", section="Lab B"),
        standing("s3", code_mark(lost=9, mistakes=[NO_DISCOUNT]), number_mark("7"), section="Lab A"),
        standing("s4", code_mark(behaviour="b1", source="def q_update(): one", **odd), section="Lab B"),
        standing("s5", code_mark(behaviour="b1", source="def q_update(): two", **odd), section="Lab B"),
        standing("s10", essay_mark(score=15), section="Lab A"),
        unreadable("s11", section="Lab B"),
        missing("s12", section="Lab A"),
        strays=[Stray("hw1-updates.ipynb", "Its name tells no student apart.")],
    )
