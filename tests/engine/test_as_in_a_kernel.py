"""A notebook means what a kernel makes of it, and what differs in grading never costs a mark."""

import pytest

from tests.engine.drafts import Q_BODY, Q_HEADER, RIGHT_Q, STALE_Q, WRITTEN, Draft, lost, said, write_class
from tests.support import Kit

PROSE = "The first number says the move's worth if the robot is greedy afterwards, the other if it explores."
SCALED_Q = RIGHT_Q.replace("+= alpha", "+= ONE * alpha")
RIGHT, WRONG = "stale_by_hand = 2.96", "stale_by_hand = 1"
NEWER = 'def show(row):\n    return f"{row["a"]}"\n'
CHECKS_TYPES = """\
import inspect
def checked(function):
    assert function.__annotations__["alpha"] is float and "max(" in inspect.getsource(function)
    return function
@checked
"""


def needing(*cells):
    """A q_update that is right only if these cells make ONE 1."""
    return Draft().answer("q_update", SCALED_Q).before("q_update", *cells)


def value(*cells):
    return Draft().split("stale_by_hand", *cells)


def with_switched_off_copy(name, draft, kind):
    notebook = Draft()
    notebook.split(name, notebook[name]["source"], draft)
    notebook.cells[notebook.index(name) + 1]["cell_type"] = kind
    return notebook


def on_python(version, draft):
    return draft.top(metadata={**draft.notebook["metadata"], "language_info": {"version": version}})


FULL_MARKS = {
    "raw-draft": lambda: with_switched_off_copy("q_update", STALE_Q, "raw"),
    "markdown-draft": lambda: with_switched_off_copy("q_update", STALE_Q, "markdown"),
    "raw-number": lambda: with_switched_off_copy("stale_by_hand", WRONG, "raw"),
    "draft-under-timeit": lambda: Draft().at_end(f"%%timeit\n{STALE_Q}{WRONG}"),
    "draft-under-python3": lambda: Draft().at_end(f"%%python3\n{STALE_Q}{WRONG}"),
    "draft-below-prose": lambda: Draft().at_end(f"My first try, which failed\n{STALE_Q}{WRONG}"),
    "draft-below-an-error": lambda: Draft().at_end(f"assert False\n{STALE_Q}{WRONG}"),
    "draft-below-a-failed-magic": lambda: Draft().at_end(f"%nonesuch\n{STALE_Q}{WRONG}"),
    "draft-beside-a-rescue": lambda: with_switched_off_copy("q_update", STALE_Q, "raw").answer(
        "q_update", "1 / 0\n" + RIGHT_Q
    ),
    "indented-leftover": lambda: Draft().split("q_update", RIGHT_Q, "    Q[s][a] += alpha"),
    "await": lambda: needing("import asyncio\nONE = await asyncio.sleep(0, 1)"),
    "task": lambda: needing(
        "import asyncio\ntask = asyncio.create_task(asyncio.sleep(0, 1))", "ONE = await task"
    ),
    "underscore": lambda: needing("3 - 2", "5;", "ONE = _"),
    "older-output": lambda: value("2.96", "grader.check('td0_by_hand')", "stale_by_hand = __"),
    "numbered-output": lambda: (
        Draft().before("td0_by_hand", "2.96").answer("stale_by_hand", "stale_by_hand = Out[4]")
    ),
    "inputs": lambda: needing("# marked", "ONE = In[-2].count('marked')"),
    "source-and-annotations": lambda: Draft().answer(
        "q_update", CHECKS_TYPES + RIGHT_Q.replace("alpha,", "alpha: float,")
    ),
    "missing-annotation": lambda: Draft().answer("q_update", RIGHT_Q.replace("(Q,", "(Q: Table,")),
    "future-annotations": lambda: value(
        WRONG, "from __future__ import annotations", "stale_by_hand: Missing = 2.96"
    ),
    "autoreload": lambda: needing(
        "%load_ext autoreload\n%autoreload 2",
        "%%writefile mine.py\nVALUE = 0",
        "import mine",
        "%%writefile mine.py\nVALUE = 1.0",
        "ONE = mine.VALUE",
    ),
    "captured": lambda: needing("%%capture out\nprint(1)", "ONE = int(out.stdout)"),
    "timed": lambda: needing("t = %timeit -o -n 1000000 pass", "ONE = %time len(t.timings[:1])"),
    "environment": lambda: needing("%env ONE=1", "import os\nONE = int(os.environ['ONE'])"),
    "builtins": lambda: needing("abs = 0", "ONE = __builtins__.abs(-1)"),
    "stored": lambda: needing("ONE = 1\n%store ONE\nONE = 0", "%store -r ONE"),
    "user": lambda: needing("import getpass\nONE = bool(getpass.getuser())"),
    "shell-class": lambda: needing(
        "from IPython import get_ipython\nONE = type(get_ipython()).__name__ == 'ZMQInteractiveShell'"
    ),
    "guarded-magic": lambda: needing(
        "try:\n    get_ipython().run_line_magic('matplotlib', 'inline'); import numpy as np\n"
        "except NameError:\n    pass",
        "ONE = np.ones(1)[0]",
    ),
    "magic-beside-an-import": lambda: needing(
        'get_ipython().run_line_magic("matplotlib", "inline"); import math', "ONE = math.cos(0)"
    ),
    "loaded-modules": lambda: needing("import sys\nONE = 'IPython' in sys.modules"),
    "shell-in-own-module": lambda: {
        "hw1.ipynb": needing("from mine import ONE"),
        "mine.py": b"ONE = 'IPKernelApp' in get_ipython().config",
    },
    "display": lambda: value(
        WRONG, f"from IPython.display import *\ndisplay(HTML('a')); clear_output()\n{RIGHT}"
    ),
    "unused-log": lambda: Draft().answer("q_update", f"log = open('../log.txt', 'w')\n{RIGHT_Q}"),
    "unused-newer-syntax": lambda: Draft().answer("q_update", NEWER + RIGHT_Q),
    "below-what-was-stopped": lambda: value(WRONG, "import os\nkept = os._exit(0)", f"print(kept)\n{RIGHT}"),
    "second-reading-raises-a-draft": lambda: Draft().split("q_update", STALE_Q, "1 / 0\n" + RIGHT_Q),
}

# Each is the work, the question that is left without a score, and what staff are told.
ATTENTION = {
    "log-outside": lambda: (Draft().q_does("open('../log.txt', 'a')"), "q_update", "sandbox"),
    "logger-outside": lambda: (
        needing("log = open('../log.txt', 'a')\nONE = log.write('.')"),
        "q_update",
        "sandbox",
    ),
    "file-at-home": lambda: (
        Draft().q_does("import os\nopen(os.path.expanduser('~/Desktop/log.txt'), 'a')"),
        "q_update",
        "log.txt",
    ),
    "subprocess": lambda: (
        Draft().q_does("import subprocess\nsubprocess.run(['true'])"),
        "q_update",
        "sandbox",
    ),
    "shell-output": lambda: (value("out = !echo 2.96", "stale_by_hand = out[0]"), "stale_by_hand", "sandbox"),
    "older-numpy": lambda: (Draft().q_does("import numpy as np\nnp.float_(r)"), "q_update", "np.float_"),
    "older-numpy-at-the-end": lambda: (
        Draft().q_does("import numpy as np\nif terminal: np.product([r])"),
        "q_update",
        "q_update",
    ),
    "newer-library": lambda: (Draft().q_does("import math\nmath.sumprod([], [])"), "q_update", "sumprod"),
    "newer-helper": lambda: (
        Draft().q_does("show({'a': 1})").before("q_update", NEWER),
        "q_update",
        "newer Python",
    ),
    "newer-answer-after-a-draft": lambda: (
        Draft().split("q_update", STALE_Q, Q_HEADER + '    f"{"a"}"\n' + Q_BODY),
        "q_update",
        "newer Python",
    ),
    "number-beside-newer-syntax": lambda: (value(WRONG, NEWER + RIGHT), "stale_by_hand", "newer Python"),
    "number-below-a-package": lambda: (
        value(WRONG, f"import tensorflow\n{RIGHT}"),
        "stale_by_hand",
        "tensorflow",
    ),
}

WRONG_ANSWERS = {
    "second-guess-in-text": lambda: (value(WRONG).at_end(RIGHT, kind="raw"), "stale_by_hand"),
    "second-guess-below-an-error": lambda: (value(WRONG, f"1 / 0\n{RIGHT}"), "stale_by_hand"),
    "first-guess": lambda: (value(RIGHT, WRONG), "stale_by_hand"),
    "misspelt-attribute": lambda: (Draft().q_does("import numpy as np\nnp.maximun(1, 2)"), "q_update"),
    "wrong-below-a-package": lambda: (
        Draft().answer("q_update", f"import tensorflow\n{STALE_Q}"),
        "q_update",
    ),
    "wrong-beside-an-extension": lambda: (Draft().q_does("aplha").at_end("%load_ext nonesuch"), "q_update"),
    "bad-quotes-on-our-python": lambda: (
        on_python("3.11.2", Draft().q_does("show({'a': 1})").before("q_update", NEWER)),
        "q_update",
    ),
    "after-a-slow-statement": lambda: (
        Draft().answer("q_update", f"total = sum(range(10**7))\nprint(total)\n{STALE_Q}"),
        "q_update",
    ),
}


def quoting_the_prompt(answer):
    draft = Draft()
    return draft.answer(WRITTEN, f"{draft.cells[draft.index(WRITTEN) - 1]['source']}\n\n{answer}")


def in_the_export_cell(answer):
    draft = Draft().blank(WRITTEN)
    draft.cells[-1]["source"] += f"\n# {answer}"
    return draft


ESSAYS = {
    "with-braces": (quoting_the_prompt, PROSE + r" See $\max_{{b}}$."),
    "in-the-export-cell": (in_the_export_cell, PROSE),
}
CASES = {name: make() for name, make in FULL_MARKS.items()}
CASES |= {name: make()[0] for name, make in (ATTENTION | WRONG_ANSWERS).items()}
CASES |= {name: make(answer) for name, (make, answer) in ESSAYS.items()}


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    return Kit.copy_to(tmp_path_factory.mktemp("as-in-a-kernel") / "course")


@pytest.fixture(scope="module")
def graded(kit):
    return kit.grade("hw1", write_class(kit.root.parent / "class", CASES))


@pytest.mark.parametrize("name", FULL_MARKS)
def test_what_is_right_in_a_kernel_has_full_marks(graded, name):
    assert (graded[name]["status"], lost(graded[name])) == ("graded", set()), said(graded[name])


@pytest.mark.parametrize("name", ATTENTION)
def test_what_may_fail_only_here_has_no_score(graded, name):
    _, question, cause = ATTENTION[name]()
    student = graded[name]
    assert (student["status"], lost(student)) == ("attention", {question}), said(student)
    assert student["questions"][question]["score"] is None and cause in said(student)


@pytest.mark.parametrize("name", WRONG_ANSWERS)
def test_a_wrong_answer_still_loses_its_marks(graded, name):
    student = graded[name]
    assert (student["status"], lost(student)) == ("graded", {WRONG_ANSWERS[name]()[1]}), said(student)


def test_leaving_out_a_slow_statement_brings_no_false_note(graded):
    assert graded["after-a-slow-statement"]["notes"] == []
    assert "NameError" not in said(graded["below-what-was-stopped"])


@pytest.mark.parametrize("name", ESSAYS)
def test_a_written_answer_reaches_its_marker(kit, graded, name):
    assert graded[name]["questions"][WRITTEN]["to_mark"]
    assert f"Answer: {ESSAYS[name][1]}\n" in kit.run("show", "hw1", name).stdout
