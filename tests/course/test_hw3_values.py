"""Holds hw3's reference, and the warehouse, to values that are known exactly."""

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from solutions import hw3_control as reference
from tdkit.course import load_course
from tdkit.course.modules import activate
from tests.support import ROOT

CLIFF_START = 36


@pytest.fixture(autouse=True)
def course():
    activate(load_course(ROOT))
    import warehouse  # noqa: F401


def solve(P, gamma, epsilon=0.0, policy=None):
    """Action values by dynamic programming: of `policy`, or else of the best epsilon-greedy policy."""
    shape = len(P), len(P[0])
    rewards, moves = np.zeros(shape), np.zeros((*shape, len(P)))
    for s, a in np.ndindex(shape):
        for probability, s_next, reward, terminated in P[s][a]:
            rewards[s, a] += probability * reward
            moves[s, a, s_next] += probability * (not terminated)
    Q = np.zeros(shape)
    while True:
        V = (1 - epsilon) * Q.max(1) + epsilon * Q.mean(1) if policy is None else (policy * Q).sum(1)
        Q, before = rewards + gamma * moves @ V, Q
        if np.abs(Q - before).max() < 1e-11:
            return Q


def as_table(Q):
    return {s: dict(enumerate(row)) for s, row in enumerate(np.asarray(Q).tolist())}


def as_array(table):
    return np.array([list(row.values()) for row in table.values()])


def make(name, seed=0, time_limit=10_000):
    env = gym.make(name, max_episode_steps=time_limit)
    env.reset(seed=seed)
    return env


def behaviour(epsilon, seed=0):
    rng = np.random.default_rng([seed, 1])
    return lambda row: reference.epsilon_greedy(row, epsilon, rng)


def test_the_warehouse_passes_gymnasiums_checker(recwarn):
    check_env(gym.make("Warehouse-v0", render_mode="ansi").unwrapped)
    assert not recwarn.list


def test_the_warehouse_is_as_its_description_says():
    env = gym.make("Warehouse-v0", render_mode="ansi")
    assert env.spec.max_episode_steps == 20
    assert env.reset(seed=0) == (0, {}) and env.render() == "[dock] - aisle - exit"
    P = env.unwrapped.P
    assert P[0] == {0: [(1, 2, 1, True)], 1: [(0.8, 1, -1, False), (0.2, 0, -1, False)]}
    assert P[1] == {
        0: [(0.8, 0, -1, False), (0.2, 1, -1, False)],
        1: [(0.8, 2, 5, True), (0.2, 1, -1, False)],
    }
    assert gym.make("Warehouse-v0", slip=0).unwrapped.P[1][1] == [(1, 2, 5, True)]
    with pytest.raises(ValueError, match="actions are 0 and 1"):
        env.step(2)
    with pytest.raises(ValueError, match="slip"):
        gym.make("Warehouse-v0", slip=1)


def test_the_warehouse_values_that_the_notebook_quotes_are_exact():
    from control_worlds import WAREHOUSE_GAMMA, WAREHOUSE_VALUES

    P = make("Warehouse-v0").unwrapped.P
    exact = solve(P, WAREHOUSE_GAMMA)
    assert pytest.approx({pair: exact[pair] for pair in WAREHOUSE_VALUES}, abs=1e-4) == WAREHOUSE_VALUES
    assert solve(P, 1)[0].max() == pytest.approx(3.5)


@pytest.mark.parametrize("time_limit", [2, 20])
def test_q_learning_closes_on_the_exact_table_under_admissible_steps(time_limit):
    errors = []
    for episodes in (60, 6000):
        env = make("Warehouse-v0", time_limit=time_limit)
        Q = as_table(np.full((3, 2), 9.0))
        reference.q_learning(env, Q, episodes, behaviour(1), lambda n: n**-0.7, 0.9)
        errors.append(np.abs(as_array(Q) - solve(env.unwrapped.P, 0.9))[:2].max())
    assert errors[1] < min(0.12, errors[0] / 2)


def test_sarsa_closes_on_the_values_of_the_policy_that_it_follows():
    env, Q = make("Warehouse-v0"), as_table(np.zeros((3, 2)))
    reference.sarsa(env, Q, 6000, behaviour(0.5), lambda n: n**-0.7, 0.9)
    assert as_array(Q) == pytest.approx(solve(env.unwrapped.P, 0.9, epsilon=0.5), abs=0.2)
    assert as_array(Q) != pytest.approx(solve(env.unwrapped.P, 0.9), abs=0.5)


def test_a_log_of_the_lake_gives_the_exact_start_value():
    P = make("FrozenLake-v1").unwrapped.P
    assert solve(P, 0.99)[0].max() == pytest.approx(0.542026, abs=1e-6)
    # A pair's outcomes are equally likely, so drawing evenly from all of them samples each pair fairly.
    steps = [(s, a, r, s_next, end, False) for s in P for a in P[s] for _, s_next, r, end in P[s][a]]
    log = [steps[index] for index in np.random.default_rng(0).integers(len(steps), size=800_000)]
    Q = as_table(np.ones((16, 4)) / 3)
    reference.learn_from_log(Q, log, lambda n: n**-0.6, 0.99)
    assert max(Q[0].values()) == pytest.approx(0.542026, abs=0.03)


def test_q_learning_finds_the_cliffs_optimal_return_and_pays_for_exploring():
    env, Q = make("CliffWalking-v1"), as_table(np.zeros((48, 4)))
    totals = reference.q_learning(env, Q, 2000, behaviour(0.1), lambda n: n**-0.6, 1)
    assert reference.evaluate(env, Q, 2) == (-13, 0)

    optimal = solve(env.unwrapped.P, 1)
    greedy = optimal == optimal.max(1, keepdims=True)
    policy = 0.1 / 4 + 0.9 * greedy / greedy.sum(1, keepdims=True)
    earned = policy[CLIFF_START] @ solve(env.unwrapped.P, 1, policy=policy)[CLIFF_START]
    assert (optimal[CLIFF_START].max(), round(earned, 2)) == (-13, -50.80)
    assert np.mean(totals[500:]) == pytest.approx(earned, abs=6)


def test_sarsa_earns_what_the_best_exploring_policy_earns_on_the_cliff():
    env, Q = make("CliffWalking-v1"), as_table(np.zeros((48, 4)))
    best = solve(env.unwrapped.P, 1, epsilon=0.1)
    earned = 0.9 * best[CLIFF_START].max() + 0.1 * best[CLIFF_START].mean()
    assert round(earned, 2) == -20.71
    assert reference.evaluate(env, as_table(best), 2) == (-15, 0)
    totals = reference.sarsa(env, Q, 2000, behaviour(0.1), lambda n: n**-0.6, 1)
    assert np.mean(totals[1000:]) == pytest.approx(earned, abs=2.5)


def test_evaluate_measures_the_warehouses_best_policy():
    env = make("Warehouse-v0")
    mean, error = reference.evaluate(env, as_table(solve(env.unwrapped.P, 1)), 2000)
    # A total is 4 less the slips before two successes, whose variance is 2 * 0.2 / 0.8 ** 2.
    assert error == pytest.approx((0.625 / 2000) ** 0.5, rel=0.1)
    assert mean == pytest.approx(3.5, abs=3 * error)
