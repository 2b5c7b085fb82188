"""Proves that no stub or test has been left out of the marking."""

from tdkit.course.materials import Materials
from tdkit.grading.suite import Suite
from tdkit.notebook.statements import parse_cell
from tdkit.verify.proof import Proof


def prove_parts_fit(materials: Materials, suite: Suite) -> Proof:
    proof = Proof("stubs have points, and tests that the reference passes")
    for cell in materials.cells:
        statements = parse_cell(cell.source).statements if cell.kind == "code" and not cell.section else []
        stubs = [name for statement in statements if statement.kind == "blank" for name in statement.binds]
        for name in dict.fromkeys([*cell.answers, *stubs, *cell.tagged("written:")]):
            listed = name in materials.assignment.settings.points
            fault = suite.faults[name].reason if name in suite.faults else ""
            proof.record(name, fault if listed else "course.toml gives it no points")
    for test in suite.idle:
        proof.record(test, "it takes no question as a fixture, so it marks nothing")
    return proof
