"""The released file, alone in a folder, in a real kernel that cannot import tdkit."""

import codecs
import json
import shutil
import zipfile

import pytest

from tdkit.blueprint import load_blueprint
from tdkit.commands.release import release
from tdkit.course import load_course
from tdkit.handout import build_handout, fill_in, notebook_bytes, right_answers
from tests.handout.kernel import AS_COLAB, run, text
from tests.support import ROOT

ASSIGNMENTS = list(load_course(ROOT).assignments)

STALE_ROW = """
def q_update(Q, s, a, r, s_next, terminal, alpha, gamma):
    target = r + gamma * max(Q[s_next].values())
    Q[s][a] += alpha * (target - Q[s][a])
"""
MISSPELT = """
def td0_update(V, s, r, s_next, terminal, alpha, gamma):
    V[s] += alpha * (r + gamma * V[next_state] - V[s])
"""


@pytest.fixture
def desk(tmp_path):
    (tmp_path / "desk").mkdir()
    return tmp_path / "desk"


def checks(outputs):
    prefix = "tdkit-check-"
    return {name.removeprefix(prefix): text(out) for name, out in outputs.items() if name.startswith(prefix)}


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_solved_handout_passes_its_checks_and_its_export_earns_full_marks(released, desk, tmp_path, name):
    assignment = released.course.assignment(name)
    release(assignment)
    released.run("solution", name, "-o", desk / f"{name}.ipynb")
    solved = json.loads((desk / f"{name}.ipynb").read_bytes())
    for cell in solved["cells"]:
        cell["source"] = "".join(cell["source"])

    outputs = run(solved, desk)

    questions = load_blueprint(assignment).questions.values()
    automatic = [question.info for question in questions if question.info.kind != "written"]
    assert checks(outputs).keys() == {info.id for info in automatic}
    for info in automatic:
        assert "All test cases passed!" in checks(outputs)[info.id]
        assert ("hidden tests follow" if info.kind == "code" else "only the form") in checks(outputs)[info.id]
    for cell in solved["cells"]:
        if "picture" in cell["metadata"].get("tags", ()):
            assert text(outputs[cell["id"]], "image/png").startswith("iVBOR"), cell["id"]
    assert "lacks" not in text(outputs["tdkit-export"])

    (exported,) = desk.glob("*.zip")
    (tmp_path / "class" / "mara").mkdir(parents=True)
    shutil.copy(exported, tmp_path / "class" / "mara")
    mara = released.grade(name, tmp_path / "class")["mara"]
    assert (mara["status"], mara["score"]) == ("graded", sum(info.max_score for info in automatic))


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_untouched_handout_runs_calmly_to_the_end(released, desk, name):
    handout = build_handout(load_blueprint(released.course.assignment(name)))
    (desk / f"{name}.ipynb").write_bytes(notebook_bytes(handout))

    outputs = run(handout, desk)

    assert outputs["tdkit-setup"] == []
    assert all("not answered yet" in said and said.count("\n") == 1 for said in checks(outputs).values())
    assert not [out for cell in outputs.values() for out in cell if out.get("name") == "stderr"]


def test_on_colab_checks_run_and_the_last_cell_says_how_to_download(released, desk):
    blueprint = load_blueprint(released.course.assignment("hw1"))
    solved = fill_in(blueprint, build_handout(blueprint), right_answers(blueprint))

    outputs = run(solved, desk, before=AS_COLAB, after={"where": "grader.interpreter.name"})

    assert text(outputs["where"]) == "'COLAB'"
    assert all("All test cases passed!" in said for said in checks(outputs).values())
    assert "File > Download" in text(outputs["tdkit-export"])
    assert not list(desk.glob("*.zip"))


class TestAStudentWithMistakesAndAnUntidyFolder:
    OWN_FILES = {"drawing.py": b"mine = 1\n", "tests/q_update.py": b"mine = 2\n", "older.ipynb": b"{broken"}

    @pytest.fixture(scope="class")
    def desk(self, tmp_path_factory):
        desk = tmp_path_factory.mktemp("untidy") / "my desk"
        (desk / "tests").mkdir(parents=True)
        for name, data in self.OWN_FILES.items():
            (desk / name).write_bytes(data)
        return desk

    @pytest.fixture(scope="class")
    def outputs(self, released, desk):
        blueprint = load_blueprint(released.course.assignment("hw1"))
        answers = right_answers(blueprint) | {
            "q_update": STALE_ROW,
            "td0_update": MISSPELT,
            "td0_by_hand": "td0_by_hand = 2,15",
            "mc_by_hand": "mc_by_hand = 123456  # r\N{LATIN SMALL LETTER E WITH ACUTE}ponse \N{ROCKET}",
        }
        handout = build_handout(blueprint)
        notebook = fill_in(blueprint, handout, answers)
        # What is on disk was saved by an editor that adds a byte-order mark, before q_update was written.
        saved = fill_in(blueprint, handout, {name: answers[name] for name in answers if name != "q_update"})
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

    def test_ran_where_the_default_encoding_is_not_utf8(self, outputs):
        assert "utf" not in text(outputs["encoding"]).lower()

    def test_a_known_mistake_gets_its_hint(self, outputs, released):
        catalogue = load_blueprint(released.course.assignment("hw1")).catalogues["q_update"]
        (mistake,) = [mistake for mistake in catalogue.mistakes if mistake.id == "stale-terminal-row"]
        said = text(outputs["tdkit-check-q_update"], "text/markdown")
        assert "4.925" in said and mistake.title in said

    def test_an_error_is_told_once_with_its_line_and_no_hint(self, outputs):
        said = checks(outputs)["td0_update"]
        assert said.count("NameError") == 1 and "line 3: V[s] += alpha" in said
        assert len(said.splitlines()) <= 5 and "Hint" not in said

    def test_a_number_is_checked_only_for_its_form(self, outputs):
        assert "should be one number" in checks(outputs)["td0_by_hand"]
        assert "All test cases passed!" in checks(outputs)["mc_by_hand"]

    def test_results_are_otters_after_set_up_runs_again(self, outputs):
        assert text(outputs["flags"]) == "[False, True]"
        assert "Run the cell that defines sarsa_update" in text(outputs["undefined"])

    def test_export_packs_the_open_notebook_and_says_what_is_unsaved(self, outputs, desk):
        (exported,) = desk.glob("*.zip")
        assert zipfile.ZipFile(exported).namelist() == ["hw1 (2).ipynb", "__zip_filename__"]
        assert "lacks the q_update that you last ran" in text(outputs["tdkit-export"])

    def test_own_files_are_left_alone(self, outputs, desk):
        assert {name: (desk / name).read_bytes() for name in self.OWN_FILES} == self.OWN_FILES
