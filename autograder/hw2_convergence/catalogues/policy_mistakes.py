"""Mistakes that only bellman_policy can make."""

from autograder.hw2_convergence.catalogues import shared, sweep_mistakes
from autograder.hw2_convergence.catalogues.outcome_mistakes import KEEPS_LAST, mistake
from autograder.hw2_convergence.catalogues.shared import Ways, ways
from tdkit.authoring import Function, Parts

Pairs = list[tuple[float, float]]


def _likeliest(pairs: Pairs) -> tuple[float, float]:
    return max(pairs, key=lambda pair: pair[0])


def _weighted(term: Function, chance: Function = lambda step: step.policy[step.s][step.a]) -> Parts:
    """The policy's chance is applied to each outcome, and not to the action's total."""
    return {
        "weigh": lambda p, now, later, step: term(chance(step), p, now, later),
        "blend": lambda pairs: sum(v for _, v in pairs),
    }


MISTAKES: Ways = {
    mistake(
        "ignores-policy",
        "Your function does not weight the actions by the policy: it adds them, or averages them evenly.",
        "Each action counts by the chance that the policy takes it.",
        "Ignores the policy",
    ): ways(
        "blend", lambda pairs: sum(v for _, v in pairs), lambda pairs: sum(v for _, v in pairs) / len(pairs)
    )
    + ways("blend", lambda pairs: sum(v for chance, v in pairs if chance)),
    mistake(
        "best-action-for-policy",
        "Your function takes the best action, in place of averaging over the policy's actions.",
        "This operator evaluates the policy that it is given. The maximum belongs to the other one.",
        "Takes the best action",
    ): ways(
        "blend",
        lambda pairs: max(v for _, v in pairs),
        lambda pairs: max(0, *(v for _, v in pairs)),
        lambda pairs: max(v for chance, v in pairs if chance),
        lambda pairs: max(chance * v for chance, v in pairs),
    ),
    mistake(
        "likeliest-action-only",
        "Your function follows only the policy's likeliest action.",
        "A policy may be random. Every action counts, by its chance.",
        "Takes the likeliest action",
    ): ways(
        "blend", lambda pairs: _likeliest(pairs)[1], lambda pairs: _likeliest(pairs)[0] * _likeliest(pairs)[1]
    ),
    mistake(
        "weights-actions-twice",
        "Your function scales the actions twice: by the policy, and again by that or by their number.",
        "The policy's chances already add up to 1, so their weighted sum is the average.",
        "Weights the actions twice",
    ): ways(
        "blend",
        lambda pairs: sum(chance * chance * v for chance, v in pairs),
        lambda pairs: sum(chance * v for chance, v in pairs) / len(pairs),
    ),
    mistake(
        "wrong-states-policy",
        "Your function weights the actions by the policy of a different state.",
        "The action is chosen in the state that is being left.",
        "Uses another state's policy",
    ): ways("chances", lambda policy, P, s: {a: policy[next(iter(P))][a] for a in P[s]})
    + [
        _weighted(
            lambda chance, p, now, later: chance * p * (now + later),
            lambda step: step.policy[step.s_next][step.a],
        ),
    ],
    mistake(
        "policy-on-part-of-target",
        "Your function weights only part of each target by the policy.",
        "The action's chance multiplies the reward and the continuation alike. Check your brackets.",
        "Weights only part of the target by the policy",
    ): [
        _weighted(lambda chance, p, now, later: p * (chance * now + later)),
        _weighted(lambda chance, p, now, later: p * (now + chance * later)),
        _weighted(lambda chance, p, now, later: chance * p * now + later),
        _weighted(lambda chance, p, now, later: now + chance * p * later),
    ],
    mistake(
        "mishandles-unlikely-action",
        "Your function goes wrong when the policy gives an action a probability of 0, or a very small one.",
        "Every action counts by its chance, however small. No threshold or `break` is needed.",
        "Mishandles unlikely actions",
    ): ways(
        "blend",
        lambda pairs: sum((chance or 0.5) * v for chance, v in pairs),
        lambda pairs: sum(chance * v for chance, v in pairs if chance > 1e-6),
    ),
    KEEPS_LAST: [
        *ways("blend", *(lambda pairs, i=i: pairs[i][0] * pairs[i][1] for i in (0, -1))),
        *ways("blend", *(lambda pairs, i=i: pairs[i][1] for i in (0, -1))),
        {"blend": lambda pairs: pairs[-1][0] * pairs[-1][1], "outcomes": lambda outcomes: outcomes[-1:]},
    ],
    sweep_mistakes.DICT_ORDER: ways(
        "chances", lambda policy, P, s: dict(zip(P[s], policy[s].values(), strict=True))
    ),
    sweep_mistakes.SAME_ACTIONS: ways(
        "chances", lambda policy, P, s: {a: policy[s][a] for a in next(iter(P.values()))}
    ),
    sweep_mistakes.NOT_RESET: ways("carry", "states"),
    shared.CHANGES_INPUT: ways("spoil", lambda P, policy: policy.clear()),
}
