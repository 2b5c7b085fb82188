"""`tdkit upgrade`, from a small shipped course of two assignments to whatever a test makes of it."""

import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import zipfile
from contextlib import chdir

import pytest
from click.testing import CliRunner

from tdkit import __version__
from tdkit.cli import app
from tdkit.course.fingerprint import fingerprint
from tdkit.files import PACKAGE
from tdkit.scaffold.assignment import create_assignment
from tdkit.scaffold.course import create_course
from tdkit.scaffold.shipped import read_files
from tdkit.scaffold.units import part_of
from tests.support import ROOT, Kit

MISTAKES, HIDDEN = "autograder/one/mistakes.py", "autograder/one/test_hidden.py"
NOTEBOOK, OLD_PART = "assignments/one/one.ipynb", "autograder/one/catalogue/parts.py"


def write(kit, name, text):
    (kit.root / name).parent.mkdir(parents=True, exist_ok=True)
    (kit.root / name).write_text(text)


def read(kit, name):
    return (kit.root / name).read_text()


def add_import(kit, name, module):
    kit.edit(name, "from tdkit.authoring", f"import {module}\nfrom tdkit.authoring")


def contents(kit):
    files = (path for path in kit.root.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {str(path.relative_to(kit.root)): path.read_bytes() for path in files if path.suffix != ".part"}


def upgrade(kit, *args):
    with chdir(kit.root):
        done = CliRunner().invoke(app, ["upgrade", *args], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    shipped = Kit(tmp_path / "package/_course")
    write(shipped, "course.toml", "# Keep it private.\nseed = 1\n\n[assignments]\n")
    for name in ("autograder/__init__.py", "solutions/__init__.py", "autograder/shared.py", OLD_PART):
        write(shipped, name, "SIZE = 1\n")
    for name in ("one", "two"):
        create_assignment(shipped.course, name)
        add_import(shipped, f"autograder/{name}/test_hidden.py", "autograder.shared")
    add_import(shipped, MISTAKES, "autograder.one.catalogue.parts")
    monkeypatch.setattr("tdkit.course.model.PACKAGE", shipped.root.parent)
    return shipped


@pytest.fixture
def mine(shipped, tmp_path):
    """A course made by `init`. The next version then moves one's catalogue into a new shared package."""
    mine = Kit(create_course(tmp_path / "mine").root)
    write(shipped, "autograder/common/__init__.py", "SIZE = 1\n")
    shutil.rmtree(shipped.root / "autograder/one/catalogue")
    shipped.edit(MISTAKES, "autograder.one.catalogue.parts", "autograder.common")
    shipped.edit(MISTAKES, "already counts", "includes")
    add_import(shipped, "autograder/two/mistakes.py", "autograder.common")
    return mine


def test_an_unedited_course_becomes_the_shipped_one_and_a_second_run_changes_nothing(mine, shipped):
    write(mine, "autograder/one/catalogue/__pycache__/parts.pyc", "")
    settings = read(mine, "course.toml")
    said = upgrade(mine)
    for change in (f"replaced {MISTAKES}", f"deleted {OLD_PART}", "added autograder/common/__init__.py"):
        assert change in said
    assert read_files(mine.root) == read_files(shipped.root) | {"course.toml": settings.encode()}
    assert not (mine.root / OLD_PART).parent.exists()
    before = contents(mine)
    assert "Nothing to change" in upgrade(mine) and contents(mine) == before


def test_edits_are_merged_upgrade_after_upgrade(mine, shipped):
    mine.edit(MISTAKES, "Reverses the sign", "Wrong way")
    (mine.root / MISTAKES).write_text(read(mine, MISTAKES), newline="\r\n")
    (mine.root / "autograder/one/samples.toml").unlink()
    shipped.edit("autograder/one/samples.toml", "adds one", "adds 1")
    assert f"merged {MISTAKES}" in upgrade(mine)
    shipped.edit(MISTAKES, "includes", "takes in")
    upgrade(mine)
    assert read(mine, MISTAKES) == read(shipped, MISTAKES).replace("Reverses the sign", "Wrong way")
    assert not (mine.root / "autograder/one/samples.toml").exists()


def test_saving_a_notebook_in_another_layout_is_no_edit(mine, shipped):
    write(mine, NOTEBOOK, json.dumps(json.loads(read(mine, NOTEBOOK)), indent=2))
    shipped.edit(NOTEBOOK, "Fill in each stub", "Complete each stub")
    upgrade(mine)
    assert read(mine, NOTEBOOK) == read(shipped, NOTEBOOK)


@pytest.mark.parametrize(
    ("name", "old", "new", "reason"),
    [
        (MISTAKES, "already counts", "has", "conflict"),
        (OLD_PART, "1", "2", "conflict"),
        (HIDDEN, "import pytest", "import pytest, autograder.one.catalogue", "No module named"),
    ],
)
def test_an_edit_in_the_way_leaves_its_assignment_whole_until_asked(mine, shipped, name, old, new, reason):
    mine.edit(name, old, new)
    mine.edit("solutions/one.py", "Reference", "Our")
    edited, before = read(mine, name), fingerprint(mine.course.assignment("one"))
    for _ in range(2):
        said = upgrade(mine)
        assert "Left one" in said and reason in said
        assert any(line.startswith("    +") and new in line for line in said.splitlines())
    assert fingerprint(mine.course.assignment("one")) == before
    assert "autograder.common" in read(mine, "autograder/two/mistakes.py")

    said = upgrade(mine, "--take-shipped")
    (copy,) = mine.root.glob(f"{name}.*.orig")
    assert copy.read_text() == edited and copy.name in said
    assert read_files(mine.root).get(name) == read_files(shipped.root).get(name)
    assert ("Our" in read(mine, "solutions/one.py")) == (reason == "conflict")


def test_an_instructors_own_assignment_is_never_broken(mine):
    create_assignment(mine.course, "lab")
    add_import(mine, "autograder/lab/mistakes.py", "autograder.one.catalogue.parts")
    assert "Left one: lab would not work" in upgrade(mine, "--take-shipped")
    assert (mine.root / OLD_PART).exists()


def test_a_released_assignment_and_what_it_uses_stay_until_it_is_named(mine, shipped):
    mine.run("release", "one")
    mine.run("solution", "one", "-o", "ann.ipynb")
    mine.run("grade", "one", "ann.ipynb")
    shipped.edit("autograder/shared.py", "1", "2")
    before = read_files(mine.root)
    assert "Left one, two, autograder/shared.py" in upgrade(mine, "--take-shipped")
    assert read_files(mine.root) == before | {"autograder/common/__init__.py": b"SIZE = 1\n"}
    mine.run("export", "one", "-o", "marks.csv")

    assert "tdkit grade one" in upgrade(mine, "one")
    assert read_files(mine.root) == read_files(shipped.root) | {"course.toml": before["course.toml"]}


def test_once_work_is_in_a_question_may_be_corrected_but_not_asked_anew(mine, shipped):
    mine.run("solution", "one", "-o", "ann.ipynb")
    mine.run("grade", "one", "ann.ipynb")
    shipped.edit(NOTEBOOK, "Do not round.", "Give it exactly.")
    assert "Upgraded one" in upgrade(mine, "one")

    shipped.edit("autograder/one/questions.py", "integers(10, 50)", "integers(60, 90)")
    assert "one's mean_by_hand would be asked anew" in upgrade(mine, "one", "--take-shipped")
    assert mine.grade("one")["ann"]["score"] == 8
    shutil.rmtree(mine.root / "term")
    assert "Upgraded one" in upgrade(mine)


def test_a_file_that_an_instructors_released_assignment_imports_stays(mine, shipped):
    create_assignment(mine.course, "lab")
    add_import(mine, "autograder/lab/questions.py", "solutions.two")
    mine.run("release", "lab")
    shipped.edit("solutions/two.py", "Reference", "The")
    assert "`tdkit upgrade lab two`" in upgrade(mine)
    assert "Reference" in read(mine, "solutions/two.py")
    upgrade(mine, "lab", "two")
    assert "Reference" not in read(mine, "solutions/two.py")


def test_course_toml_gains_and_loses_questions_and_keeps_all_else(mine, shipped):
    create_assignment(shipped.course, "three")
    for name in (NOTEBOOK, "autograder/one/questions.py", "course.toml"):
        write(
            shipped,
            name,
            read(shipped, name).replace("newest_weight", "last_weight", 1 if name == "course.toml" else -1),
        )
    shipped.edit("course.toml", "mean_by_hand = 1", "mean_by_hand = 5")
    mine.edit("course.toml", "update_mean = 6", "update_mean = 9  # Hard")
    mine.edit("course.toml", "[assignments.one]\n", "[assignments.one]\ndue = 2027-02-01\n")
    write(mine, "course.toml", read(mine, "course.toml").partition("[assignments.two]")[0])
    shutil.rmtree(mine.root / "autograder/two")
    write(shipped, "autograder/two/extra.py", "")
    before = read(mine, "course.toml").splitlines()

    said = upgrade(mine)

    assert "added `last_weight = 1`" in said and "deleted `newest_weight = 1`" in said
    assert set(before) - set(read(mine, "course.toml").splitlines()) == set()
    assert {name: each.points for name, each in mine.course.assignments.items()} == {
        "one": {"update_mean": 9, "mean_by_hand": 1, "why_running": 2, "last_weight": 1},
        "three": shipped.course.assignment("three").points,
    }
    assert "Nothing to change" in upgrade(mine) and not (mine.root / "autograder/two").exists()
    mine.run("release", "three")


def test_a_new_assignment_leaves_the_terms_totals_and_short_names_as_they_were(mine, shipped):
    create_assignment(mine.course, "hw4-mine")
    for name in ("hw4-new", "hw5-new"):
        create_assignment(shipped.course, name)

    assert "Left hw4-new: hw4 is your hw4-mine" in upgrade(mine)

    weights = {name: each.settings.weight for name, each in mine.course.assignments.items()}
    assert weights == {"one": 1, "two": 1, "hw4-mine": 1, "hw5-new": 0}
    assert "added hw4-new" in upgrade(mine, "hw4-new") and "Nothing to change" in upgrade(mine)


POINTS = ["update_mean = 9", "mean_by_hand = 1", "newest_weight = 1", "why_running = 2"]


@pytest.mark.parametrize(
    "lines",
    [
        [
            "\ufeffseed = 1\r",
            "[assignments.one.points]\r",
            *(f"{line}\r" for line in POINTS[:-1]),
            POINTS[-1],
        ],
        ["seed = 1", f"assignments.one.points = {{{', '.join(POINTS)}}}"],
        ["seed = 1", f"assignments = {{one = {{points = {{{', '.join(POINTS)}}}}}}}"],
        ["seed = 1", "[assignments.one]", *(f"points.{line}" for line in POINTS)],
        ["seed = 1", "[assignments.one]", "title = 'x'", "[late]", "[assignments.one.points]", *POINTS],
    ],
)
def test_course_toml_may_be_written_in_any_style(mine, shipped, lines):
    for name in (NOTEBOOK, "autograder/one/questions.py", "course.toml"):
        write(shipped, name, read(shipped, name).replace("newest_weight", "last_weight"))
    create_assignment(shipped.course, "three")
    write(mine, "course.toml", "\n".join(lines))
    assert "Left" not in upgrade(mine)
    assert list(mine.course.assignments) == ["one", "three"] and mine.course.settings.made_with == __version__
    assert mine.course.assignment("one").points == {
        "update_mean": 9,
        "mean_by_hand": 1,
        "last_weight": 1,
        "why_running": 2,
    }


def killed_at(step, kit, *args):
    """Kills an upgrade just before that rename or deletion in the course. False if it has fewer."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return status != 0
    steps = itertools.count()

    def kill(event, details):
        is_a_step = event in ("os.rename", "os.remove", "os.rmdir") and str(kit.root) in str(details[0])
        if is_a_step and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    status = 1
    try:
        sys.addaudithook(kill)
        upgrade(kit, *args)
        status = 0
    finally:
        os._exit(status)


def test_a_run_killed_at_any_write_is_finished_by_the_next(mine, shipped, tmp_path):
    mine.edit(MISTAKES, "Reverses the sign", "Wrong way")
    mine.edit(OLD_PART, "1", "2")
    mine.edit("course.toml", __version__, "0.1.1")
    results = []
    for step in itertools.count():
        copy = Kit(shutil.copytree(mine.root, tmp_path / f"copy-{step}"))
        if not killed_at(step, copy, "--take-shipped"):
            break
        upgrade(copy, "--take-shipped")
        results.append(contents(copy))
    assert len(results) == 10 and results == [contents(copy)] * 10


def test_a_half_upgraded_course_is_not_released_and_edits_made_meanwhile_are_kept(mine):
    assert killed_at(2, mine)
    assert "Run `tdkit upgrade`" in mine.run("release", "one", ok=False).stderr
    mine.edit(OLD_PART, "1", "2")
    mine.edit(MISTAKES, "Reverses the sign", "Wrong way")
    said = upgrade(mine)
    (copy,) = mine.root.glob(f"{OLD_PART}.*.orig")
    assert copy.read_text() == "SIZE = 2\n" and copy.name in said
    assert "Wrong way" in read(mine, MISTAKES) and "includes" in read(mine, MISTAKES)


def test_a_course_from_a_newer_tdkit_or_without_its_originals_is_refused_clearly(mine):
    (mine.root / ".tdkit/shipped.zip").unlink()
    assert "shipped.zip is missing" in mine.run("upgrade", ok=False).stderr
    mine.edit("course.toml", f'"{__version__}"', '"0.100.0"\nnew_setting = 1')
    assert "needs tdkit 0.100.0 or later" in mine.run("status", ok=False).stderr


def test_the_course_that_0_1_0_shipped_becomes_todays(tmp_path):
    with zipfile.ZipFile(PACKAGE / "scaffold/course-0.1.0.zip") as archive:
        archive.extractall(tmp_path)
    kit = Kit(tmp_path)
    kit.run("release", "hw1")
    before = fingerprint(kit.course.assignment("hw1"))
    write(kit, ".gitignore", ".env\n")
    assert ".gitignore" in kit.run("upgrade").stdout
    assert fingerprint(kit.course.assignment("hw1")) == before
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    asked = ["git", "check-ignore", ".env", "roster.csv", "course.toml", "solutions/new.py"]
    assert subprocess.check_output(asked, cwd=tmp_path, text=True).split() == [".env", "roster.csv"]
    assert set(map(part_of, read_files(tmp_path))) >= set(map(part_of, read_files(ROOT)))
    assert "Left" not in kit.run("upgrade", *kit.course.assignments).stdout
    assert read_files(tmp_path) | {"course.toml": b""} == read_files(ROOT) | {"course.toml": b""}
    assert kit.course.settings.made_with == __version__
    kit.edit("course.toml", "made_with", "# made_with")
    kit.run("upgrade")
    assert read(kit, ".gitignore").count("!/course.toml") == 1
