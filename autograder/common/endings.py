"""Mistakes about the last step of an episode."""

from autograder.common.ways import ending_when, naming_the_end, updating, where_rows_are_dicts
from tdkit.authoring import Mistake

SECTION = "Terminal states | Terminated or truncated | Models"
_READS = ("V[s_next]", "Q[s_next]", "Q[s_next][a_next]")
_ROWS = ("Q[s_next]", "Q.get(s_next, {})", "Q.get(s_next, {0: 0})")

STALE_TERMINAL_ROW = Mistake(
    "stale-terminal-row",
    "Your update bootstraps past the end of the episode.",
    "After a terminal step no reward can follow, whatever the table holds for that state. Only the flag "
    "can tell you that the episode has ended.",
    SECTION,
    "Uses the stale terminal row",
    edits=ending_when("False"),
)
READS_TERMINAL_ROW = Mistake(
    "reads-terminal-row",
    "Your function looks up the next state even when the step is terminal.",
    "A terminal state may have an empty row, or none. Test the flag first, and read the table only if the "
    "episode goes on. Multiplying by 0 does not stop the lookup.",
    SECTION,
    "Reads the terminal row",
    edits=[
        *ending_when(*(f"{read} is not None and END" for read in _READS)),
        *where_rows_are_dicts(ending_when(*(f"max({row}.values()) is not None and END" for row in _ROWS))),
    ],
)
INVERTED_TERMINAL_TEST = Mistake(
    "inverted-terminal-test",
    "Your function bootstraps when the step is terminal, and not when the episode goes on.",
    "The flag is true when the episode has ended. Which branch should have a next value?",
    SECTION,
    "Tests the flag the wrong way round",
    edits=ending_when("not END"),
)
NEVER_BOOTSTRAPS = Mistake(
    "never-bootstraps",
    "Your target is the reward alone on every step: it never uses the next state's value.",
    "Only a terminal step has no future. On any other, the target adds an estimate of what follows.",
    SECTION,
    "Never bootstraps",
    edits=ending_when("True"),
)
DROPS_TERMINAL_REWARD = Mistake(
    "drops-terminal-reward",
    "On a terminal step your target leaves out the reward.",
    "Nothing follows a terminal step, but the reward for that step was still earned. If you wrote `... if "
    "... else ...` on one line, check what the `if` covers.",
    SECTION,
    "Drops the last reward",
    edits=naming_the_end(
        ("$r if END else $target", "0 if END else $target"), ("target = r\n", "target = 0\n")
    ),
)
SKIPS_TERMINAL_STEP = Mistake(
    "skips-terminal-step",
    "Your function makes no update on a terminal step.",
    "The last step teaches the most: its target is known exactly. Check that the update is not indented "
    "under one branch only.",
    SECTION,
    "Skips terminal steps",
    edits=updating("if not END:\n    $entry += STEP * $error"),
)
UPDATES_ONLY_ON_TERMINAL = Mistake(
    "updates-only-on-terminal",
    "Your function updates the table only on a terminal step.",
    "Every step has a target. Check that the update is not indented under one branch only.",
    SECTION,
    "Updates only on terminal steps",
    edits=updating("if END:\n    $entry += STEP * $error"),
)
OVERWRITES_ON_TERMINAL = Mistake(
    "overwrites-on-terminal",
    "On a terminal step your function sets the entry to the reward, or to 0.",
    "A terminal step changes the target, not the rule: the entry still moves only part of the way.",
    SECTION,
    "Overwrites on a terminal step",
    edits=updating("$entry += (1 if END else STEP) * $error", "$entry += -$entry if END else STEP * $error"),
)
LEFTOVER_NEXT_VALUE = Mistake(
    "leftover-next-value",
    "On a terminal step your target uses the next value that an earlier step left in a variable.",
    "A variable keeps its value from the last time round the loop. Set it on both branches of the `if`.",
    SECTION,
    "Keeps the last step's next value",
    edits=[
        {
            start: f"{start}; last = 0",
            "$r if terminal else $r + gamma * $next": "$r + gamma * (last := last if terminal else $next)",
        }
        for start in ("expected = 0.0", "updates = {}")
    ],
)
CHANGES_TERMINAL_ROW = Mistake(
    "changes-terminal-row",
    "Your function changes the terminal state's own entry.",
    "Leave that entry as it is, and add no key. It is enough not to read it.",
    SECTION,
    "Writes to the terminal row",
    edits=updating(
        "$entry += STEP * $error\nif END:\n    V[s_next] = 0",
        "$entry += STEP * $error\nif END and s_next in V:\n    V[s_next] = 0",
        "$entry += STEP * $error\nif END and s_next in Q:\n    Q[s_next] = dict.fromkeys(Q[s_next], 0)",
        "$entry += STEP * $error\nif END:\n    Q[s_next] = dict.fromkeys(Q.get(s_next, ()), 0)",
    ),
)
TRUNCATION_AS_TERMINAL = Mistake(
    "truncation-as-terminal",
    "Your update drops the continuation when the time limit ends an episode.",
    "A time limit stops the episode, but the robot still had a future. Only `terminated` means that "
    "nothing follows.",
    SECTION,
    "Treats a time limit as terminal",
    edits=[*ending_when("END or truncated", "END or _truncated"), (" and not truncated", "")],
)
SWAPS_THE_FLAGS = Mistake(
    "swaps-the-flags",
    "Your target goes by `truncated` where it should go by `terminated`.",
    "Check the order in which the two flags come, and which of them means that nothing follows.",
    SECTION,
    "Swaps terminated and truncated",
    edits=ending_when("truncated", "_truncated"),
)
BOOTSTRAPS_WHEN_BOTH = Mistake(
    "bootstraps-when-both",
    "When a step is both terminated and truncated, your target keeps the continuation.",
    "A terminal state has no future, even if the time ran out on the same step.",
    SECTION,
    "Bootstraps when both flags are true",
    edits=ending_when("END and not truncated", "END and not _truncated"),
)
SKIPS_TRUNCATED_STEP = Mistake(
    "skips-truncated-step",
    "Your function makes no update on a step that the time limit ends.",
    "That step really happened, and has a reward and a next state like any other.",
    SECTION,
    "Skips truncated steps",
    edits=updating(
        *(f"if END or not {cut}:\n    $entry += STEP * $error" for cut in ("truncated", "_truncated"))
    )
    + updating(*(f"if not {cut}:\n    $entry += STEP * $error" for cut in ("truncated", "_truncated"))),
)
SKIPS_LAST_STEP = Mistake(
    "skips-last-step",
    "Your function makes no update on the last step of an episode.",
    "Learn from a step first, and only then see whether the episode is over.",
    SECTION,
    "Skips each episode's last step",
    edits=updating(
        *(f"if not (END or {cut}):\n    $entry += STEP * $error" for cut in ("truncated", "_truncated"))
    ),
)
