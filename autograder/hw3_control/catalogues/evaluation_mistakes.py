"""Mistakes in acting greedily and in summing up the totals."""

import math
import statistics
from collections.abc import Callable
from typing import Any

from scripted import Row

from autograder.hw3_control.catalogues.loop_mistakes import DISCOUNTED_TOTAL
from autograder.hw3_control.catalogues.recipe import Ways, best_action, ways
from autograder.hw3_control.catalogues.target_mistakes import ACTIONS_AS_POSITIONS
from autograder.hw3_control.sections import MEASURING
from tdkit.authoring import Mistake

THE_ERROR = (
    "Take it in two stages: the variance of one total, with $n - 1$; then the standard error of their mean."
)
THE_GREEDY_ACTION = "The greedy action is the key whose value is largest, whatever the keys and the signs."

POPULATION_VARIANCE = Mistake(
    "population-variance",
    "Your variance divides by n, where it should by n - 1.",
    "The totals sit closer to their own mean than to the true one, and $n - 1$ corrects for that. "
    "NumPy divides by $n$ unless told otherwise.",
    MEASURING,
    "Divides the variance by n",
)
STANDARD_DEVIATION = Mistake(
    "standard-deviation",
    "You give the standard deviation of the totals, not the standard error of their mean.",
    "A mean of $n$ totals wobbles less than one total does. " + THE_ERROR,
    MEASURING,
    "Gives the standard deviation",
)
DIVIDES_BY_N = Mistake(
    "divides-by-n",
    "You divide the standard deviation by the number of episodes, not by its square root.",
    THE_ERROR,
    MEASURING,
    "Divides by n, not its root",
)
NO_SQUARE_ROOT = Mistake(
    "no-square-root",
    "You use the variance without taking its square root.",
    "A standard error is in the same units as the totals. " + THE_ERROR,
    MEASURING,
    "Leaves out the square root",
)
CORRECTS_TWICE = Mistake(
    "corrects-twice",
    "You divide by n - 1 twice: in the variance, and again under the square root.",
    THE_ERROR,
    MEASURING,
    "Uses n - 1 twice",
)
NOT_A_PAIR = Mistake(
    "not-a-pair",
    "You return something other than the pair of the mean and its standard error.",
    "Return exactly two numbers.",
    MEASURING,
    "Does not return a pair",
)
LEARNS = Mistake(
    "learns-while-evaluating",
    "Your function changes `Q` while it is measuring it.",
    "The figures should describe one fixed table. Only read from it.",
    MEASURING,
    "Learns while evaluating",
)
EXPLORES = Mistake(
    "explores-while-evaluating",
    "Your function does not always take the greedy action: it explores, or its choice drifts.",
    "Exploring is for learning. Measure the policy that you would deploy.",
    MEASURING,
    "Explores while evaluating",
)


def _above_zero(otherwise: Callable[[Row], Any]) -> Callable[[Row], Any]:
    return lambda row: best_action(row) if max(row.values()) > 0 else otherwise(row)


IN_AN_EVALUATION: Ways = {
    POPULATION_VARIANCE: ways("variance", lambda squares, n: squares / n),
    STANDARD_DEVIATION: ways("error", lambda variance, n: math.sqrt(variance)),
    DIVIDES_BY_N: ways(
        "error",
        lambda variance, n: math.sqrt(variance) / n,
        lambda variance, n: math.sqrt(variance) / (n - 1),
    ),
    NO_SQUARE_ROOT: ways(
        "error",
        lambda variance, n: variance / n,
        lambda variance, n: variance,
        lambda variance, n: variance / math.sqrt(n),
    ),
    CORRECTS_TWICE: ways("error", lambda variance, n: math.sqrt(variance / (n - 1))),
    Mistake(
        "interval-for-error",
        "You give the half-width of a confidence interval, about twice the standard error.",
        "Return one standard error. The reader can double it.",
        MEASURING,
        "Gives an interval",
    ): ways("error", *(lambda variance, n, z=z: z * math.sqrt(variance / n) for z in (1.96, 2))),
    Mistake(
        "no-standard-error",
        "Your standard error is always 0.",
        THE_ERROR,
        MEASURING,
        "Standard error of 0",
    ): ways("error", lambda variance, n: 0.0),
    Mistake(
        "not-the-mean",
        "Your first figure is not the mean of the totals.",
        "Add up the totals and divide by how many there are.",
        MEASURING,
        "Wrong average",
    ): ways(
        "centre",
        sum,
        statistics.median,
        max,
        lambda totals: totals[-1],
        lambda totals: sum(totals) / (len(totals) - 1),
        lambda totals: sum(totals) // len(totals),
    ),
    Mistake(
        "figures-swapped",
        "You return the standard error first and the mean second.",
        "The mean comes first.",
        MEASURING,
        "Swaps the two figures",
    ): ways("result", lambda mean, error, totals: (error, mean)),
    NOT_A_PAIR: ways(
        "result",
        lambda mean, error, totals: mean,
        lambda mean, error, totals: totals,
        lambda mean, error, totals: None,
    ),
    Mistake("rounds", "You round the figures.", "Return them as they are.", MEASURING, "Rounds"): ways(
        "result", *(lambda mean, error, totals, k=k: (round(mean, k), round(error, k)) for k in range(1, 7))
    ),
    DISCOUNTED_TOTAL: ways(
        "adds",
        *(lambda total, step, t, gamma, g=g: total + g**t * step.r for g in (0.9, 0.95, 0.99)),
        *(lambda total, step, t, gamma, g=g: g * total + step.r for g in (0.9, 0.99)),
    ),
    LEARNS: ways("learns", True),
    EXPLORES: ways("explores", True),
    Mistake(
        "max-over-keys",
        "You take the action with the largest key, not the one with the largest value.",
        "`max(row)` compares a dict's keys. " + THE_GREEDY_ACTION,
        MEASURING,
        "Takes the maximum of the keys",
    ): ways("pick", max),
    Mistake(
        "worst-action",
        "You take the action with the smallest value.",
        THE_GREEDY_ACTION,
        MEASURING,
        "Takes the worst action",
    ): ways("pick", lambda row: min(row, key=row.get)),
    Mistake(
        "ignores-the-values",
        "You take the first action, or action 0, whatever the values.",
        THE_GREEDY_ACTION + " NumPy's `argmax` does not look inside a dict, and gives 0.",
        MEASURING,
        "Always the first action",
    ): ways("pick", lambda row: next(iter(row)), lambda row: 0),
    Mistake(
        "value-for-action",
        "You give `env.step` the largest value, not the action that has it.",
        THE_GREEDY_ACTION,
        MEASURING,
        "Steps with a value",
    ): ways("pick", lambda row: max(row.values())),
    Mistake(
        "max-floored-at-zero",
        "You miss the best action when no value in the row is above 0.",
        "A running maximum that starts at 0 has invented an entry.",
        MEASURING,
        "Maximum starts at 0",
    ): ways(
        "pick", _above_zero(lambda row: None), _above_zero(lambda row: 0), _above_zero(lambda row: [*row][0])
    ),
    Mistake(
        "largest-magnitude",
        "You take the action whose value is furthest from 0.",
        THE_GREEDY_ACTION,
        MEASURING,
        "Compares magnitudes",
    ): ways("pick", lambda row: max(row, key=lambda action: abs(row[action]))),
    ACTIONS_AS_POSITIONS: ways(
        "pick",
        lambda row: list(row).index(best_action(row)),
        lambda row: sorted(row).index(best_action(row)),
        lambda row: max(range(len(row)), key=row.__getitem__),
    ),
}
