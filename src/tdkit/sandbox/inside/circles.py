"""Ends the child once a loop is proven endless, which spares the wait for the time limit.

The proof: the loop uses only plain data and built-ins with no memory, and a turn leaves all of it as it was,
but for running totals that the loop never looks at.
"""

import os
import pickle
import sys
import threading
from collections import ChainMap, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, count, repeat
from types import FrameType

import numpy as np

from tdkit.sandbox.calls import IMMUTABLE, is_plain
from tdkit.sandbox.protocol import ENDLESS_EXIT

_WITHOUT_MEMORY = (
    *(abs, all, any, bool, dict, enumerate, float, int, isinstance, len, list, max),
    *(min, print, range, reversed, round, set, sorted, str, sum, tuple, zip),
)
_TURNS_UNWATCHED = 1000


def turns(names: str, added_to: str) -> Callable[[], bool]:
    """What a loop that uses these names calls before each turn."""
    return chain(repeat(True, _TURNS_UNWATCHED), _watching(names, added_to)).__next__


def _watching(names: str, added_to: str) -> Iterator[bool]:
    """Compares two turns in a row, ever more rarely. The data may be large, so a glance comes first."""
    for doubling in count():
        for describe in (_at_a_glance, _in_full):
            before = describe(_values(sys._getframe(1), names, added_to))
            yield True
            if before is None or before != describe(_values(sys._getframe(1), names, added_to)):
                break
        else:
            if threading.active_count() == 1:
                os._exit(ENDLESS_EXIT)
        yield from repeat(True, _TURNS_UNWATCHED << doubling)


def _values(frame: FrameType, names: str, added_to: str) -> dict[str, object]:
    scope = ChainMap(frame.f_locals, frame.f_globals, frame.f_builtins)
    not_totals = [name for name in added_to.split() if type(scope.get(name)) not in (int, float, np.float64)]
    return {name: scope[name] for name in names.split() + not_totals if name in scope}


def _at_a_glance(values: dict[str, object]) -> object:
    return [
        len(value) if isinstance(value, list | dict | set | deque) else type(value) in IMMUTABLE and value
        for value in values.values()
    ]


def _in_full(values: dict[str, object]) -> object:
    """None if something that cannot be seen may play a part."""
    with suppress(Exception):
        if all(is_plain(each) or any(each is one for one in _WITHOUT_MEMORY) for each in values.values()):
            return pickle.dumps(values)
    return None
