"""Holds hw2's reference to known values, and its notebook's claims to what the code gives."""

import ast
import json
import math
import re
from itertools import chain, combinations, islice, pairwise
from random import Random

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdkit.authoring import Number, close
from tdkit.course import load_course
from tdkit.course.loading import load_materials
from tests.support import ROOT

quickly = settings(derandomize=True, database=None, deadline=None, max_examples=40)


@pytest.fixture(scope="module")
def materials():
    return load_materials(load_course(ROOT).assignments["hw2-convergence"])


@pytest.fixture(scope="module")
def hw2(materials):
    return materials.solutions


@pytest.fixture(scope="module")
def models(materials):
    import hw2_models

    return hw2_models


@pytest.fixture(scope="module")
def cliff():
    return gymnasium.make("CliffWalking-v1").unwrapped.P


CLIFF_START = 36


def fixed_point(operator, table):
    for _ in range(5000):
        table, before = operator(table), table
        if close(table, before, 1e-11):
            return table
    pytest.fail("the operator did not settle")


def optimal_values(hw2, P, gamma):
    return fixed_point(
        lambda Q: hw2.bellman_optimality(Q, P, gamma), {s: dict.fromkeys(P[s], 0.0) for s in P}
    )


def policy_values(hw2, P, policy, gamma):
    return fixed_point(lambda V: hw2.bellman_policy(V, P, policy, gamma), dict.fromkeys(P, 0.0))


def exploring(Q, epsilon):
    """The epsilon-greedy policy, with ties split evenly."""
    policy = {}
    for s, row in Q.items():
        best = [a for a in row if row[a] > max(row.values()) - 1e-9]
        policy[s] = {a: epsilon / len(row) + (1 - epsilon) * (a in best) / len(best) for a in row}
    return policy


def test_random_walk_values(hw2, models):
    V = policy_values(hw2, *models.random_walk(), 1.0)
    assert list(V.values()) == pytest.approx([1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6], abs=1e-9)


def test_cliff_optimal_return_and_the_cost_of_exploring_round_it(hw2, cliff):
    Q = optimal_values(hw2, cliff, 1.0)
    assert max(Q[CLIFF_START].values()) == -13
    assert policy_values(hw2, cliff, exploring(Q, 0.1), 1.0)[CLIFF_START] == pytest.approx(-50.80, abs=0.005)


def test_cliff_best_exploring_policy_takes_a_longer_path(hw2, cliff):
    # With the exploration moved into the model, its optimal policy is the best one that explores.
    slippery = {
        s: {a: [((0.9 * (a == b) + 0.025) * p, *rest) for b in row for p, *rest in row[b]] for a in row}
        for s, row in cliff.items()
    }
    Q = optimal_values(hw2, slippery, 1.0)
    assert policy_values(hw2, cliff, exploring(Q, 0.1), 1.0)[CLIFF_START] == pytest.approx(-20.71, abs=0.005)
    s, terminal, steps = CLIFF_START, False, 0
    while not terminal and steps < 100:
        ((_, s, _, terminal),) = cliff[s][max(Q[s], key=Q[s].get)]
        steps += 1
    assert steps == 15


def test_lake_start_value(hw2, models):
    P = models.frozen_lake()
    Q = optimal_values(hw2, P, 0.99)
    assert max(Q[0].values()) == pytest.approx(0.542026, abs=5e-7)
    assert policy_values(hw2, P, exploring(Q, 0), 0.99)[0] == pytest.approx(0.542026, abs=5e-7)


def test_first_homeworks_monte_carlo_numbers(hw2):
    V = {"dock": 2, "aisle": 4}
    hw2.mc_prediction(V, [[("dock", -1), ("aisle", 5)]], lambda n: 0.25, 0.9)
    assert hw2.discounted_return([-1, 5], 0.9) == pytest.approx(3.5)
    assert V["dock"] == pytest.approx(2.375)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("power", [0.6, 0.7])
def test_td_and_monte_carlo_close_on_the_random_walks_values(hw2, models, seed, power):
    episodes = list(islice(models.episodes(*models.random_walk(), "C", Random(seed)), 6000))

    def worst_error(predict, experience):
        V = dict.fromkeys(models.WALK_STATES, 0.0)
        predict(V, list(experience), lambda n: (n + 1) ** -power, 1.0)
        return max(abs(V[s] - value) for s, value in models.WALK_VALUES.items())

    early, late = (worst_error(hw2.td0_prediction, chain(*episodes[:count])) for count in (3, 6000))
    assert early > 0.2 and late < 0.05
    assert worst_error(hw2.mc_prediction, ([step[:2] for step in episode] for episode in episodes)) < 0.07


def test_td_closes_on_the_lakes_value_unless_its_steps_are_harmonic(hw2, models):
    P = models.frozen_lake()
    policy = exploring(optimal_values(hw2, P, 0.99), 0)
    transitions = list(islice(chain.from_iterable(models.episodes(P, policy, 0, Random(0))), 200_000))
    quick, slow = dict.fromkeys(P, 0.0), dict.fromkeys(P, 0.0)
    hw2.td0_prediction(quick, transitions, lambda n: n**-0.6, 0.99)
    hw2.td0_prediction(slow, transitions, lambda n: 1 / (n + 1), 0.99)
    assert quick[0] == pytest.approx(0.542026, abs=0.02)
    assert slow[0] < 0.1


def test_what_a_million_updates_leave_of_the_first_error(hw2):
    def left(step_size):
        V = {"only": 1.0}
        hw2.td0_prediction(V, [("only", 0, "only", False)] * 10**6, step_size, 0.99)
        return V["only"]

    assert f"{left(lambda n: 1 / (n + 1)):.0%}" == "87%"
    assert f"{left(lambda n: n**-0.6):.1%}" == "0.2%"


def test_robbins_monro_needs_a_function_that_points_to_its_root(hw2):
    rng = Random(0)

    def last(sign):
        return hw2.robbins_monro(lambda x: sign * (2 - x) + rng.gauss(0, 1), 0, lambda n: 1 / (n + 1), 5000)[
            -1
        ]

    assert last(1) == pytest.approx(2, abs=0.05)
    assert abs(last(-1)) > 1000


entries = st.floats(-100, 100)
tables = st.fixed_dictionaries({"dock": entries, "aisle": entries})


@quickly
@given(V=tables, gamma=st.floats(0, 1))
def test_the_mean_td_error_is_the_residual(hw2, models, V, gamma):
    P, policy = models.warehouse()
    for s in P:
        mean = 0
        for a, outcomes in P[s].items():
            for p, s_next, r, terminal in outcomes:
                after = dict(V)
                hw2.td0_prediction(after, [(s, r, s_next, terminal)], lambda n: 1, gamma)
                mean += policy[s][a] * p * (after[s] - V[s])
        assert mean == pytest.approx(hw2.bellman_policy(V, P, policy, gamma)[s] - V[s], abs=1e-9)


@quickly
@given(rows=st.lists(st.tuples(entries, entries), min_size=4, max_size=4), gamma=st.floats(0, 1))
def test_the_optimality_operator_is_a_contraction(hw2, models, rows, gamma):
    P, _ = models.warehouse()
    Q, R = (
        {s: dict(zip(P[s], row, strict=True)) for s, row in zip(P, half, strict=True)}
        for half in (rows[:2], rows[2:])
    )

    def distance(one, other):
        return max(abs(one[s][a] - other[s][a]) for s in P for a in P[s])

    after = distance(hw2.bellman_optimality(Q, P, gamma), hw2.bellman_optimality(R, P, gamma))
    assert after <= gamma * distance(Q, R) + 1e-9


def test_every_terms_questions_are_exact_distinct_and_new(materials):
    from autograder.hw2_convergence.questions import sheet

    sheets = [sheet(np.random.default_rng(seed)).answers for seed in range(150)]
    for name, first in sheets[0].items():
        answers = [answers[name] for answers in sheets]
        if isinstance(first, Number):
            assert len({round(answer.value, 6) for answer in answers}) > 110
            for answer in answers:
                assert math.isclose(answer.value, round(answer.value, 4), abs_tol=1e-10)
                values = [answer.value, *(value for _, value in answer.slips)]
                assert min(abs(a - b) for a, b in combinations(values, 2)) > 1e-4


@pytest.mark.parametrize("seed", range(20))
def test_the_parts_of_robbins_monro_are_what_the_reference_makes_of_the_prompt(hw2, materials, seed):
    from autograder.hw2_convergence.questions import sheet

    term = sheet(np.random.default_rng(seed))
    v = {name.removeprefix("parts_"): value for name, value in term.values.items()}
    P = {
        "ramp": {"go": [(0.5, "bay", v["seen"], False), (0.5, "bay", v["other"], False)]},
        "bay": {"lift": [(1, "out", v["low"], True)], "slide": [(1, "out", v["high"], True)]},
    }
    seen = P | {"ramp": {"go": [(1, "bay", v["seen"], False)]}}
    policy = {"ramp": {"go": 1}, "bay": {"lift": 0.5, "slide": 0.5}}
    V = {"ramp": v["v_ramp"], "bay": v["v_bay"]}
    Q = {"ramp": {"go": v["q_ramp"]}, "bay": {"lift": v["q_lift"], "slide": v["q_slide"]}}
    options = dict(re.findall(r"\*\*(\w)\.\*\* \$(.*)\$", v["matching_parts_options"]))
    assert len({*options.values()}) == 9
    assert {key: float(options[letter]) for key, letter in term.answers["matching_parts"].value.items()} == {
        "td_mean": hw2.bellman_policy(V, P, policy, 0.5)["ramp"] - v["v_ramp"],
        "td_observation": hw2.bellman_policy(V, seen, policy, 0.5)["ramp"] - v["v_ramp"],
        "td_root": policy_values(hw2, P, policy, 0.5)["ramp"],
        "q_mean": hw2.bellman_optimality(Q, P, 0.5)["ramp"]["go"] - v["q_ramp"],
        "q_observation": hw2.bellman_optimality(Q, seen, 0.5)["ramp"]["go"] - v["q_ramp"],
        "q_root": optimal_values(hw2, P, 0.5)["ramp"]["go"],
    }


@pytest.mark.parametrize("cut", [lambda x: round(x, 2), lambda x: round(x, 6), np.float32])
def test_rounding_is_charged_once_and_a_near_miss_is_not_taken_for_it(hw2, cut):
    from autograder.hw2_convergence.checks import check, exact_result, same_result
    from autograder.hw2_convergence.model_cases import POLICY

    def judge(how, change, seed):
        def answer(*args):
            return {s: change(value) for s, value in hw2.bellman_policy(*args).items()}

        check(how, answer, hw2.bellman_policy, POLICY["outcomes"], seed)

    for seed in range(20):
        judge(same_result, cut, seed)
        for how, change in ((exact_result, cut), (same_result, lambda x: x + 0.001)):
            with pytest.raises(AssertionError):
                judge(how, change, seed)


def test_each_picture_and_its_text_vanish_with_any_function_that_it_calls():
    path = ROOT / "assignments/hw2-convergence/hw2-convergence.ipynb"
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    pictures = [pair for pair in pairwise(cells) if "picture" in pair[1]["metadata"].get("tags", ())]
    assert pictures
    for text, picture in pictures:
        call = ast.parse("".join(picture["source"]), mode="eval").body
        needed = {f"for:{argument.id}" for argument in call.args}
        assert set(text["metadata"]["tags"]) == set(picture["metadata"]["tags"]) - {"picture"} == needed
