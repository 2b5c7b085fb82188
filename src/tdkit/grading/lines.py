"""Has a wrong answer mended, in the sandbox. Nothing that this child returns reaches a student as text."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import cache, partial
from typing import TypeVar

from tdkit.authoring import Mistake, Probe
from tdkit.course.materials import Materials
from tdkit.course.samples import staffs_answers
from tdkit.diagnosis import Diagnoser
from tdkit.diagnosis.behaviour import Behaviour, DerivedCatalogue, wrong_places
from tdkit.grading.catalogues import Diagnosers
from tdkit.grading.copies import MAX_LINES_RUN, CopyRunner, imports_for
from tdkit.grading.scoring import run_hidden_tests
from tdkit.grading.suite import Suite
from tdkit.mending.code import Code
from tdkit.mending.describing import describe, joined
from tdkit.mending.search import RIGHT, find_mend
from tdkit.results import Diagnosis, Mend, WrongAnswer
from tdkit.sandbox.calls import Stopped
from tdkit.sandbox.remote import RemoteFunction
from tdkit.sandbox.server import Server

T = TypeVar("T")
_MAX_CASES, _MAX_CHARACTERS, _MAX_STOPS = 48, 10_000, 3


class LineFinder:
    def __init__(self, materials: Materials, suite: Suite, diagnosers: Diagnosers) -> None:
        self._materials = materials
        self._suite = suite
        self._diagnosers = diagnosers
        self._staffs_answers = cache(partial(staffs_answers, materials.assignment))

    def find(self, answer: WrongAnswer, server: Server) -> Diagnosis:
        """The mend, and any mistakes that it tells apart."""
        name, code = answer.question, joined(answer.code)
        if len(code.text) > _MAX_CHARACTERS or not self._diagnosers.has_one(name):
            return Diagnosis(mend=Mend())
        diagnoser = self._diagnosers.derived_or_unaided(name)
        with closing(CopyRunner(server)) as runner, suppress(_TooManyStops):
            trials = _Trials(runner, self._suite, diagnoser, name, imports_for(self._materials, code.text))
            staffs = [each.code for each in self._staffs_answers(name) if each.mistakes is None]
            if trials.begin(code) and (
                mended := find_mend(code, name, [*staffs, *answer.right_answers], trials)
            ):
                found = Diagnosis() if answer.is_named else trials.one_slip_at_a_time(code, mended)
                found.mend = describe(answer.code, name, mended)
                return found
        return Diagnosis(mend=Mend())


class _TooManyStops(Exception):
    """Changed copies of this answer keep ending their process."""


class _Trials:
    """Runs changed copies of one answer."""

    def __init__(
        self, runner: CopyRunner, suite: Suite, diagnoser: Diagnoser, name: str, imports: str
    ) -> None:
        assert isinstance(diagnoser.catalogue, DerivedCatalogue)
        self._runner = runner
        self._suite = suite
        self._diagnoser = diagnoser
        self._catalogue = diagnoser.catalogue
        self._name = name
        self._imports = imports
        self._stops = 0
        self._cases = list(zip(self._catalogue.probes, diagnoser.right, strict=True))

    def begin(self, code: Code) -> bool:
        """Chooses the cases to try changes on. False if the code cannot be read, or fails none of them."""
        try:
            _ = code.tree
        except (SyntaxError, ValueError, RecursionError):
            return False
        if min(grades := self.grades(code.text), default=RIGHT) == RIGHT:
            self._cases += zip(*self._diagnoser.wider, strict=True)
            grades = self.grades(code.text)
        failing = [case for case, grade in zip(self._cases, grades, strict=True) if grade < RIGHT]
        passing = [case for case, grade in zip(self._cases, grades, strict=True) if grade == RIGHT]
        self._cases = [
            case for cases in (failing, passing) for case in cases[:: 2 * len(cases) // _MAX_CASES + 1]
        ]
        return bool(failing)

    def grades(self, source: str, cases: Sequence[int] | None = None) -> list[int]:
        chosen = self._cases if cases is None else [self._cases[index] for index in cases]
        probes = [probe for probe, _ in chosen]
        observe = partial(self._catalogue.glance, probes=probes)
        seen = self._with(source, observe, share=1 / 3 if cases is None else 1 / 10)
        if seen is None:
            return [0] * len(chosen)
        return [self._grade(view, right) for view, (_, right) in zip(seen, chosen, strict=True)]

    def passes_the_tests(self, source: str) -> bool:
        verdicts = self._with(
            source,
            lambda copy: run_hidden_tests(self._suite, self._name, lambda: copy, to_beat=1),
            max_lines=0,
        )
        return verdicts is not None and not verdicts.failed

    def one_slip_at_a_time(self, code: Code, mended: Code) -> Diagnosis:
        """With all lines but one mended, the slip that is left may have a name."""
        mistakes: dict[Mistake, Probe | None] = {}
        origins = mended.advice if len(mended.advice) > 1 else ()
        wholes = self._glance(code.text) if origins else []
        for source in (mended.undoing(origin, code).text for origin in origins):
            if self._is_part_of(self._glance(source), wholes):
                named, probe = self._with(source, self._diagnoser.name) or ([], None)
                mistakes |= dict.fromkeys(named, probe)
        probes = list({id(probe): probe for probe in mistakes.values() if probe}.values())
        if not probes:
            return Diagnosis(list(mistakes))
        # Counter-examples come from a child that has seen neither a hidden case nor a mend.
        self._runner.close()
        examples = self._with(code.text, partial(self._diagnoser.examples_on, probes=probes))
        return Diagnosis(list(mistakes), examples=examples or [])

    def _glance(self, source: str) -> list[Behaviour]:
        probes = [probe for probe, _ in self._cases]
        return self._with(source, partial(self._catalogue.glance, probes=probes)) or []

    def _is_part_of(self, halves: list[Behaviour], wholes: list[Behaviour]) -> bool:
        """Half of a mend may go wrong where the answer never did, and that is no slip of the student's."""
        new = every = 0
        for half, whole, (_, right) in zip(halves, wholes, self._cases, strict=False):
            if not (half.raised or whole.raised):
                every += len(places := wrong_places(half, right))
                new += len(places - wrong_places(whole, right))
        # One slip may hide another on a few cases.
        return new <= every / 4

    def _grade(self, seen: Behaviour, right: Behaviour) -> int:
        if self._catalogue.same(seen, right):
            return RIGHT
        return 0 if seen.raised else 10 + round(50 * self._catalogue.nearness(seen, right))

    def _with(
        self,
        source: str,
        use: Callable[[RemoteFunction], T],
        max_lines: int = MAX_LINES_RUN,
        share: float = 1,
    ) -> T | None:
        """None if the child had to be stopped."""
        if self._stops > _MAX_STOPS:
            raise _TooManyStops
        function = self._runner.function(self._name, self._imports + source, max_lines, share)
        try:
            return use(function)
        except Stopped:
            return None
        finally:
            self._stops += not function.child.alive
