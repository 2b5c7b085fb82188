"""A term without the engine: rosters and downloads in, with made-up marks, and platform files out."""

import csv
import io

import msgspec

from tdkit.platforms import find_platform, read_roster
from tdkit.platforms.export import Export
from tdkit.results import QuestionInfo
from tdkit.roster.joining import join
from tdkit.roster.records import PlatformData
from tdkit.standings import ClassStanding, Standing, Stray
from tests.intake.support import assignment, take
from tests.platforms.samples import download


class Term:
    """A student's notebook is just their score, so that a swap of two people shows."""

    def __init__(self, folder):
        self.folder, self.students, self.saved, self.attempts = folder, {}, PlatformData(), {}

    def roster(self, text, links=None, tied_to=""):
        path = self.folder / "roster.csv"
        path.write_text(text, encoding="utf-8")
        joined = join(read_roster(path), list(self.students.values()), self.saved, links or {}, tied_to)
        self.students |= joined.students
        return joined

    def grade(self, platform, scores, name="hw1", first_id=401):
        self.grade_zip(download(platform, {n: str(score) for n, score in scores.items()}, first_id), name)

    def grade_zip(self, data, name="hw1"):
        path = self.folder / "download.zip"
        path.write_bytes(data)
        self.attempts[name] = take(path, known=self.students.values(), name=name)
        self.students |= {owner.id: owner for attempt in self.attempts[name] for owner in attempt.owners}

    def standing(self, name="hw1", **changes):
        """`changes` gives a student's id the fields of their standing that are to differ."""
        rows = {
            p.id: Standing(p, "missing", {}, None, 100, False) for p in self.students.values() if p.on_roster
        }
        for attempt in self.attempts[name]:
            for owner in attempt.owners:
                score = float(*attempt.contents.values())
                status = "attention" if attempt.attention else "graded"
                where = {"platform": attempt.platform, "origin": attempt.origin}
                where["team"] = tuple(each.id for each in attempt.owners if len(attempt.owners) > 1)
                rows[owner.id] = Standing(self.students[owner.id], status, {}, score, 100, True, **where)
        students = [msgspec.structs.replace(row, **changes.get(key, {})) for key, row in rows.items()]
        strays = [Stray(attempt.origin, "") for attempt in self.attempts[name] if not attempt.owners]
        questions = [QuestionInfo("q", "code", "Q", 100, "")]
        return ClassStanding(assignment(name).name, "", "", questions, students, strays, max_score=100)

    def export(self, platform, name="hw1", changes=None, **options):
        """The file's rows. Its closing line is left in `said`."""
        export = Export(assignment(name), self.standing(name, **changes or {}), self.saved, **options)
        data = find_platform(platform).grade_file(export).data
        self.said = export.tally.line("", export.standing)
        return rows_of(data)


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))
