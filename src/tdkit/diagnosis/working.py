"""Writes out a function's arithmetic on one input, by running a copy of it that notes every value."""

import ast
import copy
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby
from types import CodeType
from typing import Any

from tdkit.authoring import Enough, is_number
from tdkit.authoring.values import brief
from tdkit.sandbox.calls import bounded, invoke, is_handle

Place = tuple[str, ...]
"""A variable's name, then its keys as they are shown."""
Reads = set[tuple[Place, int]]
"""Where each value came from, and its identity, by which a number is followed from variable to variable."""

_FUNCTIONS = {
    "max",
    "min",
    "sum",
    "abs",
    "len",
    "sqrt",
    "exp",
    "log",
    "mean",
    "fmean",
    "stdev",
    "round",
    "sorted",
}
_MAX_LINES, _MAX_TERM = 10, 70
_NOT_FOR_PAPER = re.compile(r"<\w| at 0x")
_COMPARED, _SUM, _PRODUCT, _POWER, _ATOM = range(5)
_SIGNS: dict[type, tuple[str, int]] = {
    ast.Add: ("+", _SUM),
    ast.Sub: ("-", _SUM),
    ast.Mult: ("×", _PRODUCT),
    ast.Div: ("/", _PRODUCT),
    ast.FloorDiv: ("//", _PRODUCT),
    ast.Mod: ("mod", _PRODUCT),
    ast.MatMult: ("·", _PRODUCT),
    ast.Pow: ("^", _POWER),
    ast.Eq: ("==", _COMPARED),
    ast.NotEq: ("≠", _COMPARED),
    ast.Lt: ("<", _COMPARED),
    ast.LtE: ("≤", _COMPARED),
    ast.Gt: (">", _COMPARED),
    ast.GtE: ("≥", _COMPARED),
    ast.In: ("in", _COMPARED),
    ast.NotIn: ("not in", _COMPARED),
}


@dataclass
class Term:
    """An expression that has been worked out, with numbers in place of its variables."""

    value: Any
    text: str
    binding: int = _ATOM
    reads: Reads = field(default_factory=set)
    place: Place = ()
    items: list["Term"] = field(default_factory=list)
    """Of a comprehension."""

    def within(self, binding: int, *, on_the_right: bool = False) -> str:
        loose = self.binding < binding + on_the_right or (on_the_right and self.text.startswith("-"))
        return f"({self.text})" if loose else self.text


@dataclass
class Line:
    text: str
    writes: Place
    value: Any
    reads: Reads
    is_arithmetic: bool = False
    is_idle: bool = False
    """It only copies a value, or holds an object. It is followed, but not shown."""

    def gives(self, place: Place, identity: int) -> bool:
        if identity == id(self.value):
            return place == self.writes or isinstance(self.value, float)
        return len(place) < len(self.writes) and self.writes[: len(place)] == place


_RESULT, _CHECK = ("return",), ("if",)


def trace(source: str, names: Mapping[str, Any], function: str, args: Sequence[Any]) -> list[Line]:
    """A line for each assignment, comparison and return, in order. The arguments may be changed."""
    code, nodes = _instrumented(source)
    notes = _Notes(nodes)
    scope = {**names, "_notes": notes}
    with suppress(Exception, Enough):
        exec(code, scope)
        bounded(invoke, file=code.co_filename)(scope[function], list(args), {}, None)
    return notes.lines


def steps_of(source: str, names: Mapping[str, Any], function: str, args: Sequence[Any]) -> tuple[str, ...]:
    """All of the working that can be done on paper."""
    copies = [arg if is_handle(arg) else copy.deepcopy(arg) for arg in args]
    return tuple(line.text for line in trace(source, names, function, copies) if not line.is_idle)


@lru_cache(maxsize=512)
def _instrumented(source: str) -> tuple[CodeType, list[Any]]:
    noting = _Noting()
    tree = ast.fix_missing_locations(noting.visit(ast.parse(source)))
    with suppress(SyntaxError, ValueError):
        return compile(tree, "<working>", "exec"), noting.nodes
    return compile("", "<working>", "exec"), []


def leading_to(lines: list[Line], name: str, keys: Place) -> tuple[str, ...]:
    """The lines behind this entry of the argument `name`, or of the result if there is no name."""
    ends = [
        at
        for at, line in enumerate(lines)
        if keys and line.writes[1:] == keys and name in ("", line.writes[0])
    ]
    ends = ends or [at for at, line in enumerate(lines) if line.writes[0] == (name or _RESULT[0])]
    if not ends:
        return ()
    chosen, wanted = {ends[-1]}, set(lines[ends[-1]].reads)
    for at in reversed(range(ends[-1])):
        if any(lines[at].gives(*read) for read in wanted):
            wanted |= lines[at].reads
            chosen |= set() if lines[at].is_idle else {at}
    if not any(lines[at].is_arithmetic for at in chosen):
        chosen |= {at for at in range(ends[-1]) if lines[at].writes == _CHECK}
    shown = [text for text, _ in groupby(lines[at].text for at in sorted(chosen))]
    return tuple(shown if len(shown) <= _MAX_LINES else ["…", *shown[1 - _MAX_LINES :]])


class _Noting(ast.NodeTransformer):
    """Passes each value that a function's statements work out through `_notes`."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.body = [*ast.parse("_terms = {}").body, *self._block(node.body)]
        return node

    def _block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        return [new for statement in statements for new in self._statement(statement)]

    def _statement(self, node: ast.stmt) -> Iterator[ast.stmt]:
        match node:
            case ast.AugAssign(target=target, op=op, value=value):
                node = ast.Assign([target], ast.BinOp(_as_read(target), op, value))
                yield from self._statement(node)
            case ast.Assign(targets=[ast.Name() | ast.Subscript() | ast.Attribute() as target], value=value):
                original = ast.Assign([_as_read(target)], value)
                yield ast.Assign([target], self._noted(value))
                yield ast.Expr(self._call("statement", original, self._noted(original.targets[0])))
            case ast.Return(value=ast.expr() as value) | ast.Expr(value=ast.Call() as value):
                yield type(node)(self._call("statement", node, self._noted(value)))
            case ast.If() | ast.While() | ast.For():
                new = copy.copy(node)
                new.body, new.orelse = self._block(node.body), self._block(node.orelse)
                if not isinstance(new, ast.For):
                    new.test = self._call("statement", node, self._noted(new.test))
                yield new
            case _:
                yield self.visit(node)

    def _noted(self, node: Any) -> Any:
        if not isinstance(node, ast.expr) or isinstance(
            node, ast.Lambda | ast.JoinedStr | ast.Slice | ast.Starred
        ):
            return node
        new = copy.copy(node)
        for name, child in ast.iter_fields(node):
            if not (name == "func" and isinstance(child, ast.Name)) and not isinstance(node, ast.NamedExpr):
                setattr(
                    new,
                    name,
                    list(map(self._noted, child)) if isinstance(child, list) else self._noted(child),
                )
        return self._call("expression", node, new)

    def _call(self, method: str, original: ast.AST, value: ast.expr) -> ast.expr:
        self.nodes.append(original)
        function = ast.Attribute(ast.Name("_notes", ast.Load()), method, ast.Load())
        return ast.Call(
            function, [ast.Name("_terms", ast.Load()), ast.Constant(len(self.nodes) - 1), value], []
        )


def _as_read(target: ast.expr) -> ast.expr:
    return ast.parse(ast.unparse(target), mode="eval").body


Terms = dict[ast.AST, list[Term]]
"""Each time that a part of the statement in hand was worked out. In a comprehension, that is many."""


class _Notes:
    def __init__(self, nodes: list[Any]) -> None:
        self._nodes = nodes
        self.lines: list[Line] = []

    def expression(self, terms: Terms, index: int, value: Any) -> Any:
        node = self._nodes[index]
        parts = {child: terms.pop(child) for child in ast.iter_child_nodes(node) if terms.get(child)}
        term = self._term(node, value, parts)
        if isinstance(node, ast.GeneratorExp | ast.ListComp):
            # A generator's items are worked out later, into this list.
            term.items = terms[node.elt] = parts.get(node.elt, [])
        if len(term.text) > _MAX_TERM or _NOT_FOR_PAPER.search(term.text):
            term.text, term.binding = brief(value), _ATOM
        terms.setdefault(node, []).append(term)
        return value

    def statement(self, terms: Terms, index: int, value: Any) -> Any:
        match self._nodes[index]:
            case ast.Assign(targets=[target], value=source):
                place, term = terms[target][-1].place, terms[source][-1]
                is_empty = isinstance(value, list | dict | set) and not value
                is_copy = is_empty or isinstance(source, ast.Constant | ast.Name)
                self._line(f"{_label(place)} = ", term, place or _CHECK, is_copy=is_copy)
            case ast.Return(value=ast.expr() as source):
                self._line("result: ", terms[source][-1], _RESULT)
            case ast.If(test=test) | ast.While(test=test) if terms[test][-1].binding == _COMPARED:
                self.lines.append(
                    Line(f"{terms[test][-1].text}? {'Yes' if value else 'No'}", _CHECK, None, set())
                )
        terms.clear()
        return value

    def _line(self, start: str, term: Term, writes: Place, *, is_copy: bool = False) -> None:
        shown = brief(term.value)
        text = start + (term.text if term.text == shown else f"{term.text} = {shown}")
        is_idle = is_copy or bool(_NOT_FOR_PAPER.search(text))
        self.lines.append(Line(text, writes, term.value, term.reads, _SUM <= term.binding < _ATOM, is_idle))

    def _term(self, node: ast.expr, value: Any, parts: Terms) -> Term:
        last = {child: found[-1] for child, found in parts.items()}
        reads = {read for found in parts.values() for term in found for read in term.reads}
        match node:
            case ast.Name(id=name):
                return Term(value, brief(value), reads={((name,), id(value))}, place=(name,))
            case ast.Subscript(value=holder, slice=key) if key in last and last[holder].place:
                place = (*last[holder].place, brief(last[key].value))
                return Term(value, brief(value), reads={(place, id(value))}, place=place)
            case ast.IfExp(body=body, orelse=other):
                return last[body if body in last else other]
            case (
                ast.BinOp(left=left, op=op, right=right)
                | ast.Compare(left=left, ops=[op], comparators=[right])
            ):
                if type(op) in _SIGNS:
                    sign, binding = _SIGNS[type(op)]
                    sides = last[left].within(binding), last[right].within(binding, on_the_right=True)
                    return Term(value, f" {sign} ".join(sides), binding, reads)
            case ast.BoolOp(op=op) if all(term.binding == _COMPARED for term in last.values()):
                joined = (" and " if isinstance(op, ast.And) else " or ").join(t.text for t in last.values())
                return Term(value, joined, _COMPARED, reads)
            case ast.Attribute(value=holder) if callable(value):
                return Term(last[holder].value, "", reads=reads, place=last[holder].place)
            case ast.Attribute(value=ast.Name(id="self")):
                place = (ast.unparse(node),)
                return Term(value, brief(value), reads={(place, id(value))}, place=place)
            case ast.Tuple(elts=items) if len(last) == len(items) > 1:
                return Term(value, f"({', '.join(last[item].text for item in items)})", reads=reads)
            case ast.Call():
                return self._call(node, value, last, reads)
        return Term(value, brief(value), reads=reads)

    def _call(self, node: ast.Call, value: Any, last: dict[ast.AST, Term], reads: Reads) -> Term:
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        given = [last[argument] for argument in node.args if argument in last]
        holder = last.get(node.func)
        if name == "append" and holder and holder.place and given:
            self._line(
                f"add to {_label(holder.place)}: ", given[0], (*holder.place, str(len(holder.value) - 1))
            )
        elif name == "float" and given and is_number(given[0].value):
            return replace(given[0], value=value)
        elif name == "values":
            return Term(value, brief(list(value)), reads=reads)
        elif name in _FUNCTIONS and given and not node.keywords:
            items = given[0].items or given
            reads |= {read for item in items for read in item.reads}
            if name == "sum" and given[0].items:
                return Term(
                    value, " + ".join(item.within(_SUM, on_the_right=True) for item in items), _SUM, reads
                )
            inside = ", ".join(item.text for item in items)
            return Term(
                value, f"{name}({inside.strip('[]') if name in ('max', 'min') else inside})", reads=reads
            )
        elif is_number(value) and not holder and all(is_number(term.value) for term in given):
            called = Term(value, f"{name}({', '.join(brief(term.value) for term in given)})")
            self._line("", called, place := (called.text,))
            return Term(value, brief(value), reads={(place, id(value))})
        return Term(value, brief(value), reads=reads)


def _label(place: Place) -> str:
    return "".join([*place[:1], *(f"[{key}]" for key in place[1:])])
