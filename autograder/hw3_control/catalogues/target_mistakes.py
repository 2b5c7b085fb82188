"""Mistakes in the target of an ordinary step."""

from autograder.hw3_control.catalogues.recipe import Ways, best_action, ways
from autograder.hw3_control.sections import ENVIRONMENT, Q_LEARNING
from tdkit.authoring import Mistake

THE_TARGET = "The target is this step's reward, in full, plus the discounted value of what comes next."
NO_DISCOUNT = Mistake(
    "no-discount", "Your target leaves out the discount.", THE_TARGET, Q_LEARNING, "Leaves out gamma"
)
WORST_NEXT_VALUE = Mistake(
    "worst-next-value",
    "Your target uses the smallest value in the next row.",
    "Q-learning values the next state by its best action.",
    Q_LEARNING,
    "Uses the minimum",
)

IN_THE_TARGET: Ways = {
    NO_DISCOUNT: ways("target", "r + ahead"),
    Mistake(
        "discounts-the-reward",
        "Your target multiplies the step's own reward by gamma.",
        THE_TARGET,
        Q_LEARNING,
        "Discounts the reward",
    ): [
        *ways("target", "gamma * (r + ahead)", "gamma * r + ahead"),
        {"target": "gamma * (r + ahead)", "final_target": "gamma * r"},
        {"target": "gamma * r + ahead", "final_target": "gamma * r"},
        {"final_target": "gamma * r"},
    ],
    Mistake(
        "discount-compounds",
        "Your target raises gamma to a power.",
        "The next value is always just one step away, however long the episode has run.",
        Q_LEARNING,
        "Uses a power of gamma",
    ): ways("target", *(f"r + gamma ** {power} * ahead" for power in ("t", "(t + 1)", "2"))),
    Mistake(
        "fixed-discount",
        "Your target uses a fixed number in place of `gamma`.",
        "Use the arguments: the tests pass other values than the worked example's.",
        Q_LEARNING,
        "Bakes in gamma",
    ): ways("target", *(f"r + {gamma} * ahead" for gamma in (0.9, 0.95, 0.99))),
    Mistake(
        "subtracts-continuation",
        "Your target subtracts the discounted next value.",
        THE_TARGET,
        Q_LEARNING,
        "Wrong sign in the target",
    ): ways("target", "r - gamma * ahead"),
    Mistake(
        "drops-the-reward",
        "Your target leaves out the reward when it bootstraps.",
        THE_TARGET,
        Q_LEARNING,
        "Leaves out the reward",
    ): [{"target": "gamma * ahead"}, {"target": "gamma * ahead", "final_target": "0"}],
    Mistake(
        "total-as-reward",
        "Your target uses the episode's total so far in place of this step's reward.",
        THE_TARGET,
        Q_LEARNING,
        "Learns from the running total",
    ): ways("reward", lambda r, total: total),
    Mistake(
        "clips",
        "Your update clips the reward or the TD error to between -1 and 1.",
        "Use both as they are, however large.",
        Q_LEARNING,
        "Clips rewards or errors",
    ): [
        {"reward": lambda r, total: max(-1, min(1, r))},
        {"move": "old + alpha * max(-1, min(1, target - old))"},
    ],
    Mistake(
        "reads-current-row",
        "Your target reads the row of the state that the step left, not of the one that it reached.",
        "The continuation is the value of where the robot is now.",
        Q_LEARNING,
        "Bootstraps from the wrong state",
    ): ways("reads", lambda step: step.s),
    Mistake(
        "same-action-in-target",
        "Your target reads the next row at the action just taken.",
        "That action belongs to the state that the step left. The next state may not even have it.",
        Q_LEARNING,
        "Reuses the action in the target",
    ): ways("ahead", lambda row, a, a_next: row[a], lambda row, a, a_next: row.get(a, 0)),
    Mistake(
        "averages-next-row",
        "Your target averages or adds up the next row.",
        "The continuation is one entry of the next row.",
        Q_LEARNING,
        "Averages the next row",
    ): ways(
        "ahead", lambda row, a, a_next: sum(row.values()) / len(row), lambda row, a, a_next: sum(row.values())
    ),
    Mistake(
        "frozen-targets",
        "Your targets are read from the table as it was at the start, without the updates made since.",
        "Each update should see all those before it. Work on `Q` itself.",
        Q_LEARNING,
        "Bootstraps from an old copy",
    ): ways("frozen_targets", True),
}

ACTIONS_AS_POSITIONS = Mistake(
    "actions-as-positions",
    "Your function assumes that a row's actions are 0 to n - 1, in order.",
    "A row is a dict, and its keys may be strings or any ints. A position in it is not an action.",
    ENVIRONMENT,
    "Assumes actions 0 to n - 1",
)

IN_THE_MAXIMUM: Ways = {
    WORST_NEXT_VALUE: ways("ahead", lambda row, a, a_next: min(row.values())),
    Mistake(
        "max-over-keys",
        "Your target picks by the next row's actions, or uses an action as if it were a value.",
        "`max(row)` compares a dict's keys, and an argmax gives an action. The target needs the largest "
        "value.",
        Q_LEARNING,
        "Takes the maximum of the keys",
    ): ways(
        "ahead",
        lambda row, a, a_next: max(row),
        lambda row, a, a_next: row[max(row)],
        lambda row, a, a_next: best_action(row),
        lambda row, a, a_next: list(row).index(best_action(row)),
    ),
    Mistake(
        "row-as-number",
        "Your target does arithmetic on the whole next row.",
        "NumPy's `max` does not look inside a dict. Python's own `max` can go through its values.",
        Q_LEARNING,
        "Uses the row as a number",
    ): ways("ahead", lambda row, a, a_next: row),
    Mistake(
        "max-floored-at-zero",
        "Your maximum is never below 0, even when every next value is negative.",
        "A running maximum that starts at 0 has invented an entry.",
        Q_LEARNING,
        "Maximum starts at 0",
    ): ways("ahead", lambda row, a, a_next: max(0, *row.values())),
    Mistake(
        "not-the-largest-value",
        "Your target takes the first or last entry of the next row, or the one furthest from 0.",
        "Q-learning values the next state by its largest entry, wherever that is.",
        Q_LEARNING,
        "Misses the largest next value",
    ): ways(
        "ahead",
        lambda row, a, a_next: next(iter(row.values())),
        lambda row, a, a_next: next(reversed(row.values())),
        lambda row, a, a_next: max(row.values(), key=abs),
    ),
    ACTIONS_AS_POSITIONS: ways(
        "ahead",
        lambda row, a, a_next: max(row[position] for position in range(len(row))),
        lambda row, a, a_next: row[list(row).index(best_action(row))],
    ),
}
