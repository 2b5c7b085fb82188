"""Hidden tests of the three learners. Each table is recomputed from the record of what was done."""

import pytest

from autograder.hw3_control import cases
from autograder.hw3_control.replay import adds_up, endures, learns, learns_from_logs, play
from tdkit.authoring import close, run_all

criterion = pytest.mark.criterion
UPDATING = ("update", "terminal", "time-limit", "counts", "names")
LOOPING = (*UPDATING, "acting", "totals")


@criterion("update", weight=4)
def test_q_update(q_learning, reference, seed):
    """Each step moves its entry toward the reward plus the discounted best next value"""
    assert learns(q_learning, reference.q_learning, cases.ordinary(seed))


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
    (played,) = play(q_learning, reference.q_learning, cases.odd_names(seed))
    assert played.table_is_right()


@criterion("acting", weight=1.5)
def test_q_acting(q_learning, reference, seed, passed):
    """It resets without a seed, and takes the action that choose gives for the current row"""
    fresh = passed("update")
    (played,) = play(q_learning, reference.q_learning, cases.acting(seed))
    assert played.obeyed(fresh)
    assert not fresh or played.table_is_right()


@criterion("totals", weight=1)
def test_q_totals(q_learning, reference, seed):
    """It plays the episodes asked for and returns the undiscounted total of each"""
    assert adds_up(q_learning, reference.q_learning, *cases.totals(seed))


@criterion("together", weight=1, supporting=True)
def test_q_long_run(q_learning, reference, seed, passed):
    """Long runs with every kind of step show no further fault"""
    if all(map(passed, LOOPING)):
        (played,) = play(q_learning, reference.q_learning, cases.mixed(seed))
        assert played.table_is_right() and played.totals_are_right() and played.obeyed(fresh=True)
        assert endures(q_learning, reference.q_learning, *cases.endurance(seed))


@criterion("update", weight=3.5)
def test_sarsa_update(sarsa, reference, seed):
    """Each step moves its entry toward the reward plus the discounted value of the next action"""
    assert learns(sarsa, reference.sarsa, cases.ordinary(seed))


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
    (played,) = play(sarsa, reference.sarsa, cases.odd_names(seed))
    assert played.table_is_right()


@criterion("acting", weight=2.5)
def test_sarsa_acting(sarsa, reference, seed, passed):
    """It resets without a seed, acts as choose says, and takes next the action that was in the target"""
    fresh = passed("update")
    (played,) = play(sarsa, reference.sarsa, cases.acting(seed))
    assert played.obeyed(fresh)
    assert not fresh or played.table_is_right()


@criterion("totals", weight=1)
def test_sarsa_totals(sarsa, reference, seed):
    """It plays the episodes asked for and returns the undiscounted total of each"""
    assert adds_up(sarsa, reference.sarsa, *cases.totals(seed))


@criterion("together", weight=1, supporting=True)
def test_sarsa_long_run(sarsa, reference, seed, passed):
    """Long runs with every kind of step show no further fault"""
    if all(map(passed, LOOPING)):
        (played,) = play(sarsa, reference.sarsa, cases.mixed(seed))
        assert played.table_is_right() and played.totals_are_right() and played.obeyed(fresh=True)
        assert played.chose_after_time_limits()
        assert endures(sarsa, reference.sarsa, *cases.endurance(seed))


@criterion("update", weight=3)
def test_log_update(learn_from_log, reference, seed):
    """Each entry of the log, in order, gives one Q-learning update"""
    assert learns_from_logs(learn_from_log, reference, cases.ordinary(seed) + cases.shuffled(seed))


@criterion("terminal", weight=1.5)
def test_log_terminal(learn_from_log, reference, seed):
    """A terminated step has no continuation, even if it is truncated too"""
    assert learns_from_logs(learn_from_log, reference, cases.terminal(seed))


@criterion("time-limit", weight=2)
def test_log_time_limit(learn_from_log, reference, seed):
    """A truncated step keeps its continuation"""
    assert learns_from_logs(learn_from_log, reference, cases.time_limit(seed))


@criterion("counts", weight=1.5)
def test_log_counts(learn_from_log, reference, seed):
    """Each pair counts its own updates, from 1, across the whole log of one call"""
    assert learns_from_logs(learn_from_log, reference, cases.counts(seed))


@criterion("names", weight=1)
def test_log_names(learn_from_log, reference, seed):
    """It works whatever the states and actions are called"""
    assert learns_from_logs(learn_from_log, reference, cases.odd_names(seed))


@criterion("unchanged", weight=0.5, supporting=True)
def test_log_unchanged(learn_from_log, seed):
    """It leaves the log as it was"""
    (run,) = cases.totals(seed)
    (outcome,) = run_all(learn_from_log, [run.for_log()])
    assert close(outcome.args[1], run.log)


@criterion("together", weight=0.5, supporting=True)
def test_log_long_run(learn_from_log, reference, seed, passed):
    """A long log with every kind of step shows no further fault"""
    if all(map(passed, UPDATING)):
        assert learns_from_logs(learn_from_log, reference, cases.mixed(seed) + cases.long_log(seed))
