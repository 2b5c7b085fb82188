"""The class report, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tdkit.reports import write_reports
from tdkit.reports.class_page import MAX_UNDIAGNOSED, class_page
from tdkit.reports.summary import summarise
from tdkit.results import Mistake
from tests.reports import made_up


@pytest.fixture
def page(tab, tmp_path):
    return tab.open(write_reports(made_up.small_class(), tmp_path / "term").class_report)


def listed(page):
    return [text.splitlines()[0].split()[-1] for text in page.locator("#students tbody th").all_inner_texts()]


def test_ideas_come_first_and_then_who_needs_attention(page):
    assert page.locator("h2").all_inner_texts()[:2] == ["Ideas to reteach", "Needs attention"]
    first = page.inner_text("#attention")
    assert "s11" in first and "The file is empty." in first
    assert "hw1-updates.ipynb" in first and "tells no student apart" in first


def test_a_mistake_opens_to_its_students_their_code_and_the_section(page):
    first, second = page.locator("#mistakes .idea").all()
    assert "2 students" in first.inner_text() and "No discount" in second.inner_text()
    for summary in first.locator("summary").all():
        summary.click()
    expect(first.locator(".listing").first).to_contain_text("max(Q[s_next].values())")
    assert "Terminal states" in first.inner_text()
    assert set(first.get_by_role("link").all_inner_texts()) == {"Zoé Sample", "Bo Sample"}
    first.get_by_role("button", name="List in the table").click()
    assert listed(page) == ["s2", "s1"]
    page.locator("#only").click()
    assert len(listed(page)) == 8


def test_undiagnosed_answers_that_behave_alike_are_one_group(page):
    group = page.locator("#undiagnosed .group").first
    group.locator("summary").click()
    expect(group.locator(".listing li")).to_have_text(["def q_update(): one", "def q_update(): two"])
    assert "only when the reward is negative" in group.inner_text()


def test_search_finds_names_statuses_and_mistakes(page):
    for words, found in {"ZOE": ["s1"], "missing": ["s12"], "stale bo sample": ["s2"], "nobody": []}.items():
        page.get_by_role("searchbox").fill(words)
        assert listed(page) == found
    page.get_by_role("searchbox").fill("")
    page.get_by_label("Section").select_option("Lab A")
    assert listed(page) == ["s3", "s10", "s12", "s1"]
    assert page.get_by_role("status").inner_text() == "4 of 8"


def test_columns_sort_as_numbers_with_unknown_marks_last(page):
    total = page.get_by_role("button", name="Total")
    total.click()
    assert listed(page) == ["s2", "s3", "s1", "s4", "s5", "s10", "s11", "s12"]
    total.press("Enter")
    assert listed(page) == ["s10", "s4", "s5", "s1", "s3", "s2", "s11", "s12"]
    assert page.locator("[aria-sort=descending]").inner_text() == "Total"
    page.get_by_role("button", name="by_hand", exact=True).click()
    assert listed(page)[0] == "s3"


def test_a_name_leads_to_that_students_report(page):
    assert page.locator("#students").get_by_role("link").count() == 7
    page.locator("#students").get_by_role("link", name="Zoé Sample").click()
    expect(page.locator("header")).to_contain_text("Feedback for Zoé Sample")


def test_a_large_class_is_drawn_in_steps_and_all_of_it_can_be_reached(tab):
    def student(n):
        odd = made_up.code_mark(lost=6, source=f"def q_update(): return {n}", behaviour=str(n))
        return made_up.standing(f"s{n}", odd if n % 4 == 0 else made_up.stale_row_mark())

    html = class_page(summarise(made_up.class_of(*map(student, range(2_000)))), {})
    page = tab.show(html)
    assert len(html) < 1_000_000 and page.locator("*").count() < 6_000
    page.locator("#students .more").click()
    assert page.locator("#students tbody tr").count() == 500
    page.get_by_role("searchbox").fill("s1999")
    assert listed(page) == ["s1999"]
    assert f"{500 - MAX_UNDIAGNOSED} students" in page.locator("#undiagnosed .group").last.text_content()
    assert not tab.complaints


def test_a_row_matches_only_on_what_it_shows(tab):
    maximum = made_up.code_mark(
        lost=1, mistakes=[Mistake("max", "", "", label="Takes the maximum; a key is missing")]
    )
    report = made_up.class_of(
        made_up.standing("a", name="Max"), made_up.standing("b", maximum), made_up.missing("c")
    )
    page = tab.show(class_page(summarise(report), {}))
    for words, found in {
        "Max": "Max a",
        "missing": "c",
        "maximum": "b Takes the maximum; a key is missing",
    }.items():
        page.get_by_role("searchbox").fill(words)
        expect(page.locator("#students tbody th")).to_have_text([found], use_inner_text=True)


def test_back_finds_the_filter_the_order_and_the_open_mistake(page):
    mistake = page.locator("#mistakes .group").first
    page.locator("#mistakes summary").first.click()
    mistake.locator("summary").click()
    mistake.get_by_role("button", name="List in the table").click()
    page.get_by_role("searchbox").fill("sample")
    page.get_by_role("button", name="Total").dblclick()
    page.locator("#students").get_by_role("link").first.click()
    page.wait_for_url("**/s1/**")
    page.go_back()
    assert (listed(page), page.get_by_role("searchbox").input_value()) == (["s1", "s2"], "sample")
    expect(page.locator("#only")).to_contain_text("stale terminal row")
    expect(mistake.locator(".listing").first).to_be_visible()
