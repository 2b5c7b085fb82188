"""What a PATH is, and whose."""

from datetime import UTC, datetime

import pytest

from tdkit.errors import UserError
from tdkit.roster.student import Student
from tests.intake.support import HANDOUT, OTTER_ZIP, listed, otter_export, owned, take, write, zipped

LOOSE = ["s001.ipynb", "s002.ipynb"]
PER_STUDENT = [f"s001/{HANDOUT}", "s002/work/my hw1.ipynb"]
NBGRADER = [f"s001/hw1-updates/{HANDOUT}", f"s002/hw1-updates/{HANDOUT}"]


@pytest.mark.parametrize("names", [LOOSE, PER_STUDENT, NBGRADER])
@pytest.mark.parametrize("container", ["week3", "week3.zip", "hw1.zip"])
@pytest.mark.parametrize("enclosing", ["", "submissions/", "hw1-updates/", "class/hw1/"])
def test_a_class_is_found_however_it_is_wrapped(tmp_path, names, container, enclosing):
    path = write(tmp_path / container, [enclosing + name for name in names])
    assert set(owned(take(path))) == {"s001", "s002"}


@pytest.mark.parametrize("names", [LOOSE, PER_STUDENT, NBGRADER])
def test_a_zips_enclosing_folder_may_have_any_name(tmp_path, names):
    path = write(tmp_path / "a.zip", [f"monday/{name}" for name in names] + ["__MACOSX/monday/._s001.ipynb"])
    assert set(owned(take(path))) == {"s001", "s002"}


@pytest.mark.parametrize(
    "files",
    [[HANDOUT], ["answers.ipynb"], ["a.ipynb", HANDOUT], ["v1/a.ipynb", "v2/a.ipynb"], ["hw1/a.ipynb"]],
)
def test_a_class_of_one_is_not_taken_for_an_enclosing_folder(tmp_path, files):
    assert owned(take(write(tmp_path / "week3", [f"s001/{name}" for name in files]))) == {"s001": files}


@pytest.mark.parametrize("inside", ["", "s001", f"s001/{OTTER_ZIP}"])
def test_an_otter_zip_belongs_to_its_folder_and_leaves_its_pickle_behind(tmp_path, inside):
    path = write(tmp_path / "week3", {f"s001/{OTTER_ZIP}": otter_export()})
    assert owned(take(path / inside)) == {None if inside.endswith(".zip") else "s001": [HANDOUT]}


def test_a_students_zip_is_named_by_its_stem(tmp_path):
    files = {
        "s001.zip": otter_export(),
        "s002_2026_03_02T16_05_09_123456.zip": otter_export(name="s002.ipynb"),
    }
    path = write(tmp_path / "class.zip", files | {"s003.zip": zipped({"a.ipynb": "", "b.ipynb": ""})})
    assert owned(take(path)) == {"s001": [HANDOUT], "s002": ["s002.ipynb"], "s003": ["a.ipynb", "b.ipynb"]}
    assert set(owned(take(write(tmp_path / "s004.zip", [HANDOUT])))) == {"s004"}


@pytest.mark.parametrize(
    "name",
    [
        "hw1-updates",
        "hw1",
        "HW 1",
        "my hw1",
        "hw1 (2)",
        "Copy of hw1_updates",
        "Untitled3",
        "hw2-convergence",
        "td",
        "TD Lab final",
    ],
)
def test_a_name_that_tells_nobody_apart_has_no_owner(tmp_path, name):
    path = write(tmp_path / "week3", [f"{name}.ipynb", "s001.ipynb"])
    (stray,) = take(path / f"{name}.ipynb")
    assert not stray.owners and "--student" in stray.attention[0]
    assert set(owned(take(path))) == {"s001", None}
    assert set(owned(take(path / f"{name}.ipynb", student="007"))) == {"007"}


@pytest.mark.parametrize("name", ["007", "solution", "hw1-s001", "Zoé Núñez", "ann_2026_10_12_final", "a.b"])
def test_a_loose_notebooks_id_is_its_stem(tmp_path, name):
    assert set(owned(take(write(tmp_path / "d", [f"{name}.ipynb"]) / f"{name}.ipynb"))) == {name}


def test_nameless_files_are_never_pooled(tmp_path):
    assert [a.owners for a in take(write(tmp_path / "week3", [HANDOUT, "hw1-updates (1).ipynb"]))] == [(), ()]
    assert [a.owners for a in take(write(tmp_path / "inbox", [HANDOUT]))] == [()]


def test_a_known_students_folder_is_theirs_whatever_it_holds(tmp_path):
    path = write(tmp_path / "s001", [HANDOUT, "scratch.ipynb"])
    assert owned(take(path, known=[Student("s001")])) == {"s001": [HANDOUT, "scratch.ipynb"]}


def test_what_is_not_a_notebook_keeps_its_name_and_staff_files_make_no_student(tmp_path):
    names = ["s1.ipynb", "s1.pdf", "s2.pdf", "s3.py", "s4/link.url", "s5/", "s6.ipynb.txt", "s7.tar.gz"]
    attempts = take(write(tmp_path / "d", [*names, "README.md", "roster.csv", "drawing.py", ".DS_Store"]))
    assert owned(attempts) == {
        "s1": ["s1.ipynb", "s1.pdf"],
        "s2": ["s2.pdf"],
        "s3": ["s3.py"],
        "s4": ["link.url"],
        "s5": [],
        "s6": ["s6.ipynb.txt"],
        "s7": ["s7.tar.gz"],
    }
    assert "empty" in attempts[4].attention[0]


def test_nbgraders_folder_gives_only_this_assignment(tmp_path):
    names = [*NBGRADER, "s001/hw2-convergence/b.ipynb", "s003/hw2-convergence/b.ipynb", "s004/ps1/c.ipynb"]
    path = write(tmp_path / "submitted", names)
    assert owned(take(path)) == {"s001": [HANDOUT], "s002": [HANDOUT]}
    assert owned(take(path / "s001")) == owned(take(path / "s001/hw1-updates")) == {"s001": [HANDOUT]}
    assert take(path / "s003") == []
    write(path, ["s003/hw1-updates/scan.pdf"])
    assert owned(take(path))["s003"] == ["scan.pdf"]


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-02 16:05:09.000000 UTC\n",
        "2026-03-02T16:05:09Z",
        "2026-03-02 17:05:09 +0100",
        "2026-03-02-16-05-09",
        "2026-03-02 11:05:09.000000 EST",
    ],
)
def test_nbgraders_timestamp(tmp_path, text):
    (attempt,) = take(
        write(tmp_path / "submitted", {NBGRADER[0]: "", "s001/hw1-updates/timestamp.txt": text})
    )
    assert attempt.timestamp == datetime(2026, 3, 2, 16, 5, 9, tzinfo=UTC)
    assert list(attempt.contents) == [HANDOUT]


@pytest.mark.parametrize("text", ["yesterday", "2026-13-02 16:05:09 UTC", "2026-03-02 16:05:09 IST"])
def test_an_unclear_timestamp_is_not_guessed(tmp_path, text):
    (attempt,) = take(
        write(tmp_path / "submitted", {NBGRADER[0]: "", "s001/hw1-updates/timestamp.txt": text})
    )
    assert attempt.time is None and attempt.zone


def test_a_roster_is_matched_by_id_username_or_name_and_the_rest_need_attention(tmp_path):
    known = [
        listed(f"0{n}", name, blackboard=f"u{n}") for n, name in enumerate(["A A", "B B", "Cy Dee", "E E"])
    ]
    attempts = take(
        write(tmp_path / "d", ["00.ipynb", "U1.ipynb", "cy_dee.ipynb", "hw1_03.ipynb", "3.ipynb"]),
        known=known,
    )
    assert set(owned(attempts)) == {"00", "01", "02", "03", None}
    assert [a.attention for a in attempts if not a.owners] == [["3 matches nobody on the roster."]]


def test_ids_differ_by_more_than_case_and_stay_the_same(tmp_path):
    path = write(
        tmp_path / "d.zip", ["Ann.ipynb", "ann.ipynb", "a:b.ipynb", "a_b.ipynb", "-x+y.ipynb", "s12.ipynb"]
    )
    first = take(path)
    known = [attempt.owners[0] for attempt in first]
    assert len({person.id.casefold() for person in known}) == 6
    assert not any(set(person.id) & set(":+") or person.id[0] == "-" for person in known)
    assert [attempt.owners for attempt in take(path, known=known)] == [attempt.owners for attempt in first]
    assert set(owned(take(write(tmp_path / "e.zip", ["s1_2.ipynb"]), known=known))) == {"s1_2"}


def test_student_takes_all_the_paths_as_one_attempt(tmp_path):
    path = write(tmp_path / "d", ["a.ipynb", "util.py"])
    assert owned(take(*path.iterdir(), student="s1")) == {"s1": ["a.ipynb", "util.py"]}


def test_a_students_folder_may_hold_a_word_that_a_classs_would(tmp_path):
    path = write(tmp_path / "d", ["in_place/a.ipynb", "class_based/a.ipynb", "section 2/s1.ipynb"])
    assert set(owned(take(path))) == {"in_place", "class_based", "s1"}


def test_a_section_folder_is_told_by_the_roster(tmp_path):
    path = write(tmp_path / "d", ["Monday/s1.ipynb", "Monday/s2.ipynb", "eve/s3.ipynb"])
    assert set(owned(take(path, known=[listed(f"s{n}") for n in (1, 2, 3)]))) == {"s1", "s2", None}


@pytest.mark.parametrize("name", ["s001", "s001.zip"])
def test_a_notebook_named_after_the_subject_is_its_folders(tmp_path, name):
    assert owned(take(write(tmp_path / name, ["td.ipynb"]))) == {"s001": ["td.ipynb"]}


def test_nbgraders_folder_may_use_the_short_name_but_is_not_passed_over_in_silence(tmp_path):
    files = {"s1/HW1/a.ipynb": "", "s1/HW1/timestamp.txt": "2026-03-02 16:05:09 UTC", "s1/hw2/b.ipynb": ""}
    (attempt,) = take(write(tmp_path / "submitted", files))
    assert owned([attempt]) == {"s1": ["a.ipynb"]} and attempt.timestamp
    with pytest.raises(UserError, match="called hw3-control"):
        take(tmp_path / "submitted", name="hw3")


@pytest.mark.parametrize("name", ["s1.zip", "s1_101_9001_td.zip"])
def test_a_lone_damaged_zip_that_names_its_student_needs_attention(tmp_path, name):
    path = write(tmp_path, {name: otter_export()[:40]}) / name
    (attempt,) = take(path, known=[Student("s1", aliases={"canvas": "101"})])
    assert attempt.owners[0].id == "s1" and "damaged" in attempt.attention[0]


def test_nbgraders_class_list_does_not_shut_out_a_newcomer(tmp_path):
    attempts = take(write(tmp_path / "submitted", NBGRADER), known=[Student("s001", on_roster=True)])
    assert set(owned(attempts)) == {"s001", "s002"}


def test_the_course_itself_is_not_a_class(tmp_path):
    with pytest.raises(UserError, match="is a course"):
        take(write(tmp_path, ["course.toml", "s1.ipynb"]))


def test_a_path_that_does_not_exist(tmp_path):
    with pytest.raises(UserError, match="does not exist"):
        take(tmp_path / "nothing")
