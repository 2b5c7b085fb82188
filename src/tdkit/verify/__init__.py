"""Proves an assignment's grader: right answers pass, wrong ones are caught and named, nothing leaks."""

from tdkit.blueprint import load_blueprint
from tdkit.course import Assignment
from tdkit.grading.suite import Suite, with_suite
from tdkit.handout import build_handout
from tdkit.verify.catalogues import prove_catalogues
from tdkit.verify.mutants import prove_mutants
from tdkit.verify.notebooks import prove_handout, prove_notebooks
from tdkit.verify.parts import prove_parts_fit
from tdkit.verify.proof import Proof

__all__ = ["Proof", "verify"]


def verify(assignment: Assignment) -> list[Proof]:
    blueprint = load_blueprint(assignment)
    handout = build_handout(blueprint)

    def prove_all(suite: Suite) -> list[Proof]:
        parts = prove_parts_fit(blueprint, suite)
        # With a test that the reference fails, every wrong answer would seem to be caught.
        if suite.faults:
            return [parts]
        notebooks = prove_notebooks(blueprint, handout)
        return [parts, *notebooks, *prove_catalogues(blueprint, suite), prove_mutants(blueprint, suite)]

    return [*with_suite(blueprint, prove_all), prove_handout(blueprint, handout)]
