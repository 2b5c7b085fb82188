"""Questions that are answered by a whole cell, whose tests see the notebook as it is at that point."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from tdkit.course.materials import Question
from tdkit.grading.execution import Execution
from tdkit.grading.missing_answers import (
    MAX_EXCERPT_CHARACTERS,
    MAX_EXCERPTS,
    check_errors,
    site_of,
    syntax_error,
)
from tdkit.notebook.document import Notebook
from tdkit.notebook.program import Program
from tdkit.notebook.provided import Provided
from tdkit.results import Diagnosis, Excerpt, QuestionResult


@dataclass(frozen=True)
class CellAnswer:
    program: Program
    """What ran, as far as the end of the answer."""
    cells: range
    """Its own cell and those that the student added below it. Every cell, if its own cannot be found."""
    is_untouched: bool

    @property
    def is_blank(self) -> bool:
        return self.is_untouched and not any(each.origin == "student" for each in self.program.statements)


def find_cell_answer(question: Question, notebook: Notebook, provided: Provided, ran: Program) -> CellAnswer:
    stub, cells = question.cell, notebook.cells
    own = [cell for cell in cells if {cell.id, cell.grade_id} & {stub.id, question.id}]
    checks = [cell for cell in cells if f'grader.check("{question.id}")' in cell.source]
    first, last = 1, len(cells)
    if own:
        later = {cell.id for cell in provided.materials.cells if cell.number > stub.number}
        ours = (
            cell.number
            for cell in cells[own[-1].number :]
            if {cell.id, cell.grade_id} & later or provided.prose_behind(cell) or cell in checks
        )
        first, last = own[0].number, next(ours, last + 1) - 1
    elif checks:
        last = checks[0].number
    program = replace(ran, statements=[each for each in ran.statements if each.cell <= last])
    code = "".join(cell.source for cell in cells[first - 1 : last] if cell.kind == "code")
    return CellAnswer(program, range(first, last + 1), code.split() == stub.source.split())


def describe_cell_answer(
    answer: CellAnswer, names: Collection[str], execution: Execution, mark: QuestionResult, *, is_right: bool
) -> None:
    """Adds the code behind the names that the tests read and, if marks were lost, what went wrong in it."""
    program = answer.program
    needed = program.needed_for(names)
    suspects = [each for each in program.statements if each.cell in answer.cells or each in needed]
    mark.code = [
        Excerpt(each.cell, each.statement.line, each.statement.text[:MAX_EXCERPT_CHARACTERS])
        for each in suspects
        if each.origin == "student" and each.cell in answer.cells
    ][-MAX_EXCERPTS:]
    if is_right:
        return
    if answer.is_untouched and not mark.score:
        mark.answered = False
        mark.notes.append("No answer was found: its cell is still as it was handed out.")
        return
    errors = [error for each in suspects if (error := execution.errors.get(each))]
    check_errors(mark.id, errors)
    mark.notes += [f"{each.where} {execution.stops[each]}." for each in suspects if each in execution.stops]
    if broken := [(cell, lines) for cell, lines in program.broken if cell in answer.cells]:
        mark.diagnosis = syntax_error(program, *broken[0])
    elif errors:
        mark.diagnosis = Diagnosis(error=site_of(errors[-1], program))
