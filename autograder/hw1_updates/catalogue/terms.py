"""Names what is wrong with a fitted formula, term by term: any constant, and any number of slips."""

from collections.abc import Mapping

import numpy as np

from autograder.hw1_updates.catalogue.formulas import CHOSEN, ENTRY, LARGEST, MEAN, NEXT, REWARD, SMALLEST
from autograder.hw1_updates.steps import Q_LEARNING, SARSA, TD0

# Weights are compared by their values on this grid, which fixes a polynomial of degree two in each.
ALPHA, GAMMA = np.meshgrid([0.2, 0.5, 0.7], [0.3, 0.6, 0.9])

Weight = np.ndarray | float

_RIGHT_PICK = {TD0: NEXT, Q_LEARNING: LARGEST, SARSA: CHOSEN}
_WRONG_PICK = {LARGEST: "max-in-sarsa", SMALLEST: "min-for-max", MEAN: "blends-next-row"}


def slips_in(method: str, terminal: bool, weights: Mapping[str, np.ndarray]) -> list[str]:
    """The ids of mistakes that account for every wrong term, or none if the step size cannot be made out."""
    entry, reward, constant = weights[ENTRY], weights[REWARD], weights[""]
    ahead = {name: w for name, w in weights.items() if name not in (ENTRY, REWARD, "") and not _equal(w, 0)}
    future = sum(ahead.values(), 0 * ALPHA)
    if _equal(reward, 0) and _equal(entry, 1) and not ahead and _equal(constant, 0):
        return ["skips-terminal-update"] if terminal else []
    if _equal(reward, 0) and _equal(entry, 0) and not ahead and _is_constant(constant):
        return ["stores-constant"]
    if not (ahead or _equal(reward, 0)) and _equal(constant, 0) and _equal(entry, 1 - reward * (1 - GAMMA)):
        return [slip for slip in ("bootstraps-from-own-state", _step_slip(reward)) if slip]
    step = _step_size(entry, reward, future)
    if step is None:
        return []
    slips = [_step_slip(step), _entry_slip(entry, step), _reward_slip(reward, step, terminal)]
    slips.append("" if _equal(constant, 0) else "stray-term")
    if terminal:
        slips.append("stale-terminal-row" if ahead else "")
    elif not ahead:
        slips.append("never-bootstraps")
    elif len(ahead) > 1 and not _equal(future, step * GAMMA):
        slips.append("wrong-next-value")
    else:
        slips.append(_discount_slip(future, step))
        if ahead.keys() != {_RIGHT_PICK[method]}:
            slips.append(_WRONG_PICK[next(iter(ahead))] if len(ahead) == 1 else "blends-next-row")
    return [slip for slip in slips if slip]


def _equal(weight: Weight, other: Weight) -> bool:
    return bool(np.abs(np.subtract(weight, other)).max() < 1e-6)


def _is_constant(weight: np.ndarray) -> bool:
    return _equal(weight, weight.flat[0])


def _step_size(entry: np.ndarray, reward: np.ndarray, future: np.ndarray) -> np.ndarray | None:
    """The entry, the reward and the next value each imply a step size. Two must agree, or one be alpha."""
    implied = [1 - entry, reward, future / GAMMA]
    for first, second in ((0, 1), (0, 2), (1, 2)):
        if _equal(implied[first], implied[second]) and np.abs(implied[first]).min() > 1e-6:
            return implied[first]
    return ALPHA if any(_equal(step, ALPHA) for step in implied) else None


def _first_match(weight: Weight, options: list[tuple[Weight, str]], otherwise: str) -> str:
    return next((slip for option, slip in options if _equal(weight, option)), otherwise)


def _step_slip(step: np.ndarray) -> str:
    if step.max() < 0:
        return "wrong-sign"
    options = [(ALPHA, ""), (1, "no-step-size"), (1 - ALPHA, "swapped-weights")]
    options.append((GAMMA, "alpha-gamma-confused"))
    return _first_match(step, options, "fixed-step-size" if _is_constant(step) else "wrong-step-length")


def _entry_slip(entry: np.ndarray, step: np.ndarray) -> str:
    options = [(1 - step, ""), (1, "target-as-error"), (1 + step, "wrong-sign-in-error")]
    options += [(0, "forgets-old-estimate"), (-step, "forgets-old-estimate")]
    options.append((1 - step * GAMMA, "discounts-old-estimate"))
    return _first_match(entry, options, "misweighted-old-estimate")


def _reward_slip(reward: np.ndarray, step: np.ndarray, terminal: bool) -> str:
    options = [(step, ""), (0, "drops-terminal-reward" if terminal else "no-reward")]
    options += [(step * GAMMA, "discounts-reward"), (-step, "wrong-sign-in-error")]
    return _first_match(reward, options, "misweighted-reward")


def _discount_slip(future: np.ndarray, step: np.ndarray) -> str:
    discount = future / step
    options = [(GAMMA, ""), (1, "no-discount"), (GAMMA**2, "discounts-twice")]
    options += [(ALPHA, "alpha-gamma-confused"), (-GAMMA, "wrong-sign-in-error")]
    return _first_match(
        discount, options, "fixed-discount" if _is_constant(discount) else "misapplied-discount"
    )
