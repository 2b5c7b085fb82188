"""A counter-example for a class, or a function that gives an object: a few calls that a test made of it."""

import copy
import hashlib
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from types import SimpleNamespace
from typing import Any

from tdkit.authoring import Raised
from tdkit.course.materials import Materials
from tdkit.diagnosis.steps import Made, Step, as_data, changed_copies, replay, shortest_failure
from tdkit.grading.suite import Criterion, Suite, TestFault
from tdkit.results import Diagnosis
from tdkit.sandbox.calls import Remote, is_plain
from tdkit.sandbox.operations import describe, operation
from tdkit.sandbox.remote import RemoteFunction
from tdkit.sandbox.stand_ins import StandIn, stand_in

_MAX_STEPS, _MAX_TESTS = 60, 12


class Sequences:
    def __init__(self, materials: Materials, suite: Suite, name: str) -> None:
        self._suite = suite
        self._name = name
        self._reference = materials.reference(name)
        self._is_function = name in materials.function_questions
        self._visible = cache(lambda: [steps for each in suite.visible[name] for steps in self._record(each)])
        self._hidden = cache(self._like_the_hidden)

    def diagnose(self, function: RemoteFunction, lost: Collection[str]) -> tuple[Diagnosis, Raised | None]:
        if not callable(self._reference):
            return Diagnosis(), None
        theirs = function if self._is_function else getattr(function.notebook, self._name)
        for steps in [*(steps for each in sorted(lost) for steps in self._hidden(each)), *self._visible()]:
            if told := shortest_failure(self._name, steps, self._reference, theirs):
                function.errors.clear()
                replay(told.steps, theirs)
                behaviour = hashlib.sha256(repr(told.example).encode()).hexdigest()[:12]
                error = function.errors[-1] if told.raises and function.errors else None
                return Diagnosis(examples=[told.example], behaviour=behaviour), error
        return Diagnosis(), None

    def _like_the_hidden(self, lost: str) -> list[list[Step]]:
        (criterion,) = (each for each in self._suite.hidden[self._name] if each.id == lost)
        with self._suite.under_a_public_seed():
            recorded = self._record(criterion)
        return [other for steps in recorded for other in changed_copies(steps, self._reference)]

    def _record(self, criterion: Criterion) -> list[list[Step]]:
        recorded = []
        for test in criterion.tests[:_MAX_TESTS]:
            recorder = _Recorder(self._name, self._reference)
            with suppress(TestFault), self._suite.trying(self._name, recorder):
                self._suite.failure(Criterion("", "", tests=[test]), set())
            recorded.append(recorder.steps)
        return recorded


class _Recorder(Remote):
    """Gives a test stand-ins for the reference's objects, and notes what it does with them."""

    def __init__(self, name: str, reference: Any) -> None:
        self.steps: list[Step] = []
        self._objects = [reference]
        self._is_whole = True
        self._root = stand_in(self, "", 0, *describe(reference))
        self.notebook = SimpleNamespace(**{name: self._root})

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.operate("", "call", self._root, *args, **kwargs)

    def run(self, cases: Any, times: int | None) -> Any:
        raise TypeError("calls made in a batch are not recorded")

    def permits(self, label: str, operation: str) -> bool:
        return True

    def operate(self, label: str, name: str, /, *args: Any, **kwargs: Any) -> Any:
        given = [Made(arg._tdkit[1]) if isinstance(arg, StandIn) else arg for arg in args]
        step = Step(name, given, kwargs, len(self._objects))
        self._objects.append(None)
        if step.can_be_told:
            self._is_whole &= len(self.steps) < _MAX_STEPS and is_plain(step.values)
            self.steps += [copy.deepcopy(step)] if self._is_whole else []
        real = [self._objects[arg.number] if isinstance(arg, Made) else arg for arg in given]
        result = self._objects[step.number] = operation(name)(*real, **kwargs)
        if name == "plain" or (
            is_plain(as_data(result)) and not (name == "call" and isinstance(real[0], type))
        ):
            return result
        return stand_in(self, label, step.number, *describe(result))
