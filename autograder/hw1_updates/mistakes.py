"""The catalogue of mistakes for each of the three updates. The mistakes themselves are in catalogue/."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from autograder.hw1_updates.catalogue import BY_ID, MISTAKES, telling
from autograder.hw1_updates.catalogue.behaviour import Seen, look
from autograder.hw1_updates.catalogue.deduction import Inquiry
from autograder.hw1_updates.catalogue.formulas import formulas
from autograder.hw1_updates.catalogue.probes import main_probes, wider_probes
from autograder.hw1_updates.catalogue.update import Update
from autograder.hw1_updates.steps import METHODS, TD0
from tdkit.authoring import Catalogue, CounterExample, Function, Mistake, Outcome, Parts, Raised


class UpdateCatalogue(Catalogue):
    def __init__(self, method: str) -> None:
        variants = {
            mistake: [way.parts for way in ways if method in way.methods]
            for mistake, ways in MISTAKES.items()
        }
        super().__init__(
            build=partial(Update, method),
            mistakes={mistake: parts for mistake, parts in variants.items() if parts},
            probes=main_probes(method),
            wider_probes=partial(wider_probes, method),
        )
        self.method = method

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
        observed: Any = list(zip(self.probes, self.observe(function, self.probes), strict=True))
        return [BY_ID[name] for name in Inquiry(self.method, function, observed).conclude()]

    def formulas(self, function: Function) -> list[str]:
        return formulas(self.method, function)


CATALOGUES = {method: UpdateCatalogue(method) for method in METHODS}
