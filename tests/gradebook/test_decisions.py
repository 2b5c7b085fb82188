"""Lateness, and `extend`, `override` and `resolve`."""

from tests.gradebook.desk import work

WHY = "--reason", "Ill that week", "--by", "Dr Example"
POLICY = "due = 2027-02-01T12:00:00\nlate = { percent_per_day = 10, max_percent = 30, grace_minutes = 5 }"


def test_lateness_follows_the_policy_in_the_courses_zone(desk):
    desk.edit("course.toml", "UTC", "Europe/Paris")
    desk.set(POLICY)
    cases = {"01 11:00:00": 8, "01 11:05:59": 8, "01 11:06:00": 7, "02 11:06:00": 6, "20 11:00:00": 5}
    for number, moment in enumerate(cases):
        desk.collect(f"s{number}", work(), f"2027-02-{moment}.000000")
    assert list(desk.scores().values()) == list(cases.values())


def test_nothing_is_deducted_by_default_or_without_a_real_time(desk):
    desk.set("due = 2020-01-01")
    desk.collect("ana", work(), "2027-02-01 10:00:00.000000")
    assert desk.scores() == {"ana": 8}
    assert "nothing is deducted" in desk.standing("ana").late_note
    desk.set("late = { percent_per_day = 100 }")
    desk.grade(desk.zip("canvas.zip", {"okaforben_LATE_40118_9901_hw1.ipynb": work()}))
    assert desk.scores(desk.folder(cy=work())) == {"ana": 0, "40118": 8, "cy": 8}
    assert "late" in desk.standing("40118").late_note


def test_a_plain_copy_of_late_work_is_still_late(desk):
    desk.set(POLICY)
    desk.collect("ana", work(), "2027-02-03 09:00:00.000000")
    assert desk.scores() == desk.scores(desk.folder(ana=work())) == {"ana": 6}


def test_an_extension_moves_one_due_date_and_can_be_undone(desk):
    desk.set(POLICY)
    for student in ("ana", "ben"):
        desk.collect(student, work(), "2027-02-03 09:00:00.000000")
    desk.grade()
    for until, score in (("+1d", 7), ("2027-02-03", 8)):
        assert "moved to 2027-02-0" in desk.run("extend", "hw1", "ana", until, *WHY)
        assert desk.scores() == {"ana": score, "ben": 6}
    [sentence] = desk.standing("ana").decisions
    assert all(part in sentence for part in ("2027-02-03 23:59", "Dr Example", "Ill that week"))
    assert "before the class's due date" in desk.run("extend", "hw1", "ana", "2026-02-03", ok=False)
    desk.run("extend", "hw1", "ana", "--undo")
    assert desk.scores() == {"ana": 6, "ben": 6}


def test_an_override_outlasts_regrades_and_hides_a_hand_mark_until_undone(desk):
    desk.grade(desk.folder(ana=work(1)))
    desk.mark("ana", 0.5, "Thin.")
    desk.run("override", "hw1", "ana", "update_mean", 5, *WHY)
    desk.run("override", "hw1", "ana", "why_running", 2, *WHY)
    desk.mend_tests()
    assert desk.scores(desk.folder(ana=work(2))) == {"ana": 9}
    assert "Dr Example" in desk.grade()["ana"]["questions"]["update_mean"]["decision"]
    assert "The tests gave 2." in desk.run("show", "hw1", "ana")
    desk.run("override", "hw1", "ana", "why_running", "--undo")
    mark = desk.standing("ana").marks["why_running"]
    assert (mark.score, mark.comment) == (0.5, "Thin.")


def test_excusing_a_question_lowers_the_maximum_and_the_whole_leaves_no_score(desk):
    desk.grade(desk.folder(ana=work(), ben="cut off"))
    desk.run("override", "hw1", "ana", "why_running", "--excuse", *WHY)
    desk.run("override", "hw1", "ben", "--excuse", *WHY)
    found = [
        (s.score, s.max_score, s.complete, s.excused, s.attention) for s in desk.class_standing().students
    ]
    assert found == [(8, 8, True, False, []), (None, 10, True, True, [])]


def test_a_zero_goes_only_to_the_missing_and_lapses_when_work_comes(desk):
    desk.enrol("ana", "ben", "cy", "dee")
    desk.grade(desk.folder(ana=work(), ben="cut off"))
    desk.run("override", "hw1", "dee", "--excuse", *WHY)
    desk.run("override", "hw1", "--zero-missing", *WHY)
    assert desk.scores() == {"ana": 8, "ben": None, "cy": 0, "dee": None}
    assert desk.standing("cy").complete
    desk.grade(desk.folder(cy=work()))
    late = desk.standing("cy")
    assert (late.score, late.complete, late.decisions) == (8, False, [])


def test_attention_ends_when_staff_supply_the_scores_or_accept_them(desk):
    package = ["update_mean needs torch."]
    desk.grade(desk.folder(ana=work(None, attention=package), ben="cut off", cy=work(attention=["Odd."])))
    assert "no score to accept" in desk.run("resolve", "hw1", "ana", "--accept", ok=False)
    desk.run("override", "hw1", "ana", "update_mean", 6, *WHY)
    desk.run("override", "hw1", "ben", "--zero", *WHY)
    desk.run("resolve", "hw1", "cy", "--accept")
    assert [(s["status"], s["score"]) for s in desk.grade().values()] == [("graded", n) for n in (8, 0, 8)]
    assert desk.grade(desk.folder(cy=work(1, attention=["Odd."])))["cy"]["status"] == "attention"


def test_a_chosen_file_is_graded_after_every_download(desk):
    desk.write("subs/ana/one.ipynb", work(1))
    desk.write("subs/ana/two.ipynb", work(5))
    assert desk.grade(desk.folder(ben=work()))["ana"]["status"] == "attention"
    assert "one.ipynb, two.ipynb" in desk.run("resolve", "hw1", "ana", "--file", "three.ipynb", ok=False)
    desk.run("resolve", "hw1", "ana", "--file", "two.ipynb")
    desk.mend_tests()
    assert desk.scores("subs")["ana"] == 7


def test_a_replacement_keeps_the_time_of_what_it_replaces(desk):
    desk.set(POLICY)
    desk.enrol("ana", "ben")
    download = desk.zip("1.zip", {"HW1_ana_attempt_2027-02-01-15-00-00_hw1.ipynb": "cut off"})
    desk.grade(download)
    for student in ("ana", "ben"):
        desk.run("resolve", "hw1", student, "--replace", desk.write("emailed.ipynb", work()), *WHY)
    assert desk.scores(download) == {"ana": 7, "ben": 8}
    assert "emailed.ipynb" in desk.standing("ana").decisions[0]
    assert "cut off" in desk.kept()


def test_slips_get_one_line_and_change_nothing(desk):
    before = desk.grade(desk.folder(ana=work()))
    slips = {
        "override hw1 ana update_mean 7 --reason x": "out of 6",
        "override hw1 ana update_mean nan --reason x": "out of 6",
        "override hw1 ana nope 1 --reason x": "no question",
        "override hw1 ana update_mean 1": "--reason",
        "override hw1 zed --excuse --reason x": "No student",
        "override hw1 --excuse --reason x": "Name a student",
        "override hw1 ana --undo": "no such decision",
        "extend hw1 ana friday": "not a due date",
        "extend hw1 ana +2d": "no due date",
        "resolve hw1 ana": "Say how",
        "resolve hw1 ana --attempt 2": "no such attempt",
        "resolve hw1 ana --replace nowhere": "does not exist",
        "resolve hw1 ana --owner ../up": "cannot be a student's id",
        "resolve hw1 zed --ignore": "neither",
        "grade hw1 --student ana": "give a PATH",
        "show hw1 zed": "No student",
    }
    for command, message in slips.items():
        [line] = desk.run(*command.split(), ok=False).splitlines()
        assert message in line
    assert desk.grade() == before
