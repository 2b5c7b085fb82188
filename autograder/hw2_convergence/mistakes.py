"""The mistakes that hw2's feedback can name, and the cases that it shows them on."""

from autograder.common import mistakes as shared
from autograder.hw2_convergence import iterate_mistakes, operator_mistakes, return_mistakes
from autograder.hw2_convergence.probes import PROBES
from tdkit.authoring import mistakes_in

__all__ = ["MISTAKES", "PROBES"]

# In `robbins_monro` it is the same code as `observation-as-target`, which says more there.
_SHARED = [mistake for mistake in shared.MISTAKES if mistake.id != "mixes-two-forms"]
MISTAKES = _SHARED + mistakes_in(return_mistakes, iterate_mistakes, operator_mistakes)
