"""One call of a function under test, and the two ways to hand it its environment.

Watched, the environment stays with the test and keeps a record, and each use of it is a trip between
processes. Sent by value it costs no trip, but leaves no record and can do less. So that way may only pass an
answer: one that fails is judged again, watched.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from types import SimpleNamespace
from typing import Any, NoReturn

from scripted import Action, ScriptedEnv, Step, Table

from autograder.common.schedules import ByValue, Schedule
from tdkit.authoring import Enough

Ending = tuple[bool, bool]
TERMINATED, TRUNCATED, BOTH = (True, False), (False, True), (True, True)


class Watched(ScriptedEnv):
    """A handle. It tells a counter-example what was done in it, and how to show it and make it again."""

    stands_for = "gymnasium.Env"
    imports = "from scripted import ScriptedEnv"
    exposed = (
        *("reset", "step", "close", "render", "render_mode", "metadata"),
        *("spec", "unwrapped", "np_random", "action_space", "observation_space"),
    )

    def stop(self, fault: str) -> NoReturn:
        raise Enough(f"Your function {fault}, so it was stopped.")

    @property
    def seen(self) -> dict[str, Any]:
        return {
            "takes the actions": [move.action for move in self.moves],
            "passes a seed to `reset`:": self.seeded,
        }

    @property
    def shown(self) -> list[Step]:
        return self.log

    def __repr__(self) -> str:
        return f"ScriptedEnv(Q, {list(map(tuple, self.log))}{', fickle=True' * self._fickle})"


class Choose:
    """An environment's `choose`, as a counter-example can show it."""

    def __init__(self, env: Watched) -> None:
        self._env = env
        self.shown = "the script's action `a`" + ", or another if asked twice" * env._fickle

    def __call__(self, *args: Any, **kwargs: Any) -> Action:
        return self._env.choose(*args, **kwargs)

    def __repr__(self) -> str:
        return "env.choose"


@dataclass(frozen=True)
class MadeThere:
    """Arrives as `make(argument)`. A function that is sent so is no handle, and a generator is quicker."""

    make: Callable[[Any], Any]
    argument: Any

    def __reduce__(self) -> tuple[Any, ...]:
        return self.make, (self.argument,)


@dataclass(frozen=True, eq=False)
class Run:
    """A table, and a log of episodes to play to a loop or to hand to `learn_from_log`."""

    table: Table
    log: Sequence[Step]
    schedule: Schedule = field(default_factory=lambda: Schedule(0.5))
    gamma: float = 1.0
    fickle: bool = False
    is_treadmill: bool = False
    """It is long, always starts in one state, and always takes action 0, the lowest of each row."""

    @cached_property
    def episodes(self) -> int:
        return sum(step.ends for step in self.log)

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        return tuple(step.a for step in self.log)

    @cached_property
    def by_value(self) -> tuple[Any, MadeThere]:
        """The environment and `choose`."""
        if not self.is_treadmill:
            env = ScriptedEnv(self.table, self.log, self.fickle)
            return env, MadeThere(partial, env.choose)
        # Equal replies are one object, which keeps the pickle small.
        replies: dict[Step, Any] = {step: (step.s_next, step.r, *step[4:], {}) for step in self.log}
        # `step(0)` pops the next reply. It raises past the end, and for an action larger than the list.
        step, reset = [replies[step] for step in self.log].pop, partial(tuple, (self.log[0].s, {}))
        return SimpleNamespace(reset=reset, step=step, close=tuple), MadeThere(partial, min)

    def watched(self) -> tuple[Watched, Choose]:
        env = Watched(self.table, self.log, self.fickle)
        return env, Choose(env)

    def for_loop(self, world: tuple[Any, Any]) -> tuple[Any, ...]:
        env, choose = world
        return env, self.table, self.episodes, choose, ByValue(self.schedule), self.gamma

    def for_log(self) -> tuple[Any, ...]:
        return self.table, [tuple(step) for step in self.log], ByValue(self.schedule), self.gamma


def copied(table: Table) -> Table:
    return {state: dict(row) for state, row in table.items()}


def is_action(action: Any, row: Any) -> bool:
    """Whether it is a key of the row, whatever kind of value it is."""
    try:
        return action in row
    except TypeError:
        return False
