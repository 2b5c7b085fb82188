"""Marking sheets, out to a team and back."""

import csv
import os
import re

import openpyxl
import pytest

from tdkit.gradebook import open_gradebook
from tdkit.gradebook.rubrics import Item
from tdkit.roster.student import Student
from tests.gradebook.desk import NAME, real_notebook, small_kit, work


@pytest.fixture
def sheets(desk):
    desk.grade(desk.folder(**{"007": work(), "ben": work(words="Less to store."), "cy": work(words="")}))
    return desk.term / "marking" / NAME


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def fill(path, target=None, delimiter=",", **changes):
    """Changes the first row, as a marker would."""
    rows = rows_of(path)
    rows[0] |= changes
    with (target or path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    return target or path


def given(desk, student="007"):
    mark = desk.standing(student).marks["why_running"]
    return mark.score, mark.comment, mark.marker


def test_workbooks_share_the_work_and_merge_with_the_markers_names(desk, sheets):
    desk.run("mark", "hw1", "--sheets", "Kim,Lee")
    for name, score in (("kim", 1.5), ("lee", 0)):
        book = openpyxl.load_workbook(sheets / f"{name}.xlsx")
        _, row = book.active.iter_rows()
        assert "1 point" in row[3].value
        row[5].value, row[6].value = score, f"Très bien,\nsays {name}."
        book.save(sheets / f"{name}.xlsx")
    assert "not in the gradebook" in desk.run("mark", "hw1", "--sheets", "Kim,Lee", ok=False)
    (sheets / "~$kim.xlsx").write_text("Excel has it open")
    assert "Merged 2 marks" in desk.run("mark", "hw1", "--merge", sheets)
    assert "Merged 0 marks" in desk.run("mark", "hw1", "--merge", *sheets.iterdir())
    desk.mend_tests()
    assert desk.scores() == {"007": 9.5, "ben": 8, "cy": 8}
    assert given(desk) == (1.5, "Très bien,\nsays kim.", "Kim")
    assert given(desk, "ben") == (0, "Très bien,\nsays lee.", "Lee")
    assert "Nothing is left" in desk.run("mark", "hw1", "--sheets", "Kim")
    desk.mark("007", 2)
    assert given(desk) == (2, "", "")


def test_a_csv_merges_however_a_spreadsheet_saved_it(desk, sheets):
    desk.enrol(Student("007", section="Lab A", on_roster=True))
    desk.run("mark", "hw1", "--by-section", "--csv")
    assert sorted(path.name for path in sheets.iterdir()) == ["lab-a.csv", "no-section.csv"]
    desk.run(
        "mark",
        "hw1",
        "--merge",
        fill(sheets / "lab-a.csv", delimiter=";", student="7", score="1,5"),
        "--by",
        "Kim",
    )
    assert given(desk) == (1.5, "", "Kim")


def test_conflicts_are_flagged_and_change_nothing(desk, sheets):
    desk.run("mark", "hw1", "--sheets", "Kim", "--csv")
    lee = fill(sheets / "kim.csv", sheets / "lee.csv", score="2", marker="Lee")
    kim = fill(sheets / "kim.csv", score="1")
    printed = desk.run("mark", "hw1", "--merge", kim, lee, ok=False)
    assert "Kim gave 1" in printed and "Lee gave 2" in printed
    assert given(desk) == (None, "", "")
    desk.run("mark", "hw1", "--merge", kim)
    assert "Conflict" in desk.run("mark", "hw1", "--merge", lee, ok=False)
    desk.run("mark", "hw1", "--merge", fill(kim, score="0.5"))
    assert given(desk) == (0.5, "", "Kim")
    desk.run("mark", "hw1", "--merge", lee, "--force")
    assert given(desk) == (2, "", "Lee")


def test_a_row_left_alone_does_not_undo_a_newer_mark(desk, sheets):
    desk.mark("007", 1, "Fair.")
    desk.run("mark", "hw1", "--sheets", "Kim", "--csv", "--all")
    desk.mark("007", 2, "Better.")
    desk.run("mark", "hw1", "--merge", sheets / "kim.csv")
    assert given(desk) == (2, "Better.", "")
    assert "formgrader gave 2" in desk.run(
        "mark", "hw1", "--merge", fill(sheets / "kim.csv", score="0"), ok=False
    )


def test_rows_that_cannot_be_used_are_named(desk, sheets):
    desk.run("mark", "hw1", "--sheets", "Kim", "--csv")
    for changes in (
        {"score": "3"},
        {"score": "-1"},
        {"score": "nan"},
        {"score": "good"},
        {"score": "1", "key": "x"},
    ):
        bad = fill(sheets / "kim.csv", sheets / "bad.csv", **changes)
        assert "bad.csv, row 2 (007)" in desk.run("mark", "hw1", "--merge", bad, ok=False)
    desk.grade(desk.folder(**{"007": work(words="Rewritten.")}))
    assert "has changed" in desk.run("mark", "hw1", "--merge", fill(sheets / "kim.csv", score="1"), ok=False)
    assert given(desk) == (None, "", "")
    assert "not a marking sheet" in desk.run("mark", "hw1", "--merge", "course.toml", ok=False)


def test_a_students_words_are_only_text(desk, sheets):
    desk.grade(desk.folder(**{"007": work(words="=1+1\x00\x0b;=2+2" + "x" * 200_000)}))
    desk.run("mark", "hw1", "--sheets", "Kim")
    desk.run("mark", "hw1", "--sheets", "Kim", "--csv")
    cell = openpyxl.load_workbook(sheets / "kim.xlsx").active["C2"]
    assert (cell.data_type, cell.value[:9]) == ("s", "=1+1;=2+2")
    assert rows_of(sheets / "kim.csv")[0]["answer"].startswith("'=1+1")
    desk.run("mark", "hw1", "--merge", fill(sheets / "kim.csv", score="1"))
    assert given(desk)[0] == 1


def test_item_columns_give_the_score(desk, sheets):
    desk.run("mark", "hw1", "--sheets", "Kim", "--csv")
    for changes, problem in (
        ({"item 1": "2"}, "item 1 must be a number from 0 to 1"),
        ({"item 1": "x", "score": "2"}, "its items come to 1, not 2"),
    ):
        bad = fill(sheets / "kim.csv", desk.root / "bad.csv", **changes)
        assert problem in desk.run("mark", "hw1", "--merge", bad, ok=False)
    fill(sheets / "kim.csv", **{"item 1": "X", "item 2": "0,5"})

    # The sheet was written before the first item's points were changed.
    with open_gradebook(desk.kit.course) as gradebook:
        book = gradebook.book(desk.kit.course.assignment(NAME))
        book.save_rubric("why_running", [Item("Memory.", 0.5), Item("The median.", 1)])
    assert "Merged 1 mark" in desk.run("mark", "hw1", "--merge", sheets)
    assert given(desk) == (1, "", "Kim")
    desk.run("mark", "hw1", "--sheets", "Kim", "--csv", "--all")
    row = rows_of(sheets / "kim.csv")[0]
    assert (row["score"], row["item 1"], row["item 2"]) == ("1", "0.5", "0.5")
    assert "Merged 0 marks" in desk.run("mark", "hw1", "--merge", sheets)
    desk.run("mark", "hw1", "--merge", fill(sheets / "kim.csv", score="", **{"item 2": "0"}))
    assert given(desk)[0] == 0.5


def test_an_edit_of_the_authors_rubric_moves_no_mark(desk, sheets):
    desk.run("mark", "hw1", "--sheets", "Kim", "--csv")
    desk.run("mark", "hw1", "--merge", fill(sheets / "kim.csv", **{"item 1": "x"}))
    desk.edit("autograder/hw1_mean/questions.py", "rubric=[", 'rubric=["6 points: a new first line.",')
    assert desk.scores()["007"] == 9
    assert desk.standing("007").marks["why_running"].items[0].title.startswith("memory and time")


def test_a_student_sees_their_items_once_every_deadline_has_passed(desk, sheets):
    with open_gradebook(desk.kit.course) as gradebook:
        book = gradebook.book(desk.kit.course.assignment(NAME))
        added = [Item("Calls it exact.", -0.5, added=True), Item("Another's slip.", -1, added=True)]
        book.save_rubric("why_running", [*book.rubrics()["why_running"], *added])
    desk.run("mark", "hw1", "--sheets", "Kim", "--csv")
    desk.run("mark", "hw1", "--merge", fill(sheets / "kim.csv", **{"item 1": "x", "item 3": "x"}))

    def criteria():
        desk.run("feedback", "hw1")
        page = (desk.term / "feedback/007" / NAME / f"{NAME}.html").read_text()
        return re.findall(r'<li class="(met|missed)">.*?<p>(\w+).*?<b>(.*?)</b>', page, re.DOTALL)

    assert criteria() == [("met", "memory", "1"), ("missed", "the", "0"), ("missed", "Calls", "-0.5")]
    assert "1 / 1  memory and time" in desk.run("show", "hw1", "007")
    desk.set("due = 2999-01-01")
    assert criteria() == []


def test_new_points_carry_the_rubric_and_stop_a_score_on_the_old_scale(desk, sheets):
    desk.run("mark", "hw1", "--sheets", "Kim,Lee", "--csv")
    kim, lee = fill(sheets / "kim.csv", **{"item 1": "x"}), fill(sheets / "lee.csv", score="1,5")
    desk.run("mark", "hw1", "--merge", kim)
    before = given(desk)[0]
    desk.edit("course.toml", "why_running = 2", "why_running = 8")
    desk.run("grade", "hw1", "--hand-scores", "scale")
    said = desk.run("mark", "hw1", "--merge", kim, lee, ok=False)
    assert "out of 2, but the question is now out of 8" in said and "1 could not" in said
    assert (given(desk)[0], given(desk, "ben")[0]) == (4 * before, None) and before
    desk.run("mark", "hw1", "--merge", fill(lee, score="6", **{"out of": "8"}))
    assert given(desk, "ben")[0] == 6


@pytest.mark.parametrize("score", ["", "1.5"])
def test_a_comment_does_not_put_an_old_score_on_the_new_scale(desk, sheets, score):
    desk.mark("007", 1.5)
    desk.edit("course.toml", "why_running = 2", "why_running = 8")
    desk.grade()
    desk.run("mark", "hw1", "--sheets", "Kim", "--csv", "--all")
    desk.run("mark", "hw1", "--merge", fill(sheets / "kim.csv", score=score, comment="Good."))
    desk.grade("--hand-scores", "scale")
    assert given(desk)[:2] == (6, "Good.")


def test_a_mended_prompt_keeps_the_mark_and_is_not_the_students_words(tmp_path):
    kit = small_kit(tmp_path / "course")
    (kit.root / "ana.ipynb").write_bytes(real_notebook(kit, why_running="It needs no list."))
    kit.grade("hw1", "ana.ipynb")
    kit.run("mark", "hw1", "--sheets", "Kim", "--csv")
    sheet = kit.root / "term/marking" / NAME / "kim.csv"
    kit.run("mark", "hw1", "--merge", fill(sheet, score="1.5"))
    kit.edit(f"assignments/{NAME}/{NAME}.ipynb", "would you keep", "might you keep")
    assert kit.grade("hw1")["ana"]["score"] == 9.5
    kit.run("mark", "hw1", "--sheets", "Kim", "--csv", "--all")
    assert rows_of(sheet)[0]["answer"] == "It needs no list."


def test_an_old_sheet_never_undoes_a_correction(desk):
    desk.grade(desk.folder(ana=work()))
    desk.run("mark", "hw1", "--sheets", "Kim", "--csv", "-o", ".")
    first, draft, second = (
        fill(desk.root / "kim.csv", desk.root / f"{score}.csv", score=score) for score in ("0.5", "1", "2")
    )
    os.utime(draft, (0, 0))
    for sheets in ([first], [second], [first], [first, second]):
        said = desk.run("mark", "hw1", "--merge", *sheets)
    assert "Kim gave 2, which stands" in said
    assert "Conflict" in desk.run("mark", "hw1", "--merge", draft, ok=False)
    assert desk.scores() == {"ana": 10}
    desk.run("mark", "hw1", "--merge", first, "--force")
    assert desk.scores() == {"ana": 8.5}
