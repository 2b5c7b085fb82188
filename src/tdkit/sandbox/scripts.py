"""Calls on objects as data, so that a whole sequence of them costs one round trip."""

import copy
import pickle
from dataclasses import dataclass
from typing import Any

from tdkit.sandbox.calls import Script, builtin_kind, is_plain
from tdkit.sandbox.operations import operation

AN_OBJECT = "an object"


@dataclass(frozen=True)
class Made:
    """What an earlier step gave. Number 0 is the answer itself."""

    number: int


@dataclass(frozen=True)
class Step:
    operation: str
    args: list[Any]
    kwargs: dict[str, Any]
    number: int
    may_raise: bool = True
    is_judged: bool = True
    """What it gives matters. Often it does not, where the reference gives nothing or an object."""
    is_secret: bool = False
    """Its values are still those of a hidden test."""

    @property
    def named(self) -> int:
        """How many of its arguments only say which attribute is meant."""
        return 2 if self.operation.endswith("attr") else 0

    @property
    def values(self) -> list[Any]:
        return [arg for arg in (*self.args[self.named :], *self.kwargs.values()) if not isinstance(arg, Made)]

    @property
    def needs(self) -> list[int]:
        return [arg.number for arg in self.args if isinstance(arg, Made)]


@dataclass(frozen=True)
class Steps(Script):
    steps: list[Step]

    def play(self, answer: Any, seen: list[Any]) -> bool:
        """Notes what each step raises and gives. Says whether the values passed are still as they were."""
        made, before = {0: answer}, pickle.dumps([step.values for step in self.steps])
        for step in self.steps:
            try:
                args = [made[arg.number] if isinstance(arg, Made) else arg for arg in step.args]
                made[step.number] = operation(step.operation)(*args, **step.kwargs)
            except Exception as error:
                if not step.may_raise:
                    raise
                seen.append([builtin_kind(type(error)), None])
            else:
                value = as_data(made[step.number]) if step.is_judged else None
                seen.append(["", copy.deepcopy(value) if is_plain(value) else AN_OBJECT])
        return before == pickle.dumps([step.values for step in self.steps])


def as_data(value: Any) -> Any:
    """An array, a tensor or a table as plain data. Anything else as it is."""
    library = type(value).__module__.partition(".")[0]
    if library in ("numpy", "torch") and hasattr(value, "tolist"):
        return value.tolist()
    return value.to_dict() if library == "pandas" and hasattr(value, "to_dict") else value
