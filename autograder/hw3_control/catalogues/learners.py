"""The catalogues of `q_learning`, `sarsa` and `learn_from_log`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from typing import Any

from scripted import Step, Table

from autograder.hw3_control.catalogues import deductions, ladder, probes
from autograder.hw3_control.catalogues.control_mistakes import (
    IN_A_LEARNING_LOOP,
    IN_Q_LEARNING,
    IN_SARSA,
    choose_next,
)
from autograder.hw3_control.catalogues.ending_mistakes import AT_THE_END
from autograder.hw3_control.catalogues.log_mistakes import CHANGES_THE_LOG, IN_A_LOG
from autograder.hw3_control.catalogues.loop_mistakes import IN_ANY_LOOP
from autograder.hw3_control.catalogues.move_mistakes import IN_THE_MOVE
from autograder.hw3_control.catalogues.recipe import Learner, Recipe, next_value, play
from autograder.hw3_control.catalogues.step_size_mistakes import IN_THE_STEP_SIZE
from autograder.hw3_control.catalogues.target_mistakes import IN_THE_MAXIMUM, IN_THE_TARGET
from autograder.hw3_control.runs import TRUNCATED, Run, Watched, as_list, is_action
from tdkit.authoring import CounterExample, Function, Mistake, Outcome, Parts, close, run_all, show

Contrast = tuple[str, str]
"""What the answer does, and what it should do."""

IN_ANY_UPDATE = {**AT_THE_END, **IN_THE_TARGET, **IN_THE_MOVE, **IN_THE_STEP_SIZE}
ON_POLICY = {"ahead": next_value, "act_next": choose_next, "next_action": "carried"}


def build_loop(**parts: Any) -> Function:
    recipe = Recipe(**parts)

    def loop(env: Any, Q: Table, episodes: int, choose: Any, step_size: Any, gamma: float) -> Any:
        learner = Learner(recipe, Q, step_size, gamma)
        return recipe.returns(play(recipe, env, learner.Q, episodes, choose, learner.see, gamma), Q)

    return loop


def build_log_learner(
    entries: Callable[[Any], Any] = iter,
    follows: Callable[[Step, Step], bool] = lambda step, later: False,
    **parts: Any,
) -> Function:
    recipe = Recipe(**parts)

    def learn_from_log(Q: Table, log: Any, step_size: Any, gamma: float) -> None:
        learner = Learner(recipe, Q, step_size, gamma)
        steps = [Step(*entry) for entry in entries(log)]
        for step, later in zip(steps, [*steps[1:], None], strict=False):
            learner.see(step, later.a if later and follows(step, later) else None)

    return learn_from_log


@dataclass(eq=False)
class LearnerCatalogue(probes.RunCatalogue):
    """Tells a failed run with the arithmetic of each update."""

    name: str = ""

    def contrasts(self, probe: Any, seen: Any, right: Any) -> Iterator[Contrast]:
        table = seen["table"]
        if not isinstance(table, dict) or _keys(table) != _keys(right["table"]):
            yield f"leaves Q as {show(table)}", f"leave it as {show(right['table'])}"
            return
        updated = [step[:2] for step in probe.run.log]
        for s, a in updated + [(s, a) for s, row in table.items() for a in row]:
            if not close(table[s][a], right["table"][s][a]):
                yield f"leaves Q[{s!r}][{a!r}] at {show(table[s][a])}", f"be {show(right['table'][s][a])}"

    def proved_by(self, failed: list[tuple[Any, Any, Any]]) -> Iterator[Mistake]:
        """Reads the first rung on which the call raised or the table came out wrong."""
        for probe, seen, right in failed:
            if "raised" in seen:
                # On the first rung, an exception could come from anything.
                if probe.shows == deductions.WRONG_MOVE:
                    return
                mistake = probe.shows
            elif close(seen["table"], right["table"]):
                continue
            else:
                mistake = _in_the_table(probe, seen["table"], right["table"])
            if mistake:
                yield mistake
                return

    def call(self, run: Run) -> str:
        raise NotImplementedError

    def explain(self, probe: Any, seen: Any, right: Any, parts: Parts | None) -> CounterExample:
        failure = probes.failure_in_words(seen)
        yours, should = failure or next(self.contrasts(probe, seen, right))
        on_table = yours.startswith("leaves Q") and len(probe.run.log) <= probes.LONGEST_TOLD
        right_working = self._working(probe, {}) if on_table else ()
        your_working = self._working(probe, parts) if on_table and parts else ()
        your_working = () if your_working == right_working else your_working
        return CounterExample(probe.given, yours, should, right_working, your_working, self.call(probe.run))

    def _working(self, probe: Any, parts: Parts) -> tuple[str, ...]:
        lines: list[str] = []
        run_all(self.build(**parts, working=lines), [probe.arguments()])
        return tuple(lines)


def _in_the_table(probe: probes.RunProbe, table: Any, right: Table) -> Mistake | None:
    if not isinstance(table, dict) or _keys(table) != _keys(right):
        return deductions.ADDS_A_KEY
    wrong = {(s, a) for s, row in right.items() for a in row if not close(table[s][a], row[a])}
    if wrong - {step[:2] for step in probe.run.log}:
        return deductions.CHANGES_OTHER_ENTRIES
    if close(table, right, 1e-5):
        return deductions.IMPRECISE
    if probe.shows in (deductions.WRONG_MOVE, deductions.WRONG_CONTINUATION):
        if all(close(table[s][a], probe.run.table[s][a]) for s, a in wrong):
            return deductions.MISSES_AN_UPDATE
        if len(probe.run.log) > 1 and wrong <= {step[:2] for step in probe.run.log if step.terminated}:
            return deductions.WRONG_AT_TERMINAL
    return probe.shows


def _keys(table: dict[Any, Any]) -> dict[Any, Any]:
    return {s: set(row) if isinstance(row, dict) else None for s, row in table.items()}


class LoopCatalogue(LearnerCatalogue):
    def view(self, probe: Any, outcome: Outcome) -> Any:
        env: Watched = outcome.args[0]
        if env.moves and not env.offers and not any(move.offers for move in env.moves):
            return {"unasked": True}
        return probes.failure(outcome, env) or {
            "table": outcome.args[1],
            "result": as_list(outcome.result),
            "actions": [move.action for move in env.moves],
            "rows": list(_rows_shown(env)),
            **probes.playing(env),
        }

    def contrasts(self, probe: Any, seen: Any, right: Any) -> Iterator[Contrast]:
        if "unasked" in seen:
            yield "never calls choose", "take the action that choose gives at each step"
            return
        taken, planned = seen["actions"], right["actions"]
        if len(taken) != len(planned):
            yield f"calls env.step {len(taken)} times", f"take {len(planned)} in all"
        if not close(taken, planned):
            yield f"takes the actions {show(taken)}", f"take {show(planned)}"
        if seen["seeded"] and probe.criterion == "acting":
            yield _SEEDED
        if probe.criterion != "totals":
            yield from super().contrasts(probe, seen, right)
        if not close(seen["result"], right["result"]):
            yield f"returns {show(seen['result'])}", f"return {show(right['result'])}"
        yield from super().contrasts(probe, seen, right)
        for number, (row, due) in enumerate(zip(seen["rows"], right["rows"], strict=True), 1):
            if not close(row, due):
                source = f"from the row {show(row)}" if row else "without asking choose"
                yield f"gets the action for step {number} {source}", f"give choose the row {show(due)}"
        yield _SEEDED

    def proved_by(self, failed: list[tuple[Any, Any, Any]]) -> Iterator[Mistake]:
        for probe, seen, right in failed:
            yield from probes.faults_in_playing(seen, right)
            if seen.get("steps") == right["steps"] and "table" in seen:
                yield from _faults_in_acting(probe.run, seen, right)
        # A loop that has lost its way spoils the table too, and that is no second mistake.
        yield from super().proved_by(list(takewhile(lambda each: _on_course(*each), failed)))

    def call(self, run: Run) -> str:
        options = ", fickle=True" if run.fickle else ""
        arguments = f"env, Q, {run.episodes}, env.choose, lambda n: {probes.schedule_code(run.schedule)}"
        return (
            f"Q = {run.table}\nlog = {probes.log_code(run)}\nenv = ScriptedEnv(Q, log{options})\n"
            f"print({self.name}({arguments}, {run.gamma}), Q)"
        )


_SEEDED = "passes a seed to env.reset", "call env.reset() with none"


def _on_course(probe: Any, seen: Any, right: Any) -> bool:
    followed = close(seen.get("actions"), right["actions"]) and not _shows_wrong_row(probe.run, seen, right)
    return followed or "raised" in seen


def _faults_in_acting(run: Run, seen: Any, right: Any) -> Iterator[Mistake]:
    if _keys(seen["table"]) != _keys(right["table"]):
        yield deductions.ADDS_A_KEY
    elif not close(seen["actions"], right["actions"]):
        if None in seen["rows"]:
            yield deductions.STRAYS_FROM_CHOOSE
        else:
            # It did as choose said, and so it asked again or asked about another row.
            strayed = _shows_wrong_row(run, seen, right)
            yield deductions.ASKS_TWICE if run.fickle and not strayed else deductions.WRONG_ROW
    elif _shows_wrong_row(run, seen, right):
        yield deductions.WRONG_ROW
    if not close(seen["result"], right["result"]):
        yield deductions.WRONG_TOTALS


def _shows_wrong_row(run: Run, seen: Any, right: Any) -> bool:
    """Whether `choose` saw a wrong row that no wrong update accounts for."""
    table_is_right, visited = close(seen["table"], right["table"]), set()
    for step, row, due in zip(run.log, seen["rows"], right["rows"], strict=True):
        if row and not close(row, due) and (table_is_right or step.s not in visited):
            return True
        visited |= {step.s, step.s_next}
    return False


def _rows_shown(env: Watched) -> Iterator[Any]:
    """The row behind each action, except just after an update of that row, where the order is free."""
    before: list[Any] = []
    for step, action, offers in env.moves:
        rows = [row for row, answer in offers if is_action(action, (answer,))]
        yield None if not rows else "either" if [step.s] == before else rows[-1]
        before = [step.s]


class LogCatalogue(LearnerCatalogue):
    def view(self, probe: Any, outcome: Outcome) -> Any:
        kept = close(outcome.args[1], probe.run.log)
        return probes.failure(outcome) or {"table": outcome.args[0], "log kept": kept}

    def contrasts(self, probe: Any, seen: Any, right: Any) -> Iterator[Contrast]:
        yield from super().contrasts(probe, seen, right)
        yield "changes the log", "leave it as it was"

    def proved_by(self, failed: list[tuple[Any, Any, Any]]) -> Iterator[Mistake]:
        yield from super().proved_by([each for each in failed if "stopped" not in each[1]])
        if not all(seen.get("log kept", True) for _, seen, _ in failed):
            yield CHANGES_THE_LOG

    def call(self, run: Run) -> str:
        arguments = f"Q, log, lambda n: {probes.schedule_code(run.schedule)}, {run.gamma}"
        return f"Q = {run.table}\nlog = {probes.log_code(run)}\n{self.name}({arguments})\nprint(Q)"


def _loop_probes(rungs: list[ladder.Rung], on_policy: bool) -> list[probes.RunProbe]:
    def given(run: Run) -> str:
        text = f"{probes.settings_in_words(run)} and the steps {probes.steps_in_words(run)}"
        if run.fickle:
            return (
                f"{text}, where choose gives those actions at first but another if asked twice for one step"
            )
        later = [*run.log[1:], run.log[0]]
        extra = [repr(after.a) for step, after in zip(run.log, later, strict=True) if step[4:] == TRUNCATED]
        then = f", and {' then '.join(extra)} at the time limit" if on_policy and extra else ""
        return f"{text}, where choose gives those actions{then}"

    return [probes.probe(criterion, run, Run.for_loop, given(run), shows) for criterion, run, shows in rungs]


def _log_probes(rungs: list[ladder.Rung]) -> list[probes.RunProbe]:
    def given(run: Run) -> str:
        log = f"a log of the steps {probes.steps_in_words(run)}" if run.log else "an empty log"
        return f"{probes.settings_in_words(run)} and {log}"

    return [
        probes.probe(criterion.replace("totals", "unchanged"), run, Run.for_log, given(run), shows)
        for criterion, run, shows in rungs
        if not run.fickle
    ]


Q_LEARNING = LoopCatalogue(
    build_loop,
    {**IN_ANY_UPDATE, **IN_THE_MAXIMUM, **IN_ANY_LOOP, **IN_A_LEARNING_LOOP, **IN_Q_LEARNING},
    _loop_probes([*ladder.COMMON, *ladder.SIEVES], on_policy=False),
    wider_probes=lambda: _loop_probes(ladder.rare(), on_policy=False),
    name="q_learning",
)
SARSA = LoopCatalogue(
    partial(build_loop, **ON_POLICY),
    {**IN_ANY_UPDATE, **IN_ANY_LOOP, **IN_A_LEARNING_LOOP, **IN_SARSA},
    _loop_probes([*ladder.COMMON, *ladder.SIEVES], on_policy=True),
    wider_probes=lambda: _loop_probes(ladder.rare(), on_policy=True),
    name="sarsa",
)
LEARN_FROM_LOG = LogCatalogue(
    build_log_learner,
    {**IN_ANY_UPDATE, **IN_THE_MAXIMUM, **IN_A_LOG},
    _log_probes(
        [
            *ladder.COMMON[:2],
            ladder.UNFINISHED_LOG,
            *ladder.COMMON[2:],
            ladder.JUMPING_LOG,
            *ladder.SIEVES,
        ]
    ),
    wider_probes=lambda: _log_probes([ladder.EMPTY_LOG, *ladder.rare()]),
    name="learn_from_log",
)
