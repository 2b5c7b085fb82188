"""A student's code as lines of text, which remembers which of them have been changed, and how."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from tdkit.mending.mutation import functions_in

MAX_LINES_CHANGED = 3

# What sort of change a line needs, as its author is told. None says what to change it to.
OPERATOR = "needs another operator"
NUMBER = "needs another constant, or is out by one"
NAME = "uses the wrong name"
CONDITION = "needs another condition"
BRACKETS = "has its brackets in the wrong place"
TOO_MUCH = "has a part that does not belong"
TOO_LITTLE = "lacks a part"
REWRITE = "needs to be written differently"
INDENTATION = "has the wrong indentation"
MOVE = "is in the wrong place"
DELETE = "should not be there"
BYPASS = "calls a function of yours that does not give what is needed here"
INSERT = "needs a new line after it"


class Change(NamedTuple):
    """Puts `new` in place of the lines from `start` up to `stop`, counting from 0."""

    start: int
    stop: int
    new: tuple[str, ...]
    advice: str


class Line(NamedTuple):
    origin: float
    """Its place in the code as it was handed in. A new line's lies between those of its neighbours."""
    text: str


@dataclass(frozen=True)
class Code:
    lines: tuple[Line, ...]
    advice: dict[float, str]
    """By the origin of each line that has been changed, added or removed."""

    @classmethod
    def of(cls, text: str) -> "Code":
        return cls(tuple(Line(*line) for line in enumerate(text.split("\n"))), {})

    @cached_property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @cached_property
    def tree(self) -> ast.Module:
        return ast.parse(self.text)

    def changed(self, changes: Iterable[Change]) -> "Code":
        lines, advice = list(self.lines), dict(self.advice)
        for start, stop, new, why in sorted(changes, key=lambda change: change[:2], reverse=True):
            old = lines[start:stop]
            made = [Line(line.origin, text) for line, text in zip(old, new, strict=False)]
            for text in new[len(old) :]:
                before = made[-1].origin if made else lines[start - 1].origin if start else -1
                after = min(lines[stop].origin if stop < len(lines) else before + 1, before // 1 + 1)
                made.append(Line((before + after) / 2, text))
            for line in set(old) ^ set(made):
                if line.text.strip()[:1] not in ("", "#"):
                    advice[line.origin] = REWRITE if advice.get(line.origin, why) != why else why
            lines[start:stop] = made
        return Code(tuple(lines), advice)

    def line_from(self, origin: float) -> str:
        """Empty if it has gone, or is not there yet."""
        return next((line.text for line in self.lines if line.origin == origin), "")

    def undoing(self, origin: float, original: "Code") -> "Code":
        """With this one line as it was."""
        lines = [line for line in self.lines if line.origin != origin]
        lines += [line for line in original.lines if line.origin == origin]
        return Code(tuple(sorted(lines)), {at: why for at, why in self.advice.items() if at != origin})

    def replacing(self, node: Any, text: str, advice: str) -> Change:
        """A change of one expression, or of one statement that has no block."""
        first, last = self.lines[node.lineno - 1].text.encode(), self.lines[node.end_lineno - 1].text.encode()
        line = first[: node.col_offset].decode() + text + last[node.end_col_offset :].decode()
        return Change(node.lineno - 1, node.end_lineno, (line,), advice)

    def indent_of(self, node: Any) -> str:
        text: str = self.lines[node.lineno - 1].text
        return text[: len(text) - len(text.lstrip())]

    def starts_a_line(self, node: Any) -> bool:
        return bool(len(self.indent_of(node)) == node.col_offset)

    def texts(self, node: Any) -> list[str]:
        return [line.text for line in self.lines[node.lineno - 1 : node.end_lineno]]

    @cached_property
    def helpers(self) -> dict[str, int]:
        """Its functions that others of them call, and how often each names itself."""
        own = {each.name: mentions(each.name, "\n".join(self.texts(each))) for each in self.functions}
        return {name: count for name, count in own.items() if mentions(name, self.text) > count}

    @property
    def functions(self) -> list[ast.FunctionDef]:
        return functions_in(self.tree)


def mentions(function: str, text: str) -> int:
    """Its calls, and its definition."""
    return len(re.findall(rf"\b{function}\(", text))


def blocks(node: ast.AST) -> Iterator[tuple[ast.AST, list[ast.stmt]]]:
    """Each list of statements in it, with what holds the list. Docstrings are left out."""
    for holder in ast.walk(node):
        for field in ("body", "orelse", "finalbody"):
            block = getattr(holder, field, None)
            if isinstance(block, list) and (statements := [each for each in block if not _is_remark(each)]):
                yield holder, statements


def _is_remark(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def keeps_their_work(original: Code, mended: Code) -> bool:
    """False if the mend works only by leaving lines in place that no longer matter."""
    return _wasted(mended.tree) <= _wasted(original.tree) and unreached(mended) <= unreached(original)


def bypassed(original: Code, changed: Code) -> list[str]:
    """The helpers that are no longer used. Most often the fault is in one of them."""
    return [name for name, own in original.helpers.items() if mentions(name, changed.text) <= own]


def goes_round(original: Code, changed: Code) -> bool:
    """Its result no longer depends on a variable that theirs did, though that is still worked out."""
    returns = (node for node in ast.walk(original.tree) if isinstance(node, ast.Return) and node.value)
    returned = {part.id for node in returns for part in ast.walk(node) if isinstance(part, ast.Name)}
    return bool(returned & _wasted(changed.tree))


def unreached(code: Code) -> int:
    """How many blocks go on after a `return` or the like."""
    jumps = (ast.Return, ast.Raise, ast.Break, ast.Continue)
    return sum(isinstance(each, jumps) for _, block in blocks(code.tree) for each in block[:-1])


def _wasted(tree: ast.Module) -> set[str]:
    """The variables on which nothing depends but one another."""
    feeds: dict[str, set[str]] = {}
    within: set[ast.AST] = set()
    for node in (part for function in functions_in(tree) for part in ast.walk(function)):
        if name := _filled_by(node):
            names = [part for part in ast.walk(node) if isinstance(part, ast.Name)]
            feeds.setdefault(name, set()).update(part.id for part in names)
            within.update(names)
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and node not in within}
    used |= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    while more := {fed for name in used for fed in feeds.get(name, ())} - used:
        used |= more
    return feeds.keys() - used - {"the screen"}


def _filled_by(node: ast.AST) -> str:
    """What a statement assigns, or adds to."""
    match node:
        case (
            ast.Assign(targets=[target])
            | ast.AugAssign(target=target)
            | ast.Expr(value=ast.Call(func=ast.Attribute(value=target, attr="append")))
        ):
            while isinstance(target, ast.Subscript):
                target = target.value
            return target.id if isinstance(target, ast.Name) else ""
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"))):
            return "the screen"
    return ""
