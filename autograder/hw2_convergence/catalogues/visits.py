"""mc_prediction, composed from parts."""

from collections import Counter
from typing import Any, NamedTuple

from autograder.hw2_convergence.catalogues.shared import same
from autograder.hw2_convergence.catalogues.updates import Learner, Table, Update
from tdkit.authoring import Function

Episode = list[tuple[Any, float]]


class Visit(NamedTuple):
    """Step t of episode e, both from 0."""

    episodes: list[Episode]
    e: int
    t: int
    states: list[Any]
    rewards: list[float]
    table: Table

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
    trim: Function = same,
    order: Function = same,
    used: Function = is_first,
    discount: Function = same,
    returned: Function = onward,
    count: Function = lambda counts, v: counts[v.s],
    restart: bool = False,
    **parts: Any,
) -> Function:
    """With `restart`, the counts begin again in each episode."""
    how = Learner(**parts)

    def learn(
        V: Table, table: Table, counts: Counter[Any], episodes: Any, step_size: Any, gamma: float
    ) -> None:
        chosen = how.select(episodes)
        for e, episode in enumerate(map(trim, chosen)):
            if restart:
                counts.clear()
            states, rewards = [s for s, _ in episode], [r for _, r in episode]
            visits = [Visit(chosen, e, t, states, rewards, table) for t in range(len(states))]
            for v in filter(used, order(visits)):
                G = how.note(returned(v, discount(gamma)), f"return from {v.s!r}")
                counts[v.s] += 1
                update = Update(table[v.s], how.step(step_size, count(counts, v)), G, rewards[v.t], gamma)
                gap = how.error(update._replace(old=V[v.s]) if how.frozen else update)
                counts[v.s] -= not (gap or how.counts_idle)
                table[v.s] = how.note(how.move(update, gap), "V", v.s)

    return how.around(learn)
