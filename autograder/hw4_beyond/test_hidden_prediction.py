"""The marks for n_step_prediction and LinearTD. Each criterion's cases hide the faults of the others."""

from copy import deepcopy
from itertools import starmap

import numpy as np
import pytest

from tdkit.authoring import close, run_all

SLACK = 0.01


def case(rng, path, n, gamma=None, scale=1):
    """The arguments for an episode along this path. Early visits to one state are equal items."""
    V = {s: scale * rng.uniform(3, 9) for s in ["exit", *reversed(path)]}
    rewards = {s: scale * rng.uniform(-4, 4) for s in V}
    episode = [(s, rewards[s] * (1 + t // 4)) for t, s in enumerate(path)]
    return V, episode, n, rng.uniform(0.2, 0.45), rng.uniform(0.6, 0.85) if gamma is None else gamma


def values(function, cases, states):
    """Even after an exception, so that a fault at the end of the episode costs only that criterion."""
    return [[outcome.args[0][s] for s in states] for outcome in run_all(function, cases)]


def tables(function, cases):
    outcomes = run_all(function, cases)
    assert not any(outcome.error for outcome in outcomes)
    return [outcome.args[0] for outcome in outcomes]


@pytest.mark.criterion("n-steps", weight=5, essential=True, mistake="wrong-arithmetic")
def test_n_steps(n_step_prediction, rng):
    """A target holds several rewards, as many as n asks for, and then an estimate."""
    V, episode, n, *rest = case(rng, "ABCDEFGH", 3)

    def varied(V=V, n=n, raised=""):
        return V, [(s, r + 100 * (s == raised)) for s, r in episode], n, *rest

    cases = [varied(), varied(raised="B"), varied(n=5), varied(V=dict.fromkeys(V, 100.0) | {"A": V["A"]})]
    first, *others = values(n_step_prediction, cases, "A")
    assert first not in others


@pytest.mark.criterion("early", weight=3, mistake="wrong-arithmetic")
def test_early(n_step_prediction, reference, rng):
    """An early visit's target is n discounted rewards and the discounted value n steps later."""
    cases = [case(rng, "ABCDEFG", n) for n in (1, 2, 3, 4)]
    got, right = (values(f, cases, "ABC") for f in (n_step_prediction, reference.n_step_prediction))
    assert close(got, right, SLACK)


@pytest.mark.criterion("late", weight=4, mistake="n-step-boundary")
def test_late(n_step_prediction, reference, rng, passed):
    """With n steps or fewer to go, the target is the return to the end of the episode."""
    kinds = [("ABCD", 2), ("ABCD", 3), ("ABC", 3), ("ABC", 10), ("A", 1), ("A", 2)]
    cases = [case(rng, path, n, None if passed("early") else 1) for path, n in kinds]
    got, right = (tables(f, cases) for f in (n_step_prediction, reference.n_step_prediction))
    for (path, n), V, right_V in zip(kinds, got, right, strict=True):
        assert all(close(V[s], right_V[s], SLACK) for s in path[-n:])


@pytest.mark.criterion("revisits", weight=2, supporting=True, mistake="n-step-revisits")
def test_revisits(n_step_prediction, reference, rng, passed):
    """Every visit is updated, in order of time, from the table as it then stands."""
    cases = [
        case(rng, path, n) if passed("early") else case(rng, path, len(path), gamma=1)
        for path, n in (("ABACD", 2), ("ABBABACDE", 2), ("AABACD", 1))
    ]
    got, right = (values(f, cases, "AB") for f in (n_step_prediction, reference.n_step_prediction))
    assert close(got, right, SLACK)


@pytest.mark.criterion("tidy", supporting=True, mistake="changes-too-much")
def test_episode_unchanged(n_step_prediction, rng):
    """The episode and the other entries stay as they were, and no key is added."""
    V, episode, *rest = args = case(rng, "ABCAD", 2)
    (outcome,) = run_all(n_step_prediction, [args])
    left, episode_left, *_ = outcome.args
    assert close(episode_left, episode) and close(left | {s: V[s] for s in "ABCD"}, V)


@pytest.mark.criterion("unusual", supporting=True, mistake="assumes-usual-inputs")
def test_unusual_episodes(n_step_prediction, reference, rng, passed):
    """Any states and any numbers work too, with no rounding."""
    ints, mixed, long = [3, 1, 0, 2, 0, 1], [(0, 1), 0, "exit", (0, 0), 0], rng.integers(5, size=30).tolist()
    kinds = [(ints, 2, 1), (ints, 2, 0), (mixed, 2, None, 1e-5), (mixed, 3, None, 1e12), (long, 5, None, -1)]
    if passed():
        cases = [case(rng, *kind) for kind in kinds]
        assert close(tables(n_step_prediction, cases), tables(reference.n_step_prediction, cases))


def steps(rng, *endings, quiet=0):
    """Steps with two features, each terminal or not. The first `quiet` have no reward, and so no error."""
    xs = np.column_stack([rng.permutation([0.5, 1, 1.5, 2] * 2), np.resize([1, -1, 0], 8)])
    rewards = [0.0] * quiet + rng.uniform(2, 9, size=len(endings) - quiet).round(1).tolist()
    return [(xs[t].copy(), rewards[t], xs[t + 1].copy(), ending) for t, ending in enumerate(endings)]


def weights(agent, steps):
    list(starmap(agent.update, deepcopy(steps)))
    return np.array(agent.w, dtype=float)


def learner(kind, walk, lam, gamma=0.7, alpha=0.2):
    return kind(len(walk[0][0]), alpha, gamma, lam)


def agrees(LinearTD, reference, walk, lam):
    agent, right = (learner(kind, walk, lam) for kind in (LinearTD, reference.LinearTD))
    return close(weights(agent, walk), weights(right, walk), SLACK)


@pytest.mark.criterion("trace", weight=5, essential=True, mistake="wrong-arithmetic")
def test_trace(LinearTD, rng):
    """A TD error also changes the weights of earlier steps, by an amount that lam sets."""
    x, r = np.eye(4), rng.uniform(5, 9)
    walk = [(x[0], 0.0, x[1], False), (x[1], 0.0, x[2], False), (x[2], r, x[3], False)]
    short, long = (weights(LinearTD(4, 0.5, 0.8, lam), walk)[0] for lam in (0.4, 0.9))
    assert short != long and short and long


@pytest.mark.criterion("one-step", weight=3, mistake="wrong-arithmetic")
def test_one_step(LinearTD, reference, rng):
    """With lam 0, the weights start at 0 and follow semi-gradient TD(0)."""
    for length in (1, 2, 3, 4):
        assert agrees(LinearTD, reference, steps(rng, *[False] * length), lam=0.0)


@pytest.mark.criterion("accumulates", weight=3, mistake="wrong-arithmetic")
def test_accumulates(LinearTD, reference, rng):
    """The trace decays by gamma times lam, and then adds the features."""
    for quiet in (1, 2, 3):
        walk = steps(rng, *[False] * (quiet + 1), quiet=quiet)
        assert agrees(LinearTD, reference, walk, lam=rng.uniform(0.4, 0.8))


@pytest.mark.criterion("terminal", weight=3, mistake="wrong-on-terminal")
def test_terminal(LinearTD, reference, rng):
    """On a terminal step the target is the reward alone, whether x_next is stale or None."""
    *stale, (x, r, _, _) = steps(rng, True, True, True)
    assert agrees(LinearTD, reference, [*stale, (x, r, None, True)], lam=0.0)


@pytest.mark.criterion("cleared", weight=3, mistake="trace-not-cleared")
def test_cleared(LinearTD, rng):
    """The trace is used on a terminal step, and cleared after it."""
    agent, x, r = LinearTD(4, 0.5, 0.8, 0.9), np.eye(4), rng.uniform(5, 9)
    learned = weights(agent, [(x[0], 0.0, x[1], False), (x[1], r, 0 * x[0], True)])
    later = weights(agent, [(x[2], r, x[3], False), (x[3], r, 0 * x[0], True)])
    assert learned[0] and close(later[:2], learned[:2])


@pytest.mark.criterion("value", weight=2, supporting=True)
def test_value(LinearTD, rng):
    """value(x) is the dot product of the weights and x, and no call changes a feature vector."""
    agent, walk = LinearTD(2, 0.25, 0.8, 0.5), steps(rng, False, False, True)
    for step in (given := deepcopy(walk)):
        agent.update(*step)
        assert close(agent.value(step[0]), np.dot(agent.w, step[0])) and close(given, walk)


@pytest.mark.criterion("unusual", supporting=True)
def test_unusual_features(LinearTD, reference, rng, passed):
    """Whole episodes work, with any numbers and no rounding, and two learners share nothing."""
    walk = steps(rng, False, False, True, False, False, False, True)
    ints = [(np.rint(2 * x).astype(int), -3, np.rint(2 * y).astype(int), end) for x, _, y, end in walk]
    tiny, huge = ([(x[:1], scale * r, y[:1], end) for x, r, y, end in walk] for scale in (1e-5, -1e12))
    # All are made before any learns, and the first stops in mid-episode, so that whatever they share shows.
    cases = [(walk[:2], 0.9, 0.7, 0.35), (walk, 0.7, 0.9), (walk, 1, 0.0), (ints, 0.5, 1)]
    cases += [(tiny, 0.5, 0.6), (huge, 0.9, 0.8)]
    if passed():
        agents = [learner(LinearTD, *case) for case in cases]
        for agent, case in zip(agents, cases, strict=True):
            assert close(weights(agent, case[0]), weights(learner(reference.LinearTD, *case), case[0]))
