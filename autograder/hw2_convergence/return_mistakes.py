"""Mistakes in a return, and in Monte Carlo prediction."""

from autograder.hw2_convergence import sections
from tdkit.authoring import Mistake

BACKWARDS = "reversed(rewards)"

DISCOUNTS_BACKWARDS = Mistake(
    "discounts-backwards",
    "Your function discounts the first reward most, and the last not at all.",
    "Going backwards, each reward is added to the discounted return after it. Going forwards, each needs a "
    "power of $\\gamma$. Do not mix the two.",
    sections.RETURN,
    "Discounts backwards",
    edits=[(BACKWARDS, "rewards")],
)
DISCOUNT_NOT_COMPOUNDED = Mistake(
    "discount-not-compounded",
    "Your function multiplies the later rewards by the discount just once.",
    "A reward that comes $k$ steps after the first is discounted $k$ times.",
    sections.RETURN,
    "Discounts just once",
    edits=[
        ("return G", "return sum(rewards[:1]) + gamma * sum(rewards[1:])"),
        ("$r + gamma * G", "gamma * $r + G"),
    ],
)
WRONG_POWER = Mistake(
    "wrong-power",
    "Your function gives the rewards the wrong powers of the discount.",
    "Write out the weights of the first four rewards. Each should be $\\gamma$ times the one before, "
    "starting from 1.",
    sections.RETURN,
    "Uses the wrong powers of gamma",
    edits=[
        ("return G", f"return sum({term} for k, r in enumerate(rewards))")
        for term in (
            "gamma ** (2**k // 2) * r",
            "gamma ** 2**k * r",
            "gamma * k * r",
            "(gamma * r) ** k",
            "gamma ** max(k - 1, 0) * r",
        )
    ],
)
CARET_FOR_POWER = Mistake(
    "caret-for-power",
    "Your function uses `^` for a power.",
    "In Python `^` is another operator. A power is `**`.",
    sections.RETURN,
    "Writes ^ for a power",
    edits=[("$r + gamma * G", "$r + (gamma ^ 1) * G")],
)
CONFUSES_EQUAL_REWARDS = Mistake(
    "confuses-equal-rewards",
    "Your function gives equal rewards the same discount.",
    "`list.index` finds the first equal item. `enumerate` gives each its own position.",
    sections.RETURN,
    "Finds the time with index",
    edits=[("return G", "return sum(gamma ** rewards.index(r) * r for r in rewards)")],
)
DROPS_A_REWARD = Mistake(
    "drops-a-reward",
    "Your function leaves out the first reward, or the last.",
    "There is one term for each reward. Check the ends of your `range`.",
    sections.RETURN,
    "Leaves out the first or last reward",
    edits=[(BACKWARDS, f"reversed({kept})") for kept in ("rewards[:-1]", "rewards[1:]", "[0, *rewards[1:]]")],
)
RETURNS_INSIDE_LOOP = Mistake(
    "returns-inside-loop",
    "Your function returns during the first pass of its loop.",
    "`return` ends the function at once. Check its indentation.",
    sections.RETURN,
    "Returns inside the loop",
    edits=[
        ("return G", f"return {one} if rewards else {none}")
        for one in ("rewards[0]", "rewards[-1]")
        for none in ("None", "0")
    ]
    + [("return iterates", last) for last in ("    return iterates", "    return iterates\n    return [x0]")]
    + [("for s in P:", "for s in list(P)[:1]:")],
)
FAILS_ON_EMPTY_LIST = Mistake(
    "fails-on-empty-list",
    "Your function does not give 0 when there are no rewards.",
    "An empty sum is 0, and an empty list has no first or last item.",
    sections.RETURN,
    "Fails on an empty list",
    edits=[("return G", f"return G if rewards else {instead}") for instead in ("rewards[0]", "None")],
)
EVERY_VISIT = Mistake(
    "every-visit",
    "Your function updates a state on every visit, not once an episode.",
    "First-visit Monte Carlo uses only the return from the first time that the state is reached. Check how "
    "you remember which states you have seen.",
    sections.MONTE_CARLO,
    "Updates on every visit",
    edits=[
        {
            "first_return = {}": "first_return = []",
            "first_return[s] = G": f"first_return.{add}",
            "first_return.items()": "first_return",
        }
        for add in ("append((s, G))", "insert(0, (s, G))")
    ],
)
LAST_VISIT = Mistake(
    "last-visit",
    "Your function uses the return from the last visit to a state.",
    "Going backwards, the first visit that you meet is the last that happened.",
    sections.MONTE_CARLO,
    "Uses the last visit",
    edits=[("first_return[s] = G", "first_return.setdefault(s, G)")],
)
FIRST_VISIT_EVER = Mistake(
    "first-visit-ever",
    "Your function updates a state only in the first episode that visits it.",
    '"First visit" means the first in each episode. Forget what you have seen when a new one starts.',
    sections.MONTE_CARLO,
    "Updates each state once in all",
    edits=[("updates[s] = $count", "if s in updates:\n    continue\nupdates[s] = $count")],
)
RETURN_FROM_EPISODE_START = Mistake(
    "return-from-episode-start",
    "Your function gives every state the whole episode's return.",
    "A state earns only the rewards from its own visit onward.",
    sections.MONTE_CARLO,
    "Uses the whole episode's return",
    edits=[("first_return.items()", "dict.fromkeys(first_return, G).items()")],
)
DISCOUNTS_FROM_EPISODE_START = Mistake(
    "discounts-from-episode-start",
    "Your function discounts from the start of the episode, not from the visit.",
    "A state's own reward counts in full, however late it comes.",
    sections.MONTE_CARLO,
    "Discounts from the start of the episode",
    edits=[
        (
            "V[s] += $step * (G - V[s])",
            "V[s] += $step * (gamma ** [state for state, _ in episode].index(s) * G - V[s])",
        )
    ],
)
RETURNS_MISALIGNED = Mistake(
    "returns-misaligned",
    "Your function gives states the returns of other steps.",
    "Returns that are worked out backwards come out in reverse order. Print each state beside its return.",
    sections.MONTE_CARLO,
    "Pairs states with the wrong returns",
    edits=[
        ("reversed(episode)", "zip([s for s, _ in episode], [r for _, r in episode][::-1], strict=True)"),
        ("reversed(episode)", "episode"),
        {
            "reversed(episode)": "zip([s for s, _ in episode], [r for _, r in episode][::-1], strict=True)",
            "first_return[s] = G": "first_return.setdefault(s, G)",
        },
        {"reversed(episode)": "episode", "first_return[s] = G": "first_return.setdefault(s, G)"},
    ],
)
RETURN_OFF_BY_ONE = Mistake(
    "return-off-by-one",
    "Your return for a state leaves out the reward earned on leaving it.",
    "In `(s, r)`, `r` is the first reward of the return from `s`.",
    sections.MONTE_CARLO,
    "Leaves out the state's own reward",
    edits=[{"first_return[s] = G": "pass", "G = r + $rest": "first_return[s] = G\nG = r + $rest"}],
)
ONE_REWARD_FOR_RETURN = Mistake(
    "one-reward-for-return",
    "Your target for a state is its own reward alone.",
    "A Monte Carlo target runs to the end of the episode.",
    sections.MONTE_CARLO,
    "Uses one reward as the return",
    edits=[("first_return[s] = G", "first_return[s] = r")],
)
COUNTS_EVERY_VISIT = Mistake(
    "counts-every-visit",
    "Your count goes up on every visit, though only the first is an update.",
    "`step_size(n)` is for the $n$-th update of the state.",
    sections.MONTE_CARLO,
    "Counts visits, not updates",
    edits=[
        ("V[s] += $step", "V[s] += $step\nupdates[s] += [state for state, _ in episode].count(s) - 1"),
        ("updates.get(s, 0) + 1", "updates.get(s, 0) + [state for state, _ in episode].count(s)"),
    ],
)
