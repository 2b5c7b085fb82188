"""Reads an assignment's source notebook and answer key, and checks them against course.toml."""

import ast
import json
from dataclasses import replace
from typing import Literal
from urllib.parse import unquote

import numpy as np

from tdkit.authoring import Matching, Number, Sheet, Written, show
from tdkit.authoring.answers import Answer
from tdkit.authoring.forms import PLACEHOLDER, fill
from tdkit.course import Assignment
from tdkit.course.data import with_pictures_attached
from tdkit.course.materials import IMPORT, Materials, Question, SourceCell, read_tests
from tdkit.course.modules import describe_fault, import_from
from tdkit.course.names import bound_names, imported_modules
from tdkit.course.reference import is_whole_cell, sections
from tdkit.errors import UserError
from tdkit.results import Kind, QuestionInfo

_ASKS_FOR_AN_ID = """\
**Your own questions.** Type your student id between the quotes below, and run that cell. Each \
`grader.show_my_question` cell further down then shows a question made for you, when you run it. You are \
marked on the questions that you see, so a mistyped id costs nothing."""


def load_materials(assignment: Assignment) -> Materials:
    sheet = load_sheet(assignment)
    off = assignment.settings.points.keys() - assignment.points.keys()
    cells: list[SourceCell] = []
    questions: dict[str, Question] = {}
    prompt, whole_cells = SourceCell(0, "", "markdown", ""), sections(assignment)
    for cell in _read_cells(assignment):
        cell = replace(cell, answers=_stubs_in(assignment, cell))
        if off & set(cell.tagged("for:")) or (cell.answers and off >= set(cell.answers)):
            continue
        if cell.kind == "markdown":
            folder = assignment.notebook.parent
            cell = replace(
                cell, authored=cell.source, template=with_pictures_attached(folder, cell.source)[0]
            )
            text, linked = with_pictures_attached(
                folder, fill(cell.source, values_in(assignment, cell, sheet))
            )
            attached = {name: data for name, data in cell.attachments.items() if name in unquote(text)}
            cell = replace(cell, source=text, attachments=attached | linked)
        if cell.section and cell.section not in whole_cells:
            line = f"# %% answer:{cell.section}"
            raise _fault(assignment, cell, f"needs a line `{line}` in solutions/{assignment.solution.name}")
        cell = replace(cell, answers=tuple(name for name in cell.answers if name not in off))
        for name in cell.answers:
            if name in questions:
                raise _fault(
                    assignment, cell, f"gives {name} a value, as cell {questions[name].cell.number} does"
                )
            answer = sheet.answers.get(name)
            info = _describe(assignment, name, answer, cell, prompt.source)
            questions[name] = Question(info, cell, prompt, answer)
            if answer is None:
                questions[name] = replace(questions[name], form=_form(name, cell, whole_cells))
        if cell.kind == "markdown" and not cell.answers:
            prompt = cell
        cells.append(cell)
    if missing := [name for name in assignment.points if name not in questions]:
        raise UserError(
            f"course.toml gives points for {missing[0]}, but {assignment.notebook.name} has no stub for it."
        )
    if assignment.settings.personal:
        if not any(cell.by_term for cell in cells):
            raise UserError(
                f"{assignment.name} has `personal = true`, but no text cell has a {{{{value}}}} to vary."
            )
        cells.insert(0, SourceCell(1, "tdkit-about-id", "markdown", _ASKS_FOR_AN_ID))
        cells.insert(1, SourceCell(1, "tdkit-id", "code", 'student_id = ""'))
    return Materials(assignment, cells, questions, _helpers(assignment, cells), whole_cells)


def _form(name: str, cell: SourceCell, whole_cells: dict[str, str]) -> Literal["function", "object", "cell"]:
    if is_whole_cell(name, section := whole_cells.get(name)):
        return "cell"
    nodes = ast.parse(section).body if section else cell.statements
    return "function" if any(isinstance(n, ast.FunctionDef) and n.name == name for n in nodes) else "object"


def load_sheet(assignment: Assignment, purpose: str = "sheet") -> Sheet:
    module = import_from(assignment, assignment.autograder / "questions.py")
    if module is None:
        return Sheet()
    try:
        sheet: Sheet = module.sheet(np.random.default_rng(assignment.derive_seed(purpose)))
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
    names += [*cell.tagged("written:"), cell.section]
    return tuple(name for name in dict.fromkeys(names) if name in assignment.settings.points)


def values_in(assignment: Assignment, cell: SourceCell, sheet: Sheet) -> dict[str, str]:
    """The text of each {{name}} in a cell."""
    values = {}
    for placeholder in PLACEHOLDER.finditer(cell.template):
        if placeholder[1] not in sheet.values:
            raise _fault(assignment, cell, f"has {placeholder[0]}, for which questions.py gives no value")
        found = sheet.values[placeholder[1]]
        values[placeholder[1]] = found if isinstance(found, str) else show(found)
    return values


def _describe(
    assignment: Assignment, name: str, answer: Answer | None, cell: SourceCell, prompt: str
) -> QuestionInfo:
    points = assignment.points[name]
    if isinstance(answer, Written) != (name in cell.tagged("written:")):
        raise _fault(assignment, cell, f"and questions.py disagree on whether {name} is a written answer")
    if isinstance(answer, Written):
        return QuestionInfo(name, "written", answer.title, points, prompt, tuple(answer.rubric), answer.guide)
    if answer is not None:
        kind: Kind = "number" if isinstance(answer, Number) else "choice"
        if isinstance(answer, Matching):
            # Its keys are only in the stub.
            prompt += f"\n\n```python\n{cell.source}\n```"
        return QuestionInfo(name, kind, answer.title, points, prompt)
    return QuestionInfo(name, "code", name, points, prompt)


def _helpers(assignment: Assignment, cells: list[SourceCell]) -> dict[str, str]:
    """Only the modules that the notebook imports, so a stray file beside it is never handed out."""
    folder = assignment.notebook.parent
    available = {path.stem: path for place in (folder.parent, folder) for path in place.glob("*.py")}
    helpers: dict[str, str] = {}
    wanted = [name for cell in cells for node in cell.statements for name in sorted(imported_modules(node))]
    wanted += [
        name for source in read_tests(assignment, "test_visible.py") for name in IMPORT.findall(source)
    ]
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
