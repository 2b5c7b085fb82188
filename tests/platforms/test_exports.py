"""Grade files and feedback zips: the right column and scale, and never an erased or invented grade."""

import zipfile

import pytest

from tdkit.errors import UserError
from tdkit.platforms.columns import choose_column
from tdkit.platforms.export import Export
from tdkit.platforms.feedback_zip import write_feedback_zip, zip_platform
from tdkit.roster.records import Column, PlatformData
from tdkit.spreadsheets.writing import as_text_cell
from tests.intake.support import assignment, zipped
from tests.platforms.samples import MODIFIED, ROSTERS, blackboard_roster, canvas_roster, moodle_roster

FILES = {
    "canvas": [
        ["Student", "ID", "Section", "HW 1: TD updates (5521)"],
        ["Orrow, =Tam", "403", "Lab A", "87.5"],
    ],
    "moodle": [
        ["Identifier", "Full name", "Grade", "Last modified (grade)"],
        ["Participant 403", "'=Tam Orrow", "87.5", MODIFIED],
    ],
    "blackboard": [
        ["Last Name", "First Name", "Username", "TD_Lab [Total Pts: 100 Score] |71"],
        ["Orrow", "'=Tam", "torrow", "87.5"],
    ],
    "d2l": [
        [
            "OrgDefinedId",
            "Username",
            "One step at a time Points Grade <Numeric MaxPoints:100 Weight:10 Category:HW>",
            "End-of-Line Indicator",
        ],
        ["#002", "#torrow", "87.5", "#"],
    ],
}


def grades(platform, rows):
    return [row[FILES[platform][1].index("87.5")] for row in rows[1:]]


@pytest.mark.parametrize("platform", FILES)
def test_only_final_marks_are_sent_unless_asked(term, platform):
    mara, zoe, *_ = term.roster(ROSTERS[platform]()).listed
    term.grade(platform, {0: 40, 1: 50, 2: 87.5})
    changes = {mara: {"complete": False}, zoe: {"status": "attention"}}
    assert term.export(platform, changes=changes) == FILES[platform]
    assert all(
        part in term.said for part in ("1 not fully marked", "1 needing attention", "2 missing", "--partial")
    )
    assert grades(platform, term.export(platform, changes=changes, partial=True)) == ["40", "50", "87.5"]
    changes[zoe]["score"] = None
    assert grades(platform, term.export(platform, changes=changes, partial=True)) == ["40", "87.5"]


@pytest.mark.parametrize("platform", FILES)
def test_an_explicit_zero_is_sent_and_only_canvas_can_excuse(term, platform):
    _, zoe, tam, *_ = term.roster(ROSTERS[platform]()).listed
    term.grade(platform, {0: 40})
    changes = {zoe: {"score": 0.0, "complete": True}, tam: {"excused": True}}
    assert grades(platform, term.export(platform, changes=changes)) == ["40", "0"] + ["EX"] * (
        platform == "canvas"
    )


@pytest.mark.parametrize(
    ("platform", "text"),
    [("canvas", canvas_roster("20,00")), ("moodle", moodle_roster(maximum="20.00"))]
    + [("blackboard", blackboard_roster("20")), ("d2l", ROSTERS["d2l"]("20"))],
    ids=FILES,
)
def test_marks_are_scaled_to_the_column(term, platform, text):
    mara = term.roster(text).listed[0]
    term.grade(platform, {0: 60, 1: 87.5})
    assert grades(platform, term.export(platform, changes={mara: {"max_score": 80}})) == ["15", "17.5"]
    assert "out of 20" in term.said and "excused question" in term.said
    assert grades(platform, term.export(platform, scale=False)) == ["60", "87.5"]
    assert "Above the maximum" in term.said


def test_what_the_platform_has_settled_is_left_alone(term):
    term.roster(canvas_roster().replace("4.00,,", "4.00,EX,", 1))
    term.roster(moodle_roster().replace("Yes", "No", 1))
    for platform, said in [("canvas", "1 excused in Canvas"), ("moodle", "1 locked in Moodle")]:
        term.grade(platform, {0: 10, 1: 11})
        assert grades(platform, term.export(platform)) == ["11"] and said in term.said


@pytest.mark.parametrize(
    ("platform", "text", "said"),
    [
        ("blackboard", "id\n1\n", "tdkit roster"),
        ("d2l", "id\n1\n", "tdkit roster"),
        ("canvas", "id\n1\n", "tdkit roster"),
        ("moodle", "id\n1\n", "worksheet"),
        ("blackboard", blackboard_roster("20 Percentage").replace("TD_Lab", "hw1"), "percentage"),
        ("moodle", moodle_roster().replace("Maximum Grade", "Scale"), "scale"),
        ("canvas", canvas_roster().replace("TD updates", "Final Score"), "total"),
    ],
    ids=range(7),
)
def test_a_file_that_would_not_import_is_not_written(term, platform, text, said):
    term.roster(text)
    term.grade_zip(zipped({"1.ipynb": "5"}))
    with pytest.raises(UserError, match=said):
        term.export(platform, column="5521" if said == "total" else "")


def test_canvas_needs_no_roster(term):
    term.grade("canvas", {0: 10})
    assert term.export("canvas")[0][3] == "hw1-updates out of 100" and "with 100 points" in term.said
    assert term.export("canvas", scale=False)[0][3] == "hw1-updates"


@pytest.mark.parametrize(
    ("platform", "text", "column"),
    [
        ("canvas", "name,canvas_user_id\nMara Quillon,401\n", "TD Lab"),
        ("canvas", "Student,ID,SIS Login ID,Section,HW1 (55)\nMara Quillon,401,mq,A,\n", ""),
        ("d2l", "OrgDefinedId,First Name,Last Name\n#1,Mara,Quillon\n", "TD Lab"),
        ("d2l", "OrgDefinedId,First Name,Last Name,hw1 Points Grade\n#1,Mara,Quillon,\n", ""),
        ("moodle", "id,name\n1,Mara Quillon\n", ""),
    ],
    ids=range(5),
)
def test_a_maximum_that_was_never_read_is_asked_for(term, platform, text, column):
    term.roster(text)
    term.grade(platform, {0: 10})
    with pytest.raises(UserError, match="out of on the platform.*--out-of 100"):
        term.export(platform, column=column)
    assert "10" in term.export(platform, column=column, scale=False)[1]
    assert "2.5" in term.export(platform, column=column, out_of=25)[1]


@pytest.mark.parametrize(
    ("platform", "text", "header"),
    [
        ("canvas", "Student,ID,SIS Login ID,Section\nMara Quillon,401,mq,A\n", "hw1-updates out of 100"),
        ("canvas", "Student,ID,Section,Notes,HW1\nPoints Possible,,,,100\nMara Quillon,401,A\n", "HW1"),
        (
            "d2l",
            "OrgDefinedId,First Name,Last Name\n#1,Mara,Quillon\n",
            "hw1-updates out of 100 Points Grade",
        ),
    ],
    ids=range(3),
)
def test_a_roster_with_no_column_of_the_platforms_own(term, platform, text, header):
    term.roster(text)
    term.grade(platform, {0: 10})
    assert dict(zip(*term.export(platform), strict=True))[header] == "10"


def test_canvas_is_not_sent_someone_whom_its_roster_lacks(term):
    term.grade_zip(zipped({"quillonmara_401_9001_a.ipynb": "1", "studenttest_499_9002_a.ipynb": "2"}))
    term.roster(canvas_roster())
    assert grades("canvas", term.export("canvas")) == ["1"] and "1 not in Canvas's roster" in term.said


def test_partial_is_offered_only_if_it_would_send_more(term):
    term.grade("canvas", {0: 10})
    term.export("canvas", changes={"401": {"status": "attention", "score": None}})
    assert "1 needing attention" in term.said and "--partial" not in term.said


def test_a_moodle_group_graded_before_the_roster_is_never_sent_as_a_participant(term):
    term.grade_zip(zipped({"Otter_401_assignsubmission_file/a.ipynb": "9"}))
    with pytest.raises(UserError, match="worksheet"):
        term.export("moodle")
    term.roster(moodle_roster())
    assert term.export("moodle")[1:] == []


def choose(titles, asked="", name="hw1", saved=None):
    saved = saved or PlatformData()
    saved.columns["canvas"] = [Column(f"{title} ({n})", title, str(n)) for n, title in enumerate(titles, 70)]
    return choose_column(Export(assignment(name), None, saved, asked), "canvas").title


@pytest.mark.parametrize(
    "title", ["hw1-updates", "One Step at a Time", "HW1", "Homework 01", "hw 1 (TD updates)"]
)
def test_the_column_is_found_by_its_title(title):
    assert choose(["hw10", "hw2", "hw1 and hw2 review", title]) == title


def test_a_column_stays_with_the_assignment_that_was_sent_to_it():
    saved = PlatformData()
    assert choose(["TD Lab"], "TD Lab", saved=saved) == "TD Lab"
    with pytest.raises(UserError, match="--column"):
        choose(["TD Lab"], name="hw2", saved=saved)
    titles = ["TD Lab", "Week 5"]
    assert choose(titles, "Week 5", "hw2", saved) == choose(titles, "", "hw2", saved) == "Week 5"


@pytest.mark.parametrize(
    "titles",
    [
        ["Essay"],
        ["TD Lab"],
        ["Assignment 1"],
        ["HW1 peer review"],
        ["hw10"],
        ["Why it works"],
        ["hw1 draft", "hw1 final"],
        ["TD Lab", "Lab 1"],
        ["Quiz", "Project"],
        [],
    ],
)
def test_a_column_is_never_guessed(titles):
    with pytest.raises(UserError, match="--column"):
        choose(titles)


def test_a_column_is_asked_for_by_title_id_or_header():
    assert [choose(["hw1", "Essay"], asked) for asked in ("essay", "71", "Essay (71)")] == ["Essay"] * 3


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@A1", "\t=1", " =1"])
def test_a_formula_stays_text(text):
    assert as_text_cell(text) == f"'{text}"


def feedback(term, platform, **changes):
    standing = term.standing(**changes)
    pages = {row.student.id: term.folder / f"{row.student.id}.html" for row in standing.students}
    for student, page in pages.items():
        page.write_text(student)
    said = write_feedback_zip(zip_platform(platform), standing, pages, term.folder / "out.zip")
    with zipfile.ZipFile(term.folder / "out.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}, said


def test_canvas_feedback_starts_with_the_two_ids_and_needs_an_attachment(term):
    term.grade_zip(zipped({"team_7_LATE_401_9001_a.ipynb": "1", "bo_402_text.html": "2"}))
    files, said = feedback(term, "canvas")
    assert list(files) == ["team_401_9001_hw1-updates-feedback.ipynb"] and "1 with no file" in said


def test_a_moodle_group_gets_one_report_unless_it_is_personal(term):
    term.roster("id,group\na,Otter\nb,Otter\n")
    term.grade_zip(zipped({"Otter_77_assignsubmission_file_/a.ipynb": "9"}))
    assert list(feedback(term, "moodle")[0]) == ["Otter_77_assignsubmission_file_/hw1-updates-feedback.html"]
    files, said = feedback(term, "moodle", a={"decisions": ["Extended: illness."]})
    assert not files and "2 in a group" in said


@pytest.mark.parametrize(("platform", "said"), [("blackboard", "takes no zip"), ("d2l", "none was graded")])
def test_no_zip_where_it_could_not_be_uploaded(term, platform, said):
    term.grade("canvas", {0: 1})
    with pytest.raises(UserError, match=said):
        feedback(term, platform)
