"""One call of a function under test: what it is given, and the handles that watch it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
from scripted import ScriptedEnv, Step, Table

from tdkit.authoring import Enough, is_number

# Generous, since a right answer may tabulate its step sizes before it starts.
STEP_SIZE_CALLS = 20_000

Ending = tuple[bool, bool]
TERMINATED, TRUNCATED, BOTH = (True, False), (False, True), (True, True)


class Watched(ScriptedEnv):
    """The scripted environment as a handle: it stays with the test, and so does its record."""

    stands_for = "gymnasium.Env"
    exposed = (
        *("reset", "step", "close", "render", "render_mode", "metadata"),
        *("spec", "unwrapped", "np_random", "action_space", "observation_space"),
    )
    fault = ""

    def stop(self, fault: str) -> NoReturn:
        self.fault = fault
        raise Enough(f"Your function {fault}, so it was stopped.")


@dataclass(frozen=True)
class Schedule:
    """The step sizes `first * ratio ** (n - 1) / (n + 1) ** power`."""

    first: float
    ratio: float = 1
    power: float = 0

    def __call__(self, n: Any) -> float:
        return float(self.first * self.ratio ** (n - 1) / (n + 1) ** self.power)

    def rationed(self) -> Callable[[Any], float]:
        calls = iter(range(STEP_SIZE_CALLS))

        def step_size(n: Any) -> float:
            if next(calls, None) is None:
                raise Enough("Your function keeps calling step_size without finishing, so it was stopped.")
            return self(n)

        return step_size


@dataclass(frozen=True, eq=False)
class Run:
    """A table, and a log of episodes to play to a loop or to hand to `learn_from_log`."""

    table: Table
    log: Sequence[Step]
    schedule: Schedule = Schedule(0.5)
    gamma: float = 0.5
    fickle: bool = False

    @cached_property
    def step_sizes(self) -> list[float]:
        """By n, as far as any count can go."""
        return [self.schedule(n) for n in range(len(self.log) + 1)]

    @cached_property
    def episodes(self) -> int:
        return sum(step.ends for step in self.log)

    def for_loop(self, step_size: object = None) -> tuple[Any, ...]:
        env = Watched(self.table, self.log, self.fickle)
        return env, self.table, env.episodes, env.choose, step_size or self.schedule.rationed(), self.gamma

    def for_log(self) -> tuple[Any, ...]:
        return self.table, [tuple(step) for step in self.log], self.schedule.rationed(), self.gamma

    def for_evaluate(self) -> tuple[Any, ...]:
        env = Watched(self.table, self.log)
        return env, self.table, env.episodes


def copied(table: Table) -> Table:
    return {state: dict(row) for state, row in table.items()}


def is_action(action: Any, row: Any) -> bool:
    """Whether it is a key of the row, whatever kind of value it is."""
    try:
        return action in row
    except TypeError:
        return False


def as_list(result: Any) -> Any:
    """A list, a tuple or an array as a list; anything else as it is."""
    if isinstance(result, np.ndarray):
        return result.tolist()
    return list(result) if isinstance(result, tuple) else result


def as_pair(result: Any) -> list[Any]:
    """Two numbers, or two Nones if the result is anything else."""
    pair = as_list(result)
    return pair if isinstance(pair, list) and len(pair) == 2 and all(map(is_number, pair)) else [None, None]
