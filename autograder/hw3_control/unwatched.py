"""A quick way through a run.

Each use of a handle is a trip to the tests' process. Here the environment, `choose` and `step_size` are
sent by value, so no step costs a trip. That leaves no record, and these stand-ins can do less than the
handles. So they may only pass an answer: one that fails is judged again, watched.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from operator import getitem
from types import SimpleNamespace
from typing import Any

from scripted import ScriptedEnv

from autograder.hw3_control.runs import Run


@dataclass(frozen=True)
class ByValue:
    """Not callable here, so no handle is made of it. It arrives as `partial(function, *args)`."""

    function: Callable[..., Any]
    args: tuple[Any, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return partial, (self.function, *self.args)


def step_size(run: Run) -> ByValue:
    return ByValue(getitem, (run.step_sizes,))


def for_loop(run: Run) -> tuple[Any, ...]:
    env = ScriptedEnv(run.table, run.log, run.fickle)
    return env, run.table, run.episodes, ByValue(env.choose), step_size(run), run.gamma


def for_log(run: Run) -> tuple[Any, ...]:
    return run.table, [tuple(step) for step in run.log], step_size(run), run.gamma


def for_evaluate(run: Run) -> tuple[Any, ...]:
    return ScriptedEnv(run.table, run.log), run.table, run.episodes


@cache
def _replies(run: Run) -> list[tuple[Any, ...]]:
    """Equal replies are one object, which keeps the pickle small."""
    replies: dict[Any, tuple[Any, ...]] = {
        step: (step.s_next, step.r, step.terminated, step.truncated, {}) for step in run.log
    }
    return [replies[step] for step in run.log]


def treadmill(run: Run) -> SimpleNamespace:
    """A lighter environment, for a very long run that always starts in one state and takes action 0."""
    # `step(0)` pops the next reply. It raises past the end, and for an action larger than the list.
    return SimpleNamespace(reset=partial(tuple, (run.log[0].s, {})), step=[*_replies(run)].pop, close=tuple)


def for_long_loop(run: Run) -> tuple[Any, ...]:
    """`min` serves as `choose`: it gives a row's lowest action."""
    return treadmill(run), run.table, run.episodes, ByValue(min), step_size(run), run.gamma
