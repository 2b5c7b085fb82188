"""The `observe` that is passed to a student's code."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.common.schedules import Counted
from tdkit.authoring import show


@dataclass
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
