"""Inputs near a given one, but smaller or in rounder numbers."""

import copy
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from random import Random
from typing import Any

import numpy as np

from tdkit.authoring import is_number
from tdkit.diagnosis.likeness import (
    Arguments,
    Likeness,
    Path,
    columns_of,
    is_collection,
    items_of,
    parts_of,
    step,
)

Change = Callable[[Any], Any]
# Vowels stay vowels, and capitals capitals.
_LETTERS, _SWAPPED = "aeioubcdfglmnprst", "oaeuidgbpclnmfstr"
OTHER_LETTERS = str.maketrans(_LETTERS + _LETTERS.upper(), _SWAPPED + _SWAPPED.upper())


def size(args: Arguments) -> tuple[int, int]:
    """Fewer parts, then shorter numbers."""
    parts = [part for _, part in parts_of(args)]
    return len(parts), sum(len(repr(part)) for part in parts if is_number(part) or isinstance(part, str))


def rounder(args: Arguments, likeness: Likeness) -> Iterator[Arguments]:
    """The roundest first."""
    for digits in range(1, 5):
        yield _tidied(with_numbers(args, lambda x, digits=digits: _rounded(x, digits)), likeness)  # type: ignore[misc]


def renumbered(args: Arguments, likeness: Likeness) -> Iterator[Arguments]:
    """Other numbers in the same order, so that what was equal, sorted or negative still is."""
    numbers = sorted({abs(part) for _, part in parts_of(args) if _is_plain_number(part) and abs(part) >= 1})
    ranks = {number: rank for rank, number in enumerate(numbers, 1)}
    changes: list[Change] = [
        lambda x: math.copysign(ranks.get(abs(x), abs(x)), x),
        lambda x: x + np.sign(x) if abs(x) >= 1 else x,
        lambda x: x - 1 if abs(x) > 1 else x,
        lambda x: _rounded(x / 2, 2) if abs(x) < 1 else x,
    ]
    collections = {place for place, value in enumerate(args) if is_collection(value)}
    for places in (set(range(len(args))), collections, *({place} for place in range(len(args)))):
        for change in changes:
            yield _tidied(with_numbers(args, change, places), likeness)


def redrawn(args: Arguments, likeness: Likeness, rng: Random) -> Iterator[Arguments]:
    """Other round numbers of about the same size. What was equal still is. An int may be a key, and stay."""

    @cache
    def near(size: float) -> float:
        drawn = float(f"{size * rng.uniform(0.5, 1.8):.1g}")
        return max(drawn, 1) if size >= 1 else min(max(drawn, 0.1), 0.9) if size else 0

    def other(x: Any) -> float:
        return math.copysign(near(abs(x)), x)

    yield _tidied(with_numbers(args, other), likeness)
    yield _tidied(with_numbers(args, lambda x: other(x) if isinstance(x, float) else x), likeness)
    yield from rearranged(args, likeness)


def rearranged(args: Arguments, likeness: Likeness) -> Iterator[Arguments]:
    """For inputs with no number to change: other letters, or the other order."""
    for place, value in enumerate(args):
        if place in likeness.texts:
            yield (*args[:place], value.translate(OTHER_LETTERS), *args[place + 1 :])
        elif isinstance(value, list | tuple):
            yield (*args[:place], value[::-1], *args[place + 1 :])


def shorter(args: Arguments, likeness: Likeness) -> Iterator[Arguments]:
    """With items left out: half of a collection at first, and at last one at a time."""
    for place, value in enumerate(args):
        alike = [other for other in range(len(args)) if _same_keys(args[other], value)]
        for gone in _stretches(len(value)) if is_collection(value) or place in likeness.texts else ():
            for places in dict.fromkeys([tuple(alike), (place,)]):
                cut = tuple(_without(arg, gone) if at in places else arg for at, arg in enumerate(args))
                yield _tidied(cut, likeness)
    for place, value in enumerate(args):
        for inner in _shorter_inside(value):
            yield _tidied((*args[:place], inner, *args[place + 1 :]), likeness)


def with_numbers(args: Arguments, change: Change, places: set[int] | None = None) -> Arguments:
    def changed(value: Any) -> Any:
        if is_collection(value):
            return rebuilt(value, list(map(changed, items_of(value))))
        with suppress(OverflowError):
            return type(value)(change(value)) if _is_plain_number(value) else value
        return value

    return tuple(changed(arg) if places is None or at in places else arg for at, arg in enumerate(args))


def rebuilt(like: Any, items: list[Any], keys: list[Any] | None = None) -> Any:
    """A collection of the same type, with these items."""
    if isinstance(like, dict):
        made = copy.copy(like)
        made.clear()
        dict.update(made, zip(like if keys is None else keys, items, strict=True))
        return made
    if isinstance(like, np.ndarray):
        return np.array(items, dtype=like.dtype) if items else like[:0]
    if isinstance(like, str):
        return "".join(items)
    return type(like)._make(items) if hasattr(like, "_make") else type(like)(items)


def _is_plain_number(value: Any) -> bool:
    return is_number(value) and not isinstance(value, bool | np.ndarray) and math.isfinite(value)


def _rounded(x: Any, digits: int) -> Any:
    return round(x) if 2 <= abs(x) < 1000 and digits == 1 else float(f"{x:.{digits}g}")


def _same_keys(one: Any, other: Any) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        return list(one) == list(other)
    return one is other or (is_collection(one) and is_collection(other) and len(one) == len(other))


def _stretches(length: int) -> Iterator[range]:
    width = length
    while width:
        yield from (range(start, start + width) for start in range(0, length, width)[:12])
        width //= 2


def _without(value: Any, gone: range) -> Any:
    if hasattr(value, "_make"):
        return value
    keys = [key for index, key in enumerate(value) if index not in gone]
    return rebuilt(value, [value[key] for key in keys] if isinstance(value, dict) else keys, keys)


def _shorter_inside(value: Any) -> Iterator[Any]:
    if isinstance(value, np.ndarray):
        for column in range(value.shape[1]) if value.ndim > 1 else ():
            yield np.delete(value, column, axis=1)
        return
    items = items_of(value) if is_collection(value) else []
    for index, item in enumerate(items):
        if is_collection(item) and not isinstance(item, tuple):
            for less in (*(_without(item, gone) for gone in _stretches(len(item))), *_shorter_inside(item)):
                yield rebuilt(value, [*items[:index], less, *items[index + 1 :]])


def _tidied(args: Arguments, likeness: Likeness) -> Arguments:
    """With whatever has always summed to 1 doing so again."""

    def tidy(value: Any, path: Path) -> Any:
        if not is_collection(value) or not len(value):
            return value
        items = [tidy(item, step(path, value, index)) for index, item in enumerate(items_of(value))]
        for column, numbers in columns_of(items).items():
            if likeness.sums_to_one(path, column) and sum(numbers) and not math.isclose(sum(numbers), 1):
                shares = [round(float(number / sum(numbers)), 2) for number in numbers]
                shares[-1] = round(1 - sum(shares[:-1]), 2)
                items = shares if column is None else _with_field(items, column, shares)
        return rebuilt(value, items)

    return tuple(tidy(arg, (place,)) for place, arg in enumerate(args))


def _with_field(records: list[Any], field: int, values: list[float]) -> list[Any]:
    pairs = zip(records, values, strict=True)
    return [rebuilt(record, [*record[:field], value, *record[field + 1 :]]) for record, value in pairs]
