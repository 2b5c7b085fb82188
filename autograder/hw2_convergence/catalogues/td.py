"""Mistakes in td0_prediction."""

from collections import Counter
from typing import Any

from autograder.hw2_convergence import sections
from autograder.hw2_convergence.catalogues import ladders, shared, targets, td_probes, updates
from autograder.hw2_convergence.catalogues.deducing import DeducingCatalogue
from autograder.hw2_convergence.catalogues.shared import Ways, ways
from autograder.hw2_convergence.catalogues.targets import Step
from autograder.hw2_convergence.catalogues.updates import Learner, Table, Update
from tdkit.authoring import Function, Mistake

Transition = tuple[Any, float, Any, bool]


def _count(counts: Counter[Any], key: Any) -> int:
    counts[key] += 1
    return counts[key]


def _current(V: Table, step: Step) -> Any:
    return step.table[step.s]


def _as_passed(V: Table, step: Step) -> Any:
    return V[step.s]


def _of_next(V: Table, step: Step) -> Any:
    return step.table[step.s_next]


def build(
    *,
    count: Function = lambda counts, step: _count(counts, step.s),
    aged: Function = lambda gamma, t: gamma,
    entry: Function = _current,
    compared: Function = _current,
    written: Function = lambda step: step.s,
    after: Function = lambda counts, step: None,
    **parts: Any,
) -> Function:
    """`entry` is what the step is added to, and `compared` what is taken from the target."""
    how = shared.take(Learner, parts)
    target = targets.build_target(**parts)

    def learn(V: Table, table: Table, counts: Counter[Any], steps: Any, step_size: Any, gamma: float) -> None:
        kept: list[float] = []
        for t, (s, r, s_next, terminal) in enumerate(how.select(steps)):
            this = Step(table, s, None, r, s_next, terminal, steps, kept)
            now, later = target(this._replace(table=V) if how.frozen else this, aged(gamma, t))
            rest = how.step(step_size, count(counts, this)), now + later, r, gamma, terminal
            gap = how.error(Update(compared(V, this), *rest))
            counts[s] -= not (gap or how.counts_idle)
            table[written(this)] = how.note(how.move(Update(entry(V, this), *rest), gap), "V", written(this))
            after(counts, this)

    return how.around(learn)


def _mistake(name: str, title: str, hint: str, label: str) -> Mistake:
    return Mistake(name, title, hint, sections.TD, label)


def _first_episode(keep_last: bool) -> Function:
    return lambda ts: next((ts[: i + keep_last] for i, t in enumerate(ts) if t[3]), ts)


def _first_of_each_state(transitions: list[Transition]) -> list[Transition]:
    return [t for i, t in enumerate(transitions) if all(t[0] != other[0] for other in transitions[:i])]


def _chained(transitions: list[Transition]) -> list[Transition]:
    before = [(None, 0, None, True), *transitions]
    return [t if last[3] else (last[2], *t[1:]) for last, t in zip(before, transitions, strict=False)]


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
        "Your count is not the number of updates of s: it counts by the next state too, or "
        "misses some updates.",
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
        "assumes-one-trajectory",
        "Your function takes each transition to start where the last one ended.",
        "A transition names its own state, and that is the one to update.",
        "Assumes that transitions join up",
    ): ways("select", _chained),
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

CATALOGUE = DeducingCatalogue(
    build,
    shared.joined(targets.MISTAKES, updates.MISTAKES, _OWN),
    td_probes.PROBES,
    wider_probes=td_probes.wider,
    rereads=dict.fromkeys(
        (sections.MODELS, sections.POLICY_OPERATOR, sections.ROOTS, sections.RETURN, sections.STEP_SIZES),
        sections.TD,
    ),
    ladder=ladders.TD,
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
