"""What a test holds in place of an object that stays in the child.

A student's code never gets to say whether its result equals, or is near, a plain value of the test's. And an
object is handed the test's values only in the ways that the reference's objects are.
"""

import operator
import sys
import types
from collections.abc import Callable
from functools import lru_cache, partialmethod
from typing import Any, Protocol

from tdkit.sandbox.operations import (
    ARITHMETIC,
    COMPARISONS,
    CONVERSIONS,
    ITEMS,
    Decoy,
    kept_object,
)


class Owner(Protocol):
    def operate(self, label: str, operation: str, /, *args: Any, **kwargs: Any) -> Any: ...
    def permits(self, label: str, operation: str) -> bool: ...


class StandIn:
    """`label` says how the test came by it: an attribute's name, that with "()", or an operator's."""

    __slots__ = ("_tdkit",)
    _tdkit: tuple[Owner, int, str, list[str]]

    def __init__(self, owner: Owner, number: int, label: str, classes: list[str]) -> None:
        object.__setattr__(self, "_tdkit", (owner, number, label, classes))

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return kept_object, (self._tdkit[1],)

    def __getattr__(self, name: str) -> Any:
        # Libraries probe for these, and would take what they got for an address or for a verdict.
        if name.startswith(("__array", "__torch", "__pandas", "_pytest")):
            raise AttributeError(name)
        return self._tdkit[0].operate(name, "getattr", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        _apply(self, "setattr", name, value)

    def __delattr__(self, name: str) -> None:
        _apply(self, "delattr", name)

    def __deepcopy__(self, memo: object) -> Any:
        return self._tdkit[0].operate(self._tdkit[2], "deepcopy", self)

    def __copy__(self) -> Any:
        return self._tdkit[0].operate(self._tdkit[2], "copy", self)

    def __instancecheck__(self, other: object) -> bool:
        return isinstance(other, StandIn) and _apply(other, "isinstance", self) is True

    def __subclasscheck__(self, other: object) -> bool:
        return isinstance(other, StandIn) and _apply(other, "issubclass", self) is True

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        """The nearest of its classes that this process has too, as Matplotlib's Axes."""
        for module, _, name in (each.partition(":") for each in self._tdkit[3]):
            if module == "builtins" and name in _BUILT_IN:
                return _BUILT_IN[name]
            found = getattr(sys.modules.get(module), "__dict__", {}).get(name)
            if isinstance(found, type) and module not in ("builtins", "__main__", "numpy"):
                return found
        return type(self)


_BUILT_IN = {kind.__name__: kind for kind in (types.GeneratorType, map, filter, zip)}


def is_class(value: StandIn) -> bool:
    return "builtins:type" in value._tdkit[3]


def _apply(target: StandIn, operation: str, /, *args: Any) -> Any:
    return target._tdkit[0].operate(operation, operation, target, *args)


def _may(target: StandIn, operation: str) -> bool:
    owner, _, label, _ = target._tdkit
    return owner.permits(label, operation)


def _plain(value: Any) -> Any:
    """As a number, an array or a collection, if it is one. Else something that equals nothing."""
    return _apply(value, "plain") if isinstance(value, StandIn) else value


def _call(self: StandIn, /, *args: Any, **kwargs: Any) -> Any:
    owner, _, label, _ = self._tdkit
    if (args or kwargs) and not _may(self, "call"):
        raise TypeError(f"{label} is an object of another kind than the reference gives")
    return owner.operate(f"{label.removesuffix('()')}()", "call", self, *args, **kwargs)


def _compute(self: StandIn, operation: str, reflected: bool, other: Any) -> Any:
    operands = (other, self) if reflected else (self, other)
    if _may(self, operation):
        return self._tdkit[0].operate(operation, operation, *operands)
    return getattr(operator, f"__{operation}__")(*map(_plain, operands))


def _compare(self: StandIn, operation: str, other: Any) -> Any:
    """Two of the answer's own objects are compared by its own operator, unless that takes anything."""
    if not (isinstance(other, StandIn) and _may(self, operation)):
        return getattr(operator, operation)(_plain(self), _plain(other))
    if _holds(self, "eq", Decoy()) or _holds(other, "eq", Decoy()):
        return operation == "ne"
    return _apply(self, operation, other)


def _contains(self: StandIn, item: Any) -> bool:
    if not _may(self, "contains"):
        return item in _apply(self, "iter")
    return bool(_apply(self, "contains", item)) and not _holds(self, "contains", Decoy())


def _holds(target: StandIn, operation: str, decoy: Decoy) -> bool:
    try:
        return bool(_apply(target, operation, decoy))
    except Exception:
        return False


def _exit(self: StandIn, *raised: object) -> None:
    """It is not told of an exception, which it could then swallow, a failed assertion included."""
    _apply(self, "exit")


def _array(self: StandIn, dtype: Any = None, copy: Any = None) -> Any:
    return _apply(self, "array", dtype)


_METHODS: dict[str, Callable[..., Any] | partialmethod[Any]] = {
    **{name: partialmethod(_apply, name) for name in (*CONVERSIONS, *ITEMS)},
    **{name: partialmethod(_compare, name) for name in COMPARISONS},
    **{name: partialmethod(_compute, name, False) for name in ARITHMETIC},
    **{f"r{name}": partialmethod(_compute, name, True) for name in ARITHMETIC},
    "call": _call,
    "contains": _contains,
    "array": _array,
    "exit": _exit,
}


@lru_cache(maxsize=256)
def _class_for(name: str, abilities: tuple[str, ...]) -> type[StandIn]:
    """With only the operators that the object has, so that `callable` and the like tell the truth."""
    methods = {f"__{each}__": _METHODS[each] for each in ("eq", "ne", *abilities)}
    doc = property(lambda self: self.__getattr__("__doc__"))
    return type(name, (StandIn,), {"__slots__": (), "__doc__": doc, **methods})


def stand_in(owner: Owner, label: str, number: int, classes: list[str], abilities: list[str]) -> StandIn:
    name = classes[0].partition(":")[2]
    return _class_for(name, tuple(abilities))(owner, int(number), label, list(map(str, classes)))
