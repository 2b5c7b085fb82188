"""What one call did, reduced to what tells mistakes apart."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import isclose, isfinite
from typing import Any, NamedTuple

from autograder.hw1_updates.catalogue.probes import Focus, StepProbe
from tdkit.authoring import Outcome, Raised, close, is_number
from tdkit.diagnosis.common import mistakes_behind

ABSENT = object()


@dataclass(slots=True)
class Seen:
    marks: tuple[str, ...]
    """Everything that counts, bar the size of the new entry."""
    value: float
    """The new entry over the probe's scale, or 0 if it does not count."""
    outcome: Outcome = field(repr=False)

    def __repr__(self) -> str:
        return f"{self.marks} {self.value + 0.0:.9f}"

    def like(self, other: "Seen") -> bool:
        return self.marks == other.marks and isclose(self.value, other.value, rel_tol=1e-6, abs_tol=1e-6)


class Change(NamedTuple):
    keys: tuple[Any, ...]
    before: Any
    after: Any


def look(method: str, probe: StepProbe, outcome: Outcome) -> Seen:
    focus, step = probe.focus, probe.step
    entry = step.entry_in(outcome.args[0], method)
    marks = {_mark(probe, change) for change in side_effects(method, probe, outcome)}
    value = 0.0
    if focus is Focus.REFUSAL:
        return Seen((_refusal(outcome.error, not marks and close(entry, step.entry)),), value, outcome)
    if focus is Focus.REST:
        return Seen(tuple(sorted(marks)), value, outcome)
    if outcome.error:
        marks.add(_error_mark(outcome.error, focus))
    elif not (type(entry) is float or is_number(entry)):
        marks.add("not a number")
    elif focus is Focus.DIGITS:
        marks.add("exact" if close(entry, probe.right) else "inexact")
    elif abs(entry) < 1e308 and isfinite(entry):
        value = float(entry) / probe.scale
        if focus is Focus.RESULT and entry == step.entry and not marks and _gives_result(probe, outcome):
            marks.add("returned")
    else:
        marks.add("not finite")
    return Seen(tuple(sorted(marks)), value, outcome)


def side_effects(method: str, probe: StepProbe, outcome: Outcome) -> list[Change]:
    """Every difference in the table, apart from the entry being updated."""
    step, before, after = probe.step, probe.arguments()[0], outcome.args[0]
    if not isinstance(after, dict) or step.only_entry_differs(before, after, method):
        return []
    return [change for change in _changes((), before, after) if change.keys != step.place(method)]


def _changes(keys: tuple[Any, ...], before: Any, after: Any) -> Iterator[Change]:
    if isinstance(before, dict) and isinstance(after, dict):
        for key in {**before, **after}:
            yield from _changes((*keys, key), before.get(key, ABSENT), after.get(key, ABSENT))
    elif not (is_number(before) and close(after, before, 0)):
        yield Change(keys, before, after)


def _mark(probe: StepProbe, change: Change) -> str:
    state = change.keys[0]
    place = "own row" if state == probe.step.s else "next row" if state == probe.step.s_next else "elsewhere"
    if place == "own row" and change.after is ABSENT:
        return "own row shrunk"
    return f"{place} {'grown' if change.before is ABSENT else 'changed'}"


def _refusal(error: Raised | None, unchanged: bool) -> str:
    if error is None:
        return "accepted"
    if error.kind == "ValueError":
        return "refused" if unchanged else "refused too late"
    return error.kind if mistakes_behind(error) else "another error"


def _error_mark(error: Raised, focus: Focus) -> str:
    """An error with a general name of its own keeps its kind, so that nothing here explains it away."""
    if focus is Focus.GAP and error.kind == "AttributeError":  # From the None that `.get` gave.
        return "raised"
    if general := mistakes_behind(error):
        return general[0].id
    if focus is Focus.GAP or error.kind not in ("KeyError", "TypeError"):
        return "raised"
    return "arithmetic on a row" if error.kind == "TypeError" and "'dict" in error.message else error.kind


def _gives_result(probe: StepProbe, outcome: Outcome) -> bool:
    return outcome.result is not None and not close(outcome.result, probe.arguments()[0])
