"""Where each name that a test cell reads comes from."""

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from tdkit.course.names import bound_names, changed_names
from tdkit.importing.parts import Cell, Part, Test, statements_of, text_behind

INSIDERS = re.compile(
    r"(?m)^(import inspect|from inspect import [\w, ]+|from unittest.mock import patch"
    r"|import matplotlib.pyplot as plt|from matplotlib import pyplot as plt)$"
)
"""Imports that work only in the process where the answer is."""
_SCOPES = (ast.FunctionDef, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_EVALUATED_FIRST = ("value", "iter", "generators", "context_expr", "args")


@dataclass(eq=False)
class Statement:
    part: Part
    node: ast.stmt

    @cached_property
    def binds(self) -> set[str]:
        return set(bound_names(self.node))

    @cached_property
    def sets(self) -> set[str]:
        return self.binds | changed_names(self.node)

    @cached_property
    def reads(self) -> list[str]:
        return free_names([self.node])

    @property
    def text(self) -> str:
        return text_behind(self.node, self.part.code)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_students(self) -> bool:
        return isinstance(self.part, Cell) and self.part.solution is not None


@dataclass
class Needs:
    """What a test must be given."""

    names: list[str] = field(default_factory=list)
    """From the student's notebook."""
    imports: list[str] = field(default_factory=list)
    copied: list[Statement] = field(default_factory=list)
    """From earlier tests; and provided functions, which a student could otherwise change."""


def statements_in(parts: Sequence[Part]) -> list[Statement]:
    return [Statement(part, node) for part in parts for node in statements_of(part.code)]


def needs_of(code: str, earlier: list[Statement]) -> Needs:
    needs = Needs()
    nodes = ast.walk(ast.Module(statements_of(code), []))
    deleted = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Del)}
    wanted = [(name, len(earlier)) for name in free_names(statements_of(code))]
    for name, before in wanted:
        found = [at for at in range(before) if name in earlier[at].binds]
        if not found:
            stars = [each.text for each in earlier if "*" in each.binds and name not in vars(builtins)]
            needs.imports += stars
            continue
        source = earlier[found[-1]]
        is_an_insider = INSIDERS.fullmatch(source.text) and f"@{name}" not in code
        if (name in deleted or is_an_insider) and isinstance(source.part, Cell):
            needs.names.append(name)
        elif isinstance(source.node, ast.Import | ast.ImportFrom):
            needs.imports.append(_import_of(name, source.node))
        elif isinstance(source.part, Test) or (
            isinstance(source.node, ast.FunctionDef) and not source.is_students
        ):
            for at, each in enumerate(earlier[:before]):
                is_step = at > found[-1] and isinstance(each.part, Test) and name in each.sets
                if (each is source or is_step) and each not in needs.copied:
                    needs.copied.append(each)
                    is_called_later = isinstance(each.node, ast.FunctionDef)
                    wanted += [(read, len(earlier) if is_called_later else at) for read in each.reads]
        elif name not in needs.names:
            needs.names.append(name)
    needs.copied.sort(key=earlier.index)
    return needs


def behind(names: list[str], statements: list[Statement]) -> set[str]:
    """These, and the globals that the notebook's definitions of them read. Not what is imported."""
    found = list(names)
    for name in found:
        for each in statements:
            if name in each.binds and isinstance(each.node, ast.FunctionDef | ast.ClassDef):
                found += [read for read in each.reads if read not in found]
    return set(found).difference(*(each.binds for each in statements if each.is_import))


def is_written(file: str, statements: list[Statement]) -> bool:
    """Whether students are to make this file."""
    name = re.escape(file)
    writing = re.compile(rf"""(to_|save|write)\w*\(\s*["']{name}["']|open\(["']{name}["'], *["']w""")
    return any(each.is_students and writing.search(each.text) for each in statements)


def _import_of(name: str, node: ast.Import | ast.ImportFrom) -> str:
    aliases = [alias for alias in node.names if name in bound_names(alias)]
    return ast.unparse(
        ast.Import(aliases) if isinstance(node, ast.Import) else ast.ImportFrom(node.module, aliases, 0)
    )


def free_names(nodes: Sequence[ast.AST]) -> list[str]:
    """Those that are read before they are bound."""
    bound: set[str] = set()
    return list(dict.fromkeys(name for node in nodes for name in _free(node, bound)))


def _free(node: ast.AST, bound: set[str]) -> Iterator[str]:
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name) and node.target.id not in bound:
        yield node.target.id
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store):
        yield from [] if node.id in bound else [node.id]
    elif isinstance(node, ast.Name | ast.alias | ast.FunctionDef | ast.ClassDef):
        bound.update(bound_names(node))
    elif isinstance(node, ast.arg | ast.ExceptHandler):
        bound.add((node.arg if isinstance(node, ast.arg) else node.name) or "")
    inner = set(bound) if isinstance(node, _SCOPES) else bound
    for _, value in sorted(ast.iter_fields(node), key=lambda pair: pair[0] not in _EVALUATED_FIRST):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST):
                yield from _free(child, inner)
