"""Tests as instructors write them, with shared objects and all, mark every student alike."""

import json

import pytest

from tests.engine.drafts import Draft, cell, handouts, said, write_class
from tests.support import Kit

REFERENCE = {
    "total": "def total(xs):\n    return sum(xs)",
    "sort_in": "def sort_in(xs):\n    xs.sort()",
    "invert": "import numpy as np\ndef invert(matrix):\n    return np.linalg.inv(matrix)",
    "warn": "import warnings\ndef warn():\n    warnings.warn('mind')",
}
TESTS = """
import numpy as np
import pytest

SHARED = [1, 2, 6]

def test_total(total):
    assert total(SHARED) == 9

@pytest.mark.parametrize("xs", [[3, 1, 2]])
def test_sorts(sort_in, xs):
    sort_in(xs)
    assert xs.pop() == 3

class TestSingular:
    def test_it(self, invert):
        with pytest.raises(np.linalg.LinAlgError):
            invert(np.zeros((2, 2)))

class TestRegular:
    def test_it(self, invert):
        assert invert(matrix=np.eye(2) * 2) == pytest.approx(np.eye(2) / 2)

def test_warns(warn):
    with pytest.warns(UserWarning):
        warn()

def test_takes_no_question():
    assert SHARED
"""
WRONG = (
    "def total(xs):\n    xs.clear()",
    "def sort_in(xs):\n    return sorted(xs)",
    "import numpy as np\ndef invert(matrix):\n    return np.linalg.pinv(matrix)",
)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    kit = Kit.copy_to(tmp_path_factory.mktemp("ordinary") / "course")
    stubs = [cell(f"def {name}(*args):\n    raise NotImplementedError") for name in (*REFERENCE, "forgotten")]
    files = {
        "assignments/own/own.ipynb": json.dumps({"cells": stubs}),
        "solutions/own.py": "\n\n".join(REFERENCE.values()),
        "autograder/own/__init__.py": "",
        "autograder/own/test_hidden.py": TESTS,
        "course.toml": "seed = 1\n[assignments.own.points]\n"
        + "".join(f"{name} = 2\n" for name in REFERENCE),
    }
    for name, text in files.items():
        (kit.root / name).parent.mkdir(exist_ok=True)
        (kit.root / name).write_text(text)
    return kit


@pytest.fixture(scope="module")
def graded(course):
    solved = handouts("own", course.root)[1]
    students = {f"s{n}": Draft(solved).at_end(f"# {n}", *(WRONG if n % 2 else ())) for n in range(6)}
    return course.grade("own", write_class(course.root.parent / "class", students), "--jobs", "1")


def test_no_answer_changes_anothers_marks(graded):
    for number in range(6):
        marks = graded[f"s{number}"]["questions"]
        assert [marks[name]["score"] for name in ("total", "sort_in", "invert")] == (
            [0, 0, 1] if number % 2 else [2, 2, 2]
        )


def test_a_test_that_cannot_pass_in_the_sandbox_is_our_fault(graded):
    assert graded["s0"]["questions"]["warn"]["score"] is None
    assert "in the sandbox the reference itself fails warns" in said(graded["s0"])


def test_verify_names_what_marks_nothing(course):
    printed = course.run("verify", ok=False).stdout
    assert "forgotten: course.toml gives it no points" in printed
    assert "test_takes_no_question: it takes no question" in printed
