"""Questions that can be put to an answer, each by a few calls that differ in one thing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

from autograder.hw1_updates.catalogue.oddities import renamed
from autograder.hw1_updates.catalogue.probes import right_entry
from autograder.hw1_updates.situations import DOCK, EXIT, GRID, GRID_END, MIXED, WHOLE_RESULT
from autograder.hw1_updates.steps import Step
from tdkit.authoring import Function, close, is_number, run_all


@dataclass
class Subject:
    method: str
    function: Function

    def entries(self, steps: Sequence[Step], order: Sequence[int] = ()) -> list[Any]:
        """The entry after each step, or None where it raises. `order` rearranges the arguments."""
        calls = [step.arguments(self.method) for step in steps]
        outcomes = run_all(self.function, [tuple(args[i] for i in order) or args for args in calls])
        return [
            None if outcome.error else step.entry_in(outcome.args[0], self.method)
            for step, outcome in zip(steps, outcomes, strict=True)
        ]

    def rights(self, steps: Sequence[Step], tolerance: float = 1e-9, order: Sequence[int] = ()) -> list[bool]:
        entries = zip(steps, self.entries(steps, order), strict=True)
        return [close(entry, right_entry(self.method, step), tolerance) for step, entry in entries]

    def keeps_state(self) -> bool:
        """It is right on states that it has never seen, and wrong when it meets them again."""
        first = GRID.but(s="new 1", s_next="new 2")
        second = first.scaled(3)
        steps = [first, first.but(terminal=True), first, second, second.but(s="new 3", s_next="new 4")]
        fresh, _, *again, other = self.rights(steps)
        return fresh and other and not all(again)

    def varies(self) -> bool:
        entries = [entry for entry in self.entries([GRID] * 64) if is_number(entry) and abs(entry) < 1e300]
        return not all(close(entry, entries[0]) for entry in entries)

    def knows_only_the_example(self) -> bool:
        """It is right on the worked example, and takes no notice of the numbers when they change."""
        others = [DOCK.scaled(factor) for factor in (1.7, 2.9, 4.3)]
        example, *entries = self.entries([DOCK, *others])
        ignored = close(entries[1:], entries[:-1]) or close(entries, [step.entry for step in others])
        return ignored and close(example, right_entry(self.method, DOCK))

    def needs_the_examples_names(self) -> bool:
        steps = [DOCK.scaled(1.7), DOCK.but(row={"forward": 3, "back": 5}, alpha=0.6, gamma=0.3)]
        return all(self.rights(steps)) and not any(self.rights([renamed(step) for step in steps]))

    def wants_another_order(self) -> bool:
        """It is right once one argument is moved, or two change places."""
        steps = [GRID, GRID_END, DOCK, EXIT, *MIXED]
        orders = _reorderings(len(GRID.arguments(self.method)))
        return any(
            self.rights([GRID], order=order)[0] and all(self.rights(steps, order=order)) for order in orders
        )

    def drift(self) -> tuple[str, float] | None:
        """If it is only slightly off on numbers with many digits: the mistake, and how far off it may be."""
        for whole in (WHOLE_RESULT, WHOLE_RESULT.but(r=5, terminal=True)):
            steps = [whole.scaled(factor) for factor in (0.123456789, 0.4321987654, 1.2345678912)]
            size = next((size for size in (1e-9, 1e-6, 1e-4, 1e-2, 0.1) if all(self.rights(steps, size))), 0)
            if size > 1e-9 and self.rights([whole])[0]:
                return "rounds", min(10 * size, 0.1)
            if 1e-9 < size <= 1e-4:
                return "slightly-off", 10 * size
        return None

    def picks_wrongly(self, failed: Sequence[Step]) -> bool:
        """It is right on these steps once every entry of the next row holds the value to be picked."""
        picked = [right_entry(self.method, step.but(r=0, alpha=1, gamma=1)) for step in failed]
        return all(self.rights([_level(step, value) for step, value in zip(failed, picked, strict=True)]))

    def has_floor(self, tolerance: float) -> bool:
        """Far enough down, the next values make no difference, though the reward still does."""
        deep = DOCK.but(row={"back": -1e149})
        low, lower, paid = self.entries([deep, DOCK.but(row={"back": -1e150}), deep.but(r=1e100)])
        return is_number(low) and close(low, lower, tolerance) and not close(low, paid, tolerance)

    def is_capped(self, failed: Sequence[Step]) -> bool:
        """Past some size a reward makes no difference, and it is right on these steps in small numbers."""
        high, higher, low, lower = self.entries([DOCK.but(r=r) for r in (1e149, 1e150, -1e149, -1e150)])
        if not any(is_number(far) and close(far, farther) for far, farther in ((high, higher), (low, lower))):
            return False
        small = [step.but(whole=False).scaled(0.01 / max(1, abs(step.entry), abs(step.r))) for step in failed]
        return all(self.rights(small))

    def reads_stale_row(self) -> bool:
        for r in (3, -3):
            entries = self.entries([_level(GRID_END.but(r=r), value) for value in (7.3, 2.6, -8.1)])
            if all(map(is_number, entries)) and not close(entries[1:], entries[:-1]):
                return True
        return False

    def misjudges_the_distance(self, steps: Sequence[Step]) -> bool:
        """It moves toward the right target, from either side and however near it starts, but not by alpha."""
        tried = []
        for step in steps:
            target = right_entry(self.method, step.but(alpha=1))
            starts = [step.but(entry=target + gap) for gap in (-3, 3, -0.01, 0.01)]
            for start, end in zip(starts, self.entries(starts), strict=True):
                if not is_number(end) or not (end - start.entry) * (target - start.entry) > 0:
                    return False
            tried += starts
        return not all(self.rights(tried))

    def misjudges_the_future(self) -> bool:
        """One wrong number in place of the next value explains it, whatever the reward, alpha and gamma."""
        for base in (GRID, DOCK, DOCK.but(entry=-6)):
            steps = [base, base.but(r=-4.5, alpha=0.8), base.but(r=1.5, gamma=0.35)]
            entries = self.entries(steps)
            if not all(is_number(entry) and abs(entry) < 1e9 for entry in entries):
                return False
            futures = [
                ((entry - step.entry) / step.alpha + step.entry - step.r) / step.gamma
                for step, entry in zip(steps, entries, strict=True)
            ]
            if not close(futures[1:], futures[:-1], 1e-7):
                return False
            if not self.rights([base])[0]:
                return True
        return False

    def misuses_gamma(self) -> bool:
        """It is right with no discount, and wrong on the same steps with one."""
        steps = [step.but(r=0) for step in (GRID, DOCK, DOCK.but(entry=9))]
        return all(self.rights([step.but(gamma=1) for step in steps])) and not any(self.rights(steps))


def _level(step: Step, value: float) -> Step:
    return step.but(row=dict.fromkeys(step.row or (), value))


def _reorderings(count: int) -> Iterator[list[int]]:
    """The table stays first."""
    for here, there in permutations(range(1, count), 2):
        order = list(range(count))
        if here < there:
            order[here], order[there] = there, here
            yield order
        if abs(here - there) > 1:
            order = list(range(count))
            order.insert(there, order.pop(here))
            yield order
