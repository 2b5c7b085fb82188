"""What each platform's own code does with its files, through the command line."""

import csv
import io
import zipfile

import nbformat
import pytest

from tests.gradebook.desk import Desk, work
from tests.intake.support import zipped
from tests.platforms.term import rows_of

WHY = "--reason", "In hospital"
CANVAS = (
    "Student,ID,SIS Login ID,Section,{} (55)\nPoints Possible,,,,10\n"
    '"Abel, Ann",401,a,A\n"Birch, Bo",402,b,A\n"Cole, Cy",403,c,A\n'
)
GROUPS = "canvas_user_id,group_name\n401,Otter\n402,Otter\n"


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path / "course")


def sent(desk, platform, *options):
    desk.run("export", "hw1", "--to", platform, "-o", "out.csv", *options)
    return rows_of((desk.root / "out.csv").read_bytes())


def canvas_grades(desk, *options):
    return {row[1]: row[3] for row in sent(desk, "canvas", *options)[1:]}


def canvas_feedback(desk):
    desk.run("feedback", "hw1", "--to", "canvas", "-o", "out.zip")
    with zipfile.ZipFile(desk.root / "out.zip") as archive:
        return {name.split("_")[1]: archive.read(name) for name in archive.namelist()}


class TestCanvas:
    @pytest.fixture(autouse=True)
    def graded(self, desk):
        desk.run("roster", desk.write("roster.csv", CANVAS.format("HW1")))
        files = {
            "otter_401_9001_a.ipynb": work(words=""),
            "colecy_403_9002_a.zip": zipped({"a.ipynb": work(1, "")}),
        }
        desk.grade(desk.zip("1.zip", files))

    def test_rows_that_would_overwrite_a_teammates_are_left_out(self, desk):
        desk.run("override", "hw1", "--zero-missing", *WHY)
        assert canvas_grades(desk) == {"401": "8", "403": "3"}
        desk.run("roster", desk.write("groups.csv", GROUPS))
        assert canvas_grades(desk) == {"401": "8", "402": "8", "403": "3"}
        desk.run("override", "hw1", "402", "update_mean", 0, *WHY)
        assert canvas_grades(desk) == {"403": "3"}
        assert canvas_grades(desk, "--individually") == {"401": "8", "402": "2", "403": "3"}
        desk.run("override", "hw1", "402", "--excuse", *WHY)
        assert canvas_grades(desk) == {"401": "8", "402": "EX", "403": "3"}

    @pytest.mark.parametrize(("groups", "excused"), [(GROUPS, "401"), (GROUPS, "402"), ("id\n403\n", "401")])
    def test_a_group_gets_no_page_that_is_one_members(self, desk, groups, excused):
        desk.run("roster", desk.write("groups.csv", groups))
        assert canvas_feedback(desk).keys() == {"401", "403"}
        desk.run("override", "hw1", excused, "--excuse", *WHY)
        assert canvas_feedback(desk).keys() == {"403"}

    def test_feedback_opens_under_the_name_of_the_upload(self, desk):
        files = canvas_feedback(desk)
        nbformat.validate(nbformat.reads(files["401"], 4))
        assert b"Ann Abel" in files["401"]
        assert b"Cy Cole" in zipfile.ZipFile(io.BytesIO(files["403"])).read("feedback.html")

    def test_the_only_column_is_not_taken_for_ours(self, desk):
        desk.run("roster", desk.write("roster.csv", CANVAS.format("Final Project")))
        [line] = desk.run("export", "hw1", "--to", "canvas", "-o", "out.csv", ok=False).splitlines()
        assert "--column" in line and not (desk.root / "out.csv").exists()


def test_a_canvas_quiz(desk):
    names = ["abel_ann41001_question_880011_7700123_hw1.ipynb", "41002_question_880011_7700124_hw_1_2.ipynb"]
    assert desk.scores(desk.zip("1.zip", dict.fromkeys(names, work()))) == {"41001": 8, "41002": 8}


def test_gradescope_may_end_a_document_between_entries(desk):
    entry = "submission_{0}:\n  :submitters:\n  - :sid: s{0}\n  :output: |+\n    text\n\n...\n"
    files = {f"submission_{n}/a.ipynb": work(n) for n in (1, 2)}
    files["submission_metadata.yml"] = "---\n" + entry.format(1) + entry.format(2)
    assert desk.scores(desk.zip("1.zip", files)) == {"s1": 3, "s2": 4}


@pytest.mark.parametrize(
    "name",
    [
        "N0123456 - Ann Abel- 12 March 2026 1305 - hw1.ipynb",
        "N0123456 Abel - 13 September 2025 310 PM/a.ipynb",
    ],
)
def test_brightspace_may_put_the_student_number_first(desk, name):
    roster = (
        "OrgDefinedId,Username,Last Name,First Name\n#N0123456,#ann1,Abel,Ann\n#N0123457,#ann2,Abel,Ann\n"
    )
    desk.run("roster", desk.write("roster.csv", roster))
    assert desk.scores(desk.zip("1.zip", {f"123456-654321 - {name}": work()})) == {"ann1": 8, "ann2": None}
    assert desk.standing("ann1").timestamp


@pytest.mark.parametrize("workflow", [[], ["state"], ["state", "marker"]])
@pytest.mark.parametrize(
    "modified",
    [("上次修改（作业）", "上次修改（评分）"), ("One <p>(a)</p>", "Other <p>\n(b)</p>")],
    ids=["zh", "lt"],
)
def test_a_moodle_worksheet_is_read_by_its_shape(desk, modified, workflow):
    def row(key, name, email, status, due, group, marker, grade, most, state, may, *rest):
        optional = [marker] * ("marker" in workflow), [state] * ("state" in workflow)
        return [key, name, email, status, due, group, *optional[0], grade, most, *optional[1], may, *rest]

    text, when = io.StringIO(), "2027年02月1日 星期一 16:05"
    csv.writer(text).writerows(
        [
            row(*"ABCDEFGHIJK", *modified, "L"),
            row(
                "参与人1",
                "Ann Abel",
                "a@example.edu",
                "已提交",
                when,
                "Otter",
                "",
                "",
                "20,00",
                "未",
                "是",
                when,
                "-",
            ),
            row(
                "参与人2",
                "Bo Birch",
                "b@example.edu",
                "已提交",
                when,
                "Otter",
                "K",
                "",
                "20,00",
                "未",
                "否",
                when,
                "-",
            ),
        ]
    )
    desk.run("roster", desk.write("roster.csv", text.getvalue()))
    scores = desk.scores(desk.zip("1.zip", {"Otter_9_assignsubmission_file/a.ipynb": work(words="")}))
    assert scores == {"a@example.edu": 8, "b@example.edu": 8}
    assert sent(desk, "moodle") == [["A", "B", "H", modified[1]], ["参与人1", "Ann Abel", "16", "-"]]


def test_moodle_is_sent_no_more_than_its_maximum_and_is_to_get_grades_first(desk):
    desk.set('bonus = ["newest_weight"]')
    desk.run(
        "roster", desk.write("r.csv", "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,Ann Abel,,9\n")
    )
    [id] = desk.grade(desk.zip("1.zip", {"Ann Abel_1_assignsubmission_file/a.ipynb": work()}))
    desk.mark(id, 2)
    assert sent(desk, "moodle")[1][2] == "9"
    desk.run("export", "hw1", "--to", "moodle", "--out-of", "18", "-o", "out.csv")
    assert ",Ann Abel,18," in (desk.root / "out.csv").read_text()
    assert "before any feedback" in desk.run("export", "hw1", "--to", "moodle", "-o", "out.csv")


def test_work_that_staff_gave_to_another_sends_its_uploader_no_feedback(desk):
    desk.run("roster", desk.write("r.csv", "id,name\nann,Ann Abel\nbo,Bo Birch\ncy,Cy Cole\n"))
    folders = ["Ann Abel_1_assignsubmission_file", "Cole Cy_3_assignsubmission_file"]
    desk.grade(desk.zip("1.zip", {f"{folder}/a.ipynb": work() for folder in folders}))
    desk.run("resolve", "hw1", "ann", "--owner", "bo")
    desk.run("resolve", "hw1", folders[1], "--owner", "cy")
    desk.run("feedback", "hw1", "--to", "moodle", "-o", "out.zip")
    assert zipfile.ZipFile(desk.root / "out.zip").namelist() == [f"{folders[1]}/hw1-mean-feedback.html"]
