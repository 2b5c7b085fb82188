"""The public situations as probes, each with its criterion, its facts and how closely it is compared."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum

from autograder.hw1_updates import situations
from autograder.hw1_updates.catalogue.update import Update
from autograder.hw1_updates.steps import SARSA, TD0, Step
from tdkit.authoring import Probe

_CORNERS = situations.FAR_CORNERS + situations.SWAPPED_REWARDS


class Focus(Enum):
    """What of a call counts. Leaving out what a mistake's name does not depend on keeps variants few."""

    VALUE = "the new entry to six digits, and what else was touched"
    RESULT = "the same, and whether an unchanged table came with a result"
    DIGITS = "whether the new entry is exactly right"
    REST = "only what else was touched"
    GAP = "as VALUE, but every failed look-up is alike"
    REFUSAL = "whether it raises ValueError and changes nothing"


@dataclass(frozen=True, kw_only=True)
class StepProbe(Probe):
    step: Step
    focus: Focus
    right: float
    """The right entry afterwards."""
    scale: float
    """The size of its numbers."""


def main_probes(method: str) -> list[StepProbe]:
    first, *worked = situations.WORKED
    plain = worked + situations.ORDINARY + situations.TERMINAL
    return [
        *_probes(method, [first], "ordinary", Focus.RESULT),
        *_probes(method, (step for step in plain if not step.terminal), "ordinary"),
        *_probes(method, (step for step in plain if step.terminal), "terminal"),
        *_probes(method, situations.NOTHING_TO_READ, "nothing-to-read", Focus.GAP),
        *_probes(method, situations.EMPTY_ROW, "empty-row", Focus.REFUSAL),
        *_probes(method, situations.CROWDED, "one-entry", Focus.REST),
        *_probes(method, sorted(situations.UNUSUAL, key=lambda step: step.terminal), "unusual"),
        # Neither of these shows where a cap lies, so a few variants stand for every cap.
        *_probes(method, situations.LARGE, "unusual", Focus.DIGITS),
        *_probes(method, [situations.WHOLE_RESULT], "unusual", Focus.DIGITS),
        *_probes(method, situations.NINTH_PLACE + situations.TINY, "unusual", Focus.DIGITS),
        *_probes(method, situations.HUGE, "unusual"),
        *_probes(method, situations.MIXED, "unusual"),
    ]


def corner_probes(method: str) -> list[StepProbe]:
    return _probes(method, _CORNERS, "", Focus.DIGITS)


def wider_probes(method: str) -> list[StepProbe]:
    steps = situations.WORKED + situations.UNUSUAL + _CORNERS + situations.MIXED
    return _probes(method, steps + [step.scaled(1.37) for step in steps if not step.whole], "", Focus.DIGITS)


def _probes(
    method: str, steps: Iterable[Step], criterion: str, focus: Focus = Focus.VALUE
) -> list[StepProbe]:
    return [_probe(method, step, criterion, focus) for step in steps if method in step.methods]


def _probe(method: str, step: Step, criterion: str, focus: Focus) -> StepProbe:
    right = step.entry if focus is Focus.REFUSAL else right_entry(method, step)
    facts = {fact for fact, holds in _FACTS.items() if holds(step, method)}
    if right != step.entry:
        facts.add(f"the target is {'above' if right > step.entry else 'below'} the entry")
    scale = max(1, abs(step.entry), abs(step.r))
    return StepProbe(
        step.arguments(method), criterion, facts, step=step, focus=focus, right=right, scale=scale
    )


def right_entry(method: str, step: Step) -> float:
    return step.updated_by(Update(method), method)


def keys_of(step: Step, method: str) -> list[object]:
    """The states and actions that the function is given or has to choose from."""
    keys = [step.s, step.s_next]
    return keys if method == TD0 else [*keys, step.a, *(step.next_row or ())]


_FACTS: dict[str, Callable[[Step, str], object]] = {
    "the step is terminal": lambda step, _: step.terminal,
    "the step is not terminal": lambda step, _: not step.terminal,
    "the next state's row is absent or empty": lambda step, _: not step.next_row,
    "the next action is None": lambda step, method: method == SARSA and step.a_next is None,
    "every next value is negative": lambda step, _: step.next_row and max(step.next_row.values()) < 0,
    "a next value is negative": lambda step, _: step.next_row and min(step.next_row.values()) < 0,
    "a next value is 0": lambda step, _: step.next_row and 0 in step.next_row.values(),
    "the next row has more than two actions": lambda step, method: method != TD0 and len(step.row or ()) > 2,
    "the reward is negative": lambda step, _: step.r < 0,
    "the reward is positive": lambda step, _: step.r > 0,
    "the reward is 0": lambda step, _: step.r == 0,
    "the entry is negative": lambda step, _: step.entry < 0,
    "the entry is 0": lambda step, _: step.entry == 0,
    "the step leads back to the same state": lambda step, _: step.loops,
    "a state or action is 0 or empty": lambda step, method: not all(keys_of(step, method)),
    "a state or action is a tuple": lambda step, method: tuple in map(type, keys_of(step, method)),
    "a state or action is not a string": lambda step, method: {*map(type, keys_of(step, method))} != {str},
    "the values are ints": lambda step, _: step.whole,
    "the values are large": lambda step, _: abs(step.entry) >= 1000,
    "alpha is 1": lambda step, _: step.alpha == 1,
    "alpha is tiny": lambda step, _: step.alpha < 0.01,
    "gamma is 0": lambda step, _: step.gamma == 0,
    "gamma is 1": lambda step, _: step.gamma == 1,
}
