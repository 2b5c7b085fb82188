"""The public runs that the three learners are diagnosed on, simplest first."""

from typing import Any, NamedTuple

from scripted import Row, Step, Table

from autograder.hw3_control.catalogues import deductions
from autograder.hw3_control.runs import BOTH, TERMINATED, TRUNCATED, Run, Schedule
from tdkit.authoring import Mistake

QUARTER, HALVING = Schedule(0.25), Schedule(0.5, ratio=0.5)
ROWS: Table = {
    "dock": {0: 7, 1: 2},
    "aisle": {0: 1, 1: 4},
    "exit": {0: 0, 1: 0},
    "pit": {0: -6, 1: -2},
    0: {0: 8, 1: 3},
}
STALE: Row = {0: 3, 1: 6}
TO_AISLE = ("dock", 1, -1, "aisle")
CUT_OFF = ("dock", 0, -1, "aisle", *TRUNCATED)
STAY = ("dock", 0, -1, "dock")


class Rung(NamedTuple):
    criterion: str
    run: Run
    shows: Mistake | None
    """What a wrong table here proves, if the table is right on every plainer rung."""


def _rung(
    criterion: str, shows: Mistake | None, *log: tuple[Any, ...], rows: Table | None = None, **options: Any
) -> Rung:
    """Its table has just the rows that its log needs."""
    steps = [Step(*step) for step in log]
    known = {**ROWS, **(rows or {})}
    table = {s: known[s] for step in steps for s in (step.s, step.s_next)}
    return Rung(criterion, Run(table, steps, **{"schedule": QUARTER, **options}), shows)


def _leave(s: Any, a: Any, r: float = 5) -> tuple[Any, ...]:
    return s, a, r, "exit", *TERMINATED


SHORT = (TO_AISLE, _leave("aisle", 0))
COMMON = [
    _rung("update", deductions.WRONG_MOVE, _leave("aisle", 0, 9)),
    _rung("update", deductions.WRONG_CONTINUATION, *SHORT),
    _rung("terminal", deductions.WRONG_AT_TERMINAL, _leave("aisle", 1, 8), rows={"exit": STALE}),
    _rung("terminal", deductions.WRONG_AT_TERMINAL, ("aisle", 1, 8, "exit", *BOTH), rows={"exit": STALE}),
    _rung("time-limit", deductions.WRONG_AT_TIME_LIMIT, CUT_OFF),
    _rung("totals", deductions.WRONG_ON_REVISITS, TO_AISLE, _leave("aisle", 1), _leave("dock", 1, 3)),
    _rung("counts", deductions.WRONG_COUNT, _leave("dock", 0, 3), _leave("dock", 0, 3), schedule=HALVING),
    _rung(
        "counts",
        deductions.WRONG_COUNT,
        *(_leave("dock", 0, 3), _leave("dock", 1, 6), _leave("aisle", 0)),
        schedule=HALVING,
    ),
    _rung(
        "acting", deductions.ASKS_TWICE, TO_AISLE, ("aisle", 0, -1, "dock"), _leave("dock", 0, 3), fickle=True
    ),
    _rung("update", deductions.WRONG_ON_REVISITS, _leave("aisle", 1, 8), TO_AISLE, _leave("aisle", 1)),
    _rung("update", deductions.WRONG_ON_SELF_LOOPS, STAY, _leave("dock", 1)),
    _rung("time-limit", deductions.WRONG_AT_TIME_LIMIT, (*TO_AISLE, *TRUNCATED), _leave("pit", 0)),
    _rung("counts", deductions.WRONG_COUNT, CUT_OFF, _leave("dock", 0, 3), schedule=HALVING),
    _rung("update", deductions.LIMITS_VALUES, ("dock", 1, -2, "pit"), ("pit", 0, 0, 0), _leave(0, 1, 100)),
    _rung(
        "names",
        deductions.ASSUMES_NAMES,
        *(("dock", 5, -1, "aisle"), _leave("aisle", 9)),
        rows={"dock": {5: 2}, "aisle": {9: 1, 3: 4}},
    ),
    _rung(
        "names",
        deductions.ASSUMES_NAMES,
        *(("dock", "right", -1, "aisle"), _leave("aisle", "back")),
        rows={"dock": {"right": 2}, "aisle": {"forward": 4, "back": 1}},
    ),
]


def _sieve(*log: tuple[Any, ...]) -> Rung:
    """In awkward numbers, to tell mistakes apart. With no criterion, it is shown only if all else passes."""
    rows: Table = {"dock": {0: 7, 1: 2, 2: -9}, "aisle": {0: 1, 1: 4, 2: 3}, "exit": {**STALE, 2: 1}}
    return _rung("", None, *log, rows=rows, schedule=Schedule(1.3, power=1), gamma=0.83)


SIEVES = [
    _sieve(
        *(("dock", 1, -1.5, "dock"), ("dock", 1, -2.125, "aisle"), ("aisle", 0, 3, "dock", *TRUNCATED)),
        *(("dock", 1, -3, "aisle"), _leave("aisle", 2), ("aisle", 0, -4, "exit", *BOTH)),
    ),
    # Every pair of mistakes is tried on the last probe, so it is short.
    _sieve(("dock", 1, -2.125, "aisle"), _leave("aisle", 2, 5.3)),
]
UNFINISHED_LOG = _rung("update", deductions.ASSUMES_SEQUENCE, TO_AISLE)
JUMPING_LOG = _rung("update", deductions.ASSUMES_SEQUENCE, TO_AISLE, ("pit", 0, 2, 0), _leave("aisle", 0))
EMPTY_LOG = _rung("update", deductions.ASSUMES_SEQUENCE)


def rare() -> list[Rung]:
    """For an answer that is right on all of the above, or that no variant reproduces."""
    tiny: Table = {"dock": {0: 7e-8, 1: 2e-8}, "aisle": {0: 1e-8, 1: 4e-8}}
    deep: Table = {"pit": {0: -6e12, 1: -2e12}}
    alike: Table = {1: {11: 2, 0: 1}, 11: {1: 4, 0: 3}}
    odd: Table = {(0, 1): {"": 2, "go": 5}, "": {7: 6, -2: 1}}
    back = ("aisle", 0, -1, "dock")
    wide: Table = {"dock": {0: 7, 1: 2, 2: 5}, "aisle": {0: 1, 1: 4, 2: 9}, "bay": {0: 6, 1: 8, 2: 3}}
    chain = (("bay", 2, 3, "dock"), ("dock", 2, -1, "aisle"), _leave("aisle", 1))
    return [
        _rung("update", deductions.WRONG_CONTINUATION, _leave("pit", 1), *chain, rows=wide, gamma=0.8),
        _rung("update", deductions.WRONG_ON_REVISITS, TO_AISLE, back, _leave("dock", 0, 3)),
        _rung("update", deductions.WRONG_ON_REVISITS, CUT_OFF[:4], back, CUT_OFF[:4], _leave("aisle", 0)),
        _rung("update", deductions.WRONG_ON_SELF_LOOPS, STAY, STAY, _leave("dock", 1)),
        _rung("update", deductions.WRONG_AT_TIME_LIMIT, CUT_OFF, ("pit", 0, 2, 0, *TRUNCATED), *SHORT),
        _rung("update", deductions.WRONG_COUNT, CUT_OFF, CUT_OFF, STAY, STAY, *SHORT, schedule=HALVING),
        _rung("update", deductions.ALTERS_GAMMA, *SHORT, gamma=0),
        _rung("update", deductions.ALTERS_GAMMA, *SHORT, gamma=1),
        _rung(
            "update", deductions.IMPRECISE, ("dock", 1, 9e-8, "aisle"), _leave("aisle", 0, 9e-8), rows=tiny
        ),
        _rung("update", deductions.WRONG_COUNT, *SHORT, schedule=Schedule(1)),
        _rung("update", deductions.WRONG_COUNT, *SHORT, schedule=Schedule(0.0001)),
        _rung("terminal", deductions.LIMITS_VALUES, _leave("aisle", 0, 0), _leave("aisle", 1, -5)),
        _rung(
            "update", deductions.LIMITS_VALUES, ("dock", 1, -3e12, "pit"), _leave("pit", 0, 5e12), rows=deep
        ),
        _rung(
            "update", deductions.ASSUMES_NAMES, (1, 11, 2, 11), _leave(11, 1), rows=alike, schedule=HALVING
        ),
        _rung("names", deductions.ASSUMES_NAMES, ((0, 1), "", 2, ""), _leave("", -2), rows=odd),
        _rung(
            "update", deductions.WRONG_COUNT, *[STAY] * 1100, _leave("dock", 1), schedule=Schedule(1, power=1)
        ),
    ]
