"""Broader mistakes, for an answer that no catalogued variant reproduces.

Each is named only on evidence that proves its title. Those about the table hang on a ladder of probes, each
rung of which adds one thing to the plainer ones: the plainest that fails says what the answer trips on.
"""

from msgspec.structs import replace

from autograder.hw3_control.catalogues.loop_mistakes import EITHER_FLAG, THE_TOTAL
from autograder.hw3_control.catalogues.move_mistakes import ONE_ENTRY, THE_MOVE
from autograder.hw3_control.catalogues.step_size_mistakes import OWN_COUNT
from autograder.hw3_control.sections import (
    ENDINGS,
    ENVIRONMENT,
    EXPLORING,
    LOGS,
    MEASURING,
    Q_LEARNING,
    STEP_SIZES,
)
from tdkit.authoring import Mistake

# Exceptions that have a general name already, or that say nothing about the subject.
UNRELATED_ERRORS = {
    "NameError",
    "UnboundLocalError",
    "AttributeError",
    "RecursionError",
    "NotImplementedError",
}

STEPS_OUT_OF_TURN = Mistake(
    "steps-outside-an-episode",
    "Your loop calls `env.step` when no episode is under way, so we stopped it by counting its steps.",
    EITHER_FLAG,
    ENVIRONMENT,
    "Steps outside an episode",
)
CUTS_EPISODES_SHORT = Mistake(
    "cuts-episodes-short",
    "Your loop leaves an episode before the environment has ended it.",
    "Set no cap of your own on the steps. The environment has a time limit, and says when it is reached.",
    ENVIRONMENT,
    "Cuts episodes short",
)
STRAYS_FROM_CHOOSE = Mistake(
    "action-not-from-choose",
    "Your loop sometimes takes an action other than the one that `choose` gives for the current state.",
    "Every action, the first of an episode included, comes from `choose`.",
    Q_LEARNING,
    "Does not always follow choose",
)
WRONG_ROW = Mistake(
    "choose-sees-wrong-row",
    "The row that you give `choose` is not the current state's row as it now stands.",
    "Take each episode's first state from `env.reset()`, and read the row from `Q` itself at every step.",
    Q_LEARNING,
    "Chooses from a wrong or old row",
)
WRONG_TOTALS = Mistake(
    "wrong-totals",
    "Your totals are not the plain sum of each episode's rewards, in order.",
    THE_TOTAL + " Keep it as it is, unrounded.",
    ENVIRONMENT,
    "Wrong totals",
)
ADDS_A_KEY = Mistake(
    "adds-a-key",
    "Your function adds a key to `Q`, or removes one.",
    "Keep your counts and any other notes in variables of their own.",
    Q_LEARNING,
    "Changes the table's keys",
)
CHANGES_OTHER_ENTRIES = Mistake(
    "changes-other-entries",
    "Your function changes entries of `Q` other than those being updated.",
    ONE_ENTRY,
    Q_LEARNING,
    "Changes other entries",
)
IMPRECISE = Mistake(
    "loses-precision",
    "Your results are slightly off: your function rounds, or ignores very small differences.",
    "Use every number as it is, however small.",
    Q_LEARNING,
    "Rounds or ignores small amounts",
)

WRONG_MOVE = Mistake(
    "wrong-move",
    "Even on a single step into a terminal state, your entry does not move by the step size toward the "
    "reward.",
    THE_MOVE + " It does so once for each step.",
    Q_LEARNING,
    "Wrong update formula",
)
WRONG_CONTINUATION = Mistake(
    "wrong-continuation",
    "Your update is right on a lone terminal step, but wrong where it has to bootstrap from the next state.",
    "Check which entry of the next row your target reads, and what it is multiplied by.",
    Q_LEARNING,
    "Wrong continuation",
)
WRONG_AT_TERMINAL = Mistake(
    "wrong-at-terminal",
    "Your update goes wrong on a terminated step, where the target should be the reward alone.",
    "Nothing is left of the continuation there: not the terminal row, and not a value from an earlier step.",
    ENDINGS,
    "Wrong at a terminal state",
)
WRONG_AT_TIME_LIMIT = Mistake(
    "wrong-at-time-limit",
    "Your function handles ordinary steps, but goes wrong at a time limit.",
    "A truncated step counts like any other. It ends that episode, and changes nothing else.",
    ENDINGS,
    "Wrong at the time limit",
)
WRONG_COUNT = Mistake(
    "wrong-count",
    "Your step size is not `step_size(n)` for the pair's n-th update.",
    OWN_COUNT + " Use the answer as it is.",
    STEP_SIZES,
    "Wrong count or step size",
)
WRONG_ON_REVISITS = Mistake(
    "wrong-on-revisits",
    "Your update goes wrong when a state comes up again: it misses or misreads an earlier update.",
    "Every visit makes an update, and each update reads the table as the one before it left it.",
    Q_LEARNING,
    "Wrong when a state recurs",
)
WRONG_ON_SELF_LOOPS = Mistake(
    "wrong-on-self-loops",
    "Your update goes wrong on a step that stays in the same state.",
    "Compute the whole target before you change the entry, since the target may read that very entry.",
    Q_LEARNING,
    "Wrong on self-loops",
)
ASKS_TWICE = Mistake(
    "draws-action-twice",
    "You ask `choose` twice about one step, so the action in your update can differ from the one taken.",
    "Draw each action once, and keep it in a variable.",
    Q_LEARNING,
    "Draws its next action twice",
)
ASSUMES_NAMES = Mistake(
    "assumes-names",
    "Your function assumes something about the states or actions, such as that all rows have actions 0 to n "
    "- 1.",
    "States and actions are only keys. Take a state's actions from its own row.",
    ENVIRONMENT,
    "Assumes how things are named",
)
ALTERS_GAMMA = Mistake(
    "alters-gamma",
    "Your update goes wrong when gamma is 0 or 1.",
    "Both are proper values. Use `gamma` as it is given.",
    Q_LEARNING,
    "Wrong when gamma is 0 or 1",
)
LIMITS_VALUES = Mistake(
    "limits-values",
    "Your function goes wrong when a reward or a value is negative, zero or large.",
    "Look for a clip, a test such as `if r:`, or a running maximum that starts too high.",
    Q_LEARNING,
    "Wrong on extreme values",
)
ASSUMES_SEQUENCE = Mistake(
    "assumes-a-tidy-log",
    "Your function goes wrong on a log that is empty, stops in mid-episode or jumps between states.",
    "Each entry of the log holds all that its update needs. Do not look at its neighbours.",
    LOGS,
    "Assumes a log of whole episodes",
)
MISSES_AN_UPDATE = Mistake(
    "misses-an-update",
    "For some steps, your function leaves the entry of that state and action as it was.",
    ONE_ENTRY + " No step is skipped.",
    Q_LEARNING,
    "Misses some updates",
)

PLAINEST_FIRST = (
    *(WRONG_MOVE, WRONG_CONTINUATION, ASSUMES_SEQUENCE, WRONG_AT_TIME_LIMIT, WRONG_AT_TERMINAL),
    *(WRONG_ON_REVISITS, WRONG_ON_SELF_LOOPS, ASKS_TWICE, ALTERS_GAMMA, IMPRECISE, WRONG_COUNT),
    *(LIMITS_VALUES, ASSUMES_NAMES, None),
)

NOT_GREEDY = Mistake(
    "misses-the-best-action",
    "When it should be greedy, your function can take an action whose value is not the largest.",
    "Find the largest value exactly, whatever its sign or size, and give back a key that has it.",
    EXPLORING,
    "Misses the best action",
)
FAILS_ON_NEGATIVES = replace(LIMITS_VALUES, section=EXPLORING)
IMPRECISE_FIGURES = replace(IMPRECISE, section=MEASURING)
WRONG_STANDARD_ERROR = Mistake(
    "wrong-standard-error",
    "Your mean is right, but your second figure is not its standard error.",
    "Square the deviations, divide their sum by $n - 1$, then by $n$, the number of episodes, and take the "
    "root.",
    MEASURING,
    "Wrong standard error",
)
WRONG_MEAN = Mistake(
    "wrong-mean",
    "Your first figure is not the mean of the episodes' plain totals.",
    THE_TOTAL + " Every episode counts once, unrounded.",
    MEASURING,
    "Wrong mean",
)
NOT_A_KEY = Mistake(
    "returns-no-key",
    "Your function can return something that is not one of the row's keys.",
    "Return the key itself: not its position, and not converted to another type.",
    EXPLORING,
    "Returns something that is no action",
)
WRONG_ON_TIES = Mistake(
    "wrong-on-ties",
    "When actions tie for the best, your function does not pick evenly among just those.",
    "Collect every action whose value equals the largest, then draw one of them with a fresh draw.",
    EXPLORING,
    "Wrong on ties",
)
RAISES_WHEN_EXPLORING = Mistake(
    "raises-when-exploring",
    "Your function raises an exception when it explores.",
    "Draw from a list of the keys. `rng.choice` takes no dict or view of one, and a position is not a key.",
    EXPLORING,
    "Raises when it explores",
)
WRONG_EXPLORING = Mistake(
    "wrong-exploring",
    "With epsilon 1, your function fails to pick evenly among all the actions.",
    "Check the test that decides to explore, and that the draw covers a list of all the keys and no more.",
    EXPLORING,
    "Explores wrongly",
)
