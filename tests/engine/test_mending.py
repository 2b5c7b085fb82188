"""The search for a mend, with a judge that runs the code here."""

import copy

import pytest

from tdkit.mending.code import Code
from tdkit.mending.describing import describe
from tdkit.mending.search import RIGHT, find_mend
from tdkit.results import Excerpt
from tdkit.sandbox.calls import bounded

REFERENCE = "def f(xs):\n    return sum(x * x for x in xs)"
CASES = [[], [2], [1, 3], [3, -1, 4]]


class Judge:
    def grades(self, source, cases=None):
        return [self.grade(source, CASES[case]) for case in cases or range(len(CASES))]

    def passes_the_tests(self, source):
        return min(self.grades(source)) == RIGHT

    def grade(self, source, xs):
        names = {"print": id}
        try:
            exec(source, names)
            result = bounded(names["f"], 200)(copy.copy(xs))
        except Exception:
            return 0
        return RIGHT if result == sum(x * x for x in xs) else 10


def told(*body, above=""):
    text = f"{above}def f(xs):\n" + "\n".join(f"    {line}" for line in body)
    mended = find_mend(Code.of(text), "f", [REFERENCE], Judge())
    assert not mended or Judge().passes_the_tests(mended.text)
    return mended and {
        fault.line: fault.advice for fault in describe([Excerpt(1, 1, text)], "f", mended).faults
    }


@pytest.mark.parametrize(
    ("body", "faults"),
    [
        (
            ["t = 1", "for x in xs:", "    t += x * x", "return t"],
            {2: "needs another constant, or is out by one"},
        ),
        (["t = 0", "for x in xs:", "    t = x * x", "return t"], {4: "needs another operator"}),
        (["t = 0", "for x in xs:", "    t += x * x", "    return t"], {5: "has the wrong indentation"}),
        (["for x in xs:", "    t += x * x", "return t"], {1: "needs a new line after it"}),
        (
            ["return sum(x * x for x in xs) + 1"],
            {2: "needs another constant, or is out by one"},
        ),
        (["return len(xs)"], {2: "needs to be written differently"}),
    ],
)
def test_the_line_and_the_sort_of_change_are_told(body, faults):
    assert told(*body) == faults


def test_two_slips_give_two_lines():
    assert told("t = 0", "for x in xs:", "    t -= x * x", "print(t)").keys() == {4, 5}


def test_pasting_in_the_answer_is_no_mend():
    muddle = [
        "t = 7",
        "for x in xs:",
        "    t = t * 3 + 1",
        "    t = t // 2",
        "    t = t ** 2 % 11",
        "print(t)",
    ]
    assert told(*muddle, "return t * 5") is None


def test_a_fault_in_a_helper_is_not_put_on_its_caller():
    helper = "def square(x):\n    return x + x\n"
    assert told("return sum(square(x) for x in xs)", above=helper) == {2: "needs another operator"}


def test_a_helper_past_mending_is_blamed_where_it_is_called():
    helper = "def square(y):\n    return len(str(y).zfill(9).split('1'))\n"
    assert "calls a function of yours" in told("return sum(square(x) for x in xs)", above=helper)[4]
