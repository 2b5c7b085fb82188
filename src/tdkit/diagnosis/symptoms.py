"""Mistakes that an answer's results prove, whatever the subject and with no catalogue."""

from collections.abc import Sequence
from typing import NamedTuple

from tdkit.authoring import Mistake, Outcome, close, is_number
from tdkit.diagnosis.behaviour import same_result
from tdkit.diagnosis.comparison import Comparison
from tdkit.diagnosis.likeness import Arguments, is_collection, parts_of

NO_UPDATE = Mistake(
    "no-update",
    "Your function never changes what it is meant to change.",
    "Giving a local variable or a copy a new value leaves the caller's table as it was. Assign to its entry.",
    label="Changes nothing",
)
RETURNS_INSTEAD = Mistake(
    "returns-instead-of-updating",
    "Your function returns its result, but it should store it.",
    "The caller looks only at what it passed in. Assign to the entry there.",
    label="Returns in place of storing",
)
RETURNS_NOTHING = Mistake(
    "returns-nothing",
    "Your function ends without returning its result.",
    "`print` shows a value but does not return it. Check that every path reaches a `return`.",
    label="Returns None",
)
CHANGES_INPUT = Mistake(
    "changes-input",
    "Your function changes an argument that it should leave as it was.",
    "`b = a` makes no copy, a copy of a table still shares its rows, and `sort` and `pop` work in place.",
    label="Changes its input",
)
WRONG_KIND = Mistake(
    "wrong-kind-of-result",
    "Your function returns another kind of value than the question asks for.",
    "Print the `type` of what you return, and compare it with the question's.",
    label="Returns the wrong kind of value",
)
IGNORES_INPUTS = Mistake(
    "ignores-inputs",
    "Your function gives the same result whatever its arguments are.",
    "The tests use many inputs. Work the result out from the arguments.",
    label="Always gives the same result",
)
ROUNDS = Mistake(
    "rounds",
    "Your function rounds its numbers.",
    "Keep every digit. Round only when you print.",
    label="Rounds",
)
OTHER_RANDOMNESS = Mistake(
    "other-randomness",
    "Your function draws from another source than the generator that it is given.",
    "A run can be repeated only if every draw comes from the generator that the caller seeded.",
    label="Does not draw from the generator",
)


class Call(NamedTuple):
    given: Arguments
    theirs: Outcome
    right: Outcome


def shown_by(calls: Sequence[Call], comparison: Comparison) -> list[Mistake]:
    calls = [call for call in calls if not (call.theirs.error or call.right.error)]
    places = comparison.arguments
    updated = {at for call in calls for at in places if not close(call.right.args[at], call.given[at])}
    touched = {at for call in calls for at in places if not close(call.theirs.args[at], call.given[at])}
    found = [CHANGES_INPUT] if touched - updated else []
    if updated and not touched & updated:
        returns = not comparison.result and any(call.theirs.result is not None for call in calls)
        return [*found, RETURNS_INSTEAD if returns else NO_UPDATE]
    if comparison.sampled:
        return found + (
            [RETURNS_NOTHING] if calls and all(call.theirs.result is None for call in calls) else []
        )
    pairs = [(call.theirs.result, call.right.result) for call in calls if comparison.result]
    wrong = [pair for pair in pairs if not same_result(*pair, comparison)]
    if wrong and all(theirs is None for theirs, _ in wrong):
        return [*found, RETURNS_NOTHING]
    if len(wrong) > 2 and all(_kind(theirs) != _kind(right) for theirs, right in wrong):
        return [*found, WRONG_KIND]
    if len({repr(theirs) for theirs, _ in pairs}) == 1 and len({repr(right) for _, right in pairs}) > 3:
        return [*found, IGNORES_INPUTS]
    wrong += [
        (c.theirs.args[at], c.right.args[at])
        for c in calls
        for at in updated
        if not close(c.theirs.args[at], c.right.args[at])
    ]
    return found + ([ROUNDS] if wrong and all(_is_rounded(*pair) for pair in wrong) else [])


def _kind(value: object) -> object:
    return "number" if is_number(value) else isinstance(value, dict) if is_collection(value) else type(value)


def _is_rounded(theirs: object, right: object) -> bool:
    """Near, and cut short. A wrong formula gives all its digits."""
    pairs = [
        (a, b)
        for (_, a), (_, b) in zip(parts_of((theirs,)), parts_of((right,)), strict=False)
        if is_number(b)
    ]
    is_near = close(theirs, right, 0.02) and not close(theirs, right)
    return is_near and all(close(a, b) or a == round(float(a), 8) for a, b in pairs)
