"""Scores one student's function with the hidden tests."""

from dataclasses import dataclass, field

from tdkit.authoring import Raised
from tdkit.grading.scoring import Verdicts, run_hidden_tests
from tdkit.grading.sitting import Sitting
from tdkit.grading.suite import Suite
from tdkit.notebook.program import Placed
from tdkit.sandbox.remote import RemoteFunction


@dataclass
class Trial:
    """One run of the hidden tests. Nothing in it but the verdicts may reach the student."""

    only: list[Placed] | None
    """The statements that were loaded, if not the whole notebook."""
    verdicts: Verdicts = field(default_factory=Verdicts)
    errors: list[Raised] = field(default_factory=list)


def score_function(suite: Suite, sitting: Sitting, name: str, seconds: float) -> Trial:
    """A function that raises or crashes gets a second try, alone, in case other code was the cause."""
    trial = _try(suite, sitting, name, seconds, None)
    stop = trial.verdicts.stop
    if not trial.verdicts.failed or not (trial.errors or stop) or (stop and stop.is_timeout):
        return trial
    program = sitting.program
    reuses_a_name = any(error.kind == "TypeError" for error in trial.errors)
    only = program.as_when_defined(name) if reuses_a_name else program.needed_for([name])
    alone = _try(suite, sitting, name, seconds, only)
    return alone if alone.verdicts.met > trial.verdicts.met else trial


def _try(suite: Suite, sitting: Sitting, name: str, seconds: float, only: list[Placed] | None) -> Trial:
    allowance = sitting.allow(seconds)
    used: list[RemoteFunction] = []

    def function() -> RemoteFunction:
        used.append(sitting.function(name, allowance, only))
        return used[-1]

    verdicts = run_hidden_tests(suite, name, function)
    if any(remote.left_threads for remote in used):
        sitting.retire()
    if verdicts.stop and verdicts.stop.cause == "wall":
        sitting.repeatable = False
    return Trial(only, verdicts, [error for remote in used for error in remote.errors])
