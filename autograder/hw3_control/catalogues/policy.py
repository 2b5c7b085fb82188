"""The catalogue of `epsilon_greedy`. An answer is sampled, and held against each suspect's exact chances."""

import math
import random
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any

import numpy as np
from scripted import Row

from autograder.hw3_control.catalogues import deductions
from autograder.hw3_control.catalogues.policy_mistakes import IN_A_POLICY, OTHER_RANDOMNESS, WRONG_SHARES
from autograder.hw3_control.catalogues.shares import Chances, evenly
from autograder.hw3_control.frequencies import best_actions, chances, heeds_only_its_generator
from autograder.hw3_control.runs import is_action
from tdkit.authoring import (
    Catalogue,
    CounterExample,
    Function,
    Mistake,
    Parts,
    Probe,
    close,
    is_number,
    repeat,
    show,
)

# A G-test: about 1 sample in 100,000 has a surprise this far above its number of outcomes by chance.
# Names hang on it, but no marks.
MISFIT = 9


@dataclass
class Policy:
    """A policy made of parts, whose chances are known without drawing."""

    rate: Callable[[float, int], float] = lambda epsilon, n: epsilon
    explores: Callable[[Row], Chances] = lambda values: evenly(list(values))
    best: Callable[[Row], list[Any]] = best_actions
    ties: Callable[[list[Any]], Chances] = evenly
    explored_as: Callable[[Row, Any], Any] = lambda values, action: action
    greedy_as: Callable[[Row, Any], Any] = lambda values, action: action
    whole: Callable[[Row, float], Chances] | None = None
    foreign: bool = False
    trait: str = ""
    _own_source: random.Random | None = None
    _wheels: dict[Any, tuple[list[Any], list[float]]] = field(default_factory=dict)

    def chances(self, values: Row, epsilon: float) -> Chances:
        if self.whole:
            return self.whole(values, epsilon)
        rate = self.rate(epsilon, len(values))
        found: Chances = {}
        for weight, shares, told_as in (
            (rate, self.explores(values) if rate > 0 else {}, self.explored_as),
            (1 - rate, self.ties(self.best(values)) if rate < 1 else {}, self.greedy_as),
        ):
            for action, share in shares.items():
                outcome = told_as(values, action)
                found[outcome] = found.get(outcome, 0) + weight * share
        return found

    def __call__(self, values: Row, epsilon: float, rng: np.random.Generator) -> Any:
        if self.foreign and self._own_source is None:
            self._own_source = random.Random(0)
        draw = 0.9 if self.trait == "frozen" else (self._own_source or rng).random()
        if (case := (epsilon, *values.items())) not in self._wheels:
            shares = self.chances(values, epsilon)
            self._wheels[case] = list(shares), list(accumulate(shares.values()))
        outcomes, totals = self._wheels[case]
        if self.trait == "changes row":
            values.update({action: value + 1 for action, value in values.items()})
        return outcomes[bisect(totals, draw * totals[-1])]


@dataclass(frozen=True, kw_only=True)
class Sampling(Probe):
    values: Row
    epsilon: float
    draws: int


@dataclass(frozen=True)
class View:
    right: bool
    """Whether it fits a right answer."""
    shares: Chances = field(default_factory=dict)
    draws: int = 0
    """How many draws the shares come from; 0 if they are exact."""
    raised: str = ""
    trait: str = ""
    """What holds across all the probes and makes the shares beside the point."""


class PolicyCatalogue(Catalogue):
    def observe(self, function: Function, probes: Sequence[Any]) -> list[Any]:
        if isinstance(function, Policy) and (len(probes) == 1 or not function.trait):
            return [_exactly(function, probe) for probe in probes]
        views = [_sampled(function, probe) for probe in probes]
        trait = next((view.trait for view in views if view.trait), "") or _frozen(probes, views)
        return [replace(view, trait=trait) for view in views]

    def same(self, seen: View, other: View) -> bool:
        if other.draws:
            # Two samples. The other is the reference's, or the same answer's a second time.
            return seen.right or not other.right
        if seen.trait or other.trait:
            return seen.trait == other.trait
        if seen.raised or other.raised or not seen.draws:
            return seen.raised == other.raised and close(seen.shares, other.shares)
        return _fits(seen.shares, seen.draws, other.shares)

    def deduce(self, function: Function) -> list[Mistake]:
        """Reads the first probe that fails. The probes go from plain greed, through ties, to exploring."""
        for probes in (self.probes, self.wider_probes()):
            failed = [
                pair for pair in zip(probes, self.observe(function, probes), strict=True) if not pair[1].right
            ]
            if any(seen.raised in deductions.UNRELATED_ERRORS for _, seen in failed):
                return []
            if failed:
                foreign = (
                    [OTHER_RANDOMNESS] if any(probe.criterion == "generator" for probe, _ in failed) else []
                )
                return list(dict.fromkeys(_proved_by(*failed[0], failed[0][0] is self.probes[0]) + foreign))
        return []

    def explain(self, probe: Any, seen: View, right: View, parts: Parts | None) -> CounterExample:
        values, epsilon = probe.values, probe.epsilon
        draw = f"epsilon_greedy(values, {epsilon}, rng)"
        call = (
            f"values = {values}\nrng = np.random.default_rng(0)\nprint([{draw} for _ in range(20)], values)"
        )
        if seen.raised:
            return CounterExample(probe.given, f"raises {seen.raised}", "return an action", call=call)
        if probe.criterion == "generator":
            call = f"values = {values}\nprint([{draw} for rng in map(np.random.default_rng, [0] * 20)])"
            return CounterExample(probe.given, "gives different actions", "give the same one", call=call)
        due = chances(values, epsilon)
        if seen.trait == "changes row":
            return CounterExample(probe.given, "changes the row", "leave it as it was", call=call)
        if strays := [outcome for outcome in seen.shares if outcome not in due]:
            yours = "returns a sequence" if strays[0] == () else f"returns {show(strays[0])}"
            return CounterExample(probe.given, yours, f"return one of the keys {list(values)}", call=call)
        action = max(due, key=lambda action: abs(seen.shares.get(action, 0) - due[action]))
        share, best = seen.shares.get(action, 0), best_actions(values)
        working = f"{epsilon} / {len(values)}" + (f" + (1 − {epsilon}) / {len(best)}" * (action in best))
        return CounterExample(
            probe.given,
            f"picks action {action!r} in {share:.0%} of "
            + (f"{seen.draws} calls" if seen.draws else "calls"),
            f"do so with probability {due[action]:.3g}",
            (f"chance of {action!r} = {working} = {due[action]:.3g}",),
            call=call,
        )


def _proved_by(probe: Any, seen: View, is_simplest: bool) -> list[Mistake]:
    if probe.criterion == "generator" or (seen.raised and is_simplest):
        return []
    if not seen.shares.keys() <= probe.values.keys():
        return [deductions.NOT_A_KEY]
    if probe.epsilon == 1 and seen.raised:
        return [deductions.RAISES_WHEN_EXPLORING]
    if probe.epsilon:
        return [deductions.WRONG_EXPLORING if probe.epsilon == 1 else WRONG_SHARES]
    if seen.raised and list(probe.values) != list(range(len(probe.values))):
        return [deductions.ASSUMES_NAMES]
    if probe.criterion == "ties":
        return [deductions.WRONG_ON_TIES]
    if seen.raised:
        return [deductions.FAILS_ON_NEGATIVES] if max(probe.values.values()) < 0 else []
    return [deductions.NOT_GREEDY]


def _exactly(policy: Policy, probe: Sampling) -> View:
    if probe.criterion == "generator":
        return View(not policy.foreign, {not policy.foreign: 1.0}, trait=policy.trait)
    try:
        found = policy.chances(probe.values, probe.epsilon)
    except (ValueError, LookupError, TypeError, ZeroDivisionError) as error:
        return View(False, raised=type(error).__name__, trait=policy.trait)
    shares: Chances = {}
    for outcome, share in found.items():
        if share > 0:
            shares[_plain(outcome)] = shares.get(_plain(outcome), 0) + share
    due = {action: share for action, share in chances(probe.values, probe.epsilon).items() if share > 0}
    return View(close(shares, due), shares, trait=policy.trait)


def _sampled(function: Function, probe: Sampling) -> View:
    if probe.criterion == "generator":
        heeds = heeds_only_its_generator(function, 0)
        return View(heeds, {heeds: 1.0}, probe.draws)
    outcome = repeat(function, probe.arguments(), probe.draws)
    trait = "" if close(outcome.args[0], probe.values, 0) else "changes row"
    if outcome.error:
        return View(False, draws=probe.draws, raised=outcome.error.kind, trait=trait)
    shares = {result: n / probe.draws for result, n in Counter(map(_plain, outcome.result)).most_common()}
    fits = _fits(shares, probe.draws, chances(probe.values, probe.epsilon))
    return View(fits and not trait, shares, probe.draws, trait=trait)


def _plain(result: Any) -> Any:
    """A result as a dict key. All sequences look alike, as ()."""
    if isinstance(result, np.generic) or (isinstance(result, np.ndarray) and not result.shape):
        result = result.item()
    if result is None or isinstance(result, str) or is_number(result):
        return result
    return () if isinstance(result, list | tuple | np.ndarray) else "something else"


def _fits(shares: Chances, draws: int, exact: Chances) -> bool:
    if not all(exact.get(key, 0) > 0 for key in shares):
        return False
    return draws * sum(share * math.log(share / exact[key]) for key, share in shares.items()) < MISFIT + len(
        exact
    )


def _frozen(probes: Sequence[Sampling], views: Sequence[View]) -> str:
    """Tells an answer that is never random, unless plain greed explains that."""
    picks = [
        (pick, probe.values)
        for probe, view in zip(probes, views, strict=True)
        if probe.criterion != "generator"
        for pick in view.shares or [None]
    ]
    steady = all(len(view.shares) == 1 for view in views) and all(is_action(*pick) for pick in picks)
    greedy = any(all(pick == best_actions(row)[end] for pick, row in picks) for end in (0, -1))
    return "frozen" if steady and not greedy else ""


def _probe(criterion: str, values: Row, epsilon: float, draws: int) -> Sampling:
    facts = {
        "epsilon is 0": epsilon == 0,
        "epsilon is above 0": epsilon > 0,
        "epsilon is between 0 and 1": 0 < epsilon < 1,
        "actions tie for the best": len(best_actions(values)) > 1,
        "every value is negative": max(values.values()) < 0,
        "the actions are not 0 to n - 1 in order": list(values) != list(range(len(values))),
    }
    given = f"values {values} and epsilon {epsilon}"
    if criterion == "generator":
        given = f"generators that are in the same state, and a case such as {given}"
    return Sampling(
        lambda: (values, epsilon, np.random.default_rng(draws)),
        criterion,
        [fact for fact, holds in facts.items() if holds],
        given,
        values=values,
        epsilon=epsilon,
        draws=draws,
    )


EPSILON_GREEDY = PolicyCatalogue(
    Policy,
    IN_A_POLICY,
    [
        _probe("greedy", {0: 1.5, 1: 4.5, 2: 2.5, 3: 0.5}, 0, 120),
        _probe("greedy", {0: -2, 1: -1, 2: -3}, 0, 24),
        _probe("greedy", {2: 5, 0: 1, 1: 3}, 0, 16),
        _probe("greedy", {"left": 1, "right": 4, "wait": 2}, 0, 12),
        _probe("greedy", {0: 1, 1: 1, 2: 1.00000000000001}, 0, 30),
        _probe("ties", {0: 4.5, 1: 1, 2: 4.5, 3: 4.5, 4: 4.5}, 0, 250),
        _probe("unchanged", {0: 1, 1: 4, 2: 2}, 1, 40),
        _probe("exploring", {0: 1.5, 1: 4.5, 2: 2.5}, 1, 180),
        _probe("exploring", {"left": 1, "right": 4, "wait": 2}, 1, 36),
        _probe("generator", {0: 4, 1: 4, 2: 1}, 0.5, 40),
        _probe("exploring", {0: 4, 1: 1, 2: 4, 3: 2, 4: 4, 5: 1}, 0.6, 500),
        _probe("exploring", {0: 1, 1: 4, 2: 2, 3: 3}, 0.4, 600),
    ],
    wider_probes=lambda: [
        _probe("exploring", {"only": 2}, 1, 20),
        _probe("greedy", {0: -1, 1: 0, 2: -3}, 0, 20),
        _probe("greedy", {0: -3e30, 1: -1e30, 2: -2e30}, 0, 20),
        _probe("greedy", {0: 0, 1: 1e-30, 2: 0}, 0, 30),
        _probe("greedy", {40: 1, -3: 7, 7: 4}, 0, 20),
        _probe("ties", {0: 0, 1: 0}, 0, 200),
        _probe("greedy", {action: action % 7 + action / 10 for action in range(10)}, 0, 3000),
        _probe("exploring", {action: action for action in range(10)}, 1, 1500),
        _probe("exploring", {0: 4, 1: 1}, 0.75, 3000),
        _probe("exploring", {0: 1, 1: 2, 2: 7, 3: 3, 4: 4}, 0.15, 6000),
    ],
)
