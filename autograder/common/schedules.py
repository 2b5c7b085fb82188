"""A `step_size` to pass to a student's code."""

from dataclasses import dataclass, field, replace

from tdkit.authoring import Enough, show

# Each ends an endless loop. The second is generous, since a right answer may tabulate its step sizes.
MOST_TRIPS, MOST_CALLS_BY_VALUE = 500, 20_000


@dataclass
class Counted:
    """A handle that counts its calls. `dataclasses.replace` gives an unused one."""

    calls: int = field(default=0, init=False)

    def _count(self) -> None:
        self.calls += 1
        if self.calls > MOST_TRIPS:
            raise Enough("it was called far more often than the task needs")


@dataclass
class Schedule(Counted):
    """`scale / (n + shift)`, or the constant `scale`. It prints as Python that does the same."""

    scale: float
    shift: float | None = None

    def at(self, n: float) -> float:
        return self.scale if self.shift is None else self.scale / (n + self.shift)

    def __call__(self, n: float) -> float:
        self._count()
        return self.at(n)

    def __repr__(self) -> str:
        divisor = "" if self.shift is None else f" / (n + {show(self.shift)})"
        return f"lambda n: {show(self.scale)}{divisor}"


@dataclass
class ByValue:
    """A schedule that is no handle. It arrives as a plain function, whose calls cost no round trip."""

    schedule: Schedule

    def __reduce__(self) -> tuple[object, ...]:
        names = {**vars(self.schedule), "calls": iter(range(1, MOST_CALLS_BY_VALUE))}
        return eval, ("lambda n: next(calls) and (scale if shift is None else scale / (n + shift))", names)

    def __deepcopy__(self, memo: object) -> Schedule:
        """Public cases are made from copies of the tests' arguments, and need one that can be shown."""
        return replace(self.schedule)
