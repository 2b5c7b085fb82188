"""Hidden tests of `epsilon_greedy`. frequencies.py derives their false-alarm rate."""

from functools import cache

import numpy as np
import pytest

from autograder.hw3_control.frequencies import (
    Trial,
    best_actions,
    draws_as_a_right_answer,
    explores_by_its_first_draw,
    generator,
    generator_about_to_give,
    has_right_shares,
    heeds_only_its_generator,
)
from autograder.hw3_control.runs import is_action
from tdkit.authoring import close, repeat, run_all

criterion = pytest.mark.criterion


@cache
def rows(seed):
    """Rows that trip a careless argmax. In the last two the best value leads by a hair."""
    low, middle, high = map(float, np.random.default_rng(seed).uniform([1, 4, 7], [3, 6, 9]))
    return [
        {0: middle, 1: high, 2: low},
        {0: high, 1: -2 * high, 2: low},
        {0: -high, 1: -middle, 2: -low},
        {0: -1, 1: 0, 2: -3},
        {2: high, 0: low, 1: middle},
        {40: low, -3: high, 7: middle},
        {"up": low, "left": high, "": middle, "down": -high},
        {"only": -low},
        {0: -high * 1e30, 1: -low * 1e30, 2: -middle * 1e30},
        {**dict.fromkeys(range(6), 0.0), 2: low * 1e-30},
        {**dict.fromkeys(range(6), low), 3: low + 1e-13},
    ]


@cache
def trials(seed):
    """For each criterion, the cases in which its mistakes move the shares furthest."""
    rng = np.random.default_rng(seed)
    low, high = rng.uniform(1, 4), rng.uniform(5, 9)
    spread = {action: low + action / 10 for action in range(7)}
    three = {0: low, 1: high, 2: low / 2}
    wide = {action: low - action for action in range(16)}
    return {
        "ties": [
            Trial({0: high, 1: low, 2: high, 3: high, 4: high, 5: low, 6: high}, 0.0, 160),
            Trial(dict.fromkeys(range(2), 0), 0.0, 60),
        ],
        "exploring": [
            Trial(three, 1.0, 90),
            Trial({0: high, 1: low}, rng.uniform(0.7, 0.8), 200),
            Trial(wide, 1.0, 160),
            Trial({**spread, 3: high}, rng.uniform(0.4, 0.5), 300),
            Trial({**spread, 5: high}, rng.uniform(0.12, 0.15), 300),
        ],
        "together": [
            Trial(dict(zip("hbfdcgae", [-low, -high] * 4, strict=True)), rng.uniform(0.55, 0.65), 250),
            Trial({9: low, -4: high, 30: high}, 1, 90),
            Trial({"only": low}, 0.9, 6),
        ],
        "fine": [
            Trial(wide, rng.uniform(0.031, 0.039), 800),
            Trial(wide, rng.uniform(0.931, 0.939), 2000),
            Trial(wide, rng.uniform(0.331, 0.339), 4000),
            # A draw in whole percents explores far too often at the first rate, or never at the second.
            Trial(three, 1e-5, 1200),
            Trial(three, 0.009, 300),
        ],
    }


@criterion("idea", essential=True)
def test_idea(epsilon_greedy, seed):
    """The main idea: it prefers the best action when epsilon is 0, and picks at random when epsilon is 1"""
    values = {action: 20.0 - action for action in range(16)} | {1: 30.0}
    greedy, exploring = (
        repeat(epsilon_greedy, (values, epsilon, generator(seed)), 60) for epsilon in (0.0, 1.0)
    )
    # Exploring picks the best action 18 times or more with a chance of 2 in 100 million.
    assert exploring.result.count(1) < 18 <= greedy.result.count(1) and len({*exploring.result}) > 4


@criterion("greedy", weight=2)
def test_greedy(epsilon_greedy, seed):
    """With epsilon 0 it returns the key of a largest value, whatever the keys and the values"""
    cases = [(values, 0.0, generator(seed)) for values in rows(seed)]
    # This shows up a floor under epsilon, however low, in one draw.
    cases += [(values, 0, generator_about_to_give(0, seed)) for values in rows(seed)[:3]]
    for (values, _, _), outcome in zip(cases, run_all(epsilon_greedy, cases), strict=True):
        assert is_action(outcome.result, set(best_actions(values)))
    for values in rows(seed)[-3:]:
        outcome = repeat(epsilon_greedy, (values, 0.0, generator(seed)), 15)
        assert close(outcome.result, best_actions(values) * 15)


@criterion("ties", weight=2)
def test_ties(epsilon_greedy, reference, seed):
    """Actions tied for the largest value are equally likely"""
    assert has_right_shares(epsilon_greedy, reference.epsilon_greedy, trials(seed)["ties"], seed)


@criterion("generator", weight=1.5, supporting=True)
def test_generator(epsilon_greedy, reference, seed):
    """All of its randomness comes from rng"""
    is_known = draws_as_a_right_answer(
        epsilon_greedy, reference.epsilon_greedy, trials(seed)["together"][0], seed
    )
    assert is_known or heeds_only_its_generator(epsilon_greedy, seed)


@criterion("exploring", weight=3)
def test_exploring(epsilon_greedy, reference, seed, passed):
    """With probability epsilon it picks evenly among all the actions"""
    chosen = trials(seed)["exploring"] + (trials(seed)["together"] if passed("greedy", "ties") else [])
    if passed() and not explores_by_its_first_draw(epsilon_greedy, seed):
        chosen += trials(seed)["fine"]
    assert has_right_shares(epsilon_greedy, reference.epsilon_greedy, chosen, seed)


@criterion("unchanged", weight=0.5, supporting=True)
def test_unchanged(epsilon_greedy, rng):
    """It leaves the row as it was"""
    values = {0: rng.uniform(1, 2), 1: 4.0, 2: 4.0}
    outcome = repeat(epsilon_greedy, (values, 0.5, rng), 24)
    assert close(outcome.args[0], values, 0)
