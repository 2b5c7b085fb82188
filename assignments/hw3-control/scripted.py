"""An environment that plays back a log, so that a loop's result can be worked out on paper."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import repeat
from numbers import Real
from types import SimpleNamespace
from typing import Any, NamedTuple, NoReturn

Action = int | str
Row = dict[Action, float]
Table = dict[Hashable, Row]

NO_RESET = "calls env.step before env.reset"
OVERRUN = "calls env.step again after the episode has ended"
TOO_MANY = "starts more episodes than it was asked for"
IDLE = "keeps calling choose or env.reset without finishing"
NOT_A_ROW = "gives choose something other than one row of Q"


class Step(NamedTuple):
    s: Hashable
    a: Action
    r: float
    s_next: Hashable
    terminated: bool = False
    truncated: bool = False

    @property
    def ends(self) -> bool:
        return self.terminated or self.truncated


class Move(NamedTuple):
    """A step that the loop took."""

    step: Step
    action: Any
    offers: list[tuple[Row, Action]]
    """Each row that `choose` was shown since the step before, and what it answered."""


class ScriptedEnv:
    """Gives the states, rewards and endings of `log`, whatever the actions, and keeps a record.

    `choose` answers with the log's action for the coming step. If `fickle`, it changes its mind when asked
    again in the middle of an episode, as a random policy may. Spare resets change nothing.
    """

    metadata: Mapping[str, Any] = {"render_modes": []}
    render_mode = None

    def __init__(self, Q: Table, log: Sequence[tuple[Any, ...]], fickle: bool = False) -> None:
        self.log = [step if isinstance(step, Step) else Step(*step) for step in log]
        self.episodes = sum(step.ends for step in self.log)
        self.moves: list[Move] = []
        self.offers: list[tuple[Row, Action]] = []
        self.seeded = False
        self.abandoned = False
        self.running = False
        self._Q, self._fickle = Q, fickle
        self._position = self._finished = 0
        self._midway = False
        self._spare_calls = 20 * len(log) + 50

    def reset(self, *, seed: Any = None, options: Any = None) -> tuple[Hashable, dict[str, Any]]:
        self._spend()
        self.seeded |= seed is not None
        self.abandoned |= self._midway
        while self._midway:
            self._advance()
        self.running = True
        return self._coming.s, {}

    def step(self, action: Any) -> tuple[Hashable, float, bool, bool, dict[str, Any]]:
        if not self.running:
            self.stop(OVERRUN if self.moves else NO_RESET)
        if self._finished > self.episodes:
            self.stop(TOO_MANY)
        step = self._advance()
        self.moves.append(Move(step, action, self.offers))
        self.offers = []
        self.running = self._midway
        return step.s_next, step.r, step.terminated, step.truncated, {}

    def choose(self, row: Any = None, *extra: Any) -> Action:
        self._spend()
        if extra or not _is_row(row):
            self.stop(NOT_A_ROW)
        action = self._coming.a
        doubts = len(self.offers) if self._fickle and self._midway else 0
        if doubts or action not in row:
            actions = sorted(row, key=str)
            first = actions.index(action) if action in row else self._position
            action = actions[(first + doubts) % len(actions)]
        self.offers.append((dict(row), action))
        return action

    def stop(self, fault: str) -> NoReturn:
        raise AssertionError(f"Your function {fault}, so it was stopped after step {len(self.moves)}.")

    def close(self) -> None:
        """There is nothing to release."""

    def render(self) -> None:
        """There is nothing to draw."""

    @property
    def unwrapped(self) -> "ScriptedEnv":
        return self

    @property
    def spec(self) -> SimpleNamespace:
        return SimpleNamespace(id="Scripted-v0", max_episode_steps=len(self.log))

    @property
    def np_random(self) -> Any:
        import numpy as np

        return np.random.default_rng(self._position)

    @property
    def observation_space(self) -> Any:
        return self._space(len(self._Q))

    @property
    def action_space(self) -> Any:
        return self._space(max(map(len, self._Q.values())))

    def _space(self, size: int) -> Any:
        from gymnasium.spaces import Discrete

        return Discrete(size, seed=self._position)

    @property
    def _coming(self) -> Step:
        # The log wraps round, so one episode too many can still be played and then be judged.
        return self.log[self._position % len(self.log)]

    def _advance(self) -> Step:
        step = self._coming
        self._position += 1
        self._midway = not step.ends
        self._finished += not self._midway
        return step

    def _spend(self) -> None:
        self._spare_calls -= 1
        if self._spare_calls < 0:
            self.stop(IDLE)


def _is_row(row: Any) -> bool:
    # The plain types come first, since they are much quicker to test for.
    if not isinstance(row, (dict, Mapping)) or not row:
        return False
    return all(map(isinstance, row.values(), repeat((float, int, Real))))
