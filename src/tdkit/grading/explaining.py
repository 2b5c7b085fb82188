"""Tells a student what is wrong with a function, from public cases alone.

The child that this runs in must never have seen a hidden case, or it could put one in an error message.
"""

import builtins
from contextlib import suppress

from tdkit.authoring import Raised
from tdkit.course.materials import Materials
from tdkit.diagnosis import Diagnoser
from tdkit.diagnosis.common import mistakes_behind
from tdkit.grading.catalogues import Diagnosers
from tdkit.grading.execution import HURRY_SECONDS, Execution
from tdkit.grading.functions import Trial
from tdkit.grading.missing_answers import check_nothing_lacking, site_of
from tdkit.grading.suite import Suite
from tdkit.results import CriterionResult, Diagnosis, QuestionResult
from tdkit.sandbox.calls import Stopped
from tdkit.sandbox.remote import RemoteFunction
from tdkit.sandbox.watch import Allowance


class Explainer:
    def __init__(self, materials: Materials, suite: Suite, diagnosers: Diagnosers) -> None:
        self._suite = suite
        self._seconds = materials.assignment.course.settings.limits.question_seconds
        self._diagnosers = diagnosers

    def explain(self, execution: Execution, trial: Trial, result: QuestionResult) -> None:
        stop = trial.verdicts.stop
        error = None
        if stop is None:
            try:
                error = self._explain_values(execution, trial, result)
            except Stopped as stopped:
                if stopped.concerns_submission:
                    raise
                stop = stopped
        if stop:
            self._explain_stop(execution, trial, stop, result)
        if trial.verdicts.raised:
            check_nothing_lacking(
                execution, result.id, error, misses_a_name="NameError" in trial.verdicts.raised
            )

    def show_uncallable(self, result: QuestionResult, kind: type[Exception]) -> None:
        # The mark stands whatever is wrong with a catalogue.
        with suppress(Exception):
            if result.diagnosis and self._diagnosers.has_one(result.id):
                result.diagnosis.examples = self._diagnosers.best(result.id).show_failure_to_call(kind)

    def run_checks(self, execution: Execution, name: str) -> tuple[list[CriterionResult], Raised | None]:
        """The visible tests, each with the message that the notebook's check would show."""
        checks, errors = [], []
        allowance = execution.allow(self._seconds)
        for check in self._suite.visible[name]:
            function = execution.function(name, allowance)
            try:
                with self._suite.trying(name, function):
                    failure = self._suite.failure(check, set())
            except Stopped as stop:
                if stop.concerns_submission:
                    raise
                checks.append(CriterionResult(check.id, check.title, 0, 1, f"Your function {stop}."))
                break
            errors += function.errors if failure else []
            note = str(failure or "")[:500]
            checks.append(CriterionResult(check.id, check.title, 0 if failure else 1, 1, note))
        return checks, errors[0] if errors else None

    def _explain_values(self, execution: Execution, trial: Trial, result: QuestionResult) -> Raised | None:
        def diagnose(diagnoser: Diagnoser) -> tuple[Diagnosis, Raised | None]:
            function = execution.function(result.id, execution.allow(self._seconds), trial.only)
            found = _diagnose(diagnoser, function, trial.verdicts.failed)
            if function.left_threads:
                execution.retire()
            return found

        diagnosis, error = Diagnosis(), None
        if self._diagnosers.has_one(result.id):
            # An author's catalogue may be broken, or may have no probe that shows this answer's fault.
            with suppress(Exception):
                diagnosis, error = diagnose(self._diagnosers.best(result.id))
            if not diagnosis.behaviour:
                diagnosis, error = diagnose(self._diagnosers.unaided(result.id))
        if not diagnosis.behaviour:
            checks, error = self.run_checks(execution, result.id)
            result.notes += [f"Visible check: {c.title} {c.note}".strip() for c in checks if not c.score][:2]
        if not (error or diagnosis.behaviour) and (hidden := trial.verdicts.escaped):
            # Its message may hold a hidden case, and so may a name that is not Python's own.
            error = Raised(hidden.kind if hidden.kind in vars(builtins) else "Exception", sites=hidden.sites)
        if error and error.kind != "Enough":
            diagnosis.error = site_of(error, execution.program)
        if error:
            diagnosis.mistakes = diagnosis.mistakes or mistakes_behind(error)
        if not (diagnosis.mistakes or error or trial.verdicts.raised):
            diagnosis.mistakes = self._diagnosers.behind_first_loss(result.id, trial.verdicts.failed)
            diagnosis.is_broad = bool(diagnosis.mistakes)
        result.diagnosis = result.diagnosis or diagnosis
        return error

    def _explain_stop(
        self, execution: Execution, trial: Trial, stop: Stopped, result: QuestionResult
    ) -> None:
        if stop.cause not in ("time", "wall", "memory"):
            result.notes.append(f"Your function {stop}.")
        result.diagnosis = Diagnosis(mistakes_behind(stop), behaviour=stop.cause)
        if not self._diagnosers.has_one(result.id):
            return
        # It has had its full time once. This is only to find a case to show.
        brief = Allowance(min(self._seconds, 2 * HURRY_SECONDS) if stop.is_timeout else self._seconds)
        function = execution.function(result.id, brief, trial.only)
        result.diagnosis.examples = self._diagnosers.best(result.id).show_stop(function)


def _diagnose(
    diagnoser: Diagnoser, function: RemoteFunction, lost: set[str]
) -> tuple[Diagnosis, Raised | None]:
    """The error is the first that it raises where it should not, on the cases shown if it can be."""
    diagnosis, failed = diagnoser.diagnose(function, lost)
    if not function.errors:
        return diagnosis, None
    function.errors.clear()
    diagnoser.catalogue.observe(function, failed)
    return diagnosis, next(iter(function.errors), None)
