"""The TD target, which both operators and TD(0) form, and the mistakes that can be made in it."""

from typing import Any, NamedTuple

from autograder.hw2_convergence import sections
from autograder.hw2_convergence.catalogues import shared
from autograder.hw2_convergence.catalogues.shared import Ways, same, ways
from tdkit.authoring import Function, Mistake


class Step(NamedTuple):
    table: dict[Any, Any]
    s: Any
    a: Any
    r: float
    s_next: Any
    terminal: bool
    source: Any
    """The model, or the list of transitions."""
    kept: list[float]
    """Next values that a variable may still hold from earlier steps."""
    policy: Any = None


def build_target(
    *,
    discount: Function = same,
    ends: Function = lambda step: step.terminal,
    lookup: Function = lambda step: step.table[step.s_next],
    best: Function = lambda row, step: max(row.values()),
    eager: bool = False,
    leftover: Function | None = None,
    on_end: Function = same,
    reward: Function = same,
    now: Function = lambda r, gamma: r,
    later: Function = lambda value, gamma: gamma * value,
    final: Function = lambda r, gamma: r,
) -> Function:
    """Gives the target in two pieces: what is earned now, and what follows.

    `leftover(kept, step)` picks the next value from those met so far, this step's being the last.
    """

    def following(step: Step) -> Any:
        found = lookup(step)
        return best(found, step) if isinstance(found, dict) else found

    def target(step: Step, gamma: float) -> tuple[float, float]:
        gamma = discount(gamma)
        if eager:
            following(step)
        if step.terminal:
            on_end(step)
        if leftover:
            step.kept.extend([] if ends(step) else [following(step)])
            return now(reward(step.r), gamma), later(leftover(step.kept, step), gamma)
        if ends(step):
            return final(reward(step.r), gamma), 0
        return now(reward(step.r), gamma), later(following(step), gamma)

    return target


def or_zero(step: Step) -> Any:
    return step.table.get(step.s_next) or 0


def blank(step: Step) -> Any:
    """What a student would put in the table for a terminal state."""
    return {} if isinstance(next(iter(step.table.values())), dict) else 0


def last_kept(kept: list[float], step: Step) -> float:
    return kept[-1] if kept else 0


def _mistake(name: str, title: str, hint: str, label: str, section: str = sections.MODELS) -> Mistake:
    return Mistake(name, title, hint, section, label)


STALE_ROW = _mistake(
    "stale-terminal-row",
    "Your function bootstraps past the end of the episode: it uses a terminal state's stale value.",
    "Nothing follows a terminal step, whatever the table holds there. Go by the step's own flag.",
    "Uses the stale terminal value",
)
NEEDS_ROW = _mistake(
    "needs-terminal-row",
    "Your function looks up the next state even on a terminal step, and fails when there is nothing there.",
    "Test the flag before you look. Multiplying by 0 afterwards is too late.",
    "Needs the terminal state's entry",
)
DROPS_FINAL_REWARD = _mistake(
    "drops-terminal-reward",
    "Your function loses the reward of a terminal step.",
    "A terminal step has no continuation, but it still pays its reward.",
    "Drops the terminal reward",
)
TERMINAL_BY_STATE = _mistake(
    "terminal-by-state",
    "Your function treats a state as terminal everywhere once some step into it is terminal.",
    "The flag belongs to one step. Another step into the same state may carry on.",
    "Decides terminal by the state",
)
WRITES_TERMINAL = _mistake(
    "writes-terminal-entry",
    "Your function writes to the terminal state's entry in the table that it was given, or adds one.",
    "Leave the terminal state out of the target, and leave its entry, or the lack of one, alone.",
    "Writes the terminal state's entry",
)
FLAG_INVERTED = _mistake(
    "terminal-test-inverted",
    "Your function has the terminal test the wrong way round: it bootstraps only when the episode has ended.",
    "When `terminal` is true, nothing follows.",
    "Inverts the terminal test",
)
LEFTOVER = _mistake(
    "leftover-next-value",
    "On a terminal step, your function adds the next value that was left over from an earlier step.",
    "A variable that is set only when the step is not terminal keeps its old value. Set it in both cases.",
    "Reuses an earlier step's next value",
)
SELF_LOOP = _mistake(
    "mishandles-self-loop",
    "Your function goes wrong when a step leads back to the same state.",
    "Staying put is an ordinary step, and does not end the episode. Form the target before you write.",
    "Mishandles a self-loop",
)

MISTAKES: Ways = {
    **shared.DISCOUNTS,
    STALE_ROW: [{"ends": lambda step: False}, {"ends": lambda step: False, "lookup": or_zero}],
    LEFTOVER: ways("leftover", last_kept),
    NEEDS_ROW: [{"eager": True}],
    WRITES_TERMINAL: ways(
        "on_end",
        lambda step: step.table.update({step.s_next: blank(step)}),
        lambda step: step.s_next in step.table and step.table.update({step.s_next: blank(step)}),
        lambda step: step.table.setdefault(step.s_next, blank(step)),
    ),
    DROPS_FINAL_REWARD: ways("final", lambda r, gamma: 0),
    FLAG_INVERTED: [
        {"ends": lambda step: not step.terminal},
        {"ends": lambda step: not step.terminal, "lookup": or_zero},
    ],
    _mistake(
        "never-bootstraps",
        "Your target is the reward alone on every step, with nothing for the next state.",
        "Unless the episode has ended, the next state has a value too.",
        "Never bootstraps",
        sections.POLICY_OPERATOR,
    ): ways("ends", lambda step: True),
    SELF_LOOP: ways("ends", lambda step: step.terminal or step.s_next == step.s),
    _mistake(
        "bootstraps-from-own-state",
        "Your target uses the value of the state that is being left, not that of the next state.",
        "Look at which state you use as the key inside the target.",
        "Bootstraps from s, not s_next",
        sections.POLICY_OPERATOR,
    ): ways("lookup", lambda step: step.table[step.s]),
    _mistake(
        "discounts-reward",
        "Your target discounts the reward.",
        "The reward arrives now. Only what comes after it is multiplied by $\\gamma$.",
        "Discounts the reward",
        sections.POLICY_OPERATOR,
    ): [
        {"now": lambda r, gamma: gamma * r},
        {"final": lambda r, gamma: gamma * r},
        {"now": lambda r, gamma: gamma * r, "final": lambda r, gamma: gamma * r},
        {"now": lambda r, gamma: gamma * r, "later": lambda value, gamma: value},
        {
            "now": lambda r, gamma: gamma * r,
            "later": lambda value, gamma: value,
            "final": lambda r, gamma: gamma * r,
        },
    ],
    _mistake(
        "drops-reward",
        "Your target leaves out the reward of an ordinary step.",
        "A target has two parts: what this step pays, and what the next state is worth.",
        "Drops the reward",
        sections.POLICY_OPERATOR,
    ): [{"now": lambda r, gamma: 0}, {"reward": lambda r: 0}],
    _mistake(
        "garbles-target",
        "Your target combines the reward, gamma and the next value with a wrong sign or operation.",
        "Compare your target with the formula, one symbol at a time.",
        "Garbles the target",
        sections.POLICY_OPERATOR,
    ): [
        *ways("later", lambda value, gamma: -1 * gamma * value, lambda value, gamma: gamma + value),
        {"reward": lambda r: -1 * r},
        {"now": lambda r, gamma: (1 - gamma) * r},
    ],
    shared.SKIPS_ZERO_REWARD: ways("ends", lambda step: step.terminal or not step.r),
    shared.ODD_KEYS: ways("ends", lambda step: step.terminal or not step.s_next),
    shared.CLIPS: ways("reward", shared.clipped(1)),
    shared.LOSES_SIGN: ways("reward", abs, lambda r: max(r, 0)),
}
