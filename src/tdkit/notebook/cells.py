"""The code cells of a notebook, with any that an editor cut in two made whole again."""

import re
import textwrap
from dataclasses import replace

from tdkit.course.materials import Materials
from tdkit.notebook.reading import Cell, Notebook
from tdkit.notebook.statements import parse_cell

MAX_CELL_CHARACTERS = 300_000
MAX_CODE_CHARACTERS = 2_000_000
_MAX_PARTS, _MAX_JOINED_CHARACTERS = 3, 10_000
_DEFINES = re.compile(r"(?m)^(?:def |class |\w+ *=)")
_INDENTED = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]+[^\s#]")


def code_cells(notebook: Notebook, materials: Materials) -> tuple[list[Cell], list[Cell]]:
    """The cells to run, and those that are too long to read."""
    written = [question for question in materials.questions.values() if question.info.kind == "written"]
    prose_ids = {name for question in written for name in (question.id, question.cell.id)}
    waiting: list[Cell] = []
    too_long: list[Cell] = []
    room = MAX_CODE_CHARACTERS
    for cell in notebook.cells:
        if cell.id in prose_ids or cell.grade_id in prose_ids or not cell.source.strip():
            continue
        if cell.kind != "code" and cell.grade_id not in materials.questions:
            continue
        if len(cell.source) > min(room, MAX_CELL_CHARACTERS):
            too_long.append(cell)
        else:
            room -= len(cell.source)
            waiting.append(cell)
    cells = _rejoined(waiting)
    # An answer's own cell still counts after its type was changed, if it is plainly code.
    return [cell for cell in cells if cell.kind == "code" or not parse_cell(cell.source).broken], too_long


def _rejoined(waiting: list[Cell]) -> list[Cell]:
    cells: list[Cell] = []
    while waiting:
        cell = waiting.pop(0)
        while found := _with_its_rest(cell, waiting[: 2 * _MAX_PARTS], cells):
            cell, parts = found
            for part in parts:
                waiting.remove(part)
        cells.append(cell)
    return cells


def _with_its_rest(cell: Cell, following: list[Cell], earlier: list[Cell]) -> tuple[Cell, list[Cell]] | None:
    """The cell joined to those that finish a statement which it begins, and those cells."""
    if len(cell.source) > _MAX_JOINED_CHARACTERS:
        return None
    twins = [other for other in following if cell.grade_id and other.grade_id == cell.grade_id]
    parts = [part for part in (twins or following)[:_MAX_PARTS] if len(part.source) <= _MAX_JOINED_CHARACTERS]
    # Only a definition is worth the search, which parses several ways of joining the parts.
    if not parts or not (twins or (_DEFINES.search(cell.source) and _may_be_cut(cell, parts[0]))):
        return None
    unfinished = [cell.source]
    for count, part in enumerate(parts, 1):
        texts = [joined for text in unfinished for joined in _joinings(text, part.source, bool(twins))]
        readable = [text for text in texts if not parse_cell(text).broken]
        for text in readable:
            if _belong_together(cell, parts[0], text, earlier):
                return replace(cell, source=text, kind="code"), parts[:count]
        unfinished = [] if readable else texts[:2]
    return None


def _may_be_cut(first: Cell, second: Cell) -> bool:
    ends_in_an_indent = first.source.rstrip(" \t").endswith("\n") and first.source[-1] != "\n"
    halves = (parse_cell(first.source), parse_cell(second.source))
    return ends_in_an_indent or bool(_INDENTED.match(second.source)) or any(half.broken for half in halves)


def _joinings(first: str, second: str, same_cell: bool) -> list[str]:
    """An editor drops the line end at a cut. The indent there may stay on either side, or be dropped too."""
    between_lines, within_a_line = f"{first}\n{second}", first + second
    last_line = first.rpartition("\n")[2]
    if not same_cell:
        return [within_a_line, between_lines] if last_line.isspace() else [between_lines]
    indent = last_line.removesuffix(last_line.lstrip())
    indented = [f"{first}\n{indent}{second}", f"{first}\n{textwrap.indent(second, indent)}"]
    return [within_a_line, between_lines] if first[-1] in " \t" else [between_lines, *indented, within_a_line]


def _belong_together(first: Cell, second: Cell, text: str, earlier: list[Cell]) -> bool:
    before, after, together = (parse_cell(source) for source in (first.source, second.source, text))
    if before.broken or after.broken:
        return True
    if not before.statements or not together.statements:
        return False
    used = {name for statement in after.statements for name in statement.uses}
    known = {name for cell in earlier for s in parse_cell(cell.source).statements for name in s.binds}
    outer = {name for statement in together.statements for name in statement.uses | statement.binds} | known
    # The rest of a function reads its variables. A trial call pasted with an indent names the function.
    return bool(used - outer) and not used & before.statements[-1].binds
