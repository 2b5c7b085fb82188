"""`tdkit grade`: take work in, grade what is new or out of date, and store each result as it comes."""

import time
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from tdkit.course import Assignment
from tdkit.course.fingerprint import engine_fingerprint
from tdkit.errors import UserError
from tdkit.gradebook import Gradebook, open_gradebook
from tdkit.gradebook.arrivals import Arrival, Arrivals
from tdkit.gradebook.autograded import page_path, write_page
from tdkit.gradebook.changes import Before, Change
from tdkit.gradebook.database import digest
from tdkit.gradebook.dossier import Dossier
from tdkit.gradebook.ledger import Ledger
from tdkit.gradebook.loose import gathered, loose_paths
from tdkit.gradebook.originals import keep, paths_of
from tdkit.gradebook.signatures import Source
from tdkit.gradebook.submitted import SubmittedFolder
from tdkit.gradebook.term import one_run_at_a_time
from tdkit.records import ClassStanding, Standing
from tdkit.results import Result, Submission

Progress = Callable[[int, int], None]
"""Takes how many submissions are graded, and of how many."""

# A commit waits for the disk, so results that come close together share one.
_COMMIT_SECONDS = 0.5


class GradingRun(Struct, frozen=True):
    standing: ClassStanding
    """Scores, with no diagnoses."""
    graded: int
    """How many students' work this run graded."""
    changes: list[Change]
    remarks: list[str]
    """What staff should know about the run as a whole."""
    rendered: list[str] = []


def grade(
    assignment: Assignment,
    paths: Sequence[Path],
    *,
    jobs: int | None = None,
    student: str | None = None,
    progress: Progress | None = None,
    render: Callable[[Standing], str] | None = None,
) -> GradingRun:
    """`render` is given each student's full result in turn, since a large class's would fill memory."""
    if student is not None and not paths:
        raise UserError("--student says whose work a PATH is, so give a PATH too.")
    with grading_session(assignment) as session:
        session.take_in(paths, student)
        run = session.finish(jobs=jobs, progress=progress)
        ledger = session.ledger
        if render:
            for listed in run.standing.students:
                [dossier] = ledger.dossiers(listed.student.id, detail=True)
                run.rendered.append(render(ledger.standing(dossier)))
        return run


@contextmanager
def grading_session(assignment: Assignment) -> Iterator["Session"]:
    with open_gradebook(assignment.course) as book, one_run_at_a_time(assignment.course):
        yield Session(book, assignment)


class Session:
    """A run that may change which work counts. It starts by taking in what has changed in submitted/."""

    def __init__(self, book: Gradebook, assignment: Assignment) -> None:
        self.book = book
        self.ledger = book.ledger(assignment)
        self.ledger.check_seed()
        self._before = Before(self.ledger)
        self._inputs: list[Path] = []
        self._remarks: list[str] = []
        self._submitted = SubmittedFolder(self.ledger)
        self._take_in_submitted()

    def read(self, paths: Sequence[Path], student: str | None = None) -> list[Arrival]:
        """Keeps the files of the attempts in these paths, but does not yet file them."""
        from tdkit.intake import read_attempts

        assignment = self.ledger.assignment
        with read_attempts(paths, assignment, self.book.students(), student=student) as attempts:
            return [(attempt.owners, keep(assignment, attempt)) for attempt in attempts]

    def take_in(self, paths: Sequence[Path], student: str | None) -> None:
        data = self.ledger.assignment.course.data.resolve()
        for path in paths:
            if any(map(path.resolve().is_relative_to, (data / "autograded", data / "feedback"))):
                raise UserError(f"{path} is what grading wrote, not what students handed in.")
        self._inputs = [path for path in paths if student is not None or not self._submitted.covers(path)]
        if not self._inputs:
            return
        source = Source(
            self.ledger, digest(sorted(str(path.resolve()) for path in self._inputs)), self._inputs
        )
        if student is None and source.is_taken_in():
            return
        if not (arrivals := self.read(self._inputs, student)):
            named = ", ".join(map(str, self._inputs))
            self._remarks.append(f"Nothing for {self.ledger.assignment.name} was found in {named}.")
            return
        with self.recording():
            Arrivals(self.ledger).file(arrivals, source.name, insist=student is not None)
            if student is None:
                source.note()

    def finish(self, *, jobs: int | None = None, progress: Progress | None = None) -> GradingRun:
        ledger = self.ledger
        if ledger.is_recorded:
            self._record_questions()
        waiting = self._waiting()
        graded = {dossier.student.id for dossier in waiting}
        if waiting:
            self._grade(waiting, jobs, progress or (lambda done, total: None))
        with ledger.transaction():
            dossiers = ledger.dossiers()
            now = {
                d.student.id: self._publish(d)
                if ledger.is_recorded and d.student.id not in graded
                else ledger.standing(d)
                for d in dossiers
            }
        self.book.prepare_feedback(ledger.assignment)
        changes = [change for d in dossiers if (change := self._before.change(d, now[d.student.id]))]
        remarks = [*self._remarks, *self._before.unscaled(dossiers)]
        return GradingRun(ledger.class_standing(dossiers, now), len(graded), changes, remarks)

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Work goes in together with the seed that it is graded by."""
        with self.ledger.transaction():
            self._record_questions()
            yield

    def _take_in_submitted(self) -> None:
        """Filed and loose work come in as one run, so that neither is taken for the later."""
        assignment, changed = self.ledger.assignment, self._submitted.changed_folders()
        filed, loose = self.read(changed) if changed else [], []
        paths = loose_paths(assignment)
        source = Source(self.ledger, "loose", paths)
        if paths and not source.is_taken_in():
            with gathered(assignment, paths) as folder:
                loose = self.read([folder])
        if filed or loose:
            with self.recording():
                self._submitted.take_in(filed).file(loose, source.name)
                if loose:
                    source.note()

    def _record_questions(self) -> None:
        questions = self.ledger.questions
        if not self.ledger.is_up_to_date:
            from tdkit.blueprint import load_blueprint

            questions = [
                question.info for question in load_blueprint(self.ledger.assignment).questions.values()
            ]
        self.ledger.record_questions(questions)

    def _waiting(self) -> list[Dossier]:
        dossiers = self.ledger.dossiers()
        self._submitted.update(dossiers)
        return list(filter(self._needs_grading, dossiers))

    def _needs_grading(self, dossier: Dossier) -> bool:
        attempt, current = dossier.counting.attempt, dossier.current
        if not attempt or not attempt.current_files:
            return False
        settled = current and current.result.repeatable and current.engine == engine_fingerprint()
        return not settled or self.ledger.is_stale(dossier)

    def _grade(self, waiting: list[Dossier], jobs: int | None, progress: Progress) -> None:
        from tdkit.grading import grade_all

        assignment = self.ledger.assignment
        submissions, owners = {}, defaultdict(list)
        for dossier in waiting:
            counting = dossier.counting
            assert counting.attempt
            files = paths_of(assignment, counting.attempt.current_files)
            submissions[counting.work] = Submission(counting.work, files, counting.chosen)
            owners[counting.work].append(dossier.student.id)
        progress(0, len(submissions))
        results = grade_all(assignment, list(submissions.values()), jobs=jobs, private=self._inputs)
        unsaved: list[tuple[str, Result]] = []
        saved_at = 0.0
        try:
            for done, (work, result) in enumerate(results, 1):
                unsaved += [(student, result) for student in owners[work]]
                if time.monotonic() - saved_at > _COMMIT_SECONDS:
                    batch, unsaved, saved_at = unsaved, [], time.monotonic()
                    _save(self.ledger, batch)
                progress(done, len(submissions))
        finally:
            if isinstance(results, Generator):
                results.close()
            _save(self.ledger, unsaved)

    def _publish(self, dossier: Dossier) -> Standing:
        """A new due date or late policy, or work that cannot be graded, reaches nbgrader's rows too."""
        ledger, student = self.ledger, dossier.student.id
        standing = ledger.publish(dossier)
        if dossier.counting.work and not (dossier.current and page_path(ledger.assignment, student).exists()):
            write_page(ledger, ledger.dossiers(student, detail=True)[0])
        return standing


def _save(ledger: Ledger, results: list[tuple[str, Result]]) -> None:
    with ledger.transaction():
        for student, result in results:
            # Read afresh: a marker may have been at work since the run began.
            [dossier] = ledger.dossiers(student)
            write_page(ledger, dossier, ledger.save_result(dossier, result))
