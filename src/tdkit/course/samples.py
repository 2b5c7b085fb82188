"""Answers written as students write them, from an assignment's samples.toml.

`verify` grades each one, and the demo and the benchmark make their classes from them.
"""

from contextlib import suppress

import msgspec
from msgspec import Struct

from tdkit.course import Assignment
from tdkit.course.reference import reference_source, sections
from tdkit.errors import UserError


class Sample(Struct, frozen=True, forbid_unknown_fields=True):
    about: str
    code: str
    mistakes: tuple[str, ...] | None = None
    """The ids that it must be named as. Absent for a right answer; empty for a wrong one, named or not."""
    earns: tuple[float, float] = (0, 1)
    """The least and the most of the question's points that it may get, as shares."""
    earns_nothing: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.earns[0] <= self.earns[1] <= 1:
            raise ValueError(f"{self.about!r}: `earns` must be two shares from 0 to 1, the lower first")
        if self.mistakes is None and self.earns[1] < 1:
            raise ValueError(f"{self.about!r} loses marks, so it needs `mistakes`, even if it is []")


def load_samples(assignment: Assignment) -> dict[str, list[Sample]]:
    path = assignment.autograder / "samples.toml"
    if not path.is_file():
        return {}
    try:
        samples = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=dict[str, list[Sample]])
    except ValueError as error:
        raise UserError(f"{path} cannot be read: {error}") from None
    return {question: found for question, found in samples.items() if question in assignment.points}


def staffs_answers(assignment: Assignment, question: str) -> list[Sample]:
    """The reference, then the samples. If those cannot be read, it is for `verify` to say so."""
    reference = reference_source(assignment, question) or sections(assignment).get(question, "")
    answers = [Sample("the reference", reference)]
    with suppress(UserError):
        answers += load_samples(assignment).get(question, ())
    return answers
