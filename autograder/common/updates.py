"""Mistakes in moving an entry toward its target."""

from autograder.common.ways import error_of, updating
from tdkit.authoring import Mistake

SECTION = "The TD(0) update | TD(0) prediction"

WRONG_SIGN = Mistake(
    "wrong-sign",
    "Your update moves the entry away from the target.",
    "A target above the entry should raise it. Check the order of your subtraction, and that you add the "
    "step.",
    SECTION,
    "Moves away from the target",
    edits=error_of("$entry - TARGET")
    + updating("$entry -= STEP * $error")
    + [("$x + step_size($n) * observe($x)", "$x - step_size($n) * observe($x)")],
)
WRONG_SIGN_IN_ERROR = Mistake(
    "wrong-sign-in-error",
    "Your TD error adds the old estimate to the target.",
    "The error is how far the target is from the entry: a difference.",
    SECTION,
    "Adds the old estimate",
    edits=error_of("TARGET + $entry"),
)
TARGET_AS_ERROR = Mistake(
    "target-as-error",
    "Your update adds a share of the target itself, without subtracting the old estimate.",
    "An entry that already equals its target should not move. What must the step size multiply?",
    SECTION,
    "Steps by the target, not the error",
    edits=error_of("TARGET", "TARGET if END else TARGET - $entry", "TARGET - $entry if END else TARGET"),
)
NO_STEP_SIZE = Mistake(
    "no-step-size",
    "Your update goes all the way to the target, with no step size.",
    "One sample is noisy, so each update moves only a fraction of the way.",
    SECTION,
    "Leaves out the step size",
    edits=updating("$entry += $error") + [("step_size($n) * observe($x)", "observe($x)")],
)
FORGETS_OLD_ESTIMATE = Mistake(
    "forgets-old-estimate",
    "Your update keeps only the step, and loses the old estimate.",
    "The new estimate is the old one plus a correction. Check `=` against `+=`, and what your brackets "
    "enclose.",
    SECTION,
    "Stores the step alone",
    edits=updating("$entry = STEP * $error")
    + [("$x + step_size($n) * observe($x)", "step_size($n) * observe($x)")],
)
STEP_SIZE_ON_PART = Mistake(
    "step-size-on-part",
    "Your step size multiplies only part of the TD error.",
    "Work out the whole error first, and then scale it. Check your brackets.",
    SECTION,
    "Scales only part of the error",
    edits=updating("$entry = STEP * ($error + $entry)", "$entry += (STEP - 1) * r + $error"),
)
COUNTS_OLD_ESTIMATE_TWICE = Mistake(
    "counts-old-estimate-twice",
    "Your update counts the old estimate twice.",
    "`+=` already keeps the old value. Do not write it on the right as well.",
    SECTION,
    "Counts the old estimate twice",
    edits=updating(
        "$entry += $entry + STEP * $error", "$entry += (1 - STEP) * $entry + STEP * ($error + $entry)"
    ),
)
SWAPPED_WEIGHTS = Mistake(
    "swapped-weights",
    "Your update gives the step size to the old estimate, and the rest to the target.",
    "A small step size should leave the entry close to where it was.",
    SECTION,
    "Swaps the weights",
    edits=updating("$entry += (1 - STEP) * $error"),
)
MIXES_TWO_FORMS = Mistake(
    "mixes-two-forms",
    "Your update shrinks the old estimate and also subtracts it from the target.",
    "Either add a share of the error, or take a weighted mean of the entry and the target. Each form "
    "subtracts the old value once.",
    SECTION,
    "Mixes the two forms of the update",
    edits=updating("$entry = (1 - STEP) * $entry + STEP * $error"),
)
DISCOUNTS_OLD_ESTIMATE = Mistake(
    "discounts-old-estimate",
    "Your discount multiplies the old estimate too.",
    "The discount applies to the next value alone. Check where your bracket closes.",
    SECTION,
    "Discounts the old estimate",
    edits=error_of("TARGET - gamma * $entry", "TARGET - (1 if END else gamma) * $entry"),
)
DROPS_SIGN = Mistake(
    "drops-sign",
    "Your update uses the size of the TD error, but not its sign.",
    "The sign says which way to move.",
    SECTION,
    "Loses the sign of the error",
    edits=error_of("abs(TARGET - $entry)", "(TARGET - $entry) ** 2"),
)
FIXED_STEP_SIZE = Mistake(
    "fixed-step-size",
    "Your function uses the example's step size, whatever `alpha` it is given.",
    "The tests pass other step sizes too. Use the argument.",
    SECTION,
    "Hard-codes the step size",
    edits=[("alpha", "0.25"), ("alpha", "0.1")],
)
UPDATES_WRONG_ENTRY = Mistake(
    "updates-wrong-entry",
    "Your function changes the entry of the next state or the next action.",
    "A step tells you about the state that it left, and the action taken there.",
    SECTION,
    "Updates the wrong entry",
    edits=[
        ("V[s] += $step", "V[s_next] += $step"),
        ("V[s] += $step", "V[s_next] = V[s] + $step"),
        ("Q[s][a] += $step", "Q[s_next][a_next] += $step"),
        ("Q[s][a] += $step", "Q[s][a_next] += $step"),
    ],
)
REPLACES_ROW = Mistake(
    "replaces-row",
    "Your function replaces the state's whole row.",
    "The other actions keep their values. Assign to one entry.",
    SECTION,
    "Replaces the whole row",
    edits=[
        ("Q[s][a] += $step", "Q[s] = {a: Q[s][a] + $step}"),
        ("Q[s][a] += $step", "Q[s] = Q[s][a] + $step"),
    ],
)
ADDS_KEY = Mistake(
    "adds-key",
    "Your function adds an entry for a state that the table does not have.",
    "Only the entry being updated may change. `setdefault` and assignment both add keys.",
    SECTION,
    "Adds a key",
    edits=updating(
        "$entry += STEP * $error\nV.setdefault(s_next, 0)",
        "$entry += STEP * $error\nQ.setdefault(s_next, {})",
    ),
)
WRITES_BEFORE_READING = Mistake(
    "writes-before-reading",
    "Your function changes the entry before it has read all that the target needs.",
    "When a step returns to the same state, the target must use the old value. Work out the target first.",
    SECTION,
    "Updates in two stages",
    edits=error_of(
        *(
            f"TARGET - $entry - (alpha * gamma * $entry if {stays} and not END else 0)"
            for stays in ("V and s == s_next", "(s, a) == (s_next, a_next)")
        )
    ),
)
ROUNDS = Mistake(
    "rounds",
    "Your function rounds its numbers.",
    "Keep every digit. Round only when you print.",
    "Rules for your functions | Rules for your code",
    "Rounds",
    edits=updating(*(f"$entry = round($entry + STEP * $error, {places})" for places in (2, 3, 4)))
    + [("return G", f"return round(G, {places})") for places in (2, 3, 4)],
)
