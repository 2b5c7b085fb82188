"""Has a wrong answer mended, in the sandbox. Nothing that this child returns reaches a student as text."""

import ast
import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TypeVar

from tdkit.authoring import Mistake, Probe
from tdkit.course.materials import Materials
from tdkit.course.names import bound_names
from tdkit.course.samples import staffs_answers
from tdkit.diagnosis import Diagnoser
from tdkit.diagnosis.behaviour import Behaviour, DerivedCatalogue, wrong_places
from tdkit.grading.catalogues import Diagnosers
from tdkit.grading.scoring import run_hidden_tests
from tdkit.grading.suite import Suite
from tdkit.mending.code import Code
from tdkit.mending.describing import describe, joined
from tdkit.mending.search import RIGHT, find_mend
from tdkit.results import Diagnosis, Mend, WrongAnswer
from tdkit.sandbox.calls import Stopped
from tdkit.sandbox.child import Child
from tdkit.sandbox.remote import RemoteFunction
from tdkit.sandbox.server import Server
from tdkit.sandbox.watch import Allowance

T = TypeVar("T")
_MAX_LINES_RUN, _MAX_CASES, _MAX_CHARACTERS, _MAX_STOPS = 5000, 48, 10_000, 3


class LineFinder:
    def __init__(self, materials: Materials, suite: Suite, diagnosers: Diagnosers) -> None:
        self._materials = materials
        self._suite = suite
        self._diagnosers = diagnosers
        self._staffs_answers = cache(partial(staffs_answers, materials.assignment))

    def find(self, answer: WrongAnswer, server: Server) -> Diagnosis:
        """The mend, and any mistakes that it tells apart."""
        name, code = answer.question, joined(answer.code)
        if not self._diagnosers.has_one(name):
            return Diagnosis(mend=Mend())
        trials = _Trials(
            server,
            self._suite,
            self._diagnosers.derived_or_unaided(name),
            name,
            imports_for(self._materials, code.text),
        )
        try:
            if len(code.text) <= _MAX_CHARACTERS and trials.begin(code):
                staffs = [each.code for each in self._staffs_answers(name) if each.mistakes is None]
                if mended := find_mend(code, name, [*staffs, *answer.right_answers], trials):
                    found = Diagnosis() if answer.is_named else trials.one_slip_at_a_time(code, mended)
                    found.mend = describe(answer.code, name, mended)
                    return found
        except _TooManyStops:
            pass
        finally:
            trials.close()
        return Diagnosis(mend=Mend())


def imports_for(materials: Materials, code: str) -> str:
    """Those of the handout's that an answer may rely on."""
    statements = (node for cell in materials.cells for node in cell.statements)
    imports = [node for node in statements if isinstance(node, ast.Import | ast.ImportFrom)]
    words = {"*", *re.findall(r"\w+", code)}
    return "".join(f"{ast.unparse(node)}\n" for node in imports if words.intersection(bound_names(node)))


class _TooManyStops(Exception):
    """Changed copies of this answer keep ending their process."""


class _Trials:
    """Runs changed copies of one answer."""

    def __init__(self, server: Server, suite: Suite, diagnoser: Diagnoser, name: str, imports: str) -> None:
        assert isinstance(diagnoser.catalogue, DerivedCatalogue)
        self._server = server
        self._suite = suite
        self._diagnoser = diagnoser
        self._catalogue = diagnoser.catalogue
        self._name = name
        self._imports = imports
        self._child: Child | None = None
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
        seen = self._with(source, _MAX_LINES_RUN, observe, 1 / 3 if cases is None else 1 / 10)
        if seen is None:
            return [0] * len(chosen)
        return [self._grade(view, right) for view, (_, right) in zip(seen, chosen, strict=True)]

    def passes_the_tests(self, source: str) -> bool:
        verdicts = self._with(
            source, 0, lambda function: run_hidden_tests(self._suite, self._name, lambda: function, to_beat=1)
        )
        return verdicts is not None and not verdicts.failed

    def one_slip_at_a_time(self, code: Code, mended: Code) -> Diagnosis:
        """With all lines but one mended, the slip that is left may have a name."""
        mistakes: dict[Mistake, Probe | None] = {}
        for origin in mended.advice if len(mended.advice) > 1 else ():
            source = mended.undoing(origin, code).text
            if not self._is_part_of(source, code.text):
                continue
            named = self._with(source, _MAX_LINES_RUN, self._diagnoser.name) or ([], None)
            mistakes |= dict.fromkeys(named[0], named[1])
        probes = list({id(probe): probe for probe in mistakes.values() if probe}.values())
        if not probes:
            return Diagnosis(list(mistakes))
        # Counter-examples come from a child that has seen neither a hidden case nor a mend.
        self.close()
        examples = self._with(
            code.text, _MAX_LINES_RUN, lambda function: self._diagnoser.examples_on(function, probes)
        )
        return Diagnosis(list(mistakes), examples=examples or [])

    def _is_part_of(self, source: str, original: str) -> bool:
        """Half of a mend may go wrong where the answer never did, and that is no slip of the student's."""
        probes = [probe for probe, _ in self._cases]
        glance = partial(self._catalogue.glance, probes=probes)
        views = [self._with(each, _MAX_LINES_RUN, glance) or [] for each in (source, original)]
        new = every = 0
        for half, whole, (_, right) in zip(*views, self._cases, strict=False):
            if not (half.raised or whole.raised):
                every += len(places := wrong_places(half, right))
                new += len(places - wrong_places(whole, right))
        # One slip may hide another on a few cases.
        return new <= every / 4

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._child = None

    def _grade(self, seen: Behaviour, right: Behaviour) -> int:
        if self._catalogue.same(seen, right):
            return RIGHT
        return 0 if seen.raised else 10 + round(50 * self._catalogue.nearness(seen, right))

    def _with(
        self, source: str, max_lines: int, use: Callable[[RemoteFunction], T], share: float = 1
    ) -> T | None:
        """None if the child had to be stopped. It gets this share of a question's time."""
        if not (self._child and self._child.alive):
            self._stops += self._child is not None
            if self._stops > _MAX_STOPS:
                raise _TooManyStops
            self._child = Child(self._server, Allowance(0), {})
        self._child.allowance = Allowance(self._server.limits.question_seconds * share)
        try:
            return use(RemoteFunction(self._child, self._name, self._imports + source, max_lines))
        except Stopped:
            return None
