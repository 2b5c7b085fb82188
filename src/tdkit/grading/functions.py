"""Scores one student's function with the hidden tests."""

from dataclasses import dataclass

from tdkit.grading.execution import Execution
from tdkit.grading.scoring import Verdicts, run_hidden_tests
from tdkit.grading.suite import Suite
from tdkit.notebook.program import Placed
from tdkit.sandbox.remote import RemoteFunction

# What wrong code raises by itself. No other function, only a stray statement, could bring these about.
_EVERYDAY_ERRORS = {
    "KeyError",
    "IndexError",
    "ValueError",
    "UnboundLocalError",
    "ZeroDivisionError",
    "Enough",
}


@dataclass
class Trial:
    """One run of the hidden tests. Only which criteria were met may reach the student."""

    only: list[Placed] | None
    """The statements that were loaded, if not the whole notebook."""
    verdicts: Verdicts


def score_function(suite: Suite, execution: Execution, name: str, seconds: float) -> Trial:
    """A function that loses marks gets a second try, alone, if other code may have been the cause."""
    trial = _try(suite, execution, name, seconds, None)
    verdicts, program = trial.verdicts, execution.program
    if not verdicts.failed:
        return trial
    only = program.as_when_defined(name, revisions="TypeError" not in verdicts.raised)
    if only == program.needed_for([name]) and not _may_be_innocent(verdicts, execution):
        return trial
    alone = _try(suite, execution, name, seconds, only)
    return alone if alone.verdicts.met > verdicts.met else trial


def _may_be_innocent(verdicts: Verdicts, execution: Execution) -> bool:
    if verdicts.stop:
        return not verdicts.stop.is_timeout
    return bool(verdicts.raised) and (
        execution.has_stray_statements or not verdicts.raised <= _EVERYDAY_ERRORS
    )


def _try(suite: Suite, execution: Execution, name: str, seconds: float, only: list[Placed] | None) -> Trial:
    allowance = execution.allow(seconds)
    used: list[RemoteFunction] = []

    def function() -> RemoteFunction:
        used.append(execution.function(name, allowance, only))
        return used[-1]

    verdicts = run_hidden_tests(suite, name, function)
    if any(remote.left_threads for remote in used):
        execution.retire()
    if verdicts.stop and verdicts.stop.cause == "wall":
        execution.repeatable = False
    return Trial(only, verdicts)
