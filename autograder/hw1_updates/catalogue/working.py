"""Writes out an update's arithmetic, by running it on numbers that remember how they were made."""

import operator
from collections.abc import Callable
from typing import Any

from autograder.hw1_updates.catalogue.update import Call, Update
from autograder.hw1_updates.steps import Step
from tdkit.authoring import Parts, close, show

_SUM, _PRODUCT, _ATOM = range(3)


class Traced(float):
    text: str
    binding: int

    def __new__(cls, value: float, text: str = "", binding: int = _ATOM) -> "Traced":
        number = super().__new__(cls, value)
        number.text, number.binding = text or show(float(value)), binding
        return number


def _operation(apply: Callable[[float, float], float], sign: str, binding: int, flipped: bool) -> Any:
    def method(self: Traced, other: Any) -> Any:
        if not isinstance(other, int | float):
            return NotImplemented
        pair = self, other if isinstance(other, Traced) else Traced(other)
        left, right = reversed(pair) if flipped else pair
        first = f"({left.text})" if left.binding < binding else left.text
        second = f"({right.text})" if right.binding <= binding or right.text[0] == "-" else right.text
        return Traced(apply(float(left), float(right)), f"{first} {sign} {second}", binding)

    return method


for _name, _sign, _binding in (
    ("add", "+", _SUM),
    ("sub", "-", _SUM),
    ("mul", "\N{MULTIPLICATION SIGN}", _PRODUCT),
    ("truediv", "/", _PRODUCT),
):
    for _prefix in ("", "r"):
        _method = _operation(getattr(operator, _name), _sign, _binding, flipped=bool(_prefix))
        setattr(Traced, f"__{_prefix}{_name}__", _method)


def working(method: str, step: Step, result: Any, parts: Parts) -> tuple[str, ...]:
    """The target and the move of the update with these parts, or nothing unless they give `result`."""
    update, c = Update(method, **parts), Call(method, step.arguments(method))
    c.r, c.alpha, c.gamma = Traced(c.r), Traced(c.alpha), Traced(c.gamma)
    try:
        update.aim(c)
        target, c.target = c.target, Traced(c.target)
        update.advance(c)
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return ()
    if not close(c.new, result) or not isinstance(c.new, Traced):
        return ()
    return _line("target", target), _line("new entry", c.new)


def _line(name: str, number: Any) -> str:
    value = show(float(number))
    text = getattr(number, "text", value)
    return f"{name} = {value}" if text == value else f"{name} = {text} = {value}"
