"""`tdkit import`, on nbgrader's own example and on a made-up otter master."""

import importlib.util
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tdkit.importing import from_nbgrader
from tdkit.importing.names import free_names
from tdkit.importing.parts import statements_of
from tdkit.importing.pytests import title_of, without_nose
from tests.engine.drafts import Draft, cell, handouts, write_class
from tests.support import Kit

GUIDE = Path(importlib.util.find_spec("nbgrader").origin).parent / "docs/source/user_guide"
SLIP = """def squares(n):
    if nn < 1:
        raise ValueError
    return [i**2 for i in range(1, n + 1)]"""
MASTER = [
    ("# ASSIGNMENT CONFIG\ngenerate: true", "raw"),
    "%matplotlib inline\nrewards = [int(line) for line in open('rewards.txt')]",
    ("# BEGIN QUESTION\nname: q1\npoints: 4", "raw"),
    ("Add up the rewards, as ${{r}}$.", "markdown"),
    ("# BEGIN SOLUTION", "raw"),
    "total = sum(rewards) # SOLUTION",
    ("# END SOLUTION", "raw"),
    ("# BEGIN TESTS", "raw"),
    ("total > 0", "code", "True"),
    ("# HIDDEN\ntotal + 4000", "code", "4012"),
    '""" # BEGIN TEST CONFIG\npoints: 1\nhidden: true\n""" # END TEST CONFIG\n'
    "def test_kind(total):\n    assert isinstance(total, int)\n\ntest_kind(total)  # IGNORE",
    ("# HIDDEN\ntotal", "code", "13"),
    ("# END TESTS", "raw"),
    ("# END QUESTION", "raw"),
    "total = None",
    ("# BEGIN QUESTION\nname: why\nmanual: true\npoints: 3", "raw"),
    ("Why?", "markdown"),
    ("# BEGIN SOLUTION", "raw"),
    ("**SOLUTION:** Because nothing is discounted here.", "markdown"),
    ("# END SOLUTION", "raw"),
    ("# END QUESTION", "raw"),
]


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    return Kit.copy_to(tmp_path_factory.mktemp("import") / "course")


def test_ps1_gives_nbgraders_students_the_marks_that_nbgrader_gives(kit):
    printed = kit.run("import", GUIDE / "source/ps1/problem1.ipynb", "--name", "ps1").stdout
    assert "Carried over 4 of 4 tests" in printed and "earns 3 of 3" in printed
    work = {
        name: (GUIDE / f"submitted/{name}/ps1/problem1.ipynb").read_bytes()
        for name in ("bitdiddle", "hacker")
    }
    blank = handouts("ps1", kit.root)[0]
    tasks = {
        "coder": Draft(blank).answer("written_18", "assert sum(range(11)) == 55"),
        "writer": Draft(blank).after("written_18", "The sum is n(n + 1) / 2.", kind="markdown"),
        "idler": Draft(blank),
    }
    work["slip"] = Draft(blank).answer("squares", SLIP)
    graded = kit.grade("ps1", write_class(kit.root.parent / "ps1", work | tasks))
    assert [graded[name]["questions"]["written_18"]["score"] for name in tasks] == [None, None, 0]
    scores = {
        name: [graded[name]["questions"][q]["score"] for q in ("squares", "sum_of_squares")] for name in work
    }
    assert kit.course.settings.slip_credit > 0
    assert scores == {"bitdiddle": [1, 0.5], "hacker": [2, 1], "slip": [0, 0]}
    assert graded["bitdiddle"]["questions"]["squares"]["counter_examples"]
    # The header and the test cells of nbgrader's handout are not the student's words.
    shown = kit.run("show", "ps1", "hacker").stdout
    assert "Answer: $\\sum" in shown and "restart the kernel" not in shown and "Check that" not in shown
    assert "jupyter.png" not in shown
    assert graded["bitdiddle"]["questions"]["sum_of_squares_application"]["score"] == 0

    # Its task has no model answer, which must not fail Gradescope's build.
    kit.run("gradescope", "ps1", "-o", "ps1.zip")
    zipfile.ZipFile(kit.root / "ps1.zip").extractall(source := kit.root.parent / "source")
    subprocess.run([sys.executable, "-m", "tdkit.gradescope", source, "--reference"], check=True)

    before = (kit.root / "course.toml").read_bytes()
    again = kit.run("import", GUIDE / "source/ps1/problem2.ipynb", "--name", "ps1", ok=False)
    assert "already has" in again.stderr and (kit.root / "course.toml").read_bytes() == before


def test_an_otter_master_keeps_its_points_and_its_secrets_and_names_the_test_left_out(kit, tmp_path):
    cells = []
    for each in MASTER:
        source, kind, *shown = (each, "code") if isinstance(each, str) else each
        outputs = [{"execution_count": 1, "data": {"text/plain": text}} for text in shown]
        cells.append(cell(source, kind) | {"outputs": outputs})
    (tmp_path / "master.ipynb").write_text(json.dumps({"cells": cells}))
    (tmp_path / "rewards.txt").write_text("5\n7\n")

    printed = kit.run("import", tmp_path / "master.ipynb", "--name", "lab").stdout
    assert "Not carried over: q1_4 (cell 12, 1 points): the reference fails" in printed
    assert kit.course.assignment("lab").points == {"q1": 3, "why": 3} and "earns 3 of 3" in printed
    kit.run("release", "lab")
    handout = kit.course.assignment("lab").handout.read_text()
    assert "total = ..." in handout and "sum(rewards)" not in handout and "discounted" not in handout
    assert "4012" not in (kit.root / "autograder/lab/test_visible.py").read_text()
    wrong = Draft(handouts("lab", kit.root)[1]).answer("q1", "total = max(rewards)")
    assert (
        kit.grade("lab", write_class(tmp_path / "class", {"ann": wrong}))["ann"]["questions"]["q1"]["score"]
        == 2
    )


def test_otters_all_or_nothing_question_earns_no_part(kit, tmp_path):
    cells = [
        cell("# BEGIN QUESTION\nname: q1\npoints: 4\nall_or_nothing: true", "raw"),
        cell("total = 5 + 7 # SOLUTION"),
        cell("# BEGIN TESTS", "raw"),
        cell("assert total > 0"),
        cell("# HIDDEN\nassert total == 12"),
        cell("# END TESTS", "raw"),
        cell("# END QUESTION", "raw"),
    ]
    (tmp_path / "master.ipynb").write_text(json.dumps({"cells": cells}))
    assert "earns 4 of 4" in kit.run("import", tmp_path / "master.ipynb", "--name", "whole").stdout
    visible = (kit.root / "autograder/whole/test_visible.py").read_text()
    assert "total > 0" in visible and "12" not in visible
    wrong = Draft(handouts("whole", kit.root)[1]).answer("q1", "total = 7")
    assert kit.grade("whole", write_class(tmp_path / "class", {"ann": wrong}))["ann"]["score"] == 0


def nbgraders(source, shown="", **about):
    outputs = [{"execution_count": 1, "data": {"text/plain": shown}}] if shown else []
    return cell(source) | {"metadata": {"nbgrader": about}, "outputs": outputs}


@pytest.mark.parametrize(
    ("ending", "shown", "is_a_score"),
    [
        ("score = 2 * (double(2) == 4)\nscore", "", True),
        ("def check():\n    earned = int(double(2) == 4)\n    return earned\ncheck()", "", True),
        ("sum([double(2) == 4, double(3) == 6])", "2", True),
        ("table = [double(2)]\ntable", "[4]", False),
        ("def check():\n    assert double(2) == 4\n    return True\ncheck()", "", False),
        ("assert double(2) == 4", "", False),
    ],
)
def test_nbgraders_partial_credit_is_told_from_a_test(ending, shown, is_a_score):
    [test] = from_nbgrader.read([nbgraders(ending, shown, grade=True, points=2)])
    assert ("partial credit" in test.problem) == is_a_score


def test_a_question_with_only_partial_credit_keeps_its_points_and_is_marked_by_hand(kit, tmp_path):
    answer = "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    test = nbgraders("score = (double(0) == 0) + (double(3) == 6)\nscore", grade=True, points=2)
    (tmp_path / "a.ipynb").write_text(json.dumps({"cells": [nbgraders(answer, solution=True), test]}))
    printed = kit.run("import", tmp_path / "a.ipynb", "--name", "part").stdout
    assert "partial credit" in printed and "double_by_hand: 2, marked by hand" in printed


def test_a_tests_own_variables_are_not_sought_in_the_notebook():
    code = (
        "for i in xs:\n    y = [j * k for j in i]\n    n += y\ntry:\n    z = z0\nexcept E as e:\n    f(e, z)"
    )
    assert set(free_names(statements_of(code))) == {"xs", "k", "n", "z0", "E", "f"}


def test_a_lost_criterion_is_not_named_after_its_public_line_alone():
    titles = [title_of("assert f(1) == 2", is_all=is_all) for is_all in (True, False)]
    assert titles == ["f(1) == 2", "f(1) == 2, and hidden checks"]


def test_noses_assertions_work_without_nose():
    names = {}
    exec(without_nose("from nose.tools import assert_equal, assert_almost_equal as near"), names)
    names["near"](1, 1 + 1e-9)
    with pytest.raises(AssertionError):
        names["assert_equal"](1, 2)
