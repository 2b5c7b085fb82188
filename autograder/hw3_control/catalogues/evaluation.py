"""The catalogue of `evaluate`."""

import math
import statistics
from collections.abc import Callable, Iterator
from itertools import count, pairwise
from typing import Any

from scripted import Row, Step, Table

from autograder.hw3_control.catalogues import deductions, probes
from autograder.hw3_control.catalogues.evaluation_mistakes import (
    EXPLORES,
    IN_AN_EVALUATION,
    LEARNS,
    NOT_A_PAIR,
)
from autograder.hw3_control.catalogues.loop_mistakes import DROPS_TRUNCATED_EPISODES, IN_ANY_LOOP
from autograder.hw3_control.catalogues.probes import RunProbe
from autograder.hw3_control.catalogues.recipe import Recipe, best_action, play
from autograder.hw3_control.replay import is_greedy
from autograder.hw3_control.runs import BOTH, TERMINATED, TRUNCATED, Ending, Run, Watched, as_list, as_pair
from tdkit.authoring import CounterExample, Function, Mistake, Outcome, Parts, close, show

LAPS = 20


def build(
    pick: Callable[[Row], Any] = best_action,
    explores: bool = False,
    learns: bool = False,
    centre: Callable[[list[float]], float] = statistics.fmean,
    variance: Callable[[float, int], float] = lambda squares, n: squares / (n - 1),
    error: Callable[[float, int], float] = lambda variance, n: math.sqrt(variance / n),
    result: Callable[[float, float, list[float]], Any] = lambda mean, error, totals: (mean, error),
    **parts: Any,
) -> Function:
    recipe = Recipe(**parts)

    def evaluate(env: Any, Q: Table, episodes: int) -> Any:
        clock = count(1)

        def choose(row: Row) -> Any:
            return min(row, key=row.__getitem__) if explores and next(clock) % 7 == 0 else pick(row)

        def see(step: Step, a_next: Any) -> None:
            if learns:
                Q[step.s][step.a] += 0.1 * (step.r - Q[step.s][step.a])

        totals = play(recipe, env, Q, episodes, choose, see, 1.0)
        if not recipe.episodes(episodes):
            return None
        mean, n = statistics.fmean(totals), len(totals)
        squares = sum((total - mean) ** 2 for total in totals)
        return result(centre(totals), error(variance(squares, n), n), totals)

    return evaluate


class EvaluationCatalogue(probes.RunCatalogue):
    def view(self, probe: Any, outcome: Outcome) -> Any:
        env: Watched = outcome.args[0]
        if probe.run.episodes == 1:
            # No standard error exists. This probe only tells a missing reset from a loop that never ends.
            return probes.failure(outcome, env) if env.fault else None
        changed = not close(outcome.args[1], probe.run.table, 0)
        return probes.failure(outcome, env) or {
            "result": as_list(outcome.result),
            "slips": {} if changed else _slips(env, probe.run.table),
            "changed": changed,
            **probes.playing(env),
        }

    def proved_by(self, failed: list[tuple[Any, Any, Any]]) -> Iterator[Mistake]:
        figures = []
        for probe, seen, right in failed:
            yield from probes.faults_in_playing(seen, right) if seen else ()
            if seen and "result" in seen:
                yield from [LEARNS] if seen["changed"] else ()
                yield from (
                    [EXPLORES if seen["slips"] == "varies" else deductions.NOT_GREEDY]
                    if seen["slips"]
                    else ()
                )
                if seen["steps"] == right["steps"] and not close(seen["result"], right["result"]):
                    figures.append(_in_the_figures(probe.run, seen["result"], right["result"]))
        yield from figures[:1]

    def explain(self, probe: Any, seen: Any, right: Any, parts: Parts | None) -> CounterExample:
        run: Run = probe.run
        contrasts = {} if probes.failure_in_words(seen) else dict(_contrasts(run, seen, right))
        topic = (
            _TOPICS[probe.criterion]
            if _TOPICS.get(probe.criterion) in contrasts
            else next(iter(contrasts), "")
        )
        yours, should = probes.failure_in_words(seen) or contrasts[topic]
        log = probes.log_code(run) if probe.criterion != "greedy" else _laps_code(run)
        call = f"Q = {run.table}\nlog = {log}\nenv = ScriptedEnv(Q, log)\n"
        call += f"print(evaluate(env, Q, {run.episodes}), [move.action for move in env.moves], Q)"
        working = _working(run, *right["result"]) if topic == "result" else ()
        table = f"Q = {run.table} and " if topic == "changed" and probe.criterion != "greedy" else ""
        return CounterExample(table + probe.given, yours, should, working, call=call)


_TOPICS = {
    "greedy": "slips",
    "mean": "result",
    "standard-error": "result",
    "episodes": "steps",
    "unchanged": "changed",
}


def _in_the_figures(run: Run, result: Any, right: list[float]) -> Mistake:
    """What wrong figures prove, on the first probe that has them."""
    mean, _ = as_pair(result)
    if mean is None:
        return NOT_A_PAIR
    if close(result, right, 1e-5):
        return deductions.IMPRECISE_FIGURES
    if run is _FIRST_TIME_LIMIT.run:
        kept = [sum(step.r for step in episode) for episode in _episodes(run) if episode[-1].terminated]
        return (
            DROPS_TRUNCATED_EPISODES
            if close(mean, statistics.fmean(kept))
            else deductions.WRONG_AT_TIME_LIMIT
        )
    return deductions.WRONG_STANDARD_ERROR if close(mean, right[0]) else deductions.WRONG_MEAN


def _slips(env: Watched, table: Table) -> Any:
    """The action taken in each state where it is not greedy; or "varies", if no one action is at fault."""
    taken: dict[Any, dict[str, Any]] = {}
    for move in env.moves:
        slip = [] if is_greedy(move, table) else [move.action]
        taken.setdefault(move.step.s, {})[show(slip)] = slip
    if any(len(slips) > 1 for slips in taken.values()):
        return "varies"
    return {s: slip[0] for s, slips in taken.items() for slip in slips.values() if slip}


def _contrasts(run: Run, seen: Any, right: Any) -> Iterator[tuple[str, tuple[str, str]]]:
    if seen["steps"] != right["steps"]:
        yield "steps", (f"calls env.step {seen['steps']} times", f"take {right['steps']} in all")
    if seen["changed"]:
        yield "changed", ("changes Q", "leave it as it was")
    if seen["slips"] == "varies":
        yield "slips", ("sometimes takes an action that is not the best", "take the best one every time")
    elif seen["slips"]:
        s, action = next(iter(seen["slips"].items()))
        yield "slips", (f"takes {show(action)} in state {s!r}", f"take {best_action(run.table[s])!r}")
    if not close(seen["result"], right["result"]):
        result = seen["result"] if as_pair(seen["result"])[0] is None else tuple(seen["result"])
        yield "result", (f"returns {show(result)}", f"return {show(tuple(right['result']))}")
    if seen["seeded"]:
        yield "seeded", ("passes a seed to env.reset", "call env.reset() with none")


def _episodes(run: Run) -> list[list[Step]]:
    episodes: list[list[Step]] = [[]]
    for step in run.log:
        episodes[-1].append(step)
        episodes += [[]] * step.ends
    return episodes[:-1]


def _working(run: Run, mean: float, error: float) -> tuple[str, ...]:
    totals = [sum(step.r for step in episode) for episode in _episodes(run)]
    n, squares = len(totals), " + ".join(f"{(total - mean) ** 2:.6g}" for total in totals)
    variance = f"{error**2 * n:.6g}"
    return (
        f"the totals are {show(totals)}, so the mean is {mean:.6g}",
        f"variance = ({squares}) / {n - 1} = {variance}",
        f"standard error = √({variance} / {n}) = {error:.6g}",
    )


def _laps_code(run: Run) -> str:
    return f"{run.episodes} * {[tuple(step) for step in _episodes(run)[0]]}"


def _figures(criterion: str, *episodes: tuple[list[float], Ending]) -> RunProbe:
    """Episodes with these rewards and endings. The robot has one action, so it cannot choose wrongly."""
    log, told = [], []
    for rewards, ending in episodes:
        log += [Step("dock", 0, r, "dock") for r in rewards[:-1]]
        log.append(Step("dock", 0, rewards[-1], "exit" if ending[0] else "dock", *ending))
        flags = {TERMINATED: "", TRUNCATED: " (truncated)", BOTH: " (terminated and truncated)"}[ending]
        told.append(show(rewards) + flags)
    run = Run({"dock": {0: 2}, "exit": {0: 3}}, log)
    return probes.probe(
        criterion, run, Run.for_evaluate, f"episodes whose rewards are {', then '.join(told)}"
    )


def _actions(table: Table, laps: int = 2) -> RunProbe:
    """Episodes that each go through all of these rows."""
    states = [*table, "exit"]
    lap = [Step(s, best_action(table[s]), -1, after, after == "exit") for s, after in pairwise(states)]
    run = Run({**table, "exit": {0: 3}}, lap * laps)
    given = f"Q = {run.table} and {laps} episodes that each go {' to '.join(map(repr, states))} at -1 a step"
    return probes.probe("greedy", run, Run.for_evaluate, given)


def _long_episode() -> RunProbe:
    log = [Step("dock", 0, -1, "dock")] * 1100 + [Step("dock", 0, 5, "exit", True)] * 2
    run = Run({"dock": {0: 9, 1: 2, 2: 4, 3: 6}, "exit": {0: 3}}, log)
    given = f"Q = {run.table}, an episode that stays at the dock for 1,100 steps at -1 each, and a short one"
    return probes.probe("episodes", run, Run.for_evaluate, given)


def _wider() -> list[RunProbe]:
    return [
        _actions({"dock": {0: 1, 1: 1.000000000001, 2: 1}}, LAPS),
        _actions({"dock": {0: -1, 1: 0, 2: -2, 3: 0}, (0, 1): {10: -3e12, -4: -1e12}}),
        _figures("standard-error", ([3], TERMINATED), ([3], TERMINATED), ([3], TERMINATED)),
        _figures("mean", ([0], TERMINATED), ([-500], TERMINATED), ([0], TERMINATED)),
        _long_episode(),
    ]


_FIRST_TIME_LIMIT = _figures("episodes", ([-1, -4], TRUNCATED), ([7], TERMINATED), ([4], TERMINATED))
EVALUATE = EvaluationCatalogue(
    build,
    {**IN_ANY_LOOP, **IN_AN_EVALUATION},
    [
        _figures("standard-error", ([4], TERMINATED), ([1], TERMINATED), ([1], TERMINATED)),
        _figures("mean", ([-1, 5], TERMINATED), ([1], TERMINATED), ([1], TERMINATED)),
        _figures("unchanged", ([-2, -5], TERMINATED), ([1], TERMINATED)),
        _FIRST_TIME_LIMIT,
        _figures("episodes", ([-1], TRUNCATED), ([3], TRUNCATED)),
        _figures("episodes", ([2], BOTH), ([-1, 7], BOTH)),
        _actions({"dock": {"left": 7}}),
        _figures("", ([2], TERMINATED)),
        _actions(
            {
                "dock": {0: 1, 1: 4, 2: -9, 3: 2},
                "pit": {0: -6, 1: -5, 2: -2, 3: -7},
                "bay": {2: 8, 3: 1, 0: 3, 1: 5},
                "aisle": {0: 9, 1: 2, 2: 1, 3: 6},
            },
            LAPS,
        ),
        _figures(
            "mean", ([-1, -2, 9], TERMINATED), ([0.625, -3], TRUNCATED), ([11], TERMINATED), ([2.25], BOTH)
        ),
    ],
    wider_probes=_wider,
)
