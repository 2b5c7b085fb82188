"""What the recorded inputs have in common, so that a changed input can be held to it."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from typing import Any

import numpy as np

from tdkit.authoring import is_number

Arguments = tuple[Any, ...]
Path = tuple[int | str, ...]
"""An argument's place, then "*" for any item of a collection or a number for a field of a record."""

COLLECTIONS = (list, tuple, dict, set, frozenset, np.ndarray)
_FEW_VALUES = 3


def is_collection(value: object) -> bool:
    return isinstance(value, COLLECTIONS) and not is_number(value)


def items_of(value: Any) -> list[Any]:
    return list(value.values() if isinstance(value, dict) else value)


def step(path: Path, holder: Any, index: int) -> Path:
    """A tuple inside another collection is a record, whose fields differ in kind."""
    return (*path, index if isinstance(holder, tuple) and len(path) > 1 else "*")


def walk(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    yield path, value
    if is_collection(value):
        for index, item in enumerate(items_of(value)):
            yield from walk(item, step(path, value, index))


def parts_of(args: Arguments) -> list[tuple[Path, Any]]:
    return [part for place, value in enumerate(args) for part in walk(value, (place,))]


def columns_of(value: Any) -> dict[int | None, list[Any]]:
    """A collection's items or, if they are records, each field of them."""
    items = items_of(value)
    if items and all(isinstance(item, tuple) and len(item) == len(items[0]) for item in items):
        return {None: items} | dict(enumerate(map(list, zip(*items, strict=True))))
    return {None: items}


class Likeness:
    def __init__(self, recorded: Sequence[Arguments]) -> None:
        found: dict[tuple[object, ...], set[object]] = {}
        numbers: dict[Path, set[float]] = {}
        for args in recorded:
            for trait, value in _traits(args):
                found.setdefault(trait, set()).add(value)
            for path, value in parts_of(args):
                if is_number(value) and math.isfinite(value):
                    numbers.setdefault(path, set()).add(float(value))
        self._always = {trait: min(seen) for trait, seen in found.items() if len(seen) == 1 and all(seen)}  # type: ignore[type-var]
        self._ranges = {
            path: (math.floor(min(seen)), math.ceil(max(seen)))
            for path, seen in numbers.items()
            if len(seen) > _FEW_VALUES
        }
        words = {
            place: {args[place] for args in recorded if isinstance(args[place], str)}
            for place in range(min(map(len, recorded), default=0))
        }
        keys = {trait[0] for trait in self._always if trait[-1] == "among"}
        self.texts = {
            place
            for place, seen in words.items()
            if len(seen) > max(1, len(recorded) / 2) and place not in keys
        }
        """The arguments that are free text. Any other string is a name, and means nothing in part."""

    def holds_for(self, args: Arguments) -> bool:
        return all(self._always.get(trait, value) == value for trait, value in _traits(args)) and all(
            self._ranges[path][0] <= value <= self._ranges[path][1]
            for path, value in parts_of(args)
            if path in self._ranges and is_number(value)
        )

    def sums_to_one(self, path: Path, column: int | None) -> bool:
        return (path, column, "sums to 1") in self._always


def _traits(args: Arguments) -> Iterator[tuple[tuple[object, ...], object]]:
    for path, value in parts_of(args):
        if is_number(value):
            yield from (((path, name), bool(held)) for name, held in _of_a_number(value).items())
        elif is_collection(value) or isinstance(value, str):
            yield from (((path, name), held) for name, held in _of_a_size(value).items())
        if is_collection(value):
            for column, items in columns_of(value).items():
                yield from (((path, column, name), held) for name, held in _of_items(items).items())
    for (first, one), (second, other) in permutations(enumerate(args), 2):
        yield from (((first, second, name), bool(held)) for name, held in _of_a_pair(one, other).items())


def _of_a_number(x: Any) -> dict[str, Any]:
    return {"not negative": x >= 0, "not positive": x <= 0, "not 0": x != 0, "to 1": x <= 1, "under 1": x < 1}


def _of_a_size(value: Any) -> dict[str, object]:
    traits: dict[str, object] = {"not empty": len(value) > 0, "several": len(value) > 1}
    if isinstance(value, tuple):
        traits["fields"] = len(value) + 1
    if is_collection(value) and len(value) and all(map(is_collection, items := items_of(value))):
        traits["square"] = all(len(item) == len(value) for item in items)
    return traits


def _of_items(items: list[Any]) -> dict[str, bool]:
    traits = {"distinct": len(set(map(repr, items))) == len(items)}
    if all(map(is_number, items)) or all(isinstance(item, str) for item in items):
        traits["rising"] = all(a <= b for a, b in pairwise(items))
        traits["falling"] = all(a >= b for a, b in pairwise(items))
    if items and all(map(is_number, items)):
        traits["sums to 1"] = math.isclose(sum(items), 1)
    return traits


def _of_a_pair(one: Any, other: Any) -> dict[str, Any]:
    if not is_collection(other):
        return {"at most": one <= other, "less": one < other} if is_number(one) and is_number(other) else {}
    traits = {}
    if isinstance(one, dict) and isinstance(other, dict):
        traits["keys among"] = one.keys() <= other.keys()
        rows = [(row, other.get(key)) for key, row in one.items() if isinstance(row, dict)]
        traits["rows' keys among"] = all(isinstance(b, dict) and a.keys() <= b.keys() for a, b in rows)
    if is_collection(one):
        traits["as long"] = len(one) == len(other)
    else:
        members = [*other, *(part for _, part in walk(other, (0,)))]
        traits["among"] = repr(one) in map(repr, members)
    if isinstance(one, int):
        traits |= {"a count of": one <= len(other), "an index of": one < len(other)}
    return traits
