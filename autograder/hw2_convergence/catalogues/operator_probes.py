"""The public models on which both operators are probed."""

from typing import Any, NamedTuple

from autograder.hw2_convergence.catalogues.base import Look, case, strictly
from tdkit.authoring import Probe

Table = dict[Any, Any]


class Setting(NamedTuple):
    Q: Table
    P: Table
    gamma: float = 0.5
    policy: Table | None = None

    def for_policy(self) -> tuple[Any, ...]:
        V = {s: max(row.values()) for s, row in self.Q.items() if row}
        shares = {1: (1.0,), 2: (0.25, 0.75), 7: (0.1, 0.1, 0.1, 0.1, 0.1, 0.2, 0.3)}
        policy = {s: dict(zip(row, shares[len(row)], strict=True)) for s, row in self.P.items()}
        return V, self.P, self.policy or policy, self.gamma

    def for_optimality(self) -> tuple[Any, ...]:
        return self.Q, self.P, self.gamma


def _to(s_next: Any, r: float, terminal: bool = False) -> list[tuple[Any, ...]]:
    return [(1.0, s_next, r, terminal)]


def _plain(V: Table, P: Table, gamma: float = 0.5, action: Any = "go") -> Setting:
    """One action in every state."""
    return Setting({s: {action: v} for s, v in V.items()}, {s: {action: row} for s, row in P.items()}, gamma)


def _pair(
    first: float, second: float, r: float, gamma: float = 0.5, names: Any = ("A", "B", "go")
) -> Setting:
    a, b, action = names
    return _plain({a: first, b: second}, {a: _to(b, r), b: _to(a, r / 2)}, gamma, action)


def _from_a(*outcomes: tuple[Any, ...]) -> Setting:
    """A has these outcomes, and B leads back to it."""
    return _plain({"A": 2, "B": 8}, {"A": list(outcomes), "B": _to("A", 1)})


def _two_actions(row_a: tuple[float, float], row_b: tuple[float, float]) -> Setting:
    Q = {s: {"left": left, "right": right} for s, (left, right) in (("A", row_a), ("B", row_b))}
    P = {"A": {"left": _to("B", 4), "right": _to("B", 8)}, "B": {"left": _to("A", 6), "right": _to("A", 2)}}
    return Setting(Q, P)


def _ending(row: Table | None, in_model: bool, r: float = 6) -> Setting:
    Q = {"A": {"go": 2}} | ({} if row is None else {"end": row})
    return Setting(
        Q, {"A": {"go": _to("end", r, True)}} | ({"end": {"go": _to("end", 0, True)}} if in_model else {})
    )


_TWO = _two_actions((6, 2), (4, 12))
_REORDERED = Setting(
    {s: dict(reversed(row.items())) for s, row in reversed(_TWO.Q.items())},
    _TWO.P,
    policy={"B": {"right": 0.75, "left": 0.25}, "A": {"right": 0.75, "left": 0.25}},
)
_RARE_ACTION = _TWO._replace(
    P=_TWO.P | {"A": {"left": _to("B", 1e9), "right": _to("B", 8)}},
    policy={"A": {"left": 1e-10, "right": 1 - 1e-10}, "B": {"left": 0.5, "right": 0.5}},
)
_UNEQUAL_ROWS = Setting(
    {"A": {"go": 2}, "B": {"up": 4, "down": 8}},
    {"A": {"go": _to("B", 6)}, "B": {"up": _to("A", 1), "down": _to("A", 3)}},
)
_AMONG_OTHERS = _plain(
    {"A": 2, "B": 8, "end": 4},
    {
        "A": [(0.25, "B", 4, False), (0.5, "end", 6, True), (0.25, "A", 3, False)],
        "B": _to("A", 1),
        "end": _to("end", 0, True),
    },
)
_WIDE = Setting(
    {s: {a: s + a + 1 for a in range(7 if s == 1 else 1)} for s in range(18)},
    {s: {a: _to(s % 17 + 1, a + 1) for a in range(7 if s == 1 else 1)} for s in range(18)}
    | {2: {0: [(0.125 * (1 + (s == 9)), s, s, False) for s in range(3, 10)]}},
)
_RICH = Setting(
    {"A": {"left": 3, "right": -5}, "B": {"left": -9, "right": 7}, "end": {"left": 11, "right": 1}},
    {
        "A": {
            "left": [(0.75, "end", 9, True), (0.25, "B", 2, False)],
            "right": [(0.625, "B", -4, False), (0.375, "A", 1, False)],
        },
        "B": {"left": [(0.125, "A", 13, False), (0.875, "end", 5, True)], "right": _to("A", -3)},
        "end": {"left": _to("end", 0, True), "right": _to("end", 0, True)},
    },
    0.75,
    {
        "A": {"left": 0.75, "right": 0.25},
        "B": {"left": 0.375, "right": 0.625},
        "end": {"left": 0.5, "right": 0.5},
    },
)

_ENDS, _CHANCE, _CHOICE = (
    "an outcome is terminal",
    "an action has several outcomes",
    "there are several actions",
)
_Row = tuple[Setting, str, Look, tuple[str, ...]]


def _usual(setting: Setting, criterion: str, *facts: str) -> _Row:
    return setting, criterion, "numbers", facts


def _unusual(setting: Setting, fact: str, criterion: str = "mixed") -> _Row:
    return setting, criterion, "verdict", (fact,)


_BOTH = [
    _usual(_pair(2, 8, 6), "discount"),
    _usual(_pair(4, 12, 2), "old-table"),
    _usual(_from_a((0.25, "A", 3, False), (0.75, "B", 4, False)), "outcomes", _CHANCE),
    _unusual(_from_a((0.25, "B", 4, False), (0.75, "B", 8, False)), "a successor is named twice", "outcomes"),
    _usual(_TWO, "actions", _CHOICE),
    _usual(_two_actions((-6, -2), (-4, -20)), "actions", _CHOICE, "the table is negative"),
    _usual(_ending({"go": 8}, True), "terminal", _ENDS),
    _usual(_ending({"go": 8}, False), "states", _ENDS, "P lacks the terminal state"),
    _usual(_ending(None, False), "states", _ENDS, "P lacks the terminal state", "the table lacks it"),
    _usual(_ending(None, True), "states", _ENDS, "the table lacks it"),
    _usual(_pair(-2, -8, -6), "mixed", "the table is negative"),
    _unusual(_AMONG_OTHERS, "a terminal outcome stands between ordinary ones"),
    _unusual(_pair(2, 8, 6, 0.0), "gamma is 0"),
    _unusual(_pair(2, 8, 6, 1.0), "gamma is 1"),
    _unusual(_pair(2, 8, 0), "a reward is 0"),
    _unusual(_from_a((0.5, "B", 4, False), (0.5, "B", 4, False)), "two outcomes are identical"),
    _unusual(_from_a((0.0, "A", 4, False), (1.0, "B", 6, False)), "an outcome has probability 0"),
    _unusual(_from_a((1e-10, "A", 1e9, False), (1 - 1e-10, "B", 6, False)), "an outcome is very unlikely"),
    _unusual(
        _plain({"A": 2, "B": 8, "C": 4}, {"A": _to("B", 6, True), "B": _to("C", 1), "C": _to("B", 3)}),
        "a state is terminal on one outcome only",
    ),
    _unusual(_pair(2, 8, 6, names=(7, 0, 0)), "the states are ints"),
    _unusual(_UNEQUAL_ROWS, "states differ in their actions"),
    _unusual(_REORDERED, "the dicts list their keys in different orders"),
    _unusual(
        _plain({"A": 4e15, "B": 8e15}, {"A": _to("B", -9e15), "B": _to("A", 6e15)}), "the numbers are huge"
    ),
    _unusual(_pair(2e-8, 9e-8, 6e-8), "the numbers are tiny"),
    (_pair(0.123456789, 2.5, 1.987654321, 0.7), "mixed", "digits", ("the numbers have many digits",)),
]
_POLICY_ONLY = [
    _unusual(
        _TWO._replace(policy={"A": {"left": 0.0, "right": 1.0}, "B": {"left": 1.0, "right": 0.0}}),
        "an action has probability 0",
    ),
    _unusual(_RARE_ACTION, "an action is very unlikely"),
]
_OPTIMALITY_ONLY = [
    _usual(_ending({}, False), "states", _ENDS, "P lacks the terminal state", "the terminal row is empty"),
    _unusual(_two_actions((6, 6), (4, 4)), "entries tie for the maximum"),
    _unusual(_two_actions((0, -2), (-4, 0)), "the largest entry is 0"),
    _unusual(
        _plain({"A": -2e19, "B": -8e19}, {"A": _to("B", 6), "B": _to("A", 3)}), "a row is hugely negative"
    ),
]
_WIDER = [
    *(_ending({"go": 8}, True, r)._replace(gamma=gamma) for r in (0, -6) for gamma in (0, 0.5, 1)),
    _ending({}, True),
    _pair(0, 8, 6, 0.995),
    _pair(2, 8, 6, 0.123456789, ((0, 0), (0, 1), (1, 1))),
    _pair(2, 8, 6, names=(-1, 0, 7)),
    _pair(-2e19, -8e19, -6e19),
    _pair(1000.0002, 1000.0008, -0.0002, 1.0),
    _from_a((1.0, "A", 0, False)),
    _from_a((1.0, "A", 6, True)),
    _from_a((0.5, "B", 4, True), (0.5, "B", 4, False)),
    _from_a((0.123456789, "B", 4, False), (0.376543211, "A", 2, True), (0.5, "B", 6, False)),
    _TWO._replace(
        policy={"A": {"left": 0.5, "right": 0.5}, "B": {"left": 0.123456789, "right": 0.876543211}}
    ),
    _RICH,
    _WIDE,
]


def _probes(rows: list[_Row], arguments: Any) -> list[Probe]:
    rows = [*rows, _usual(_RICH, "mixed", _ENDS, _CHANCE, _CHOICE)]
    return [
        case(
            arguments(setting),
            criterion,
            *facts,
            look=look,
            watched=criterion in ("old-table", "terminal", "states"),
        )
        for setting, criterion, look, facts in rows
    ]


POLICY = _probes(_BOTH + _POLICY_ONLY, Setting.for_policy)
OPTIMALITY = _probes(_BOTH + _OPTIMALITY_ONLY, Setting.for_optimality)


def wider_for_policy() -> list[Probe]:
    return strictly([setting.for_policy() for setting in _WIDER])


def wider_for_optimality() -> list[Probe]:
    return strictly([setting.for_optimality() for setting in _WIDER])
