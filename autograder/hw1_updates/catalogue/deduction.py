"""Names the mistakes of an answer that no variant reproduces, by experiments that change one thing.

Names are given only if, between them, they account for every probe that the answer fails.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.hw1_updates.catalogue import oddities, terms
from autograder.hw1_updates.catalogue.behaviour import Seen, side_effects
from autograder.hw1_updates.catalogue.experiments import Subject
from autograder.hw1_updates.catalogue.formulas import fitted
from autograder.hw1_updates.catalogue.probes import Focus, StepProbe
from autograder.hw1_updates.situations import EXIT
from autograder.hw1_updates.steps import Q_LEARNING, TD0
from tdkit.authoring import close

_PLAIN = {False: "ordinary", True: "terminal"}
"""The criterion of the plain steps of each kind."""

_REFUSALS = {
    "accepted": "accepts-empty-row",
    "another error": "wrong-error-on-empty-row",
    "refused too late": "writes-before-raising",
}


class _Unexplained(Exception):
    pass


@dataclass
class Inquiry(Subject):
    observed: Sequence[tuple[StepProbe, Seen]]
    tolerance: float = 1e-9
    """Wider once the answer is known to round, so that its other mistakes can be seen."""

    def conclude(self) -> list[str]:
        """The ids of the mistakes that are proved."""
        if whole := self._whole_story():
            return [whole]
        found = []
        if drift := self.drift():
            found, self.tolerance = [drift[0]], drift[1]
        failed = self._failed()
        if drift:
            # A narrower type of number overflows too.
            failed = [probe for probe in failed if probe.scale < 1e30]
        if damage := self._damage():
            # On a self-loop the damaged entry can be the updated one.
            failed = [probe for probe in failed if not probe.step.loops]
        if failed and self.is_capped([probe.step for probe in failed]):
            found, failed = [*found, "clips"], []
        broken = {probe.step.terminal for probe in failed if probe.criterion in _PLAIN.values()}
        try:
            for terminal in sorted(broken):
                found += self._branch(terminal) or self._edge_cases(
                    [probe for probe in failed if probe.step.terminal == terminal]
                )
            found += self._edge_cases([probe for probe in failed if probe.step.terminal not in broken])
        except _Unexplained:
            return []
        return list(dict.fromkeys(found + damage + self._refusal()))

    def _failed(self) -> list[StepProbe]:
        return [probe for probe, seen in self.observed if self._entry_is_wrong(probe, seen)]

    def _entry_is_wrong(self, probe: StepProbe, seen: Seen) -> bool:
        if probe.focus in (Focus.REFUSAL, Focus.REST):
            return False
        entry = probe.step.entry_in(seen.outcome.args[0], self.method)
        return bool(seen.outcome.error) or not close(entry, probe.right, self.tolerance)

    def _whole_story(self) -> str:
        """A mistake that leaves nothing else to be made out."""
        if self.keeps_state():
            return "keeps-state"
        if self.varies():
            return "not-repeatable"
        if self.knows_only_the_example():
            return "memorised-numbers"
        if self.needs_the_examples_names():
            return "hard-coded-names"
        if self._entry_is_wrong(*self.observed[0]) and self.wants_another_order():
            return "arguments-out-of-order"
        return self._misplaced()

    def _misplaced(self) -> str:
        probe, seen = self.observed[0]
        untouched = close(probe.step.entry_in(seen.outcome.args[0], self.method), probe.step.entry)
        writes = not seen.outcome.error and side_effects(self.method, probe, seen.outcome)
        if untouched and writes:
            return "updates-wrong-entry"
        idle = all(close(after.outcome.args[0], case.arguments()[0]) for case, after in self.observed)
        return "no-update" if idle and not seen.outcome.error and seen.outcome.result is None else ""

    def _branch(self, terminal: bool) -> list[str]:
        """Why even plain steps of this kind go wrong, if that can be told."""
        plain = next(seen for probe, seen in self.observed if probe.criterion == _PLAIN[terminal])
        if "not a number" in plain.marks:
            return ["stores-non-number"]
        if error := plain.outcome.error:
            return [self._error(error.kind, terminal)]
        weights = fitted(self.method, terminal, self.function, terms.ALPHA, terms.GAMMA)
        if weights and (slips := terms.slips_in(self.method, terminal, weights)):
            return slips
        return self._without_formula(terminal)

    def _error(self, kind: str, terminal: bool) -> str:
        simplest = self.observed[0][1].outcome.error
        if simplest and simplest.kind == kind and kind in ("KeyError", "TypeError"):
            return "missing-key" if kind == "KeyError" else "wrong-kind-of-value"
        if terminal:
            return "fails-on-terminal"
        raise _Unexplained

    def _without_formula(self, terminal: bool) -> list[str]:
        if terminal and self.reads_stale_row():
            return ["stale-terminal-row"]
        plain = [probe.step for probe in self._failed() if probe.criterion == _PLAIN[terminal]]
        if not terminal and self.method != TD0 and self.picks_wrongly(plain):
            return ["not-the-largest" if self.method == Q_LEARNING else "not-the-next-action"]
        if self.misjudges_the_distance(plain):
            return ["wrong-step-length"]
        if not terminal and self.misjudges_the_future():
            return ["wrong-next-value"]
        return ["misapplied-discount"] if not terminal and self.misuses_gamma() else []

    def _edge_cases(self, failed: Sequence[StepProbe]) -> list[str]:
        """Why it fails on these steps and not on others of their kind."""
        gaps = [probe.step for probe in failed if probe.focus is Focus.GAP]
        filled = [step.but(row=EXIT.row, a_next=EXIT.a_next) for step in gaps]
        gaps = [step for step, right in zip(gaps, self.rights(filled, self.tolerance), strict=True) if right]
        rest = [probe.step for probe in failed if probe.step not in gaps]
        found = ["reads-terminal-row"] if gaps else []
        above = [step for step in rest if step.terminal or min((step.next_row or {0: 0}).values()) >= 0]
        has_ceiling = any(step.entry > 1000 for step in above)
        if len(above) < len(rest) and not has_ceiling and self.has_floor(self.tolerance):
            found, rest = [*found, "next-value-floored"], above
        if not rest:
            return found
        if causes := oddities.causes(rest, lambda steps: self.rights(steps, self.tolerance)):
            return found + causes
        raise _Unexplained

    def _damage(self) -> list[str]:
        marks = {(mark, probe.step.terminal) for probe, seen in self.observed for mark in seen.marks}
        changed = {(mark, terminal) for mark, terminal in marks if mark.endswith(("changed", "shrunk"))}
        found = ["adds-key"] if any(mark.endswith("grown") for mark, _ in marks) else []
        if changed:
            found.append(
                "changes-terminal-row" if changed == {("next row changed", True)} else "changes-other-entries"
            )
        return found

    def _refusal(self) -> list[str]:
        """An answer that raises on the simplest step has no separate mistake about empty rows."""
        if self.observed[0][1].outcome.error:
            return []
        marks = [seen.marks[0] for probe, seen in self.observed if probe.focus is Focus.REFUSAL]
        return [_REFUSALS[mark] for mark in marks if mark in _REFUSALS][:1]
