"""This term's by-hand numbers, and the key to every question that is not code."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.hw1_updates import choices
from autograder.hw1_updates.by_hand import catalogued, question, right_value, tells_slips_apart, unfinished
from autograder.hw1_updates.situations import DOCK, EXERCISE
from autograder.hw1_updates.steps import Q_LEARNING, SARSA, TD0, Step
from tdkit.authoring import Mistake, Number, Sheet, show

Drawn = tuple[dict[str, Number], dict[str, Any]]
"""Questions by id, and the numbers for their prompts."""

_MOVE_SLIPS = ("wrong-sign", "target-as-error", "forgets-old-estimate", "swapped-weights")
_SLIPS = ("no-discount", "discounts-reward", "no-reward", "never-bootstraps", *_MOVE_SLIPS)

_MONTE_CARLO = "Bootstrapping and Monte Carlo"
UNDISCOUNTED_RETURN = Mistake(
    "undiscounted-return",
    "Your return adds up the rewards with no discount.",
    "Each reward counts $\\gamma$ times as much as the one before it.",
    _MONTE_CARLO,
    "Leaves gamma out of the return",
)
WRONG_POWERS = Mistake(
    "wrong-discount-powers",
    "Your return gives the rewards the wrong powers of the discount.",
    "The first reward counts in full, and each later one is discounted once more than the last.",
    _MONTE_CARLO,
    "Wrong powers of gamma",
)
BEST_IGNORED = Mistake(
    "next-action-in-q-learning",
    "Your Q-learning update uses the action chosen next, as SARSA does.",
    "Q-learning's target does not depend on what the robot goes on to do.",
    "Q-learning",
    "Q-learning follows the chosen action",
)
NOT_MISTAKEN = Mistake(
    "gives-correct-update",
    "Your number is the correct update, but this question asks for the mistaken one.",
    "Treat the step as if it were not terminal, so that the stale entry enters the target.",
    "Terminal states",
    "Gives the correct update",
)
COPIED = Mistake(
    "copies-worked-example",
    "Your number is from a worked example, but this question has other numbers.",
    "Follow the example's three lines with the numbers in the question.",
    label="Copies a worked example",
)


def sheet(rng: np.random.Generator) -> Sheet:
    numbers, values = _terminal_exercise(), {}
    for draw in (_td0, _monte_carlo, _two_targets):
        drawn, shown = _until_clear(draw, rng)
        numbers |= drawn
        values |= shown
    return Sheet({**numbers, **choices.ANSWERS}, values)


def _until_clear(draw: Callable[[np.random.Generator], Drawn], rng: np.random.Generator) -> Drawn:
    """Draws again until no slip gives the right value, or another slip's."""
    while True:
        numbers, values = draw(rng)
        if all(map(tells_slips_apart, numbers.values())):
            return numbers, values


def _pick(rng: np.random.Generator, options: Sequence[Any]) -> Any:
    return options[rng.integers(len(options))]


def _step(rng: np.random.Generator) -> Step:
    wait, back, forward = sorted(int(value) for value in rng.choice(np.arange(2, 25), 3, replace=False))
    return Step(
        entry=_pick(rng, range(5, 16)),
        r=_pick(rng, range(-5, -1)),
        row={"wait": wait, "forward": forward, "back": back},
        alpha=_pick(rng, (0.1, 0.2, 0.3, 0.4)),
        gamma=_pick(rng, (0.5, 0.6, 0.7, 0.8)),
        siblings={"left": _pick(rng, range(16, 30))},
    )


def _shown(prefix: str, step: Step, **more: Any) -> dict[str, Any]:
    values = {"entry": step.entry, "r": step.r, "alpha": step.alpha, "gamma": step.gamma, **more}
    return {f"{prefix}_{name}": value for name, value in values.items()}


def _ordinary(title: str, method: str, step: Step, *ids: str) -> Number:
    slips = catalogued(method, step, ids + _SLIPS) + unfinished(method, step)
    copies = [(COPIED, value) for value in {right_value(worked, DOCK) for worked in (method, TD0)}]
    return question(title, method, step, slips + copies)


def _td0(rng: np.random.Generator) -> Drawn:
    step = _step(rng)
    number = _ordinary("A TD(0) update", TD0, step)
    return {"td0_by_hand": number}, _shown("td", step, next=int(step.table(TD0)[step.s_next]))


def _two_targets(rng: np.random.Generator) -> Drawn:
    step = _step(rng)
    sarsa = _ordinary("A SARSA update", SARSA, step, "max-in-sarsa", "min-for-max")
    q = _ordinary("A Q-learning update", Q_LEARNING, step, "bootstraps-from-own-state", "min-for-max")
    q = replace(q, slips=[(BEST_IGNORED, sarsa.value), *q.slips])
    return {"q_by_hand": q, "sarsa_by_hand": sarsa}, _shown("q", step, **step.siblings, **(step.row or {}))


def _monte_carlo(rng: np.random.Generator) -> Drawn:
    step = _step(rng)
    r1, r2, r3, gamma = step.r, _pick(rng, range(-4, 0)), _pick(rng, (10, 20, 30, 40)), step.gamma

    def toward(target: float) -> Step:
        """A Monte Carlo update is a terminal step whose reward is the return."""
        return step.but(r=target, terminal=True)

    G = r1 + gamma * r2 + gamma**2 * r3
    wrong_returns = [
        (UNDISCOUNTED_RETURN, r1 + r2 + r3),
        (WRONG_POWERS, gamma * G),
        (WRONG_POWERS, r1 + gamma * (r2 + r3)),
        (WRONG_POWERS, r3 + gamma * r2 + gamma**2 * r1),
    ]
    slips = [(mistake, right_value(TD0, toward(wrong))) for mistake, wrong in wrong_returns]
    slips += catalogued(TD0, toward(G), _MOVE_SLIPS) + unfinished(TD0, toward(G))[:1]
    number = question("A Monte Carlo update", TD0, toward(G), slips)
    number = replace(
        number,
        given=f"α {step.alpha}, γ {gamma}, entry {step.entry} and the rewards {r1}, {r2} and {r3}",
        working=(f"return = {r1} + {gamma} × ({r2}) + {gamma}² × {r3} = {show(G)}", number.working[-1]),
    )
    return {"mc_by_hand": number}, _shown("mc", step, r1=r1, r2=r2, r3=r3)


def _terminal_exercise() -> dict[str, Number]:
    """The same in every term."""
    ids = (
        "stale-terminal-row",
        "drops-terminal-reward",
        "skips-terminal-update",
        "wrong-sign",
        "target-as-error",
    )
    slips = catalogued(TD0, EXERCISE, ids) + unfinished(TD0, EXERCISE)
    right = question("A terminal update", TD0, EXERCISE, slips)
    unaware = EXERCISE.but(terminal=False)
    slips = catalogued(TD0, unaware, ("no-discount", "no-reward", "target-as-error", "swapped-weights"))
    slips += [(NOT_MISTAKEN, right.value), *unfinished(TD0, unaware)]
    mistaken = question("The mistaken update", TD0, unaware, slips)
    return {
        "terminal_by_hand": right,
        "stale_by_hand": replace(mistaken, given=f"{right.given}, wrongly used"),
    }
