"""Files one run's attempts under their owners, telling what is new from what has been seen before."""

from collections import defaultdict

from msgspec.structs import replace

from tdkit.gradebook.assignment_book import AssignmentBook
from tdkit.gradebook.attempts import NOBODY, Attempt
from tdkit.gradebook.database import digest
from tdkit.gradebook.students import load_students, save_students
from tdkit.roster.student import Student

Arrival = tuple[tuple[Student, ...], Attempt]
"""An attempt whose files are kept, with its owners."""

_PLAIN = ("", "nbgrader")


class Arrivals:
    """Use it inside one transaction."""

    def __init__(self, book: AssignmentBook) -> None:
        self._book = book
        self._kept = book.attempts()
        self._run = max((attempt.run for kept in self._kept.values() for attempt in kept), default=0) + 1

    def file(self, arrivals: list[Arrival], source: str, *, insist: bool = False) -> None:
        """`source` names the paths they came from. With `insist`, staff have said whose they are."""
        self._save_owners(arrivals)
        given = {
            (stray.platform, stray.origin): stray.given_to for stray in self._kept[NOBODY] if stray.given_to
        }
        by_student = defaultdict(list)
        for owners, attempt in arrivals:
            for student in [owner.id for owner in owners] or [NOBODY]:
                heir = "" if insist else given.get(_place(attempt)) or self._heir(student, attempt)
                attention = () if heir and student == NOBODY else attempt.attention
                by_student[heir or student].append(replace(attempt, source=source, attention=attention))
        for student, attempts in by_student.items():
            self._file_for(student, attempts, source, insist)
        self._follow_new_owners(by_student, insist)
        self._forget_strays(by_student, source, insist)

    def add(self, student: str, attempt: Attempt, *, renew: bool = False, revive: bool = False) -> Attempt:
        """The stored attempt. One seen before keeps its edits, and its place unless it is renewed."""
        kept = self._kept[student]
        known = self.find(student, attempt)
        if known is None:
            updated = replace(attempt, number=len(kept) + 1, run=self._run)
            kept.append(updated)
        else:
            updated = replace(attempt, number=known.number, edits=known.edits, mended=known.mended)
            updated.run = self._run if renew else known.run
            if not (revive or known.moved):
                updated.withdrawn, updated.given_to = known.withdrawn, known.given_to
            kept[known.number - 1] = updated
        if updated != known:
            self._book.save_attempt(student, updated)
        return updated

    def hand_over(self, holder: str, attempts: list[Attempt], heir: str) -> list[Attempt]:
        """Takes attempts from their holder, and returns them as `heir`'s. With no heir they are set aside."""
        given = []
        for attempt in attempts:
            if heir:
                # What needed attention about a stray was that it had no owner.
                copy = replace(attempt, attention=() if holder == NOBODY else attempt.attention)
                given.append(self.add(heir, copy, renew=True, revive=True))
            self._withdraw(holder, attempt, given_to=heir)
        self._book.pass_on_marks(holder, heir)
        return given

    def find(self, student: str, attempt: Attempt) -> Attempt | None:
        for known in self._kept[student]:
            alike = known.files == attempt.files and (student != NOBODY or known.origin == attempt.origin)
            if alike and known.identity == attempt.identity:
                return known
        return None

    def _file_for(self, student: str, attempts: list[Attempt], source: str, insist: bool) -> None:
        db, key = self._book.db, [self._book.assignment.name, source, student]
        query = "SELECT digest FROM tdkit_source WHERE assignment = ? AND source = ? AND student = ?"
        before = db.execute(query, key).fetchone()
        now = (digest(sorted(attempt.identity for attempt in attempts)),)
        for attempt in attempts:
            # A file put back in a folder is the latest again. An old download under any name is not.
            renew = insist or (now != before and (before is not None or attempt.platform in _PLAIN))
            self.add(student, attempt, renew=renew and student != NOBODY, revive=insist)
        if now != before:
            db.execute("INSERT OR REPLACE INTO tdkit_source VALUES (?, ?, ?, ?)", [*key, *now])

    def _heir(self, student: str, attempt: Attempt) -> str:
        return next((old.given_to for old in self._kept[student] if _place(old) == _place(attempt)), "")

    def _save_owners(self, arrivals: list[Arrival]) -> None:
        known = load_students(self._book.db)
        for owners, _ in arrivals:
            for owner in owners:
                old = known.get(owner.id)
                new = replace(owner, aliases=old.aliases | owner.aliases) if old else owner
                if new != old:
                    known[owner.id] = new
                    save_students(self._book.db, [new])

    def _follow_new_owners(self, filed: dict[str, list[Attempt]], insist: bool) -> None:
        """A platform's attempt leaves whoever had it, if a roster has since shown it to be another's."""
        owners = defaultdict(set)
        for student, attempts in filed.items():
            for attempt in attempts:
                if attempt.platform:
                    owners[_place(attempt)].add(student)
        for student, attempts in list(self._kept.items()):
            for attempt in attempts:
                now = owners.get(_place(attempt))
                if now and student not in now and not attempt.withdrawn:
                    self._withdraw(student, attempt, moved=not insist, given_to=min(now) if insist else "")
                    for heir in now:
                        self._pass_on(student, attempt, heir)

    def _pass_on(self, holder: str, attempt: Attempt, heir: str) -> None:
        if attempt.edits and (theirs := self.find(heir, attempt)):
            theirs.edits, theirs.mended = attempt.edits, attempt.mended
            self._book.save_attempt(heir, theirs)
        self._book.pass_on_marks(holder, heir)

    def _forget_strays(self, filed: dict[str, list[Attempt]], source: str, insist: bool) -> None:
        """A stray goes when it comes again: with an owner, under a better name, or in a newer version."""
        attempts = [attempt for attempts in filed.values() for attempt in attempts]
        origins = {attempt.origin for attempt in attempts}
        contents = {attempt.contents for attempt in attempts if attempt.files}
        still_here = {(stray.origin, stray.identity) for stray in filed.get(NOBODY, ())}
        for stray in self._kept[NOBODY]:
            if stray.withdrawn or (stray.origin, stray.identity) in still_here:
                continue
            same_name, same_files = stray.origin in origins, stray.contents in contents
            if same_name or (same_files and (insist or stray.source == source)):
                self._withdraw(NOBODY, stray, moved=not insist)

    def _withdraw(self, student: str, attempt: Attempt, *, given_to: str = "", moved: bool = False) -> None:
        attempt.withdrawn, attempt.given_to, attempt.moved = True, given_to, moved
        self._book.save_attempt(student, attempt)


def _place(attempt: Attempt) -> tuple[str, str]:
    return attempt.platform, attempt.origin
