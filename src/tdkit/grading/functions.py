"""Scores one student's function with the hidden tests."""

from dataclasses import dataclass

from tdkit.grading.scoring import Verdicts, run_hidden_tests
from tdkit.grading.sitting import Sitting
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


def score_function(suite: Suite, sitting: Sitting, name: str, seconds: float) -> Trial:
    """A function that loses marks gets a second try, alone, if other code may have been the cause."""
    trial = _try(suite, sitting, name, seconds, None)
    verdicts, program = trial.verdicts, sitting.program
    if not verdicts.failed:
        return trial
    only = program.as_when_defined(name, revisions="TypeError" not in verdicts.raised)
    if only == program.needed_for([name]) and not _may_be_innocent(verdicts, sitting):
        return trial
    alone = _try(suite, sitting, name, seconds, only)
    return alone if alone.verdicts.met > verdicts.met else trial


def _may_be_innocent(verdicts: Verdicts, sitting: Sitting) -> bool:
    if verdicts.stop:
        return not verdicts.stop.is_timeout
    return bool(verdicts.raised) and (sitting.has_stray_statements or not verdicts.raised <= _EVERYDAY_ERRORS)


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
    return Trial(only, verdicts)
