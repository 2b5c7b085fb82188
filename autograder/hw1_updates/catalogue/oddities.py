"""Finds which oddity of a step trips an answer, by taking one away at a time and trying the step again."""

from collections.abc import Callable, Sequence
from typing import Any

from autograder.hw1_updates.situations import DOCK
from autograder.hw1_updates.steps import Step

Repair = Callable[[Step], Step]
"""Gives the step without one oddity, or an equal step if it has none."""

Judge = Callable[[Sequence[Step]], list[bool]]
"""Says which steps the answer gets right."""


def renamed(step: Step) -> Step:
    """The same step with other strings for all of its states and actions."""
    return step.with_keys(lambda key: key if key is None else f"key {key!r}")


def _truthy_keys(step: Step) -> Step:
    """Each stand-in has the type of the key that it replaces, and sorts as low."""
    stand_ins: dict[Any, Any] = {0: -77, "": "a", (): (-77,)}
    return step.with_keys(lambda key: stand_ins.get(key, key))


def _mid_range(step: Step) -> Step:
    return step.but(
        alpha=step.alpha if 0.01 < step.alpha < 1 else DOCK.alpha,
        gamma=step.gamma if 0.01 < step.gamma < 0.99 else DOCK.gamma,
    )


def _modest(step: Step) -> Step:
    return step.scaled(2 / abs(step.entry)) if abs(step.entry) > 1000 else step


def _few_actions(step: Step) -> Step:
    if step.terminal or step.loops or not step.row or 1 < len(step.row) < 5:
        return step
    row = step.row
    kept = {action: row[action] for action in (max(row, key=row.__getitem__), step.a_next)}
    return step.but(row=kept | {"spare": min(row.values()) / 2})


def _no_loop(step: Step) -> Step:
    return step.but(s_next="next door", row=step.next_row) if step.loops else step


def _new_action(step: Step) -> Step:
    return _no_loop(step).but(a="one-off") if step.a in (step.next_row or ()) else step


def _no_ties(step: Step) -> Step:
    met: list[float] = []

    def apart(number: float) -> float:
        met.append(number)
        return number + (number or 1) * (met.count(number) - 1) / 8

    untied = step.with_numbers(apart)
    return step if untied == step else untied.but(whole=False)


# Where two repairs cure the same steps the earlier is believed, so the narrower comes first.
_REPAIRS: dict[str, Repair] = {
    "falsy-key": _truthy_keys,
    "depends-on-key": renamed,
    "self-loop-special": _no_loop,
    "depends-on-last-action": _new_action,
    "mishandles-range-ends": _mid_range,
    "mishandles-ints": lambda step: step.but(whole=False),
    "zero-as-missing": lambda step: step.with_numbers(lambda number: number or 1.5),
    "mishandles-huge-values": _modest,
    "mishandles-row-size": _few_actions,
    "mishandles-equal-values": _no_ties,
    "special-cases-a-number": lambda step: step if step.whole else step.scaled(1.01),
    "mishandles-negatives": lambda step: step.with_numbers(abs),
}


def causes(failed: Sequence[Step], judge: Judge) -> list[str]:
    """The ids of the mistakes whose repairs between them cure every failed step, or none."""
    trials = [
        (name, index, repaired)
        for name, repair in _REPAIRS.items()
        for index, step in enumerate(failed)
        if (repaired := repair(step)) != step
    ]
    cured: dict[str, set[int]] = {name: set() for name in _REPAIRS}
    for (name, index, _), right in zip(trials, judge([step for *_, step in trials]), strict=True):
        if right:
            cured[name].add(index)
    found, left = [], set(range(len(failed)))
    while cured[best := max(cured, key=lambda name: len(cured[name] & left))] & left:
        found.append(best)
        left -= cured[best]
    stubborn = [failed[index] for index in sorted(left)]
    for name in found:
        stubborn = [_REPAIRS[name](step) for step in stubborn]
    # More than two is a sign of some other fault, which each repair happens to dodge.
    return found if 0 < len(found) <= 2 and all(judge(stubborn)) else []
