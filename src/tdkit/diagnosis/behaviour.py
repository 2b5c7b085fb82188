"""What a function did on one case, as far as the tests would care."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec import Struct

from tdkit.authoring import Outcome, Probe, close
from tdkit.diagnosis.comparison import Comparison
from tdkit.diagnosis.likeness import is_collection
from tdkit.diagnosis.sampling import Sample

# Their messages tell one slip from another, and are the same however the rest is written.
_TELLING_ERRORS = ("TypeError", "KeyError", "AttributeError", "Enough")


@dataclass(frozen=True, eq=False)
class Case(Probe):
    raises: bool = False
    """The reference raises on it, as the tests expect."""
    derived: bool = False
    """It was made from the hidden tests' inputs, and may be made smaller still."""
    secret: bool = False
    """It is a hidden test's own input, and holds nothing that could be changed. It is run, but not shown."""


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


def behaviour_of(case: Case, outcome: Outcome, comparison: Comparison) -> Behaviour:
    error = outcome.error
    if error and not case.raises:
        is_telling = error.kind in _TELLING_ERRORS or "unpack" in error.message
        return Behaviour(error.kind, _plain_message(error.message, outcome.args) if is_telling else "")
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
    return same_result(seen.result, other.result, comparison) and _alike(seen.args, other.args, comparison)


def same_result(result: Any, other: Any, comparison: Comparison) -> bool:
    if isinstance(other, list | tuple) and is_collection(result):
        if comparison.exact_type and isinstance(result, list) != isinstance(other, list):
            return False
        if not comparison.order:
            result, other = sorted(result, key=_sorting_key), sorted(other, key=_sorting_key)
    return _alike(result, other, comparison)


def _alike(value: Any, other: Any, comparison: Comparison) -> bool:
    # NaN is close to nothing, itself included, so what differs is compared as text too.
    return close(value, other, comparison.tolerance) or (
        "nan" in (text := repr(other)) and text == repr(value)
    )


def _sorting_key(item: Any) -> str:
    return repr(item.item() if isinstance(item, np.generic) else item)


def _plain_message(message: str, args: list[Any]) -> str:
    """Without what depends on whether a number was an int, a float or NumPy's, or on the process."""
    for handle in filter(callable, args):
        message = message.replace(f"'{type(handle).__name__}'", "'function'")
    return re.sub(r"np\.\w+\((.*)\)", r"\1", re.sub(r"\b(numpy\.)?(int|float)(64)?\b", "number", message))
