"""Makes one student's quiz. What their code does is found by running it, in the sandbox."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import cache, cached_property
from itertools import chain, islice
from random import Random
from typing import NamedTuple

from tdkit.authoring import Number, run_all, show
from tdkit.course.loading import load_sheet
from tdkit.course.materials import Materials
from tdkit.course.personal import Personal
from tdkit.diagnosis.exercises import NOTHING, Exercise, Exercises
from tdkit.diagnosis.from_reference import ReferenceCatalogue
from tdkit.diagnosis.inputs import listed
from tdkit.diagnosis.variants import Variants
from tdkit.grading.catalogues import Diagnosers
from tdkit.grading.copies import CopyRunner, imports_for
from tdkit.mending.printed import LineChange, bare, one_line_changes
from tdkit.results import QuizOrder, QuizQuestion
from tdkit.sandbox.calls import Stopped
from tdkit.sandbox.server import Server

TRACER = "tdkit.diagnosis.working"
_TRACING = "from {} import steps_of\ndef {name}(*args): return steps_of({source!r}, {{}}, {name!r}, args)"
_QUESTIONS, _CASES_TRIED, _CASES_COMPARED, _CHANGES_TRIED = 3, 16, 4, 8
_MAX_LINES_A_PAGE, _MAX_PROMPT = 30, 900


class QuizMaker:
    def __init__(self, materials: Materials, diagnosers: Diagnosers) -> None:
        self._materials = materials
        self._diagnosers = diagnosers
        self._exercises = cache(self._make_exercises)

    def make(self, order: QuizOrder, server: Server) -> list[QuizQuestion]:
        """Three questions, where there is enough to ask about."""
        rng = Random(self._materials.assignment.derive_seed(f"quiz for {order.key}"))
        names = rng.sample(order.functions, len(order.functions))
        used: set[Exercise] = set()
        with closing(CopyRunner(server)) as runner:
            answers = [
                _Answer(name, code, imports_for(self._materials, code), exercises, runner, rng, used)
                for name in names
                if (code := bare(order.code.get(name, ""))) and (exercises := self._exercises(name))
            ]
            own = list(_about_their_code(answers, order))
        by_hand = chain(self._numbers(order, rng), self._from_stubs(names[::-1], rng, used))
        return [*own, *islice(by_hand, _QUESTIONS - len(own))]

    def _numbers(self, order: QuizOrder, rng: Random) -> Iterator[QuizQuestion]:
        """The notebook's by-hand questions with new numbers, and first those that they got wrong."""
        sheet = load_sheet(self._materials.assignment, f"quiz for {order.key}")
        asked = list(Personal(self._materials).questions(sheet).values())
        for question in sorted(rng.sample(asked, len(asked)), key=lambda each: each.id not in order.mistakes):
            if isinstance(key := question.answer, Number) and question.prompt_cell.by_term:
                answer = [f"The answer is {show(key.value)}.", *order.mistakes.get(question.id, ())]
                prompt = _without_heading(question.info.prompt)
                yield QuizQuestion(key.title, prompt=prompt, answer=answer, workings={"Right": key.working})

    def _from_stubs(self, names: list[str], rng: Random, used: set[Exercise]) -> Iterator[QuizQuestion]:
        """A right function, worked from the notebook's words."""
        found = {name: exercises for name in names if (exercises := self._exercises(name))}
        for turn in range(_QUESTIONS):
            for name, exercises in found.items():
                if unused := [each for each in exercises.all if each not in used]:
                    used.add(exercise := rng.choice(unused))
                    question, inputs = self._materials.questions[name], exercises.inputs(exercise)
                    prompt = _without_heading(question.info.prompt)
                    yield QuizQuestion(
                        "By hand",
                        f"Take a correct `{name}`, with {inputs.given}. Work out {exercises.asks}.",
                        prompt if len(prompt) <= _MAX_PROMPT and not turn else "",
                        question.cell.source,
                        inputs.tables,
                        [f"It {exercise.deed}."],
                        {"Right": exercise.working},
                    )

    def _make_exercises(self, name: str) -> Exercises | None:
        """None for a function whose arguments or results cannot be written down."""
        catalogue = self._diagnosers.has_one(name) and self._diagnosers.derived_or_unaided(name).catalogue
        if not isinstance(catalogue, ReferenceCatalogue):
            return None
        rng = Random(self._materials.assignment.derive_seed(f"quizzes on {name}"))
        exercises = Exercises(catalogue, Variants(self._materials, name, []), rng)
        return exercises if exercises.all and exercises.asks else None


def _about_their_code(answers: list["_Answer"], order: QuizOrder) -> Iterator[QuizQuestion]:
    wrong = [answer for answer in answers if answer.name in order.mistakes]
    slips = (question for answer in wrong for question in answer.slip(order.mistakes[answer.name]))
    slip = list(islice(slips, 1))
    other_code = slip[0].code if slip else ""
    fitting = [
        answer
        for answer in sorted(answers, key=lambda answer: answer in wrong)
        if answer.code == other_code or (answer.code + other_code).count("\n") < _MAX_LINES_A_PAGE
    ]
    for answer in fitting:
        if by_hand := list(answer.by_hand()):
            yield from [*by_hand, *answer.changed()]
            break
    yield from slip


class _Run(NamedTuple):
    exercise: Exercise
    deed: str
    """To follow "It"."""
    is_right: bool
    raised: bool


class _Answer:
    """One function of the student's. Each way of asking about it yields a question, or none."""

    def __init__(
        self,
        name: str,
        code: str,
        imports: str,
        exercises: Exercises,
        runner: CopyRunner,
        rng: Random,
        used: set[Exercise],
    ) -> None:
        self.name = name
        self.code = code
        self._imports = imports
        self._exercises = exercises
        self._runner = runner
        self._rng = rng
        self._used = used
        self._cases = rng.sample(exercises.all, len(exercises.all))

    @cached_property
    def _first_runs(self) -> list[_Run]:
        return self._runs(self.code, self._cases[:_CASES_TRIED])

    @cached_property
    def _sound(self) -> list[_Run]:
        """Those that it gets right, unless they are so few that it does so by accident."""
        right = [run for run in self._first_runs if run.is_right]
        return right if len(right) > len(self._first_runs) / 5 else []

    def by_hand(self) -> Iterator[QuizQuestion]:
        runs = self._sound or [run for run in self._first_runs if not (run.raised or run.deed == NOTHING)]
        if run := self._most_telling(self.code, [run for run in runs if run.exercise not in self._used]):
            self._used.add(run.exercise)
            inputs = self._exercises.inputs(run.exercise)
            yield QuizQuestion(
                "Your code, by hand",
                f"Go through your `{self.name}` with {inputs.given}. Work out {self._exercises.asks}.",
                code=self.code,
                tables=inputs.tables,
                answer=[f"It {self._verdict(run)}"],
                workings={"Their code": self._working(self.code, run)},
            )

    def changed(self) -> Iterator[QuizQuestion]:
        """On the cases that it gets right. Best is a change that spoils only some, and raises on none."""
        sound = [run.exercise for run in self._sound]
        found: dict[tuple[bool, bool], tuple[LineChange, list[_Run]]] = {}
        for change in islice(one_line_changes(self.code, self._rng), _CHANGES_TRIED if sound else 0):
            runs = self._runs(change.code, sound)
            if failed := sum(not run.is_right for run in runs):
                found.setdefault((any(run.raised for run in runs), failed > len(runs) * 0.9), (change, runs))
            if (False, False) in found:
                break
        if not found:
            return
        change, runs = found[min(found)]
        run = self._most_telling(change.code, [run for run in runs if not run.is_right])
        if run and not run.is_right:
            inputs = self._exercises.inputs(run.exercise)
            yield QuizQuestion(
                "One line changed",
                f"Line {change.number} above is changed to `{change.line}`. What goes wrong, and when?",
                code=self.code,
                answer=[_when(runs), f"With {inputs.given}, it {self._verdict(run)}"],
                answer_tables=inputs.tables,
                workings={
                    "Changed": self._working(change.code, run),
                    "Before": self._working(self.code, run),
                },
            )

    def slip(self, mistakes: list[str]) -> Iterator[QuizQuestion]:
        if all(run.raised for run in self._first_runs):
            return
        wrong = [run for run in self._first_runs if not run.is_right]
        wrong = wrong or [run for run in self._runs(self.code, self._cases) if not run.is_right]
        if (run := self._most_telling(self.code, wrong)) and not run.is_right:
            self._used.add(run.exercise)
            inputs = self._exercises.inputs(run.exercise)
            yield QuizQuestion(
                "A case that goes wrong",
                f"With {inputs.given}, your `{self.name}` goes wrong. What does it do, what should it do,"
                " and how would you fix it?",
                code=self.code,
                tables=inputs.tables,
                answer=[f"It {self._verdict(run)}", *mistakes],
                workings={"Their code": self._working(self.code, run), "Right": run.exercise.working},
            )

    def _most_telling(self, code: str, runs: list[_Run]) -> _Run | None:
        """Of the first few, or most students would get the same."""
        ranked = sorted(runs[:_CASES_COMPARED], key=lambda run: (not run.raised, run.exercise.richness))
        # On paper it is a first call. Other text has the code defined anew, so that it remembers no other.
        afresh = f"{code}\n# {self._rng.random()}"
        return next(iter(self._runs(afresh, [run.exercise for run in ranked[-1:]])), None)

    def _verdict(self, run: _Run) -> str:
        return f"{run.deed}." if run.is_right else f"{run.deed}. A correct one {run.exercise.deed}."

    def _runs(self, code: str, cases: list[Exercise]) -> list[_Run]:
        """Empty if it had to be stopped. A difference that cannot be told on paper does not count."""
        catalogue, runs = self._exercises.catalogue, []
        with suppress(Stopped):
            function = self._runner.function(self.name, self._imports + code)
            views = catalogue.observe(function, [each.case for each in cases])
            for each, seen in zip(cases, views, strict=True):
                deed = (
                    each.deed if catalogue.same(seen, each.right) else self._exercises.told(each.case, seen)
                )
                runs.append(_Run(each, deed, deed == each.deed, bool(seen.raised)))
        return runs

    def _working(self, code: str, run: _Run) -> list[str]:
        source = _TRACING.format(TRACER, name=self.name, source=self._imports + code)
        with suppress(Stopped):
            (outcome,) = run_all(self._runner.function(self.name, source), [run.exercise.case.arguments()])
            if isinstance(outcome.result, tuple) and not self._exercises.is_random:
                return [step for step in outcome.result if isinstance(step, str)]
        return []


def _when(runs: list[_Run]) -> str:
    facts = [set(run.exercise.case.facts) for run in runs]
    failing = [held for held, run in zip(facts, runs, strict=True) if not run.is_right]
    telling = sorted(set.intersection(*failing) - set.intersection(*facts)) if failing[1:] else []
    only = f", and only when {listed(telling)}" if telling else ""
    return f"It goes wrong on {len(failing)} of the {len(runs)} cases tried{only}."


def _without_heading(prompt: str) -> str:
    return re.sub(r"\A#+ .*", "", prompt).strip()
