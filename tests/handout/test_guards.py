"""`release` hands out nothing that leaks, that cannot run, or whose reference fails."""

import base64
import json

import pytest

from tdkit.cli.release import release
from tdkit.errors import UserError
from tests.engine.own import own_course, stub

REFERENCE = "def size(x):\n    return len(x)\n"
HIDDEN = "import pytest\ndef test_size(size):\n    assert size('ab') == 2\n"
OPENS = "def size(x):\n    return len(open(x).read())\n"
PASSES_A_PATH = (
    "def test_size(size, tmp_path):\n    (f := tmp_path / 'f').write_text('ab')\n    assert size(f) == 2\n"
)
IMPATIENT = (
    "seed = 1\nlimits = {question_seconds = 0.2, submission_seconds = 2}\n[assignments.own.points]\nsize = 1"
)


def released(tmp_path, cells=(), reference=REFERENCE, hidden=HIDDEN, files=()):
    kit = own_course(tmp_path, [stub("size"), *cells], reference, hidden, ["size"], files)
    return json.loads(release(kit.course.assignment("own")).read_bytes())


@pytest.mark.parametrize(
    ("course", "cause"),
    [
        (
            {"cells": ["### BEGIN HIDDEN TESTS\nassert 1\n### END HIDDEN TESTS"]},
            "cell 2 holds `### BEGIN HIDDEN",
        ),
        ({"cells": ["### BEGIN SOLUTION\nx = 1\n### END SOLUTION"]}, "BEGIN SOLUTION"),
        (
            {"cells": [("=== BEGIN MARK SCHEME ===\nTwo.\n=== END MARK SCHEME ===", "markdown")]},
            "MARK SCHEME",
        ),
        ({"cells": ["# HIDDEN\nsize([]) == 0"]}, "# HIDDEN"),
        ({"cells": ["log = open('log.csv')"]}, "Cell 2 would stop for every student. FileNotFoundError"),
        ({"cells": ["open('big')"], "files": {"assignments/own/big": bytes(11 << 20)}}, "The largest is big"),
        ({"reference": REFERENCE.replace("len(x)", "3")}, "the reference fails test_size"),
        (
            {"hidden": HIDDEN.replace("def", "@pytest.mark.criterion(weight=0)\ndef")},
            "weight must be above 0",
        ),
        ({"reference": OPENS, "hidden": PASSES_A_PATH}, "only the files that the handout carries"),
        (
            {"reference": "def size(x):\n    while x: pass\n", "files": {"course.toml": IMPATIENT}},
            "in test_size the reference does not finish",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_refuses_and_names_the_cause(tmp_path, course, cause):
    with pytest.raises(UserError, match=cause):
        released(tmp_path, **course)
    assert not list(tmp_path.glob("term/release/*/*"))


def test_a_linked_picture_is_carried_and_one_left_attached_is_dropped(tmp_path):
    cells = [("![The grid](figures/grid.png)", "markdown"), ("1 / 0", "code", "raises-exception")]
    files = {"assignments/own/figures/grid.png": b"grid"}
    kit = own_course(tmp_path, [stub("size"), *cells], REFERENCE, HIDDEN, ["size"], files)
    assignment = kit.course.assignment("own")
    notebook = json.loads(assignment.notebook.read_bytes())
    notebook["cells"][1]["attachments"] = {"answer.png": {"image/png": "c2VjcmV0"}}
    assignment.notebook.write_text(json.dumps(notebook))

    (text,) = (cell for cell in json.loads(release(assignment).read_bytes())["cells"] if cell["id"] == "c1")
    assert text["source"] == ["![The grid](attachment:figures-grid.png)"]
    assert text["attachments"] == {"figures-grid.png": {"image/png": base64.b64encode(b"grid").decode()}}
