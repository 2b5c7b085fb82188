"""Tells a child what to run, and where to go on after a failure."""

from collections.abc import Collection

from tdkit.notebook.program import CellStatement
from tdkit.sandbox.protocol import Load, Step


def load_request(
    statements: list[CellStatement],
    excused: Collection[CellStatement],
    inputs: dict[int, str],
    *,
    forgiving: bool,
) -> Load:
    """A failure ends its cell unless it is excused. `forgiving` also lets a later statement supply a name."""
    ends = {each.cell: end for end, each in enumerate(statements, 1)}
    counts = {number: count for count, number in enumerate(inputs, 1)}
    steps, lazy = [], False
    for following, each in enumerate(statements, 1):
        statement = each.statement
        lazy = lazy or ("__future__" in statement.imports and "annotations" in statement.binds)
        # An annotation that names something missing is forgiven, unless a decorator may want to read it.
        as_written = not lazy and (not forgiving or statement.text.startswith("@"))
        steps.append(
            Step(
                statement.code if as_written else statement.lazy_code,
                following if each in excused or not each.cell else ends[each.cell],
                tuple(statement.binds) if forgiving else (),
                tuple(statement.binds) if each.origin == "stub" else (),
                counts.get(each.cell, 0),
                statement.is_output,
            )
        )
    cells = {each.statement.file.name: (each.cell, each.statement.file.python) for each in statements}
    return Load(steps, cells, list(inputs.values()))
