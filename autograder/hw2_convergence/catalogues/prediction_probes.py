"""The unusual inputs on which td0_prediction and mc_prediction are both probed."""

from autograder.hw2_convergence.catalogues.base import Case, case, unusual
from autograder.hw2_convergence.handles import Schedule
from tdkit.authoring import Function

QUARTER, HARMONIC = Schedule(scale=0.25), Schedule(scale=1, shift=1)


def odd_settings(run: Function) -> list[Case]:
    """`run(V, step_size, gamma)` gives the inputs for a short, plain run from A to B."""
    V = {"A": 2, "B": 8}
    return [
        unusual((V, [], QUARTER, 0.5), "the list is empty"),
        unusual(run(V, QUARTER, 0.0), "gamma is 0"),
        unusual(run(V, QUARTER, 1.0), "gamma is 1"),
        unusual(run(V | {"A": 0}, QUARTER, 0.5), "an entry is 0"),
        unusual(run(V, Schedule(scale=1), 0.5), "the step size is 1"),
        unusual(run(V, Schedule(scale=1e-5), 0.5), "the step size is tiny"),
    ]


def many_digits(one: Function, *rewards: float) -> Case:
    """`one(V, *rewards, step_size, gamma)` gives the inputs for a short run with those rewards."""
    inputs = one({"A": 0.123456789, "B": 2.5}, *rewards, Schedule(scale=0.312345678), 0.712345678)
    return case(inputs, "mixed", "the numbers have many digits", look="digits")
