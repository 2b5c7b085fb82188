"""The public cases on which robbins_monro is probed."""

from autograder.hw2_convergence.catalogues.base import case, strictly, unusual
from autograder.hw2_convergence.handles import Observer, Schedule
from tdkit.authoring import Probe

_QUARTER, _HARMONIC = Schedule(scale=0.25), Schedule(scale=1, shift=1)
_TEN = Observer(root=10)
_SEVERAL, _SHRINKS = "there are several steps", "the step size changes"

PROBES = [
    case((_TEN, 2.0, _QUARTER, 1), "iterates"),
    case((_TEN, 26.0, _QUARTER, 2), "update", _SEVERAL),
    case((_TEN, -2.0, _HARMONIC, 3), "schedule", _SEVERAL, _SHRINKS),
    unusual((_TEN, 2.0, _QUARTER, 0), "steps is 0", "iterates"),
    case(
        (Observer(root=10, noise=[4, -4, 8]), 2.0, _QUARTER, 2),
        "observations",
        "there is noise",
        look="verdict",
        watched=True,
    ),
    unusual((_TEN, 0.0, _QUARTER, 1), "x0 is 0"),
    unusual((_TEN, 1, _QUARTER, 2), "x0 is an int"),
    unusual((Observer(root=10, noise=[4, 1, 8, 2, -6, 3]), 10.0, _QUARTER, 3), "an observation is 0"),
    unusual((_TEN, 9.0, Schedule(scale=3), 1), "the step size is above 1"),
    unusual((Observer(root=10, slope=2), 0.5, Schedule(scale=1e-5), 1), "the step size is tiny"),
    unusual((Observer(root=-1.6e16), 4e15, _QUARTER, 2), "the numbers are huge"),
    unusual((Observer(root=9e-8), 1.5e-8, _QUARTER, 2), "the numbers are tiny"),
    case(
        (_TEN, 0.123456789, Schedule(scale=0.312345678), 2),
        "mixed",
        "the numbers have many digits",
        look="digits",
    ),
    unusual((Observer(root=10, slope=0.5), 2.0, _HARMONIC, 22), "there are many steps"),
    case((Observer(root=3, slope=0.75), -14.5, Schedule(scale=3, shift=3), 3), "mixed", _SEVERAL, _SHRINKS),
]


def wider() -> list[Probe]:
    return strictly(
        [
            (_TEN, 2.0, _QUARTER, 0),
            (_TEN, 0, Schedule(scale=1), 2),
            (_TEN, 0.0, Schedule(scale=1e-7, shift=1), 2),
            (Observer(root=2, slope=-2), -20.5, Schedule(scale=5, shift=1), 3),
            (Observer(root=9e13), 1e13, _QUARTER, 2),
            (Observer(root=-9e13), -1e13, _QUARTER, 2),
            (Observer(root=10, noise=[0, 0, 4]), 10.0, _HARMONIC, 4),
            (Observer(root=-9.5, noise=[3, -5, 1, 7, -2]), 3, Schedule(scale=1.23456789, shift=2), 22),
        ]
    )
