"""Mistakes in SARSA's next action, and in summing up an evaluation."""

from autograder.hw3_control import sections
from tdkit.authoring import Mistake

SPREAD = "statistics.stdev(totals)"
ROOT = "math.sqrt(episodes)"

DRAWS_ACTION_TWICE = Mistake(
    "draws-action-twice",
    "The action that your loop takes is not the one that was in its target.",
    "SARSA draws once: the same action goes into the target and is then taken.",
    sections.SARSA,
    "Draws the next action twice",
    edits=[("s, a = s_next, a_next", "s, a = s_next, choose(Q[s_next])")],
)
ACTION_NOT_ADVANCED = Mistake(
    "action-not-advanced",
    "Your loop takes its first action again and again.",
    "After each step, the next action becomes the current one.",
    sections.SARSA,
    "Keeps its first action",
    edits=[("s, a = s_next, a_next", "s = s_next")],
)
CHOOSES_FROM_OLD_ROW = Mistake(
    "chooses-from-old-row",
    "Your function picks the next action from the row of the state that it has just left.",
    "The next action is taken in the next state.",
    sections.SARSA,
    "Chooses from the row that it left",
    edits=[("choose(Q[s_next])", "choose(Q[s])")],
)
NEXT_ACTION_IN_Q_LEARNING = Mistake(
    "next-action-in-q-learning",
    "Your Q-learning update uses the action chosen next, as SARSA does.",
    "Q-learning's target does not depend on what the robot goes on to do.",
    sections.Q_LEARNING,
    "Q-learning follows the chosen action",
    edits=[
        ("max(Q[s_next].values())", "Q[s_next][choose(Q[s_next])]"),
        {
            "total = 0.0": "total, a_next = 0.0, choose(Q[s])",
            "a = choose(Q[s])": "a = a_next",
            "max(Q[s_next].values())": "Q[s_next][(a_next := choose(Q[s_next]))]",
        },
    ],
)
POPULATION_VARIANCE = Mistake(
    "population-variance",
    "Your variance divides by n, not by n − 1.",
    "The mean came from the same totals, which costs one degree of freedom. NumPy divides by $n$ unless it "
    "is told otherwise.",
    sections.MEASURING,
    "Divides the variance by n",
    edits=[("statistics.stdev", "statistics.pstdev")],
)
STANDARD_DEVIATION = Mistake(
    "standard-deviation",
    "You give the standard deviation of the totals, not the standard error of their mean.",
    "A mean of more episodes is more certain. Your figure should shrink as $n$ grows.",
    sections.MEASURING,
    "Gives the standard deviation",
    edits=[(ROOT, "1")],
)
DIVIDES_BY_N = Mistake(
    "divides-by-n",
    "You divide the standard deviation by n, not by its square root.",
    "It is the variance that is divided by $n$.",
    sections.MEASURING,
    "Divides by n, not its root",
    edits=[(ROOT, "episodes")],
)
NO_SQUARE_ROOT = Mistake(
    "no-square-root",
    "You give a variance where a standard error is wanted.",
    "A standard error is in the same units as the totals.",
    sections.MEASURING,
    "Forgets the square root",
    edits=[
        (SPREAD, "statistics.variance(totals)"),
        {SPREAD: "statistics.variance(totals)", ROOT: "episodes"},
    ],
)
CORRECTS_TWICE = Mistake(
    "corrects-twice",
    "You divide by n − 1 twice.",
    "$n - 1$ belongs in the variance. The standard error then uses $n$.",
    sections.MEASURING,
    "Uses n − 1 twice",
    edits=[(ROOT, "math.sqrt(episodes - 1)")],
)
FIGURES_SWAPPED = Mistake(
    "figures-swapped",
    "Your function returns the standard error first.",
    "The mean comes first.",
    sections.MEASURING,
    "Swaps the two figures",
    edits=[("return $mean, $error", "return $error, $mean")],
)
