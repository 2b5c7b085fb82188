"""Hidden cases for the two Bellman operators, built as in cases.py.

Each model is `(Q, P, policy, gamma)`, of which either operator takes its own arguments.
"""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from autograder.hw2_convergence.cases import NAMES, Cases, Flavour, Maker, flavours, fraction, number

Outcomes = list[tuple[float, Any, float, bool]]

FIRST = "bay"
"""The state under test. It comes first in every order and never follows itself, so no sweep can spoil it."""
_ACTIONS = ("go", "lift", "turn")
_HALL, _RAMP = ("hall", False), ("ramp", False)
"""Outcomes: the successor, and whether the step is terminal."""


def _shares(rng: Random, count: int) -> list[float]:
    """Probabilities that are all clearly different."""
    weights = [index + rng.uniform(1, 1.5) for index in rng.sample(range(count), count)]
    return [weight / sum(weights) for weight in weights]


def _outcomes(rng: Random, reward: Callable[[], float], *ends: tuple[Any, bool]) -> Outcomes:
    return [(p, s, reward(), end) for p, (s, end) in zip(_shares(rng, len(ends)), ends, strict=True)]


def _shuffled(rng: Random, table: dict[Any, Any]) -> dict[Any, Any]:
    """Rotated, so that pairing two dicts by position never works."""
    items = list(table.items())
    cut = rng.randrange(1, len(items)) if len(items) > 1 else 0
    return dict(items[cut:] + items[:cut])


def _policy(rng: Random, P: dict[Any, Any]) -> dict[Any, dict[Any, float]]:
    return {s: _shuffled(rng, dict(zip(row, _shares(rng, len(row)), strict=True))) for s, row in P.items()}


def _small(rng: Random, *actions: Sequence[tuple[str, bool]], gamma: float = 1.0) -> tuple[Any, ...]:
    """Three states with positive entries. `actions` gives the successors of each action at the first."""

    def row(*successors: Sequence[tuple[str, bool]]) -> dict[str, Outcomes]:
        return {
            a: _outcomes(rng, lambda: number(rng), *ends)
            for a, ends in zip(_ACTIONS, successors, strict=False)
        }

    P = {FIRST: row(*actions), "hall": row([(FIRST, False)]), "ramp": row([_HALL])}
    Q = {s: {a: rng.uniform(1, 9) for a in P[s]} for s in P}
    return Q, P, _policy(rng, P), gamma


def _main_idea(rng: Random) -> Cases:
    """A look ahead to the middle of a row; then an expectation in which only the last term is not 0.

    So a sum that is assigned, or never reset, is still right. The successors of that expectation are worth 0
    by different actions, so the maximum has to be inside it.
    """
    ahead = _small(rng, [_HALL])
    _set_row(rng, ahead, "hall", rng.uniform(1, 2), rng.uniform(7, 9), rng.uniform(3, 4))
    mean = _, P, policy, _ = _small(rng, [_HALL, _RAMP], [_HALL, _RAMP])
    _set_row(rng, mean, "hall", 0.0, -rng.uniform(1, 9))
    _set_row(rng, mean, "ramp", -rng.uniform(1, 9), 0.0)
    P[FIRST] = {a: [(p, s, 0.0, False) for p, s, _, _ in outcomes] for a, outcomes in P[FIRST].items()}
    P[FIRST]["lift"][-1] = (P[FIRST]["lift"][-1][0], "ramp", -rng.uniform(10, 90), False)
    policy[FIRST] = {a: policy[FIRST][a] for a in P[FIRST]}
    return [ahead, mean]


def _set_row(rng: Random, case: tuple[Any, ...], s: str, *entries: float) -> None:
    Q, P, policy, _ = case
    Q[s] = dict(zip(_ACTIONS, entries, strict=False))
    P[s] = {a: [(1.0, FIRST, number(rng), False)] for a in Q[s]}
    policy[s] = _policy(rng, P)[s]


def _several_next_actions(rng: Random) -> Cases:
    """The best next action is neither first, last, largest by name nor largest in size."""
    cases = [_small(rng, [_HALL]) for _ in range(2)]
    for case, top in zip(cases, (rng.uniform(1, 2), rng.uniform(-2, -1)), strict=True):
        _set_row(rng, case, "hall", top - rng.uniform(5, 6), top, top - rng.uniform(1, 2))
    return cases


def _with_door(rng: Random, row: str, in_model: bool) -> tuple[Any, ...]:
    Q, P, policy, gamma = _small(rng, [("door", True)])
    _add_end(Q, P, "door", row, in_model, rng.uniform(1, 9))
    return Q, P, {"door": {"go": 1.0}} | policy if in_model else policy, gamma


def _add_end(Q: dict[Any, Any], P: dict[Any, Any], end: Any, row: str, in_model: bool, stale: float) -> None:
    action = next(iter(next(iter(P.values()))))
    if in_model:
        P[end] = {action: [(1.0, end, 0, True)]}
    if row != "absent":
        Q[end] = {action: stale} if row == "stale" else {}


def _unlike_tables(rng: Random) -> Cases:
    """The table and the model disagree on whether the terminal state is there."""
    kinds = (("stale", False), ("empty", False), ("absent", False), ("absent", True))
    return [_with_door(rng, row, in_model) for row, in_model in kinds]


def _mixed_models(rng: Random) -> Cases:
    ends = [("stale", True), ("absent", True), ("stale", False), ("empty", True), ("absent", False)]
    cases = [_tangled(rng, flavour, *ends[i % len(ends)]) for i, flavour in enumerate(flavours(rng))]
    return [*cases, _awkward(rng), _wide(rng)]


def _tangled(rng: Random, flavour: Flavour, row: str, in_model: bool) -> tuple[Any, ...]:
    a, b, c, end, _ = flavour.names
    x, y, z, *_ = flavour.names
    r = flavour.reward
    P = {
        a: {y: _outcomes(rng, r, (b, False), (end, True), (b, False)), x: _outcomes(rng, r, (a, False))},
        b: {z: _outcomes(rng, r, (end, True), (a, False)), y: _outcomes(rng, r, (c, False))},
        c: {x: _outcomes(rng, r, (b, False))},
    }
    Q = {s: _shuffled(rng, {action: flavour.value() for action in P[s]}) for s in P}
    _add_end(Q, P, end, row, in_model, flavour.value())
    return _shuffled(rng, Q), P, _shuffled(rng, _policy(rng, P)), flavour.gamma


def _awkward(rng: Random) -> tuple[Any, ...]:
    """Zeros, ties, equal outcomes, rare ones, and a state that ends the episode on some outcomes only."""
    a, b, c, d, e = NAMES[0]
    r, top, rare = number(rng), rng.uniform(1, 9), rng.uniform(1, 9) * 1e-10
    P = {
        a: {
            "idle": [(1.0, b, r, False)],
            "go": [(0.0, c, r, False), (0.25, b, r, False), (0.25, b, r, False), (0.5, c, 0, False)],
            "jump": [(0.5, b, r, True), (0.5, b, r, False)],
        },
        b: {"go": [(1 - rare, a, 0.0, False), (rare, d, 1e9, False)], "jump": [(1, c, 0, True)]},
        c: {"go": [(1.0, d, r, False)], "jump": [(1.0, e, 1e9, False)]},
        d: {"idle": [(1.0, d, r, True)]},
        e: {"idle": [(1.0, e, 0, False)]},
    }
    Q = {
        a: {"idle": 0, "go": -top, "jump": -1.5},
        b: {"go": top, "jump": top},
        c: {"go": -top, "jump": -2 * top},
        d: {"idle": number(rng)},
        e: {"idle": number(rng)},
    }
    policy = _policy(rng, P) | {a: {"idle": 0.0, "go": 0.5, "jump": 0.5}, c: {"go": 1 - rare, "jump": rare}}
    return Q, P, policy, fraction(rng)


def _wide(rng: Random) -> tuple[Any, ...]:
    """More states, actions and outcomes than a grid world's, with the best action last."""
    P = {s: {0: [(1.0, (s + 1) % 18, number(rng), False)]} for s in range(18)}
    P[0] = {a: _outcomes(rng, lambda: number(rng), (a + 1, False)) for a in range(7)}
    P[1] = {0: _outcomes(rng, lambda: number(rng), *((s, s in (2, 5)) for s in range(7)))}
    Q = {s: {a: a + rng.random() for a in P[s]} for s in P}
    return Q, P, _policy(rng, P), fraction(rng)


def _for_policy(make: Maker) -> Maker:
    return lambda rng: [
        ({s: max(row.values()) for s, row in Q.items() if row}, *rest) for Q, *rest in make(rng)
    ]


def _for_optimality(make: Maker) -> Maker:
    return lambda rng: [(Q, P, gamma) for Q, P, _, gamma in make(rng)]


_MODELS: dict[str, Maker] = {
    "idea": _main_idea,
    "discount": lambda rng: [_small(rng, [_HALL], gamma=fraction(rng))],
    "outcomes": lambda rng: [_small(rng, [_HALL, _RAMP, _HALL])],
    "actions": lambda rng: [_small(rng, [_HALL], [_RAMP], [_HALL])],
    "maximum": _several_next_actions,
    "terminal": lambda rng: [_with_door(rng, "stale", True)],
    "old-table": lambda rng: [_small(rng, [_RAMP])],
    "states": _unlike_tables,
    "mixed": _mixed_models,
}
POLICY = {name: _for_policy(make) for name, make in _MODELS.items()}
OPTIMALITY = {name: _for_optimality(make) for name, make in _MODELS.items()}
