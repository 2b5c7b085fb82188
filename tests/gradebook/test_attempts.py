"""Which attempt counts, and that none is ever lost."""

import itertools
import shutil
from unittest import mock

import pytest

from tdkit.scaffold.assignment import create_assignment
from tests.gradebook.desk import NAME, Desk, work

BLACKBOARD = "HW1_ana_attempt_2027-02-0{}-10-00-00_hw1.ipynb"
CANVAS = "lopezana_40117_990{}_hw1.ipynb"
MOODLE = "Ana Lopez_88231_assignsubmission_file/hw1.ipynb"


def submitted(desk, student):
    [path] = (desk.term / "submitted" / student / NAME).glob("*.ipynb")
    return path


def test_grading_again_changes_nothing(desk):
    first = desk.grade(desk.folder(ana=work(6), ben=work(2)))
    files = {path: path.stat().st_mtime_ns for path in desk.term.rglob("*") if path.is_file()}
    assert desk.grade("subs") == desk.grade() == desk.grade("term/submitted") == first
    assert len(desk.engine_saw) == 2
    assert {path: path.stat().st_mtime_ns for path in desk.term.rglob("*") if path.is_file()} == files


def test_a_replaced_file_is_graded_and_the_old_one_kept(desk):
    for code in (6, 2, 6):
        assert desk.scores(desk.folder(ana=work(code))) == {"ana": code + 2}
        assert submitted(desk, "ana").read_text() == work(code)
    assert desk.kept() == {work(6), work(2)}


def test_an_old_folder_graded_again_does_not_undo_a_newer_one(desk):
    desk.grade(desk.folder("monday", ana=work(1)))
    desk.grade(desk.folder("friday", ana=work(5)))
    assert desk.scores("monday") == {"ana": 7}
    assert desk.scores("monday/ana.ipynb", "--student", "ana") == {"ana": 3}


def test_an_edit_in_submitted_is_graded_and_outlasts_a_fresh_download(desk):
    desk.grade(desk.zip("1.zip", {BLACKBOARD.format(1): "cut off"}))
    handed_in = desk.standing("ana")
    submitted(desk, "ana").write_text(work(4))
    assert desk.scores(desk.zip("2.zip", {BLACKBOARD.format(1): "cut off"})) == {"ana": 6}
    assert desk.kept() == {"cut off", work(4)}
    edited = desk.standing("ana")
    assert (edited.platform, edited.origin, edited.timestamp) == (
        "blackboard",
        handed_in.origin,
        handed_in.timestamp,
    )
    assert desk.scores(desk.zip("3.zip", {BLACKBOARD.format(2): work(5)})) == {"ana": 7}


@pytest.mark.parametrize("pattern", [BLACKBOARD, CANVAS])
def test_the_platforms_latest_counts_in_any_order_of_downloads(tmp_path, pattern):
    for order in itertools.permutations([1, 2, 3]):
        desk = Desk(tmp_path / str(order))
        for number in order:
            scores = desk.scores(desk.zip("download.zip", {pattern.format(number): work(number)}))
        assert list(scores.values()) == [5]
        assert len(desk.kept()) == 3


def test_an_attempt_is_graded_whole_and_never_mixed_with_an_older_one(desk):
    helper = BLACKBOARD.format(1).replace("hw1.ipynb", "helper.py")
    desk.grade(desk.zip("1.zip", {BLACKBOARD.format(1): work(1), helper: "x = 1"}))
    desk.grade(desk.zip("2.zip", {BLACKBOARD.format(2): work(2)}))
    assert list(desk.engine_saw[-1].files) == ["hw1.ipynb"]
    assert {path.name for path in submitted(desk, "ana").parent.iterdir()} == {"hw1.ipynb", "timestamp.txt"}


def test_with_no_order_from_the_platform_an_old_download_changes_nothing(desk):
    desk.grade(desk.zip("1.zip", {MOODLE: work(1)}))
    desk.grade(desk.zip("2.zip", {MOODLE: work(5)}))
    shutil.copy(desk.root / "1.zip", desk.root / "copy.zip")
    assert list(desk.scores("1.zip").values()) == list(desk.scores("copy.zip").values()) == [7]


def test_unknown_order_needs_attention_until_staff_choose(desk):
    paths = desk.folder("a", ana=work(1), ben=work(3)), desk.folder("b", ana=work(5), ben=work(3))
    found = desk.grade(*paths)
    assert (found["ana"]["status"], found["ana"]["score"]) == ("attention", None)
    assert "order is unknown" in found["ana"]["notes"][0]
    assert found["ben"]["status"] == "graded"
    desk.run("resolve", "hw1", "ana", "--attempt", 1)
    assert desk.scores(*paths) == {"ana": 3, "ben": 5}
    later = desk.grade(desk.folder("c", ana=work(6)))["ana"]
    assert (later["status"], later["score"]) == ("attention", 3)


def test_collected_work_is_left_in_place_and_a_newer_one_counts(desk):
    desk.collect("ana", work(1), "2027-02-01 10:00:00.000000")
    assert desk.scores() == {"ana": 3}
    desk.collect("ana", work(5), "2027-02-02 10:00:00.000000")
    assert desk.scores() == {"ana": 7}
    assert desk.standing("ana").timestamp.day == 2
    assert desk.kept() == {work(1), work(5)}


def test_a_folder_that_we_did_not_write_is_never_deleted(desk):
    desk.collect("ana", work(1), "2027-02-01 10:00:00.000000")
    desk.write(f"term/submitted/ana/{NAME}/.notes", "intake skips this")
    desk.grade()
    desk.grade(desk.folder(ana=work(5)))
    assert [path.read_text() for path in desk.term.rglob(".notes")] == ["intake skips this"]


class TestLooseWorkInSubmitted:
    def test_it_is_graded_and_so_is_a_new_version(self, desk):
        places = ["ana.ipynb", "ben/hw1.ipynb", "cy/HW1/mine.ipynb"]
        for code in (1, 5):
            for place in places:
                desk.write(f"term/submitted/{place}", work(code))
            assert desk.scores() == desk.scores() == dict.fromkeys(["ana", "ben", "cy"], code + 2)

    def test_it_goes_only_to_its_own_assignment(self, desk):
        create_assignment(desk.kit.course, "hw2-other")
        stamp = desk.kit.course.assignment(NAME).stamp
        desk.write("term/submitted/ana.ipynb", work(stamp=stamp))
        desk.write("term/submitted/ben/hw1.ipynb", work(1))
        desk.write("term/submitted/cy/final/mine.ipynb", work(2, stamp=stamp))
        desk.write("term/submitted/dee/ps1/problem.ipynb", work(3))
        assert "nothing has been handed in" in desk.run("grade", "hw2")
        desk.write("term/submitted/eve.ipynb", work(4))
        assert desk.scores() == {"ana": 8, "ben": 3, "cy": 4}
        assert f"eve.ipynb. If it is this one, move it into {desk.term}" in desk.run("grade", "hw1")
        assert desk.scores("term/submitted/eve.ipynb")["eve"] == 6
        assert "nothing has been handed in" in desk.run("grade", "hw2")

    def test_beside_filed_work_a_notebook_needs_attention_and_a_note_does_not(self, desk):
        for student, name in (("ana", "scratch.ipynb"), ("ben", "note.txt")):
            desk.collect(student, work(), "2027-02-01 10:00:00.000000")
            desk.write(f"term/submitted/{student}/{name}", work(1))
        desk.write("term/submitted/cy/essay.pdf", "no notebook")
        assert [s["status"] for s in desk.grade().values()] == ["attention", "graded", "attention"]


def test_an_unchanged_path_is_not_read_again_unless_an_original_is_lost(desk):
    desk.grade(desk.folder(ana=work()))
    with mock.patch("tdkit.gradebook.session.read_hand_ins", side_effect=AssertionError):
        assert desk.scores("subs") == {"ana": 8}
    shutil.rmtree(desk.term / "attempts")
    desk.grade("subs")
    assert desk.kept() == {work()}


def test_a_path_with_no_work_or_with_our_own_output_is_pointed_out(desk):
    before = desk.grade(desk.folder(ana=work()))
    assert f"Nothing for {NAME} was found in empty.zip" in desk.run("grade", "hw1", desk.zip("empty.zip", {}))
    assert "what grading wrote" in desk.run("grade", "hw1", "term/autograded", ok=False)
    assert desk.grade("term") == before


def test_term_can_be_restored_from_a_copy_and_its_views_deleted(desk):
    before = desk.grade(desk.zip("1.zip", {BLACKBOARD.format(1): work(3)}))
    shutil.move(desk.term, desk.root / "backup")
    shutil.copytree(desk.root / "backup", desk.term)
    assert desk.grade() == before
    for view in ("submitted", "autograded"):
        shutil.rmtree(desk.term / view)
    assert desk.grade() == before
    assert len(desk.engine_saw) == 1
    assert submitted(desk, "ana").read_text() == work(3)
    assert (desk.term / "autograded/ana" / NAME / f"{NAME}.ipynb").exists()


def test_a_student_keeps_one_id_before_and_after_the_roster(desk):
    [id] = desk.grade(desk.zip("1.zip", {CANVAS.format(1): work(1)}))
    desk.mark(id, 2)
    rows = ["Student,ID,SIS Login ID,Section", '"Lopez, Ana",40117,alopez,A', '"Okafor, Ben",40118,bokafor,A']
    desk.run("roster", desk.write("roster.csv", "\n".join(rows)))
    found = desk.grade(desk.zip("2.zip", {CANVAS.format(2): work(5)}))
    assert found.pop(id)["score"] == 9
    assert [(s["status"], s["score"]) for s in found.values()] == [("missing", None)]


class TestStrays:
    def test_one_is_in_the_json_with_no_score(self, desk):
        [stray] = desk.grade(desk.write(f"{NAME}.ipynb", work())).values()
        assert (stray["status"], stray["score"], stray["max_score"]) == ("attention", None, 10)
        assert {question["score"] for question in stray["questions"].values()} == {None}
        assert "--student" in stray["notes"][0]

    def test_student_settles_it_for_good(self, desk):
        path = desk.write(f"{NAME}.ipynb", work())
        desk.grade(path)
        assert desk.scores(path, "--student", "ana") == desk.scores(path) == {"ana": 8}

    def test_renaming_the_file_settles_it(self, desk):
        desk.grade(desk.folder(ben=work(1), **{NAME: work()}))
        (desk.root / "subs" / f"{NAME}.ipynb").rename(desk.root / "subs/ana.ipynb")
        assert desk.scores("subs") == {"ana": 8, "ben": 3}

    def test_an_owner_does_not_get_the_next_file_of_that_name(self, desk):
        desk.grade(desk.write(f"{NAME}.ipynb", work(6)))
        desk.run("resolve", "hw1", f"{NAME}.ipynb", "--owner", "ana")
        assert desk.scores(f"{NAME}.ipynb") == {"ana": 8}
        assert list(desk.scores(desk.write(f"{NAME}.ipynb", work(1))).values()) == [8, None]

    def test_an_owner_gets_later_versions_from_the_platform(self, desk):
        desk.enrol("s1")
        [name] = desk.grade(desk.zip("1.zip", {MOODLE: work(1)})).keys() - {"s1"}
        assert "No student" in desk.run("resolve", "hw1", name, "--owner", "s2", ok=False)
        desk.run("resolve", "hw1", name, "--owner", "s1")
        assert desk.scores("1.zip") == {"s1": 3}
        later = desk.grade(desk.zip("2.zip", {MOODLE: work(5)}))
        assert [(s["id"], s["status"], s["score"]) for s in later.values()] == [("s1", "graded", 7)]

    def test_a_longer_roster_settles_it(self, desk):
        desk.enrol("ben")
        desk.collect("ana", work(1), "2027-02-01 10:00:00.000000")
        assert [s["status"] for s in desk.grade().values()] == ["missing", "attention"]
        desk.run("roster", desk.write("roster.csv", "id\nana\n"))
        assert desk.scores() == {"ana": 3, "ben": None}


def test_work_under_a_mistaken_id_moves_with_its_marks(desk):
    desk.grade(desk.folder(anna=work(5), scratch=work(0)))
    desk.mark("anna", 1.5, "Fine.")
    desk.run("override", "hw1", "anna", "mean_by_hand", 0, "--reason", "Copied")
    desk.run("resolve", "hw1", "anna", "--owner", "ana")
    desk.run("resolve", "hw1", "scratch", "--ignore")
    assert desk.scores("subs") == {"ana": 7.5}
    assert desk.sql("SELECT student_id FROM submitted_assignment") == [("ana",)]
    assert [path.parent.name for path in desk.term.glob(f"submitted/*/{NAME}")] == ["ana"]
    assert desk.scores(desk.folder(anna=work(6))) == {"ana": 8.5}


def test_work_follows_a_roster_link_with_its_marks_and_edits(desk):
    download = desk.zip("1.zip", {"31877-20455 - Jo Plinth - Mar 2, 2027 405 PM/hw1.ipynb": work(1)})
    [id] = desk.grade(download)
    submitted(desk, id).write_text(work(5))
    desk.grade()
    desk.mark(id, 2)
    roster = desk.write("roster.csv", "id,name\njplinth1,Jo Plinth\njplinth2,Jo Plinth\n")
    desk.run("roster", roster)
    assert desk.grade(download)[id]["status"] == "attention"
    desk.run("roster", roster, "--link", f"{id}=jplinth2")
    found = desk.grade(download)
    assert {(s["status"], s["score"]) for s in found.values()} == {("graded", 9), ("missing", None)}
    assert "9 / 10" in desk.run("show", "hw1", "jplinth2")
