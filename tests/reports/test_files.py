"""Which files `feedback` writes, and when it refuses."""

import pytest

from tdkit.errors import UserError
from tdkit.reports import write_reports
from tdkit.standings import Stray
from tests.reports.made_up import class_of, missing, small_class, standing


def test_each_student_with_work_or_a_decided_mark_gets_a_page(tmp_path):
    zero = missing("zero", score=0, decisions=["Given 0 by Tam: nothing came."])
    done = write_reports(class_of(standing("in"), missing("out"), zero), tmp_path)
    assert {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.html")} == {
        "feedback/in/hw1-updates/hw1-updates.html",
        "feedback/zero/hw1-updates/hw1-updates.html",
        "reports/hw1-updates.html",
    }
    assert "Given 0 by Tam" in done.pages["zero"].read_text(encoding="utf-8")


@pytest.mark.parametrize("roster", [[missing("a")], []], ids=["on the roster", "no longer in the class"])
def test_a_page_goes_when_its_work_turns_out_to_be_anothers(tmp_path, roster):
    page = write_reports(class_of(standing("a")), tmp_path).pages["a"]
    write_reports(class_of(*roster, standing("b")), tmp_path)
    assert not page.exists()


def test_one_section_gets_its_own_report_and_only_its_pages(tmp_path):
    done = write_reports(small_class(), tmp_path, section="lab a")
    assert set(done.pages) == {"s1", "s3", "s10"}
    assert [path.name for path in (tmp_path / "reports").iterdir()] == ["hw1-updates.lab-a.html"]
    html = done.class_report.read_text(encoding="utf-8")
    assert "Zoé Sample" in html and "Bo Sample" not in html


def test_section_reports_have_distinct_safe_names_and_are_kept_current(tmp_path):
    report = class_of(standing("a", section="../Lab 1"), standing("b", section="lab/1"))
    first, second = write_reports(report, tmp_path, by_section=True).section_reports
    assert first != second and first.parent == second.parent == tmp_path / "reports"
    report.students[0].score = 12.25
    write_reports(report, tmp_path)
    assert b"12.25" in first.read_bytes() and b"12.25" not in second.read_bytes()


def test_files_with_no_owner_are_enough_for_a_class_report(tmp_path):
    done = write_reports(class_of(strays=[Stray("whose.ipynb", "It matches nobody.")]), tmp_path)
    assert b"whose.ipynb" in done.class_report.read_bytes()


@pytest.mark.parametrize(
    ("report", "options", "message"),
    [
        (class_of(standing(), stale=True), {}, "have changed since .* `tdkit grade hw1-updates`"),
        (class_of(missing("a")), {}, "Nothing has been graded"),
        (class_of(standing()), {"by_section": True}, "No student has a section"),
        (small_class(), {"section": "C"}, "The class has 'Lab A', 'Lab B'"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, report, options, message):
    with pytest.raises(UserError, match=message):
        write_reports(report, tmp_path, **options)
    assert not list(tmp_path.iterdir())
