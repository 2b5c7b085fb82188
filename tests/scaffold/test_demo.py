"""`tdkit demo`, from packages installed outside the checkout, and the made-up class behind it."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from uv import find_uv_bin

from tdkit.cli.demo import demo
from tdkit.course.loading import load_materials
from tdkit.errors import UserError
from tdkit.scaffold.sample_class import write_class
from tests.support import ROOT, Kit


def run(*command, cwd):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The work tree as it is now, committed to a repository of its own."""
    root = Kit.copy_to(tmp_path_factory.mktemp("repository")).root
    shutil.copytree(ROOT / "src", root / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, root)
    run("git", "init", "-q", cwd=root)
    run("git", "add", ".", cwd=root)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    run("git", *identity, "commit", "-qm", "Course", cwd=root)
    return root


def install(requirement, folder):
    """tdkit alone, in a new environment that borrows this one's dependencies."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    run(find_uv_bin(), "pip", "install", "--no-deps", "-p", folder / "bin/python", requirement, cwd=folder)
    where = "from tdkit.course import bundled_course; print(bundled_course())"
    assert Path(run(folder / "bin/python", "-c", where, cwd=folder).strip()).is_relative_to(folder.resolve())
    return folder / "bin/tdkit"


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_demo_runs_outside_the_checkout(repository, tmp_path, origin):
    requirement = f"git+{repository.as_uri()}"
    if origin == "wheel":
        run(find_uv_bin(), "build", "--wheel", "-p", sys.executable, "-o", tmp_path / "dist", cwd=repository)
        (requirement,) = (tmp_path / "dist").glob("*.whl")
    tdkit = install(requirement, tmp_path / "env")
    desk = tmp_path / "desk"
    folder = desk / "tdkit-demo"
    folder.mkdir(parents=True)
    if origin == "git":
        # As an earlier run would have left it.
        for name in (".made-by-tdkit-demo", "course.toml", "old.html"):
            (folder / name).touch()

    said = run(tdkit, "demo", cwd=desk)

    assert "Ideas to reteach" in said and "is cut off" in said and "is a PDF" in said
    named = [word for word in said.split() if word.endswith(".html")]
    assert named[-1] == "tdkit-demo/term/reports/index.html" and all(
        (desk / page).is_file() for page in named
    )
    assert len(list(folder.glob("term/feedback/*/hw1-updates/hw1-updates.html"))) >= 30
    assert len(list(folder.glob("term/release/*/*.ipynb"))) == 4
    assert not (folder / "old.html").exists()
    [group] = json.loads(run(tdkit, "similar", "hw1", "--json", cwd=folder))["groups"]
    assert len(group["students"]) == 2
    assert any("data:image/png" in page.read_text() for page in folder.glob("term/feedback/*/hw4*/*.html"))
    run(tdkit, "gradescope", "hw1", "-o", desk / "autograder.zip", cwd=folder)
    carried = zipfile.ZipFile(desk / "autograder.zip").namelist()
    assert {"setup.sh", "tdkit/gradescope/__main__.py", "course/course.toml"} <= set(carried)
    assert not [name for name in carried if "_course" in name or "/term/" in name or ".zip" in name]


@pytest.mark.parametrize("kind", ["folder", "hidden file", "link"])
def test_a_folder_that_is_not_the_demos_is_left_alone(tmp_path, kind):
    folder = tmp_path / "tdkit-demo"
    real = tmp_path / "real" if kind == "link" else folder
    real.mkdir()
    own = real / {"folder": "thesis.tex", "hidden file": ".notes", "link": ".made-by-tdkit-demo"}[kind]
    own.write_text("mine")
    if kind == "link":
        folder.symlink_to(real)
    with pytest.raises(UserError, match="left alone"):
        demo(folder)
    assert list(real.iterdir()) == [own]


def test_the_made_up_class_is_distinct_repeatable_and_graded_as_it_was_made(kit, tmp_path):
    materials = load_materials(kit.course.assignment("hw1"))
    students = write_class(materials, tmp_path / "class", 24, seed=5)
    again = write_class(materials, tmp_path / "again", 24, seed=5)
    files = [student.path.read_bytes() for student in students]
    assert files == [student.path.read_bytes() for student in again] and len(set(files)) == 24

    marks = kit.grade("hw1", tmp_path / "class")

    for student in students:
        result = marks[student.id]
        assert result["status"] == "graded", result["notes"]
        automatic = {name: mark for name, mark in result["questions"].items() if name != "two_targets"}
        lost = {name for name, mark in automatic.items() if mark["score"] < mark["max_score"]}
        assert lost == student.wrong, student.id
