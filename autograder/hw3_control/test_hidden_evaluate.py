"""Hidden tests of `evaluate`. The figures are recomputed from the episodes that it played."""

from functools import cache

import pytest
from scripted import ScriptedEnv

from autograder.hw3_control import cases
from autograder.hw3_control.replay import require_whole_episodes
from tdkit.authoring import close, run_all

criterion = pytest.mark.criterion
MEAN, STANDARD_ERROR = 0, 1


def watch(evaluate, run):
    """It may raise once it has played, which costs only the figures."""
    env, _ = run.watched()
    (outcome,) = run_all(evaluate, [(env, run.table, run.episodes)])
    require_whole_episodes(run, env)
    return outcome


def was_greedy(run, outcome):
    taken = [(run.table[move.step.s], move.action) for move in outcome.args[0].moves]
    return all(row[action] == max(row.values()) for row, action in taken)


@cache
def expected(reference, run):
    return reference.evaluate(ScriptedEnv(run.table, run.log), run.table, run.episodes)


def is_right(figure, reference, run, outcome):
    right = expected(reference, run)
    try:
        return len(outcome.result) == 2 and close(outcome.result[figure], right[figure])
    except (TypeError, LookupError):
        return False


def doubtful(figure, evaluate, reference, runs):
    """Each run on which the figure is wrong by value, with its outcome when it is watched."""
    quick = run_all(evaluate, [(run.by_value[0], run.table, run.episodes) for run in runs])
    for run, outcome in zip(runs, quick, strict=True):
        if not is_right(figure, reference, run, outcome):
            yield run, watch(evaluate, run)


@criterion("idea", essential=True)
def test_idea(evaluate, reference, seed):
    """The main idea: at every step it takes the best action of the current state, and never explores"""
    plain, longer = cases.plain_trials(seed)
    assert was_greedy(plain, watch(evaluate, plain))
    assert all(was_greedy(run, outcome) for run, outcome in doubtful(MEAN, evaluate, reference, [longer]))


@criterion("greedy", weight=1.5)
def test_greedy(evaluate, seed):
    """It finds the best action whatever the keys and the values"""
    (run,) = cases.greedy(seed)
    assert was_greedy(run, watch(evaluate, run))


@criterion("mean", weight=2)
def test_mean(evaluate, reference, seed):
    """The first figure is the mean of the undiscounted totals"""
    for run, outcome in doubtful(MEAN, evaluate, reference, cases.trials(seed)):
        assert is_right(MEAN, reference, run, outcome)


@criterion("standard-error", weight=2.5)
def test_standard_error(evaluate, reference, seed, passed):
    """The second figure is the standard error, with n - 1 in the variance"""
    # Totals that were added up wrongly have cost the mean already. Episodes of one step need no adding.
    runs = cases.trials(seed) if passed("mean") else cases.trials(seed)[-1:]
    for run, outcome in doubtful(STANDARD_ERROR, evaluate, reference, runs):
        assert is_right(STANDARD_ERROR, reference, run, outcome)


@criterion("episodes", weight=1.5)
def test_episodes(evaluate, reference, seed, passed):
    """It resets without a seed and plays each episode greedily, however long, to its end or time limit"""
    cut, long = cases.hard_trials(seed)
    outcome = watch(evaluate, cut)
    assert len(outcome.args[0].moves) == len(cut.log) and not outcome.args[0].seeded
    assert not passed("idea", "greedy") or was_greedy(cut, outcome)
    assert not passed("mean") or is_right(MEAN, reference, cut, outcome)
    assert not passed("mean", "standard-error") or is_right(STANDARD_ERROR, reference, cut, outcome)
    if passed("idea", "greedy", "mean"):
        for run, outcome in doubtful(MEAN, evaluate, reference, [long]):
            assert is_right(MEAN, reference, run, outcome) and was_greedy(run, outcome)


@criterion("unchanged", weight=1.5, supporting=True)
def test_unchanged(evaluate, seed):
    """It leaves Q as it was"""
    cut, _ = cases.hard_trials(seed)
    (outcome,) = run_all(evaluate, [(cut.by_value[0], cut.table, cut.episodes)])
    assert close(outcome.args[1], cut.table, 0)
