"""The catalogues of the two Bellman operators."""

from dataclasses import dataclass
from typing import Any

from autograder.hw2_convergence import sections
from autograder.hw2_convergence.catalogues import (
    ladders,
    operator_probes,
    optimality_mistakes,
    policy_mistakes,
    shared,
    sweep_mistakes,
)
from autograder.hw2_convergence.catalogues.base import Case
from autograder.hw2_convergence.catalogues.deducing import DeducingCatalogue
from autograder.hw2_convergence.catalogues.operators import build_optimality, build_policy
from autograder.hw2_convergence.catalogues.values import Described
from autograder.hw2_convergence.model_cases import FIRST
from tdkit.authoring import Outcome


@dataclass(eq=False, kw_only=True)
class OperatorCatalogue(DeducingCatalogue):
    sequential: bool = False

    def value(self, probe: Case, outcome: Outcome) -> Any:
        # Only a dict that is kept between calls can hold a hidden case's state, and it must not be shown.
        if isinstance(outcome.result, dict) and FIRST in outcome.result:
            return Described("a dict with states left over from earlier calls")
        return super().value(probe, outcome)


_COMMON = {
    "stale-terminal-row",
    "needs-terminal-row",
    "drops-terminal-reward",
    "no-discount",
    "ignores-probabilities",
    "states-from-table",
    "in-place-sweep",
}

POLICY = OperatorCatalogue(
    build_policy,
    shared.joined(sweep_mistakes.MISTAKES, policy_mistakes.MISTAKES),
    operator_probes.POLICY,
    wider_probes=operator_probes.wider_for_policy,
    common=_COMMON | {"ignores-policy"},
    rereads={sections.RETURN: sections.POLICY_OPERATOR},
    ladder=ladders.POLICY,
    signature="bellman_policy(V, P, policy, gamma)",
)
OPTIMALITY = OperatorCatalogue(
    build_optimality,
    shared.joined(sweep_mistakes.MISTAKES, optimality_mistakes.MISTAKES),
    operator_probes.OPTIMALITY,
    wider_probes=operator_probes.wider_for_optimality,
    common=_COMMON | {"maximum-starts-at-zero"},
    rereads=dict.fromkeys((sections.POLICY_OPERATOR, sections.RETURN), sections.OPTIMALITY_OPERATOR),
    ladder=ladders.OPTIMALITY,
    signature="bellman_optimality(Q, P, gamma)",
)
