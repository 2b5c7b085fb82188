"""Mistakes in the Robbins-Monro loop."""

from autograder.hw2_convergence import sections
from tdkit.authoring import Mistake

STEPS = "range(1, steps + 1)"

OBSERVATION_AS_TARGET = Mistake(
    "observation-as-target",
    "Your function subtracts `x` from the observation, as if that were a target.",
    "The observation already is the error: it says which way to move, and how far.",
    sections.ROOTS,
    "Treats the observation as a target",
    edits=[("observe($x)", "observe($x) - $x")],
)
OBSERVES_AT_START = Mistake(
    "observes-at-start",
    "Your function makes every observation at `x0`.",
    "Each observation is made at the latest iterate.",
    sections.ROOTS,
    "Always observes at x0",
    edits=[("observe($x)", "observe(x0)")],
)
STEPS_FROM_START = Mistake(
    "steps-from-start",
    "Every step of yours starts from `x0`.",
    "Each iterate is the starting point of the next.",
    sections.ROOTS,
    "Always steps from x0",
    edits=[("x + $step * observe(x)", f"x0 + $step * observe({at})") for at in ("x0", "x")],
)
OBSERVES_TOO_OFTEN = Mistake(
    "observes-too-often",
    "Your function calls `observe` more than once in a step.",
    "Each call is a new noisy reading, a `print` of one included. Keep the reading in a variable.",
    sections.ROOTS,
    "Observes twice a step",
    edits=[("observe($x)", f"[observe($x), observe($x)][{kept}]") for kept in (0, 1)],
)
LEAVES_OUT_START = Mistake(
    "leaves-out-start",
    "Your list of iterates does not begin with `x0`.",
    "`steps` steps give `steps + 1` iterates.",
    sections.ROOTS,
    "Leaves out x0",
    edits=[("iterates = [x]", "iterates = []")],
)
ONE_ITERATE_SHORT = Mistake(
    "one-iterate-short",
    "Your list stops one iterate short.",
    "`range(1, steps)` stops before `steps`. Count the iterates that you return.",
    sections.ROOTS,
    "Takes a step too few",
    edits=[(STEPS, "range(1, steps)"), ("return iterates", "return iterates[:-1]")],
)
ONE_STEP_TOO_MANY = Mistake(
    "one-step-too-many",
    "Your function takes one step more than it is asked for.",
    "`x0` is an iterate but not a step. Count your calls of `observe`.",
    sections.ROOTS,
    "Takes a step too many",
    edits=[
        (STEPS, "range(1, steps + 2)"),
        {STEPS: "range(1, steps + 2)", "return iterates": "return iterates[:-1]"},
    ],
)
RECORDS_BEFORE_MOVING = Mistake(
    "records-before-moving",
    "Your list holds `x0` twice and lacks the last iterate.",
    "Take the step first, and then record where it led.",
    sections.ROOTS,
    "Records before it moves",
    edits=[("return iterates", "return [x0, *iterates[:-1]]")],
)
RETURNS_LAST_ONLY = Mistake(
    "returns-last-only",
    "Your function keeps the last iterate, and not those on the way.",
    "The result is the whole path. Check that `append` is inside the loop, and what you return.",
    sections.ROOTS,
    "Returns the last iterate only",
    edits=[("return iterates", f"return {last}") for last in ("x", "[x]", "[x0, x]")],
)
INTEGER_ITERATES = Mistake(
    "integer-iterates",
    "Your iterates are cut to whole numbers when `x0` is an int.",
    "A NumPy array made from an int holds only ints.",
    sections.ROOTS,
    "Stores the iterates as ints",
    edits=[
        ("x = x + $step", "x = type(x0)(x + $step)"),
        ("iterates.append(x)", "iterates.append(type(x0)(x))"),
    ],
)
