"""Tries the reference in the sandbox, where a test can fail that passes under plain pytest."""

from collections.abc import Callable

from tdkit.blueprint import reference_source
from tdkit.grading.functions import score_function
from tdkit.grading.sitting import Sitting
from tdkit.grading.suite import Suite
from tdkit.notebook.assembly import build_program
from tdkit.notebook.choosing import Work
from tdkit.notebook.program import Program
from tdkit.notebook.provided import Provided
from tdkit.notebook.reading import Cell, Notebook
from tdkit.sandbox.server import Server

ServerFor = Callable[[Program], Server]


def fault_in_the_sandbox(provided: Provided, suite: Suite, server_for: ServerFor, name: str) -> str:
    """Why no answer to this question could earn full marks, if none could."""
    assignment = provided.blueprint.assignment
    sources = [reference_source(assignment, question) for question in provided.blueprint.code_questions]
    cells = [Cell(number, "code", source) for number, source in enumerate(sources, 1)]
    program = build_program(Notebook(cells, {}, ()), provided)
    sitting = Sitting(server_for(program), Work("", program, {}, {}, []), hurry=False)
    try:
        sitting.begin()
        # A reference that leans on other modules of solutions/ cannot be loaded there, which proves nothing.
        if sitting.errors or not sitting.read(name).is_function:
            return ""
        verdicts = score_function(
            suite, sitting, name, assignment.course.settings.limits.question_seconds
        ).verdicts
    finally:
        sitting.retire()
    if not verdicts.failed or "ModuleNotFoundError" in verdicts.raised:
        return ""
    cause = f"it {verdicts.stop}" if verdicts.stop else "only plain data and exceptions come back from there"
    return f"in the sandbox the reference itself fails {', '.join(sorted(verdicts.failed))}: {cause}"
