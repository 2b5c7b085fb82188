"""Any history of staff's commands gives the marks that a small model works out from the facts alone."""

import itertools
import math
import os
import shutil
import tempfile
import zipfile
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.gradebook.desk import NAME, Desk, work
from tests.marking.test_sheets import fill, rows_of

# Ann and Bob hand in as a group, and Dee is on no roster at first.
SENDERS = {"Otters": ["ann", "bob"], "Cat Madeup": ["cat"], "Dee Madeup": ["dee"]}
STUDENTS = st.sampled_from(["ann", "bob", "cat"])
# New York's clocks go forward on 14 March.
START = datetime(2027, 3, 12, 20, 0)


class Term(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.desk = Desk(self.folder / "course")
        self.desk.set(f"due = {START.isoformat()}\nlate = {{ percent_per_day = 10 }}")
        self.due, self.zone, self.listed = START, "UTC", ["ann", "bob", "cat"]
        self.attempts = {sender: [] for sender in SENDERS}
        self.extensions, self.overrides, self.marks = {}, {}, {}
        self.repeatable, self.count = [], itertools.count(1)

    def teardown(self):
        shutil.rmtree(self.folder)

    def twice(self, *command):
        self.desk.run(*command)
        once = self.desk.class_standing()
        self.desk.run(*command)
        assert self.facts(self.desk.class_standing()) == self.facts(once)

    def facts(self, standing):
        return {s.student.id: (s.status, s.score, s.marks["why_running"].score) for s in standing.students}

    def read_roster(self, group):
        rows = "".join(f"{id},{id.title()} Madeup,{'Otters' * (id in group)}\n" for id in self.listed)
        self.twice("roster", self.desk.write("roster.csv", "id,name,group\n" + rows))

    def counting(self, student):
        [sender] = (name for name, members in SENDERS.items() if student in members)
        return sender, max(self.attempts[sender], default=None)

    @initialize()
    def begin(self):
        self.desk.run("release", "hw1")
        self.read_roster(["ann", "bob"])
        self.hand_in("Otters", 0, 1, "One.")

    @rule(
        sender=st.sampled_from(list(SENDERS)),
        hours=st.sampled_from([-1, 0, 1, 23, 47, 48, 49, 100]),
        code=st.sampled_from([1, 6]),
        words=st.sampled_from(["One.", "Two."]),
    )
    def hand_in(self, sender, hours, code, words):
        time = START + timedelta(hours=hours)
        if all(time != earlier for earlier, *_ in self.attempts[sender]):
            self.attempts[sender].append((time, code, words))
            name = f"{next(self.count)}.zip"
            with zipfile.ZipFile(self.desk.root / name, "w") as archive:
                folder = f"{list(SENDERS).index(sender)}-9 - {sender} - {time:%Y-%m-%d %H%M}"
                archive.writestr(f"{folder}/a.ipynb", work(code, words))
            self.twice("grade", "hw1", name)
            self.repeatable.append(["grade", "hw1", name])

    @rule(data=st.data())
    def repeat_an_old_download_or_sheet(self, data):
        self.desk.run(*data.draw(st.sampled_from(self.repeatable)), ok=None)

    @rule(group=st.sampled_from([["ann", "bob"], ["bob", "cat"], []]), with_dee=st.booleans())
    def roster(self, group, with_dee):
        self.listed += ["dee"] * (with_dee and "dee" not in self.listed)
        self.read_roster(group)
        self.desk.run("grade", "hw1")

    @rule(student=STUDENTS, until=st.sampled_from(["+1d", "+2d", "+30h", "2027-03-16T20:00"]))
    def extend(self, student, until):
        self.twice("extend", "hw1", student, until)
        self.extensions[student] = until

    @rule(student=STUDENTS, score=st.sampled_from([0, 4]))
    def override(self, student, score):
        self.twice("override", "hw1", student, "update_mean", score, "--reason", "Appeal")
        _, attempt = self.counting(student)
        self.overrides[student] = score, attempt and attempt[1]

    @precondition(lambda self: self.overrides)
    @rule()
    def undo_an_override(self):
        self.desk.run("override", "hw1", self.overrides.popitem()[0], "update_mean", "--undo")

    @rule(student=STUDENTS, score=st.sampled_from([0, 1, 2]), on_a_sheet=st.booleans())
    def mark(self, student, score, on_a_sheet):
        sender, attempt = self.counting(student)
        if not attempt:
            return
        if on_a_sheet:
            number = next(self.count)
            self.desk.run("mark", "hw1", "--sheets", "a,b,c", "--csv", "--all", "-o", number)
            sheets = (self.desk.root / str(number)).iterdir()
            [sheet] = (path for path in sheets if rows_of(path)[0]["student"] in SENDERS[sender])
            os.utime(fill(sheet, score=str(score), comment=f"Sheet {number}."), (number, number))
            self.twice("mark", "hw1", "--merge", sheet)
            self.repeatable.append(["mark", "hw1", "--merge", sheet])
        else:
            self.desk.mark(student, score)
            self.desk.run("grade", "hw1")
        self.marks[sender, attempt[2]] = score

    @rule(days=st.sampled_from([0, 1, 3]))
    def move_the_due_date(self, days):
        self.desk.edit("course.toml", self.due.isoformat(), (START + timedelta(days=days)).isoformat())
        self.due = START + timedelta(days=days)

    @rule(zone=st.sampled_from(["UTC", "America/New_York", "Asia/Tokyo"]))
    def change_the_zone(self, zone):
        self.desk.edit("course.toml", self.zone, zone)
        self.zone = zone

    @rule(what=st.sampled_from(["prompt", "test"]))
    def mend_and_regrade(self, what):
        if what == "test":
            self.desk.mend_tests()
        else:
            self.desk.edit(f"assignments/{NAME}/{NAME}.ipynb", "When ", "When ever ")
        self.twice("grade", "hw1")

    def deadline(self, student):
        until, zone = self.extensions.get(student, "+0d"), ZoneInfo(self.zone)
        if until.endswith("d"):
            return self.due + timedelta(days=int(until[:-1]))
        if until.endswith("h"):
            seconds = self.due.replace(tzinfo=zone).timestamp() + 3600 * int(until[:-1])
            return datetime.fromtimestamp(seconds, zone).replace(tzinfo=None)
        return max(self.due, datetime.fromisoformat(until))

    def expected(self, student):
        sender, attempt = self.counting(student)
        override, given_for = self.overrides.get(student, (None, None))
        if not attempt:
            return "missing", override, None
        time, code, words = attempt
        essay = self.marks.get((sender, words))
        days = max(0, math.ceil((time - self.deadline(student)) / timedelta(days=1)))
        score = (code if override is None else override) + 2 + (essay or 0) - days
        return "attention" if override is not None and given_for != code else "graded", max(0, score), essay

    @invariant()
    def the_marks_are_those_that_the_facts_imply(self):
        standing = self.desk.class_standing()
        assert self.facts(standing) == {student: self.expected(student) for student in self.listed}
        assert len(standing.strays) == ("dee" not in self.listed) * len(self.attempts["Dee Madeup"])


TestTerm = Term.TestCase
TestTerm.settings = settings(
    max_examples=12,
    stateful_step_count=20,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
