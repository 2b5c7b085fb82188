"""`tdkit grade`: take work in, grade what is new or out of date, and store each result as it comes."""

import time
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from tdkit.course import Assignment
from tdkit.errors import UserError
from tdkit.gradebook import Gradebook, open_gradebook, totals
from tdkit.gradebook.arrivals import Arrival, Arrivals
from tdkit.gradebook.autograded import page_path, write_page
from tdkit.gradebook.database import digest
from tdkit.gradebook.dossier import Dossier
from tdkit.gradebook.ledger import Ledger
from tdkit.gradebook.originals import keep, paths_of
from tdkit.gradebook.submitted import SubmittedFolder
from tdkit.gradebook.term import one_run_at_a_time
from tdkit.records import ClassStanding
from tdkit.results import Result, Submission

Progress = Callable[[int, int], None]
"""Takes how many submissions are graded, and of how many."""

# A commit waits for the disk, so results that come close together share one.
_COMMIT_SECONDS = 0.5


class Change(Struct, frozen=True):
    """A student who had marks before this run, and has others now."""

    student: str
    before: float | None
    after: float | None
    questions: dict[str, tuple[float | None, float | None]]


class GradingRun(Struct, frozen=True):
    standing: ClassStanding
    graded: int
    """How many students' work this run graded."""
    changes: list[Change]


def grade(
    assignment: Assignment,
    paths: Sequence[Path],
    *,
    jobs: int | None = None,
    student: str | None = None,
    progress: Progress | None = None,
    detail: bool = True,
) -> GradingRun:
    """Without `detail`, the standing holds scores but no diagnoses."""
    if student is not None and not paths:
        raise UserError("--student says whose work a PATH is, so give a PATH too.")
    with grading_session(assignment) as session:
        session.take_in(paths, student)
        return session.finish(jobs=jobs, progress=progress, detail=detail)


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
        self._asked_before = self.ledger.questions
        self._before = {dossier.student.id: dossier for dossier in self.ledger.dossiers() if dossier.current}
        self._inputs: list[Path] = []
        self._submitted = SubmittedFolder(self.ledger)
        if changed := self._submitted.changed_folders():
            arrivals = self.read(changed)
            with self.recording():
                self._submitted.take_in(arrivals)

    def read(self, paths: Sequence[Path], student: str | None = None) -> list[Arrival]:
        """Keeps the files of the attempts in these paths, but does not yet file them."""
        from tdkit.intake import read_attempts

        assignment = self.ledger.assignment
        with read_attempts(paths, assignment, self.book.students(), student=student) as attempts:
            return [(attempt.owners, keep(assignment, attempt)) for attempt in attempts]

    def take_in(self, paths: Sequence[Path], student: str | None) -> None:
        outside = [path for path in paths if student is not None or not self._submitted.covers(path)]
        self._inputs += outside
        if not paths or len(outside) < len(paths):
            outside += self._submitted.loose_work()
        if arrivals := self.read(outside, student) if outside else []:
            source = digest(sorted(str(path.resolve()) for path in outside))
            with self.recording():
                Arrivals(self.ledger).file(arrivals, source, insist=student is not None)

    def finish(
        self, *, jobs: int | None = None, progress: Progress | None = None, detail: bool = False
    ) -> GradingRun:
        ledger = self.ledger
        if ledger.is_recorded:
            self._record_questions()
        dossiers = ledger.dossiers()
        self._submitted.update(dossiers)
        waiting = [dossier for dossier in dossiers if self._needs_grading(dossier)]
        if waiting:
            self._grade(waiting, jobs, progress or (lambda done, total: None))
        graded = {dossier.student.id for dossier in waiting}
        if ledger.is_recorded:
            self._publish_others(graded)
        self.book.prepare_feedback(ledger.assignment)
        dossiers = ledger.dossiers(detail=detail)
        return GradingRun(ledger.class_standing(dossiers), len(graded), list(self._changes(dossiers, graded)))

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Work goes in together with the seed that it is graded by."""
        with self.ledger.transaction():
            self._record_questions()
            yield

    def _record_questions(self) -> None:
        questions = self.ledger.questions
        if not self.ledger.is_up_to_date:
            from tdkit.blueprint import load_blueprint

            questions = [
                question.info for question in load_blueprint(self.ledger.assignment).questions.values()
            ]
        self.ledger.record_questions(questions)

    def _needs_grading(self, dossier: Dossier) -> bool:
        attempt, current = dossier.counting.attempt, dossier.current
        if not attempt or not attempt.current_files:
            return False
        return not current or not current.result.repeatable or self.ledger.is_stale(dossier)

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

    def _publish_others(self, graded: set[str]) -> None:
        """A new due date or late policy, or work that cannot be graded, reaches nbgrader's rows too."""
        ledger = self.ledger
        with ledger.transaction():
            for dossier in ledger.dossiers():
                student = dossier.student.id
                if student in graded:
                    continue
                ledger.publish(dossier)
                if dossier.counting.work and not (
                    dossier.current and page_path(ledger.assignment, student).exists()
                ):
                    write_page(ledger, ledger.dossiers(student, detail=True)[0])

    def _changes(self, dossiers: list[Dossier], graded: set[str]) -> Iterator[Change]:
        for dossier in dossiers:
            student = dossier.student.id
            earlier = self._before.get(student)
            if not earlier or (student not in graded and earlier.counting.work == dossier.counting.work):
                continue
            # A score that a marker typed meanwhile is no doing of this run's.
            earlier.hand_marks = dossier.hand_marks
            old = totals.standing(earlier, self.ledger.assignment, self._asked_before)
            new = self.ledger.standing(dossier)
            was, now = ({name: mark.score for name, mark in side.marks.items()} for side in (old, new))
            changed = {
                name: (was.get(name), now.get(name)) for name in was | now if was.get(name) != now.get(name)
            }
            if changed or old.score != new.score:
                yield Change(student, old.score, new.score, changed)


def _save(ledger: Ledger, results: list[tuple[str, Result]]) -> None:
    with ledger.transaction():
        for student, result in results:
            # Read afresh: a marker may have been at work since the run began.
            [dossier] = ledger.dossiers(student)
            ledger.save_result(dossier, result)
            write_page(ledger, dossier)
