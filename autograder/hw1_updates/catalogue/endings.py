"""Mistakes in telling whether the episode has ended, and in what to do when it has."""

from collections.abc import Callable
from typing import Any

from autograder.hw1_updates.catalogue.update import Call, refuse
from autograder.hw1_updates.catalogue.ways import (
    Q_SECTION,
    TERMINAL_STATES,
    UPDATE,
    Way,
    Ways,
    alone,
    common,
    on_branch,
    rare,
)
from autograder.hw1_updates.steps import Q_LEARNING, SARSA, TD0
from tdkit.authoring import Mistake


def _never(c: Call) -> bool:
    return False


def _zero(c: Call) -> int:
    return 0


def _copes(grade: Callable[..., Way], **parts: Any) -> list[Way]:
    """A reader of terminal rows that survives every gap in them, as with `.get` and defaults."""
    return [
        grade(TD0, guards=("absent",), **parts),
        grade(Q_LEARNING, guards=("absent", "empty"), **parts),
        grade(SARSA, guards=("absent", "unknown action"), **parts),
    ]


def _trips(grade: Callable[..., Way], lesser: Callable[..., Way], **parts: Any) -> list[Way]:
    """A reader of terminal rows that raises on some gap: each set of guards that leaves one open."""
    return [
        grade(guards=(), **parts),
        grade(Q_LEARNING, guards=("empty",), **parts),
        lesser(Q_LEARNING, guards=("absent",), **parts),
        grade(SARSA, guards=("no action",), **parts),
        lesser(SARSA, guards=("unknown action",), **parts),
        *(
            lesser(SARSA, guards=guards, **parts)
            for guards in (
                ("absent",),
                ("empty",),
                ("absent", "empty"),
                ("no action", "absent"),
                ("no action", "empty"),
                ("no action", "absent", "empty"),
                ("no action", "unknown action"),
            )
        ),
    ]


def _either(grade: Callable[..., Way], **parts: Any) -> list[Way]:
    return [grade(guards=(), **parts), *_copes(grade, **parts)]


def _clear(c: Call) -> None:
    """Zeroes what is there."""
    if c.s_next in c.table:
        c.table[c.s_next] = 0 if c.method == TD0 else dict.fromkeys(c.table[c.s_next], 0)


def _create(c: Call) -> Any:
    return c.table.setdefault(c.s_next, 0 if c.method == TD0 else {})


def _create_with_action(c: Call) -> None:
    _create(c).setdefault(c.a_next, 0)


def _create_and_clear(c: Call) -> None:
    _create(c)
    _clear(c)


def _clear_next_action(c: Call) -> None:
    _create(c)[c.a_next] = 0


def _terminal_update(c: Call) -> None:
    """The terminal branch of an answer that then runs on into the other, for want of a `return`."""
    c.put(c.s, c.a, c.entry + c.alpha * (c.r - c.entry))


def _refuse_after_writing(c: Call) -> None:
    c.put(c.s, c.a, c.entry + 1)
    raise ValueError


MISTAKES: Ways = {
    Mistake(
        "stale-terminal-row",
        "Your update bootstraps past the end of the episode.",
        "After a terminal step no reward can follow, whatever the table holds for that state. "
        "Only the `terminal` argument can tell you that the episode has ended.",
        TERMINAL_STATES,
        "Uses the stale terminal row",
    ): [
        *_trips(common, rare, ended=_never),
        *_copes(common, ended=_never),
        *_either(alone, eager=True, end_target=lambda c: c.r + c.next),
        *_either(alone, eager=True, end_target=lambda c: c.next),
        *_either(alone, eager=True, end_target=lambda c: c.gamma * c.next),
        *_either(alone, eager=True, end_target=lambda c: c.r + c.gamma * max(c.next, 0)),
        *_either(alone, ended=_never, **on_branch(True, before=_terminal_update)),
        *_either(alone, ended=lambda c: c.terminal and c.r > 0),
        *_either(alone, ended=lambda c: c.terminal and c.r != 0)[:1],
        *_either(alone, ended=lambda c: c.terminal and c.r < 0),
    ],
    Mistake(
        "reads-terminal-row",
        "On a terminal step your update goes wrong if the table has nothing to read for what comes next.",
        "Python does a look-up even if you then ignore the result or multiply it by zero. "
        "Decide whether the step is terminal before you touch the next state.",
        TERMINAL_STATES,
        "Reads the terminal row before testing",
    ): _trips(common, rare, eager=True),
    Mistake(
        "inverted-terminal-test",
        "Your update has the terminal test backwards: it bootstraps only when the episode has ended.",
        "`terminal` is true on the last step of an episode. Which of your two targets belongs to that step?",
        TERMINAL_STATES,
        "Terminal test backwards",
    ): [
        *_either(rare, ended=lambda c: not c.terminal),
        rare(Q_LEARNING, ended=lambda c: not c.terminal, eager=True),
        *_copes(alone, ended=lambda c: not c.terminal, eager=True)[1:2],
    ],
    Mistake(
        "terminal-by-name",
        "Your update takes the state called 'exit' to be terminal, whatever `terminal` says.",
        "In another task any state may end the episode, and one called 'exit' may not.",
        TERMINAL_STATES,
        "Goes by the state's name",
    ): [
        *_either(alone, ended=lambda c: c.s_next == "exit"),
        alone(ended=lambda c: c.terminal or c.s_next == "exit"),
    ],
    Mistake(
        "terminal-by-reward",
        "Your update takes a positive reward to mean that the episode has ended.",
        "Rewards of either sign can come on any step. Only `terminal` says which step is the last.",
        TERMINAL_STATES,
        "Goes by the reward's sign",
    ): [*_either(alone, ended=lambda c: c.r > 0), alone(ended=lambda c: c.terminal or c.r > 0)],
    Mistake(
        "bitwise-not",
        "Your update multiplies the next value by -1, or by -2 on a terminal step, as `~terminal` does.",
        "On a Python bool, `~` flips the bits of an int. It is not the logical `not`.",
        TERMINAL_STATES,
        "Uses ~ for not",
    ): _either(alone, ended=_never, next=lambda c: c.next * ~int(c.terminal)),
    Mistake(
        "never-bootstraps",
        "Your target is the reward alone, even when the episode goes on.",
        "The reward covers one step. What stands for all the steps after it?",
        UPDATE,
        "Leaves out the next value",
    ): [common(ended=lambda c: True), rare(Q_LEARNING, target=lambda c: c.r)],
    Mistake(
        "drops-terminal-reward",
        "Your update leaves out the reward on a terminal step.",
        "What comes after the end is worth nothing, but the reward for the last step was really earned.",
        TERMINAL_STATES,
        "Drops the last reward",
    ): [common(end_target=_zero)],
    Mistake(
        "skips-terminal-update",
        "Your update leaves the entry as it was on a terminal step.",
        "The state that the robot left is not terminal, and this is its one chance to learn the last reward.",
        TERMINAL_STATES,
        "Skips terminal steps",
    ): [common(skip=lambda c: c.terminal)],
    Mistake(
        "overwrites-on-terminal",
        "On a terminal step your update sets the entry to the reward, in place of moving it toward it.",
        "A terminal step changes the target and nothing else. The last reward may be lucky too.",
        TERMINAL_STATES,
        "No step size on terminal steps",
    ): [common(**on_branch(True, move=lambda c: c.target))],
    Mistake(
        "zeroes-entry-on-terminal",
        "On a terminal step your update sets the entry to 0.",
        "It is the next state that has no future. The state just left earned a reward on the way there.",
        TERMINAL_STATES,
        "Zeroes the state just left",
    ): [rare(**on_branch(True, finish=_zero))],
    Mistake(
        "changes-terminal-row",
        "Your update changes what the table holds for the terminal state.",
        "Leave that state out of your target, and leave it as it is in the table.",
        TERMINAL_STATES,
        "Overwrites the terminal row",
    ): [
        common(**on_branch(True, after=_create_and_clear)),
        rare(**on_branch(True, after=_clear)),
        alone(SARSA, **on_branch(True, after=_clear_next_action)),
        alone(SARSA, after=lambda c: c.terminal and c.a_next in c.table.get(c.s_next, ()) and _clear(c)),
    ],
    Mistake(
        "adds-key",
        "Your update adds a key to the table.",
        "`setdefault`, and assigning to a missing key, both change the caller's table. "
        "A terminal state needs no entry.",
        TERMINAL_STATES,
        "Adds a key",
    ): [
        common(before=_create),
        rare(SARSA, before=_create_with_action),
        alone(SARSA, before=lambda c: c.a_next is None or _create_with_action(c)),
        alone(Q_LEARNING, SARSA, before=lambda c: c.terminal and (_create(c) or _create_with_action(c))),
        alone(after=lambda c: c.table.update(notes=c.table[c.s])),
        alone(Q_LEARNING, SARSA, after=lambda c: c.put(c.s, "notes", 1)),
    ],
    Mistake(
        "accepts-empty-row",
        "Your update can let an empty next row pass with no error, though the episode has not ended.",
        "A default, or a loop that never runs, hides a broken table. "
        "This case must `raise` a `ValueError`, not print or return one.",
        Q_SECTION,
        "Accepts an empty row",
    ): [
        common(Q_LEARNING, empty=_zero),
        alone(Q_LEARNING, ended=lambda c: c.terminal or c.gamma == 0),
    ],
    Mistake(
        "wrong-error-on-empty-row",
        "On an empty next row your update raises an error other than ValueError.",
        "Callers catch errors by their kind. See which one `max([])` raises.",
        Q_SECTION,
        "Wrong error on an empty row",
    ): [common(Q_LEARNING, empty=refuse(IndexError))],
    Mistake(
        "writes-before-raising",
        "On an empty next row your update changes the table before it raises ValueError.",
        "Work out the whole target first, so that a failure leaves the table as it was.",
        Q_SECTION,
        "Changes the table, then raises",
    ): [rare(Q_LEARNING, empty=_refuse_after_writing)],
}
