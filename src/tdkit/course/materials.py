"""An assignment's cells, questions and helpers, and what follows from them."""

import ast
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

import msgspec

from tdkit.authoring import Mistake
from tdkit.authoring.answers import Answer
from tdkit.authoring.forms import PLACEHOLDER
from tdkit.course import Assignment
from tdkit.course.data import files_named
from tdkit.course.modules import import_from
from tdkit.errors import UserError
from tdkit.results import QuestionInfo

WRITE_HERE = "*Write your answer here.*"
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

MAGIC = re.compile(r"(?m)^([ \t]*)([%!][A-Za-z%].*|\?[\w.]+|[\w.]+\?\??) *$")
IMPORT = re.compile(r"(?m)^[ \t]*(?:import|from(?= \S+ import)) +(\w[\w.]*)")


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
    template: str = ""
    """A text cell before its values were filled in."""
    authored: str = ""
    """And before its pictures were attached, as it is in a handout that nbgrader or otter made."""

    @property
    def by_term(self) -> bool:
        """Its numbers come from the term's seed."""
        return bool(PLACEHOLDER.search(self.template))

    @cached_property
    def statements(self) -> list[ast.stmt]:
        if self.kind != "code":
            return []
        python = MAGIC.sub(r"\1pass", self.source)
        for source in (self.source, python):
            with suppress(SyntaxError):
                return ast.parse(source).body
        # A stub may be left unfinished, and a cell may be there to show an error.
        is_excused = self.section or "raises-exception" in self.tags or self.source.startswith("%%")
        return [] if is_excused else ast.parse(python).body

    def tagged(self, prefix: str) -> list[str]:
        return [tag.removeprefix(prefix) for tag in self.tags if tag.startswith(prefix)]

    @property
    def section(self) -> str:
        """The part of the solution that takes the place of the whole cell, if it names one."""
        return "".join(self.tagged("answer:")[:1])


@dataclass(frozen=True)
class Question:
    info: QuestionInfo
    cell: SourceCell
    prompt_cell: SourceCell
    answer: Answer | None
    """None for a code question."""
    form: Literal["function", "object", "cell", ""] = ""
    """What a code question's tests get: a function, a class or variable, or the notebook up to its cell."""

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
    sections: dict[str, str]
    """The solution's answers for whole cells."""

    @cached_property
    def visible_tests(self) -> list[str]:
        return read_tests(self.assignment, "test_visible.py")

    @cached_property
    def data(self) -> dict[str, Path]:
        """The files that the handout carries, by their paths from the notebook."""
        code = [cell.source for cell in self.cells if cell.kind == "code"]
        code += [*self.helpers.values(), *self.visible_tests]
        prose = [cell.source for cell in self.cells if cell.kind != "code"]
        return files_named(self.assignment.notebook.parent, code, prose)

    @cached_property
    def libraries(self) -> list[str]:
        """The installed modules that the notebook, its helpers, its reference and its tests import."""
        sources = [
            *self.helpers.values(),
            *read_tests(self.assignment, "*.py"),
            *_read([self.assignment.solution]),
        ]
        sources += [cell.source for cell in self.cells if cell.kind == "code"]
        found = {name for source in sources for name in IMPORT.findall(source)}
        ours = {
            "autograder",
            "solutions",
            "tdkit",
            "pytest",
            "otter",
            *self.helpers,
            *sys.stdlib_module_names,
        }
        return sorted(name for name in found if name.partition(".")[0] not in ours)

    @cached_property
    def is_looked_into(self) -> bool:
        """Tests read more of a notebook than its functions and classes, so any statement may matter."""
        defined = {getattr(node, "name", "") for cell in self.cells for node in cell.statements}
        is_cell = any(question.form == "cell" for question in self.questions.values())
        return is_cell or not defined.issuperset(self.code_questions) or self.tests_take_the_notebook

    @cached_property
    def tests_take_the_notebook(self) -> bool:
        return any(
            re.search(r"[(,]\s*notebook\s*[,)]", source) for source in read_tests(self.assignment, "*.py")
        )

    @cached_property
    def solutions(self) -> ModuleType | None:
        return import_from(self.assignment, self.assignment.solution)

    def reference(self, question: str) -> Any:
        """None for a whole cell."""
        if self.questions[question].form == "cell":
            return None
        if not hasattr(self.solutions, question):
            raise UserError(f"solutions/{self.assignment.solution.name} does not define {question}.")
        return getattr(self.solutions, question)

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

    @property
    def function_questions(self) -> list[str]:
        return [name for name, question in self.questions.items() if question.form == "function"]


def read_tests(assignment: Assignment, pattern: str) -> list[str]:
    return _read(sorted(assignment.autograder.glob(pattern)))


def _read(paths: list[Path]) -> list[str]:
    return [path.read_text(encoding="utf-8-sig", errors="replace") for path in paths if path.is_file()]
