"""Moving one entry toward a target, as TD(0) and Monte Carlo both do, and the mistakes in that."""

import math
from collections import Counter
from typing import Any, NamedTuple

from autograder.hw2_convergence import sections
from autograder.hw2_convergence.catalogues import shared
from autograder.hw2_convergence.catalogues.arithmetic import Note, unnoted
from autograder.hw2_convergence.catalogues.shared import Ways, same, ways
from tdkit.authoring import Function, Mistake

Table = dict[Any, float]


class Update(NamedTuple):
    old: float
    alpha: float
    target: float
    r: float
    gamma: float
    terminal: bool = False


def error(u: Update) -> float:
    return u.target - u.old


def move(u: Update, error: float) -> float:
    return u.old + u.alpha * error


def hand_back(V: Table, table: Table) -> None:
    V.clear()
    V.update(table)


class Learner(NamedTuple):
    """The parts that TD(0) and Monte Carlo have in common."""

    start: Function = dict
    select: Function = same
    step: Function = shared.nth_step
    error: Function = error
    move: Function = move
    frozen: bool = False
    counts_idle: bool = True
    finish: Function = hand_back
    spoil: Function = same
    remember: bool = False
    note: Note = unnoted

    def around(self, learn: Function) -> Function:
        """The whole function, from a `learn(V, table, counts, items, step_size, gamma)` to fill `table`."""
        earlier = Counter[Any]()

        def predict(V: Table, items: list[Any], step_size: Any, gamma: float) -> Any:
            table = self.start(V)
            learn(V, table, earlier if self.remember else Counter(), items, step_size, gamma)
            self.spoil(items)
            return self.finish(V, table)

        return predict


def _mistake(name: str, title: str, hint: str, label: str) -> Mistake:
    return Mistake(name, title, hint, sections.TD, label)


def _changed(change: Function) -> Function:
    return lambda V, table: V.update({s: change(value) for s, value in table.items()})


def _unless(negligible: Function) -> Function:
    return lambda u: 0 if negligible(u.target, u.old) else error(u)


ONE_COUNTER = _mistake(
    "one-counter-for-all",
    "Your function keeps one count for all states together, such as the place in the list.",
    "Each state works through the schedule at its own pace, so each needs a count of its own.",
    "One counter for all states",
)
EPISODE_COUNTER = _mistake(
    "counts-episodes",
    "Your function gives step_size the number of the episode, not the number of the state's update.",
    "A state that is missing from an episode has no update there. Keep a count for each state.",
    "Counts episodes, not updates",
)
MISSING_COUNT = _mistake(
    "missing-key",
    "Your function reads a state's entry from a dict of its own before putting one there.",
    "`d[s] += 1` needs `d[s]` to exist. Give it a first value, or use `get` with a default.",
    "Reads a key that it never set",
)
WRONG_ORDER = _mistake(
    "out-of-order",
    "Your function does not go through the list in the order given.",
    "Each update builds on those before it, so the order matters. Do not reverse or sort the list.",
    "Goes through the list out of order",
)
SKIPS_ITEMS = _mistake(
    "skips-part-of-list",
    "Your function leaves out part of the list: its first or last item, or all but one.",
    "Check your loop's bounds, and the indentation of the update and of any `return`.",
    "Skips part of the list",
)
REPEATS_PASS = _mistake(
    "more-than-one-pass",
    "Your function goes through the list more than once.",
    "Make exactly one pass.",
    "Makes more than one pass",
)
DROPS_REPEATS = _mistake(
    "drops-repeats",
    "Your function goes wrong when the list holds the same item twice.",
    "The same thing can happen twice, and both times count. A set, a dict or `list.index` would merge them.",
    "Merges equal items",
)
STALE_TABLE = _mistake(
    "reads-old-table",
    "Your updates read V as it was earlier, so they do not see the updates just before them.",
    "Unlike an operator, this works in place: read `V` afresh for each update.",
    "Reads an old copy of V",
)
GARBLED = _mistake(
    "garbles-update",
    "Your update combines the entry, the step size and the target in the wrong way.",
    "Check the brackets and the signs. The step size multiplies the whole error and nothing else.",
    "Garbles the update",
)
RETURNS_COPY = _mistake(
    "returns-new-table",
    "Your function returns an updated copy, and leaves V itself as it was.",
    "This function works in place: the caller looks at `V`, not at what you return.",
    "Returns a copy of V",
)

MISTAKES: Ways = {
    **shared.STEPS,
    shared.WRONG_SIGN: ways("error", lambda u: u.old - u.target),
    shared.DROPS_OLD_VALUE: ways(
        "move", lambda u, error: u.alpha * error, lambda u, error: u.alpha * u.target
    ),
    _mistake(
        "target-for-error",
        "Your update adds a share of the target, without first subtracting the current entry from it.",
        "The correction is the gap between the target and the entry.",
        "Adds the target, not the error",
    ): ways("error", lambda u: u.target),
    _mistake(
        "subtracts-entry-twice",
        "Your update mixes the two forms of the rule, and so takes the old entry off twice.",
        "Either add a share of the error, or average the entry with the target, but not both.",
        "Mixes the two forms of the update",
    ): ways("move", lambda u, error: (1 - u.alpha) * u.old + u.alpha * error),
    GARBLED: [
        *ways("error", lambda u: u.target + u.old, lambda u: u.gamma * error(u)),
        *ways("error", lambda u: u.target - u.gamma * u.old),
        *ways("move", lambda u, error: u.old + u.alpha * u.r + (error - u.r)),
        *ways("move", lambda u, error: u.old + u.gamma * error, lambda u, error: error),
    ],
    _mistake(
        "skips-zero-entry",
        "Your function goes wrong when an entry of V is 0.",
        "An entry of 0 is a value like any other. In Python, `if V[s]:` is false for it.",
        "Mishandles an entry of 0",
    ): ways("error", lambda u: error(u) if u.old else 0),
    _mistake(
        "skips-count-without-error",
        "Your function does not count an update whose error is 0.",
        "An update that moves nothing is still an update, and uses up its step size.",
        "Does not count a zero update",
    ): [{"counts_idle": False}, {"counts_idle": False, "error": _unless(lambda a, b: abs(a - b) < 1e-6)}],
    _mistake(
        "table-not-updated",
        "Your function leaves V as it was.",
        "Assign to `V[s]` itself. Changing a local variable, or a copy of `V`, is lost on return.",
        "Never updates V",
    ): ways("finish", lambda V, table: None),
    RETURNS_COPY: ways("finish", lambda V, table: table),
    _mistake(
        "resets-table",
        "Your function starts from zeros, not from the values that V holds.",
        "`V` is the estimate so far. Build on it.",
        "Resets V",
    ): ways("start", lambda V: dict.fromkeys(V, 0)),
    shared.CHANGES_INPUT: ways("spoil", list.clear),
    shared.KEEPS_STATE: [{"remember": True}],
    shared.ROUNDS: [
        *ways("finish", *map(_changed, shared.STEPWISE_ROUNDINGS)),
        *ways("move", *(lambda u, e, f=f: f(move(u, e)) for f in shared.ROUNDINGS)),
        {"move": lambda u, error: type(u.old)(move(u, error))},
        *ways("error", *(lambda u, f=f: f(u.target) - u.old for f in (int, *shared.STEPWISE_ROUNDINGS[:2]))),
        *ways("error", *(lambda u, f=f: f(error(u)) for f in shared.STEPWISE_ROUNDINGS[:2])),
    ],
    shared.CLIPS: ways("error", *(lambda u, b=b: shared.clipped(b)(error(u)) for b in (1, 5, 10, 1000))),
    shared.LOSES_SIGN: [
        *ways("error", lambda u: abs(error(u)), lambda u: max(error(u), 0)),
        *ways("move", lambda u, error: max(move(u, error), 0)),
    ],
    shared.IGNORES_TINY: ways(
        "error",
        _unless(lambda a, b: abs(a - b) < 1e-6),
        _unless(lambda a, b: abs(a - b) < 0.01),
        _unless(lambda a, b: math.isclose(a, b, rel_tol=1e-5)),
    ),
    shared.CUTS_LONG_INPUT: ways("step", lambda f, n: f(min(n, 10))),
}
