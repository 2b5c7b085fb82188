"""The answer key for questions that are not code: numbers, choices and written answers."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from tdkit.results import Mistake


@dataclass(frozen=True)
class Number:
    title: str
    value: float
    given: str = ""
    """The question's inputs, to follow "With"."""
    working: Sequence[str] = ()
    slips: Sequence[tuple[Mistake, float]] = ()
    """What each mistake would give. A value that two of them share names neither."""
    tolerance: float = 1e-9


@dataclass(frozen=True)
class Choice:
    title: str
    value: str
    options: Collection[str]
    why: str = ""
    """Why the right option is right, for the report."""
    slips: Mapping[str, Mistake] = field(default_factory=dict)


@dataclass(frozen=True)
class Choices:
    """Pick all that apply. All or nothing."""

    title: str
    value: Collection[str]
    options: Collection[str]
    why: str = ""
    slips: Mapping[str, Mistake] = field(default_factory=dict)
    """By the option wrongly picked or wrongly left out."""


@dataclass(frozen=True)
class Matching:
    """A dict that gives an option for each key. Each key earns an equal share."""

    title: str
    value: Mapping[str, str]
    options: Collection[str]
    why: Mapping[str, str] = field(default_factory=dict)
    slips: Mapping[tuple[str, str], Mistake] = field(default_factory=dict)
    """By (key, the wrong option)."""


@dataclass(frozen=True)
class Written:
    title: str
    rubric: Sequence[str]
    guide: str = ""
    model_answer: str = ""


Answer = Number | Choice | Choices | Matching | Written


@dataclass(frozen=True)
class Sheet:
    """What `sheet(rng)` in an assignment's questions.py returns for one term."""

    answers: Mapping[str, Answer] = field(default_factory=dict)
    values: Mapping[str, object] = field(default_factory=dict)
    """Fills each {{name}} in the notebook's text cells."""
