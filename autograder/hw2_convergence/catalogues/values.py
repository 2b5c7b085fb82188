"""Reading, comparing and writing out what a call gives, whatever its shape."""

import math
import re
from itertools import groupby
from typing import Any

import numpy as np

from tdkit.authoring import Raised, close

LOOSE = 1e-6
_TYPE_ERRORS = {"^": "^", "sequence": "str", "concatenate": "str", "not callable": "call", "argument": "call"}
_PLAIN_TYPES = re.compile(r"int|float|bool|numpy\..*")
_CONTAINERS = re.compile(r"dict.*|list|tuple|set|str|NoneType")


class Described(str):
    """Words that stand for a value which cannot be shown."""


_OTHER = Described("something that is not a number, a list or a dict")


def plain(value: Any) -> Any:
    """Floats, lists and dicts, in a form that is equal to itself."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else str(value)
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value if value is None or isinstance(value, int | str) else _OTHER


def relatively_close(value: Any, right: Any) -> bool:
    """Lets single precision pass, since it has a probe of its own, while tiny numbers still count."""
    if isinstance(right, dict | list):
        if type(value) is not type(right) or len(value) != len(right):
            return False
        keys = right if isinstance(right, dict) else range(len(right))
        return all(
            (isinstance(right, list) or k in value) and relatively_close(value[k], right[k]) for k in keys
        )
    return close(value, right, LOOSE if abs(right) > 0.01 else 1e-9)


def first_difference(got: Any, right: Any) -> tuple[tuple[Any, ...], Any, Any]:
    keys: Any = ()
    if isinstance(got, dict) and isinstance(right, dict) and got.keys() == right.keys():
        keys = right
    elif isinstance(got, list) and isinstance(right, list) and len(got) == len(right):
        keys = range(len(right))
    for key in keys:
        if not close(got[key], right[key]):
            inner, yours, wanted = first_difference(got[key], right[key])
            return (key, *inner), yours, wanted
    return (), got, right


def cause_of(error: Raised) -> tuple[str, str]:
    """An exception's kind, and as much of its message as tells one slip from another."""
    message = error.message
    if error.kind == "KeyError":
        return error.kind, message
    if "unpack" in message or "indices" in message:
        return error.kind, "unpack" if "unpack" in message else "indices"
    if error.kind != "TypeError":
        return error.kind, ""
    for words, cause in _TYPE_ERRORS.items():
        if words in message:
            return error.kind, cause
    types = [name for name in re.findall(r"'([A-Za-z_][\w.]*)'", message) if not _PLAIN_TYPES.fullmatch(name)]
    return error.kind, " ".join({name if _CONTAINERS.fullmatch(name) else "function": 0 for name in types})


def source(value: Any) -> str:
    """Python for a value, with long lists written by their rule."""
    if not isinstance(value, list):
        return repr(value)
    if len(value) <= 8:
        return f"[{', '.join(map(source, value))}]"
    if value == list(range(1, len(value) + 1)):
        return f"list(range(1, {len(value) + 1}))"
    if value == [2**k for k in range(len(value))]:
        return f"[2.0**k for k in range({len(value)})]"
    runs = [(item, len(list(alike))) for item, alike in groupby(value)]
    return " + ".join(f"[{source(item)}]" + (f" * {count}" if count > 1 else "") for item, count in runs)
