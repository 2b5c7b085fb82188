"""Climbs a ladder with an answer that no variant reproduces, and names what that proves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from autograder.hw2_convergence.catalogues import ladders, shared, updates
from autograder.hw2_convergence.catalogues.base import Case, FunctionCatalogue, Seen, case
from autograder.hw2_convergence.catalogues.ladders import Rung
from tdkit.authoring import Function, Mistake, close, is_number

_TELLING_ERRORS = (*ladders.BY_ERROR, "ValueError", "ZeroDivisionError")
"""The others, such as NameError, have general names that say more."""
_NEAR = 0.01


@dataclass(eq=False, kw_only=True)
class DeducingCatalogue(FunctionCatalogue):
    ladder: Sequence[Rung]
    rereads: Mapping[str, str] = field(default_factory=dict)
    """For mistakes shared with another function: this function's section, in place of that one's."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.mistakes = {self._at_home(mistake): ways for mistake, ways in self.mistakes.items()}
        self.ladder = [rung._replace(mistake=self._at_home(rung.mistake)) for rung in self.ladder]

    def _at_home(self, mistake: Mistake) -> Mistake:
        return replace(mistake, section=self.rereads.get(mistake.section, mistake.section))

    @cached_property
    def _cases(self) -> list[Case]:
        return [case(rung.inputs, "", watched=True) for rung in self.ladder]

    @cached_property
    def _expected(self) -> list[Seen]:
        return self.observe(self.build(), self._cases)

    def deduce(self, function: Function) -> list[Mistake]:
        cases = [self.probes[0], *self._cases]
        first_time = self.observe(function, cases)
        again = self.observe(function, cases)
        if first_time != again:
            return self._beside_kept_counts(first_time[1:], again[1:])
        climb = first_time[1:]
        changed = [shared.CHANGES_INPUT] if any(s.side_effect.startswith("changes") for s in climb) else []
        if self._only_imprecise(function, climb):
            return [shared.ROUNDS, *changed]
        return self._first_flaw(climb) + changed

    def _first_flaw(self, climb: list[Seen]) -> list[Mistake]:
        for height, (rung, seen, right) in enumerate(zip(self.ladder, climb, self._expected, strict=False)):
            if seen.raised:
                return self._from_error(seen.raised, rung if height else None)
            if flaw := self._flaw(rung, seen.value, right.value, first=not height):
                return [flaw]
        return []

    def _beside_kept_counts(self, climb: list[Seen], again: list[Seen]) -> list[Mistake]:
        """Counts that outlive a call do not show with a constant step, so those rungs can still be read."""
        unsteady = [height for height, seen in enumerate(climb) if seen != again[height]]
        if [self.ladder[height].mistake.id for height in unsteady] != [ladders.COUNT.id]:
            return []
        return [shared.KEEPS_STATE, *self._first_flaw(climb[: unsteady[0]])]

    def _only_imprecise(self, function: Function, climb: list[Seen]) -> bool:
        digits = [probe for probe in self.probes if isinstance(probe, Case) and probe.look == "digits"]
        if not all(
            close(seen.value, right.value, _NEAR) for seen, right in zip(climb, self._expected, strict=True)
        ):
            return False
        return all(seen.verdict == "nearly" for seen in self.observe(function, digits))

    def _from_error(self, raised: tuple[str, str], rung: Rung | None) -> list[Mistake]:
        kind, cause = raised
        if kind not in _TELLING_ERRORS or cause == "call":
            return []
        if rung:
            return [rung.mistake]
        if cause == "unpack":
            return [shared.UNPACKS_WRONGLY]
        return [ladders.BY_ERROR[kind]] if kind in ladders.BY_ERROR else []

    def _flaw(self, rung: Rung, got: Any, right: Any, first: bool) -> Mistake | None:
        if self.in_place and isinstance(got, list):
            return updates.RETURNS_COPY
        if self.in_place:
            before = rung.inputs[0]
            if got.keys() != right.keys() or any(
                not close(got[s], v) for s, v in right.items() if v == before[s]
            ):
                return ladders.OTHER_ENTRIES if first else rung.mistake
        if not _same_form(got, right):
            return ladders.WRONG_FORM if first else rung.mistake
        if rung.entry:
            got, right = got[rung.entry], right[rung.entry]
        return None if close(got, right, 1e-4) else rung.mistake


def _same_form(got: Any, right: Any) -> bool:
    if isinstance(right, dict):
        return (
            isinstance(got, dict)
            and got.keys() == right.keys()
            and all(_same_form(got[k], right[k]) for k in right)
        )
    if isinstance(right, list):
        return isinstance(got, list) and len(got) == len(right) and all(map(_same_form, got, right))
    return is_number(got) or got in ("nan", "inf", "-inf")
