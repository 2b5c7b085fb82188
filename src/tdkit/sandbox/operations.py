"""What a test may do with an object that stays in the child."""

import builtins
import copy
import operator
from collections.abc import Callable, Set
from typing import Any

import numpy as np

CONVERSIONS = (
    *("abs", "neg", "pos", "invert", "round", "bool", "int", "float", "index", "hash", "len"),
    *("iter", "next", "reversed", "repr", "str", "format", "dir", "enter"),
)
ITEMS = ("getitem", "setitem", "delitem")
COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
_BINARY = ("add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor")
ARITHMETIC = (*_BINARY, "lshift", "rshift", *(f"i{name}" for name in _BINARY))
_ABILITIES = (
    *(*CONVERSIONS, *ITEMS, *COMPARISONS, *ARITHMETIC, *(f"r{name}" for name in _BINARY)),
    *("call", "contains", "array", "exit"),
)

SHARING = ("getattr", "getitem", "next")
"""What these give may be a part of the object, which the test may then change."""

KEPT: dict[int, Any] = {}
"""In a child, the objects that the test has stand-ins for. Number 0 is the notebook itself."""


class Decoy:
    """Nothing honest equals this, or contains it."""


def kept_object(number: int) -> Any:
    """What a stand-in unpickles as."""
    return KEPT[number]


def keep(value: object) -> list[Any]:
    """Keeps it, and gives what a stand-in is made of."""
    KEPT[id(value)] = value
    return [id(value), *describe(value)]


def describe(value: object) -> tuple[list[str], list[str]]:
    """Its classes, and the operators that it has."""
    classes = type(value).__mro__
    defined = {name: method for each in reversed(classes) for name, method in vars(each).items()}
    abilities = [name for name in _ABILITIES if defined.get(f"__{name}__") is not None]
    return [f"{each.__module__}:{each.__name__}" for each in classes], abilities


def _plain(value: Any) -> Any:
    if hasattr(type(value), "__array__"):
        return np.asarray(value)
    if hasattr(type(value), "__float__"):
        return float(value)
    return set(value) if isinstance(value, Set) else value


_OTHERS: dict[str, Callable[..., Any]] = {
    "plain": _plain,
    "array": np.asarray,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "enter": lambda manager: manager.__enter__(),
    "exit": lambda manager: manager.__exit__(None, None, None),
}


def operation(name: str) -> Callable[..., Any]:
    return _OTHERS.get(name) or vars(operator).get(f"__{name}__") or vars(builtins)[name]
