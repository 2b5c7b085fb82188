"""The models that the pictures of homework 2 use, and experience drawn from them."""

from collections.abc import Iterator
from random import Random
from typing import Any

Outcome = tuple[float, Any, float, bool]
Model = dict[Any, dict[Any, list[Outcome]]]
Policy = dict[Any, dict[Any, float]]
Transition = tuple[Any, float, Any, bool]

WALK_STATES = "ABCDE"
WALK_VALUES = {s: (place + 1) / 6 for place, s in enumerate(WALK_STATES)}


def warehouse() -> tuple[Model, Policy]:
    """The model and the policy of the worked examples."""
    P: Model = {
        "dock": {
            "right": [(0.8, "aisle", -1, False), (0.2, "dock", -1, False)],
            "wait": [(1.0, "dock", 0, False)],
        },
        "aisle": {
            "forward": [(0.5, "exit", 5, True), (0.5, "aisle", -1, False)],
            "back": [(1.0, "dock", -1, False)],
        },
    }
    return P, {"dock": {"right": 0.75, "wait": 0.25}, "aisle": {"forward": 0.8, "back": 0.2}}


def random_walk() -> tuple[Model, Policy]:
    """Five states in a row, and a coin toss for left or right. Only leaving on the right pays."""
    line = ["left end", *WALK_STATES, "right end"]

    def move(to: str) -> list[Outcome]:
        return [(1.0, to, float(to == "right end"), to.endswith("end"))]

    P: Model = {s: {"left": move(line[i]), "right": move(line[i + 2])} for i, s in enumerate(WALK_STATES)}
    return P, {s: {"left": 0.5, "right": 0.5} for s in P}


def frozen_lake() -> Model:
    """Gymnasium's own table for the slippery 4 by 4 lake."""
    import gymnasium

    lake: Any = gymnasium.make("FrozenLake-v1").unwrapped
    P: Model = lake.P
    return P


def episodes(P: Model, policy: Policy, start: Any, rng: Random) -> Iterator[list[Transition]]:
    """One episode after another, each a list of `(s, r, s_next, terminal)`."""
    steps = {s: [(s, r, s_next, end) for a in P[s] for _, s_next, r, end in P[s][a]] for s in P}
    chances = {s: [policy[s][a] * outcome[0] for a in P[s] for outcome in P[s][a]] for s in P}
    while True:
        episode: list[Transition] = []
        s, terminal = start, False
        # A policy that comes from a wrong operator may never end the episode.
        while not terminal and len(episode) < 10_000:
            episode += rng.choices(steps[s], chances[s])
            _, _, s, terminal = episode[-1]
        yield episode
