"""The matching questions and the written one."""

import numpy as np

from autograder.hw2_convergence import sections
from tdkit.authoring import Matching, Mistake, Written

_FIRST_SUM = Mistake(
    "misjudges-sum-of-steps",
    "You misjudged whether a schedule's steps add up to infinity.",
    "Compare the steps, for large $n$, with $n^{-p}$ or with a geometric series. Steps can shrink to 0 and "
    "still add up to infinity, and a constant factor or a shift of $n$ changes nothing.",
    sections.STEP_SIZES,
    "Misjudges the sum of the steps",
)
_SECOND_SUM = Mistake(
    "misjudges-sum-of-squares",
    "You misjudged whether the squares of a schedule's steps have a finite sum.",
    "Square the step first, which doubles the power, and then apply the test. The boundary case diverges.",
    sections.STEP_SIZES,
    "Misjudges the sum of the squares",
)
_BOTH_SUMS = Mistake(
    "misjudges-both-sums",
    "You have both conditions the wrong way round for a schedule.",
    "The first condition asks for an infinite sum, and the second for a finite one.",
    sections.STEP_SIZES,
    "Misjudges both sums",
)
_MEETS = {"both": (True, True), "first": (True, False), "second": (False, True), "neither": (False, False)}
_SCHEDULES = {
    "0.1": ("first", "Adding 0.1 for ever gives infinity, and so does adding 0.01."),
    "1/n^2": ("second", "The powers are 2 and 4, both above 1, so both sums are finite."),
    "10/(n+100)": ("both", "For large n it is 10/n: power 1 for the steps, and 2 for their squares."),
    "1/sqrt(n)": ("first", "The power is 1/2, so the squares are 1/n, whose sum is infinite."),
    "n^-0.55": ("both", "The steps have power 0.55, and their squares 1.1."),
    "0.99^n": ("second", "The steps and their squares are both geometric series, with finite sums."),
}


def _misjudged(right: str, chosen: str) -> Mistake:
    first, second = (a != b for a, b in zip(_MEETS[right], _MEETS[chosen], strict=True))
    return _BOTH_SUMS if first and second else _FIRST_SUM if first else _SECOND_SUM


SCHEDULES = Matching(
    "Which schedules meet which condition",
    {name: right for name, (right, _) in _SCHEDULES.items()},
    tuple(_MEETS),
    {name: why for name, (_, why) in _SCHEDULES.items()},
    {
        (name, chosen): _misjudged(right, chosen)
        for name, (right, _) in _SCHEDULES.items()
        for chosen in _MEETS
        if chosen != right
    },
)

_TARGET_FOR_ERROR = Mistake(
    "target-for-error",
    "You chose a target, or its mean, without the current entry subtracted.",
    "At the root, $h$ is 0 and $H$ averages 0. Is that so of what you chose?",
    sections.TD_DERIVATION,
    "Takes the target for the error",
)
_SAMPLE_FOR_MEAN = Mistake(
    "sample-for-mean",
    "You mixed up the mean h with its noisy observation H.",
    "One can be computed from a single transition. The other needs the model.",
    sections.TD_DERIVATION,
    "Mixes up h and H",
)
_ROOT_FOR_FUNCTION = Mistake(
    "root-for-function",
    "You mixed up the root with the quantities that lead to it.",
    "The root is one fixed table, while $h$ and $H$ change as the estimate does.",
    sections.TD_DERIVATION,
    "Mixes up the root with h or H",
)
_OTHER_METHOD = Mistake(
    "other-methods-part",
    "You chose a part of another method.",
    "Look at which table it uses, and at how it values the next state: by a policy, or by the best action.",
    sections.Q_DERIVATION,
    "Takes another method's part",
)
_PARTS = {
    ("td", "mean"): "$(T_\\pi V)(s) - V(s)$",
    ("td", "observation"): "$r + \\gamma V(s') - V(s)$",
    ("td", "root"): "$v_\\pi$",
    ("td", "target"): "$r + \\gamma V(s')$",
    ("q", "mean"): "$(T_* Q)(s, a) - Q(s, a)$",
    ("q", "observation"): "$r + \\gamma \\max_b Q(s', b) - Q(s, a)$",
    ("q", "root"): "$Q^*$",
    ("q", "target"): "$(T_* Q)(s, a)$",
    ("sarsa", "observation"): "$r + \\gamma Q(s', a') - Q(s, a)$, where $a'$ is the next action taken",
    ("sarsa", "root"): "the action values of the policy that chose the actions",
}
_ROLES = {
    "mean": "The function whose root is sought is the Bellman residual.",
    "observation": "The TD error is what one transition shows, and its mean is the residual.",
    "root": "The residual is 0 at the operator's one fixed point.",
}


def _confusion(right: tuple[str, str], chosen: tuple[str, str]) -> Mistake:
    if chosen[0] != right[0]:
        return _OTHER_METHOD
    if "root" in (right[1], chosen[1]):
        return _ROOT_FOR_FUNCTION
    return _TARGET_FOR_ERROR if chosen[1] == "target" else _SAMPLE_FOR_MEAN


def draw_matching_parts(rng: np.random.Generator) -> tuple[Matching, dict[str, object]]:
    """The options get new letters each term."""
    parts = list(_PARTS)
    letters = {parts[index]: chr(ord("a") + place) for place, index in enumerate(rng.permutation(len(parts)))}
    asked = {f"{method}_{role}": (method, role) for method in ("td", "q") for role in _ROLES}
    matching = Matching(
        "The parts of Robbins-Monro in TD(0) and Q-learning",
        {key: letters[part] for key, part in asked.items()},
        tuple(letters.values()),
        {key: _ROLES[role] for key, (_, role) in asked.items()},
        {
            (key, letter): _confusion(part, chosen)
            for key, part in asked.items()
            for chosen, letter in letters.items()
            if chosen != part
        },
    )
    listed = "\n".join(f"- **{letter}.** {_PARTS[part]}" for part, letter in letters.items())
    return matching, {"parts_options": listed}


_STEPS = tuple("12345678")
_ASSUMPTIONS = {
    "markov_environment": (
        "4",
        "the Markov property of the environment",
        "Look for the step where the chance of an outcome stops depending on the history.",
        "Step 4 drops the history from the chance of the outcome, keeping only the state and the action.",
    ),
    "markov_policy": (
        "3",
        "the Markov property of the policy",
        "Look for the step where the chance of an action stops depending on the history.",
        "Step 3 drops the history from the chance of the action, keeping only the state.",
    ),
    "table_from_history": (
        "1",
        "the fact that the history fixes the table",
        "The table is random. Look for the first step that treats its entries as plain numbers.",
        "Step 1 takes the table's entries out of the expectation, as numbers already known.",
    ),
    "bounded_rewards": (
        "6",
        "the bound on the rewards",
        "Look for the step that says how large something can get.",
        "Step 6 bounds the variance of the noise by the largest reward and the largest entry.",
    ),
    "discount_below_one": (
        "7",
        "gamma being below 1",
        "The mean of the TD error comes out the same for any $\\gamma$. What would be lost at 1?",
        "Step 7 needs the operator to be a contraction, for one root and a pull toward it.",
    ),
    "endless_visits": (
        "8",
        "visiting every state infinitely often",
        "Most steps are about a single transition. Look for one about a whole run.",
        "Step 8 needs each state's own count to run through the whole schedule.",
    ),
}


def _misplaced(key: str, what: str, hint: str) -> Mistake:
    title = f"You chose a step other than the one that first relies on {what}."
    return Mistake(
        f"misplaces-{key.replace('_', '-')}", title, hint, sections.TD_DERIVATION, f"Misplaces {what}"
    )


ASSUMPTIONS = Matching(
    "Where each assumption is used",
    {key: step for key, (step, *_) in _ASSUMPTIONS.items()},
    _STEPS,
    {key: why for key, (*_, why) in _ASSUMPTIONS.items()},
    {
        (key, chosen): _misplaced(key, what, hint)
        for key, (step, what, hint, _) in _ASSUMPTIONS.items()
        for chosen in _STEPS
        if chosen != step
    },
)

SUM_CONDITIONS = Written(
    "When each sum condition fails",
    (
        "Finite sum of steps: the iterates freeze away from the root, because the distance that they can "
        "still travel runs out and the start and the early noise are never forgotten.",
        "Infinite sum of squares: with a constant step the iterates keep moving in a band round the root, "
        "because each step adds fresh noise that is never averaged away.",
        "Evidence: each claim is tied to the right schedule and to something seen in the plots, and compared "
        "with a schedule that meets both conditions.",
    ),
    guide=(
        "Give each line a third of the marks. For either of the first two, give half for what goes wrong and "
        "half for why; an argument in words is as good as one from the formula for the error. 'It diverges' "
        "earns nothing there: no run in the step-size plots blows up. 1/sqrt(n) fails the second condition "
        "yet does close in here, slowly, since the conditions are sufficient and not necessary. Do not take "
        "marks from a student who says so, nor from one who only calls it noisier; do take half of the "
        "second line from one who says that its band never narrows."
    ),
    model_answer=(
        "With 1/n² the steps have a finite sum. Every run goes flat within a few dozen steps, each at its "
        "own level and short of the root. The steps that remain add up to almost nothing, so the weight of "
        "the starting error and of the first few noises never falls to 0. With the constant 0.1 the squares "
        "have an infinite sum. The runs reach the root quickly but then wander in a band that never narrows, "
        "and the error curve levels off: each step adds as much variance as the pull toward the root takes "
        "away. 1/sqrt(n) fails the same condition, only just. Its band does narrow, but more slowly than "
        "that of n^-0.7, which shows that the conditions are a guarantee and not a necessity. With both "
        "conditions met, as for n^-0.7, the steps can cover any distance while the total noise stays finite, "
        "and the error keeps falling."
    ),
)
