"""Reads an otter master notebook."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from textwrap import dedent
from typing import Any

import yaml

from tdkit.course.materials import WRITE_HERE
from tdkit.errors import UserError
from tdkit.importing.parts import (
    Cell,
    Essay,
    Part,
    Test,
    as_python,
    regions,
    shown_by,
    statements_of,
    text_of,
)

_BLOCK = re.compile(r"(?is)\s*(?:```otter\s+)?#\s*(BEGIN|END|ASSIGNMENT) (\w+)[ \t]*(.*?)(?:```\s*)?")
_SOLUTION, _PROMPT, _IGNORED, _CONFIG = map(regions, ("SOLUTION", "PROMPT", "IGNORE", "TEST CONFIG"))
_IGNORED_LINE = re.compile(r"(?im)^.*# ?IGNORE *$\n?")
_IGNORED_CELL = re.compile(r"(?i)\s*##\s*ignore\s*##|.*otter\.Notebook\(", re.S)
_SOLVED_LINE = re.compile(r"(?im)^([ \t]*)([\w.,()\[\]'\" ]+? = |return )?(.*?) *# ?SOLUTION( NO PROMPT)? *$")
_HIDDEN = re.compile(r"(?i)\A\s*#+\s*hidden\b.*\n?")


def recognises(cells: list[dict[str, Any]]) -> bool:
    return any(_delimiter(cell)[:2] == ("BEGIN", "QUESTION") for cell in cells)


def read(cells: list[dict[str, Any]]) -> Iterator[Part]:
    parts: list[Part] = []
    question: dict[str, Any] = {}
    block = ""
    for number, cell in enumerate(cells, 1):
        edge, name, settings = _delimiter(cell)
        source = _IGNORED_LINE.sub("", _IGNORED.sub("", text_of(cell)))
        if name == "QUESTION":
            yield from _scored(parts, question)
            parts, question = [], _settings(settings, number) if edge == "BEGIN" else {}
        elif edge:
            block = name if edge == "BEGIN" else ""
        elif _IGNORED_CELL.match(source) or not source.strip():
            continue
        elif cell["cell_type"] == "code":
            parts.append(_test(number, source, cell) if block == "TESTS" else _code(number, source, block))
        elif block == "SOLUTION" or re.match(r"(?i)\s*(\*\*|<strong>)solution\b", source):
            model = re.sub(r"(?i)\A\s*\*\*solution:?\*\*:?\s*", "", source)
            parts.append(Cell(number, "markdown", WRITE_HERE, model))
        elif block != "TESTS":
            parts.append(Cell(number, cell["cell_type"], source, attachments=cell.get("attachments", {})))
    yield from _scored(parts, question)


def _delimiter(cell: dict[str, Any]) -> tuple[str, str, str]:
    found = _BLOCK.fullmatch(text_of(cell)) if cell["cell_type"] != "code" else None
    is_one = found and (cell["cell_type"] == "raw" or "```" in found[0])
    return (found[1].upper(), found[2].upper(), found[3]) if found and is_one else ("", "", "")


def _settings(text: str, number: int) -> dict[str, Any]:
    try:
        return dict(yaml.safe_load(text) or {})
    except (yaml.YAMLError, TypeError, ValueError):
        raise UserError(f"The settings in cell {number} are not a YAML mapping.") from None


def _code(number: int, source: str, block: str) -> Cell:
    def blank(line: re.Match[str]) -> str:
        return "\0" if line[4] else f"{line[1]}{line[2] or ''}..."

    stub = _SOLUTION.sub(lambda region: "" if "NO PROMPT" in region[2] else f"{region[1]}...\n", source)
    stub = re.sub(r"\0\n?", "", _SOLVED_LINE.sub(blank, _PROMPT.sub(r"\3", stub)))
    if stub == source and block != "SOLUTION":
        return Cell(number, "code", source)
    solution = _SOLVED_LINE.sub(r"\1\2\3", _SOLUTION.sub(r"\3", _PROMPT.sub("", source)))
    return Cell(number, "code", stub.rstrip(), solution.strip("\n"))


def _test(number: int, source: str, cell: dict[str, Any]) -> Test:
    """Until its question is known, points that are not given are -1."""
    config = _CONFIG.search(source)
    settings = _settings(config[3], number) if config else {}
    is_hidden = settings.get("hidden") or _HIDDEN.match(source)
    points = -1 if settings.get("points") is None else float(settings["points"])
    code = as_python(_HIDDEN.sub("", _CONFIG.sub("", source)))
    name, problem = "", ""
    match statements_of(code):
        case [ast.FunctionDef(name=name, body=[first, *_]) as test, *_] if name.startswith("test"):
            # otter fills each parameter from the notebook's globals.
            code = dedent("\n".join(code.split("\n")[first.lineno - 1 : test.end_lineno]))
            code = re.sub(r"""\benv\[["'](\w+)["']\]""", r"\1", re.sub(r"\bin env\b", "in globals()", code))
        case [*_, last]:
            name = ""
            code, problem = _with_output_asserted(code, last, cell)
    name = name.removeprefix("test").lstrip("_")
    return Test(number, name, points, code, "" if is_hidden else code, problem=problem)


def _with_output_asserted(code: str, last: ast.stmt, cell: dict[str, Any]) -> tuple[str, str]:
    """Such a cell passes if it shows again what it showed for the instructor."""
    outputs, shown = cell.get("outputs", []), shown_by(cell)
    printed = "".join("".join(each["text"]) for each in outputs if each.get("name") == "stdout").strip()
    if not isinstance(last, ast.Expr):
        return code, "it compares printed output" if printed and "assert" not in code else ""
    match last.value:
        case ast.Call(func=ast.Name(id="print"), args=[value], keywords=[]) if code.count("print(") == 1:
            claim = f"str({ast.unparse(value)}).strip() == {printed!r}" if printed else ""
        case _ if printed:
            return code, "" if "assert" in code else "it compares printed output"
        case value if shown in ("True", "np.True_") or (not shown and not re.search(r"assert|test", code)):
            claim = ast.get_source_segment(code, value) or ""
            claim = f"({claim})" if "\n" in claim else claim
        case value:
            claim = _shows(value, shown) if shown else ""
    before = "\n".join(
        code.split("\n")[: last.lineno - 1] + [code.split("\n")[last.lineno - 1][: last.col_offset]]
    )
    return f"{before}assert {claim}" if claim else code, ""


def _shows(value: ast.expr, shown: str) -> str:
    try:
        literal = ast.parse(re.sub(r"np\.\w+\(([^()]*)\)", r"\1", shown), mode="eval").body
        ast.literal_eval(literal)
    except (SyntaxError, ValueError):
        return f"repr({ast.unparse(value)}).split() == {shown!r}.split()"
    return ast.unparse(ast.Compare(value, [ast.Eq()], [literal]))


def _scored(parts: list[Part], question: dict[str, Any]) -> list[Part]:
    """Shares out the question's points as otter does."""
    name, total = str(question.get("name", "")), question.get("points")
    tests = [part for part in parts if isinstance(part, Test)]
    if isinstance(total, dict | list):
        each = total if isinstance(total, list) else [total.get("each", 1)] * len(tests)
        for test, points in zip(tests, each, strict=False):
            test.points = points
        total = None
    given, open_ = sum(max(test.points, 0) for test in tests), [test for test in tests if test.points < 0]
    for test in open_:
        test.points = max(((given or 1) if total is None else total) - given, 0) / len(open_)
    for count, test in enumerate(tests, 1):
        test.group, test.name = name, test.name or f"{name}_{count}"
    if question.get("all_or_nothing") and tests:
        parts = [part for part in parts if part not in tests] + [_as_one(tests)]
    if question.get("manual"):
        answers = [part for part in parts if isinstance(part, Cell) and part.solution is not None]
        if not answers:
            parts.append(Cell(parts[-1].number if parts else 0, "markdown", WRITE_HERE, ""))
        last = answers[-1] if answers else parts[-1]
        assert isinstance(last, Cell)
        last.essay = Essay(name, 1 if total is None or tests else total, last.solution or "")
    return parts


def _as_one(tests: list[Test]) -> Test:
    return replace(
        tests[-1],
        name=tests[-1].group,
        points=sum(test.points for test in tests),
        source="\n".join(test.source for test in tests),
        visible="\n".join(test.visible for test in tests if test.visible),
        problem=max(test.problem for test in tests),
    )
