"""Mistakes in playing episodes and in adding up their rewards."""

from typing import Any

from autograder.hw3_control.catalogues.recipe import Ways, ways
from autograder.hw3_control.sections import ENDINGS, ENVIRONMENT
from tdkit.authoring import Mistake

EITHER_FLAG = (
    "An episode is over as soon as either flag is true. The next call to `env` must then be a reset."
)
THE_TOTAL = "An episode's total is the plain sum of all its rewards, starting from 0."


def _old_interface(reply: Any) -> Any:
    s_next, r, done, _ = reply
    return s_next, r, done, False


SEEDS_THE_RESET = Mistake(
    "seeds-the-reset",
    "You pass a seed to `env.reset`.",
    "The caller owns the environment's randomness. A fixed seed replays the same luck.",
    ENVIRONMENT,
    "Seeds env.reset",
)
WRONG_NUMBER_OF_EPISODES = Mistake(
    "wrong-number-of-episodes",
    "Your loop plays fewer or more episodes than it is asked for.",
    "Check where your `range` starts and stops, and which loop each `break` leaves.",
    ENVIRONMENT,
    "Wrong number of episodes",
)
DROPS_TRUNCATED_EPISODES = Mistake(
    "drops-truncated-episodes",
    "You record no total for an episode that reaches the time limit.",
    "It is an episode like any other. Leaving out the slow ones flatters the policy.",
    ENDINGS,
    "Leaves out truncated episodes",
)

IN_ANY_LOOP: Ways = {
    Mistake(
        "ignores-truncation",
        "Your loop does not end the episode at the time limit, so we stopped it by counting its steps.",
        EITHER_FLAG,
        ENDINGS,
        "Runs past the time limit",
    ): ways("ends", lambda terminated, truncated: terminated),
    Mistake(
        "ignores-termination",
        "Your loop does not end the episode at a terminal state, so we stopped it by counting its steps.",
        EITHER_FLAG,
        ENDINGS,
        "Runs past the terminal state",
    ): ways("ends", lambda terminated, truncated: truncated),
    Mistake(
        "needs-both-flags",
        "Your loop ends an episode only when both flags are true, so we stopped it by counting its steps.",
        EITHER_FLAG + " Check each `and`, `or` and `not`.",
        ENDINGS,
        "Waits for both flags",
    ): ways("ends", lambda terminated, truncated: terminated and truncated),
    Mistake(
        "never-ends-episode",
        "Your loop never ends an episode, so we stopped it by counting its steps.",
        EITHER_FLAG + " Does the loop's condition ever change?",
        ENDINGS,
        "Never ends an episode",
    ): ways("ends", lambda terminated, truncated: False),
    Mistake(
        "one-step-episodes",
        "Your loop takes just one step in each episode.",
        "`episodes` counts episodes, and each needs an inner loop that runs to its end.",
        ENVIRONMENT,
        "One step an episode",
    ): ways("ends", lambda terminated, truncated: True),
    Mistake(
        "resets-once",
        "You reset the environment for the first episode only, so we stopped your loop after that.",
        "Every episode begins with a reset, which gives its first state.",
        ENVIRONMENT,
        "Resets only once",
    ): ways("resets_once", True),
    Mistake(
        "done-never-cleared",
        "After the first episode, your loop takes no more steps.",
        "The flag that ended the first episode is still true. Clear it at the start of each one.",
        ENVIRONMENT,
        "Never clears its done flag",
    ): ways("stays_done", True),
    SEEDS_THE_RESET: ways("reset", lambda env, episode: env.reset(seed=episode)[0]),
    Mistake(
        "reset-not-unpacked",
        "You use all that `env.reset()` returns as the state.",
        "It returns a pair: the state and a dict of extra information.",
        ENVIRONMENT,
        "Does not unpack reset",
    ): ways("reset", lambda env, episode: env.reset()),
    Mistake(
        "step-not-five-values",
        "You unpack what `env.step` returns into too few names.",
        "It returns five values. Older tutorials show four, with a single `done`.",
        ENVIRONMENT,
        "Uses the old four-value step",
    ): ways("unpack", _old_interface),
    Mistake(
        "plays-no-episodes",
        "Your function returns without taking a single step in the environment.",
        "The result has to come from playing episodes: a reset, then steps until one of the flags is true.",
        ENVIRONMENT,
        "Plays no episodes",
    ): ways("episodes", lambda episodes: 0),
    WRONG_NUMBER_OF_EPISODES: ways("episodes", lambda episodes: episodes - 1, lambda episodes: episodes + 1),
    Mistake(
        "only-one-episode",
        "Your function returns after the first episode.",
        "Check the indentation of `return`, and which loop each `break` leaves.",
        ENVIRONMENT,
        "Plays one episode",
    ): ways("episodes", lambda episodes: 1),
    Mistake(
        "state-not-advanced",
        "Your loop keeps acting from the episode's first state, and never moves on to the next.",
        "At the end of each step, the state reached becomes the current state.",
        ENVIRONMENT,
        "Never advances the state",
    ): ways("advances", False),
    Mistake(
        "rounds-totals",
        "You round each episode's total.",
        THE_TOTAL + " Keep it as it is.",
        ENVIRONMENT,
        "Rounds the totals",
    ): ways("recorded", int, round, lambda total: round(total, 1), lambda total: round(total, 2)),
    Mistake(
        "total-not-reset",
        "Each of your totals includes the rewards of the episodes before it.",
        THE_TOTAL,
        ENVIRONMENT,
        "Never resets the total",
    ): ways("carries_total", True),
    Mistake(
        "last-reward-only",
        "Your total is only the episode's last reward.",
        THE_TOTAL + " Check for `=` where you meant `+=`.",
        ENVIRONMENT,
        "Keeps only the last reward",
    ): ways("adds", lambda total, step, t, gamma: step.r),
    Mistake(
        "total-misses-last-reward",
        "Your total leaves out the reward of an episode's last step.",
        THE_TOTAL + " Add the reward before you leave the loop.",
        ENVIRONMENT,
        "Total misses the last reward",
    ): ways(
        "adds",
        lambda total, step, t, gamma: total + step.r * (not step.ends),
        lambda total, step, t, gamma: total + step.r * (not step.terminated),
        lambda total, step, t, gamma: total + step.r * (not step.truncated),
    ),
    Mistake(
        "counts-steps-not-rewards",
        "Your total is the number of steps in the episode, or the mean reward of a step.",
        THE_TOTAL,
        ENVIRONMENT,
        "Totals the wrong thing",
    ): ways(
        "adds",
        lambda total, step, t, gamma: t + 1,
        lambda total, step, t, gamma: (total * t + step.r) / (t + 1),
    ),
    Mistake(
        "total-at-every-step",
        "You record a total at every step, not one for each episode.",
        "Check the indentation of the line that records it.",
        ENVIRONMENT,
        "Records a total each step",
    ): [
        {"reports": lambda step: True},
        {"reports": lambda step: True, "adds": lambda total, step, t, gamma: step.r},
    ],
    DROPS_TRUNCATED_EPISODES: ways(
        "reports", lambda step: step.terminated, lambda step: step.ends and not step.truncated
    ),
}

DISCOUNTED_TOTAL = Mistake(
    "discounted-total",
    "Your totals are discounted.",
    THE_TOTAL + " The discount belongs only in the update's target.",
    ENVIRONMENT,
    "Discounts the totals",
)
