"""What a source notebook is made of, whichever tool it was written for."""

import ast
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tdkit.course.materials import MAGIC

_TIMED = re.compile(r"(?m)^([ \t]*)%time(?:it)? +(?:-\w ?\d* +)*")


@dataclass
class Essay:
    """A question that is marked by hand."""

    name: str
    points: float
    model_answer: str = ""
    guide: str = ""


@dataclass(eq=False)
class Cell:
    number: int
    """Its place in the source notebook, from 1."""
    kind: str
    source: str
    """As students get it."""
    solution: str | None = None
    """For code that students write."""
    name: str = ""
    essay: Essay | None = None
    attachments: dict[str, Any] = field(default_factory=dict)
    fails: bool = False

    @cached_property
    def code(self) -> str:
        """What runs for the instructor, as Python."""
        source = self.source if self.solution is None else self.solution
        return as_python(source) if self.kind == "code" else ""


@dataclass(eq=False)
class Test:
    number: int
    name: str
    points: float
    source: str
    visible: str = ""
    """The part that students may see."""
    group: str = ""
    """The name of its question, if it has one."""
    problem: str = ""
    """Why it cannot be carried over."""
    why_no_check: str = ""
    """Why its visible part cannot be."""

    @cached_property
    def code(self) -> str:
        return as_python(self.source)


Part = Cell | Test


def text_of(cell: dict[str, Any]) -> str:
    return "".join(cell.get("source", "")).replace("\r\n", "\n")


def shown_by(cell: dict[str, Any]) -> str:
    """The value of its last line, as it was saved."""
    results = (output for output in cell.get("outputs", ()) if "execution_count" in output)
    return "".join("".join(result["data"].get("text/plain", "")) for result in results)


def as_python(source: str) -> str:
    """With IPython's own lines made comments."""
    if statements_of(source):
        return source
    return MAGIC.sub(lambda line: f"{line[1]}{line[1] and 'pass  '}# {line[2]}", _TIMED.sub(r"\1", source))


def statements_of(code: str) -> list[ast.stmt]:
    try:
        return ast.parse(code).body
    except SyntaxError:
        return []


def text_behind(node: ast.stmt, code: str) -> str:
    """With its decorators, and without another statement that shares its line."""
    decorators = "".join(f"@{ast.unparse(each)}\n" for each in getattr(node, "decorator_list", ()))
    return decorators + (ast.get_source_segment(code, node) or "")


def regions(name: str) -> re.Pattern[str]:
    """From a line with BEGIN and the name to one with END. Groups: indentation, rest of the line, body."""
    return re.compile(rf"(?ms)^([ \t]*)[^\n]*?BEGIN {name}([^\n]*)\n(.*?)^[^\n]*END {name}[^\n]*\n?")
