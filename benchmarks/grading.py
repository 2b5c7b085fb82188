"""Grading: beside the peers, at scale, and with endless loops in the class."""

import json
import shutil
import statistics
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil

from benchmarks.bench import ENVIRONMENT, Bench, median_of_five, print_table, timed
from benchmarks.peers.runs import Passes, run_nbgrader, run_otter
from tdkit.course.materials import Materials
from tdkit.grading import grade_all
from tdkit.results import Submission

_SIZES = {"hw1": (300, 1000), "hw2": (300,), "hw3": (300,), "hw4": (300,)}
_LOOPS = {
    "none": "",
    "15 that repeat themselves": "at = {n}\n    while at < 99: at *= 1",
    "15 that add up, but never move on": "at = total = {n}\n    while at < 99: total += at + 1",
    "15 that count on": "at = {n}\n    while at >= 0: at += 1",
}


def beside_the_peers(bench: Bench) -> None:
    rates, rows, others = [], [], []
    for assignment, sizes in _SIZES.items():
        materials = bench.materials(assignment)
        sample = sorted(bench.a_class(assignment, sizes[0]).iterdir())[: bench.sample]
        nbgrader, feedback, by_nbgrader = run_nbgrader(bench, materials, sample)
        otter, by_otter = run_otter(bench, materials, sample)
        ours = _passes(timed(bench.new_course(), "tdkit", "grade", assignment, *sample, "--json").output)
        if not ours == by_nbgrader == by_otter:
            raise SystemExit(f"The graders disagree on {assignment}:\n{ours}\n{by_nbgrader}\n{by_otter}")
        marked = sum(question.info.kind != "written" for question in materials.questions.values())
        agreed = f"{sum(map(len, ours.values()))} of {marked * len(sample)}"
        rates.append([assignment, nbgrader.first, nbgrader.further, otter.first, otter.further, agreed])
        for size in sizes:
            course, folder = bench.new_course(), bench.a_class(assignment, size)
            on_all = timed(course, "tdkit", "grade", assignment, folder).seconds
            on_one = timed(bench.new_course(), "tdkit", "grade", assignment, folder, one_core=True).seconds
            peers = [f"{peer.at(size):.0f} s, {peer.at(size) / on_all:.0f}x" for peer in (nbgrader, otter)]
            rows.append([f"{assignment}, {size:,}", on_all, on_one, *peers])
            if size != sizes[0]:
                others += _afterwards(course, folder, size, on_all)
                continue
            reports = timed(course, "tdkit", "feedback", assignment).seconds
            others.append(
                _compared(
                    f"`feedback` {assignment}, {size}",
                    reports,
                    "nbgrader generate_feedback",
                    feedback.at(size),
                )
            )
            others.append(_after_mending_a_test(course, materials, on_all))
        one = timed(bench.new_course(), "tdkit", "grade", assignment, sample[0]).seconds
        others.append(
            _compared(f"one {assignment} submission, cold", one, "nbgrader autograde", nbgrader.first)
        )
    print_table("Grading a class", ["work", "all cores", "one core", "nbgrader", "otter"], rows)
    header = [
        "",
        "nbgrader, first",
        "each further",
        "otter, first",
        "each further",
        "answers passed, in all three",
    ]
    print_table(f"The peers, on {bench.sample} submissions", header, rates)
    print_table("Around grading", ["work", "tdkit", "against", "which takes", "ratio"], others)


def _passes(report: str) -> Passes:
    return {
        student["id"]: {
            name for name, mark in student["questions"].items() if mark["score"] == mark["max_score"]
        }
        for student in json.loads(report)["students"]
    }


def _afterwards(course: Path, folder: Path, size: int, first_run: float) -> list[list[object]]:
    their_help = median_of_five(course, "nbgrader", "--help")
    student = min(folder.iterdir()).stem
    again = {"the same folder": [folder], "no path": []}
    rows = [
        _compared(
            f"`grade` again, {size:,}, {name}",
            median_of_five(course, "tdkit", "grade", "hw1", *paths),
            "the first run",
            first_run,
        )
        for name, paths in again.items()
    ]
    return rows + [
        _compared(
            f"`{command[0]}`, {size:,}",
            median_of_five(course, "tdkit", *command),
            "nbgrader --help",
            their_help,
        )
        for command in (["--help"], ["status"], ["show", "hw1", student])
    ]


def _after_mending_a_test(course: Path, materials: Materials, first_run: float) -> list[object]:
    """The mean over the questions, each of which gains a test in turn."""
    assignment, seconds = materials.assignment, []
    for name in materials.code_questions:
        with (course / "autograder" / assignment.module / "test_hidden.py").open("a") as tests:
            tests.write(f"\n\ndef test_{name}_exists({name}):\n    assert callable({name})\n")
        seconds.append(timed(course, "tdkit", "grade", assignment.name).seconds)
    work = f"`grade` {assignment.name[:3]} again, one test mended"
    return _compared(work, statistics.fmean(seconds), "the first run", first_run)


def _compared(work: str, ours: float, against: str, theirs: float) -> list[object]:
    return [work, ours, against, theirs, f"{theirs / ours:.1f}x"]


def at_scale(bench: Bench) -> None:
    rows = []
    for size in (1000, 10_000):
        course, folder = bench.new_course(), bench.a_class("hw1", size)
        seconds, peak = _time_and_memory(course, ["tdkit", "grade", "hw1", str(folder)])
        again, export, feedback = (
            timed(course, "tdkit", *command).seconds
            for command in (["grade", "hw1"], ["export", "hw1", "-o", "marks.csv"], ["feedback", "hw1"])
        )
        rows.append(
            [
                f"{size:,}",
                seconds,
                f"{1000 * seconds / size:.1f} ms",
                f"{peak >> 20} MB",
                again,
                export,
                feedback,
            ]
        )
        shutil.rmtree(course)
    print_table(
        "Scale, hw1",
        ["submissions", "`grade`", "each", "peak memory", "again", "`export`", "`feedback`"],
        rows,
    )


def _time_and_memory(folder: Path, command: list[str]) -> tuple[float, int]:
    """Memory is the resident size of all its processes added up, so shared pages count more than once."""
    started, peak = time.perf_counter(), 0
    process = subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL)
    root = psutil.Process(process.pid)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(each.memory_info().rss for each in [root, *root.children(recursive=True)]))
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.5)
    if process.returncode:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - started, peak


def with_endless_loops(bench: Bench) -> None:
    assignment = bench.materials("hw1").assignment
    paths = sorted(bench.a_class("hw1", 300).iterdir())
    folder, rows = bench.new_folder(), []
    for kind, loop in _LOOPS.items():
        chosen = enumerate(paths[::20] if loop else ())
        looping = {path.stem: _with_a_loop(path, folder, loop.format(n=n)) for n, path in chosen}
        submissions = [Submission(path.stem, {path.name: looping.get(path.stem, path)}) for path in paths]
        started = others_done = time.perf_counter()
        with closing(grade_all(assignment, submissions)) as results:
            for student, _ in results:
                if student not in looping:
                    others_done = time.perf_counter()
        rows.append([kind, others_done - started, time.perf_counter() - started])
    print_table(
        "Endless loops in a class of 300, engine only", ["loops", "the others are graded", "all are"], rows
    )


def _with_a_loop(path: Path, folder: Path, loop: str) -> Path:
    notebook = json.loads(path.read_bytes())
    notebook["cells"].append({"cell_type": "code", "source": f"def q_update(*args):\n    {loop}"})
    (folder / path.name).write_text(json.dumps(notebook))
    return folder / path.name
