"""Whose work is whose, as rosters and groups come and go."""

import pytest

from tests.gradebook.desk import NAME, work
from tests.marking.test_sheets import fill, rows_of


class TestGroups:
    @pytest.fixture(autouse=True)
    def graded(self, desk):
        self.groups(desk, "Otter", "Otter", "Wren", "Wren")
        files = {"otter_401_9001_a.ipynb": work(6), "wren_403_9002_a.ipynb": work(1)}
        self.scores = desk.scores(desk.zip("hw1.zip", files))
        assert self.scores == {"401": 8, "402": 8, "403": 3, "404": 3}

    def groups(self, desk, *names, options=()):
        rows = "".join(f"Student {n},{401 + n},{name}\n" for n, name in enumerate(names))
        return desk.run(
            "roster", desk.write("groups.csv", "name,canvas_user_id,group_name\n" + rows), *options
        )

    @pytest.mark.parametrize("names", [("Otter", "Wren", "Otter", "Wren"), ("A", "B", "A", "B")])
    def test_the_next_assignments_groups_leave_this_ones(self, desk, names):
        assert f"--assignment {NAME}" in self.groups(desk, *names)
        assert desk.scores("hw1.zip") == self.scores
        again = desk.zip("late.zip", {"wren_404_9003_a.ipynb": work(2)})
        assert desk.scores(again) == self.scores | {"403": 4, "404": 4}

    def test_staff_can_correct_them(self, desk):
        assert "changed hands for 402" in self.groups(
            desk, "Otter", "Wren", "Wren", "Wren", options=("--assignment", "hw1")
        )
        assert desk.scores() == self.scores | {"402": 3}

    def test_a_files_name_may_say_whose_they_are(self, desk):
        desk.run("roster", desk.write("hw1 groups.csv", "canvas_user_id,group\n401,Otter\n"))
        assert desk.scores() == self.scores | {"402": None}

    def test_an_essay_is_marked_once_for_all(self, desk):
        desk.run("mark", "hw1", "--sheets", "Kim,Lee", "--csv", "-o", "sheets")
        assert [len(rows_of(sheet)) for sheet in (desk.root / "sheets").iterdir()] == [1, 1]
        desk.run("mark", "hw1", "--merge", fill(desk.root / "sheets/kim.csv", score="2"))
        desk.mark("404", 1)
        assert desk.scores() == {"401": 10, "402": 10, "403": 4, "404": 4}


def test_a_name_in_the_other_order_is_asked_about_until_a_roster_has_it(desk):
    desk.run("roster", desk.write("r.csv", "id,name\ntj,Thomas James\n"))
    said = desk.run(
        "grade", "hw1", desk.zip("1.zip", {"7-9 - James Thomas - Feb 1, 2027 900 AM/a.ipynb": work()})
    )
    assert "could be tj" in said and "--owner ID" in said and desk.scores()["tj"] is None
    desk.run("roster", desk.write("r.csv", "id,name\ntj,Thomas James\njt,James Thomas\n"))
    assert desk.scores() == {"jt": 8, "tj": None}


@pytest.mark.parametrize("roster_first", [True, False])
def test_a_link_by_name_is_redone_when_a_namesake_joins_the_roster(desk, roster_first):
    steps = [
        ["roster", desk.write("r.csv", "id,name\njo1,Jo Plinth\n")],
        ["grade", "hw1", desk.zip("1.zip", {"7-9 - Jo Plinth - Feb 1, 2027 900 AM/a.ipynb": work()})],
    ]
    for step in steps if roster_first else steps[::-1]:
        desk.run(*step)
    [id] = desk.grade()
    desk.mark(id, 2)
    desk.run("roster", desk.write("r.csv", "id,name\njo1,Jo Plinth\njo2,Jo Plinth\n"))
    assert set(desk.scores().values()) == {None}
    desk.run("resolve", "hw1", "7-9 - Jo Plinth - Feb 1, 2027 900 AM", "--owner", "jo2")
    assert desk.scores("1.zip") == {id: None, "jo2": 10}


def test_a_student_who_changes_their_name_keeps_their_work(desk):
    desk.run("roster", desk.write("r.csv", "id,name\njo,Jo Plinth\n"))
    desk.grade(desk.zip("1.zip", {"7-9 - Jo Plinth - Feb 1, 2027 900 AM/a.ipynb": work()}))
    desk.run("roster", desk.write("r.csv", "id,name\njo,Jo Quillon\n"))
    assert desk.scores() == {"jo": 8}
