"""The three-way merge of one file."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdkit.scaffold.merging import Conflict, merge

LINES = [f"line {number}\n".encode() for number in range(12)]
EDITS = st.lists(st.sampled_from([b"", b"other\n", b"two\nlines\n", None]), min_size=5, max_size=5)


def edited(lines, edits):
    return b"".join(line if edit is None else edit for line, edit in zip(lines, edits, strict=True))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(EDITS, EDITS, st.booleans())
def test_edits_that_are_apart_are_all_kept(first, last, swap):
    top, middle, bottom = b"".join(LINES[:5]), b"".join(LINES[5:7]), b"".join(LINES[7:])
    new_top, new_bottom = edited(LINES[:5], first), edited(LINES[7:], last)
    sides = [new_top + middle + bottom, top + middle + new_bottom]
    assert merge(top + middle + bottom, *(sides[::-1] if swap else sides)) == new_top + middle + new_bottom


@pytest.mark.parametrize(
    ("original", "mine", "new", "merged"),
    [
        (b"a\nb\n", b"a\r\nb\r\n", b"a\nc\n", b"a\nc\n"),
        (b"a\nb\n", b"a\r\nb\r\n", None, None),
        (b"a\nb\nc\n", b"A\r\nb\r\nc\r\n", b"a\nb\nC\n", b"A\nb\nC\n"),
        (b"a\nb\nc\n", b"A\nb\nc\n", b"A\nb\nC\n", b"A\nb\nC\n"),
        (b"a\n", None, b"b\n", None),
        (None, None, b"new\n", b"new\n"),
    ],
)
def test_line_ends_the_same_edit_and_missing_files(original, mine, new, merged):
    assert merge(original, mine, new) == merged


@pytest.mark.parametrize(
    ("original", "mine", "new"),
    [
        (b"a\nb\n", b"x\nb\n", b"y\nb\n"),
        (b"a\nb\n", b"x\nb\n", b"a\ny\n"),
        (b"a\nb\n", b"a\nx\nb\n", b"a\ny\nb\n"),
        (b"a\n", b"x\n", None),
        (None, b"mine\n", b"new\n"),
        (b"a\n\0\nc", b"x\n\0\nc", b"a\n\0\ny"),
    ],
)
def test_conflicts(original, mine, new):
    with pytest.raises(Conflict):
        merge(original, mine, new)
