"""Builds the assignment in a scratch course, tries it there, and only then adds it to the real one."""

import json
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tdkit.course import Assignment, Course, load_course
from tdkit.course.data import files_named, pictures_linked
from tdkit.course.loading import load_materials
from tdkit.course.materials import IMPORT
from tdkit.errors import UserError
from tdkit.files import source_files, write_atomically
from tdkit.handout import build_handout, leaks
from tdkit.handout.visible import ReferenceFailsCheck
from tdkit.importing import from_nbgrader, from_otter
from tdkit.importing.names import INSIDERS, is_written, statements_in
from tdkit.importing.parts import Cell, Part, Test, text_of
from tdkit.importing.plan import Plan
from tdkit.importing.pytests import without_nose
from tdkit.importing.script import cut_at_errors, script
from tdkit.results import Result
from tdkit.scaffold.assignment import add_assignment, check_name
from tdkit.verify.notebooks import grade_solution


@dataclass
class Imported:
    assignment: Assignment
    plan: Plan
    result: Result
    """What the instructor's own solution earns."""
    notes: list[str]


def import_notebook(course: Course, path: Path, name: str) -> Imported:
    check_name(course, name)
    parts = _with_shared_code(_with_insiders(_read(path)))
    cells = [part for part in parts if isinstance(part, Cell)]
    with tempfile.TemporaryDirectory(prefix="tdkit-import-") as folder:
        root = Path(folder).resolve()
        assignment = _scratch_assignment(course, root, name, {})
        for file, source in _files_beside(path.parent, parts).items():
            write_atomically(assignment.notebook.parent / file, source.read_bytes())
        write_atomically(assignment.solution, script(cells, dict.fromkeys(cells, "")).encode())
        notes = cut_at_errors(assignment, cells)
        plan = Plan(parts)
        result = None
        while result is None:
            assignment = _write(plan, _scratch_assignment(course, root, name, plan.points))
            result = _try(plan, assignment, notes)
        places = (assignment.notebook.parent, assignment.solution, assignment.autograder)
        made = [file for place in places for file in source_files(place)]
        files = {file.relative_to(root).as_posix(): file.read_bytes() for file in made}
    return Imported(add_assignment(course, name, _table(name, plan.points), files), plan, result, notes)


def _read(path: Path) -> list[Part]:
    try:
        cells = _cells_in(path)
        if from_otter.recognises(cells):
            return list(from_otter.read(cells))
        if from_nbgrader.recognises(cells):
            return [*_header(path), *from_nbgrader.read(cells)]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UserError(f"{path} cannot be read as a notebook: {error}") from None
    raise UserError(f"{path} has neither nbgrader's graded cells nor otter's `# BEGIN QUESTION` cells.")


def _cells_in(path: Path) -> list[dict[str, Any]]:
    cells = json.loads(path.read_bytes())["cells"]
    return [c | {"source": without_nose(text_of(c))} if c["cell_type"] == "code" else c for c in cells]


def _header(notebook: Path) -> list[Cell]:
    """nbgrader starts each handout with source/header.ipynb, so its words are not a student's own."""
    path = notebook.parent.parent / "header.ipynb"
    return [Cell(0, cell["cell_type"], text_of(cell)) for cell in _cells_in(path)] if path.is_file() else []


def _with_insiders(parts: list[Part]) -> list[Part]:
    """The notebook imports these for its tests."""
    lines = set()
    for test in parts:
        if isinstance(test, Test):
            lines.update(INSIDERS.findall(test.source))
            test.source, test.visible = INSIDERS.sub("", test.source), INSIDERS.sub("", test.visible)
    return [Cell(0, "code", "\n".join(sorted(lines))), *parts] if lines else parts


def _with_shared_code(parts: list[Part]) -> list[Part]:
    """What a test cell openly defines and a later cell relies on stays in the notebook, in that place."""
    statements, kept = statements_in(parts), set()
    waiting = [each for each in statements if isinstance(each.part, Cell)]
    for each in waiting:
        for name in each.reads:
            binders = [other for other in statements[: statements.index(each)] if name in other.binds]
            if binders and all(isinstance(other.part, Test) for other in binders):
                last = binders[-1]
                if last not in kept and isinstance(last.part, Test) and last.text in last.part.visible:
                    kept.add(last)
                    waiting.append(last)
    found: list[Part] = []
    for part in parts:
        shared = "\n".join(each.text for each in statements if each in kept and each.part is part)
        found += [part, Cell(part.number, "code", shared)] if shared else [part]
    return found


def _files_beside(folder: Path, parts: list[Part]) -> dict[str, Path]:
    """The modules that it imports, the data that it names and the pictures that it links."""
    code = [part.code for part in parts]
    prose = [part.source for part in parts if isinstance(part, Cell) and part.kind != "code"]
    files: dict[str, Path] = {}
    for source in code:
        for module in (folder / f"{name}.py" for name in IMPORT.findall(source)):
            if module.is_file() and files.setdefault(module.name, module) is module:
                code.append(module.read_text(encoding="utf-8-sig"))
    pictures = (path for text in prose for path in pictures_linked(folder, text).values())
    inside = {path.relative_to(folder).as_posix(): path for path in pictures if path.is_relative_to(folder)}
    # One left behind by the instructor's own run would give the answer away.
    statements = statements_in(parts)
    named = files_named(folder, code, prose)
    data = {name: path for name, path in named.items() if not is_written(name, statements)}
    return files | data | {n: path for n, path in inside.items() if ".." not in n}


def _table(name: str, points: dict[str, float]) -> bytes:
    lines = [
        f"[assignments.{name}]",
        "slip_credit = 0  # as in nbgrader and otter; without this line, the course's counts",
        "",
        f"[assignments.{name}.points]",
        *(f"{key} = {value:g}" for key, value in points.items()),
    ]
    return "".join(f"{line}\n" for line in lines).encode()


def _scratch_assignment(course: Course, root: Path, name: str, points: dict[str, float]) -> Assignment:
    settings = (course.root / "course.toml").read_bytes()
    write_atomically(root / "course.toml", settings + b"\n" + _table(name, points))
    for package in ("autograder", "solutions", f"autograder/{name.replace('-', '_')}"):
        write_atomically(root / package / "__init__.py", b"")
    return load_course(root).assignments[name]


def _write(plan: Plan, assignment: Assignment) -> Assignment:
    write_atomically(assignment.notebook, plan.notebook())
    write_atomically(assignment.solution, plan.solution().encode())
    write_atomically(assignment.autograder / "test_hidden.py", plan.test_file(visible=False).encode())
    write_atomically(assignment.autograder / "test_visible.py", plan.test_file(visible=True).encode())
    if plan.essays:
        write_atomically(assignment.autograder / "questions.py", plan.answer_key().encode())
    # The files may change within the second by which Python tells that its caches are stale.
    for cache in assignment.course.root.rglob("*.pyc"):
        cache.unlink()
    sys.modules.pop(f"autograder.{assignment.module}.questions", None)
    return assignment


def _try(plan: Plan, assignment: Assignment, notes: list[str]) -> Result | None:
    """None if a test had to be set aside, so that it must be tried again."""
    materials, tests = load_materials(assignment), {test.name: test for test in plan.tests}
    try:
        handout = build_handout(materials, hints=False)
    except ReferenceFailsCheck as error:
        test = tests[error.test.removeprefix("test_")]
        test.visible, test.why_no_check = "", error.cause
        return None
    result = grade_solution(materials, handout)
    for broken in result.broken_tests:
        tests[broken.name].problem = broken.reason
    if result.broken_tests:
        return None
    unchecked = (test for test in plan.tests if test.why_no_check and not test.problem)
    notes += [f"Cell {test.number} gives students no check: {test.why_no_check}" for test in unchecked]
    notes += [*result.attention, *leaks(materials, handout)]
    return result
