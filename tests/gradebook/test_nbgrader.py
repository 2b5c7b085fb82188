"""Living beside stock nbgrader."""

import csv
import getpass
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import nbformat
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from nbgrader.api import Gradebook

from tdkit.roster.student import Student
from tests.gradebook.desk import NAME, Desk, real_notebook, small_kit, work

SCRIPTS = os.path.dirname(sys.executable)


@pytest.fixture(autouse=True)
def alembic_on_path(monkeypatch):
    monkeypatch.setenv("PATH", SCRIPTS + os.pathsep + os.environ["PATH"])


def stock(folder):
    return Gradebook(f"sqlite:///{folder}/gradebook.db")


def schema(folder):
    with closing(sqlite3.connect(folder / "gradebook.db")) as db:
        tables = db.execute("SELECT name, sql FROM sqlite_master WHERE name NOT LIKE '%tdkit%'")
        found = {name: sorted((sql or "").replace(",", " ").split()) for name, sql in tables}
        return found, db.execute("SELECT * FROM alembic_version").fetchall()


def test_our_schema_is_nbgraders_own(desk, tmp_path):
    desk.grade(desk.folder(ana=work()))
    stock(tmp_path).close()
    assert schema(desk.term) == schema(tmp_path)


def test_everyday_commands_import_nothing_heavy(desk):
    desk.grade(desk.folder(ana=work()))
    for command in (["status"], ["show", "hw1", "ana"], ["grade", "hw1", "subs"]):
        imports = desk.kit.run(*command, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        names = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
        assert "tdkit.gradebook" in names
        assert not names & {"nbgrader", "sqlalchemy", "numpy", "otter"}


QUESTIONS = st.sampled_from(["update_mean", "why_running"])
STEPS = st.one_of(
    st.tuples(
        st.just("hand in"), st.sampled_from([work(1), work(5), work(5, "Other."), work(2, ""), "cut off"])
    ),
    st.tuples(st.just("mark"), QUESTIONS),
    st.tuples(st.just("override"), st.tuples(QUESTIONS, st.sampled_from(["0.25", "--excuse", "--undo"]))),
    st.tuples(st.just("override"), st.sampled_from([("--zero",), ("--undo",)])),
    st.tuples(st.just("extend"), st.sampled_from([("+1d",), ("--undo",)])),
)


@settings(
    max_examples=25, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(st.lists(STEPS, min_size=4, max_size=8))
def test_nbgrader_finds_our_totals_after_any_history(tmp_path_factory, steps):
    desk = Desk(tmp_path_factory.mktemp("history") / "course")
    desk.set("due = 2027-02-01T12:00:00\nlate = { percent_per_day = 10 }")
    for minute, (step, detail) in enumerate([("hand in", work(3)), *steps]):
        if step == "hand in":
            desk.collect("ana", detail, f"2027-02-03 10:{minute:02}:00.000000")
        elif step == "mark":
            desk.mark("ana", 1.5, question=detail)
        else:
            desk.run(step, "hw1", "ana", *detail, "--reason", "Test", ok=None)
        if step in ("hand in", "mark"):
            desk.grade()
        ours = desk.standing("ana")
        with stock(desk.term) as book:
            theirs = book.find_submission(NAME, "ana")
            assert max(0, theirs.score - theirs.late_submission_penalty) == (ours.score or 0)
            assert theirs.needs_manual_grade == any(
                m.score is None and not m.excused for m in ours.marks.values()
            )
            assert -(-theirs.total_seconds_late // 86_400) == round(ours.late_penalty * 10 / ours.max_score)


def test_an_assignment_of_nbgraders_own_is_never_taken_over(desk):
    desk.term.mkdir()
    with stock(desk.term) as book:
        book.add_assignment(NAME)
        book.add_notebook("problem1", NAME)
    assert "already has its own" in desk.run("grade", "hw1", desk.folder(ana=work()), ok=False)
    assert desk.sql("SELECT name FROM notebook") == [("problem1",)]


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")
def test_a_round_through_the_exchange_in_an_existing_course(tmp_path):
    round_ = Round(tmp_path)
    kit, course = round_.kit, round_.course
    kit.run("release", "hw1")
    round_.nbgrader("release_assignment", NAME)
    round_.nbgrader("fetch_assignment", NAME, cwd=round_.home)
    trace = tmp_path / "student-code-ran"
    code = f"def update_mean(mean, x, n):\n    return mean + (x - mean) / n\nopen('{trace}', 'w')"
    (round_.home / NAME / f"{NAME}.ipynb").write_bytes(real_notebook(kit, update_mean=code))
    round_.nbgrader("submit", NAME, cwd=round_.home)
    round_.nbgrader("collect", NAME)
    assert kit.grade("hw1")["zoe"]["status"] == "missing"

    kit.run("feedback", "hw1")
    round_.nbgrader("release_feedback", NAME)
    round_.nbgrader("fetch_feedback", NAME, cwd=round_.home)
    [fetched] = round_.home.glob(f"{NAME}/feedback/*/{NAME}.html")
    assert fetched.read_bytes() == (course / "feedback" / round_.me / NAME / fetched.name).read_bytes()

    # What was there is undisturbed, and the course's own hook still runs for its own assignment.
    assert (course / "nbgrader_config.py").read_text().startswith(round_.config)
    assert [path.stat().st_mode & 0o777 for path in (course, course / "attempts")] == [0o755, 0o700]
    assert "their hook" in round_.nbgrader("autograde", "ps1", ok=False)

    # Stock commands run by habit are refused, and get nowhere even if the refusal is deleted.
    assert f"tdkit grade {NAME}" in round_.nbgrader("autograde", NAME, "--force", ok=False)
    kit.grade("hw1")
    (course / "nbgrader_config.py").unlink()
    assert "use-tdkit-feedback-instead" in round_.nbgrader("generate_feedback", NAME, "--force", ok=False)
    # With no cell metadata to stumble on, autograde gets as far as starting a kernel.
    bare = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    nbformat.write(bare, course / "submitted" / round_.me / NAME / f"{NAME}.ipynb")
    assert "use-tdkit-grade-instead" in round_.nbgrader("autograde", NAME, "--force", ok=False)
    assert not trace.exists()

    round_.nbgrader("export")
    with (course / "grades.csv").open() as file:
        totals = {(row["assignment"], row["student_id"]): row["score"] for row in csv.DictReader(file)}
    assert (totals[NAME, round_.me], totals["ps1", "zoe"]) == ("8.0", "3.0")


class Round:
    """An nbgrader course with an assignment of its own, an exchange and one student's folder."""

    def __init__(self, root):
        self.me, self.course, self.home = getpass.getuser(), root / "rl101", root / "student"
        for folder in (self.course, self.home, root / "exchange"):
            folder.mkdir()
            folder.chmod(0o755)
        shared = (
            f"c = get_config()\nc.CourseDirectory.course_id = 'rl101'\nc.Exchange.root = '{root}/exchange'\n"
            f"c.Exchange.cache = '{root}/cache'\n"
        )
        self.config = (
            shared + "c.Autograde.pre_convert_hook = lambda **_: __import__('sys').exit('their hook')\n"
        )
        (self.course / "nbgrader_config.py").write_text(self.config)
        (self.home / "nbgrader_config.py").write_text(shared)
        self._add_their_assignment()

        self.kit = small_kit(root / "kit")
        self.kit.edit("course.toml", "seed", f'data = "{self.course}"\nseed')

    def _add_their_assignment(self):
        (self.course / "submitted/zoe/ps1").mkdir(parents=True)
        (self.course / "submitted/zoe/ps1/p1.ipynb").write_text("{}")
        with stock(self.course) as book:
            book.add_student("zoe")
            book.add_assignment("ps1")
            book.add_notebook("p1", "ps1")
            book.add_grade_cell("q", "p1", "ps1", max_score=5, cell_type="code")
            book.add_submission("ps1", "zoe")
            book.find_grade("q", "p1", "ps1", "zoe").manual_score = 3
            book.db.commit()

    def nbgrader(self, *args, cwd=None, ok=True):
        command = [sys.executable, "-m", "nbgrader", *map(str, args)]
        done = subprocess.run(command, cwd=cwd or self.course, capture_output=True, text=True, timeout=300)
        assert (done.returncode == 0) == ok, done.stderr
        return done.stderr


def test_feedback_finds_a_secret_filed_under_a_login(desk):
    desk.enrol(Student("40117", aliases={"login": "ana"}, on_roster=True))
    desk.collect("ana", work(), "2027-02-01 10:00:00.000000")
    desk.write(f"term/submitted/ana/{NAME}/submission_secret.txt", "only ana knows")
    assert desk.scores() == {"40117": 8}
    assert (desk.term / "feedback/40117" / NAME / "submission_secret.txt").read_text() == "only ana knows"
