"""Changes that need nothing but the student's own code: the slips that anyone makes in any function."""

import ast
import builtins
import sys
from collections.abc import Iterator
from typing import Any

from tdkit.mending import code as advice
from tdkit.mending.code import Change, Code, blocks
from tdkit.mending.mutation import variables_of, variations
from tdkit.mending.outline import renamed

_COMPARISONS = {
    ast.Lt: ("<=", ">", ">="),
    ast.LtE: ("<", ">=", ">"),
    ast.Gt: (">=", "<", "<="),
    ast.GtE: (">", "<=", "<"),
    ast.Eq: ("<=", ">=", "!=", "in", ">"),
    ast.NotEq: ("==", "not in", "<"),
    ast.Is: ("==", "is not"),
    ast.IsNot: ("!=", "is"),
    ast.In: ("not in", "=="),
    ast.NotIn: ("in", "!="),
}
_METHODS = {"append": ("extend", "add"), "extend": ("append",), "keys": ("values",), "items": ("values",)}
_METHODS |= {"values": ("keys", "items"), "pop": ("remove",), "remove": ("pop", "append"), "add": ("append",)}
_ONE_OFF = ("{} + 1", "{} - 1")
_WRAPPERS = (
    "list({})",
    "{}.values()",
    "[{}]",
    "{}[::-1]",
    "range(len({}))",
    "enumerate({})",
    "{}[0]",
    "len({})",
)
_BINDS_TIGHTLY = (
    ast.Name,
    ast.Constant,
    ast.Call,
    ast.Subscript,
    ast.Attribute,
    ast.List,
    ast.Dict,
    ast.ListComp,
)


def of_expressions(code: Code) -> Iterator[Change]:
    """Operators, constants and parts too many or too few."""
    for parent, node in expressions_in(code.functions):
        for text, why in _other_expressions(node, parent):
            yield code.replacing(node, within(parent, text), why)


def of_names(code: Code) -> Iterator[Change]:
    for function in code.functions:
        variables = variables_of(function)
        for node in ast.walk(function):
            if isinstance(node, ast.For) and (name := ast.unparse(node.target)) in map(
                ast.unparse, function.args.args
            ):
                texts = tuple(renamed(text, {name: f"{name}_"}) for text in code.texts(node))
                yield Change(node.lineno - 1, node.end_lineno or 0, texts, advice.NAME)
            if isinstance(node, ast.Name) and node.id != "print":
                yield from (code.replacing(node, name, advice.NAME) for name in variables if name != node.id)


def of_statements(code: Code) -> Iterator[Change]:
    for function in code.functions:
        found = list(blocks(function))
        for holder, block in found:
            for index, statement in enumerate(block):
                yield from (code.replacing(statement, *other) for other in _other_statements(statement))
                if code.starts_a_line(statement):
                    yield from _indented_otherwise(code, holder, block, index)
                    yield deleting(code, statement, block)
        yield from _definitions(code, function)


def moves(code: Code) -> Iterator[list[Change]]:
    """A statement of one line, put somewhere else. The shortest moves come first."""
    found = []
    for function in code.functions:
        targets = places(code, function)
        for statement, holder_block in ((each, block) for _, block in blocks(function) for each in block):
            if code.starts_a_line(statement) and len(texts := code.texts(statement)) == 1:
                gone = deleting(code, statement, holder_block)._replace(advice=advice.MOVE)
                # What starts a sum or a collection is what is most often misplaced.
                weight = 1 if isinstance(statement, ast.AugAssign) or _sets_up(statement) else 4
                for line, indent in targets:
                    put = Change(line, line, (indent + texts[0].strip(),), advice.MOVE)
                    found.append((weight * abs(line + 0.5 - statement.lineno), [gone, put]))
    yield from (changes for _, changes in sorted(found))


def _sets_up(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assign) and len(list(ast.walk(statement.value))) <= 3


def places(code: Code, function: ast.FunctionDef) -> list[tuple[int, str]]:
    """Each line number at which a statement could be put, with its indent."""
    found = []
    for _, block in blocks(function):
        if code.starts_a_line(block[0]) and not code.texts(block[0])[0].lstrip().startswith("elif"):
            ends = [each.end_lineno or 0 for each in block if not isinstance(each, ast.Return | ast.Raise)]
            found += [(line, code.indent_of(block[0])) for line in (block[0].lineno - 1, *ends)]
    return found


def deleting(code: Code, statement: ast.stmt, block: list[ast.stmt]) -> Change:
    is_needed = len(block) == 1 and not code.texts(statement)[0].lstrip().startswith("elif")
    left = (code.indent_of(statement) + "pass",) if is_needed else ()
    return Change(statement.lineno - 1, statement.end_lineno or 0, left, advice.DELETE)


def within(parent: ast.AST, text: str) -> str:
    """In brackets wherever the expression around it might bind more tightly."""
    needs_none = (
        isinstance(parent, ast.stmt | ast.keyword | ast.Slice) or text.isidentifier() or text.isdigit()
    )
    return text if needs_none else f"({text})"


def operand(node: ast.expr) -> str:
    return ast.unparse(node) if isinstance(node, _BINDS_TIGHTLY) else f"({ast.unparse(node)})"


def expressions_in(functions: list[ast.FunctionDef]) -> Iterator[tuple[ast.AST, ast.expr]]:
    """Each that is read, after what holds it."""
    waiting: list[ast.AST] = list(functions)
    for parent in waiting:
        for node in ast.iter_child_nodes(parent):
            if not (isinstance(node, ast.JoinedStr | ast.arguments) or _is_idle(node)):
                waiting.append(node)
                if isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", None), ast.Store):
                    yield parent, node


def _is_idle(node: ast.AST) -> bool:
    """A docstring, or the message of an error."""
    return isinstance(node, ast.Raise) or (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    )


def _other_expressions(node: Any, parent: ast.AST) -> Iterator[tuple[str, str]]:
    match node:
        case ast.Compare(left=left, ops=ops, comparators=rights):
            sides, signs = [operand(side) for side in (left, *rights)], [_sign(op) for op in ops]
            for index, op in enumerate(ops):
                for sign in _COMPARISONS[type(op)]:
                    chain = zip([*signs[:index], sign, *signs[index + 1 :]], sides[1:], strict=True)
                    yield " ".join([sides[0], *map(" ".join, chain)]), advice.OPERATOR
            if all(isinstance(side, ast.Name | ast.Subscript) for side in (left, *rights)) and len(ops) == 1:
                yield from (
                    (f"{sides[0]}[{at}] {signs[0]} {sides[1]}[{at}]", advice.TOO_LITTLE) for at in (0, 1)
                )
        case ast.BinOp(left=left, op=ast.Sub() | ast.Div() | ast.Add() | ast.Pow() as op, right=right):
            yield ast.unparse(ast.BinOp(right, op, left)), advice.REWRITE
        case ast.BinOp(left=left, op=ast.BitXor(), right=right):
            yield ast.unparse(node).replace("^", "**"), advice.OPERATOR
        case ast.Subscript(value=ast.Attribute() as holder, slice=key):
            yield f"{operand(holder)}({ast.unparse(key)})", advice.OPERATOR
        case ast.Call(func=function, args=[], keywords=[_, *_]):
            yield f"{ast.unparse(function)}()", advice.TOO_MUCH
        case ast.Call(func=function, args=[first, *others]):
            yield ast.unparse(first), advice.TOO_MUCH
            if node.keywords or others:
                yield (
                    ast.unparse(ast.Call(function, node.args[: None if node.keywords else -1], [])),
                    advice.TOO_MUCH,
                )
            elif isinstance(function, ast.Name):
                yield f"{function.id}[{ast.unparse(first)}]", advice.OPERATOR
        case ast.Attribute(value=holder, attr=name):
            yield from ((f"{operand(holder)}.{other}", advice.NAME) for other in _METHODS.get(name, ()))
            if not (isinstance(parent, ast.Call) and parent.func is node):
                yield f"{ast.unparse(node)}()", advice.TOO_LITTLE
        case ast.Tuple(elts=items):
            yield ast.unparse(ast.List(items)), advice.REWRITE
    for other in () if isinstance(node, ast.Compare) else variations(node, []):
        is_part = any(other is child for child in ast.iter_child_nodes(node))
        why = {ast.Constant: advice.NUMBER, ast.Name: advice.NAME, ast.IfExp: advice.CONDITION}.get(
            type(node)
        )
        yield ast.unparse(other), advice.TOO_MUCH if is_part else why or advice.OPERATOR
    yield from _wrapped(node, parent)
    yield from ((ast.unparse(other), advice.BRACKETS) for other in _regrouped(node))


def _regrouped(node: ast.expr) -> Iterator[ast.expr]:
    match node:
        case ast.BinOp(left=ast.BinOp(left=a, op=first, right=b), op=second, right=c):
            yield ast.BinOp(a, first, ast.BinOp(b, second, c))
    match node:
        case ast.BinOp(left=a, op=first, right=ast.BinOp(left=b, op=second, right=c)):
            yield ast.BinOp(ast.BinOp(a, first, b), second, c)
        case ast.BinOp(left=ast.Call(func=function, args=[a], keywords=[]), op=op, right=b):
            yield ast.Call(function, [ast.BinOp(a, op, b)], [])
        case ast.Call(func=function, args=[ast.BinOp(left=a, op=op, right=b)], keywords=[]):
            yield ast.BinOp(ast.Call(function, [a], []), op, b)


def _wrapped(node: ast.expr, parent: ast.AST) -> Iterator[tuple[str, str]]:
    if isinstance(parent, ast.If | ast.While):
        yield f"not {operand(node)}", advice.CONDITION
    elif (
        isinstance(node, ast.Name | ast.Call | ast.Subscript | ast.BinOp)
        and getattr(parent, "func", None) is not node
    ):
        is_whole = isinstance(
            parent, ast.Return | ast.Assign | ast.AugAssign | ast.For | ast.Call | ast.comprehension
        )
        is_index = isinstance(parent, ast.Slice | ast.Compare) or getattr(parent, "slice", None) is node
        if is_index or (is_whole and not isinstance(parent, ast.For | ast.comprehension)):
            yield from ((form.format(operand(node)), advice.NUMBER) for form in _ONE_OFF)
        if is_whole and not isinstance(node, ast.BinOp):
            yield from ((form.format(operand(node)), advice.TOO_LITTLE) for form in _WRAPPERS)


def _sign(op: ast.cmpop) -> str:
    return ast.unparse(ast.Compare(ast.Name("a"), [op], [ast.Name("b")]))[2:-2]


def _other_statements(statement: ast.stmt) -> Iterator[tuple[str, str]]:
    match statement:
        case ast.AugAssign(target=target, value=value):
            changed = (other for other in variations(statement, []) if not isinstance(other, ast.Pass))
            yield from (
                (ast.unparse(ast.copy_location(other, statement)), advice.OPERATOR) for other in changed
            )
            yield f"{ast.unparse(target)}.append({ast.unparse(value)})", advice.REWRITE
        case ast.Assign(targets=[target], value=value):
            yield f"{ast.unparse(target)} += {ast.unparse(value)}", advice.OPERATOR
            if isinstance(target, ast.Subscript):
                so_far = f"{operand(target.value)}.get({ast.unparse(target.slice)}, 0)"
                yield f"{ast.unparse(target)} = {so_far} + {operand(value)}", advice.TOO_LITTLE
            yield ast.unparse(value), advice.TOO_MUCH
            yield f"{ast.unparse(target)}, _ = {ast.unparse(value)}", advice.TOO_LITTLE
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[value])) | ast.Expr(value=value):
            yield f"return {ast.unparse(value)}", advice.REWRITE
            if isinstance(value, ast.BinOp):
                yield f"{ast.unparse(value.left)} = {ast.unparse(value)}", advice.TOO_LITTLE
            elif isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute):
                yield f"{ast.unparse(value.func.value)} = {ast.unparse(value)}", advice.TOO_LITTLE
        case ast.Return(value=value) if value:
            yield from (
                (text, advice.REWRITE)
                for text in ("return 0", "continue", "break", f"raise {ast.unparse(value)}")
            )
        case ast.Break() | ast.Continue() | ast.Pass():
            yield from ((text, advice.REWRITE) for text in ("break", "continue"))


def _indented_otherwise(code: Code, holder: Any, block: list[ast.stmt], index: int) -> Iterator[Change]:
    """Out of its block, with whatever follows it there; or into the block above it."""
    statement, indent = block[index], code.indent_of(block[index])
    start, stop = statement.lineno - 1, block[-1].end_lineno or 0
    if not isinstance(holder, ast.FunctionDef):
        if not index and code.lines[start - 1].text.strip().startswith("else"):
            start, indent = start - 1, code.indent_of(holder)
        for outer in {line.text[: len(line.text) - len(line.text.lstrip())] for line in code.lines[:start]}:
            if outer and len(outer) < len(indent):
                yield _shifted(code, start, stop, indent, outer)
    above: Any = block[index - 1] if index else None
    while inner := getattr(above, "orelse", None) or getattr(above, "body", None):
        for last in block[index:][:3]:
            yield _shifted(
                code,
                statement.lineno - 1,
                last.end_lineno or 0,
                code.indent_of(statement),
                code.indent_of(inner[0]),
            )
        above = inner[-1]


def _shifted(code: Code, start: int, stop: int, old: str, new: str) -> Change:
    texts = (line.text for line in code.lines[start:stop])
    return Change(start, stop, tuple(new + text.removeprefix(old) for text in texts), advice.INDENTATION)


def _definitions(code: Code, function: ast.FunctionDef) -> Iterator[Change]:
    """An import or a first value, for each name that has none or is only ever added to."""
    nodes = list(ast.walk(function))
    added_to = {node.target for node in nodes if isinstance(node, ast.AugAssign)}
    names = [node for node in nodes if isinstance(node, ast.Name)]
    known = {name.id for name in names if isinstance(name.ctx, ast.Store) and name not in added_to}
    known |= {node.arg for node in nodes if isinstance(node, ast.arg)} | vars(builtins).keys()
    for name in sorted({name.id for name in names} - known - {each.name for each in code.functions}):
        values = [f"{name} = {value}" for value in ("0", "[]", "()", "{}")]
        for text in [f"import {name}"] if name in sys.stdlib_module_names else values:
            for line, indent in places(code, function)[:1]:
                yield Change(line, line, (indent + text,), advice.INSERT)
