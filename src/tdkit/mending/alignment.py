"""Changes that make a few lines of a student's function those of a right answer laid out like it."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import combinations, islice

from tdkit.mending import code as advice
from tdkit.mending.code import MAX_LINES_CHANGED, Change, Code
from tdkit.mending.donors import Donor
from tdkit.mending.outline import Row, kind_of, likeness, wording

_SUBSETS_A_DONOR, _FEW_DIFFERENCES = 24, 8


class Rewriter:
    """Turns a change of a row into one of lines."""

    def __init__(self, code: Code, rows: list[Row]) -> None:
        self.code = code
        self.rows = rows

    def rewriting(self, row: Row, text: str, depth: int) -> Change:
        if not text.endswith(":") and not row.text.endswith(":") and depth == row.depth:
            return self.code.replacing(row.node, text, advice.REWRITE)
        why = advice.CONDITION if kind_of(text) == kind_of(row.text) == "if" else advice.REWRITE
        return Change(
            *self.span(row), (self._indent(depth) + text,), advice.INDENTATION if text == row.text else why
        )

    def inserting(self, after: int, text: str, depth: int) -> Change:
        """`after` counts the rows above it."""
        line = self.span(self.rows[after - 1])[1] if after else self.span(self.rows[0])[0]
        return Change(line, line, (self._indent(depth) + text,), advice.INSERT)

    def span(self, row: Row) -> tuple[int, int]:
        """Its lines, counting from 0. For a block, those of its header."""
        node = row.node
        if row.text == "else:":
            lines = reversed(range(node.lineno))
            line = next(at for at in lines if not at or self.code.lines[at].text.lstrip().startswith("else"))
            return line, line + 1
        if header := getattr(node, "test", None) or getattr(node, "iter", None):
            return node.lineno - 1, header.end_lineno
        return node.lineno - 1, node.lineno if row.text.endswith(":") else node.end_lineno

    def _indent(self, depth: int) -> str:
        alike = (row.node for row in self.rows if row.depth == depth and row.text != "else:")
        node = next(filter(self.code.starts_a_line, alike), None)
        return self.code.indent_of(node) if node else (self._indent(depth - 1) if depth else "") + "    "


def aligned(rewriter: Rewriter, donors: list[Donor]) -> list[list[Change]]:
    """Sets of the differences from each right answer. The smallest come first."""
    found: list[list[Change]] = []
    for rank, donor in enumerate(donors):
        differences = list(_differences(rewriter, donor.rows))
        subsets = (each for size in range(MAX_LINES_CHANGED) for each in combinations(differences, size + 1))
        is_near = rank < 2 and len(differences) <= _FEW_DIFFERENCES
        found += map(list, islice(subsets, None if is_near else _SUBSETS_A_DONOR))
    return sorted(found, key=len)


def _differences(rewriter: Rewriter, donor: list[Row]) -> Iterator[Change]:
    rows = rewriter.rows
    matcher = SequenceMatcher(None, [row.text for row in rows], [row.text for row in donor], autojunk=False)
    for _, start, stop, first, last in matcher.get_opcodes():
        above = start
        for own, other in _paired(rows[start:stop], donor[first:last]):
            above += own is not None
            if own and other and own[:2] != other[:2]:
                yield rewriter.rewriting(own, other.text, other.depth)
            elif own and not other:
                yield Change(*rewriter.span(own), (), advice.DELETE)
            elif other and not own:
                yield rewriter.inserting(above, other.text, other.depth)


def _paired(own: list[Row], others: list[Row]) -> Iterator[tuple[Row | None, Row | None]]:
    """Two runs of rows side by side, the most alike together and the order kept."""
    scores = [
        (
            likeness(wording(a.text), wording(b.text)) + (kind_of(a.text) == kind_of(b.text)) / 2,
            -abs(i - j),
            i,
            j,
        )
        for i, a in enumerate(own)
        for j, b in enumerate(others)
    ]
    if not scores:
        yield from ((row, None) for row in own)
        yield from ((None, row) for row in others)
        return
    *_, i, j = max(scores)
    yield from _paired(own[:i], others[:j])
    yield own[i], others[j]
    yield from _paired(own[i + 1 :], others[j + 1 :])
