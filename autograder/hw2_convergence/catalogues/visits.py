"""mc_prediction, composed from parts."""

from collections import Counter
from typing import Any, NamedTuple

from autograder.hw2_convergence.catalogues import shared, updates
from autograder.hw2_convergence.catalogues.arithmetic import Note, unnoted
from autograder.hw2_convergence.catalogues.shared import same
from autograder.hw2_convergence.catalogues.updates import Update
from tdkit.authoring import Function

Episode = list[tuple[Any, float]]


class Visit(NamedTuple):
    """Step t of episode e, both from 0."""

    episodes: list[Episode]
    e: int
    t: int
    states: list[Any]
    rewards: list[float]
    table: dict[Any, float]

    @property
    def s(self) -> Any:
        return self.states[self.t]

    def earlier(self) -> list[Any]:
        """The states of all the episodes before this one."""
        return [s for episode in self.episodes[: self.e] for s, _ in episode]


def discounted(rewards: list[float], gamma: float) -> float:
    return sum(gamma**k * r if k else r for k, r in enumerate(rewards))


def is_first(v: Visit) -> bool:
    return v.states.index(v.s) == v.t


def is_last(v: Visit) -> bool:
    return v.s not in v.states[v.t + 1 :]


def onward(v: Visit, gamma: float) -> float:
    return discounted(v.rewards[v.t :], gamma)


def build(
    *,
    start: Function = dict,
    select: Function = same,
    trim: Function = same,
    order: Function = same,
    used: Function = is_first,
    discount: Function = same,
    returned: Function = onward,
    count: Function = lambda counts, v: counts[v.s],
    step: Function = shared.nth_step,
    error: Function = updates.error,
    move: Function = updates.move,
    frozen: bool = False,
    counts_idle: bool = True,
    finish: Function = updates.hand_back,
    spoil: Function = same,
    remember: bool = False,
    note: Note = unnoted,
) -> Function:
    earlier = Counter[Any]()

    def mc_prediction(V: dict[Any, float], episodes: list[Episode], step_size: Any, gamma: float) -> Any:
        table, counts, chosen = start(V), earlier if remember else Counter[Any](), select(episodes)
        for e, episode in enumerate(map(trim, chosen)):
            states, rewards = [s for s, _ in episode], [r for _, r in episode]
            for v in filter(
                used, order([Visit(chosen, e, t, states, rewards, table) for t in range(len(states))])
            ):
                G = note(returned(v, discount(gamma)), f"return from {v.s!r}")
                counts[v.s] += 1
                update = Update(table[v.s], step(step_size, count(counts, v)), G, rewards[v.t], gamma)
                gap = error(update._replace(old=V[v.s]) if frozen else update)
                counts[v.s] -= not (gap or counts_idle)
                table[v.s] = note(move(update, gap), "V", v.s)
        spoil(episodes)
        return finish(V, table)

    return mc_prediction
