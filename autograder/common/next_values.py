"""Mistakes in reading a row of action values."""

from autograder.common.ways import maximum_of, naming_the_end, where_rows_are_dicts
from tdkit.authoring import Mistake

SECTION = "The Bellman optimality operator | Q-learning"

MIN_FOR_MAX = Mistake(
    "min-for-max",
    "Your function takes the smallest value in the row, where it needs the largest.",
    "A greedy robot wants as much reward as it can get.",
    SECTION,
    "Takes the smallest value",
    edits=[("max", "min"), *maximum_of("min($row.values())")],
)
LARGEST_KEY = Mistake(
    "largest-key",
    "Your function takes the maximum of the row's keys, not of its values.",
    "Going through a dict gives its keys, which are the actions. You need what they are worth.",
    SECTION,
    "Takes the maximum of the keys",
    edits=maximum_of("max($row)", "$row[max($row)]") + [("max($row, key=$value)", "max($row)")],
)
ACTION_AS_VALUE = Mistake(
    "action-as-value",
    "Your function confuses the best action, or its position, with its value.",
    "`argmax` and `max(..., key=...)` say which action is best. `max` of the values says what it is worth. "
    "Which does this line need?",
    SECTION,
    "Confuses an action and its value",
    edits=maximum_of("max($row, key=$row.get)", "list($row.values()).index(max($row.values()))")
    + [("max($row, key=$value)", "max($row.values())")],
)
ROW_AS_VALUE = Mistake(
    "row-as-value",
    "Your function uses a whole row where it needs one number.",
    "`Q[s]` is a dict with a value for each action. Pick one value from it.",
    SECTION,
    "Uses a whole row as a number",
    edits=maximum_of("$row") + [("gamma * Q[s_next][a_next]", "gamma * Q[s_next]")],
)
GIVES_NUMPY_A_VIEW = Mistake(
    "draws-from-a-view",
    "Your function uses a dict, or a view of its keys or values, where it needs a list or a number.",
    "NumPy takes `row.keys()` or `row.values()` for one object. Make a list of it first.",
    "Exploring on purpose | " + SECTION,
    "Gives NumPy a view of a dict",
    edits=[
        ("gamma * max($row.values())", "gamma * $row.values()"),
        ("max($row, key=$value)", "list($row)[np.argmax($row.values())]"),
        *(
            ("candidates = list(values)", f"return rng.choice({view})")
            for view in ("values.keys()", "values")
        ),
    ],
)
MAXIMUM_STARTS_AT_ZERO = Mistake(
    "maximum-starts-at-zero",
    "Your search for the largest value starts from 0, so it goes wrong when every value is negative.",
    "Start from a value that is in the row, or let `max` do the search.",
    SECTION,
    "Never lets the maximum go below 0",
    edits=maximum_of("max(0, max($row.values()))")
    + [
        ("max($row, key=$value)", f"max($row, key=$value) if max($row.values()) > 0 else {none}")
        for none in ("None", "0", "next(iter($row))")
    ],
)
BLENDS_NEXT_ROW = Mistake(
    "blends-next-row",
    "Your function averages or adds up the row, where it needs its largest value.",
    "The target assumes that the best action is taken next.",
    SECTION,
    "Averages or sums the row",
    edits=maximum_of("sum($row.values())", "sum($row.values()) / len($row)"),
)
PICKS_BY_POSITION = Mistake(
    "picks-by-position",
    "Your function takes the first or the last entry of the row, whatever its value.",
    "The best action can be anywhere in the row. In a loop, keep a value only if it beats the best so far.",
    SECTION,
    "Takes the first or last entry",
    edits=maximum_of("list($row.values())[0]", "list($row.values())[-1]"),
)
LARGEST_MAGNITUDE = Mistake(
    "largest-magnitude",
    "Your function picks the value that is largest in size, ignoring its sign.",
    "$-6$ is smaller than $2$.",
    SECTION,
    "Takes the largest magnitude",
    edits=maximum_of("max($row.values(), key=abs)", "max(map(abs, $row.values()))"),
)
MAXIMUM_OVER_TOO_MUCH = Mistake(
    "maximum-over-too-much",
    "Your function takes the largest value in the whole table, not in the next state's row.",
    "From the next state, only its own actions can be taken.",
    SECTION,
    "Takes the maximum of the whole table",
    edits=[("max(Q[s_next].values())", "max(value for row in Q.values() for value in row.values())")],
)
REPEATS_ACTION = Mistake(
    "repeats-action",
    "Your target looks up the action just taken in the next row.",
    "The next state has actions of its own, and the one just taken may not be among them.",
    SECTION,
    "Looks up the same action again",
    edits=[
        ("max(Q[s_next].values())", "Q[s_next][a]"),
        ("Q[s_next].max()", "Q[s_next][a]"),
        ("Q[s_next][a_next]", "Q[s_next][a]"),
    ],
)
MAX_IN_SARSA = Mistake(
    "max-in-sarsa",
    "Your SARSA update uses the largest next value, as Q-learning does.",
    "SARSA learns about what the robot really does next, best or not.",
    "SARSA",
    "Uses the maximum in SARSA",
    edits=[("Q[s_next][a_next]", "max(Q[s_next].values())")],
)
ACCEPTS_EMPTY_ROW = Mistake(
    "accepts-empty-row",
    "Your function goes on when the next row is empty, though the step is not terminal.",
    "A state that is not terminal must have an action. The rules ask for `ValueError` here, with nothing "
    "changed.",
    SECTION,
    "Accepts an empty next row",
    edits=[
        *maximum_of("max($row.values(), default=0)", "max($row.values(), default=-float('inf'))"),
        *where_rows_are_dicts(
            naming_the_end(("$target = $value", "if not (END or Q[s_next]):\n    return\n$target = $value"))
        ),
    ],
)
LOOP_VARIABLE_SHADOWS = Mistake(
    "loop-variable-shadows",
    "A loop in your function reuses the name `a` or `s`, so the update goes to the wrong entry.",
    "After `for a in ...`, `a` is the last item of that loop, not the action that was taken. Give the loop "
    "a name of its own.",
    SECTION,
    "Reuses a or s as a loop variable",
    edits=naming_the_end(
        (
            "td_target = $a if END else $b",
            "td_target = $a if END else $b\nfor a in () if END else Q[s_next]:\n    pass",
        )
    ),
)
PAIR_AS_KEY = Mistake(
    "pair-as-key",
    "Your function looks the table up with a pair `(state, action)`.",
    "`Q` is a dict of dicts: take the row first, and then the entry.",
    SECTION,
    "Indexes the table with a pair",
    edits=[("Q[$s][$a]", "Q[$s, $a]")],
)
