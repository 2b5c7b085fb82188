"""Mistakes in counting updates and in using the step size."""

import numpy as np

from autograder.hw3_control.catalogues.recipe import Ways, ways
from autograder.hw3_control.sections import ENVIRONMENT, STEP_SIZES
from tdkit.authoring import Mistake
from tdkit.diagnosis.common import KEEPS_STATE

OWN_COUNT = (
    "`n` says how many times this very state and action have been updated in this call, this time included."
)

IN_THE_STEP_SIZE: Ways = {
    Mistake(
        "one-counter",
        "You keep one count of updates for all the pairs together.",
        OWN_COUNT,
        STEP_SIZES,
        "One counter for all pairs",
    ): ways("counted_by", lambda step: None),
    Mistake(
        "counts-by-state",
        "You count updates by state, so a state's actions share one count.",
        OWN_COUNT,
        STEP_SIZES,
        "Counts by state",
    ): ways("counted_by", lambda step: step.s),
    Mistake(
        "counts-wrong-key",
        "You keep your counts under something other than the state and action that are being updated.",
        OWN_COUNT,
        STEP_SIZES,
        "Counts the wrong thing",
    ): ways(
        "counted_by",
        lambda step: step.a,
        lambda step: step.s_next,
        lambda step: (step.s_next, step.a),
        lambda step: (step.s, step.a, step.s_next),
    ),
    Mistake(
        "counts-reset-each-episode",
        "Your counts start again when an episode ends.",
        "The counts last for the whole call. Make them once, before any loop.",
        STEP_SIZES,
        "Resets counts each episode",
    ): ways("forgets", lambda step: step.ends, lambda step: step.terminated, lambda step: step.truncated),
    Mistake(
        "counts-from-zero",
        "A pair's first update calls `step_size(0)`; the count should start at 1.",
        OWN_COUNT,
        STEP_SIZES,
        "Counts from 0",
    ): ways("nth", lambda n, episode, t: n - 1),
    Mistake(
        "counts-too-high",
        "A pair's first update calls `step_size(2)`; the count should start at 1.",
        OWN_COUNT,
        STEP_SIZES,
        "Counts from 2",
    ): ways("nth", lambda n, episode, t: n + 1, lambda n, episode, t: 2 * n),
    Mistake(
        "count-never-grows",
        "Every update uses the same step size, since your count never grows.",
        OWN_COUNT,
        STEP_SIZES,
        "Never advances the count",
    ): ways("nth", lambda n, episode, t: 1, lambda n, episode, t: 0),
    Mistake(
        "step-size-by-episode",
        "You give `step_size` the number of the episode.",
        OWN_COUNT,
        STEP_SIZES,
        "Step size by episode",
    ): ways("nth", lambda n, episode, t: episode + 1, lambda n, episode, t: episode),
    Mistake(
        "step-size-by-time",
        "You give `step_size` the number of the step within its episode.",
        OWN_COUNT,
        STEP_SIZES,
        "Step size by time step",
    ): ways("nth", lambda n, episode, t: t + 1, lambda n, episode, t: t),
    Mistake(
        "own-step-size",
        "You use a step size of your own, not the one that `step_size` gives.",
        "The caller decides the schedule. Ask `step_size` at every update, and use its answer as it is.",
        STEP_SIZES,
        "Ignores step_size",
    ): ways(
        "alpha",
        *(lambda step_size, n, alpha=alpha: alpha for alpha in (0.1, 0.25, 0.5)),
        lambda step_size, n: 1 / n,
        lambda step_size, n: 1 / (n + 1),
        lambda step_size, n: step_size(n) / n,
    ),
    Mistake(
        "step-size-not-called",
        "You use `step_size` as if it were a number.",
        "It is a function. Call it with the pair's count.",
        STEP_SIZES,
        "Does not call step_size",
    ): ways("alpha", lambda step_size, n: step_size),
    Mistake(
        "missing-key",
        "On the first update you look up a state, or a (state, action) pair, in a dict that lacks that key.",
        "`Q` is indexed as `Q[s][a]`, and a dict of counts has no entry for a pair until you give it one.",
        ENVIRONMENT,
        "Looks up a key that is not there",
    ): ways("tally", lambda counts, key: counts[key] + 1, lambda counts, key: counts[key[0]] + 1),
    Mistake(
        "counts-in-an-array",
        "You index an array or a list by state and action, which works only when both count up from 0.",
        "States and actions may be strings or any ints. A dict takes them all as keys.",
        STEP_SIZES,
        "Keeps its counts in an array",
    ): ways("tally", lambda counts, key: int(np.zeros((2, 2))[key]) + counts.get(key, 0) + 1),
    KEEPS_STATE: ways("remembers", True),
}
