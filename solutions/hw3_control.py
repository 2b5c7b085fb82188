"""Reference answers to hw3: acting, learning to act, and measuring what was learned.

The notebook promises a row for every state. Each `assert` keeps other tables out of the counter-examples.
"""

import math
import statistics
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np

Action = int | str
Row = dict[Action, float]
Table = dict[Hashable, Row]
Step = tuple[Hashable, Action, float, Hashable, bool, bool]
Choose = Callable[[Row], Action]
StepSize = Callable[[int], float]
Env = Any  # Anything with Gymnasium's reset and step.


def epsilon_greedy(values: Row, epsilon: float, rng: np.random.Generator) -> Action:
    if rng.random() < epsilon:
        candidates = list(values)
    else:
        best = max(values.values())
        candidates = [action for action, value in values.items() if value == best]
    return candidates[rng.integers(len(candidates))]


def q_learning(
    env: Env, Q: Table, episodes: int, choose: Choose, step_size: StepSize, gamma: float
) -> list[float]:
    updates: dict[tuple[Hashable, Action], int] = {}
    totals = []
    for _ in range(episodes):
        s, _ = env.reset()
        total = 0.0
        while True:
            a = choose(Q[s])
            s_next, r, terminated, truncated, _ = env.step(a)
            assert Q[s_next]
            total += r

            # A time limit ends the episode, but only a terminal state has no future.
            td_target = r if terminated else r + gamma * max(Q[s_next].values())
            updates[s, a] = updates.get((s, a), 0) + 1
            Q[s][a] += step_size(updates[s, a]) * (td_target - Q[s][a])

            if terminated or truncated:
                break
            s = s_next
        totals.append(total)
    return totals


def sarsa(
    env: Env, Q: Table, episodes: int, choose: Choose, step_size: StepSize, gamma: float
) -> list[float]:
    updates: dict[tuple[Hashable, Action], int] = {}
    totals = []
    for _ in range(episodes):
        s, _ = env.reset()
        a = choose(Q[s])
        total = 0.0
        while True:
            s_next, r, terminated, truncated, _ = env.step(a)
            assert Q[s_next]
            total += r

            if terminated:
                td_target = r
            else:
                # One draw serves for the target and for the next step.
                a_next = choose(Q[s_next])
                td_target = r + gamma * Q[s_next][a_next]
            updates[s, a] = updates.get((s, a), 0) + 1
            Q[s][a] += step_size(updates[s, a]) * (td_target - Q[s][a])

            if terminated or truncated:
                break
            s, a = s_next, a_next
        totals.append(total)
    return totals


def learn_from_log(Q: Table, log: Sequence[Step], step_size: StepSize, gamma: float) -> None:
    updates: dict[tuple[Hashable, Action], int] = {}
    for s, a, r, s_next, terminated, _truncated in log:
        assert Q[s_next]
        td_target = r if terminated else r + gamma * max(Q[s_next].values())
        updates[s, a] = updates.get((s, a), 0) + 1
        Q[s][a] += step_size(updates[s, a]) * (td_target - Q[s][a])


def evaluate(env: Env, Q: Table, episodes: int) -> tuple[float, float]:
    totals = []
    for _ in range(episodes):
        s, _ = env.reset()
        total = 0.0
        while True:
            greedy = max(Q[s], key=Q[s].__getitem__)
            s, r, terminated, truncated, _ = env.step(greedy)
            assert Q[s]
            total += r
            if terminated or truncated:
                break
        totals.append(total)
    return statistics.fmean(totals), statistics.stdev(totals) / math.sqrt(episodes)
