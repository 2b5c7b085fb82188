"""A notebook's statements in the order to run them, and which of them each answer needs."""

import builtins
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from tdkit.notebook.repairs import Broken
from tdkit.notebook.statements import Statement


@dataclass(frozen=True, eq=False, slots=True)
class Placed:
    statement: Statement
    cell: int
    """0 for the handout's imports, which come first whatever became of their cell."""
    provided: bool

    @property
    def where(self) -> str:
        return f"Cell {self.cell}, line {self.statement.line}"


@dataclass
class Program:
    questions: Collection[str]
    python: tuple[int, ...] = ()
    placed: list[Placed] = field(default_factory=list)
    broken: list[tuple[int, Broken]] = field(default_factory=list)
    filenames: dict[str, int] = field(default_factory=dict)
    sources: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    doubts: dict[str, str] = field(default_factory=dict)
    """By question: why a person must look if it turns out to have no answer."""

    @property
    def has_answers(self) -> bool:
        return any(
            self.binders(name) or self.broken_answer(name) or name in self.doubts for name in self.questions
        )

    def binders(self, name: str) -> list[Placed]:
        return [placed for placed in self.placed if name in placed.statement.binds]

    def broken_answer(self, name: str) -> tuple[int, Broken] | None:
        return next(((cell, broken) for cell, broken in reversed(self.broken) if name in broken.binds), None)

    def line(self, cell: int, line: int) -> str:
        return "".join(self.sources.get(cell, "").split("\n")[line - 1 : line]).strip()[:200]

    def needed_for(self, names: Iterable[str], *, through_effects: bool = True) -> list[Placed]:
        """What defines these names, and so on back. With effects: also what may alter their objects."""
        variables = {name for p in self.placed if p.statement.kind == "other" for name in p.statement.binds}
        setters: dict[str, list[Placed]] = {}
        for placed in self.placed:
            statement = placed.statement
            may_alter = through_effects and statement.kind in ("call", "other")
            for name in (
                statement.binds | statement.changes | (statement.uses & variables if may_alter else set())
            ):
                setters.setdefault(name, []).append(placed)
        needed: set[Placed] = set()
        waiting = [*names, "*"]
        while waiting:
            for placed in setters.pop(waiting.pop(), ()):
                needed.add(placed)
                waiting += placed.statement.uses
        return [placed for placed in self.placed if placed in needed]

    def as_when_defined(self, name: str, *, revisions: bool) -> list[Placed]:
        """What a function needs, less later cells that reuse a helper's or a built-in's name.

        With `revisions`, a later helper stays unless other code uses it: it was meant for this function.
        """
        needed, binders = self.needed_for([name]), self.binders(name)
        end = needed.index(binders[-1]) + 1 if binders else len(needed)
        taken = {bound for placed in needed[:end] for bound in placed.statement.binds} - set(self.questions)
        if revisions and binders:
            later = self.placed[self.placed.index(binders[-1]) + 1 :]
            taken &= {
                used for placed in later if placed.statement.kind != "call" for used in placed.statement.uses
            }
        taken |= {"*", *vars(builtins)}
        return needed[:end] + [placed for placed in needed[end:] if not placed.statement.binds & taken]
