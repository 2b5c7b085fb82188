"""One run of hw1 by a student with mistakes, a folder of other files and an ASCII locale."""

import codecs
import zipfile

import pytest

from tdkit.course.materials import load_materials
from tdkit.handout import build_handout, fill_in, notebook_bytes, right_answers
from tests.handout.kernel import checks, run, text

STALE_ROW = """
def q_update(Q, s, a, r, s_next, terminal, alpha, gamma):
    target = r + gamma * max(Q[s_next].values())
    Q[s][a] += alpha * (target - Q[s][a])
"""
MISSPELT = """\
def td0_update(V, s, r, s_next, terminal, alpha, gamma):
    V[s] += alpha * (r + gamma * V[next_state] - V[s])
"""
OWN_FILES = {"drawing.py": b"mine = 1\n", "tests/q_update.py": b"mine = 2\n", "older.ipynb": b"{broken"}


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    desk = tmp_path_factory.mktemp("untidy") / "my desk"
    (desk / "tests").mkdir(parents=True)
    for name, data in OWN_FILES.items():
        (desk / name).write_bytes(data)
    return desk


@pytest.fixture(scope="module")
def outputs(released, desk):
    materials = load_materials(released.course.assignment("hw1"))
    answers = right_answers(materials) | {
        "q_update": STALE_ROW,
        "td0_update": MISSPELT,
        "td0_by_hand": "td0_by_hand = 2,15",
        "mc_by_hand": "mc_by_hand = 123456  # r\N{LATIN SMALL LETTER E WITH ACUTE}ponse \N{ROCKET}",
    }
    handout = build_handout(materials)
    notebook = fill_in(materials, handout, answers)
    # What is on disk was saved by an editor that adds a byte-order mark, before q_update was written.
    saved = fill_in(materials, handout, {name: answers[name] for name in answers if name != "q_update"})
    (desk / "hw1 (2).ipynb").write_bytes(codecs.BOM_UTF8 + notebook_bytes(saved))
    (desk / "hw1 backup.ipynb").write_bytes(notebook_bytes(handout))
    return run(
        notebook,
        desk,
        before=f"__vsc_ipynb_file__ = {str(desk / 'hw1 (2).ipynb')!r}",
        after={
            "again": handout["cells"][0]["source"],
            "flags": "[grader.check(name).passed_all for name in ('q_update', 'sarsa_update')]",
            "undefined": "del sarsa_update\ngrader.check('sarsa_update')",
            "encoding": "import locale; locale.getpreferredencoding()",
        },
        env={"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"},
    )


def test_ran_where_the_default_encoding_is_not_utf8(outputs):
    assert "utf" not in text(outputs["encoding"]).lower()


def test_a_known_mistake_gets_its_hint(outputs, released):
    catalogue = load_materials(released.course.assignment("hw1")).catalogues["q_update"]
    (mistake,) = [mistake for mistake in catalogue.mistakes if mistake.id == "stale-terminal-row"]
    said = text(outputs["tdkit-check-q_update"], "text/markdown")
    assert "4.925" in said and mistake.title in said


def test_an_error_is_told_once_with_its_line_and_no_hint(outputs):
    said = checks(outputs)["td0_update"]
    assert said.count("NameError") == 1 and "line 2: V[s] += alpha" in said
    assert len(said.splitlines()) <= 5 and "Hint" not in said


def test_a_number_is_checked_only_for_its_form(outputs):
    assert "should be one number" in checks(outputs)["td0_by_hand"]
    assert "All test cases passed!" in checks(outputs)["mc_by_hand"]


def test_results_are_otters_after_set_up_runs_again(outputs):
    assert text(outputs["flags"]) == "[False, True]"
    assert "Run the cell that defines sarsa_update" in text(outputs["undefined"])


def test_export_packs_the_open_notebook_and_says_what_is_unsaved(outputs, desk):
    (exported,) = desk.glob("*.zip")
    assert zipfile.ZipFile(exported).namelist() == ["hw1 (2).ipynb", "__zip_filename__"]
    assert "lacks the q_update that you last ran" in text(outputs["tdkit-export"])


def test_own_files_are_left_alone(outputs, desk):
    assert {name: (desk / name).read_bytes() for name in OWN_FILES} == OWN_FILES
