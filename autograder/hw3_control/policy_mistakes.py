"""Mistakes in choosing an action."""

from autograder.hw3_control import sections
from tdkit.authoring import Mistake

TIED = "[action for action, value in values.items() if value == best]"
EXPLORES = "rng.random() < epsilon"

TIES_NOT_SHARED = Mistake(
    "ties-not-shared",
    "When several actions tie for the best value, your function always takes the same one.",
    "`max` and `argmax` give the first best. Gather all the best actions, and draw among them.",
    sections.EXPLORING,
    "Always takes the same tied action",
    edits=[(TIED, f"{TIED}[{one}]") for one in (":1", "-1:")],
)
EXPLORES_ONLY_OTHERS = Mistake(
    "explores-only-others",
    "When it explores, your function leaves out the best action.",
    "Exploring draws from all the actions, the best included.",
    sections.EXPLORING,
    "Explores among the other actions only",
    edits=[
        ("candidates = list(values)", f"candidates = [a for a in values if {other}] or list(values)")
        for other in ("values[a] < max(values.values())", "a != max(values, key=values.get)")
    ],
)
EXPLORING_MISSES_AN_ACTION = Mistake(
    "exploring-misses-an-action",
    "Your draw can never give the last action.",
    "`rng.integers(n)` already stops before `n`.",
    sections.EXPLORING,
    "Never draws the last action",
    edits=[
        ("candidates = list(values)", "candidates = list(values)[:-1]"),
        ("rng.integers($n)", "rng.integers($n - 1)"),
    ],
)
EPSILON_REVERSED = Mistake(
    "epsilon-reversed",
    "Your function explores with probability 1 − ε.",
    "With $\\varepsilon = 0$ it should never explore. Check your comparison.",
    sections.EXPLORING,
    "Explores with probability 1 − ε",
    edits=[(EXPLORES, "rng.random() > epsilon")],
)
NEVER_EXPLORES = Mistake(
    "never-explores",
    "Your function never explores.",
    "Check that the exploring branch can be reached, and that its action is the one returned.",
    sections.EXPLORING,
    "Never explores",
    edits=[(EXPLORES, "False")],
)
ALWAYS_EXPLORES = Mistake(
    "always-explores",
    "Your function draws from all the actions, whatever their values.",
    "With probability $1 - \\varepsilon$ only the best actions are candidates.",
    sections.EXPLORING,
    "Always explores",
    edits=[(EXPLORES, "True")],
)
WRONG_EXPLORING_RATE = Mistake(
    "wrong-exploring-rate",
    "Your function explores with another probability than ε.",
    "`rng.random()` is uniform from 0 to 1, so it is below $\\varepsilon$ with probability $\\varepsilon$. "
    "Other draws are not.",
    sections.EXPLORING,
    "Explores at the wrong rate",
    edits=[
        ("rng.random()", "rng.normal()"),
        ("rng.random()", "rng.integers(0, 1)"),
        ("epsilon", "epsilon / len(values)"),
        ("epsilon", "0.1"),
    ],
)
ACTIONS_AS_POSITIONS = Mistake(
    "actions-as-positions",
    "Your function uses an action's position in the row in place of its key.",
    "Actions need not be 0, 1, 2 in order. Use a position to pick from the list of keys.",
    sections.EXPLORING,
    "Confuses an action and its position",
    edits=[
        ("candidates = list(values)", "candidates = range(len(values))"),
        (TIED, "[at for at, value in enumerate(values.values()) if value == best]"),
        ("return $actions[$draw]", "return list(values).index($actions[$draw])"),
        ("return $actions[$draw]", "return $draw"),
        ("return $actions[$draw]", "return list(values)[$draw]"),
        ("max($row, key=$value)", "list($row).index(max($row, key=$value))"),
    ],
)
VALUE_FOR_ACTION = Mistake(
    "value-for-action",
    "Your function returns an action's value, not the action.",
    "The caller needs a key of the row.",
    sections.EXPLORING,
    "Returns a value, not an action",
    edits=[("return $actions[$draw]", "return values[$actions[$draw]]"), (TIED, "[best]")],
)
KEEPS_BEATEN_ACTIONS = Mistake(
    "keeps-beaten-actions",
    "Your list of best actions keeps those that a later action beat.",
    "When you find a larger value, the list has to start again.",
    sections.EXPLORING,
    "Keeps actions that were beaten",
    edits=[("value == best", "value >= max(list(values.values())[: list(values).index(action) + 1])")],
)
NEAR_TIES = Mistake(
    "near-ties",
    "Your function treats values that are only close as tied.",
    "The rules ask for the actions whose value equals the maximum exactly.",
    sections.EXPLORING,
    "Takes near values for ties",
    edits=[("value == best", "best - value < 1e-8")],
)
SAME_EVERY_TIME = Mistake(
    "same-every-time",
    "Your function makes the same draws on every call.",
    "A generator that is seeded inside the function starts again each time. Use the one that you are given.",
    sections.EXPLORING,
    "Seeds a generator of its own",
    edits=[
        way
        for made in ("np.random.default_rng(0)", "np.random.default_rng(42)")
        for way in (("rng", made), (f"if {EXPLORES}", f"rng = {made}\n    if {EXPLORES}"))
    ],
)
