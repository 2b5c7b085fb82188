"""Mistakes too broad to write as variants. They are named only where an answer's behaviour proves them."""

from autograder.hw1_updates.catalogue.ways import Q_SECTION, RULES, SARSA_SECTION, TERMINAL_STATES, UPDATE
from tdkit.authoring import Mistake
from tdkit.diagnosis.common import KEEPS_STATE

MISTAKES = [
    KEEPS_STATE,
    Mistake(
        "not-repeatable",
        "Your function gives different results when it is called twice on the same inputs.",
        "An update draws no random numbers, and remembers nothing between calls.",
        RULES,
        "Not repeatable",
    ),
    Mistake(
        "memorised-numbers",
        "Your function gives the worked example's answer, but does not work it out from its arguments.",
        "The tests use other numbers too. Write the formula, not its result.",
        UPDATE,
        "Looks up the worked numbers",
    ),
    Mistake(
        "stores-constant",
        "Your update sets the entry to a fixed number, whatever the reward and the table hold.",
        "The new estimate depends on the old one and on the step. Write the formula, not its result.",
        UPDATE,
        "Stores a constant",
    ),
    Mistake(
        "hard-coded-names",
        "Your update works only with the warehouse's own names for states or actions.",
        "Look for a name in quotes, such as `'aisle'` or `'back'`. Take every key from your arguments "
        "or from the table.",
        RULES,
        "Warehouse names baked in",
    ),
    Mistake(
        "arguments-out-of-order",
        "Your function takes one argument for another: it is right only if they come in a different order.",
        "The tests pass every argument by position. Compare your `def` line with the stub's, "
        "and then check where you use each name.",
        RULES,
        "Arguments out of order",
    ),
    Mistake(
        "slightly-off",
        "Your update is off by a tiny amount, even on numbers that need no rounding.",
        "Look for a small constant, such as `1e-8`, added for safety. The formula needs none.",
        RULES,
        "Off by a tiny amount",
    ),
    Mistake(
        "wrong-next-value",
        "Your target has the right form, but puts the wrong number in for the next value.",
        "Print the number that you multiply by `gamma`, and compare it with the example's working.",
        Q_SECTION,
        "Wrong next value",
    ),
    Mistake(
        "mishandles-equal-values",
        "Your update goes wrong when two of its numbers are equal.",
        "A tie needs no special case. Look for `==` or `!=` between values, or for a `set` of them.",
        RULES,
        "Mishandles equal values",
    ),
    Mistake(
        "special-cases-a-number",
        "Your update goes wrong on certain numbers, and is right on others very near them.",
        "No reward or value has a special meaning. Look for a comparison with a number from the examples.",
        RULES,
        "Special-cases a number",
    ),
    Mistake(
        "depends-on-last-action",
        "Your update goes wrong when the action just taken is also one of the next state's actions.",
        "`a` says which entry to update. It has no part in the target.",
        Q_SECTION,
        "Target depends on the last action",
    ),
    Mistake(
        "stores-non-number",
        "Your update stores something other than a number in the entry.",
        "Look at the line that assigns to it for a trailing comma, square brackets or string formatting, "
        "or for a call that returns `None`.",
        RULES,
        "Stores a non-number",
    ),
    Mistake(
        "wrong-kind-of-value",
        "Your function applies an operation to the wrong kind of value, even on the simplest step.",
        "Print each part of the failing line. Is a `*` missing, or the `()` of a call? "
        "Is a key used as a number?",
        RULES,
        "TypeError on the simplest step",
    ),
    Mistake(
        "fails-on-terminal",
        "Your function raises an error on a plain terminal step.",
        "The end of an episode is an ordinary event, and its last reward must be learned too.",
        TERMINAL_STATES,
        "Raises on terminal steps",
    ),
    Mistake(
        "not-the-largest",
        "Your target does not always use the largest value of the next row.",
        "Try your search on a row whose largest value is first, in the middle and last.",
        Q_SECTION,
        "Misses the maximum",
    ),
    Mistake(
        "not-the-next-action",
        "Your target does not always use the value of the action taken next.",
        "SARSA has no choosing to do: the choice has been made, and is one of your arguments.",
        SARSA_SECTION,
        "Ignores the next action",
    ),
    Mistake(
        "misweighted-old-estimate",
        "Your update keeps the wrong share of the old estimate.",
        "An estimate that already equals its target should not move. Does yours?",
        UPDATE,
        "Wrong share of the old estimate",
    ),
    Mistake(
        "stray-term",
        "Your update adds a term that comes from neither the reward nor the table.",
        "Look for a constant, or for a `+` where you meant `*`.",
        UPDATE,
        "Adds a stray term",
    ),
    Mistake(
        "depends-on-key",
        "Your update works for some states or actions, and goes wrong for the same step under other keys.",
        "A key is only a label. Do not convert it, order it, test its type or give one a special meaning.",
        RULES,
        "Depends on what the keys are",
    ),
    Mistake(
        "mishandles-negatives",
        "Your update goes wrong when a reward or a value is negative.",
        "Where every move has a cost, every value is negative. Look for a comparison with 0.",
        RULES,
        "Mishandles negative values",
    ),
    Mistake(
        "mishandles-range-ends",
        "Your update goes wrong when the step size or the discount is at or near an end of its range.",
        "`alpha` may be tiny or 1, and `gamma` may be 0 or 1. None of these needs a special case.",
        RULES,
        "Mishandles extreme alpha or gamma",
    ),
    Mistake(
        "mishandles-ints",
        "Your update goes wrong when the table holds ints.",
        "An entry that starts as an int must be free to become a fraction.",
        RULES,
        "Mishandles ints",
    ),
    Mistake(
        "mishandles-huge-values",
        "Your update goes wrong when the values are huge.",
        "Look for a cap, or for a large number that stands in for infinity.",
        RULES,
        "Mishandles huge values",
    ),
    Mistake(
        "mishandles-row-size",
        "Your update goes wrong when the next row has an unusual number of actions.",
        "States differ in their actions. A row may have one, or many.",
        Q_SECTION,
        "Depends on the row's size",
    ),
]
