"""The kinds of step that an update must get right, in round numbers, simplest first.

These are public: reports show them. The hidden tests use the same kinds with this term's numbers.
"""

from collections.abc import Iterator
from itertools import permutations, product

from autograder.hw1_updates.steps import Q_LEARNING, ROWS, SARSA, Step

DOCK = Step()
EXIT = Step(
    entry=4,
    r=5,
    row={"stay": 3},
    a_next="stay",
    terminal=True,
    s="aisle",
    a="forward",
    s_next="exit",
    siblings={"back": 1},
)
EXERCISE = EXIT.but(entry=3, r=-2, row={"stay": 6}, alpha=0.2, gamma=0.8)

WORKED = [
    DOCK,
    DOCK.but(row={"forward": 2, "back": 1}),
    DOCK.but(entry=3, r=1, row={"forward": 5, "back": 2}, alpha=0.2, gamma=0.8),
    EXIT,
    EXERCISE,
]

# Both states have the same actions, so reading the wrong one gives a wrong number and not a KeyError.
GRID = Step(
    entry=6,
    r=3,
    row={"up": 2, "down": 10, "left": 5, "right": 4},
    a_next="left",
    alpha=0.4,
    gamma=0.7,
    s="hall",
    a="right",
    s_next="bay",
    siblings={"up": 8, "down": 1, "left": 3},
    others={"shelf": {"up": 12, "down": -3}},
)
GRID_END = GRID.but(terminal=True)

ORDINARY = [
    GRID,
    GRID.but(entry=9, r=-2, row={"up": 1, "down": 3, "left": 2, "right": 5}, a_next="right", alpha=0.6),
]
TERMINAL = [
    GRID_END,
    GRID_END.but(entry=9, r=-2, row={"up": -4, "down": -1, "left": -5, "right": -2}, alpha=0.6),
]
NOTHING_TO_READ = [
    EXIT.but(row=None, a_next=None),
    EXIT.but(row={}, a_next=None, methods=ROWS),
    EXIT.but(a_next=None, methods=(SARSA,)),
    EXIT.but(row=None, methods=(SARSA,)),
    EXIT.but(row={}, methods=(SARSA,)),
    EXIT.but(a_next="back", methods=(SARSA,)),
    GRID_END.but(row=None, a_next=None, r=-2),
]
# Tables with plenty to damage, and with gaps to fill.
CROWDED = [GRID, GRID_END, *NOTHING_TO_READ[:3]]
EMPTY_ROW = [
    DOCK.but(row={}, methods=(Q_LEARNING,)),
    GRID.but(row={}, gamma=0, methods=(Q_LEARNING,)),
]

UNUSUAL = [
    # Signs, zeros and ints
    DOCK.but(row={"forward": -4, "back": -6}),
    DOCK.but(row={"forward": 2, "back": -6}, methods=ROWS),
    DOCK.but(row={"forward": 0, "back": -6}),
    DOCK.but(row={"forward": 4, "back": 0}, methods=(SARSA,)),
    DOCK.but(row={"forward": 0, "back": 0}),
    DOCK.but(entry=-6),
    DOCK.but(entry=0),
    DOCK.but(r=0),
    DOCK.but(r=-2, gamma=0.5),
    DOCK.but(whole=True),
    EXIT.but(entry=-4, r=-6),
    EXIT.but(entry=0),
    EXIT.but(r=0),
    EXIT.but(whole=True),
    # The ends of the ranges of alpha and gamma
    DOCK.but(alpha=1),
    DOCK.but(alpha=0.001),
    DOCK.but(gamma=0),
    DOCK.but(gamma=1),
    EXIT.but(alpha=1.0, gamma=1.0),
    EXIT.but(alpha=0.001, gamma=0.0),
    # Self-loops
    DOCK.but(s_next="dock", a_next="left"),
    DOCK.but(s_next="dock", a_next="right", entry=10, methods=ROWS),
    # States and actions
    DOCK.but(s=0, s_next=1),
    DOCK.but(s=1, s_next=0),
    DOCK.but(a=0, siblings={1: 7}, methods=ROWS),
    DOCK.but(row={1: 4, 0: 1}, a_next=0, methods=ROWS),
    DOCK.but(row={2: 1, 0: 4, -1: 3}, a_next=-1, methods=ROWS),
    DOCK.but(s=(0, 0), a=(0, 1), s_next=(0, 1), siblings={}, row={(1, 0): 4, (0, -1): 1}, a_next=(0, -1)),
    DOCK.but(s="", a="", s_next=(), row={"forward": 4, "": 1}, a_next=""),
    DOCK.but(s=-1, s_next="-1"),
    DOCK.but(s_next="exit", others={"aisle": {}}),
    EXIT.but(s=0, a=0, s_next=(2, 1), siblings={1: 1}),
    EXIT.but(s=(2, 1), s_next=0, row={0: 3}, a_next=0),
    # Shapes of the next row
    DOCK.but(row={"back": 4}, methods=ROWS),
    DOCK.but(row={"right": 1, "wait": 4}, a_next="right", methods=(SARSA,)),
    DOCK.but(row={"back": 1, "right": 12, "wait": 9}, methods=ROWS),
    DOCK.but(row={"forward": 4, "back": 1, "wait": 4}, methods=ROWS),
    *(
        DOCK.but(row=dict(zip(("forward", "back", "wait"), values, strict=True)), methods=(Q_LEARNING,))
        for values in permutations((1, 4, 6))
    ),
    DOCK.but(row=dict(enumerate([3, 1, 4, 1, 5, 2, 6, 5, 3, 5, 8, 7])), a_next=9, methods=ROWS),
]

# From here on, each case keeps clear of cancellation, on which right formulas would disagree.
_ONE_SIGN = [DOCK.but(r=1), DOCK.but(entry=-2, row={"forward": -4, "back": -6})]
LARGE = [step.scaled(1000) for step in _ONE_SIGN]
HUGE = [step.scaled(1e150) for step in (*_ONE_SIGN, EXIT)]
TINY = [
    DOCK.but(entry=0, r=2e-9, row={"forward": 4e-9, "back": 3e-9}, alpha=0.8),
    EXIT.but(entry=1, r=1.000000005, alpha=0.8),
]
# The reward, the target, the error and the result all have a 5 in the ninth place, so rounding must show.
NINTH_PLACE = [
    DOCK.but(entry=0, r=0.123456785, row={"forward": 0.4, "back": 0.2}, alpha=1, gamma=0.5),
    EXIT.but(entry=0, r=0.123456785, alpha=1),
]


def _crossed() -> Iterator[Step]:
    """Two Latin squares: in nine steps, each choice for one of four inputs meets each choice for another."""
    for i, j in product(range(3), repeat=2):
        entry, r, ahead, k = (-3, 0, 3)[i], (-2, 0, 2)[j], (-5, 0, 5)[(i + j) % 3], (i + 2 * j) % 3
        yield DOCK.but(entry=entry, r=r, row={"forward": ahead, "back": ahead}, gamma=(0, 0.5, 1)[k])
        yield EXIT.but(entry=entry, r=r, row={"stay": ahead}, alpha=(0.1, 0.5, 1)[k])


# The warehouse's own rewards, each on the other kind of step.
SWAPPED_REWARDS = [DOCK.but(r=EXIT.r), EXIT.but(r=DOCK.r)]

# Too odd to match variants on, but they must be right all the same.
FAR_CORNERS = [
    EXIT.but(s_next="aisle", a_next="back"),
    DOCK.but(s_next="dock", entry=-2, siblings={"left": -7}, a_next="left", alpha=1),
    DOCK.but(entry=1, row={"forward": 4, "back": 4}, gamma=0.5, whole=True),
    *_crossed(),
    # Keys that could be taken for "there is no next state", or "no next action"
    *(DOCK.but(s_next=key, row={key: 4}, a_next=key) for key in (0, -1, "terminal", "goal", "end", "done")),
    DOCK.but(r=2),
    DOCK.but(alpha=0.000001),
    DOCK.but(gamma=0.001),
    DOCK.but(gamma=0.9999),
    DOCK.but(entry=0.123456789, r=0.5, row={"forward": 0.314159265, "back": 0.271828185}),
    EXIT.but(entry=0.123456789, r=0.5),
    DOCK.but(row={"forward": 4, "wait": 4.0000001, "back": 3.9999999}, methods=ROWS),
    DOCK.but(entry=1000000, r=999999, row={"forward": 4, "back": 3}),
    EXIT.but(entry=-4, r=-6).scaled(1e150),
]

# Several oddities at once, in numbers on which different mistakes seldom agree.
MIXED = [
    GRID_END.but(entry=-1.37, r=2.93, alpha=0.35, gamma=0.85),
    GRID.but(
        entry=-1.37,
        r=2.93,
        row={3: -7.1, 1: -2.3, 0: -4.7, 2: -5.9},
        a_next=0,
        alpha=0.35,
        gamma=0.85,
        s=4,
        a=2,
        s_next=0,
        siblings={0: 1.9, 1: -8.3, 3: 0.7},
    ),
]
