"""Hidden tests of the three learners. Each table is recomputed from the record of what was done."""

import pytest

from autograder.hw3_control import cases
from autograder.hw3_control.replay import (
    ROUNDING,
    doubtful,
    learns,
    learns_as_scripted,
    learns_from_logs,
    play,
)
from tdkit.authoring import close, run_all

criterion = pytest.mark.criterion
EXACT = 1e-9


def check_acting(loop, reference, seed, fresh):
    played = play(loop, reference, *cases.acting(seed))
    assert played.obeyed(fresh) and (not fresh or played.table_is_right())


def check_totals(loop, reference, seed):
    assert all(
        played.totals_are_right() for played in doubtful(loop, reference, cases.totals(seed), totals=True)
    )


def check_long_runs(loop, reference, seed):
    mixed = play(loop, reference, *cases.mixed(seed))
    for played in (mixed, *doubtful(loop, reference, cases.endurance(seed), totals=True)):
        assert played.table_is_right() and played.totals_are_right() and played.obeyed(fresh=True)
    return mixed


@criterion("idea", weight=1.5, essential=True)
def test_q_idea(q_learning, reference, seed):
    """The main idea: it goes from state to state as choose says, and bootstraps from the best next value"""
    assert learns_as_scripted(q_learning, reference.q_learning, cases.plain(seed))


@criterion("update", weight=2.5)
def test_q_update(q_learning, reference, seed):
    """The update is exact for any rewards, values, step size and discount"""
    assert learns(q_learning, reference.q_learning, cases.ordinary(seed), EXACT)


@criterion("terminal", weight=2)
def test_q_terminal(q_learning, reference, seed):
    """A terminated step has no continuation, even if it is truncated too"""
    assert learns(q_learning, reference.q_learning, cases.terminal(seed))


@criterion("time-limit", weight=2.5)
def test_q_time_limit(q_learning, reference, seed):
    """A truncated step ends the episode and keeps its continuation"""
    assert learns(q_learning, reference.q_learning, cases.time_limit(seed))


@criterion("counts", weight=2)
def test_q_counts(q_learning, reference, seed):
    """Each pair counts its own updates, from 1, across the episodes of one call"""
    assert learns(q_learning, reference.q_learning, cases.counts(seed))


@criterion("names", weight=1)
def test_q_names(q_learning, reference, seed):
    """It works whatever the states and actions are called"""
    assert play(q_learning, reference.q_learning, *cases.odd_names(seed)).table_is_right(ROUNDING)


@criterion("acting", weight=1.5)
def test_q_acting(q_learning, reference, seed, passed):
    """It resets without a seed, and takes the action that choose gives for the current row"""
    check_acting(q_learning, reference.q_learning, seed, fresh=passed("update"))


@criterion("totals", weight=1)
def test_q_totals(q_learning, reference, seed):
    """It plays the episodes asked for and returns the undiscounted total of each"""
    check_totals(q_learning, reference.q_learning, seed)


@criterion("together", weight=1, supporting=True)
def test_q_long_run(q_learning, reference, seed, passed):
    """It plays an episode to its end however long it is, and mixed runs show no further fault"""
    if passed():
        check_long_runs(q_learning, reference.q_learning, seed)


@criterion("idea", essential=True)
def test_sarsa_idea(sarsa, reference, seed):
    """The main idea: it goes from state to state as choose says, and bootstraps from the next action"""
    assert learns_as_scripted(sarsa, reference.sarsa, cases.plain(seed))


@criterion("update", weight=2)
def test_sarsa_update(sarsa, reference, seed):
    """The update is exact for any rewards, values, step size and discount"""
    assert learns(sarsa, reference.sarsa, cases.ordinary(seed), EXACT)


@criterion("terminal", weight=1.5)
def test_sarsa_terminal(sarsa, reference, seed):
    """A terminated step has no continuation, even if it is truncated too"""
    assert learns(sarsa, reference.sarsa, cases.terminal(seed))


@criterion("time-limit", weight=2.5)
def test_sarsa_time_limit(sarsa, reference, seed, passed):
    """A truncated step ends the episode and keeps its continuation"""
    uneven = cases.uneven_time_limit(seed) if passed("update") else []
    assert learns(sarsa, reference.sarsa, cases.time_limit(seed) + uneven)


@criterion("counts", weight=2)
def test_sarsa_counts(sarsa, reference, seed):
    """Each pair counts its own updates, from 1, across the episodes of one call"""
    assert learns(sarsa, reference.sarsa, cases.counts(seed))


@criterion("names", weight=1)
def test_sarsa_names(sarsa, reference, seed):
    """It works whatever the states and actions are called"""
    assert play(sarsa, reference.sarsa, *cases.odd_names(seed)).table_is_right(ROUNDING)


@criterion("acting", weight=3)
def test_sarsa_acting(sarsa, reference, seed, passed):
    """It resets without a seed, acts as choose says, and takes next the action that was in the target"""
    check_acting(sarsa, reference.sarsa, seed, fresh=passed("update"))


@criterion("totals", weight=1)
def test_sarsa_totals(sarsa, reference, seed):
    """It plays the episodes asked for and returns the undiscounted total of each"""
    check_totals(sarsa, reference.sarsa, seed)


@criterion("together", weight=1, supporting=True)
def test_sarsa_long_run(sarsa, reference, seed, passed):
    """It plays an episode to its end however long it is, and mixed runs show no further fault"""
    if passed():
        assert check_long_runs(sarsa, reference.sarsa, seed).chose_after_time_limits()


@criterion("idea", essential=True)
def test_log_idea(learn_from_log, reference, seed):
    """The main idea: each entry of the log bootstraps from the best next value"""
    assert learns_from_logs(learn_from_log, reference.learn_from_log, cases.plain(seed))


@criterion("update", weight=2)
def test_log_update(learn_from_log, reference, seed):
    """The updates are made in order, and are exact for any rewards, values, step size and discount"""
    runs = cases.ordinary(seed) + cases.shuffled(seed)
    assert learns_from_logs(learn_from_log, reference.learn_from_log, runs, EXACT)


@criterion("terminal", weight=1.5)
def test_log_terminal(learn_from_log, reference, seed):
    """A terminated step has no continuation, even if it is truncated too"""
    assert learns_from_logs(learn_from_log, reference.learn_from_log, cases.terminal(seed))


@criterion("time-limit", weight=2)
def test_log_time_limit(learn_from_log, reference, seed):
    """A truncated step keeps its continuation"""
    assert learns_from_logs(learn_from_log, reference.learn_from_log, cases.time_limit(seed))


@criterion("counts", weight=1.5)
def test_log_counts(learn_from_log, reference, seed):
    """Each pair counts its own updates, from 1, across the whole log of one call"""
    assert learns_from_logs(learn_from_log, reference.learn_from_log, cases.counts(seed))


@criterion("names", weight=1)
def test_log_names(learn_from_log, reference, seed):
    """It works whatever the states and actions are called"""
    assert learns_from_logs(learn_from_log, reference.learn_from_log, cases.odd_names(seed))


@criterion("unchanged", weight=0.5, supporting=True)
def test_log_unchanged(learn_from_log, seed):
    """It leaves the log as it was"""
    (run,) = cases.totals(seed)
    (outcome,) = run_all(learn_from_log, [run.for_log()])
    assert close(outcome.args[1], run.log)


@criterion("together", weight=0.5, supporting=True)
def test_log_long_run(learn_from_log, reference, seed, passed):
    """A long log with every kind of step shows no further fault"""
    if passed():
        runs = cases.mixed(seed) + cases.long_log(seed)
        assert learns_from_logs(learn_from_log, reference.learn_from_log, runs, EXACT)
