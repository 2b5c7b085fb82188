"""Short ways to write down a variant of a mistake: the parts that it replaces, and in which functions."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any, NamedTuple

from autograder.hw1_updates.catalogue.update import Part, Update
from autograder.hw1_updates.steps import METHODS
from tdkit.authoring import Mistake, Parts

# The notebook's headings.
UPDATE = "The TD(0) update"
TERMINAL_STATES = "Terminal states"
RULES = "Rules for your functions"
Q_SECTION = "Q-learning"
SARSA_SECTION = "SARSA"

RIGHT = {part.name: part.default for part in fields(Update) if part.name != "method"}


class Way(NamedTuple):
    methods: tuple[str, ...]
    parts: Parts


Ways = Mapping[Mistake, Sequence[Way]]


# The search for pairs grows with the square of the catalogue, so variants come in three grades.
def common(*methods: str, **parts: Any) -> Way:
    """Tried beside any other mistake."""
    return Way(methods or METHODS, parts)


def rare(*methods: str, **parts: Any) -> Way:
    """Tried beside common mistakes only."""
    return common(*methods, **parts, rare=True)


def alone(*methods: str, **parts: Any) -> Way:
    """Sets every part, and so is left out of the general search for pairs."""
    return common(*methods, **(RIGHT | parts))


def on_branch(terminal: bool, **parts: Part) -> dict[str, Part]:
    """These parts on terminal steps only, or on the other steps only."""

    def switch(wrong: Part, right: Part) -> Part:
        return lambda c: wrong(c) if c.terminal == terminal else right(c)

    return {name: switch(part, RIGHT[name]) for name, part in parts.items()}


def each_branch(way: Way) -> list[Way]:
    """The variant, and the same slip in just one of the two branches of `if terminal`."""
    wrong = {name: part for name, part in way.parts.items() if callable(part) and part is not RIGHT[name]}
    return [way, *(alone(*way.methods, **on_branch(terminal, **wrong)) for terminal in (False, True))]
