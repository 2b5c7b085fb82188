"""A trusted worker process: it holds the tests and the reference, and marks what the pool sends it."""

import gc
import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING

from tdkit.course import Assignment, bundled_course
from tdkit.course.loading import load_materials
from tdkit.course.materials import Materials
from tdkit.course.modules import describe_fault
from tdkit.errors import UserError
from tdkit.grading.pool import our_fault
from tdkit.notebook.program import Program
from tdkit.results import QuizOrder, WrongAnswer
from tdkit.sandbox.canary import prove_confinement
from tdkit.sandbox.server import Server, ServerFailed

if TYPE_CHECKING:
    from tdkit.grading.suite import Suite

_HEAVY = {
    "matplotlib": "matplotlib.pyplot",
    "IPython": "ipykernel.zmqshell",
    "gymnasium": "gymnasium",
}


class Servers:
    """A lean fork server, and on demand a heavier one for notebooks that draw or use magics."""

    def __init__(self, materials: Materials, inputs: Sequence[Path], cleanup: ExitStack) -> None:
        self._materials = materials
        self._cleanup = cleanup
        self._private = [*_course_secrets(materials.assignment), *(path.resolve() for path in inputs)]
        self._started: dict[tuple[str, ...], Server] = {(): self._start(())}
        self._proven: set[Server] = set()

    def for_program(self, program: Program) -> Server:
        slow = _HEAVY.keys() | self._materials.helpers.keys()
        statements = (each.statement for each in program.statements)
        is_heavy = any(each.imports & slow or each.needs_ipython for each in statements)
        return self.get(*_HEAVY.values(), *self._materials.helpers) if is_heavy else self.get()

    def get(self, *modules: str) -> Server:
        """One that has these loaded too."""
        if modules not in self._started:
            self._started[modules] = self._start(modules)
        server = self._started[modules]
        if server not in self._proven:
            prove_confinement(server, self._private)
            self._proven.add(server)
        return server

    def _start(self, modules: tuple[str, ...]) -> Server:
        helpers = self._materials.helpers
        preload = [name for name in self._materials.libraries if name.partition(".")[0] not in _HEAVY]
        # PyTorch imports this when the first optimizer is made, which takes seconds.
        preload += ["torch._dynamo"] if "torch" in preload else []
        preload += modules
        server = Server(self._materials.assignment.course.settings.limits, self._private, helpers, preload)
        self._cleanup.callback(server.close)
        return server


def _course_secrets(assignment: Assignment) -> list[Path]:
    course = assignment.course
    paths = [root / name for root in (course.root, bundled_course()) for name in ("solutions", "autograder")]
    paths += [course.root / "course.toml", course.root / ".git", course.root / ".tdkit", course.data]
    return [path for path in dict.fromkeys(paths) if path.exists()]


def _serve(pool: Connection) -> None:
    assignment, visible, inputs = pool.recv()
    materials = load_materials(assignment)
    # A test that never ends, or a reply built to be slow to read, ends this worker and not the class.
    own_seconds = assignment.course.settings.limits.submission_seconds + 30
    signal.setitimer(signal.ITIMER_PROF, own_seconds)
    with ExitStack() as cleanup:
        servers = Servers(materials, inputs, cleanup)
        # Imported only now, so that pytest loads while the fork server does.
        from tdkit.grading.catalogues import Diagnosers
        from tdkit.grading.lines import LineFinder
        from tdkit.grading.quizzes import TRACER, QuizMaker
        from tdkit.grading.submission import SubmissionGrader
        from tdkit.grading.suite import with_suite

        def mark_until_done(suite: "Suite") -> None:
            diagnosers = Diagnosers(materials, suite)
            grader = SubmissionGrader(materials, suite, diagnosers, servers.for_program, visible=visible)
            finder, quizzes = LineFinder(materials, suite, diagnosers), QuizMaker(materials, diagnosers)
            servers.get()
            # Collecting garbage as often as Python does by default takes a twentieth of the time.
            gc.freeze()
            gc.set_threshold(20_000)
            pool.send(None)
            while task := pool.recv():
                submission, hurry = task
                signal.setitimer(signal.ITIMER_PROF, own_seconds)
                try:
                    if isinstance(submission, WrongAnswer):
                        result: object = finder.find(submission, servers.get())
                    elif isinstance(submission, QuizOrder):
                        result = quizzes.make(submission, servers.get(TRACER))
                    else:
                        result = grader.mark(submission, hurry=hurry)
                except (UserError, ServerFailed):
                    raise
                except Exception as error:
                    result = our_fault(assignment, describe_fault(error))
                pool.send(result)

        with_suite(materials, mark_until_done)


def main(descriptor: int) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with suppress(EOFError, ConnectionError), Connection(descriptor) as pool:
        try:
            _serve(pool)
        except UserError as error:
            pool.send(error)
