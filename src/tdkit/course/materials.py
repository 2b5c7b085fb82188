"""Reads an assignment's source notebook and answer key, and checks them against course.toml."""

import ast
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import ModuleType
from typing import Any

import msgspec
import numpy as np

from tdkit.authoring import Function, Mistake, Number, Sheet, Written, show
from tdkit.authoring.answers import Answer
from tdkit.course import Assignment
from tdkit.course.modules import describe_fault, import_from
from tdkit.course.names import bound_names, imported_modules
from tdkit.errors import UserError
from tdkit.results import Kind, QuestionInfo

# `release` adds this after the author's cells, and grading knows it for the handout's own.
CLOSING_TEXT = """\
## Handing in

1. Restart the kernel and run all cells, and see below that no question is left out.
2. **Save the notebook.**
3. Hand in the `.ipynb` file, or run the last cell again and hand in the zip that it makes. \
On Colab, choose File > Download > Download .ipynb."""
# And this at the top of each cell that needs the set-up cell. IPython shows a UsageError as one line.
NEEDS_SET_UP = (
    'if "grader" not in dir(): raise __import__("IPython").core.error.UsageError'
    '("Run Set-up, at the top, and the other cells above this one.")'
)

_PLACEHOLDER = re.compile(r"\{\{\s*([A-Za-z_]\w*)\s*\}\}")


@dataclass(frozen=True)
class SourceCell:
    number: int
    """Its place in the source notebook, from 1."""
    id: str
    kind: str
    source: str
    tags: tuple[str, ...] = ()
    answers: tuple[str, ...] = ()
    """The questions whose stubs it holds."""
    attachments: Mapping[str, Any] = field(default_factory=dict)
    by_term: bool = False
    """Its numbers come from the term's seed."""

    @cached_property
    def statements(self) -> list[ast.stmt]:
        if self.kind != "code":
            return []
        python = re.sub(r"(?m)^([ \t]*)[%!][A-Za-z%].*", r"\1pass", self.source)
        try:
            return ast.parse(self.source).body
        except SyntaxError:
            return ast.parse(python).body

    def tagged(self, prefix: str) -> list[str]:
        return [tag.removeprefix(prefix) for tag in self.tags if tag.startswith(prefix)]


@dataclass(frozen=True)
class Question:
    info: QuestionInfo
    cell: SourceCell
    answer: Answer | None
    """None for a code question."""

    @property
    def id(self) -> str:
        return self.info.id


@dataclass(frozen=True)
class Materials:
    assignment: Assignment
    cells: list[SourceCell]
    """With this term's numbers filled in, and without the questions that are switched off."""
    questions: dict[str, Question]
    """In the notebook's order."""
    helpers: dict[str, str]
    """The source of each module that the handout carries, by module name."""

    @cached_property
    def solutions(self) -> ModuleType | None:
        return import_from(self.assignment, self.assignment.solution)

    def reference(self, question: str) -> Function:
        function: Function | None = getattr(self.solutions, question, None)
        if function is None:
            raise UserError(f"solutions/{self.assignment.solution.name} defines no function {question}.")
        return function

    @cached_property
    def mistakes(self) -> ModuleType | None:
        """mistakes.py, which may define MISTAKES, PROBES and CATALOGUES."""
        return import_from(self.assignment, self.assignment.autograder / "mistakes.py")

    @cached_property
    def headings(self) -> dict[str, int]:
        """Each heading of the notebook, and the number of its cell."""
        texts = (cell for cell in self.cells if cell.kind == "markdown")
        return {
            found.strip(): cell.number for cell in texts for found in re.findall(r"(?m)^#+ (.*)", cell.source)
        }

    def placed(self, mistake: Mistake, question: str) -> Mistake:
        """The mistake with a section that this notebook has: one of its own, or else the question's."""
        above = [
            heading for heading, cell in self.headings.items() if cell <= self.questions[question].cell.number
        ]
        sections = (
            [name for name in mistake.section.split(" | ") if name in self.headings] or above[-1:] or [""]
        )
        return msgspec.structs.replace(mistake, section=sections[0]) if mistake.section else mistake

    @property
    def code_questions(self) -> list[str]:
        return [name for name, question in self.questions.items() if question.answer is None]


def load_materials(assignment: Assignment) -> Materials:
    sheet = _load_sheet(assignment)
    off = assignment.settings.points.keys() - assignment.points.keys()
    cells: list[SourceCell] = []
    questions: dict[str, Question] = {}
    prompt = ""
    for cell in _read_cells(assignment):
        cell = replace(cell, answers=_stubs_in(assignment, cell))
        if off & set(cell.tagged("for:")) or (cell.answers and off >= set(cell.answers)):
            continue
        if cell.kind == "markdown":
            cell = replace(
                cell, source=_fill(assignment, cell, sheet), by_term=bool(_PLACEHOLDER.search(cell.source))
            )
        cell = replace(cell, answers=tuple(name for name in cell.answers if name not in off))
        for name in cell.answers:
            if name in questions:
                raise _fault(
                    assignment, cell, f"gives {name} a value, as cell {questions[name].cell.number} does"
                )
            answer = sheet.answers.get(name)
            questions[name] = Question(_describe(assignment, name, answer, cell, prompt), cell, answer)
        if cell.kind == "markdown" and not cell.answers:
            prompt = cell.source
        cells.append(cell)
    if missing := [name for name in assignment.points if name not in questions]:
        raise UserError(
            f"course.toml gives points for {missing[0]}, but {assignment.notebook.name} has no stub for it."
        )
    return Materials(assignment, cells, questions, _helpers(assignment, cells))


def _load_sheet(assignment: Assignment) -> Sheet:
    module = import_from(assignment, assignment.autograder / "questions.py")
    if module is None:
        return Sheet()
    try:
        sheet: Sheet = module.sheet(np.random.default_rng(assignment.derive_seed("sheet")))
    except Exception as error:
        raise UserError(f"sheet(rng) of {assignment.name} failed: {describe_fault(error)}") from error
    return sheet


def _read_cells(assignment: Assignment) -> list[SourceCell]:
    try:
        return [
            SourceCell(
                number,
                cell.get("id") or f"cell-{number}",
                cell["cell_type"],
                "".join(cell["source"]),
                tuple(cell.get("metadata", {}).get("tags", ())),
                attachments=cell.get("attachments", {}),
            )
            for number, cell in enumerate(json.loads(assignment.notebook.read_bytes())["cells"], 1)
        ]
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise UserError(f"{assignment.notebook} cannot be read as a notebook: {error}") from None


def _stubs_in(assignment: Assignment, cell: SourceCell) -> tuple[str, ...]:
    try:
        names = [name for statement in cell.statements for name in bound_names(statement)]
    except SyntaxError as error:
        raise _fault(assignment, cell, f"has a syntax error on line {error.lineno}") from None
    return tuple(
        name for name in dict.fromkeys(names + cell.tagged("written:")) if name in assignment.settings.points
    )


def _fill(assignment: Assignment, cell: SourceCell, sheet: Sheet) -> str:
    def value(placeholder: re.Match[str]) -> str:
        if placeholder[1] not in sheet.values:
            raise _fault(assignment, cell, f"has {placeholder[0]}, for which questions.py gives no value")
        found = sheet.values[placeholder[1]]
        return found if isinstance(found, str) else show(found)

    return _PLACEHOLDER.sub(value, cell.source)


def _describe(
    assignment: Assignment, name: str, answer: Answer | None, cell: SourceCell, prompt: str
) -> QuestionInfo:
    points = assignment.points[name]
    if isinstance(answer, Written) != (cell.kind == "markdown"):
        raise _fault(assignment, cell, f"and questions.py disagree on whether {name} is a written answer")
    if isinstance(answer, Written):
        return QuestionInfo(name, "written", answer.title, points, prompt, tuple(answer.rubric), answer.guide)
    if answer is not None:
        kind: Kind = "number" if isinstance(answer, Number) else "choice"
        return QuestionInfo(name, kind, answer.title, points, prompt)
    if not any(isinstance(node, ast.FunctionDef) and node.name == name for node in cell.statements):
        raise _fault(assignment, cell, f"asks for {name}, which is not a function and is not in questions.py")
    return QuestionInfo(name, "code", name, points, prompt)


def _helpers(assignment: Assignment, cells: list[SourceCell]) -> dict[str, str]:
    """Only the modules that the notebook imports, so a stray file beside it is never handed out."""
    folder = assignment.notebook.parent
    available = {path.stem: path for place in (folder.parent, folder) for path in place.glob("*.py")}
    helpers: dict[str, str] = {}
    wanted = [name for cell in cells for node in cell.statements for name in sorted(imported_modules(node))]
    for name in wanted:
        if name in available and name not in helpers:
            helpers[name] = available[name].read_text(encoding="utf-8-sig")
            try:
                wanted += sorted(imported_modules(ast.parse(helpers[name])))
            except SyntaxError as error:
                raise UserError(f"{available[name]} has a syntax error on line {error.lineno}.") from None
    return helpers


def _fault(assignment: Assignment, cell: SourceCell, problem: str) -> UserError:
    return UserError(f"{assignment.notebook.name}: cell {cell.number} {problem}.")
