"""What grading takes and what it gives: the records between the engine and the gradebook.

Every string here is plain text unless it says otherwise, and any of them may hold a student's words.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import force_setattr, replace

Kind = Literal["code", "number", "choice", "written"]
PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
"""The only pictures that are kept and shown. An SVG could hold a script."""
OUR_FAULT = ", not in the student's work: "
"""What follows this in a cause for attention is for staff alone: it may quote a hidden test."""
Edit = tuple[tuple[str, str], ...]
"""Replacements in a reference's source, all made at once."""


class Submission(Struct, frozen=True):
    """The files of one attempt."""

    key: str
    """The caller's name for it, handed back with the result."""
    files: dict[str, Path]
    """Each file's name as handed in (relative, with / between folders), and where its bytes are."""
    chosen: str | None = None
    """The notebook that staff picked. It is graded even if it looks like another term's or assignment's."""
    is_solution: bool = False
    """Staff's own: the provided cells are all run too, and one that fails needs attention."""
    only: tuple[str, ...] = ()
    """The questions that are wanted, if not all. The result has the rest too if they cannot be kept apart."""


class WrongAnswer(Struct, frozen=True):
    """An answer whose lines at fault are wanted."""

    key: str
    question: str
    code: list["Excerpt"]
    right_answers: list[str]
    """Classmates' code, to borrow from."""
    is_named: bool


class QuestionInfo(Struct, frozen=True):
    """A question as it was put to the whole class."""

    id: str
    kind: Kind
    title: str
    max_score: float
    prompt: str
    """Markdown with $TeX$, by staff."""
    rubric: tuple[str, ...] = ()
    """A student sees it only in the report on an answer that was marked by it."""
    guide: str = ""
    """For markers only."""
    is_on_paper: bool = False


class Mistake(Struct, frozen=True, omit_defaults=True):
    id: str
    title: str
    """What the answer does, as a sentence to the student: "Your update bootstraps past the end ..."."""
    hint: str
    """What to think about. Markdown with $TeX$, by staff. It reaches the handout, so it holds no solution."""
    section: str = ""
    """The heading of the notebook to reread; or several with " | " between, for the first that it has."""
    label: str = ""
    """A few words for the class report: "Uses the stale terminal row"."""
    edits: Any = ()
    """The ways of making it from the reference: each `(old, new)`, or a dict of several made at once."""

    def __post_init__(self) -> None:
        edits = [tuple(way.items()) if isinstance(way, dict) else way for way in self.edits]
        force_setattr(
            self, "edits", tuple((tuple(way),) if isinstance(way[0], str) else way for way in edits)
        )

    def also(self, *edits: Any) -> "Mistake":
        """The same mistake, with further ways of making it."""
        return Mistake(self.id, self.title, self.hint, self.section, self.label, [*self.edits, *edits])


class Table(Struct, frozen=True):
    caption: str
    rows: tuple[tuple[str, ...], ...]
    """The first is the header."""

    def text(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.rows, strict=True)]
        lines = ("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in self.rows)
        return "\n".join([f"{self.caption}:", *lines])


class CounterExample(Struct, frozen=True, omit_defaults=True):
    """A small public case that can be checked on paper. `sentence` shows how its parts are read."""

    given: str
    """For example "entry 4, reward 5 and a leftover 3 in the exit row"."""
    yours: str
    """For example "gives 4.925" or "raises KeyError"."""
    right: str
    """For example "be 4.25" or "raise ValueError"."""
    right_working: tuple[str, ...] = ()
    your_working: tuple[str, ...] = ()
    """Their arithmetic, only where it is known."""
    call: str = ""
    """Python that runs the case in the student's notebook."""
    tables: tuple[Table, ...] = ()
    """The inputs that `given` only names."""

    def sentence(self) -> str:
        return f"With {self.given}, yours {self.yours}; it should {self.right}."


class QuizOrder(Struct, frozen=True):
    """A student who is to get a quiz."""

    key: str
    functions: list[str]
    """Those that it may ask about."""
    code: dict[str, str]
    mistakes: dict[str, list[str]]
    """For each answer that was wrong, what staff are told of it."""


class QuizQuestion(Struct, frozen=True):
    title: str
    task: str = ""
    prompt: str = ""
    """Markdown with $TeX$, by staff."""
    code: str = ""
    tables: tuple[Table, ...] = ()
    answer: Sequence[str] = ()
    """For staff only, as is the rest."""
    workings: dict[str, Sequence[str]] = {}
    answer_tables: tuple[Table, ...] = ()

    @property
    def lines(self) -> int:
        """About how many it takes on a page, less its code."""
        text = f"{self.title}\n{self.prompt}\n{self.task}"
        return text.count("\n") + len(text) // 100 + sum(2 + len(table.rows) for table in self.tables)


class ErrorSite(Struct, frozen=True):
    """An exception, at the student's own line. Cells count from 1 at the top, text cells included."""

    kind: str
    message: str
    cell: int = 0
    line: int = 0
    source: str = ""

    def sentence(self) -> str:
        place = f" at cell {self.cell}, line {self.line} (`{self.source}`)" if self.cell else ""
        return f"{self.kind}{place}" + (f": {self.message}" if self.message else "")


class Excerpt(Struct, frozen=True):
    """Lines of the student's notebook."""

    cell: int
    line: int
    text: str


class Fault(Struct, frozen=True):
    """A line of the student's that has to change."""

    cell: int
    line: int
    text: str
    advice: str
    """What sort of change, to follow "Line 3"."""

    def sentence(self) -> str:
        return f"Cell {self.cell}, line {self.line} (`{self.text}`) {self.advice}."


class Mend(Struct, frozen=True, omit_defaults=True):
    """A change of a few lines that makes an answer pass every test. Empty if the search found none."""

    faults: tuple[Fault, ...] = ()
    diff: str = ""
    """For staff only, as is the next: both may hold the reference's code or a classmate's."""
    gist: str = ""
    """The same for two answers that are mended alike."""


class CriterionResult(Struct, omit_defaults=True):
    id: str
    title: str
    score: float
    max_score: float
    note: str = ""


class Diagnosis(Struct, omit_defaults=True):
    mistakes: list[Mistake] = []
    when: str = ""
    """A sentence on when the answer goes wrong, if no catalogued mistake explains it."""
    formulas: list[str] = []
    """Sentences on what it computes, where probes pin that down."""
    examples: list[CounterExample] = []
    error: ErrorSite | None = None
    behaviour: str = ""
    """Equal for two answers to a question that behave alike on every probe."""
    inherited_from: str = ""
    """The question whose function this one calls and whose mistake carries over; it is explained there."""
    mend: Mend | None = None
    """None until it has been looked for."""
    is_broad: bool = False
    """Its mistake is known only from a lost criterion, so a closer name may yet be found."""

    def __post_init__(self) -> None:
        self.mistakes = [replace(each, edits=()) if each.edits else each for each in self.mistakes]

    @property
    def faults(self) -> tuple[Fault, ...]:
        """The lines that are proven wrong: changing them alone mends the answer, or else it raised there."""
        if self.mend and self.mend.faults:
            return self.mend.faults
        error = self.error
        return (
            (Fault(error.cell, error.line, error.source, "raises an error"),) if error and error.cell else ()
        )


class QuestionResult(Struct, omit_defaults=True):
    id: str
    score: float | None
    """None where nobody has determined it: a written answer, or a question that needs attention."""
    max_score: float
    answered: bool = True
    answer: str = ""
    """A written answer's Markdown, or a number or choice as the student gave it."""
    code: list[Excerpt] = []
    """The statements that make up a code answer, helpers included."""
    criteria: list[CriterionResult] = []
    diagnosis: Diagnosis | None = None
    notes: list[str] = []
    checks: list[CriterionResult] = []
    """The visible checks, 1 or 0 out of 1 each, when they were asked for. They carry no points."""
    pictures: dict[str, str] = {}
    """Each data: address, by the address that the answer's Markdown gives for it."""
    comments: list[str] = []
    """Those in the cells of a code answer."""
    prompt: str = ""
    """The question as it was put to this student, where that is not as to the class."""

    @property
    def awaits_lines(self) -> bool:
        """It is code that lost marks by a fault of its own, and nobody has looked for its mend."""
        is_wrong, found = self.score is not None and self.score < self.max_score, self.diagnosis
        is_unmended = found and not (found.mend or found.inherited_from)
        return bool(is_wrong and self.code and self.criteria and is_unmended)

    def shown_criteria(self) -> list[CriterionResult]:
        """A function's criteria that were held back are one line, as their titles would be accusations."""
        held = [criterion for criterion in self.criteria if self.code and criterion.note]
        if not held:
            return self.criteria
        score, max_score = sum(each.score for each in held), sum(each.max_score for each in held)
        rest = CriterionResult("rest", "Other tests.", score, max_score, held[-1].note)
        return [*(criterion for criterion in self.criteria if criterion not in held), rest]

    def feedback(self) -> str:
        """All that there is to tell the student, as plain text."""
        lines = list(self.notes)
        if found := self.diagnosis:
            if found.inherited_from:
                lines.append(f"This calls your {found.inherited_from}, and the mistake there carries over.")
            own = [] if found.inherited_from else found.mistakes
            lines += [mistake.title for mistake in own]
            lines += filter(None, [found.when, *found.formulas])
            for example in found.examples:
                lines += [example.sentence(), *(table.text() for table in example.tables)]
                workings = {"Yours": example.your_working, "Right": example.right_working}
                lines += [f"{whose}: {'; '.join(steps)}" for whose, steps in workings.items() if steps]
            if found.error:
                lines.append(found.error.sentence())
            lines += [fault.sentence() for fault in found.mend.faults] if found.mend else []
            lines += [mistake.hint for mistake in own if mistake.hint]
            lines += dict.fromkeys(f"Reread '{m.section}'." for m in own if m.section)
        lost = [criterion for criterion in self.shown_criteria() if criterion.score < criterion.max_score]
        lines += [f"Lost {c.max_score - c.score:g}: {c.title} {c.note}".rstrip() for c in lost]
        return "\n".join(lines)


class BrokenTest(Struct, frozen=True):
    """A hidden test that no answer can pass, since it goes wrong or the reference itself fails it."""

    name: str
    """Its function's, less `test_`, or its criterion's."""
    reason: str


class Result(Struct, omit_defaults=True):
    """What the engine found in one submission. It lists each question that was wanted."""

    questions: list[QuestionResult]
    attention: list[str] = []
    """Why a person must look. Empty if nobody need."""
    notes: list[str] = []
    """Things worth knowing that need no action."""
    notebook: str = ""
    """The name of the file that was graded."""
    repeatable: bool = True
    """False after a fault of ours or a wall-clock timeout: the next run must grade it again."""
    typed_ids: list[str] = []
    """In a personal assignment, those whose questions it was marked on. A blank one is empty."""
    broken_tests: list[BrokenTest] = []

    def laid_over(self, last: "Result") -> "Result":
        anew = {each.id: each for each in self.questions}
        questions = [anew.get(each.id, each) for each in last.questions]
        notes = list(dict.fromkeys(last.notes + self.notes))
        return replace(self, questions=questions, notes=notes, typed_ids=last.typed_ids)
