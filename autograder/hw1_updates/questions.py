"""This term's by-hand numbers, and the key to every question that is not code."""

import numpy as np

from autograder.hw1_updates import choices
from autograder.hw1_updates.situations import EXERCISE
from autograder.hw1_updates.steps import Q_LEARNING, SARSA, TD0, Step
from solutions import hw1_updates as reference
from tdkit.authoring import Number, Sheet


def _updated(step: Step, method: str) -> float:
    args = step.arguments(method)
    getattr(reference, method)(*args)
    return float(step.entry_in(args[0], method))


def sheet(rng: np.random.Generator) -> Sheet:
    entry, low, high = (int(n) for n in sorted(rng.choice(np.arange(3, 20), 3, replace=False)))
    step = Step(entry, -2, {"forward": high, "wait": -1, "back": low}, alpha=0.2, gamma=0.8)
    values = {"entry": entry, "r": -2, "alpha": 0.2, "gamma": 0.8, "next": high}
    values |= {"r1": -1, "r2": -2, "r3": 10, "left": 7, "forward": high, "wait": -1, "back": low}
    return Sheet(
        {
            "td0_by_hand": Number("A TD(0) update", _updated(step, TD0)),
            "mc_by_hand": Number("A Monte Carlo update", _updated(step.but(r=3.8, terminal=True), TD0)),
            "q_by_hand": Number("A Q-learning update", _updated(step, Q_LEARNING)),
            "sarsa_by_hand": Number("A SARSA update", _updated(step, SARSA)),
            "terminal_by_hand": Number("A terminal update", _updated(EXERCISE, TD0)),
            "stale_by_hand": Number("The mistaken update", _updated(EXERCISE.but(terminal=False), TD0)),
            "positive_error": choices.POSITIVE_ERROR,
            "bootstrapping": choices.BOOTSTRAPPING,
            "policies": choices.POLICIES,
            "two_estimates": choices.TWO_ESTIMATES,
            "time_limit": choices.TIME_LIMIT,
            "two_targets": choices.TWO_TARGETS,
        },
        {f"{part}_{name}": value for part in ("td", "mc", "q") for name, value in values.items()},
    )
