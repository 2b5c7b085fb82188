"""Mistakes in the update at the end of an episode."""

from autograder.hw3_control.catalogues.recipe import Ways, ways
from autograder.hw3_control.sections import ENDINGS, Q_LEARNING
from tdkit.authoring import Mistake

WHICH_FLAG = (
    "Two flags answer two questions. Either one ends the episode; which one says that no future is left?"
)
EVERY_STEP = "Every step teaches something, the last of an episode included. Update first, then leave."

TRUNCATION_AS_TERMINAL = Mistake(
    "truncation-as-terminal",
    "Your update treats a time limit as a terminal state, and drops the continuation there.",
    WHICH_FLAG,
    ENDINGS,
    "Takes truncation as terminal",
)
SKIPS_TRUNCATED_STEP = Mistake(
    "skips-truncated-step",
    "You make no update on a step that reaches the time limit.",
    EVERY_STEP,
    ENDINGS,
    "Skips the truncated step",
)

AT_THE_END: Ways = {
    TRUNCATION_AS_TERMINAL: ways("drops", lambda step: step.ends),
    Mistake(
        "stale-terminal-row",
        "Your update bootstraps past the end of the episode, from whatever the terminal row holds.",
        "Nothing follows a terminal state, and its row may hold any leftover numbers.",
        ENDINGS,
        "Uses the stale terminal row",
    ): ways("drops", lambda step: False, lambda step: step.terminated and step.truncated),
    Mistake(
        "bootstraps-when-both",
        "On a step that is both terminated and truncated, your update still bootstraps.",
        "Reaching a terminal state just as time runs out is still reaching a terminal state.",
        ENDINGS,
        "Lets truncated override terminated",
    ): ways("drops", lambda step: step.terminated and not step.truncated),
    Mistake(
        "swaps-the-flags",
        "Your update drops the continuation on `truncated`, where it should on `terminated`.",
        "The flags come in the order `terminated, truncated`. " + WHICH_FLAG,
        ENDINGS,
        "Swaps terminated and truncated",
    ): ways("drops", lambda step: step.truncated),
    Mistake(
        "terminal-test-reversed",
        "Your update bootstraps on terminated steps, and not on ordinary ones.",
        "Check which branch runs when `terminated` is true.",
        ENDINGS,
        "Reverses the terminal test",
    ): ways("drops", lambda step: not step.terminated, lambda step: not step.ends),
    Mistake(
        "no-continuation",
        "Your target is the reward alone, even when the episode goes on.",
        "Only a terminal state has no future. Every other step adds the discounted value of what comes next.",
        Q_LEARNING,
        "Never bootstraps",
    ): ways("drops", lambda step: True),
    Mistake(
        "falsy-state",
        "Your update drops the continuation when the next state is 0.",
        "0 is a state like any other, but `if 0:` is false. Test the flag, never the state.",
        ENDINGS,
        "Takes state 0 for no state",
    ): ways("drops", lambda step: step.terminated or not step.s_next),
    SKIPS_TRUNCATED_STEP: ways(
        "skips", lambda step: step.truncated, lambda step: step.truncated and not step.terminated
    ),
    Mistake(
        "skips-terminal-step",
        "You make no update on a step that reaches a terminal state.",
        EVERY_STEP,
        ENDINGS,
        "Skips the terminal step",
    ): ways("skips", lambda step: step.terminated),
    Mistake(
        "skips-last-step",
        "You make no update on the last step of an episode.",
        EVERY_STEP,
        ENDINGS,
        "Skips each episode's last step",
    ): ways("skips", lambda step: step.ends),
    Mistake(
        "drops-terminal-reward",
        "On a terminated step your target is 0, without the reward.",
        "The last reward is earned like any other. Only the continuation goes.",
        ENDINGS,
        "Drops the last reward",
    ): ways("final_target", "0"),
    Mistake(
        "terminal-overwrites",
        "On a terminated step you set the entry to the reward, whatever the step size.",
        "A terminated step has a shorter target, but moves toward it in the usual way.",
        ENDINGS,
        "Jumps to the last reward",
    ): ways("final_move", "r"),
    Mistake(
        "zeroes-terminal-row",
        "Your function writes zeros into the row of the state that an episode ends in.",
        "Leave that row as it is, and keep it out of the target instead.",
        ENDINGS,
        "Overwrites the terminal row",
    ): ways("zeroes", lambda step: step.terminated, lambda step: step.ends),
}
