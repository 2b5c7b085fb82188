"""A fault of the staff's or of tdkit's is reported as one, and never becomes a student's 0."""

import pytest

from tests.engine.drafts import STALE_Q, Draft, lost, said, write_class

HIDDEN = "autograder/hw1_updates/test_hidden.py"


@pytest.fixture
def two_students(tmp_path):
    return write_class(tmp_path / "class", {"ada": Draft(), "bo": Draft().answer("q_update", STALE_Q)})


def add(kit, name, text):
    with (kit.root / name).open("a") as file:
        file.write(text)


def test_a_test_that_the_reference_fails_leaves_its_question_unmarked(kit, two_students):
    add(kit, HIDDEN, "\ndef test_faulty(q_update):\n    assert 1 / 0\n")
    for student in kit.grade("hw1", two_students).values():
        assert (student["status"], lost(student)) == ("attention", {"q_update"})
        assert student["questions"]["q_update"]["score"] is None
        assert "fault in our tests" in said(student) and "test_faulty" in said(student)
    verified = kit.run("verify", "hw1", ok=False).stdout
    assert "the reference fails test_faulty" in verified and "the handout leaks nothing" in verified


ON_A_WRONG_ANSWER = """
def test_faulty(q_update):
    Q = {{"s": {{"a": 0}}, "end": {{"a": 1}}}}
    q_update(Q, "s", "a", 0, "end", True, 1, 1)
    if Q["s"]["a"]:
        {fault}
"""


@pytest.mark.parametrize("fault", ["misspelt", "__import__('os')._exit(9)"], ids=["error", "death"])
def test_a_fault_that_one_answer_reaches_stops_nobody_else(kit, two_students, fault):
    add(kit, HIDDEN, ON_A_WRONG_ANSWER.format(fault=fault))
    students = kit.grade("hw1", two_students, "--jobs", "1")
    assert (students["ada"]["status"], lost(students["ada"])) == ("graded", set())
    assert (students["bo"]["status"], students["bo"]["questions"]["q_update"]["score"]) == ("attention", None)
    assert "not in the student's work" in said(students["bo"])


@pytest.mark.parametrize("fault", ["def broken(:", "import missing", "MISTAKES = [3]", "PROBES = 3"])
def test_a_broken_list_of_mistakes_costs_only_the_names(kit, two_students, fault):
    add(kit, "autograder/hw1_updates/mistakes.py", f"\n{fault}\n")
    mark = kit.grade("hw1", two_students)["bo"]["questions"]["q_update"]
    assert 0 < mark["score"] < 22 and mark["counter_examples"]


def test_a_fault_in_explaining_keeps_the_mark_and_its_message_to_itself(kit, two_students):
    breaking = "import tdkit.grading.explaining as it\nit.Explainer.explain = lambda *_: {}['a hidden case']"
    add(kit, HIDDEN, f"\n{breaking}\n")
    student = kit.grade("hw1", two_students)["bo"]
    assert 0 < student["questions"]["q_update"]["score"] < 22
    assert "KeyError (test_hidden.py" in said(student) and "a hidden case" not in said(student)


def test_a_test_file_that_cannot_be_loaded_is_one_line(kit, two_students):
    add(kit, HIDDEN, "\ndef broken(:\n")
    (line,) = kit.run("grade", "hw1", two_students, ok=False).stderr.splitlines()
    assert "test_hidden.py" in line and "SyntaxError" in line


def test_verify_finds_a_hole_in_the_tests(kit):
    kit.edit(HIDDEN, "@EMPTY_ROW\n", "@pytest.mark.skip\n")
    assert "it earns full marks" in kit.run("verify", "hw1", ok=False).stdout
