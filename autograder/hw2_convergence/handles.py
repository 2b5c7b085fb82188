"""The `observe` that is passed to a student's code, and how often it and `step_size` may be called."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from autograder.common.schedules import Counted
from tdkit.authoring import show


@dataclass(kw_only=True)
class Observer(Counted):
    """`slope * (root - x)`, plus the next of a fixed list of noises."""

    root: float
    slope: float = 1
    noise: Sequence[float] = ()

    def __call__(self, x: float) -> float:
        self._count()
        h = self.root - x if self.slope == 1 else self.slope * (self.root - x)
        return h + self.noise[(self.calls - 1) % len(self.noise)] if self.noise else h

    @property
    def seen(self) -> dict[str, int]:
        return {"makes this many observations:": self.calls}

    def __repr__(self) -> str:
        h = f"{show(self.root)} - x" if self.slope == 1 else f"{show(self.slope)} * ({show(self.root)} - x)"
        if self.noise:
            return f"lambda x, noise=iter({list(self.noise)} * 99): {h} + next(noise)"
        return f"lambda x: {h}"


def fresh(args: Sequence[Any]) -> tuple[Any, ...]:
    """The arguments with unused handles, whose budget lets a right answer recompute every step each time."""
    if not any(isinstance(value, Counted) for value in args):
        return tuple(args)
    budget = 200 + _steps_in(args) ** 2
    return tuple(replace(v, calls=0, budget=budget) if isinstance(v, Counted) else v for v in args)


def _steps_in(args: Sequence[Any]) -> int:
    if isinstance(args[0], Observer):
        return int(args[3])
    return sum(len(item) if isinstance(item, list) else 1 for item in args[1])
