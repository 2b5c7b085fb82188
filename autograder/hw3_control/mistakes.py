"""The mistakes that hw3's feedback can name, and the cases that it shows them on."""

from autograder.common import mistakes as shared
from autograder.hw3_control import loop_mistakes, policy_mistakes
from autograder.hw3_control.probes import PROBES
from tdkit.authoring import mistakes_in

__all__ = ["MISTAKES", "PROBES"]

# The first two raise the same KeyError here, and no question has a rule about an empty row.
_UNFIT = ("pair-as-key", "count-never-created", "accepts-empty-row")
MISTAKES = [mistake for mistake in shared.MISTAKES if mistake.id not in _UNFIT]
MISTAKES += mistakes_in(policy_mistakes, loop_mistakes)
