"""Each function's first criterion is its main idea, on cases so plain that no lesser fault shows in them.

The others try one thing apiece, and the last mixes them all, on awkward inputs. That last one is waived once
another is lost, since the same mistake would only be charged again. It alone charges for rounding.
"""

import pytest

from autograder.hw2_convergence import checks
from autograder.hw2_convergence.cases import EPISODES, RETURNS, RUNS, TRANSITIONS
from autograder.hw2_convergence.checks import check, same_entry, same_result, same_updates
from autograder.hw2_convergence.model_cases import OPTIMALITY, POLICY

criterion = pytest.mark.criterion


@criterion("idea", weight=1.5, essential=True)
def test_return_idea(discounted_return, reference, seed):
    """The main idea: each reward is discounted once more than the one before it."""
    check(checks.compounds, discounted_return, reference.discounted_return, RETURNS["idea"], seed)


@criterion("sum")
def test_return_adds(discounted_return, reference, seed):
    """With gamma 1, the return is the sum of the rewards."""
    check(same_result, discounted_return, reference.discounted_return, RETURNS["sum"], seed)


@criterion("discount", weight=1.5)
def test_return_ends(discounted_return, reference, seed):
    """Every reward counts, and the first counts in full."""
    check(same_result, discounted_return, reference.discounted_return, RETURNS["discount"], seed)


@criterion("empty", weight=0.5, supporting=True)
def test_return_of_nothing(discounted_return, reference, seed):
    """No rewards give a return of 0."""
    check(same_result, discounted_return, reference.discounted_return, RETURNS["empty"], seed)


@criterion("unchanged", weight=0.5, supporting=True)
def test_return_keeps_rewards(discounted_return, reference, seed):
    """The list of rewards is left as it was."""
    check(checks.kept, discounted_return, reference.discounted_return, RETURNS["discount"], seed)


@criterion("mixed", supporting=True)
def test_return_mixed(discounted_return, reference, seed, passed):
    """Unusual inputs are right, to full precision (waived if another criterion is lost)."""
    if passed():
        check(checks.exact_result, discounted_return, reference.discounted_return, RETURNS["mixed"], seed)


@criterion("idea", weight=3, essential=True)
def test_iterates_idea(robbins_monro, reference, seed):
    """The main idea: each step adds the step size times an observation at the current iterate."""
    check(checks.on_course, robbins_monro, reference.robbins_monro, RUNS["idea"], seed)


@criterion("schedule", weight=2)
def test_iterates_follow_schedule(robbins_monro, reference, seed):
    """Step n uses step_size(n), counting from 1."""
    check(checks.on_course, robbins_monro, reference.robbins_monro, RUNS["schedule"], seed)


@criterion("iterates", weight=2, supporting=True)
def test_iterates_all_returned(robbins_monro, reference, seed):
    """All steps + 1 iterates are returned, x0 first."""
    check(same_result, robbins_monro, reference.robbins_monro, RUNS["iterates"], seed)


@criterion("observations", weight=2, supporting=True)
def test_iterates_observe_once(robbins_monro, reference, seed, passed):
    """No step observes more than once."""

    def once_a_step(trial):
        # One step too many has been charged for under "iterates".
        return trial.got.args[0].calls <= trial.right.args[0].calls + (not passed("iterates"))

    check(once_a_step, robbins_monro, reference.robbins_monro, RUNS["idea"], seed)


@criterion("mixed", supporting=True)
def test_iterates_mixed(robbins_monro, reference, seed, passed):
    """Noisy and unusual runs are right, to full precision (waived if another criterion is lost)."""
    if passed():
        check(checks.exact_run, robbins_monro, reference.robbins_monro, RUNS["mixed"], seed)


@criterion("idea", essential=True)
def test_policy_idea(bellman_policy, reference, seed):
    """The main idea: the expectation, over actions and outcomes, of the reward plus the next value."""
    check(same_entry, bellman_policy, reference.bellman_policy, POLICY["idea"], seed)


@criterion("discount", weight=2)
def test_policy_discounts(bellman_policy, reference, seed):
    """An outcome is worth its reward plus the discounted value of its successor."""
    check(same_entry, bellman_policy, reference.bellman_policy, POLICY["discount"], seed)


@criterion("outcomes", weight=2.5)
def test_policy_weighs_outcomes(bellman_policy, reference, seed):
    """Every outcome counts by its probability, even when two share a successor."""
    check(same_entry, bellman_policy, reference.bellman_policy, POLICY["outcomes"], seed)


@criterion("actions", weight=2)
def test_policy_weighs_actions(bellman_policy, reference, seed):
    """Every action counts by its probability under the policy."""
    check(same_entry, bellman_policy, reference.bellman_policy, POLICY["actions"], seed)


@criterion("terminal", weight=2.5)
def test_policy_terminal(bellman_policy, reference, seed):
    """A terminal outcome gives its reward and no continuation."""
    check(same_entry, bellman_policy, reference.bellman_policy, POLICY["terminal"], seed)


@criterion("old-table", weight=3)
def test_policy_reads_old_table(bellman_policy, reference, seed):
    """Each entry is computed from V as it was passed in, and the arguments are left unchanged."""
    check(checks.new_table, bellman_policy, reference.bellman_policy, POLICY["old-table"], seed)


@criterion("states", supporting=True)
def test_policy_states(bellman_policy, reference, seed, passed):
    """V or P may lack a terminal state, and the result has the states of P (waived if charged above)."""
    if passed("terminal", "old-table"):
        check(checks.new_table, bellman_policy, reference.bellman_policy, POLICY["states"], seed)


@criterion("mixed", supporting=True)
def test_policy_mixed(bellman_policy, reference, seed, passed):
    """Larger and unusual models are right, to full precision (waived if another criterion is lost)."""
    if passed():
        check(checks.exact_result, bellman_policy, reference.bellman_policy, POLICY["mixed"], seed)


@criterion("idea", essential=True)
def test_optimality_idea(bellman_optimality, reference, seed):
    """The main idea: the expectation, over outcomes, of the reward plus the best next value."""
    check(same_entry, bellman_optimality, reference.bellman_optimality, OPTIMALITY["idea"], seed)


@criterion("discount", weight=2)
def test_optimality_discounts(bellman_optimality, reference, seed):
    """An outcome is worth its reward plus the discounted value of its successor."""
    check(same_entry, bellman_optimality, reference.bellman_optimality, OPTIMALITY["discount"], seed)


@criterion("outcomes", weight=2.5)
def test_optimality_weighs_outcomes(bellman_optimality, reference, seed):
    """Every outcome counts by its probability, even when two share a successor."""
    check(same_entry, bellman_optimality, reference.bellman_optimality, OPTIMALITY["outcomes"], seed)


@criterion("actions", weight=1.5)
def test_optimality_takes_maximum(bellman_optimality, reference, seed):
    """A successor is worth the largest entry of its row, negative or not."""
    check(same_entry, bellman_optimality, reference.bellman_optimality, OPTIMALITY["maximum"], seed)


@criterion("terminal", weight=3)
def test_optimality_terminal(bellman_optimality, reference, seed):
    """A terminal outcome gives its reward and no continuation."""
    check(same_entry, bellman_optimality, reference.bellman_optimality, OPTIMALITY["terminal"], seed)


@criterion("old-table", weight=3)
def test_optimality_reads_old_table(bellman_optimality, reference, seed):
    """Each entry is computed from Q as it was passed in, and the arguments are left unchanged."""
    check(checks.new_table, bellman_optimality, reference.bellman_optimality, OPTIMALITY["old-table"], seed)


@criterion("states", supporting=True)
def test_optimality_states(bellman_optimality, reference, seed, passed):
    """Q or P may lack a terminal row, and the result has the pairs of P (waived if charged above)."""
    if passed("terminal", "old-table"):
        check(checks.new_table, bellman_optimality, reference.bellman_optimality, OPTIMALITY["states"], seed)


@criterion("mixed", supporting=True)
def test_optimality_mixed(bellman_optimality, reference, seed, passed):
    """Larger and unusual models are right, to full precision (waived if another criterion is lost)."""
    if passed():
        check(
            checks.exact_result, bellman_optimality, reference.bellman_optimality, OPTIMALITY["mixed"], seed
        )


@criterion("idea", essential=True)
def test_td_idea(td0_prediction, reference, seed):
    """The main idea: an entry moves toward the reward plus the next state's value."""
    check(same_updates, td0_prediction, reference.td0_prediction, TRANSITIONS["idea"], seed)


@criterion("update", weight=2)
def test_td_updates_in_order(td0_prediction, reference, seed):
    """Each transition, in order, takes its target from the table as it then is."""
    check(same_updates, td0_prediction, reference.td0_prediction, TRANSITIONS["update"], seed)


@criterion("discount", weight=2)
def test_td_discounts(td0_prediction, reference, seed):
    """The target is the reward plus the discounted value of the next state."""
    check(same_updates, td0_prediction, reference.td0_prediction, TRANSITIONS["discount"], seed)


@criterion("terminal", weight=2)
def test_td_terminal(td0_prediction, reference, seed):
    """A terminal transition's target is its reward alone, and the pass goes on after it."""
    check(same_updates, td0_prediction, reference.td0_prediction, TRANSITIONS["terminal"], seed)


@criterion("schedule", weight=2)
def test_td_counts(td0_prediction, reference, seed):
    """A state's n-th update in this call uses step_size(n)."""
    check(same_updates, td0_prediction, reference.td0_prediction, TRANSITIONS["schedule"], seed, times=2)


@criterion("mixed", supporting=True)
def test_td_mixed(td0_prediction, reference, seed, passed):
    """Unusual inputs are right and unchanged, to full precision (waived if another criterion is lost)."""
    if passed():
        check(checks.exact_table, td0_prediction, reference.td0_prediction, TRANSITIONS["mixed"], seed)


@criterion("idea", weight=0.5, essential=True)
def test_mc_idea(mc_prediction, reference, seed):
    """The main idea: an entry moves toward the rewards that really followed, to the end of the episode."""
    check(same_updates, mc_prediction, reference.mc_prediction, EPISODES["idea"], seed)


@criterion("update", weight=1.5)
def test_mc_updates(mc_prediction, reference, seed):
    """Each state gets the return from that state onward."""
    check(same_updates, mc_prediction, reference.mc_prediction, EPISODES["update"], seed)


@criterion("discount", weight=2)
def test_mc_discounts(mc_prediction, reference, seed):
    """In a state's return, its own reward counts in full and each later one is discounted once more."""
    check(same_updates, mc_prediction, reference.mc_prediction, EPISODES["discount"], seed)


@criterion("first-visit", weight=3)
def test_mc_first_visit(mc_prediction, reference, seed):
    """A state is updated once an episode, from its first visit."""
    check(same_updates, mc_prediction, reference.mc_prediction, EPISODES["first-visit"], seed)


@criterion("schedule", weight=2)
def test_mc_counts(mc_prediction, reference, seed):
    """Over several episodes, a state's n-th update uses step_size(n); a second call starts from 1 again."""
    check(same_updates, mc_prediction, reference.mc_prediction, EPISODES["schedule"], seed, times=2)


@criterion("mixed", supporting=True)
def test_mc_mixed(mc_prediction, reference, seed, passed):
    """Unusual inputs are right and unchanged, to full precision (waived if another criterion is lost)."""
    if passed():
        check(checks.exact_table, mc_prediction, reference.mc_prediction, EPISODES["mixed"], seed)
