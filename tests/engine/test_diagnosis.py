"""Diagnosis by behaviour, on a catalogue small enough to read, and through the command line."""

import itertools

import numpy as np
import pytest

from tdkit.authoring import Catalogue, Mistake, Probe
from tdkit.diagnosis import Diagnoser
from tdkit.diagnosis.differences import Difference, inside
from tdkit.diagnosis.working import leading_to, trace
from tests.engine.drafts import Q_HEADER, STALE_Q, Draft, said, write_class

SLOPE, OFFSET, SAME_OFFSET = (Mistake(name, name, "") for name in ("slope", "offset", "same-offset"))
PROBES = [
    Probe((x,), facts=["x is negative"] * (x < 0) + ["x is odd"] * (x % 2)) for x in (0, 1, 2, -1, -2, 7)
]


def line(slope=2, offset=1):
    return lambda x: slope * x + offset


def diagnose(function, mistakes=None):
    mistakes = mistakes or {SLOPE: [{"slope": 3}], OFFSET: [{"offset": 0}]}
    catalogue = Catalogue(line, mistakes, PROBES, wider_probes=lambda: [Probe((100,))])
    return Diagnoser(catalogue, line()).diagnose(function)[0]


@pytest.mark.parametrize(
    ("function", "named"),
    [(lambda x: 3 * x + 1, [SLOPE]), (lambda x: 3 * x, [SLOPE, OFFSET]), (lambda x: 3 * x + (x != 7), [])],
    ids=["one", "two-at-once", "all-but-one-probe"],
)
def test_a_mistake_is_named_only_if_it_explains_every_probe(function, named):
    assert diagnose(function).mistakes == named


def test_two_explanations_name_only_what_they_share():
    mistakes = {SLOPE: [{"slope": 3}], OFFSET: [{"offset": 0}], SAME_OFFSET: [{"offset": 0}]}
    assert diagnose(lambda x: 3 * x, mistakes).mistakes == [SLOPE]


def test_an_unnamed_answer_is_told_when_it_goes_wrong_and_shown_the_first_case():
    found = diagnose(lambda x: 2 * abs(x) + 1)
    assert found.when.endswith("only when x is negative.")
    assert found.examples[0].sentence() == "With the arguments -1, yours returns 3; it should return -1."


def test_a_rare_fault_is_shown_from_the_wider_probes():
    assert diagnose(lambda x: min(2 * x + 1, 50)).examples[0].given == "the arguments 100"


def test_answers_that_behave_alike_are_grouped():
    behaviours = [
        diagnose(f).behaviour for f in (lambda x: x * 0.1 * 3, lambda x: 0.3 * x, lambda x: 0.4 * x)
    ]
    assert behaviours[0] == behaviours[1] != behaviours[2]


def test_state_is_named_and_nan_is_not_taken_for_it():
    calls = itertools.count()
    assert [mistake.id for mistake in diagnose(lambda x: next(calls)).mistakes] == ["keeps-state"]
    assert diagnose(lambda x: float("nan")).mistakes == []


@pytest.mark.parametrize("total", ["sum(x for x in xs[3:])", "sum(map(abs, xs[3:]))", "len(list(pairs)) - 2"])
def test_the_working_holds_no_object_and_so_no_address(total):
    source = f"def f(xs):\n    pairs = zip(xs, xs)\n    total = {total}\n    return total + xs[1]"
    *before, last = leading_to(trace(source, {}, "f", [[1.5, 2.5]]), "", ())
    assert last == "result: 0 + 2.5 = 2.5" and [line[:8] for line in before] == ["total = "]
    assert "<" not in before[0]


def test_an_array_of_no_dimensions_differs_as_a_whole():
    whole = Difference("", (), np.array(True), [1.0, 2.0])
    assert [found.keys for found in inside(whole, 1e-9)] == [()]


def test_the_stale_row_is_told_as_it_should_be_and_only_once(kit, tmp_path):
    through_q = (
        "def td0_update(V, s, r, s_next, terminal, alpha, gamma):\n"
        "    Q = {state: {0: value} for state, value in V.items()}\n"
        "    q_update(Q, s, 0, r, s_next, terminal, alpha, gamma)\n"
        "    V[s] = Q[s][0]"
    )
    draft = Draft().answer("q_update", STALE_Q).answer("td0_update", through_q)
    students = {
        "ada": draft,
        "bo": Draft()
        .answer("q_update", Q_HEADER + "    pass")
        .answer("terminal_by_hand", "terminal_by_hand = 2.96"),
    }
    graded = kit.grade("hw1", write_class(tmp_path / "class", students))
    marks = graded["ada"]["questions"]
    assert marks["q_update"]["mistakes"] == ["stale-terminal-row"]
    assert "yours gives 4.925; it should be 4.25." in marks["q_update"]["feedback"]
    assert "Reread 'Terminal states'." in marks["q_update"]["feedback"]
    assert "calls your q_update" in marks["td0_update"]["feedback"]
    assert said(graded["ada"]).count("bootstraps past the end of the episode") == 1
    assert graded["bo"]["questions"]["terminal_by_hand"]["mistakes"] == ["stale-terminal-row"]
