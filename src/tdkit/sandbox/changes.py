"""A function's changes to a test's own objects: made when it is called, and undone when the test ends."""

import copy
import sys
from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np

from tdkit.sandbox.calls import IMMUTABLE, Function, Outcome, Remote, is_stand_in, repeat, run_all

_MUTABLE = (dict, list, set, tuple, np.ndarray, np.random.Generator)


class Undoable(Remote):
    """Tests may share a constant or a cached case, which one answer must not alter for the next."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._originals: dict[int, tuple[Any, Any]] = {}

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        for value in (*args, *kwargs.values()):
            if (isinstance(value, _MUTABLE) or _is_frame(value)) and id(value) not in self._originals:
                self._originals[id(value)] = value, copy.deepcopy(value)
        return self._function(*args, **kwargs)

    def run(self, cases: Sequence[Sequence[Any]], times: int | None) -> list[Outcome]:
        if times is None:
            return run_all(self._function, cases)
        return [repeat(self._function, args, times) for args in cases]

    def undo(self) -> None:
        while self._originals:
            write_back(*self._originals.popitem()[1])


def close_figures() -> None:
    """As a kernel does after each cell."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def is_tensor(value: object) -> bool:
    return "torch" in sys.modules and issubclass(type(value), sys.modules["torch"].Tensor)


def _is_frame(value: object) -> bool:
    return "pandas" in sys.modules and type(value) is sys.modules["pandas"].DataFrame


def write_back(before: Any, after: Any) -> Any:
    """Makes the test's own object what the function left its copy as. Gives what belongs in its place."""
    # A stand-in may claim to be a dict, and must not get to interrupt this.
    if type(before) in IMMUTABLE or is_stand_in(before) or is_stand_in(after):
        return after
    if isinstance(before, dict) and isinstance(after, dict):
        entries = {key: write_back(before.get(key), value) for key, value in after.items()}
        before.clear()
        dict.update(before, entries)
    elif isinstance(before, list | deque) and isinstance(after, list):
        items = [*map(write_back, before, after), *after[len(before) :]]
        before.clear()
        before.extend(items)
    elif isinstance(before, set) and isinstance(after, set):
        before.intersection_update(after)
        before.update(after)
    elif isinstance(before, tuple) and isinstance(after, tuple) and len(before) == len(after):
        return getattr(before, "_make", tuple)(map(write_back, before, after))
    elif (
        isinstance(before, np.ndarray)
        and isinstance(after, np.ndarray)
        and before.flags.writeable
        and before.shape == after.shape
    ):
        before[...] = after
    elif isinstance(before, np.random.Generator) and isinstance(after, np.random.Generator):
        before.bit_generator.state = after.bit_generator.state
    elif is_tensor(before) and is_tensor(after):
        from tdkit.sandbox import tensors

        return tensors.write_back(before, after)
    elif _is_frame(before) and _is_frame(after):
        before.__init__(after)
    else:
        return after
    return before
