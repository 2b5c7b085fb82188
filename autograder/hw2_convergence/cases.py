"""Hidden cases, by criterion. The seed picks their numbers; what each one reveals is built in.

Each criterion's cases vary one thing and keep the rest neutral (gamma 1, a constant step, one action), so
that a mistake costs the criterion that it is about. The "mixed" cases then vary everything at once.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from autograder.common.schedules import Schedule
from autograder.hw2_convergence.observer import Observer

Cases = list[tuple[Any, ...]]
Maker = Callable[[Random], Cases]

NAMES: tuple[list[Any], ...] = (
    ["hall", "bay", "ramp", "door", "lift"],
    [7, 0, -1, 12, 3],
    [(1, 0), (0, 0), (0, 1), (2, 2), (1, 1)],
    [2, 1, 3, 0, 4],
    [0, 9, 5, 2, 30],
)
"""States and actions. The falsy 0 takes a different role in each list."""


def number(rng: Random) -> float:
    """Of either sign, never near 0, and with every digit in use."""
    return rng.choice((-1, 1)) * rng.uniform(1, 9)


def fraction(rng: Random) -> float:
    """Never near 0, 1/2 or 1, where different formulas agree."""
    return rng.choice((0.15, 0.6)) + rng.uniform(0, 0.25)


def constant(rng: Random) -> Schedule:
    return Schedule(fraction(rng))


def shrinking(rng: Random) -> Schedule:
    return Schedule(rng.uniform(1.1, 1.9), shift=rng.uniform(1.2, 2.8))


@dataclass(frozen=True)
class Flavour:
    """The kinds of number and of name in one mixed case."""

    value: Callable[[], float]
    reward: Callable[[], float]
    gamma: float
    names: list[Any]


def flavours(rng: Random) -> Iterator[Flavour]:
    def sized(scale: float, offset: float = 0) -> Callable[[], float]:
        # One sign, since cancelling huge terms would make the order of a right sum matter.
        return lambda: offset + scale * rng.uniform(1, 9)

    def whole() -> int:
        return rng.choice((-7, -5, -3, 2, 4, 9))

    def signed() -> float:
        return number(rng)

    yield Flavour(whole, whole, fraction(rng), NAMES[1])
    yield Flavour(signed, signed, 0.0, NAMES[2])
    yield Flavour(sized(-1e19), sized(-1e19), 1, NAMES[3])
    yield Flavour(sized(1e13), sized(1e13), rng.uniform(0.991, 0.999), NAMES[0])
    yield Flavour(sized(2e-8), sized(1e-8), fraction(rng), NAMES[4])
    yield Flavour(sized(1e-4, 1000), sized(-1e-4), 1.0, NAMES[0])


def _padded(rng: Random) -> list[float]:
    """With 0 at each end, so that a loop may miss either."""
    return [0.0, *(rng.uniform(10, 90) for _ in range(4)), 0.0]


def _mixed_returns(rng: Random) -> Cases:
    r = number(rng)
    return [
        *(([flavour.reward() for _ in range(5)], flavour.gamma) for flavour in flavours(rng)),
        ([r], fraction(rng)),
        ([0, r, 0.0, r, r, -r, 2, 0], fraction(rng)),
        ([r, r, r], 1.0),
        ([r, r, r], 0),
        ([0, 0], fraction(rng)),
        ([3, -4, 8], rng.uniform(0.001, 0.009)),
        ([rng.randint(1, 9) for _ in range(300)], rng.uniform(0.991, 0.999)),
        ([0] * 60 + [rng.uniform(1, 9) * 1e18], rng.uniform(0.45, 0.5)),
    ]


RETURNS: dict[str, Maker] = {
    "idea": lambda rng: [(_padded(rng), fraction(rng))],
    "sum": lambda rng: [(_padded(rng), 1.0)],
    "discount": lambda rng: [([number(rng) for _ in range(length)], fraction(rng)) for length in (2, 3, 6)],
    "empty": lambda rng: [([], fraction(rng)), ([], 1.0), ([], 0.0)],
    "mixed": _mixed_returns,
}


def _noiseless(rng: Random) -> Observer:
    return Observer(root=rng.uniform(10, 19), slope=fraction(rng))


def _mixed_runs(rng: Random) -> Cases:
    def noisy(root: float, scale: float, slope: float = 1) -> Observer:
        return Observer(root=root, slope=slope, noise=[scale * number(rng) for _ in range(7)])

    root = number(rng)
    return [
        (noisy(-9.5, 1), rng.randint(2, 9), shrinking(rng), 22),
        (noisy(root, 1), 0, Schedule(1), 2),
        # It stands still for two steps and then moves on.
        (Observer(root=root, noise=[0, 0, number(rng)]), root, shrinking(rng), 4),
        (noisy(root, 1, slope=-2), -20.5, Schedule(rng.uniform(4, 6), shift=1), 3),
        (noisy(9e13, 1e11), rng.uniform(1, 5) * 1e13, constant(rng), 2),
        (noisy(-9e13, 1e11), rng.uniform(-5, -1) * 1e13, constant(rng), 2),
        (noisy(9e-8, 1e-9), rng.uniform(1, 2) * 1e-8, constant(rng), 3),
        (noisy(20, 1), 0.0, Schedule(rng.uniform(1, 9) * 1e-7, shift=1), 2),
    ]


RUNS: dict[str, Maker] = {
    "idea": lambda rng: [(_noiseless(rng), number(rng), constant(rng), 4)],
    "schedule": lambda rng: [(_noiseless(rng), number(rng), shrinking(rng), 4)],
    "iterates": lambda rng: [
        (Observer(rng.uniform(10, 19)), number(rng), constant(rng), n) for n in range(3)
    ],
    "mixed": _mixed_runs,
}


def _table(rng: Random) -> dict[str, float]:
    return {s: number(rng) for s in NAMES[0]}


def _steps(rng: Random, *moves: str, terminal: bool = False) -> list[tuple[Any, ...]]:
    return [(s, number(rng), s_next, terminal) for s, s_next in map(str.split, moves)]


def _mixed_transitions(rng: Random) -> Cases:
    cases: Cases = [(_table(rng), [], shrinking(rng), fraction(rng))]
    for flavour in flavours(rng):
        a, b, c, end, _ = flavour.names
        steps = ((a, b, False), (b, end, True), (b, a, False), (c, c, False))
        transitions = [(s, flavour.reward(), s_next, terminal) for s, s_next, terminal in steps]
        cases.append(
            ({s: flavour.value() for s in flavour.names}, transitions, shrinking(rng), flavour.gamma)
        )
    a, b, c, end, _ = NAMES[1]
    r = number(rng)
    awkward = [
        (b, r, c, False),  # reads a 0
        (c, 0, end, True),  # changes nothing, and still counts
        (c, r, a, False),
        (c, r, a, False),
        (a, 0, b, False),
        (a, 0.0, end, True),
        (b, r, a, True),  # the flag ends the episode, not the state
        (c, -r, a, False),
        (a, r, a, True),
    ]
    return [
        *cases,
        ({a: number(rng), b: number(rng), c: 0}, awkward, shrinking(rng), fraction(rng)),
        (_table(rng), _steps(rng, "hall bay"), Schedule(rng.uniform(1.2, 1.8)), fraction(rng)),
        (_table(rng), _steps(rng, "hall bay"), Schedule(rng.uniform(1, 9) * 1e-6), 1.0),
        (_table(rng), [("hall", rng.randint(1, 9), "bay", False) for _ in range(103)], shrinking(rng), 1.0),
    ]


_LOOP = ("hall bay", "bay hall", "hall ramp", "ramp bay")
_REPEATS = ("hall ramp", "bay ramp", "hall lift", "hall ramp")
TRANSITIONS: dict[str, Maker] = {
    "idea": lambda rng: [(_table(rng), _steps(rng, "hall bay"), constant(rng), 1.0)],
    "update": lambda rng: [(_table(rng), _steps(rng, *_LOOP), constant(rng), 1.0)],
    "discount": lambda rng: [(_table(rng), _steps(rng, "hall bay", "bay ramp"), Schedule(1), fraction(rng))],
    "terminal": lambda rng: [
        (_table(rng), _steps(rng, "hall door", "bay lift", terminal=True), constant(rng), 1.0)
    ],
    "schedule": lambda rng: [(_table(rng), _steps(rng, *_REPEATS), shrinking(rng), 1.0)],
    "mixed": _mixed_transitions,
}


def _episodes(rng: Random, *visits: str) -> list[list[tuple[str, float]]]:
    return [[(s, number(rng)) for s in episode.split()] for episode in visits]


def _late_reward(rng: Random) -> Cases:
    """Every state's return is the last reward, in whatever order the returns are worked out."""
    return [(_table(rng), [[("hall", 0.0), ("bay", 0.0), ("ramp", number(rng))]], constant(rng), 1.0)]


def _counted_episodes(rng: Random) -> Cases:
    episodes = [[("hall", number(rng))], [("bay", 0.0), ("hall", number(rng))], [("bay", number(rng))]]
    return [(_table(rng), episodes, shrinking(rng), 1.0)]


def _mixed_episodes(rng: Random) -> Cases:
    cases: Cases = [(_table(rng), [], shrinking(rng), fraction(rng))]
    for flavour in flavours(rng):
        a, b, c, *_ = flavour.names
        episodes = [[(s, flavour.reward()) for s in states] for states in ((a, b, a), (c, a))]
        cases.append(({s: flavour.value() for s in flavour.names}, episodes, shrinking(rng), flavour.gamma))
    a, b, c, *_ = NAMES[1]
    r = number(rng)
    twice = [(b, r), (b, r), (a, 0), (c, r), (b, r)]
    awkward = [[(a, 0), (c, 0.0)], twice, list(twice), [(c, r), (a, r), (b, 0)]]
    long = [("ramp", r), *[("hall", 1)] * 120, ("bay", rng.randint(2, 9)), ("hall", 3), ("ramp", 2)]
    return [
        *cases,
        ({a: number(rng), b: number(rng), c: 0}, awkward, shrinking(rng), fraction(rng)),
        (_table(rng), _episodes(rng, "hall"), Schedule(rng.uniform(1.2, 1.8)), fraction(rng)),
        (_table(rng), _episodes(rng, "hall"), Schedule(rng.uniform(1, 9) * 1e-6), 1.0),
        ({"hall": 1000.0}, [[("hall", 1000 + 1e-4 * number(rng))]], constant(rng), 1.0),
        (_table(rng), [long], shrinking(rng), rng.uniform(0.991, 0.999)),
        (_table(rng), _episodes(rng, *["hall"] * 33), shrinking(rng), fraction(rng)),
    ]


EPISODES: dict[str, Maker] = {
    "idea": _late_reward,
    "update": lambda rng: [(_table(rng), _episodes(rng, "hall bay ramp"), constant(rng), 1.0)],
    "discount": lambda rng: [(_table(rng), _episodes(rng, "hall bay ramp"), Schedule(1), fraction(rng))],
    "first-visit": lambda rng: [
        (_table(rng), _episodes(rng, "hall bay bay hall ramp bay"), constant(rng), 1.0)
    ],
    "schedule": _counted_episodes,
    "mixed": _mixed_episodes,
}
