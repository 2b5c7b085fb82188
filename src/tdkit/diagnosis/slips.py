"""The fixed list of mends for a slip of Python. None borrows code, so none can supply an idea."""

import ast
import builtins
import difflib
import importlib
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from tdkit.authoring import Mistake, Raised
from tdkit.course.names import root_name
from tdkit.diagnosis.common import NOT_A_FUNCTION
from tdkit.diagnosis.compiling import compiled, instructions
from tdkit.diagnosis.edits import edited, spliced
from tdkit.diagnosis.symptoms import CHANGES_INPUT, RETURNS_INSTEAD

_NAME_ERRORS = ("NameError", "UnboundLocalError", "AttributeError")
_IMPORTED_FROM = ("math", "collections", "statistics", "copy", "itertools", "functools")
_ALIKE_IN_SPELLING = 0.65
_MAY_SHARE = re.compile(r"[\w.]+|.*\b(copy|fromkeys)\(.*\)|(dict|list)\(\w+\)|\[.+\] \* .+|\{.+\}")
_UNSHARED = """
def _unshared(value):
    if type(value) is dict:
        return {key: _unshared(item) for key, item in value.items()}
    if type(value) is list:
        return [_unshared(item) for item in value]
    return __import__("copy").deepcopy(value)
"""


def _slip(id: str, deed: str, hint: str) -> Mistake:
    """Its label also follows "Line 3"."""
    return Mistake(id, f"One line of your code {deed}.", hint, label=deed.capitalize())


_NO_IMPORT = _slip("missing-import", "uses a name that was never imported", "Import it in this notebook.")
_MISSPELT = _slip("misspelt-name", "has a misspelt name", "Compare it with the name where that is set.")
_NOT_UNPACKED = _slip("not-unpacked", "does not unpack a value", "Print it, and count its parts.")
_VIEW = _slip("dict-view", "hands a dict's view to code that needs a list", "Put `list(...)` around it.")
_NOT_STORED = _slip(RETURNS_INSTEAD.id, "returns a value that it should store", RETURNS_INSTEAD.hint)
_SHARED = _slip("shared-row", "shares an object where it needs a copy", CHANGES_INPUT.hint)
_REUSED = _slip(NOT_A_FUNCTION.id, "gives a function's name to another value", NOT_A_FUNCTION.hint)
_INDENTATION = _slip("indentation", "has the wrong indentation", "Which block should it be in?")


class Slip(NamedTuple):
    mended: str
    line: int
    """The first at fault, counting from 0."""
    mistake: Mistake
    prelude: str = _UNSHARED
    is_a_guess: bool = False
    """The line made sense as it was, and moving it may pass a test by luck. So it must pass them all."""


def slips_in(text: str, reference: str, errors: Collection[Raised]) -> Iterator[Slip]:
    """Each way to mend one slip that this code may have. `errors` are what it raised."""
    found: list[tuple[Mistake, Iterable[str | None]]] = []
    if compiled(text):
        tree = ast.parse(text)
        for name in _missing_names(errors):
            if statement := _import_of(name):
                line = text[: text.find(name)].count("\n")
                yield Slip(text, line, _NO_IMPORT, statement)
            found.append((_MISSPELT, _respelt(text, tree, name, reference)))
        found += [
            (_REUSED, _renamed_result(text, tree)),
            (_NOT_UNPACKED, _unpacked(text, tree) if errors else ()),
            (_VIEW, _views_as_lists(text)),
            (_NOT_STORED, _stored(text, tree, reference)),
            (_SHARED, _unshared(text, tree)),
        ]
    seen = {instructions(compiled(text)), instructions(None)}
    for mistake, texts in [*found, (_INDENTATION, _reindented(text))]:
        for mended in filter(None, texts):
            if (shape := instructions(compiled(mended))) not in seen:
                seen.add(shape)
                pairs = enumerate(zip(text.split("\n"), mended.split("\n"), strict=False))
                at, old = next((at, old) for at, (old, new) in pairs if old != new)
                is_a_guess = mistake is _INDENTATION and old[0].isspace() and bool(compiled(text))
                yield Slip(mended, at, mistake, is_a_guess=is_a_guess)


def _missing_names(errors: Collection[Raised]) -> list[str]:
    quoted = (re.findall(r"'(\w+)'", error.message) for error in errors if error.kind in _NAME_ERRORS)
    return list(dict.fromkeys(names[-1] for names in quoted if names))[:3]


def _import_of(name: str) -> str:
    if name in ("np", "numpy") or name in sys.stdlib_module_names:
        return f"import {'numpy' if name == 'np' else name} as {name}"
    homes = (module for module in _IMPORTED_FROM if hasattr(importlib.import_module(module), name))
    return next((f"from {module} import {name}" for module in homes), "")


def _respelt(text: str, tree: ast.Module, name: str, reference: str) -> Iterator[str]:
    """Only the nearest spelling is tried: the tests must not get to choose between `max` and `min`."""
    code = ast.unparse(tree)
    if f".{name}" in code:
        words, place = [*re.findall(r"\.(\w+)", code + reference), *dir(dict), *dir(list)], r"(?<=\.)"
    else:
        words = [getattr(node, field, "") or "" for node in ast.walk(tree) for field in ("id", "arg", "name")]
        words, place = [*words, *dir(builtins)], r"(?<![\w.])"
    known = {word.lower(): word for word in reversed(words) if word != name}
    for nearest in difflib.get_close_matches(name.lower(), known, 1, _ALIKE_IN_SPELLING):
        yield re.sub(rf"{place}{name}\b", known[nearest], text)


def _renamed_result(text: str, tree: ast.Module) -> Iterator[str]:
    """As after a trial call, `mean = mean([1, 2])`."""
    functions = {function.name for function in _functions(tree)}
    for node in tree.body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in functions:
            yield spliced(text, [(node.targets[0], "_result")])


def _unpacked(text: str, tree: ast.Module) -> Iterator[str]:
    idle = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and node not in idle and root_name(node) not in vars(builtins):
            call = ast.get_source_segment(text, node) or ""
            yield text.replace(call, f"{call}[0]")
        elif isinstance(node, ast.Tuple) and isinstance(node.ctx, ast.Store) and node.elts:
            yield spliced(text, [(node.elts[-1], f"{ast.unparse(node.elts[-1])}, *_")])
        elif isinstance(node, ast.For | ast.comprehension) and isinstance(node.target, ast.Tuple):
            yield spliced(text, [(node.iter, f"{ast.unparse(node.iter)}.items()")])


def _views_as_lists(text: str) -> Iterator[str | None]:
    for view in ("values", "keys") if re.search(r"\b(np|numpy|choice)\b", text) else ():
        yield edited(text, [((f"$row.{view}()", f"list($row.{view}())"),)])


def _stored(text: str, tree: ast.Module, reference: str) -> Iterator[str]:
    """For a function whose reference gives nothing back. It goes to an entry that the function reads."""
    in_place = {each.name for each in _functions(ast.parse(reference)) if not _returns(each)}
    for function in _functions(tree):
        if function.name in in_place and function.args.args and (returns := _returns(function)):
            table = function.args.args[0].arg
            reads = (node for node in ast.walk(function) if isinstance(node, ast.Subscript | ast.Attribute))
            entries = dict.fromkeys(ast.unparse(node) for node in reads if root_name(node) == table)
            for store in [*(f"{entry} = " for entry in entries), f"{table}.update"]:
                values = ((node, ast.unparse(node).removeprefix("return ")) for node in returns)
                yield spliced(text, [(node, f"{store}({value}); return") for node, value in values])


def _unshared(text: str, tree: ast.Module) -> Iterator[str]:
    for node in (part for function in _functions(tree) for part in ast.walk(function)):
        if isinstance(node, ast.Assign) and not isinstance(node.value, ast.Constant):
            value = ast.unparse(node.value)
            if len(node.targets) > 1 or _MAY_SHARE.fullmatch(value):
                copies = (f"{ast.unparse(target)} = _unshared({value})" for target in node.targets)
                yield spliced(text, [(node, "; ".join(copies))])


def _reindented(text: str) -> Iterator[str]:
    """One line, alone or with the block that it opens, as deep as another is or one step deeper."""
    lines = text.split("\n")
    indents = {
        at: line[: -len(code)] for at, line in enumerate(lines) if (code := line.lstrip())[:1] not in "#"
    }
    for at, own in indents.items():
        above = [indent for other, indent in indents.items() if other < at]
        end = next((other for other, indent in indents.items() if other > at and indent <= own), len(lines))
        for indent in sorted({*indents.values(), *(each + "    " for each in above[-1:])} - {own, ""}):
            for stop in dict.fromkeys([at + 1, end]):
                moved = [indent + line.removeprefix(own) for line in lines[at:stop]]
                yield "\n".join([*lines[:at], *moved, *lines[stop:]])


def _functions(tree: ast.Module) -> list[ast.FunctionDef]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]


def _returns(function: ast.FunctionDef) -> list[ast.Return]:
    found = (node for node in ast.walk(function) if isinstance(node, ast.Return))
    return [node for node in found if ast.unparse(node) not in ("return", "return None")]
