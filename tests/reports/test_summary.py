import pytest

from tdkit.cli.feedback import say_top
from tdkit.reports.class_page import class_page
from tdkit.reports.summary import summarise
from tdkit.results import Mistake, QuestionResult
from tdkit.standings import Mark
from tests.reports import made_up
from tests.reports.made_up import code_mark, stale_row_mark, standing


def test_the_spread_counts_only_students_with_a_settled_grade():
    report = made_up.small_class()
    report.students += [made_up.missing("zero", score=0), standing("away", excused=True)]
    spread = summarise(report).spread
    assert (spread.students, spread.incomplete, spread.lowest, spread.highest) == (6, 5, 0.61, 1)
    assert spread.median == pytest.approx(0.76)
    assert spread.bands == [0, 0, 0, 0, 0, 0, 2, 3, 0, 1]


def test_an_unmarked_answer_does_not_lower_a_questions_mean():
    code, *_, essay = summarise(made_up.small_class()).difficulties
    assert (code.full, code.part, code.zero, code.unmarked) == (1, 5, 0, 1)
    assert code.mean == pytest.approx((28 + 28 + 31 + 34 + 34 + 40) / 6 / 40)
    assert (essay.mean, essay.zero, essay.unmarked) == (None, 0, 6)


def test_mistakes_rank_by_students_and_not_by_answers():
    twice = standing("a", stale_row_mark(), stale_row_mark("sarsa_update"))
    others = [standing(id, code_mark(lost=1, mistakes=[made_up.NO_DISCOUNT])) for id in "bc"]
    groups = summarise(made_up.class_of(twice, *others)).mistakes
    assert [(group.mistake.id, group.students) for group in groups] == [
        ("no-discount", 2),
        ("stale-terminal-row", 1),
    ]


def test_a_mistakes_example_comes_from_an_answer_with_that_mistake_alone():
    both = code_mark(lost=9, mistakes=[made_up.NO_DISCOUNT, made_up.STALE_ROW], examples=[made_up.EXAMPLE])
    groups = summarise(made_up.class_of(standing("a", both), standing("b", stale_row_mark()))).mistakes
    assert [group.example for group in groups] == [made_up.EXAMPLE, None]


def test_undiagnosed_groups_split_by_question_and_behaviour_and_leave_out_what_carries_over():
    students = [
        standing("a", code_mark(lost=1, behaviour="x"), code_mark("sarsa_update", 1, behaviour="x")),
        standing(
            "b", code_mark(lost=1, behaviour="x"), code_mark("sarsa_update", 1, inherited_from="q_update")
        ),
        standing("c", code_mark(lost=1, behaviour="y")),
    ]
    groups = summarise(made_up.class_of(*students)).undiagnosed
    assert [[case.standing.student.id for case in group.cases] for group in groups] == [
        ["a", "b"],
        ["c"],
        ["a"],
    ]


def test_the_terminal_gets_the_top_of_the_report(capsys):
    say_top(summarise(made_up.small_class()))
    assert capsys.readouterr().out.splitlines() == [
        "hw1-updates: 7 handed in, 1 missing, 5 written answers to mark",
        "Marks so far: lowest 61%, median 76%, highest 100%",
        "",
        "Needs attention",
        "  hw1-updates.ipynb  Its name tells no student apart.",
        "  s11                The file is empty.",
        "",
        "Ideas to reteach, each with its commonest mistake",
        "  Terminal states  2 students  Uses the stale terminal row",
        "  Returns          1 student   No discount",
        "",
        "Hardest questions",
        "  q_update      mean 81%",
        "  by_hand       mean 83%",
        "  sarsa_update  mean 94%",
    ]


def test_many_rare_slips_on_one_idea_outrank_a_common_one():
    slips = [Mistake(f"slip-{n}", "", "", "Returns") for n in range(3)]
    students = [standing(f"r{n}", code_mark(lost=1, mistakes=slips[n : n + 2])) for n in range(3)]
    students += [standing(id, stale_row_mark()) for id in "ab"]
    ideas = summarise(made_up.class_of(*students)).ideas
    assert [(i.name, i.students, len(i.mistakes)) for i in ideas] == [
        ("Returns", 3, 3),
        ("Terminal states", 2, 1),
    ]


def test_struggling_is_a_low_share_or_a_blank_function_and_never_lateness_or_an_unmarked_essay(tab):
    def blank(question, points):
        return Mark(QuestionResult(question, 0, points, answered=False), 0)

    report = made_up.class_of(
        standing("late", late_penalty=60),
        standing("one-blank", blank("sarsa_update", 35), made_up.essay_mark(score=15)),
        standing(
            "low",
            code_mark(lost=12),
            code_mark("sarsa_update", 12),
            made_up.number_mark("7"),
            made_up.essay_mark(score=0),
        ),
        made_up.unreadable("broken"),
        made_up.missing("away", score=0),
    )
    page = tab.show(class_page(summarise(report), {}))
    assert [" ".join(row.split()) for row in page.locator("#struggling li").all_inner_texts()] == [
        "low 51% of the points that are marked.",
        "one-blank 65% of the points that are marked. No answer for sarsa_update.",
    ]
