"""A mistake as an edit of the reference."""

import pytest

from tdkit.diagnosis.edits import edited

SOURCE = "def f(r, rate, xs):\n    total = r + rate * max(xs)\n    return total\n"


def value(*replacements):
    names = {}
    exec(edited(SOURCE, [replacements]), names)
    return names["f"](1, 10, [2, 3])


@pytest.mark.parametrize(
    ("old", "new", "result"),
    [
        ("r + ", "", 30),
        ("r", "5", 35),
        ("$a + rate * $b", "rate * ($a + $b)", 40),
        ("max($row)", "min($row) - 1", 11),
        ("total = $value", "total = 0\ntotal -= $value", -31),
    ],
)
def test_text_names_and_shapes_are_replaced(old, new, result):
    assert value((old, new)) == result


def test_an_edit_that_fits_nowhere_does_not_apply():
    assert edited(SOURCE, [(("max", "min"), ("gamma", "1"))]) is None
    assert edited(SOURCE, [(("$a + $a", "0"),)]) is None
