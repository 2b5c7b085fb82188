"""hw1 against literal values. `tdkit verify` proves the rest: each variant, each sample, each mutant."""

import importlib
import inspect

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.hw1_updates.by_hand import tells_slips_apart
from autograder.hw1_updates.catalogue import BY_ID
from autograder.hw1_updates.mistakes import CATALOGUES
from autograder.hw1_updates.questions import sheet
from solutions import hw1_updates as reference
from solutions.hw1_updates import q_update, sarsa_update, td0_update
from tdkit.authoring import Number
from tdkit.course import load_course
from tdkit.course.materials import load_materials
from tdkit.diagnosis import Diagnoser
from tests.support import ROOT

approx = pytest.approx


@pytest.fixture(scope="module")
def materials():
    return load_materials(load_course(ROOT).assignment("hw1"))


@pytest.fixture(scope="module")
def diagnose():
    diagnosers = {name: Diagnoser(found, getattr(reference, name)) for name, found in CATALOGUES.items()}
    return lambda name, function, *lost: diagnosers[name].diagnose(function, lost)[0]


def warehouse():
    return {"dock": {"left": 7, "right": 2}, "aisle": {"forward": 4, "back": 1}, "exit": {"stay": 3}}


def td0_with(new_entry):
    """An answer from a formula in the entry, reward, next value, terminal flag, alpha and gamma."""

    def update(V, s, r, s_next, terminal, alpha, gamma):
        V[s] = new_entry(V[s], r, V.get(s_next, 0), terminal, alpha, gamma)

    return update


def q_with(future):
    """An answer that is right apart from the value that it takes from the next row."""

    def update(Q, s, a, r, s_next, terminal, alpha, gamma):
        if not terminal and not Q[s_next]:
            raise ValueError
        Q[s][a] += alpha * (r + (0 if terminal else gamma * future(Q[s_next])) - Q[s][a])

    return update


@pytest.mark.parametrize(
    ("entry", "r", "ahead", "terminal", "alpha", "gamma", "right"),
    [
        (2, -1, 4, False, 0.25, 0.9, 2.15),
        (2, -1, 2, False, 0.25, 0.9, 1.7),
        (4, 5, 3, True, 0.25, 0.9, 4.25),
        (3, -2, 6, True, 0.2, 0.8, 2.0),
    ],
)
def test_td0_gives_the_worked_numbers(entry, r, ahead, terminal, alpha, gamma, right):
    V = {"here": entry, "there": ahead}
    td0_update(V, "here", r, "there", terminal, alpha, gamma)
    assert list(V.items()) == [("here", approx(right)), ("there", ahead)]


def test_q_learning_and_sarsa_give_the_worked_numbers():
    first, second = warehouse(), warehouse()
    q_update(first, "dock", "right", -1, "aisle", False, 0.25, 0.9)
    q_update(first, "aisle", "forward", 5, "exit", True, 0.25, 0.9)
    sarsa_update(second, "dock", "right", -1, "aisle", "back", False, 0.25, 0.9)
    sarsa_update(second, "aisle", "forward", 5, "exit", "stay", True, 0.25, 0.9)
    for Q, right in ((first, 2.15), (second, 1.475)):
        assert {
            "dock": {"left": 7, "right": approx(right)},
            "aisle": {"forward": 4.25, "back": 1},
            "exit": {"stay": 3},
        } == Q


def test_two_targets_from_one_transition():
    Q = {0: {"q": 3, "sarsa": 3}, 1: {"low": 2, "high": 5}}
    q_update(Q, 0, "q", 1, 1, False, 0.2, 0.8)
    sarsa_update(Q, 0, "sarsa", 1, 1, "low", False, 0.2, 0.8)
    assert Q[0] == approx({"q": 3.4, "sarsa": 2.92})


def test_an_empty_row_is_refused_and_nothing_changes():
    Q = {0: {0: 3}, 1: {}}
    with pytest.raises(ValueError):
        q_update(Q, 0, 0, 1, 1, False, 0.2, 0.8)
    assert Q == {0: {0: 3}, 1: {}}


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.integers(0, 2**128))
def test_each_terms_answers_follow_from_the_numbers_in_its_prompts(seed):
    term = sheet(np.random.default_rng(seed))
    v = term.values

    def moved(prefix, target):
        return v[f"{prefix}_entry"] + v[f"{prefix}_alpha"] * (target - v[f"{prefix}_entry"])

    numbers = {name: answer for name, answer in term.answers.items() if isinstance(answer, Number)}
    assert {name: number.value for name, number in numbers.items()} == approx(
        {
            "td0_by_hand": moved("td", v["td_r"] + v["td_gamma"] * v["td_next"]),
            "mc_by_hand": moved("mc", sum(v[f"mc_r{n + 1}"] * v["mc_gamma"] ** n for n in range(3))),
            "q_by_hand": moved("q", v["q_r"] + v["q_gamma"] * max(v["q_wait"], v["q_forward"], v["q_back"])),
            "sarsa_by_hand": moved("q", v["q_r"] + v["q_gamma"] * v["q_back"]),
            "terminal_by_hand": 2.0,
            "stale_by_hand": 2.96,
        }
    )
    for number in numbers.values():
        assert tells_slips_apart(number)
        assert number.value == approx(round(number.value, 3), abs=1e-12)
        assert number.working


def test_last_terms_numbers_are_of_little_use():
    terms = [sheet(np.random.default_rng(seed)).answers for seed in range(40)]
    for name in ("td0_by_hand", "mc_by_hand", "q_by_hand", "sarsa_by_hand"):
        assert len({round(answers[name].value, 6) for answers in terms}) >= 34


def test_the_classic_by_hand_slips_are_named(materials):
    def named(question, value):
        return [m.id for m, slip in materials.questions[question].answer.slips if slip == approx(value)]

    assert named("terminal_by_hand", 2.96) == ["stale-terminal-row"]
    assert named("stale_by_hand", 2.0) == ["gives-correct-update"]
    assert named("sarsa_by_hand", materials.questions["q_by_hand"].answer.value) == ["max-in-sarsa"]


def test_every_section_to_reread_is_a_heading(materials):
    lines = [line for cell in materials.cells if cell.kind == "markdown" for line in cell.source.splitlines()]
    headings = {line.lstrip("# ") for line in lines if line.startswith("#")}
    mistakes = list(BY_ID.values())
    for question in materials.questions.values():
        slips = getattr(question.answer, "slips", ())
        mistakes += slips.values() if isinstance(slips, dict) else [mistake for mistake, _ in slips]
    assert {mistake.section for mistake in mistakes} - {""} <= headings


def test_the_stale_row_is_explained_with_both_workings(diagnose):
    found = diagnose("td0_update", td0_with(lambda v, r, n, _, a, g: v + a * (r + g * n - v)), "terminal")
    (mistake,), (example,) = found.mistakes, found.examples
    assert (mistake.id, mistake.section) == ("stale-terminal-row", "Terminal states")
    assert example.sentence().endswith(
        "entry 4, reward 5 and a leftover 3 in the exit entry, yours gives 4.925; it should be 4.25."
    )
    assert example.right_working == ("target = 5", "new entry = 4 + 0.25 × (5 - 4) = 4.25")
    assert example.your_working == ("target = 5 + 0.9 × 3 = 7.7", "new entry = 4 + 0.25 × (7.7 - 4) = 4.925")


@pytest.mark.parametrize("name", CATALOGUES)
def test_a_counter_examples_call_and_working_give_the_number_that_it_states(name):
    catalogue = CATALOGUES[name]
    probes = [probe for probe in catalogue.probes if probe.criterion != "empty-row"]
    for probe, seen in zip(
        probes, catalogue.observe(catalogue.build(skip=lambda c: True), probes), strict=True
    ):
        example = catalogue.explain(probe, seen, seen, None)
        stated, tables = float(example.right.removeprefix("be ")), []
        exec(example.call, {name: getattr(reference, name), "print": tables.append})
        assert probe.step.entry_in(tables[0], name) == approx(stated, rel=1e-9)
        for line in example.right_working:
            _, *sides = line.replace("×", "*").split(" = ")
            assert eval(sides[0]) == approx(float(sides[-1]), rel=1e-9)


def test_an_uncatalogued_formula_is_told_in_alpha_and_gamma():
    answer = td0_with(lambda v, r, n, end, a, g: v + a * (r + (0 if end else 3 * g * g * n) - v))
    assert CATALOGUES["td0_update"].formulas(answer) == [
        "On steps that are not terminal, your new entry works out as "
        "(1 - α) × entry + α × reward + 3αγ² × next value. "
        "It should be (1 - α) × entry + α × reward + αγ × next value."
    ]


def test_no_formula_is_told_that_a_further_case_contradicts():
    answer = td0_with(lambda v, r, n, end, a, g: v if r == 0 else v + 3 * a * r)
    assert len(CATALOGUES["td0_update"].formulas(answer)) == 2
    answer = td0_with(lambda v, r, n, end, a, g: v + 1 if r == 0 else v + 3 * a * r)
    assert CATALOGUES["td0_update"].formulas(answer) == []


@pytest.mark.parametrize(
    ("name", "answer", "ids"),
    [
        (
            "td0_update",
            td0_with(lambda v, r, n, end, a, g: v + 0.15 * (r + 0.85 * n - v)),
            {"fixed-step-size", "fixed-discount", "stale-terminal-row"},
        ),
        (
            "td0_update",
            td0_with(lambda v, r, n, end, a, g: v + a * np.sign(r + g * n * (not end) - v)),
            {"wrong-step-length"},
        ),
        (
            "td0_update",
            td0_with(lambda v, r, n, end, a, g: int(100 * (v + a * (r + g * n * (not end) - v))) / 100),
            {"rounds"},
        ),
        ("td0_update", td0_with(lambda v, *_: (v,)), {"stores-non-number"}),
        ("td0_update", td0_with(lambda v, r, n, end, a, g: a(r)), {"wrong-kind-of-value"}),
        ("td0_update", td0_with(lambda v, r, n, end, a, g: v * r * r), set()),
        ("q_update", q_with(lambda row: sorted(row.values())[len(row) // 3]), {"not-the-largest"}),
        ("q_update", q_with(lambda row: max(-2.5, *row.values())), {"next-value-floored"}),
        ("q_update", q_with(lambda row: max(row.values()) * (len(row) > 1)), {"mishandles-row-size"}),
        ("q_update", q_with(lambda row: max(row["forward"], row["back"])), {"hard-coded-names"}),
        ("q_update", q_with(lambda row: max(row.values()) * (-1 not in row)), {"depends-on-key"}),
        ("q_update", q_with(lambda row: max(row.values()) * any(row)), {"falsy-key"}),
        ("q_update", q_with(lambda row: round(max(row.values()), 7) * any(row)), {"falsy-key", "rounds"}),
        ("q_update", q_with(lambda row: max(row.values()) + 1e-7), {"slightly-off"}),
        ("q_update", q_with(lambda row: max(row.values()) ** 2), {"wrong-next-value"}),
        ("q_update", lambda *args: q_update(*args[:5], args[7], *args[5:7]), {"arguments-out-of-order"}),
        (
            "td0_update",
            td0_with(lambda v, r, n, end, a, g: v + a * (min(r, 2.5) + g * n * (not end) - v)),
            {"clips"},
        ),
        (
            "td0_update",
            td0_with(lambda v, r, n, end, a, g: v + 0.5 * abs(r + g * n * (not end) - v)),
            {"fixed-step-size", "drops-sign"},
        ),
        (
            "td0_update",
            td0_with(lambda v, r, n, end, a, g: v + a * (r + g * n * (not end and r != 5) - v)),
            {"special-cases-a-number"},
        ),
        ("q_update", q_with(lambda row: max(row.values()) - min(row.values())), {"wrong-next-value"}),
        ("td0_update", td0_with(lambda *_: 1.0), {"stores-constant"}),
        (
            "td0_update",
            td0_with(lambda v, r, n, end, a, g: v + max(a, 1e-4) * (r + g * n * (not end) - v)),
            {"mishandles-range-ends"},
        ),
        (
            "td0_update",
            td0_with(lambda v, r, n, end, a, g: v + a * (min(r, 2 * r) + g * n * (not end) - v)),
            {"mishandles-negatives"},
        ),
        ("q_update", q_with(lambda row: max(row.values())), set()),
        ("sarsa_update", sarsa_update, set()),
    ],
)
def test_behaviour_proves_what_no_variant_reproduces(name, answer, ids):
    assert {mistake.id for mistake in CATALOGUES[name].deduce(answer)} == ids


def test_a_counter_example_states_any_other_entry_that_the_wrong_number_comes_from(diagnose):
    def answer(Q, s, a, r, s_next, terminal, alpha, gamma):
        Q[s][a] += alpha * (r + (0 if terminal else gamma * max(Q[s].values())) - Q[s][a])

    (example,) = diagnose("q_update", answer, "ordinary").examples
    assert "Q['dock'] = {'left': 7, 'right': 2}" in example.given


@pytest.mark.parametrize(("name", "section"), [("q_update", "Q-learning"), ("sarsa_update", "SARSA")])
def test_the_section_to_reread_is_on_the_method_being_written(name, section):
    sections = {mistake.id: mistake.section for mistake in CATALOGUES[name].mistakes}
    assert sections["blends-next-row"] == sections["repeats-action"] == section


def test_a_remembered_next_value_is_deduced():
    seen = {}

    def answer(V, s, r, s_next, terminal, alpha, gamma):
        V[s] += alpha * (r + (0 if terminal else gamma * seen.setdefault(s_next, V[s_next])) - V[s])

    assert [mistake.id for mistake in CATALOGUES["td0_update"].deduce(answer)] == ["keeps-state"]


@pytest.fixture
def draw(materials, monkeypatch):
    """Draws a picture with the reference functions, and gives its first axes."""
    import matplotlib

    matplotlib.use("Agg")
    import matplotlib.pyplot as plt

    shown = []
    monkeypatch.setattr(plt, "show", lambda: shown.append(plt.gcf()))

    def first_axes(name, **options):
        picture = getattr(importlib.import_module("hw1_pictures"), name)
        needed = [key for key in inspect.signature(picture).parameters if key.endswith("_update")]
        picture(*(getattr(reference, key) for key in needed), **options)
        return shown.pop().axes[0]

    return first_axes


def test_the_pictures_show_what_the_text_says(draw):
    assert "forward, +5" in [text.get_text() for text in draw("show_warehouse").texts]
    assert [bar.get_height() for bar in draw("show_one_update").patches] == approx([2, 4, 2.15, 4])
    labels = {text.get_text() for text in draw("show_two_updates").texts}
    assert labels >= {"new 2.15", "target 2.6", "new 1.475", "target -0.1"}
    aisle, _, dock, _ = (line.get_ydata() for line in draw("show_many_trips").lines)
    assert dock[1] < 0
    assert (aisle[-1], dock[-1]) == approx((5, 3.5), abs=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_the_two_methods_settle_apart(draw, seed):
    q_learning, sarsa = (line.get_ydata() for line in draw("show_long_run", seed=seed).lines)
    assert q_learning[-1] == approx(3.5, abs=0.01)
    assert np.mean(sarsa[750:]) == approx(1.3, abs=0.35)
