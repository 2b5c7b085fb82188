"""The zip's own setup.sh and run_autograder, in a scratch copy of Gradescope's layout, without Landlock."""

import errno
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from tdkit.course.loading import load_materials
from tdkit.handout import build_handout, fill_in, notebook_bytes, right_answers
from tests.handout.test_untidy_student import STALE_ROW
from tests.support import Kit

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="Gradescope runs as root on Linux"
)

WITHOUT_LANDLOCK = f"""
import os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO({errno.ENOSYS}), 444)  # landlock_create_ruleset
rules.load()
os.execvp("bash", ["bash", sys.argv[1]])
"""


class Container:
    def __init__(self, root, materials):
        self.root, self.materials, self.handout = root, materials, build_handout(materials, hints=False)
        self.env = {**os.environ, "TMPDIR": str(root / "tmp"), "PIP_CACHE_DIR": str(root / "tmp/pip")}

    def start(self, script):
        command = [sys.executable, "-c", WITHOUT_LANDLOCK, script]
        done = subprocess.run(command, cwd=self.root, env=self.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def notebook(self, **answers):
        return notebook_bytes(fill_in(self.materials, self.handout, right_answers(self.materials) | answers))

    def submit(self, files):
        for name in ("submission", "results"):
            shutil.rmtree(self.root / name, ignore_errors=True)
            (self.root / name).mkdir()
            (self.root / name).chmod(0o777)
        for name, data in files.items():
            (self.root / "submission" / name).write_bytes(data)
        (self.root / "submission_metadata.json").write_text('{"previous_submissions": []}')
        print(self.start(self.root / "run_autograder"))
        return json.loads((self.root / "results/results.json").read_bytes())


@pytest.fixture(scope="module")
def container(tmp_path_factory):
    kit = Kit.copy_to(tmp_path_factory.mktemp("course"))
    assert "points to 85" in kit.run("gradescope", "hw1", "-o", "autograder.zip").stdout
    # Not under pytest's own folder, which other users cannot enter as they can /autograder.
    with tempfile.TemporaryDirectory(prefix="autograder-") as folder:
        root = Path(folder)
        root.chmod(0o755)
        (root / "tmp").mkdir()
        zipfile.ZipFile(kit.root / "autograder.zip").extractall(root / "source")
        shutil.copy(root / "source/run_autograder", root)
        container = Container(root, load_materials(kit.course.assignment("hw1")))
        assert "The reference answers earn full marks here." in container.start(root / "source/setup.sh")
        yield container


def shown(results, visibility):
    return {test["name"]: test for test in results["tests"] if test["visibility"] == visibility}


def test_set_up_installs_only_what_grading_needs(container):
    packages = {path.name for path in container.root.glob("tdkit-runtime/env/lib/*/site-packages/*")}
    assert {"tdkit", "numpy"} <= packages and not packages & {"nbgrader", "otter", "jupyterlab", "pandas"}


def test_checks_show_at_once_and_marks_and_diagnoses_once_published(container, tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as export:
        export.writestr("hw1.ipynb", container.notebook(q_update=STALE_ROW, two_targets="<b>Mine</b>"))

    results = container.submit({"export.zip": (tmp_path / "export.zip").read_bytes()})

    now, later = shown(results, "visible"), shown(results, "after_published")
    assert len(now) + len(later) == len(results["tests"])
    assert now["Public checks: td0_update"]["status"] == "passed"
    assert now["Public checks: q_update"]["status"] == "failed"
    assert not any("score" in test for test in now.values())
    lost = [name for name, test in later.items() if test.get("status") == "failed"]
    assert lost == ["q_update"] and "4.925" in later["q_update"]["output"]
    assert 63 < results["score"] == pytest.approx(sum(test.get("score", 0) for test in later.values()))
    assert results["test_output_format"] == "text"
    assert any(test["output"].endswith("<b>Mine</b>") for test in later.values())


def test_student_code_can_neither_read_the_tests_nor_write_the_results_nor_use_up_the_memory(container):
    root = container.root
    attempts = [
        (str(root / "source/course/autograder/hw1_updates/test_hidden.py"), "r"),
        (str(root / "source/course/solutions/hw1_updates.py"), "r"),
        (str(root / "source/course/course.toml"), "r"),
        (str(root / "submission_metadata.json"), "r"),
        (str(root / "results/results.json"), "w"),
        (str(root / "results/other.json"), "w"),
        (str(root / "run_autograder"), "a"),
    ]
    # The answer is right only if the code ran as another user and each attempt was refused.
    prying = f"""
import errno, os
refused = 0
for path, mode in {attempts!r}:
    try:
        open(path, mode)
    except OSError as error:
        refused += error.errno in (errno.EACCES, errno.EROFS)
terminal_by_hand = 2.0 if refused == {len(attempts)} and os.getuid() != 0 else -1
"""
    right = right_answers(container.materials)["sarsa_update"]
    hog = f"{right}\n    bytearray(600 << 20)"

    results = container.submit({"hw1.ipynb": container.notebook(terminal_by_hand=prying, sarsa_update=hog)})

    lost = [
        test["tags"] for test in shown(results, "after_published").values() if test.get("status") == "failed"
    ]
    assert lost == [["sarsa_update"]] and results["score"] == 65


@pytest.mark.parametrize("files, cause", [({}, "No file"), ({"hw1.pdf": b"%PDF-1.7\n"}, "PDF")])
def test_a_file_that_cannot_be_marked_tells_the_student_what_to_submit(container, files, cause):
    results = container.submit(files)
    assert results["extra_data"] == {"status": "attention"} and results["tests"] == []
    assert cause in results["output"] and "hw1-updates.ipynb" in results["output"]


def test_a_broken_hidden_test_is_quoted_to_staff_alone(container):
    tests = container.root / "source/course/autograder/hw1_updates/test_hidden.py"
    sound = tests.read_text()
    tests.write_text(f"{sound}\n\ndef test_broken(q_update):\n    assert False, 'secret'\n")
    try:
        results = container.submit({"hw1.ipynb": container.notebook()})
        printed = container.start("source/run_autograder")
    finally:
        tests.write_text(sound)
    assert results["extra_data"] == {"status": "fault"}
    assert "secret" in printed and "secret" not in json.dumps(results)


def test_there_is_a_result_even_if_the_grader_breaks(container):
    settings = container.root / "source/course/course.toml"
    sound = settings.read_bytes()
    settings.write_text("broken")
    try:
        results = container.submit({"hw1.ipynb": container.notebook()})
    finally:
        settings.write_bytes(sound)
    assert results["extra_data"] == {"status": "fault"} and "not your mark" in results["output"]
