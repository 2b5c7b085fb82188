"""Any mix of harmless edits leaves a notebook's marks unchanged, whether it is right or wrong."""

import copy
import random

from tests.engine.drafts import STALE_Q, Draft, cell, handouts, lost, write_class

FAILING = (
    "1 / 0",
    "undefined_name",
    "import no_such_package",
    "def broken(:",
    "raise SystemExit",
    "  x = (",
    "!ls",
)


def reorder(cells, rng):
    rng.shuffle(cells)


def duplicate(cells, rng):
    for each in rng.sample(cells, 10):
        cells.insert(rng.randrange(len(cells)), copy.deepcopy(each))


def restore_stubs(cells, rng):
    stubs = [each for each in handouts()[0]["cells"] if each["cell_type"] == "code"]
    cells += copy.deepcopy(rng.sample(stubs, 10))


def strip_metadata(cells, rng):
    for each in cells:
        each["metadata"] = {}
        each.pop("id", None)


def insert_failing_cells(cells, rng):
    for source in rng.sample(FAILING, 3):
        cells.insert(rng.randrange(len(cells)), cell(source))


def change_line_ends(cells, rng):
    ending = rng.choice(["\r\n", "\r", " \n"])
    for each in cells:
        each["source"] = each["source"].replace("\n", ending)


EDITS = (reorder, duplicate, restore_stubs, strip_metadata, insert_failing_cells, change_line_ends)


def edited(draft, seed):
    rng = random.Random(seed)
    for edit in rng.sample(EDITS, rng.randint(1, len(EDITS))):
        edit(draft.cells, rng)
    return draft


def scores(student):
    return {name: (mark["score"], mark["mistakes"]) for name, mark in student["questions"].items()}


def test_marks_do_not_change(kit, tmp_path):
    originals = {"right": Draft(), "wrong": Draft().answer("q_update", STALE_Q)}
    copies = {
        f"{name}-{seed}": edited(copy.deepcopy(draft), seed)
        for name, draft in originals.items()
        for seed in range(30)
    }
    students = kit.grade("hw1", write_class(tmp_path / "class", originals | copies))
    assert (lost(students["right"]), lost(students["wrong"])) == (set(), {"q_update"})
    for name in copies:
        assert scores(students[name]) == scores(students[name.partition("-")[0]]), name
