"""nbgrader's real formgrader, in real Chromium."""

import csv
import json
import os
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tdkit.roster.student import Student
from tests.gradebook.desk import NAME, work
from tests.marking.conftest import free_port

SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
ANSWER = f"</pre>{SCRIPT}\n\n[link](javascript:void(window.ran=1)) $\\href{{javascript:ran=1}}{{x}}$ é🙂"


@pytest.fixture
def formgrader(desk, tmp_path):
    """The address of a stock server, with one answer left to mark."""
    desk.enrol(Student("ana", "Ana", SCRIPT, SCRIPT, on_roster=True), "ben")
    desk.grade(desk.folder(ana=work(4, ANSWER, notes=[SCRIPT]), ben=work(words="")))
    desk.run("feedback", "hw1")
    port, token = free_port(), os.urandom(16).hex()
    settings = {
        "ServerApp": {"ip": "127.0.0.1", "port": port, "allow_root": True, "root_dir": str(desk.term)},
        "IdentityProvider": {"token": token, "cookie_options": {"path": "/"}},
    }
    (tmp_path / "server.json").write_text(json.dumps(settings))
    command = [sys.executable, "-P", "-m", "jupyter_server", "--config", tmp_path / "server.json"]
    environment = os.environ | {"JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime")}
    [(row,)] = desk.sql("SELECT notebook_id FROM tdkit_shown WHERE student = 'ana'")
    with subprocess.Popen(
        command, cwd=desk.term, env=environment, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            assert any("is running at" in line for line in server.stderr)
            yield f"http://127.0.0.1:{port}/formgrader/submissions/{row}/?token={token}"
        finally:
            server.terminate()


def test_a_typed_score_reaches_the_export_and_nothing_of_a_students_runs(desk, formgrader, browser):
    address = formgrader
    with browser.new_context() as context:
        context.route(re.compile(r"^(?!http://127\.0\.0\.1:)"), lambda route: route.abort())
        page = context.new_page()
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

        # What the Autograde and Generate Feedback buttons send.
        files = {path: path.read_bytes() for path in desk.term.glob(f"*/*/{NAME}/*")}
        assert {"autograded", "feedback"} <= {path.parents[2].name for path in files}
        for action in (f"submission/{NAME}/ana/autograde", f"assignment/{NAME}/ana/generate_feedback"):
            reply = context.request.post(re.sub(r"submissions/\w+/", f"api/{action}", address))
            assert "This is graded by tdkit" in reply.text()
        assert {path: path.read_bytes() for path in files} == files

    desk.run("export", "hw1", "-o", "grades.csv")
    with (desk.root / "grades.csv").open(encoding="utf-8-sig") as file:
        ana = next(csv.DictReader(file))
    assert (ana["why_running"], ana["score"]) == ("1.5", "7.5")
    desk.run("feedback", "hw1")
    assert "Say what is lost." in next(desk.term.glob("feedback/ana/*/*.html")).read_text()
