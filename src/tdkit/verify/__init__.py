"""Proves an assignment's grader: right answers pass, wrong ones are caught and named, nothing leaks."""

from tdkit.course import Assignment
from tdkit.course.loading import load_materials
from tdkit.grading.catalogues import Diagnosers
from tdkit.grading.suite import Suite, with_suite
from tdkit.handout import build_handout
from tdkit.verify.catalogues import prove_catalogues
from tdkit.verify.mutants import prove_mutants
from tdkit.verify.notebooks import prove_handout, prove_notebooks
from tdkit.verify.parts import prove_parts_fit
from tdkit.verify.proof import Proof
from tdkit.verify.variants import prove_variants

__all__ = ["Proof", "verify"]


def verify(assignment: Assignment) -> list[Proof]:
    materials = load_materials(assignment)
    handout = build_handout(materials, hints=False)

    def prove_all(suite: Suite) -> list[Proof]:
        parts = prove_parts_fit(materials, suite)
        # With a test that the reference fails, every wrong answer would seem to be caught.
        if suite.faults:
            return [parts, prove_handout(materials)]
        diagnosers = Diagnosers(materials, suite)

        def in_this_process() -> list[Proof]:
            catalogues = prove_catalogues(materials, suite, diagnosers)
            mutants = prove_mutants(materials, diagnosers)
            return [*prove_variants(materials), *catalogues, mutants, prove_handout(materials)]

        return [parts, *prove_notebooks(materials, handout, in_this_process)]

    return with_suite(materials, prove_all)
