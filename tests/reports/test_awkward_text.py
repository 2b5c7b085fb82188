"""Both reports, with awkward text in every place that a student can fill."""

import re

import pytest

from tdkit.cli.feedback import say_top
from tdkit.reports import write_reports
from tdkit.reports.student_page import student_page
from tdkit.results import CounterExample, ErrorSite
from tdkit.standings import Stray
from tests.reports import made_up

MARKUP = (
    """"'></script></style></title><!--<script>window.ran = 1</script>"""
    """<img src="x.png" onerror="window.ran = 1"> ![](x.png) [go](javascript:window.ran=1) """
    """$\\text{<img src=x.png onerror=window.ran=1>}$ \x1b[2J\ud800"""
)
WIDE = "W" * 300 + " $" + "x+" * 200 + "x$\n\n" + "|wide" * 60 + "\n" + "|-" * 60


def class_with(text):
    example = CounterExample(text, text, text, (text,), (text,), text)
    error = ErrorSite(text, text, 12, 1, text)
    code = made_up.code_mark(lost=6, source=text, when=text, formulas=[text], examples=[example], error=error)
    code.result.notes = [text] * 100
    marks = code, made_up.number_mark(text), made_up.essay_mark(text, 5, comment=text, marker=text)
    said = {"notes": [text], "decisions": [text], "notebook": text, "name": text, "section": text}
    students = made_up.standing("s1", *marks, **said), made_up.unreadable("s2", text, name=text, section="B")
    return made_up.class_of(*students, strays=[Stray(text, text)])


def both_pages(text, folder):
    done = write_reports(class_with(text), folder / "term")
    return done.pages["s1"], done.class_report


@pytest.mark.parametrize("policy", ["kept", "removed"])
def test_markup_stays_text_and_nothing_is_fetched(tab, tmp_path, policy):
    """The policy is a second guard: the pages must be safe in a viewer that drops it."""
    for path in both_pages(MARKUP, tmp_path):
        if policy == "removed":
            html, found = re.subn(
                rb'<meta http-equiv="Content-Security-Policy"[^>]*>', b"", path.read_bytes()
            )
            assert found == 1
            path.write_bytes(html)
        page = tab.open(path)
        tab.unfold()
        assert "<script>window.ran = 1</script>" in page.locator(".listing").first.inner_text()
        assert page.evaluate("window.ran") is None
        assert page.locator("img, [onerror], [href^=javascript]").count() == 0
        assert tab.requests == [path.as_uri()] and not tab.complaints


def test_the_policy_stops_a_script_that_got_in(tab, tmp_path):
    for path in both_pages("plain", tmp_path):
        page = tab.show(path.read_bytes().replace(b"<main>", b"<main><script>window.ran = 1</script>"))
        assert page.evaluate("window.ran") is None
    assert len(tab.complaints) == 2 and "Content Security Policy" in tab.complaints[0]


def test_nothing_makes_a_phone_scroll_sideways(tab, tmp_path):
    tab.page.set_viewport_size({"width": 320, "height": 640})
    for path in both_pages(WIDE, tmp_path):
        tab.open(path)
        tab.unfold()
        assert not tab.scrolls_sideways()


def test_a_flood_of_text_makes_a_small_report():
    report = class_with("flood " * 1_000_000)
    assert len(student_page(report, report.students[0])) < 200_000


def test_the_terminal_gets_no_control_codes(tmp_path, capsys):
    say_top(write_reports(class_with("a\x1b[2J\r\n\x9bb\u202e"), tmp_path).summary)
    printed = capsys.readouterr().out
    assert "[2J" in printed and printed.replace("\n", "").isprintable()
