"""A course and its assignments: their settings and their places on disk."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from zoneinfo import ZoneInfo

from tdkit.course.settings import QUIZ, AssignmentSettings, LatePolicy, Settings, read_settings
from tdkit.errors import UserError
from tdkit.files import PACKAGE
from tdkit.results import QuestionInfo

FOLDERS = ("assignments", "autograder", "solutions")
UNFINISHED_UPGRADE = ".tdkit/unfinished-upgrade"


@dataclass(frozen=True)
class Course:
    root: Path
    settings: Settings

    @cached_property
    def data(self) -> Path:
        """The nbgrader course directory that holds all student data."""
        return (self.root / Path(self.settings.data).expanduser()).resolve()

    @property
    def timezone(self) -> ZoneInfo:
        return ZoneInfo(self.settings.timezone)

    @cached_property
    def assignments(self) -> dict[str, "Assignment"]:
        return {name: Assignment(self, name, table) for name, table in self.settings.assignments.items()}

    def assignment(self, prefix: str) -> "Assignment":
        """The assignment with this name, or the only one that starts with it."""
        if prefix in self.assignments:
            return self.assignments[prefix]
        names = [name for name in self.assignments if name.lower().startswith(prefix.lower())]
        if len(names) == 1:
            return self.assignments[names[0]]
        if names:
            raise UserError(f"{prefix!r} could be any of {', '.join(names)}. Give more of the name.")
        raise UserError(f"No assignment is named {prefix!r}. The course has {', '.join(self.assignments)}.")


@dataclass(frozen=True)
class Assignment:
    course: Course
    name: str
    settings: AssignmentSettings

    @property
    def title(self) -> str:
        return self.settings.title or self.name

    @cached_property
    def points(self) -> dict[str, float]:
        """The points of each question that is switched on."""
        return {name: float(points) for name, points in self.settings.points.items() if points is not False}

    @property
    def on_paper(self) -> list[QuestionInfo]:
        """The quiz, if it carries points. No notebook answers it, and each student is marked alone."""
        if not self.settings.quiz:
            return []
        prompt, rubric = "A short quiz on your own work.", ("Question 1.", "Question 2.", "Question 3.")
        return [QuestionInfo(QUIZ, "written", "Quiz", self.settings.quiz, prompt, rubric, is_on_paper=True)]

    @property
    def all_points(self) -> dict[str, float]:
        """Those of the notebook's questions, and of those on paper."""
        return self.points | {question.id: question.max_score for question in self.on_paper}

    @property
    def due(self) -> datetime | None:
        due: datetime | None = self.settings.due
        return due

    @property
    def late(self) -> LatePolicy:
        return self.settings.late

    @property
    def slip_credit(self) -> float:
        own = self.settings.slip_credit
        return self.course.settings.slip_credit if own is None else own

    @property
    def module(self) -> str:
        return self.name.replace("-", "_")

    @cached_property
    def notebook(self) -> Path:
        return self.course.root / "assignments" / self.name / f"{self.name}.ipynb"

    @cached_property
    def autograder(self) -> Path:
        return self.course.root / "autograder" / self.module

    @cached_property
    def solution(self) -> Path:
        return self.course.root / "solutions" / f"{self.module}.py"

    @property
    def handout(self) -> Path:
        return self.course.data / "release" / self.name / f"{self.name}.ipynb"

    @property
    def patience(self) -> float:
        """Seconds after which the reference is taken never to end. It may have libraries to load first."""
        limits = self.course.settings.limits
        return max(limits.question_seconds, limits.submission_seconds / 4)

    @property
    def stamp(self) -> str:
        """Marks a handout as this assignment's and this term's, without giving away the seed."""
        return f"tdkit-handout:{self.name}:{self.derive_seed('stamp') >> 80:012x}"

    def derive_seed(self, purpose: str) -> int:
        """A 128-bit seed of its own for each purpose, so that one's numbers say nothing of another's."""
        digest = hashlib.sha256(f"{self.course.settings.seed}/{self.name}/{purpose}".encode()).digest()
        return int.from_bytes(digest[:16])


def load_course(root: Path) -> Course:
    root = root.resolve()
    return Course(root, read_settings(root / "course.toml"))


def find_course() -> Course:
    root = find_root()
    if (root / UNFINISHED_UPGRADE).exists():
        raise UserError("An upgrade of this course was cut short. Run `tdkit upgrade` to finish it.")
    return load_course(root)


def find_root() -> Path:
    """The folder with a course.toml: this one or the nearest above."""
    start = Path.cwd()
    for folder in (start, *start.parents):
        if (folder / "course.toml").is_file():
            return folder
    raise UserError(f"No course.toml in {start} or above it. Start a course with `tdkit init DIR`.")


def bundled_course() -> Path:
    """The course that ships with tdkit: inside the package once installed, else the checkout itself."""
    installed = PACKAGE / "_course"
    return installed if installed.is_dir() else PACKAGE.parent.parent
