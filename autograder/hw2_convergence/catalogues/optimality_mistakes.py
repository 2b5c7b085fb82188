"""Mistakes that only bellman_optimality can make."""

from typing import Any

from autograder.hw2_convergence import sections
from autograder.hw2_convergence.catalogues import sweep_mistakes, targets
from autograder.hw2_convergence.catalogues.shared import Ways, ways
from autograder.hw2_convergence.catalogues.sweep_mistakes import copied, zeroed
from autograder.hw2_convergence.catalogues.targets import Step
from tdkit.authoring import Mistake

Table = dict[Any, Any]


def _mistake(name: str, title: str, hint: str, label: str) -> Mistake:
    return Mistake(name, title, hint, sections.OPTIMALITY_OPERATOR, label)


def _empty_as_zero(step: Step) -> Any:
    return step.table[step.s_next] or 0


def _absent_as_zero(step: Step) -> Any:
    return step.table.get(step.s_next, 0)


def _one_row_for_all(table: Table, P: Table) -> Table:
    row: Table = {}
    return dict.fromkeys(P, row)


def _running_maximum(kept: list[float], step: Step) -> float:
    return 0 if step.terminal else max(kept)


def _existing(new: Table, s: Any) -> Any:
    return new[s]


_OVER_TABLE = {"states": lambda table, P: table, "actions": lambda Q, P, s: Q[s]}
_BEST = "The next state is worth the largest of the values in its row."

MISTAKES: Ways = {
    _mistake(
        "not-the-maximum",
        "Your function values the next state by something other than its largest entry, such as the mean.",
        _BEST,
        "Does not take the maximum",
    ): ways(
        "best",
        lambda row, step: sum(row.values()) / len(row),
        lambda row, step: sum(row.values()),
        lambda row, step: min(row.values()),
        lambda row, step: list(row.values())[0],
        lambda row, step: list(row.values())[-1],
        lambda row, step: max(row.values(), key=abs),
        lambda row, step: max(map(abs, row.values())),
    ),
    _mistake(
        "same-action-next",
        "Your function values the next state by the action just taken, not by the best one there.",
        "The next action is a new choice. " + _BEST,
        "Reuses the same action",
    ): ways(
        "best", lambda row, step: row[step.a], lambda row, step: row[max(row, key=step.table[step.s].get)]
    ),
    _mistake(
        "maximum-of-keys",
        "Your function takes the maximum over a row's actions, or uses the best action, "
        "where it needs a value.",
        "`max` of a dict compares its keys. " + _BEST,
        "Takes the maximum of the keys",
    ): ways(
        "best",
        lambda row, step: max(row),
        lambda row, step: row[max(row)],
        lambda row, step: list(row.values()).index(max(row.values())),
    ),
    _mistake(
        "row-as-number",
        "Your function does arithmetic with a whole row, where it needs one number from it.",
        "A row is a dict, and NumPy's `max` does not look inside one. " + _BEST,
        "Uses a row as a number",
    ): ways("best", lambda row, step: row, lambda row, step: row.values()),
    _mistake(
        "maximum-starts-at-zero",
        "Your maximum is never below 0, so it is wrong when a whole row is negative.",
        "Start the search from an entry of the row, not from 0.",
        "Starts the maximum at 0",
    ): ways("best", lambda row, step: max(0, *row.values()), lambda row, step: max(-1, *row.values())),
    _mistake(
        "maximum-has-a-floor",
        "Your maximum is wrong when a whole row is hugely negative.",
        "Any fixed starting number can be too high. Start from an entry of the row.",
        "Starts the maximum at a fixed number",
    ): ways("best", lambda row, step: max(-1e9, *row.values())),
    _mistake(
        "maximum-skips-zero",
        "Your maximum is wrong when the largest entry of the row is 0.",
        "In Python, `if not best:` is true for 0 as well as for `None`.",
        "Skips an entry of 0",
    ): ways("best", lambda row, step: max(filter(None, row.values()))),
    _mistake(
        "mishandles-ties",
        "Your function goes wrong when entries tie for the maximum.",
        "A tie does not change what the largest value is. It counts once.",
        "Mishandles ties",
    ): ways("best", lambda row, step: sum(v for v in row.values() if v == max(row.values()))),
    _mistake(
        "maximum-over-too-much",
        "Your maximum ranges over more than the next state's row.",
        "Find the maximum afresh for each outcome, in its successor's row alone.",
        "Takes the maximum over other rows",
    ): ways(
        "best",
        lambda row, step: max(v for other in step.table.values() for v in other.values()),
        lambda row, step: max(
            max(step.table[o[1]].values()) for o in step.source[step.s][step.a] if not o[3]
        ),
    )
    + [{"leftover": _running_maximum, "lasting": span} for span in ("action", "state", "call")],
    _mistake(
        "maximum-outside-sum",
        "Your function averages over the outcomes first and takes the maximum afterwards.",
        "The next action is chosen after the next state is seen, so each outcome has its own maximum.",
        "Takes the maximum outside the sum",
    ): [{"outside": True}],
    _mistake(
        "maximum-over-own-actions",
        "Your function takes the maximum over a state's own actions, where each action "
        "should keep its entry.",
        "The result has an entry for every action. The only maximum is over the next state's row.",
        "Maximises over the first action",
    ): ways(
        "finish",
        lambda table, new: {s: max(row.values()) for s, row in new.items()},
        lambda table, new: {s: dict.fromkeys(row, max(row.values())) for s, row in new.items()},
    ),
    _mistake(
        "rows-shared",
        "All the states in your result share one row, so each overwrites the others.",
        "Make a new dict for each state. `dict.fromkeys(P, {})` makes only one.",
        "Shares one row between states",
    ): ways("start", _one_row_for_all),
    _mistake(
        "keeps-one-action",
        "Each row of your result has only one action in it.",
        "Check the indentation of the assignment, and that the row is not made anew for each action.",
        "Keeps one action a state",
    ): ways("actions", lambda Q, P, s: list(P[s])[-1:], lambda Q, P, s: list(P[s])[:1]),
    sweep_mistakes.IN_PLACE: [
        {"start": start, "read": lambda table, new: new, "row": _existing, **loops}
        for start in (lambda table, P: table, copied)
        for loops in ({}, _OVER_TABLE)
    ]
    + ways(
        "start", lambda table, P: {s: table[s] for s in P}, lambda table, P: {s: table.get(s, {}) for s in P}
    ),
    sweep_mistakes.FOREIGN_STATES: [
        {"start": copied, "row": _existing},
        {"start": lambda table, P: zeroed(table), "row": _existing},
        {"actions": lambda Q, P, s: Q[s]},
        _OVER_TABLE,
        {"start": copied, **_OVER_TABLE},
        {
            "states": lambda table, P: table,
            "actions": lambda Q, P, s: Q[s],
            "start": lambda table, P: zeroed(table),
        },
    ],
    sweep_mistakes.WRONG_SHAPE: ways(
        "finish",
        lambda table, new: {(s, a): v for s, row in new.items() for a, v in row.items()},
        lambda table, new: {s: list(row.values()) for s, row in new.items()},
        lambda table, new: {s: list(row.values())[-1] for s, row in new.items()},
    ),
    sweep_mistakes.SAME_ACTIONS: ways("best", lambda row, step: max(row[a] for a in step.source[step.s])),
    sweep_mistakes.DICT_ORDER: ways(
        "best", lambda row, step: row[max(zip(row.values(), step.source[step.s_next], strict=True))[1]]
    ),
    targets.STALE_ROW: [
        {"ends": lambda step: False, "lookup": lookup} for lookup in (_empty_as_zero, _absent_as_zero)
    ],
    targets.NEEDS_ROW: [{"eager": True, "lookup": lookup} for lookup in (_empty_as_zero, _absent_as_zero)],
}
