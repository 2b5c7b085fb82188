"""What the tests care about in a call, found by trying them on the reference with its output altered.

A difference that the tests would accept is no counter-example.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from tdkit.authoring import Function, Outcome, run_all
from tdkit.authoring.values import TOLERANCE
from tdkit.diagnosis.likeness import Arguments, is_collection, items_of, parts_of
from tdkit.diagnosis.simpler import rebuilt, with_numbers
from tdkit.sandbox.calls import is_handle

Accepts = Callable[[Function], bool]
"""Whether a function passes every hidden test."""


@dataclass(frozen=True)
class Comparison:
    result: bool
    arguments: frozenset[int]
    """Those whose contents afterwards matter."""
    order: bool
    """Of a returned sequence, as is the next."""
    exact_type: bool
    exact_items: bool
    """Among the items of a result too, a list will not do for a tuple."""
    tolerance: float
    sampled: bool
    """It draws at random in any way that it likes, so only its frequencies matter."""
    also_right: Sequence[Function]
    """Functions that break ties otherwise and still pass. Where they differ, no one result is right."""


def learn(reference: Function, calls: Sequence[tuple[Arguments, Outcome]], accepts: Accepts) -> Comparison:
    def giving(change: Callable[[Any], Any]) -> bool:
        return accepts(lambda *args, **kwargs: change(reference(*args, **kwargs)))

    def may_spoil(place: int) -> bool:
        def spoiling(*args: Any, **kwargs: Any) -> Any:
            result = reference(*args, **kwargs)
            return _spoilt(args[place], result) if place < len(args) else result

        return accepts(spoiling)

    results = [outcome.result for _, outcome in calls if not outcome.error]
    places = {at for args, _ in calls for at, arg in enumerate(args) if isinstance(arg, _MUTABLE)}
    sequences = [result for result in results if isinstance(result, list | tuple)]
    has_floats = any(isinstance(part, float) for _, part in parts_of(tuple(results)))
    result = not giving(lambda _: "something else")
    slack = (t for t in (1e-2, 1e-4, 1e-6) if giving(lambda found, t=t: _off_by(t / 10, found)))  # type: ignore[misc]
    return Comparison(
        result,
        frozenset(place for place in places if not may_spoil(place)),
        order=not (any(len(set(map(repr, found))) > 1 for found in sequences) and giving(_reversed)),
        exact_type=bool(sequences) and not giving(_as_the_other_sequence),
        exact_items=any(map(_has_sequences, results)) and not giving(_with_the_other_items),
        tolerance=next(slack, TOLERANCE) if result and has_floats else TOLERANCE,
        sampled=_is_random(reference, calls, accepts),
        also_right=list(filter(accepts, _tie_breakers(reference) if result else [_reordering(reference)])),
    )


_MUTABLE = (list, dict, set, np.ndarray)


def _spoilt(argument: Any, result: Any) -> Any:
    result = rebuilt(result, items_of(result)) if result is argument else result
    if isinstance(argument, np.ndarray):
        argument[...] = 0
    elif isinstance(argument, list | dict | set):
        argument.clear()
    return result


def _reversed(value: Any) -> Any:
    if isinstance(value, dict):
        return rebuilt(value, items_of(value)[::-1], list(value)[::-1])
    return value[::-1] if is_collection(value) and not isinstance(value, set | frozenset) else value


def _as_the_other_sequence(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else list(value) if isinstance(value, tuple) else value


def _has_sequences(value: Any) -> bool:
    return isinstance(value, list | tuple) and any(isinstance(item, list | tuple) for item in value)


def _with_the_other_items(value: Any) -> Any:
    return rebuilt(value, list(map(_as_the_other_sequence, value))) if _has_sequences(value) else value


def _off_by(share: float, result: Any) -> Any:
    return with_numbers((result,), lambda x: x * (1 + share) if isinstance(x, float) else x)[0]


def _tie_breakers(reference: Function) -> list[Function]:
    """The reference on its collections in the other order, and with ties nudged either way."""

    def nudged(direction: int) -> Function:
        def nudge(value: Any, places: Any) -> Any:
            if not is_collection(value):
                is_numeric = isinstance(value, int | float | np.number) and not isinstance(value, bool)
                return value + direction * 1e-13 * next(places) if is_numeric else value
            like = value.astype(float) if isinstance(value, np.ndarray) else value
            return rebuilt(like, [nudge(item, places) for item in items_of(value)])

        return lambda *args: reference(*(nudge(arg, count()) if is_collection(arg) else arg for arg in args))

    return [lambda *args: reference(*map(_reversed, args)), nudged(1), nudged(-1)]


def _reordering(reference: Function) -> Function:
    """The tie breaker for a function that works in place: each dict is itself put in the other order."""

    def reordered(*args: Any) -> Any:
        for table in [part for _, part in parts_of(args) if isinstance(part, dict)]:
            for key in reversed(list(table)):
                table[key] = table.pop(key)
        return reference(*args)

    return reordered


def _is_random(reference: Function, calls: Sequence[tuple[Arguments, Outcome]], accepts: Accepts) -> bool:
    def drawing_otherwise(*args: Any, **kwargs: Any) -> Any:
        for value in (*args, *kwargs.values()):
            if isinstance(value, np.random.Generator):
                value.random(3)
        return reference(*args, **kwargs)

    if any(isinstance(arg, np.random.Generator) for args, _ in calls for arg in args):
        return accepts(drawing_otherwise)
    plain = [(args, outcome) for args, outcome in calls if not any(map(is_handle, args))]
    again = run_all(reference, [args for args, _ in plain])
    return any(repr(old.result) != repr(new.result) for (_, old), new in zip(plain, again, strict=True))
