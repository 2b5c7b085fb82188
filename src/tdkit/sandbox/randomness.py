"""The global random sources, kept in step between a test and the answer as if they shared a process."""

import random
import sys
from typing import Any

import numpy as np

_WORDS = 624


def seed() -> None:
    random.seed(0)
    np.random.seed(0)
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(0)


def state() -> tuple[Any, ...]:
    _, words, *rest = np.random.get_state()
    torch = sys.modules.get("torch")
    of_torch = torch.get_rng_state().numpy().tobytes() if torch else b""
    return random.getstate(), np.asarray(words).tobytes(), tuple(rest), of_torch


def restore(of_python: Any, words: bytes, rest: Any, of_torch: bytes) -> None:
    if not 0 <= rest[0] <= _WORDS:
        raise ValueError("not a state of NumPy's")
    random.setstate(of_python)
    position, has_gauss, gauss = rest
    np.random.set_state(("MT19937", np.frombuffer(words, np.uint32), position, has_gauss, gauss))
    if of_torch and (torch := sys.modules.get("torch")):
        torch.set_rng_state(torch.frombuffer(bytearray(of_torch), dtype=torch.uint8))
