"""Explains an answer that never came to exist, or that needs something which grading lacks."""

import re
import sys

from tdkit.authoring import Raised
from tdkit.diagnosis.common import SYNTAX_ERROR, mistakes_behind
from tdkit.grading.execution import Execution
from tdkit.notebook.program import Program
from tdkit.notebook.statements import Statement
from tdkit.results import Diagnosis, ErrorSite, Excerpt, QuestionResult

_MAX_EXCERPTS, _MAX_EXCERPT_CHARACTERS = 20, 10_000
_COURSE_FILES = re.compile(r"\b(solutions|autograder|tdkit|gradebook|submitted|proc)\b|\.git\b|course\.toml")
_NEWER_SYNTAX = re.compile(r"""\b[rR]?[fF][rR]?["'].*\{|^\s*(type \w+ *=|def \w+\[)""")


class NeedsAttention(Exception):
    """Why this question can have no mark until a person has looked."""


def excerpts(program: Program, name: str) -> list[Excerpt]:
    """The answer that counts, and the student's helpers that it uses."""
    binders = program.binders(name)
    replaced = set(binders[:-1]) if binders and name not in binders[-1].statement.uses else set()
    pieces = {
        (placed.cell, placed.statement.line): placed.statement.text
        for placed in program.needed_for([name], through_effects=False)
        if placed.cell
        and placed not in replaced
        and not (placed.provided and placed.statement.kind == "import")
    }
    if not binders and (found := program.broken_answer(name)):
        pieces[found[0], found[1].line] = found[1].text
    shown = sorted(pieces.items())[-_MAX_EXCERPTS:]
    return [Excerpt(cell, line, text[:_MAX_EXCERPT_CHARACTERS]) for (cell, line), text in shown]


def site_of(error: Raised, program: Program) -> ErrorSite:
    cell, line = error.sites[-1] if error.sites else (0, 0)
    return ErrorSite(error.kind[:40], error.message[:300], cell, line, program.line(cell, line))


def check_nothing_lacking(
    execution: Execution, name: str, error: Raised | None = None, *, misses_a_name: bool = False
) -> None:
    """An answer that fails for want of a package or a file may well be right."""
    program = execution.program
    needed = program.needed_for([name])
    suspects = [placed for placed in needed if "*" not in placed.statement.binds]
    if misses_a_name:
        suspects += [placed for placed in execution.errors if _defines_unseen_names(placed.statement)]
        for used in (used for placed in needed for used in placed.statement.uses if used in program.doubts):
            raise NeedsAttention(program.doubts[used])
    for found in filter(None, [error, *map(execution.errors.get, suspects)]):
        if not _COURSE_FILES.search(found.subject or found.message) and (lack := _what_it_lacks(found)):
            raise NeedsAttention(f"{name} {lack}.")


def _defines_unseen_names(statement: Statement) -> bool:
    return "*" in statement.binds or bool({"exec", "get_ipython"} & statement.uses)


def _what_it_lacks(error: Raised) -> str:
    subject, message = error.subject[:200], error.message[:200].rstrip(".")
    if error.kind == "ModuleNotFoundError":
        return f"needs the package {subject}, which is not installed for grading"
    if error.kind == "ImportError":
        return f"needs something that grading's Python or packages lack: {message}"
    if error.kind == "FileNotFoundError" or re.search(r"^File .* not found", message):
        return f"needs a file that was not handed in: {subject or message}"
    if error.kind == "OSError" and "Read-only" in message:
        return f"writes the file {subject}, which this sandbox cannot allow"
    return ""


def explain_absence(execution: Execution, result: QuestionResult, *, is_function: bool) -> None:
    """Fills in the result of a question whose name the notebook did not define."""
    name, program = result.id, execution.program
    check_nothing_lacking(execution, name, misses_a_name=is_function or bool(program.binders(name)))
    if name in program.doubts:
        raise NeedsAttention(program.doubts[name])
    result.score = 0.0
    for placed in reversed(program.binders(name)):
        if stop := execution.stops.get(placed):
            result.notes.append(f"{placed.where}, which sets {name}, {stop}.")
            result.diagnosis = Diagnosis(mistakes_behind(stop))
            return
        if error := execution.errors.get(placed):
            result.notes.append(f"{placed.where}, which sets {name}, raised an error.")
            result.diagnosis = Diagnosis(mistakes_behind(error), error=site_of(error, program))
            return
    if found := program.broken_answer(name):
        cell, broken = found
        line = program.line(cell, broken.error_line)
        if (
            sys.version_info < (3, 12)
            and _NEWER_SYNTAX.search(line)
            and (program.python or (3, 12)) >= (3, 12)
        ):
            raise NeedsAttention(f"{name} (cell {cell}) may use syntax that needs a newer Python than 3.11.")
        site = ErrorSite("SyntaxError", broken.message[:300], cell, broken.error_line, line)
        result.diagnosis = Diagnosis([SYNTAX_ERROR], error=site, behaviour=SYNTAX_ERROR.id)
        return
    result.answered = False
    result.notes.append(f"No answer was found: {name} is missing, or is still as it was handed out.")
