"""Each function's criteria test one idea apiece. The last mixes them all, on awkward inputs.

That last one is waived once another is lost, since the same mistake would only be charged again.
For the same reason, it alone charges for rounding.
"""

import pytest

from autograder.hw2_convergence import cases, model_cases
from autograder.hw2_convergence.checks import trials
from autograder.hw2_convergence.model_cases import FIRST, for_optimality, for_policy

criterion = pytest.mark.criterion


@criterion("sum")
def test_return_adds(discounted_return, reference, seed):
    """With gamma 1, the return is the sum of all the rewards."""
    for trial in trials(discounted_return, reference.discounted_return, cases.undiscounted, seed):
        assert trial.same_result()


@criterion("discount", weight=3)
def test_return_discounts(discounted_return, reference, seed):
    """The first reward counts in full, and each later one is discounted once more."""
    for trial in trials(discounted_return, reference.discounted_return, cases.discounting, seed):
        assert trial.same_result()


@criterion("empty", weight=0.5, supporting=True)
def test_return_of_nothing(discounted_return, reference, seed):
    """No rewards give a return of 0."""
    for trial in trials(discounted_return, reference.discounted_return, cases.no_rewards, seed):
        assert trial.same_result()


@criterion("unchanged", weight=0.5, supporting=True)
def test_return_keeps_rewards(discounted_return, reference, seed):
    """The list of rewards is left as it was."""
    for trial in trials(discounted_return, reference.discounted_return, cases.discounting, seed):
        assert trial.kept()


@criterion("mixed", supporting=True)
def test_return_mixed(discounted_return, reference, seed, passed):
    """Unusual inputs are right, to full precision (waived if another criterion is lost)."""
    if all(map(passed, ("sum", "discount", "empty", "unchanged"))):
        for trial in trials(
            discounted_return, reference.discounted_return, cases.mixed_returns, seed, exact=True
        ):
            assert trial.same_result() and trial.kept()


@criterion("update", weight=3)
def test_iterates_move(robbins_monro, reference, seed):
    """Each step adds the step size times an observation at the current iterate."""
    for trial in trials(robbins_monro, reference.robbins_monro, cases.constant_steps, seed):
        assert trial.on_course()


@criterion("schedule", weight=2)
def test_iterates_follow_schedule(robbins_monro, reference, seed):
    """Step n uses step_size(n), counting from 1."""
    for trial in trials(robbins_monro, reference.robbins_monro, cases.shrinking_steps, seed):
        assert trial.on_course()


@criterion("iterates", weight=2, supporting=True)
def test_iterates_all_returned(robbins_monro, reference, seed):
    """All steps + 1 iterates are returned, x0 first."""
    for trial in trials(robbins_monro, reference.robbins_monro, cases.short_runs, seed):
        assert trial.same_result()


@criterion("observations", weight=2, supporting=True)
def test_iterates_observe_once(robbins_monro, reference, seed, passed):
    """No step observes more than once."""
    for trial in trials(robbins_monro, reference.robbins_monro, cases.constant_steps, seed):
        # One step too many has been charged for under "iterates".
        assert trial.got.args[0].calls <= trial.right.args[0].calls + (not passed("iterates"))


@criterion("mixed", supporting=True)
def test_iterates_mixed(robbins_monro, reference, seed, passed):
    """Noisy and unusual runs are right, to full precision (waived if another criterion is lost)."""
    if all(map(passed, ("update", "schedule", "iterates", "observations"))):
        for trial in trials(robbins_monro, reference.robbins_monro, cases.mixed_runs, seed, exact=True):
            assert trial.same_result() and trial.got.args[0].calls == trial.right.args[0].calls


OPERATOR_CRITERIA = ("discount", "outcomes", "actions", "terminal", "old-table", "states")


@criterion("discount", weight=2)
def test_policy_discounts(bellman_policy, reference, seed):
    """An outcome is worth its reward plus the discounted value of its successor."""
    for trial in trials(bellman_policy, reference.bellman_policy, for_policy(model_cases.discounted), seed):
        assert trial.same_entry(FIRST)


@criterion("outcomes", weight=2)
def test_policy_weighs_outcomes(bellman_policy, reference, seed):
    """Every outcome counts by its probability, even when two share a successor."""
    for trial in trials(bellman_policy, reference.bellman_policy, for_policy(model_cases.chancy), seed):
        assert trial.same_entry(FIRST)


@criterion("actions", weight=2)
def test_policy_weighs_actions(bellman_policy, reference, seed):
    """Every action counts by its probability under the policy."""
    make = for_policy(model_cases.several_actions)
    for trial in trials(bellman_policy, reference.bellman_policy, make, seed):
        assert trial.same_entry(FIRST)


@criterion("terminal", weight=2)
def test_policy_terminal(bellman_policy, reference, seed):
    """A terminal outcome gives its reward and no continuation."""
    for trial in trials(bellman_policy, reference.bellman_policy, for_policy(model_cases.ending), seed):
        assert trial.same_entry(FIRST)


@criterion("old-table", weight=2)
def test_policy_reads_old_table(bellman_policy, reference, seed):
    """Each entry is computed afresh from V as it was passed in, and the arguments are left unchanged."""
    for trial in trials(bellman_policy, reference.bellman_policy, for_policy(model_cases.cyclic), seed):
        assert trial.same_result() and trial.kept()


@criterion("states", supporting=True)
def test_policy_states(bellman_policy, reference, seed, passed):
    """V or P may lack a terminal state, and the result has the states of P (waived if charged above)."""
    if passed("terminal") and passed("old-table"):
        make = for_policy(model_cases.unlike_tables)
        for trial in trials(bellman_policy, reference.bellman_policy, make, seed):
            assert trial.same_result() and trial.kept()


@criterion("mixed", supporting=True)
def test_policy_mixed(bellman_policy, reference, seed, passed):
    """Larger and unusual models are right, to full precision (waived if another criterion is lost)."""
    if all(map(passed, OPERATOR_CRITERIA)):
        make = for_policy(model_cases.mixed_models)
        for trial in trials(bellman_policy, reference.bellman_policy, make, seed, exact=True):
            assert trial.same_result() and trial.kept()


@criterion("discount", weight=2)
def test_optimality_discounts(bellman_optimality, reference, seed):
    """An outcome is worth its reward plus the discounted value of its successor."""
    make = for_optimality(model_cases.discounted)
    for trial in trials(bellman_optimality, reference.bellman_optimality, make, seed):
        assert trial.same_entry(FIRST)


@criterion("outcomes", weight=2)
def test_optimality_weighs_outcomes(bellman_optimality, reference, seed):
    """Every outcome counts by its probability, even when two share a successor."""
    make = for_optimality(model_cases.chancy)
    for trial in trials(bellman_optimality, reference.bellman_optimality, make, seed):
        assert trial.same_entry(FIRST)


@criterion("actions", weight=2)
def test_optimality_takes_maximum(bellman_optimality, reference, seed):
    """A successor is worth the largest entry of its row, negative or not."""
    make = for_optimality(model_cases.several_next_actions)
    for trial in trials(bellman_optimality, reference.bellman_optimality, make, seed):
        assert trial.same_entry(FIRST)


@criterion("terminal", weight=2)
def test_optimality_terminal(bellman_optimality, reference, seed):
    """A terminal outcome gives its reward and no continuation."""
    make = for_optimality(model_cases.ending)
    for trial in trials(bellman_optimality, reference.bellman_optimality, make, seed):
        assert trial.same_entry(FIRST)


@criterion("old-table", weight=2)
def test_optimality_reads_old_table(bellman_optimality, reference, seed):
    """Each entry is computed afresh from Q as it was passed in, and the arguments are left unchanged."""
    make = for_optimality(model_cases.cyclic)
    for trial in trials(bellman_optimality, reference.bellman_optimality, make, seed):
        assert trial.same_result() and trial.kept()


@criterion("states", supporting=True)
def test_optimality_states(bellman_optimality, reference, seed, passed):
    """Q or P may lack a terminal row, and the result has the pairs of P (waived if charged above)."""
    if passed("terminal") and passed("old-table"):
        make = for_optimality(model_cases.unlike_tables)
        for trial in trials(bellman_optimality, reference.bellman_optimality, make, seed):
            assert trial.same_result() and trial.kept()


@criterion("mixed", supporting=True)
def test_optimality_mixed(bellman_optimality, reference, seed, passed):
    """Larger and unusual models are right, to full precision (waived if another criterion is lost)."""
    if all(map(passed, OPERATOR_CRITERIA)):
        make = for_optimality(model_cases.mixed_models)
        for trial in trials(bellman_optimality, reference.bellman_optimality, make, seed, exact=True):
            assert trial.same_result() and trial.kept()


@criterion("update", weight=3)
def test_td_updates_in_order(td0_prediction, reference, seed):
    """Each transition, in order, moves its state's entry toward a target from the current table."""
    for trial in trials(td0_prediction, reference.td0_prediction, cases.looping_transitions, seed):
        assert trial.same_updates()


@criterion("discount", weight=2)
def test_td_discounts(td0_prediction, reference, seed):
    """The target is the reward plus the discounted value of the next state."""
    for trial in trials(td0_prediction, reference.td0_prediction, cases.discounted_transitions, seed):
        assert trial.same_updates()


@criterion("terminal", weight=2)
def test_td_terminal(td0_prediction, reference, seed):
    """A terminal transition's target is its reward alone, and the pass goes on after it."""
    for trial in trials(td0_prediction, reference.td0_prediction, cases.terminal_transitions, seed):
        assert trial.same_updates()


@criterion("schedule", weight=2)
def test_td_counts(td0_prediction, reference, seed):
    """A state's n-th update in this call uses step_size(n)."""
    for trial in trials(
        td0_prediction, reference.td0_prediction, cases.counted_transitions, seed, twice=True
    ):
        assert trial.same_updates()


@criterion("mixed", supporting=True)
def test_td_mixed(td0_prediction, reference, seed, passed):
    """Unusual inputs are right and unchanged, to full precision (waived if another criterion is lost)."""
    if all(map(passed, ("update", "discount", "terminal", "schedule"))):
        for trial in trials(
            td0_prediction, reference.td0_prediction, cases.mixed_transitions, seed, exact=True
        ):
            assert trial.same_table() and trial.kept(1)


@criterion("update", weight=2)
def test_mc_updates(mc_prediction, reference, seed):
    """Each state's entry moves toward the return from that state onward."""
    for trial in trials(mc_prediction, reference.mc_prediction, cases.plain_episodes, seed):
        assert trial.same_updates()


@criterion("discount", weight=2)
def test_mc_discounts(mc_prediction, reference, seed):
    """In a state's return, its own reward counts in full and each later one is discounted once more."""
    for trial in trials(mc_prediction, reference.mc_prediction, cases.discounted_episodes, seed):
        assert trial.same_updates()


@criterion("first-visit", weight=3)
def test_mc_first_visit(mc_prediction, reference, seed):
    """A state is updated once an episode, from its first visit."""
    for trial in trials(mc_prediction, reference.mc_prediction, cases.revisiting_episodes, seed):
        assert trial.same_updates()


@criterion("schedule", weight=2)
def test_mc_counts(mc_prediction, reference, seed):
    """Over several episodes, a state's n-th update uses step_size(n); a second call starts afresh."""
    for trial in trials(mc_prediction, reference.mc_prediction, cases.counted_episodes, seed, twice=True):
        assert trial.same_updates()


@criterion("mixed", supporting=True)
def test_mc_mixed(mc_prediction, reference, seed, passed):
    """Unusual inputs are right and unchanged, to full precision (waived if another criterion is lost)."""
    if all(map(passed, ("update", "discount", "first-visit", "schedule"))):
        for trial in trials(mc_prediction, reference.mc_prediction, cases.mixed_episodes, seed, exact=True):
            assert trial.same_table() and trial.kept(1)
