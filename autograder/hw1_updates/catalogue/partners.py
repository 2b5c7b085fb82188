"""A last search for two mistakes at once, among the variants that the general search never pairs.

Trying every pair would take seconds. But one of two mistakes usually acts alone on some plain step, so only
the few variants that reproduce the most wrong results are given partners.
"""

from collections.abc import Sequence
from functools import cached_property
from math import isclose

from autograder.hw1_updates.catalogue.behaviour import Seen
from autograder.hw1_updates.catalogue.ways import RIGHT
from tdkit.authoring import Catalogue, Mistake
from tdkit.diagnosis.search import Lineup, Suspect, singles

_WITNESSES = 8
_LEADS = 4


class Partners:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._views: dict[int, list[Seen]] = {}
        self._lineups: dict[int, Lineup] = {}

    def named(self, seen: Sequence[Seen]) -> list[Mistake]:
        """The mistakes that are in every pair found to match on all probes."""
        for lead in self._leads(seen):
            if found := list(self._lineup(lead).matching(seen)):
                return [m for m in found[0].mistakes if all(m in suspect.mistakes for suspect in found)]
        return []

    def _leads(self, seen: Sequence[Seen]) -> list[int]:
        failed = [index for index, right in enumerate(self._right) if not right.like(seen[index])]
        scores = [0] * len(self._variants)
        for probe in failed[:_WITNESSES]:
            theirs = seen[probe]
            for index, view in enumerate(self._views_of(probe)):
                # Loosely, since the other mistake may be to round.
                scores[index] += view.marks == theirs.marks and isclose(
                    view.value, theirs.value, abs_tol=2e-3
                )
        ranked = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
        return [index for index in ranked[:_LEADS] if scores[index]]

    def _views_of(self, probe: int) -> list[Seen]:
        if probe not in self._views:
            catalogue, probes = self._catalogue, [self._catalogue.probes[probe]]
            self._views[probe] = [
                catalogue.observe(catalogue.build(**variant.parts), probes)[0] for variant in self._variants
            ]
        return self._views[probe]

    def _lineup(self, lead: int) -> Lineup:
        if lead not in self._lineups:
            first = self._variants[lead]
            pairs = [
                Suspect(first.mistakes + second.mistakes, {**first.parts, **second.parts})
                for second in self._variants
                if first.mistakes != second.mistakes and first.parts.keys().isdisjoint(second.parts)
            ]
            self._lineups[lead] = Lineup(self._catalogue, pairs)
        return self._lineups[lead]

    @cached_property
    def _right(self) -> list[Seen]:
        return self._catalogue.observe(self._catalogue.build(), self._catalogue.probes)

    @cached_property
    def _variants(self) -> list[Suspect]:
        """Each with only the parts that it really changes."""
        return [
            Suspect(
                variant.mistakes,
                {
                    name: part
                    for name, part in variant.parts.items()
                    if name != "rare" and part != RIGHT[name]
                },
            )
            for variant in singles(self._catalogue)
        ]
