"""Mistakes that several of the functions can make, and the parts that make them."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from autograder.hw2_convergence import sections
from tdkit.authoring import Mistake, Parts

Ways = dict[Mistake, list[Parts]]
Group = TypeVar("Group", bound=NamedTuple)


def ways(part: str, *values: Any) -> list[Parts]:
    """Several ways of making one mistake, each by one value of the same part."""
    return [{part: value} for value in values]


def joined(*catalogues: Ways) -> Ways:
    """Several tables of mistakes as one, keeping every way of making each."""
    whole: Ways = {}
    for catalogue in catalogues:
        for mistake, parts in catalogue.items():
            whole[mistake] = whole.get(mistake, []) + parts
    return whole


def take(kind: type[Group], parts: dict[str, Any]) -> Group:
    """Takes out of `parts` those that are fields of a named tuple, and makes one of them."""
    return kind(**{name: parts.pop(name) for name in list(parts) if name in kind._fields})


def same(value: Any) -> Any:
    return value


def clipped(bound: float) -> Callable[[float], float]:
    return lambda x: max(-bound, min(bound, x))


def rounded(digits: int) -> Callable[[float], float]:
    return lambda x: round(x, digits)


def single(x: float) -> float:
    return float(np.float32(x))


ROUNDINGS = (*map(rounded, (0, 1, 2, 3, 4, 5, 6)), int, single)
STEPWISE_ROUNDINGS = tuple(map(rounded, (2, 3, 4, 5)))

ROUNDS = Mistake(
    "rounds",
    "Your function loses precision: it rounds its numbers, or holds them as ints or in single precision.",
    "Keep Python's full floats throughout. Round only when you print.",
    sections.RULES,
    "Rounds or loses precision",
)
CLIPS = Mistake(
    "clips-values",
    "Your function goes wrong on large numbers, as if it held them within a limit.",
    "The formula has no limits in it. Remove any clipping.",
    sections.RULES,
    "Clips large numbers",
)
LOSES_SIGN = Mistake(
    "loses-negative-values",
    "Your function does not let a number be negative: it drops it, raises it to 0 or takes its size.",
    "Costs are negative rewards, and they count as much as gains do.",
    sections.RULES,
    "Loses negative numbers",
)
IGNORES_TINY = Mistake(
    "ignores-tiny-values",
    "Your function treats a very small number, or a very small change, as nothing.",
    "Small changes add up. Remove any threshold, tolerance or rounding.",
    sections.RULES,
    "Ignores tiny numbers",
)
CUTS_LONG_INPUT = Mistake(
    "fails-on-long-input",
    "Your function is right on short inputs, but goes wrong on a long or large one.",
    "Look for a fixed size, a cap on a count, or a cut-off. Every item counts, however many there are.",
    sections.RULES,
    "Fails on long inputs",
)
RETURNS_NOTHING = Mistake(
    "returns-nothing",
    "Your function returns None.",
    "Printing a result, or leaving it in a variable, does not return it.",
    sections.RULES,
    "Returns nothing",
)
CHANGES_INPUT = Mistake(
    "changes-input",
    "Your function changes an argument that it should only read.",
    "The caller still needs it. Methods such as `reverse` and `pop`, and assigning to an "
    "item, all change it.",
    sections.RULES,
    "Changes its input",
)
KEEPS_STATE = Mistake(
    "keeps-state",
    "Your function remembers something from one call to the next, so the same inputs give different results.",
    "Look for a global variable, or a default argument such as `counts={}`. Each call starts afresh.",
    sections.RULES,
    "Keeps state between calls",
)
FAILS_ON_EMPTY = Mistake(
    "fails-on-empty-list",
    "Your function goes wrong when the list is empty.",
    "Follow your code with `[]`. Does it read a first or last item, or never set its result?",
    sections.RULES,
    "Fails on an empty list",
)
ODD_KEYS = Mistake(
    "assumes-kind-of-key",
    "Your function works only for some kinds of state or action, such as strings or consecutive ints.",
    "States and actions are only keys. Do not use them as positions, or test whether they "
    "are true: 0 is not.",
    sections.RULES,
    "Assumes a kind of state or action",
)
UNPACKS_WRONGLY = Mistake(
    "unpacks-wrongly",
    "Your function unpacks its input into the wrong number of names, or in the wrong order.",
    "Print one item, and compare it with the names in your loop. Looping over a dict gives only its keys.",
    sections.RULES,
    "Unpacks its input wrongly",
)
SKIPS_ZERO_REWARD = Mistake(
    "skips-zero-reward",
    "Your function goes wrong when a reward is 0.",
    "A step that pays nothing is still a step. In Python, `if r:` is false for 0.",
    sections.RULES,
    "Mishandles a reward of 0",
)
NO_DISCOUNT = Mistake(
    "no-discount",
    "Your function does not discount: it acts as if gamma were 1.",
    "What comes a step later is worth $\\gamma$ times as much.",
    sections.RETURN,
    "Leaves out the discount",
)
DISCOUNTS: Ways = {
    NO_DISCOUNT: ways("discount", lambda gamma: 1),
    Mistake(
        "fixed-discount",
        "Your function uses a discount of its own in place of the gamma that it is given.",
        "The worked example's $\\gamma$ is only an example. Use the argument.",
        sections.RULES,
        "Has gamma baked in",
    ): ways("discount", *(lambda gamma, fixed=fixed: fixed for fixed in (0.9, 0.99, 0.95, 0.5))),
    Mistake(
        "discounts-twice",
        "Your function applies gamma twice for each step.",
        "Count the places where $\\gamma$ is multiplied in. One step of waiting costs one factor.",
        sections.RETURN,
        "Discounts twice",
    ): ways("discount", lambda gamma: gamma**2),
    Mistake(
        "inverts-discount",
        "Your function multiplies by 1 − gamma, or divides by gamma, where it should multiply by gamma.",
        "$\\gamma$ is the share of the future that is kept.",
        sections.RETURN,
        "Inverts the discount",
    ): ways("discount", lambda gamma: 1 - gamma, lambda gamma: 1 / gamma),
    Mistake(
        "fails-at-gamma-zero",
        "Your function goes wrong when gamma is 0.",
        "With $\\gamma = 0$ the first reward still counts. Look for a division, or a test "
        "such as `if gamma`.",
        sections.RULES,
        "Fails when gamma is 0",
    ): ways("discount", lambda gamma: gamma or 0.9),
    Mistake(
        "fails-at-gamma-one",
        "Your function goes wrong when gamma is 1.",
        "$\\gamma = 1$ is allowed, and needs no special case. Look for a cap, or a division by `1 - gamma`.",
        sections.RULES,
        "Fails when gamma is 1",
    ): ways("discount", lambda gamma: min(gamma, 0.99)),
}


def nth_step(step_size: Any, n: int) -> Any:
    return step_size(n)


FIRST_STEP_ONLY = Mistake(
    "step-never-shrinks",
    "Your count keeps restarting, or never advances, so the schedule's first step is used again and again.",
    "Check where your count is set up, and where it is increased. It is set up once, outside every loop.",
    sections.STEP_SIZES,
    "Never advances the schedule",
)
FINAL_COUNT = Mistake(
    "step-from-final-count",
    "Your function gives step_size the total number of updates, not the number of this one.",
    "`n` is 1 for the first update, 2 for the second, and so on.",
    sections.STEP_SIZES,
    "Uses the total as the count",
)
WRONG_STEP_ARGUMENT = Mistake(
    "step-from-wrong-argument",
    "Your function gives step_size a state or an iterate, where it needs a count.",
    "`step_size(n)` wants to know which update this is: 1, 2, 3 and so on.",
    sections.STEP_SIZES,
    "Passes step_size the wrong thing",
)
WRONG_SIGN = Mistake(
    "wrong-sign",
    "Your update moves the wrong way: it subtracts what it should add.",
    "When the observation or the error is positive, the estimate should rise.",
    sections.ROOTS,
    "Moves the wrong way",
)
DROPS_OLD_VALUE = Mistake(
    "drops-old-value",
    "Your update replaces the estimate with the step, in place of adding the step to it.",
    "The new estimate is the old one plus a correction. Compare `=` with `+=`.",
    sections.ROOTS,
    "Overwrites the estimate",
)
STEPS: Ways = {
    Mistake(
        "counts-from-zero",
        "Your function counts from 0: its first update uses step_size(0).",
        "The first update is number 1. Mind where `range` starts, or add to the count before you use it.",
        sections.STEP_SIZES,
        "Counts from 0",
    ): ways("step", lambda f, n: f(n - 1)),
    Mistake(
        "counts-from-two",
        "Your function's count is one ahead: its first update uses step_size(2).",
        "The first update is number 1. Have you added 1 in two places?",
        sections.STEP_SIZES,
        "Counts from 2",
    ): ways("step", lambda f, n: f(n + 1)),
    Mistake(
        "count-lags",
        "Your function uses step_size(1) twice, and its count is one behind from then on.",
        "Add to the count before you use it. Then it never needs guarding against 0.",
        sections.STEP_SIZES,
        "Count lags by one",
    ): ways("step", lambda f, n: f(max(n - 1, 1))),
    FIRST_STEP_ONLY: ways("step", lambda f, n: f(1), lambda f, n: f(0)),
    Mistake(
        "own-step-size",
        "Your function ignores step_size and uses steps of its own, such as 1/n (a plain "
        "average) or a constant.",
        "The caller chooses the schedule. Ask `step_size` for every step.",
        sections.STEP_SIZES,
        "Has its own step size",
    ): ways(
        "step",
        lambda f, n: 1 / n,
        lambda f, n: 1 / (n + 1),
        lambda f, n: n**-0.7,
        lambda f, n: 0.1,
        lambda f, n: 0.5,
        lambda f, n: 0.25,
    ),
    Mistake(
        "no-step-size",
        "Your update takes the whole correction, as if every step size were 1.",
        "One observation is noisy, so move only a fraction $\\alpha_n$ of the way.",
        sections.ROOTS,
        "Leaves out the step size",
    ): ways("step", lambda f, n: 1),
    Mistake(
        "alters-step-size",
        "Your function does not use step_size(n) as it comes: it takes 1 minus it, or "
        "divides or multiplies again.",
        "The value of `step_size(n)` is already the share of the correction to take.",
        sections.STEP_SIZES,
        "Alters the step size",
    ): ways(
        "step",
        lambda f, n: 1 - f(n),
        lambda f, n: f(n) / n,
        lambda f, n: 1 / f(n),
        lambda f, n: f(n) * f(n),
        lambda f, n: f(1) / n,
    ),
    Mistake(
        "limits-step-size",
        "Your function goes wrong when the step size is very small or very large.",
        "Use each step size as it comes, with no floor or ceiling.",
        sections.RULES,
        "Limits the step size",
    ): ways(
        "step",
        lambda f, n: max(f(n), 0.001),
        lambda f, n: min(f(n), 0.99),
        lambda f, n: min(max(f(n), 0.001), 0.99),
        *(lambda f, n, floor=floor: max(f(n), floor) for floor in (0.05, 0.1)),
        lambda f, n: min(max(f(n), 0.05), 0.99),
    ),
    Mistake(
        "function-not-called",
        "Your function uses a function that it was given, such as step_size, as if it were a "
        "number or a list.",
        "It is a function. Call it, with round brackets, to get a number.",
        sections.STEP_SIZES,
        "Does not call step_size",
    ): ways("step", lambda f, n: f),
}
