"""Explains an answer that never came to exist, or that needs something which grading lacks."""

import platform
import re
from collections.abc import Iterable
from dataclasses import replace

from tdkit.authoring import Raised
from tdkit.diagnosis.common import SYNTAX_ERROR, mistakes_behind
from tdkit.grading.differences import difference_behind, may_be_newer_syntax
from tdkit.grading.execution import Execution
from tdkit.notebook.program import CellStatement, Program
from tdkit.notebook.repairs import Broken
from tdkit.results import Diagnosis, ErrorSite, Excerpt, QuestionResult

MAX_EXCERPTS, MAX_EXCERPT_CHARACTERS, _MAX_COMMENTS = 20, 10_000, 40
_LOADS_CODE = re.compile(r"\bexec\(|run_line_magic\(.run\b|import \*")


class NeedsAttention(Exception):
    """Why this question can have no mark until a person has looked."""


def excerpts(program: Program, name: str) -> list[Excerpt]:
    """The answer that counts, and the student's helpers that it uses."""
    binders = program.binders(name)
    replaced = set(binders[:-1]) if binders and name not in binders[-1].statement.uses else set()
    pieces = {
        (each.cell, each.statement.line): each.statement.text
        for each in program.needed_for([name], through_effects=False)
        if each not in replaced
        and each.origin != "stub"
        and not (each.origin == "example" and each.statement.kind == "import")
    }
    if not binders and (found := program.broken_answer(name)):
        pieces[found[0], found[1].line] = found[1].text
    shown = sorted(pieces.items())[-MAX_EXCERPTS:]
    return [Excerpt(cell, line, text[:MAX_EXCERPT_CHARACTERS]) for (cell, line), text in shown]


def comments_beside(code: list[Excerpt], program: Program) -> list[str]:
    cells = "\n".join(program.sources.get(cell, "") for cell in sorted({each.cell for each in code}))
    return re.findall(r"# *(.{1,300})", cells)[:_MAX_COMMENTS]


def site_of(error: Raised, program: Program) -> ErrorSite:
    cell, line = error.sites[-1] if error.sites else (0, 0)
    return ErrorSite(error.kind[:40], error.message[:300], cell, line, program.line(cell, line))


def syntax_error(program: Program, cell: int, broken: Broken) -> Diagnosis:
    line = program.line(cell, broken.error_line)
    site = ErrorSite("SyntaxError", broken.message[:300], cell, broken.error_line, line)
    return Diagnosis([SYNTAX_ERROR], error=site, behaviour=SYNTAX_ERROR.id)


def check_errors(name: str, errors: Iterable[Raised | None]) -> None:
    for error in filter(None, errors):
        if lack := difference_behind(error):
            raise NeedsAttention(f"{name} {lack}.")


def check_nothing_lacking(
    execution: Execution, name: str, error: Raised | None = None, *, misses_a_name: bool = False
) -> None:
    """An answer that fails for want of something that the student's own computer has may well be right."""
    check_errors(name, [error])
    fullest = execution.readings.second[-1]
    suspects: list[CellStatement] = []
    for program in (execution.program, fullest):
        known = [each for each in program.statements if not _may_define_anything(each)]
        suspects += replace(program, statements=known).needed_for([name])
    if misses_a_name:
        for used in (
            used for each in suspects for used in sorted(each.statement.uses & fullest.doubts.keys())
        ):
            raise NeedsAttention(fullest.doubts[used])
        suspects += [each for each in execution.errors if _LOADS_CODE.search(each.statement.python)]
    _blame_surroundings(execution, name, suspects, set())


def check_not_cut_short(execution: Execution, name: str) -> None:
    """A value may be an old one here only because our surroundings ended the cell that gives the new one."""
    waiting = execution.readings.second[-2].needed_for([name], through_effects=False)
    unread = {each.cell for each in waiting}
    for each in waiting:
        if (failed := execution.skipped.get(each)) and failed not in waiting:
            waiting += [failed, *execution.program.needed_for(failed.statement.uses, through_effects=False)]
    _blame_surroundings(execution, name, waiting, unread)


def _blame_surroundings(
    execution: Execution, name: str, suspects: list[CellStatement], cells: set[int]
) -> None:
    """Looks at what these statements raised, and at lines that we cannot read: theirs, or in these cells."""
    check_errors(name, map(execution.errors.get, suspects))
    program = execution.readings.second[-1]
    names = {name, *(used for each in suspects for used in each.statement.uses)}
    for cell, broken in program.broken:
        line = program.line(cell, broken.error_line)
        if (cell in cells or broken.binds & names) and may_be_newer_syntax(line, program.python):
            ours = platform.python_version()
            raise NeedsAttention(
                f"{name} (cell {cell}) may use syntax that needs a newer Python than {ours}."
            )


def _may_define_anything(each: CellStatement) -> bool:
    return "*" in each.statement.binds or each.statement.is_opaque


def explain_absence(execution: Execution, result: QuestionResult, *, is_function: bool) -> None:
    """Fills in the result of a question whose name no reading of the notebook defined."""
    name, program = result.id, execution.readings.second[-1]
    binders = program.binders(name)
    check_nothing_lacking(execution, name, misses_a_name=is_function or bool(binders))
    if name in program.doubts:
        raise NeedsAttention(program.doubts[name])
    result.score = 0.0
    for each in program.needed_for([name], through_effects=False):
        if stop := execution.stops.get(each):
            result.notes.append(f"{each.where}, which {name} depends on, {stop}.")
            result.diagnosis = Diagnosis(mistakes_behind(stop))
            return
    for each in reversed(binders):
        if error := execution.errors.get(each):
            result.notes.append(f"{each.where}, which sets {name}, raised an error.")
            result.diagnosis = Diagnosis(mistakes_behind(error), error=site_of(error, program))
            return
    if found := program.broken_answer(name):
        result.diagnosis = syntax_error(program, *found)
        return
    result.answered = False
    result.notes.append(f"No answer was found: {name} is missing, or is still as it was handed out.")
