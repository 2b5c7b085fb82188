"""Ways of sharing out chances among a row's actions, from which wrong policies are made."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from scripted import Row

from autograder.hw3_control.frequencies import best_actions

Chances = dict[Any, float]


def evenly(outcomes: Sequence[Any]) -> Chances:
    if not outcomes:
        raise ValueError("there is nothing to choose from")
    return in_proportion([(outcome, 1) for outcome in outcomes])


def in_proportion(weights: Sequence[tuple[Any, float]]) -> Chances:
    total = sum(weight for _, weight in weights)
    return {outcome: sum(w for other, w in weights if other == outcome) / total for outcome, _ in weights}


def others(values: Row, left_out: Sequence[Any]) -> Chances:
    return evenly([action for action in values if action not in left_out] or list(values))


def softmax(values: Row) -> Chances:
    top = max(values.values())
    return in_proportion([(action, math.exp(value - top)) for action, value in values.items()])


def coin_at_each_tie(tied: Sequence[Any]) -> Chances:
    return {action: 0.5 ** (len(tied) - max(place, 1)) for place, action in enumerate(tied)}


def best_by(score: Callable[[float], float]) -> Callable[[Row], list[Any]]:
    return lambda values: best_actions({action: score(value) for action, value in values.items()})


def above_zero(otherwise: Callable[[Row], list[Any]]) -> Callable[[Row], list[Any]]:
    return lambda values: best_actions(values) if max(values.values()) >= 0 else otherwise(values)


def records(values: Row) -> list[Any]:
    """Every action that was the best so far when the row was read in order."""
    seen = list(values.values())
    return [action for place, action in enumerate(values) if seen[place] == max(seen[: place + 1])]


def rescaled(of_best: Callable[[float, int, int], float]) -> Callable[[Row, float], Chances]:
    """Gives each other action epsilon / n and each best one its share, then scales them to sum to 1."""

    def chances(values: Row, epsilon: float) -> Chances:
        best, n = best_actions(values), len(values)
        share = of_best(epsilon, n, len(best))
        return (
            in_proportion([(a, share if a in best else epsilon / n) for a in values])
            if n > 1
            else evenly(best)
        )

    return chances


def one_draw_twice(values: Row, epsilon: float) -> Chances:
    best, n = best_actions(values), len(values)
    explored = {action: min(max(epsilon - place / n, 0), 1 / n) for place, action in enumerate(values)}
    return {
        action: share + (1 - epsilon) * (action in best) / len(best) for action, share in explored.items()
    }


def position(values: Row, action: Any) -> Any:
    return list(values).index(action) if action in values else action
