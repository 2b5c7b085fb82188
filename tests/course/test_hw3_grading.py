"""What hw3's grading promises beyond the proofs of `tdkit verify`."""

import contextlib
import importlib
import json
import math
import re
from itertools import combinations, pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdkit.authoring import Enough, Number, close, run_all
from tdkit.course import load_course
from tdkit.course.loading import load_materials
from tdkit.course.modules import activate
from tests.support import ROOT

LOOP = """
def sarsa(env, Q, episodes, choose, step_size, gamma):
    counts, totals = {}, []
    for episode in range(episodes):
        s, _ = env.reset()
        a, total = choose(Q[s]), 0
        for t in range(10**6):
            s2, r, terminated, truncated, _ = env.step(a)
            a2 = choose(Q[s2])
            counts[s, a] = counts.get((s, a), 0) + 1
            target = r if terminated else r + gamma * Q[s2][a2]
            Q[s][a] += step_size(counts[s, a]) * (target - Q[s][a])
            s, a, total = s2, a2, total + r
            if terminated or truncated:
                break
        totals.append(total)
    return totals
"""


@pytest.fixture(scope="module")
def materials():
    return load_materials(load_course(ROOT).assignment("hw3"))


@pytest.fixture
def hw3(materials):
    """Imports one of the autograder's modules."""
    activate(materials.assignment.course)
    return lambda name: importlib.import_module(f"autograder.hw3_control.{name}")


def loop_with(old="", new=""):
    assert old in LOOP
    names = {}
    exec(LOOP.replace(old, new, 1), names)
    return names["sarsa"]


def test_the_false_alarm_rate_is_below_one_in_a_million(hw3):
    frequencies = hw3("frequencies")
    trials = [trial for group in hw3("test_hidden").trials(0).values() for trial in group]
    assert sum(len(trial.values) + 1 for trial in trials) * len(frequencies.GROWTH) <= frequencies.COMPARISONS

    # The exact binomial tails, which Chernoff's bound should only overstate.
    def alarm(draws, chance):
        return sum(
            math.comb(draws, hits) * chance**hits * (1 - chance) ** (draws - hits)
            for hits in range(draws + 1)
            if frequencies.surprise(hits, draws, chance) >= frequencies.ALARM
        )

    worst = max(alarm(draws, chance) for draws in (60, 300, 900) for chance in (0.02, 0.2, 0.5, 0.9))
    assert 0 < frequencies.COMPARISONS * worst < frequencies.FALSE_ALARM_RATE < 1e-6


@pytest.mark.parametrize("seed", range(4))
def test_shares_pass_any_right_answer_and_fail_a_rate_that_is_out_by_hundredths(hw3, materials, seed):
    right = materials.reference("epsilon_greedy")

    def check(policy):
        reference = SimpleNamespace(epsilon_greedy=right)
        hw3("test_hidden").test_exploring(policy, reference, seed, passed=lambda *criteria: True)

    def exploring_at(rate):
        return lambda values, epsilon, rng: right(values, rate(epsilon) if 0 < epsilon < 1 else epsilon, rng)

    check(lambda values, epsilon, rng: [rng.random(), right(values, epsilon, rng)][1])
    for rate in (lambda e: e + 0.03, lambda e: e - 0.03, lambda e: 0.95 * e, lambda e: round(e, 1)):
        with pytest.raises(AssertionError):
            check(exploring_at(rate))
    with pytest.raises(AssertionError):
        check(lambda values, epsilon, rng: right(values, float(rng.integers(100) < 100 * epsilon), rng))
    with pytest.raises(AssertionError):
        check(lambda values, epsilon, rng: right(values, float(rng.integers(1, 101) <= 100 * epsilon), rng))


def test_any_spare_calls_leave_a_right_loop_right(hw3, materials):
    @settings(max_examples=25, derandomize=True, database=None, deadline=None)
    @given(st.integers(0, 2**32), st.integers(0, 2), st.integers(0, 3))
    def check(seed, resets, draws):
        class Wasteful:
            def __init__(self, env):
                self.step = env.step
                self.reset = lambda: [env.reset() for _ in range(resets + 1)][-1]

        def loop(env, Q, episodes, choose, step_size, gamma):
            def choose_again(row):
                return [choose(dict(row)) for _ in range(draws + 1)][-1]

            return loop_with()(Wasteful(env), Q, episodes, choose_again, step_size, gamma)

        played = hw3("replay").play(loop, materials.reference("sarsa"), *hw3("cases").mixed(seed))
        assert played.table_is_right() and played.totals_are_right()
        assert played.obeyed(fresh=True) and played.chose_after_time_limits()

    check()


def test_a_right_loop_may_tabulate_its_step_sizes(hw3, materials):
    tabulates = loop_with(
        "counts, totals = {}", "steps = [*map(step_size, range(1, 500))]; counts, totals = {}"
    )
    assert hw3("replay").learns(tabulates, materials.reference("sarsa"), hw3("cases").counts(0))
    assert hw3("replay").learns_as_scripted(tabulates, materials.reference("sarsa"), hw3("cases").plain(0))


def test_drawing_twice_costs_marks_beside_another_mistake(hw3, materials):
    def acts(loop):
        reference = SimpleNamespace(sarsa=materials.reference("sarsa"))
        hw3("test_hidden_learning").test_sarsa_acting(loop, reference, 0, lambda name: name != "time-limit")

    acts(loop_with("r if terminated", "r if terminated or truncated"))
    with pytest.raises(AssertionError):
        acts(
            loop_with(
                "terminated else r + gamma * Q[s2][a2]",
                "terminated or truncated else r + gamma * Q[s2][choose(Q[s2])]",
            )
        )


def test_a_loop_that_never_ends_an_episode_is_stopped_at_once(hw3):
    endless = loop_with("if terminated or truncated", "if False")
    (run,) = hw3("cases").totals(0)
    (outcome,) = run_all(endless, [run.for_loop(run.watched())])
    assert outcome.error.kind == Enough.__name__ and len(outcome.args[0].moves) == 3


@pytest.mark.parametrize(
    ("old", "new", "endures"),
    [
        ("", "", True),
        ("10**6", "env.spec.max_episode_steps", True),
        ("10**6", "1000", False),
        ("step_size(counts[s, a])", "step_size(min(counts[s, a], 200))", False),
    ],
)
def test_a_very_long_episode_shows_caps_but_not_uses_of_the_environment(hw3, materials, old, new, endures):
    passed = False
    with contextlib.suppress(AssertionError):
        passed = hw3("test_hidden_learning").check_long_runs(
            loop_with(old, new), materials.reference("sarsa"), 0
        )
    assert bool(passed) == endures


def test_a_picture_goes_with_any_function_that_it_calls(materials):
    cells = json.loads((ROOT / "assignments/hw3-control/hw3-control.ipynb").read_bytes())["cells"]
    drawn = [pair for pair in pairwise(cells) if "picture" in pair[1]["metadata"].get("tags", ())]
    assert len(drawn) == 7
    for guide, cell in drawn:
        calls = set(re.findall(r"\w+", "".join(cell["source"]))) & materials.questions.keys()
        tags = {f"for:{name}" for name in calls}
        assert tags == set(guide["metadata"]["tags"]) == set(cell["metadata"]["tags"]) - {"picture"}


def test_by_hand_numbers_change_each_term_and_every_slip_is_told_apart(hw3):
    sheets = [hw3("questions").sheet(np.random.default_rng(seed)) for seed in range(60)]
    for name in ("probability_by_hand", "truncated_by_hand", "standard_error_by_hand"):
        numbers: list[Number] = [sheet.answers[name] for sheet in sheets]
        assert len({round(number.value, 6) for number in numbers}) >= 30
        for number in numbers:
            is_rounded = name == "standard_error_by_hand"
            given = round(number.value, 2 if is_rounded else 4)
            assert [close(given + off, number.value, number.tolerance) for off in (-0.01, 0, 0.01)] == [
                False,
                True,
                False,
            ]
            values = [number.value, *(value for _, value in number.slips)]
            assert all(abs(a - b) > 2 * number.tolerance for a, b in combinations(values, 2))


@pytest.fixture
def pictures(materials):
    import matplotlib

    matplotlib.use("agg")
    activate(materials.assignment.course)
    return importlib.import_module("control_pictures")


def test_a_picture_stops_a_loop_that_never_ends(pictures, materials, capsys):
    endless = loop_with("if terminated or truncated", "if False")
    pictures.show_cliff(materials.reference("epsilon_greedy"), endless, endless)
    assert "calls env.step again after the episode has ended" in capsys.readouterr().out


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg")
def test_bairds_example_diverges_only_with_all_three_causes(pictures, materials, monkeypatch):
    import matplotlib.pyplot as plt

    panels = []
    monkeypatch.setattr(plt, "show", lambda: panels.extend(plt.gcf().axes))
    pictures.show_baird(materials.reference("learn_from_log"))
    diverging, table, on_policy = (line.get_ydata() for line in (panels[0].lines[0], *panels[1].lines))
    assert diverging[-1] > 1e6
    assert table[-1] < 9 and max(table) == max(on_policy) == 12
    assert (min(on_policy), on_policy[-1]) == pytest.approx((1.3, 1.8), abs=0.02)
