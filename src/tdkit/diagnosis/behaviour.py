"""What a function did on one case, as far as the tests would care."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec import Struct, structs

from tdkit.authoring import Catalogue, Function, Outcome, Probe, close
from tdkit.authoring.values import TOLERANCE
from tdkit.diagnosis.comparison import Comparison
from tdkit.diagnosis.differences import Difference, inside
from tdkit.diagnosis.likeness import is_collection
from tdkit.diagnosis.sampling import Sample

# Their messages tell one slip from another, and are the same however the rest is written.
_TELLING_ERRORS = ("TypeError", "KeyError", "AttributeError", "Enough")


@dataclass(frozen=True, eq=False)
class Case(Probe):
    raises: bool = False
    """The reference raises on it, as the tests expect."""
    is_open: bool = False
    """Several results are right, as at a tie, so only an exception shows a fault."""
    keeps_arguments: bool = False
    """The reference leaves what a sequence of calls passes it as it was."""

    # Its arguments cannot be hashed, and what is worked out for it is remembered.
    __eq__, __hash__ = object.__eq__, object.__hash__


class Behaviour(Struct):
    raised: str = ""
    message: str = ""
    result: Any = None
    args: dict[int, Any] = {}
    """By place: the arguments that matter, as they are afterwards. For a handle, what it has `seen`."""
    sample: Sample | None = None
    repeats: bool = True
    """Equal generators gave equal results."""

    @property
    def way_of_failing(self) -> tuple[str, bool]:
        return self.raised, self.result is None


class DerivedCatalogue(Catalogue):
    """One that follows from a reference and its tests, with mistakes written as edits."""

    def glance(self, function: Function, probes: Sequence[Probe]) -> list[Behaviour]:
        """Observes well enough to steer a search by."""
        return self.observe(function, probes)

    def nearness(self, seen: Behaviour, right: Behaviour) -> float:
        """From 1 down toward 0, the more of its values are wrong."""
        if seen.sample and right.sample:
            return 1 / (1 + len(seen.sample.differences(right.sample)))
        return 1 / (1 + len(wrong_places(seen, right)))

    def set_aside(self, seen: Sequence[Behaviour], right: Sequence[Behaviour]) -> list[Behaviour]:
        """What it does, but for where it draws from and its changes to arguments that it should leave."""
        return [
            structs.replace(view, args=view.args and other.args | self._updated(view), repeats=other.repeats)
            for view, other in zip(seen, right, strict=True)
        ]

    def _updated(self, view: Behaviour) -> dict[int, Any]:
        """Those of its arguments that it is meant to change."""
        return {}


def wrong_places(seen: Behaviour, right: Behaviour) -> set[object]:
    """Each entry of the result and of the arguments that is not as it should be."""
    wholes = [Difference("", (), seen.result, right.result)]
    wholes += [Difference("", (at,), seen.args.get(at), value) for at, value in right.args.items()]
    return {(at, found.keys) for at, whole in enumerate(wholes) for found in inside(whole, TOLERANCE)}


def raising(outcome: Outcome) -> Behaviour:
    error = outcome.error
    assert error
    is_telling = error.kind in _TELLING_ERRORS or "unpack" in error.message
    return Behaviour(error.kind, _plain_message(error.message, outcome.args) if is_telling else "")


def behaviour_of(case: Case, outcome: Outcome, comparison: Comparison) -> Behaviour:
    error = outcome.error
    if error and not case.raises:
        return raising(outcome)
    if case.is_open:
        return Behaviour()
    args = {
        place: getattr(value, "seen", value)
        for place, value in enumerate(outcome.args)
        if place in comparison.arguments or hasattr(value, "seen")
    }
    return Behaviour(
        error.kind if error else "", result=outcome.result if comparison.result else None, args=args
    )


def same(seen: Behaviour, other: Behaviour, comparison: Comparison) -> bool:
    if (seen.raised, seen.message, seen.repeats) != (other.raised, other.message, other.repeats):
        return False
    if seen.sample and other.sample and seen.sample.differences(other.sample):
        return False
    return same_result(seen.result, other.result, comparison) and close(
        seen.args, other.args, comparison.tolerance, equal_nan=True
    )


def same_result(result: Any, other: Any, comparison: Comparison) -> bool:
    if isinstance(other, list | tuple) and is_collection(result):
        exact = [(result, other)] if comparison.exact_type else []
        exact += zip(result, other, strict=False) if comparison.exact_items else ()
        if any(isinstance(theirs, list) != isinstance(right, list) for theirs, right in exact):
            return False
        if not comparison.order:
            result, other = sorted(result, key=_sorting_key), sorted(other, key=_sorting_key)
    return result is other or close(result, other, comparison.tolerance, equal_nan=True)


def _sorting_key(item: Any) -> str:
    return repr(item.item() if isinstance(item, np.generic) else item)


def _plain_message(message: str, args: list[Any]) -> str:
    """Without what depends on whether a number was an int, a float or NumPy's, or on the process."""
    for handle in filter(callable, args):
        message = message.replace(f"'{type(handle).__name__}'", "'function'")
    return re.sub(r"np\.\w+\((.*)\)", r"\1", re.sub(r"\b(numpy\.)?(int|float)(64)?\b", "number", message))
