"""The two Bellman operators, composed from parts."""

import copy
from typing import Any, NamedTuple

from autograder.hw2_convergence.catalogues.arithmetic import Note, unnoted
from autograder.hw2_convergence.catalogues.shared import same, take
from autograder.hw2_convergence.catalogues.targets import Step, build_target
from tdkit.authoring import Function

Table = dict[Any, Any]


def _build_backup(
    *,
    outcomes: Function = same,
    weigh: Function = lambda p, now, later, step: p * (now + later),
    gather: Function = sum,
    lasting: str = "action",
    **target_parts: Any,
) -> Function:
    """The average target of one action. A leftover value is `lasting` for an "action", "state" or "call"."""
    target = build_target(**target_parts)

    def backup(
        table: Table, P: Table, s: Any, a: Any, gamma: float, memory: Table, policy: Any = None
    ) -> Any:
        kept = [] if lasting == "action" else memory.setdefault(s if lasting == "state" else None, [])
        steps = [(p, Step(table, s, a, r, to, end, P, kept, policy)) for p, to, r, end in outcomes(P[s][a])]
        return gather([weigh(p, *target(step, gamma), step) for p, step in steps])

    return backup


def _build_sweep(
    *,
    start: Function = lambda table, P: {},
    states: Function = lambda table, P: P,
    read: Function = lambda table, new: table,
    finish: Function = lambda table, new: new,
    times: int = 1,
    publish: bool = False,
    remember: Table | None = None,
    **others: Any,
) -> tuple[Function, dict[str, Any]]:
    """What runs `fill(new, source, s)` over the states, and the parts that are not about that."""
    earlier = dict(remember or {})

    def sweep(table: Table, P: Table, fill: Function) -> Any:
        new = start(table, P) if remember is None else earlier
        source = read(table, new)
        for _ in range(times):
            for s in list(states(table, P)):
                fill(new, source, s)
                if publish:
                    source[s] = new[s]
            source = {**table, **copy.deepcopy(new)} if times > 1 else source
        return finish(table, new if remember is None else dict(new))

    return sweep, others


class _Totals(NamedTuple):
    """How either operator keeps its running total, and what it does once an entry or the sweep is done."""

    carry: str = ""
    """What the total wrongly lasts across: "states", a state's "actions", or "ever"."""
    store: Function = lambda value, old: value
    needs_old: bool = False
    spoil: Function = lambda P, policy: None
    note: Note = unnoted


def _common(parts: dict[str, Any]) -> tuple[_Totals, Function, Function]:
    totals = take(_Totals, parts)
    sweep, others = _build_sweep(**parts)
    return totals, sweep, _build_backup(**others)


def build_policy(
    *,
    chances: Function = lambda policy, P, s: {a: policy[s][a] for a in P[s]},
    blend: Function = lambda pairs: sum(chance * value for chance, value in pairs),
    **parts: Any,
) -> Function:
    (carry, store, needs_old, spoil, note), sweep, backup = _common(parts)

    def bellman_policy(V: Table, P: Table, policy: Table, gamma: float) -> Any:
        last = {"states": 0, "actions": 0, "ever": 0}
        memory: Table = {}

        def fill(new: Table, source: Table, s: Any) -> None:
            last["actions"], pairs = 0, []
            for a, chance in chances(policy, P, s).items():
                value = backup(source, P, s, a, gamma, memory, policy)
                if carry in ("actions", "ever"):
                    value = last[carry] = last[carry] + value
                pairs.append((chance, value))
            last["states"] = blend(pairs) + (last["states"] if carry == "states" else 0)
            new[s] = note(store(last["states"], V[s] if needs_old else V.get(s, 0)), "result", s)

        result = sweep(V, P, fill)
        spoil(P, policy)
        return result

    return bellman_policy


def build_optimality(
    *,
    actions: Function = lambda Q, P, s: P[s],
    row: Function = lambda new, s: new.setdefault(s, {}),
    outside: bool = False,
    **parts: Any,
) -> Function:
    """With `outside`, one next action is chosen before the outcome is known."""
    (carry, store, needs_old, spoil, note), sweep, backup = _common(parts)

    def committed(source: Table, P: Table, s: Any, a: Any, gamma: float, memory: Table) -> Any:
        rows = [{state: {b: entries.get(b, 0)} for state, entries in source.items()} for b in P[s]]
        return max(backup(narrowed, P, s, a, gamma, memory) for narrowed in rows)

    def bellman_optimality(Q: Table, P: Table, gamma: float) -> Any:
        total = [0]
        memory: Table = {}

        def fill(new: Table, source: Table, s: Any) -> None:
            total[0] = total[0] if carry == "ever" else 0
            for a in list(actions(Q, P, s)):
                value = (committed if outside else backup)(source, P, s, a, gamma, memory)
                total[0] = total[0] + value if carry else value
                row(new, s)[a] = note(
                    store(total[0], Q[s][a] if needs_old else Q.get(s, {}).get(a, 0)), "result", s, a
                )

        result = sweep(Q, P, fill)
        spoil(P, None)
        return result

    return bellman_optimality
