"""A quick way through very long runs, which show up caps on an episode's length or on a count.

Each use of a handle is a trip to the tests' process. Here the environment, `choose` and `step_size` are
built from the standard library and sent by value, so a thousand steps cost no trip. That leaves no record,
and these stand-ins can do little. So they may only pass an answer: one that fails is judged again, watched.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from operator import getitem
from types import SimpleNamespace
from typing import Any

from autograder.hw3_control.runs import Run


@dataclass(frozen=True)
class ByValue:
    """Not callable here, so no handle is made of it. It arrives as `partial(function, *args)`."""

    function: Callable[..., Any]
    args: tuple[Any, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return partial, (self.function, *self.args)


@cache
def _replies(run: Run) -> list[tuple[Any, ...]]:
    """Equal replies are one object, which keeps the pickle small."""
    replies = {step: (step.s_next, step.r, step.terminated, step.truncated, {}) for step in run.log}
    return [replies[step] for step in run.log]


def environment(run: Run) -> SimpleNamespace:
    """For a run whose episodes all start in one state, and whose every action is 0."""
    # `step(0)` pops the next reply. It raises past the end, and for an action larger than the list.
    return SimpleNamespace(reset=partial(tuple, (run.log[0].s, {})), step=[*_replies(run)].pop, close=tuple)


def step_size(run: Run) -> ByValue:
    return ByValue(getitem, (run.step_sizes,))


def for_loop(run: Run) -> tuple[Any, ...]:
    """`min` serves as `choose`: it gives a row's lowest action."""
    return environment(run), run.table, run.episodes, ByValue(min), step_size(run), run.gamma
