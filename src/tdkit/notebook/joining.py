"""Makes whole again the cells that an editor cut in two."""

import re
import textwrap
from dataclasses import replace

from tdkit.notebook.document import Cell
from tdkit.notebook.statements import parse_cell

_MAX_PARTS, _MAX_JOINED_CHARACTERS = 3, 10_000
_DEFINES = re.compile(r"(?m)^(?:def |class |\w+ *=)")
_INDENTED = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]+[^\s#]")


def rejoined(cells: list[Cell]) -> list[Cell]:
    waiting, whole = list(cells), []
    while waiting:
        cell = waiting.pop(0)
        while found := _with_its_rest(cell, waiting[: 2 * _MAX_PARTS]):
            cell, parts = found
            for part in parts:
                waiting.remove(part)
        whole.append(cell)
    return whole


def _with_its_rest(cell: Cell, following: list[Cell]) -> tuple[Cell, list[Cell]] | None:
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
            if _belong_together(cell, parts[0], text):
                return replace(cell, source=text), parts[:count]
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


def _belong_together(first: Cell, second: Cell, text: str) -> bool:
    before, after, together = (parse_cell(source) for source in (first.source, second.source, text))
    if before.broken or after.broken:
        return True
    if not before.statements or not together.statements:
        return False
    used = {name for statement in after.statements for name in statement.uses}
    outer = {name for statement in together.statements for name in statement.uses | statement.binds}
    # The rest of a function reads its variables. A trial call pasted with an indent names the function.
    return bool(used - outer) and not used & before.statements[-1].binds
