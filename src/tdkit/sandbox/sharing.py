"""Lists, dicts, arrays and tensors that both a test and an object in the child hold, kept alike.

So `agent.Q[s] = 1` reaches the agent, and the table that it was made with shows what it has learned.
"""

from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from tdkit.sandbox.changes import is_tensor, write_back

_MAX_VALUES, _MAX_BYTES = 32, 1 << 18


class Shared:
    """One side's copies, by number. `written` gives a value as bytes, which also show if it has changed."""

    def __init__(self, written: Callable[[Any], bytes]) -> None:
        self._written = written
        self._held: dict[int, tuple[Any, bytes]] = {}

    def add(self, number: int, value: Any) -> Any:
        """Gives the copy that this side already has, if it has one."""
        if number in self._held:
            return self._held[number][0]
        is_mutable = isinstance(value, dict | list | set | deque | np.ndarray) or is_tensor(value)
        if is_mutable and len(data := self._written(value)) <= _MAX_BYTES:
            self._held[number] = value, data
            if len(self._held) > _MAX_VALUES:
                del self._held[next(iter(self._held))]
        return value

    def changes(self) -> dict[int, Any]:
        before = self._held
        self._held = {number: (value, self._written(value)) for number, (value, _) in before.items()}
        return {number: value for number, (value, data) in self._held.items() if data != before[number][1]}

    def update(self, changes: dict[int, Any]) -> None:
        for number in changes.keys() & self._held.keys():
            value = self._held[number][0]
            write_back(value, changes[number])
            self._held[number] = value, self._written(value)
