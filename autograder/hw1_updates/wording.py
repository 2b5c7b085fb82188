"""A step in words, with only what bears on its update."""

from autograder.hw1_updates.situations import DOCK, GRID
from autograder.hw1_updates.steps import SARSA, TD0, Step
from tdkit.authoring import show


def given(method: str, step: Step) -> str:
    """A step's inputs, to follow "With". Keys are left out unless they are odd."""
    facts = [f"α {show(step.alpha)}", f"γ {show(step.gamma)}"]
    usual = all(
        key and isinstance(key, str) for key in (step.s, step.s_next, "any" if method == TD0 else step.a)
    )
    if not usual or not (step.terminal or step.s_next in (step.s, DOCK.s_next, GRID.s_next)):
        facts.append(_route(method, step))
    facts += [f"{'the int ' if step.whole else ''}entry {show(step.entry)}", f"reward {show(step.r)}"]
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
    row = f"a step back to the same row {show(held)}" if step.loops else f"next row {show(held)}"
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
        stale = show(max(row.values())) if method == TD0 or len(row) == 1 else show(row)
        held = f"a leftover {stale} in {place}"
    if method == SARSA and not (row and len(row) == 1 and step.a_next in row):
        return [f"next action {step.a_next!r}", held]
    return [held]
