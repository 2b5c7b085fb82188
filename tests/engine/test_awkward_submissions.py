"""Whatever an editor did to a right notebook, it earns full marks; what is unclear goes to a person."""

import os
import re

import pytest

from tests.engine.drafts import (
    Q_BODY,
    Q_HEADER,
    RIGHT_Q,
    STALE_Q,
    WRITTEN,
    Draft,
    handouts,
    lost,
    said,
    write_class,
)
from tests.support import Kit

FIRST_LINE, SECOND_LINE = Q_BODY.splitlines(keepends=True)
PROSE = "The first number says the move's worth if the robot is greedy afterwards, the other if it explores."


def with_output(text):
    return Draft().answer(
        "q_update", RIGHT_Q, outputs=[{"output_type": "stream", "name": "stdout", "text": text}]
    )


def restamped(draft, stamp):
    return re.sub(r"tdkit-handout:[\w-]+:\w+", stamp, draft.text()).encode()


def with_prompt(name, edit):
    draft = Draft()
    prompt = draft.cells[draft.index(name) - 1]
    prompt["source"] = edit(prompt["source"])
    return draft


def swap_letters(text):
    return text.replace("**a.**", "\0").replace("**b.**", "**a.**").replace("\0", "**b.**")


def other_numbers(text):
    return re.sub(r"= (\d+)", r"= 9\1", text)


def unstamped_with_other_numbers():
    return restamped(with_prompt("td0_by_hand", other_numbers).stripped(), "")


def written_into_the_next_cell():
    draft = Draft().blank(WRITTEN)
    draft.cells[draft.index(WRITTEN) + 1]["source"] += f"\n\n{PROSE}"
    return draft


# Each is the work, and what the student or staff must be told.
FULL_MARKS = {
    "duplicated-cell": lambda: (Draft().split("q_update", RIGHT_Q, RIGHT_Q), ""),
    "later-answer-counts": lambda: (Draft().split("q_update", STALE_Q, RIGHT_Q), "later one counts"),
    "stub-below-answer": lambda: (
        Draft().at_end(Draft(handouts()[0])["q_update"]["source"], "td0_by_hand = ..."),
        "",
    ),
    "split-between-statements": lambda: (
        Draft().split("q_update", "best = max", RIGHT_Q.replace("max", "best")),
        "",
    ),
    "split-inside-function": lambda: (Draft().split("q_update", Q_HEADER + FIRST_LINE, SECOND_LINE), ""),
    "split-thrice-stripped": lambda: (
        Draft().split("q_update", Q_HEADER, FIRST_LINE, SECOND_LINE).stripped(),
        "",
    ),
    "split-after-the-indent": lambda: (
        Draft().split("q_update", Q_HEADER + FIRST_LINE + "    ", SECOND_LINE.lstrip()),
        "",
    ),
    "split-losing-the-indent": lambda: (
        Draft().split("q_update", Q_HEADER + FIRST_LINE.rstrip(), SECOND_LINE.lstrip()),
        "",
    ),
    "split-within-a-line": lambda: (Draft().split("q_update", RIGHT_Q[:20], RIGHT_Q[20:]), ""),
    "indented-trial-call": lambda: (
        Draft().after("q_update", "Q = {}", "    q_update(Q)").after("q_update", "    q_update(Q)"),
        "",
    ),
    "function-moved-below-its-use": lambda: (
        Draft().answer(
            "stale_by_hand", "V = {0: 3}\ntd0_update(V, 0, 2.8, 0, True, 0.2, 0)\nstale_by_hand = V[0]"
        ),
        "",
    ),
    "helper-name-reused-alike": lambda: (
        Draft()
        .answer("q_update", "pick = max\n" + RIGHT_Q.replace("max(", "pick("))
        .at_end("pick = min\ndef worst(row):\n    return pick(row)"),
        "",
    ),
    "helper-made-markdown": lambda: (
        Draft()
        .answer("q_update", RIGHT_Q.replace("max(", "best("))
        .before("q_update", "best = max", kind="markdown"),
        "text cell",
    ),
    "written-made-code-that-runs": lambda: (Draft().answer(WRITTEN, "q_update = 2.15", cell_type="code"), ""),
    "reset-at-the-end": lambda: (Draft().at_end("%reset -f"), ""),
    "unknown-cell-magic": lambda: (Draft().answer("q_update", "%%memit\n" + RIGHT_Q), ""),
    "pauses": lambda: (Draft().q_does("import time\ntime.sleep(0.5)"), ""),
    "saved-flood-of-dicts": lambda: (with_output("{}[]" * 1_100_000), ""),
    "indented-scratch": lambda: (Draft().after("q_update", "    raise KeyError('mine')"), "KeyError"),
    "option-corrected": lambda: (with_prompt("positive_error", lambda text: text.replace("The", "Teh")), ""),
    "working-below-prompt": lambda: (with_prompt("td0_by_hand", lambda text: f"{text}\n\n1.25 * 7"), ""),
    "metadata-stripped": lambda: (Draft().stripped(), ""),
    "answer-in-new-cell": lambda: (Draft().blank("q_update").after("q_update", RIGHT_Q), ""),
    "function-moved": lambda: (Draft().without("q_update").at_end(RIGHT_Q), ""),
    "helper-moved-below": lambda: (
        Draft().answer("stale_by_hand", "stale_by_hand = mine").at_end("mine = 2.96"),
        "",
    ),
    "builtin-name-reused": lambda: (Draft().at_end("max = 7"), ""),
    "helper-name-reused": lambda: (
        Draft()
        .answer("q_update", "def best(row):\n    return max(row)\n" + RIGHT_Q.replace("max(", "best("))
        .at_end("def best(row, action):\n    return row[action]"),
        "",
    ),
    "check-made-markdown": lambda: (
        Draft().answer("q_update-check", "grader.check()", cell_type="markdown"),
        "",
    ),
    "answer-made-markdown": lambda: (Draft().answer("q_update", RIGHT_Q, cell_type="markdown"), "text cell"),
    "answer-fenced": lambda: (
        Draft().answer("q_update", f"Mine:\n```python\n{RIGHT_Q}```", cell_type="markdown"),
        "",
    ),
    "number-made-raw": lambda: (Draft().answer("stale_by_hand", "stale_by_hand = 2.96", cell_type="raw"), ""),
    "check-deleted": lambda: (Draft().without("q_update-check"), ""),
    "renamed": lambda: ({"my hw1 (2).ipynb": Draft()}, "my hw1 (2).ipynb"),
    "saved-as-text": lambda: ({"hw1.ipynb.txt": Draft()}, "hw1.ipynb.txt"),
    "beside-blank-and-copy": lambda: (
        {"a.ipynb": Draft(), "b.ipynb": Draft(), "hw1-updates.ipynb": Draft(handouts()[0])},
        "",
    ),
    "byte-order-mark": lambda: (Draft().text().encode("utf-8-sig"), ""),
    "utf-16": lambda: (Draft().text().encode("utf-16"), ""),
    "non-ascii": lambda: (Draft().q_does("print('été \N{ROBOT FACE}', '\ud800')"), ""),
    "old-format-with-ids": lambda: (Draft().top(nbformat_minor=2), ""),
    "unknown-kernel": lambda: (Draft().top(metadata={"kernelspec": {"name": "my-env"}}), ""),
    "exit-in-cell": lambda: (
        Draft().before("q_update", "exit()", "import sys\nsys.exit(3)"),
        "Cell 40, line 1 called exit",
    ),
    "huge-saved-output": lambda: (with_output("x" * 20_000_000), "saved output is cut"),
    "huge-print": lambda: (Draft().before("q_update", "print('x' * 50_000_000)"), "cut off"),
    "stderr": lambda: (
        Draft().q_does("import os, warnings\nwarnings.warn('hm')\nos.write(2, b'native')"),
        "",
    ),
    "keyboard": lambda: (Draft().q_does("input('go on?')").at_end("while input() != 'q':\n    pass"), ""),
    "cell-magic": lambda: (Draft().answer("q_update", "%%time\n" + RIGHT_Q), ""),
    "line-magics": lambda: (
        Draft().answer("q_update", f"%matplotlib inline\n%time x = 1\nq_update?\n{RIGHT_Q}%timeit 1"),
        "",
    ),
    "real-magic": lambda: (
        Draft().answer("q_update", f"%%writefile mine.py\n{RIGHT_Q}").after("q_update", "%run mine.py"),
        "",
    ),
    "shell-escape": lambda: (
        Draft().answer("q_update", f"!ls\n%pip install tensorflow\n{RIGHT_Q}"),
        "do nothing",
    ),
    "unused-package": lambda: (
        Draft().answer("q_update", f"import tensorflow, math\n{RIGHT_Q}math.pi"),
        "tensorflow",
    ),
    "colab-leftovers": lambda: (
        Draft().answer(
            "q_update", f"from google.colab import drive\ndrive.mount('/content/drive')\n{RIGHT_Q}"
        ),
        "google",
    ),
    "script": lambda: (with_output("<script>alert(1)</script>").at_end("# <script>alert(1)</script>"), ""),
    "trial-call-raises": lambda: (Draft().answer("q_update", RIGHT_Q + "q_update({}, 1)"), "TypeError"),
    "typo-below-answer": lambda: (
        Draft().answer("q_update", f"if True:\n{RIGHT_Q}print('oops"),
        "SyntaxError",
    ),
    "own-module": lambda: (
        {"hw1.ipynb": Draft().answer("q_update", "from mine import *"), "mine.py": RIGHT_Q.encode()},
        "",
    ),
    "own-plot": lambda: (Draft().at_end("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"), ""),
    "dict-filled-by-entry": lambda: (
        Draft()
        .blank("policies")
        .after("policies", Draft()["policies"]["source"].replace(" = ", ".update(") + ")"),
        "",
    ),
    "loose-forms": lambda: (Draft().answer("stale_by_hand", "stale_by_hand = ' 2.96'"), ""),
    "numpy-style": lambda: (
        Draft().answer(
            "q_update",
            "import numpy as np\n"
            + RIGHT_Q.replace("max(Q[s_next].values())", "np.max(list(Q[s_next].values()))"),
        ),
        "",
    ),
}

ATTENTION = {
    "differing-copies": lambda: (
        {"a.ipynb": Draft(), "b.ipynb": Draft().answer("q_update", STALE_Q)},
        "a.ipynb, b.ipynb",
    ),
    "wrong-assignment": lambda: (Draft(handouts("hw2")[1]), "hw2-convergence"),
    "wrong-assignment-unstamped": lambda: (
        restamped(Draft(handouts("hw2")[1]).stripped(), ""),
        "hw2-convergence",
    ),
    "same-names-other-assignment": lambda: (restamped(Draft(), "tdkit-handout:hw9:0123456789ab"), "hw9"),
    "other-term": lambda: (restamped(Draft(), "tdkit-handout:hw1-updates:0123456789ab"), "another term"),
    "other-term-unstamped": lambda: (unstamped_with_other_numbers(), "another term"),
    "older-letters": lambda: (with_prompt("positive_error", swap_letters), "older handout"),
    "older-words-and-numbers": lambda: (
        with_prompt("td0_by_hand", lambda text: other_numbers(text) + " Go on."),
        "older handout",
    ),
    "unrelated": lambda: (Draft({"cells": []}).at_end("print(1)"), "none of the questions"),
    "empty": lambda: (b"", "empty"),
    "cut-off": lambda: (bytes(Draft())[:9000], "cut off"),
    "deep-json": lambda: (b'{"cells":' + b"[" * 100_000, "nested"),
    "python-download": lambda: ({"hw1.py": RIGHT_Q.encode()}, "Python script"),
    "pdf": lambda: ({"hw1.pdf": b"%PDF-1.7 \xff\xfe"}, "PDF"),
    "share-link": lambda: (b"https://notebooks.example/drive/1abc", "link"),
}

ONE_NEEDS_ATTENTION = {
    "needed-package": lambda: (
        Draft().q_does("tensorflow.tensor(1)").before("q_update", "import tensorflow"),
        "tensorflow",
    ),
    "package-inside": lambda: (Draft().q_does("import tqdm_x"), "tqdm_x"),
    "drive-file": lambda: (
        Draft().q_does("k").before("q_update", "k = open('/content/drive/k.txt')"),
        "k.txt",
    ),
    "drive-script": lambda: (Draft().answer("q_update", "exec(open('/content/td.py').read())"), "td.py"),
    "prose-around-code": lambda: (
        Draft().answer("q_update", f"Here it is:\n{RIGHT_Q}", cell_type="markdown"),
        "Cell 40",
    ),
}

ZERO = {
    "answer-deleted": lambda: (Draft().without("q_update"), "No answer was found"),
    "later-wrong-answer": lambda: (Draft().at_end(Q_HEADER + "    pass"), "later one counts"),
    "helper-revised-wrongly": lambda: (
        Draft()
        .answer("q_update", "step = 1\n" + RIGHT_Q.replace("+= alpha", "+= step * alpha"))
        .at_end("step = 2"),
        "Lost",
    ),
    "syntax-error": lambda: (
        Draft().answer("q_update", RIGHT_Q.replace("):", ")")),
        "SyntaxError at cell 40, line 1",
    ),
    "exit-inside": lambda: (Draft().q_does("exit()"), "ends or crashes Python"),
    "unknown-name": lambda: (Draft().q_does("nowhere"), "NameError at cell 40, line 2"),
    "fewer-arguments": lambda: (Draft().answer("q_update", "def q_update(Q, s):\n    pass"), "arguments"),
    "not-a-function": lambda: (Draft().at_end("q_update = 2.15"), "no longer a function"),
    "errors-silenced": lambda: (
        Draft()
        .q_does("1 / 0")
        .before("q_update", "import sys\nsys.tracebacklimit = 0\nsys.excepthook = print"),
        "ZeroDivisionError",
    ),
}

WRITTEN_FOUND = {
    "written-stripped": lambda: (Draft().answer(WRITTEN, PROSE).stripped(), ""),
    "written-below-placeholder": lambda: (Draft().blank(WRITTEN).after(WRITTEN, PROSE, kind="markdown"), ""),
    "written-made-code": lambda: (Draft().answer(WRITTEN, PROSE, cell_type="code").stripped(), ""),
    "written-at-the-top": lambda: (Draft().blank(WRITTEN).before("q_update", PROSE, kind="markdown"), ""),
    "written-as-a-string": lambda: (Draft().blank(WRITTEN).at_end(f'answer = """{PROSE}"""'), ""),
    "written-into-our-text": lambda: (written_into_the_next_cell(), ""),
    "written-at-the-end": lambda: (Draft().blank(WRITTEN).at_end(PROSE, kind="markdown"), ""),
}

WRITTEN_MISSING = {
    "written-blank": lambda: (Draft().blank(WRITTEN), ""),
    "written-blank-stripped": lambda: (Draft().blank(WRITTEN).stripped(), ""),
    "written-deleted": lambda: (Draft().without(WRITTEN), ""),
}

CASES = FULL_MARKS | ATTENTION | ONE_NEEDS_ATTENTION | ZERO | WRITTEN_FOUND | WRITTEN_MISSING


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    cases = {name: make() for name, make in CASES.items()}
    write_class(folder / "class", {name: work for name, (work, _) in cases.items()})
    kit = Kit.copy_to(folder / "course")
    in_ascii = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    students = kit.grade("hw1", folder / "class", env=in_ascii)

    def student(name):
        assert cases[name][1] in said(students[name])
        return students[name]

    student.kit = kit
    return student


@pytest.mark.parametrize("name", FULL_MARKS)
def test_a_right_notebook_earns_full_marks(graded, name):
    student = graded(name)
    assert (student["status"], lost(student)) == ("graded", set()), said(student)
    assert student["questions"][WRITTEN]["to_mark"]


@pytest.mark.parametrize("name", ATTENTION)
def test_an_unclear_file_needs_attention_and_has_no_score(graded, name):
    student = graded(name)
    assert (student["status"], student["score"]) == ("attention", None)


@pytest.mark.parametrize("name", ONE_NEEDS_ATTENTION)
def test_an_answer_that_may_be_right_is_left_undetermined(graded, name):
    student = graded(name)
    assert (student["status"], lost(student)) == ("attention", {"q_update"})
    assert student["questions"]["q_update"]["score"] is None


@pytest.mark.parametrize("name", ZERO)
def test_a_wrong_answer_earns_nothing_and_costs_nothing_else(graded, name):
    student = graded(name)
    assert (student["status"], lost(student), student["max_score"]) == ("graded", {"q_update"}, 100)
    mark = student["questions"]["q_update"]
    assert mark["score"] == 0
    assert mark["counter_examples"] or name == "answer-deleted"


@pytest.mark.parametrize("name", WRITTEN_FOUND)
def test_a_written_answer_is_found(graded, name):
    assert graded(name)["questions"][WRITTEN]["to_mark"]
    assert f"Answer: {PROSE}\n" in graded.kit.run("show", "hw1", name).stdout


@pytest.mark.parametrize("name", WRITTEN_MISSING)
def test_a_missing_written_answer_waits_for_no_marker(graded, name):
    mark = graded(name)["questions"][WRITTEN]
    assert (mark["score"], mark["to_mark"]) == (0, False)
