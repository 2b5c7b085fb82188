"""Says when an answer goes wrong, if one fact parts the probes that it fails from all the others."""

from collections.abc import Sequence

from tdkit.authoring import Probe


def when_it_fails(probes: Sequence[Probe], failed: Sequence[int]) -> str:
    if len(failed) == len(probes):
        return "It goes wrong on every case that we tried."
    for fact in probes[failed[0]].facts:
        parts_them = [index for index, probe in enumerate(probes) if fact in probe.facts] == list(failed)
        # One case would fit any fact of its own by coincidence.
        if parts_them and (len(failed) > 1 or fact.endswith(" is empty")):
            return f"In the cases that we tried, it goes wrong only when {fact}."
    return ""
