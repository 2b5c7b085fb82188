"""Mistakes that only a loop that both acts and learns can make."""

from collections.abc import Hashable
from typing import Any

from scripted import Step, Table

from autograder.hw3_control.catalogues.loop_mistakes import DISCOUNTED_TOTAL, THE_TOTAL
from autograder.hw3_control.catalogues.recipe import Ways, best_action, best_value, next_value, ways
from autograder.hw3_control.sections import ENVIRONMENT, Q_LEARNING, SARSA
from tdkit.authoring import Mistake

ASK_CHOOSE = "`choose` takes the current state's row of `Q`, and its answer is the action to take."


def choose_next(choose: Any, Q: Table, step: Step) -> Any:
    return choose(Q[step.s_next])


def _greedily(choose: Any, Q: Table, s: Hashable) -> Any:
    return best_action(Q[s])


IN_A_LEARNING_LOOP: Ways = {
    DISCOUNTED_TOTAL: ways(
        "adds",
        lambda total, step, t, gamma: total + gamma**t * step.r,
        lambda total, step, t, gamma: total + gamma ** (t + 1) * step.r,
        lambda total, step, t, gamma: total + gamma * step.r,
        lambda total, step, t, gamma: gamma * total + step.r,
    ),
    Mistake(
        "returns-nothing",
        "Your function returns nothing.",
        "Besides learning in place, it returns the list of the episodes' totals.",
        Q_LEARNING,
        "Returns no totals",
    ): ways("returns", lambda totals, Q: None),
    Mistake(
        "returns-the-table",
        "Your function returns the table, in place of the totals or beside them.",
        "The caller already holds `Q`. Return only the list of totals.",
        Q_LEARNING,
        "Returns Q",
    ): ways("returns", lambda totals, Q: Q, lambda totals, Q: (Q, totals), lambda totals, Q: (totals, Q)),
    Mistake(
        "returns-one-total",
        "Your function returns one total, or one summary of them, where each episode should have its own.",
        "Return a list with a total for each episode, in order.",
        Q_LEARNING,
        "Returns a single number",
    ): ways(
        "returns",
        lambda totals, Q: sum(totals),
        lambda totals, Q: sum(totals) / len(totals),
        lambda totals, Q: totals[-1],
        lambda totals, Q: totals[-1:],
    ),
    Mistake(
        "totals-never-recorded",
        "Your list of totals is empty, or holds only zeros.",
        THE_TOTAL + " Record it when the episode ends.",
        ENVIRONMENT,
        "Records no totals",
    ): [{"returns": lambda totals, Q: []}, {"adds": lambda total, step, t, gamma: 0}],
    Mistake(
        "ignores-choose",
        "Your loop picks its own actions, and never asks `choose`.",
        ASK_CHOOSE + " That is how the caller makes it explore.",
        Q_LEARNING,
        "Ignores choose",
    ): [{"act": _greedily, "act_next": lambda choose, Q, step: best_action(Q[step.s_next])}],
    Mistake(
        "choose-not-given-a-row",
        "You give `choose` something other than one row of `Q`.",
        ASK_CHOOSE,
        Q_LEARNING,
        "Passes choose the wrong thing",
    ): ways("act", lambda choose, Q, s: choose(s)),
    Mistake(
        "action-not-advanced",
        "Your loop keeps taking the episode's first action.",
        "Each step needs the action that was chosen for its own state.",
        ENVIRONMENT,
        "Never advances the action",
    ): ways("next_action", "kept"),
    Mistake(
        "updates-after-the-episode",
        "You hold the updates back until the episode is over, so `choose` sees rows that are out of date.",
        "TD methods learn as they go: update after every step.",
        Q_LEARNING,
        "Updates only after the episode",
    ): ways("defers", True),
}

IN_Q_LEARNING: Ways = {
    Mistake(
        "sarsa-target",
        "Your target uses the action that `choose` gives for the next state, as SARSA's does.",
        "Q-learning's target uses the best next value, whatever the robot goes on to do.",
        Q_LEARNING,
        "Writes SARSA for Q-learning",
    ): [{"ahead": next_value, "act_next": choose_next, "next_action": way} for way in ("carried", "fresh")],
}

IN_SARSA: Ways = {
    Mistake(
        "draws-action-twice",
        "You ask `choose` once for the target and again for the next step, so the two actions can differ.",
        "Draw the next action once, and carry it into the next step.",
        SARSA,
        "Draws its next action twice",
    ): ways("next_action", "fresh"),
    Mistake(
        "q-learning-target",
        "Your target uses the best next value, as Q-learning's does.",
        "SARSA's target uses the action that the robot takes next, good or bad.",
        SARSA,
        "Writes Q-learning for SARSA",
    ): ways("ahead", best_value),
    Mistake(
        "no-choose-at-time-limit",
        "At a time limit your target does not use an action that `choose` gave for the last state.",
        "No step follows, but the target still needs the action that would have come next.",
        SARSA,
        "Wrong action at the time limit",
    ): ways(
        "ahead_at_limit",
        best_value,
        lambda row, a, a_next: row[a],
        lambda row, a, a_next: sum(row.values()) / len(row),
    ),
    Mistake(
        "chooses-from-old-row",
        "You choose the next action from the row of the state that the step left.",
        "The next action is taken in the next state, so `choose` needs that state's row.",
        SARSA,
        "Chooses from the wrong row",
    ): ways("act_next", lambda choose, Q, step: choose(Q[step.s])),
    Mistake(
        "next-action-not-chosen",
        "After an episode's first step you take the greedy action, without asking `choose`.",
        ASK_CHOOSE,
        SARSA,
        "Next action is greedy",
    ): ways("act_next", lambda choose, Q, step: best_action(Q[step.s_next])),
    Mistake(
        "action-crosses-episodes",
        "You start an episode with an action that was chosen for the end of the one before.",
        "After each reset, ask `choose` about the new first state.",
        SARSA,
        "Carries an action across a reset",
    ): ways("carries_over", True),
    Mistake(
        "falsy-action",
        "Your target drops the continuation when the next action is 0.",
        "0 is an action like any other, but `if 0:` is false.",
        SARSA,
        "Takes action 0 for no action",
    ): ways("ahead", lambda row, a, a_next: row[a_next] if a_next else 0),
    Mistake(
        "updates-next-action",
        "Your update changes the entry of the next action, not of the one just taken.",
        "Move on to the next state and action only after the update.",
        SARSA,
        "Updates the next action's entry",
    ): ways(
        "writes", lambda step, Q, a_next: (step.s, a_next), lambda step, Q, a_next: (step.s_next, a_next)
    ),
}
