"""The functions that are passed to a student's code. Each prints as Python that does the same."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from tdkit.authoring import Enough, show


@dataclass
class _Counted:
    calls: int = 0
    budget: int = 0

    def _count(self) -> None:
        self.calls += 1
        if self.calls > self.budget:
            raise Enough("it was called far more often than the task needs")


@dataclass(kw_only=True)
class Schedule(_Counted):
    """`scale / (n + shift)`, or the constant `scale`. It depends on n alone, whatever came before."""

    scale: float
    shift: float | None = None

    def __call__(self, n: float) -> float:
        self._count()
        return self.scale if self.shift is None else self.scale / (n + self.shift)

    def __repr__(self) -> str:
        return f"lambda n: {show(self.scale)}" + (
            "" if self.shift is None else f" / (n + {show(self.shift)})"
        )


@dataclass(kw_only=True)
class Observer(_Counted):
    """`slope * (root - x)`, plus the next of a fixed list of noises."""

    root: float
    slope: float = 1
    noise: Sequence[float] = ()

    def __call__(self, x: float) -> float:
        self._count()
        h = self.root - x if self.slope == 1 else self.slope * (self.root - x)
        return h + self.noise[(self.calls - 1) % len(self.noise)] if self.noise else h

    def __repr__(self) -> str:
        h = f"{show(self.root)} - x" if self.slope == 1 else f"{show(self.slope)} * ({show(self.root)} - x)"
        if self.noise:
            return f"lambda x, noise=iter({list(self.noise)} * 99): {h} + next(noise)"
        return f"lambda x: {h}"


def fresh(args: Sequence[Any]) -> tuple[Any, ...]:
    """The arguments with unused handles, whose budget lets a right answer recompute every step each time."""
    if not any(isinstance(value, _Counted) for value in args):
        return tuple(args)
    budget = 200 + _steps_in(args) ** 2
    return tuple(replace(v, calls=0, budget=budget) if isinstance(v, _Counted) else v for v in args)


def _steps_in(args: Sequence[Any]) -> int:
    if isinstance(args[0], Observer):
        return int(args[3])
    return sum(len(item) if isinstance(item, list) else 1 for item in args[1])
