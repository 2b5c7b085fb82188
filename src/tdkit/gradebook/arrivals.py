"""Files one run's attempts under their owners, telling what is new from what has been seen before."""

from collections import defaultdict

from msgspec.structs import replace

from tdkit.gradebook.attempts import NOBODY, KeptAttempt
from tdkit.gradebook.database import digest
from tdkit.gradebook.ledger import Ledger
from tdkit.gradebook.students import load_students, save_students
from tdkit.records import Student

Arrival = tuple[tuple[Student, ...], KeptAttempt]
"""An attempt whose files are kept, with its owners."""

_PLAIN = ("", "nbgrader")


class Arrivals:
    """Use it inside one transaction."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._kept = ledger.attempts()
        self._run = max((attempt.run for kept in self._kept.values() for attempt in kept), default=0) + 1

    def file(self, arrivals: list[Arrival], source: str, *, insist: bool = False) -> None:
        """`source` names the paths they came from. With `insist`, even work seen before counts as new."""
        self._save_owners(arrivals)
        given = {stray.origin: stray.given_to for stray in self._kept[NOBODY] if stray.platform}
        by_student = defaultdict(list)
        for owners, attempt in arrivals:
            for student in [owner.id for owner in owners] or [NOBODY]:
                heir = "" if insist else given.get(attempt.origin) or self._heir(student, attempt)
                attention = () if heir and student == NOBODY else attempt.attention
                by_student[heir or student].append(replace(attempt, source=source, attention=attention))
        strays = {self.add(NOBODY, attempt).number for attempt in by_student.pop(NOBODY, [])}
        for student, attempts in by_student.items():
            self._file_for(student, attempts, source, insist)
        self._withdraw_strays([attempt for _, attempt in arrivals], strays, source, insist)

    def add(self, student: str, attempt: KeptAttempt, *, renew: bool = False) -> KeptAttempt:
        """The stored attempt. One seen before keeps its place, edits and fate, unless it is renewed."""
        kept = self._kept[student]
        known = self.find(student, attempt)
        if known is None:
            updated = replace(attempt, number=len(kept) + 1, run=self._run)
            kept.append(updated)
        else:
            run = self._run if renew else known.run
            fate = {"edits": known.edits, "withdrawn": known.withdrawn, "given_to": known.given_to}
            updated = kept[known.number - 1] = replace(attempt, number=known.number, run=run, **fate)
        if updated != known:
            self._ledger.save_attempt(student, updated)
        return updated

    def find(self, student: str, attempt: KeptAttempt) -> KeptAttempt | None:
        for known in self._kept[student]:
            alike = known.files == attempt.files and (student != NOBODY or known.origin == attempt.origin)
            if alike and known.identity == attempt.identity:
                return known
        return None

    def _file_for(self, student: str, attempts: list[KeptAttempt], source: str, insist: bool) -> None:
        db, key = self._ledger.db, [self._ledger.assignment.name, source, student]
        query = "SELECT digest FROM tdkit_source WHERE assignment = ? AND source = ? AND student = ?"
        before = db.execute(query, key).fetchone()
        now = (digest(sorted(attempt.identity for attempt in attempts)),)
        for attempt in attempts:
            # A file put back in a folder is the latest again. An old download under any name is not.
            renew = insist or (now != before and (before is not None or attempt.platform in _PLAIN))
            filed = self.add(student, attempt, renew=renew)
            if insist and filed.withdrawn:
                filed.withdrawn, filed.given_to = False, ""
                self._ledger.save_attempt(student, filed)
        if now != before:
            db.execute("INSERT OR REPLACE INTO tdkit_source VALUES (?, ?, ?, ?)", [*key, *now])

    def _heir(self, student: str, attempt: KeptAttempt) -> str:
        """Whom staff gave this student's earlier work of the same name to."""
        if student == NOBODY:
            return ""
        return next((old.given_to for old in self._kept[student] if old.origin == attempt.origin), "")

    def _save_owners(self, arrivals: list[Arrival]) -> None:
        known = load_students(self._ledger.db)
        for owners, _ in arrivals:
            for owner in owners:
                old = known.get(owner.id)
                new = replace(old, aliases=old.aliases | owner.aliases) if old else owner
                if new != old:
                    known[owner.id] = new
                    save_students(self._ledger.db, [new])

    def _withdraw_strays(
        self, attempts: list[KeptAttempt], here: set[int], source: str, insist: bool
    ) -> None:
        """Forgets a stray that has come again with an owner, under a better name, or in a newer version."""
        origins = {attempt.origin for attempt in attempts}
        contents = {frozenset(attempt.files.values()) for attempt in attempts if attempt.files}
        for stray in self._kept[NOBODY]:
            if stray.withdrawn or stray.number in here:
                continue
            same_place = stray.source == source
            same_name, same_files = stray.origin in origins, frozenset(stray.files.values()) in contents
            if (same_name and (stray.platform or same_files)) or (same_files and (insist or same_place)):
                stray.withdrawn = True
                self._ledger.save_attempt(NOBODY, stray)
