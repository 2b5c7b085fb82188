"""Tests whether a random policy gives each action its proper share.

The false-alarm rate. Let an event have probability p and occur in a fraction f of n independent draws, and
call n * KL(f, p) its surprise. By Chernoff's bound on each side, the surprise reaches c with probability at
most 2 exp(-c). One answer meets at most COMPARISONS events, counting each case, action and sample size. So
by the union bound a right answer fails with probability at most 2 * COMPARISONS * exp(-ALARM), which ALARM
sets to FALSE_ALARM_RATE: one in ten million. Stopping early with a pass can only lower that.

The price is power: an exploring rate that is out by a few hundredths, and right at 0 and 1, can pass.
"""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scripted import Action, Row

from autograder.hw3_control.runs import is_action
from tdkit.authoring import Function, repeat, run_all

FALSE_ALARM_RATE = 1e-7
COMPARISONS = 300
ALARM = math.log(2 * COMPARISONS / FALSE_ALARM_RATE)

GROWTH = (1, 3, 9, 27)
"""The sample sizes tried in turn, as multiples of the first, for as long as the verdict is in doubt."""
DOUBT_OF_GREEDY_SHARE, DOUBT_OF_AN_ACTION = 1.6, 4.5


@dataclass(frozen=True)
class Seeded:
    """Arrives as a new generator with this seed, which is quicker than sending a generator."""

    seed: int

    def __reduce__(self) -> tuple[object, ...]:
        return np.random.default_rng, (self.seed,)


@dataclass(frozen=True)
class Trial:
    values: Row
    epsilon: float
    draws: int

    @property
    def comparisons(self) -> int:
        return (len(self.values) + 1) * len(GROWTH)


def best_actions(values: Row) -> list[Action]:
    best = max(values.values())
    return [action for action, value in values.items() if value == best]


def chances(values: Row, epsilon: float) -> dict[Action, float]:
    best = best_actions(values)
    return {action: epsilon / len(values) + (1 - epsilon) * (action in best) / len(best) for action in values}


def surprise(hits: float, draws: float, chance: float) -> float:
    total = 0.0
    for count, expected in ((hits, draws * chance), (draws - hits, draws * (1 - chance))):
        if count > 0:
            total += count * math.log(count / expected) if expected > 0 else math.inf
    return total


def has_right_shares(policy: Function, trial: Trial, seed: int) -> bool:
    right = chances(trial.values, trial.epsilon)
    counts: Counter[Action] = Counter()
    for growth in GROWTH:
        rng = np.random.default_rng([seed, growth])
        outcome = repeat(policy, (trial.values, trial.epsilon, rng), growth * trial.draws - counts.total())
        if outcome.error or not all(is_action(action, right) for action in outcome.result):
            return False
        counts.update(outcome.result)
        of_greedy_share, of_an_action = _surprises(counts, right, best_actions(trial.values))
        if max(of_greedy_share, of_an_action) >= ALARM:
            return False
        if of_greedy_share < DOUBT_OF_GREEDY_SHARE and of_an_action < DOUBT_OF_AN_ACTION:
            break
    return True


def _surprises(
    counts: Counter[Action], right: Mapping[Action, float], best: list[Action]
) -> tuple[float, float]:
    draws = counts.total()
    others = [action for action in right if action not in best]
    of_greedy_share = surprise(sum(counts[a] for a in others), draws, sum(right[a] for a in others))
    return of_greedy_share, max(surprise(counts[action], draws, chance) for action, chance in right.items())


def heeds_only_its_generator(policy: Function, seed: int) -> bool:
    """Whether equal generators give equal actions, at a tie, when exploring, and in deciding to explore."""
    rng = Seeded(seed)
    level = dict.fromkeys(range(12), 1.0)
    # Whatever action exploring picks, it differs from the best one in one of the last two rows.
    groups = [(level, 0.0, 6), ({**level, 5: 2.0}, 1.0, 6), ({0: 2, 1: 1}, 0.5, 14), ({0: 1, 1: 2}, 0.5, 14)]
    cases = [(values, epsilon, rng) for values, epsilon, copies in groups for _ in range(copies)]
    results = iter([repr(outcome.result) for outcome in run_all(policy, cases)])
    return all(len(set(islice(results, copies))) == 1 for _, _, copies in groups)
