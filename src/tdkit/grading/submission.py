"""Marks one submission from start to end."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial

from tdkit.authoring import Written
from tdkit.authoring.banned import banned_in
from tdkit.course.materials import Materials, Question
from tdkit.course.modules import describe_fault
from tdkit.diagnosis.common import NOT_A_FUNCTION
from tdkit.grading.catalogues import Diagnosers
from tdkit.grading.cell_answers import describe_cell_answer, find_cell_answer
from tdkit.grading.differences import difference_behind
from tdkit.grading.execution import Execution
from tdkit.grading.explaining import Explainer
from tdkit.grading.functions import Trial, second_readings, try_function
from tdkit.grading.inheritance import trace_inherited
from tdkit.grading.missing_answers import (
    NeedsAttention,
    check_not_cut_short,
    check_nothing_lacking,
    comments_beside,
    excerpts,
    explain_absence,
    site_of,
)
from tdkit.grading.personal import questions_seen
from tdkit.grading.pool import undetermined
from tdkit.grading.reference_check import ServerFor, fault_in_the_sandbox
from tdkit.grading.scoring import Verdicts, award, total
from tdkit.grading.slip_credit import SlipCredit
from tdkit.grading.suite import Suite, TestFault
from tdkit.grading.values import mark_value
from tdkit.notebook.choosing import ParsedNotebook, Ungradable, choose_notebook
from tdkit.notebook.program import CellStatement, Program
from tdkit.notebook.provided import Provided
from tdkit.results import OUR_FAULT, Diagnosis, QuestionResult, Result, Submission
from tdkit.sandbox.calls import Stopped
from tdkit.sandbox.protocol import Value

_MAX_NOTES = 15
Found = Trial | Value | Stopped
"""What one reading makes of a question: a function's trial, any other value, or a stop while reading it."""


class SubmissionGrader:
    def __init__(
        self,
        materials: Materials,
        suite: Suite,
        diagnosers: Diagnosers,
        server_for: ServerFor,
        *,
        visible: bool,
    ) -> None:
        self._materials = materials
        self._suite = suite
        self._server_for = server_for
        self._visible = visible
        self._provided = Provided(materials)
        self._explainer = Explainer(materials, suite, diagnosers)
        # Asked only once an answer has failed, and then remembered for the class.
        self._fault_in_the_sandbox = cache(partial(fault_in_the_sandbox, self._provided, suite, server_for))
        self._slip_credit = SlipCredit(materials, suite)
        self._limits = materials.assignment.course.settings.limits

    def mark(self, submission: Submission, *, hurry: bool) -> Result | None:
        """None if it was to be hurried and proved slow."""
        try:
            notebook = choose_notebook(submission, self._provided)
        except Ungradable as reason:
            return undetermined(self._materials.assignment, str(reason))
        only = (
            submission.only
            if submission.only and notebook.readings.first.keeps_apart(self._suite.hidden)
            else ()
        )
        asked = [question for name, question in self._materials.questions.items() if name in only or not only]
        questions = [QuestionResult(each.id, None, each.info.max_score) for each in asked]
        result = Result(questions, notebook=notebook.name)
        execution = Execution(
            self._server_for(notebook.readings.first), notebook.readings, notebook.files, hurry=hurry
        )
        try:
            self._mark_written(notebook, result)
            self._mark_the_rest(execution, result)
        except Stopped as stop:
            if stop.cause == "hurry":
                return None
            execution.repeatable = False
            spent = (
                f"used up its {self._limits.submission_seconds:g} seconds"
                if stop.cause == "budget"
                else str(stop)
            )
            result.attention.append(f"The notebook {spent} before all of it was graded.")
        finally:
            execution.retire()
        if submission.is_solution:
            result.attention += _provided_cell_that_fails(execution, self._materials)
        result.repeatable &= execution.repeatable
        notes = list(dict.fromkeys([*notebook.notes, *_notes_on_running(execution), *execution.notes]))
        result.notes += notes[:_MAX_NOTES]
        if len(notes) > _MAX_NOTES:
            result.notes.append(f"And {len(notes) - _MAX_NOTES} more notes.")
        result.attention = list(dict.fromkeys(result.attention))
        return result

    def _mark_written(self, notebook: ParsedNotebook, result: Result) -> None:
        for mark in result.questions:
            if found := notebook.written.get(mark.id):
                mark.answer, mark.answered = found.text, bool(found.text)
                mark.pictures = found.pictures
                mark.score = None if found.text else 0.0
                mark.notes += filter(
                    None, [found.note if found.text else "No answer was found: it is blank or missing."]
                )

    def _mark_the_rest(self, execution: Execution, result: Result) -> None:
        marks = {mark.id: mark for mark in result.questions if mark.id in execution.program.questions}
        execution.begin()
        read = partial(self._find, execution, only=None)
        asked = questions_seen(self._provided.personal, execution.readings, read, result)
        found: dict[str, Found] = {}
        unsettled = []
        # Numbers and choices are read first, before any function has had a chance to alter them.
        for name in sorted(marks, key=lambda name: name in self._suite.hidden):
            with _attending(result, marks[name]):
                if self._materials.questions[name].form == "cell":
                    found[name] = self._mark_cell(execution, marks[name])
                    continue
                found[name] = self._find(execution, name, None)
                if self._is_final(name, found[name]):
                    self._score(execution, execution.as_run, found[name], marks[name], asked[name])
                else:
                    unsettled.append(name)
        for name in unsettled:
            with _attending(result, marks[name]):
                program, found[name] = self._read_again(execution, name, found[name])
                self._score(execution, program, found[name], marks[name], asked[name])
        trials = {n: trial for n, trial in found.items() if isinstance(trial, Trial) and marks[n].criteria}
        execution.retire()
        faults = {name: self._fault_in_the_sandbox(name) for name in trials if trials[name].verdicts.failed}
        for name, trial in trials.items():
            with _attending(result, marks[name]):
                if fault := faults.get(name):
                    raise TestFault(fault)
                if self._visible:
                    marks[name].checks = self._explainer.run_checks(execution, name)[0]
                if trial.verdicts.failed and marks[name].answered:
                    self._explain(execution, trial, marks[name], result)
                    check_nothing_lacking(execution, name)
                    if any(map(difference_behind, trial.verdicts.errors)):
                        raise NeedsAttention(f"{name} needs something that grading lacks, in a hidden case.")
        for name, mark in marks.items():
            if mark.code and mark.answered and not self._is_final(name, found.get(name)):
                with _attending(result, mark):
                    self._slip_credit.give(execution, mark, _verdicts_of(found.get(name)))
        trace_inherited(self._materials, self._suite, execution, {name: marks[name] for name in trials})

    def _find(self, execution: Execution, name: str, only: list[CellStatement] | None) -> Found:
        if name in self._suite.faults:
            raise TestFault(self._suite.faults[name])
        try:
            value = execution.read(name, only)
        except Stopped as stop:
            if stop.concerns_submission:
                raise
            return stop
        is_object = self._materials.questions[name].form == "object"
        if name in self._suite.hidden and (value.defined if is_object else value.is_function):
            return self._try(execution, name, only)
        return value

    def _try(self, execution: Execution, name: str, only: list[CellStatement] | None) -> Trial:
        trial = try_function(self._suite, execution, name, self._limits.question_seconds, only)
        if not trial.verdicts.asked or name in self._suite.permitted:
            return trial
        # The first answer with objects: only now is it worth learning what the reference's are handed.
        execution.retire()
        self._fault_in_the_sandbox(name)
        return self._try(execution, name, only)

    def _mark_cell(self, execution: Execution, mark: QuestionResult) -> Found:
        name, question = mark.id, self._materials.questions[mark.id]
        if name in self._suite.faults:
            raise TestFault(self._suite.faults[name])
        answer = find_cell_answer(question, execution.readings.notebook, self._provided, execution.as_run)
        names, only = self._suite.names_read(name), answer.program.statements
        # The notebook is loaded again for each such question, so without what is slow and plays no part.
        spare = execution.slow - {*answer.program.needed_for(names)}
        only = execution.rescued[name] = [s for s in only if s not in spare or s.cell in answer.cells]
        trial = Trial(only, Verdicts()) if answer.is_blank else self._try(execution, name, only)
        if not answer.is_blank:
            mark.criteria = award(self._suite.hidden[name], trial.verdicts, mark.max_score)
        mark.score = total(mark.criteria)
        is_right = not (answer.is_blank or trial.verdicts.failed)
        describe_cell_answer(answer, names, execution, mark, is_right=is_right)
        self._apply_bans(answer.program, names, mark)
        return trial

    def _apply_bans(self, program: Program, names: Iterable[str], mark: QuestionResult) -> None:
        if bans := self._materials.questions[mark.id].cell.tagged("bans:"):
            # What the handout provides may use them. Its imports still say what a name stands for.
            own = (s.statement for s in program.statements if s.origin == "student" or s.statement.imports)
            if used := banned_in([node for each in own for node in each.nodes], names, bans):
                mark.score, mark.criteria = 0.0, []
                mark.notes.append(f"It uses {', '.join(used)}, which is banned here, so it earns nothing.")

    def _is_final(self, name: str, found: Found | None) -> bool:
        """A function with full marks; or any value for a number or a choice, so two guesses earn nothing."""
        if isinstance(found, Trial):
            return not found.verdicts.failed
        return isinstance(found, Value) and found.defined and name not in self._suite.hidden

    def _worth(self, name: str, found: Found) -> float:
        """A function's share of the marks. Anything else ranks below that, and nothing at all lowest."""
        if isinstance(found, Trial):
            return total(award(self._suite.hidden[name], found.verdicts, 100))
        return -1 if isinstance(found, Value) and found.defined else -2

    def _read_again(self, execution: Execution, name: str, best: Found) -> tuple[Program, Found]:
        """The reading that counts. A second one does only if it gives more than the first."""
        counts = execution.as_run
        for program, only in second_readings(execution, name, _verdicts_of(best)):
            found = self._find(execution, name, only)
            if self._worth(name, found) > self._worth(name, best):
                counts, best = replace(program, statements=only), found
                execution.rescued[name] = only
            if self._is_final(name, best):
                break
        for cell in sorted({each.cell for each in counts.statements} & counts.notes.keys()):
            execution.notes.append(counts.notes[cell])
            execution.program.sources[cell] = counts.sources[cell]
        return counts, best

    def _score(
        self, execution: Execution, program: Program, found: Found, mark: QuestionResult, asked: Question
    ) -> None:
        name, key = mark.id, asked.answer
        if key is None:
            mark.code = excerpts(program, name) or excerpts(execution.readings.second[-1], name)
            mark.comments = comments_beside(mark.code, program)
        if len({each.statement.text for each in program.binders(name)}) > 1:
            mark.notes.append(
                f"{name} is given again. The later one counts (cell {program.binders(name)[-1].cell})."
            )
        if isinstance(found, Stopped):
            mark.score = 0.0
            mark.notes.append(f"When {name} was read, it {found}.")
        elif isinstance(found, Trial):
            mark.criteria = award(self._suite.hidden[name], found.verdicts, mark.max_score)
            mark.score = total(mark.criteria)
            self._apply_bans(program, [name], mark)
        elif not found.defined:
            explain_absence(execution, mark, is_function=key is None)
            self._explainer.show_uncallable(mark, NameError)
        elif key is not None and not isinstance(key, Written):
            mark_value(mark, key, found.value)
            if slips := mark.diagnosis:
                slips.mistakes = [self._materials.placed(mistake, name) for mistake in slips.mistakes]
            if mark.score != mark.max_score:
                check_nothing_lacking(execution, name)
                check_not_cut_short(execution, name)
        else:
            mark.score, mark.diagnosis = 0.0, Diagnosis([NOT_A_FUNCTION])
            self._explainer.show_uncallable(mark, TypeError)

    def _explain(self, execution: Execution, trial: Trial, mark: QuestionResult, result: Result) -> None:
        try:
            self._explainer.explain(execution, trial, mark)
        except NeedsAttention:
            raise
        except Exception as error:
            execution.retire()
            result.repeatable = False
            result.notes.append(
                f"The mark for {mark.id} stands, but a fault of ours kept it from being explained: "
                + describe_fault(error, to_a_student=True)
            )


def _verdicts_of(found: Found | None) -> Verdicts:
    return found.verdicts if isinstance(found, Trial) else Verdicts()


@contextmanager
def _attending(result: Result, mark: QuestionResult) -> Iterator[None]:
    """Leaves one question without a mark, and says why, when it cannot fairly be given one."""
    try:
        yield
    except (NeedsAttention, TestFault) as reason:
        mark.score, mark.criteria, mark.diagnosis = None, [], None
        if isinstance(reason, TestFault):
            result.repeatable = False
            result.broken_tests.append(reason.test)
            result.attention.append(f"A fault in our tests of {mark.id}{OUR_FAULT}{reason}")
        else:
            result.attention.append(str(reason))


def _provided_cell_that_fails(execution: Execution, materials: Materials) -> list[str]:
    """The first, unless that is for want of something that students have, as later ones then may be."""
    excused = {cell.id for cell in materials.cells if "raises-exception" in cell.tags}
    numbers = {cell.id: cell.number for cell in materials.cells}
    for each, error in execution.first_errors.items():
        cell = execution.readings.notebook.cells[each.cell - 1].id
        if each.origin == "example" and each.cell and cell not in excused:
            if difference_behind(error) and error.kind != "FileNotFoundError":
                break
            return [
                f"Cell {numbers.get(cell, cell)} would stop for every student. {error.kind}: {error.message}"
            ]
    return []


def _notes_on_running(execution: Execution) -> Iterator[str]:
    program = execution.program
    yield from program.notes.values()
    for each, stop in execution.stops.items():
        yield f"{each.where} {stop}. The notebook was run again without it."
    for cell, broken in program.broken:
        yield f"Cell {cell}, line {broken.error_line} cannot be run. SyntaxError: {broken.message[:200]}"
    for each, error in execution.first_errors.items():
        if each.origin == "student" and error.kind != "NotImplementedError":
            site = site_of(error, program)
            deed = (
                "called exit()"
                if error.kind == "SystemExit"
                else f"raised {site.kind}: {site.message}".rstrip(": .")
            )
            yield f"{each.where} {deed}. The rest of the notebook was still run."
