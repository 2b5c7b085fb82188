"""A student's code, highlighted, under the cell and line numbers that it has in their notebook."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from itertools import groupby, islice
from typing import NamedTuple

from markupsafe import Markup
from pygments import token
from pygments.lexers.python import PythonLexer

from tdkit.reports.text import clip
from tdkit.results import Diagnosis, Excerpt

MAX_LINES = 200
MAX_CODE = 12_000

_LEXER = PythonLexer()
_CLASSES = (
    (token.String.Doc, "c"),
    (token.Comment, "c"),
    (token.Keyword, "k"),
    (token.Operator.Word, "k"),
    (token.String, "s"),
    (token.Number, "n"),
    (token.Name.Function, "f"),
    (token.Name.Builtin, "f"),
)
# A line, or several that a triple-quoted string joins. Most recur across a class, and are lexed once.
_PIECE = re.compile(r'(?:""".*?"""|\'\'\'.*?\'\'\'|#[^\n]*|[^\n])*\n', re.DOTALL)
_LONG_DOCSTRING = re.compile(r'''(\s*("""|\'\'\')\s*+[^\n]*)\n(?:(?!\2).)*\2\s*''', re.DOTALL)
_MAX_LINE = 400


class Line(NamedTuple):
    cell: int
    number: int
    html: str
    remark: str


@dataclass(frozen=True)
class Listing:
    cells: list[tuple[int, Markup]]
    """Each cell's number, and its lines as HTML."""
    cut: bool


def listing(code: Sequence[Excerpt], found: Diagnosis | None = None) -> Listing:
    error, mend = found and found.error, found and found.mend
    remarks = {(error.cell, error.line): "raised here"} if error else {}
    for fault in mend.faults if mend else ():
        place = fault.cell, fault.line
        remarks[place] = ", and ".join(filter(None, [remarks.get(place), fault.advice]))
    lines = list(islice(_lines(code, remarks), MAX_LINES + 1))
    cells = [(cell, _numbered(list(run))) for cell, run in groupby(lines[:MAX_LINES], lambda line: line.cell)]
    return Listing(cells, len(lines) > MAX_LINES or sum(len(excerpt.text) for excerpt in code) > MAX_CODE)


def highlight(source: str) -> Markup:
    return Markup("\n".join(html for piece in _pieces(source, MAX_CODE) for html in _highlighted(piece)))


def _lines(code: Sequence[Excerpt], remarks: dict[tuple[int, int], str]) -> Iterator[Line]:
    room = MAX_CODE
    for excerpt in code:
        number, previous = excerpt.line, ""
        for piece in _pieces(excerpt.text, room):
            shown = _folded(piece) if previous.rstrip().endswith(":") else piece
            for at, html in enumerate(_highlighted(shown), number):
                yield Line(excerpt.cell, at, html, remarks.get((excerpt.cell, at), ""))
            number, previous = number + piece.count("\n"), piece
        if (room := room - len(excerpt.text)) <= 0:
            return


def _folded(piece: str) -> str:
    """A docstring is cut to its first line: it is nearly always the stub's, and longer than the answer."""
    docstring = _LONG_DOCSTRING.fullmatch(piece)
    return f"{docstring[1]} …{docstring[2]}\n" if docstring else piece


def _pieces(source: str, room: int) -> list[str]:
    lines = re.split(r"\r\n|\r|\n", clip(source, room).rstrip())
    return _PIECE.findall("".join(clip(line, _MAX_LINE) + "\n" for line in lines))


@lru_cache(maxsize=16_384)
def _highlighted(piece: str) -> tuple[str, ...]:
    """The HTML of each line of a piece."""
    parts = []
    for _, kind, text in _LEXER.get_tokens_unprocessed(piece):
        name = _class_of(kind)
        for part in re.split("(\n)", escape(text, quote=False)):
            parts.append(f'<span class="{name}">{part}</span>' if name and part.strip() else part)
    return tuple("".join(parts).split("\n")[:-1])


@lru_cache
def _class_of(kind: tuple[str, ...]) -> str:
    return next((name for family, name in _CLASSES if kind[: len(family)] == family), "")


def _numbered(lines: list[Line]) -> Markup:
    """Ordered lists, so that the numbers are spoken but not copied. A gap in the numbers starts a new one."""
    parts: list[str] = []
    expected = None
    for line in lines:
        if line.number != expected:
            parts.append(f'{"</ol>" if parts else ""}<ol start="{line.number}">')
        if line.remark:
            parts.append(f'<li class="fault"><code>{line.html}</code> <em>{escape(line.remark)}</em></li>')
        else:
            parts.append(f"<li><code>{line.html}</code></li>")
        expected = line.number + 1
    return Markup("\n".join([*parts, "</ol>"]))
