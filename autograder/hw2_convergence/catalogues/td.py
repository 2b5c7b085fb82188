"""Mistakes in td0_prediction."""

from collections import Counter
from typing import Any

from autograder.hw2_convergence import sections
from autograder.hw2_convergence.catalogues import shared, targets, updates
from autograder.hw2_convergence.catalogues.arithmetic import Note, unnoted
from autograder.hw2_convergence.catalogues.base import FunctionCatalogue, case, strictly, unusual
from autograder.hw2_convergence.catalogues.shared import Ways, same, ways
from autograder.hw2_convergence.catalogues.targets import Step
from autograder.hw2_convergence.catalogues.updates import Update
from autograder.hw2_convergence.handles import Schedule
from tdkit.authoring import Function, Mistake

Transition = tuple[Any, float, Any, bool]


def _count(counts: Counter[Any], key: Any) -> int:
    counts[key] += 1
    return counts[key]


def _current(V: dict[Any, float], step: Step) -> Any:
    return step.table[step.s]


def _as_passed(V: dict[Any, float], step: Step) -> Any:
    return V[step.s]


def _of_next(V: dict[Any, float], step: Step) -> Any:
    return step.table[step.s_next]


def build(
    *,
    start: Function = dict,
    select: Function = same,
    count: Function = lambda counts, step: _count(counts, step.s),
    step: Function = shared.nth_step,
    error: Function = updates.error,
    move: Function = updates.move,
    frozen: bool = False,
    aged: Function = lambda gamma, t: gamma,
    entry: Function = _current,
    compared: Function = _current,
    written: Function = lambda step: step.s,
    after: Function = lambda counts, step: None,
    counts_idle: bool = True,
    finish: Function = updates.hand_back,
    spoil: Function = same,
    remember: bool = False,
    note: Note = unnoted,
    **target_parts: Any,
) -> Function:
    """`entry` is what the step is added to, and `compared` what is taken from the target."""
    target, earlier = targets.build_target(**target_parts), Counter[Any]()

    def td0_prediction(
        V: dict[Any, float], transitions: list[Transition], step_size: Any, gamma: float
    ) -> Any:
        table, counts = start(V), earlier if remember else Counter[Any]()
        for t, (s, r, s_next, terminal) in enumerate(select(transitions)):
            this = Step(table, s, None, r, s_next, terminal, transitions)
            now, later = target(this._replace(table=V) if frozen else this, aged(gamma, t))
            rest = step(step_size, count(counts, this)), now + later, r, gamma, terminal
            gap = error(Update(compared(V, this), *rest))
            counts[s] -= not (gap or counts_idle)
            table[written(this)] = note(move(Update(entry(V, this), *rest), gap), "V", written(this))
            after(counts, this)
        spoil(transitions)
        return finish(V, table)

    return td0_prediction


def _mistake(name: str, title: str, hint: str, label: str) -> Mistake:
    return Mistake(name, title, hint, sections.TD, label)


def _first_episode(keep_last: bool) -> Function:
    return lambda ts: next((ts[: i + keep_last] for i, t in enumerate(ts) if t[3]), ts)


def _first_of_each_state(transitions: list[Transition]) -> list[Transition]:
    return [t for i, t in enumerate(transitions) if all(t[0] != other[0] for other in transitions[:i])]


def _total_for_state(counts: Counter[Any], step: Step) -> int:
    return sum(t[0] == step.s for t in step.source)


def _on_terminal(act: Function) -> Function:
    return lambda counts, step: step.terminal and act(counts, step)


_UNCOUNTED = {"after": _on_terminal(lambda counts, step: counts.subtract([step.s]))}

_OWN: Ways = {
    updates.ONE_COUNTER: [
        {"count": lambda counts, step: _count(counts, None)},
        {"count": lambda counts, step: step.source.index(step[1:2] + step[3:6]) + 1},
    ],
    updates.EPISODE_COUNTER: [
        {
            "count": lambda counts, step: counts[None] + 1,
            "after": _on_terminal(lambda counts, step: _count(counts, None)),
        }
    ],
    _mistake(
        "counts-wrong-thing",
        "Your count is not the number of updates of s: it counts by the next state too, or misses some updates.",
        "Add one to the count of the state that is being updated, and of no other, on every transition.",
        "Counts the wrong thing",
    ): [
        *ways(
            "count",
            lambda counts, step: _count(counts, step.s_next),
            lambda counts, step: _count(counts, (step.s, step.s_next)),
            lambda counts, step: _count(counts, (step.s, step.terminal)),
        ),
        {"after": lambda counts, step: _count(counts, step.s_next)},
        {"after": lambda counts, step: step.terminal or _count(counts, step.s_next)},
        {"after": lambda counts, step: _count(counts, step.s)},
        _UNCOUNTED,
    ],
    _mistake(
        "counts-reset-each-episode",
        "Your counts start again after a terminal transition.",
        "The counts carry on from one episode to the next, or the steps would never shrink.",
        "Resets counts each episode",
    ): ways(
        "after",
        _on_terminal(lambda counts, step: counts.clear()),
        _on_terminal(lambda counts, step: counts.pop(step.s, 0)),
    ),
    shared.FINAL_COUNT: ways(
        "count",
        _total_for_state,
        lambda counts, step: len(step.source),
    ),
    shared.WRONG_STEP_ARGUMENT: [{"count": lambda counts, step: step.s, "step": shared.nth_step}],
    updates.MISSING_COUNT: ways("count", lambda counts, step: dict(counts)[step.s]),
    updates.STALE_TABLE: [
        {"frozen": True},
        {"compared": _as_passed},
        {"frozen": True, "compared": _as_passed},
        {"frozen": True, "compared": _as_passed, "entry": _as_passed},
    ],
    updates.WRONG_ORDER: ways(
        "select", lambda ts: ts[::-1], sorted, lambda ts: sorted(ts, key=lambda t: t[0])
    ),
    updates.SKIPS_ITEMS: ways(
        "select", lambda ts: ts[1:], lambda ts: ts[:-1], lambda ts: ts[:1], lambda ts: ts[-1:]
    )
    + [{"select": lambda ts: [ts[-1]], "count": _total_for_state}],
    updates.REPEATS_PASS: ways("select", lambda ts: ts * 2),
    updates.DROPS_REPEATS: ways(
        "select",
        lambda ts: list(dict.fromkeys(ts)),
        lambda ts: [t for i, t in enumerate(ts) if i == 0 or t != ts[i - 1]],
    ),
    _mistake(
        "updates-state-once",
        "Your function updates each state only the first time that it comes up.",
        "TD(0) learns from every transition. First visits belong to Monte Carlo.",
        "Updates each state once",
    ): ways("select", _first_of_each_state),
    _mistake(
        "stops-at-terminal",
        "Your function stops at the first terminal transition.",
        "The list may hold many episodes. A terminal transition ends one episode, not the pass.",
        "Stops at the first terminal",
    ): ways("select", _first_episode(True), _first_episode(False)),
    _mistake(
        "skips-terminal-step",
        "Your function makes no update on a terminal transition.",
        "The last step of an episode pays a reward too, and is often the only news there is.",
        "Skips terminal transitions",
    ): [
        {"select": lambda ts: [t for t in ts if not t[3]]},
        {"error": lambda u: 0 if u.terminal else updates.error(u)},
    ],
    _mistake(
        "terminal-skips-step-size",
        "On a terminal transition, your function does not move the entry a step toward the reward.",
        "Only the target is different at the end of an episode. The rest of the update is the same.",
        "Changes the rule on terminal steps",
    ): [
        {"move": lambda u, error, last=last: last(u) if u.terminal else updates.move(u, error), **counting}
        for last in (lambda u: u.r, lambda u: 0, lambda u: u.old + u.alpha * u.r, lambda u: u.alpha * u.r)
        for counting in ({}, _UNCOUNTED)
    ],
    targets.WRITES_TERMINAL: ways(
        "on_end",
        lambda step: step.table.update({step.s_next: step.r}),
        lambda step: step.table.pop(step.s_next, 0),
    ),
    _mistake(
        "discounts-by-time",
        "Your function raises gamma to a power that grows along the list.",
        "A TD target looks one step ahead, so it has one factor of $\\gamma$ wherever it is in the list.",
        "Discounts by the place in the list",
    ): ways("aged", lambda gamma, t: gamma**t, lambda gamma, t: gamma ** (t + 1)),
    _mistake(
        "updates-next-state",
        "Your function writes the update to the next state's entry.",
        "The entry that learns is that of the state being left.",
        "Updates s_next",
    ): [
        {"written": lambda step: step.s_next, **read}
        for read in ({}, {"entry": _of_next}, {"entry": _of_next, "compared": _of_next})
    ],
    updates.GARBLED: [
        {"compared": lambda V, step: _current(V, step) if step.terminal else _of_next(V, step)},
        {"compared": _of_next},
        {"error": lambda u: u.target - (u.old if u.terminal else u.gamma * u.old)},
        {"error": lambda u: u.target - (0 if u.terminal else u.gamma * u.old)},
    ],
    targets.TERMINAL_BY_STATE: ways(
        "ends", lambda step: any(t[2:] == (step.s_next, True) for t in step.source)
    ),
    shared.SKIPS_ZERO_REWARD: ways("select", lambda ts: [t for t in ts if t[1]]),
    shared.FAILS_ON_EMPTY: ways("select", lambda ts: [ts[0], *ts[1:]]),
    shared.UNPACKS_WRONGLY: ways(
        "select",
        lambda ts: [t[:3] for t in ts],
        lambda ts: [(s, s_next, r, end) for s, r, s_next, end in ts],
    ),
}

_QUARTER, _HARMONIC = Schedule(scale=0.25), Schedule(scale=1, shift=1)
_AB, _ABC = {"A": 2, "B": 8}, {"A": 2, "B": 8, "C": 12}
_ENDS, _AGAIN, _SHRINKS = "a transition is terminal", "a state is updated twice", "the step size changes"


def _one(
    V: dict[str, float], r: float, step_size: Schedule = _QUARTER, gamma: float = 0.5
) -> tuple[Any, ...]:
    return V, [("A", r, "B", False)], step_size, gamma


CATALOGUE = FunctionCatalogue(
    build,
    shared.joined(targets.MISTAKES, updates.MISTAKES, _OWN),
    [
        case(_one(_AB, 6), "discount"),
        case(
            (_AB, [("A", 6, "B", False), ("B", 10, "A", False)], _QUARTER, 0.5),
            "update",
            "an updated entry is read",
        ),
        case(({"A": 2, "end": 8}, [("A", 6, "end", True)], _QUARTER, 0.5), "terminal", _ENDS),
        case(
            (_AB | {"end": 4}, [("A", 6, "end", True), ("B", 12, "end", True)], _QUARTER, 0.5),
            "terminal",
            _ENDS,
        ),
        case(
            (_ABC, [("A", 4, "C", False), ("B", 6, "C", False), ("A", 9, "C", False)], _HARMONIC, 0.5),
            "schedule",
            _AGAIN,
            _SHRINKS,
        ),
        case(
            (_ABC, [("A", 4, "B", False), ("A", 9, "C", False)], _HARMONIC, 0.5),
            "schedule",
            _AGAIN,
            _SHRINKS,
            watched=True,
        ),
        case(
            ({"A": 2}, [("A", 6, "end", True)], _QUARTER, 0.5), "mixed", _ENDS, "V lacks the terminal state"
        ),
        case(_one({"A": -2, "B": -8}, -6), "mixed", "the numbers are negative"),
        unusual((_AB, [], _QUARTER, 0.5), "the list is empty"),
        unusual(_one(_AB, 6, gamma=0.0), "gamma is 0"),
        unusual(_one(_AB, 6, gamma=1.0), "gamma is 1"),
        unusual(_one(_AB, 0), "a reward is 0"),
        unusual(_one({"A": 0, "B": 8}, 6), "an entry is 0"),
        unusual((_AB, [("A", 5, "A", False)], _QUARTER, 0.5), "a state follows itself"),
        unusual((_AB, [("A", -2, "B", False), ("A", 4, "B", False)], _HARMONIC, 0.5), "an error is 0"),
        unusual((_AB, [("A", 6, "B", False)] * 2, _QUARTER, 0.5), "a transition is repeated"),
        unusual(
            (_ABC, [("A", 6, "B", True), ("C", 4, "B", False)], _QUARTER, 0.5),
            "a state is terminal only once",
        ),
        unusual(({7: 2, 0: 8}, [(7, 6, 0, False), (0, 10, 7, False)], _QUARTER, 0.5), "the states are ints"),
        unusual(_one(_AB, 6, Schedule(scale=1)), "the step size is 1"),
        unusual(_one(_AB, 6, Schedule(scale=1e-5)), "the step size is tiny"),
        unusual(
            ({"A": 4e15, "B": -4e15}, [("A", 8e15, "B", False), ("B", -9e15, "A", False)], _QUARTER, 0.5),
            "the numbers are huge",
        ),
        unusual(_one({"A": 2e-8, "B": 9e-8}, 6e-8), "the numbers are tiny"),
        unusual(_one({"A": 1000, "B": 8}, 996.008), "the error is small beside the entry"),
        case(
            _one({"A": 0.123456789, "B": 2.5}, 1.987654321, gamma=0.7),
            "mixed",
            "the numbers have many digits",
            look="digits",
        ),
        unusual(
            (_AB, [("A", 1, "B", False)] * 100 + [("A", 50, "B", False)] * 3, _HARMONIC, 0.5),
            "the list is long",
        ),
        case(
            (
                {"A": 3, "B": -5, "end": 7},
                [
                    ("B", 2, "A", False),
                    ("A", 9, "end", True),
                    ("B", -4, "A", False),
                    ("A", 1, "B", False),
                    ("B", 13, "end", True),
                    ("B", 6, "A", False),
                ],
                Schedule(scale=2, shift=2),
                0.75,
            ),
            "mixed",
            _ENDS,
            _AGAIN,
            _SHRINKS,
        ),
    ],
    wider_probes=lambda: strictly(
        [
            *(
                _one({"A": v, "B": w}, r, _HARMONIC, g)
                for v, w, r, g in ((2, 0, 6, 0.5), (2, 8, 6, 1), (2, 8, 6, 0.995))
            ),
            *(
                ({"A": 2, "end": 8}, [("A", r, "end", True)], _QUARTER, g)
                for r in (0, -6)
                for g in (0.0, 0.5, 1.0)
            ),
            (_AB, [("A", 6, "A", True)], _QUARTER, 0.5),
            ({(0, 0): 2, (0, 1): 8}, [((0, 1), 6, (0, 0), False), ((0, 0), 6, (0, 1), False)], _QUARTER, 0.5),
            ({-1: 2, 0: 8, 7: 4}, [(-1, 6, 0, True), (7, 6, -1, False)], _QUARTER, 0.5),
            _one({"A": -2e19, "B": -8e19}, -6e19),
            _one({"A": 1000.0002, "B": 1000.0008}, -0.0001, gamma=1.0),
            _one(_AB, 6, Schedule(scale=0.123456789), 0.123456789),
        ]
    ),
    signature="td0_prediction(V, transitions, step_size, gamma)",
    in_place=True,
    common={
        "stale-terminal-row",
        "needs-terminal-row",
        "no-discount",
        "skips-terminal-step",
        "one-counter-for-all",
        "counts-from-zero",
        "counts-from-two",
        "step-never-shrinks",
        "own-step-size",
        "counts-reset-each-episode",
        "wrong-sign",
        "target-for-error",
        "returns-new-table",
        "writes-terminal-entry",
        "stops-at-terminal",
    },
)
