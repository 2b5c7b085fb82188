"""Grades the one submission of a Gradescope run. With --reference, grades the reference answers instead."""

import dataclasses
import json
import sys
import tempfile
from pathlib import Path

import msgspec

from tdkit.course import Assignment, load_course
from tdkit.course.loading import load_materials
from tdkit.course.materials import Materials
from tdkit.errors import UserError
from tdkit.files import write_atomically
from tdkit.gradescope.report import results_json
from tdkit.grading import grade_all
from tdkit.grading.wrong_answers import add_lines
from tdkit.handout import build_handout, fill_in, notebook_bytes, right_answers
from tdkit.intake.reading import read_hand_ins
from tdkit.results import Result, Submission

# A container has 768 MB by default, of which the grader and its fork servers take about 150.
_MEMORY_MB = 384


def main(source: Path, on_reference: bool) -> None:
    materials = load_materials(_assignment(source))
    if on_reference:
        _grade_reference(materials)
        return
    root = source.parent
    private = [source, *(root / name for name in ("results", "submission", "submission_metadata.json"))]
    result = _grade(materials.assignment, root / "submission", [path for path in private if path.exists()])
    print(*result.attention, sep="\n")
    questions = [question.info for question in materials.questions.values()]
    report = results_json(materials.assignment.name, questions, result)
    write_atomically(root / "results" / "results.json", json.dumps(report, indent=1).encode())


def _assignment(source: Path) -> Assignment:
    course = load_course(source / "course")
    limits = course.settings.limits
    limits = msgspec.structs.replace(limits, memory_mb=min(limits.memory_mb, _MEMORY_MB))
    settings = msgspec.structs.replace(course.settings, limits=limits, data="term")
    return dataclasses.replace(course, settings=settings).assignments[(source / "assignment").read_text()]


def _grade(assignment: Assignment, folder: Path, private: list[Path]) -> Result:
    with tempfile.TemporaryDirectory(prefix="tdkit-") as scratch:
        files: dict[str, Path] = {}
        attention: list[str] = []
        if any(folder.glob("*")):
            for hand_in in read_hand_ins([folder], assignment, [], [], one_student=True):
                attention += hand_in.attention
                for name, data in hand_in.contents.items():
                    path = Path(scratch, str(len(files)))
                    path.write_bytes(data)
                    files[f"{len(files)}/{name}" if name in files else name] = path
        if not files:
            return Result([], attention or ["No file was handed in."])
        submission = Submission("student", files)
        ((_, result),) = grade_all(
            assignment, [submission], jobs=1, visible=True, private=[*private, Path(scratch)]
        )
    list(add_lines(assignment, [each for each in result.questions if each.awaits_lines], []))
    result.attention[:0] = attention
    return result


def _grade_reference(materials: Materials) -> None:
    with tempfile.TemporaryDirectory(prefix="tdkit-") as folder:
        solved = fill_in(materials, build_handout(materials, hints=False), right_answers(materials))
        Path(folder, "solved.ipynb").write_bytes(notebook_bytes(solved))
        result = _grade(materials.assignment, Path(folder), [Path(folder)])
    automatic = [q for q in result.questions if materials.questions[q.id].info.kind != "written"]
    lost = [f"{q.id}: {q.feedback()}" for q in automatic if q.score not in (None, q.max_score)]
    if problems := result.attention + lost:
        raise UserError(f"The reference answers do not earn full marks here. {' '.join(problems)}")
    print("The reference answers earn full marks here.")


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]).resolve(), "--reference" in sys.argv[2:])
    except UserError as error:
        sys.exit(f"tdkit: {error}")
