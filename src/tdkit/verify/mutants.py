"""Proves that the hidden tests catch every mutant of the reference that behaves differently."""

import signal
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from tdkit.authoring import Function
from tdkit.course.materials import Materials
from tdkit.course.reference import reference_source
from tdkit.grading.catalogues import Diagnosers
from tdkit.grading.scoring import run_hidden_tests
from tdkit.grading.suite import Suite, TestFault
from tdkit.mending.mutation import mutants
from tdkit.sandbox.calls import Stopped
from tdkit.verify.proof import Proof

_SECONDS_TO_HANG = 1.0


def prove_mutants(materials: Materials, suite: Suite, diagnosers: Diagnosers) -> Proof:
    proof = Proof("mutants of the reference are caught, or equivalent")
    for name in materials.code_questions:
        diagnoser = diagnosers.best(name)
        for mutant in mutants(reference_source(materials.assignment, name)):
            names = dict(vars(materials.solutions))
            subject, problem = f"{name}, {mutant.change}", ""
            with _patience():
                exec(compile(mutant.tree, "<mutant>", "exec"), names)
                if _survives(suite, name, names[name]):
                    problem = "it behaves differently, yet passes the hidden tests"
                    if not diagnoser.catalogue.probes:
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
