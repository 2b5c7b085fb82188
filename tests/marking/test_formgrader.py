"""nbgrader's real formgrader, in real Chromium."""

import csv
import os
import re
import socket
import subprocess
import sys

import psutil
import pytest
from playwright.sync_api import expect

from tdkit.roster.student import Student
from tests.gradebook.desk import NAME, work

SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
ANSWER = f"</pre>{SCRIPT}\n\n[link](javascript:void(window.ran=1)) $\\href{{javascript:ran=1}}{{x}}$ é🙂"


@pytest.fixture
def formgrader(desk, tmp_path):
    """Its address and its process, with one answer left to mark."""
    desk.enrol(Student("ana", "Ana", SCRIPT, SCRIPT, on_roster=True), "ben")
    desk.grade(desk.folder(ana=work(4, ANSWER, notes=[SCRIPT]), ben=work(words="")))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-P", "-m", "tdkit", "mark", "hw1", "--no-browser", "--port", str(port)]
    environment = os.environ | {"JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime")}
    with subprocess.Popen(
        command, cwd=desk.root, env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield re.search(r"http\S+", server.stdout.readline())[0], psutil.Process(server.pid)
        finally:
            server.terminate()


def test_a_typed_score_reaches_the_export_and_nothing_of_a_students_runs(desk, formgrader, browser):
    address, server = formgrader
    assert {c.laddr.ip for c in server.net_connections() if c.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    with browser.new_context() as context:
        context.route(re.compile(r"^(?!http://127\.0\.0\.1:)"), lambda route: route.abort())
        page = context.new_page()
        assert "/login" in context.request.get(address.partition("?")[0], max_redirects=0).headers["location"]
        page.goto(address, wait_until="networkidle", timeout=120_000)
        answer = page.locator(".nbgrader_cell pre").first
        expect(answer).to_be_in_viewport()
        assert answer.text_content() == ANSWER
        assert page.evaluate("window.ran") is None
        assert "1 point" in page.inner_text("body")

        # The page stays open, and keeps working, through a regrade.
        desk.mend_tests()
        desk.grade()
        for box, text in (("input#why_running", "1.5"), ("#why_running-comment", "Say what is lost.")):
            with page.expect_response(lambda response: response.request.method == "PUT") as saved:
                page.fill(box, text)
                page.locator(box).blur()
            assert saved.value.ok

        page.get_by_role("link", name="Manual Grading").click()
        for _ in ("assignment", "notebook"):
            page.locator("#main-table").get_by_role("link", name=NAME).click()
            page.wait_for_load_state("networkidle")
        expect(page.locator("#main-table")).to_contain_text("7.5 / 10")
        assert page.evaluate("window.ran") is None

    desk.run("export", "hw1", "-o", "grades.csv")
    with (desk.root / "grades.csv").open(encoding="utf-8-sig") as file:
        ana = next(csv.DictReader(file))
    assert (ana["why_running"], ana["score"]) == ("1.5", "7.5")
    desk.run("feedback", "hw1")
    assert "Say what is lost." in next(desk.term.glob("feedback/ana/*/*.html")).read_text()
