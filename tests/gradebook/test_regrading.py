"""What is graded again, what survives it, and what is said about it."""

import json
import os
import subprocess
import sys
from unittest import mock

import pytest

from tdkit.gradebook.session import grade
from tdkit.grading import grade_all
from tdkit.scaffold.assignment import create_assignment
from tests.engine.drafts import Q_HEADER, STALE_Q, Draft, write_class
from tests.gradebook.desk import NAME, real_notebook, small_kit, work
from tests.support import Kit


def test_a_mended_test_regrades_with_the_real_engine_and_says_what_changed(tmp_path):
    kit = small_kit(tmp_path / "course")
    (kit.root / "subs").mkdir()
    wrong = "def update_mean(mean, x, n):\n    return mean + (x - mean) / (n + 1)"
    (kit.root / "subs/ana.ipynb").write_bytes(real_notebook(kit))
    (kit.root / "subs/ben.ipynb").write_bytes(real_notebook(kit, update_mean=wrong, why_running=""))
    (kit.root / "subs/cy.ipynb").write_bytes(b"")
    kit.edit("autograder/hw1_mean/questions.py", "def sheet", 'print("noise")\n\n\ndef sheet')
    found = kit.grade("hw1", "subs", "--jobs", 1)
    assert [(s["status"], s["score"]) for s in found.values()] == [
        ("graded", 8),
        ("graded", 2),
        ("attention", None),
    ]
    question = found["ben"]["questions"]["update_mean"]
    assert question["mistakes"] == ["counts-one-too-many"]
    assert question["counter_examples"][0]["given"] in question["feedback"]
    assert [found[id]["questions"]["why_running"]["score"] for id in ("ana", "ben")] == [None, 0]

    kit.edit(
        "autograder/hw1_mean/test_hidden.py", "assert close(update_mean(mean, x, n),", "assert all(((1,),"
    )
    kit.edit("autograder/hw1_mean/test_hidden.py", "reference.update_mean(mean, x, n))", "))")
    assert "out of date" in kit.run("status").stdout
    printed = kit.run("grade", "hw1", "--jobs", 1).stdout
    assert "ben  2 -> 6  update_mean 0 -> 4" in printed
    assert "ana" not in printed
    assert "cy" in printed.partition("Needing attention")[2]


def test_an_old_score_is_never_current(desk):
    desk.grade(desk.folder(ana=work(words="")))
    assert desk.standing("ana").complete
    desk.mend_tests()
    assert desk.class_standing().stale
    assert not desk.standing("ana").complete
    assert "OUT OF DATE" in desk.run("show", "hw1", "ana")
    desk.grade()
    assert not desk.class_standing().stale
    assert len(desk.engine_saw) == 2


def test_only_unrepeatable_results_are_redone(desk):
    desk.grade(desk.folder(ana=work(), ben=work(repeatable=False)))
    desk.grade()
    assert [list(submission.files) for submission in desk.engine_saw[2:]] == [["ben.ipynb"]]


def test_a_hand_mark_survives_regrades_and_new_work_with_the_same_answer(desk):
    desk.grade(desk.folder(ana=work(1)))
    desk.mark("ana", 1.5, "Nearly.")
    desk.mend_tests()
    assert desk.scores() == {"ana": 4.5}
    assert desk.scores(desk.folder(ana=work(6, "It saves\nmemory. "))) == {"ana": 9.5}
    assert desk.standing("ana").marks["why_running"].comment == "Nearly."


def test_a_changed_answer_is_marked_again_and_an_old_one_gets_its_mark_back(desk):
    desk.grade(desk.folder(ana=work()))
    desk.mark("ana", 1.5, "Nearly.")
    question = desk.grade(desk.folder(ana=work(words="Something else.")))["ana"]["questions"]["why_running"]
    assert (question["score"], question["to_mark"], question["comment"]) == (None, True, "")
    assert "changed since it was marked" in question["feedback"]
    assert desk.sql("SELECT manual_score FROM grade WHERE needs_manual_grade") == [(None,)]
    desk.mark("ana", 0.5)
    assert desk.scores(desk.folder(ana="cut off")) == {"ana": None}
    assert desk.scores(desk.folder(ana=work())) == {"ana": 9.5}
    assert desk.scores(desk.folder(ana=work(words="Something else."))) == {"ana": 8.5}


def test_a_hand_mark_survives_its_question_being_switched_off_and_on(desk):
    desk.grade(desk.folder(ana=work()))
    desk.mark("ana", 1.5, "Nearly.")
    desk.edit("course.toml", "why_running = 2", "why_running = false")
    assert [(s["score"], s["max_score"]) for s in desk.grade().values()] == [(8, 8)]
    desk.edit("course.toml", "why_running = false", "why_running = 2")
    assert desk.scores() == {"ana": 9.5}
    assert desk.sql("SELECT manual_comment FROM comment WHERE manual_comment <> ''") == [("Nearly.",)]


@pytest.fixture
def halved(desk):
    desk.grade(desk.folder(ana=work(), ben=work(), cy=work()))
    desk.mark("ana", 2)
    desk.run("override", "hw1", "ben", "why_running", 2, "--reason", "Appeal")
    desk.mark("cy", 1)
    desk.edit("course.toml", "why_running = 2", "why_running = 1")
    return desk


def test_new_points_leave_hand_scores_as_they_are_but_not_final(halved):
    halved.run("release", "hw1")
    students = halved.grade(halved.folder("late", dee=work(words="")))
    assert {id: (each["score"], each["complete"]) for id, each in students.items()} == {
        "ana": (10, False),
        "ben": (10, False),
        "cy": (9, False),
        "dee": (8, True),
    }
    assert "1 of 2 by hand, but it is now out of 1" in students["cy"]["notes"][0]


def test_a_score_given_on_the_new_points_is_not_scaled(halved):
    halved.run("override", "hw1", "ben", "why_running", 0.75, "--reason", "Appeal")
    halved.grade()
    halved.mark("cy", 0.25)
    assert [each.complete for each in halved.class_standing().students] == [False, True, True]
    assert halved.scores("--hand-scores", "scale") == {"ana": 9, "ben": 8.75, "cy": 8.25}


def test_new_points_are_noticed_after_a_question_was_switched_off(halved):
    halved.edit("course.toml", "why_running = 1", "why_running = false")
    assert all(each["complete"] for each in halved.grade().values())
    halved.edit("course.toml", "why_running = false", "why_running = 4")
    assert not any(each["complete"] for each in halved.grade().values())
    assert halved.scores("--hand-scores", "scale") == {"ana": 12, "ben": 12, "cy": 10}


def test_hand_scores_are_scaled_once(halved):
    for _ in range(2):
        halved.run("grade", "hw1", "--hand-scores", "scale")
        assert halved.scores() == {"ana": 9, "ben": 9, "cy": 8.5}
    assert "was set to 1 " in halved.run("show", "hw1", "ben")
    assert sorted(halved.sql("SELECT manual_score FROM grade WHERE manual_score > 0")) == [(0.5,), (1,)]


def test_a_hand_score_that_is_kept_above_the_new_points_needs_attention(desk, halved):
    desk.run("grade", "hw1", "--hand-scores", "keep")
    found = desk.class_standing().students
    assert [(s.status, s.complete) for s in found] == [("attention", False)] * 2 + [("graded", True)]
    assert "out of 1" in found[1].attention[0]


def test_a_new_late_policy_and_a_lapsed_zero_are_listed_as_changes(desk):
    desk.enrol("ana", "ben")
    desk.collect("ana", work(), "2027-02-01 10:00:00.000000")
    desk.grade()
    desk.run("override", "hw1", "--zero-missing", "--reason", "Nothing came")
    desk.set("due = 2027-01-31\nlate = { percent_per_day = 10 }")
    printed = desk.run("grade", "hw1", desk.folder(ben=work()))
    assert "ana  8 -> 7  late penalty 0 -> 1" in printed and "ben  0 -> 8" in printed
    assert "changed" not in desk.run("grade", "hw1")


def test_after_ctrl_c_status_asks_for_another_run_and_not_for_decisions(desk):
    with mock.patch.object(desk, "grade_all", side_effect=KeyboardInterrupt):
        assert "same command" in desk.run("grade", "hw1", desk.folder(ana=work()), ok=False)
    printed = desk.run("status", "hw1")
    assert "1 not graded yet" in printed and "resolve" not in printed


def test_a_new_seed_is_fine_only_with_a_new_release_and_no_work(desk):
    desk.run("release", "hw1")
    desk.edit("course.toml", "seed = 1", "seed = 2")
    refusal = desk.run("grade", "hw1", desk.folder(ana=work()), ok=False)
    assert "seed = 1" in refusal and "tdkit release" in refusal
    desk.run("release", "hw1")
    desk.grade("subs")
    desk.edit("course.toml", "seed = 2", "seed = 3")
    for command in ("grade", "release"):
        refusal = desk.run(command, "hw1", ok=False)
        assert "seed = 2" in refusal and "new term" in refusal
    desk.term.rename(desk.root / "last-term")
    assert desk.scores("subs") == {"ana": 8}


def test_odd_characters_are_stored_and_never_reach_the_terminal(desk):
    odd = "\ud800 \x00 \x1b[2J [bold]é🙂"
    desk.grade(desk.folder(ana=work(1, odd, notes=[odd], attention=[odd])))
    assert desk.standing("ana").marks["why_running"].result.answer == odd.replace("\ud800", "?")
    for command in (["grade", "hw1"], ["status", "hw1"], ["show", "hw1", "ana"]):
        assert "? \ufffd \ufffd[2J [bold]é🙂" in desk.run(*command)
    assert json.loads((desk.term / "autograded/ana" / NAME / f"{NAME}.ipynb").read_bytes())["cells"]


def test_status_counts_each_kind(desk):
    assert "not released" in desk.run("status")
    assert not desk.term.exists()
    desk.enrol("ana", "ben", "cy", "dee")
    desk.grade(desk.folder(ana=work(), ben=work(words=""), cy="cut off", zed=work()))
    lines = desk.run("status", "hw1").splitlines()
    assert lines[1].split() == [NAME, "3", "1", "2", "1", "1"]
    assert lines[-1] == "Missing: dee"


def test_a_terminal_gets_a_progress_bar_that_stays_out_of_the_json(tmp_path):
    kit = small_kit(tmp_path / "course")
    (kit.root / "ana.ipynb").write_bytes(real_notebook(kit))
    screen, terminal = os.openpty()
    command = [sys.executable, "-P", "-m", "tdkit", "grade", "hw1", "ana.ipynb", "--json"]
    environment = os.environ | {"TERM": "xterm"}
    output = subprocess.check_output(command, cwd=kit.root, stderr=terminal, env=environment, timeout=120)
    assert json.loads(output)["students"][0]["score"] == 8
    assert b"1/1" in os.read(screen, 65_536)
    for descriptor in (screen, terminal):
        os.close(descriptor)


def test_only_the_question_whose_test_changed_is_graded_again_with_the_same_outcome(tmp_path):
    calling = (
        Q_HEADER + "    sarsa_update(Q, s, a, r, s_next, terminal or max(Q[s_next]), terminal, alpha, gamma)"
    )
    students = {
        "stale": Draft().answer("q_update", STALE_Q).blank("td0_update"),
        "calling": Draft().answer("q_update", calling),
        "right": Draft(),
    }
    folder = write_class(tmp_path / "class", students)
    regraded, afresh = Kit.copy_to(tmp_path / "regraded"), Kit.copy_to(tmp_path / "afresh")
    regraded.grade("hw1", folder)
    for kit in (regraded, afresh):
        with open(kit.root / "autograder/hw1_updates/test_hidden.py", "a") as tests:
            tests.write("\n\ndef test_more(q_update):\n    q_update({0: {0: 1}}, 0, 0, 1, 1, True, 1, 1)\n")
    with mock.patch("tdkit.grading.grade_all", wraps=grade_all) as engine:
        grade(regraded.course.assignment("hw1"), [])
    assert {submission.only for submission in engine.call_args.args[1]} == {("q_update",)}
    assert regraded.grade("hw1") == afresh.grade("hw1", folder)


def test_a_renamed_assignment_is_pointed_out(desk):
    desk.grade(desk.folder(ana=work()))
    settings = desk.root / "course.toml"
    settings.write_text(settings.read_text().replace(NAME, "hw1-average"))
    for command in (["status"], ["grade", "hw1"], ["show", "hw1", "ana"], ["export", "hw1", "-o", "m.csv"]):
        assert f"rename it back to {NAME}" in desk.run(*command, ok=command == ["status"])


def test_a_new_seed_is_refused_everywhere_while_any_work_is_in(desk):
    create_assignment(desk.kit.course, "hw2-other")
    desk.grade(desk.folder(ana=work()))
    desk.edit("course.toml", "seed = 1", "seed = 2")
    for command in ("release hw2", "grade hw2 subs", "gradescope hw1 -o a.zip", "gradescope hw2 -o a.zip"):
        assert "Put back `seed = 1`" in desk.run(*command.split(), ok=False)
