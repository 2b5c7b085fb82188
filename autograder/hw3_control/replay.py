"""Judges a function by the record of what it did.

The reference is made to take the very actions that the loop took, through the same episodes, and so gives
the one table that the loop should have reached. No order of calls is assumed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from scripted import Action, Row, ScriptedEnv, Table

from autograder.hw3_control.runs import Run, Watched, copied, is_action
from tdkit.authoring import Function, Outcome, close, run_all

ROUNDING = 0.006
"""The tolerance of most criteria, so that rounding to two places costs only the one for exactness."""


class Replay(ScriptedEnv):
    """Runs a reference loop through given actions, and keeps the table as it stood at each step."""

    def __init__(self, reference: Function, run: Run, actions: Sequence[Action], episodes: int) -> None:
        super().__init__(run.table, run.log)
        self._actions = actions
        self.table = copied(run.table)
        self.history: list[Table] = []
        self.totals = reference(self, self.table, episodes, self._repeat_choice, run.schedule.at, run.gamma)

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

    def table_is_right(self, tolerance: float = 1e-9) -> bool:
        return close(self.outcome.args[1], self.replay.table, tolerance)

    def totals_are_right(self) -> bool:
        return len(self.replay.totals) == self.env.episodes and close(self.outcome.result, self.replay.totals)

    def followed_script(self) -> bool:
        return all(move.action == move.step.a for move in self.env.moves)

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


def play(loop: Function, reference: Function, run: Run) -> Played:
    (outcome,) = run_all(loop, [run.for_loop(run.watched())])
    env = outcome.args[0]
    assert outcome.error is None, outcome.error
    require_whole_episodes(run, env)
    actions = tuple(move.action for move in env.moves)
    return Played(env, outcome, _replay(reference, run, actions, sum(move.step.ends for move in env.moves)))


def doubtful(
    loop: Function, reference: Function, runs: Sequence[Run], totals: bool = False
) -> Iterator[Played]:
    """Watches it on each run where, by value, it misses the script's table, or if asked its totals."""
    quick = run_all(loop, [run.for_loop(run.by_value) for run in runs])
    for run, outcome in zip(runs, quick, strict=True):
        due = _replay(reference, run, run.actions, run.episodes)
        if (
            outcome.error
            or not close(outcome.args[1], due.table)
            or (totals and not close(outcome.result, due.totals))
        ):
            yield play(loop, reference, run)


def learns(loop: Function, reference: Function, runs: Sequence[Run], tolerance: float = ROUNDING) -> bool:
    return all(played.table_is_right(tolerance) for played in doubtful(loop, reference, runs))


def learns_as_scripted(loop: Function, reference: Function, runs: Sequence[Run]) -> bool:
    return all(
        played.table_is_right(ROUNDING) and played.followed_script()
        for played in doubtful(loop, reference, runs)
    )


def learns_from_logs(
    learn: Function, reference: Function, runs: Sequence[Run], tolerance: float = ROUNDING
) -> bool:
    return all(
        not outcome.error and close(outcome.args[0], _table_after(reference, run), tolerance)
        for run, outcome in zip(runs, run_all(learn, [run.for_log() for run in runs]), strict=True)
    )


def require_whole_episodes(run: Run, env: Watched) -> None:
    assert env.moves and env.moves[-1].step.ends and not env.abandoned, "an episode was left unfinished"
    assert all(is_action(move.action, run.table[move.step.s]) for move in env.moves), "no such action"


@lru_cache(maxsize=512)
def _table_after(reference: Function, run: Run) -> Table:
    table = copied(run.table)
    reference(table, run.log, run.schedule.at, run.gamma)
    return table


def _matches(row: Row, other: Row, fresh: bool) -> bool:
    return row == other or (close(row, other) if fresh else row.keys() == other.keys())
