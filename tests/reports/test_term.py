"""The whole term: its CSV, `show`, its page and the index."""

import csv
from urllib.parse import unquote

import pytest

from tdkit.roster.student import Student
from tdkit.scaffold.assignment import create_assignment
from tests.gradebook.desk import NAME, Desk, work

NAMES = [NAME, "hw2", "term"]


@pytest.fixture
def desk(tmp_path):
    """Each assignment is out of 10, and a blank essay leaves nothing to mark."""
    desk = Desk(tmp_path / "course")
    for name in NAMES[1:]:
        create_assignment(desk.kit.course, name)
    desk.set("weight = 2")
    desk.enrol(Student("ana", "=<b>Ana", section="Lab A", on_roster=True), "ben", "cy", "dee")
    slips = {NAME: ["forgets", "slips once"], "hw2": ["forgets"], "term": []}
    for name, code in zip(NAMES, (6, 3, 0), strict=True):
        handed_in = {"ana": work(code, "", mistakes=slips[name]), "dee": work(code, "")}
        handed_in |= (
            {"ben": work(6, ""), "cy": work(6, "")} if name == NAME else {"ben": work(6, "Unmarked.")}
        )
        desk.run("grade", name, desk.folder(f"for-{name}", **handed_in))
    desk.run("override", "hw2", "dee", "--excuse", "--reason", "Ill")
    return desk


def exported(desk, *options):
    desk.run("export", "-o", "term.csv", *options)
    with (desk.root / "term.csv").open(encoding="utf-8-sig") as file:
        columns = [*NAMES, "term_percent", "percent_so_far", "dropped"]
        return {row["id"]: [row[column] for column in columns] for row in csv.DictReader(file)}


def test_weights_and_drops_never_count_an_unknown_as_zero(desk):
    assert exported(desk) == {
        "ana": ["8", "5", "2", "57.5", "57.5", ""],
        "ben": ["8", "", "", "", "80", ""],
        "cy": ["8", "", "", "", "80", ""],
        "dee": ["8", "EX", "2", "60", "60", ""],
    }
    assert "'=<b>Ana" in (desk.root / "term.csv").read_text()
    assert exported(desk, "--partial")["ben"] == ["8", "8", "8", "", "80", ""]

    desk.edit("course.toml", "seed", "drop_lowest = 1\nseed")
    desk.run("override", "hw2", "--zero-missing", "--reason", "Nothing came")
    rows = exported(desk)
    assert rows["ana"][3:] == ["70", "70", "term"]
    assert rows["ben"][3:] == ["", "80", ""]
    assert rows["cy"] == ["8", "0", "", "", "80", "hw2"]

    desk.edit("course.toml", "[assignments.term]\n", "[assignments.term]\nweight = 0\n")
    assert exported(desk)["cy"][3] == "80"
    assert "one assignment at a time" in desk.run("export", "-o", "x.csv", "--to", "canvas", ok=False)
    desk.mend_tests()
    assert f"tdkit grade {NAME}" in desk.run("export", "-o", "term.csv", ok=False)
    assert "out of date" in desk.run("show", "ana")


def test_show_the_term_page_and_the_index(desk, tab):
    shown = desk.run("show", "ana")
    assert "57.5%" in shown and f"forgets ({NAME}: update_mean; hw2: update_mean)" in shown
    assert "slips once" not in shown and "80% so far" in desk.run("show", "cy")

    for name in NAMES:
        printed = desk.run("feedback", name, "--by-section")
    index = desk.term / "reports/index.html"
    assert str(index) in printed
    page = tab.open(index)
    linked = {
        unquote(url).removeprefix("file://") for url in page.evaluate("[...document.links].map(String)")
    }
    assert linked == {str(path) for path in desk.term.rglob("*.html")} - {str(index)}

    page.get_by_role("link", name="The term").click()
    ana = page.locator("tbody tr").first
    assert all(text in ana.inner_text() for text in ("=<b>Ana", "57.5%", "forgets"))
    assert "Missing" in page.locator("tbody tr", has_text="cy").inner_text()
    page.set_viewport_size({"width": 360, "height": 700})
    assert not tab.scrolls_sideways() and not tab.complaints
    ana.get_by_role("link", name="5 / 10").click()
    page.wait_for_url("**/feedback/ana/hw2/hw2.html")
