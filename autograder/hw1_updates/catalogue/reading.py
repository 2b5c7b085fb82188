"""Mistakes in which value stands for the future."""

from collections.abc import Callable
from itertools import pairwise
from statistics import fmean, median
from typing import Any

from autograder.hw1_updates.catalogue.update import Call, Part, greedy, refuse
from autograder.hw1_updates.catalogue.ways import (
    Q_SECTION,
    RULES,
    SARSA_SECTION,
    UPDATE,
    Way,
    Ways,
    alone,
    common,
    rare,
)
from autograder.hw1_updates.steps import Q_LEARNING, ROWS, SARSA, TD0
from tdkit.authoring import Mistake


def _values(c: Call) -> list[Any]:
    return list(c.row.values())


def _last_rise(c: Call) -> Any:
    """A search that compares each value with the one before it, not with the best so far."""
    values = _values(c)
    return [values[0], *(value for before, value in pairwise(values) if value > before)][-1]


def _picks(grade: Callable[..., Way], pick: Part, methods: tuple[str, ...] = ROWS) -> list[Way]:
    """With each thing that the wrong pick might itself do to an empty row."""
    return [
        grade(*methods, pick=pick),
        alone(Q_LEARNING, pick=pick, empty=refuse(IndexError)),
        alone(Q_LEARNING, pick=pick, empty=lambda c: 0),
    ]


MISTAKES: Ways = {
    Mistake(
        "max-in-sarsa",
        "Your SARSA update uses the largest next value, as Q-learning does.",
        "SARSA learns about what the robot really does. Which argument says what it does next?",
        SARSA_SECTION,
        "SARSA takes the maximum",
    ): [common(SARSA, pick=lambda c: max(_values(c)))],
    Mistake(
        "repeats-action",
        "Your target looks up the action just taken in the next state's row.",
        "`a` was chosen in `s`. The next state has its own choice to make, and maybe its own actions.",
        SARSA_SECTION,
        "Reads Q[s_next][a]",
    ): [
        common(SARSA, pick=lambda c: c.row[c.a]),
        *_picks(alone, lambda c: c.row[c.a], (Q_LEARNING,)),
        *_picks(rare, lambda c: c.row.get(c.a, 0)),
        *_picks(alone, lambda c: c.row[c.a] if c.a in c.row else max(_values(c))),
        alone(SARSA, pick=lambda c: c.row.get(c.a, c.row[c.a_next])),
    ],
    Mistake(
        "bootstraps-from-own-state",
        "Your target bootstraps from the state that the robot left, not the one that it reached.",
        "The future begins where the step ends. Check each `s` and `s_next` in your target.",
        UPDATE,
        "Bootstraps from s, not s_next",
    ): [
        common(row=lambda c: c.table[c.s]),
        *_picks(rare, lambda c: c.entry),
        alone(Q_LEARNING, pick=lambda c: c.best(c.s)),
        alone(SARSA, pick=lambda c: c.table[c.s].get(c.a_next, 0)),
        alone(end_target=lambda c: c.r + c.gamma * c.entry),
    ],
    Mistake(
        "min-for-max",
        "Your target uses the smallest value in the next row.",
        "Which entry of the next row should stand for the future in this method?",
        Q_SECTION,
        "Takes the minimum",
    ): _picks(rare, lambda c: min(_values(c)))[:2],
    Mistake(
        "blends-next-row",
        "Your target averages or adds up the next row, where it should use one of its entries.",
        "The robot takes one action next. Which one does this method assume?",
        Q_SECTION,
        "Averages or sums the next row",
    ): [
        *_picks(rare, lambda c: fmean(_values(c))),
        *_picks(alone, lambda c: sum(_values(c))),
        *_picks(alone, lambda c: median(_values(c))),
        alone(*ROWS, pick=lambda c: 0.9 * max(_values(c)) + 0.1 * fmean(_values(c))),
        alone(SARSA, pick=lambda c: (max(_values(c)) + c.row[c.a_next]) / 2),
        *_picks(alone, lambda c: max(_values(c)) * _values(c).count(max(_values(c))), (Q_LEARNING,)),
    ],
    Mistake(
        "picks-by-position",
        "Your target goes by where an entry stands in the next row, and so can miss the right one.",
        "A row's order means nothing, and it may have any number of actions. "
        "If you wrote a loop, check where it starts, where it stops and what it keeps.",
        Q_SECTION,
        "Goes by position in the row",
    ): [
        *_picks(alone, lambda c: _values(c)[0]),
        *_picks(alone, lambda c: _values(c)[-1]),
        alone(Q_LEARNING, pick=_last_rise),
        *(
            alone(Q_LEARNING, pick=lambda c, part=part: max(_values(c)[part] or _values(c)))
            for part in (slice(2), slice(3), slice(4), slice(1, None), slice(-1))
        ),
        *(
            alone(Q_LEARNING, pick=lambda c, part=part: max(_values(c)[part]))
            for part in (slice(1, None), slice(-1))
        ),
    ],
    Mistake(
        "excludes-action-taken",
        "Your maximum leaves out the action that was just taken.",
        "The best thing to do next may well be the same action again.",
        Q_SECTION,
        "Leaves the last action out",
    ): _picks(alone, lambda c: max(value for a, value in c.row.items() if a != c.a), (Q_LEARNING,)),
    Mistake(
        "largest-key",
        "Your target uses the value of the action whose name sorts last, not the largest value.",
        "`max` over a dict, or over its items, compares the keys.",
        Q_SECTION,
        "Maximises over action names",
    ): _picks(rare, lambda c: c.row[max(c.row)], (Q_LEARNING,))[:2],
    Mistake(
        "action-as-value",
        "Your target uses an action, or its position, where that action's value belongs.",
        "Going through a dict gives its keys, and an argmax says which action is best, not how good it is.",
        Q_SECTION,
        "Uses an action as a number",
    ): [
        common(Q_LEARNING, pick=lambda c: max(c.row)),
        rare(Q_LEARNING, pick=lambda c: greedy(c.row)),
        rare(Q_LEARNING, pick=lambda c: list(c.row).index(greedy(c.row))),
        alone(SARSA, pick=lambda c: c.a_next),
    ],
    Mistake(
        "row-as-value",
        "Your update does arithmetic on a whole row, where it needs one number from it.",
        "`Q[state]` is a dict. NumPy's functions do not look inside a dict, or inside its `.values()`.",
        Q_SECTION,
        "Uses a row as a number",
    ): [
        rare(*ROWS, pick=lambda c: c.row, empty=lambda c: c.row),
        alone(Q_LEARNING, pick=lambda c: c.row),
        alone(*ROWS, old=lambda c: c.table[c.s]),
    ],
    Mistake(
        "largest-magnitude",
        "Your target picks the next value that is farthest from zero, not the largest.",
        "A big penalty is a bad prospect. Compare the values with their signs.",
        Q_SECTION,
        "Maximises the absolute value",
    ): [
        alone(Q_LEARNING, pick=lambda c: max(_values(c), key=abs)),
        alone(Q_LEARNING, pick=lambda c: max(map(abs, _values(c)))),
    ],
    Mistake(
        "looks-beyond-next-state",
        "Your target can take its value from a state other than the next one.",
        "Only the state that the robot reached says what can happen next.",
        Q_SECTION,
        "Maximises over other states",
    ): [
        *_picks(alone, lambda c: max(c.best(s) for s, row in c.table.items() if row != {}), (TD0, *ROWS)),
        alone(next=lambda c: max(c.next, c.entry)),
    ],
    Mistake(
        "assumes-same-actions",
        "Your target assumes that the next state has the same actions as this one, or is ranked like it.",
        "States differ in their actions. Let the next row itself tell you what it holds.",
        Q_SECTION,
        "Uses this state's actions in the next",
    ): [
        *_picks(alone, lambda c: max(c.row[a] for a in c.table[c.s]), (Q_LEARNING,)),
        *_picks(alone, lambda c: max(c.row.get(a, 0) for a in c.table[c.s]), (Q_LEARNING,)),
        *_picks(alone, lambda c: c.row[greedy(c.table[c.s])], (Q_LEARNING,)),
    ],
    Mistake(
        "assumes-numbered-actions",
        "Your target assumes that the actions are numbered 0, 1, 2 and so on.",
        "A row is a dict, and its keys can be any strings, ints or tuples.",
        RULES,
        "Takes actions for positions",
    ): [
        *_picks(alone, lambda c: max(c.row[a] for a in range(len(c.row))), (Q_LEARNING,))[:2],
        alone(Q_LEARNING, pick=lambda c: c.row[list(c.row).index(greedy(c.row))]),
        alone(SARSA, pick=lambda c: _values(c)[c.a_next]),
    ],
}
