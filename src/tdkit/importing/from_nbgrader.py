"""Reads an nbgrader source notebook."""

import ast
import re
from collections.abc import Iterator
from textwrap import indent
from typing import Any

from tdkit.course.materials import WRITE_HERE
from tdkit.importing.parts import (
    Cell,
    Essay,
    Part,
    Test,
    as_python,
    regions,
    shown_by,
    statements_of,
    text_of,
)

_SOLUTION, _HIDDEN, _SCHEME = map(regions, ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME"))
_STUB = "# YOUR CODE HERE\nraise NotImplementedError()\n"
_TASK = "# Answer here, and in any code or text cells that you add below."


def recognises(cells: list[dict[str, Any]]) -> bool:
    return any(_about(cell).get("solution") or _about(cell).get("grade") for cell in cells)


def read(cells: list[dict[str, Any]]) -> Iterator[Part]:
    for number, cell in enumerate(cells, 1):
        about, kind = _about(cell), cell["cell_type"]
        guide = "\n".join(found[3] for found in _SCHEME.finditer(text_of(cell))).strip()
        source = _SCHEME.sub("", text_of(cell))
        name, points = str(about.get("grade_id") or ""), float(about.get("points") or 0)
        is_answer = about.get("solution") or _SOLUTION.search(source)
        is_graded = about.get("grade") or about.get("task")
        solution = _SOLUTION.sub(r"\3", _HIDDEN.sub("", source)).strip("\n")
        essay = Essay(name, points, solution if is_answer else "", guide) if is_graded else None
        if kind == "code" and is_answer:
            stub = _HIDDEN.sub("", _SOLUTION.sub(_stub, source)) if _SOLUTION.search(source) else _STUB
            yield Cell(number, kind, stub.rstrip(), solution, name, essay)
            for found in _HIDDEN.finditer(source):
                yield Test(number, name, 0, found[3])
        elif kind == "code" and not about.get("task") and (is_graded or _HIDDEN.search(source)):
            test = Test(number, name, points, _HIDDEN.sub(r"\3", source), _HIDDEN.sub("", source))
            if "AUTOTEST" in source:
                test.problem = "nbgrader generates it from AUTOTEST lines"
            elif _ends_in_a_score(as_python(test.source), shown_by(cell)):
                test.problem = "it ends in a value, which nbgrader takes for partial credit"
            yield test
        else:
            # What stands around a solution in a text cell is a part of the question.
            text = _SOLUTION.sub("", source) if _SOLUTION.search(source) or not is_answer else ""
            if text.strip():
                yield Cell(number, kind, text, attachments=cell.get("attachments", {}))
            if is_answer:
                yield Cell(number, "markdown", WRITE_HERE, name=name, essay=essay)
            elif essay:
                # A task may be done in code alone, which a text answer would take for blank.
                yield Cell(number, "code", _TASK, name=name, essay=essay)


def _ends_in_a_score(code: str, shown: str) -> bool:
    """As a test that passes or fails, such a cell would give everyone full marks."""
    if shown:
        return shown.replace(".", "", 1).isdecimal()
    match statements := statements_of(code):
        case [*_, ast.Expr(ast.Call(ast.Name(called)))]:
            own = (node for node in statements if isinstance(node, ast.FunctionDef) and node.name == called)
            values = [last.value for node in own if isinstance(last := node.body[-1], ast.Return)]
        case [*_, ast.Expr(value)]:
            values = [value]
        case _:
            return False
    return any(isinstance(value, ast.Name | ast.BinOp | ast.IfExp) for value in values)


def _stub(region: re.Match[str]) -> str:
    return indent(_STUB, region[1])


def _about(cell: dict[str, Any]) -> dict[str, Any]:
    return cell.get("metadata", {}).get("nbgrader") or {}
