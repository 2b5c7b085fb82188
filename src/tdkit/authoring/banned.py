"""Finds banned names in the code that an answer uses. Standard library only: the handout has a copy."""

import ast
from collections.abc import Collection, Iterable


def banned_in(statements: Iterable[ast.stmt], answers: Iterable[str], banned: Collection[str]) -> list[str]:
    """Those that these answers use, themselves or through the notebook's other statements."""
    setters: dict[str, list[ast.stmt]] = {}
    for statement in statements:
        for name in _set_by(statement):
            is_anew = isinstance(statement, ast.FunctionDef | ast.ClassDef) or (
                isinstance(statement, ast.Assign) and name not in _read_by(statement)
            )
            setters[name] = [statement] if is_anew else [*setters.get(name, ()), statement]
    found: set[str] = set()
    waiting = list(answers)
    own = {name for name, (*_, last) in setters.items() if isinstance(last, ast.FunctionDef)}
    for name in waiting:
        for statement in setters.pop(name, ()):
            nodes = list(ast.walk(statement))
            waiting += (read := _read_by(statement))
            found |= (read - own) | {node.attr for node in nodes if isinstance(node, ast.Attribute)}
            for node in nodes:
                if isinstance(node, ast.Import | ast.ImportFrom):
                    taken = [each.name for each in node.names if node is not statement or _as(each) == name]
                    found.update(".".join([getattr(node, "module", "") or "", *taken]).split("."))
    return sorted(found.intersection(banned))


def _as(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _set_by(statement: ast.stmt) -> set[str]:
    """With the objects that it may alter, as `names.sort()` does."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    found = set()
    for node in ast.walk(statement):
        part: ast.AST = (
            node.value if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) else node
        )
        if isinstance(node, ast.alias):
            found.add(_as(node))
        elif isinstance(getattr(node, "ctx", None), ast.Store) or (
            part is not node and isinstance(getattr(part, "func", None), ast.Attribute)
        ):
            while isinstance(part, ast.Call | ast.Attribute | ast.Subscript):
                part = part.func if isinstance(part, ast.Call) else part.value
            found.add(getattr(part, "id", ""))
    return found


def _read_by(statement: ast.stmt) -> set[str]:
    """A function's own variable named `max` is not the built-in."""
    nodes = list(ast.walk(statement))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    read = {node.id for node in names if isinstance(node.ctx, ast.Load)}
    if not isinstance(statement, ast.FunctionDef):
        return read
    own = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    defaults = {getattr(node, "id", "") for node in ast.walk(statement.args)}
    return read - (own - defaults)
