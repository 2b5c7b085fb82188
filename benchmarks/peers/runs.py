"""Has each peer grade one submission and then a sample, both from cold."""

import json
import shutil
import sqlite3
import statistics
import sys
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from benchmarks.bench import Bench, timed
from benchmarks.peers.equal_work import check_source, only_what_tdkit_runs, peer_environment
from tdkit.course.materials import Materials
from tdkit.handout import build_handout, fill_in, notebook_bytes, right_answers

Passes = dict[str, set[str]]
"""The questions on which each student has full marks."""

_FULL_MARKS = """
select student_id, base_cell.name from grade
join base_cell on base_cell.id = grade.cell_id join grade_cells on grade_cells.id = grade.cell_id
join submitted_notebook on submitted_notebook.id = grade.notebook_id
join submitted_assignment on submitted_assignment.id = submitted_notebook.assignment_id
where base_cell.name like '%-check' and auto_score = max_score
"""
_OTTER_TEST = """
from otter.test_files import test_case
OK_FORMAT = False
name = {question!r}

@test_case(points=1, hidden=True)
def test_hidden({question}):
    {check}
"""
_OTTER_GRADES = """
import json, pathlib, sys, time
from otter.api import grade_submission
passes, finished = {}, []
for path in map(pathlib.Path, sys.argv[2:]):
    results = grade_submission(str(path), sys.argv[1], quiet=True).results
    passes[path.stem] = [name for name, test in results.items() if test.passed_all]
    finished.append(time.time())
print(json.dumps([passes, finished]))
"""


@dataclass(frozen=True)
class Cost:
    first: float
    further: float

    @classmethod
    def typical(cls, one: float, finished: Iterable[float]) -> "Cost":
        """From the median gap between submissions, which leaves out a kernel's occasional stalls."""
        return cls(one, statistics.median(b - a for a, b in pairwise(sorted(finished))))

    def at(self, size: int) -> float:
        return self.first + self.further * (size - 1)


def run_nbgrader(bench: Bench, materials: Materials, sample: list[Path]) -> tuple[Cost, Cost, Passes]:
    """What `autograde` and `generate_feedback` cost, and who passed what."""
    name = materials.assignment.name
    environment = peer_environment(materials, bench.new_folder())
    solved = notebook_bytes(
        fill_in(materials, build_handout(materials, hints=False), right_answers(materials))
    )
    grading, feedback = [], []
    # The first round only warms the caches.
    for notebooks in (sample[:1], sample[:1], sample):
        root = bench.new_folder()
        _write(root / "source" / name / f"{name}.ipynb", materials, solved, checks=True)
        timed(root, "nbgrader", "generate_assignment", name)
        for path in notebooks:
            _write(
                root / "submitted" / path.stem / name / f"{name}.ipynb",
                materials,
                path.read_bytes(),
                checks=True,
            )
        grading.append(timed(root, "nbgrader", "autograde", name, **environment).seconds)
        feedback.append(timed(root, "nbgrader", "generate_feedback", name).seconds)
    passes: Passes = {path.stem: set() for path in sample}
    with closing(sqlite3.connect(root / "gradebook.db")) as gradebook:
        for student, cell in gradebook.execute(_FULL_MARKS):
            passes[student].add(cell.removesuffix("-check"))
    reported_at = [path.stat().st_mtime for path in root.glob("feedback/*/*/*.html")]
    return Cost.typical(grading[1], autograded_at(root)), Cost.typical(feedback[1], reported_at), passes


def autograded_at(root: Path) -> list[float]:
    return [path.stat().st_mtime for path in root.glob("autograded/*/*/*.ipynb")]


def run_otter(bench: Bench, materials: Materials, sample: list[Path]) -> tuple[Cost, Passes]:
    root = bench.new_folder()
    environment = peer_environment(materials, bench.new_folder())
    (root / "tests").mkdir()
    for name, question in materials.questions.items():
        if question.info.kind != "written":
            check = check_source(name).replace("\n", "; ")
            (root / "tests" / f"{name}.py").write_text(_OTTER_TEST.format(question=name, check=check))
    timed(root, "otter", "generate", "-o", "autograder.zip")
    shutil.rmtree(root / "tests")
    notebooks = [root / path.name for path in sample]
    for path, notebook in zip(sample, notebooks, strict=True):
        _write(notebook, materials, path.read_bytes(), checks=False)
    _, one, many = (
        timed(root, sys.executable, "-c", _OTTER_GRADES, root / "autograder.zip", *chosen, **environment)
        for chosen in (notebooks[:1], notebooks[:1], notebooks)
    )
    passes, finished = json.loads(many.output.splitlines()[-1])
    return Cost.typical(one.seconds, finished), {student: set(names) for student, names in passes.items()}


def _write(path: Path, materials: Materials, data: bytes, *, checks: bool) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(only_what_tdkit_runs(materials, data, checks=checks), indent=1))
