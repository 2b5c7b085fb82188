"""Tries the reference in the sandbox, where a test can fail that passes under plain pytest."""

from collections.abc import Callable

from tdkit.course.reference import reference_source
from tdkit.grading.execution import Execution
from tdkit.grading.functions import try_function
from tdkit.grading.suite import Suite
from tdkit.notebook.document import Cell, Notebook
from tdkit.notebook.program import Program
from tdkit.notebook.provided import Provided
from tdkit.notebook.readings import Readings
from tdkit.sandbox.server import Server

ServerFor = Callable[[Program], Server]


def fault_in_the_sandbox(provided: Provided, suite: Suite, server_for: ServerFor, name: str) -> str:
    """Why no answer to this question could earn full marks, if none could."""
    assignment = provided.materials.assignment
    sources = [reference_source(assignment, question) for question in provided.materials.code_questions]
    cells = [Cell(number, "code", source) for number, source in enumerate(sources, 1)]
    readings = Readings(Notebook(cells, {}, ()), provided)
    execution = Execution(server_for(readings.first), readings, {}, hurry=False)
    try:
        execution.begin()
        # A reference that leans on other modules of solutions/ cannot be loaded there, which proves nothing.
        if execution.errors or not execution.read(name).is_function:
            return ""
        seconds = assignment.course.settings.limits.question_seconds
        verdicts = try_function(suite, execution, name, seconds, None).verdicts
    finally:
        execution.retire()
    if not verdicts.failed or "ModuleNotFoundError" in verdicts.raised:
        return ""
    cause = f"it {verdicts.stop}" if verdicts.stop else "only plain data and exceptions come back from there"
    return f"in the sandbox the reference itself fails {', '.join(sorted(verdicts.failed))}: {cause}"
