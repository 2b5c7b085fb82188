"""Real Gymnasium environments for the pictures, made safe to run an unfinished loop in."""

from collections.abc import Callable, Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from scripted import OVERRUN, TOO_MANY, Step, Table

import warehouse

WAREHOUSE = "Warehouse-v0"
CLIFF = "CliffWalking-v1"
LAKE = "FrozenLake-v1"
TIME_LIMITS = {WAREHOUSE: 20, CLIFF: 200, LAKE: 100}

# The warehouse's optimal action values at a discount of 0.9.
WAREHOUSE_GAMMA = 0.9
WAREHOUSE_VALUES = {
    (warehouse.DOCK, warehouse.LEFT): 1.0,
    (warehouse.DOCK, warehouse.RIGHT): 2.8495,
    (warehouse.AISLE, warehouse.BACK): 1.8858,
    (warehouse.AISLE, warehouse.FORWARD): 4.6341,
}
ENTRY_NAMES = [f"{warehouse.STATE_NAMES[s]}\n{warehouse.ACTION_NAMES[s][a]}" for s, a in WAREHOUSE_VALUES]


class Recorded(gym.Wrapper[Any, Any, Any, Any]):
    """Keeps a log, and stops a loop that runs past the end of an episode or of its ration of them."""

    def __init__(self, name: str, episodes: int, seed: int, time_limit: int | None = None) -> None:
        super().__init__(gym.make(name, max_episode_steps=time_limit or TIME_LIMITS[name]))
        self.log: list[Step] = []
        self._state, _ = self.env.reset(seed=seed)
        self._running = False
        self._spare_resets = 3 * episodes + 10

    def reset(self, **options: Any) -> tuple[Any, dict[str, Any]]:
        self._spare_resets -= 1
        if self._spare_resets < 0:
            raise RuntimeError(f"your function {TOO_MANY}")
        self._state, info = self.env.reset(**options)
        self._running = True
        return self._state, info

    def step(self, action: Any) -> Any:
        if not self._running:
            raise RuntimeError(f"your function {OVERRUN}, or before env.reset")
        s_next, r, terminated, truncated, info = self.env.step(action)
        self.log.append(Step(self._state, action, float(r), s_next, terminated, truncated))
        self._state, self._running = s_next, not (terminated or truncated)
        return s_next, r, terminated, truncated, info


class LimitCalledTerminal(gym.Wrapper[Any, Any, Any, Any]):
    """Reports the time limit as a terminal state, which makes a right loop commit that mistake."""

    def step(self, action: Any) -> Any:
        s_next, r, terminated, truncated, info = self.env.step(action)
        return s_next, r, terminated or truncated, False, info


def table(env: Any, value: float = 0.0) -> Table:
    return {s: dict.fromkeys(actions, value) for s, actions in env.unwrapped.P.items()}


def wander(episodes: int, seed: int, actions_in: Callable[[int], Sequence[int]]) -> list[Step]:
    """The log of a warehouse robot that picks evenly among the actions that it is allowed in each state."""
    env, rng = Recorded(WAREHOUSE, episodes, seed), np.random.default_rng(seed + 1)
    for _ in range(episodes):
        s, ended = env.reset()[0], False
        while not ended:
            s = env.step(int(rng.choice(actions_in(s))))[0]
            ended = env.log[-1].ends
    return env.log
