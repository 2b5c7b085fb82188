"""One student's report. It leads with what there is to learn, and says each thing once."""

from dataclasses import dataclass, field

from tdkit.reports.layout import render_page
from tdkit.results import OUR_FAULT, Diagnosis, Fault, Mistake
from tdkit.standings import ClassStanding, Mark, Standing


@dataclass
class Entry:
    """A question as the student may see it: it has no place for the marking guide."""

    id: str
    kind: str
    title: str
    prompt: str
    max_score: float
    mark: Mark
    diagnosis: Diagnosis
    root: "Entry | None" = None
    """The answer that this one calls, whose mistake carries over."""
    carried_to: list["Entry"] = field(default_factory=list)
    hints: list[Mistake] = field(default_factory=list)
    """Those whose hint no earlier entry gave."""
    same_as: "Entry | None" = None
    """The earlier entry that gave the other hints."""

    @property
    def lost(self) -> float:
        return 0.0 if self.mark.score is None else max(self.max_score - self.mark.score, 0.0)

    @property
    def is_lesson(self) -> bool:
        return self.lost > 0 and self.mark.result.answered

    @property
    def is_set_by_hand(self) -> bool:
        """In place of the tests' score."""
        scores = {self.mark.score, self.mark.result.score}
        return len(scores) == 2 and None not in scores

    @property
    def mistakes(self) -> list[Mistake]:
        """One that carries over is named at its root."""
        return [] if self.root else self.diagnosis.mistakes

    @property
    def faults(self) -> tuple[Fault, ...]:
        """Never the mend itself, which may hold the reference's code."""
        return self.diagnosis.mend.faults if self.diagnosis.mend else ()

    @property
    def raises_later(self) -> bool:
        """Its exception comes from a further case, and would puzzle the reader beside the first."""
        error, cases = self.diagnosis.error, self.diagnosis.examples
        return bool(error and cases and error.kind not in cases[0].yours)

    @property
    def is_waiting(self) -> bool:
        return self.mark.score is None and not self.mark.excused


def student_page(report: ClassStanding, standing: Standing) -> bytes:
    entries = _entries(report, standing)
    lessons = _in_teaching_order([entry for entry in entries if entry.is_lesson])
    _explain_once([*lessons, *(entry for entry in entries if not entry.is_lesson)])
    return render_page(
        "student",
        course=report.course_title,
        assignment=report.assignment,
        title=report.title,
        standing=standing,
        attention=list(map(_for_the_student, standing.attention)),
        entries=entries,
        lessons=lessons,
        blank=[entry for entry in entries if entry.lost and not entry.mark.result.answered],
        waiting=0 if standing.complete else sum(entry.max_score for entry in entries if entry.is_waiting),
    )


def _entries(report: ClassStanding, standing: Standing) -> list[Entry]:
    entries = {
        q.id: Entry(
            q.id,
            q.kind,
            q.title,
            mark.result.prompt or q.prompt,
            q.max_score,
            mark,
            mark.result.diagnosis or Diagnosis(),
        )
        for q in report.questions
        if (mark := standing.marks.get(q.id))
    }
    for entry in entries.values():
        entry.root = entries.get(entry.diagnosis.inherited_from)
        if entry.root:
            entry.root.carried_to.append(entry)
    return list(entries.values())


def _in_teaching_order(lessons: list[Entry]) -> list[Entry]:
    """Code first and the costliest first, with each answer that a mistake carries over to after its root."""

    def rank(entry: Entry) -> tuple[bool, float, str, bool]:
        lead = entry.root or entry
        cost = lead.lost + sum(other.lost for other in lead.carried_to)
        return lead.kind != "code", -cost, lead.id if lead.carried_to else "", entry is not lead

    return sorted(lessons, key=rank)


def _explain_once(entries: list[Entry]) -> None:
    first: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        for mistake in entry.mistakes:
            if (earlier := first.setdefault((mistake.id, mistake.hint), entry)) is entry:
                entry.hints.append(mistake)
            else:
                entry.same_as = earlier


def _for_the_student(cause: str) -> str:
    opening, is_ours, _ = cause.partition(OUR_FAULT)
    return f"{opening}, not in your work." if is_ours else cause
