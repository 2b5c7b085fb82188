"""Mistakes in which entry is updated, and in what else happens to the table."""

from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import Any

from autograder.hw1_updates.catalogue.update import Call, Part, greedy, refuse
from autograder.hw1_updates.catalogue.ways import (
    Q_SECTION,
    RULES,
    UPDATE,
    Way,
    Ways,
    alone,
    common,
    each_branch,
    on_branch,
    rare,
)
from autograder.hw1_updates.steps import Q_LEARNING, ROWS, SARSA, TD0
from tdkit.authoring import Mistake


def _at(methods: tuple[str, ...], place: Part) -> list[Way]:
    """The update written to another place, starting from the right entry or from the one there."""

    def write(c: Call) -> None:
        c.put(*place(c), c.new)

    parts = [{"write": write}, {"write": write, "old": lambda c: c.get(*place(c))}]
    return [alone(*methods, **way) for both in parts for way in (both, on_branch(False, **both))]


def _swap_states(c: Call) -> None:
    c.s, c.s_next = c.s_next, c.s


def _fill_row(c: Call) -> None:
    c.table[c.s] = dict.fromkeys(c.table[c.s], c.new)


def _disturb(c: Call, states: Any) -> None:
    """Changes every other entry of these states. Recognising a mistake does not go by how much."""
    for state in states:
        for action in [None] if c.method == TD0 else c.table[state]:
            if (state, action) != (c.s, c.a):
                c.put(state, action, 0.99 * c.get(state, action))


def _update_next_too(c: Call) -> None:
    c.put(c.s_next, greedy(c.row) if c.method == Q_LEARNING else c.a_next, c.next + c.alpha * c.error)


def _take_from_row(c: Call) -> None:
    del c.row[c.a_next if c.method == SARSA else greedy(c.row)]


def _in_the_loop(values: Callable[[Any], Iterable[Any]]) -> Part:
    def move(c: Call) -> Any:
        entry = c.old
        for value in values(c.row.values()):
            entry += c.alpha * (c.r + c.gamma * value - entry)
        return entry

    return move


MISTAKES: Ways = {
    Mistake(
        "wrong-old-estimate",
        "Your update takes its old estimate from an entry other than the one being updated.",
        "The error compares the target with the very entry that you are about to move.",
        UPDATE,
        "Compares with the wrong entry",
    ): [
        *each_branch(alone(*ROWS, error=lambda c: c.target - c.best(c.s))),
        alone(*ROWS, old=lambda c: c.best(c.s)),
        alone(error=lambda c: c.target - c.next),
        alone(**on_branch(False, error=lambda c: c.target - c.next)),
        alone(**on_branch(False, old=lambda c: c.next)),
        alone(**on_branch(False, move=lambda c: c.next + c.alpha * c.error)),
        alone(**on_branch(False, error=lambda c: c.r + c.gamma * c.old - c.next)),
        alone(TD0, SARSA, error=lambda c: c.target - c.get(c.s_next, c.a_next)),
        alone(TD0, SARSA, old=lambda c: c.get(c.s_next, c.a_next)),
        alone(TD0, SARSA, move=lambda c: c.get(c.s_next, c.a_next) + c.alpha * c.error),
        alone(TD0, error=lambda c: c.target - c.table.get(c.s_next, 0)),
        alone(SARSA, error=lambda c: c.target - c.get(c.s, c.a_next)),
    ],
    Mistake(
        "updates-wrong-entry",
        "Your update is aimed at the wrong entry of the table.",
        "A step is evidence about where it began: the state that was left, and the action taken there. "
        "Check the keys that you write to, and that no loop has reused their names.",
        UPDATE,
        "Updates the wrong entry",
    ): [
        *_at((TD0, *ROWS), lambda c: (c.s_next, c.a)),
        *_at((SARSA,), lambda c: (c.s_next, c.a_next)),
        *_at((SARSA,), lambda c: (c.s, c.a_next)),
        *_at(ROWS, lambda c: (c.s, greedy(c.table[c.s]))),
        *_at((Q_LEARNING,), lambda c: (c.s_next, greedy(c.table[c.s_next]))),
        *_at((Q_LEARNING,), lambda c: (c.s, greedy(c.table[c.s_next]))),
        *_at((Q_LEARNING,), lambda c: (c.s, [c.a, *c.table.get(c.s_next, ())][-1])),
        *each_branch(alone(TD0, before=_swap_states)),
        alone(*ROWS, write=lambda c: c.table.update({(c.s, c.a): c.new})),
    ],
    Mistake(
        "replaces-row",
        "Your update replaces the state's whole row, and the other actions are lost.",
        "`Q[s]` holds every action of the state. Only one of its entries should change.",
        RULES,
        "Replaces the whole row",
    ): [
        rare(*ROWS, write=lambda c: c.table.update({c.s: {c.a: c.new}})),
        rare(*ROWS, write=lambda c: c.table.update({c.s: c.new})),
    ],
    Mistake(
        "changes-other-entries",
        "Your update also changes entries that it should only read, or not touch at all.",
        "One step is evidence about one entry. Look for a second assignment, a loop or a `pop`.",
        RULES,
        "Changes other entries",
    ): [
        rare(*ROWS, write=_fill_row),
        alone(after=lambda c: _disturb(c, c.table)),
        alone(after=lambda c: _disturb(c, c.table.keys() & {c.s_next})),
        alone(**on_branch(False, after=lambda c: _disturb(c, [c.s_next]))),
        alone(**on_branch(False, after=_update_next_too)),
        alone(*ROWS, **on_branch(False, after=_take_from_row)),
        alone(TD0, row=lambda c: c.table.pop(c.s_next)),
        alone(
            TD0,
            row=lambda c: c.put(c.s_next, None, c.gamma * c.table[c.s_next]) or c.table[c.s_next],
            target=lambda c: c.r + c.next,
        ),
    ],
    Mistake(
        "returns-instead-of-updating",
        "Your function returns its result, and leaves the table that it was given as it was.",
        "The caller ignores what you return. Assign to the entry in that very dict, not in a copy.",
        RULES,
        "Returns in place of updating",
    ): [common(write=lambda c: None, result=lambda c: c.new)],
    Mistake(
        "no-update",
        "Your function leaves the table as it was.",
        "Changing a local variable, a global table, or a copy of the table or of a row does not change "
        "the caller's dict.",
        RULES,
        "Changes nothing",
    ): [common(write=lambda c: None), alone(Q_LEARNING, skip=lambda c: True, empty=lambda c: 0)],
    Mistake(
        "updates-only-on-terminal",
        "Your function changes the table only on terminal steps.",
        "TD learning updates after every step. Check which lines are indented under your `if`.",
        UPDATE,
        "Updates only at the end",
    ): [
        rare(skip=lambda c: not c.terminal),
        alone(Q_LEARNING, skip=lambda c: not c.terminal, empty=lambda c: 0),
    ],
    Mistake(
        "updates-only-greedy",
        "Your update learns only when the action taken has the largest entry of its row.",
        "An action that looks bad can prove itself only if its entry is updated when it is tried.",
        Q_SECTION,
        "Skips exploratory actions",
    ): each_branch(alone(*ROWS, skip=lambda c: c.old < c.best(c.s)))[:2],
    Mistake(
        "updates-once-per-action",
        "Your function updates the entry once for each action of the next row.",
        "One step gives one update. Check which lines are indented under your `for`.",
        Q_SECTION,
        "Updates inside the loop",
    ): [
        alone(Q_LEARNING, empty=empty, **on_branch(False, move=_in_the_loop(values)))
        for values in (iter, lambda row: accumulate(row, max))
        for empty in (refuse(ValueError), lambda c: 0)
    ],
    Mistake(
        "missing-key",
        "Your function looks up a key that the table does not have, even on the simplest step.",
        "`V` is indexed by a state. `Q` is indexed by a state, and then, in brackets of its own, by an "
        "action. A name in quotes is a string, not your variable.",
        RULES,
        "Indexes the table wrongly",
    ): [
        alone(check=refuse(KeyError)),
        alone(check=refuse(KeyError, lambda c: not c.terminal)),
        alone(Q_LEARNING, old=refuse(KeyError)),
    ],
}
