"""The right answers that are most like a student's, rewritten in that student's variable names."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

from tdkit.mending.code import Code
from tdkit.mending.outline import Outline, Row, kind_of, likeness, renamed, tokens

_DONORS_USED = 6


@lru_cache(maxsize=2048)
def outline_of(source: str, question: str) -> Outline | None:
    with suppress(SyntaxError, ValueError, RecursionError):
        for function in reversed(Code.of(source).functions):
            if function.name == question:
                return Outline(function, source.split("\n"))
    return None


@dataclass
class Donor:
    rows: list[Row]
    foreign: set[str]
    """Its variables that the student has nothing like."""

    def writers(self, name: str) -> list[Row]:
        return [row for row in self.rows if name in written_by(row.text)]

    @cached_property
    def texts(self) -> list[str]:
        """Its rows with each foreign variable's value written out in its place, where it has just one."""
        values = {
            name: f"({found[0].text.partition(' = ')[2]})"
            for name in self.foreign
            if len(found := self.writers(name)) == 1 and found[0].text.startswith(f"{name} = ")
        }
        rows = (row for row in self.rows if values.keys().isdisjoint(written_by(row.text)))
        texts = [renamed(renamed(renamed(row.text, values), values), values) for row in rows]
        return [text for text in texts if self.foreign.isdisjoint(tokens(text))]


class Donors:
    """The few right answers that one function borrows from, and what they hold between them."""

    def __init__(self, own: Outline, right_answers: Sequence[str]) -> None:
        outlines = (outline_of(source, own.function.name) for source in right_answers)
        self.nearest = _nearest(own, list(filter(None, outlines)))
        counts = Counter(text for donor in self.nearest for text in donor.texts)
        self.texts = [text for text, _ in counts.most_common()]
        self.usual = {pair for donor in self.nearest for row in donor.rows for pair in pairs_in(row.text)}

    @cached_property
    def parts(self) -> dict[str, ast.expr]:
        nodes = (node for text in self.texts for node in nodes_in(text))
        return {ast.unparse(node): node for node in nodes if isinstance(node, ast.expr)}

    @cached_property
    def conditions(self) -> list[str]:
        headers = [text.partition(" ")[2][:-1] for text in self.texts if kind_of(text) in ("if", "while")]
        tests = [ast.unparse(node.test) for node in self.parts.values() if isinstance(node, ast.IfExp)]
        return list(dict.fromkeys(headers + tests))


def _nearest(own: Outline, outlines: list[Outline]) -> list[Donor]:
    """The nearest first. The first right answer, which is the reference, is always among them."""
    nearest = sorted(outlines, key=lambda other: -likeness(other.shape, own.shape))
    donors: list[Donor] = []
    for other in nearest[: 4 * _DONORS_USED] + outlines[:1]:
        if len(donors) < _DONORS_USED or other is outlines[0]:
            names = own.names_for(other)
            rows = [Row(row.depth, renamed(row.text, names), None) for row in other.rows]
            foreign = {names.get(name, name) for name in other.locals} - {*own.locals, *own.parameters}
            if all(rows != donor.rows for donor in donors):
                donors.append(Donor(rows, foreign))
    return donors


def with_attributes_of(own: str, other: str) -> str:
    """Another's class, with each attribute called what the student calls the one that starts alike."""
    if not (ours := _attributes(own)):
        return other
    theirs = _attributes(other)
    spare = [name for name in ours if name not in theirs]
    names: dict[str, str] = {}
    for name in (name for name in theirs if name not in ours):
        if match := next((each for each in spare if ours[each] == theirs[name]), None):
            spare.remove(names.setdefault(name, match))
    return re.sub(r"\bself\.\w+", lambda found: names.get(found[0], found[0]), other)


@lru_cache(maxsize=1024)
def _attributes(source: str) -> dict[str, str]:
    """Each `self.name`, and the parameter that it is first given, if any."""
    found: dict[str, str] = {}
    for node in nodes_in(source) if "self." in source else ():
        if isinstance(node, ast.Assign):
            targets, values = (getattr(side, "elts", [side]) for side in (node.targets[0], node.value))
            for target, value in zip(targets, values, strict=False):
                if isinstance(target, ast.Attribute):
                    found.setdefault(ast.unparse(target), getattr(value, "id", ""))
    return found


@lru_cache(maxsize=4096)
def pairs_in(line: str) -> frozenset[tuple[str, str]]:
    """Of neighbouring words, whatever the brackets."""
    return frozenset(pairwise(["^", *(word for word in tokens(line.partition("#")[0]) if word not in "()")]))


def written_by(text: str) -> list[str]:
    """The variable that a statement assigns, or one of whose entries it assigns."""
    words = tokens(text)
    return words[:1] if not text.endswith(":") and {"=", "+=", "-=", "*="} & set(words) else []


def nodes_in(text: str) -> Iterator[ast.AST]:
    """Of some code, or of one row."""
    with suppress(SyntaxError):
        yield from ast.walk(ast.parse(text.removeprefix("el") + " pass" if text.endswith(":") else text))
