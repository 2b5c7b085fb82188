"""Tells a failed probe as a counter-example that can be checked on paper."""

from collections.abc import Sequence
from typing import Any

from autograder.hw1_updates.catalogue.behaviour import ABSENT, Change, Seen, side_effects
from autograder.hw1_updates.catalogue.probes import Focus, StepProbe
from autograder.hw1_updates.catalogue.update import Update
from autograder.hw1_updates.catalogue.working import working
from autograder.hw1_updates.situations import DOCK, GRID
from autograder.hw1_updates.steps import SARSA, TD0, Step
from tdkit.authoring import CounterExample, Parts, close, run_all, show


def counter_example(method: str, probe: StepProbe, seen: Seen, parts: Parts | None) -> CounterExample:
    step, outcome = probe.step, seen.outcome
    entry = step.entry_in(outcome.args[0], method)
    changes = side_effects(method, probe, outcome)
    damage = _describe(method, changes[0]) if changes else ""
    right_working = working(method, step, probe.right, {})
    your_working: tuple[str, ...] = ()
    also: list[str] = []
    right = f"be {show(probe.right)}"
    if probe.focus is Focus.REFUSAL:
        yours, right = _not_refused(seen, _left(step, entry)), "raise ValueError and change nothing"
    elif changes and (probe.focus is Focus.REST or close(entry, probe.right)):
        yours, right = damage, f"set {_own_name(method, step)} to {show(probe.right)} and change nothing else"
    elif outcome.error:
        yours, right = f"raises {outcome.error.kind}", f"give {show(probe.right)}"
    elif changes and entry is None:
        yours, right = damage, f"set {_own_name(method, step)} to {show(probe.right)}"
    else:
        yours = _left(step, entry)
        if "returned" in seen.marks:
            yours = f"returns {show(outcome.result)} but {yours}"
        if changes:
            yours, right = f"{yours} and {damage}", f"{right}, with nothing else changed"
        if parts is not None:
            your_working = working(method, step, entry, parts)
            also = _also_read(method, step, parts)
    missed_key = outcome.error is not None and outcome.error.kind == "KeyError" and not step.terminal
    inputs = given(method, step, also, by_name=missed_key)
    return CounterExample(inputs, yours, right, right_working, your_working, _call(method, probe))


def _also_read(method: str, step: Step, parts: Parts) -> list[str]:
    """Entries that have no part in the step, but that the wrong number comes from."""

    def result(case: Step) -> Any:
        (outcome,) = run_all(Update(method, **parts), [case.arguments(method)])
        return case.entry_in(outcome.args[0], method)

    theirs, table = result(step), step.table(method)
    states = [] if close(result(step.but(others={})), theirs) else list(step.others)
    if not step.loops and not close(result(step.but(siblings={})), theirs):
        states.insert(0, step.s)
    return [f"{_name(method, (s,))} = {(show if method == TD0 else _row)(table[s])}" for s in states]


def given(method: str, step: Step, also: Sequence[str] = (), by_name: bool = False) -> str:
    """A step's inputs, to follow "With". Keys are left out unless they are odd, or asked for `by_name`."""
    facts = [f"α {show(step.alpha)}", f"γ {show(step.gamma)}"]
    usual = all(key and isinstance(key, str) for key in (*step.place(method), step.s_next))
    if by_name or not usual or not (step.terminal or step.s_next in (step.s, DOCK.s_next, GRID.s_next)):
        facts.append(_route(method, step))
    facts += [f"{'the int ' if step.whole else ''}entry {show(step.entry)}", *also, f"reward {show(step.r)}"]
    facts += _ending(method, step) if step.terminal else _continuation(method, step)
    return f"{', '.join(facts[:-1])} and {facts[-1]}"


def _route(method: str, step: Step) -> str:
    action = "" if method == TD0 else f" by action {step.a!r}"
    return f"a step from state {step.s!r} to {step.s_next!r}{action}"


def _continuation(method: str, step: Step) -> list[str]:
    held = step.table(method)[step.s_next]
    if not step.next_row:
        return ["an empty next row on a step that is not terminal"]
    if method == TD0:
        return ["a step back to the same state" if step.loops else f"next value {show(held)}"]
    row = f"a step back to the same row {_row(held)}" if step.loops else f"next row {_row(held)}"
    return [row, f"next action {step.a_next!r}"] if method == SARSA else [row]


def _ending(method: str, step: Step) -> list[str]:
    row = step.next_row
    place = f"the {'exit' if step.s_next == 'exit' else 'terminal'} {'entry' if method == TD0 else 'row'}"
    if row is None:
        held = f"a terminal step into {step.s_next!r}, which is not in the table"
    elif not row:
        held = "a terminal step into an empty row"
    elif step.loops:
        held = "a terminal step back to the same state"
    else:
        stale = show(max(row.values())) if method == TD0 or len(row) == 1 else _row(row)
        held = f"a leftover {stale} in {place}"
    if method == SARSA and not (row and len(row) == 1 and step.a_next in row):
        return [f"next action {step.a_next!r}", held]
    return [held]


def _row(row: Any) -> str:
    """In its own order, which some mistakes depend on."""
    return "{" + ", ".join(f"{action!r}: {show(value)}" for action, value in row.items()) + "}"


def _left(step: Step, entry: Any) -> str:
    return f"leaves the entry at {show(entry)}" if close(entry, step.entry, 0) else f"gives {show(entry)}"


def _not_refused(seen: Seen, instead: str) -> str:
    if seen.outcome.error is None:
        return f"raises nothing and {instead}"
    late = " after changing the table" if seen.outcome.error.kind == "ValueError" else ""
    return f"raises {seen.outcome.error.kind}{late}"


def _name(method: str, keys: tuple[Any, ...]) -> str:
    return ("V" if method == TD0 else "Q") + "".join(f"[{show(key)}]" for key in keys)


def _own_name(method: str, step: Step) -> str:
    return _name(method, step.place(method))


def _describe(method: str, change: Change) -> str:
    name = _name(method, change.keys)
    if change.before is ABSENT:
        return f"adds {name} = {show(change.after)}"
    if change.after is ABSENT:
        return f"removes {name}"
    return f"changes {name} from {show(change.before)} to {show(change.after)}"


def _call(method: str, probe: StepProbe) -> str:
    table, *rest = probe.arguments()
    name = _name(method, ())
    return f"{name} = {table!r}\n{method}({name}, {', '.join(map(repr, rest))})\nprint({name})"
