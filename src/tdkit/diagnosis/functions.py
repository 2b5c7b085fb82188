"""Diagnoses a function by running it on a catalogue's public probes."""

import hashlib
import re
from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from typing import Any

from msgspec.structs import replace

from tdkit.authoring import Catalogue, CounterExample, Function, Mistake, Parts, Probe
from tdkit.diagnosis.behaviour import Behaviour, DerivedCatalogue
from tdkit.diagnosis.common import KEEPS_STATE
from tdkit.diagnosis.conditions import when_it_fails
from tdkit.diagnosis.explanations import Explanations
from tdkit.diagnosis.search import Suspect
from tdkit.diagnosis.symptoms import CHANGES_INPUT, NO_UPDATE, OTHER_RANDOMNESS, RETURNS_INSTEAD
from tdkit.results import Diagnosis
from tdkit.sandbox.calls import Stopped

_MAX_EXAMPLES, _MAX_SHRINKING_ROUNDS = 3, 12
_FLOAT = re.compile(r"np\.float64\(([^)]+)\)|(-?\d+\.\d+(?:e[-+]\d+)?)")


class Diagnoser:
    """One catalogue, with what it has learned so far kept for the rest of the class."""

    def __init__(self, catalogue: Catalogue, reference: Function) -> None:
        self.catalogue = catalogue
        self._reference = reference
        self.right = catalogue.observe(reference, catalogue.probes)
        self._explanations = Explanations(catalogue, self.right)
        self._suspects: dict[str, list[Suspect]] = {}
        self._smaller = lru_cache(maxsize=512)(catalogue.smaller)

    def diagnose(self, function: Function, lost: Collection[str] = ()) -> tuple[Diagnosis, list[Probe]]:
        """What is wrong, with a case for each mistake or lost criterion; and the probes that fail."""
        catalogue = self.catalogue
        probes, right = catalogue.probes, self.right
        seen = catalogue.observe(function, probes)
        if not (failed := self.differences(seen, right)):
            probes, right = self.wider
            seen = catalogue.observe(function, probes)
            if not (failed := self.differences(seen, right)):
                return Diagnosis(), []
        behaviour = _digest(seen)
        suspects = self._explained(behaviour, seen, failed) if probes is catalogue.probes else []
        mistakes, suspect = self._named(function, suspects, seen if probes is catalogue.probes else None)
        showable = [index for index in failed if not probes[index].secret]
        shown = self._one_for_each_mistake(suspect, seen, showable) if suspect and len(mistakes) > 1 else []
        shown = shown or _one_of_each_kind(lost, probes, seen, showable)
        parts = suspect.parts if suspect else None
        told = [self._tell(function, probes[at], seen[at], right[at], parts) for at in shown[:_MAX_EXAMPLES]]
        examples = list({example: None for _, example in told})
        when, formulas = "", []
        if not suspect and self._repeats(function, probes, seen):
            when, formulas = when_it_fails(probes, failed), catalogue.formulas(function)
        elif not suspect and all(mistake.id != KEEPS_STATE.id for mistake in mistakes):
            known = (mistake for mistake in catalogue.mistakes if mistake.id == KEEPS_STATE.id)
            mistakes = [next(known, KEEPS_STATE)]
        if any(mistake.id == KEEPS_STATE.id for mistake in mistakes):
            examples = [
                replace(each, given=f"{each.given}, after other calls to your function") for each in examples
            ]
        diagnosis = Diagnosis(mistakes, when, formulas, examples, behaviour=behaviour)
        return diagnosis, [*(probe for probe, _ in told), *(probes[index] for index in failed)]

    def _named(
        self, function: Function, suspects: list[Suspect], seen: Sequence[Any] | None
    ) -> tuple[list[Mistake], Suspect | None]:
        """The mistakes, and the variant that behaves as the answer does, if one does."""
        catalogue, mistakes = self.catalogue, _agreed(suspects)
        deduced = catalogue.deduce(function) if not mistakes or len(suspects[0].mistakes) > 1 else []
        # To change nothing is one mistake, however many would add up to it.
        if mistakes and not {NO_UPDATE, RETURNS_INSTEAD}.intersection(deduced):
            return mistakes, suspects[0]
        aside = {CHANGES_INPUT, OTHER_RANDOMNESS}
        if deduced and aside.issuperset(deduced) and seen and isinstance(catalogue, DerivedCatalogue):
            rest = catalogue.set_aside(seen, self.right)
            deduced += _agreed(self.suspects(rest))
        return deduced, None

    def suspects(self, seen: Sequence[Any]) -> list[Suspect]:
        failed = self.differences(seen, self.right)
        return self._explained(_digest(seen), seen, failed) if failed else []

    def _explained(self, behaviour: str, seen: Sequence[Any], failed: list[int]) -> list[Suspect]:
        """Much of a class goes wrong in the same few ways."""
        if (key := f"{behaviour} {failed}") not in self._suspects:
            self._suspects[key] = self._explanations.of(seen, failed)
        return self._suspects[key]

    def name(self, function: Function) -> tuple[list[Mistake], Probe | None]:
        """The one catalogued mistake that explains it, if one does, and the first probe that shows it."""
        probes = self.catalogue.probes
        seen = self.catalogue.observe(function, probes)
        failed = self.differences(seen, self.right)
        if not failed or len(mistakes := _agreed(self._explained(_digest(seen), seen, failed))) != 1:
            return [], None
        return mistakes, next((probes[at] for at in failed if not probes[at].secret), None)

    def examples_on(self, function: Function, probes: Sequence[Probe]) -> list[CounterExample]:
        seen, right = (self.catalogue.observe(each, probes) for each in (function, self._reference))
        return [
            self._tell(function, probes[at], seen[at], right[at], None)[1]
            for at in self.differences(seen, right)
        ]

    def _tell(
        self, function: Function, probe: Probe, seen: Any, right: Any, parts: Parts | None
    ) -> tuple[Probe, CounterExample]:
        catalogue = self.catalogue
        for _ in range(_MAX_SHRINKING_ROUNDS if probe.derived else 0):
            if not (found := self._smaller_failure(function, probe, seen)):
                break
            probe, seen, right = found
        # Their working is shown only where it gives what their own function gave.
        if parts and not catalogue.same(seen, *catalogue.observe(catalogue.build(**parts), [probe])):
            parts = None
        return probe, catalogue.explain(probe, seen, right, parts)

    def _smaller_failure(self, function: Function, probe: Probe, seen: Any) -> tuple[Probe, Any, Any] | None:
        cases = self._smaller(probe)
        for case, view in zip(cases, self.catalogue.observe(function, cases), strict=True):
            if view.way_of_failing == seen.way_of_failing:
                (right,) = self.catalogue.observe(self._reference, [case])
                if not self.catalogue.same(view, right):
                    return case, view, right
        return None

    def _one_for_each_mistake(self, suspect: Suspect, seen: Sequence[Any], failed: list[int]) -> list[int]:
        """For each, a probe that shows it: alone, if there is one."""
        shown = []
        for mistake in suspect.mistakes:
            wrong, views = self._explanations.shows(suspect, mistake.id)
            showing = [index for index in wrong if index in failed]
            alone = [index for index in showing if self.catalogue.same(seen[index], views[index])]
            shown += (alone or showing)[:1]
        return list(dict.fromkeys(shown))

    def show_stop(self, function: Function) -> list[CounterExample]:
        """For a function that hangs or crashes: the first probe on which it does."""
        for probe in self._showable:
            try:
                self.catalogue.observe(function, [probe])
            except Stopped as stop:
                yours = "does not finish" if stop.is_timeout else str(stop)
                return [replace(self._failing(probe, TimeoutError), yours=yours)]
        return []

    def show_failure_to_call(self, kind: type[Exception]) -> list[CounterExample]:
        """For an answer that cannot be called at all: the first probe, and what it should give."""
        return [self._failing(probe, kind) for probe in self._showable[:1]]

    def _failing(self, probe: Probe, kind: type[Exception]) -> CounterExample:
        def failing(*args: Any) -> None:
            raise kind

        ([seen], [right]) = (self.catalogue.observe(each, [probe]) for each in (failing, self._reference))
        return self.catalogue.explain(probe, seen, right, None)

    @property
    def _showable(self) -> list[Probe]:
        return [probe for probe in self.catalogue.probes if not probe.secret]

    def behaves_rightly(self, function: Function) -> bool:
        """Whether no probe, the wider ones included, tells it from the reference."""
        return not any(
            self.differences(self.catalogue.observe(function, probes), right)
            for probes, right in ((self.catalogue.probes, self.right), self.wider)
        )

    def _repeats(self, function: Function, probes: Sequence[Probe], seen: Sequence[Any]) -> bool:
        again = self.catalogue.observe(function, probes)
        # NaN is close to nothing, itself included, so what differs is compared as text too.
        return all(repr(again[index]) == repr(seen[index]) for index in self.differences(again, seen))

    def differences(self, seen: Sequence[Any], other: Sequence[Any]) -> list[int]:
        return [i for i, (a, b) in enumerate(zip(seen, other, strict=True)) if not self.catalogue.same(a, b)]

    @cached_property
    def wider(self) -> tuple[Sequence[Probe], list[Any]]:
        probes = self.catalogue.wider_probes()
        return probes, self.catalogue.observe(self._reference, probes)


def _agreed(suspects: list[Suspect]) -> list[Mistake]:
    """Only what every explanation has in it: choosing between explanations would be a guess."""
    first = suspects[0].mistakes if suspects else ()
    return [mistake for mistake in first if all(mistake in suspect.mistakes for suspect in suspects)]


def _one_of_each_kind(
    lost: Collection[str], probes: Sequence[Probe], seen: Sequence[Any], failed: list[int]
) -> list[int]:
    """The first probe for each lost criterion and each way of failing it. An empty input teaches least."""
    first: dict[tuple[object, ...], int] = {}
    for index in failed[:1] + [index for index in failed if probes[index].criterion in ("", *lost)]:
        view, is_empty = seen[index], any(fact.endswith(" is empty") for fact in probes[index].facts)
        way = view.way_of_failing if isinstance(view, Behaviour) else None
        is_alike = probes[index].derived or bool(way and way[0])
        criterion = "" if is_alike else probes[index].criterion
        first.setdefault((is_empty, criterion, way), index)
    return [index for kind, index in sorted(first.items(), key=lambda pair: (pair[0][0], pair[1]))]


def _digest(seen: Sequence[Any]) -> str:
    return _digest_of(repr(seen))


@lru_cache(maxsize=64)
def _digest_of(text: str) -> str:
    rounded = _FLOAT.sub(lambda number: f"{float(number[1] or number[2]) + 0.0:.9g}", text)
    return hashlib.sha256(rounded.encode(errors="replace")).hexdigest()[:12]
