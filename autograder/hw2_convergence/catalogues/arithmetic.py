"""Numbers that remember how they were computed, so that a build can show its own working."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from tdkit.authoring import show

Note = Callable[..., Any]
"""`note(value, name, *keys)` gives the value back. A build calls it for each line of working."""

_SUM, _PRODUCT, _POWER, _ATOM = range(4)


def unnoted(value: Any, *_label: Any) -> Any:
    return value


def label(name: str, *keys: Any) -> str:
    return name + "".join(f"[{show(key)}]" for key in keys)


def _written(value: float) -> tuple[str, int]:
    if isinstance(value, Term):
        return value.text, value.rank
    ratio = Fraction(value).limit_denominator(200)
    if len(show(value)) > 10 and float(ratio) == value:
        return f"({ratio})", _ATOM
    return f"({show(value)})" if value < 0 else show(value), _ATOM


def _operation(compute: Callable[[float, float], float], sign: str, rank: int, neutral: int | None) -> Any:
    def apply(left: Any, right: Any) -> Any:
        if not isinstance(left, int | float) or not isinstance(right, int | float):
            return NotImplemented
        # The 0 that a sum starts from is not part of anyone's working.
        for one, other in ((left, right), (right, left)):
            if type(one) is int and one == neutral:
                return other
        (a, a_rank), (b, b_rank) = _written(left), _written(right)
        a = f"({a})" if a_rank < rank else a
        b = f"({b})" if b_rank < rank + (neutral is None) else b
        return Term(compute(float(left), float(right)), f"{a}{sign}{b}", rank)

    return apply, lambda right, left: apply(left, right)


class Term(float):
    text: str
    rank: int

    def __new__(cls, value: float, text: str = "", rank: int = _ATOM) -> "Term":
        term = super().__new__(cls, value)
        term.text, term.rank = (text, rank) if text else _written(float(value))
        return term

    __add__, __radd__ = _operation(operator.add, " + ", _SUM, 0)
    __sub__, __rsub__ = _operation(operator.sub, " − ", _SUM, None)
    __mul__, __rmul__ = _operation(operator.mul, " × ", _PRODUCT, 1)
    __truediv__, __rtruediv__ = _operation(operator.truediv, " / ", _PRODUCT, None)
    __pow__, __rpow__ = _operation(operator.pow, "^", _POWER, None)


def traced(value: Any) -> Any:
    """A copy of plain data in which every number, other than a dict's key, is a Term."""
    if isinstance(value, dict):
        return {key: traced(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(traced, value))
    return Term(value) if type(value) in (int, float) else value


class Working(list[tuple[str, str]]):
    """A `Note` that keeps each label with its line."""

    def __call__(self, value: Any, *name: Any) -> Any:
        text, result = _written(value)[0], show(float(value))
        steps = result if text.strip("()") == result else f"{text} = {result}"
        self.append((label(*name), f"{label(*name)} = {steps}"))
        return Term(value)
