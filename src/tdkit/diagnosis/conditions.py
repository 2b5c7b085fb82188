"""Says when an answer goes wrong, from what its failed probes have in common."""

from collections.abc import Sequence
from itertools import combinations

from tdkit.authoring import Probe


def when_it_fails(probes: Sequence[Probe], failed: Sequence[int]) -> str:
    if len(failed) == len(probes):
        return "It goes wrong on every case that we tried."
    shared = sorted(set.intersection(*(set(probes[index].facts) for index in failed)))
    conditions = [facts for size in (1, 2) for facts in combinations(shared, size)]

    def reach(facts: tuple[str, ...]) -> int:
        return sum(all(fact in probe.facts for fact in facts) for probe in probes)

    # Two facts can fit by coincidence, so a second must halve the cases to be worth saying.
    narrowest = min(conditions, key=lambda facts: reach(facts) * len(facts), default=())
    if reach(narrowest) == len(probes):
        return f"It goes wrong on {len(failed)} of the {len(probes)} cases that we tried."
    return f"In the cases that we tried, it goes wrong only when {' and '.join(narrowest)}."
