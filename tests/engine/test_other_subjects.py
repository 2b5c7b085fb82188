"""Questions on text and on numerical methods, with only a reference and tests."""

import json

import pytest

from tests.engine.own import own_course, stub, write_cells

RIGHT = {
    "area": "def area(f, a, b):\n    return (b - a) * sum([f(a), f(b)]) / 2",
    "runs": "def runs(word):\n    return [(letter, word.count(letter)) for letter in sorted(set(word))]",
    "Index": """class Index:
    def __init__(self):
        self.lines = []

    def add(self, line):
        self.lines.append(line.split())

    def find(self, word):
        return [at for at, words in enumerate(self.lines) if word in words]""",
}
TESTS = """
import math

def test_straight(area):
    assert area(lambda x: 3 * x + 1, 1, 5) == 40

def test_curved(area):
    assert abs(area(math.exp, 0, 1) - (1 + math.e) / 2) < 1e-9

def test_runs(runs):
    assert runs("banana") == [("a", 3), ("b", 1), ("n", 2)]
    assert runs("otto") == [("o", 2), ("t", 2)]

def test_index(Index):
    index = Index()
    index.add("herons")
    index.add("a heron")
    assert index.find("heron") == [1]
"""
STUDENTS = {
    "midpoint": [RIGHT["area"].replace("sum([f(a), f(b)]) / 2", "f((a + b) / 2)")],
    "doubled": [RIGHT["area"].replace(" / 2", "")],
    "lists": [RIGHT["runs"].replace("(letter, word.count(letter))", "[letter, word.count(letter)]")],
    "substring": [RIGHT["Index"].replace("line.split()", "line")],
    "shadowed": ["sum = 1 + 2", RIGHT["area"]],
}


@pytest.fixture(scope="module")
def marks(tmp_path_factory):
    root = tmp_path_factory.mktemp("subjects")
    stubs = [stub("area"), stub("runs"), "class Index:\n    pass"]
    kit = own_course(root, stubs, "\n".join(RIGHT.values()), TESTS, RIGHT)
    return {
        id: student["questions"]
        for id, student in kit.grade("own", write_cells(root / "class", STUDENTS)).items()
    }


@pytest.mark.parametrize(("student", "shown"), [("midpoint", "math.exp"), ("doubled", "lambda x: 3 * x + 1")])
def test_a_function_that_is_passed_is_shown_as_python_that_runs(marks, student, shown):
    examples = marks[student]["area"]["counter_examples"]
    assert any(shown in example["given"] for example in examples)
    for example in examples:
        printed = []
        exec(f"{STUDENTS[student][0]}\n{example['call']}", {"print": printed.append})
        assert printed == [pytest.approx(float(example["yours"].removeprefix("returns ")), rel=1e-5)]


def test_lists_for_tuples_are_shown_and_not_called_rounding(marks):
    mark = marks["lists"]["runs"]
    assert mark["counter_examples"][0]["yours"].startswith("returns [[") and "round" not in mark["feedback"]


def test_a_class_on_text_gets_a_case_in_other_words(marks):
    mark = marks["substring"]["Index"]
    assert mark["counter_examples"] and "heron" not in json.dumps(mark)


def test_a_variable_named_after_a_built_in_costs_nothing(marks):
    assert marks["shadowed"]["area"]["score"] == 2
