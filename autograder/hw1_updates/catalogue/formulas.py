"""Finds the formula that an uncatalogued answer computes, on terminal steps and on the others.

The new entry is fitted as a weighted sum of the entry, the reward and the next values, where each weight is
a polynomial in alpha and gamma. A formula is told only if it also predicts every case it was not fitted to.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from random import Random
from statistics import fmean
from typing import Any

import numpy as np

from autograder.hw1_updates import situations
from autograder.hw1_updates.catalogue.update import Update
from autograder.hw1_updates.steps import SARSA, TD0, Step
from tdkit.authoring import Function, is_number, run_all, show

ENTRY, REWARD, NEXT, CHOSEN = "entry", "reward", "next value", "next action's value"
LARGEST, SMALLEST, MEAN = "largest next value", "smallest next value", "mean next value"

_POWERS = sorted(product(range(3), repeat=2), key=sum)
_FRESH_CASES = 12


@dataclass(frozen=True)
class _Experiment:
    method: str
    steps: Sequence[Step]
    """Those to fit to, and then those to confirm on."""
    arguments: Sequence[tuple[Any, ...]]
    terms: np.ndarray
    solver: np.ndarray

    def weights(self, function: Function) -> np.ndarray | None:
        """A row for each quantity and a column for each pair of powers, or None if no such formula holds."""
        outcomes = run_all(function, self.arguments)
        entries = [
            step.entry_in(o.args[0], self.method) for step, o in zip(self.steps, outcomes, strict=True)
        ]
        if any(o.error for o in outcomes) or not all(is_number(e) and abs(e) < 1e9 for e in entries):
            return None
        seen = np.array(entries, dtype=float)
        weights = (self.solver @ seen[: self.solver.shape[1]]).round(4)
        confirmed = np.allclose(self.terms @ weights, seen, rtol=1e-9, atol=1e-9)
        return weights.reshape(-1, len(_POWERS)) if confirmed else None


def formulas(method: str, function: Function) -> list[str]:
    sentences = []
    for terminal, steps in ((False, "steps that are not terminal"), (True, "terminal steps")):
        experiment, right = _prepared(method, terminal)
        weights = experiment.weights(function)
        if weights is not None and (theirs := _written(method, weights)) != right:
            sentences.append(f"On {steps}, your new entry works out as {theirs}. It should be {right}.")
    return sentences


def fitted(
    method: str, terminal: bool, function: Function, alpha: np.ndarray, gamma: np.ndarray
) -> dict[str, np.ndarray]:
    """Each quantity's weight at these step sizes and discounts. Empty if no formula holds."""
    weights = _prepared(method, terminal)[0].weights(function)
    if weights is None:
        return {}
    values = np.tensordot(weights, [alpha**i * gamma**j for i, j in _POWERS], 1)
    return dict(zip(_quantities(method, situations.DOCK), values, strict=True))


@cache
def _prepared(method: str, terminal: bool) -> tuple[_Experiment, str]:
    random = Random(0)
    unknowns = len(_quantities(method, situations.DOCK)) * len(_POWERS)
    steps = [_drawn(random, terminal) for _ in range(unknowns + _FRESH_CASES)]
    steps += [
        step
        for step in situations.WORKED + situations.UNUSUAL + situations.MIXED
        if step.terminal == terminal and method in step.methods
    ]
    terms = np.array([_terms(method, step) for step in steps])
    arguments = [step.arguments(method) for step in steps]
    experiment = _Experiment(method, steps, arguments, terms, np.linalg.inv(terms[:unknowns]))
    right = experiment.weights(Update(method))
    assert right is not None
    return experiment, _written(method, right)


def _drawn(random: Random, terminal: bool) -> Step:
    actions = list(situations.GRID.row or ())
    return situations.GRID.but(
        entry=random.uniform(-9, 9),
        r=random.uniform(-9, 9),
        row={action: random.uniform(-9, 9) for action in actions},
        a_next=random.choice(actions),
        terminal=terminal,
        alpha=random.uniform(0.05, 1),
        gamma=random.uniform(0.05, 1),
    )


def _quantities(method: str, step: Step) -> dict[str, float]:
    row = step.next_row or {}
    found = {ENTRY: step.entry, REWARD: step.r}
    if method == TD0:
        found[NEXT] = step.table(method)[step.s_next]
    else:
        found |= {LARGEST: max(row.values()), SMALLEST: min(row.values()), MEAN: fmean(row.values())}
    if method == SARSA:
        found[CHOSEN] = row[step.a_next]
    return found | {"": 1}


def _terms(method: str, step: Step) -> list[float]:
    quantities = _quantities(method, step).values()
    return [quantity * step.alpha**i * step.gamma**j for quantity in quantities for i, j in _POWERS]


def _written(method: str, weights: np.ndarray) -> str:
    names = _quantities(method, situations.DOCK)
    return _sum([_times(row, name) for name, row in zip(names, weights, strict=True) if row.any()])


def _times(weights: np.ndarray, name: str) -> str:
    terms = [_monomial(weight, *powers) for weight, powers in zip(weights, _POWERS, strict=True) if weight]
    factor = terms[0] if len(terms) == 1 else f"({_sum(terms)})"
    if not name:
        return factor
    return factor[:-1] + name if factor in ("1", "-1") else f"{factor} × {name}"


def _monomial(weight: float, alphas: int, gammas: int) -> str:
    letters = ("", "α", "α²")[alphas] + ("", "γ", "γ²")[gammas]
    number = show(weight)
    return (number[:-1] if letters and abs(weight) == 1 else number) + letters


def _sum(terms: list[str]) -> str:
    return " + ".join(terms).replace("+ -", "- ") or "0"
