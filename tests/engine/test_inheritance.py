"""An answer that calls another of the student's is blamed only for faults of its own."""

import pytest

from tests.engine.own import own_course, stub, write_cells

SQUARES = "def squares(n):\n    return [i * i for i in range(1, n + 1)]"
TOTAL = "def total(n):\n    found = squares(n)\n    return sum(found)"
TESTS = """
def test_squares(squares):
    assert [squares(n) for n in (2, 3, 5)] == [[1, 4], [1, 4, 9], [1, 4, 9, 16, 25]]

def test_total(total):
    assert [total(n) for n in (2, 3, 5)] == [5, 14, 55]
"""
SHORT = SQUARES.replace("n + 1", "n")
STUDENTS = {
    "carried": (SHORT, TOTAL),
    "raises": (SQUARES.replace("range(1, n + 1)", "n"), TOTAL),
    "both": (SHORT, TOTAL.replace("sum(", "max(")),
}


@pytest.fixture(scope="module")
def marks(tmp_path_factory):
    root, names = tmp_path_factory.mktemp("calling"), ["squares", "total"]
    kit = own_course(root, map(stub, names), f"{SQUARES}\n{TOTAL}", TESTS, names)
    kit.grade("own", write_cells(root / "class", STUDENTS))
    kit.run("feedback", "own")
    return {id: student["questions"] for id, student in kit.grade("own").items()}


@pytest.mark.parametrize("student", ["carried", "raises"])
def test_a_fault_that_only_carries_over_is_sought_at_its_root(marks, student):
    root, caller = marks[student]["squares"], marks[student]["total"]
    assert caller["score"] == 0 and "This calls your squares, and the mistake there" in caller["feedback"]
    assert {line["cell"] for line in root["lines"] + caller["lines"]} == {1}


def test_a_caller_with_a_fault_of_its_own_is_told_so(marks):
    caller = marks["both"]["total"]
    assert "carries over" not in caller["feedback"] and "Fix that one first" in caller["feedback"]
    assert "return max(found)" in [line["text"] for line in caller["lines"]]
