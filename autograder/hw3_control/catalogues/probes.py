"""Makes a probe of a run, and puts the run and its failures into words."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from scripted import NO_RESET, NOT_A_ROW, OVERRUN, TOO_MANY, Step

from autograder.hw3_control.catalogues import deductions
from autograder.hw3_control.catalogues.evaluation_mistakes import EXPLORES
from autograder.hw3_control.catalogues.loop_mistakes import SEEDS_THE_RESET, WRONG_NUMBER_OF_EPISODES
from autograder.hw3_control.runs import Run, Schedule, Watched
from tdkit.authoring import Catalogue, Function, Mistake, Outcome, Probe, show

LONGEST_TOLD = 8
_ACTS_BY_CHANCE = (deductions.STRAYS_FROM_CHOOSE, EXPLORES)
_CLUES = re.compile(r"unhashable|unpack|unsupported operand|multiply sequence|'dict|'NoneType|'list|'tuple")


@dataclass(frozen=True, kw_only=True)
class RunProbe(Probe):
    run: Run
    shows: Mistake | None = None


class RunCatalogue(Catalogue):
    def failures(self, function: Function, probes: Sequence[Any]) -> list[tuple[Any, Any, Any]]:
        """(probe, seen, right) wherever the two differ."""
        views = zip(probes, self.observe(function, probes), self.observe(self.build(), probes), strict=True)
        return [(probe, seen, right) for probe, seen, right in views if not self.same(seen, right)]

    def deduce(self, function: Function) -> list[Mistake]:
        *rare, longest = self.wider_probes()
        failed = self.failures(function, self.probes)
        # Compared as text, since a NaN equals nothing.
        steady = repr(failed) == repr(self.failures(function, self.probes))
        failed = failed + self.failures(function, rare) or self.failures(function, [longest])
        if any(seen and seen.get("raised") in deductions.UNRELATED_ERRORS for _, seen, _ in failed):
            return []
        failed.sort(key=lambda each: deductions.PLAINEST_FIRST.index(each[0].shows))
        proved = dict.fromkeys(self.proved_by(failed))
        # Otherwise an answer that does not repeat itself is best described as keeping state.
        return [mistake for mistake in proved if steady or mistake in _ACTS_BY_CHANCE]

    def proved_by(self, failed: list[tuple[Any, Any, Any]]) -> Iterator[Mistake]:
        raise NotImplementedError


def faults_in_playing(seen: Any, right: Any) -> list[Mistake]:
    """What one view proves about the playing of episodes."""
    if "stopped" in seen:
        known = {
            NOT_A_ROW: deductions.WRONG_ROW,
            TOO_MANY: WRONG_NUMBER_OF_EPISODES,
            OVERRUN: deductions.STEPS_OUT_OF_TURN,
            NO_RESET: deductions.STEPS_OUT_OF_TURN,
        }
        return [known[seen["stopped"]]] if seen["stopped"] in known else []
    if "whole" not in seen:
        return [WRONG_NUMBER_OF_EPISODES] if "idle" in seen else []
    faults = {
        deductions.CUTS_EPISODES_SHORT: not seen["whole"],
        WRONG_NUMBER_OF_EPISODES: seen["whole"] and seen["steps"] != right["steps"],
        SEEDS_THE_RESET: seen["seeded"],
    }
    return [mistake for mistake, holds in faults.items() if holds]


def playing(env: Watched) -> dict[str, Any]:
    whole = not env.abandoned and env.moves[-1].step.ends
    return {"steps": len(env.moves), "whole": whole, "seeded": env.seeded}


def probe(
    criterion: str,
    run: Run,
    arguments: Callable[[Run], tuple[Any, ...]],
    given: str,
    shows: Mistake | None = None,
) -> RunProbe:
    return RunProbe(lambda: arguments(run), criterion, _facts(run), given, run=run, shows=shows)


def _facts(run: Run) -> list[str]:
    log, table = run.log, run.table
    going_on = [step for step in log if not step.terminated]
    facts = {
        "there is a step that is not terminated": going_on,
        "the step size changes with n": run.schedule(1) != run.schedule(2),
        "a step is truncated": any(step.truncated for step in log),
        "a step is both terminated and truncated": any(step.terminated and step.truncated for step in log),
        "a terminal row is stale": any(any(table[step.s_next].values()) for step in log if step.terminated),
        "an episode is very long": len(log) > 1000,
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
    return f"{schedule.first} / (n + 1)" if schedule.power else f"{schedule.first}"


def settings_in_words(run: Run) -> str:
    return f"Q = {run.table}, step_size(n) = {schedule_code(run.schedule)}, gamma {run.gamma}"


def steps_in_words(run: Run) -> str:
    return ", then ".join(
        _step_in_words(step) + f" {n:,} times in a row" * (n > 1) for step, n in _stretches(run)
    )


def _stretches(run: Run) -> list[tuple[Step, int]]:
    """The log, with each stretch of equal steps counted up."""
    return [(step, len(list(equal))) for step, equal in groupby(run.log)]


def _step_in_words(step: Step) -> str:
    flags = [name for name in ("terminated", "truncated") if getattr(step, name)]
    ending = f" ({' and '.join(flags)})" if flags else ""
    return f"{step.s!r} to {step.s_next!r} by action {step.a!r} with reward {show(step.r)}{ending}"


def log_code(run: Run) -> str:
    if len(run.log) > LONGEST_TOLD:
        return " + ".join(f"{n} * [{tuple(step)}]" for step, n in _stretches(run))
    return "[" + ",\n       ".join(str(tuple(step)) for step in run.log) + "]"


def failure(outcome: Outcome, env: Watched | None = None) -> dict[str, Any] | None:
    """How a call went wrong if it did nothing or did not return, in enough detail to tell the cause."""
    if outcome.error is None:
        return {"idle": True} if env and not env.moves else None
    kind, message = outcome.error.kind, outcome.error.message
    steps = len(env.moves) if env else 0
    if kind == "Enough":
        return {"stopped": (env and env.fault) or "keeps calling step_size without finishing", "steps": steps}
    clue = re.sub(r"np\.\w+\(([^()]*)\)", r"\1", message) if kind == "KeyError" else _CLUES.findall(message)
    return {"raised": kind, "clue": clue, "steps": steps}


def failure_in_words(view: dict[str, Any]) -> tuple[str, str] | None:
    if "idle" in view:
        return "never calls env.step", "play each episode to its end"
    if "stopped" in view:
        return f"{view['stopped']}, so we stopped it", "return once its last episode has ended"
    if "raised" in view:
        return f"raises {view['raised']}", "finish without an error"
    return None
