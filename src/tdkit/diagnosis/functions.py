"""Diagnoses a function by running it on a catalogue's public probes."""

import hashlib
import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

from tdkit.authoring import Catalogue, CounterExample, Function, Mistake, Probe
from tdkit.diagnosis.common import KEEPS_STATE
from tdkit.diagnosis.conditions import when_it_fails
from tdkit.diagnosis.search import Lineup, Suspect, pairs, singles, with_habits
from tdkit.results import Diagnosis
from tdkit.sandbox.calls import Stopped

_EXAMPLES_OF_A_KNOWN_MISTAKE = 3
_FLOAT = re.compile(r"np\.float64\(([^)]+)\)|(-?\d+\.\d+(?:e[-+]\d+)?)")


class Diagnoser:
    """One catalogue, with what it has learned so far kept for the rest of the class."""

    def __init__(self, catalogue: Catalogue, reference: Function) -> None:
        self.catalogue = catalogue
        self._reference = reference
        self._right = catalogue.observe(reference, catalogue.probes)

    def diagnose(self, function: Function, lost: Collection[str] = ()) -> tuple[Diagnosis, list[Probe]]:
        """What is wrong, with a counter-example for each lost criterion; and the probes shown."""
        catalogue = self.catalogue
        probes, right = catalogue.probes, self._right
        seen = catalogue.observe(function, probes)
        failed = self._differences(seen, right)
        suspects = self._suspects(seen) if failed else []
        diagnosis = Diagnosis(mistakes=_agreed(suspects))
        if not failed:
            probes, right = self._wider
            seen = catalogue.observe(function, probes)
            if not (failed := self._differences(seen, right)):
                return diagnosis, []
        diagnosis.behaviour = _digest(seen)
        parts = suspects[0].parts if diagnosis.mistakes else None
        shown = _one_for_each(lost, probes, failed)[: _EXAMPLES_OF_A_KNOWN_MISTAKE if parts else None]
        diagnosis.examples = [catalogue.explain(probes[i], seen[i], right[i], parts) for i in shown]
        if not diagnosis.mistakes:
            steady = self._repeats(function, probes, seen)
            diagnosis.mistakes = catalogue.deduce(function)
            if steady:
                diagnosis.when = when_it_fails(probes, failed)
                diagnosis.formulas = catalogue.formulas(function)
            else:
                known = (mistake for mistake in catalogue.mistakes if mistake.id == KEEPS_STATE.id)
                diagnosis.mistakes = diagnosis.mistakes or [next(known, KEEPS_STATE)]
        if any(mistake.id == KEEPS_STATE.id for mistake in diagnosis.mistakes):
            diagnosis.examples = [_after_other_calls(example) for example in diagnosis.examples]
        return diagnosis, [probes[index] for index in shown]

    def show_stop(self, function: Function) -> list[CounterExample]:
        """For a function that hangs or crashes: the first probe on which it does."""
        for probe in self.catalogue.probes:
            try:
                self.catalogue.observe(function, [probe])
            except Stopped as stop:
                yours = "does not finish" if stop.is_timeout else str(stop)
                return [CounterExample(self.catalogue.given(probe), yours, "finish at once")]
        return []

    def show_failure_to_call(self, kind: type[Exception]) -> list[CounterExample]:
        """For an answer that cannot be called at all: the first probe, and what it should give."""

        def uncallable(*args: Any) -> None:
            raise kind

        probe = self.catalogue.probes[0]
        (seen,) = self.catalogue.observe(uncallable, [probe])
        return [self.catalogue.explain(probe, seen, self._right[0], None)]

    def behaves_rightly(self, function: Function) -> bool:
        """Whether no probe, the wider ones included, tells it from the reference."""
        return not any(
            self._differences(self.catalogue.observe(function, probes), right)
            for probes, right in ((self.catalogue.probes, self._right), self._wider)
        )

    def _repeats(self, function: Function, probes: Sequence[Probe], seen: Sequence[Any]) -> bool:
        again = self.catalogue.observe(function, probes)
        # NaN is close to nothing, itself included, so what differs is compared as text too.
        return all(repr(again[index]) == repr(seen[index]) for index in self._differences(again, seen))

    def _differences(self, seen: Sequence[Any], other: Sequence[Any]) -> list[int]:
        return [i for i, (a, b) in enumerate(zip(seen, other, strict=True)) if not self.catalogue.same(a, b)]

    def _suspects(self, seen: Sequence[Any]) -> list[Suspect]:
        return list(self._singles.matching(seen)) or list(self._pairs.matching(seen))

    @cached_property
    def _singles(self) -> Lineup:
        return Lineup(self.catalogue, with_habits(self.catalogue, singles(self.catalogue)))

    @cached_property
    def _pairs(self) -> Lineup:
        return Lineup(self.catalogue, with_habits(self.catalogue, pairs(self.catalogue)))

    @cached_property
    def _wider(self) -> tuple[Sequence[Probe], list[Any]]:
        probes = self.catalogue.wider_probes()
        return probes, self.catalogue.observe(self._reference, probes)


def _agreed(suspects: list[Suspect]) -> list[Mistake]:
    """Only what every explanation has in it: choosing between explanations would be a guess."""
    first = suspects[0].mistakes if suspects else ()
    return [mistake for mistake in first if all(mistake in suspect.mistakes for suspect in suspects)]


def _one_for_each(lost: Collection[str], probes: Sequence[Probe], failed: list[int]) -> list[int]:
    first: dict[str, int] = {}
    for index in failed:
        first.setdefault(probes[index].criterion, index)
    return sorted(first[criterion] for criterion in lost if criterion in first) or failed[:1]


def _after_other_calls(example: CounterExample) -> CounterExample:
    given = f"{example.given}, after other calls to your function"
    return CounterExample(given, example.yours, example.right, example.right_working)


def _digest(seen: Sequence[Any]) -> str:
    rounded = _FLOAT.sub(lambda number: f"{float(number[1] or number[2]) + 0.0:.9g}", repr(seen))
    return hashlib.sha256(rounded.encode(errors="replace")).hexdigest()[:12]
