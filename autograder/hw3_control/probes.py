"""Public cases in round numbers, simplest first. Each is under the criterion that it illustrates."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scripted import Step, Table

from autograder.common.schedules import Schedule
from autograder.hw3_control.runs import Choose, Watched
from tdkit.authoring import Probe

HALF, HARMONIC = Schedule(0.5), Schedule(1, shift=1)
_Q: Table = {"dock": {"left": 7.0, "right": 2.0}, "aisle": {"left": 4.0, "right": 10.0}}
_LOSSES: Table = {"dock": {"left": -8.0, "right": -2.0}, "aisle": {"left": -4.0, "right": -6.0}}
_NAMES: Table = {1: {2: 1.37, 0: -2.93, 1: 0.41}, 0: {5: -0.71, 0: 4.19}, (0, 1): {"stay": 3.07}}
_END, _CUT = Step("dock", "right", 6, "aisle", True), Step("dock", "right", -1, "aisle", False, True)
_OUT, _HOME = Step("dock", "right", -1, "aisle"), Step("aisle", "left", 8, "dock", True)
_RUNS: list[tuple[str, Table, list[Step], Schedule]] = [
    ("terminal", _Q, [_END], Schedule(0.25)),
    ("update", _Q, [_OUT, _HOME], HALF),
    ("time-limit", _Q, [_CUT], HALF),
    ("terminal", _Q, [_END._replace(truncated=True)], HALF),
    ("counts", _Q, [_END], HARMONIC),
    ("counts", _Q, [_END, _END._replace(r=10)], HARMONIC),
    ("counts", _Q, [_END, _END._replace(a="left")], HARMONIC),
    ("counts", _Q, [_OUT, _HOME._replace(a="right")], HARMONIC),
    ("together", _Q, [_END], Schedule(1.5)),
    ("totals", _Q, [_CUT, _HOME], HALF),
    ("update", _LOSSES, [_OUT, _HOME], HALF),
    ("update", _Q, [Step("dock", "left", 0, "dock"), Step("dock", "left", -4, "dock"), _END], HARMONIC),
    (
        "names",
        _NAMES,
        [
            Step(1, 1, 1.1, 0),
            Step(0, 5, -2.3, 1, False, True),
            Step(1, 0, 0.9, 0),
            Step(0, 0, 3.1, (0, 1), True),
        ],
        Schedule(1.3, shift=2),
    ),
]


def _loop(Q: Table, log: list[Step], schedule: Schedule, fickle: bool = False) -> tuple[Any, ...]:
    env = Watched(Q, log, fickle)
    return env, Q, env.episodes, Choose(env), replace(schedule), 0.5


def _log(Q: Table, log: list[Step], schedule: Schedule) -> tuple[Any, ...]:
    return Q, list(map(tuple, log)), replace(schedule), 0.5


def _trial(Q: Table, log: list[Step]) -> tuple[Any, ...]:
    env = Watched(Q, [step._replace(a=max(Q[step.s], key=Q[step.s].__getitem__)) for step in log])
    return env, Q, env.episodes


_LOOPS = [Probe(partial(_loop, Q, log, schedule), criterion) for criterion, Q, log, schedule in _RUNS]
_LOOPS.insert(4, Probe(partial(_loop, _Q, [_OUT, _HOME], HALF, fickle=True), "acting"))
_TRIALS: list[tuple[str, Table, list[Step]]] = [
    ("mean", _Q, [_END, _END._replace(r=10)]),
    ("mean", _Q, [_OUT, _HOME, _END._replace(r=3), _END._replace(r=2)]),
    ("standard-error", _Q, [_END._replace(r=r) for r in (2, 2, 8)]),
    ("episodes", _Q, [_CUT, _HOME, _HOME]),
    ("greedy", _LOSSES, [_OUT, _HOME, _END, _END]),
    (
        "greedy",
        {0: {0: 1.0, 1: 5.0, 2: 3.0}, 1: {0: 4.0, 1: 2.0}},
        [Step(0, 0, 1, 1), Step(1, 0, 2, 0, True), Step(0, 0, 9, 1, True), Step(1, 0, 6, 1, True)],
    ),
    ("greedy", _NAMES, _RUNS[-1][2]),
]
_ROWS = [
    ("greedy", {0: 1.0, 1: 5.0, 2: 3.0}, 0.0),
    ("ties", {0: 5.0, 1: 1.0, 2: 5.0}, 0.0),
    ("exploring", {0: 1.0, 1: 5.0}, 1.0),
    ("exploring", {0: 1.0, 1: 5.0, 2: 3.0}, 0.6),
    ("exploring", {0: 5.0, 1: 1.0, 2: 5.0}, 0.5),
    ("greedy", {0: -4.0, 1: -1.0, 2: -6.0}, 0.0),
    ("greedy", {0: -8.0, 1: 2.0}, 0.0),
    ("greedy", {"up": 1.0, "left": 5.0}, 0.0),
    ("exploring", {"up": 1.0, "left": 5.0}, 1.0),
    ("ties", {7: 1.0, 3: 5.0, 9: 5.0, 4: 5.0}, 0.0),
    ("greedy", {0: 1.0, 1: 1.0000000001}, 0.0),
    ("exploring", {"only": 2.0}, 0.5),
]

PROBES = {
    "epsilon_greedy": [Probe((row, epsilon, np.random.default_rng(1)), kind) for kind, row, epsilon in _ROWS],
    "q_learning": _LOOPS,
    "sarsa": _LOOPS,
    "learn_from_log": [Probe(partial(_log, Q, log, steps), criterion) for criterion, Q, log, steps in _RUNS],
    "evaluate": [Probe(partial(_trial, Q, log), criterion) for criterion, Q, log in _TRIALS],
}
