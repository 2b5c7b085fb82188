"""Reference answers for hw1: three ways to learn from one step."""

from collections.abc import Hashable

State = Hashable
Action = Hashable


def td0_update(
    V: dict[State, float], s: State, r: float, s_next: State, terminal: bool, alpha: float, gamma: float
) -> None:
    """Move V[s] a fraction alpha toward the TD(0) target, in place."""
    td_target = r if terminal else r + gamma * V[s_next]
    td_error = td_target - V[s]
    V[s] += alpha * td_error


def q_update(
    Q: dict[State, dict[Action, float]],
    s: State,
    a: Action,
    r: float,
    s_next: State,
    terminal: bool,
    alpha: float,
    gamma: float,
) -> None:
    """Move Q[s][a] a fraction alpha toward the Q-learning target, in place."""
    # On an empty row, max raises ValueError before anything has been changed.
    td_target = r if terminal else r + gamma * max(Q[s_next].values())
    td_error = td_target - Q[s][a]
    Q[s][a] += alpha * td_error


def sarsa_update(
    Q: dict[State, dict[Action, float]],
    s: State,
    a: Action,
    r: float,
    s_next: State,
    a_next: Action,
    terminal: bool,
    alpha: float,
    gamma: float,
) -> None:
    """Move Q[s][a] a fraction alpha toward the SARSA target, in place."""
    td_target = r if terminal else r + gamma * Q[s_next][a_next]
    td_error = td_target - Q[s][a]
    Q[s][a] += alpha * td_error
