"""Mistakes in `epsilon_greedy`. Each part says what chances the actions get, not how they are drawn."""

import math
from collections.abc import Callable
from typing import Any

from scripted import Row

from autograder.hw3_control.catalogues import shares
from autograder.hw3_control.catalogues.recipe import Ways, ways
from autograder.hw3_control.catalogues.shares import evenly
from autograder.hw3_control.frequencies import best_actions
from autograder.hw3_control.sections import EXPLORING
from tdkit.authoring import Mistake

THE_COIN = "One uniform draw from `rng`, compared with `epsilon`, decides whether to explore."
ALL_ACTIONS = "Exploring gives every action of the row the same chance, the best one included."
THE_BEST = "A greedy action is a key whose value equals the largest, whatever the keys and the signs."
THE_TIES = "Collect every action whose value equals the largest, then draw one of them evenly."
A_KEY = "Return one of the row's keys. They may be strings or any ints, in any order."

EXPLORES_ONLY_OTHERS = Mistake(
    "explores-only-others",
    "When you explore, you leave out the best action.",
    ALL_ACTIONS,
    EXPLORING,
    "Explores only among the others",
)
EPSILON_REVERSED = Mistake(
    "epsilon-reversed",
    "You explore with probability 1 - epsilon, and act greedily with probability epsilon.",
    "With $\\varepsilon = 0$ the robot should never explore.",
    EXPLORING,
    "Reverses epsilon",
)
WRONG_SHARES = Mistake(
    "wrong-shares",
    "With epsilon between 0 and 1, your actions do not get the probabilities of epsilon-greedy.",
    "Every action gets $\\varepsilon / n$, and the best ones split $1 - \\varepsilon$ on top of that.",
    EXPLORING,
    "Wrong probabilities",
)
OTHER_RANDOMNESS = Mistake(
    "other-randomness",
    "Some of your randomness does not come from `rng`.",
    "Draw everything from the generator that you are given, so that a run can be repeated.",
    EXPLORING,
    "Does not use rng",
)


def _either_branch(told_as: Callable[[Row, Any], Any]) -> list[dict[str, Any]]:
    return [{"explored_as": told_as, "greedy_as": told_as}, {"explored_as": told_as}, {"greedy_as": told_as}]


IN_A_POLICY: Ways = {
    Mistake(
        "first-index-ties",
        "When actions tie for the best, you always pick the first of them.",
        "`max` and `argmax` stop at the first. " + THE_TIES,
        EXPLORING,
        "Ties go to the first action",
    ): ways("ties", lambda tied: evenly(tied[:1])),
    Mistake(
        "last-index-ties",
        "When actions tie for the best, you always pick the last of them.",
        THE_TIES,
        EXPLORING,
        "Ties go to the last action",
    ): ways("ties", lambda tied: evenly(tied[-1:])),
    Mistake(
        "uneven-ties",
        "Actions that tie for the best do not get equal chances.",
        THE_TIES,
        EXPLORING,
        "Breaks ties unevenly",
    ): ways(
        "ties",
        shares.coin_at_each_tie,
        lambda tied: evenly(tied[:2]),
        lambda tied: evenly(tied[:-1] or tied),
        lambda tied: evenly(tied[:1] + tied[-1:]),
    ),
    EXPLORES_ONLY_OTHERS: [{"whole": shares.rescaled(lambda epsilon, n, tied: (1 - epsilon) / tied)}]
    + ways(
        "explores",
        lambda values: shares.others(values, best_actions(values)),
        lambda values: shares.others(values, best_actions(values)[:1]),
        # Leaving out one tied action, drawn evenly, takes a share from each of them.
        lambda values: shares.in_proportion(
            [pair for best in best_actions(values) for pair in shares.others(values, [best]).items()]
        ),
    ),
    Mistake(
        "exploring-misses-an-action",
        "When you explore, some action can never be picked.",
        "`rng.integers(n)` gives 0 to $n - 1$ already. " + ALL_ACTIONS,
        EXPLORING,
        "Exploring misses an action",
    ): ways(
        "explores",
        lambda values: shares.others(values, list(values)[-1:]),
        lambda values: shares.others(values, list(values)[:1]),
        lambda values: evenly(list(values)[:1]),
        lambda values: evenly(list(values)[:2]),
    ),
    Mistake(
        "explores-by-value",
        "When you explore, the actions' values decide their chances.",
        ALL_ACTIONS,
        EXPLORING,
        "Weights exploring by value",
    ): [
        {"explores": shares.softmax, "rate": lambda epsilon, n: epsilon},
        {"whole": lambda values, epsilon: shares.softmax(values)},
    ],
    EPSILON_REVERSED: ways("rate", lambda epsilon, n: 1 - epsilon),
    Mistake(
        "never-explores", "You never explore, whatever epsilon is.", THE_COIN, EXPLORING, "Never explores"
    ): ways("rate", lambda epsilon, n: 0),
    Mistake(
        "always-explores",
        "You pick among all the actions every time, even when you should be greedy.",
        THE_COIN,
        EXPLORING,
        "Always explores",
    ): ways("rate", lambda epsilon, n: 1, lambda epsilon, n: epsilon > 0),
    Mistake(
        "wrong-exploring-rate",
        "You explore with some other probability than epsilon.",
        THE_COIN,
        EXPLORING,
        "Explores at the wrong rate",
    ): ways(
        "rate",
        lambda epsilon, n: 0.1,
        lambda epsilon, n: 0.5,
        lambda epsilon, n: 0.5 * (epsilon > 0),
        lambda epsilon, n: epsilon / 2,
        lambda epsilon, n: epsilon / n,
        lambda epsilon, n: epsilon**2,
        lambda epsilon, n: epsilon * (1 - epsilon),
        lambda epsilon, n: epsilon * (2 - epsilon),
        lambda epsilon, n: min(1, 2 * epsilon),
        lambda epsilon, n: epsilon * (1 - 1 / n),
        lambda epsilon, n: (1 + math.erf(epsilon / math.sqrt(2))) / 2,
    ),
    Mistake(
        "explores-at-zero",
        "You sometimes explore even when epsilon is 0.",
        "0 is a proper value, and means pure greed. Use `epsilon` as it is given.",
        EXPLORING,
        "Explores when epsilon is 0",
    ): ways("rate", lambda epsilon, n: epsilon or 0.1, lambda epsilon, n: max(epsilon, 0.05)),
    WRONG_SHARES: ways(
        "whole",
        shares.rescaled(lambda epsilon, n, tied: 1 - epsilon + epsilon / n),
    ),
    Mistake(
        "reuses-the-draw",
        "You use one random number both to decide to explore and to pick the action.",
        "Once a draw is known to be below `epsilon`, it is no longer uniform. Draw again.",
        EXPLORING,
        "Uses one draw twice",
    ): ways("whole", shares.one_draw_twice),
    Mistake(
        "actions-as-positions",
        "You return a position in the row, or assume that its actions are 0 to n - 1.",
        A_KEY,
        EXPLORING,
        "Returns a position",
    ): [
        *_either_branch(shares.position),
        {"greedy_as": lambda values, action: int(action), "explored_as": lambda values, action: int(action)},
        {
            "best": lambda values: best_actions({place: values[place] for place in range(len(values))}),
            "explores": lambda values: evenly(range(len(values))),
        },
    ],
    Mistake(
        "value-for-action",
        "You return an action's value, not the action.",
        A_KEY,
        EXPLORING,
        "Returns a value",
    ): _either_branch(lambda values, action: values[action]),
    Mistake(
        "returns-a-sequence",
        "You return a list, a tuple or an array, not a single action.",
        A_KEY + " Giving `rng.choice` a size makes it return an array.",
        EXPLORING,
        "Returns a sequence",
    ): _either_branch(lambda values, action: (action,)),
    Mistake(
        "returns-nothing",
        "Your function returns nothing, at least on one of its branches.",
        "Both the exploring branch and the greedy one must end in `return`.",
        EXPLORING,
        "Returns nothing",
    ): _either_branch(lambda values, action: None),
    Mistake(
        "max-over-keys",
        "Your greedy action is found from the largest key, not the largest value.",
        "`max(values)` compares a dict's keys. " + THE_BEST,
        EXPLORING,
        "Takes the maximum of the keys",
    ): ways(
        "best",
        lambda values: [max(values)],
        lambda values: [action for action in values if values[action] == values[max(values)]],
        lambda values: [action for action in values if values[action] == max(values)],
    ),
    Mistake(
        "worst-action",
        "Your greedy action has the smallest value.",
        THE_BEST,
        EXPLORING,
        "Takes the worst action",
    ): ways("best", shares.best_by(lambda value: -value)),
    Mistake(
        "largest-magnitude",
        "Your greedy action is the one whose value is furthest from 0.",
        THE_BEST,
        EXPLORING,
        "Compares magnitudes",
    ): ways("best", shares.best_by(abs)),
    Mistake(
        "ignores-the-values",
        "Your greedy action is the first one, or action 0, whatever the values.",
        "NumPy's `argmax` does not look inside a dict, and gives 0. " + THE_BEST,
        EXPLORING,
        "Always the first action",
    ): ways("best", lambda values: list(values)[:1], lambda values: [0]),
    Mistake(
        "max-floored-at-zero",
        "You miss the best action when every value is negative.",
        "A running maximum that starts at 0 has invented an entry.",
        EXPLORING,
        "Maximum starts at 0",
    ): ways(
        "best",
        *map(
            shares.above_zero, (lambda values: [], lambda values: [None], lambda values: [*values][:1], list)
        ),
    ),
    Mistake(
        "keeps-beaten-actions",
        "Your list of best actions keeps those that a later action has beaten.",
        "When a larger value turns up, start the list again.",
        EXPLORING,
        "Keeps beaten actions",
    ): ways("best", shares.records),
    Mistake(
        "near-ties",
        "You treat values that are merely close as tied.",
        "Only values exactly equal to the largest are tied. Do not round them, add noise or allow a "
        "tolerance.",
        EXPLORING,
        "Treats near values as tied",
    ): ways("best", shares.best_by(lambda value: round(value, 6))),
    OTHER_RANDOMNESS: ways("foreign", True),
    Mistake(
        "same-every-time",
        "Your function gives the same action every time that it meets the same row and epsilon.",
        "Draw from `rng` at each call. A generator that is made or seeded inside repeats its first draw.",
        EXPLORING,
        "Is not random",
    ): ways("trait", "frozen"),
    Mistake(
        "changes-the-row",
        "Your function changes the row that it was given.",
        "That row is part of the robot's table. Only read from it.",
        EXPLORING,
        "Changes the row",
    ): ways("trait", "changes row"),
}
