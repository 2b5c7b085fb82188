"""The parts of a learner and of an episode loop. With no part replaced, they make a right Q-learning."""

import re
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from scripted import Action, Row, Step, Table

from autograder.hw3_control.runs import copied
from tdkit.authoring import Mistake, Parts, show

Ways = dict[Mistake, list[Parts]]
Flags = Callable[[bool, bool], bool]
"""A test on (terminated, truncated)."""


def ways(part: str, *values: object) -> list[Parts]:
    """Several ways of getting the same part wrong."""
    return [{part: value} for value in values]


def best_value(row: Row, a: Action, a_next: Any) -> Any:
    return max(row.values())


def next_value(row: Row, a: Action, a_next: Any) -> Any:
    return row[a_next]


def best_action(row: Row) -> Any:
    return max(row, key=row.__getitem__)


def unchanged(value: Any) -> Any:
    return value


@dataclass
class Recipe:
    # One update. The formulas are text, so that a counter-example can show them with its numbers filled in.
    reward: Callable[[float, float], float] = lambda r, total: r
    reads: Callable[[Step], Hashable] = lambda step: step.s_next
    ahead: Callable[[Row, Action, Any], Any] = best_value
    ahead_at_limit: Callable[[Row, Action, Any], Any] | None = None
    drops: Callable[[Step], bool] = lambda step: step.terminated
    skips: Callable[[Step], bool] = lambda step: False
    target: str = "r + gamma * ahead"
    final_target: str = "r"
    move: str = "old + alpha * (target - old)"
    final_move: str = ""
    writes: Callable[[Step, Table, Any], tuple[Hashable, Any]] = lambda step, Q, a_next: (step.s, step.a)
    stored: Callable[[float], float] = unchanged
    zeroes: Callable[[Step], bool] = lambda step: False
    works_on: Callable[[Table], Table] = unchanged
    defers: bool = False
    frozen_targets: bool = False
    # Its step size.
    counted_by: Callable[[Step], Hashable] = lambda step: (step.s, step.a)
    tally: Callable[[dict[Any, int], Any], int] = lambda counts, key: counts.get(key, 0) + 1
    nth: Callable[[int, int, int], int] = lambda n, episode, t: n
    alpha: Callable[[Any, int], Any] = lambda step_size, n: step_size(n)
    forgets: Callable[[Step], bool] = lambda step: False
    remembers: bool = False
    # The loop.
    episodes: Callable[[int], int] = unchanged
    reset: Callable[[Any, int], Any] = lambda env, episode: env.reset()[0]
    resets_once: bool = False
    stays_done: bool = False
    unpack: Callable[[Any], Any] = lambda reply: reply[:4]
    ends: Flags = lambda terminated, truncated: terminated or truncated
    act: Callable[[Any, Table, Hashable], Any] = lambda choose, Q, s: choose(Q[s])
    act_next: Callable[[Any, Table, Step], Any] | None = None
    next_action: str = "fresh"
    """How the next step gets its action: "fresh" from choose, "carried" from the target, or "kept"."""
    carries_over: bool = False
    advances: bool = True
    # Its result.
    adds: Callable[[float, Step, int, float], float] = lambda total, step, t, gamma: total + step.r
    recorded: Callable[[float], float] = unchanged
    carries_total: bool = False
    reports: Callable[[Step], bool] = lambda step: step.ends
    returns: Callable[[list[float], Table], Any] = lambda totals, Q: totals
    # Not parts, but what one built function holds.
    memory: dict[Any, int] = field(default_factory=dict)
    working: list[str] | None = None


@cache
def _compiled(formula: str) -> Any:
    return eval(f"lambda r=0, gamma=0, ahead=0, t=0, old=0, alpha=0, target=0: {formula}")


def _filled(formula: str, **values: float) -> str:
    def number(name: re.Match[str]) -> str:
        text = show(round(values[name[0]], 6)) if name[0] in values else name[0]
        return f"({text})" if text.startswith("-") and name.start() else text

    return re.sub(r"[a-z]+", number, formula.replace("-", "−")).replace(" ** ", "^").replace("*", "×")


class Learner:
    """The updates of one call."""

    def __init__(self, recipe: Recipe, Q: Table, step_size: Any, gamma: float) -> None:
        self.recipe, self.step_size, self.gamma = recipe, step_size, gamma
        self.Q = recipe.works_on(Q)
        self.targets = copied(Q) if recipe.frozen_targets else self.Q
        self.counts = recipe.memory if recipe.remembers else {}
        self.waiting: list[tuple[Step, Any]] = []
        self.episode = self.t = 0
        self.total = 0.0

    def see(self, step: Step, a_next: Any = None) -> None:
        self.waiting.append((step, a_next))
        if step.ends or not self.recipe.defers:
            for seen in self.waiting:
                self._update(*seen)
            self.waiting.clear()

    def _update(self, step: Step, a_next: Any) -> None:
        recipe = self.recipe
        self.total += step.r
        if recipe.zeroes(step):
            self.Q[step.s_next].update(dict.fromkeys(self.Q[step.s_next], 0.0))
        if not recipe.skips(step):
            self._move_entry(step, a_next)
        if recipe.forgets(step):
            self.counts.clear()
        self.t += 1
        if step.ends:
            self.episode, self.t, self.total = self.episode + 1, 0, 0.0

    def _move_entry(self, step: Step, a_next: Any) -> None:
        recipe, gamma = self.recipe, self.gamma
        key = recipe.counted_by(step)
        self.counts[key] = recipe.tally(self.counts, key)
        alpha = recipe.alpha(self.step_size, recipe.nth(self.counts[key], self.episode, self.t))
        r = recipe.reward(step.r, self.total)
        if recipe.drops(step):
            ahead, aim, move = 0, recipe.final_target, recipe.final_move or recipe.move
        else:
            look = (step.truncated and recipe.ahead_at_limit) or recipe.ahead
            ahead, aim, move = (
                look(self.targets[recipe.reads(step)], step.a, a_next),
                recipe.target,
                recipe.move,
            )
        s, a = recipe.writes(step, self.Q, a_next)
        old, target = self.Q[s][a], _compiled(aim)(r, gamma, ahead, self.t)
        new = self.Q[s][a] = recipe.stored(_compiled(move)(r, gamma, ahead, self.t, old, alpha, target))
        if recipe.working is not None:
            values = {"r": r, "gamma": gamma, "ahead": ahead, "t": self.t, "old": old, "alpha": alpha}
            aimed = dict.fromkeys([_filled(aim, **values), _filled("target", target=target)])
            moved = f"{_filled(move, **values, target=target)} = {_filled('new', new=new)}"
            recipe.working.append(f"target = {' = '.join(aimed)}, so Q[{s!r}][{a!r}] = {moved}")


def play(
    recipe: Recipe, env: Any, Q: Table, episodes: int, choose: Any, see: Any, gamma: float
) -> list[float]:
    """Plays the episodes, shows each step to `see`, and gives the totals."""
    totals: list[float] = []
    s, a_next, total = None, None, 0.0
    for episode in range(recipe.episodes(episodes)):
        if not (episode and recipe.resets_once):
            s = recipe.reset(env, episode)
        total = total if recipe.carries_total else 0.0
        if episode and recipe.stays_done:
            totals.append(total)
            continue
        steps = _steps(recipe, env, Q, choose, s, a_next if recipe.carries_over else None)
        for t, (step, a_next, last) in enumerate(steps):
            see(step, a_next)
            total = recipe.adds(total, step, t, gamma)
            if recipe.reports(step._replace(terminated=True) if last and not step.ends else step):
                totals.append(recipe.recorded(total))
    return totals


def _steps(
    recipe: Recipe, env: Any, Q: Table, choose: Any, s: Any, a: Any
) -> Iterator[tuple[Step, Any, bool]]:
    while True:
        if a is None:
            a = recipe.act(choose, Q, s)
        s_next, r, terminated, truncated = recipe.unpack(env.step(a))
        step = Step(s, a, r, s_next, terminated, truncated)
        a_next = recipe.act_next(choose, Q, step) if recipe.act_next else None
        last = recipe.ends(terminated, truncated)
        yield step, a_next, last
        if last:
            return
        s = s_next if recipe.advances else s
        a = {"fresh": None, "carried": a_next, "kept": a}[recipe.next_action]
