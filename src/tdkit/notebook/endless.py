"""Has each `while` loop report its turns, so that the child can tell when one has come round in a circle."""

import ast
from typing import Any

from tdkit.sandbox.protocol import TURNS


def reporting_turns(statement: ast.stmt) -> ast.stmt:
    """The statement is changed in place."""
    changed: ast.stmt = _Reporting().visit(statement)
    return changed


class _Reporting(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> Any:
        return node if isinstance(node, ast.expr) else super().visit(node)

    def visit_While(self, node: ast.While) -> ast.stmt:
        """`while x` becomes `turn = TURNS(its names); while turn() and x`."""
        parts = list(ast.walk(node))
        self.generic_visit(node)
        if any(isinstance(part, ast.Yield | ast.YieldFrom | ast.Await) for part in parts):
            return node
        turn = f"{TURNS}_{node.lineno}"
        watch = ast.Call(ast.Name(TURNS, ast.Load()), [ast.Constant(names) for names in _names(parts)], [])
        start = ast.Assign([ast.Name(turn, ast.Store())], watch)
        node.test = ast.BoolOp(ast.And(), [ast.Call(ast.Name(turn, ast.Load()), [], []), node.test])
        block = ast.If(ast.Constant(True), [start, node], [])
        for new in (start, node.test, block.test):
            ast.fix_missing_locations(ast.copy_location(new, node))
        return ast.copy_location(block, node)


def _names(parts: list[ast.AST]) -> tuple[str, str]:
    """Those that are used, and those that are added to or taken from."""
    changes = (part for part in parts if isinstance(part, ast.AugAssign))
    totals = {change.target for change in changes if isinstance(change.op, ast.Add | ast.Sub)}
    names = {part for part in parts if isinstance(part, ast.Name)}
    used, added_to = (
        " ".join(sorted({each.id for each in some})) for some in (names - totals, names & totals)
    )
    return used, added_to
