"""Public cases in round numbers, simplest first. Each is under the criterion that it illustrates."""

from dataclasses import replace
from functools import partial
from typing import Any

from autograder.common.schedules import Counted, Schedule
from autograder.hw2_convergence.observer import Observer
from tdkit.authoring import Probe

HALF, LARGE, HARMONIC = Schedule(0.5), Schedule(1.5), Schedule(1, shift=1)


def _with_unused_handles(args: list[Any]) -> tuple[Any, ...]:
    return tuple(replace(value) if isinstance(value, Counted) else value for value in args)


def _probes(*cases: tuple[Any, ...]) -> list[Probe]:
    return [Probe(partial(_with_unused_handles, args), criterion) for criterion, *args in cases]


_RETURNS = _probes(
    ("discount", [2, 8, 16], 0.5),
    ("sum", [1, 2, 4], 1.0),
    ("empty", [], 0.5),
    ("discount", [4, 4, 4], 0.5),
    ("mixed", [5], 0.5),
    ("mixed", [3, 7], 0.0),
    ("mixed", [0, -8, 0, 16], 0.5),
    ("mixed", [1.37, -2.93, 0.71, 4.19, -3.07], 0.83),
)
_ITERATES = _probes(
    ("idea", Observer(root=10), 2.0, Schedule(0.25), 2),
    ("schedule", Observer(root=14), 2.0, HARMONIC, 2),
    ("iterates", Observer(root=10), 2.0, HALF, 0),
    ("mixed", Observer(root=10), 3, HALF, 2),
    ("mixed", Observer(root=10), 2.0, LARGE, 1),
    ("mixed", Observer(root=-6, slope=0.5, noise=[1, -2, 4]), 2.0, HARMONIC, 3),
    ("mixed", Observer(root=4, noise=[0, 3]), 4.0, HALF, 2),
    ("mixed", Observer(root=-9.37, slope=0.7), 1.93, Schedule(1.3, shift=2), 4),
)


def _go(s_next: Any, r: float = 2, terminal: bool = False) -> list[tuple[Any, ...]]:
    return [(1.0, s_next, r, terminal)]


_Q = {"dock": {"go": 4.0}, "bay": {"go": 10.0}}
_TWO = {"dock": {"go": 4.0, "wait": 1.0}, "bay": {"go": 6.0, "wait": 10.0}}
_ON = {"bay": {"go": _go("dock", -1)}}
_MODELS: list[tuple[str, dict[Any, Any], dict[Any, Any], float]] = [
    ("discount", _Q, {"dock": {"go": _go("bay")}} | _ON, 0.5),
    ("outcomes", _Q, {"dock": {"go": [(0.25, "bay", 2, False), (0.75, "dock", -4, False)]}} | _ON, 0.5),
    (
        "actions",
        _TWO,
        {
            "dock": {"go": _go("bay"), "wait": _go("dock", -1)},
            "bay": {"go": _go("dock"), "wait": _go("bay", 1)},
        },
        0.5,
    ),
    ("terminal", _Q, {"dock": {"go": _go("bay", 5, True)}} | _ON, 0.5),
    ("states", _Q, {"dock": {"go": _go("bay", 5, True)}}, 0.5),
    ("states", {"dock": {"go": 4.0}}, {"dock": {"go": _go("exit", 5, True)}}, 0.5),
    ("states", {"dock": {"go": 4.0}, "exit": {}}, {"dock": {"go": _go("exit", 5, True)}}, 0.5),
    (
        "states",
        {"dock": {"go": 4.0}},
        {"dock": {"go": _go("exit", 5, True)}, "exit": {"go": _go("exit", 0, True)}},
        0.5,
    ),
    (
        "actions",
        {"dock": {"go": -4.0}, "bay": {"go": -2.0, "wait": -6.0}},
        {"dock": {"go": _go("bay")}, "bay": {"go": _go("dock"), "wait": _go("bay")}},
        0.5,
    ),
    (
        "outcomes",
        _Q,
        {"dock": {"go": [(0.5, "bay", 8, True), (0.25, "bay", 2, False), (0.25, "bay", 2, False)]}} | _ON,
        0.5,
    ),
    (
        "mixed",
        {0: {2: 0.41, 3: 1.37, 0: -2.93, 1: -0.2}, 1: {0: -0.71, 1: -4.19}},
        {
            1: {0: [(0.3, 0, 1.1, False), (0.7, 1, -2.3, True)], 1: _go(1, 0.9)},
            0: {0: _go(1, -1.7), 1: [(0.6, 0, 0.0, False), (0.4, 1, 3.1, False)], 2: _go(0), 3: _go(1)},
        },
        0.83,
    ),
]


def _for_a_policy(criterion: str, Q: dict[Any, Any], P: dict[Any, Any], gamma: float) -> tuple[Any, ...]:
    """The policy lists each state's actions in the other order."""
    shares = {1: [1.0], 2: [0.25, 0.75], 4: [0.1, 0.2, 0.3, 0.4]}
    policy = {s: dict(zip(reversed(row), shares[len(row)], strict=True)) for s, row in P.items()}
    return criterion, {s: max(row.values()) for s, row in Q.items() if row}, P, policy, gamma


_V = {"dock": 4.0, "bay": 10.0}
_OUT, _BACK, _END = ("dock", 1, "bay", False), ("bay", -2, "dock", False), ("dock", 6, "bay", True)
_TRANSITIONS = _probes(
    ("discount", _V, [_OUT], Schedule(0.25), 0.5),
    ("terminal", _V, [_END], Schedule(0.25), 0.5),
    ("update", _V, [_OUT, _BACK], HALF, 1.0),
    ("terminal", _V, [_END, _BACK], HALF, 0.5),
    ("schedule", _V, [_OUT], HARMONIC, 0.5),
    ("schedule", _V, [_OUT, _OUT], HARMONIC, 0.5),
    ("schedule", _V, [_OUT, _BACK], HARMONIC, 0.5),
    ("schedule", _V, [_END, _OUT], HARMONIC, 0.5),
    ("mixed", {"dock": 4.0}, [("dock", 6, "exit", True)], HALF, 0.5),
    ("mixed", _V, [("dock", 0, "dock", False)], HALF, 0.5),
    ("mixed", _V, [_OUT], LARGE, 0.5),
    ("mixed", _V, [], HALF, 0.5),
    (
        "mixed",
        {0: 1.37, 1: -2.93},
        [(1, 0.71, 0, False), (0, -4.19, 1, True), (1, 3.07, 0, False), (0, 1.1, 0, False)],
        Schedule(1.3, shift=2),
        0.83,
    ),
)
_EPISODES = _probes(
    ("discount", _V, [[("dock", 2), ("bay", 8)]], Schedule(0.25), 0.5),
    ("update", _V, [[("dock", 2), ("bay", 6)]], HALF, 1.0),
    ("first-visit", _V, [[("dock", 2), ("bay", 4), ("dock", 8)]], HALF, 0.5),
    ("schedule", _V, [[("dock", 8)]], HARMONIC, 0.5),
    ("schedule", _V, [[("dock", 8)], [("dock", 12)]], HARMONIC, 0.5),
    ("schedule", _V, [[("dock", 8)], [("bay", 2)]], HARMONIC, 0.5),
    ("schedule", _V, [[("dock", 2), ("dock", 8)], [("dock", 12)]], HARMONIC, 0.5),
    ("mixed", _V, [[("dock", 4), ("bay", 4), ("bay", 4)]], HALF, 0.5),
    ("mixed", _V, [[("dock", 8)]], LARGE, 0.5),
    ("mixed", _V, [], HALF, 0.5),
    (
        "mixed",
        {0: 1.37, 1: -2.93, 2: 0.5},
        [[(1, 0.71), (0, -4.19), (1, 3.07), (2, 0)], [(2, 1.1), (0, -0.3)]],
        Schedule(1.3, shift=2),
        0.83,
    ),
)

PROBES = {
    "discounted_return": _RETURNS,
    "robbins_monro": _ITERATES,
    "bellman_policy": _probes(*(_for_a_policy(*model) for model in _MODELS)),
    "bellman_optimality": _probes(*_MODELS),
    "td0_prediction": _TRANSITIONS,
    "mc_prediction": _EPISODES,
}
