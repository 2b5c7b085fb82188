"""Finds the code in a notebook whose cells were split or had their type changed."""

import re
from collections.abc import Collection
from dataclasses import replace

from tdkit.notebook.provided import Provided
from tdkit.notebook.reading import Cell, Notebook
from tdkit.notebook.statements import parse_cell

MAX_CELL_CHARACTERS = 300_000
MAX_CODE_CHARACTERS = 2_000_000
_FENCED = re.compile(r"(?ms)^```\w*[ \t]*\n(.*?)^```")
_CONTINUES = re.compile(r"(?:[ \t]*(?:#.*)?\n)*(?:[ \t]+[^\s#]|[)\]}]|(?:else|elif|except|finally)\b)")


def code_cells(notebook: Notebook) -> tuple[list[Cell], list[Cell]]:
    """The cells to run, each split one joined again; and those that are too long to read."""
    cells: list[Cell] = []
    too_long: list[Cell] = []
    room = MAX_CODE_CHARACTERS
    for cell in notebook.cells:
        if cell.kind != "code" or not cell.source.strip():
            continue
        if len(cell.source) > min(room, MAX_CELL_CHARACTERS):
            too_long.append(cell)
            continue
        room -= len(cell.source)
        if cells and (whole := _joined(cells[-1], cell)):
            cells[-1] = whole
        else:
            cells.append(cell)
    return cells, too_long


def _joined(first: Cell, second: Cell) -> Cell | None:
    """One cell, if the second holds the rest of a statement that the first begins."""
    if not _CONTINUES.match(second.source) or len(first.source) > 20_000:
        return None
    whole = replace(first, source=first.source.rstrip("\n") + "\n" + second.source)
    before, after, together = parse_cell(first.source), parse_cell(second.source), parse_cell(whole.source)
    if before.broken or after.broken:
        # The statement may go on into a third cell, so being broken still is no reason to part them.
        return whole if before.broken or not together.broken else None
    if together.broken or not before.statements:
        return None
    same_question = bool(first.grade_id) and first.grade_id == second.grade_id
    names = {name for statement in after.statements for name in statement.uses}
    takes_locals = bool(
        names - set().union(*(statement.uses | statement.binds for statement in together.statements))
    )
    return whole if same_question or takes_locals else None


def answers_in_text(notebook: Notebook, provided: Provided, wanted: Collection[str]) -> dict[str, Cell]:
    """For each of these questions, the last text cell that seems to hold its answer, as code."""
    found: dict[str, Cell] = {}
    texts = [cell for cell in notebook.cells if cell.kind != "code" and not provided.prose_behind(cell)]
    for name in wanted:
        is_function = provided.blueprint.questions[name].answer is None
        answer = re.compile(rf"\bdef +{name} *\(" if is_function else rf"(?m)^[ \t]*{name} *=")
        for cell in texts:
            if answer.search(source := cell.source[:20_000]):
                found[name] = replace(cell, source="\n".join(_FENCED.findall(source)) or source)
    return found
