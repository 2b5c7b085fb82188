"""The hidden runs. Their numbers come from the seed; the situations that reveal mistakes are built in.

All but `mixed` try one thing each, on runs in which the other things cannot go wrong, so that one mistake
costs one criterion.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cache, wraps

import numpy as np
from scripted import Action, Row, Step, Table

from autograder.common.schedules import Schedule
from autograder.hw3_control.runs import BOTH, TERMINATED, TRUNCATED, Ending, Run

Rng = np.random.Generator
END, DOOR = 3, 8
# Of five steps each: more than the caps that a loop is often given, of 100, 200, 500 or 1,000 steps.
LAPS = 210


def seeded(make: Callable[[Rng], list[Run]]) -> Callable[[int], list[Run]]:
    """Makes the runs once for the whole class."""
    return cache(wraps(make)(lambda seed: make(np.random.default_rng(seed))))


def episode(rng: Rng, path: Sequence[tuple[Hashable, Action]], last: Hashable, ending: Ending) -> list[Step]:
    """Goes through these (state, action) pairs to `last`, with rewards of either sign in turn."""
    states = [s for s, _ in path[1:]] + [last]
    steps = [
        Step(s, a, rng.uniform(1.5, 6) * (-1) ** t, s_next)
        for t, ((s, a), s_next) in enumerate(zip(path, states, strict=True))
    ]
    return [*steps[:-1], Step(*steps[-1][:4], *ending)]


def quiet(rng: Rng, *path: tuple[Hashable, Action]) -> list[Step]:
    """An episode whose last step changes nothing, so that no fault in ending one can show."""
    return [*episode(rng, path, DOOR, (False, False)), Step(DOOR, 0, 0.0, END, True)]


def _near(rng: Rng, *values: float, actions: Iterable[Action] = range(9)) -> Row:
    return {action: value + rng.uniform(-0.9, 0.9) for action, value in zip(actions, values, strict=False)}


def _zeros(*states: Hashable) -> Table:
    return {s: dict.fromkeys(range(3), 0.0) for s in states}


def _table(rng: Rng, stale: bool = False) -> Table:
    """The best action is in the middle, last among negatives, and first beside a larger magnitude."""
    table: Table = {0: _near(rng, 3, 14, -2), 1: _near(rng, -19, -12, -8), 2: _near(rng, 9, -16, 2)}
    return table | ({END: _near(rng, 7, 12, -4)} if stale else _zeros(END, DOOR))


def _level(rng: Rng, actions: Iterable[Action]) -> Row:
    """A row whose maximum, mean and every entry agree."""
    return dict.fromkeys(actions, rng.uniform(2, 9))


def _constant(rng: Rng) -> Schedule:
    return Schedule(rng.uniform(0.15, 0.45))


def _shrinking(rng: Rng, first: float = 0.6) -> Schedule:
    shift = rng.uniform(2, 4)
    return Schedule(first * (1 + shift), shift=shift)


def _scaled(run: Run, scale: Callable[[float], float]) -> Run:
    table = {s: {a: scale(value) for a, value in row.items()} for s, row in run.table.items()}
    return replace(run, table=table, log=[step._replace(r=scale(step.r)) for step in run.log])


@seeded
def plain(rng: Rng) -> list[Run]:
    """No discount, no negative value and no pair twice. The next action is neither the best nor the same."""
    table: Table = {s: _near(rng, 2, 20 + 3 * s, 4, 6) for s in (1, 2, 4)}
    log = quiet(rng, (2, 0), (1, 2), (4, 3))
    return [Run(table | _zeros(END, DOOR), log + log[-1:], _constant(rng))]


@seeded
def ordinary(rng: Rng) -> list[Run]:
    tour = quiet(rng, (2, 1), (1, 0), (0, 0), (0, 1), (0, 1), (0, 2), (2, 2), (1, 1))
    tour[2] = tour[2]._replace(r=0.0)

    def short(schedule: Schedule, gamma: float) -> Run:
        return Run(_table(rng), quiet(rng, (0, 2), (2, 1)), schedule, gamma)

    return [
        Run(_table(rng), tour, _constant(rng), rng.uniform(0.55, 0.85)),
        short(Schedule(1), 0),
        _scaled(short(_constant(rng), 1), round),
        _scaled(short(Schedule(0.0004), 0.999), lambda value: value * 1e11),
        _scaled(short(Schedule(0.93), 0.3), lambda value: value * 2e-8),
    ]


@seeded
def terminal(rng: Rng) -> list[Run]:
    """Episodes of one step into stale rows, some of them at the time limit too."""
    table = {**_table(rng, stale=True), 4: _near(rng, -5, -9, -3)}
    ends = [(0, END, TERMINATED), (1, 4, TERMINATED), (2, END, BOTH), (0, 4, BOTH)]
    log = [step for a, (s, end, how) in enumerate(ends) for step in episode(rng, [(s, a % 2)], end, how)]
    log[1] = log[1]._replace(r=-log[1].r)
    log[2] = log[2]._replace(r=0.0)
    return [Run(table, log, _constant(rng))]


@seeded
def time_limit(rng: Rng) -> list[Run]:
    """Cut off in level rows with no discount, so that only the choice to bootstrap matters."""
    table: Table = {s: _level(rng, range(3)) for s in range(5)}
    cuts = [(1, 0, 0), (2, 1, 4), (3, 2, 0)]
    log = [step for s, a, last in cuts for step in episode(rng, [(s, a)], last, TRUNCATED)]
    return [Run(table, log, _constant(rng))]


@seeded
def uneven_time_limit(rng: Rng) -> list[Run]:
    """Cut off where `choose` gives neither the best action nor the one just taken."""
    log = episode(rng, [(1, 0)], 0, TRUNCATED) + quiet(rng, (2, 2))
    return [Run(_table(rng), log, _constant(rng), rng.uniform(0.55, 0.85))]


@seeded
def counts(rng: Rng) -> list[Run]:
    """Pairs that share a state or an action and recur across episodes. A second call meets them again."""
    pairs = [(0, 1), (0, 0), (1, 0), (0, 1), (1, 0), (0, 1)]
    log = [step for pair in pairs for step in quiet(rng, pair)]
    return [Run(_table(rng), steps, _shrinking(rng)) for steps in (log, log[:4])]


@seeded
def odd_names(rng: Rng) -> list[Run]:
    """Rows of strings and of scattered ints, out of order and of different sizes."""
    table: Table = {
        "bay": _level(rng, ["wait", "", "go"]),
        (0, 1): _level(rng, [7, -2]),
        0: _level(rng, ["lift"]),
        "": _level(rng, [40, 0, 10, 25]),
    }
    log = quiet(rng, ("bay", ""), ((0, 1), -2), (0, "lift"), ("", 25))
    return [Run(table | _zeros(END, DOOR), log, _constant(rng))]


@seeded
def acting(rng: Rng) -> list[Run]:
    """`choose` picks poor actions and never repeats itself. States recur, within an episode and across."""
    log = quiet(rng, (0, 2), (1, 0), (0, 0), (0, 2), (2, 1)) + quiet(rng, (2, 2), (1, 1))
    return [Run(_table(rng), log, _constant(rng), rng.uniform(0.55, 0.85), fickle=True)]


@seeded
def totals(rng: Rng) -> list[Run]:
    log = episode(rng, [(0, 0), (1, 1), (2, 0)], END, TERMINATED) + episode(rng, [(1, 2)], END, TERMINATED)
    log += episode(rng, [(2, 1), (0, 1)], END, TERMINATED)
    log[3] = log[3]._replace(r=0.0)
    return [Run(_table(rng), log, _constant(rng), rng.uniform(0.55, 0.85))]


@seeded
def mixed(rng: Rng) -> list[Run]:
    """Everything at once, with a first step size above 1. Pairs such as (1, 11) and (11, 1) read alike."""
    table: Table = {
        1: _near(rng, 2, 11, -5, actions=[11, 0, 1]),
        11: _near(rng, -9, -3, actions=[1, 0]),
        0: _near(rng, 8, -3, 1, actions=[2, 0, 1]),
        5: _near(rng, 6, 1, 9, -2, actions=["up", "down", "back", "wait"]),
        END: _near(rng, 7, 12, actions=[0, 1]),
    }
    log = episode(rng, [(11, 1), (1, 11)], 0, TRUNCATED)
    log += episode(rng, [(5, "down")], END, TERMINATED)
    log += episode(rng, [(1, 0), (11, 1)], 1, TRUNCATED) + episode(rng, [(0, 1)], 0, TRUNCATED)
    log += episode(rng, [(11, 0)], END, BOTH) + episode(rng, [(11, 0), (5, "wait")], 5, TRUNCATED)
    log += episode(rng, [(5, "down"), (1, 0), (1, 11)], END, TERMINATED)
    # The last episode comes twice, number for number, and none of it may be skipped.
    log += 2 * episode(rng, [(0, 0)], 11, TRUNCATED)
    return [Run(table, log, _shrinking(rng, first=1.15), rng.uniform(0.55, 0.95), fickle=True)]


def _treadmill(rng: Rng, table: Table, *laps: int) -> Run:
    """An episode for each number of laps."""
    lap = episode(rng, [(s, 0) for s in (0, 0, 1, 0, 2)], 0, (False, False))
    leave = episode(rng, [(0, 0)], END, TERMINATED)
    log = [step for count in laps for step in lap * count + leave]
    return Run(table, log, _shrinking(rng), rng.uniform(0.55, 0.95), is_treadmill=True)


@seeded
def endurance(rng: Rng) -> list[Run]:
    return [_treadmill(rng, _table(rng), LAPS, 0)]


@seeded
def long_log(rng: Rng) -> list[Run]:
    """Takes one pair's count well past ten."""
    log = episode(rng, [(0, 1)] * 24, END, TERMINATED)
    return [Run(_table(rng), log, _shrinking(rng), rng.uniform(0.55, 0.95))]


@seeded
def shuffled(rng: Rng) -> list[Run]:
    """A log whose entries do not follow on from one another and that stops in mid-episode; an empty one."""
    pairs = [(0, 0), (2, 1), (1, 2), (0, 0), (1, 0), (2, 1), (0, 1)]
    nexts = [1, 0, 1, 2, 0, 2, 2]
    log = [Step(s, a, rng.uniform(-6, 6), s_next) for (s, a), s_next in zip(pairs, nexts, strict=True)]
    return [Run(_table(rng), [*log, log[-1]], _constant(rng), rng.uniform(0.55, 0.85)), Run(_table(rng), [])]


@seeded
def greedy(rng: Rng) -> list[Run]:
    """Rows that trip a careless argmax."""
    base = rng.uniform(1, 2)
    table: Table = {
        **_table(rng, stale=True),
        "shuffled": _near(rng, 9, 1, 4, -3, actions=[2, 3, 0, 1]),
        "words": _near(rng, 1, 8, 5, -2, actions=["up", "left", "down", "right"]),
        (0, 1): _near(rng, -3e12, -1e12, -2e12, actions=[10, -4, 7]),
        "close": {0: base, 1: base + 1e-12, 2: base},
        "tied": {0: -1, 1: 0, 2: -2, 3: 0},
    }
    path = [(s, 0) for s in table if s != END]
    return [Run(table, episode(rng, path, END, TERMINATED) + episode(rng, path[::-1], END, TERMINATED))]


def _trial(rng: Rng, *episodes: tuple[int, Ending]) -> Run:
    """Episodes of these lengths and endings, in a world where the actions are plain."""
    table: Table = {s: _near(rng, 9, 2, 4) for s in range(END + 1)}
    log = []
    for length, ending in episodes:
        path = [(int(s), 0) for s in rng.integers(END, size=length)]
        log += episode(rng, path, 0 if ending == TRUNCATED else END, ending)
    return Run(table, log)


@seeded
def trials(rng: Rng) -> list[Run]:
    """Five episodes; two, the fewest allowed; and totals that repeat, all of them or some."""
    lengths = [(length, TERMINATED) for length in (3, 1, 2, 4, 1)]
    one = _scaled(_trial(rng, (1, TERMINATED)), round)
    zero, loss = (one.log[0]._replace(r=r) for r in (0, -int(rng.integers(200, 900))))
    repeats = [Run(one.table, log) for log in ([*one.log] * 3, [*one.log, zero, *one.log, loss])]
    return [_trial(rng, *lengths), _trial(rng, *lengths[:2]), *repeats]


def _long_trial(rng: Rng, *laps: int) -> Run:
    """Action 0 is the best, and by value any other raises."""
    table: Table = {s: _near(rng, 9, 2, 4, 6, actions=[0, 5000, 6000, 7000]) for s in range(END + 1)}
    return _treadmill(rng, table, *laps)


@seeded
def plain_trials(rng: Rng) -> list[Run]:
    """The best action differs by state; then enough steps to show exploring, in episodes under any cap."""
    table: Table = {s: _near(rng, 2, 4, 6) | {(s + 1) % 3: 9.0} for s in range(END + 1)}
    log = episode(rng, [(0, 0), (1, 0), (2, 0)], END, TERMINATED) + episode(rng, [(1, 0)], END, TERMINATED)
    return [Run(table, log), _long_trial(rng, 9, 9, 9, 8)]


@seeded
def hard_trials(rng: Rng) -> list[Run]:
    """Time limits; then so many steps that exploring one time in a hundred is sure to show."""
    cut = _trial(rng, (2, TRUNCATED), (1, BOTH), (3, TERMINATED), (3, TRUNCATED))
    return [cut, _long_trial(rng, LAPS, 0)]
