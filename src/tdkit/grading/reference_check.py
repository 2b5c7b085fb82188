"""Tries the reference in the sandbox, where a test can fail that passes under plain pytest."""

from collections.abc import Callable

from tdkit.course.materials import Materials, SourceCell
from tdkit.course.reference import reference_source
from tdkit.grading.execution import Execution
from tdkit.grading.functions import try_function
from tdkit.grading.suite import Suite
from tdkit.notebook.document import Cell, Notebook
from tdkit.notebook.program import Program
from tdkit.notebook.provided import Provided
from tdkit.notebook.readings import Readings
from tdkit.results import BrokenTest
from tdkit.sandbox.server import Server

ServerFor = Callable[[Program], Server]


def fault_in_the_sandbox(
    provided: Provided, suite: Suite, server_for: ServerFor, name: str
) -> BrokenTest | None:
    """Why no answer to this question could earn full marks, if none could. Sets what the suite permits."""
    materials = provided.materials
    question = materials.questions[name]
    cells = [
        Cell(cell.number, "code", _solved(materials, cell))
        for cell in materials.cells
        if cell.kind == "code" and (question.form != "cell" or cell.number <= question.cell.number)
    ]
    readings = Readings(Notebook(cells, {}, ()), provided)
    execution = Execution(server_for(readings.first), readings, materials.data, hurry=False)
    suite.permitted[name] = None
    try:
        execution.begin()
        # A reference that leans on other files of solutions/ cannot be loaded there, which proves nothing.
        if not materials.sections and any(each.origin == "student" for each in execution.errors):
            return None
        seconds = materials.assignment.course.settings.limits.question_seconds
        verdicts = try_function(suite, execution, name, seconds, None).verdicts
    finally:
        execution.retire()
    if any(error.kind == "ModuleNotFoundError" and error.sites for error in verdicts.errors):
        return None
    suite.permitted[name] = verdicts.asked
    if not verdicts.failed:
        return None
    raised = verdicts.raised | {error.kind for error in execution.errors.values()}
    advice = ""
    if stop := next(iter(execution.stops.values()), verdicts.stop):
        advice = f". Its code {stop}: see [limits] in course.toml"
    elif raised & {"PermissionError", "FileNotFoundError"}:
        advice = ". An answer can read only the files that the handout carries"
    first = next(criterion.id for criterion in suite.hidden[name] if criterion.id in verdicts.failed)
    return BrokenTest(first, f"in the sandbox the reference itself fails {verdicts.reason}{advice}")


def _solved(materials: Materials, cell: SourceCell) -> str:
    if cell.section in materials.sections:
        return materials.sections[cell.section]
    names = [name for name in cell.answers if name in materials.code_questions]
    return "\n".join([reference_source(materials.assignment, name) for name in names]) or cell.source
