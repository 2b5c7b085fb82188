"""Changes that take a statement, an expression or a variable from a right answer."""

import ast
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise

from tdkit.mending import code as advice
from tdkit.mending.alignment import Rewriter, aligned
from tdkit.mending.code import Change, Code
from tdkit.mending.donors import Donor, Donors, nodes_in, pairs_in, written_by
from tdkit.mending.outline import Outline, kind_of, likeness, renamed, tokens, wording
from tdkit.mending.small_changes import expressions_in, operand, places, within

_LIKELIEST = 4


class Borrower:
    def __init__(self, code: Code, own: Outline, donors: Donors) -> None:
        self._code = code
        self._own = own
        self._donors = donors
        self._rewriter = Rewriter(code, own.rows)

    def differences(self, *sizes: int) -> Iterator[list[Change]]:
        """Sets of so many of its differences from a right answer that is laid out like it."""
        yield from (changes for changes in self._aligned if len(changes) in sizes)

    def statements(self) -> Iterator[Change]:
        """Each row replaced by one like it."""
        for row in self._own.rows:
            kinds = {kind_of(row.text)} | (set() if row.text.endswith(":") else {""})
            for text in _likeliest((text for text in self._donors.texts if kind_of(text) in kinds), row.text):
                is_condition = kind_of(text) == "if"
                new = f"{row.text.split()[0]} {text.partition(' ')[2]}" if is_condition else text
                yield self._rewriter.rewriting(row, new, row.depth)

    def insertions(self) -> Iterator[Change]:
        has = {row.text for row in self._own.rows}
        lacking = [text for text in self._donors.texts if text not in has and not text.endswith(":")][
            : 3 * _LIKELIEST
        ]
        guards = [
            f"{first.removeprefix('el')} {second}"
            for donor in self._donors.nearest
            for first, second in pairwise(donor.texts)
            if kind_of(first) == "if" and not second.endswith(":") and not {first, second} <= has
        ]
        returns = [f"return {name}" for name in self._own.locals[:_LIKELIEST] + self._own.parameters[:1]]
        for text in dict.fromkeys(
            [*list(dict.fromkeys(guards))[: 2 * _LIKELIEST], *lacking, "break", "continue", *returns]
        ):
            for line, indent in places(self._code, self._own.function):
                yield Change(line, line, (indent + text,), advice.INSERT)

    def whole_bodies(self) -> Iterator[list[Change]]:
        """For an answer so short that every line of it may be called at fault."""
        *others, last = [row for row in self._own.rows if row.text != "pass"] or self._own.rows
        first = (others or [last])[0].node
        start, stop = first.lineno - 1, self._rewriter.span(last)[1]
        for donor in self._donors.nearest if self._code.starts_a_line(first) else ():
            lines = (self._code.indent_of(first) + "    " * row.depth + row.text for row in donor.rows)
            yield [Change(start, stop, ("\n".join(lines),), advice.REWRITE)]

    def expressions(self) -> Iterator[Change]:
        """A part replaced by one like it, or joined to what a right answer joins to such a part."""
        whole = [text for text in self._donors.parts if not text.isidentifier()]
        for parent, node in expressions_in([self._own.function]):
            is_holder = node is getattr(parent, "func", None) or (
                isinstance(parent, ast.Subscript) and node is parent.value
            )
            if not is_holder and not isinstance(node, ast.Slice):
                changes = [(text, advice.REWRITE) for text in _likeliest(whole, ast.unparse(node))]
                changes += [(text, advice.TOO_LITTLE) for text in self._joined(node, parent)]
                yield from (self._code.replacing(node, within(parent, text), why) for text, why in changes)

    def variables(self) -> Iterator[list[Change]]:
        """A call is given a right answer's variable, such as a count, with the statements that keep it."""
        for donor in self._donors.nearest:
            for call in (
                node for row in donor.rows for node in nodes_in(row.text) if isinstance(node, ast.Call)
            ):
                for name in dict.fromkeys(tokens(ast.unparse(call))):
                    if len(donor.writers(name)) == 2 and name not in self._own.parameters:
                        yield from self._transplanted(donor, name, call)

    def _transplanted(self, donor: Donor, name: str, call: ast.Call) -> Iterator[list[Change]]:
        fresh, rows = {name: f"{name}_"}, self._own.rows
        first, second = (renamed(row.text, fresh) for row in donor.writers(name))
        for above, row in enumerate(rows):
            for node in ast.walk(row.node) if not row.text.endswith(":") else ():
                if isinstance(node, ast.Call) and ast.unparse(node.func) == ast.unparse(call.func):
                    use = self._code.replacing(node, renamed(ast.unparse(call), fresh), advice.REWRITE)
                    replaced = set(tokens(ast.unparse(node))) - set(tokens(ast.unparse(call))) | {name}
                    old = [each for each in rows if replaced.intersection(written_by(each.text))]
                    if len(old) == 2:
                        pairs = zip(old, (first, second), strict=True)
                        yield [
                            use,
                            *(self._rewriter.rewriting(each, text, each.depth) for each, text in pairs),
                        ]
                    yield [
                        use,
                        self._rewriter.inserting(0, first, 0),
                        self._rewriter.inserting(above, second, row.depth),
                    ]

    @cached_property
    def _aligned(self) -> list[list[Change]]:
        return aligned(self._rewriter, self._donors.nearest)

    def _joined(self, node: ast.expr, parent: ast.AST) -> Iterator[str]:
        text = operand(node)
        if node is getattr(parent, "test", None):
            for condition in self._donors.conditions[: 2 * _LIKELIEST]:
                yield from (
                    f"({condition}) or {text}",
                    f"{text} and not ({condition})",
                    f"{text} and ({condition})",
                )
            return
        words = wording(ast.unparse(node))
        for other in self._donors.parts.values():
            if isinstance(other, ast.IfExp) and (
                isinstance(parent, ast.stmt) or not isinstance(node, ast.Name)
            ):
                yield from (
                    f"{value} if {ast.unparse(other.test)} else {text}"
                    for value in (operand(other.body), "0")
                )
            elif isinstance(other, ast.BinOp):
                for side, rest in ((other.left, other.right), (other.right, other.left)):
                    if isinstance(rest, ast.Name | ast.Constant | ast.Subscript) and (
                        isinstance(parent, ast.stmt) or likeness(wording(_text(side)), words) > 0.2
                    ):
                        left, right = (node, rest) if side is other.left else (rest, node)
                        yield ast.unparse(ast.BinOp(left, other.op, right))
            elif (
                isinstance(other, ast.Call)
                and isinstance(node, ast.Call)
                and other.keywords
                and not node.keywords
            ):
                yield ast.unparse(ast.Call(node.func, node.args, other.keywords))


_text = lru_cache(maxsize=1024)(ast.unparse)


def oddness(code: Code, usual: set[tuple[str, str]], change: Change) -> int:
    """How many more pairs of words it leaves that no right answer has. Likely changes are below 0."""
    old = (line.text for line in code.lines[change.start : change.stop])
    before, after = ({pair for text in side for pair in pairs_in(text)} - usual for side in (old, change.new))
    return len(after) - len(before)


def _likeliest(texts: Iterable[str], like: str) -> list[str]:
    words = wording(like)
    return sorted((text for text in texts if text != like), key=lambda text: -likeness(wording(text), words))[
        :_LIKELIEST
    ]
