"""Tries changed files in a temporary copy of the course."""

import operator
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TypeVar

from tdkit.authoring import Written
from tdkit.course import Assignment, Course, load_course
from tdkit.course.loading import load_materials
from tdkit.course.model import FOLDERS
from tdkit.course.modules import activate, describe_fault
from tdkit.course.samples import load_samples
from tdkit.errors import UserError
from tdkit.files import write_atomically
from tdkit.grading.suite import with_suite
from tdkit.handout.answers import literal
from tdkit.scaffold.shipped import Files

T = TypeVar("T")


@contextmanager
def staged(course: Course, files: Files) -> Iterator[Course]:
    """The course with these files for its own. Links stand for the rest, such as data that tests read."""
    with tempfile.TemporaryDirectory(prefix="tdkit-upgrade-") as folder:
        for name, data in files.items():
            write_atomically(Path(folder, name), data)
        for path in course.root.iterdir():
            if path.name not in (*FOLDERS, *files):
                Path(folder, path.name).symlink_to(path)
        yield load_course(Path(folder))


def fault_in(assignment: Assignment) -> str:
    """Why it does not load, or its reference fails its tests. Empty if all is well."""
    return _apart(_fault_in, assignment)


def asked_anew(before: Assignment, after: Assignment) -> list[str]:
    """The questions that the old handout cannot answer: new ones, and any with another prompt and key.

    A change to only one of the two is a correction.
    """
    old, new = _apart(_prompts_and_keys, before), _apart(_prompts_and_keys, after)
    return [name for name in new if name not in old or all(map(operator.ne, old[name], new[name]))]


def _apart(function: Callable[[Assignment], T], assignment: Assignment) -> T:
    """In a process of its own, since each copy of the course has modules of the same names."""
    with ProcessPoolExecutor(1) as process:
        return process.submit(function, assignment).result()


def _prompts_and_keys(assignment: Assignment) -> dict[str, tuple[str, str]]:
    return {
        name: (each.info.prompt, "" if isinstance(each.answer, Written | None) else literal(each.answer))
        for name, each in load_materials(assignment).questions.items()
    }


def _fault_in(assignment: Assignment) -> str:
    try:
        activate(assignment.course)
        materials = load_materials(assignment)
        for helper in materials.helpers:
            import_module(helper)
        materials.mistakes  # noqa: B018
        load_samples(assignment)
        return with_suite(materials, lambda suite: "; ".join(test.reason for test in suite.faults.values()))
    except UserError as error:
        return str(error)
    except Exception as error:
        return describe_fault(error)
