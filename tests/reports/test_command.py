"""`tdkit feedback` on notebooks that the real engine graded."""

import json
import zipfile

import pytest

from tdkit.course.loading import load_materials
from tdkit.handout import build_handout, fill_in, right_answers
from tests.gradebook.desk import NAME, real_notebook, small_kit
from tests.support import Kit

STALE_ROW = """\
def q_update(Q, s, a, r, s_next, terminal, alpha, gamma):
    best = max(Q[s_next].values())
    Q[s][a] += alpha * (r + gamma * best - Q[s][a])
"""


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    kit = Kit.copy_to(tmp_path_factory.mktemp("course"))
    materials = load_materials(kit.course.assignment("hw1"))
    answers = right_answers(materials) | {"q_update": STALE_ROW, "two_targets": "One is $\\max_a Q$."}
    download = kit.root / "download"
    download.mkdir()
    notebook = fill_in(materials, build_handout(materials, hints=False), answers)
    (download / "samplemara_40117_9920031_hw1.ipynb").write_text(json.dumps(notebook))
    (download / "samplebo_40118_9920032_hw1.ipynb").touch()
    kit.grades = kit.grade("hw1", download)
    return kit


def test_a_broken_hidden_test_is_quoted_to_staff_alone(tmp_path):
    kit = small_kit(tmp_path / "course")
    (kit.root / "ana.ipynb").write_bytes(real_notebook(kit))
    with (kit.root / "autograder/hw1_mean/test_hidden.py").open("a") as file:
        file.write("\n\ndef test_broken(update_mean):\n    assert False, 'secret'\n")
    kit.grade("hw1", "ana.ipynb")
    kit.run("feedback", "hw1")
    page = (kit.course.data / "feedback/ana" / NAME / f"{NAME}.html").read_text()
    assert "not in your work" in page and "secret" not in page
    assert "secret" in (kit.course.data / "reports" / f"{NAME}.html").read_text()


def test_the_class_report_leads_to_a_real_diagnosis(kit, tab):
    printed = kit.run("feedback", "hw1", "--to", "canvas").stdout
    assert "2 handed in" in printed and "Needs attention" in printed and "Ideas to reteach" in printed

    page = tab.open(kit.course.data / "reports/hw1-updates.html")
    assert "40118" in page.locator("#attention").inner_text()
    page.locator("#mistakes summary").first.click()
    page.locator("#mistakes .group summary").first.click()
    page.locator("#mistakes").get_by_role("link").first.click()
    page.wait_for_url("**/feedback/40117/hw1-updates/hw1-updates.html")
    assert f"{kit.grades['40117']['score']:g} of 100 so far" in page.locator("header").inner_text()
    lesson = page.locator("article").inner_text()
    assert all(text in lesson for text in ("4.925", "4.25", "Reread", "best = max(Q[s_next].values())"))
    assert page.locator("#two_targets .written math").is_visible()

    with zipfile.ZipFile(kit.course.data / "reports/hw1-updates-canvas.zip") as archive:
        [name] = archive.namelist()
        assert "_40117_9920031_" in name and b"4.925" in archive.read(name)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "a.zip"], "goes with --to"),
        (["--to", "blackboard"], "takes no zip"),
        (["--to", "canvas", "-o", "a.zip", "--section", "A"], "whole class"),
    ],
)
def test_options_that_do_not_fit_get_one_line(kit, options, message):
    [line] = kit.run("feedback", "hw1", *options, ok=False).stderr.splitlines()
    assert message in line


def test_marks_from_before_a_change_of_points_are_refused(kit):
    kit.edit("course.toml", "q_update = 22", "q_update = 21")
    try:
        [line] = kit.run("feedback", "hw1", ok=False).stderr.splitlines()
    finally:
        kit.edit("course.toml", "q_update = 21", "q_update = 22")
    assert "tdkit grade hw1-updates" in line
