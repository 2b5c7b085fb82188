"""The catalogue of a class, or of a function that gives an object. A case is a few of a test's calls."""

import copy
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from tdkit.authoring import CounterExample, Function, Mistake, Outcome, Parts, Probe, close, run_all
from tdkit.authoring.values import brief
from tdkit.diagnosis import symptoms
from tdkit.diagnosis.behaviour import Behaviour, Case, DerivedCatalogue, raising
from tdkit.diagnosis.inputs import imports_in
from tdkit.diagnosis.steps import as_lines, changed_copies, may_be_shown, without
from tdkit.diagnosis.variants import Variants
from tdkit.diagnosis.working import leading_to, trace
from tdkit.sandbox.scripts import AN_OBJECT, Step, Steps

# Loose enough for PyTorch's 32-bit floats.
_TOLERANCE = 1e-5
_REPEATS, _MAX_CASES, _MAX_CHARACTERS = 4, 60, 1000


class SequenceCatalogue(DerivedCatalogue):
    """A behaviour's `result` has what each step raised and gave. Its `args` say if none was changed."""

    def __init__(
        self, variants: Variants, visible: Iterable[list[Step]], hidden: Iterable[list[Step]]
    ) -> None:
        self._variants = variants
        self._working = lru_cache(maxsize=512)(self._worked)
        like_hidden = (self._like(steps) for steps in hidden)
        found = [*(steps for copies in like_hidden for steps in copies), *map(self._settled, visible)]
        cases = [self._case(steps) for steps in sorted(filter(None, found), key=self._untidiness)]
        step = len(cases) // _MAX_CASES + 1
        super().__init__(variants.build, variants.ways, cases[::step], wider_probes=lambda: cases)

    def view(self, probe: Any, outcome: Outcome) -> Behaviour:
        seen = raising(outcome) if outcome.error else Behaviour()
        seen.result = outcome.args[1]
        seen.args = {0: outcome.result} if probe.keeps_arguments and not outcome.error else {}
        return seen

    def same(self, seen: Behaviour, other: Behaviour) -> bool:
        return (seen.raised, seen.message, seen.args) == (other.raised, other.message, other.args) and (
            close(seen.result, other.result, _TOLERANCE, equal_nan=True)
        )

    def smaller(self, probe: Any) -> list[Probe]:
        """Cut short, and then with one step left out."""
        steps = _steps_of(probe)
        near = [steps[:end] for end, step in enumerate(steps[:-1], 1) if step.is_judged or step.values]
        near += [without(steps, step) for step in steps[:-1]]
        cases = [replace(probe, args=(Steps(less), [])) for less in near if less and may_be_shown(less)]
        rights = self.observe(self._variants.reference, cases)
        return [case for case, right in zip(cases, rights, strict=True) if not right.raised]

    def deduce(self, function: Function) -> list[Mistake]:
        views = self.observe(function, self.probes)
        return [symptoms.CHANGES_INPUT] if any(view.args == {0: False} for view in views) else []

    def explain(self, probe: Any, seen: Behaviour, right: Behaviour, parts: Parts | None) -> CounterExample:
        yours = [*seen.result, [seen.raised, None]] if isinstance(seen.result, list) else []
        alike = [close(a, b, _TOLERANCE, equal_nan=True) for a, b in zip(yours, right.result, strict=False)]
        at = None if all(alike) else alike.index(False)
        steps = _steps_of(probe)[: None if at is None else at + 1]
        *before, last = lines = as_lines(self._variants.question, steps)
        calls = "; ".join(before)
        calls = "the calls under 'Try it'" if len(calls) > _MAX_CHARACTERS else f"`{calls}`"
        given = f"{calls} and then `{last}`" if before else f"`{last}`"
        code = "\n".join([*imports_in(lines), *before, f"print({last})" if steps[-1].is_judged else last])
        if at is None:
            return CounterExample(
                given, "changes a value that it was passed", "leave it as it was", call=code
            )
        working = self._working(probe, at, self._variants.source({}))
        theirs = self._working(probe, at, self._variants.source(parts)) if parts and not seen.raised else ()
        deeds = _deed(yours[at], "s"), _deed(right.result[at], "") if steps[-1].is_judged else "raise nothing"
        return CounterExample(given, *deeds, working, theirs if theirs != working else (), code)

    def _worked(self, case: Case, end: int, source: str | None) -> tuple[str, ...]:
        """Of the last call up to that step. It shows the state that the earlier ones left."""
        steps = _steps_of(case)[: end + 1]
        variants, last = self._variants, steps[-1]
        start = max((at for at, step in enumerate(steps) if step.operation == "call"), default=0)
        before, whole = (
            trace(source or "", variants.globals, variants.question, [Steps(some), []])
            for some in map(copy.deepcopy, (steps[:start], steps))
        )
        name = f"self.{last.args[1]}" if last.operation == "getattr" else ""
        return leading_to(whole[len(before) :], name, ()) if last.is_judged else ()

    def _untidiness(self, steps: list[Step]) -> tuple[bool, int]:
        text = "".join(as_lines("", steps))
        return bool(re.search(r"\de|\d{5}", text)), len(text)

    def _like(self, hidden: list[Step]) -> Iterator[list[Step]]:
        """The first changed copy on which the reference raises just where it did."""
        raised = [kind for kind, _ in self._played(hidden).args[1]]
        for steps in changed_copies(hidden):
            if [kind for kind, _ in self._played(steps).args[1]] == raised and may_be_shown(steps):
                yield self._settled(steps)
                return

    def _settled(self, steps: list[Step]) -> list[Step]:
        """As far as the reference does nothing at random, each with what is expected of it."""
        first, *others = (self._played(steps).args[1] for _ in range(_REPEATS))
        settled = []
        for step, seen, *again in zip(steps, first, *others, strict=True):
            if not all(close(other, seen, equal_nan=True) for other in again):
                break
            is_judged = bool(seen[0]) or not (seen[1] is None or close(seen[1], AN_OBJECT))
            settled.append(replace(step, may_raise=bool(seen[0]), is_judged=is_judged))
        return settled

    def _case(self, steps: list[Step]) -> Case:
        return Case((Steps(steps), []), derived=True, keeps_arguments=self._played(steps).result)

    def _played(self, steps: list[Step]) -> Outcome:
        return run_all(self._variants.reference, [(Steps(steps), [])])[0]


def _steps_of(probe: Probe) -> list[Step]:
    steps: list[Step] = probe.arguments()[0].steps
    return steps


def _deed(seen: Sequence[Any], ending: str) -> str:
    raised, value = seen
    if raised:
        return f"raise{ending} {raised}"
    return f"give{ending} {AN_OBJECT if close(value, AN_OBJECT) else brief(value)}"
