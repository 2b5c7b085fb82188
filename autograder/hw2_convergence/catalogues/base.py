"""What the six catalogues share: how a call is looked at, and how a wrong one is told.

Ordinary probes are compared number by number, which pins down a formula. A probe of one unusual input (an
empty list, gamma 0, huge values) is compared only as right or wrong, so that every way of failing on just
that input gets the same, true, name.
"""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any, Literal, NamedTuple

import numpy as np

from autograder.hw2_convergence.catalogues.arithmetic import Working, label, traced
from autograder.hw2_convergence.handles import fresh
from tdkit.authoring import (
    Catalogue,
    CounterExample,
    Enough,
    Outcome,
    Parts,
    Probe,
    Raised,
    close,
    run_all,
    show,
)

Look = Literal["numbers", "verdict", "digits", "strict"]
"""How a probe is compared. "digits" also tells a near miss; "strict" is the hidden tests' own standard."""

_LOOSE = 1e-6
_COMMON_WAYS = 3
_TYPE_ERRORS = {"^": "^", "sequence": "str", "concatenate": "str", "not callable": "call", "argument": "call"}
_PLAIN_TYPES = re.compile(r"int|float|bool|numpy\..*")
_CONTAINERS = re.compile(r"dict.*|list|tuple|set|str|NoneType")


@dataclass(frozen=True, eq=False)
class Case(Probe):
    inputs: tuple[Any, ...] = ()
    look: Look = "numbers"
    watched: bool = False
    """Whether side effects count here. Elsewhere they would show or not by accident."""

    __hash__ = object.__hash__


def case(
    inputs: tuple[Any, ...], criterion: str, *facts: str, look: Look = "numbers", watched: bool = False
) -> Case:
    return Case(lambda: fresh(inputs), criterion, facts, inputs=inputs, look=look, watched=watched)


def unusual(inputs: tuple[Any, ...], fact: str, criterion: str = "mixed") -> Case:
    return case(inputs, criterion, fact, look="verdict")


def strictly(cases: Sequence[tuple[Any, ...]]) -> list[Probe]:
    return [case(inputs, "mixed", look="strict", watched=True) for inputs in cases]


class Seen(NamedTuple):
    raised: tuple[str, str] | None
    value: Any
    side_effect: str
    verdict: str = ""


@dataclass(eq=False, kw_only=True)
class FunctionCatalogue(Catalogue):
    signature: str
    common: Collection[str]
    """The ids of the commonest mistakes. Two are named together only if one is among these, for speed."""
    in_place: bool = False
    sequential: bool = True
    """Whether each line of working builds on those before it."""
    _right: dict[Case, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # Ways that set the same part never combine, so a part that does nothing keeps the rare ones apart.
        build = self.build
        self.build = lambda rare=False, **parts: build(**parts)
        self.mistakes = {
            mistake: [
                parts if mistake.id in self.common and place < _COMMON_WAYS else {**parts, "rare": True}
                for place, parts in enumerate(ways)
            ]
            for mistake, ways in self.mistakes.items()
        }

    @cached_property
    def parameters(self) -> list[str]:
        return re.findall(r"\w+", self.signature)[1:]

    def view(self, probe: Any, outcome: Outcome) -> Seen:
        if outcome.error:
            return Seen(_cause(outcome.error), None, "", "" if probe.look == "numbers" else "wrong")
        value = self.value(probe, outcome)
        side_effect = self.side_effect(probe, outcome) if probe.watched else ""
        return Seen(None, value, side_effect, "" if probe.look == "numbers" else self._verdict(probe, value))

    def value(self, probe: Case, outcome: Outcome) -> Any:
        if not self.in_place:
            return _plain(outcome.result)
        table = _plain(outcome.args[0])
        if table == probe.inputs[0] and isinstance(outcome.result, dict):
            returned = _plain(outcome.result)
            return table if returned == table else [table, returned]
        return table

    def side_effect(self, probe: Case, outcome: Outcome) -> str:
        start = int(self.in_place)
        for name, before, after in zip(
            self.parameters[start:], probe.inputs[start:], outcome.args[start:], strict=True
        ):
            if not callable(before) and _plain(after) != _plain(before):
                return f"changes {name}"
        return ""

    def _verdict(self, probe: Case, value: Any) -> str:
        if probe not in self._right:
            self._right[probe] = self.value(probe, run_all(self.build(), [probe.arguments()])[0])
        right = self._right[probe]
        if close(value, right) or (probe.look == "verdict" and _relatively_close(value, right)):
            return "right"
        return "nearly" if probe.look == "digits" and close(value, right, 0.01) else "wrong"

    def same(self, seen: Seen, other: Seen) -> bool:
        if seen.side_effect != other.side_effect:
            return False
        if seen.verdict:
            return seen.verdict == other.verdict
        return seen.raised == other.raised and (
            seen.value == other.value or close(seen.value, other.value, _LOOSE)
        )

    def given(self, probe: Any) -> str:
        *most, last = (
            f"{name} = {_source(v)}" for name, v in zip(self.parameters, probe.inputs, strict=True)
        )
        return f"{', '.join(most)} and {last}"

    def explain(self, probe: Any, seen: Seen, right: Seen, parts: Parts | None) -> CounterExample:
        given, call = self.given(probe), self._call(probe, seen.side_effect)
        if not seen.raised and close(seen.value, right.value):
            return CounterExample(given, seen.side_effect, self.instead_of_side_effect(probe), call=call)
        yours, should, where = self._difference(seen, right.value)
        working = self._working(probe, {}, right, where)
        theirs = self._working(probe, parts, seen, where) if parts and not seen.raised else ()
        # Their arithmetic is shown only where it is the arithmetic that went wrong.
        telling = theirs and theirs != working and theirs[-1].split()[-1] == yours.split()[-1]
        return CounterExample(given, yours, should, working, theirs if telling else (), call)

    def instead_of_side_effect(self, probe: Case) -> str:
        return "leave that as it was"

    def _difference(self, seen: Seen, right: Any) -> tuple[str, str, str]:
        """What theirs does, what it should do, and the entry at which they first differ."""
        whole = "end with V =" if self.in_place else "return"
        if seen.raised:
            yours = "does not finish" if seen.raised[0] == "Enough" else f"raises {seen.raised[0]}"
            return yours, f"{whole} {show(right)}", ""
        got = seen.value
        if self.in_place and isinstance(got, list):
            return "returns a new table and leaves V as it was", f"{whole} {show(right)}", ""
        keys, got, wanted = _first_difference(got, right)
        if keys:
            where = label("V" if self.in_place else "result", *keys)
            return f"gives {where} = {show(got)}", f"give {show(wanted)}", where
        if isinstance(got, list) and isinstance(right, list) and len(right) > 12:
            return f"returns {len(got)} numbers", f"return {len(right)}", ""
        shown = got if isinstance(got, Described) else show(got)
        return f"{'ends with V =' if self.in_place else 'returns'} {shown}", f"{whole} {show(right)}", ""

    def _working(self, probe: Case, parts: Parts, seen: Seen, where: str) -> tuple[str, ...]:
        """The arithmetic of a build, as long as it is short and leads to what was seen."""
        working, args = Working(), list(traced(probe.arguments()))
        try:
            result = self.build(**parts, note=working)(*args)
        except (Exception, Enough):
            return ()
        if not close(self.value(probe, Outcome(result, args)), seen.value):
            return ()
        places = [index for index, (name, _) in enumerate(working) if name == where]
        if places:
            working[:] = working[: places[-1] + 1] if self.sequential else [working[i] for i in places]
        lines = [line for _, line in working]
        lines = lines if len(lines) <= 8 else [*lines[:3], "and so on", lines[-1]]
        return tuple(lines) if all(len(line) < 250 for line in lines) else ()

    def _call(self, probe: Case, side_effect: str) -> str:
        lines = [f"{name} = {_source(v)}" for name, v in zip(self.parameters, probe.inputs, strict=True)]
        if side_effect.startswith("changes"):
            return "\n".join([*lines, self.signature, f"print({side_effect.split()[-1]})"])
        return "\n".join(
            lines + ([self.signature, "print(V)"] if self.in_place else [f"print({self.signature})"])
        )


class Described(str):
    """Words that stand for a value which cannot be shown."""


_OTHER = Described("something that is not a number, a list or a dict")


def _plain(value: Any) -> Any:
    """Floats, lists and dicts, in a form that is equal to itself."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else str(value)
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value if value is None or isinstance(value, int | str) else _OTHER


def _relatively_close(value: Any, right: Any) -> bool:
    """Lets single precision pass, since it has a probe of its own, while tiny numbers still count."""
    if isinstance(right, dict | list):
        if type(value) is not type(right) or len(value) != len(right):
            return False
        keys = right if isinstance(right, dict) else range(len(right))
        return all(
            (isinstance(right, list) or k in value) and _relatively_close(value[k], right[k]) for k in keys
        )
    return close(value, right, _LOOSE if abs(right) > 0.01 else 1e-9)


def _first_difference(got: Any, right: Any) -> tuple[tuple[Any, ...], Any, Any]:
    keys: Any = ()
    if isinstance(got, dict) and isinstance(right, dict) and got.keys() == right.keys():
        keys = right
    elif isinstance(got, list) and isinstance(right, list) and len(got) == len(right):
        keys = range(len(right))
    for key in keys:
        if not close(got[key], right[key]):
            inner, yours, wanted = _first_difference(got[key], right[key])
            return (key, *inner), yours, wanted
    return (), got, right


def _cause(error: Raised) -> tuple[str, str]:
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


def _source(value: Any) -> str:
    """Python for a value, with long lists written by their rule."""
    if not isinstance(value, list):
        return repr(value)
    if len(value) <= 8:
        return f"[{', '.join(map(_source, value))}]"
    if value == list(range(1, len(value) + 1)):
        return f"list(range(1, {len(value) + 1}))"
    if value == [2**k for k in range(len(value))]:
        return f"[2.0**k for k in range({len(value)})]"
    runs = [(item, len(list(alike))) for item, alike in groupby(value)]
    return " + ".join(f"[{_source(item)}]" + (f" * {count}" if count > 1 else "") for item, count in runs)
