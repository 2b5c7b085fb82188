"""Mistakes that show only on unusual input: falsy keys, zeros, self-loops, many digits and large values."""

from array import array
from collections.abc import Callable
from math import floor, isclose
from operator import attrgetter
from typing import Any

from autograder.hw1_updates.catalogue.update import Call, Part, greedy, refuse
from autograder.hw1_updates.catalogue.ways import Q_SECTION, RULES, Way, Ways, alone, common, on_branch, rare
from autograder.hw1_updates.steps import Q_LEARNING, ROWS, SARSA
from tdkit.authoring import Mistake

Change = Callable[[Any], Any]

# The part that can alter each number of the update.
_PARTS = {"r": "reward", "next": "next", "target": "adjust_target", "error": "adjust_error", "new": "finish"}


def _altering(number: str, change: Change) -> dict[str, Part]:
    if number == "step":
        return {"move": lambda c: c.old + change(c.alpha * c.error)}
    read = attrgetter(number)
    return {_PARTS.get(number, number): lambda c: change(read(c))}


def _anywhere(numbers: str, *changes: Change) -> list[Way]:
    return [alone(**_altering(number, change)) for number in numbers.split() for change in changes]


def _rounded(digits: int) -> Change:
    return lambda value: round(value, digits)


def _clipped(low: float, high: float) -> Change:
    return lambda value: max(low, min(high, value))


def _at_least(low: float) -> Change:
    return lambda value: max(low, value)


def _at_most(high: float) -> Change:
    return lambda value: min(high, value)


def _single_precision(value: float) -> float:
    return array("f", [value])[0]


def _unless_falsy(*names: str) -> list[Way]:
    """Truth tests on these keys, each way that one can go wrong."""
    methods = (SARSA,) if "a_next" in names else ROWS if "a" in names else ()

    def falsy(c: Call) -> bool:
        return not all(getattr(c, name) for name in names)

    ways = [alone(*methods, skip=falsy), alone(*methods, check=refuse(ValueError, falsy))]
    if all(name.endswith("_next") for name in names):
        ways.append(rare(*methods, next=lambda c: 0 if falsy(c) else c.next))
        ways.append(alone(*methods, skip=lambda c: falsy(c) and not c.terminal))
    return ways


def _greedy_unless_falsy(c: Call) -> Any:
    best = greedy(c.row)
    return c.row[best] if best else 0


def _loops(c: Call) -> bool:
    return bool(c.s == c.s_next)


def _other_actions(c: Call) -> Any:
    return max((value for a, value in c.row.items() if a != c.a), default=0)


def _rejecting(*conditions: Part) -> list[Way]:
    return [alone(check=refuse(kind, when)) for when in conditions for kind in (ValueError, TypeError)]


def _as_text(c: Call) -> None:
    c.s, c.s_next = str(c.s), str(c.s_next)


MISTAKES: Ways = {
    Mistake(
        "falsy-key",
        "Your update treats a state or action such as 0 as if there were none.",
        "`if x`, `not x` and `x or y` all take `0`, `''` and `()` for false. They are good keys.",
        RULES,
        "Takes key 0 for missing",
    ): [
        *_unless_falsy("s_next"),
        *_unless_falsy("a_next"),
        *_unless_falsy("s_next", "a_next")[2:],
        *_unless_falsy("s"),
        *_unless_falsy("a"),
        *_unless_falsy("s", "a"),
        *_unless_falsy("s", "s_next"),
        alone(SARSA, pick=lambda c: c.row[c.a_next] if c.a_next else max(c.row.values())),
        alone(SARSA, pick=lambda c: c.row[c.a_next or c.a]),
        alone(Q_LEARNING, pick=_greedy_unless_falsy),
        alone(Q_LEARNING, pick=lambda c: max(value for a, value in c.row.items() if a)),
        alone(row=lambda c: c.table[c.s_next or c.s]),
    ],
    Mistake(
        "zero-as-missing",
        "Your update treats a number that is 0 as a special case.",
        "A reward, a value or a discount of 0 is as good as any other. Look for `if x`, `not x` or `x or y`.",
        RULES,
        "Takes the number 0 for missing",
    ): [
        alone(skip=lambda c: not c.r),
        alone(skip=lambda c: not c.r and not c.terminal),
        alone(skip=lambda c: not c.r and c.terminal),
        alone(skip=lambda c: not c.old),
        alone(skip=lambda c: not c.target),
        alone(skip=lambda c: not c.gamma),
        alone(skip=lambda c: not c.next and not c.terminal),
        alone(move=lambda c: c.old + c.alpha * c.error if c.old else c.target),
        alone(next=lambda c: c.next or c.entry),
        *(alone(gamma=lambda c, default=default: c.gamma or default) for default in (0.9, 0.99, 0.95, 1)),
        alone(Q_LEARNING, pick=lambda c: max(filter(None, c.row.values()), default=0)),
        alone(SARSA, next=lambda c: c.next or max(c.row.values())),
    ],
    Mistake(
        "self-loop-special",
        "Your update treats a step back to the same state differently from any other step.",
        "A robot that bumps into a wall has still taken a step, and still has a future.",
        RULES,
        "Special-cases self-loops",
    ): [
        rare(skip=_loops),
        rare(ended=lambda c: c.terminal or _loops(c)),
        alone(check=refuse(ValueError, _loops)),
        alone(gamma=lambda c: 1 if _loops(c) else c.gamma),
        alone(*ROWS, next=lambda c: c.entry if _loops(c) else c.next),
        alone(Q_LEARNING, next=lambda c: _other_actions(c) if _loops(c) else c.next),
        alone(SARSA, skip=lambda c: _loops(c) and c.a == c.a_next),
        alone(SARSA, ended=lambda c: c.terminal or (_loops(c) and c.a == c.a_next)),
    ],
    Mistake(
        "next-value-floored",
        "Your target never lets the next value go below a fixed number, such as 0.",
        "Every value in a row can be negative, by any amount. "
        "A search for the largest must not start from a number that could beat them all.",
        Q_SECTION,
        "Floors the next value",
    ): [
        common(**_altering("next", _at_least(0))),
        rare(**_altering("next", _at_least(-1))),
        rare(**_altering("next", _at_least(-999))),
        rare(**_altering("next", _at_least(-1e9))),
    ],
    Mistake(
        "clips",
        "Your update puts a limit on how high or low a number may go.",
        "Rewards, values and errors may be negative or huge, and the step size and discount may reach the "
        "ends of their ranges. Cap nothing.",
        RULES,
        "Clips a number",
    ): [
        *_anywhere("r target", _at_least(0)),
        *_anywhere("r", lambda r: (r > 0) - (r < 0)),
        rare(**_altering("new", _at_least(0))),
        *_anywhere("r next target error new", *(_clipped(-size, size) for size in (1, 5, 100, 1e6))),
        *_anywhere("error", _clipped(-10, 10)),
        *_anywhere("step", _clipped(-1, 1)),
        *_anywhere("new", _clipped(0, 1), _at_least(-100), _at_least(-1e6), _at_most(100), _at_most(1e6)),
        *_anywhere("alpha", *map(_at_most, (0.5, 0.9, 0.99, 0.999))),
        *_anywhere("alpha", _at_least(0.01), _at_least(0.05), _at_least(0.1), _clipped(0.01, 0.99)),
        *_anywhere("gamma", *map(_at_most, (0.9, 0.95, 0.99, 0.999)), _clipped(0.01, 0.99)),
    ],
    Mistake(
        "rounds",
        "Your update rounds a number, or loses some of its digits.",
        "Learning adds up many small changes, and rounding loses them. "
        "Look for `round`, `int`, `//` or `float32`. Round only what you print.",
        RULES,
        "Rounds",
    ): [
        *(rare(**_altering("new", _rounded(digits))) for digits in (2, 3, 4, 6)),
        *_anywhere("new", *map(_rounded, (0, 1, 5)), int, floor, _single_precision),
        *_anywhere("target error step r next", _rounded(0), _rounded(1), int),
        *_anywhere("target", _rounded(2)),
        *_anywhere("error next", _single_precision),
        alone(finish=lambda c: type(c.old)(c.new)),
        alone(finish=lambda c: float(f"{c.new:.6g}")),
        *(
            alone(**on_branch(ends, **_altering("new", _rounded(n))))
            for ends in (False, True)
            for n in (2, 6)
        ),
    ],
    Mistake(
        "skips-small-updates",
        "Your update does nothing when the change would be small.",
        "Near the true value every error is small, and those are the steps that finish the job.",
        RULES,
        "Skips small changes",
    ): [
        *(alone(skip=lambda c, least=least: abs(c.error) < least) for least in (1e-6, 0.2)),
        alone(skip=lambda c: abs(c.alpha * c.error) < 1e-3),
        alone(skip=lambda c: abs(c.alpha * c.error) < 1e-2),
        alone(skip=lambda c: isclose(c.target, c.old, rel_tol=1e-6)),
    ],
    Mistake(
        "rejects-valid-input",
        "Your function raises an error on a step size, discount or value that is allowed.",
        "`alpha` may be 1, `gamma` may be 0 or 1, and values may be ints or negative.",
        RULES,
        "Refuses valid input",
    ): [
        *(
            alone(check=refuse(ValueError, lambda c, a=alphas, g=gammas: c.alpha in a or c.gamma in g))
            for alphas in ((), (1,))
            for gammas in ((), (0,), (1,), (0, 1))
            if alphas or gammas
        ),
        *_rejecting(lambda c: isinstance(c.r, int), lambda c: c.r < 0, lambda c: c.entry < 0),
    ],
    Mistake(
        "assumes-string-keys",
        "Your function works only when states are strings.",
        "Use each key just as you are given it. It may be an int or a tuple.",
        RULES,
        "Assumes that keys are strings",
    ): [alone(before=_as_text), *_rejecting(lambda c: not isinstance(c.s, str))],
}
