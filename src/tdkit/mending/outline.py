"""A function as rows of statements and block headers, to compare whatever its variables are called."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from tdkit.mending.mutation import variables_of

_TOKEN = re.compile(r"""\.?\w+|'[^']*'|"[^"]*"|[-+*/<>=!]=|\S""")
_VARIABLE = re.compile(r"""'[^']*'|"[^"]*"|(?<![\w.])[A-Za-z_]\w*(?!\w|=[^=])""")

Bag = frozenset[str]
"""Marks, of which equal ones are numbered, so that a set can count them."""


class Row(NamedTuple):
    depth: int
    text: str
    node: Any
    """The statement; or for `else:`, the first statement under it."""


class Outline:
    def __init__(self, function: ast.FunctionDef, lines: list[str]) -> None:
        self.function = function
        self.parameters = [argument.arg for argument in function.args.args]
        self.locals = variables_of(function)[len(self.parameters) :]
        self.rows = list(_rows(function.body, 0, lines))

    @cached_property
    def _masks(self) -> dict[str, str]:
        return dict.fromkeys(self.locals, "_") | {
            name: f"p{place}" for place, name in enumerate(self.parameters)
        }

    def masked(self, text: str, but: str = "") -> str:
        return renamed(text, self._masks | {but: "IT"})

    @cached_property
    def shape(self) -> Bag:
        layout = [f"{row.depth}>{row.text[:3]}" for row in self.rows]
        return _bag(layout + [mark for row in self.rows for mark in _marks(self.masked(row.text))])

    @cached_property
    def roles(self) -> dict[str, Bag]:
        """For each variable, the surroundings in which it is used."""
        texts = {
            name: [self.masked(row.text, name) for row in self.rows if name in row.text]
            for name in self.locals
        }
        return {
            name: _bag(mark for text in texts[name] for mark in _marks(text) if "IT" in mark)
            for name in texts
        }

    def names_for(self, other: "Outline") -> dict[str, str]:
        """What this function calls each of the other's variables, or could call it."""
        names = dict(zip(other.parameters, self.parameters, strict=False))
        pairs = [
            (likeness(theirs, ours) + (name == own) / 5, name, own)
            for name, theirs in other.roles.items()
            for own, ours in self.roles.items()
        ]
        for score, name, own in sorted(pairs, reverse=True):
            if score > 0.05 and name not in names and own not in names.values():
                names[name] = own
        return names | {
            name: f"{name}_" for name in other.locals if name not in names and name in self._masks
        }


def likeness(one: Bag, other: Bag) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared or 1)


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


@lru_cache(maxsize=4096)
def wording(text: str) -> Bag:
    return _bag(_marks(text))


def kind_of(text: str) -> str:
    """Rows of one kind can stand in for each other."""
    word = text.partition(" ")[0].removeprefix("el")
    return word if word in ("if", "for", "while", "return", "raise") else ":" if text.endswith(":") else ""


def renamed(text: str, names: Mapping[str, str]) -> str:
    return _VARIABLE.sub(lambda word: names.get(word[0], word[0]), text)


def _marks(text: str) -> list[str]:
    words = tokens(text)
    return [" ".join(words), *map(" ".join, pairwise(["^", *words, "$"]))]


def _bag(marks: Iterable[str]) -> Bag:
    return frozenset(f"{number} {mark}" for mark, count in Counter(marks).items() for number in range(count))


def _rows(block: list[ast.stmt], depth: int, lines: list[str]) -> Iterator[Row]:
    for node in block:
        match node:
            case ast.Expr(value=ast.Constant()) | ast.Expr(value=ast.Call(func=ast.Name(id="print"))):
                continue
            case ast.If(test=test) | ast.While(test=test):
                word = "elif" if _is_elif(node, lines) else type(node).__name__.lower()
                yield Row(depth, f"{word} {ast.unparse(test)}:", node)
            case ast.For(target=target, iter=items):
                names = ast.unparse(target).strip("()" if _is_flat(target) else "")
                yield Row(depth, f"for {names} in {ast.unparse(items)}:", node)
            case _:
                yield Row(depth, ast.unparse(node).partition("\n")[0], node)
        yield from _rows(getattr(node, "body", []), depth + 1, lines)
        if otherwise := getattr(node, "orelse", []):
            is_elif = _is_elif(otherwise[0], lines)
            yield from [] if is_elif else [Row(depth, "else:", otherwise[0])]
            yield from _rows(otherwise, depth + (not is_elif), lines)


def _is_flat(target: ast.expr) -> bool:
    return all(isinstance(item, ast.Name) for item in getattr(target, "elts", []))


def _is_elif(node: ast.stmt, lines: list[str]) -> bool:
    return isinstance(node, ast.If) and lines[node.lineno - 1].lstrip().startswith("elif")
