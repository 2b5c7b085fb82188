"""A bad course.toml, assignment name or path gets one clear line."""

import subprocess
import sys

import pytest

from tdkit.course import load_course
from tdkit.errors import UserError
from tests.engine.drafts import Draft, handouts, lost, write_class


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("seed = ", "seed == ", "line 4"),
        ("seed = ", "sede = ", "unknown setting `sede`"),
        ("memory_mb = 1024", 'memory_mb = "lots"', "limits.memory_mb"),
        ("cell_seconds = 5", "cell_seconds = 0", "limits.cell_seconds"),
        ("q_update = 22", "q_update = -1", "points.q_update"),
        ("q_update = 22", "q_update = true", "points.q_update"),
        ("q_update = 22", '"q update" = 1', "not a Python name"),
        ('timezone = "UTC"', 'timezone = "Mars"', "timezone"),
        ("# due = 2027-02-01T23:59:00", 'due = "02/01/2027"', "hw1-updates.due"),
        ("[assignments.hw2-convergence]", '[assignments."../up"]', "a name starts with"),
    ],
)
def test_a_fault_in_course_toml_is_named(kit, old, new, cause):
    kit.edit("course.toml", old, new)
    with pytest.raises(UserError, match=cause):
        load_course(kit.root)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["grade", "hw9"], "hw1-updates"),
        (["grade", "hw"], "could be any"),
        (["grade", "hw1", "nowhere.zip"], "nowhere.zip"),
    ],
)
def test_a_bad_argument_is_one_line(kit, arguments, cause):
    (line,) = kit.run(*arguments, ok=False).stderr.splitlines()
    assert cause in line


def test_course_toml_as_windows_saves_it(kit):
    path = kit.root / "course.toml"
    clean = kit.course.settings
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert kit.course.settings == clean


@pytest.mark.parametrize(
    ("due", "moment"),
    [
        ("2027-02-01", "2027-02-01T23:59:59+01:00"),
        ("2027-07-01T09:00:00", "2027-07-01T09:00:00+02:00"),
        ('"2027-02-01 09:00Z"', "2027-02-01T09:00:00+00:00"),
    ],
)
def test_a_due_date_is_read_in_the_courses_zone(kit, due, moment):
    kit.edit("course.toml", '"UTC"', '"Europe/Paris"')
    kit.edit("course.toml", "# due = 2027-02-01T23:59:00", f"due = {due}")
    assert kit.course.assignment("hw1").due.isoformat() == moment


def test_a_question_can_be_switched_off(kit, tmp_path):
    kit.edit("course.toml", "sarsa_update = 20", "sarsa_update = false")
    draft = Draft(handouts("hw1", kit.root)[1])
    assert "def sarsa_update" not in draft.text()
    (student,) = kit.grade("hw1", write_class(tmp_path / "class", {"ada": draft})).values()
    assert (student["max_score"], lost(student)) == (80, set())


@pytest.mark.parametrize("folder", ["term", "elsewhere"])
def test_pytest_never_collects_student_data(kit, folder):
    kit.edit("course.toml", 'data = "term"', f'data = "{folder}"')
    planted = kit.root / folder / "submitted/mallory/conftest.py"
    planted.parent.mkdir(parents=True)
    planted.write_text("raise SystemExit('a student ran')")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", ".", "--co", "-q"], cwd=kit.root, capture_output=True, text=True
    )
    assert done.returncode == 0 and "test_hidden.py" in done.stdout, done.stdout + done.stderr
