"""An update made of replaceable parts. With none replaced it is right."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from autograder.hw1_updates.steps import Q_LEARNING, SARSA, TD0


class Call:
    """The arguments of one call, and what has been worked out from them so far."""

    a: Any = None
    a_next: Any = None
    row: Any
    """What the table has for the next state: a number in V, a dict in Q."""
    next: Any = 0
    target: Any
    old: Any
    error: Any
    new: Any

    def __init__(self, method: str, args: tuple[Any, ...]) -> None:
        self.method = method
        self.table, self.s, *experience, self.terminal, self.alpha, self.gamma = args
        if method == TD0:
            self.r, self.s_next = experience
        elif method == Q_LEARNING:
            self.a, self.r, self.s_next = experience
        else:
            self.a, self.r, self.s_next, self.a_next = experience

    def get(self, s: Any, a: Any) -> Any:
        return self.table[s] if self.method == TD0 else self.table[s][a]

    def put(self, s: Any, a: Any, value: Any) -> None:
        if self.method == TD0:
            self.table[s] = value
        else:
            self.table[s][a] = value

    def best(self, s: Any) -> Any:
        return self.table[s] if self.method == TD0 else max(self.table[s].values())

    @property
    def entry(self) -> Any:
        return self.get(self.s, self.a)


Part = Callable[[Call], Any]

# What an answer that reads a terminal state's row may be protected against.
GUARDS: dict[str, Part] = {
    "absent": lambda c: c.s_next not in c.table,
    "empty": lambda c: c.table.get(c.s_next) == {},
    "no action": lambda c: c.a_next is None,
    "unknown action": lambda c: c.s_next in c.table and c.a_next not in c.table[c.s_next],
}


def next_value(c: Call) -> Any:
    if c.method == TD0:
        return c.row
    return c.row[c.a_next] if c.method == SARSA else max(c.row.values())


def greedy(row: Any) -> Any:
    return max(row, key=row.get)


def nothing(c: Call) -> None:
    return None


def refuse(kind: type[Exception], when: Part = lambda c: True) -> Part:
    def check(c: Call) -> None:
        if when(c):
            raise kind

    return check


@dataclass(slots=True)
class Update:
    """The parts, in the order in which they act."""

    method: str
    check: Part = nothing
    before: Part = nothing
    alpha: Part = lambda c: c.alpha
    gamma: Part = lambda c: c.gamma
    reward: Part = lambda c: c.r
    ended: Part = lambda c: c.terminal
    eager: bool = False
    """Whether the next value is read even when it will not be used."""
    guards: tuple[str, ...] = ()
    row: Part = lambda c: c.table[c.s_next]
    empty: Part = refuse(ValueError)
    pick: Part = next_value
    next: Part = lambda c: c.next
    end_target: Part = lambda c: c.r
    target: Part = lambda c: c.r + c.gamma * c.next
    adjust_target: Part = lambda c: c.target
    old: Part = lambda c: c.entry
    error: Part = lambda c: c.target - c.old
    adjust_error: Part = lambda c: c.error
    skip: Part = nothing
    move: Part = lambda c: c.old + c.alpha * c.error
    finish: Part = lambda c: c.new
    write: Part = lambda c: c.put(c.s, c.a, c.new)
    after: Part = nothing
    result: Part = nothing
    times: int = 1
    rare: bool = False
    """Changes nothing. Two variants that both set it are never tried as a pair."""

    def __call__(self, *args: Any) -> Any:
        for _ in range(self.times):
            c = Call(self.method, args)
            self.aim(c)
            self.advance(c)
        return self.result(c)

    def aim(self, c: Call) -> None:
        """Works out the target."""
        self.check(c)
        self.before(c)
        c.alpha, c.gamma, c.r = self.alpha(c), self.gamma(c), self.reward(c)
        ended = self.ended(c)
        if self.eager or not ended:
            self._look_ahead(c)
        c.target = self.end_target(c) if ended else self.target(c)
        c.target = self.adjust_target(c)

    def advance(self, c: Call) -> None:
        """Moves the entry toward it."""
        c.old = c.new = self.old(c)
        c.error = self.error(c)
        c.error = self.adjust_error(c)
        if not self.skip(c):
            c.new = self.move(c)
            c.new = self.finish(c)
            self.write(c)
            self.after(c)

    def _look_ahead(self, c: Call) -> None:
        if c.terminal and any(GUARDS[name](c) for name in self.guards):
            return
        c.row = self.row(c)
        c.next = self.empty(c) if c.row == {} and not c.terminal else self.pick(c)
        c.next = self.next(c)
