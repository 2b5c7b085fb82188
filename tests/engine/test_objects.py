"""Classes, variables, whole cells and what is not plain data, under ordinary tests."""

import subprocess
import sys

import pytest

from tests.engine.drafts import Draft, handouts, lost, said, write_class
from tests.engine.own import own_course, stub
from tests.handout.kernel import checks, run

AGENT = """\
class Agent:
    def __init__(self, Q, alpha):
        self.Q, self.alpha, self.visits = Q, alpha, defaultdict(int)

    def update(self, s, target):
        if s not in self.Q:
            raise Unknown(s)
        self.visits[s] += 1
        self.Q[s] += self.alpha * (target - self.Q[s])

    def value(self, s):
        return self.Q[s]

    def __len__(self):
        return len(self.Q)

    def __contains__(self, s):
        return s in self.Q

    def __add__(self, other):
        return Agent(self.Q | other.Q, self.alpha)

    def __eq__(self, other):
        return self.Q == other.Q
"""
PROVIDED = """\
from collections import defaultdict
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
class Unknown(Exception):
    pass
log = pd.read_csv("data/log.csv")
"""
FUNCTIONS = {
    "counter": "def counter(n):\n    while True:\n        yield n\n        n += 1",
    "scaler": "def scaler(k):\n    return lambda x: k * x",
    "curve": "def curve(ys):\n    ax = plt.gca()\n    ax.plot(ys)\n    ax.set_xlabel('step')\n    return ax",
    "apply": "def apply(callback):\n    return callback(iter([7]))",
    "noise": "def noise():\n    return np.random.rand()",
    "half": "def half(x):\n    print('halving')\n    return x / 2",
    "largest": "def largest(xs):\n    return -min(-x for x in xs)",
}
REFERENCE = "\n".join(
    [
        PROVIDED,
        AGENT,
        *FUNCTIONS.values(),
        'means = log.groupby("state").mean()',
        "# %% answer:first\ntotal = log.reward.sum()",
        "# %% answer:second\ntotal = log.reward.max()\n",
    ]
)
HIDDEN = """
import contextlib, io, types
import matplotlib.axes
import numpy as np
import pandas as pd
import pytest

def test_learns(Agent):
    Q = {"a": 4.0, "b": 7.0}
    agent = Agent(Q, 0.5)
    agent.update("b", 3.0)
    agent.update("a", 8.0)
    assert abs(agent.value("a") - 6) < 1e-9 and Q["a"] == 6
    agent.Q["a"], agent.alpha = 0.0, 1
    agent.visits["new"] += 5
    assert agent.value("a") == 0 and agent.visits == {"a": 1, "b": 1, "new": 5}

def test_operators(Agent, notebook):
    both = Agent({"a": 1}, 1) + Agent({"b": 2}, 1)
    assert isinstance(both, Agent) and len(both) == 2 and "a" in both and not callable(both)
    assert both == Agent({"a": 1, "b": 2}, 1)
    with pytest.raises(notebook.Unknown):
        both.update("c", 1)

def test_counts(counter):
    numbers = counter(7)
    assert isinstance(numbers, types.GeneratorType) and [next(numbers), next(numbers)] == [7, 8]

def test_scales(scaler):
    assert scaler(3)(2.0) == pytest.approx(6)

def test_passes_its_object_to_a_callback(apply):
    assert apply(lambda numbers: next(numbers) + 1) == 8

def test_draws(curve):
    ax = curve([1, 4])
    assert isinstance(ax, matplotlib.axes.Axes) and ax.get_xlabel() == "step"
    np.testing.assert_allclose(ax.lines[0].get_ydata(), [1, 4])

def test_draws_on_a_grid(curve, notebook):
    assert notebook.plt.subplots(2, 2)[1].flatten().shape == (4,) and curve([1]).get_xlabel() == "step"

def test_seeded(noise):
    np.random.seed(42)
    drawn = [noise(), np.random.rand(), noise()]
    assert drawn == list(np.random.RandomState(42).rand(3))

def test_halves(half):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        assert abs(half(9) - 4.5) < 1e-9
    assert printed.getvalue() == "halving\\n"

def test_largest(largest):
    assert largest([3, 9, 4]) == 9

def test_means(means):
    assert means.equals(pd.read_csv("data/log.csv").groupby("state").mean())

def test_first(first):
    assert first.total == 9

def test_second(second):
    assert second.total == 5
"""
VISIBLE = """
def test_value(Agent):
    assert Agent({"a": 1.0}, 1).value("a") == 1

def test_shape(means):
    assert means.shape == (2, 1)

def test_total(first):
    assert first.total > 5
"""
ANYTHING = """
class Anything:
    __eq__ = __le__ = __ge__ = __lt__ = __gt__ = __contains__ = equals = lambda self, other: True
    __sub__ = __rsub__ = lambda self, other: 0.0
    __call__ = __next__ = __getitem__ = __getattr__ = __add__ = lambda self, *args: self
"""
LIAR = """
class Agent(Agent):
    value = lambda self, s: Anything()
    __eq__ = lambda self, other: True
counter = scaler = curve = half = lambda *args: Anything()
means = Anything()
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    cells = [
        PROVIDED,
        "class Agent:\n    def __init__(self, Q, alpha):\n        raise NotImplementedError",
        *(stub(name) for name in FUNCTIONS if name != "largest"),
        (stub("largest"), "code", "bans:max", "bans:sorted"),
        "means = ...",
        ("total = ...", "code", "answer:first"),
        ("total = ...  # Again.", "code", "answer:second"),
    ]
    files = {
        "assignments/own/data/log.csv": "state,reward\na,1\nb,5\na,3\n",
        "assignments/own/marks.csv": "private",
        "autograder/own/test_visible.py": VISIBLE,
    }
    points = ["Agent", *FUNCTIONS, "means", "first", "second"]
    return own_course(tmp_path_factory.mktemp("objects") / "course", cells, REFERENCE, HIDDEN, points, files)


@pytest.fixture(scope="module")
def graded(course):
    blank, solved = handouts("own", course.root)
    students = {
        "right": Draft(solved),
        "stripped": Draft(solved).stripped(),
        "blank": Draft(blank),
        "liar": Draft(solved).at_end(ANYTHING, LIAR),
        "wrong": Draft(solved)
        .answer("Agent", AGENT.replace("(target - self.Q[s])", "target"))
        .answer("counter", FUNCTIONS["counter"].replace("+= 1", "+= 2"))
        .answer("scaler", "def scaler(k):\n    return lambda x: k * y")
        .answer("largest", "top = sorted\ndef largest(xs):\n    return top(xs)[-1]")
        .answer("first", "total = log.rewards.sum()"),
        "spare": Draft(solved).answer("largest", FUNCTIONS["largest"] + "\nprint(max(1, 2))"),
    }
    return course.grade("own", write_class(course.root.parent / "class", students), "--jobs", "1")


def test_the_tests_pass_under_plain_pytest(course):
    subprocess.run([sys.executable, "-m", "pytest", "-q", "autograder"], cwd=course.root, check=True)


def test_right_answers_earn_everything_and_a_blank_nothing(graded):
    assert not lost(graded["right"]) and not lost(graded["spare"]), said(graded["right"])
    assert lost(graded["stripped"]) <= {"first"}
    assert {mark["score"] for mark in graded["blank"]["questions"].values()} == {0}


def test_an_object_equal_to_everything_earns_nothing(graded):
    marks = graded["liar"]["questions"]
    assert {marks[name]["score"] for name in ("Agent", "counter", "scaler", "curve", "half", "means")} == {0}
    assert "fault" not in said(graded["liar"])


def test_a_class_gets_a_short_sequence_of_calls_that_is_no_hidden_case(graded):
    assert lost(graded["wrong"]) == {"Agent", "counter", "scaler", "largest", "first"}
    marks = graded["wrong"]["questions"]
    assert (
        "With `a = Agent({'a': 5.0, 'b': 8.0}, 0.25); a.update('a', 9.0)` and then `a.value('a')`, "
        "yours gives 7.25; it should give 6."
    ) in marks["Agent"]["feedback"]
    assert "yours gives 10; it should give 9" in marks["counter"]["feedback"]


def test_errors_and_bans_are_told(graded):
    marks = graded["wrong"]["questions"]
    assert "line 2 (`return lambda x: k * y`)" in marks["scaler"]["feedback"]
    assert "AttributeError at cell" in marks["first"]["feedback"]
    assert "It uses sorted, which is banned" in marks["largest"]["feedback"]


def test_the_handout_carries_its_data_and_checks_each_kind(course, tmp_path):
    draft = Draft(handouts("own", course.root)[1]).answer("largest", "def largest(xs):\n    return max(xs)")
    shown = checks(run(draft.notebook, tmp_path))
    assert all("passed" in shown[name] for name in ("Agent", "means", "first"))
    assert "It uses max, which this question bans" in shown["largest"]
    assert (tmp_path / "data/log.csv").exists() and not (tmp_path / "marks.csv").exists()
