"""Gives each test its question, and writes the assignment's files."""

import ast
import builtins
import json
import keyword
import re
from dataclasses import dataclass, field
from functools import cached_property
from textwrap import indent

from tdkit.course.names import bound_names
from tdkit.course.settings import RESERVED
from tdkit.handout.building import new_cell, new_notebook, notebook_bytes
from tdkit.importing.names import Statement, behind, statements_in
from tdkit.importing.parts import Cell, Essay, Part, Test, as_python, statements_of
from tdkit.importing.pytests import Translation, title_of
from tdkit.importing.script import script

# They would ask for one of the term's numbers.
_DOUBLE_BRACES = re.compile(r"\{\{(\s*\w+\s*)\}\}")


@dataclass(eq=False)
class Question:
    name: str
    cell: Cell
    is_cell: bool
    """Its tests see the notebook as it is after the cell, and not one function or class."""
    tests: list[Test] = field(default_factory=list)

    @property
    def marking(self) -> list[Test]:
        """A test without points marks only if they all are."""
        sound = [test for test in self.tests if not test.problem]
        return [test for test in sound if test.points] or ([] if any(t.points for t in self.tests) else sound)


class Plan:
    def __init__(self, parts: list[Part]) -> None:
        self.parts = parts
        self.cells = [part for part in parts if isinstance(part, Cell)]
        self.tests = [part for part in parts if isinstance(part, Test)]
        self._statements = statements_in(parts)
        self._taken = {*RESERVED, *vars(builtins)}.union(*(each.binds for each in self._statements))
        self._taken |= {name for cell in self.cells for name in _bound_in_stub(cell)}
        self.questions: dict[str, Question] = {}
        for cell in self.cells:
            if cell.essay:
                cell.essay.name = _unique(cell.essay.name, f"written_{cell.number}", self._taken)
        names: set[str] = set()
        for test in self.tests:
            test.name = _unique(test.name.removeprefix("test_"), f"cell_{test.number}", names)
            self._place(test)

    def _before(self, part: Part) -> list[Statement]:
        earlier = set(self.parts[: self.parts.index(part)])
        return [each for each in self._statements if each.part in earlier]

    def _place(self, test: Test) -> None:
        earlier = self._before(test)
        translation = Translation(test.code, earlier)
        above = self.parts[: self.parts.index(test)]
        code = [each for each in above if isinstance(each, Cell) and each.kind == "code"]
        if not statements_of(test.code):
            test.problem = test.problem or "it holds no Python that can be run"
            return
        if not (translation.looks_at_answers and code):
            test.problem = test.problem or "it reads nothing that the notebook defines"
            return
        if found := self._definition_tested(test, translation, earlier):
            name, cell, is_cell = *found, False
        else:
            read = behind(translation.needs.names, self._statements)
            setters = {each.part for each in earlier if each.sets & read}
            cell = [code[0], *(each for each in code if each.solution is not None or each in setters)][-1]
            same = [each.name for each in self.questions.values() if each.is_cell and each.cell is cell]
            wanted = test.group or cell.name or test.name
            name, is_cell = same[0] if same else _unique(wanted, f"answer_{cell.number}", self._taken), True
        self.questions.setdefault(name, Question(name, cell, is_cell)).tests.append(test)

    def _definition_tested(
        self, test: Test, translation: Translation, earlier: list[Statement]
    ) -> tuple[str, Cell] | None:
        """The student's function or class, if the test would see the same at the notebook's end."""
        own = [each for each in self._statements if isinstance(each.part, Cell)]
        read = behind(translation.needs.names, self._statements)
        names = read.intersection(translation.needs.names)
        last = next((each for each in reversed(own) if each in earlier and each.sets & names), None)
        if not (last and isinstance(last.part, Cell) and last.is_students):
            return None
        defined = [each for each in own if each.part is last.part and each.binds & names]
        if not (defined and isinstance(node := defined[-1].node, ast.FunctionDef | ast.ClassDef)):
            return None
        is_settled = not any(each.sets & read and not each.is_import for each in own if each not in earlier)
        stubs = [cell for cell in self.cells if node.name in _bound_in_stub(cell)]
        is_only = stubs == [last.part] and sum(node.name in each.binds for each in own) == 1
        uncalled = re.search(rf"\b{node.name}\b(?! *\()", _code_only(test))
        is_only_called = isinstance(node, ast.ClassDef) or not uncalled
        is_free = node.name.isascii() and node.name not in RESERVED
        return (node.name, last.part) if is_settled and is_only and is_only_called and is_free else None

    @property
    def essays(self) -> list[tuple[Cell, Essay]]:
        """With each question that has no test left, so that its points are not lost."""
        found = [(cell, cell.essay) for cell in self.cells if cell.essay]
        for question in self.questions.values():
            if not question.marking and (points := sum(test.points for test in question.tests)):
                found.append((question.cell, Essay(f"{question.name}_by_hand", points, question.cell.code)))
        return found

    @property
    def points(self) -> dict[str, float]:
        placed = [
            (q.cell, q.name, sum(t.points for t in q.marking)) for q in self.questions.values() if q.marking
        ]
        placed += [(cell, essay.name, essay.points) for cell, essay in self.essays]
        return {name: round(points, 6) for _, name, points in sorted(placed, key=lambda each: each[0].number)}

    @property
    def left_out(self) -> dict[Test, str]:
        marking = {test for question in self.questions.values() for test in question.marking}
        checks = {test for each in self.questions.values() if each.marking for test in each.tests}
        return {
            test: test.problem or "it has no points, and would mark nothing"
            for test in self.tests
            if test.problem or not (test in marking or (test in checks and test.visible == test.source))
        }

    @cached_property
    def sections(self) -> dict[Cell, str]:
        found = {c: f"cell_{c.number}" for c in self.cells if c.kind == "code" and c.solution is not None}
        return found | {q.cell: q.name for q in sorted(self.questions.values(), key=lambda q: q.is_cell)}

    def notebook(self) -> bytes:
        cells = []
        for count, cell in enumerate(self.cells, 1):
            tags = [f"written:{essay.name}" for holder, essay in self.essays if holder is cell]
            tags += [f"answer:{self.sections[cell]}"] if cell in self.sections else []
            tags += ["raises-exception"] if cell.fails and cell.solution is None else []
            source = cell.source if cell.kind == "code" else _DOUBLE_BRACES.sub(r"{ {\1} }", cell.source)
            cell_id = cell.name if re.fullmatch(r"[\w-]{1,64}", cell.name, re.ASCII) else f"imported-{count}"
            made = new_cell(cell_id, cell.kind, source, tags=tags)
            cells.append(made | ({"attachments": cell.attachments} if cell.attachments else {}))
        return notebook_bytes(new_notebook(cells))

    def solution(self) -> str:
        return script(self.cells, self.sections)

    def test_file(self, *, visible: bool) -> str:
        functions, imports = [], {"import pytest"}
        for question in self.questions.values():
            for test in question.tests:
                code = as_python(test.visible) if visible else test.code
                earlier = self._before(test)
                translation = Translation(code, _public(earlier) if visible else earlier)
                if visible and (test.problem or not (question.marking and translation.looks_at_answers)):
                    continue
                title = (
                    title_of(test.visible, is_all=code.strip() == test.visible.strip())
                    or test.name.replace("_", " ").capitalize()
                )
                text = translation.function(test.name, title, question.name, is_cell=question.is_cell)
                if visible:
                    functions.append(text)
                elif test.problem:
                    functions.append(f"# Not carried over: {test.problem}\n{indent(text, '# ')}")
                elif test in question.marking:
                    functions.append(f"@pytest.mark.criterion(weight={test.points or 1:.6g})\n{text}")
                imports |= set() if test.problem else {*translation.needs.imports}
        return "\n\n".join(["".join(f"{line}\n" for line in sorted(imports)), *functions])

    def answer_key(self) -> str:
        lines = ["from tdkit.authoring import Sheet, Written\n\n\ndef sheet(rng):\n    answers = {"]
        public = "".join(word for cell in self.cells for word in cell.source.split())
        for _, essay in self.essays:
            title = essay.name.replace("_", " ").capitalize()
            lines += [
                f'        "{essay.name}": Written(',
                f'            "{title}",',
                "            rubric=[],",
            ]
            # What the handout itself says is no part of an answer.
            answer = essay.model_answer.split("\n")
            model = "\n".join(
                line for line in answer if not line or "".join(line.split()) not in public
            ).strip()
            for key, text in {"guide": essay.guide or model, "model_answer": model}.items():
                lines += [f"            {key}={json.dumps(text, ensure_ascii=False)},"] if text else []
            lines.append("        ),")
        return "\n".join([*lines, "    }", "    return Sheet(answers)", ""])


def _public(statements: list[Statement]) -> list[Statement]:
    return [s for s in statements if not isinstance(s.part, Test) or s.is_import or s.text in s.part.visible]


def _code_only(test: Test) -> str:
    """Without comments and strings."""
    return re.sub(r"""(["']).*?\1""", "", ast.unparse(ast.parse(test.code)))


def _bound_in_stub(cell: Cell) -> set[str]:
    nodes = statements_of(as_python(cell.source)) if cell.kind == "code" else []
    return {name for node in nodes for name in bound_names(node)}


def _unique(wanted: str, otherwise: str, taken: set[str]) -> str:
    """A Python name. nbgrader's own ids, such as cell-58394f1a, say nothing."""
    name = re.sub(r"\W+", "_", wanted, flags=re.ASCII).strip("_")
    name = otherwise if not name or re.fullmatch(r"cell_[0-9a-f]{8,}", name) else name
    name = f"q{name}" if name[0].isdigit() else name
    while name in taken or keyword.iskeyword(name):
        name += "_cell"
    taken.add(name)
    return name
