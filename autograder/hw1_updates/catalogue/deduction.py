"""Names the mistakes of an answer that no variant reproduces, by experiments that change one thing.

Names are given only if, between them, they account for every probe that the answer fails.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from autograder.hw1_updates.catalogue import terms
from autograder.hw1_updates.catalogue.behaviour import Seen, side_effects
from autograder.hw1_updates.catalogue.formulas import fitted
from autograder.hw1_updates.catalogue.probes import Focus, StepProbe, keys_of, right_entry
from autograder.hw1_updates.situations import DOCK, GRID
from autograder.hw1_updates.steps import Q_LEARNING, TD0, Row, Step
from tdkit.authoring import Function, close, is_number, run_all
from tdkit.diagnosis.common import mistake_behind

_REFUSALS = {
    "accepted": "accepts-empty-row",
    "another error": "wrong-error-on-empty-row",
    "refused too late": "writes-before-raising",
}


def _numbers(step: Step) -> list[float]:
    return [step.entry, *(step.next_row or {}).values()]


# What sets an unusual step apart from the worked examples, and the mistake of failing only on such steps.
_ODDITIES: dict[str, Callable[[Step, str], object]] = {
    "falsy-key": lambda step, method: not all(keys_of(step, method)),
    "mishandles-key-type": lambda step, method: not all(k and type(k) is str for k in keys_of(step, method)),
    "zero-as-missing": lambda step, _: 0 in (step.r, *_numbers(step)),
    "mishandles-negatives": lambda step, _: min(_numbers(step)) < 0,
    "mishandles-range-ends": lambda step, _: not (0.01 < step.alpha < 1 and 0 < step.gamma < 1),
    "mishandles-ints": lambda step, _: step.whole,
    "mishandles-huge-values": lambda step, _: abs(step.entry) > 1000,
    "mishandles-row-size": lambda step, _: not step.terminal and len(step.next_row or ()) in (1, 12),
    "self-loop-special": lambda step, _: step.loops,
}


def _renamed(step: Step) -> Step:
    """The same step with plain strings for all of its states and actions."""

    def plain(row: Row) -> Row:
        return {f"key {action!r}": value for action, value in row.items()}

    keys = {name: f"key {getattr(step, name)!r}" for name in ("s", "a", "s_next", "a_next")}
    return step.but(row=step.row and plain(step.row), siblings=plain(step.siblings), **keys)


class _Unexplained(Exception):
    pass


@dataclass
class Inquiry:
    method: str
    function: Function
    observed: Sequence[tuple[StepProbe, Seen]]

    def conclude(self) -> list[str]:
        """The ids of the mistakes that are proved."""
        errors = (seen.outcome.error for _, seen in self.observed)
        if any(error and mistake_behind(error) for error in errors):
            return []
        if whole := self._memory() or self._misplaced():
            return [whole]
        failed = [(probe, seen) for probe, seen in self.observed if self._entry_is_wrong(probe, seen)]
        if damage := self._damage():
            # On a self-loop the damaged entry can be the updated one.
            failed = [(probe, seen) for probe, seen in failed if not probe.step.loops]
        broken = {probe.step.terminal for probe, _ in failed if probe.criterion in ("ordinary", "terminal")}
        if self._rounds_coarsely(failed):
            return ["rounds", *damage, *self._refusal()]
        try:
            found = [slip for terminal in sorted(broken) for slip in self._branch(terminal)]
            found += self._edge_cases([pair for pair in failed if pair[0].step.terminal not in broken])
        except _Unexplained:
            return []
        return list(dict.fromkeys(found + damage + self._refusal()))

    def _entries(self, steps: Sequence[Step]) -> list[Any]:
        outcomes = run_all(self.function, [step.arguments(self.method) for step in steps])
        return [
            None if outcome.error else step.entry_in(outcome.args[0], self.method)
            for step, outcome in zip(steps, outcomes, strict=True)
        ]

    def _rights(self, steps: Sequence[Step]) -> list[bool]:
        entries = zip(steps, self._entries(steps), strict=True)
        return [close(entry, right_entry(self.method, step)) for step, entry in entries]

    def _entry_is_wrong(self, probe: StepProbe, seen: Seen) -> bool:
        if probe.focus is Focus.REFUSAL:
            # With gamma at 0 it counts as an unusual step, unless the plain empty row is mishandled too.
            return probe.step.gamma == 0 and seen.marks != ("refused",) and not self._refusal()
        entry = probe.step.entry_in(seen.outcome.args[0], self.method)
        tolerance = 1e-9 if probe.focus is Focus.DIGITS else 1e-3
        wrong = seen.outcome.error or not close(entry, probe.right, tolerance)
        return bool(wrong) and probe.focus is not Focus.REST

    def _memory(self) -> str:
        """Whether a result depends on earlier calls: on states never seen before, it does not."""
        first = GRID.but(s="new 1", s_next="new 2")
        second = first.scaled(3)
        if self._rights([first, second, second.but(s="new 3", s_next="new 4")]) == [True, False, True]:
            return "keeps-state"
        entries = [entry for entry in self._entries([GRID] * 8) if is_number(entry) and abs(entry) < 1e300]
        return "" if all(close(entry, entries[0]) for entry in entries) else "not-repeatable"

    def _misplaced(self) -> str:
        probe, seen = self.observed[0]
        untouched = close(probe.step.entry_in(seen.outcome.args[0], self.method), probe.step.entry)
        writes = not seen.outcome.error and side_effects(self.method, probe, seen.outcome)
        return "updates-wrong-entry" if untouched and writes else ""

    def _branch(self, terminal: bool) -> list[str]:
        """Why even plain steps of this kind go wrong."""
        criterion = "terminal" if terminal else "ordinary"
        plain = next(seen for probe, seen in self.observed if probe.criterion == criterion)
        if "not a number" in plain.marks:
            return ["stores-non-number"]
        if error := plain.outcome.error:
            return [self._error(error.kind, terminal)]
        weights = fitted(self.method, terminal, self.function, terms.ALPHA, terms.GAMMA)
        if weights and (slips := terms.slips_in(self.method, terminal, weights)):
            return slips
        return [self._without_formula(terminal)]

    def _error(self, kind: str, terminal: bool) -> str:
        simplest = self.observed[0][1].outcome.error
        if simplest and simplest.kind == kind and kind in ("KeyError", "TypeError"):
            return "missing-key" if kind == "KeyError" else "wrong-kind-of-value"
        if terminal:
            return "fails-on-terminal"
        raise _Unexplained

    def _without_formula(self, terminal: bool) -> str:
        step = GRID.but(terminal=terminal)
        level = [step.but(row=dict.fromkeys(GRID.row or (), value)) for value in (7.3, 2.6, -8.1)]
        if terminal:
            for r in (3, -3):
                entries = self._entries([case.but(r=r) for case in level])
                if all(map(is_number, entries)) and not close(entries[1:], entries[:-1]):
                    return "stale-terminal-row"
        elif self.method != TD0 and all(self._rights(level[:2])):
            return "not-the-largest" if self.method == Q_LEARNING else "not-the-next-action"
        if self._heads_for_target(step):
            return "wrong-step-length"
        raise _Unexplained

    def _rounds_coarsely(self, failed: Sequence[tuple[StepProbe, Seen]]) -> bool:
        """It is never far off, and gives short decimals where the right answer is a long one."""
        near = all(
            close(probe.step.entry_in(seen.outcome.args[0], self.method), probe.right, 0.1)
            for probe, seen in failed
        )
        entries = self._entries([GRID.scaled(factor) for factor in (0.123456789, 1.23456789, 12.3456789)])
        return near and all(is_number(entry) and close(entry, round(float(entry), 3)) for entry in entries)

    def _heads_for_target(self, step: Step) -> bool:
        """It stays put at the right target, and moves toward it from either side."""
        for case in (step, step.but(r=-4.5, gamma=0.35)):
            target = right_entry(self.method, case.but(alpha=1))
            starts = [target - 3, target, target + 3]
            below, at, above = ends = self._entries([case.but(entry=start) for start in starts])
            if not (
                all(map(is_number, ends)) and close(at, target) and starts[0] < below and above < starts[2]
            ):
                return False
        return True

    def _edge_cases(self, failed: Sequence[tuple[StepProbe, Seen]]) -> list[str]:
        """Why it fails on some steps of a kind whose plain ones it gets right."""
        gaps = ["reads-terminal-row"] if any(probe.focus is Focus.GAP for probe, _ in failed) else []
        rest = [probe for probe, _ in failed if probe.focus is not Focus.GAP]
        if not rest:
            return gaps
        if self._loses_digits(rest):
            return [*gaps, "rounds"]
        if self._has_floor(rest):
            return [*gaps, "next-value-floored"]
        shared = [name for name, holds in _ODDITIES.items() if all(holds(p.step, self.method) for p in rest)]
        if "falsy-key" in shared:
            shared.remove("mishandles-key-type")
        if len(shared) != 1 or ("key" in shared[0] and not all(self._rights([_renamed(rest[0].step)]))):
            raise _Unexplained
        return gaps + shared

    def _has_floor(self, failed: Sequence[StepProbe]) -> bool:
        """Only negative next values go wrong, and far enough down it makes no difference what they are."""
        if not all(min((probe.step.next_row or {0: 0}).values()) < 0 for probe in failed):
            return False
        low, lower = self._entries([DOCK.but(row={"back": value}) for value in (-1e149, -1e150)])
        return is_number(low) and close(low, lower)

    def _loses_digits(self, failed: Sequence[StepProbe]) -> bool:
        if not all(probe.focus is Focus.DIGITS or probe.scale > 1e6 for probe in failed):
            return False
        step = DOCK.scaled(0.123456789)
        (entry,), right = self._entries([step]), right_entry(self.method, step)
        return close(entry, right, 1e-3) and not close(entry, right)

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
        marks = [seen.marks[0] for probe, seen in self.observed if probe.focus is Focus.REFUSAL][:1]
        return [
            _REFUSALS[mark] for mark in marks if mark in _REFUSALS and not self.observed[0][1].outcome.error
        ]
