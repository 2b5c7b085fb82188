"""A function's changes to a test's own objects: made when it is called, and undone when the test ends."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np

from tdkit.sandbox.calls import Function, Outcome, Remote, repeat, run_all

_MUTABLE = (dict, list, set, tuple, np.ndarray, np.random.Generator)


class Undoable(Remote):
    """Tests may share a constant or a cached case, which one answer must not alter for the next."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._originals: dict[int, tuple[Any, Any]] = {}

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        for value in (*args, *kwargs.values()):
            if isinstance(value, _MUTABLE) and id(value) not in self._originals:
                self._originals[id(value)] = value, copy.deepcopy(value)
        return self._function(*args, **kwargs)

    def run(self, cases: Sequence[Sequence[Any]], times: int | None) -> list[Outcome]:
        if times is None:
            return run_all(self._function, cases)
        return [repeat(self._function, args, times) for args in cases]

    def undo(self) -> None:
        while self._originals:
            write_back(*self._originals.popitem()[1])


def write_back(before: Any, after: Any) -> Any:
    """Makes the test's own object what the function left its copy as. Gives what belongs in its place."""
    if isinstance(before, dict) and isinstance(after, dict):
        entries = {key: write_back(before.get(key), value) for key, value in after.items()}
        before.clear()
        dict.update(before, entries)
    elif isinstance(before, list) and isinstance(after, list):
        before[:] = [*map(write_back, before, after), *after[len(before) :]]
    elif isinstance(before, set) and isinstance(after, set):
        before.intersection_update(after)
        before.update(after)
    elif isinstance(before, tuple) and isinstance(after, tuple) and len(before) == len(after):
        return tuple(map(write_back, before, after))
    elif (
        isinstance(before, np.ndarray)
        and isinstance(after, np.ndarray)
        and before.flags.writeable
        and before.shape == after.shape
    ):
        before[...] = after
    elif isinstance(before, np.random.Generator) and isinstance(after, np.random.Generator):
        before.bit_generator.state = after.bit_generator.state
    else:
        return after
    return before
