"""The public cases on which mc_prediction is probed."""

from typing import Any

from autograder.hw2_convergence.catalogues.base import called_twice, case, strictly, unusual
from autograder.hw2_convergence.catalogues.prediction_probes import (
    HARMONIC,
    QUARTER,
    many_digits,
    odd_settings,
)
from autograder.hw2_convergence.handles import Schedule
from tdkit.authoring import Probe

_AB = {"A": 2, "B": 4}
_AGAIN, _SEVERAL = "a state is visited twice in an episode", "there are several episodes"


def _one(
    V: dict[str, float], first: float, second: float, step_size: Schedule = QUARTER, gamma: float = 0.5
) -> tuple[Any, ...]:
    return V, [[("A", first), ("B", second)]], step_size, gamma


PROBES = [
    case(_one(_AB, 6, 16), "update"),
    case((_AB | {"C": 8}, [[("A", 4), ("B", 6), ("C", 16)]], QUARTER, 0.5), "discount"),
    case(({"A": 2}, [[("A", 6), ("A", 16)]], QUARTER, 0.5), "first-visit", _AGAIN),
    case((_AB, [[("A", 4), ("B", 6), ("A", 16)]], QUARTER, 0.5), "first-visit", _AGAIN),
    case((_AB, [[("A", 8)], [("B", 6), ("A", 14)]], HARMONIC, 0.5), "schedule", _SEVERAL, watched=True),
    case(_one({"A": -2, "B": -4}, -6, -16), "mixed", "the numbers are negative"),
    case((_AB, [[("A", 4), ("A", 8)], [("A", 14)]], HARMONIC, 0.5), "mixed", _AGAIN, _SEVERAL),
    called_twice(_one(_AB, 6, 16, HARMONIC)),
    *odd_settings(lambda V, step_size, gamma: _one(V, 6, 16, step_size, gamma)),
    unusual((_AB | {"C": 8}, [[("A", 0), ("B", 16), ("C", 0)]], QUARTER, 0.5), "a reward is 0"),
    unusual((_AB, [[("A", 2)], [("A", 8)]], HARMONIC, 0.5), "an error is 0"),
    unusual(
        (_AB, [[("A", 6), ("A", 6), ("B", 6)] for _ in range(2)], QUARTER, 0.5),
        "a step or an episode is repeated",
    ),
    unusual(({7: 2, 0: 4}, [[(7, 6), (0, 16)]], QUARTER, 0.5), "the states are ints"),
    unusual(_one({"A": 4e15, "B": -4e15}, 2e16, -8e15), "the numbers are huge"),
    unusual(_one({"A": 2e-8, "B": 4e-8}, 6e-8, 1.7e-7), "the numbers are tiny"),
    unusual(({"A": 1000}, [[("A", 1000.008)]], QUARTER, 0.5), "the error is small beside the entry"),
    many_digits(_one, 1.987654321, 0.3),
    unusual(
        (
            _AB,
            [[("B", 9)] + [("A", 1)] * 120 + [("B", 50)], *([("B", r)] for r in [1] * 30 + [50] * 2)],
            HARMONIC,
            0.99,
        ),
        "the input is long",
    ),
    case(
        (
            {"A": 3, "B": -5, "C": 7, "D": 1},
            [[("B", 2), ("A", 9), ("B", -4), ("C", 5)], [("C", 1), ("A", 13), ("A", -6)], [("A", 4)]],
            Schedule(scale=3, shift=3),
            0.75,
        ),
        "mixed",
        _AGAIN,
        _SEVERAL,
    ),
]


def wider() -> list[Probe]:
    return strictly(
        [
            *(_one(_AB, 6, 16, HARMONIC, gamma) for gamma in (0, 1, 0.995)),
            _one(_AB, 0, 0),
            _one(_AB, -8, 16),
            (_AB, [[("A", 4), ("B", 6), ("B", 2), ("A", 16), ("B", 8), ("A", 1)]], HARMONIC, 1.0),
            ({(0, 0): 2, (0, 1): 8}, [[((0, 1), 6), ((0, 0), 6)]], QUARTER, 0.5),
            ({-1: 2, 0: 8, 7: 4}, [[(0, 6), (-1, 2), (0, 4)]], QUARTER, 0.5),
            _one({"A": -2e19, "B": -8e19}, -6e19, -1e19),
            _one(_AB, 6, 16, Schedule(scale=0.123456789), 0.123456789),
        ]
    )
