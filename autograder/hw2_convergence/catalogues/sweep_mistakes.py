"""Mistakes that both Bellman operators can make: in averaging the outcomes, and in filling the new table."""

import copy
from typing import Any

from autograder.hw2_convergence import sections
from autograder.hw2_convergence.catalogues import shared, targets
from autograder.hw2_convergence.catalogues.shared import Ways, ways
from autograder.hw2_convergence.catalogues.targets import Step
from autograder.hw2_convergence.model_cases import FIRST
from tdkit.authoring import Function, Mistake, Parts

Table = dict[Any, Any]
Outcomes = list[tuple[float, Any, float, bool]]


def mistake(name: str, title: str, hint: str, label: str) -> Mistake:
    return Mistake(name, title, hint, sections.POLICY_OPERATOR, label)


def zeroed(table: Table) -> Table:
    return {key: zeroed(item) if isinstance(item, dict) else 0 for key, item in table.items()}


def copied(table: Table, P: Table) -> Table:
    return copy.deepcopy(table)


def _zeros_for_model(table: Table, P: Table) -> Table:
    nested = any(isinstance(row, dict) for row in table.values())
    return {s: dict.fromkeys(P[s], 0) if nested else 0 for s in P}


def _the_new(table: Table, new: Table) -> Table:
    return new


def _written_back(table: Table, new: Table) -> Table:
    table.update(new)
    return table


def _certain(pick: Function) -> Function:
    return lambda outcomes: [(1, *pick(outcomes)[1:])]


def _until_terminal(keep: bool) -> Function:
    return lambda outcomes: next((outcomes[: i + keep] for i, o in enumerate(outcomes) if o[3]), outcomes)


def _from_old(store: Function) -> list[Parts]:
    return [{"store": store, "needs_old": needs_old} for needs_old in (True, False)]


def _with_ends(table: Table, P: Table) -> Table:
    blank = {} if isinstance(next(iter(table.values())), dict) else 0
    return {o[1]: blank for row in P.values() for os in row.values() for o in os if o[1] not in P}


def _except(skipped: Function) -> Parts:
    return {"weigh": lambda p, now, later, step: 0 if skipped(step) else p * (now + later)}


def _merged(outcomes: Outcomes) -> Outcomes:
    last = {o[1]: o for o in outcomes}
    return [(sum(o[0] for o in outcomes if o[1] == s), *kept[1:]) for s, kept in last.items()]


def _leads_to_an_end(step: Step) -> bool:
    return any(
        o[3] and o[1] == step.s_next for row in step.source.values() for os in row.values() for o in os
    )


def _all_terminal(row: Table) -> bool:
    return all(o[3] for outcomes in row.values() for o in outcomes)


def _is_absorbing(step: Step) -> bool:
    return step.s_next not in step.source or _all_terminal(step.source[step.s_next])


IN_PLACE = mistake(
    "in-place-sweep",
    "Your function reads entries that it has already replaced, so later states see new values, not old ones.",
    "Read only the table as it was passed in, and write only to a new one. A shallow copy of a dict of dicts "
    "still shares its rows.",
    "Sweeps in place",
)
FOREIGN_STATES = mistake(
    "states-from-table",
    "Your result follows the states of the table that was passed in, not those of P.",
    "The table may hold a terminal state that `P` lacks, or the other way round. Start empty and go by `P`.",
    "Takes its states from the table",
)
NOT_RESET = mistake(
    "total-not-reset",
    "Your running total is not reset, so one entry's or action's sum leaks into the next.",
    "Check in which loop each total is set back to 0.",
    "Does not reset its total",
)
KEEPS_LAST = mistake(
    "keeps-one-term",
    "Your sum keeps only its first or last term, of the outcomes or of the actions.",
    "Every one counts. Look for `=` where you meant `+=`, a `[0]`, or a line indented too little.",
    "Keeps only one term",
)
WRONG_SHAPE = mistake(
    "wrong-shape",
    "Your function returns the wrong kind of table, such as a list, or one with too few or too many levels.",
    "The result has the same form as the table that was passed in.",
    "Returns the wrong kind of table",
)
MISSING_KEY = mistake(
    "missing-key",
    "Your function reads a state's entry from a dict that does not have it, such as its own new table.",
    "`new[s] += x` and `new[s][a] = x` both need `new[s]` to exist first.",
    "Reads a key that it never set",
)
SAME_ACTIONS = mistake(
    "assumes-same-actions",
    "Your function goes wrong when states differ in their actions.",
    "Take each state's actions from that state's own row.",
    "Assumes the same actions everywhere",
)
DICT_ORDER = mistake(
    "relies-on-dict-order",
    "Your function pairs up two dicts by position, so it goes wrong when their keys come in different orders.",
    "Look each thing up by its key, in place of `zip` or `values()`.",
    "Relies on the order of a dict",
)

_OWN: Ways = {
    mistake(
        "ignores-probabilities",
        "Your function does not weight the outcomes by their probabilities: it adds them, or averages them evenly.",
        "An expectation multiplies each outcome's target by its chance.",
        "Ignores the outcomes' probabilities",
    ): [
        {"weigh": lambda p, now, later, step: now + later},
        {"weigh": lambda p, now, later, step: (now + later) / len(step.source[step.s][step.a])},
    ],
    mistake(
        "probability-on-part-of-target",
        "Your function weights only part of each target by the outcome's probability.",
        "The probability multiplies the reward and the continuation alike, on terminal outcomes too.",
        "Weights only part of the target",
    ): ways(
        "weigh",
        lambda p, now, later, step: p * now + later,
        lambda p, now, later, step: now + p * later,
        lambda p, now, later, step: p * now if step.terminal else now + p * later,
        lambda p, now, later, step: now if step.terminal else p * (now + later),
        lambda p, now, later, step: step.source[step.s][step.a][0][2] * p + p * later,
        lambda p, now, later, step: step.source[step.s][step.a][-1][2] * p + p * later,
    ),
    mistake(
        "weights-outcomes-twice",
        "Your function scales the outcomes twice: by their probabilities, and again by those or by their number.",
        "The probabilities already add up to 1, so their weighted sum is the average.",
        "Weights the outcomes twice",
    ): [
        {"weigh": lambda p, now, later, step: p * p * (now + later)},
        {"gather": lambda terms: sum(terms) / len(terms)},
    ],
    mistake(
        "picks-one-outcome",
        "Your function takes the best or the likeliest outcome, in place of averaging over them all.",
        "The agent does not choose the outcome. Every one counts, by its chance.",
        "Picks one outcome",
    ): [
        {"gather": max},
        {"gather": max, "weigh": lambda p, now, later, step: now + later},
        {"outcomes": _certain(lambda outcomes: max(outcomes, key=lambda o: o[0]))},
    ],
    KEEPS_LAST: ways(
        "outcomes",
        lambda outcomes: outcomes[:1],
        lambda outcomes: outcomes[-1:],
        _certain(lambda outcomes: outcomes[0]),
        _certain(lambda outcomes: outcomes[-1]),
    ),
    mistake(
        "merges-repeated-successor",
        "Your function goes wrong when a list names the same successor twice.",
        "A dict or a set keeps only one of them. Go through the list as it is.",
        "Merges repeated successors",
    ): ways(
        "outcomes",
        lambda os: list({o[1]: o for o in os}.values()),
        lambda os: list(dict.fromkeys(os)),
        _merged,
    ),
    mistake(
        "mishandles-unlikely-outcomes",
        "Your function goes wrong when an outcome's probability is 0 or very small.",
        "Every outcome counts by its chance, however small. No threshold or `break` is needed.",
        "Mishandles unlikely outcomes",
    ): ways(
        "outcomes",
        lambda outcomes: [o for o in outcomes if o[0] > 1e-6],
        lambda outcomes: outcomes if outcomes[0][0] else [],
    ),
    mistake(
        "terminal-cuts-off-others",
        "A terminal outcome makes your function lose the action's other outcomes, or their continuation.",
        "The flag is about one outcome only. The others in the list still count in full.",
        "Lets a terminal outcome affect the others",
    ): [
        {"outcomes": _until_terminal(True)},
        {"outcomes": lambda os: next((os[i:] for i, o in enumerate(os) if o[3]), os)},
        {"outcomes": lambda os: [o for o in os if o[3]][:1] or os},
        {"outcomes": lambda os: [(1, *o[1:]) for o in os if o[3]][:1] or os},
        {"ends": lambda step: any(o[3] for o in step.source[step.s][step.a])},
    ],
    targets.DROPS_FINAL_REWARD: [{"outcomes": _until_terminal(False)}],
    targets.STALE_ROW: ways("ends", lambda step: step.s_next not in step.source)
    + [{"ends": lambda step: step.s_next not in step.source, "lookup": targets.or_zero}],
    targets.TERMINAL_BY_STATE: ways("ends", _leads_to_an_end, _is_absorbing),
    IN_PLACE: [
        {"start": lambda table, P: table, "read": _the_new},
        {"start": lambda table, P: table, "read": _the_new, "states": lambda table, P: table},
        {"start": copied, "read": _the_new},
        {"start": copied, "read": _the_new, "states": lambda table, P: table},
        {"publish": True},
        {"publish": True, "read": lambda table, new: dict(table)},
    ],
    mistake(
        "reads-new-table",
        "Your function reads the next state's value from the table that it is building, not the one passed in.",
        "The new table is only for writing. Check the name inside your target.",
        "Reads the new table",
    ): [
        {"start": _zeros_for_model, "read": _the_new},
        {"read": _the_new},
        {"read": _the_new, "lookup": targets.or_zero},
    ],
    shared.CHANGES_INPUT: [
        {"finish": _written_back},
        {"finish": lambda table, new: _written_back(table, new) and new},
        {"spoil": lambda P, policy: P.clear()},
    ],
    FOREIGN_STATES: [
        *ways("states", lambda table, P: table, lambda table, P: [s for s in P if s in table]),
        *ways("start", copied, lambda table, P: zeroed(table)),
        {"start": lambda table, P: zeroed(table), "states": lambda table, P: [s for s in P if s in table]},
        {"start": copied, "states": lambda table, P: [s for s in P if s in table]},
    ],
    mistake(
        "skips-terminal-states",
        "Your function leaves out a state of P whose outcomes are all terminal, or gives it 0 or its old entry.",
        "Every state of `P` gets a new entry, computed in the same way.",
        "Skips terminal states",
    ): [
        {"states": lambda table, P: [s for s in P if not _all_terminal(P[s])]},
        {"states": lambda table, P: [s for s in P if not _all_terminal(P[s])], "start": copied},
        _except(lambda step: _all_terminal(step.source[step.s])),
    ],
    mistake(
        "adds-terminal-state",
        "Your result has an entry for a terminal state that is not in P.",
        "The result has exactly the states of `P`.",
        "Adds the terminal state to the result",
    ): ways("start", _with_ends),
    mistake(
        "action-for-state",
        "Your function looks up an action in a dict whose keys are states.",
        "Tables, models and policies all take the state first.",
        "Uses an action as a state",
    ): [
        *ways("lookup", lambda step: step.table[step.a]),
        *ways("weigh", lambda p, now, later, step: step.source[step.a]),
    ],
    targets.SELF_LOOP: [_except(lambda step: step.s_next == step.s)],
    mistake(
        "returns-inside-loop",
        "Your result has only one state in it.",
        "Check the indentation of your `return` and of the assignment, and where the new table is made.",
        "Returns only one state",
    ): ways("states", lambda table, P: list(P)[:1], lambda table, P: list(P)[-1:]),
    mistake(
        "returns-residual",
        "Your function returns the residual, the new entry minus the old, not the new entry itself.",
        "The operator gives the average target. Nothing is subtracted from it.",
        "Returns the residual",
    ): _from_old(lambda value, old: value - old),
    mistake(
        "mixes-in-old-entry",
        "Your new entry has the old one mixed into it, by adding, averaging or taking the larger.",
        "An operator has no step size: the average target replaces the entry. Start each sum from 0.",
        "Mixes in the old entry",
    ): [
        *_from_old(lambda value, old: old + value),
        *_from_old(max),
        *_from_old(lambda value, old: old + 0.1 * (value - old)),
        *_from_old(lambda value, old: old + 0.5 * (value - old)),
        {"store": lambda value, old: old + value, "start": copied, "needs_old": True},
    ],
    mistake(
        "applies-more-than-once",
        "Your function applies the operator more than once.",
        "Make one sweep. Repeating it is up to the caller.",
        "Applies the operator repeatedly",
    ): ways("times", 2, 70),
    mistake(
        "returns-old-table",
        "Your function returns the table as it was passed in, or zeros, or nothing in it.",
        "Check that you fill in the new table, and that it is the new one that you return.",
        "Returns no new values",
    ): ways(
        "finish",
        lambda table, new: table,
        lambda table, new: {},
        lambda table, new: zeroed(new),
        lambda table, new: zeroed(table),
    ),
    shared.RETURNS_NOTHING: [
        {"finish": lambda table, new: None},
        {"finish": lambda table, new: table.update(new)},
    ],
    WRONG_SHAPE: ways(
        "finish", lambda table, new: list(new.values()), lambda table, new: list(new.values())[-1]
    ),
    NOT_RESET: ways("carry", "actions", "ever"),
    MISSING_KEY: ways("states", lambda table, P: [{}[s] for s in P]),
    shared.ODD_KEYS: ways("states", lambda table, P: range(len(P)), lambda table, P: [[][s] for s in P])
    + ways("weigh", lambda p, now, later, step: step.source[step.s][0])
    + [{"lookup": lambda step: step.table[0]}],
    shared.UNPACKS_WRONGLY: ways(
        "outcomes",
        lambda outcomes: [o[:3] for o in outcomes],
        lambda outcomes: [(p, r, s, end) for p, s, r, end in outcomes],
        lambda outcomes: [(s, p, r, end) for p, s, r, end in outcomes],
    ),
    shared.SKIPS_ZERO_REWARD: ways("outcomes", lambda outcomes: [o for o in outcomes if o[2]]),
    shared.KEEPS_STATE: ways("remember", {}, {FIRST: 0}),
    shared.ROUNDS: ways("store", *(lambda value, old, f=f: f(value) for f in shared.ROUNDINGS)),
    shared.CLIPS: [
        *ways("store", *(lambda value, old, b=b: shared.clipped(b)(value) for b in (10, 1000))),
        {"reward": shared.clipped(1000)},
    ],
    shared.LOSES_SIGN: ways("store", lambda value, old: max(value, 0), lambda value, old: abs(value)),
    shared.IGNORES_TINY: ways("store", lambda value, old: value if abs(value) > 1e-6 else 0),
}

MISTAKES = shared.joined(targets.MISTAKES, _OWN)
