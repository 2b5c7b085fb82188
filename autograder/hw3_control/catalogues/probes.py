"""The public runs that the three learners are diagnosed on, and how a run is put into words."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from scripted import Row, Step, Table

from autograder.hw3_control.runs import Run, Schedule, Watched
from tdkit.authoring import Outcome, Probe, show

QUARTER, HALVING = Schedule(0.25), Schedule(0.5, ratio=0.5)
TERMINATED, TRUNCATED, BOTH = (True, False), (False, True), (True, True)
ROWS: Table = {
    "dock": {0: 7, 1: 2},
    "aisle": {0: 1, 1: 4},
    "exit": {0: 0, 1: 0},
    "pit": {0: -6, 1: -2},
    0: {0: 8, 1: 3},
}
STALE: Row = {0: 3, 1: 6}
LONGEST_TOLD = 8
_CLUES = re.compile(r"unhashable|unpack|unsupported operand|multiply sequence|'dict|'NoneType|'list|'tuple")


@dataclass(frozen=True, kw_only=True)
class RunProbe(Probe):
    run: Run


def run(
    *log: tuple[Any, ...], rows: Table | None = None, schedule: Schedule = QUARTER, **options: Any
) -> Run:
    """A run whose table has just the rows that its log needs."""
    steps = [Step(*step) for step in log]
    known = {**ROWS, **(rows or {})}
    return Run({s: known[s] for step in steps for s in (step.s, step.s_next)}, steps, schedule, **options)


def _leave(s: Any, a: Any, r: float = 5) -> tuple[Any, ...]:
    return s, a, r, "exit", *TERMINATED


TO_AISLE = ("dock", 1, -1, "aisle")
RUNS = [
    ("update", run(_leave("aisle", 1, 8))),
    ("update", run(TO_AISLE, _leave("aisle", 0))),
    ("terminal", run(_leave("aisle", 1, 8), rows={"exit": STALE})),
    ("terminal", run(("aisle", 1, 8, "exit", *BOTH), rows={"exit": STALE})),
    ("time-limit", run(("dock", 0, -1, "aisle", *TRUNCATED))),
    ("counts", run(_leave("dock", 0, 3), _leave("dock", 0, 3), schedule=HALVING)),
    ("counts", run(_leave("dock", 0, 3), _leave("dock", 1, 6), _leave("aisle", 0), schedule=HALVING)),
    ("totals", run(TO_AISLE, _leave("aisle", 1), _leave("dock", 0, 3))),
    ("acting", run(TO_AISLE, ("aisle", 0, -1, "dock"), _leave("dock", 0, 3), fickle=True)),
    ("update", run(("dock", 1, -2, "pit"), ("pit", 0, 0, 0), _leave(0, 1, 100))),
    (
        "names",
        run(("dock", 5, -1, "aisle"), _leave("aisle", 9), rows={"dock": {5: 2}, "aisle": {9: 1, 3: 4}}),
    ),
    (
        "names",
        run(
            ("dock", "right", -1, "aisle"),
            _leave("aisle", "back"),
            rows={"dock": {"right": 2}, "aisle": {"forward": 4, "back": 1}},
        ),
    ),
    (
        "update",
        run(
            ("dock", 1, -1, "dock"),
            ("dock", 1, -2, "aisle"),
            ("aisle", 0, 3, "dock", *TRUNCATED),
            ("dock", 1, -3, "aisle"),
            _leave("aisle", 2),
            ("aisle", 0, 4, "exit", *BOTH),
            rows={"dock": {0: 7, 1: 2, 2: -9}, "aisle": {0: 1, 1: 4, 2: 3}, "exit": {**STALE, 2: 1}},
            schedule=Schedule(0.7, power=1),
            gamma=0.83,
        ),
    ),
]


def wider_runs() -> list[tuple[str, Run]]:
    """Rarer inputs, for an answer that is right on all of the above."""
    short = (TO_AISLE, _leave("aisle", 0))
    tiny: Table = {"dock": {0: 7e-8, 1: 2e-8}, "aisle": {0: 1e-8, 1: 4e-8}}
    alike: Table = {1: {11: 2, 0: 1}, 11: {1: 4, 0: 3}}
    cut = ("dock", 0, -1, "aisle", *TRUNCATED)
    runs = [
        run(*short, gamma=0),
        run(*short, gamma=1),
        run(*short, schedule=Schedule(1)),
        run(*short, schedule=Schedule(0.0001)),
        run(_leave("aisle", 0, 0), rows={"exit": STALE}),
        run(("dock", 1, -3e12, "aisle"), _leave("aisle", 0, 5e12)),
        run(("dock", 1, 9e-8, "aisle"), _leave("aisle", 0, 9e-8), rows=tiny),
        run(("dock", 0, -1, "dock"), ("dock", 0, -1, "dock"), _leave("dock", 1)),
        run(cut, cut, ("aisle", 0, 2, "aisle", *TRUNCATED), schedule=HALVING),
        run((1, 11, 2, 11), _leave(11, 1), rows=alike, schedule=HALVING),
        run(((0, 1), "", 2, ""), _leave("", -2), rows={(0, 1): {"": 2, "go": 5}, "": {7: 6, -2: 1}}),
        run(*[("dock", 0, -1, "dock")] * 119, _leave("dock", 1), schedule=Schedule(0.5, power=1)),
    ]
    return [("update", each) for each in runs]


def probe(criterion: str, run: Run, arguments: Callable[[Run], tuple[Any, ...]], given: str) -> RunProbe:
    return RunProbe(lambda: arguments(run), criterion, _facts(run), given, run=run)


def _facts(run: Run) -> list[str]:
    log, table = run.log, run.table
    going_on = [step for step in log if not step.terminated]
    facts = {
        "there is a step that is not terminated": going_on,
        "a step is terminated": len(going_on) < len(log),
        "a step is truncated": any(step.truncated for step in log),
        "a step is both terminated and truncated": any(step.terminated and step.truncated for step in log),
        "a terminal row is stale": any(any(table[step.s_next].values()) for step in log if step.terminated),
        "there is more than one episode": run.episodes > 1,
        "a pair comes up more than once": any(n > 1 for n in Counter(step[:2] for step in log).values()),
        "a step stays in the same state": any(step.s == step.s_next for step in log),
        "every value in a next row is negative": any(
            max(table[step.s_next].values()) < 0 for step in going_on
        ),
        "the actions are not 0 to n - 1": any(list(row) != list(range(len(row))) for row in table.values()),
    }
    return [fact for fact, holds in facts.items() if holds]


def schedule_code(schedule: Schedule) -> str:
    if schedule.ratio != 1:
        return f"{schedule.ratio}**n"
    return f"{schedule.first} / n" if schedule.power else f"{schedule.first}"


def settings_in_words(run: Run) -> str:
    return f"Q = {run.table}, step_size(n) = {schedule_code(run.schedule)}, gamma {run.gamma}"


def steps_in_words(run: Run) -> str:
    if len(run.log) > LONGEST_TOLD:
        return f"{len(run.log) - 1} times {_step_in_words(run.log[0])}, then {_step_in_words(run.log[-1])}"
    return ", then ".join(map(_step_in_words, run.log))


def _step_in_words(step: Step) -> str:
    flags = [name for name in ("terminated", "truncated") if getattr(step, name)]
    ending = f" ({' and '.join(flags)})" if flags else ""
    return f"{step.s!r} to {step.s_next!r} by action {step.a!r} with reward {show(step.r)}{ending}"


def log_code(run: Run) -> str:
    if len(run.log) > LONGEST_TOLD:
        return f"{len(run.log) - 1} * [{tuple(run.log[0])}] + [{tuple(run.log[-1])}]"
    return "[" + ",\n       ".join(str(tuple(step)) for step in run.log) + "]"


def failure(outcome: Outcome, env: Watched | None = None) -> dict[str, Any] | None:
    """How a call went wrong if it did not return, in enough detail to tell one cause from another."""
    if outcome.error is None:
        return None
    kind, message = outcome.error.kind, outcome.error.message
    if kind == "Enough":
        return {"stopped": (env and env.fault) or "keeps calling step_size without finishing"}
    clue = re.sub(r"np\.\w+\(([^()]*)\)", r"\1", message) if kind == "KeyError" else _CLUES.findall(message)
    return {"raised": kind, "clue": clue, "steps": len(env.moves) if env else 0}


def failure_in_words(view: dict[str, Any]) -> tuple[str, str] | None:
    if "stopped" in view:
        return f"{view['stopped']}, so we stopped it", "return once its last episode has ended"
    if "raised" in view:
        return f"raises {view['raised']}", "finish without an error"
    return None
