"""The catalogue of mistakes for each of the three updates. The mistakes themselves are in catalogue/."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

from msgspec.structs import replace

from autograder.hw1_updates.catalogue import BY_ID, MISTAKES, telling
from autograder.hw1_updates.catalogue.behaviour import Seen, look
from autograder.hw1_updates.catalogue.deduction import Inquiry
from autograder.hw1_updates.catalogue.formulas import formulas
from autograder.hw1_updates.catalogue.partners import Partners
from autograder.hw1_updates.catalogue.probes import StepProbe, corner_probes, main_probes, wider_probes
from autograder.hw1_updates.catalogue.update import Update
from autograder.hw1_updates.catalogue.ways import Q_SECTION, SARSA_SECTION, UPDATE
from autograder.hw1_updates.steps import METHODS, Q_LEARNING, SARSA, TD0
from tdkit.authoring import Catalogue, CounterExample, Function, Mistake, Outcome, Parts, Raised
from tdkit.diagnosis.common import mistakes_behind

_OWN_SECTION = {TD0: UPDATE, Q_LEARNING: Q_SECTION, SARSA: SARSA_SECTION}


def _placed(mistake: Mistake, method: str) -> Mistake:
    """A mistake about the next value sends its maker to the section on the method that they were writing."""
    about_a_method = mistake.section in (Q_SECTION, SARSA_SECTION)
    return replace(mistake, section=_OWN_SECTION[method]) if about_a_method else mistake


class UpdateCatalogue(Catalogue):
    def __init__(self, method: str) -> None:
        variants = {
            mistake: [way.parts for way in ways if method in way.methods]
            for mistake, ways in MISTAKES.items()
        }
        super().__init__(
            build=partial(Update, method),
            mistakes={_placed(mistake, method): parts for mistake, parts in variants.items() if parts},
            probes=main_probes(method),
            wider_probes=partial(wider_probes, method),
        )
        self.method = method
        self._partners = Partners(self)

    def observe(self, function: Function, probes: Sequence[Any]) -> list[Seen]:
        if isinstance(function, Update):
            return [self.view(probe, self._run_variant(function, probe.args)) for probe in probes]
        return super().observe(function, probes)

    def _run_variant(self, variant: Update, args: tuple[Any, ...]) -> Outcome:
        """Quicker than `run_all`, which matters over thousands of pairs: it knows the table's shape."""
        table, *rest = args
        copy = dict(table) if self.method == TD0 else {state: dict(row) for state, row in table.items()}
        try:
            return Outcome(variant(copy, *rest), [copy])
        except Exception as error:
            return Outcome(None, [copy], Raised(type(error).__name__, str(error)))

    def view(self, probe: Any, outcome: Outcome) -> Seen:
        return look(self.method, probe, outcome)

    def same(self, seen: Seen, other: Seen) -> bool:
        return seen.like(other)

    def explain(self, probe: Any, seen: Seen, right: Seen, parts: Parts | None) -> CounterExample:
        return telling.counter_example(self.method, probe, seen, parts)

    def given(self, probe: Any) -> str:
        return telling.given(self.method, probe.step)

    def deduce(self, function: Function) -> list[Mistake]:
        probes: Any = [*self.probes, *self._corners]
        seen = self.observe(function, probes)
        if any(view.outcome.error and mistakes_behind(view.outcome.error) for view in seen):
            return []  # The exception has a general name of its own.
        names = Inquiry(self.method, function, list(zip(probes, seen, strict=True))).conclude()
        return [_placed(BY_ID[name], self.method) for name in names] or self._partners.named(seen)

    @cached_property
    def _corners(self) -> list[StepProbe]:
        return corner_probes(self.method)

    def formulas(self, function: Function) -> list[str]:
        return formulas(self.method, function)


CATALOGUES = {method: UpdateCatalogue(method) for method in METHODS}
