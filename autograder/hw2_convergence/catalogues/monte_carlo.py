"""Mistakes in mc_prediction."""

from collections import Counter
from itertools import dropwhile
from typing import Any, NamedTuple

from autograder.hw2_convergence import sections
from autograder.hw2_convergence.catalogues import shared, updates
from autograder.hw2_convergence.catalogues.arithmetic import Note, unnoted
from autograder.hw2_convergence.catalogues.base import FunctionCatalogue, case, strictly, unusual
from autograder.hw2_convergence.catalogues.shared import Ways, same, ways
from autograder.hw2_convergence.catalogues.updates import Update
from autograder.hw2_convergence.handles import Schedule
from tdkit.authoring import Function, Mistake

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


def _sum(rewards: list[float], gamma: float) -> float:
    return sum(gamma**k * r if k else r for k, r in enumerate(rewards))


def _is_first(v: Visit) -> bool:
    return v.states.index(v.s) == v.t


def _is_last(v: Visit) -> bool:
    return v.s not in v.states[v.t + 1 :]


def _onward(v: Visit, gamma: float) -> float:
    return _sum(v.rewards[v.t :], gamma)


def build(
    *,
    start: Function = dict,
    select: Function = same,
    trim: Function = same,
    order: Function = same,
    used: Function = _is_first,
    discount: Function = same,
    returned: Function = _onward,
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


def _mistake(name: str, title: str, hint: str, label: str) -> Mistake:
    return Mistake(name, title, hint, sections.MONTE_CARLO, label)


def _backwards(items: list[Any]) -> list[Any]:
    return items[::-1]


def _by_last_visit(visits: list[Visit]) -> list[Visit]:
    return sorted(visits, key=lambda v: v.states[::-1].index(v.s))


def _in_any_order(**parts: Any) -> list[Any]:
    return [parts, parts | {"order": _backwards}, parts | {"order": _by_last_visit}]


def _is_new_pair(v: Visit) -> bool:
    return (v.s, v.rewards[v.t]) not in zip(v.states[: v.t], v.rewards, strict=False)


def _mean_over_visits(v: Visit, gamma: float) -> float:
    returns = [_onward(v._replace(t=t), gamma) for t, s in enumerate(v.states) if s == v.s]
    return sum(returns) / len(returns)


def _mean_over_episodes(v: Visit, gamma: float) -> float:
    tails = [list(dropwhile(lambda pair: pair[0] != v.s, episode)) for episode in v.episodes]
    returns = [_sum([r for _, r in tail], gamma) for tail in tails if tail]
    return sum(returns) / len(returns)


def _total_for_state(counts: Counter[Any], v: Visit) -> int:
    return sum(v.s in dict(episode) for episode in v.episodes)


def _carried(v: Visit, gamma: float) -> float:
    return _sum(v.rewards[v.t :] + [r for episode in v.episodes[: v.e][::-1] for _, r in episode], gamma)


def _only(keep: Function) -> Function:
    return lambda v, gamma: _sum(
        [v.rewards[t] for t in range(v.t, len(v.states)) if keep(v._replace(t=t))], gamma
    )


def _bootstrapped(v: Visit, gamma: float) -> float:
    return v.rewards[v.t] + sum(gamma * v.table[s] for s in v.states[v.t + 1 : v.t + 2])


_ONWARD = "A state's return starts with the reward earned on leaving it, and runs to the end of that episode."

_OWN: Ways = {
    **shared.DISCOUNTS,
    _mistake(
        "every-visit",
        "Your function updates a state on later visits too, not only on its first in the episode.",
        "Ask of each step whether its state came up earlier in this episode.",
        "Every-visit, not first-visit",
    ): [
        {"used": lambda v: True},
        {"used": lambda v: True, "order": _backwards},
        {
            "used": lambda v: True,
            "returned": lambda v, gamma: _onward(v._replace(t=v.states.index(v.s)), gamma),
        },
        {"used": lambda v: v.t == 0 or v.s != v.states[v.t - 1]},
        *(
            {"used": used, "order": order}
            for used in (lambda v: v.s not in v.states[: max(v.t - 1, 0)], _is_new_pair)
            for order in (same, _backwards)
        ),
        {"returned": _mean_over_visits},
    ],
    _mistake(
        "last-visit",
        "Your function uses the return from a state's last visit in the episode, not its first.",
        "Going backwards, the first time that you meet a state is the last time that it was visited.",
        "Last-visit, not first-visit",
    ): ways("used", _is_last),
    _mistake(
        "first-visit-ever",
        "Your function updates a state only in the first episode that has it.",
        "A first visit is the first in its episode. Start your record of visited states afresh for each.",
        "Never clears the visited states",
    ): ways("used", lambda v: _is_first(v) and v.s not in v.earlier()),
    _mistake(
        "skips-some-states",
        "Your function does not update every state of the episode.",
        "Each state in an episode gets one update. Check the loop's bounds, any `break`, and the indentation.",
        "Leaves states out",
    ): ways(
        "used",
        lambda v: v.t == 0,
        lambda v: v.t == len(v.states) - 1,
        lambda v: _is_first(v) and v.t > 0,
        lambda v: _is_first(v) and v.t < len(v.states) - 1,
        lambda v: len(set(v.states[: v.t + 1])) == v.t + 1,
        lambda v: v.states.count(v.s) == 1,
    )
    + [{"used": lambda v: v.s not in v.states[: v.t - 1], "order": order} for order in (same, _backwards)],
    _mistake(
        "drops-last-step",
        "Your function leaves out the last step of each episode, or its reward.",
        "The last pair is a real step, and its reward is often the one that matters.",
        "Drops an episode's last step",
    ): [
        {"trim": lambda episode: episode[:-1]},
        {"returned": lambda v, gamma: _sum(v.rewards[v.t : -1], gamma)},
    ],
    _mistake(
        "return-from-episode-start",
        "Your function gives every state the return of the whole episode.",
        "Rewards earned before a state was reached are not part of its return.",
        "Uses the whole episode's return",
    ): ways("returned", lambda v, gamma: _sum(v.rewards, gamma)),
    _mistake(
        "discounts-from-episode-start",
        "Your function discounts by a reward's place in the episode, not by its distance from the visit.",
        "Each state's return starts afresh, with its own first reward undiscounted.",
        "Discounts from the episode's start",
    ): ways("returned", lambda v, gamma: gamma**v.t * _onward(v, gamma)),
    _mistake(
        "return-of-past-rewards",
        "Your function adds up the rewards so far, not those still to come.",
        "A running total of future rewards has to start from the end of the episode.",
        "Adds up past rewards",
    ): ways(
        "returned",
        lambda v, gamma: _sum(v.rewards[: v.t + 1][::-1], gamma),
        lambda v, gamma: _sum(v.rewards[: v.t + 1], gamma),
    ),
    _mistake(
        "discounts-backwards",
        "Your returns discount the nearest reward most and the last reward least.",
        "A loop that multiplies its running total by $\\gamma$ has to start from the last reward.",
        "Discounts in the wrong order",
    ): ways(
        "returned",
        lambda v, gamma: _sum(v.rewards[v.t :][::-1], gamma),
    ),
    _mistake(
        "returns-misaligned",
        "Your function pairs states with the returns of other steps, as if one list were reversed.",
        "Returns that are worked out backwards come out last first.",
        "Pairs states with the wrong returns",
    ): ways("returned", lambda v, gamma: _sum(v.rewards[-1 - v.t :], gamma)),
    _mistake(
        "discounts-first-reward",
        "Your returns discount every reward once too often, the first one included.",
        "The reward for leaving a state needs no waiting.",
        "Discounts the first reward",
    ): ways("returned", lambda v, gamma: gamma * _onward(v, gamma)),
    _mistake(
        "discount-not-compounded",
        "Your returns multiply the later rewards by the same factor, however late they come.",
        "Each further step of waiting costs another factor of $\\gamma$.",
        "Does not compound the discount",
    ): ways(
        "returned",
        lambda v, gamma: gamma * sum(v.rewards[v.t :]),
        lambda v, gamma: v.rewards[v.t] + gamma * sum(v.rewards[v.t + 1 :]),
    ),
    _mistake(
        "return-off-by-one",
        "Your returns start one step late or early: a state is not paired with the reward for leaving it.",
        _ONWARD,
        "Starts the return at the wrong step",
    ): ways(
        "returned",
        lambda v, gamma: _sum(v.rewards[v.t + 1 :], gamma),
        lambda v, gamma: gamma * _sum(v.rewards[v.t + 1 :], gamma),
        lambda v, gamma: _sum(v.rewards[max(v.t - 1, 0) :], gamma),
    ),
    _mistake(
        "one-reward-for-return",
        "Your function uses a single reward in place of the return.",
        _ONWARD,
        "Uses one reward as the return",
    ): ways(
        "returned",
        lambda v, gamma: v.rewards[v.t],
        lambda v, gamma: v.rewards[-1],
        lambda v, gamma: gamma ** (len(v.rewards) - 1 - v.t) * v.rewards[-1],
    ),
    _mistake(
        "bootstraps",
        "Your function bootstraps from V, as TD(0) does, in place of using the return.",
        "A Monte Carlo target is made of rewards alone.",
        "Bootstraps",
    ): [{"returned": _bootstrapped, "order": order} for order in (same, _backwards)],
    _mistake(
        "return-carries-over",
        "Your running return is not reset, so one episode's rewards leak into another's.",
        _ONWARD,
        "Carries the return between episodes",
    ): ways(
        "returned",
        _carried,
        lambda v, gamma: _sum(v.rewards[v.t :] + [r for ep in v.episodes[v.e + 1 :] for _, r in ep], gamma),
    ),
    _mistake(
        "drops-repeat-rewards",
        "Your returns leave out the rewards of repeat visits.",
        "A repeat visit makes no update, but its reward still counts toward the returns before it.",
        "Drops the rewards of repeat visits",
    ): [
        {"returned": _only(_is_first)},
        {"returned": _only(_is_last), "used": _is_last},
        {"trim": lambda episode: list(dict(episode).items())},
    ],
    _mistake(
        "one-update-for-all-episodes",
        "Your function averages a state's returns over all the episodes, and then makes a single update.",
        "Update after each episode, toward that episode's return. The step sizes do the averaging.",
        "Makes one update from the mean return",
    ): [
        {
            "used": lambda v: _is_first(v) and v.s not in v.earlier(),
            "returned": _mean_over_episodes,
            "count": count,
        }
        for count in (lambda counts, v: 1, _total_for_state)
    ],
    _mistake(
        "counts-every-visit",
        "Your count of a state goes up on repeat visits, which make no update.",
        "`n` counts a state's updates, and there is at most one of those in an episode.",
        "Counts visits, not updates",
    ): ways(
        "count",
        lambda counts, v: v.earlier().count(v.s) + 1,
        lambda counts, v: (v.earlier() + v.states).count(v.s),
    ),
    _mistake(
        "counts-within-episode",
        "Your function gives step_size a place or a number of visits within the episode, not a count of updates.",
        "`n` is the number of times that this state has been updated in this call, this time included.",
        "Counts within the episode",
    ): ways(
        "count",
        lambda counts, v: v.t + 1,
        lambda counts, v: v.states.count(v.s),
        lambda counts, v: len(v.states) - v.t,
        lambda counts, v: len(v.states),
    ),
    updates.ONE_COUNTER: [
        *_in_any_order(count=lambda counts, v: counts.total()),
        {"count": lambda counts, v: len(v.earlier()) + v.t + 1},
    ],
    updates.EPISODE_COUNTER: ways("count", lambda counts, v: v.e + 1),
    shared.FINAL_COUNT: ways(
        "count",
        _total_for_state,
        lambda counts, v: len(v.episodes),
    ),
    shared.WRONG_STEP_ARGUMENT: [{"count": lambda counts, v: v.s, "step": shared.nth_step}],
    updates.MISSING_COUNT: [
        {"count": lambda counts, v: {}[v.s], "order": order} for order in (same, _backwards)
    ],
    updates.STALE_TABLE: [{"frozen": True}],
    updates.WRONG_ORDER: ways("select", _backwards, sorted),
    updates.SKIPS_ITEMS: ways(
        "select", lambda es: es[1:], lambda es: es[:-1], lambda es: es[:1], lambda es: es[-1:]
    ),
    updates.REPEATS_PASS: ways("select", lambda es: es * 2),
    updates.DROPS_REPEATS: [
        {"select": lambda es: [e for i, e in enumerate(es) if e not in es[:i]]},
        {"trim": lambda episode: list(dict.fromkeys(episode))},
        {"used": lambda v: _is_first(v) or v.episodes[v.e][v.t] == v.episodes[v.e][v.states.index(v.s)]},
    ],
    shared.SKIPS_ZERO_REWARD: ways("trim", lambda episode: [(s, r) for s, r in episode if r]),
    shared.ODD_KEYS: ways("used", lambda v: v.s and _is_first(v)),
    shared.FAILS_ON_EMPTY: ways("select", lambda es: [es[0], *es[1:]]),
    shared.CHANGES_INPUT: ways("spoil", lambda es: [episode.reverse() for episode in es]),
    shared.CLIPS: ways("trim", lambda episode: [(s, shared.clipped(1)(r)) for s, r in episode]),
    shared.CUTS_LONG_INPUT: ways("trim", lambda episode: episode[:50]),
    shared.UNPACKS_WRONGLY: ways(
        "trim",
        lambda episode: [(*pair, None) for pair in episode],
        lambda episode: [(r, s) for s, r in episode],
    ),
}

_QUARTER, _HARMONIC = Schedule(scale=0.25), Schedule(scale=1, shift=1)
_AB = {"A": 2, "B": 4}
_AGAIN, _SEVERAL = "a state is visited twice in an episode", "there are several episodes"


def _one(
    V: dict[str, float], first: float, second: float, step_size: Schedule = _QUARTER, gamma: float = 0.5
) -> tuple[Any, ...]:
    return V, [[("A", first), ("B", second)]], step_size, gamma


CATALOGUE = FunctionCatalogue(
    build,
    shared.joined(updates.MISTAKES, _OWN),
    [
        case(_one(_AB, 6, 16), "update"),
        case((_AB | {"C": 8}, [[("A", 4), ("B", 6), ("C", 16)]], _QUARTER, 0.5), "discount"),
        case(({"A": 2}, [[("A", 6), ("A", 16)]], _QUARTER, 0.5), "first-visit", _AGAIN),
        case((_AB, [[("A", 4), ("B", 6), ("A", 16)]], _QUARTER, 0.5), "first-visit", _AGAIN),
        case((_AB, [[("A", 8)], [("B", 6), ("A", 14)]], _HARMONIC, 0.5), "schedule", _SEVERAL, watched=True),
        case(_one({"A": -2, "B": -4}, -6, -16), "mixed", "the numbers are negative"),
        case((_AB, [[("A", 4), ("A", 8)], [("A", 14)]], _HARMONIC, 0.5), "mixed", _AGAIN, _SEVERAL),
        unusual((_AB, [], _QUARTER, 0.5), "the list is empty"),
        unusual(_one(_AB, 6, 16, gamma=0.0), "gamma is 0"),
        unusual(_one(_AB, 6, 16, gamma=1.0), "gamma is 1"),
        unusual((_AB | {"C": 8}, [[("A", 0), ("B", 16), ("C", 0)]], _QUARTER, 0.5), "a reward is 0"),
        unusual(_one({"A": 0, "B": 4}, 6, 16), "an entry is 0"),
        unusual((_AB, [[("A", 2)], [("A", 8)]], _HARMONIC, 0.5), "an error is 0"),
        unusual(
            (_AB, [[("A", 6), ("A", 6), ("B", 6)] for _ in range(2)], _QUARTER, 0.5),
            "a step or an episode is repeated",
        ),
        unusual(({7: 2, 0: 4}, [[(7, 6), (0, 16)]], _QUARTER, 0.5), "the states are ints"),
        unusual(_one(_AB, 6, 16, Schedule(scale=1)), "the step size is 1"),
        unusual(_one(_AB, 6, 16, Schedule(scale=1e-5)), "the step size is tiny"),
        unusual(_one({"A": 4e15, "B": -4e15}, 2e16, -8e15), "the numbers are huge"),
        unusual(_one({"A": 2e-8, "B": 4e-8}, 6e-8, 1.7e-7), "the numbers are tiny"),
        unusual(({"A": 1000}, [[("A", 1000.008)]], _QUARTER, 0.5), "the error is small beside the entry"),
        case(
            _one({"A": 0.123456789, "B": 2.5}, 1.987654321, 0.3, gamma=0.7),
            "mixed",
            "the numbers have many digits",
            look="digits",
        ),
        unusual(
            (
                _AB,
                [[("A", 1)] * 120 + [("B", 50)], *([("B", r)] for r in [1] * 30 + [50] * 2)],
                _HARMONIC,
                0.99,
            ),
            "the input is long",
        ),
        case(
            (
                {"A": 3, "B": -5, "C": 7, "D": 1},
                [[("B", 2), ("A", 9), ("B", -4), ("C", 5)], [("C", 1), ("A", 13), ("A", -6)], [("A", 4)]],
                Schedule(scale=2, shift=2),
                0.75,
            ),
            "mixed",
            _AGAIN,
            _SEVERAL,
        ),
    ],
    wider_probes=lambda: strictly(
        [
            *(_one(_AB, 6, 16, _HARMONIC, gamma) for gamma in (0, 1, 0.995)),
            _one(_AB, 0, 0),
            _one(_AB, -8, 16),
            (_AB, [[("A", 4), ("B", 6), ("B", 2), ("A", 16), ("B", 8), ("A", 1)]], _HARMONIC, 1.0),
            ({(0, 0): 2, (0, 1): 8}, [[((0, 1), 6), ((0, 0), 6)]], _QUARTER, 0.5),
            ({-1: 2, 0: 8, 7: 4}, [[(0, 6), (-1, 2), (0, 4)]], _QUARTER, 0.5),
            _one({"A": -2e19, "B": -8e19}, -6e19, -1e19),
            _one(_AB, 6, 16, Schedule(scale=0.123456789), 0.123456789),
        ]
    ),
    signature="mc_prediction(V, episodes, step_size, gamma)",
    in_place=True,
    common={
        "every-visit",
        "last-visit",
        "no-discount",
        "one-counter-for-all",
        "counts-episodes",
        "counts-from-zero",
        "step-never-shrinks",
        "own-step-size",
        "return-from-episode-start",
        "return-of-past-rewards",
        "discounts-from-episode-start",
        "changes-input",
    },
)
