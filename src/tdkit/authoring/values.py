"""Comparing and showing the values that answers give, whatever their shape."""

import math
import reprlib
from typing import Any

import numpy as np

TOLERANCE = 1e-9
_NUMBERS = (int, float, np.integer, np.floating)
_SEQUENCES = (list, tuple, np.ndarray)


def is_number(value: object) -> bool:
    """An int, a float, or NumPy's scalar or 0-d array of one."""
    if isinstance(value, np.ndarray):
        return value.shape == () and value.dtype.kind in "iuf"
    return isinstance(value, _NUMBERS)


def close(got: Any, expected: Any, tolerance: float = TOLERANCE) -> bool:
    """Equal, with numbers to a relative and absolute tolerance, and lists, tuples and arrays alike.

    It goes through dicts and sequences, and is False, never an error, for a value of the wrong shape.
    """
    if is_number(expected):
        try:
            return is_number(got) and math.isclose(got, expected, rel_tol=tolerance, abs_tol=tolerance)
        except OverflowError:
            return bool(type(got) is type(expected) and got == expected)
    if isinstance(expected, dict):
        return (
            isinstance(got, dict)
            and got.keys() == expected.keys()
            and all(close(got[key], value, tolerance) for key, value in expected.items())
        )
    if _is_sequence(expected):
        return (
            _is_sequence(got)
            and len(got) == len(expected)
            and all(close(a, b, tolerance) for a, b in zip(got, expected, strict=True))
        )
    return not _is_sequence(got) and bool(got == expected)


def _is_sequence(value: object) -> bool:
    return isinstance(value, _SEQUENCES) and getattr(value, "ndim", 1) > 0


class _Shown(reprlib.Repr):
    def repr1(self, x: Any, level: int) -> str:
        if isinstance(x, np.ndarray | np.generic):
            x = x.tolist()
        if isinstance(x, float):
            return f"{x + 0.0:.12g}"
        if isinstance(x, int) and x.bit_length() > 256:
            return "a huge integer"
        return super().repr1(x, level)


_shown = _Shown()
_shown.maxlist = _shown.maxtuple = _shown.maxdict = _shown.maxset = 12
_shown.maxstring = _shown.maxother = 60
_shown.maxlevel = 4


def show(value: object) -> str:
    """A value as a student would write it, short whatever its size: 2.15, never 2.1500000000000004."""
    text = _shown.repr(value)
    return text if len(text) <= 600 else text[:600] + "..."
