"""Mistakes that both Bellman operators can make in averaging over the outcomes of one action."""

from typing import Any

from autograder.hw2_convergence import sections
from autograder.hw2_convergence.catalogues import targets
from autograder.hw2_convergence.catalogues.shared import Ways, ways
from autograder.hw2_convergence.catalogues.targets import Step
from tdkit.authoring import Function, Mistake

Table = dict[Any, Any]
Outcomes = list[tuple[float, Any, float, bool]]


def _certain(pick: Function) -> Function:
    return lambda outcomes: [(1, *pick(outcomes)[1:])]


def _until_terminal(keep: bool) -> Function:
    return lambda outcomes: next((outcomes[: i + keep] for i, o in enumerate(outcomes) if o[3]), outcomes)


def _merged(outcomes: Outcomes) -> Outcomes:
    last = {o[1]: o for o in outcomes}
    return [(sum(o[0] for o in outcomes if o[1] == s), *kept[1:]) for s, kept in last.items()]


def _leads_to_an_end(step: Step) -> bool:
    return any(
        o[3] and o[1] == step.s_next for row in step.source.values() for os in row.values() for o in os
    )


def _is_absorbing(step: Step) -> bool:
    return step.s_next not in step.source or all_terminal(step.source[step.s_next])


def all_terminal(row: Table) -> bool:
    return all(o[3] for outcomes in row.values() for o in outcomes)


def mistake(name: str, title: str, hint: str, label: str) -> Mistake:
    return Mistake(name, title, hint, sections.POLICY_OPERATOR, label)


KEEPS_LAST = mistake(
    "keeps-one-term",
    "Your sum keeps only its first or last term, of the outcomes or of the actions.",
    "Every one counts. Look for `=` where you meant `+=`, a `[0]`, or a line indented too little.",
    "Keeps only one term",
)

MISTAKES: Ways = {
    mistake(
        "ignores-probabilities",
        "Your function does not weight the outcomes by their probabilities: it adds them, or "
        "averages them evenly.",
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
        "Your function scales the outcomes twice: by their probabilities, and again by those "
        "or by their number.",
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
    targets.LEFTOVER: [{"leftover": targets.last_kept, "lasting": span} for span in ("state", "call")],
    targets.DROPS_FINAL_REWARD: [{"outcomes": _until_terminal(False)}],
    targets.STALE_ROW: ways("ends", lambda step: step.s_next not in step.source)
    + [{"ends": lambda step: step.s_next not in step.source, "lookup": targets.or_zero}],
    targets.TERMINAL_BY_STATE: ways("ends", _leads_to_an_end, _is_absorbing),
}
