"""`tdkit init`."""

import subprocess
import sys

import pytest

from tdkit.course import load_course
from tdkit.errors import UserError
from tdkit.scaffold.course import create_course
from tests.support import ROOT, Kit


def test_a_new_course_works_and_keeps_student_data_out_of_git_and_pytest(tmp_path):
    Kit(tmp_path).run("init", "my course")
    kit = Kit(tmp_path / "my course")
    kit.run("release", "hw1")
    (kit.root / "term/conftest.py").write_text("raise SystemExit('ran student code')")

    subprocess.run(["git", "init", "-q"], cwd=kit.root, check=True)
    seen = subprocess.check_output(["git", "status", "--porcelain"], cwd=kit.root, text=True)
    assert "course.toml" in seen and "term" not in seen
    collected = subprocess.check_output(
        [sys.executable, "-m", "pytest", "-q", "--co", "."], cwd=kit.root, text=True
    )
    assert all(assignment.module in collected for assignment in kit.course.assignments.values())


def test_each_course_has_a_seed_of_its_own_that_toml_can_hold(tmp_path):
    seeds = {create_course(tmp_path / name).settings.seed for name in "abc"}
    assert len(seeds - {load_course(ROOT).settings.seed}) == 3 and max(seeds) < 2**63


def test_a_fresh_repository_keeps_its_readme_and_its_ignored_files(tmp_path):
    (tmp_path / "README.md").write_text("Mine")
    (tmp_path / ".gitignore").write_text("*.log")
    create_course(tmp_path)
    assert (tmp_path / "README.md").read_text() == "Mine"
    assert {"*.log", "term/"} <= set((tmp_path / ".gitignore").read_text().splitlines())


def test_git_goes_on_taking_new_files_in_the_folders_that_it_has(tmp_path):
    (tmp_path / "lectures [2027]").mkdir()
    (tmp_path / "lectures [2027]/one.tex").touch()
    subprocess.run("git init -q && git add .", shell=True, cwd=tmp_path, check=True)
    create_course(tmp_path)
    asked = ["git", "check-ignore", "lectures [2027]/two.tex", "downloads/ann.ipynb"]
    assert subprocess.check_output(asked, cwd=tmp_path, text=True) == "downloads/ann.ipynb\n"


@pytest.mark.parametrize("name", ["course.toml", "solutions/hw1_updates.py"])
def test_nothing_is_overwritten(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(UserError, match="already exists"):
        create_course(tmp_path)
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]
