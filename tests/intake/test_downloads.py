"""Each platform's bulk download."""

from datetime import UTC, datetime

import pytest

from tdkit.errors import UserError
from tdkit.roster.student import Student
from tests.intake.support import HANDOUT, OTTER_ZIP, listed, otter_export, owned, take, write, zipped

TWO_STUDENTS = {
    "canvas": ["quillonmara_40117_9920031_{}", "núñezvalezoé_LATE_40152_9920188_{}"],
    "moodle": [
        "Mara Quillon_40117_assignsubmission_file/{}",
        "Zoé Núñez-Vale_40152_assignsubmission_file_{}",
    ],
    "blackboard": [
        "TD Lab_40117_attempt_2026-03-02-16-05-09_{}",
        "TD Lab_40152_poging_2026-03-03-00-12-44_{}",
    ],
    "d2l": [
        "40117-20455 - Mara Quillon - Mar 2, 2026 405 PM/{}",
        "40152-20455 - Zoé V - Mar 3, 2026 1212 AM - {}",
    ],
}


@pytest.mark.parametrize("platform", TWO_STUDENTS)
@pytest.mark.parametrize("form", ["zip", "enclosed", "unzipped", "zip in a folder", "shell glob"])
def test_a_download_is_recognised_with_otter_zips_inside(tmp_path, platform, form):
    first, second = TWO_STUDENTS[platform]
    files = {first.format(HANDOUT): "{}", second.format(OTTER_ZIP): otter_export(), "index.html": ""}
    if form == "enclosed":
        files = {f"monday/{name}": content for name, content in files.items()}
    elif form == "zip in a folder":
        files = {"monday.zip": zipped(files)}
    path = write(tmp_path / ("a.zip" if form in ("zip", "enclosed") else "a"), files)
    attempts = take(*sorted(path.iterdir())) if form == "shell glob" else take(path)
    assert owned(attempts) == {"40117": [HANDOUT], "40152": [HANDOUT]}
    assert {attempt.platform for attempt in attempts} == {platform}


def test_a_file_dropped_into_a_download_makes_no_student(tmp_path):
    path = write(tmp_path / "a.zip", ["ann_101_9001_a.ipynb", "mystery.ipynb", "s7.ipynb"])
    assert owned(take(path, known=[Student("s7")])) == {
        "101": ["a.ipynb"],
        None: ["mystery.ipynb"],
        "s7": ["s7.ipynb"],
    }


def test_a_name_that_fits_canvas_by_chance_does_not_make_a_download(tmp_path):
    stems = {"case_1_2_a", "s1", "s2"}
    assert set(owned(take(write(tmp_path / "d", [f"{stem}.ipynb" for stem in stems])))) == stems
    assert set(owned(take(write(tmp_path / "e", ["ann_1_7_a.ipynb", "bo_2_8_a.ipynb"])))) == {"1", "2"}


def test_a_student_cannot_hand_in_as_another(tmp_path):
    path = write(tmp_path / "d", ["s1/ann_101_9001_a.ipynb", f"s2/{HANDOUT}"])
    assert set(owned(take(path))) == {"s1", "s2"}


@pytest.mark.parametrize(
    ("name", "user", "file", "late"),
    [
        ("teamotter_40160_9920240_td final.ipynb", "40160", "td final.ipynb", False),
        ("7_40160_9920240_td.ipynb", "40160", "td.ipynb", False),
        ("team_7_40160_9920240_td.ipynb", "40160", "td.ipynb", False),
        ("team_7_LATE_40160_9920240_td.ipynb", "40160", "td.ipynb", True),
        ("leeann_late_40160_9920240_td-1.ipynb", "40160", "td-1.ipynb", True),
        ("late_40160_9920240_td.ipynb", "40160", "td.ipynb", False),
        ("leeann_40160_9920240_12345678_hw1.ipynb", "40160", "12345678_hw1.ipynb", False),
        ("leeann_40160_9920240_hw_1_2_LATE_3_4_x.ipynb", "40160", "hw_1_2_LATE_3_4_x.ipynb", False),
        ("leeann_40160_link.html", "40160", "link.html", False),
        ("leeann_LATE_40160_text.html", "40160", "text.html", True),
        ("leeann_40160_9920240_text.html", "40160", "text.html", False),
        ("team_7_40160_text.html", "40160", "text.html", False),
        ("李明_505_1717_作业.ipynb", "505", "作业.ipynb", False),
        ("leeann_2026_1100_td.ipynb", "2026", "td.ipynb", False),
        ("LATE_anon_Ab3dE_9920240_td.ipynb", "anon_Ab3dE", "td.ipynb", True),
    ],
)
def test_canvas_names(tmp_path, name, user, file, late):
    (attempt,) = take(write(tmp_path / "a.zip", [name]))
    assert (owned([attempt]), attempt.flagged_late, attempt.timestamp) == ({user: [file]}, late, None)


def test_canvas_group_numbers_are_told_by_the_roster_or_the_other_files(tmp_path):
    names = ["team_101_40160_9920240_td.ipynb"]
    assert set(owned(take(write(tmp_path / "a.zip", names), known=[listed("40160", canvas="40160")]))) == {
        "40160"
    }
    assert set(owned(take(write(tmp_path / "b.zip", [*names, "bo_40161_9920300_td.ipynb"])))) == {
        "40160",
        "40161",
    }


def test_canvas_files_are_one_attempt_unless_one_replaces_another(tmp_path):
    names = ["a_101_9001_td.ipynb", "a_101_9002_util.py", "b_102_9003_td.ipynb", "b_102_9010_td-1.ipynb"]
    attempts = take(write(tmp_path / "d", names))
    assert [(a.sequence, list(a.contents)) for a in attempts] == [
        (9002, ["td.ipynb", "util.py"]),
        (9003, ["td.ipynb"]),
        (9010, ["td-1.ipynb"]),
    ]


def test_a_canvas_file_sent_again_under_the_same_name_is_a_later_attempt(tmp_path):
    attempts = take(write(tmp_path / "d", ["a_101_9001_td.ipynb", "a_101_9050_td.ipynb"]))
    assert [attempt.sequence for attempt in attempts] == [9001, 9050]


def test_canvas_group_work_reaches_the_members_that_the_roster_lists(tmp_path):
    path = write(tmp_path / "a.zip", ["teamotter_101_9001_td.ipynb"])
    known = [listed(n, f"Ann {n}", canvas=n, group="Team Otter") for n in ("101", "102")]
    assert set(owned(take(path, known=known))) == {"101", "102"}
    (alone,) = take(path, known=[listed("101", "Ann Lee", canvas="101")])
    assert alone.seems_a_groups


def test_an_unknown_canvas_id_is_not_matched_by_name_or_by_another_kind_of_id(tmp_path):
    known = [listed("101", "Ann Lee", **{"canvas": "101", "canvas/sis": "999"})]
    assert set(owned(take(write(tmp_path / "a.zip", ["leeann_999_9001_td.ipynb"]), known=known))) == {None}


def moodle(*people):
    return [f"{name}_{number}_assignsubmission_file/td.ipynb" for name, number in people]


def test_moodle_ids_change_with_the_assignment_but_students_do_not(tmp_path):
    first = take(write(tmp_path / "1.zip", moodle(("Ann Lee", 1), ("Bo Ng", 2), ("Jo Li", 3), ("Jo Li", 4))))
    known = [attempt.owners[0] for attempt in first]
    assert [person.id for person in known] == ["1", "2", "3", "4"]
    names = moodle(("Ann Lee", 2), ("Bo Ng", 1), ("Cy Ek", 3), ("Jo Li", 4))
    second = take(write(tmp_path / "2.zip", names), known=known, name="hw2")
    assert [[person.id for person in attempt.owners] for attempt in second] == [["1"], ["2"], ["3~2"], []]
    assert "3 or 4" in second[3].attention[0]


def test_moodle_online_text_blind_marking_and_students_without_a_group(tmp_path):
    names = moodle(("Participant", 5), ("Participant", 6))
    names += [
        "Participant_5_assignsubmission_onlinetext/onlinetext.html",
        "Default group_assignsubmission_file/a.ipynb",
    ]
    attempts = take(write(tmp_path / "a.zip", names))
    assert owned(attempts) == {None: ["a.ipynb"], "5": ["onlinetext.html", "td.ipynb"], "6": ["td.ipynb"]}
    assert attempts[1].owners[0].name == ""


@pytest.mark.parametrize(
    ("name", "owner"),
    [("Ann Marie Lee", "ann"), ("Otter-Ann Lee", "ann"), ("Lee Ann", "ann"), ("Ann Ng", None)],
)
def test_a_participant_id_counts_if_the_name_agrees(tmp_path, name, owner):
    known = [listed("ann", "Ann Lee", **{"moodle:worksheet 1": "1"})]
    assert set(owned(take(write(tmp_path / "a.zip", moodle((name, 1))), known=known))) == {owner}


def test_a_moodle_group_is_matched_by_name_even_if_its_id_is_a_participants(tmp_path):
    def person(name, number, group):
        return listed(name, name, **{"moodle:worksheet 1": number, "group moodle:worksheet 1": group})

    known = [
        person("ann", "1", "Team Otter"),
        person("bo", "2", "Team Otter"),
        person("cy", "412", "Team Wren"),
    ]
    assert set(owned(take(write(tmp_path / "a.zip", moodle(("Team Otter", 412))), known=known))) == {
        "ann",
        "bo",
    }


def test_blackboard_receipts_name_the_student_and_the_files(tmp_path):
    stem = "TD_Lab_z_nunez_attempt_2026-03-03-00-12-44"
    receipt = (
        "Name: Zoé Núñez (Zo) (z_nunez)\r\nAssignment: TD_Lab\r\n\r\nFiles:\r\n"
        f"\tOriginal filename: my td.ipynb\r\n\tFilename: {stem}_my20td.ipynb\r\n"
    )
    files = {f"{stem}.txt": receipt, f"{stem}_my20td.ipynb": ""}
    files["TD_Lab_z_nunez_attempt_2026-03-01-09-00-00_old.ipynb"] = ""
    files["TD_Lab_a_b_attempt_2026-03-01-09-00-00.txt"] = "Submission Field:\na link"
    attempts = take(write(tmp_path / "a.zip", files))
    assert owned(attempts) == {"a_b": ["receipt.txt"], "z_nunez": ["old.ipynb", "my td.ipynb"]}
    assert attempts[2].time == datetime(2026, 3, 3, 5, 12, 44, tzinfo=UTC)
    assert attempts[2].owners[0].name == "Zoé Núñez (Zo)"


@pytest.mark.parametrize(
    ("roster", "expected"),
    [
        ([], {"z_nunez", "nunez", "mq"}),
        (["z_nunez", "nunez", "mq"], {"z_nunez", "nunez", "mq"}),
        (["nunez", "mq"], {None, "nunez", "mq"}),
    ],
)
def test_blackboard_usernames_with_underscores_and_no_receipt(tmp_path, roster, expected):
    names = [f"TD_Lab_{user}_attempt_2026-03-02-16-05-09_td.ipynb" for user in ("z_nunez", "nunez", "mq")]
    known = [listed(user, blackboard=user) for user in roster]
    assert set(owned(take(write(tmp_path / "a.zip", names), known=known))) == expected


@pytest.mark.parametrize(
    ("date", "time"),
    [
        ("Mar 2, 2026 105 PM", (13, 5)),
        ("Mar 2, 2026 1005 PM", (22, 5)),
        ("Mar 2, 2026 1212 AM", (0, 12)),
        ("Mar 2, 2026 1212\u202fPM", (12, 12)),
        ("02 March 2026 1605", (16, 5)),
        ("2026-03-02 1605", (16, 5)),
        ("02-03-2026 1605", None),
    ],
)
def test_brightspace_dates(tmp_path, date, time):
    (attempt,) = take(
        write(tmp_path / "a.zip", [f"31902-20455 - Zoé Núñez-Vale - {date} - td - final.ipynb"])
    )
    assert owned([attempt]) == {"31902": ["td - final.ipynb"]}
    assert (attempt.timestamp and attempt.timestamp.timetuple()[:5]) == (time and (2026, 3, 2, *time))


def brightspace(*people):
    return [f"{number}-20455 - {name} - Mar 2, 2026 405 PM/td.ipynb" for name, number in people]


@pytest.mark.parametrize(
    "name", ["Zoé Núñez-Vale", "Núñez-Vale, Zoé", "Zoe\u0301 Nunez Vale", "zn - Z N", "zn Zoé Núñez-Vale"]
)
def test_brightspace_is_matched_by_name_or_username(tmp_path, name):
    known = [listed("zn", "Zoé Núñez-Vale", **{"d2l/login": "zn"})]
    (attempt,) = take(write(tmp_path / "a.zip", brightspace((name, 7))), known=known)
    assert (attempt.owners[0].id, attempt.owners[0].keys["d2l"]) == ("zn", "7")


@pytest.mark.parametrize(
    ("roster", "senders"),
    [(["Jo Li", "Jo Li"], [1]), (["Jo Li"], [1, 2]), (["Li Jo"], [1]), (["Jo Lin"], [1])],
)
def test_equal_names_are_never_guessed_between(tmp_path, roster, senders):
    known = [listed(f"u{n}", name) for n, name in enumerate(roster)]
    attempts = take(write(tmp_path / "a.zip", brightspace(*(("Jo Li", n) for n in senders))), known=known)
    assert [(bool(each.attention), each.owners) for each in attempts] == [(True, ())] * len(senders)


GRADESCOPE = """---
submission_1:
  :submitters:
  - :name: Ann Lee
    :sid: 00123
    :email: ann@example.edu
  - :name: Bo Ng
    :sid:
    :email: bo@example.edu
  :created_at: 2026-03-02 08:05:09.000000000 -08:00
"""


def test_gradescope_groups_and_ids_with_leading_zeros(tmp_path):
    files = {"submission_metadata.yml": GRADESCOPE, "submission_1/a.ipynb": "", "submission_2/b.ipynb": ""}
    path = write(tmp_path / "a.zip", {f"assignment_9_export/{name}": text for name, text in files.items()})
    attempts = take(path)
    assert owned(attempts) == {"00123": ["a.ipynb"], "bo@example.edu": ["a.ipynb"], None: ["b.ipynb"]}
    assert attempts[0].timestamp == datetime(2026, 3, 2, 16, 5, 9, tzinfo=UTC)
    known = [Student("u1", email="ANN@example.edu", aliases={"list-id": "u1"}, on_roster=True)]
    group, _ = take(path, known=known)
    assert [owner.id for owner in group.owners] == ["u1"] and "Bo Ng" in group.attention[0]


def test_damaged_gradescope_metadata(tmp_path):
    with pytest.raises(UserError, match="submission_metadata.yml is damaged"):
        take(write(tmp_path / "a.zip", {"submission_metadata.yml": "a: [", "submission_1/a.ipynb": ""}))
