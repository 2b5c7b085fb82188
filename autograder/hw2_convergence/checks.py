"""Runs an answer and the reference on the same hidden cases, and compares them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

import numpy as np

from autograder.hw2_convergence.cases import Cases
from autograder.hw2_convergence.handles import fresh
from tdkit.authoring import Function, Outcome, close, is_number, repeat, run_all

_ROUNDING = 0.02
"""How far rounding to two decimals, on each of a few steps, can move a result."""


@dataclass(frozen=True)
class Trial:
    given: tuple[Any, ...]
    got: Outcome
    right: Outcome
    exact: bool
    """Whether rounding counts against it, which it should do under one criterion only."""

    def _excused(self, got: Any, right: Any) -> bool:
        return not self.exact and _only_rounded(got, right)

    def same_result(self) -> bool:
        return close(self.got.result, self.right.result) or self._excused(self.got.result, self.right.result)

    def same_entry(self, key: Any) -> bool:
        return close(self.got.result[key], self.right.result[key]) or self.same_result()

    def same_table(self) -> bool:
        return close(self.got.args[0], self.right.args[0])

    def same_updates(self) -> bool:
        """Looks only at the entries that should move, since the others have a criterion of their own."""
        before, after = self.given[0], self.right.args[0]
        right = {s: after[s] for s in after if after[s] != before[s]}
        got = {s: self.got.args[0][s] for s in right}
        return close(got, right) or self._excused(got, right)

    def kept(self, start: int = 0) -> bool:
        """Whether the arguments from this one on are as they were."""
        pairs = zip(self.given[start:], self.got.args[start:], strict=True)
        return all(callable(before) or after == before for before, after in pairs)

    def on_course(self) -> bool:
        """Whether the last iterate or the one before is among those returned, however the list is cut."""
        returned = [self.got.result] if is_number(self.got.result) else list(self.got.result)[-2:]
        return (
            any(close(x, right) for x in returned for right in self.right.result[-2:]) or self.same_result()
        )


def _only_rounded(got: Any, right: Any) -> bool:
    """Whether every number is near the right one and cut short. A wrong formula gives all its digits."""
    if isinstance(right, dict):
        return (
            isinstance(got, dict)
            and got.keys() == right.keys()
            and all(_only_rounded(got[key], right[key]) for key in right)
        )
    if isinstance(right, list):
        got = got.tolist() if isinstance(got, np.ndarray) else got
        return (
            isinstance(got, list | tuple) and len(got) == len(right) and all(map(_only_rounded, got, right))
        )
    if not (is_number(got) and right - _ROUNDING < got < right + _ROUNDING):
        return False
    return close(got, right) or float(got) in (round(float(got), 8), float(np.float32(got)))


def _run(function: Function, cases: Cases, twice: bool) -> list[Outcome]:
    if twice:
        return [repeat(function, fresh(case), 2) for case in cases]
    return run_all(function, [fresh(case) for case in cases])


@cache
def _prepared(
    make: Callable[[Random], Cases], reference: Function, seed: int, twice: bool
) -> tuple[Cases, list[Outcome]]:
    cases = make(Random(seed))
    return cases, _run(reference, cases, twice)


def trials(
    function: Function,
    reference: Function,
    make: Callable[[Random], Cases],
    seed: int,
    *,
    twice: bool = False,
    exact: bool = False,
) -> list[Trial]:
    """With `twice`, each case is run two times over on the very same arguments."""
    cases, expected = _prepared(make, reference, seed, twice)
    outcomes = _run(function, cases, twice)
    assert not any(outcome.error for outcome in outcomes + expected)
    return [Trial(*each, exact) for each in zip(cases, outcomes, expected, strict=True)]
