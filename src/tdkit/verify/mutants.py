"""Proves that the hidden tests catch every mutant of the reference that behaves differently."""

import copy
import inspect
import signal
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from tdkit.authoring import Catalogue, Function, Probe
from tdkit.course.materials import Materials
from tdkit.course.reference import reference_source
from tdkit.diagnosis import Diagnoser
from tdkit.grading.scoring import run_hidden_tests
from tdkit.grading.suite import Suite, TestFault
from tdkit.sandbox.calls import Stopped, is_handle
from tdkit.verify.mutation import mutants
from tdkit.verify.proof import Proof

_SECONDS_TO_HANG = 1.0
_MAX_RECORDED_CALLS = 200


def prove_mutants(materials: Materials, suite: Suite) -> Proof:
    proof = Proof("mutants of the reference are caught, or equivalent")
    for name in materials.code_questions:
        reference = materials.reference(name)
        catalogue = materials.catalogues.get(name) or _from_the_tests(suite, name, reference)
        diagnoser = Diagnoser(catalogue, reference)
        for mutant in mutants(reference_source(materials.assignment, name)):
            names = dict(vars(materials.solutions))
            subject, problem = f"{name}, {mutant.change}", ""
            with _patience():
                exec(compile(mutant.tree, "<mutant>", "exec"), names)
                if _survives(suite, name, names[name]):
                    problem = "it behaves differently, yet passes the hidden tests"
                    if not catalogue.probes:
                        problem = "it passes the hidden tests, and there is no probe to compare it on"
                    elif diagnoser.behaves_rightly(names[name]):
                        problem = ""
                        proof.remarks.append(f"equivalent on every probe: {subject}")
            proof.record(subject, problem)
    proof.detail = f"{len(proof.remarks)} equivalent"
    return proof


def _survives(suite: Suite, name: str, function: Function) -> bool:
    try:
        return not run_hidden_tests(suite, name, lambda: function).failed
    except TestFault as fault:
        # In this process a mutant's own NameError reaches the test as it is. Any other is the test's.
        if isinstance(fault.__cause__, NameError):
            return False
        raise


@contextmanager
def _patience() -> Iterator[None]:
    """Stops a mutant that never ends."""

    def stop(*_: object) -> None:
        raise Stopped("time", "does not finish")

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, _SECONDS_TO_HANG)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Stopped:
        pass
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def _from_the_tests(suite: Suite, name: str, reference: Function) -> Catalogue:
    """Probes for a question with no catalogue: what its tests pass in, and the same with other numbers."""
    calls: list[tuple[Any, ...]] = []

    def recording(*args: Any, **kwargs: Any) -> Any:
        if len(calls) < _MAX_RECORDED_CALLS:
            bound = inspect.signature(reference).bind(*args, **kwargs)
            bound.apply_defaults()
            calls.append(tuple(arg if is_handle(arg) else copy.deepcopy(arg) for arg in bound.args))
        return reference(*args, **kwargs)

    run_hidden_tests(suite, name, lambda: recording)
    probes = [Probe(args) for args in calls] + [Probe(tuple(map(_varied, args))) for args in calls]
    catalogue = Catalogue(lambda: reference, {}, probes)
    # Inputs that the reference refuses, or does not answer alike twice, say nothing about a mutant.
    views = zip(
        probes, catalogue.observe(reference, probes), catalogue.observe(reference, probes), strict=True
    )
    catalogue.probes = [
        probe for probe, one, other in views if not one["raised"] and catalogue.same(one, other)
    ]
    return catalogue


def _varied(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _varied(item) for key, item in value.items()}
    if type(value) is list and len(value) == 1 and type(value[0]) in (int, float):
        return [value[0] + 1, value[0] + 2]
    if type(value) in (list, tuple):
        return type(value)(map(_varied, value))
    is_floats = isinstance(value, np.ndarray) and value.dtype.kind == "f"
    return 0.7 * value if is_floats or isinstance(value, float) else value
