"""Comparing and showing the values that answers give, whatever their shape."""

import math
import reprlib
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np

from tdkit.sandbox.calls import IMMUTABLE

TOLERANCE = 1e-9
_NUMBERS = (int, float, np.integer, np.floating)
_SEQUENCES = (list, tuple, np.ndarray)


def is_number(value: object) -> bool:
    """An int, a float, or NumPy's scalar or 0-d array of one."""
    return isinstance(value, _NUMBERS) or (
        isinstance(value, np.ndarray) and value.shape == () and value.dtype.kind in "iuf"
    )


def close(got: Any, expected: Any, tolerance: float = TOLERANCE, *, equal_nan: bool = False) -> bool:
    """Equal, with numbers to a relative and absolute tolerance, and lists, tuples and arrays alike.

    It goes through dicts and sequences, and is False, never an error, for a value of the wrong shape.
    """
    return _all_close([(got, expected)], tolerance, equal_nan)


def _all_close(pairs: Iterable[tuple[Any, Any]], tolerance: float, equal_nan: bool) -> bool:
    # The commonest types come first, since grading spends much of its time here.
    for got, expected in pairs:
        if (kind := type(expected)) is type(got) and kind in IMMUTABLE and got == expected:
            continue
        if isinstance(expected, dict):
            is_close = (
                isinstance(got, dict)
                and got.keys() == expected.keys()
                and _all_close(zip(map(got.__getitem__, expected), expected.values()), tolerance, equal_nan)  # noqa: B905
            )
        elif is_sequence(expected):
            is_close = (
                is_sequence(got)
                and len(got) == len(expected)
                and _all_close(zip(_items(got), _items(expected)), tolerance, equal_nan)  # noqa: B905
            )
        elif is_number(expected):
            is_close = is_number(got) and _near(got, expected, tolerance, equal_nan)
        else:
            is_close = not is_sequence(got) and got == expected
        if not is_close:
            return False
    return True


def _items(sequence: Any) -> Any:
    return sequence.tolist() if type(sequence) is np.ndarray and sequence.dtype.kind in "iuf" else sequence


def _near(got: Any, expected: Any, tolerance: float, equal_nan: bool) -> bool:
    try:
        is_near = math.isclose(got, expected, rel_tol=tolerance, abs_tol=tolerance)
    except OverflowError:
        return bool(type(got) is type(expected) and got == expected)
    return is_near or (equal_nan and math.isnan(got) and math.isnan(expected))


def is_sequence(value: object) -> bool:
    return isinstance(value, _SEQUENCES) and getattr(value, "ndim", 1) > 0


class _Shown(reprlib.Repr):
    def __init__(self, digits: int) -> None:
        super().__init__()
        self._digits = digits
        self.maxlist = self.maxtuple = self.maxdict = self.maxset = 12
        self.maxstring = self.maxother = 60
        self.maxlevel = 4

    def __call__(self, value: object) -> str:
        text = self.repr(value)
        return text if len(text) <= 600 else text[:600] + "..."

    def repr_dict(self, x: dict[Any, Any], level: int) -> str:
        """In its own order, on which a mistake may depend."""
        pairs = [
            f"{self.repr1(k, level - 1)}: {self.repr1(x[k], level - 1)}" for k in islice(x, self.maxdict)
        ]
        return "{" + ", ".join(pairs + ["..."] * (len(x) > self.maxdict)) + "}"

    def repr1(self, x: Any, level: int) -> str:
        if isinstance(x, dict) and level <= 0:
            return "{...}"
        if isinstance(x, tuple):
            x = tuple(x)
        if isinstance(x, np.ndarray | np.generic):
            x = x.tolist()
        if isinstance(x, float):
            return f"{x + 0.0:.{self._digits}g}"
        if isinstance(x, int) and x.bit_length() > 256:
            return "a huge integer"
        return super().repr1(x, level)


show = _Shown(12)
"""A value as a student would write it, short whatever its size: 2.15, never 2.1500000000000004."""
brief = _Shown(6)
