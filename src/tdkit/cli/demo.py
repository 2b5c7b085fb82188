"""`tdkit demo`: a course and a made-up class, taken through the same steps as a real one."""

import os
import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import click

from tdkit.cli._printing import say
from tdkit.cli.feedback import feedback, say_top, write_index
from tdkit.cli.release import release
from tdkit.course import Assignment, load_course
from tdkit.course.loading import load_materials
from tdkit.errors import UserError
from tdkit.files import write_atomically
from tdkit.gradebook import open_gradebook
from tdkit.gradebook.session import grade
from tdkit.reports import Feedback
from tdkit.scaffold.course import create_course
from tdkit.scaffold.sample_class import write_class
from tdkit.scaffold.sample_writing import small_class_writing, whole_class_writing
from tdkit.standings import Standing

FOLDER = Path("tdkit-demo")

_MARKER = ".made-by-tdkit-demo"
_SEED = 2015
_CLASS = 36


@click.command()
def command() -> None:
    print(f"Making a course and a made-up class in {FOLDER}/ ...", flush=True)
    rounds = demo(FOLDER)
    say()
    say_top(rounds[0].summary)
    say(f"\nIt is an ordinary course: try `cd {FOLDER}`, then `tdkit status` or `tdkit mark hw1`.")
    say("\nOpen these in a browser:")
    say(f"  {os.path.relpath(telling_page(rounds[0]))}  (what one student gets)")
    say(f"  {os.path.relpath(write_index(load_course(FOLDER)))}  (every report)")


def demo(folder: Path) -> list[Feedback]:
    """Each assignment's reports. The first has a whole class, with two files that need attention."""
    _start_afresh(folder)
    course = create_course(folder, _SEED)
    assignments = list(course.assignments.values())
    with open_gradebook(course):
        pass  # Made now, before two processes want it.
    reports = []
    with ProcessPoolExecutor(1) as meanwhile:
        handouts = meanwhile.map(release, assignments)
        for assignment in assignments:
            download = _hand_in(assignment, whole_class=assignment is assignments[0])
            # For so few notebooks, a second worker costs more to start than it saves.
            grade(assignment, [download], jobs=1)
            reports.append(feedback(assignment))
        list(handouts)
    return reports


def telling_page(done: Feedback) -> Path:
    """The report with the most mistakes named in code."""

    def named(standing: Standing) -> int:
        results = [mark.result for mark in standing.marks.values()]
        return sum(len(result.diagnosis.mistakes) for result in results if result.code and result.diagnosis)

    return done.pages[max(done.summary.report.handed_in, key=named).student.id]


def _start_afresh(folder: Path) -> None:
    if (folder / _MARKER).is_file() and not folder.is_symlink():
        # The marker stays, so that a run that is cut short leaves a folder that the next may clear.
        for path in set(folder.iterdir()) - {folder / _MARKER}:
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
    elif folder.is_symlink() or folder.is_file() or any(folder.glob("*")):
        raise UserError(
            f"{folder} was not made by the demo, so it is left alone. Run the demo somewhere else."
        )
    write_atomically(folder / _MARKER, b"`tdkit demo` empties this folder each time that it runs.\n")


def _hand_in(assignment: Assignment, whole_class: bool) -> Path:
    materials = load_materials(assignment)
    download = assignment.course.root / "downloads" / assignment.name
    writing = whole_class_writing(_CLASS) if whole_class else small_class_writing(materials)
    students = write_class(materials, download, len(writing), _SEED, flawless=0.25, writing=writing)
    if whole_class:
        # The first and the last have the essays in common, which must stay readable.
        cut_off, printed = (student.path for student in students[6:8])
        os.truncate(cut_off, cut_off.stat().st_size // 2)
        printed.rename(printed.with_suffix(".pdf")).write_bytes(b"%PDF-1.7\n%%EOF\n")
    return download
