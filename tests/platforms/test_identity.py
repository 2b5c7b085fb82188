"""In whatever order rosters and downloads come, nobody is split in two or given another's marks."""

from itertools import permutations

import pytest

from tdkit.errors import UserError
from tests.intake.support import zipped
from tests.platforms.samples import ROSTERS, canvas_roster, d2l_roster, moodle_roster

SCORES = {0: 10, 1: 11, 3: 13, 4: 14}


def moodle_grades(rows):
    return {int(row[0].split()[1]): int(row[2]) for row in rows[1:]}


@pytest.mark.parametrize("platform", ROSTERS)
def test_the_roster_may_come_before_or_after_grading_and_twice(term, platform):
    term.grade(platform, {0: 10, 1: 11})
    ids = set(term.students)
    assert set(term.roster(ROSTERS[platform]()).listed[:2]) == ids
    before = term.export(platform)
    assert term.roster(ROSTERS[platform]()).new == 0
    term.grade(platform, {0: 10, 1: 11})
    assert len(term.students) == 5 and term.export(platform) == before and len(before) == 3


def test_plain_files_then_a_list_then_a_platforms_roster(term):
    term.grade_zip(zipped({"mquillon.ipynb": "1", "402.ipynb": "2", "003.ipynb": "3"}))
    term.roster("username,name\nmquillon,Mara Quillon\ntorrow,=Tam Orrow\n")
    assert term.roster(canvas_roster()).listed == ["mquillon", "402", "torrow", "003", "405"]
    assert {row[1]: row[3] for row in term.export("canvas")[1:]} == {"401": "1", "402": "2", "404": "3"}


def test_two_lists_with_one_name_under_two_ids_are_two_people(term):
    term.roster("id,name\n1,Jo Plinth\n")
    assert term.roster("id,name\n2,Jo Plinth\n").new == 1


@pytest.mark.parametrize(
    "order", list(permutations(["roster 1", "grade 1", "roster 2", "grade 2"])), ids=" ".join
)
def test_two_moodle_assignments_in_any_order(term, order):
    def step(what):
        number = int(what[-1])
        if what.startswith("roster"):
            term.roster(moodle_roster(400 * number + 1))
        else:
            term.grade(
                "moodle", {n: 100 - number * s for n, s in SCORES.items()}, f"hw{number}", 400 * number + 1
            )

    for what in order:
        step(what)
    assert sum(person.name == "Mara Quillon" for person in term.students.values()) == 1
    for number in (1, 2):
        right = {400 * number + 1 + n: 100 - number * score for n, score in SCORES.items()}
        sent = moodle_grades(term.export("moodle", f"hw{number}"))
        assert sent.items() <= right.items() and len(sent) >= 2
        step(f"grade {number}")
        assert moodle_grades(term.export("moodle", f"hw{number}")) == right


def test_one_moodle_roster_serves_the_next_assignment_but_for_namesakes(term):
    term.roster(moodle_roster())
    term.grade("moodle", SCORES, "hw2", first_id=801)
    assert moodle_grades(term.export("moodle", "hw2", out_of=100)) == {801: 10, 802: 11}
    assert len(term.students) == 5 and "2 submissions with no owner" in term.said


@pytest.mark.parametrize("maximum", ["100.00", "200.00"])
def test_another_assignments_worksheet_does_not_give_this_ones_maximum(term, maximum):
    term.roster(moodle_roster(maximum=maximum))
    term.grade("moodle", SCORES, "hw2", first_id=801)
    with pytest.raises(UserError, match="--out-of 100.*--assignment hw2"):
        term.export("moodle", "hw2")
    changes = {"mquillon@example.edu": {"score": 40, "max_score": 80}}
    assert moodle_grades(term.export("moodle", "hw2", changes, out_of=200)) == {801: 100, 802: 22}
    assert moodle_grades(term.export("moodle", "hw2", scale=False)) == {801: 10, 802: 11}
    term.roster(moodle_roster(801, "200.00"))
    assert moodle_grades(term.export("moodle", "hw2")) == {801: 20, 802: 22}


def test_namesakes_who_handed_in_one_assignment_each_are_parted_by_the_worksheets(term):
    term.grade("moodle", {3: 13})
    term.grade("moodle", {4: 14}, "hw2", first_id=801)
    term.roster(moodle_roster())
    term.roster(moodle_roster(801))
    term.grade("moodle", {4: 14}, "hw2", first_id=801)
    assert moodle_grades(term.export("moodle", "hw2")) == {805: 14}
    assert moodle_grades(term.export("moodle")) == {404: 13}


def test_moodle_groups_follow_the_assignments_own_worksheet(term):
    def worksheet(first_id, *groups):
        lines = moodle_roster(first_id).splitlines()
        return "\n".join(f"{line},{group}" for line, group in zip(lines, ["Group", *groups], strict=True))

    otters = zipped({"Otter_77_assignsubmission_file/a.ipynb": "9"})
    term.roster(worksheet(401, "Otter", "Otter", "", "", ""))
    term.grade_zip(otters)
    assert moodle_grades(term.export("moodle")) == {401: 9, 402: 9}
    term.roster(worksheet(801, "Otter", "", "Otter", "", ""))
    term.grade_zip(otters, "hw2")
    assert "--assignment hw2" in term.attempts["hw2"][0].attention[0]
    term.roster(worksheet(801, "Otter", "", "Otter", "", ""), tied_to="hw2-convergence")
    term.grade_zip(otters, "hw2")
    assert moodle_grades(term.export("moodle", "hw2")) == {801: 9, 803: 9}


def test_brightspace_namesakes_wait_for_a_link(term):
    term.grade("d2l", {3: 13, 4: 14})
    assert term.roster(d2l_roster()).undecided == {
        "404": ["jplinth1", "jplinth2"],
        "405": ["jplinth1", "jplinth2"],
    }
    term.grade("d2l", {3: 13, 4: 14})
    assert term.export("d2l", partial=True)[1:] == [] and "2 not in Brightspace's roster" in term.said
    assert "--link 404=ID" in term.attempts["hw1"][0].attention[0]
    term.roster(d2l_roster(), {"404": "jplinth1", "405": "004"})
    term.roster(d2l_roster())
    term.grade("d2l", {3: 13, 4: 14})
    assert term.export("d2l")[1:] == [["#003", "#jplinth1", "13", "#"], ["#004", "#jplinth2", "14", "#"]]
    assert sum(person.on_roster for person in term.students.values()) == 5
    term.grade_zip(zipped({"jplinth1.ipynb": "1"}), "hw2")
    assert term.attempts["hw2"][0].owners[0].id == "404"


@pytest.mark.parametrize("joint", [" ", " - ", "_"])
def test_brightspace_namesakes_are_told_apart_by_a_username_in_the_download(term, joint):
    term.grade_zip(
        zipped({f"{n}-9 - jplinth{n}{joint}Jo Plinth - Mar 2, 2026 405 PM/a.ipynb": str(n) for n in (1, 2)})
    )
    term.roster(d2l_roster())
    assert [row[1:3] for row in term.export("d2l")[1:]] == [["#jplinth1", "1"], ["#jplinth2", "2"]]


@pytest.mark.parametrize("links", [{"nobody": "jplinth1"}, {"401": "nobody"}, {"401": "jplinth1"}])
def test_a_link_that_cannot_be_right_is_refused(term, links):
    term.grade("d2l", {0: 10})
    with pytest.raises(UserError, match="--link"):
        term.roster(d2l_roster(), links)
