"""The answer key to hw3's numbers, choices and written answer."""

import numpy as np

from autograder.hw3_control import by_hand, sections
from tdkit.authoring import Choice, Choices, Matching, Mistake, Sheet, Written

SWAPS_THE_METHODS = Mistake(
    "swaps-the-methods",
    "You have given one method the other's behaviour on the cliff.",
    "Ask whose future each target describes: a robot that never slips up again, or one that keeps exploring.",
    sections.CLIFF,
    "Swaps Q-learning and SARSA on the cliff",
)
METHODS_ALIKE = Mistake(
    "methods-alike",
    "You treat the two methods as alike on a point where they differ.",
    "They act by the same rule, but their targets differ. Look at both halves of the picture again.",
    sections.CLIFF,
    "Sees no difference between the methods",
)
OVERLOOKS_EXPLORATION = Mistake(
    "overlooks-exploration",
    "You expect a robot that is still exploring to earn what the best path earns.",
    "Whatever the table says, one action in ten is drawn at random during training.",
    sections.CLIFF,
    "Overlooks the cost of exploring",
)
EITHER_METHOD = {"Q-learning": "SARSA", "SARSA": "Q-learning"}
ONE_METHOD = {"shorter path": "Q-learning", "earns more": "SARSA", "depends on epsilon": "SARSA"}

CLIFF_PATHS = Matching(
    "The two methods on the cliff",
    {**ONE_METHOD, "earns the optimum": "neither"},
    ("Q-learning", "SARSA", "both", "neither"),
    {
        "shorter path": "Q-learning's target assumes greedy actions from then on, so the edge looks safe.",
        "earns more": "SARSA's values include its own random steps, so it keeps clear and seldom falls.",
        "depends on epsilon": (
            "SARSA values the policy that it follows; Q-learning the optimal one, for any ε > 0."
        ),
        "earns the optimum": "Both keep taking random steps, and those cost reward on any path.",
    },
    {
        **{(key, EITHER_METHOD[right]): SWAPS_THE_METHODS for key, right in ONE_METHOD.items()},
        **{(key, option): METHODS_ALIKE for key in ONE_METHOD for option in ("both", "neither")},
        **{("earns the optimum", option): OVERLOOKS_EXPLORATION for option in (*EITHER_METHOD, "both")},
    },
)

SMALL_ERRORS = Choice(
    "What vanishing TD errors show",
    "c",
    tuple("abcd"),
    "A TD error is computed only for a pair that is visited. The other three entries were never put to the "
    "test.",
    {
        "a": Mistake(
            "small-errors-mean-optimal",
            "You take small TD errors as proof that the whole table is right.",
            "Look at the heat map: which entries produced those errors?",
            sections.SMALL_ERRORS,
            "Takes small errors for convergence",
        ),
        "b": Mistake(
            "more-episodes-will-fix-it",
            "You expect more episodes to rescue a robot that never explores.",
            "What would have to change in the dock's row before a greedy robot went right, and what could "
            "change it?",
            sections.SMALL_ERRORS,
            "Expects more episodes to help",
        ),
        "d": Mistake(
            "errors-measure-the-policy",
            "You rank the two policies by the size of their TD errors.",
            "Slipping wheels keep single errors large even at the exact values. Compare what the policies "
            "earn.",
            sections.SMALL_ERRORS,
            "Ranks policies by TD error",
        ),
    },
)

TIME_LIMIT_BIAS = Choice(
    "The bias from a time limit",
    "b",
    tuple("abcd"),
    "Each cut-off target loses its continuation. Where that is negative, as on the cliff, the target is too "
    "high.",
    {
        "a": Mistake(
            "bias-always-downward",
            "You expect the bias to be downward in every task.",
            "The mistake puts 0 in place of the continuation. What sign does that continuation have on the "
            "cliff?",
            sections.TIME_LIMIT,
            "Thinks the bias is always downward",
        ),
        "c": Mistake(
            "bias-taken-for-noise",
            "You expect the error to average away with more episodes.",
            "Averaging removes errors of both signs. Do the cut-off targets err in both directions?",
            sections.TIME_LIMIT,
            "Takes the bias for noise",
        ),
        "d": Mistake(
            "bias-stays-put",
            "You expect the error to stay in the entries that were cut off.",
            "Other entries bootstrap from those. What happens to their targets?",
            sections.TIME_LIMIT,
            "Thinks the bias does not spread",
        ),
    },
)

LOG_COVERAGE = Choice(
    "A log that lacks an action",
    "d",
    tuple("abcd"),
    "The missing entry keeps its first value and is read by the maximum. Only data on that action can "
    "correct it.",
    {
        "a": Mistake(
            "more-of-the-same-log",
            "You expect more data from the same robot to fill the gap.",
            "How many updates of the missing entry would a log a hundred times as long hold?",
            sections.LOGS,
            "Expects more of the same data to help",
        ),
        "b": Mistake(
            "optimism-without-acting",
            "You expect a high starting value to make up for the missing action.",
            "Optimism helps a robot that can go and try the action. Look at the orange bars for log B.",
            sections.LOGS,
            "Relies on optimism with a fixed log",
        ),
        "c": Mistake(
            "off-policy-needs-no-coverage",
            "You take off-policy to mean that any log will do.",
            "The behaviour policy is free, so long as every pair keeps being updated.",
            sections.LOGS,
            "Thinks off-policy needs no coverage",
        ),
    },
)


def _ingredient(name: str, words: str, hint: str) -> Mistake:
    title = f"You left out {words}, without which the values stay bounded."
    return Mistake(f"overlooks-{name}", title, hint, sections.WEIGHTS, f"Overlooks {words}")


DIVERGENCE = Choices(
    "What makes Baird's example diverge",
    ("a", "c", "e"),
    tuple("abcde"),
    "Bootstrapping, shared weights and off-policy updates diverge together; take any one away and they do "
    "not.",
    {
        "a": _ingredient(
            "shared-weights", "the shared weights", "Compare the solid line with the dashed one."
        ),
        "c": _ingredient(
            "off-policy-data", "the off-policy updates", "Compare the solid line with the dotted one."
        ),
        "e": _ingredient(
            "bootstrapping", "bootstrapping", "Every actual return here is 0. Could a target of 0 run away?"
        ),
        "b": Mistake(
            "blames-the-step-size",
            "You expect a smaller step to stop the divergence.",
            "The average update points away from the answer. A smaller step goes the same way more slowly.",
            sections.WEIGHTS,
            "Blames the step size",
        ),
        "d": Mistake(
            "blames-the-features",
            "You think that the weights cannot represent the true values.",
            "What are the values when every weight is 0?",
            sections.WEIGHTS,
            "Blames what the weights can represent",
        ),
    },
)

TRUSTING_THE_TABLE = Written(
    "Would you trust it?",
    (
        "Names both failed conditions: greedy acting leaves pairs unvisited, so small errors speak only for "
        "the visited ones; and a constant step has an infinite sum of squares, so noise never dies away.",
        "Gives a remedy for each: exploration that keeps every pair visited, and per-pair steps whose sum is "
        "infinite and whose sum of squares is finite, such as n^-0.7.",
        "Says what else to check, and why: returns and their spread on separate episodes, coverage, the "
        "handling of terminal states and time limits, and whether the reward expresses the real goal.",
    ),
    "Give a third of the points for each line, and half of that for a line half met. For the first line, "
    "saying that a constant step breaks the first sum condition is wrong: that sum is infinite, as it should "
    "be. For the second, accept a fixed ε > 0, exploring starts, or an ε that decays slowly enough; "
    "optimistic starting values alone do not ensure endless visits. A step of 1/n is valid, though slow. For "
    "the third, ask for three of the four checks, one of them measured returns. 'Train for longer' earns "
    "nothing.",
    "Two conditions fail. A greedy robot stops trying actions that look worse, so not every pair is updated "
    "infinitely often, and its small errors say only that the few entries that it uses agree with each "
    "other. And a constant step makes the sum of squared steps infinite, so wherever outcomes are random the "
    "entries keep jittering.\n\n"
    "I would act ε-greedily with ε above 0, so that every pair keeps being visited, and give each pair a "
    "step of $n^{-0.7}$ on its $n$-th update.\n\n"
    "Even then the guarantee is only about the limit. I would freeze the table and measure the greedy policy "
    "on fresh episodes, looking at the mean, its standard error and the worst totals. I would read the "
    "visit counts for pairs with little data, check that only true terminal states drop the continuation, "
    "and watch some episodes to see that a high total really means parcels delivered safely.",
)


def sheet(rng: np.random.Generator) -> Sheet:
    drawn = {
        "probability_by_hand": by_hand.distinct(by_hand.probability, rng),
        "truncated_by_hand": by_hand.distinct(by_hand.truncated, rng),
        "standard_error_by_hand": by_hand.distinct(by_hand.standard_error, rng),
    }
    return Sheet(
        {
            **{name: number for name, (number, _) in drawn.items()},
            "cliff_paths": CLIFF_PATHS,
            "small_errors": SMALL_ERRORS,
            "time_limit_bias": TIME_LIMIT_BIAS,
            "log_coverage": LOG_COVERAGE,
            "divergence": DIVERGENCE,
            "trusting_the_table": TRUSTING_THE_TABLE,
        },
        {name: value for _, values in drawn.values() for name, value in values.items()},
    )
