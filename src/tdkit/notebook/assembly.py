"""Builds a notebook's program: all of the student's code, wherever it is, without the handout's chores."""

import builtins
import re
from dataclasses import replace

from tdkit.notebook.cells import MAX_CELL_CHARACTERS, code_cells
from tdkit.notebook.program import Placed, Program
from tdkit.notebook.provided import Provided
from tdkit.notebook.reading import Cell, Notebook
from tdkit.notebook.statements import parse_cell

# Slow to import and of no effect on an answer unless used.
_COSTLY = frozenset({"matplotlib", "IPython", "gymnasium", "pandas", "ipywidgets", "otter"})
_MAX_STATEMENTS = 5000
_MAX_TEXT_CELLS = 50
_FENCED = re.compile(r"(?ms)^```\w*[ \t]*\n(.*?)^```")
_LOOKS_LIKE_CODE = re.compile(r"(?m)\bdef +(\w+) *\(|^[ \t]*(\w+) *=|^(?:import|from) \w")


def build_program(notebook: Notebook, provided: Provided) -> Program:
    asked = provided.materials.questions
    questions = [name for name, question in asked.items() if question.info.kind != "written"]
    program = Program(questions, notebook.python, [Placed(line, 0, True) for line in provided.imports])
    cells, too_long = code_cells(notebook, provided.materials)
    for cell in cells:
        _add(program, cell, provided)
    for cell in too_long[:20]:
        problem = f"Cell {cell.number} was not run: it has over {MAX_CELL_CHARACTERS:,} characters."
        program.notes.append(problem)
        program.doubts |= {name: problem for name in questions if re.search(rf"\b{name}\b", cell.source)}
    _add_code_in_text(program, notebook, provided)
    if len(program.placed) > _MAX_STATEMENTS:
        program.placed = program.needed_for(questions)
    program.placed = _without_unused(program, provided)
    return program


def _add(program: Program, cell: Cell, provided: Provided) -> None:
    parsed = parse_cell(cell.source)
    program.filenames[parsed.filename] = cell.number
    program.sources[cell.number] = cell.source
    program.broken += [(cell.number, broken) for broken in parsed.broken]
    if cell.kind != "code":
        program.notes.append(f"Cell {cell.number} is a text cell that holds code. It was run as code.")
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


def _add_code_in_text(program: Program, notebook: Notebook, provided: Provided) -> None:
    """A text cell is run only if it is plainly code, and defines something that the answers lack."""
    texts = [cell for cell in notebook.cells if cell.kind != "code" and cell.number not in program.sources]
    own = ((cell, provided.students_text(cell)[:20_000]) for cell in texts)
    candidates = [(cell, text) for cell, text in own if _LOOKS_LIKE_CODE.search(text)][-_MAX_TEXT_CELLS:]
    for cell, text in reversed(candidates):
        lacking = _lacking(program)
        code = "\n".join(_FENCED.findall(text)) or text
        parsed = parse_cell(code)
        if not parsed.broken and any(statement.binds & lacking for statement in parsed.statements):
            _add(program, replace(cell, source=code), provided)
            program.placed.sort(key=lambda placed: placed.cell)
            continue
        for function, variable in _LOOKS_LIKE_CODE.findall(text):
            # In prose, "q_update = 2.15" is a way of speaking.
            if function in lacking or (
                variable in lacking and variable not in provided.materials.code_questions
            ):
                name = function or variable
                program.doubts.setdefault(name, f"Cell {cell.number} is text, yet seems to hold {name}.")


def _lacking(program: Program) -> set[str]:
    needed = program.needed_for(program.questions, through_effects=False)
    wanted = {name for placed in needed for name in placed.statement.uses} | set(program.questions)
    return wanted - {name for placed in needed for name in placed.statement.binds} - vars(builtins).keys()


def _without_unused(program: Program, provided: Provided) -> list[Placed]:
    """The handout's own examples and costly imports run only if something of the student's needs them."""
    costly = _COSTLY | provided.materials.helpers.keys()

    def optional(placed: Placed) -> bool:
        return placed.provided or (placed.statement.kind == "import" and placed.statement.imports <= costly)

    used = {name for placed in program.placed if not optional(placed) for name in placed.statement.uses}
    needed = set(program.needed_for([*used, *program.questions]))
    return [placed for placed in program.placed if placed in needed or not optional(placed)]
