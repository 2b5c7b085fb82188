"""What a further download, or an emailed file, changes."""

import shutil
import zipfile

import pytest

from tdkit.scaffold.assignment import create_assignment
from tests.gradebook.desk import NAME, work

MOODLE = "Ana Lopez_88231_assignsubmission_file/hw1.ipynb"


def moodle(desk, name, day, text):
    with zipfile.ZipFile(desk.root / name, "w") as archive:
        archive.writestr(zipfile.ZipInfo(MOODLE, (2027, 2, day, 9, 0, 0)), text)
    return name


def test_going_back_to_an_earlier_version_counts_and_an_old_download_does_not(desk):
    for day, code in enumerate((1, 5, 1), 1):
        assert desk.scores(moodle(desk, f"{day}.zip", day, work(code))) == {"88231": code + 2}
    shutil.copy(desk.root / "2.zip", desk.root / "3.zip")
    shutil.unpack_archive(desk.root / "2.zip", desk.root / "unzipped")
    assert desk.scores("3.zip") == desk.scores("unzipped") == {"88231": 3}


def test_a_fresh_download_with_nothing_new_leaves_an_emailed_file(desk):
    desk.grade(moodle(desk, "1.zip", 1, work(1)))
    desk.grade(desk.write("emailed.ipynb", work(5)), "--student", "88231")
    assert desk.scores(moodle(desk, "2.zip", 2, work(1))) == {"88231": 7}


@pytest.mark.parametrize("size", [1, 3])
def test_another_assignments_download_displaces_nothing(desk, size):
    def download(name, first, stamp):
        text = work(first // 1000, stamp=f"tdkit-handout:{stamp}:0")
        return desk.zip(name, {f"student_{401 + n}_{first + n}_a.ipynb": text for n in range(size)})

    create_assignment(desk.kit.course, "hw2-other")
    before = desk.scores(download("hw1.zip", 1000, NAME))
    said = desk.run("grade", "hw1", download("hw2.zip", 5000, "hw2-other"))
    assert "work for hw2-other" in said + desk.run("show", "hw1", "401")
    assert desk.scores("hw1.zip") == before


def test_an_override_is_asked_about_when_the_answer_changes(desk):
    desk.grade(desk.folder(ana=work(1)))
    desk.run("override", "hw1", "ana", "update_mean", 5, "--reason", "Ill that week")
    assert desk.grade(desk.folder(ana=work(1, "Other words.")))["ana"]["status"] == "graded"
    assert "was set to 5 before this answer" in desk.run("grade", "hw1", desk.folder(ana=work(6)))
    assert "ana, graded, 7 / 10" in desk.run("resolve", "hw1", "ana", "--accept")
    assert "ana, graded, 8 / 10" in desk.run("override", "hw1", "ana", "update_mean", "--undo")


def test_student_is_not_for_a_whole_download(desk):
    download = desk.zip("c.zip", {"ann_101_9001_a.ipynb": work(), "bo_102_9002_a.ipynb": work()})
    assert "from 2 people" in desk.run("grade", "hw1", download, "--student", "s1", ok=False)


@pytest.mark.parametrize("size", [2, 3, 4])
@pytest.mark.parametrize("path", ["subs/monday", "subs", "monday.zip", "other.zip"])
def test_a_folder_means_what_its_zip_means(desk, size, path):
    students = dict.fromkeys(["ana", "ben", "cy", "dee"][:size], work())
    desk.folder("subs/monday", **students)
    for name in ("monday.zip", "other.zip"):
        desk.zip(name, {f"monday/{id}.ipynb": text for id, text in students.items()})
    assert desk.grade(path).keys() == students.keys()
