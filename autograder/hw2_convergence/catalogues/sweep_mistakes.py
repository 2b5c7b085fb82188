"""Mistakes that both Bellman operators can make in filling the new table."""

import copy
from typing import Any

from autograder.hw2_convergence.catalogues import outcome_mistakes, shared, targets
from autograder.hw2_convergence.catalogues.outcome_mistakes import all_terminal, mistake
from autograder.hw2_convergence.catalogues.shared import Ways, ways
from autograder.hw2_convergence.model_cases import FIRST
from tdkit.authoring import Function, Parts

Table = dict[Any, Any]


def zeroed(table: Table) -> Table:
    return {key: zeroed(item) if isinstance(item, dict) else 0 for key, item in table.items()}


def copied(table: Table, P: Table) -> Table:
    return copy.deepcopy(table)


def _zeros_for_model(table: Table, P: Table) -> Table:
    nested = any(isinstance(row, dict) for row in table.values())
    return {s: dict.fromkeys(P[s], 0) if nested else 0 for s in P}


def _the_new(table: Table, new: Table) -> Table:
    return new


def _written_back(table: Table, new: Table) -> Table:
    table.update(new)
    return table


def _from_old(store: Function) -> list[Parts]:
    return [{"store": store, "needs_old": needs_old} for needs_old in (True, False)]


def _with_ends(table: Table, P: Table) -> Table:
    blank = {} if isinstance(next(iter(table.values())), dict) else 0
    return {o[1]: blank for row in P.values() for os in row.values() for o in os if o[1] not in P}


def _except(skipped: Function) -> Parts:
    return {"weigh": lambda p, now, later, step: 0 if skipped(step) else p * (now + later)}


IN_PLACE = mistake(
    "in-place-sweep",
    "Your function reads entries that it has already replaced, so later states see new values, not old ones.",
    "Read only the table as it was passed in, and write only to a new one. A shallow copy of a dict of dicts "
    "still shares its rows.",
    "Sweeps in place",
)
FOREIGN_STATES = mistake(
    "states-from-table",
    "Your function goes by the states of the table that was passed in, not those of P.",
    "The table may hold a terminal state that `P` lacks, or the other way round. Start empty and go by `P`.",
    "Takes its states from the table",
)
NOT_RESET = mistake(
    "total-not-reset",
    "Your running total is not reset, so one entry's or action's sum leaks into the next.",
    "Check in which loop each total is set back to 0.",
    "Does not reset its total",
)
WRONG_SHAPE = mistake(
    "wrong-shape",
    "Your function returns the wrong kind of table, such as a list, or one with too few or too many levels.",
    "The result has the same form as the table that was passed in.",
    "Returns the wrong kind of table",
)
MISSING_KEY = mistake(
    "missing-key",
    "Your function reads a state's entry from a dict that does not have it, such as its own new table.",
    "`new[s] += x` and `new[s][a] = x` both need `new[s]` to exist first.",
    "Reads a key that it never set",
)
SAME_ACTIONS = mistake(
    "assumes-same-actions",
    "Your function goes wrong when states differ in their actions.",
    "Take each state's actions from that state's own row.",
    "Assumes the same actions everywhere",
)
DICT_ORDER = mistake(
    "relies-on-dict-order",
    "Your function pairs up two dicts by position, so it goes wrong when their keys come in "
    "different orders.",
    "Look each thing up by its key, in place of `zip` or `values()`.",
    "Relies on the order of a dict",
)

_OWN: Ways = {
    IN_PLACE: [
        {"start": lambda table, P: table, "read": _the_new},
        {"start": lambda table, P: table, "read": _the_new, "states": lambda table, P: table},
        {"start": copied, "read": _the_new},
        {"start": copied, "read": _the_new, "states": lambda table, P: table},
        {"publish": True},
        {"publish": True, "read": lambda table, new: dict(table)},
    ],
    mistake(
        "reads-new-table",
        "Your function reads the next state's value from the table that it is building, not "
        "the one passed in.",
        "The new table is only for writing. Check the name inside your target.",
        "Reads the new table",
    ): [
        {"start": _zeros_for_model, "read": _the_new},
        {"read": _the_new},
        {"read": _the_new, "lookup": targets.or_zero},
    ],
    shared.CHANGES_INPUT: [
        {"finish": _written_back},
        {"finish": lambda table, new: _written_back(table, new) and new},
        {"spoil": lambda P, policy: P.clear()},
    ],
    FOREIGN_STATES: [
        *ways("states", lambda table, P: table, lambda table, P: [s for s in P if s in table]),
        *ways("start", copied, lambda table, P: zeroed(table)),
        {"start": lambda table, P: zeroed(table), "states": lambda table, P: [s for s in P if s in table]},
        {"start": copied, "states": lambda table, P: [s for s in P if s in table]},
    ],
    mistake(
        "skips-terminal-states",
        "Your function leaves out a state of P whose outcomes are all terminal, or gives it "
        "0 or its old entry.",
        "Every state of `P` gets a new entry, computed in the same way.",
        "Skips terminal states",
    ): [
        {"states": lambda table, P: [s for s in P if not all_terminal(P[s])]},
        {"states": lambda table, P: [s for s in P if not all_terminal(P[s])], "start": copied},
        _except(lambda step: all_terminal(step.source[step.s])),
    ],
    mistake(
        "adds-terminal-state",
        "Your result has an entry for a terminal state that is not in P.",
        "The result has exactly the states of `P`.",
        "Adds the terminal state to the result",
    ): ways("start", _with_ends),
    mistake(
        "action-for-state",
        "Your function looks up an action in a dict whose keys are states.",
        "Tables, models and policies all take the state first.",
        "Uses an action as a state",
    ): [
        *ways("lookup", lambda step: step.table[step.a]),
        *ways("weigh", lambda p, now, later, step: step.source[step.a]),
    ],
    targets.SELF_LOOP: [_except(lambda step: step.s_next == step.s)],
    mistake(
        "returns-inside-loop",
        "Your result has only one state in it.",
        "Check the indentation of your `return` and of the assignment, and where the new table is made.",
        "Returns only one state",
    ): ways("states", lambda table, P: list(P)[:1], lambda table, P: list(P)[-1:]),
    mistake(
        "returns-residual",
        "Your function returns the residual, the new entry minus the old, not the new entry itself.",
        "The operator gives the average target. Nothing is subtracted from it.",
        "Returns the residual",
    ): _from_old(lambda value, old: value - old),
    mistake(
        "mixes-in-old-entry",
        "Your new entry has the old one mixed into it, by adding, averaging or taking the larger.",
        "An operator has no step size: the average target replaces the entry. Start each sum from 0.",
        "Mixes in the old entry",
    ): [
        *_from_old(lambda value, old: old + value),
        *_from_old(max),
        *_from_old(lambda value, old: old + 0.1 * (value - old)),
        *_from_old(lambda value, old: old + 0.5 * (value - old)),
        {"store": lambda value, old: old + value, "start": copied, "needs_old": True},
    ],
    mistake(
        "applies-more-than-once",
        "Your function applies the operator more than once.",
        "Make one sweep. Repeating it is up to the caller.",
        "Applies the operator repeatedly",
    ): ways("times", 2, 70),
    mistake(
        "returns-old-table",
        "Your function returns the table as it was passed in, or zeros, or nothing in it.",
        "Check that you fill in the new table, and that it is the new one that you return.",
        "Returns no new values",
    ): ways(
        "finish",
        lambda table, new: table,
        lambda table, new: {},
        lambda table, new: zeroed(new),
        lambda table, new: zeroed(table),
    ),
    shared.RETURNS_NOTHING: [
        {"finish": lambda table, new: None},
        {"finish": lambda table, new: table.update(new)},
    ],
    WRONG_SHAPE: ways(
        "finish", lambda table, new: list(new.values()), lambda table, new: list(new.values())[-1]
    ),
    NOT_RESET: ways("carry", "actions", "ever"),
    MISSING_KEY: ways("states", lambda table, P: [{}[s] for s in P]),
    shared.ODD_KEYS: ways("states", lambda table, P: range(len(P)), lambda table, P: [[][s] for s in P])
    + ways("weigh", lambda p, now, later, step: step.source[step.s][0])
    + [{"lookup": lambda step: step.table[0]}],
    shared.UNPACKS_WRONGLY: ways(
        "outcomes",
        lambda outcomes: [o[:3] for o in outcomes],
        lambda outcomes: [(p, r, s, end) for p, s, r, end in outcomes],
        lambda outcomes: [(s, p, r, end) for p, s, r, end in outcomes],
    ),
    shared.SKIPS_ZERO_REWARD: ways("outcomes", lambda outcomes: [o for o in outcomes if o[2]]),
    shared.KEEPS_STATE: ways("remember", {}, {FIRST: 0}),
    shared.ROUNDS: ways("store", *(lambda value, old, f=f: f(value) for f in shared.ROUNDINGS)),
    shared.CLIPS: [
        *ways("store", *(lambda value, old, b=b: shared.clipped(b)(value) for b in (10, 1000))),
        {"reward": shared.clipped(1000)},
    ],
    shared.LOSES_SIGN: ways("store", lambda value, old: max(value, 0), lambda value, old: abs(value)),
    shared.IGNORES_TINY: ways("store", lambda value, old: value if abs(value) > 1e-6 else 0),
}

MISTAKES = shared.joined(targets.MISTAKES, outcome_mistakes.MISTAKES, _OWN)
