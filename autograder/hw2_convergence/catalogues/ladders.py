"""Broader mistakes, for answers that no variant reproduces.

A ladder is a series of cases, each with one feature more than those before it. An answer that is right up
to a rung and wrong on it mishandles that feature, however it is written. The states are named as in no
other case, so that anything kept from one call to the next shows when a ladder is climbed twice.
"""

from typing import Any, NamedTuple

from autograder.hw2_convergence import sections
from autograder.hw2_convergence.handles import Observer, Schedule
from tdkit.authoring import Mistake


class Rung(NamedTuple):
    mistake: Mistake
    inputs: tuple[Any, ...]
    entry: str | None = None
    """The one state of the result to look at, if not all."""


def _broad(name: str, section: str, title: str, hint: str) -> Mistake:
    return Mistake(name, title, hint, section, name.replace("-", " ").capitalize())


_TRACE = "Work through the example on paper, and print your own values beside each line."

WRONG_FORM = _broad(
    "wrong-form-of-result",
    sections.RULES,
    "Your result does not have the form that is asked for: its type, its length or its keys are wrong.",
    "Print your result for the worked example, and compare its shape with the task's description.",
)
OTHER_ENTRIES = _broad(
    "changes-other-entries",
    sections.RULES,
    "Your function adds or removes a key of V, or changes an entry that it should leave alone.",
    "Only the entry of the state being left is written. Keep your own records in a dict of your own.",
)
BY_ERROR = {
    "IndexError": _broad(
        "index-out-of-range",
        sections.RULES,
        "Your function asks a list or an array for a position that it does not have.",
        "A list of $n$ items has positions 0 to $n - 1$. Check the first and last turns of your loop.",
    ),
    "KeyError": _broad(
        "wrong-key",
        sections.RULES,
        "Your function looks something up under a key that the dict does not have.",
        "Print the key and the dict's keys just before that line. Is it a state where an action belongs?",
    ),
    "TypeError": _broad(
        "wrong-kind-of-value",
        sections.RULES,
        "Your function uses a value as something that it is not, such as a dict or a state as a number.",
        "Print each value on the line that fails, and compare it with the task's description of the inputs.",
    ),
}

_DISCOUNT = _broad(
    "misapplies-discount",
    sections.RETURN,
    "Your function is right when gamma is 1, but applies any other discount wrongly.",
    "Each step of waiting costs exactly one factor of $\\gamma$, and nothing else is discounted.",
)
_NEGATIVE = _broad(
    "mishandles-negative-numbers",
    sections.RULES,
    "Your function goes wrong when rewards or values are negative.",
    "The formula is the same for either sign. Look for a `max`, an `abs` or a comparison with 0.",
)
COUNT = _broad(
    "wrong-step-count",
    sections.STEP_SIZES,
    "Your function is right with a constant step, but takes the wrong steps from a schedule that changes.",
    "Print each `n` that you give to `step_size`. For one entry it should run 1, 2, 3 and so on.",
)
_UPDATE = _broad(
    "wrong-update-rule",
    sections.TD,
    "Even when the target is just one reward, your function does not move the entry toward "
    "it by the step size.",
    _TRACE,
)
_NEXT_VALUE = _broad(
    "wrong-next-value",
    sections.POLICY_OPERATOR,
    "Your target does not bring in the value of the next state as it should.",
    "On a step that is not terminal, the next state's own value is added to the reward, once.",
)
_TERMINAL = _broad(
    "mishandles-terminal-step",
    sections.MODELS,
    "Your function is right on ordinary steps, but goes wrong on a terminal one.",
    "When the flag is true, the target is the reward alone. Everything else stays the same.",
)

_QUARTER, _HARMONIC = Schedule(scale=0.25), Schedule(scale=1, shift=1)

_SUM = _broad(
    "wrong-sum-of-rewards",
    sections.RETURN,
    "Even with gamma 1, your function does not count each reward exactly once.",
    _TRACE,
)
RETURN = [
    Rung(_SUM, ([5, 7, 16], 1.0)),
    Rung(_DISCOUNT, ([5, 7, 16], 0.25)),
    Rung(_NEGATIVE, ([-5, 7, -16], 0.25)),
]

_FIRST_STEP = _broad(
    "wrong-update-rule",
    sections.ROOTS,
    "Even for a single step, your result is not x0 followed by x0 plus the step size times the observation.",
    _TRACE,
)
_LATER_STEPS = _broad(
    "wrong-later-steps",
    sections.ROOTS,
    "Your first step is right, but the later ones do not follow from the iterate before them.",
    "Each step observes at the latest iterate, and adds to that same iterate.",
)
_NOISE = _broad(
    "misuses-observations",
    sections.ROOTS,
    "Your function is right without noise, but does not use one fresh observation for each step.",
    "Each call of `observe` gives different noise. Call it once a step, and use what it gives.",
)
ITERATES = [
    Rung(_FIRST_STEP, (Observer(root=19), 3.0, _QUARTER, 1)),
    Rung(_LATER_STEPS, (Observer(root=19), 3.0, _QUARTER, 3)),
    Rung(COUNT, (Observer(root=19), 3.0, _HARMONIC, 3)),
    Rung(_NOISE, (Observer(root=19, noise=[4, 1, 8, 2, 6, 3]), 3.0, _QUARTER, 3)),
    Rung(_NEGATIVE, (Observer(root=-19), -3.0, _QUARTER, 3)),
]

_XYZ = {"X": 3, "Y": 8, "Z": 5}
_SEQUENCE = _broad(
    "wrong-across-the-list",
    sections.TD,
    "Your function is right for a list of one item, but goes wrong when there are several.",
    "Each item is handled in the same way, once and in order. Apart from `V` and the counts, does any "
    "variable still hold something from the item before?",
)
_TWO_EPISODES = [("X", 6, "Z", True), ("Y", 7, "X", False), ("X", 9, "Z", True), ("Y", 2, "X", False)]
_ROUND = [("X", 6, "Y", False), ("Y", 7, "X", False), ("X", 9, "Y", False), ("X", 4, "Z", False)]
TD = [
    Rung(_UPDATE, (_XYZ | {"Y": 0}, [("X", 11, "Y", False)], _QUARTER, 1.0)),
    Rung(_NEXT_VALUE, (_XYZ | {"Z": 9}, [("X", 11, "Y", False)], _QUARTER, 1.0)),
    Rung(_DISCOUNT, (_XYZ, [("X", 11, "Y", False)], _QUARTER, 0.75)),
    Rung(_TERMINAL, (_XYZ, [("X", 11, "Y", True)], _QUARTER, 0.75)),
    Rung(_SEQUENCE, (_XYZ, _ROUND, _QUARTER, 0.75)),
    Rung(_TERMINAL, (_XYZ, _TWO_EPISODES, _QUARTER, 0.75)),
    Rung(_TERMINAL, ({"X": 3}, [("X", 11, "Y", True)], _QUARTER, 0.75)),
    Rung(COUNT, (_XYZ, _ROUND + _TWO_EPISODES, _HARMONIC, 0.75)),
    Rung(_NEGATIVE, ({"X": -3, "Y": -8}, [("X", -11, "Y", False), ("Y", -9, "X", True)], _QUARTER, 0.75)),
]

_RETURN = _broad(
    "wrong-return",
    sections.MONTE_CARLO,
    "In an episode of several steps, your function does not move each state toward the return from there on.",
    "Print the target that you use for each state. It is the sum from that state's own reward to the end.",
)
_VISITS = _broad(
    "mishandles-repeat-visits",
    sections.MONTE_CARLO,
    "Your function goes wrong when a state comes up more than once in an episode.",
    "Only the first visit makes an update, and its return includes every reward after it.",
)
_EQUAL = _broad(
    "confuses-equal-rewards",
    sections.MONTE_CARLO,
    "Your function goes wrong when the same reward comes up twice.",
    "`list.index` finds the first equal item. Keep track of the position with `enumerate`.",
)
_WALK = [("X", 6), ("Y", 7), ("Z", 16)]
_BACK = [("Y", 2), ("X", 6), ("Y", 7), ("Y", 9), ("X", 16)]
MONTE_CARLO = [
    Rung(_UPDATE, (_XYZ, [[("X", 11)]], _QUARTER, 1.0)),
    Rung(_RETURN, (_XYZ, [_WALK], _QUARTER, 1.0)),
    Rung(_DISCOUNT, (_XYZ, [_WALK], _QUARTER, 0.75)),
    Rung(_VISITS, (_XYZ, [_BACK], _QUARTER, 0.75)),
    Rung(_SEQUENCE, (_XYZ, [_WALK, [("Z", 4)], _WALK[::-1]], _QUARTER, 0.75)),
    Rung(COUNT, (_XYZ, [_BACK, [("Z", 4)], _WALK], _HARMONIC, 0.75)),
    Rung(_EQUAL, (_XYZ, [[("X", 6), ("Y", 6), ("Z", 6)]], _QUARTER, 0.75)),
    Rung(_NEGATIVE, ({"X": -3, "Y": -8}, [[("X", -11), ("Y", -9)]], _QUARTER, 0.75)),
]

_BACKUP = _broad(
    "wrong-backup",
    sections.POLICY_OPERATOR,
    "Even for one certain step into a state worth 0, your new entry is not that step's reward.",
    "The new entry is the average target and nothing else. The old entry plays no part in it.",
)
_OUTCOMES = _broad(
    "wrong-average-of-outcomes",
    sections.POLICY_OPERATOR,
    "Your function is right when an action has one outcome, but averages several wrongly.",
    "Each outcome's whole target is multiplied by its own probability, and the products are added.",
)
_ACTIONS = _broad(
    "mishandles-several-actions",
    sections.POLICY_OPERATOR,
    "Your function is right when each state has one action, but goes wrong when there are several.",
    "Work out each action's average target on its own, and only then do anything more with them.",
)
_MAXIMUM = _broad(
    "not-the-maximum",
    sections.OPTIMALITY_OPERATOR,
    "Your function values the next state by something other than its largest entry, such as the mean.",
    "The next state is worth the largest of the values in its row.",
)
_LATER_STATES = _broad(
    "states-affect-each-other",
    sections.POLICY_OPERATOR,
    "Your first state's entry is right, but those after it are not.",
    "Each entry is computed afresh from the table as it was passed in. Nothing carries over between states.",
)


def _operator_ladder(for_policy: bool) -> list[Rung]:
    def rung(
        mistake: Mistake, row_y: list[float], *outcomes: Any, gamma: float = 0.75, entry: Any = "X"
    ) -> Rung:
        """Each action of X has these outcomes, with a larger reward for a later action."""
        actions = ["up", "down", "wait"][: len(row_y)]
        rows = {"X": [3, 2, 1], "Y": row_y, "Z": [9, 9, 9]}
        Q = {s: dict(zip(actions, row, strict=False)) for s, row in rows.items()}
        P = {s: {a: [(1.0, "X", 2 + i, False)] for i, a in enumerate(actions)} for s in Q}
        P["X"] = {a: [(p, s, r + 4 * i, end) for p, s, r, end in outcomes] for i, a in enumerate(actions)}
        if not for_policy:
            return Rung(mistake, (Q, P, gamma), entry)
        chances = dict(zip(actions, (1.0,) if len(actions) == 1 else (0.25, 0.625, 0.125), strict=True))
        V = {s: max(row.values()) for s, row in Q.items()}
        return Rung(mistake, (V, P, {s: dict(chances) for s in P}, gamma), entry)

    step, chancy = (1.0, "Y", 11, False), ((0.25, "Y", 11, False), (0.75, "Z", 6, False))
    return [
        rung(_BACKUP, [0], step, gamma=1.0),
        rung(_NEXT_VALUE, [8], step, gamma=1.0),
        rung(_DISCOUNT, [8], step),
        rung(_OUTCOMES, [8], *chancy),
        rung(_OUTCOMES, [12], *chancy),
        rung(_TERMINAL, [8], (1.0, "Y", 11, True)),
        rung(_TERMINAL, [8], (0.25, "Y", 11, False), (0.5, "Z", 6, True), (0.25, "X", 1, False)),
        rung(_ACTIONS, [8, 8, 8], *chancy),
        *([] if for_policy else [rung(_MAXIMUM, [4, 8, 6], step), rung(_MAXIMUM, [8, 4, 6], step)]),
        rung(_LATER_STATES, [8], step, entry=None),
        rung(_NEGATIVE, [-8], (1.0, "Y", -11, False)),
    ]


POLICY, OPTIMALITY = _operator_ladder(for_policy=True), _operator_ladder(for_policy=False)
