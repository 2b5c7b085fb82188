"""What a class's marks add up to: the facts behind the class report and its top lines in the terminal."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import starmap
from typing import NamedTuple

from tdkit.results import CounterExample, Diagnosis, Mistake, QuestionInfo, QuestionResult
from tdkit.standings import ClassStanding, Standing

BANDS = 10
STRUGGLING_BELOW = 0.6


class Case(NamedTuple):
    """One student's answer to one question, which the tests did not give full marks."""

    standing: Standing
    question: QuestionInfo
    result: QuestionResult
    diagnosis: Diagnosis


@dataclass(eq=False)
class Group:
    """Answers that share a named mistake, or else that one mend fixes, or else that behave alike."""

    mistake: Mistake | None
    cases: list[Case] = field(default_factory=list)

    @cached_property
    def students(self) -> int:
        return len({case.standing.student.id for case in self.cases})

    @property
    def questions(self) -> list[str]:
        """Commonest first."""
        return [name for name, _ in Counter(case.question.id for case in self.cases).most_common()]

    @property
    def example(self) -> CounterExample | None:
        """From an answer with no second mistake, which could be what the example shows."""
        alone = (case.diagnosis for case in self.cases if len(case.diagnosis.mistakes) <= 1)
        return next((found.examples[0] for found in alone if found.examples), None)

    @property
    def label(self) -> str:
        if self.mistake:
            return self.mistake.label or self.mistake.title
        _, question, result, diagnosis = self.cases[0]
        if question.kind != "code" and result.answer:
            return f"Answered {result.answer}"
        if diagnosis.mend and diagnosis.mend.gist:
            return f"One fix: {diagnosis.mend.gist}"
        failed = ", ".join(f"`{name}`" for name in _failed(result))
        otherwise = f"Loses the marks for {failed}" if failed else "Gives no usable answer"
        return next(iter(diagnosis.formulas), diagnosis.when or otherwise)


@dataclass(frozen=True)
class Idea:
    """A section of the notebook, with the mistakes that send students back to it."""

    name: str
    mistakes: list[Group]

    @cached_property
    def students(self) -> int:
        return len({case.standing.student.id for group in self.mistakes for case in group.cases})


class Struggle(NamedTuple):
    standing: Standing
    share: float
    """Of the points that are marked, before any late penalty."""
    blank: list[str]
    """The code questions that they left unanswered."""


@dataclass(frozen=True)
class Difficulty:
    question: QuestionInfo
    mean: float | None
    """The mean share of its points, among answers that have a mark. None while markers are at work."""
    full: int
    part: int
    zero: int
    unmarked: int


@dataclass(frozen=True)
class Spread:
    """Totals, each as a share of that student's maximum."""

    students: int
    incomplete: int
    lowest: float
    median: float
    mean: float
    highest: float
    bands: list[int]
    """How many fall in each tenth. Full marks are in the last."""


@dataclass(frozen=True)
class Summary:
    report: ClassStanding
    attention: list[Standing]
    spread: Spread | None
    difficulties: list[Difficulty]
    mistakes: list[Group]
    """Commonest first, as are the next."""
    undiagnosed: list[Group]
    ideas: list[Idea]
    struggling: list[Struggle]
    """Lowest first."""


def summarise(report: ClassStanding) -> Summary:
    handed_in = report.handed_in
    counted = [standing for standing in handed_in if not standing.excused]
    cases = list(_cases(report.questions, handed_in))
    graded = [standing for standing in counted if standing.status == "graded"]
    mistakes = _ranked(((m.id, m.label, m.section), m, c) for c in cases for m in c.diagnosis.mistakes)
    return Summary(
        report=report,
        attention=[standing for standing in handed_in if standing.status == "attention"],
        spread=_spread(graded),
        difficulties=[_difficulty(question, counted) for question in report.questions],
        mistakes=mistakes,
        undiagnosed=_ranked((_behaviour(case), None, case) for case in cases if _is_undiagnosed(case)),
        ideas=_ideas(mistakes),
        struggling=sorted(_struggling(report.questions, graded), key=lambda each: each.share),
    )


def _ideas(mistakes: list[Group]) -> list[Idea]:
    """A mistake that names no section is an idea of its own."""
    groups = defaultdict(list)
    for group in mistakes:
        groups[(group.mistake and group.mistake.section) or group.label].append(group)
    return sorted(starmap(Idea, groups.items()), key=lambda idea: -idea.students)


def _struggling(questions: list[QuestionInfo], students: list[Standing]) -> Iterator[Struggle]:
    code = {question.id for question in questions if question.kind == "code"}
    for standing in students:
        marked = [mark for mark in standing.marks.values() if mark.score is not None and not mark.bonus]
        blank = [m.result.id for m in marked if m.result.id in code and not (m.result.answered or m.score)]
        if possible := sum(mark.result.max_score for mark in marked):
            share = sum(mark.score or 0 for mark in marked) / possible
            if share < STRUGGLING_BELOW or blank:
                yield Struggle(standing, share, blank)


def _cases(questions: list[QuestionInfo], students: list[Standing]) -> Iterator[Case]:
    for question in questions:
        for standing in students:
            if question.kind != "written" and (mark := standing.marks.get(question.id)):
                result = mark.result
                if result.answered and result.score is not None and result.score < result.max_score:
                    yield Case(standing, question, result, result.diagnosis or Diagnosis())


def _is_undiagnosed(case: Case) -> bool:
    return not case.diagnosis.mistakes and not case.diagnosis.inherited_from


def _behaviour(case: Case) -> Hashable:
    """Where no public case tells an answer from a right one, the criteria that it fails are all we know."""
    gist = case.diagnosis.mend and case.diagnosis.mend.gist
    return case.question.id, gist or case.diagnosis.behaviour or case.result.answer or _failed(case.result)


def _failed(result: QuestionResult) -> tuple[str, ...]:
    return tuple(criterion.id for criterion in result.criteria if criterion.score < criterion.max_score)


def _ranked(members: Iterable[tuple[Hashable, Mistake | None, Case]]) -> list[Group]:
    groups: dict[Hashable, Group] = {}
    for key, mistake, case in members:
        groups.setdefault(key, Group(mistake)).cases.append(case)
    return sorted(groups.values(), key=lambda group: -group.students)


def _spread(graded: list[Standing]) -> Spread | None:
    shares = sorted(s.score / s.max_score for s in graded if s.score is not None and s.max_score)
    if not shares:
        return None
    bands = Counter(min(max(int(round(share * BANDS, 9)), 0), BANDS - 1) for share in shares)
    return Spread(
        students=len(shares),
        incomplete=sum(not s.complete for s in graded if s.score is not None),
        lowest=shares[0],
        median=statistics.median(shares),
        mean=statistics.fmean(shares),
        highest=shares[-1],
        bands=[bands[band] for band in range(BANDS)],
    )


def _difficulty(question: QuestionInfo, students: list[Standing]) -> Difficulty:
    marks = [mark for s in students if (mark := s.marks.get(question.id)) and not mark.excused]
    scores = [mark.score for mark in marks if mark.score is not None]
    full = sum(score >= question.max_score for score in scores)
    zero = sum(score <= 0 < question.max_score for score in scores)
    # Blank answers get their 0 at once, so a mean taken before marking ends would be too low.
    settled = scores and question.max_score and not any(mark.to_mark for mark in marks)
    mean = statistics.fmean(scores) / question.max_score if settled else None
    return Difficulty(question, mean, full, len(scores) - full - zero, zero, len(marks) - len(scores))
