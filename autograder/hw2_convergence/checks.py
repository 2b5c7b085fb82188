"""Runs an answer and the reference on the same hidden cases, and compares them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from random import Random
from typing import Any

import numpy as np

from autograder.common.schedules import ByValue, Schedule
from autograder.hw2_convergence.cases import Cases, Maker
from autograder.hw2_convergence.model_cases import FIRST
from autograder.hw2_convergence.observer import Observer
from tdkit.authoring import Function, Outcome, close, is_number, repeat, run_all

_ROUNDING = 0.02
"""How far rounding to two decimals, on each of a few steps, can move a result."""
_SINGLE_PRECISION = 1e-5


@dataclass(frozen=True)
class Trial:
    given: tuple[Any, ...]
    got: Outcome
    right: Outcome


def check(
    judge: Callable[[Trial], bool],
    function: Function,
    reference: Function,
    make: Maker,
    seed: int,
    times: int = 1,
) -> None:
    """With `times`, each case is run that many times over on the very same arguments."""
    cases, expected = _prepared(make, reference, seed, times)
    for case, got, right in zip(cases, _run(function, cases, times), expected, strict=True):
        assert not right.error
        assert _refuses_a_large_step(case, got) if got.error else judge(Trial(case, got, right))


def _refuses_a_large_step(case: tuple[Any, ...], got: Outcome) -> bool:
    """An update that is reused from hw1 may check that alpha is at most 1. Only a silent cap is a fault."""
    is_large = any(isinstance(arg, Schedule) and arg.shift is None and arg.scale > 1 for arg in case)
    return is_large and got.error is not None and got.error.kind in ("AssertionError", "ValueError")


def _run(function: Function, cases: Cases, times: int) -> list[Outcome]:
    sent = [list(map(_to_send, case)) for case in cases]
    return run_all(function, sent) if times == 1 else [repeat(function, args, times) for args in sent]


def _to_send(value: Any) -> Any:
    if isinstance(value, Observer):
        return replace(value)
    return ByValue(value) if isinstance(value, Schedule) else value


@cache
def _prepared(make: Maker, reference: Function, seed: int, times: int) -> tuple[Cases, list[Outcome]]:
    cases = make(Random(seed))
    return cases, _run(reference, cases, times)


def kept(trial: Trial, start: int = 0) -> bool:
    """Whether the arguments from this one on are as they were."""
    pairs = zip(trial.given[start:], trial.got.args[start:], strict=True)
    return all(callable(before) or after == before for before, after in pairs)


def exact_result(trial: Trial) -> bool:
    return close(trial.got.result, trial.right.result) and kept(trial)


def exact_table(trial: Trial) -> bool:
    return close(trial.got.args[0], trial.right.args[0]) and kept(trial, 1)


def exact_run(trial: Trial) -> bool:
    return exact_result(trial) and trial.got.args[0].calls == trial.right.args[0].calls


def same_result(trial: Trial) -> bool:
    return _but_for_rounding(trial.got.result, trial.right.result)


def new_table(trial: Trial) -> bool:
    return same_result(trial) and kept(trial)


def same_entry(trial: Trial) -> bool:
    return _but_for_rounding(trial.got.result[FIRST], trial.right.result[FIRST])


def same_updates(trial: Trial) -> bool:
    """Looks only at the entries that should move, since the others have a criterion of their own."""
    before, got, right = trial.given[0], trial.got.args[0], trial.right.args[0]
    return all(_but_for_rounding(got[s], right[s]) for s in right if right[s] != before[s])


def compounds(trial: Trial) -> bool:
    """Whether each reward counts gamma times as much as the one before, even if the powers are off by one."""
    gamma = trial.given[1]
    return any(_but_for_rounding(trial.got.result, trial.right.result * gamma**k) for k in (-1, 0, 1))


def on_course(trial: Trial) -> bool:
    """Whether the last iterate or the one before is among those returned, however the list is cut."""
    returned = [trial.got.result] if is_number(trial.got.result) else list(trial.got.result)[-2:]
    return any(_but_for_rounding(x, right) for x in returned for right in trial.right.result[-2:])


def _but_for_rounding(got: Any, right: Any) -> bool:
    """Whether each number is right in single precision, or near and cut short, as no wrong formula's is."""
    if close(got, right, _SINGLE_PRECISION):
        return True
    if isinstance(right, dict):
        return got.keys() == right.keys() and all(_but_for_rounding(got[key], right[key]) for key in right)
    if isinstance(right, list):
        is_sequence = isinstance(got, list | tuple | np.ndarray)
        return is_sequence and len(got) == len(right) and all(map(_but_for_rounding, got, right))
    return is_number(got) and abs(got - right) < _ROUNDING and float(got) == round(float(got), 8)
