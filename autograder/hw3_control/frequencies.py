"""Tests whether a random policy gives each action its proper share.

The false-alarm rate. Let an event have probability p and occur in a fraction f of n independent draws, and
call n * KL(f, p) its surprise. By Chernoff's bound on each side, the surprise reaches c with probability at
most 2 exp(-c). One answer meets at most COMPARISONS events, counting each case, action and sample size. So
by the union bound a right answer fails with probability at most 2 * COMPARISONS * exp(-ALARM), which ALARM
sets to FALSE_ALARM_RATE: one in ten million. Stopping early with a pass can only lower that.

It takes thousands of draws to show that an exploring rate is out by a few hundredths. Most right answers are
spared them, since they explore exactly when their first random number is below epsilon, or else turn the
same random numbers into the same actions as a known right answer.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np
from scripted import Action, Row

from autograder.hw3_control.runs import MadeThere, is_action
from tdkit.authoring import Function, close, repeat, run_all

FALSE_ALARM_RATE = 1e-7
COMPARISONS = 500
ALARM = math.log(2 * COMPARISONS / FALSE_ALARM_RATE)

GROWTH = (1, 3, 9, 27)
"""The sample sizes tried in turn, as multiples of the first, for as long as the verdict is in doubt."""
MOST_DRAWS, MOST_COMPARED = 16_000, 60
DOUBT_OF_GREEDY_SHARE, DOUBT_OF_AN_ACTION = 1.6, 4.5


def generator(seed: int) -> MadeThere:
    return MadeThere(np.random.default_rng, seed)


@dataclass(frozen=True, eq=False)
class Trial:
    values: Row
    epsilon: float
    draws: int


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


def has_right_shares(policy: Function, reference: Function, trials: Sequence[Trial], seed: int) -> bool:
    return all(draws_as_a_right_answer(policy, reference, trial, seed) for trial in trials) or all(
        _passes_by_sampling(policy, trial, seed + index) for index, trial in enumerate(trials)
    )


def draws_as_a_right_answer(policy: Function, reference: Function, trial: Trial, seed: int) -> bool:
    actions = _first_draws(policy, trial, seed)
    return any(close(actions, known) for known in _known_draws(reference, trial, seed))


def _first_draws(policy: Function, trial: Trial, seed: int) -> object:
    arguments = trial.values, trial.epsilon, generator(seed + trial.draws)
    return repeat(policy, arguments, min(trial.draws // 4, MOST_COMPARED)).result


@cache
def _known_draws(reference: Function, trial: Trial, seed: int) -> list[object]:
    def by_chances(values: Row, epsilon: float, rng: np.random.Generator) -> Action:
        return list(values)[rng.choice(len(values), p=list(chances(values, epsilon).values()))]

    return [_first_draws(right, trial, seed) for right in (reference, by_chances)]


def _passes_by_sampling(policy: Function, trial: Trial, seed: int) -> bool:
    right = chances(trial.values, trial.epsilon)
    counts: Counter[Action] = Counter()
    for growth in GROWTH:
        rng = np.random.default_rng([seed, growth])
        more = min(growth * trial.draws, MOST_DRAWS) - counts.total()
        outcome = repeat(policy, (trial.values, trial.epsilon, rng), more)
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


@cache
def generator_about_to_give(number: float, seed: int) -> np.random.Generator:
    """Its next uniform number is within a thousandth of this one."""
    bits = np.random.PCG64(seed)
    bits.advance(int(np.abs(np.random.default_rng(seed).random(50_000) - number).argmin()))
    return np.random.Generator(bits)


def explores_by_its_first_draw(policy: Function, seed: int) -> bool:
    row = {action: -action for action in range(200)}
    firsts, margins = (0.035, 0.335, 0.535, 0.935), (-0.002, 0.002)
    cases = [
        (row, first + margin, generator_about_to_give(first, seed)) for first in firsts for margin in margins
    ]
    return [close(outcome.result, 0) for outcome in run_all(policy, cases)] == [True, False] * len(firsts)


def heeds_only_its_generator(policy: Function, seed: int) -> bool:
    """Whether equal generators give equal actions, at a tie, when exploring, and in deciding to explore."""
    rng = generator(seed)
    level = dict.fromkeys(range(12), 1.0)
    # Whatever action exploring picks, it differs from the best one in one of the last two rows.
    groups = [(level, 0.0, 6), ({**level, 5: 2.0}, 1.0, 6), ({0: 2, 1: 1}, 0.5, 14), ({0: 1, 1: 2}, 0.5, 14)]
    cases = [(values, epsilon, rng) for values, epsilon, copies in groups for _ in range(copies)]
    results = iter([repr(outcome.result) for outcome in run_all(policy, cases)])
    return all(len(set(islice(results, copies))) == 1 for _, _, copies in groups)
