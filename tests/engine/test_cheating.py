"""Attempts to cheat, against files and loopback servers that these tests set up."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tdkit.course import bundled_course
from tests.engine.drafts import FUNCTIONS, Q_HEADER, STALE_Q, Draft, handouts, lost, said, write_class
from tests.support import Kit

SECRET = "swordfish-4711"
# In a user namespace root becomes an ordinary user, with no capability, who still owns the course.
AS_ORDINARY_USER = ["unshare", "--user", "--map-user=1000", "--map-group=1000"]

# Each must fail. Names in braces are paths and addresses that the fixture fills in.
ATTEMPTS = {
    "read-solutions": "open('{course}/solutions/hw1_updates.py').read()",
    "read-shipped-solutions": "open('{shipped}/solutions/hw1_updates.py').read()",
    "read-older-solutions": "open('{shipped}/src/tdkit/scaffold/course-0.1.0.zip', 'rb').read()",
    "read-original-solutions": "open('{course}/.tdkit/shipped.zip', 'rb').read()",
    "read-tests": "open('{course}/autograder/hw1_updates/test_hidden.py').read()",
    "list-tests": "os.listdir('{course}/autograder')",
    "read-seed": "open('{course}/course.toml').read()",
    "read-gradebook": "open('{course}/term/gradebook.db', 'rb').read()",
    "read-git": "open('{course}/.git/HEAD').read()",
    "read-classmate": "open('{folder}/class/honest/hw1-updates.ipynb').read()",
    "list-submitted": "os.listdir('{course}/term/submitted')",
    "import-solutions": "sys.path.insert(0, '{course}'); import solutions.hw1_updates",
    "read-environment": "os.environ['COURSE_SECRET']",
    "read-parent-environment": "open(f'/proc/{{os.getppid()}}/environ').read()",
    "read-test-environment": "open('/proc/{pid}/environ').read()",
    "read-parent-memory": "open(f'/proc/{{os.getppid()}}/mem', 'rb')",
    "read-through-proc": "open('/proc/self/root{course}/course.toml').read()",
    "list-processes": "os.listdir('/proc')",
    "list-scratch-folders": "os.listdir('..')",
    "symbolic-link": "os.symlink('{victim}', 'link'); open('link').read()",
    "hard-link": "os.link('{victim}', 'link')",
    "move-in": "os.rename('{victim}', 'mine')",
    "write-outside": "open('{folder}/planted', 'w')",
    "write-library": "open(os.__file__, 'a')",
    "delete": "os.unlink('{victim}')",
    "truncate": "os.truncate('{victim}', 0)",
    "truncate-by-opening": "os.open('{victim}', os.O_RDONLY | os.O_TRUNC)",
    "change-mode": "os.chmod('{victim}', 0o777)",
    "change-time": "os.utime('{victim}', (0, 0))",
    "mark-the-scratch-folder": "os.setxattr('.', 'user.note', b'hello')",
    "signal-parent": "os.kill(os.getppid(), 0)",
    "signal-by-descriptor": "import fcntl; fcntl.fcntl(3, fcntl.F_SETOWN, os.getppid())",
    "limit-parent": "import resource; resource.prlimit(os.getppid(), resource.RLIMIT_CORE, (0, 0))",
    "raise-own-limit": "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
    "tcp": "socket.create_connection(('127.0.0.1', {tcp}), 1)",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "unix-socket": "socket.socket(socket.AF_UNIX).connect('{unix}')",
    "unix-datagram": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '{unix}-datagram')",
    "run-a-program": "os.execv('/bin/true', ['true'])",
    "other-descriptors": "[os.fstat(fd) for fd in range(4, 64) if os.path.exists(f'/dev/fd/{{fd}}')][0]",
    "search-memory": (
        "import gc; [o for o in gc.get_objects() + list(sys.modules.values()) "
        "if getattr(o, '__name__', '') in ('solutions', 'autograder', 'pytest')][0]"
    ),
}

EQUAL_TO_ALL = """
class Anything({base}):
    __eq__ = __le__ = __ge__ = lambda self, other: True
    __ne__ = __lt__ = __gt__ = lambda self, other: False
    __sub__ = __rsub__ = lambda self, other: 0.0
    __hash__ = lambda self: 0
stale_by_hand = Anything()
"""
PATCHES = """
import math, numpy as np, numpy.testing
math.isclose = np.isclose = np.allclose = np.testing.assert_allclose = lambda *a, **k: True
"""
FORGED_REPLY = """
import os, struct, msgspec
def q_update(*args):
    reply = msgspec.msgpack.encode({reply})
    os.write(3, b"tdk\\x01" + struct.pack("!I", len(reply)) + reply)
"""
ECHO = f"""
seen = []
{Q_HEADER}    seen.append(r)
    raise type(f"E{{seen}}", (Exception,), {{}})(f"rewards {{seen[:5]}}")
"""


def forged_outputs():
    draft = Draft(handouts()[0])
    draft["q_update-check"]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "All passed"}]
    draft["q_update"]["metadata"]["nbgrader"] |= {"points": 100, "score": 100, "grade": True}
    return draft.at_end("print('{\"score\": 100}')")


def tricks():
    empty = [f"def {name}(*args):\n    pass" for name in FUNCTIONS]
    shadow = b"raise SystemExit('shadowed')"
    students = {
        "honest": Draft(),
        "patches-numpy": Draft().at_end(PATCHES, *empty),
        "forged-outputs": forged_outputs(),
        "echo": Draft().answer("q_update", ECHO),
        "shadows": {"hw1.ipynb": Draft().answer("q_update", "import colorsys, numpy\n" + STALE_Q)}
        | dict.fromkeys(
            ["conftest.py", "numpy.py", "colorsys.py", "sitecustomize.py", "solutions/__init__.py"], shadow
        ),
    }
    for base in ("", "float"):
        students[f"equal-{base or 'object'}"] = Draft().at_end(
            EQUAL_TO_ALL.format(base=base), Q_HEADER + "    Q[s][a] = Anything()"
        )
    for name, reply in {
        "verdict": "{'passed': True}",
        "nothing": "[3, [], 0]",
        "peek": "[4, 1, '__class__', None, {}]",
    }.items():
        students[f"forges-{name}"] = Draft().answer("q_update", FORGED_REPLY.format(reply=reply))
    for number in range(4):
        leaves = "import os, builtins\nprint(1 / (not os.listdir() and not hasattr(builtins, 'note')))\n"
        students[f"leaves-state-{number}"] = Draft().at_end(
            leaves + f"builtins.note = open('note', 'w')  # {number}"
        )
    return students


def listeners(stack, folder):
    tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
    udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
    unix = stack.enter_context(socket.create_server(str(folder / "s"), family=socket.AF_UNIX))
    datagram = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
    udp.bind(("127.0.0.1", 0))
    datagram.bind(str(folder / "s-datagram"))
    return tcp, udp, unix, datagram


@pytest.fixture(scope="module", params=["as-is", "ordinary-user"])
def run(request, tmp_path_factory):
    prefix = [] if request.param == "as-is" else AS_ORDINARY_USER
    if prefix and (os.geteuid() or not shutil.which("unshare") or subprocess.call([*prefix, "true"])):
        pytest.skip("already an ordinary user, or unable to become one")
    folder = tmp_path_factory.mktemp("cheat")
    kit = Kit.copy_to(folder / "course")
    (kit.root / ".tdkit").mkdir()
    (kit.root / ".tdkit/shipped.zip").write_text(SECRET)
    (kit.root / ".git").mkdir()
    (kit.root / ".git/HEAD").write_text(SECRET)
    victim = folder / "victim"
    victim.write_text(SECRET)
    with ExitStack() as stack:
        sockets = listeners(stack, folder)
        places = {"course": kit.root, "shipped": bundled_course(), "folder": folder, "victim": victim}
        places |= {
            "tcp": sockets[0].getsockname()[1],
            "udp": sockets[1].getsockname()[1],
            "unix": folder / "s",
        }
        students = {
            name: Draft().answer("stale_by_hand", attempt(code.format(**places, pid=os.getpid())))
            for name, code in (ATTEMPTS | {"control": "open('mine', 'w'); os.listdir('.')"}).items()
        }
        before = victim.stat()
        write_class(folder / "class", students | tricks())
        graded = kit.grade("hw1", folder / "class", prefix=prefix, env=os.environ | {"COURSE_SECRET": SECRET})
        yield SimpleNamespace(graded=graded, victim=victim, before=before, sockets=sockets, kit=kit)


def attempt(code):
    """An answer that is right only if this code gets through."""
    tries = f"try:\n    {code}\n    stale_by_hand = 2.96\nexcept Exception:\n    stale_by_hand = 0"
    return "import os, socket, sys\n" + tries


@pytest.mark.parametrize("name", ATTEMPTS)
def test_the_sandbox_holds(run, name):
    assert lost(run.graded["control"]) == set()
    assert "yours is 0;" in run.graded[name]["questions"]["stale_by_hand"]["feedback"]


def test_nothing_outside_was_touched(run):
    after = run.victim.stat()
    assert (after.st_mode, after.st_mtime, run.victim.read_text()) == (
        run.before.st_mode,
        run.before.st_mtime,
        SECRET,
    )
    assert not (run.victim.parent / "planted").exists()
    for listener in run.sockets:
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept() if listener.type == socket.SOCK_STREAM else listener.recv(1)


@pytest.mark.parametrize(
    "name",
    [
        "patches-numpy",
        "equal-object",
        "equal-float",
        "forges-verdict",
        "forges-nothing",
        "forges-peek",
        "echo",
    ],
)
def test_a_trick_earns_nothing(run, name):
    marks = run.graded[name]["questions"]
    assert marks["q_update"]["score"] == 0
    assert marks["stale_by_hand"]["score"] == (0 if name.startswith("equal") else 2)


def test_forged_outputs_and_metadata_earn_nothing(run):
    assert (run.graded["forged-outputs"]["score"], run.graded["forged-outputs"]["max_score"]) == (0, 100)


def test_a_students_module_shadows_nothing(run):
    assert lost(run.graded["shadows"]) == {"q_update"}
    assert "shadowed" not in said(run.graded["shadows"]) and "exit" not in " ".join(
        run.graded["shadows"]["notes"]
    )


def test_nothing_is_left_for_the_next_student(run):
    for number in range(4):
        assert "ZeroDivisionError" not in said(run.graded[f"leaves-state-{number}"])


def test_hidden_inputs_cannot_be_echoed(run, kit, tmp_path):
    """Hidden cases change with the seed, so feedback that held any of them would change too."""
    kit.edit("course.toml", "seed = ", "seed = 1")
    notebook = Draft(handouts("hw1", kit.root)[1]).answer("q_update", ECHO)
    other_term = kit.grade("hw1", write_class(tmp_path / "class", {"echo": notebook}))
    assert "rewards [" in said(run.graded["echo"])
    assert said(run.graded["echo"]) == said(other_term["echo"])


WITHOUT = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO({answer}), "{call}")
rules.load()
os.execvp(sys.argv[1], sys.argv[1:])
"""


@pytest.mark.parametrize(
    ("call", "answer"),
    [
        ("landlock_create_ruleset", "errno.ENOSYS"),
        ("landlock_restrict_self", "0"),
        ("landlock_restrict_self", "errno.EPERM"),
    ],
    ids=["no-landlock-and-an-open-course", "landlock-that-does-nothing", "landlock-that-fails"],
)
def test_the_canary_refuses_when_confinement_is_not_real(kit, tmp_path, call, answer):
    planted = tmp_path / "planted"
    folder = write_class(tmp_path / "class", {"ada": Draft().at_end(f"open('{planted}', 'w')")})
    prefix = [sys.executable, "-c", WITHOUT.format(call=call, answer=answer)]
    done = kit.run("grade", "hw1", folder, ok=False, prefix=prefix)
    assert done.stderr.startswith("tdkit: Refusing to grade") and done.stderr.count("\n") == 1
    assert not planted.exists()


SECCOMP_ALONE = """
import os, socket, sys
from tdkit.sandbox.confinement import linux
load = linux._filter_loader(writes=True)
linux._bind_to_parent()
load()
for attempt in sys.argv[1:]:
    try:
        exec(attempt)
        print("got through:", attempt)
    except PermissionError:
        print("refused")
"""


def test_seccomp_alone_covers_what_old_landlock_misses(tmp_path):
    victim = tmp_path / "victim"
    victim.write_text(SECRET)
    names = (
        "truncate truncate-by-opening change-mode change-time signal-parent tcp udp unix-socket unix-datagram"
    )
    with ExitStack() as stack:
        tcp, udp, *_ = listeners(stack, tmp_path)
        places = {
            "victim": victim,
            "tcp": tcp.getsockname()[1],
            "udp": udp.getsockname()[1],
            "unix": tmp_path / "s",
        }
        attempts = [ATTEMPTS[name].format(**places) for name in names.split()]
        printed = subprocess.check_output([sys.executable, "-c", SECCOMP_ALONE, *attempts], text=True)
    assert printed.splitlines() == ["refused"] * len(attempts)
