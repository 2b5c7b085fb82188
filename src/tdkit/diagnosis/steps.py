"""A sequence of calls on objects: made again on any answer, cut short, and written as Python."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from tdkit.authoring import CounterExample, close
from tdkit.authoring.values import brief
from tdkit.diagnosis.simpler import with_numbers
from tdkit.sandbox.calls import builtin_kind, is_plain
from tdkit.sandbox.operations import operation

_TOLERANCE, _MAX_CHARACTERS, _REPEATS = 1e-4, 600, 4
_SIGNS = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "matmul": "@",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
    "pow": "**",
    "eq": "==",
    "ne": "!=",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
}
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


@dataclass(frozen=True)
class Made:
    """What an earlier step gave. Number 0 is the answer itself."""

    number: int


@dataclass(frozen=True)
class Step:
    operation: str
    args: list[Any]
    kwargs: dict[str, Any]
    number: int
    is_secret: bool = False
    """Its values are still those of a hidden test."""

    @property
    def values(self) -> list[Any]:
        named = 2 if self.operation.endswith("attr") else 0
        return [arg for arg in (*self.args[named:], *self.kwargs.values()) if not isinstance(arg, Made)]

    @property
    def needs(self) -> list[int]:
        return [arg.number for arg in self.args if isinstance(arg, Made)]

    @property
    def can_be_told(self) -> bool:
        return self.operation in _FORMS and not any(type(arg).__name__ == "Decoy" for arg in self.args)


class Seen(NamedTuple):
    raised: str = ""
    value: Any = None
    is_object: bool = False


class Told(NamedTuple):
    steps: list[Step]
    example: CounterExample
    raises: bool


def as_data(value: Any) -> Any:
    """A tensor or a table as plain data. Anything else as it is."""
    library = type(value).__module__.partition(".")[0]
    if library == "torch" and hasattr(value, "tolist"):
        return value.tolist()
    return value.to_dict() if library == "pandas" and hasattr(value, "to_dict") else value


def replay(steps: Sequence[Step], answer: Any) -> list[Seen]:
    made, seen = {0: answer}, []
    for step in steps:
        try:
            args = [made[arg.number] if isinstance(arg, Made) else copy.deepcopy(arg) for arg in step.args]
            made[step.number] = operation(step.operation)(*args, **copy.deepcopy(step.kwargs))
        except Exception as error:
            seen.append(Seen(builtin_kind(type(error))))
        else:
            value = as_data(made[step.number])
            seen.append(Seen("", copy.deepcopy(value)) if is_plain(value) else Seen(is_object=True))
    return seen


def changed_copies(steps: list[Step], reference: Any) -> Iterator[list[Step]]:
    """With other numbers: all that will bear it, or else only those that are no size or index."""
    raised = [seen.raised for seen in replay(steps, reference)]
    for whole_numbers in (True, False):

        def other(x: Any, whole_numbers: bool = whole_numbers) -> Any:
            if isinstance(x, int | np.integer):
                return x + 1 if whole_numbers and x > 1 else x
            return float(f"{x / 2 if abs(x) <= 1 else x + np.sign(x):.2g}")

        changed = []
        for step in steps:
            args = with_numbers((*step.args, *step.kwargs.values()), other)
            split = len(step.args)
            new = replace(
                step, args=list(args[:split]), kwargs=dict(zip(step.kwargs, args[split:], strict=True))
            )
            changed.append(replace(new, is_secret=bool(step.values) and repr(new) == repr(step)))
        if _may_be_shown(changed) and [seen.raised for seen in replay(changed, reference)] == raised:
            yield changed


def shortest_failure(name: str, steps: list[Step], reference: Any, answer: Any) -> Told | None:
    if not (found := _first_failure(steps, reference, answer)):
        return None
    for step in reversed(found[0][:-1]):
        shorter = _first_failure(_without(found[0], step.number), reference, answer)
        if shorter and _may_be_shown(shorter[0]) and shorter[2].raised == found[2].raised:
            found = shorter
    steps, yours, right = found
    *before, last = _lines(name, steps)
    call = "\n".join([*before, last])
    if not _may_be_shown(steps) or len(call) > _MAX_CHARACTERS:
        return None
    given = f"`{'; '.join(before)}` and then `{last}`" if before else f"`{last}`"
    gives = "gives an object" if yours.is_object else f"gives {brief(yours.value)}"
    should = "give an object" if right.is_object else f"give {brief(right.value)}"
    example = CounterExample(
        given,
        f"raises {yours.raised}" if yours.raised else gives,
        f"raise {right.raised}" if right.raised else "raise nothing" if right == Seen() else should,
        call=call,
    )
    return Told(steps, example, bool(yours.raised))


def _may_be_shown(steps: list[Step]) -> bool:
    return not all(step.is_secret for step in steps if step.values) or not any(step.values for step in steps)


def _first_failure(steps: list[Step], reference: Any, answer: Any) -> tuple[list[Step], Seen, Seen] | None:
    """None too once the reference has done something at random, since then no one result is right."""
    rights, *others = (replay(steps, reference) for _ in range(_REPEATS))
    for at, (yours, right) in enumerate(zip(replay(steps, answer), rights, strict=True)):
        if any(repr(other[at]) != repr(right) for other in others):
            return None
        # What a call gives is often unused where the reference gives nothing, or an object.
        is_judged = right.value is not None and "nan" not in repr(right.value)
        if yours.raised != right.raised or (is_judged and not close(yours.value, right.value, _TOLERANCE)):
            return steps[: at + 1], yours, right
    return None


def _without(steps: list[Step], number: int) -> list[Step]:
    gone, kept = {number}, []
    for step in steps:
        if step.number in gone or gone.intersection(step.needs):
            gone.add(step.number)
        else:
            kept.append(step)
    return kept


def _lines(name: str, steps: list[Step]) -> list[str]:
    """An object gets a name if a call made it. Attributes and operators are written where they are used."""
    written, lines = {0: name}, []
    names = iter(letter * size for size in (1, 2, 3) for letter in "abcdefghijklmnopqrstuvwxyz")
    for step in steps:
        args = [written.get(arg.number, "?") if isinstance(arg, Made) else _python(arg) for arg in step.args]
        if step.operation == "call":
            args[1:] = [", ".join([*args[1:], *(f"{key}={_python(x)}" for key, x in step.kwargs.items())])]
        elif step.operation.endswith("attr"):
            args[1] = step.args[1]
        text = written[step.number] = _FORMS[step.operation].format(*args)
        if not any(step.number in other.needs for other in steps):
            lines.append(text)
        elif step.operation in ("call", "iter", "next"):
            written[step.number] = next(names)
            lines.append(f"{written[step.number]} = {text}")
    return lines


def _python(value: Any) -> str:
    return f"np.array({value.tolist()!r})" if isinstance(value, np.ndarray) else repr(value)
