"""What the six catalogues share: how a call is looked at, and how a wrong one is told.

Ordinary probes are compared number by number, which pins down a formula. A probe of one unusual input (an
empty list, gamma 0, huge values) is compared only as right or wrong, so that every way of failing on just
that input gets the same, true, name.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from autograder.hw2_convergence.catalogues.arithmetic import Working, label, traced
from autograder.hw2_convergence.catalogues.values import (
    LOOSE,
    Described,
    cause_of,
    first_difference,
    plain,
    relatively_close,
    source,
)
from autograder.hw2_convergence.handles import fresh
from tdkit.authoring import (
    Catalogue,
    CounterExample,
    Enough,
    Function,
    Outcome,
    Parts,
    Probe,
    close,
    repeat,
    run_all,
    show,
)

Look = Literal["numbers", "verdict", "digits", "strict"]
"""How a probe is compared. "digits" also tells a near miss; "strict" is the hidden tests' own standard."""

_COMMON_WAYS = 3


@dataclass(frozen=True, eq=False)
class Case(Probe):
    inputs: tuple[Any, ...] = ()
    look: Look = "numbers"
    watched: bool = False
    """Whether side effects count here. Elsewhere they would show or not by accident."""
    twice: bool = False
    """Whether it is called two times over on the very same arguments."""

    __hash__ = object.__hash__


def case(
    inputs: tuple[Any, ...], criterion: str, *facts: str, look: Look = "numbers", watched: bool = False
) -> Case:
    return Case(lambda: fresh(inputs), criterion, facts, inputs=inputs, look=look, watched=watched)


def unusual(inputs: tuple[Any, ...], fact: str, criterion: str = "mixed") -> Case:
    return case(inputs, criterion, fact, look="verdict")


def called_twice(inputs: tuple[Any, ...]) -> Case:
    return replace(unusual(inputs, "it is called twice on one table", "schedule"), twice=True)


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

    def observe(self, function: Function, probes: Sequence[Any]) -> list[Seen]:
        return [self.view(*pair) for pair in zip(probes, _outcomes(function, probes), strict=True)]

    def view(self, probe: Any, outcome: Outcome) -> Seen:
        if outcome.error:
            return Seen(cause_of(outcome.error), None, "", "" if probe.look == "numbers" else "wrong")
        value = self.value(probe, outcome)
        side_effect = self.side_effect(probe, outcome) if probe.watched else ""
        return Seen(None, value, side_effect, "" if probe.look == "numbers" else self._verdict(probe, value))

    def value(self, probe: Case, outcome: Outcome) -> Any:
        if not self.in_place:
            return plain(outcome.result)
        table = plain(outcome.args[0])
        if table == probe.inputs[0] and isinstance(outcome.result, dict):
            returned = plain(outcome.result)
            return table if returned == table else [table, returned]
        return table

    def side_effect(self, probe: Case, outcome: Outcome) -> str:
        start = int(self.in_place)
        for name, before, after in zip(
            self.parameters[start:], probe.inputs[start:], outcome.args[start:], strict=True
        ):
            if not callable(before) and plain(after) != plain(before):
                return f"changes {name}"
        return ""

    def _verdict(self, probe: Case, value: Any) -> str:
        if probe not in self._right:
            self._right[probe] = self.value(probe, _outcomes(self.build(), [probe])[0])
        right = self._right[probe]
        if close(value, right) or (probe.look == "verdict" and relatively_close(value, right)):
            return "right"
        return "nearly" if probe.look == "digits" and close(value, right, 0.01) else "wrong"

    def same(self, seen: Seen, other: Seen) -> bool:
        if seen.side_effect != other.side_effect:
            return False
        if seen.verdict:
            return seen.verdict == other.verdict
        return seen.raised == other.raised and (
            seen.value == other.value or close(seen.value, other.value, LOOSE)
        )

    def given(self, probe: Any) -> str:
        *most, last = (f"{name} = {source(v)}" for name, v in zip(self.parameters, probe.inputs, strict=True))
        return f"{', '.join(most)} and {last}" + (", called twice on that same V" if probe.twice else "")

    def explain(self, probe: Any, seen: Seen, right: Seen, parts: Parts | None) -> CounterExample:
        given = self.given(probe)
        if not seen.raised and close(seen.value, right.value):
            call = self._call(probe, seen.side_effect)
            return CounterExample(given, seen.side_effect, self.instead_of_side_effect(probe), call=call)
        yours, should, where = self._difference(seen, right.value)
        working = self._working(probe, {}, right, where)
        theirs = self._working(probe, parts, seen, where) if parts and not seen.raised else ()
        # Their arithmetic is shown only where it is the arithmetic that went wrong.
        telling = theirs and theirs != working and theirs[-1].split()[-1] == yours.split()[-1]
        return CounterExample(given, yours, should, working, theirs if telling else (), self._call(probe))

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
        keys, got, wanted = first_difference(got, right)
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

    def _call(self, probe: Case, side_effect: str = "") -> str:
        lines = [f"{name} = {source(v)}" for name, v in zip(self.parameters, probe.inputs, strict=True)]
        if side_effect.startswith("changes"):
            return "\n".join([*lines, self.signature, f"print({side_effect.split()[-1]})"])
        return "\n".join(
            lines
            + (
                [self.signature] * (1 + probe.twice) + ["print(V)"]
                if self.in_place
                else [f"print({self.signature})"]
            )
        )


def _outcomes(function: Function, probes: Sequence[Case]) -> list[Outcome]:
    once = iter(run_all(function, [probe.arguments() for probe in probes if not probe.twice]))
    return [repeat(function, probe.arguments(), 2) if probe.twice else next(once) for probe in probes]
