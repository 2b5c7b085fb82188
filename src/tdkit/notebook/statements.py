"""Cuts a cell into top-level statements, so that an error costs only what depended on it."""

import __future__

import ast
import hashlib
import marshal
import re
import warnings
from dataclasses import dataclass, field
from functools import lru_cache

from tdkit.course.names import bound_names, imported_modules, used_names
from tdkit.notebook.magics import unwrap_cell
from tdkit.notebook.repairs import Broken, Reading


@dataclass(frozen=True, slots=True)
class Statement:
    line: int
    text: str
    code: bytes
    binds: frozenset[str]
    changes: frozenset[str]
    """Names whose items or attributes it sets, or that it deletes."""
    uses: frozenset[str]
    imports: frozenset[str]
    kind: str
    """One of import, definition, blank (it only says that an answer is unwritten), call and other."""
    receiver: str = ""
    """For a call, the name that it starts from: `grader` in `grader.check("q")`."""


@dataclass(frozen=True)
class ParsedCell:
    filename: str
    statements: list[Statement] = field(default_factory=list)
    broken: list[Broken] = field(default_factory=list)
    shell_lines: list[int] = field(default_factory=list)


def parse_cell(source: str) -> ParsedCell:
    """Most cells are the same for the whole class, so the short ones are remembered."""
    return _remembered(source) if len(source) < 20_000 or "_tdkit" in source else _parse(source)


def _parse(source: str) -> ParsedCell:
    cell = ParsedCell(f"<cell {hashlib.sha256(source.encode()).hexdigest()[:12]}>")
    python, is_shell = unwrap_cell(source)
    if is_shell:
        cell.shell_lines.append(1)
    shown = source.split("\n")
    with warnings.catch_warnings(action="ignore"):
        reading = Reading(_dedented(python)).read()
        cell.broken.extend(reading.broken)
        cell.shell_lines.extend(reading.shell_lines)
        for node in reading.nodes:
            first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
            text = "\n".join(shown[first - 1 : node.end_lineno])
            try:
                cell.statements.extend(_describe(part, first, text, cell.filename) for part in _split(node))
            except SyntaxError as error:
                cell.broken.append(Broken(first, text, error.lineno or first, error.msg))
            except (RecursionError, MemoryError, ValueError):
                cell.broken.append(Broken(first, text, first, "too complex to compile"))
    return cell


def _dedented(source: str) -> list[str]:
    """Without the indent of its first line of code, as IPython runs it."""
    first = re.search(r"(?m)^([ \t]*)[^\s#]", source)
    return [line.removeprefix(first[1] if first else "") for line in source.split("\n")]


_remembered = lru_cache(maxsize=512)(_parse)


def _split(node: ast.stmt) -> list[ast.stmt]:
    """`import torch, math` gives `math` even where there is no torch."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
    return [] if isinstance(node, ast.Pass) else [node]


def _describe(node: ast.stmt, line: int, text: str, filename: str) -> Statement:
    # Annotations are left unevaluated: one that names something missing should cost nothing.
    flags = __future__.annotations.compiler_flag
    code = marshal.dumps(compile(ast.Module([node], []), filename, "exec", flags, dont_inherit=True))
    kind = _kind(node)
    return Statement(
        line,
        text,
        code,
        frozenset(bound_names(node)),
        frozenset(() if kind in ("definition", "blank", "import") else _changed_names(node)),
        frozenset(used_names(node)),
        frozenset(imported_modules(node) if "import" in text else ()),
        kind,
        _root(node.value) if isinstance(node, ast.Expr) and kind == "call" else "",
    )


def _kind(node: ast.stmt) -> str:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return "import"
    if isinstance(node, ast.FunctionDef):
        body = node.body[1:] if ast.get_docstring(node, clean=False) is not None else node.body
        unwritten = (
            len(body) == 1 and isinstance(body[0], ast.Raise) and _root(body[0].exc) == "NotImplementedError"
        )
        return "blank" if unwritten else "definition"
    if isinstance(node, ast.ClassDef):
        return "definition"
    if isinstance(node, ast.Assign):
        values = (isinstance(node.value, ast.Dict) and node.value.values) or [node.value]
        if all(isinstance(value, ast.Constant) and value.value is Ellipsis for value in values):
            return "blank"
    return "call" if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) else "other"


def _changed_names(node: ast.stmt) -> set[str]:
    targets = (part for part in ast.walk(node) if isinstance(part, ast.Attribute | ast.Subscript | ast.Name))
    return {
        _root(target)
        for target in targets
        if isinstance(target.ctx, ast.Del)
        or (isinstance(target.ctx, ast.Store) and not isinstance(target, ast.Name))
    }


def _root(node: ast.expr | None) -> str:
    while isinstance(node, ast.Call | ast.Attribute | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
