"""The mistakes that hw1's feedback can name, and the steps that it shows them on."""

from autograder.common import endings
from autograder.common import mistakes as shared
from autograder.common.ways import ending_when, where_rows_are_dicts
from autograder.hw1_updates import situations
from autograder.hw1_updates.steps import METHODS, Step
from autograder.hw1_updates.wording import given
from tdkit.authoring import Mistake, Probe

TERMINAL_BY_NAME = Mistake(
    "terminal-by-name",
    "Your function goes by the next state's name, and not by the flag, to tell that the episode has ended.",
    "States can have any names. Only the flag says that a step is terminal.",
    endings.SECTION,
    "Goes by the name of the state",
    edits=[
        *ending_when("END or s_next == 'exit'"),
        *where_rows_are_dicts(ending_when("s_next == 'exit'")),
    ],
)
MISTAKES = [*shared.MISTAKES, TERMINAL_BY_NAME]

_STEPS = {
    "ordinary": [step for step in situations.WORKED if not step.terminal] + situations.ORDINARY,
    "terminal": [step for step in situations.WORKED if step.terminal] + situations.TERMINAL,
    "nothing-to-read": situations.NOTHING_TO_READ,
    "empty-row": situations.EMPTY_ROW,
    "unusual": situations.UNUSUAL + situations.LARGE + situations.NINTH_PLACE + situations.MIXED,
}


def _probe(method: str, step: Step, criterion: str) -> Probe:
    facts = ["the step is terminal" if step.terminal else "the step is not terminal"]
    return Probe(step.arguments(method), criterion, facts, given(method, step))


PROBES = {
    method: [
        _probe(method, step, kind)
        for kind, steps in _STEPS.items()
        for step in steps
        if method in step.methods
    ]
    for method in METHODS
}
