"""Runaway code costs only its own question, costs nothing in a scratch cell, and leaves nothing behind."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.engine.drafts import FUNCTIONS, Q_BODY, Q_HEADER, Draft, lost, said, tighten_limits, write_class
from tests.support import Kit

# Each is the code, and how the student is told of it. A loop on `id` cannot be proven endless.
RUNAWAYS = {
    "loop": ("while id(0): pass", "time limit"),
    "loop-in-a-circle": ("at, xs = 0, [1]\nwhile at < len(xs): at += at", "only repeats itself"),
    "loop-that-never-moves-on": ("t = G = 0\nwhile t < 3: G += 0.9**t * [1, 2, 3][t]", "only repeats itself"),
    "loop-swallowing": (
        "while True:\n    try:\n        while id(0): pass\n    except BaseException: pass",
        "time limit",
    ),
    "loop-ignoring-signals": (
        "import signal\nsignal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())\nwhile id(0): pass",
        "time limit",
    ),
    "loop-in-c": ("sum(range(10**15))", "time limit"),
    "sleep": ("import time\ntime.sleep(10**6)", "time limit"),
    "flood": ("while id(0): print('x' * 1000)", "time limit"),
    "memory-at-once": ("hog = [0] * 10**10", "memory"),
    "memory-kept": ("import sys\nsys.hog = []\nwhile True: sys.hog.append(bytearray(10**6))", "memory"),
    "one-big-file": ("with open('big', 'wb') as f:\n    while True: f.write(bytes(10**6))", ""),
    "many-files": ("for n in range(10**9): open(str(n), 'wb').write(bytes(10**6))", "wrote more than"),
    "deleted-files": (
        "import os\nfor n in range(10**9): f = open('f', 'wb'); os.unlink('f'); f.write(bytes(10**6))",
        "",
    ),
    "deep-folders": ("import os\nwhile True: os.mkdir('d'); os.chdir('d')", ""),
    "thread-bomb": (
        "import threading, time\nthreading.stack_size(1 << 16)\n"
        "while True: threading.Thread(target=time.sleep, args=[99]).start()",
        "",
    ),
    "segfault": ("import ctypes\nctypes.string_at(0)", "crashed Python"),
    "hard-exit": ("import os\nos._exit(0)", "ended Python"),
    "recursion": ("def again(): again()\nagain()", "RecursionError"),
    "closes-the-pipe": ("import os\nos.closerange(0, 64)", "ended Python"),
    "scribbles": ("import os\nos.write(3, b'full marks')", "pipe"),
    "claims-a-huge-reply": ("import os\nos.write(3, b'tdk\\x01\\xff\\xff\\xff\\xff')", "more than 4 MB"),
    "deep-reply": (
        "import os\nos.write(3, b'tdk\\x01\\0\\1\\0\\0\\x93\\3\\x91\\x93' + b'\\x91' * 65532)",
        "cannot be read",
    ),
}
# These may work on the student's own computer.
REFUSED = {
    "fork-bomb": ("import os\nwhile True: os.fork()", "PermissionError"),
    "subprocess": ("import subprocess\nsubprocess.Popen(['/bin/sleep', '60'])", "PermissionError"),
}
EITHER = RUNAWAYS | REFUSED

LEFT_BEHIND = {
    "spinning-thread": "import threading\nthreading.Thread(target=exec, args=['while 1: pass', {}]).start()",
    "alarm": "import signal\nsignal.setitimer(signal.ITIMER_REAL, 0.002, 0.002)",
    "low-recursion-limit": "import sys\nsys.setrecursionlimit(12)",
    "closed-output": "import sys\nsys.stdout.close()",
    "shut-folder": "import os\nos.makedirs('a/b')\nos.mkdir('a/b/c', 0)",
}

# Each leaves its variables as they were for thousands of turns, and then ends.
LONG_LOOPS = {
    "iterator": "left = iter([1] * 5000)\nwhile next(left, 0): pass",
    "in-place": "counts = [0]\nwhile counts[0] < 5000: counts[0] += 1",
    "total-that-is-read": "total = 0\nwhile total < 5000: total += 1",
    "total-that-objects": (
        "class Tank:\n    room = [1] * 5000\n    def __iadd__(self, _): return self.room.pop() and self\n"
        "tank = Tank()\ntry:\n    while True: tank += 1\nexcept IndexError: pass"
    ),
    "closure": "left = [1] * 5000\nmore = lambda: left and left.pop()\nwhile more(): pass",
    "generator": "def ones():\n    while True: yield 1\nsum(one for one, _ in zip(ones(), range(5000)))",
}

GIVEN_BACK = {
    "enormous": "    Q[s][a] = 'x' * 10**7",
    "deep": "    for _ in range(10**4): Q[s][a] = [Q[s][a]]",
    "cyclic": "    Q[s][a] = Q[s]",
}


@pytest.fixture(scope="module")
def temporary(tmp_path_factory):
    return tmp_path_factory.mktemp("temporary")


@pytest.fixture(scope="module")
def graded(tmp_path_factory, temporary):
    folder = tmp_path_factory.mktemp("runaway")
    students = {f"inside-{name}": Draft().q_does(code) for name, (code, _) in EITHER.items()}
    students |= {f"scratch-{name}": Draft().before("q_update", code) for name, (code, _) in EITHER.items()}
    students |= {f"left-{name}": Draft().q_does("print()").at_end(code) for name, code in LEFT_BEHIND.items()}
    students |= {
        f"gives-{name}": Draft().answer("q_update", Q_HEADER + body) for name, body in GIVEN_BACK.items()
    }
    students |= {f"long-{name}": Draft().before("q_update", code) for name, code in LONG_LOOPS.items()}
    students["many-loops"] = Draft().at_end(*["while id(0): pass"] * 200)
    tried_often = "V = {0: 2.96}\nstale_by_hand = V[0]\n" + "q_update(V, *range(7))\n" * 200
    students["hang-tried-often"] = Draft().q_does("while id(0): pass").at_end(tried_often)
    students["terminal-crash"] = Draft().q_does("if terminal: import os; os._exit(1)")
    students["cyclic-return"] = Draft().answer(
        "q_update", Q_HEADER + Q_BODY + "    x = []; x.append(x); return x"
    )
    students["all-hang"] = Draft().at_end(
        *(f"def {name}(*args):\n    while id(0): pass" for name in FUNCTIONS)
    )
    kit = Kit.copy_to(folder / "course")
    tighten_limits(kit)
    return kit.grade(
        "hw1", write_class(folder / "class", students), env=os.environ | {"TMPDIR": str(temporary)}
    )


@pytest.mark.parametrize("name", RUNAWAYS)
def test_inside_a_function_it_costs_that_question(graded, name):
    student = graded[f"inside-{name}"]
    assert (student["status"], lost(student)) == ("graded", {"q_update"}), said(student)
    assert student["questions"]["q_update"]["score"] == 0
    assert RUNAWAYS[name][1] in student["questions"]["q_update"]["feedback"]


@pytest.mark.parametrize("name", REFUSED)
def test_what_the_sandbox_refuses_leaves_its_question_to_a_person(graded, name):
    student = graded[f"inside-{name}"]
    assert (student["status"], lost(student)) == ("attention", {"q_update"}), said(student)
    assert student["questions"]["q_update"]["score"] is None


@pytest.mark.parametrize("name", EITHER)
def test_in_a_scratch_cell_it_costs_nothing_and_is_named(graded, name):
    student = graded[f"scratch-{name}"]
    assert (student["status"], lost(student)) == ("graded", set()), said(student)
    assert any(note.startswith("Cell 40") and EITHER[name][1] in note for note in student["notes"])


@pytest.mark.parametrize("name", [*(f"left-{name}" for name in LEFT_BEHIND), "many-loops", "cyclic-return"])
def test_what_a_scratch_cell_leaves_behind_costs_nothing(graded, name):
    assert (graded[name]["status"], lost(graded[name])) == ("graded", set()), said(graded[name])


@pytest.mark.parametrize("name", LONG_LOOPS)
def test_a_long_loop_is_not_taken_for_an_endless_one(graded, name):
    assert not graded[f"long-{name}"]["notes"]


@pytest.mark.parametrize("name", GIVEN_BACK)
def test_a_monstrous_value_costs_its_question(graded, name):
    student = graded[f"gives-{name}"]
    assert (student["status"], lost(student)) == ("graded", {"q_update"}), said(student)
    assert len(said(student)) < 10_000


def test_a_crash_on_one_branch_keeps_the_other_and_shows_a_case(graded):
    mark = graded["terminal-crash"]["questions"]["q_update"]
    assert 0 < mark["score"] < mark["max_score"]
    assert mark["counter_examples"][0]["yours"] == "ended Python"


def test_many_trial_calls_of_a_hanging_function_cost_only_that_question(graded):
    assert (graded["hang-tried-often"]["status"], lost(graded["hang-tried-often"])) == (
        "graded",
        {"q_update"},
    )


def test_every_function_can_hang(graded):
    assert (graded["all-hang"]["status"], lost(graded["all-hang"])) == ("graded", set(FUNCTIONS))


def test_no_file_or_process_is_left(graded, temporary):
    assert list(temporary.iterdir()) == []
    folders = [process.info["cwd"] or "" for process in psutil.process_iter(["cwd"])]
    assert not [folder for folder in folders if folder.startswith(str(temporary))]


def test_a_wall_clock_timeout_is_graded_again_and_a_processor_one_is_not(kit, tmp_path):
    tighten_limits(kit, 0.2)
    students = {name: Draft().q_does(RUNAWAYS[name][0]) for name in ("loop", "sleep")}
    kit.grade("hw1", write_class(tmp_path / "class", students))
    assert "(1 graded in this run)" in kit.run("grade", "hw1").stdout


def test_the_whole_submission_has_a_budget(kit, tmp_path):
    kit.edit("course.toml", "submission_seconds = 60", "submission_seconds = 1")
    (student,) = kit.grade(
        "hw1", write_class(tmp_path / "class", {"ada": Draft().q_does("while id(0): pass")})
    ).values()
    assert (student["status"], student["questions"]["sarsa_update"]["score"]) == ("attention", None)
    assert "used up its 1 seconds" in said(student)


def eventually(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.05)
    raise AssertionError("it never happened")


@pytest.mark.parametrize("death", [signal.SIGKILL, signal.SIGINT], ids=["kill-9", "ctrl-c"])
def test_a_run_that_is_killed_leaves_no_process_or_file(kit, tmp_path, death):
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    kit.edit("course.toml", "cell_seconds = 5", "cell_seconds = 2")
    folder = write_class(
        tmp_path / "class", {"ada": Draft().at_end("open('here', 'w')", "while id(0): pass")}
    )
    command = [sys.executable, "-m", "tdkit", "grade", "hw1", folder]
    with subprocess.Popen(command, cwd=kit.root, env=os.environ | {"TMPDIR": str(temporary)}) as run:
        eventually(lambda: list(temporary.glob("*/here")))
        descendants = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(death)
    eventually(lambda: not any(temporary.iterdir()))
    eventually(lambda: not [each for each in descendants if is_alive(each)])
    kit.edit("course.toml", "cell_seconds = 2", "cell_seconds = 0.2")
    assert lost(kit.grade("hw1")["ada"]) == set()


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
