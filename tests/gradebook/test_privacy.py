"""What stays private: the course, what it writes, and the right answers until the last deadline."""

import stat
import subprocess
import sysconfig
import venv

from tdkit.course.loading import load_materials
from tests.gradebook.desk import NAME, real_notebook, small_kit
from tests.support import Kit


def test_a_course_and_what_it_writes_are_its_owners_and_stay_out_of_git(tmp_path):
    Kit(tmp_path).run("init", "course", umask=0o022)
    kit = Kit(tmp_path / "course")
    (kit.root / "downloads").mkdir()
    (kit.root / "roster.csv").write_text("id\nana\n")
    kit.run("solution", "hw1", "-o", "downloads/ana.ipynb", umask=0o022)
    kit.run("gradescope", "hw1", "-o", "autograder.zip", umask=0o022)
    kit.grade("hw1", "downloads")
    kit.run("export", "hw1", "-o", "marks.csv", umask=0o022)
    for name in (".", "downloads/ana.ipynb", "autograder.zip", "marks.csv"):
        assert not (kit.root / name).stat().st_mode & 0o077, name
    subprocess.run("git init -q && git add .", shell=True, cwd=kit.root, check=True)
    staged = subprocess.check_output(["git", "ls-files"], cwd=kit.root, text=True).split()
    assert {name.partition("/")[0] for name in staged} == {
        *(".gitignore", ".tdkit", "README.md", "course.toml", "pytest.ini"),
        *("assignments", "autograder", "solutions"),
    }


def test_an_open_course_is_closed_when_it_is_used(desk):
    desk.root.chmod(0o755)
    desk.run("release", "hw1")
    assert stat.S_IMODE(desk.root.stat().st_mode) == 0o700


def test_a_venv_inside_the_closed_course_still_serves_students_imports(tmp_path):
    kit = small_kit(tmp_path / "course")
    venv.create(kit.root / ".venv", symlinks=True)
    [packages] = kit.root.glob(".venv/lib/*/site-packages")
    (packages / "ours.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})")
    (packages / "stepping.py").write_text("def step(mean, x, n):\n    return mean + (x - mean) / n")
    answer = "def update_mean(mean, x, n):\n    from stepping import step\n    return step(mean, x, n)"
    (kit.root / "ana.ipynb").write_bytes(real_notebook(kit, update_mean=answer))
    command = [kit.root / ".venv/bin/python", "-P", "-m", "tdkit", "grade", "hw1", "ana.ipynb"]
    subprocess.run(command, cwd=kit.root, check=True)
    assert stat.S_IMODE(kit.root.stat().st_mode) == 0o700
    assert kit.grade("hw1")["ana"]["questions"]["update_mean"]["score"] == 6


def test_right_answers_wait_for_the_last_deadline(tmp_path):
    kit = small_kit(tmp_path / "course")
    kit.edit("course.toml", f"[assignments.{NAME}]\n", f"[assignments.{NAME}]\ndue = 2020-01-01\n")
    right = load_materials(kit.course.assignment(NAME)).questions["newest_weight"].answer.value
    wrong = min({"a", "b"} - {right})
    (kit.root / "ana.ipynb").write_bytes(
        real_notebook(kit, mean_by_hand="mean_by_hand = -1", newest_weight=f"newest_weight = '{wrong}'")
    )
    (kit.root / "ben.ipynb").write_bytes(real_notebook(kit))
    kit.grade("hw1", "ana.ipynb", "ben.ipynb")

    def shows_answers(*options):
        said = kit.run("feedback", "hw1", *options).stdout
        ana, ben = ((kit.root / f"term/feedback/{s}/{NAME}/{NAME}.html").read_text() for s in ("ana", "ben"))
        signs = {"it should" in ana, "the answer is" in ana, "--show-answers" not in said}
        [shown] = signs | {f"&#39;{right}&#39;" in ben}
        return shown

    assert shows_answers()
    kit.run("extend", "hw1", "ben", "2999-01-01")
    assert not shows_answers() and shows_answers("--show-answers")
    kit.run("override", "hw1", "ben", "--excuse", "--reason", "Ill that week")
    assert shows_answers()
