"""One step of experience and the table around it, in the form that each of the three functions takes."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

TD0, Q_LEARNING, SARSA = METHODS = ("td0_update", "q_update", "sarsa_update")
ROWS = (Q_LEARNING, SARSA)
"""The functions whose table has a row for each state."""

Row = Mapping[Any, float]
Table = dict[Any, Any]


@dataclass(frozen=True)
class Step:
    """The defaults are the notebook's worked example."""

    entry: float = 2
    r: float = -1
    row: Row | None = field(default_factory=lambda: {"forward": 4, "back": 1})
    """The next state's row, or None if it is absent. V holds its largest value. Unused on a self-loop."""
    a_next: Hashable = "back"
    terminal: bool = False
    alpha: float = 0.25
    gamma: float = 0.9
    s: Hashable = "dock"
    a: Hashable = "right"
    s_next: Hashable = "aisle"
    siblings: Row = field(default_factory=lambda: {"left": 7})
    """The other entries of Q[s]."""
    others: Mapping[Any, Row] = field(default_factory=dict)
    """Rows that have no part in the step."""
    whole: bool = False
    """Whether the reward and the table hold ints. Otherwise they hold floats."""
    methods: tuple[str, ...] = METHODS

    def but(self, **changes: Any) -> "Step":
        return replace(self, **changes)

    @property
    def loops(self) -> bool:
        return self.s_next == self.s

    @property
    def next_row(self) -> Row | None:
        return {**self.siblings, self.a: self.entry} if self.loops else self.row

    def table(self, method: str) -> Table:
        number = int if self.whole else float
        rows = {self.s: {**self.siblings, self.a: self.entry}, self.s_next: self.next_row, **self.others}
        if method == TD0:
            values = {state: number(max(row.values())) for state, row in rows.items() if row}
            return values | {self.s: number(self.entry)}
        return {
            state: {action: number(value) for action, value in row.items()}
            for state, row in rows.items()
            if row is not None
        }

    def arguments(self, method: str) -> tuple[Any, ...]:
        r = self.r if self.whole else float(self.r)
        experience = {
            TD0: (self.s, r, self.s_next),
            Q_LEARNING: (self.s, self.a, r, self.s_next),
            SARSA: (self.s, self.a, r, self.s_next, self.a_next),
        }[method]
        return (self.table(method), *experience, self.terminal, self.alpha, self.gamma)

    def entry_in(self, table: Any, method: str) -> Any:
        """The updated entry, or None if the table has lost it or its shape."""
        try:
            return table[self.s] if method == TD0 else table[self.s][self.a]
        except (LookupError, TypeError):
            return None

    def only_entry_differs(self, before: Table, after: Any, method: str) -> bool:
        entry = self.entry_in(after, method)
        expected = {**before, self.s: entry if method == TD0 else {**before[self.s], self.a: entry}}
        try:
            return bool(after == expected)
        except ValueError:  # Some other entry has become an array.
            return False

    def scaled(self, factor: float) -> "Step":
        """The reward and every value times a positive factor, which keeps signs, zeros, ties and order."""
        return self.with_numbers(lambda number: number * factor)

    def with_numbers(self, change: Callable[[float], float]) -> "Step":
        def changed(row: Row) -> Row:
            return {action: change(value) for action, value in row.items()}

        return self.but(
            entry=change(self.entry),
            r=change(self.r),
            row=self.row and changed(self.row),
            siblings=changed(self.siblings),
            others={state: changed(row) for state, row in self.others.items()},
        )
