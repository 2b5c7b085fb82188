"""Mistakes in moving an entry toward its target."""

import numpy as np

from autograder.hw3_control.catalogues.recipe import Ways, best_action, ways
from autograder.hw3_control.runs import copied
from autograder.hw3_control.sections import Q_LEARNING
from tdkit.authoring import Mistake

THE_MOVE = "The entry moves a fraction $\\alpha$ of the way from where it is to the target."
ONE_ENTRY = "Each step changes one entry: that of the state it left and the action it took."


OVERWRITES = Mistake(
    "overwrites-with-target",
    "Your update sets the entry to the target, whatever the step size.",
    THE_MOVE,
    Q_LEARNING,
    "Ignores the step size",
)
WEIGHTS_SWAPPED = Mistake(
    "weights-swapped",
    "Your update gives the step size to the old value and the rest to the target, the wrong way round.",
    THE_MOVE,
    Q_LEARNING,
    "Swaps alpha and 1 - alpha",
)

IN_THE_MOVE: Ways = {
    OVERWRITES: ways("move", "target"),
    WEIGHTS_SWAPPED: ways("move", "alpha * old + (1 - alpha) * target"),
    Mistake(
        "adds-the-target",
        "Your update adds a share of the target, without subtracting the old value from it.",
        THE_MOVE,
        Q_LEARNING,
        "Leaves the old value out of the error",
    ): [{"move": "old + alpha * target"}, {"final_move": "old + alpha * target"}],
    Mistake(
        "forgets-old-value",
        "Your update does not build on the old value: the entry becomes just a share of the error or target.",
        THE_MOVE + " Check your brackets, and `=` against `+=`.",
        Q_LEARNING,
        "Assigns the change",
    ): ways("move", "alpha * (target - old)", "alpha * target"),
    Mistake(
        "error-sign-reversed",
        "Your update moves the entry away from the target.",
        "The TD error is the target minus the entry, and a share of it is added.",
        Q_LEARNING,
        "Moves the wrong way",
    ): ways("move", "old - alpha * (target - old)"),
    Mistake(
        "misplaced-brackets",
        "The brackets in your update put the wrong terms under the step size or the discount.",
        "Compute the target, then the error, then the move, each on a line of its own.",
        Q_LEARNING,
        "Misplaced brackets",
    ): [
        {"move": move, "final_move": final_move}
        for move in ("old + alpha * r + gamma * ahead - old", "old + alpha * (r + gamma * (ahead - old))")
        for final_move in (move, "old + alpha * (target - old)")
    ]
    + ways("move", "(1 - alpha) * old + alpha * r + gamma * ahead"),
    Mistake(
        "one-way-update",
        "Your update can only ever raise an entry.",
        "A TD error has a sign. When the target is below the entry, the entry must fall.",
        Q_LEARNING,
        "Never lowers an entry",
    ): ways("move", "old + alpha * abs(target - old)", "old + alpha * max(0, target - old)"),
    Mistake(
        "rounds",
        "Your update rounds the entry, or stores it with less precision than a float.",
        "Small changes add up over many steps. Store the value as it is.",
        Q_LEARNING,
        "Rounds",
    ): ways(
        "stored",
        *(lambda value, digits=digits: round(value, digits) for digits in (2, 3, 4, 6)),
        int,
        lambda value: float(np.float32(value)),
    ),
    Mistake(
        "updates-wrong-entry",
        "Your update changes another entry than that of the state left and the action taken.",
        ONE_ENTRY + " Move on to the next state only after the update.",
        Q_LEARNING,
        "Updates the wrong entry",
    ): ways(
        "writes",
        lambda step, Q, a_next: (step.s_next, step.a),
        lambda step, Q, a_next: (step.s, best_action(Q[step.s])),
    ),
    Mistake(
        "table-not-updated",
        "Your function leaves the table that it was given as it was.",
        "Assign to the entries of `Q` itself. A copy, or a local variable, is lost when the function "
        "returns.",
        Q_LEARNING,
        "Does not learn in place",
    ): [{"works_on": copied}, {"skips": lambda step: True}],
    Mistake(
        "skips-zero-reward",
        "You make no update on a step whose reward is 0.",
        "Such a step still passes value back from the next state.",
        Q_LEARNING,
        "Skips steps with no reward",
    ): ways("skips", lambda step: not step.r),
    Mistake(
        "skips-self-loop",
        "You make no update on a step that stays in the same state.",
        "Staying put is an outcome like any other.",
        Q_LEARNING,
        "Skips self-loops",
    ): ways("skips", lambda step: step.s == step.s_next),
}
