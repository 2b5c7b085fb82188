"""Reads a cell that Python refuses, keeping every statement that can be read."""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass, field

UNREADABLE = (SyntaxError, RecursionError, MemoryError, ValueError)
_MAX_REPAIRS = 300
_MAX_CHARACTERS_PARSED = 2_000_000
_STARTS_STATEMENT = re.compile(r"(?![\s#)\]}]|$|(?:else|elif|except|finally)\b)")
_DEFINES = re.compile(r"(?m)^[ \t]*(?:def|class|type) +(\w+)|^(\w+) *[=:]")


@dataclass(frozen=True, slots=True)
class Broken:
    """Lines that Python cannot read."""

    line: int
    text: str
    error_line: int
    message: str

    @property
    def binds(self) -> set[str]:
        return {function or variable for function, variable in _DEFINES.findall(self.text)}


@dataclass
class Salvage:
    lines: list[str]
    nodes: list[ast.stmt] = field(default_factory=list)
    broken: list[Broken] = field(default_factory=list)
    _done: int = 0
    _effort: int = 0

    def read(self) -> "Salvage":
        for _ in range(_MAX_REPAIRS):
            try:
                self._take(len(self.lines))
                return self
            except SyntaxError as error:
                self._cut_out(min(error.lineno or 1, len(self.lines)) - 1, error.msg)
            except UNREADABLE:
                break
            if self._effort > _MAX_CHARACTERS_PARSED:
                break
        rest = "\n".join(self.lines[self._done :])
        self.broken.append(Broken(self._done + 1, rest, self._done + 1, "too many errors, or too complex"))
        return self

    def _take(self, end: int) -> None:
        """What has been read once is not read again, or many errors would cost quadratic time."""
        text = "\n" * self._done + "\n".join(self.lines[self._done : end])
        self._effort += len(text)
        self.nodes += ast.parse(text).body
        self._done = end

    def _cut_out(self, at: int, message: str) -> None:
        """Blanks the top-level statement around a line, leaving its neighbours."""
        lines = self.lines
        if header := re.match(r"expected an indented block .* on line (\d+)", message):
            at = int(header[1]) - 1
        while at > self._done and not lines[at].strip():
            at -= 1
        start = next((n for n in range(at, self._done, -1) if _STARTS_STATEMENT.match(lines[n])), self._done)
        end = next((n for n in range(at + 1, len(lines)) if _STARTS_STATEMENT.match(lines[n])), len(lines))
        self.broken.append(Broken(start + 1, "\n".join(lines[start:end]).rstrip(), at + 1, message))
        lines[start:end] = [""] * (end - start)
        # Lines before it can hold an error that Python had not yet come to; the next round finds it.
        with suppress(*UNREADABLE):
            self._take(start)
