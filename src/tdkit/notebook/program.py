"""One reading of a notebook: its statements in order, and which of them each answer needs."""

import builtins
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from tdkit.notebook.repairs import Broken
from tdkit.notebook.statements import Statement


class CellStatement(NamedTuple):
    statement: Statement
    cell: int
    """0 for the handout's imports, which come first whatever became of their cell."""
    origin: str
    """Who wrote it: "student", or for the handout's own, "stub" or "example"."""

    @property
    def where(self) -> str:
        return f"Cell {self.cell}, line {self.statement.line}"


@dataclass
class Program:
    questions: Collection[str]
    python: tuple[int, ...] = ()
    statements: list[CellStatement] = field(default_factory=list)
    broken: list[tuple[int, Broken]] = field(default_factory=list)
    sources: dict[int, str] = field(default_factory=dict)
    """Each cell that is run, as the student wrote it."""
    notes: dict[int, str] = field(default_factory=dict)
    """By cell: how it was read, where that is not as it looks."""
    doubts: dict[str, str] = field(default_factory=dict)
    """By name: why a person must look if it turns out to have no value."""

    @property
    def has_answers(self) -> bool:
        return any(
            self.binders(name) or self.broken_answer(name) or name in self.doubts for name in self.questions
        )

    def binders(self, name: str) -> list[CellStatement]:
        return [each for each in self.statements if name in each.statement.binds and each.origin != "stub"]

    def broken_answer(self, name: str) -> tuple[int, Broken] | None:
        return next(((cell, broken) for cell, broken in reversed(self.broken) if name in broken.binds), None)

    def line(self, cell: int, line: int) -> str:
        return "".join(self.sources.get(cell, "").split("\n")[line - 1 : line]).strip()[:200]

    def needed_for(self, names: Iterable[str], *, through_effects: bool = True) -> list[CellStatement]:
        """What defines these names, and so on back. With effects: also what may alter their objects."""
        variables = {
            name for s in self.statements if s.statement.kind == "other" for name in s.statement.binds
        }
        setters: dict[str, list[CellStatement]] = {}
        for each in self.statements:
            statement = each.statement
            sets = {*statement.binds, *statement.changes}
            if through_effects and statement.kind in ("call", "other"):
                sets |= statement.uses & variables
                sets |= {"*"} if statement.is_opaque else set()
                sets |= {"_"} if statement.is_output else set()
            for name in sets:
                setters.setdefault(name, []).append(each)
        needed: set[CellStatement] = set()
        waiting = [*names, "*"]
        while waiting:
            for each in setters.pop(waiting.pop(), ()):
                needed.add(each)
                waiting += each.statement.uses
        return [each for each in self.statements if each in needed]

    def keeps_apart(self, names: Collection[str]) -> bool:
        """Whether no test of one of these answers can bear on another: none uses another, or any variable."""
        needed = self.needed_for(names)
        return not self.broken and all(
            each.statement.kind in ("definition", "import", "blank")
            and each.statement.uses.intersection(names) <= each.statement.binds
            for each in needed
        )

    def as_when_defined(self, name: str, *, revisions: bool) -> list[CellStatement]:
        """What an answer needs, less later cells that reuse a helper's or a built-in's name.

        With `revisions`, a later helper stays unless other code uses it: it was meant for this answer.
        """
        needed, binders = self.needed_for([name]), self.binders(name)
        end = needed.index(binders[-1]) + 1 if binders else len(needed)
        taken = {bound for each in needed[:end] for bound in each.statement.binds} - set(self.questions)
        if revisions and binders:
            later = self.statements[self.statements.index(binders[-1]) + 1 :]
            taken &= {used for each in later if each.statement.kind != "call" for used in each.statement.uses}
        taken |= {"*", *vars(builtins)}
        # A variable named `sum` breaks the functions below it too, with a TypeError.
        above = [
            s
            for s in needed[:end]
            if revisions or s.statement.kind != "other" or s.statement.binds.isdisjoint(vars(builtins))
        ]
        return above + [each for each in needed[end:] if not each.statement.binds & taken]
