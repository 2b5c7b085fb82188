"""Finds the answers that fail only because they call another answer of the student's that is wrong."""

from collections.abc import Mapping
from contextlib import suppress

from tdkit.course.materials import Materials
from tdkit.course.reference import reference_source
from tdkit.grading.execution import Execution
from tdkit.grading.functions import try_function
from tdkit.grading.suite import Suite, TestFault
from tdkit.notebook.program import Program
from tdkit.results import QuestionResult


def trace_inherited(
    materials: Materials, suite: Suite, execution: Execution, marks: Mapping[str, QuestionResult]
) -> None:
    """The child that this leaves behind has seen the reference, so no mark may come from it."""
    wrong = {name: mark.diagnosis for name, mark in marks.items() if mark.criteria and mark.diagnosis}
    answers = [name for name in wrong if materials.questions[name].form != "cell"]
    seconds = materials.assignment.course.settings.limits.question_seconds

    def passes_with_the_reference_for(roots: list[str], name: str) -> bool:
        source = "\n".join(reference_source(materials.assignment, root) for root in roots)
        with suppress(TestFault):
            return not try_function(suite, execution, name, seconds, None, source, to_beat=1).verdicts.failed
        return False

    for name, found in wrong.items():
        called = _called_by(name, execution.program) - {name}
        roots = [other for other in answers if other in called and not wrong[other].inherited_from]
        if roots and passes_with_the_reference_for(roots, name):
            named = {mistake.id for root in roots for mistake in wrong[root].mistakes}
            found.inherited_from = roots[0]
            found.mistakes = [mistake for mistake in found.mistakes if mistake.id in named]
        else:
            marks[name].notes += [
                f"This calls your {root}, which also lost marks. Fix that one first." for root in roots
            ]


def _called_by(name: str, program: Program) -> set[str]:
    statements = (each.statement for each in program.needed_for([name], through_effects=False))
    functions = (each for each in statements if each.kind == "definition" or "lambda" in each.text)
    return {used for function in functions for used in function.uses}
