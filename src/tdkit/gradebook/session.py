"""A grading run: it files what came in, has what is new or out of date graded, and stores each result."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from tdkit.course import Assignment
from tdkit.course.fingerprint import engine_fingerprint
from tdkit.errors import UserError
from tdkit.gradebook.arrivals import file_attempts
from tdkit.gradebook.attempts import Attempt
from tdkit.gradebook.changes import Before, Change
from tdkit.gradebook.database import digest
from tdkit.gradebook.gradebook import Gradebook, open_gradebook
from tdkit.gradebook.loose import loose_paths, sort_out
from tdkit.gradebook.originals import keep, originals_folder
from tdkit.gradebook.signatures import Source
from tdkit.gradebook.student_record import StudentRecord
from tdkit.gradebook.submitted import SubmittedFolder, prepare_feedback
from tdkit.gradebook.term import one_run_at_a_time
from tdkit.intake.reading import read_hand_ins
from tdkit.intake.tree import Folder
from tdkit.platforms import DOWNLOADS
from tdkit.results import Result, Submission
from tdkit.roster.people import People
from tdkit.roster.reading import first_few
from tdkit.roster.student import Student
from tdkit.standings import ClassStanding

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


def grade(
    assignment: Assignment,
    paths: Sequence[Path],
    *,
    jobs: int | None = None,
    student: str | None = None,
    progress: Progress | None = None,
) -> GradingRun:
    if student is not None and not paths:
        raise UserError("--student says whose work a PATH is, so give a PATH too.")
    with grading_session(assignment, paths if student is None else ()) as session:
        session.take_in(paths, student)
        return session.finish(jobs=jobs, progress=progress)


@contextmanager
def grading_session(assignment: Assignment, given: Sequence[Path] = ()) -> Iterator["Session"]:
    with open_gradebook(assignment.course) as gradebook, one_run_at_a_time(assignment.course):
        yield Session(gradebook, assignment, given)


class Session:
    """A run that may change which work counts. It starts by taking in what has changed in submitted/."""

    def __init__(self, gradebook: Gradebook, assignment: Assignment, given: Sequence[Path]) -> None:
        self.gradebook = gradebook
        self.book = gradebook.book(assignment)
        self.book.check_seed()
        self.book.check_name()
        self._before = Before(self.book)
        self._inputs: list[Path] = []
        self._remarks: list[str] = []
        self._submitted = SubmittedFolder(self.book)
        self._take_in_submitted({path.resolve() for path in given})

    def read(self, paths: Sequence[Path] | Folder, *, one_student: bool = False) -> list[Attempt]:
        """Keeps the files of the attempts in these paths, but does not yet file them."""
        assignment, known = self.book.assignment, self.gradebook.students()
        found = read_hand_ins(paths, assignment, known, DOWNLOADS, one_student=one_student)
        return [keep(assignment, hand_in) for hand_in in found]

    def take_in(self, paths: Sequence[Path], student: str | None) -> None:
        name, data = self.book.assignment.name, self.book.assignment.course.data
        for path in paths:
            if any(map(path.resolve().is_relative_to, (data / "autograded", data / "feedback"))):
                raise UserError(f"{path} is what grading wrote, not what students handed in.")
        self._inputs = [path for path in paths if student is not None or not self._submitted.covers(path)]
        source = Source(self.book, digest(sorted(str(path.resolve()) for path in self._inputs)), self._inputs)
        if not self._inputs or (student is None and source.is_taken_in()):
            return
        found = self.read(self._inputs, one_student=student is not None)
        nothing = f"Nothing for {name} was found in {first_few(self._inputs)}."
        [(other, number)] = Counter(each.meant_for for each in found).most_common(1) or [("", 0)]
        if not found:
            self._remarks.append(nothing)
        elif other and number > 1 and 2 * number > len(found):
            self._remarks.append(f"{nothing} It is work for {other}: run `tdkit grade {other}` on it.")
        else:
            with self.recording() as kept:
                file_attempts(kept, found, None if student is None else self._sole_owner(student, found))
            if student is None:
                source.note()

    def finish(self, *, jobs: int | None = None, progress: Progress | None = None) -> GradingRun:
        book = self.book
        if book.is_recorded:
            self._record_questions()
        graded = self._grade(jobs, progress or (lambda done, total: None))
        with book.transaction():
            records = book.records()
            now = list(map(book.publish if book.is_recorded else book.standing, records))
        self._submitted.update(records)
        prepare_feedback(book)
        changes = list(filter(None, map(self._before.change, records, now)))
        return GradingRun(book.class_standing(records, now), graded, changes, self._remarks)

    @contextmanager
    def recording(self) -> Iterator[list[Attempt]]:
        """Work goes in together with the seed that it is graded by."""
        with self.book.changing_attempts() as attempts:
            self._record_questions()
            yield attempts

    def _sole_owner(self, student: str, found: list[Attempt]) -> str:
        """`--student`: all of it is this one person's, who may be new."""
        senders = {sender.id for attempt in found for sender in attempt.senders}
        if len(senders) > 1 and len(found) > 1:
            raise UserError(f"--student is for one student's work, but this is from {len(senders)} people.")
        people = People(self.gradebook.students())
        [match] = people.match([Student(student)])
        if match.rivals or not student.strip():
            raise UserError(f"--student needs one student's id. {first_few([s.id for s in match.rivals])}")
        owner = match.student or people.enrol(Student(student))
        if not match.student:
            self.gradebook.save_students([owner])
        if people.has_roster and not owner.on_roster:
            self._remarks.append(f"{owner.id} is not on the roster.")
        return owner.id

    def _take_in_submitted(self, given: set[Path]) -> None:
        """Filed and loose work come in as one run, so that neither is taken for the later."""
        assignment, changed = self.book.assignment, self._submitted.changed_folders()
        filed, loose, unclear = self.read(changed) if changed else [], [], list[Path]()
        paths = loose_paths(assignment)
        source = Source(self.book, "loose", paths)
        if paths and not source.is_taken_in():
            folder, unclear = sort_out(assignment, paths, given)
            loose = self.read(folder)
        if unclear:
            self._remarks.append(
                f"Not graded, since nothing says which assignment it is for: {first_few(unclear)}."
                f" If it is this one, move it into {self._submitted.path}/ID/{assignment.name}/."
            )
        if filed or loose:
            with self.recording():
                self._submitted.take_in(filed, loose)
        if loose and not unclear:
            source.note()

    def _record_questions(self) -> None:
        questions = self.book.questions
        if not self.book.is_up_to_date:
            from tdkit.course.loading import load_materials

            questions = [each.info for each in load_materials(self.book.assignment).questions.values()]
        self.book.record_questions(questions)

    def _to_grade(self, record: StudentRecord) -> Iterator[Attempt]:
        """Work that people gave scores for is kept up to date too, so that its answers can be compared."""
        best, scored = self.book.assignment.late.best_attempt, record.scored_work
        for attempt in record.attempts:
            if attempt is record.attempt or best or attempt.work in scored:
                old = record.results.get(attempt.work)
                made_by = old and old.result.repeatable and (old.fingerprint, old.engine)
                if attempt.current_files and made_by != (self.book.fingerprint, engine_fingerprint()):
                    yield attempt

    def _grade(self, jobs: int | None, progress: Progress) -> int:
        """Returns how many students' work it graded."""
        assignment, originals = self.book.assignment, originals_folder(self.book.assignment)
        submissions, owners = {}, defaultdict(list)
        for record in self.book.records():
            for attempt in self._to_grade(record):
                files = {name: originals / original for name, original in attempt.current_files.items()}
                old = record.results.get(attempt.work)
                only = old.mended_since(self.book.tests) if old else ()
                submissions[attempt.work] = Submission(attempt.work, files, attempt.chosen, only=only)
                owners[attempt.work].append(record.student.id)
        if not submissions:
            return 0
        from tdkit.grading import grade_all

        progress(0, len(submissions))
        results = grade_all(assignment, list(submissions.values()), jobs=jobs, private=self._inputs)
        unsaved: list[tuple[str, Result]] = []
        saved_at = 0.0
        try:
            for done, pair in enumerate(results, 1):
                unsaved.append(pair)
                if time.monotonic() - saved_at > _COMMIT_SECONDS:
                    batch, unsaved, saved_at = unsaved, [], time.monotonic()
                    self._save(batch, owners)
                progress(done, len(submissions))
        finally:
            results.close()
            self._save(unsaved, owners)
        return len({student for students in owners.values() for student in students})

    def _save(self, results: list[tuple[str, Result]], owners: dict[str, list[str]]) -> None:
        with self.book.transaction():
            for work, result in results:
                self.book.save_result(work, result)
                for student in owners[work]:
                    # Read afresh: a marker may have been at work since the run began.
                    self.book.publish(self.book.record(student), new_page=True)
