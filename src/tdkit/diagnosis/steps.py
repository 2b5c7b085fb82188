"""A sequence of calls on objects: changed so that it may be shown, cut short, and written as Python."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tdkit.diagnosis.inputs import as_python
from tdkit.diagnosis.likeness import Arguments
from tdkit.diagnosis.simpler import OTHER_LETTERS, with_numbers
from tdkit.sandbox.scripts import Made, Step

_ARITHMETIC = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "matmul": "@",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
}
_SIGNS = {**_ARITHMETIC, "pow": "**", "eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_FORMS = {
    **{name: f"({{}} {sign} {{}})" for name, sign in _SIGNS.items()},
    **{name: f"{name}({{}})" for name in ("len", "next", "iter", "abs", "bool", "float", "str")},
    "getitem": "{}[{}]",
    "setitem": "{}[{}] = {}",
    "contains": "({1} in {0})",
    "neg": "(-{})",
    "getattr": "{}.{}",
    "setattr": "{}.{} = {}",
    "call": "{}({})",
}


def can_be_written(step: Step) -> bool:
    return step.operation in _FORMS and not any(type(arg).__name__ == "Decoy" for arg in step.args)


def may_be_shown(steps: list[Step]) -> bool:
    return not all(step.is_secret for step in steps if step.values) or not any(step.values for step in steps)


def changed_copies(steps: list[Step]) -> Iterator[list[Step]]:
    """With other numbers: all of them, or else only those that are no size or index. Last, other letters."""
    for change in (partial(_renumbered, whole_numbers=True), _renumbered, _relettered):
        yield [_changed(step, change) for step in steps]


def _changed(step: Step, change: Callable[[Arguments], Arguments]) -> Step:
    old, split = (*step.args, *step.kwargs.values()), len(step.args)
    new = (*old[: step.named], *change(old[step.named :]))
    kwargs = dict(zip(step.kwargs, new[split:], strict=True))
    is_secret = bool(step.values) and as_python(new) == as_python(old)
    return replace(step, args=list(new[:split]), kwargs=kwargs, is_secret=is_secret)


def _renumbered(values: Arguments, whole_numbers: bool = False) -> Arguments:
    def other(x: Any) -> Any:
        if isinstance(x, int | np.integer):
            return x + 1 if whole_numbers and x > 1 else x
        return float(f"{x / 2 if abs(x) < 1 else x + np.sign(x) * (abs(x) > 1):.2g}")

    return with_numbers(values, other)


def _relettered(values: Arguments) -> Arguments:
    return tuple(value.translate(OTHER_LETTERS) if isinstance(value, str) else value for value in values)


def without(steps: list[Step], gone: Step) -> list[Step]:
    """Less that step, those that need it, and the reading of a method that only they called."""
    numbers, kept = {gone.number}, []
    for step in steps:
        if step.number in numbers or numbers.intersection(step.needs):
            numbers.add(step.number)
        else:
            kept.append(step)
    needed = {number for step in kept for number in step.needs}
    return [step for step in kept if step.operation != "getattr" or step.is_judged or step.number in needed]


def as_lines(name: str, steps: list[Step]) -> list[str]:
    """An object gets a name if a call made it. Attributes and operators are written where they are used."""
    written, lines = {0: name}, []
    names = iter(letter * size for size in range(1, 9) for letter in "abcdefghijklmnopqrstuvwxyz")
    for step in steps:
        args = [
            written.get(arg.number, "?") if isinstance(arg, Made) else as_python(arg) for arg in step.args
        ]
        if step.operation == "call":
            args[1:] = [", ".join([*args[1:], *(f"{key}={as_python(x)}" for key, x in step.kwargs.items())])]
        elif step.operation.endswith("attr"):
            args[1] = step.args[1]
        text = written[step.number] = _FORMS[step.operation].format(*args)
        if not any(step.number in other.needs for other in steps):
            lines.append(text)
        elif step.operation in ("call", "iter", "next"):
            written[step.number] = next(names)
            lines.append(f"{written[step.number]} = {text}")
    return lines
