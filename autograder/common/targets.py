"""Mistakes in putting a reward and a discounted future together."""

from autograder.common.ways import ending_when, target_of
from tdkit.authoring import Mistake

SECTION = "The TD(0) update | The return"

NO_DISCOUNT = Mistake(
    "no-discount",
    "Your function counts what comes later in full, with no discount.",
    "What comes next begins one step later than the reward. Where does `gamma` go?",
    SECTION,
    "Leaves out the discount",
    edits=[("gamma", "1")],
)
DISCOUNTS_REWARD = Mistake(
    "discounts-reward",
    "Your function discounts the first reward as well as what follows it.",
    "The reward for this step counts in full. Only what comes later is discounted.",
    SECTION,
    "Discounts the first reward",
    edits=target_of("gamma * ($r + $next)")
    + [("$r if $end else $r + gamma * $next", "gamma * ($r if $end else $r + $next)")],
)
DISCOUNTS_TWICE = Mistake(
    "discounts-twice",
    "Your function applies the discount twice for one step.",
    "One step into the future costs one factor of $\\gamma$.",
    SECTION,
    "Discounts twice",
    edits=target_of("$r + gamma * gamma * $next"),
)
MISAPPLIED_DISCOUNT = Mistake(
    "misapplied-discount",
    "Your function discounts the reward, and counts what follows in full.",
    "The discount belongs to what lies in the future.",
    SECTION,
    "Puts the discount on the wrong term",
    edits=[
        ("$r if $end else $r + gamma * $next", f"{last} if $end else gamma * $r + $next")
        for last in ("$r", "gamma * $r")
    ],
)
NO_REWARD = Mistake(
    "no-reward",
    "Your target leaves out the reward.",
    "A target has two parts: what this step earned, and what is expected after it.",
    SECTION,
    "Leaves out the reward",
    edits=[
        ("$r if $end else $r + gamma * $next", f"{last} if $end else gamma * $next") for last in ("$r", "0")
    ],
)
SUBTRACTS_CONTINUATION = Mistake(
    "subtracts-continuation",
    "Your function subtracts what comes next from the reward.",
    "The reward and the discounted future are two parts of one sum.",
    SECTION,
    "Subtracts the future",
    edits=target_of("$r - gamma * $next"),
)
ALPHA_GAMMA_CONFUSED = Mistake(
    "alpha-gamma-confused",
    "Your function uses the step size where the discount belongs, or the other way round.",
    "$\\gamma$ weighs the future inside the target. $\\alpha$ says how far to move toward that target.",
    SECTION,
    "Confuses alpha and gamma",
    edits=[("gamma", "alpha"), ("alpha", "gamma"), {"gamma": "other", "alpha": "gamma", "other": "alpha"}],
)
FIXED_DISCOUNT = Mistake(
    "fixed-discount",
    "Your function uses the example's discount, whatever `gamma` it is given.",
    "The tests pass other discounts too. Use the argument.",
    SECTION,
    "Hard-codes the discount",
    edits=[("gamma", "0.9"), ("gamma", "0.99")],
)
BOOTSTRAPS_FROM_OWN_STATE = Mistake(
    "bootstraps-from-own-state",
    "Your target looks ahead from the state that the step left, not the one that it reached.",
    "The future begins where the step ends. Which argument names that state?",
    SECTION,
    "Bootstraps from the state it left",
    edits=[
        ("gamma * V[s_next]", "gamma * V[s]"),
        ("max(Q[s_next].values())", "max(Q[s].values())"),
        ("Q[s_next][$a]", "Q[s][$a]"),
        ("Q[s_next][a_next]", "Q[s][a]"),
    ],
)
FALSY_KEY = Mistake(
    "falsy-key",
    "Your function takes a state or an action such as 0 to mean that the episode has ended.",
    "`0` is a state or an action like any other, though Python counts it as false. Go by the flag.",
    SECTION,
    'Takes 0 for "none"',
    edits=ending_when("END or not s_next", "END or not a_next"),
)
