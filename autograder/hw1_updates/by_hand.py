"""A by-hand question made from a step: its right value, its working, and what each likely slip gives."""

from collections.abc import Iterable
from itertools import combinations

from autograder.hw1_updates.catalogue import BY_ID, MISTAKES
from autograder.hw1_updates.catalogue.telling import given
from autograder.hw1_updates.catalogue.update import Call, Update
from autograder.hw1_updates.catalogue.ways import UPDATE
from autograder.hw1_updates.catalogue.working import working
from autograder.hw1_updates.steps import Step
from solutions import hw1_updates as reference
from tdkit.authoring import Mistake, Number

Slip = tuple[Mistake, float]

GIVES_TARGET = Mistake(
    "gives-target",
    "Your number is the target, not the updated entry.",
    "The entry moves only a fraction $\\alpha$ of the way to the target.",
    UPDATE,
    "Stops at the target",
)
GIVES_ERROR = Mistake(
    "gives-error",
    "Your number is the TD error, not the updated entry.",
    "The error says how far off the entry is. The question asks where the entry ends up.",
    UPDATE,
    "Stops at the error",
)


def right_value(method: str, step: Step) -> float:
    return step.updated_by(getattr(reference, method), method)


def catalogued(method: str, step: Step, ids: Iterable[str]) -> list[Slip]:
    """What the commonest way of making each of these mistakes gives."""
    slips = []
    for mistake in map(BY_ID.__getitem__, ids):
        parts = next(way.parts for way in MISTAKES[mistake] if method in way.methods)
        slips.append((mistake, step.updated_by(Update(method, **parts), method)))
    return slips


def unfinished(method: str, step: Step) -> list[Slip]:
    c = Call(method, step.arguments(method))
    Update(method).aim(c)
    return [(GIVES_TARGET, c.target), (GIVES_ERROR, c.target - step.entry)]


def question(title: str, method: str, step: Step, slips: list[Slip]) -> Number:
    value = right_value(method, step)
    return Number(title, value, given(method, step), working(method, step, value, {}), slips)


def tells_slips_apart(number: Number) -> bool:
    values = [number.value, *(value for _, value in number.slips)]
    return all(abs(first - second) > 0.005 for first, second in combinations(values, 2))
