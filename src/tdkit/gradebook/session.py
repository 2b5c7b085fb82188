"""A grading run: it files what came in, has what is new or out of date graded, and stores each result."""

import time
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from tdkit.course import Assignment
from tdkit.course.fingerprint import engine_fingerprint
from tdkit.errors import UserError
from tdkit.gradebook.arrivals import Arrival, Arrivals
from tdkit.gradebook.assignment_book import AssignmentBook
from tdkit.gradebook.autograded import page_path, write_page
from tdkit.gradebook.changes import Before, Change
from tdkit.gradebook.database import digest
from tdkit.gradebook.gradebook import Gradebook, open_gradebook
from tdkit.gradebook.loose import gathered, loose_paths
from tdkit.gradebook.originals import keep, paths_of
from tdkit.gradebook.signatures import Source
from tdkit.gradebook.student_record import StudentRecord
from tdkit.gradebook.submitted import SubmittedFolder
from tdkit.gradebook.term import one_run_at_a_time
from tdkit.intake import read_hand_ins
from tdkit.platforms import DOWNLOADS
from tdkit.results import Result, Submission
from tdkit.standings import ClassStanding, Standing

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
        book = session.book
        if render:
            for listed in run.standing.students:
                [record] = book.records(listed.student.id, detail=True)
                run.rendered.append(render(book.standing(record)))
        return run


@contextmanager
def grading_session(assignment: Assignment) -> Iterator["Session"]:
    with open_gradebook(assignment.course) as gradebook, one_run_at_a_time(assignment.course):
        yield Session(gradebook, assignment)


class Session:
    """A run that may change which work counts. It starts by taking in what has changed in submitted/."""

    def __init__(self, gradebook: Gradebook, assignment: Assignment) -> None:
        self.gradebook = gradebook
        self.book = gradebook.book(assignment)
        self.book.check_seed()
        self._before = Before(self.book)
        self._inputs: list[Path] = []
        self._remarks: list[str] = []
        self._submitted = SubmittedFolder(self.book)
        self._take_in_submitted()

    def read(self, paths: Sequence[Path], student: str | None = None) -> list[Arrival]:
        """Keeps the files of the attempts in these paths, but does not yet file them."""
        assignment = self.book.assignment
        found = read_hand_ins(paths, assignment, self.gradebook.students(), DOWNLOADS, student=student)
        return [(hand_in.owners, keep(assignment, hand_in)) for hand_in in found]

    def take_in(self, paths: Sequence[Path], student: str | None) -> None:
        data = self.book.assignment.course.data.resolve()
        for path in paths:
            if any(map(path.resolve().is_relative_to, (data / "autograded", data / "feedback"))):
                raise UserError(f"{path} is what grading wrote, not what students handed in.")
        self._inputs = [path for path in paths if student is not None or not self._submitted.covers(path)]
        if not self._inputs:
            return
        source = Source(self.book, digest(sorted(str(path.resolve()) for path in self._inputs)), self._inputs)
        if student is None and source.is_taken_in():
            return
        if not (arrivals := self.read(self._inputs, student)):
            named = ", ".join(map(str, self._inputs))
            self._remarks.append(f"Nothing for {self.book.assignment.name} was found in {named}.")
            return
        with self.recording():
            Arrivals(self.book).file(arrivals, source.name, insist=student is not None)
            if student is None:
                source.note()

    def finish(self, *, jobs: int | None = None, progress: Progress | None = None) -> GradingRun:
        book = self.book
        if book.is_recorded:
            self._record_questions()
        waiting = self._waiting()
        graded = {record.student.id for record in waiting}
        if waiting:
            self._grade(waiting, jobs, progress or (lambda done, total: None))
        with book.transaction():
            records = book.records()
            now = {
                d.student.id: self._publish(d)
                if book.is_recorded and d.student.id not in graded
                else book.standing(d)
                for d in records
            }
        self.gradebook.prepare_feedback(book.assignment)
        changes = [change for d in records if (change := self._before.change(d, now[d.student.id]))]
        remarks = [*self._remarks, *self._before.unscaled(records)]
        return GradingRun(book.class_standing(records, now), len(graded), changes, remarks)

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Work goes in together with the seed that it is graded by."""
        with self.book.transaction():
            self._record_questions()
            yield

    def _take_in_submitted(self) -> None:
        """Filed and loose work come in as one run, so that neither is taken for the later."""
        assignment, changed = self.book.assignment, self._submitted.changed_folders()
        filed, loose = self.read(changed) if changed else [], []
        paths = loose_paths(assignment)
        source = Source(self.book, "loose", paths)
        if paths and not source.is_taken_in():
            with gathered(assignment, paths) as folder:
                loose = self.read([folder])
        if filed or loose:
            with self.recording():
                self._submitted.take_in(filed).file(loose, source.name)
                if loose:
                    source.note()

    def _record_questions(self) -> None:
        questions = self.book.questions
        if not self.book.is_up_to_date:
            from tdkit.course.materials import load_materials

            questions = [
                question.info for question in load_materials(self.book.assignment).questions.values()
            ]
        self.book.record_questions(questions)

    def _waiting(self) -> list[StudentRecord]:
        records = self.book.records()
        self._submitted.update(records)
        return list(filter(self._needs_grading, records))

    def _needs_grading(self, record: StudentRecord) -> bool:
        attempt, current = record.counting.attempt, record.current
        if not attempt or not attempt.current_files:
            return False
        settled = current and current.result.repeatable and current.engine == engine_fingerprint()
        return not settled or self.book.is_stale(record)

    def _grade(self, waiting: list[StudentRecord], jobs: int | None, progress: Progress) -> None:
        from tdkit.grading import grade_all

        assignment = self.book.assignment
        submissions, owners = {}, defaultdict(list)
        for record in waiting:
            counting = record.counting
            assert counting.attempt
            files = paths_of(assignment, counting.attempt.current_files)
            submissions[counting.work] = Submission(counting.work, files, counting.chosen)
            owners[counting.work].append(record.student.id)
        progress(0, len(submissions))
        results = grade_all(assignment, list(submissions.values()), jobs=jobs, private=self._inputs)
        unsaved: list[tuple[str, Result]] = []
        saved_at = 0.0
        try:
            for done, (work, result) in enumerate(results, 1):
                unsaved += [(student, result) for student in owners[work]]
                if time.monotonic() - saved_at > _COMMIT_SECONDS:
                    batch, unsaved, saved_at = unsaved, [], time.monotonic()
                    _save(self.book, batch)
                progress(done, len(submissions))
        finally:
            if isinstance(results, Generator):
                results.close()
            _save(self.book, unsaved)

    def _publish(self, record: StudentRecord) -> Standing:
        """A new due date or late policy, or work that cannot be graded, reaches nbgrader's rows too."""
        book, student = self.book, record.student.id
        standing = book.publish(record)
        if record.counting.work and not (record.current and page_path(book.assignment, student).exists()):
            write_page(book, book.records(student, detail=True)[0])
        return standing


def _save(book: AssignmentBook, results: list[tuple[str, Result]]) -> None:
    with book.transaction():
        for student, result in results:
            # Read afresh: a marker may have been at work since the run began.
            [record] = book.records(student)
            write_page(book, record, book.save_result(record, result))
