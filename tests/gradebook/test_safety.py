"""Nothing is lost to a crash, a full disk or a second run, and term/ stays private."""

import errno
import itertools
import os
import resource
import shutil
import signal
import sqlite3
import stat
import sys
import tempfile
from pathlib import Path

import pytest

import tdkit
from tdkit.gradebook import open_gradebook
from tests.gradebook.desk import NAME, Desk, exit_code, start, work

STAFF = 54_320
FINISHED = 7


@pytest.fixture
def midterm(desk):
    """A marked class, then a resubmission, an edit and a new student. `check` finishes the run and resets."""
    desk.grade(desk.folder(ana=work(1), ben=work(2)))
    desk.mark("ana", 2, "Good.")
    desk.folder(ana=work(5), cy=work(3))
    desk.write(f"term/submitted/ben/{NAME}/ben.ipynb", work(4))
    shutil.copytree(desk.term, desk.root / "before")

    def reset():
        shutil.rmtree(desk.term)
        shutil.copytree(desk.root / "before", desk.term)

    expected = desk.grade("subs")
    assert [student["score"] for student in expected.values()] == [9, 6, 5]
    reset()

    def check():
        assert desk.sql("PRAGMA integrity_check") == [("ok",)]
        for student in desk.class_standing().students:
            assert student.score in (
                None,
                expected[student.student.id]["score"],
                {"ana": 5, "ben": 4}.get(student.student.id),
            )
        assert desk.grade("subs") == expected
        assert desk.kept() == {work(code) for code in range(1, 6)}
        placed = sorted(desk.term.glob(f"submitted/*/{NAME}/*"))
        assert [path.read_text() for path in placed] == [work(5), work(4), work(3)]
        reset()

    return check


def interrupt_at(step, action):
    """Calls `action` just before the `step`-th change to a file, or the `step`-th commit among them."""
    steps = itertools.count()

    def tick():
        if next(steps) == step:
            action()

    def audit(event, args):
        writes = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
        if writes or event in ("os.rename", "os.remove", "os.rmdir"):
            tick()

    def connect(*args, real=sqlite3.connect, **options):
        return real(*args, **options, factory=Connection)

    class Connection(sqlite3.Connection):
        writing = False

        def execute(self, statement, *values):
            if statement.startswith("BEGIN"):
                self.writing = "IMMEDIATE" in statement
            if statement == "COMMIT" and self.writing:
                tick()
            return super().execute(statement, *values)

    sqlite3.connect = connect
    sys.addaudithook(audit)


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def press_ctrl_c():
    raise KeyboardInterrupt


def fill_the_disk():
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("action", [kill, press_ctrl_c, fill_the_disk])
def test_a_run_stopped_at_any_step_is_finished_by_the_next(desk, midterm, action):
    def run(step):
        interrupt_at(step, action)
        return FINISHED if "3 handed in" in desk.run("grade", "hw1", "subs", ok=None) else 0

    codes = []
    for step in range(40):
        codes.append(exit_code(start(lambda step=step: run(step))))
        midterm()
        if codes[-3:] == [FINISHED] * 3:
            break
    assert codes[-1] == FINISHED and len(codes) > 20
    assert set(codes) == {FINISHED, -signal.SIGKILL if action is kill else 0}


def test_a_database_that_cannot_grow_gets_one_line(desk):
    desk.grade(desk.folder(ana=work(1)))
    desk.folder(**{f"s{number}": work(words=f"{number} " * 5000) for number in range(20)})

    def run():
        size = (desk.term / "gradebook.db").stat().st_size + 60_000
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        [line] = desk.run("grade", "hw1", "subs", ok=False).splitlines()
        assert "gradebook.db" in line

    assert exit_code(start(run)) == 0
    assert desk.standing("ana").score == 3
    assert set(desk.scores().values()) == {3, 8}


def test_results_are_stored_as_they_arrive(desk):
    def die_after_one(*args, **options):
        yield next(Desk.grade_all(desk, *args, **options))
        kill()

    def run():
        desk.grade_all = die_after_one
        desk.grade("subs")

    desk.folder(ana=work(1), ben=work(2))
    assert exit_code(start(run)) == -signal.SIGKILL
    assert [(s.status, s.score) for s in desk.class_standing().students] == [
        ("graded", 3),
        ("attention", None),
    ]
    assert desk.scores() == {"ana": 3, "ben": 4}
    assert len(desk.engine_saw) == 1


def test_runs_at_once_in_a_new_course_all_count(desk):
    folders = [desk.folder(f"class{run}", **{f"s{run}{n}": work(n) for n in range(5)}) for run in range(4)]
    runs = [start(lambda folder=folder: desk.run("grade", "hw1", folder) and 0) for folder in folders]
    assert [exit_code(run) for run in runs] == [0] * 4
    assert desk.scores() == {f"s{run}{n}": n + 2 for run in range(4) for n in range(5)}
    assert not desk.engine_saw


def test_a_mark_or_decision_made_during_a_run_is_kept(desk):
    def mark_meanwhile(*args, **options):
        desk.mark("ana", 2)
        desk.run("override", "hw1", "ana", "update_mean", 4, "--reason", "Appeal")
        yield from Desk.grade_all(desk, *args, **options)

    desk.grade(desk.folder(ana=work(1)))
    desk.mend_tests()
    desk.grade_all = mark_meanwhile
    assert desk.scores() == {"ana": 8}


def test_a_database_that_cannot_be_used_is_refused_and_left_alone(desk):
    desk.grade(desk.folder(ana=work()))
    desk.sql("INSERT INTO tdkit_version VALUES (99)")
    assert "newer tdkit" in desk.run("status", ok=False)
    path = desk.write("term/gradebook.db", "not a database" * 100)
    assert "not a database" in desk.run("grade", "hw1", ok=False)
    assert path.read_text() == "not a database" * 100


@pytest.mark.parametrize("made_by_hand", [False, True])
def test_term_is_private(desk, made_by_hand):
    if made_by_hand:
        (desk.term / "submitted").mkdir(parents=True)
    desk.grade(desk.folder(ana=work()))
    assert stat.S_IMODE(desk.term.stat().st_mode) == 0o700
    assert (desk.term / ".gitignore").read_text() == "*\n"


def test_an_unknown_group_is_refused(desk):
    desk.edit("course.toml", "seed", 'group = "no-such-staff"\nseed')
    assert "no group named" in desk.run("grade", "hw1", ok=False)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as other users")
@pytest.mark.skipif(
    not all(folder.stat().st_mode & stat.S_IXOTH for folder in Path(tdkit.__file__).parents),
    reason="other users cannot reach this copy of tdkit",
)
@pytest.mark.parametrize("from_the_start", [True, False])
def test_staff_share_term_through_a_group(desk, from_the_start):
    def as_user(uid, groups, function):
        def run():
            os.setgroups(groups)
            os.setgid(uid)
            os.setuid(uid)
            os.umask(0o077)
            function()

        assert exit_code(start(run)) == 0

    def is_shut_out():
        for folder in (shared.root, shared.term):
            with pytest.raises(PermissionError):
                os.listdir(folder)

    def share():
        shared.edit("course.toml", "seed", f'group = "{STAFF}"\nseed')

    def everything(code):
        shared.run("release", "hw1")
        assert shared.scores(f"class{code}")["ana"] == code + 2
        shared.run("extend", "hw1", "ana", "2027-03-01", "--by", "Kim")
        shared.run("mark", "hw1", "--sheets", "kim", "--csv")
        shared.run("feedback", "hw1")

    with tempfile.TemporaryDirectory() as place:
        # Python's own modules may be out of other users' reach, so a first round as root imports them.
        for shared in (desk, Desk(Path(place) / "course")):
            for code in (1, 2, 3):
                shared.folder(f"class{code}", ana=work(code), **{f"s{code}": work()})
            if shared is desk:
                everything(1)
        os.chmod(place, 0o755)
        os.chown(shared.root, STAFF + 1, STAFF)
        if not from_the_start:
            as_user(STAFF + 1, [STAFF], lambda: everything(1))
            as_user(STAFF + 2, [STAFF], is_shut_out)
        share()
        as_user(STAFF + 1, [STAFF], lambda: everything(1))
        as_user(STAFF + 2, [STAFF], lambda: everything(2))
        as_user(STAFF + 1, [STAFF], lambda: everything(3))
        as_user(STAFF + 3, [], is_shut_out)


def test_a_release_during_a_first_run_is_not_taken_for_nbgraders_own(kit):
    assignment = kit.course.assignment("hw1")
    with open_gradebook(kit.course) as gradebook:
        opened_earlier = gradebook.book(assignment)
        kit.run("release", "hw1")
        questions = gradebook.book(assignment).questions
        opened_earlier.record_questions(questions)
        assert gradebook.book(assignment).questions == questions != []
