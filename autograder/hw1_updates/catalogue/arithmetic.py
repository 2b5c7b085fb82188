"""Mistakes in the formula: the reward, the discount, the sign and the step."""

from typing import Any

from autograder.hw1_updates.catalogue.update import Call, Part
from autograder.hw1_updates.catalogue.ways import (
    RULES,
    UPDATE,
    Ways,
    alone,
    common,
    each_branch,
    on_branch,
    rare,
)
from tdkit.authoring import Mistake


def _fixed(value: float) -> Part:
    return lambda c: value


def _masked(target: Part) -> dict[str, Part]:
    """One formula for both branches, with 0 for the next value on a terminal step."""
    return {"target": target, "end_target": target}


def _all_discounted(c: Call) -> Any:
    return c.gamma * (c.r + c.next)


def _reward_discounted(c: Call) -> Any:
    return c.gamma * c.r + c.next


def _in_two_moves(c: Call) -> Any:
    halfway = c.old + c.alpha * c.r
    return halfway + c.alpha * (c.target - c.r - halfway)


MISTAKES: Ways = {
    Mistake(
        "no-discount",
        "Your target counts the next value in full, with no discount.",
        "The next state's value begins one step later than the reward. Where does `gamma` go?",
        UPDATE,
        "Leaves out gamma",
    ): [common(target=lambda c: c.r + c.next)],
    Mistake(
        "discounts-reward",
        "Your target discounts the reward.",
        "The reward has already arrived. Only what comes after it is discounted: check your brackets.",
        UPDATE,
        "Discounts the reward",
    ): [
        common(target=_all_discounted),
        rare(**_masked(_all_discounted)),
        rare(target=_reward_discounted),
        rare(**_masked(_reward_discounted)),
        rare(end_target=lambda c: c.gamma * c.r),
    ],
    Mistake(
        "discounts-old-estimate",
        "Your update applies the discount to the old estimate.",
        "`gamma` belongs to the next value alone. Check where your brackets close.",
        UPDATE,
        "Discounts the old estimate",
    ): [
        *each_branch(rare(error=lambda c: c.target - c.gamma * c.old)),
        *each_branch(alone(move=lambda c: c.gamma * c.old + c.alpha * c.error)),
        alone(error=lambda c: c.r + c.next - c.gamma * c.old),
    ],
    Mistake(
        "discounts-error",
        "Your update multiplies the whole TD error by the discount.",
        "`gamma` belongs to the next value alone. Check where your brackets close.",
        UPDATE,
        "Discounts the whole error",
    ): [
        *each_branch(alone(error=lambda c: c.gamma * (c.r + c.next - c.old))),
        alone(error=lambda c: c.gamma * (c.target - c.old)),
    ],
    Mistake(
        "discounts-twice",
        "Your target discounts the next value twice.",
        "The next state is one step away. Count the places where `gamma` multiplies its value.",
        UPDATE,
        "Applies gamma twice",
    ): [rare(target=lambda c: c.r + c.gamma * c.gamma * c.next)],
    Mistake(
        "misapplied-discount",
        "Your target does not weigh the next value by the discount.",
        "Compare your line with the formula for the target, one symbol at a time.",
        UPDATE,
        "Misapplies gamma",
    ): [
        rare(target=lambda c: c.r + (1 - c.gamma) * c.next),
        alone(target=lambda c: c.r + c.gamma + c.next),
        alone(**_masked(lambda c: c.r + c.gamma + c.next)),
        alone(target=lambda c: c.r + c.next / c.gamma),
        alone(target=lambda c: c.r + c.gamma**c.next),
        alone(target=lambda c: (c.r + c.gamma) * c.next),
    ],
    Mistake(
        "alpha-gamma-confused",
        "Your update uses the step size where the discount belongs, or the discount for the step size.",
        "`gamma` says how much the future counts. `alpha` says how far the estimate moves.",
        UPDATE,
        "Mixes up alpha and gamma",
    ): [
        rare(alpha=lambda c: c.gamma, gamma=lambda c: c.alpha),
        alone(**on_branch(False, alpha=lambda c: c.gamma, gamma=lambda c: c.alpha)),
        rare(gamma=lambda c: c.alpha),
        *each_branch(alone(alpha=lambda c: c.gamma)),
    ],
    Mistake(
        "no-reward",
        "Your target leaves out the reward.",
        "The reward is the only new fact in a step. Without it, the table learns only from itself.",
        UPDATE,
        "Leaves out the reward",
    ): [common(target=lambda c: c.gamma * c.next), rare(**_masked(lambda c: c.gamma * c.next))],
    Mistake(
        "misweighted-reward",
        "Your update gives the reward the wrong weight.",
        "Work through the example by hand, and compare your target with the notebook's.",
        UPDATE,
        "Gives the reward the wrong weight",
    ): [
        *each_branch(alone(reward=lambda c: 2 * c.r)),
        alone(reward=lambda c: c.alpha * c.r),
        alone(reward=lambda c: (1 - c.gamma) * c.r),
        alone(target=lambda c: (1 - c.gamma) * c.r + c.gamma * c.next),
        alone(target=lambda c: c.r * c.gamma * c.next),
        alone(target=lambda c: c.r + c.gamma * (c.r + c.next)),
    ],
    Mistake(
        "wrong-sign",
        "Your update moves the entry away from the target.",
        "If the target is above the estimate, the estimate should rise. Which do you subtract from which?",
        UPDATE,
        "Moves away from the target",
    ): each_branch(common(error=lambda c: c.old - c.target)),
    Mistake(
        "wrong-sign-in-error",
        "One of the three terms of your TD error has the wrong sign.",
        "The reward and the next value count for the step, and the old estimate counts against it.",
        UPDATE,
        "One term has the wrong sign",
    ): [
        rare(target=lambda c: c.r - c.gamma * c.next),
        *each_branch(rare(error=lambda c: c.target + c.old)),
        *each_branch(alone(reward=lambda c: -c.r)),
    ],
    Mistake(
        "drops-sign",
        "Your update takes an absolute value, and so loses a minus sign.",
        "Rewards, values and errors can all be negative, and the sign says which way to move.",
        UPDATE,
        "Takes an absolute value",
    ): [
        rare(adjust_error=lambda c: abs(c.error)),
        alone(reward=lambda c: abs(c.r)),
        alone(next=lambda c: abs(c.next)),
        alone(adjust_target=lambda c: abs(c.target)),
        alone(finish=lambda c: abs(c.new)),
    ],
    Mistake(
        "squares-error",
        "Your update squares the TD error.",
        "A square has no sign, and the sign says which way to move.",
        UPDATE,
        "Squares the error",
    ): [alone(adjust_error=lambda c: c.error * c.error)],
    Mistake(
        "moves-one-way",
        "Your update moves the entry in one direction only.",
        "An estimate can be too high as well as too low. Both kinds of surprise should move it.",
        UPDATE,
        "Moves only up, or only down",
    ): [
        rare(skip=lambda c: c.error < 0),
        alone(skip=lambda c: c.error < 0 and not c.terminal),
        alone(skip=lambda c: c.error > 0),
    ],
    Mistake(
        "target-as-error",
        "Your update adds a fraction of the target to the entry, not a fraction of the TD error.",
        "An estimate that already equals its target should not move. Does yours?",
        UPDATE,
        "Never subtracts the old estimate",
    ): each_branch(common(error=lambda c: c.target)),
    Mistake(
        "no-step-size",
        "Your update does not scale its move by the step size.",
        "One transition may be lucky. The entry should move only a fraction `alpha` of the way.",
        UPDATE,
        "Leaves out alpha",
    ): [
        common(move=lambda c: c.old + c.error),
        alone(**on_branch(False, move=lambda c: c.target)),
        *each_branch(alone(move=lambda c: c.old + c.target)),
    ],
    Mistake(
        "forgets-old-estimate",
        "Your update replaces the entry, where it should add a correction to it.",
        "The new estimate starts from the old one. Look for `=` in place of `+=`, or for missing brackets.",
        UPDATE,
        "Loses the old estimate",
    ): [
        *each_branch(common(move=lambda c: c.alpha * c.error)),
        *each_branch(rare(move=lambda c: c.alpha * c.target)),
        alone(move=lambda c: c.error),
        alone(move=lambda c: c.old * c.alpha * c.error),
    ],
    Mistake(
        "step-size-on-part",
        "Your step size multiplies only part of the TD error.",
        "`alpha` scales the whole difference between target and estimate. Check your brackets.",
        UPDATE,
        "Brackets missing around the error",
    ): [
        rare(move=lambda c: c.old + c.alpha * c.r + (c.target - c.r) - c.old),
        alone(**on_branch(False, move=lambda c: c.old + c.alpha * c.r + c.gamma * c.next - c.old)),
        *each_branch(alone(move=lambda c: (1 - c.alpha) * c.old + c.target)),
        alone(move=lambda c: (1 - c.alpha) * c.old + c.alpha * c.r + (c.target - c.r)),
        *each_branch(alone(move=lambda c: c.old + c.r + c.alpha * (c.target - c.r - c.old)))[:2],
    ],
    Mistake(
        "swapped-weights",
        "Your update keeps a fraction α of the old estimate, in place of moving by that fraction.",
        "With a tiny step size the entry should hardly move. What does yours do?",
        UPDATE,
        "Swaps alpha and 1 - alpha",
    ): each_branch(common(move=lambda c: c.alpha * c.old + (1 - c.alpha) * c.target)),
    Mistake(
        "mixes-two-forms",
        "Your update mixes two ways of writing the move, and so miscounts the old estimate.",
        "Either add a fraction of the error to the entry, or set it to a weighted average of itself and "
        "the target. Doing some of each counts the old estimate an extra time.",
        UPDATE,
        "Counts the old estimate twice",
    ): [
        *each_branch(rare(move=lambda c: (1 - c.alpha) * c.old + c.alpha * c.error)),
        *each_branch(rare(move=lambda c: c.old + (1 - c.alpha) * c.old + c.alpha * c.target)),
    ],
    Mistake(
        "wrong-step-length",
        "Your update heads for the right target, but not by the fraction α of the way.",
        "Check that `alpha` is used once, unchanged, as a multiplier, and that the entry is updated once.",
        UPDATE,
        "Moves by the wrong fraction",
    ): [
        *each_branch(alone(move=lambda c: c.old + c.alpha * c.alpha * c.error)),
        *(alone(alpha=lambda c, factor=factor: factor * c.alpha) for factor in (0.5, 2)),
        alone(move=lambda c: c.old + c.error / c.alpha),
        alone(alpha=lambda c: c.alpha / (1 + c.alpha)),
        alone(alpha=lambda c: c.alpha * (2 - c.alpha)),
        alone(times=2),
        alone(**on_branch(True, alpha=lambda c: c.alpha * (2 - c.alpha))),
    ],
    Mistake(
        "fixed-step-size",
        "Your update uses a fixed step size, not the `alpha` that it is given.",
        "Look for a number copied from an example, a global variable, or a line that assigns to `alpha`.",
        RULES,
        "Step size baked in",
    ): [
        *(rare(alpha=_fixed(alpha)) for alpha in (0.25, 0.1)),
        *(alone(alpha=_fixed(alpha)) for alpha in (0.5, 0.2, 0.3, 0.05, 0.01)),
        *(alone(**on_branch(ends, alpha=_fixed(alpha))) for alpha in (0.25, 0.1) for ends in (False, True)),
    ],
    Mistake(
        "fixed-discount",
        "Your update uses a fixed discount, not the `gamma` that it is given.",
        "Look for a number copied from an example, a global variable, or a line that assigns to `gamma`.",
        RULES,
        "Discount baked in",
    ): [
        common(gamma=_fixed(0.9)),
        *(alone(gamma=_fixed(gamma)) for gamma in (0.99, 0.95, 0.8, 0.5)),
    ],
    Mistake(
        "fixed-reward",
        "Your update uses a fixed reward, not the `r` that it is given.",
        "The rewards of the warehouse are only an example. Your function must work for any task.",
        RULES,
        "Reward baked in",
    ): [
        alone(reward=lambda c: 5 if c.terminal else -1),
        *each_branch(alone(reward=_fixed(-1))),
        *(alone(end_target=_fixed(r)) for r in (5, 1)),
    ],
    Mistake(
        "writes-before-reading",
        "Your update changes the entry part-way through, and then reads the changed value.",
        "Work out the whole target from the old table, and only then write. "
        "Remember that `s_next` may be `s`.",
        RULES,
        "Reads its own half-made update",
    ): [
        rare(before=lambda c: c.put(c.s, c.a, (1 - c.alpha) * c.entry), error=lambda c: c.target),
        alone(move=_in_two_moves),
    ],
}
