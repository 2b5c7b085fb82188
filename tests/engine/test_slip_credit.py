import pytest

from tests.engine.drafts import Q_BODY, Q_HEADER, RIGHT_Q, Draft, handouts, write_class
from tests.engine.own import own_course, stub, write_cells
from tests.support import Kit

WITH_HELPER = "def best(row):\n    return max(row.value())\n" + RIGHT_Q.replace(
    "max(Q[s_next].values())", "best(Q[s_next])"
)
SLIPS = {
    "misspelt": (RIGHT_Q.replace("r + gamma", "r + gama"), "has a misspelt name"),
    "lower-case": (RIGHT_Q.replace("max(Q[", "max(q["), "has a misspelt name"),
    "in-a-helper": (WITH_HELPER, "has a misspelt name"),
    "no-import": (RIGHT_Q.replace("alpha * (", "alpha * math.fsum([1]) * ("), "was never imported"),
    "view": ("import numpy as np\n" + RIGHT_Q.replace("max(", "np.max("), "hands a dict's view"),
    "returns": (RIGHT_Q.replace("Q[s][a] +=", "return Q[s][a] +"), "returns a value that it should store"),
    "name-reused": (
        RIGHT_Q + "\nq_update = q_update({0: {0: 0}}, 0, 0, 1, 0, True, 1, 1)",
        "function's name",
    ),
    "unreadable": (RIGHT_Q.replace("    Q[s][a] +=", "     Q[s][a] +="), "has the wrong indentation"),
    "unreadable-above-the-stub": (
        RIGHT_Q.replace("    Q[s][a] +=", "     Q[s][a] +=") + "\n    return\n    raise NotImplementedError",
        "has the wrong indentation",
    ),
    "fallen-out": (RIGHT_Q.replace("    Q[s][a] +=", "Q[s][a] +="), "has the wrong indentation"),
}
NO_IDEA = Q_HEADER + "    Q[s][a] += alpha * (r - Q[s][a])\n"
NOT_MENDED = {
    "two-slips": RIGHT_Q.replace("r + gamma", "r + gama").replace("alpha *", "alpa *"),
    "no-such-name": RIGHT_Q.replace("max(Q[s_next].values())", "best"),
    "nearer-to-min": RIGHT_Q.replace("max(", "minn("),
    "no-idea": NO_IDEA,
    "no-idea-and-a-slip": NO_IDEA.replace("alpha *", "alpa *"),
}


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    return Kit.copy_to(tmp_path_factory.mktemp("slips"))


@pytest.fixture(scope="module")
def marks(kit):
    answers = {name: code for name, (code, _) in SLIPS.items()} | NOT_MENDED
    answers["terminal-only"] = Q_HEADER + Q_BODY.replace("= r if", "= rr if")
    students = {name: Draft().answer("q_update", code) for name, code in answers.items()}
    graded = kit.grade("hw1", write_class(kit.root / "class", students))
    return {name: student["questions"]["q_update"] for name, student in graded.items()}


@pytest.mark.parametrize("name", SLIPS)
def test_one_slip_earns_its_share_and_is_told(marks, name):
    mark = marks[name]
    assert mark["score"] == pytest.approx(0.6 * mark["max_score"])
    assert SLIPS[name][1] in mark["feedback"] and "so it gets 60% of that" in mark["feedback"]
    assert len(mark["lines"]) == 1


@pytest.mark.parametrize("name", NOT_MENDED)
def test_no_mend_supplies_the_idea_or_mends_two_slips(marks, name):
    assert marks[name]["score"] <= 0.4 * marks[name]["max_score"]


def test_an_answer_keeps_what_it_had_if_that_is_more(marks):
    mark = marks["terminal-only"]
    assert 0.6 * mark["max_score"] < mark["score"] < mark["max_score"]
    assert "slip of Python" not in mark["feedback"]


def test_without_the_setting_nothing_is_mended(kit, marks):
    kit.edit("course.toml", "slip_credit = 0.6", "")
    assert "have changed since" in kit.run("export", "hw1", "-o", "marks.csv", "--partial", ok=False).stderr
    assert kit.grade("hw1")["returns"]["questions"]["q_update"]["score"] == 0


TOTALS = """
def totals(games):
    result = {}
    for name, moves, _ in games:
        result[name] = {}
        at = 0
        while at < len(moves):
            step, gain = divmod(moves[at], 10)
            result[name][step] = gain
            at += 1
    return result
"""
TALLY = """
class Tally:
    def __init__(self):
        self.count = 0

    def add(self, n):
        self.count += n
"""
HIDDEN = """
def test_totals(totals):
    assert totals([("a", [12, 34], 0), ("b", [56], 0)]) == {"a": {1: 2, 3: 4}, "b": {5: 6}}

def test_tally(Tally):
    tally = Tally()
    tally.add(3)
    assert tally.count == 3
"""


def test_any_question_gets_it(tmp_path):
    cells = [(stub("totals"), "code", "bans:dict"), "class Tally:\n    pass"]
    kit = own_course(tmp_path / "course", cells, TOTALS + TALLY, HIDDEN, ["totals", "Tally"])
    kit.edit("course.toml", "[assignments", "[limits]\nquestion_seconds = 0.5\n[assignments")
    kit.edit("course.toml", "[assignments", "[assignments.own]\nslip_credit = 0.5\n[assignments")
    shared = TOTALS.replace("= {}\n    for", "= {}.fromkeys('ab', {})\n    for").replace(
        "result[name] = {}", ""
    )
    answers = {
        "early-return": ("totals", TOTALS.replace("    return", "        return")),
        "endless": ("totals", TOTALS.replace("            at += 1", "        at += 1")),
        "not-unpacked": ("totals", TOTALS.replace("moves, _ in", "moves in")),
        "shared-row": ("totals", shared),
        "attribute": ("Tally", TALLY.replace("count +=", "cont +=")),
        "method-returns": ("Tally", TALLY.replace("self.count += n", "return self.count + n")),
        "banned": ("totals", TOTALS.replace("result = {}", "result = dictt()")),
    }
    students = {name: Draft(handouts("own", kit.root)[1]).answer(*pair) for name, pair in answers.items()}
    graded = kit.grade("own", write_class(tmp_path / "class", students))
    scores = {name: graded[name]["questions"][question]["score"] for name, (question, _) in answers.items()}
    assert scores == dict.fromkeys(answers, 1) | {"banned": 0}


def test_a_line_is_not_moved_to_pass_one_test_by_luck(tmp_path):
    reference = "def total(xs):\n    return sum(xs)"
    tests = "def test_one(total): assert total([7]) == 7\ndef test_two(total): assert total([7, 8]) == 15"
    stuck = "def total(xs):\n    i = t = 0\n    while i < len(xs):\n        t += xs[i]\n    return t"
    kit = own_course(tmp_path, [stub("total")], reference, tests, ["total"])
    kit.edit("course.toml", "seed = 1", "seed = 1\nslip_credit = 0.6")
    mark = kit.grade("own", write_cells(tmp_path / "class", {"stuck": [stuck]}))["stuck"]["questions"][
        "total"
    ]
    assert mark["score"] == 0 and "indentation" not in mark["feedback"]
