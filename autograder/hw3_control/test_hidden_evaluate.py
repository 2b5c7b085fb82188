"""Hidden tests of `evaluate`. The figures are recomputed from the episodes that it played."""

from functools import lru_cache

import pytest
from scripted import ScriptedEnv

from autograder.hw3_control import cases, unwatched
from autograder.hw3_control.replay import is_greedy, require_whole_episodes
from autograder.hw3_control.runs import as_pair
from tdkit.authoring import close, run_all

criterion = pytest.mark.criterion
MEAN, STANDARD_ERROR = 0, 1


def attempts(evaluate, runs):
    calls = [run.for_evaluate() for run in runs]
    for run, (env, *_), outcome in zip(runs, calls, run_all(evaluate, calls), strict=True):
        require_whole_episodes(run, env, outcome)
        yield run, env, outcome


@lru_cache(maxsize=64)
def expected(reference, run):
    return reference.evaluate(ScriptedEnv(run.table, run.log), run.table, run.episodes)


def figure_is_right(which, reference, run, outcome):
    return close(as_pair(outcome.result)[which], expected(reference, run)[which])


def figures_are_right(which, evaluate, reference, runs):
    quick = zip(runs, run_all(evaluate, [unwatched.for_evaluate(run) for run in runs]), strict=True)
    doubtful = [run for run, outcome in quick if not figure_is_right(which, reference, run, outcome)]
    return not doubtful or all(
        figure_is_right(which, reference, run, outcome) for run, _, outcome in attempts(evaluate, doubtful)
    )


@criterion("greedy", weight=2.5)
def test_greedy(evaluate, seed):
    """At every step it takes an action with the largest value"""
    for run, env, _ in attempts(evaluate, cases.greedy(seed)):
        assert all(is_greedy(move, run.table) for move in env.moves)


@criterion("mean", weight=2)
def test_mean(evaluate, reference, seed):
    """The first figure is the mean of the undiscounted totals"""
    assert figures_are_right(MEAN, evaluate, reference, cases.trials(seed))


@criterion("standard-error", weight=2.5)
def test_standard_error(evaluate, reference, seed, passed):
    """The second figure is the standard error, with n - 1 in the variance"""
    # Totals that were added up wrongly have cost the mean already. Episodes of one step need no adding.
    runs = cases.trials(seed) if passed("mean") else cases.trials(seed)[-1:]
    assert figures_are_right(STANDARD_ERROR, evaluate, reference, runs)


@criterion("episodes", weight=1.5)
def test_episodes(evaluate, reference, seed, passed):
    """It resets without a seed and plays each episode greedily to its end, time limits included"""
    both_passed = passed("mean") and passed("standard-error")
    for run, env, outcome in attempts(evaluate, cases.cut_trials(seed)):
        assert len(env.moves) == len(run.log) and not env.seeded
        assert not passed("greedy") or all(is_greedy(move, run.table) for move in env.moves)
        assert not passed("mean") or figure_is_right(MEAN, reference, run, outcome)
        assert not both_passed or figure_is_right(STANDARD_ERROR, reference, run, outcome)


@criterion("episodes", weight=1.5)
def test_long_episode(evaluate, reference, seed, passed):
    """It stays greedy to the end of a very long episode"""
    if not (passed("greedy") and passed("mean")):
        return
    (run,) = cases.long_trial(seed)
    (quick,) = run_all(evaluate, [(unwatched.treadmill(run), run.table, run.episodes)])
    if not figure_is_right(MEAN, reference, run, quick):
        ((_, env, outcome),) = attempts(evaluate, [run])
        assert figure_is_right(MEAN, reference, run, outcome)
        assert all(is_greedy(move, run.table) for move in env.moves)


@criterion("unchanged", weight=1.5, supporting=True)
def test_unchanged(evaluate, seed):
    """It leaves Q as it was"""
    (run,) = cases.brief_trial(seed)
    (outcome,) = run_all(evaluate, [run.for_evaluate()])
    assert close(outcome.args[1], run.table, 0)
