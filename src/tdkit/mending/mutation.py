"""Makes mutants of a function mechanically: each differs from it in one small way."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass

_OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Add, ast.Div),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.Pow: (ast.Mult,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Eq: (ast.NotEq, ast.LtE),
    ast.NotEq: (ast.Eq,),
    ast.Lt: (ast.GtE, ast.LtE),
    ast.LtE: (ast.Gt, ast.Lt),
    ast.Gt: (ast.LtE, ast.GtE),
    ast.GtE: (ast.Lt, ast.Gt),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
_CALLS = {"max": ("min", "sum"), "min": ("max",), "sum": ("max",), "reversed": ("list",)}


@dataclass(frozen=True)
class Mutant:
    change: str
    tree: ast.Module


def mutants(source: str) -> Iterator[Mutant]:
    """The tree is changed in place: each mutant is good only until the next is asked for."""
    tree = ast.parse(source)
    for function in functions_in(tree):
        variables = variables_of(function)
        for parent in list(ast.walk(function)):
            for field, value in ast.iter_fields(parent):
                for index, node in enumerate(value if isinstance(value, list) else [value]):
                    for other in variations(node, variables) if isinstance(node, ast.stmt | ast.expr) else ():
                        changed = (
                            [*value[:index], other, *value[index + 1 :]] if isinstance(value, list) else other
                        )
                        setattr(parent, field, changed)
                        ast.fix_missing_locations(tree)
                        where = f", giving `{_brief(parent)}`" if isinstance(node, ast.Constant) else ""
                        yield Mutant(
                            f"line {node.lineno}: `{_brief(node)}` to `{_brief(other)}`{where}", tree
                        )
                        setattr(parent, field, value)


def functions_in(tree: ast.Module) -> list[ast.FunctionDef]:
    """With the methods of its classes."""
    nodes = (part for node in tree.body for part in (node.body if isinstance(node, ast.ClassDef) else [node]))
    return [node for node in nodes if isinstance(node, ast.FunctionDef)]


def variables_of(function: ast.FunctionDef) -> list[str]:
    assigned = [
        node.id
        for node in ast.walk(function)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    ]
    return list(dict.fromkeys([argument.arg for argument in function.args.args] + assigned))


def variations(node: ast.stmt | ast.expr, variables: list[str]) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(op=operator) | ast.BoolOp(op=operator) | ast.AugAssign(op=operator):
            yield from (_with(node, op=other()) for other in _OPERATORS.get(type(operator), ()))
        case ast.Compare(ops=[comparison]):
            yield from (_with(node, ops=[other()]) for other in _OPERATORS.get(type(comparison), ()))
        case ast.If(test=test) | ast.IfExp(test=test) | ast.While(test=test):
            tests = (ast.UnaryOp(ast.Not(), test), ast.Constant(True), ast.Constant(False))
            yield from (_with(node, test=other) for other in tests)
        case ast.Constant(value=bool(flag)):
            yield ast.Constant(not flag)
        case ast.Constant(value=int(number) | float(number)):
            yield from (ast.Constant(number + 1), ast.Constant(number - 1))
        case ast.Name(id=name, ctx=ast.Load()):
            # Its neighbours in the signature are the likeliest to be confused with it.
            at = variables.index(name) if name in variables else None
            others = _CALLS.get(name, ()) if at is None else variables[max(at - 2, 0) : at + 3]
            yield from (_with(node, id=other) for other in others if other != name)
    match node:
        case ast.BinOp(left=left, right=right):
            yield from (left, right)
        case ast.BoolOp(values=values):
            yield from values
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.AugAssign(target=target, value=value):
            yield from (ast.Assign([target], value), ast.Pass())
        case ast.Assign() | ast.Break() | ast.Continue() | ast.Expr(value=ast.Call()):
            yield ast.Pass()


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _brief(node: ast.AST) -> str:
    return ast.unparse(node).partition("\n")[0][:70]
