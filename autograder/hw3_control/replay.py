"""Judges a function by the record of what it did.

The reference is made to take the very actions that the loop took, through the same episodes, and so gives
the one table that the loop should have reached. No order of calls is assumed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import ModuleType
from typing import Any

from scripted import Action, Move, Row, ScriptedEnv, Table

from autograder.hw3_control import unwatched
from autograder.hw3_control.runs import Run, Watched, copied, is_action
from tdkit.authoring import Function, Outcome, close, run_all


class Replay(ScriptedEnv):
    """Runs a reference loop through given actions, and keeps the table as it stood at each step."""

    def __init__(self, reference: Function, run: Run, actions: Sequence[Action], episodes: int) -> None:
        super().__init__(run.table, run.log)
        self._actions = actions
        self.table = copied(run.table)
        self.history: list[Table] = []
        self.totals = reference(self, self.table, episodes, self._repeat_choice, run.schedule, run.gamma)

    def step(self, action: Any) -> Any:
        self.history.append(copied(self.table))
        return super().step(action)

    def _repeat_choice(self, row: Row) -> Action:
        # After a time limit no action is taken, and the script's choice is the only one on offer.
        return self._actions[len(self.moves)] if self.running else self.choose(row)


_replay = lru_cache(maxsize=512)(Replay)


@dataclass
class Played:
    """What a loop did on one run, beside what follows from its actions."""

    env: Watched
    outcome: Outcome
    replay: Replay

    def table_is_right(self) -> bool:
        return close(self.outcome.args[1], self.replay.table)

    def totals_are_right(self) -> bool:
        return len(self.replay.totals) == self.env.episodes and close(self.outcome.result, self.replay.totals)

    def obeyed(self, fresh: bool) -> bool:
        """Whether `choose` gave each action; if `fresh`, for the row just before or after the last update."""
        history = self.replay.history
        for t, (step, action, offers) in enumerate(self.env.moves):
            shown = [row for row, answer in offers if answer == action]
            allowed = history[t][step.s], history[max(t - 1, 0)][step.s]
            if not any(_matches(row, other, fresh) for row in shown for other in allowed):
                return False
        return not self.env.seeded

    def chose_after_time_limits(self) -> bool:
        """Whether `choose` was shown the last state's row wherever a time limit alone ended an episode."""
        moves = self.env.moves
        later = [move.offers for move in moves[1:]] + [self.env.offers]
        return all(
            any(close(row, table[step.s_next]) for row, _ in offers)
            for (step, _, _), offers, table in zip(moves, later, self.replay.history, strict=True)
            if step.truncated and not step.terminated
        )


def play(loop: Function, reference: Function, runs: Sequence[Run]) -> Iterator[Played]:
    cases = [run.for_loop(unwatched.step_size(run)) for run in runs]
    for run, outcome in zip(runs, run_all(loop, cases), strict=True):
        if outcome.error:
            # It may have asked for a step size that is not in the list.
            (outcome,) = run_all(loop, [run.for_loop()])
        env = outcome.args[0]
        require_whole_episodes(run, env, outcome)
        actions = tuple(move.action for move in env.moves)
        episodes = sum(move.step.ends for move in env.moves)
        yield Played(env, outcome, _replay(reference, run, actions, episodes))


def learns(loop: Function, reference: Function, runs: Sequence[Run]) -> bool:
    """Whether each table comes out right."""
    quick = zip(runs, run_all(loop, [unwatched.for_loop(run) for run in runs]), strict=True)
    doubtful = [run for run, outcome in quick if not _leaves(outcome, 1, _as_scripted(reference, run).table)]
    return not doubtful or all(played.table_is_right() for played in play(loop, reference, doubtful))


def adds_up(loop: Function, reference: Function, run: Run) -> bool:
    """Whether it plays the episodes asked for, and returns their totals."""
    if _follows_script(loop, unwatched.for_loop(run), _as_scripted(reference, run)):
        return True
    (played,) = play(loop, reference, [run])
    return played.totals_are_right()


def endures(loop: Function, reference: Function, run: Run) -> bool:
    """Whether the table and the totals are right after a very long run."""
    if _follows_script(loop, unwatched.for_long_loop(run), _as_scripted(reference, run)):
        return True
    (played,) = play(loop, reference, [run])
    return played.table_is_right() and played.totals_are_right()


def _follows_script(loop: Function, arguments: tuple[Any, ...], due: Replay) -> bool:
    (outcome,) = run_all(loop, [arguments])
    return _leaves(outcome, 1, due.table) and close(outcome.result, due.totals)


def _leaves(outcome: Outcome, place: int, table: Table) -> bool:
    """Whether the call returned, with this table in that place among its arguments."""
    return outcome.error is None and close(outcome.args[place], table)


@lru_cache(maxsize=128)
def _as_scripted(reference: Function, run: Run) -> Replay:
    return Replay(reference, run, [step.a for step in run.log], run.episodes)


def learns_from_logs(learn: Function, reference: ModuleType, runs: Sequence[Run]) -> bool:
    for arguments in (unwatched.for_log, Run.for_log):
        outcomes = run_all(learn, [arguments(run) for run in runs])
        if all(
            _leaves(outcome, 0, _table_after(reference.learn_from_log, run))
            for run, outcome in zip(runs, outcomes, strict=True)
        ):
            return True
    return False


def require_whole_episodes(run: Run, env: Watched, outcome: Outcome) -> None:
    assert outcome.error is None, outcome.error
    assert env.moves and env.moves[-1].step.ends and not env.abandoned, "an episode was left unfinished"
    assert all(is_action(move.action, run.table[move.step.s]) for move in env.moves), "no such action"


def is_greedy(move: Move, table: Table) -> bool:
    row = table[move.step.s]
    return is_action(move.action, row) and row[move.action] == max(row.values())


@lru_cache(maxsize=512)
def _table_after(reference: Function, run: Run) -> Table:
    table = copied(run.table)
    reference(table, run.log, run.schedule, run.gamma)
    return table


def _matches(row: Row, other: Row, fresh: bool) -> bool:
    return row == other or (close(row, other) if fresh else row.keys() == other.keys())
