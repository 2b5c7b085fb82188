"""A reference function as a notebook cell that stands alone."""

import ast
import copy

from tdkit.course import Assignment
from tdkit.course.names import bound_names, used_names


def reference_source(assignment: Assignment, question: str) -> str:
    """The function without annotations, after the imports and helpers of its module that it needs."""
    text = assignment.solution.read_text(encoding="utf-8-sig")
    statements = ast.parse(text).body
    needed: dict[int, str] = {}
    wanted = [question]
    for name in wanted:
        for index, statement in enumerate(statements):
            if index not in needed and name in bound_names(statement):
                needed[index] = _without_annotations(statement, text.split("\n"))
                others = used_names(ast.parse(needed[index]).body[0]) - assignment.points.keys()
                wanted += sorted(others)
    return "\n\n\n".join(needed[index] for index in sorted(needed))


def _without_annotations(statement: ast.stmt, lines: list[str]) -> str:
    if not isinstance(statement, ast.FunctionDef) or statement.body[0].lineno == statement.lineno:
        return ast.unparse(statement)
    header = copy.deepcopy(statement)
    header.returns, header.body = None, [ast.Pass()]
    for argument in ast.walk(header.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    # The body is copied as text, to keep its comments.
    start = statement.body[0].lineno - 1
    while lines[start - 1].lstrip().startswith("#"):
        start -= 1
    body = lines[start : statement.end_lineno]
    for node in ast.walk(statement):
        if isinstance(node, ast.AnnAssign) and node.value and node.value.lineno == node.lineno:
            line = body[node.lineno - 1 - start].encode()
            plain = line[: node.target.end_col_offset] + line[node.annotation.end_col_offset :]
            body[node.lineno - 1 - start] = plain.decode()
    return "\n".join([*ast.unparse(header).split("\n")[:-1], *body])
