"""What grading takes and what it gives: the records between the engine and the gradebook.

Every string here is plain text unless it says otherwise, and any of them may hold a student's words.
"""

from pathlib import Path
from typing import Literal

from msgspec import Struct

Kind = Literal["code", "number", "choice", "written"]


class Submission(Struct, frozen=True):
    """The files of one attempt."""

    key: str
    """The caller's name for it, handed back with the result."""
    files: dict[str, Path]
    """Each file's name as handed in (relative, with / between folders), and where its bytes are."""
    chosen: str | None = None
    """The notebook that staff picked. It is graded even if it looks like another term's or assignment's."""


class QuestionInfo(Struct, frozen=True):
    """A question as it was put to the whole class."""

    id: str
    kind: Kind
    title: str
    max_score: float
    prompt: str
    """Markdown with $TeX$, by staff."""
    rubric: tuple[str, ...] = ()
    """For markers only, as is `guide`: never in anything that a student gets."""
    guide: str = ""


class Mistake(Struct, frozen=True):
    id: str
    title: str
    """What the answer does, as a sentence to the student: "Your update bootstraps past the end ..."."""
    hint: str
    """What to think about. Markdown with $TeX$, by staff. It reaches the handout, so it holds no solution."""
    section: str = ""
    """The heading of the notebook to reread."""
    label: str = ""
    """A few words for the class report: "Uses the stale terminal row"."""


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

    def sentence(self) -> str:
        return f"With {self.given}, yours {self.yours}; it should {self.right}."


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
                lines.append(example.sentence())
                workings = {"Yours": example.your_working, "Right": example.right_working}
                lines += [f"{whose}: {'; '.join(steps)}" for whose, steps in workings.items() if steps]
            if found.error:
                lines.append(found.error.sentence())
            lines += [mistake.hint for mistake in own if mistake.hint]
            lines += dict.fromkeys(f"Reread '{m.section}'." for m in own if m.section)
        lost = [criterion for criterion in self.criteria if criterion.score < criterion.max_score]
        lines += [f"Lost {c.max_score - c.score:g}: {c.title} {c.note}".rstrip() for c in lost]
        return "\n".join(lines)


class Result(Struct, omit_defaults=True):
    """What the engine found in one submission. It lists every question that is switched on."""

    questions: list[QuestionResult]
    attention: list[str] = []
    """Why a person must look. Empty if nobody need."""
    notes: list[str] = []
    """Things worth knowing that need no action."""
    notebook: str = ""
    """The name of the file that was graded."""
    repeatable: bool = True
    """False after a fault of ours or a wall-clock timeout: the next run must grade it again."""
