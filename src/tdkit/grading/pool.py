"""Spreads a class over worker processes, one a core. A worker's death costs only the submission in hand."""

import os
import socket
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from tdkit.course import Assignment
from tdkit.errors import UserError
from tdkit.results import (
    OUR_FAULT,
    Diagnosis,
    QuestionResult,
    QuizOrder,
    QuizQuestion,
    Result,
    Submission,
    WrongAnswer,
)

# Enough in hand that a worker is not left idle while the caller stores results.
_QUEUE_DEPTH = 4
_FILES_OF_A_SMALL_TASK = 20
_START = "import os, sys; from tdkit.grading.worker import main; main(int(sys.argv[1])); os._exit(0)"
Task = tuple[Submission | WrongAnswer | QuizOrder, bool]


def undetermined(assignment: Assignment, reason: str) -> Result:
    return Result(
        [QuestionResult(name, None, points) for name, points in assignment.points.items()], [reason]
    )


def our_fault(assignment: Assignment, what: str) -> Result:
    result = undetermined(assignment, f"A fault in tdkit or our tests{OUR_FAULT}{what}")
    result.repeatable = False
    return result


def grade_all(
    assignment: Assignment,
    submissions: Sequence[Submission],
    *,
    jobs: int | None = None,
    visible: bool = False,
    private: Sequence[Path] = (),
) -> Generator[tuple[str, Result], None, None]:
    """Each submission's key and result, as they finish. Student code may not read `private`."""
    yield from _spread(assignment, submissions, jobs, visible, private)


def mend_all(assignment: Assignment, answers: Sequence[WrongAnswer]) -> Iterator[tuple[str, Diagnosis]]:
    """Each answer's key and what mending it found. One that met a fault of ours is left out."""
    found = _spread(assignment, answers, None, False, ())
    yield from ((key, each) for key, each in found if isinstance(each, Diagnosis))


def quiz_all(assignment: Assignment, orders: Sequence[QuizOrder]) -> Iterator[tuple[str, list[QuizQuestion]]]:
    """Each student's key and quiz. If their code brings a fault of ours, they get one without it."""
    by_key = {order.key: order for order in orders}
    for key, found in _spread(assignment, orders, None, False, ()):
        if not isinstance(found, Result):
            yield key, found
        elif by_key[key].code:
            yield from quiz_all(assignment, [replace(by_key[key], code={})])
        else:
            raise UserError(f"No quiz could be made for {key}. {found.attention[0]}")


def _spread(
    assignment: Assignment,
    submissions: Sequence[Submission | WrongAnswer | QuizOrder],
    jobs: int | None,
    visible: bool,
    private: Sequence[Path],
) -> Iterator[tuple[str, Any]]:
    cores = os.sched_getaffinity(0) if sys.platform == "linux" else set(range(os.cpu_count() or 1))
    count = min(jobs or len(cores), len(submissions))
    waiting: deque[Task] = deque((submission, len(submissions) > count) for submission in submissions)
    workers: list[_Worker] = []
    try:
        while waiting or any(worker.tasks for worker in workers):
            while len(workers) < count:
                free = cores - {worker.core for worker in workers}
                workers.append(
                    _Worker(assignment, visible, private, min(free) if count == len(cores) else None)
                )
            for worker in workers:
                worker.take_from(waiting, share=len(waiting) // (2 * count))
            ready = wait([worker.connection for worker in workers])
            for worker in [worker for worker in workers if worker.connection in ready]:
                yield from _hear(worker, workers, waiting, assignment)
    finally:
        for worker in workers:
            worker.dismiss()
        for worker in workers:
            worker.wait()


def _hear(
    worker: "_Worker", workers: list["_Worker"], waiting: deque[Task], assignment: Assignment
) -> Iterator[tuple[str, Result]]:
    try:
        message = worker.connection.recv()
    except (EOFError, ConnectionError):
        workers.remove(worker)
        last_words = worker.wait()
        if not worker.started:
            raise UserError(f"A grading process could not start: {last_words}") from None
        if worker.tasks:
            yield worker.tasks.popleft()[0].key, our_fault(assignment, last_words)
        waiting.extendleft(worker.tasks)
        return
    if isinstance(message, UserError):
        raise message
    if not worker.started:
        worker.started = True
        return
    submission, _ = worker.tasks.popleft()
    if message is None:
        waiting.append((submission, False))
    else:
        yield submission.key, message


class _Worker:
    def __init__(
        self, assignment: Assignment, visible: bool, private: Sequence[Path], core: int | None
    ) -> None:
        self.core = core
        self.tasks: deque[Task] = deque()
        self.started = False
        self._complaints = tempfile.TemporaryFile()  # noqa: SIM115
        ours, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self._complaints,
                env=os.environ | {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"},
                pass_fds=[theirs.fileno()],
                process_group=0,
            )
        if core is not None and sys.platform == "linux":
            # A worker and its child take turns, and waking another core for each turn costs about a tenth.
            with suppress(OSError):
                os.sched_setaffinity(self._process.pid, {core})
        self.connection = Connection(ours.detach())
        self.connection.send((assignment, visible, list(private)))

    def take_from(self, waiting: deque[Task], share: int) -> None:
        """Queues only quick tasks, and fewer near the end, so that none waits behind a slow one."""
        while self.started and waiting:
            submission, hurry = waiting[0]
            # A large task could fill the pipe while the worker is itself waiting to write.
            may_queue = (
                hurry
                and isinstance(submission, Submission)
                and len(submission.files) <= _FILES_OF_A_SMALL_TASK
            )
            if self.tasks and not (may_queue and len(self.tasks) < min(share, _QUEUE_DEPTH)):
                return
            self.tasks.append(waiting.popleft())
            with suppress(ConnectionError):
                self.connection.send(self.tasks[-1])

    def dismiss(self) -> None:
        if self.tasks or not self.started:
            self._process.terminate()
        self.connection.close()

    def wait(self) -> str:
        status = self._process.wait()
        self.connection.close()
        with self._complaints as complaints:
            complaints.seek(0)
            lines = complaints.read().decode(errors="replace").splitlines()
        return lines[-1][:300] if lines and status > 0 else f"its process ended with status {status}"
