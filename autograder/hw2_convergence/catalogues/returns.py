"""Mistakes in discounted_return."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from autograder.hw2_convergence import sections
from autograder.hw2_convergence.catalogues import ladders, shared
from autograder.hw2_convergence.catalogues.arithmetic import Note, unnoted
from autograder.hw2_convergence.catalogues.base import case, strictly, unusual
from autograder.hw2_convergence.catalogues.deducing import DeducingCatalogue
from autograder.hw2_convergence.catalogues.shared import Ways, same, ways
from tdkit.authoring import Function, Mistake, close, is_number, run_all, show

Term = Callable[[float, float, int, list[float]], float]
"""One term of the sum, from the reward, gamma, its place and all the rewards."""


def build(
    *,
    discount: Function = same,
    select: Function = same,
    reward: Function = same,
    term: Term = lambda r, gamma, k, rewards: gamma**k * r,
    each: Function = same,
    total: Function = sum,
    finish: Function = same,
    spoil: Function = same,
    remember: bool = False,
    note: Note = unnoted,
) -> Function:
    earlier: list[float] = []

    def discounted_return(rewards: list[float], gamma: float) -> Any:
        chosen = select(rewards)
        terms = [each(term(reward(r), discount(gamma), k, chosen)) for k, r in enumerate(chosen)]
        if remember:
            earlier.extend(terms)
        G = total(earlier if remember else terms)
        spoil(rewards)
        return finish(note(G, "result") if is_number(G) else G)

    return discounted_return


def _mistake(name: str, title: str, hint: str, label: str) -> Mistake:
    return Mistake(name, title, hint, sections.RETURN, label)


def _before_zero(rewards: list[float]) -> list[float]:
    return rewards[: rewards.index(0)] if 0 in rewards else rewards


def _in_array_of_rewards(r: float, gamma: float, k: int, rewards: list[float]) -> float:
    return int(gamma**k * r) if all(isinstance(each, int) for each in rewards) else gamma**k * r


_POWERS = "Write out the factor on each of the first three rewards, and compare with the formula."

MISTAKES: Ways = {
    **shared.DISCOUNTS,
    _mistake(
        "discounts-first-reward",
        "Your function discounts every reward once too often, the first one included.",
        "The first reward needs no waiting. " + _POWERS,
        "Discounts the first reward",
    ): ways("term", lambda r, g, k, _: g ** (k + 1) * r),
    _mistake(
        "discount-starts-late",
        "Your function discounts the later rewards once too little.",
        "The second reward already needs one step of waiting. " + _POWERS,
        "Starts discounting late",
    ): ways("term", lambda r, g, k, _: g ** (k - 1) * r, lambda r, g, k, _: g ** max(k - 1, 0) * r),
    _mistake(
        "discounts-backwards",
        "Your function discounts the first reward most and the last reward least.",
        "A loop that multiplies its running total by $\\gamma$ has to start from the last reward.",
        "Discounts in the wrong order",
    ): [{"select": lambda rs: rs[::-1]}, {"term": lambda r, g, k, rs: g ** (len(rs) - k) * r}],
    _mistake(
        "sorts-rewards",
        "Your function sorts the rewards, and so discounts them by size and not by time.",
        "A reward's place in the list is when it was earned.",
        "Sorts the rewards",
    ): ways("select", sorted, lambda rs: sorted(rs, reverse=True)),
    _mistake(
        "discount-not-compounded",
        "Your function multiplies the later rewards by the same factor, however late they come.",
        "Each further step of waiting costs another factor of $\\gamma$.",
        "Does not compound the discount",
    ): ways(
        "term",
        lambda r, g, k, _: g * r,
        lambda r, g, k, _: g * r if k else r,
        lambda r, g, k, rs: g ** len(rs) * r,
        lambda r, g, k, rs: g ** (len(rs) - 1) * r,
    ),
    _mistake(
        "wrong-power",
        "Your function does not raise gamma, and gamma alone, to the power of the reward's place.",
        _POWERS,
        "Gets the power wrong",
    ): ways(
        "term",
        lambda r, g, k, _: g * k * r,
        lambda r, g, k, _: g * k * r if k else r,
        lambda r, g, k, _: (g * r) ** k,
        lambda r, g, k, _: g * r**k,
        lambda r, g, k, _: k**g * r,
        lambda r, g, k, _: g**k + r,
        lambda r, g, k, _: g**r * r if g else r,
        lambda r, g, k, _: g ** (k + 1) * r if k else r,
        lambda r, g, k, _: g ** (k * (k + 1) // 2) * r,
        lambda r, g, k, _: g ** (2 ** min(k, 30)) * r,
        lambda r, g, k, _: g ** (2 ** min(k - 1, 30)) * r if k else r,
    ),
    _mistake(
        "adds-total-to-itself",
        "Each step adds the discounted total to the total itself, as if the discount were 1 + gamma.",
        "In `G = r + gamma * G` the old total is already on the right. `+=` would count it again.",
        "Adds the total to itself",
    ): ways("term", lambda r, g, k, _: (1 + g) ** k * r),
    _mistake(
        "caret-for-power",
        "Your function uses ^, which in Python is not a power.",
        "A power is written `**`.",
        "Writes ^ for a power",
    ): ways("term", lambda r, g, k, _: (g ^ k) * r),
    _mistake(
        "confuses-equal-rewards",
        "Your function goes wrong when the same reward comes up twice.",
        "`list.index` finds the first equal item, and a set or a dict keeps only one. Try `enumerate`.",
        "Confuses equal rewards",
    ): ways("term", lambda r, g, k, rs: g ** (rs.index(r) if r else k) * r),
    _mistake(
        "drops-first-reward",
        "Your function leaves out the first reward.",
        "Check where your loop starts, or, if it runs backwards, where it stops.",
        "Drops the first reward",
    ): [{"select": lambda rs: rs[1:]}, {"total": lambda terms: sum(terms[1:])}],
    _mistake(
        "drops-last-reward",
        "Your function leaves out the last reward.",
        "`range(n)` already stops before `n`.",
        "Drops the last reward",
    ): ways("select", lambda rs: rs[:-1]),
    _mistake(
        "counts-a-reward-twice",
        "Your function counts the first or the last reward twice.",
        "If your total starts from a reward, the loop must not add that one again.",
        "Counts a reward twice",
    ): [{"total": lambda terms: sum(terms[:1] + terms)}, {"select": lambda rs: rs + rs[-1:]}],
    _mistake(
        "keeps-one-term",
        "Your function's result comes from only the first one or two rewards, or only the last.",
        "Is your `return` inside the loop, or does the loop use `=` where it should add?",
        "Keeps only one term",
    ): [
        *ways("total", lambda terms: sum(terms[:1]), lambda terms: sum(terms[-1:])),
        *ways("total", lambda terms: terms[0] if terms else None, lambda terms: terms[-1]),
        *ways("select", lambda rs: rs[:2], lambda rs: rs[-1:]),
    ],
    _mistake(
        "averages-rewards",
        "Your function averages the discounted rewards, or scales their sum, where it should only add them.",
        "A return is a total. It is not divided by the number of steps or by the weights.",
        "Averages the rewards",
    ): [
        {"total": lambda terms: sum(terms) / max(len(terms), 1)},
        {"total": lambda terms: sum(terms) / len(terms)},
        {"term": lambda r, g, k, rs: g**k * r / sum(g**i for i in range(len(rs)))},
        {"term": lambda r, g, k, _: (1 - g) * g**k * r},
    ],
    _mistake(
        "subtracts-rewards",
        "Your function subtracts rewards that it should add.",
        "A cost is already a negative reward, so every term is added.",
        "Subtracts rewards",
    ): ways("term", lambda r, g, k, _: -1 * g**k * r, lambda r, g, k, _: (-1 * g) ** k * r),
    _mistake(
        "total-starts-at-one",
        "Your function's total starts at 1, not at 0.",
        "It is the discount factor that starts at 1.",
        "Starts the total at 1",
    ): ways("total", lambda terms: 1 + sum(terms)),
    _mistake(
        "returns-a-list",
        "Your function returns a list of numbers, where one number is wanted.",
        "Return only the return from the first step.",
        "Returns a list",
    ): [
        *ways("total", same, lambda terms: list(accumulate(terms)), lambda terms: [sum(terms)]),
        {"term": lambda r, g, k, rs: sum(g**i * x for i, x in enumerate(rs[k:])), "total": same},
    ],
    _mistake(
        "ignores-rewards",
        "Your function gives the same number whatever the rewards are.",
        "Compute the result from `rewards` and `gamma`, and check that it is the total that you return.",
        "Returns a fixed number",
    ): ways("total", *(lambda terms, fixed=fixed: fixed for fixed in (0, 1, 3.5, 10.1))),
    shared.RETURNS_NOTHING: ways("finish", lambda G: None),
    shared.FAILS_ON_EMPTY: ways(
        "total", lambda terms: sum(terms) if terms else None, lambda terms: sum(terms[1:], terms[0])
    ),
    shared.SKIPS_ZERO_REWARD: ways("select", lambda rs: [r for r in rs if r], _before_zero),
    shared.CHANGES_INPUT: ways("spoil", list.reverse, list.clear),
    shared.KEEPS_STATE: [{"remember": True}],
    shared.ROUNDS: [
        *ways("finish", *shared.ROUNDINGS),
        *ways("each", int, *shared.STEPWISE_ROUNDINGS),
        {"reward": int},
        {"term": _in_array_of_rewards},
    ],
    shared.CLIPS: [*ways("reward", *map(shared.clipped, (1, 10, 1000))), {"finish": shared.clipped(10)}],
    shared.LOSES_SIGN: [
        *ways("reward", abs, lambda r: max(r, 0)),
        *ways("finish", abs, lambda G: max(G, 0)),
        {"select": lambda rs: [r for r in rs if r >= 0]},
        {"select": lambda rs: [r for r in rs if r > 0]},
    ],
    shared.IGNORES_TINY: ways("each", lambda x: x if abs(x) > 1e-6 else 0),
    shared.CUTS_LONG_INPUT: ways("select", lambda rs: rs[:50], lambda rs: rs[:200]),
    _mistake(
        "drops-distant-rewards",
        "Your function stops adding once the discount factor has become very small.",
        "A tiny factor on a huge reward still matters. Go to the end of the list.",
        "Drops distant rewards",
    ): ways("term", lambda r, g, k, _: g**k * r if g**k > 1e-6 else 0),
}


@dataclass(eq=False, kw_only=True)
class ReturnCatalogue(DeducingCatalogue):
    def formulas(self, function: Function) -> list[str]:
        """The factor on each of four rewards, if two further lists confirm that it is a weighted sum."""
        units = [[float(i == k) for i in range(4)] for k in range(4)]
        others = [[3.0, -5.0, 7.0, 2.0], [-1.5, 4.0, 4.0, -9.0]]
        results = [outcome.result for outcome in run_all(function, [(rs, 0.5) for rs in units + others])]
        weights = results[:4]
        if not all(is_number(w) and abs(w) < 1e6 for w in weights) or close(weights, [1, 0.5, 0.25, 0.125]):
            return []
        if not close(results[4:], [sum(w * r for w, r in zip(weights, rs, strict=True)) for rs in others]):
            return []
        return [
            f"With gamma 0.5 it multiplies four rewards by {show(weights)}, not by [1, 0.5, 0.25, 0.125]."
        ]


CATALOGUE = ReturnCatalogue(
    build,
    MISTAKES,
    [
        case(([4, 8], 0.25), "discount"),
        case(([2, 4, 8], 0.5), "discount", "there are three rewards or more"),
        case(([1, 2, 3], 0.5), "unchanged", "there are three rewards or more", watched=True),
        unusual(([], 0.5), "the list is empty", "empty"),
        case(([-6], 0.5), "mixed", "a reward is negative"),
        unusual(([3, 5, 8], 0.0), "gamma is 0"),
        unusual(([3, 5, 8], 1.0), "gamma is 1", "sum"),
        unusual(([4, 0, 8], 0.5), "a reward is 0"),
        unusual(([4, 4, 8, 4], 0.5), "a reward is repeated"),
        unusual(([4e15, -2e15], 0.5), "the rewards are huge"),
        unusual(([3e-8, 5e-8], 0.5), "the rewards are tiny"),
        case(
            ([0.123456789, 2.987654321], 0.712345678), "mixed", "the numbers have many digits", look="digits"
        ),
        unusual((list(range(1, 301)), 0.99), "the list is long"),
        unusual(([2.0**k for k in range(61)], 0.5), "the discount factor becomes tiny"),
        case(
            ([3, -5, 2.5, 14, -7], 0.75), "mixed", "a reward is negative", "there are three rewards or more"
        ),
    ],
    wider_probes=lambda: strictly(
        [
            *(([3, 5, 8][:length], gamma) for length in (1, 2, 3) for gamma in (0, 1, 0.005, 0.995)),
            *(([], gamma) for gamma in (0.0, 1.0)),
            ([0, 0], 0.5),
            ([0, 4, -4, 2, 0], 0.5),
            ([-4e19, -2e19], 0.5),
            ([1] * 300, 0.995),
            ([0] * 60 + [5e18], 0.5),
            ([1.5, 2.25, -3.125, 4.0, 5.5, 6.75], 0.123456789),
        ]
    ),
    common={
        "no-discount",
        "discounts-first-reward",
        "discounts-backwards",
        "drops-last-reward",
        "fails-on-empty-list",
        "fails-at-gamma-zero",
        "changes-input",
    },
    ladder=ladders.RETURN,
    signature="discounted_return(rewards, gamma)",
)
