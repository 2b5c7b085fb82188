"""Reference solutions for hw2-convergence."""

from collections.abc import Callable, Hashable, Mapping, Sequence

State = Hashable
Action = Hashable
Values = dict[State, float]
ActionValues = dict[State, dict[Action, float]]
Model = Mapping[State, Mapping[Action, Sequence[tuple[float, State, float, bool]]]]
Policy = Mapping[State, Mapping[Action, float]]
StepSize = Callable[[int], float]


def discounted_return(rewards: Sequence[float], gamma: float) -> float:
    """The sum of the rewards, each discounted once for every step before it."""
    G = 0.0
    for r in reversed(rewards):
        G = r + gamma * G
    return G


def robbins_monro(
    observe: Callable[[float], float], x0: float, step_size: StepSize, steps: int
) -> list[float]:
    """The iterates x0, x1, ... of a search for the root of the mean of `observe`."""
    x = x0
    iterates = [x]
    for n in range(1, steps + 1):
        x = x + step_size(n) * observe(x)
        iterates.append(x)
    return iterates


def bellman_policy(V: Values, P: Model, policy: Policy, gamma: float) -> Values:
    """A new table: at each state, the expected TD target under the policy."""
    new_V: Values = {}
    for s in P:
        expected = 0.0
        for a in P[s]:
            for probability, s_next, r, terminal in P[s][a]:
                target = r if terminal else r + gamma * V[s_next]
                expected += policy[s][a] * probability * target
        new_V[s] = expected
    return new_V


def bellman_optimality(Q: ActionValues, P: Model, gamma: float) -> ActionValues:
    """A new table: at each state and action, the expected Q-learning target."""
    new_Q: ActionValues = {}
    for s in P:
        new_Q[s] = {}
        for a in P[s]:
            expected = 0.0
            for probability, s_next, r, terminal in P[s][a]:
                target = r if terminal else r + gamma * max(Q[s_next].values())
                expected += probability * target
            new_Q[s][a] = expected
    return new_Q


def td0_prediction(
    V: Values, transitions: Sequence[tuple[State, float, State, bool]], step_size: StepSize, gamma: float
) -> None:
    """Updates V in place, once for each transition, in order."""
    updates: dict[State, int] = {}
    for s, r, s_next, terminal in transitions:
        target = r if terminal else r + gamma * V[s_next]
        updates[s] = updates.get(s, 0) + 1
        V[s] += step_size(updates[s]) * (target - V[s])


def mc_prediction(
    V: Values, episodes: Sequence[Sequence[tuple[State, float]]], step_size: StepSize, gamma: float
) -> None:
    """Updates V in place, once an episode for each state in it, toward the return from its first visit."""
    updates: dict[State, int] = {}
    for episode in episodes:
        first_return: Values = {}
        G = 0.0
        for s, r in reversed(episode):
            G = r + gamma * G
            # Going backwards, the first visit is the last to be written.
            first_return[s] = G
        for s, G in first_return.items():
            updates[s] = updates.get(s, 0) + 1
            V[s] += step_size(updates[s]) * (G - V[s])
