"""A `step_size` to pass to a student's code. It prints as Python that does the same."""

from dataclasses import dataclass

from tdkit.authoring import Enough, show


@dataclass
class Counted:
    calls: int = 0
    budget: int = 0

    def _count(self) -> None:
        self.calls += 1
        if self.calls > self.budget:
            raise Enough("it was called far more often than the task needs")


@dataclass(kw_only=True)
class Schedule(Counted):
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
