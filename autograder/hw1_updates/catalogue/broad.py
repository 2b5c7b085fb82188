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
        "stores-non-number",
        "Your update stores something other than a number in the entry.",
        "Look for a trailing comma, square brackets or string formatting in the line that assigns to it.",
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
        "mishandles-key-type",
        "Your update works for some kinds of state or action, and not for others.",
        "Use each key just as you are given it: do not convert it, do sums on it or test its type.",
        RULES,
        "Depends on the kind of key",
    ),
    Mistake(
        "mishandles-negatives",
        "Your update goes wrong when the table holds negative values.",
        "Where every move has a cost, every value is negative. Look for a comparison with 0.",
        RULES,
        "Mishandles negative values",
    ),
    Mistake(
        "mishandles-range-ends",
        "Your update goes wrong when the step size or the discount is at an end of its range.",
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
        "Your update goes wrong when the next row has just one action, or very many.",
        "States differ in their actions. A row may have any number of them.",
        Q_SECTION,
        "Depends on the row's size",
    ),
]
