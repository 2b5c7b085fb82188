"""A notebook's statements in the order to run them, and which of them each answer needs."""

import builtins
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from tdkit.notebook.cells import MAX_CELL_CHARACTERS, answers_in_text, code_cells
from tdkit.notebook.provided import Provided
from tdkit.notebook.reading import Cell, Notebook
from tdkit.notebook.statements import Broken, Statement, parse_cell

# Slow to import and of no effect on an answer unless used.
_COSTLY = frozenset({"matplotlib", "IPython", "gymnasium", "pandas", "ipywidgets", "otter"})
_MAX_STATEMENTS = 5000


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
        return any(self.binders(name) or self.broken_answer(name) for name in self.questions) or bool(
            self.doubts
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

    def as_when_defined(self, name: str) -> list[Placed]:
        """What a function needs, less later cells that reuse a helper's or a built-in's name."""
        needed, binders = self.needed_for([name]), self.binders(name)
        end = needed.index(binders[-1]) + 1 if binders else len(needed)
        taken = {bound for placed in needed[:end] for bound in placed.statement.binds} | vars(builtins).keys()
        taken -= set(self.questions)
        return needed[:end] + [placed for placed in needed[end:] if not placed.statement.binds & taken]


def build_program(notebook: Notebook, provided: Provided) -> Program:
    questions = [
        name for name, question in provided.blueprint.questions.items() if question.info.kind != "written"
    ]
    program = Program(
        questions, notebook.python, [Placed(statement, 0, True) for statement in provided.imports]
    )
    cells, too_long = code_cells(notebook)
    for cell in cells:
        _add(program, cell, provided)
    for cell in too_long[:20]:
        problem = (
            f"Cell {cell.number} was not run: it is past the limit of {MAX_CELL_CHARACTERS:,} characters."
        )
        program.notes.append(problem)
        program.doubts |= {name: problem for name in questions if re.search(rf"\b{name}\b", cell.source)}
    _add_answers_in_text(program, notebook, provided)
    if len(program.placed) > _MAX_STATEMENTS:
        program.placed = program.needed_for(questions)
    program.placed = _without_unused(program, provided)
    return program


def _add(program: Program, cell: Cell, provided: Provided) -> None:
    parsed = parse_cell(cell.source)
    program.filenames[parsed.filename] = cell.number
    program.sources[cell.number] = cell.source
    program.broken += [(cell.number, broken) for broken in parsed.broken]
    program.notes += [
        f"Cell {cell.number}, line {line}: shell commands and installs (`!`, `%pip`) do nothing in grading."
        for line in parsed.shell_lines[:1]
    ]
    for statement in parsed.statements:
        if provided.is_idle(statement):
            continue
        # A dict may be answered by filling in its stub, entry by entry.
        for name in (statement.changes | {statement.receiver}) & provided.dict_stubs.keys():
            if not program.binders(name):
                program.placed.append(Placed(provided.dict_stubs[name], cell.number, True))
        program.placed.append(Placed(statement, cell.number, statement.text.strip() in provided.examples))


def _add_answers_in_text(program: Program, notebook: Notebook, provided: Provided) -> None:
    bound = {name for placed in program.placed for name in placed.statement.binds}
    if not (unanswered := [name for name in program.questions if name not in bound]):
        return
    for name, cell in answers_in_text(notebook, provided, unanswered).items():
        parsed = parse_cell(cell.source)
        if parsed.broken or not any(name in statement.binds for statement in parsed.statements):
            program.doubts[name] = (
                f"Cell {cell.number} is a text cell that seems to hold {name}, but not as plain code."
            )
        elif cell.number not in program.sources:
            _add(program, cell, provided)
            program.notes.append(f"Cell {cell.number} is a text cell that holds code. It was run as code.")
    program.placed.sort(key=lambda placed: placed.cell)


def _without_unused(program: Program, provided: Provided) -> list[Placed]:
    """The handout's own examples and costly imports run only if something of the student's needs them."""
    costly = _COSTLY | provided.blueprint.helpers.keys()

    def optional(placed: Placed) -> bool:
        return placed.provided or (placed.statement.kind == "import" and placed.statement.imports <= costly)

    used = {name for placed in program.placed if not optional(placed) for name in placed.statement.uses}
    needed = set(program.needed_for([*used, *program.questions]))
    return [placed for placed in program.placed if placed in needed or not optional(placed)]
