"""A reference answer as a notebook cell, and the names that the reference gives a test."""

import ast
import copy
import re
from functools import cache
from itertools import pairwise
from pathlib import Path
from types import ModuleType

from tdkit.course import Assignment
from tdkit.course.modules import activate, import_from
from tdkit.course.names import bound_names, changed_names, used_names
from tdkit.sandbox.changes import close_figures

_CELL = re.compile(r"(?m)^# %% *(?:answer:(\w+))?.*\n")


def sections(assignment: Assignment) -> dict[str, str]:
    """The code below each line `# %% answer:ID` of the solution, which is a whole cell's answer."""
    text = assignment.solution.read_text(encoding="utf-8-sig") if assignment.solution.is_file() else ""
    _, *parts = _CELL.split(text)
    return {name: code.strip() for name, code in zip(parts[::2], parts[1::2], strict=True) if name}


def is_whole_cell(name: str, section: str | None) -> bool:
    """Its section defines nothing of that name, so its tests look at whatever they like."""
    return section is not None and name not in bound_names(ast.parse(section))


def reference_notebook(assignment: Assignment, question: str) -> ModuleType | None:
    """The solution's module; for a whole cell, as it is at the end of that cell."""
    if not is_whole_cell(question, sections(assignment).get(question)):
        return import_from(assignment, assignment.solution)
    activate(assignment.course)
    return _run_as_far_as(
        question, assignment.solution.read_text("utf-8-sig"), str(assignment.solution), Path.cwd()
    )


@cache
def _run_as_far_as(question: str, text: str, filename: str, folder: Path) -> ModuleType:
    """Once for each folder, since it may write files there."""
    module = ModuleType("solution")
    starts = [(0, None), *((found.start(), found[1]) for found in _CELL.finditer(text)), (len(text), None)]
    for (start, name), (end, _) in pairwise(starts):
        exec(compile("\n" * text.count("\n", 0, start) + text[start:end], filename, "exec"), vars(module))
        close_figures()
        if name == question:
            break
    return module


def reference_source(assignment: Assignment, question: str) -> str:
    """The answer, a function without annotations, after whatever it needs of its module."""
    return _source_in(assignment.solution.read_text(encoding="utf-8-sig"), question, tuple(assignment.points))


@cache
def _source_in(text: str, question: str, questions: tuple[str, ...]) -> str:
    statements = ast.parse(text).body
    needed: dict[int, str] = {}
    wanted = [question]
    for name in wanted:
        for index, statement in enumerate(statements):
            if index not in needed and name in (*bound_names(statement), *changed_names(statement)):
                needed[index] = _without_annotations(statement, text.split("\n"))
                others = used_names(ast.parse(needed[index]).body[0]) - set(questions)
                wanted += sorted(others)
    return "\n\n\n".join(needed[index] for index in sorted(needed))


def _without_annotations(statement: ast.stmt, lines: list[str]) -> str:
    if isinstance(statement, ast.ClassDef) and not statement.decorator_list:
        return "\n".join(lines[statement.lineno - 1 : statement.end_lineno])
    if not isinstance(statement, ast.FunctionDef) or statement.body[0].lineno == statement.lineno:
        return ast.unparse(statement)
    header = copy.deepcopy(statement)
    header.returns, header.body = None, [ast.Pass()]
    for argument in ast.walk(header.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    # The body is copied as text, to keep its comments.
    start = statement.body[0].lineno - 1
    while lines[start - 1].lstrip().startswith("#"):
        start -= 1
    body = lines[start : statement.end_lineno]
    for node in ast.walk(statement):
        if isinstance(node, ast.AnnAssign) and node.value and node.value.lineno == node.lineno:
            line = body[node.lineno - 1 - start].encode()
            plain = line[: node.target.end_col_offset] + line[node.annotation.end_col_offset :]
            body[node.lineno - 1 - start] = plain.decode()
    return "\n".join([*ast.unparse(header).split("\n")[:-1], *body])
