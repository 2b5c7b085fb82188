"""Mistakes in the two Bellman operators."""

from autograder.hw2_convergence import sections
from tdkit.authoring import Mistake

IGNORES_PROBABILITIES = Mistake(
    "ignores-probabilities",
    "Your function does not weight each outcome by its probability.",
    "An expectation weights each target by how likely it is.",
    sections.MODELS,
    "Ignores the outcomes' probabilities",
    edits=[("probability", "1"), ("probability", "1 / len(P[s][a])")],
)
PROBABILITY_ON_PART_OF_TARGET = Mistake(
    "probability-on-part-of-target",
    "The probability multiplies only part of your target.",
    "It weights the reward and the continuation alike, on terminal outcomes too. Check your brackets.",
    sections.MODELS,
    "Weights only part of the target",
    edits=[
        ("$weight * target", new)
        for new in (
            "$weight * r + target - r",
            "r + $weight * (target - r)",
            "target if terminal else $weight * target",
        )
    ]
    + [
        ("policy[s][a] * probability * target", f"policy[s][a] * ({part})")
        for part in ("probability * r + target - r", "target if terminal else probability * target")
    ],
)
PICKS_ONE_OUTCOME = Mistake(
    "picks-one-outcome",
    "Your function uses only one outcome of each action.",
    "`P[s][a]` is a list of outcomes, and every one counts.",
    sections.MODELS,
    "Uses one outcome only",
    edits=[("in P[s][a]:", "in P[s][a][:1]:")],
)
IN_PLACE_SWEEP = Mistake(
    "in-place-sweep",
    "Your function writes into the table that it was given, so later entries see new values.",
    "Every new entry comes from the old table. `new = old` makes no copy, and `old.copy()` still shares "
    "the rows of a table of rows.",
    sections.POLICY_OPERATOR,
    "Writes into the old table",
    edits=[
        ("new_V = {}", "new_V = V"),
        {"new_Q = {}": "new_Q = Q", "new_Q[s] = {}": "pass"},
        {"new_Q = {}": "new_Q = dict(Q)", "new_Q[s] = {}": "new_Q.setdefault(s, {})"},
        {"new_Q = {}": "new_Q = dict(Q)", "new_Q[s] = {}": "pass"},
    ],
)
READS_NEW_TABLE = Mistake(
    "reads-new-table",
    "Your function reads entries that it has already updated.",
    "Every new entry comes from the table as it was passed in.",
    sections.POLICY_OPERATOR,
    "Reads the table being built",
    edits=[
        ("gamma * V[s_next]", "gamma * new_V.get(s_next, V[s_next])"),
        ("max(Q[s_next].values())", "max({**Q[s_next], **new_Q.get(s_next, {})}.values())"),
    ],
)
STATES_FROM_TABLE = Mistake(
    "states-from-table",
    "Your result has the old table's states, not the model's.",
    "The table may hold a terminal state that `P` lacks, or lack one that `P` has. Start from an empty "
    "dict, and go through `P`.",
    sections.POLICY_OPERATOR,
    "Takes its states from the table",
    edits=[
        ("new_V = {}", "new_V = dict(V)"),
        *(
            {"new_Q = {}": "new_Q = {s: dict(Q[s]) for s in Q}"} | more
            for more in ({}, {"new_Q[s] = {}": "pass"})
        ),
        ("for s in P:", "for s in V:"),
        ("for s in P:", "for s in Q:"),
    ],
)
RETURNS_RESIDUAL = Mistake(
    "returns-residual",
    "Your function returns the new entry minus the old.",
    "That is the residual. The operator gives the new entry itself.",
    sections.POLICY_OPERATOR,
    "Returns the residual",
    edits=[
        ("new_V[s] = expected", "new_V[s] = expected - V[s]"),
        ("new_Q[s][a] = expected", "new_Q[s][a] = expected - Q[s][a]"),
    ],
)
ADDS_TO_OLD_ENTRY = Mistake(
    "adds-to-old-entry",
    "Your sum starts from the old entry.",
    "The new entry replaces the old one. Start the sum from 0.",
    sections.POLICY_OPERATOR,
    "Adds to the old entry",
    edits=[
        ("new_V[s] = expected", "new_V[s] = expected + V[s]"),
        ("new_Q[s][a] = expected", "new_Q[s][a] = expected + Q[s][a]"),
    ],
)
RETURNS_OLD_TABLE = Mistake(
    "returns-old-table",
    "Your function returns the table as it was.",
    "Check which name you return.",
    sections.POLICY_OPERATOR,
    "Returns the old table",
    edits=[("return new_V", "return V"), ("return new_Q", "return Q")],
)
IGNORES_POLICY = Mistake(
    "ignores-policy",
    "Your function does not weight each action by its probability under the policy.",
    "Two things are random: which action is taken, and what comes of it.",
    sections.POLICY_OPERATOR,
    "Ignores the policy",
    edits=[("policy[s][a]", "1"), ("policy[s][a]", "1 / len(P[s])")],
)
BEST_ACTION_FOR_POLICY = Mistake(
    "best-action-for-policy",
    "Your function takes the best action, not the mean under the policy.",
    "This operator follows the given policy, good or bad.",
    sections.POLICY_OPERATOR,
    "Takes the best action",
    edits=[
        {
            "expected = 0.0": "expected = dict.fromkeys(P[s], 0)",
            "expected += $weight * probability * target": f"expected[a] += {weight}probability * target",
            "new_V[s] = expected": "new_V[s] = max(expected.values())",
        }
        for weight in ("", "$weight * ")
    ],
)
RELIES_ON_DICT_ORDER = Mistake(
    "relies-on-dict-order",
    "Your function pairs the policy's probabilities with the actions by position.",
    "Two dicts can list the same keys in different orders. Look each action up by its key.",
    sections.POLICY_OPERATOR,
    "Pairs two dicts by position",
    edits=[("policy[s][a]", "dict(zip(P[s], policy[s].values()))[a]")],
)
ONE_VALUE_A_STATE = Mistake(
    "one-value-a-state",
    "Your result has one number for each state, not one for each action.",
    "This operator maps a table of action values to another of the same shape.",
    sections.OPTIMALITY_OPERATOR,
    "Returns one value for each state",
    edits=[("return new_Q", "return {s: max(new_Q[s].values()) for s in new_Q}")],
)
ROWS_SHARED = Mistake(
    "rows-shared",
    "All the states in your result share one row.",
    "Each state needs a dict of its own. Create it inside the loop.",
    sections.OPTIMALITY_OPERATOR,
    "Shares one row among all states",
    edits=[("new_Q[s] = {}", "new_Q[s] = next(iter(new_Q.values()), {})")],
)
ROW_NEVER_CREATED = Mistake(
    "row-never-created",
    "Your function writes into a row that it has not created.",
    "`new[s][a] = ...` needs `new[s]` to be a dict already.",
    sections.OPTIMALITY_OPERATOR,
    "Never creates the rows",
    edits=[("new_Q[s] = {}", "pass")],
)
