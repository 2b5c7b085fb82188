"""The public cases on which td0_prediction is probed."""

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

_AB, _ABC = {"A": 2, "B": 8}, {"A": 2, "B": 8, "C": 12}
_ENDS, _AGAIN, _SHRINKS = "a transition is terminal", "a state is updated twice", "the step size changes"


def _one(V: dict[str, float], r: float, step_size: Schedule = QUARTER, gamma: float = 0.5) -> tuple[Any, ...]:
    return V, [("A", r, "B", False)], step_size, gamma


PROBES = [
    case(_one(_AB, 6), "discount"),
    case(
        (_AB, [("A", 6, "B", False), ("B", 10, "A", False)], QUARTER, 0.5),
        "update",
        "an updated entry is read",
    ),
    case(({"A": 2, "end": 8}, [("A", 6, "end", True)], QUARTER, 0.5), "terminal", _ENDS),
    case(
        (_AB | {"end": 4}, [("A", 6, "end", True), ("B", 12, "end", True)], QUARTER, 0.5),
        "terminal",
        _ENDS,
    ),
    case(
        (_ABC, [("A", 4, "C", False), ("B", 6, "C", False), ("A", 9, "C", False)], HARMONIC, 0.5),
        "schedule",
        _AGAIN,
        _SHRINKS,
    ),
    case(
        (_ABC, [("A", 4, "B", False), ("A", 11, "C", False)], HARMONIC, 0.5),
        "schedule",
        _AGAIN,
        _SHRINKS,
        watched=True,
    ),
    case(({"A": 2}, [("A", 6, "end", True)], QUARTER, 0.5), "mixed", _ENDS, "V lacks the terminal state"),
    case(
        (_AB | {"end": 4}, [("A", 6, "end", True), ("A", 6, "B", False)], HARMONIC, 0.5),
        "mixed",
        _ENDS,
        _AGAIN,
        _SHRINKS,
    ),
    case(_one({"A": -2, "B": -8}, -6), "mixed", "the numbers are negative"),
    called_twice(_one(_AB, 6, HARMONIC)),
    *odd_settings(lambda V, step_size, gamma: _one(V, 6, step_size, gamma)),
    unusual(_one(_AB, 0), "a reward is 0"),
    unusual((_AB, [("A", 5, "A", False)], QUARTER, 0.5), "a state follows itself"),
    unusual((_AB, [("A", -2, "B", False), ("A", 4, "B", False)], HARMONIC, 0.5), "an error is 0"),
    unusual((_AB, [("A", 6, "B", False)] * 2, QUARTER, 0.5), "a transition is repeated"),
    unusual(
        (_ABC, [("A", 6, "B", True), ("C", 4, "B", False)], QUARTER, 0.5),
        "a state is terminal only once",
    ),
    unusual(({7: 2, 0: 8}, [(7, 6, 0, False), (0, 10, 7, False)], QUARTER, 0.5), "the states are ints"),
    unusual(
        ({"A": 4e15, "B": -4e15}, [("A", 8e15, "B", False), ("B", -9e15, "A", False)], QUARTER, 0.5),
        "the numbers are huge",
    ),
    unusual(_one({"A": 2e-8, "B": 9e-8}, 6e-8), "the numbers are tiny"),
    unusual(_one({"A": 1000, "B": 8}, 996.008), "the error is small beside the entry"),
    many_digits(_one, 1.987654321),
    unusual(
        (_AB, [("A", 1, "B", False)] * 100 + [("A", 50, "B", False)] * 3, HARMONIC, 0.5),
        "the list is long",
    ),
    case(
        (
            {"A": 3, "B": -5, "end": 7},
            [
                ("B", 2, "A", False),
                ("A", 9, "end", True),
                ("B", -4, "A", False),
                ("A", 1, "B", False),
                ("B", 13, "end", True),
                ("B", 6, "A", False),
            ],
            Schedule(scale=3, shift=3),
            0.75,
        ),
        "mixed",
        _ENDS,
        _AGAIN,
        _SHRINKS,
    ),
]


def wider() -> list[Probe]:
    return strictly(
        [
            *(
                _one({"A": v, "B": w}, r, HARMONIC, g)
                for v, w, r, g in ((2, 0, 6, 0.5), (2, 8, 6, 1), (2, 8, 6, 0.995))
            ),
            *(
                ({"A": 2, "end": 8}, [("A", r, "end", True)], QUARTER, g)
                for r in (0, -6)
                for g in (0.0, 0.5, 1.0)
            ),
            (_AB, [("A", 6, "A", True)], QUARTER, 0.5),
            ({(0, 0): 2, (0, 1): 8}, [((0, 1), 6, (0, 0), False), ((0, 0), 6, (0, 1), False)], QUARTER, 0.5),
            ({-1: 2, 0: 8, 7: 4}, [(-1, 6, 0, True), (7, 6, -1, False)], QUARTER, 0.5),
            _one({"A": -2e19, "B": -8e19}, -6e19),
            _one({"A": 1000.0002, "B": 1000.0008}, -0.0001, gamma=1.0),
            _one(_AB, 6, Schedule(scale=0.123456789), 0.123456789),
        ]
    )
