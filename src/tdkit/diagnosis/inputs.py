"""A case's inputs as a student reads them: short ones in a phrase, the rest as tables, and all as Python."""

import ast
import builtins
import inspect
import math
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from tdkit.authoring import show
from tdkit.authoring.values import brief
from tdkit.diagnosis.likeness import is_collection, items_of
from tdkit.results import Table

_GREEK = {"alpha": "α", "beta": "β", "gamma": "γ", "epsilon": "ε", "lam": "λ", "theta": "θ", "sigma": "σ"}
_LIBRARIES = {"np": "import numpy as np", "math": "import math"}
_SHORT, _MAX_ROWS, _MAX_COLUMNS = 44, 12, 8


def phrase_and_tables(inputs: dict[str, Any], source: str) -> tuple[str, tuple[Table, ...]]:
    """`source` is the reference's, whose loops say what the fields of a record are called."""
    facts, tables = [], []
    for name, value in inputs.items():
        if isinstance(shown := getattr(value, "shown", None), str):
            value = Formula(shown)
        value = value if shown is None or isinstance(shown, str) else shown
        if isinstance(value, np.random.Generator):
            continue
        if rows := _rows(value, source):
            tables.append(Table(name, tuple(map(tuple, rows))))
        else:
            facts.append(
                f"{_GREEK.get(name, f'`{name}`')} = {value if isinstance(value, Formula) else show(value)}"
            )
    if tables:
        facts.append(listed([f"`{table.caption}`" for table in tables]) + " as below")
    return listed(facts) or "no arguments", tuple(tables)


class Formula(str):
    """Words that stand for an argument, and are shown with no quotes."""


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def as_python(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()!r})"
    if isinstance(value, np.random.Generator):
        return "np.random.default_rng(0)"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_python(key)}: {as_python(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_python, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(as_python, value))}{',' * (len(value) == 1)})"
    if isinstance(value, float) and not np.isfinite(value):
        return f"float('{value}')"
    return repr(value.item() if isinstance(value, np.generic) else value)


def function_as_python(function: Any) -> str:
    """One of a library's, or a lambda that uses nothing else. Otherwise empty."""
    name = getattr(function, "__name__", "")
    for prefix, library in (("", builtins), ("math.", math), ("np.", np)):
        if vars(library).get(name) is function:
            return prefix + name
    if name == "<lambda>":
        with suppress(OSError, TypeError, ValueError):
            (text,) = _lambdas("".join(inspect.findsource(function)[0]))[function.__code__.co_firstlineno]
            used = inspect.getclosurevars(function)
            is_alone = (
                not (used.nonlocals or function.__defaults__) and used.globals.keys() <= _LIBRARIES.keys()
            )
            return text if is_alone else ""
    return ""


@cache
def _lambdas(source: str) -> dict[int, list[str]]:
    """By line."""
    found = defaultdict(list)
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Lambda):
            found[node.lineno].append(ast.unparse(node))
    return found


def imports_in(texts: Collection[str]) -> list[str]:
    return [
        line for name, line in _LIBRARIES.items() if any(re.search(rf"\b{name}\.\w", text) for text in texts)
    ]


def _rows(value: Any, source: str) -> list[list[str]]:
    """A header and rows; or none for what is short, flat, or too uneven for a table."""
    if not is_collection(value) or not len(value) or not all(map(is_collection, items := items_of(value))):
        return []
    if len(show(value)) <= _SHORT and not all(isinstance(item, tuple) and len(item) > 2 for item in items):
        return []
    labels = list(map(show, value if isinstance(value, dict) else range(len(value))))
    if records := list(_records(value, ())):
        depths, widths = {len(keys) for keys, _ in records}, {len(record) for _, record in records}
        if len(depths) > 1 or len(widths) > 1:
            return []
        header = [""] * depths.pop() + _fields(records[0][1], source)
        rows = [[*keys, *map(brief, record)] for keys, record in records]
    elif all(isinstance(item, dict) for item in items):
        keys = list(dict.fromkeys(key for item in items for key in item))
        header = ["", *map(show, keys)]
        rows = [
            [s, *(brief(row[k]) if k in row else "" for k in keys)]
            for s, row in zip(labels, items, strict=True)
        ]
    else:
        header = ["", *map(str, range(max(map(len, items))))]
        rows = [[label, *map(brief, item)] for label, item in zip(labels, items, strict=True)]
        rows = [row + [""] * (len(header) - len(row)) for row in rows]
    return [header, *rows] if len(rows) <= _MAX_ROWS and 1 < len(header) <= _MAX_COLUMNS else []


def _records(value: Any, keys: tuple[str, ...]) -> Any:
    """Each tuple in a list, under the keys that lead to its list."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _records(item, (*keys, show(key)))
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value, 1):
            yield from [(keys, item)] if isinstance(item, tuple) else _records(item, (*keys, f"#{index}"))


def _fields(record: tuple[Any, ...], source: str) -> list[str]:
    unnamed = [f"[{at}]" for at in range(len(record))]
    return list(getattr(record, "_fields", None) or _unpackings(source).get(len(record), unnamed))


@cache
def _unpackings(source: str) -> dict[int, list[str]]:
    """The names that its loops unpack a record into, by how many they are."""
    nodes = ast.walk(ast.parse(source))
    targets = (node.target for node in nodes if isinstance(node, ast.For | ast.comprehension))
    tuples = (target.elts for target in targets if isinstance(target, ast.Tuple))
    return {len(names): [ast.unparse(name).strip("_") for name in names] for names in tuples}
