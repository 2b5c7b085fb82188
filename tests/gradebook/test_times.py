"""Due dates, extensions and times of handing in are stored as said, and read by today's settings."""

import pytest

from tests.gradebook.desk import NAME, work
from tests.marking.test_sheets import rows_of


@pytest.fixture
def desk(desk):
    desk.edit("course.toml", "[assignments]", "[late]\npercent_per_day = 10\n\n[assignments]")
    return desk


def blackboard(desk, time, text=None, student="ana"):
    return desk.zip(f"{student}{time}.zip", {f"HW1_{student}_attempt_{time}_hw1.ipynb": text or work()})


def exported(desk):
    desk.run("export", "hw1", "-o", "marks.csv")
    return {row["id"]: row for row in rows_of(desk.root / "marks.csv")}


@pytest.mark.parametrize(("until", "day"), [("+2d", "10"), ("+48h", "10"), ("2027-02-03", "08")])
def test_an_extension_follows_the_classs_date(desk, until, day):
    desk.set("due = 2027-02-01")
    desk.grade(blackboard(desk, f"2027-02-{day}-23-00-00"))
    desk.run("extend", "hw1", "ana", until)
    desk.edit("course.toml", "2027-02-01", "2027-02-08")
    assert desk.scores() == {"ana": 8}
    assert f"moved to 2027-02-{day} 23:59" in desk.run("show", "hw1", "ana")


def test_a_time_with_no_zone_follows_the_courses(desk):
    desk.set("due = 2027-02-01T23:59:00")
    desk.grade(desk.zip("1.zip", {"7-9 - Ana Lopez - Feb 1, 2027 1130 PM/a.ipynb": work()}))
    desk.edit("course.toml", "UTC", "Europe/Paris")
    assert exported(desk)["7"]["handed_in"] == "2027-02-01T23:30:00+01:00"
    assert desk.scores() == desk.scores("1.zip") == {"7": 8}
    assert "Attempt 2" not in desk.run("show", "hw1", "7")


@pytest.mark.parametrize(
    ("due", "time", "score"),
    [
        ("2026-10-31T20:00:00", "2026-11-01-19-30-00", 7),
        ("2027-03-13T20:00:00", "2027-03-14-20-30-00", 6),
        ("2027-02-01T23:59:00", "2027-02-01-23-59-20", 8),
        ("2027-02-01T23:59:00", "2027-02-02-00-00-00", 7),
    ],
)
def test_late_days_are_on_the_courses_clock(desk, due, time, score):
    desk.edit("course.toml", "UTC", "America/New_York")
    desk.set(f"due = {due}")
    assert desk.scores(blackboard(desk, time)) == {"ana": score}


def test_an_assignments_policy_adds_to_the_courses(desk):
    desk.set("due = 2027-02-01T12:00:00\nlate = { grace_minutes = 15 }")
    early, late = (
        blackboard(desk, "2027-02-01-12-10-00"),
        blackboard(desk, "2027-02-01-12-20-00", student="ben"),
    )
    desk.grade(early)
    assert desk.scores(late) == {"ana": 8, "ben": 7}


def test_an_emailed_file_is_as_late_as_the_upload_until_staff_give_its_time(desk):
    desk.set("due = 2027-02-01")
    desk.grade(blackboard(desk, "2027-02-03-10-00-00", work(1)))
    assert desk.scores(desk.write("emailed.ipynb", work()), "--student", "ana") == {"ana": 6}
    assert "6 -> 8" in desk.run("resolve", "hw1", "ana", "--time", "2027-02-01T09:00")


def test_canvass_late_flag_is_in_the_csv_and_staff_can_give_the_time(desk):
    desk.set("due = 2027-02-01")
    desk.run("roster", desk.write("r.csv", 'Student,ID,SIS User ID,Section\n"Lopez, Ana",401,0077,A\n'))
    desk.grade(desk.zip("1.zip", {"lopezana_LATE_401_9001_a.ipynb": work()}))
    assert [exported(desk)["401"][key] for key in ("flagged_late", "student_number")] == ["yes", "0077"]
    assert "not a time" in desk.run("resolve", "hw1", "401", "--time", "noon", ok=False)
    desk.run("resolve", "hw1", "401", "--time", "2027-02-02T09:00")
    assert desk.scores(desk.zip("2.zip", {"lopezana_401_9001_a.ipynb": work()})) == {"401": 7}


@pytest.mark.parametrize(
    ("zone", "status", "score"), [("EST", "graded", 7), ("CET", "graded", 8), ("CST", "attention", 8)]
)
def test_nbgraders_zone_is_read_or_asked_about(desk, zone, status, score):
    desk.set("due = 2027-02-01")
    desk.collect("ana", work(), "")
    desk.write(f"term/submitted/ana/{NAME}/timestamp.txt", f"2027-02-01 22:00:00.000000 {zone}")
    assert [(s["status"], s["score"]) for s in desk.grade().values()] == [(status, score)]
    desk.edit("course.toml", "UTC", "America/Chicago")
    assert [(s["status"], s["score"]) for s in desk.grade().values()] == [("graded", 8)]


def test_the_best_attempt_after_its_penalty_counts_once_each_essay_that_could_win_is_marked(desk):
    desk.set("due = 2027-02-01\nlate = { best_attempt = true }")
    desk.grade(blackboard(desk, "2027-02-01-10-00-00", work(4, "First.")))
    assert desk.scores(blackboard(desk, "2027-02-02-10-00-00", work(6, "Second."))) == {"ana": 7}
    desk.mark("ana", 0)
    assert desk.grade()["ana"]["questions"]["why_running"]["to_mark"]
    desk.mark("ana", 1.5)
    assert [(s["score"], s["complete"]) for s in desk.grade().values()] == [(7.5, True)]


def test_a_bonus_question_adds_to_the_score_and_not_to_the_maximum(desk):
    desk.set('due = 2027-02-01\nbonus = ["why_running"]')
    desk.grade(blackboard(desk, "2027-02-02-10-00-00"))
    desk.mark("ana", 2)
    assert [exported(desk)["ana"][key] for key in ("score", "max_score")] == ["9.2", "8"]
    desk.run("feedback", "hw1")
    assert "(bonus)" in (desk.term / f"feedback/ana/{NAME}/{NAME}.html").read_text()
    desk.edit("course.toml", '["why_running"]', '["why"]')
    assert "'why' is not one of its questions" in desk.run("status", ok=False)
