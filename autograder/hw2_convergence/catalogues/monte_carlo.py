"""Mistakes in mc_prediction."""

from collections import Counter
from itertools import dropwhile
from typing import Any

from autograder.hw2_convergence import sections
from autograder.hw2_convergence.catalogues import ladders, monte_carlo_probes, returns, shared, updates
from autograder.hw2_convergence.catalogues.deducing import DeducingCatalogue
from autograder.hw2_convergence.catalogues.shared import Ways, same, ways
from autograder.hw2_convergence.catalogues.visits import Visit, build, discounted, is_first, is_last, onward
from tdkit.authoring import Function, Mistake, Parts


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
    found = [onward(v._replace(t=t), gamma) for t, s in enumerate(v.states) if s == v.s]
    return sum(found) / len(found)


def _mean_over_episodes(v: Visit, gamma: float) -> float:
    tails = [list(dropwhile(lambda pair: pair[0] != v.s, episode)) for episode in v.episodes]
    found = [discounted([r for _, r in tail], gamma) for tail in tails if tail]
    return sum(found) / len(found)


def _total_for_state(counts: Counter[Any], v: Visit) -> int:
    return sum(v.s in dict(episode) for episode in v.episodes)


def _carried(v: Visit, gamma: float) -> float:
    return discounted(
        v.rewards[v.t :] + [r for episode in v.episodes[: v.e][::-1] for _, r in episode], gamma
    )


def _only(keep: Function) -> Function:
    return lambda v, gamma: discounted(
        [v.rewards[t] for t in range(v.t, len(v.states)) if keep(v._replace(t=t))], gamma
    )


def _bootstrapped(v: Visit, gamma: float) -> float:
    return v.rewards[v.t] + sum(gamma * v.table[s] for s in v.states[v.t + 1 : v.t + 2])


def _by_return(parts: Parts) -> Parts:
    """Monte Carlo on top of a mistaken discounted_return."""
    summed = returns.build(**parts)
    return {"returned": lambda v, gamma: summed(v.rewards[v.t :], gamma)}


_AS_IN_RETURN = ("discount-starts-late", "wrong-power", "adds-total-to-itself")
_ONWARD = "A state's return starts with the reward earned on leaving it, and runs to the end of that episode."

_OWN: Ways = {
    **shared.DISCOUNTS,
    **{m: list(map(_by_return, parts)) for m, parts in returns.MISTAKES.items() if m.id in _AS_IN_RETURN},
    shared.FIRST_STEP_ONLY: [{"restart": True}],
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
            "returned": lambda v, gamma: onward(v._replace(t=v.states.index(v.s)), gamma),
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
    ): ways("used", is_last),
    _mistake(
        "first-visit-ever",
        "Your function updates a state only in the first episode that has it.",
        "A first visit is the first in its episode. Start your record of visited states afresh for each.",
        "Never clears the visited states",
    ): ways("used", lambda v: is_first(v) and v.s not in v.earlier()),
    _mistake(
        "skips-some-states",
        "Your function does not update every state of the episode.",
        "Each state in an episode gets one update. Check the loop's bounds, any `break`, and "
        "the indentation.",
        "Leaves states out",
    ): ways(
        "used",
        lambda v: v.t == 0,
        lambda v: v.t == len(v.states) - 1,
        lambda v: is_first(v) and v.t > 0,
        lambda v: is_first(v) and v.t < len(v.states) - 1,
        lambda v: len(set(v.states[: v.t + 1])) == v.t + 1,
        lambda v: v.states.count(v.s) == 1,
    )
    + [{"used": lambda v: v.s not in v.states[: v.t - 1], "order": order} for order in (same, _backwards)],
    _mistake(
        "drops-last-reward",
        "Your function leaves out the last step of each episode, or its reward.",
        "The last pair is a real step, and its reward is often the one that matters.",
        "Drops an episode's last step",
    ): [
        {"trim": lambda episode: episode[:-1]},
        {"returned": lambda v, gamma: discounted(v.rewards[v.t : -1], gamma)},
    ],
    _mistake(
        "return-from-episode-start",
        "Your function gives every state the return of the whole episode.",
        "Rewards earned before a state was reached are not part of its return.",
        "Uses the whole episode's return",
    ): ways("returned", lambda v, gamma: discounted(v.rewards, gamma)),
    _mistake(
        "discounts-from-episode-start",
        "Your function discounts by a reward's place in the episode, not by its distance from the visit.",
        "Each state's return starts afresh, with its own first reward undiscounted.",
        "Discounts from the episode's start",
    ): ways("returned", lambda v, gamma: gamma**v.t * onward(v, gamma)),
    _mistake(
        "return-of-past-rewards",
        "Your function adds up the rewards so far, not those still to come.",
        "A running total of future rewards has to start from the end of the episode.",
        "Adds up past rewards",
    ): ways(
        "returned",
        lambda v, gamma: discounted(v.rewards[: v.t + 1][::-1], gamma),
        lambda v, gamma: discounted(v.rewards[: v.t + 1], gamma),
    ),
    _mistake(
        "discounts-backwards",
        "Your returns discount the nearest reward most and the last reward least.",
        "A loop that multiplies its running total by $\\gamma$ has to start from the last reward.",
        "Discounts in the wrong order",
    ): ways(
        "returned",
        lambda v, gamma: discounted(v.rewards[v.t :][::-1], gamma),
    ),
    _mistake(
        "returns-misaligned",
        "Your function pairs states with the returns of other steps, as if one list were reversed.",
        "Returns that are worked out backwards come out last first.",
        "Pairs states with the wrong returns",
    ): ways("returned", lambda v, gamma: discounted(v.rewards[-1 - v.t :], gamma)),
    _mistake(
        "discounts-first-reward",
        "Your returns discount every reward once too often, the first one included.",
        "The reward for leaving a state needs no waiting.",
        "Discounts the first reward",
    ): ways("returned", lambda v, gamma: gamma * onward(v, gamma)),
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
        lambda v, gamma: discounted(v.rewards[v.t + 1 :], gamma),
        lambda v, gamma: gamma * discounted(v.rewards[v.t + 1 :], gamma),
        lambda v, gamma: discounted(v.rewards[max(v.t - 1, 0) :], gamma),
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
        lambda v, gamma: discounted(
            v.rewards[v.t :] + [r for ep in v.episodes[v.e + 1 :] for _, r in ep], gamma
        ),
    ),
    _mistake(
        "drops-repeat-rewards",
        "Your returns leave out the rewards of repeat visits.",
        "A repeat visit makes no update, but its reward still counts toward the returns before it.",
        "Drops the rewards of repeat visits",
    ): [
        {"returned": _only(is_first)},
        {"returned": _only(is_last), "used": is_last},
        {"trim": lambda episode: list(dict(episode).items())},
    ],
    _mistake(
        "one-update-for-all-episodes",
        "Your function averages a state's returns over all the episodes, and then makes a single update.",
        "Update after each episode, toward that episode's return. The step sizes do the averaging.",
        "Makes one update from the mean return",
    ): [
        {
            "used": lambda v: is_first(v) and v.s not in v.earlier(),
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
        "Your function gives step_size a place or a number of visits within the episode, not "
        "a count of updates.",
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
        {"used": lambda v: is_first(v) or v.episodes[v.e][v.t] == v.episodes[v.e][v.states.index(v.s)]},
    ],
    shared.SKIPS_ZERO_REWARD: ways("trim", lambda episode: [(s, r) for s, r in episode if r]),
    shared.ODD_KEYS: ways("used", lambda v: v.s and is_first(v)),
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

CATALOGUE = DeducingCatalogue(
    build,
    shared.joined(updates.MISTAKES, _OWN),
    monte_carlo_probes.PROBES,
    wider_probes=monte_carlo_probes.wider,
    rereads=dict.fromkeys((sections.TD, sections.ROOTS, sections.STEP_SIZES), sections.MONTE_CARLO),
    ladder=ladders.MONTE_CARLO,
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
