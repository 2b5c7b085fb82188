"""The marks for the two updates of action values. All criteria but the first are the same for both."""

import numpy as np
import pytest

from tdkit.authoring import close, run_all

STATES, ACTIONS = ("dock", "aisle", "shelf"), ("wait", "forward", "back")
# The main criteria forgive rounding to two places, so that it costs only the criterion for exactness.
SLACK = 0.006


def after(update, steps):
    """Each step's arguments, by name, as the update leaves them."""
    outcomes = run_all(update, [list(step.values()) for step in steps])
    assert not any(outcome.error for outcome in outcomes)
    return [dict(zip(steps[0], outcome.args, strict=True)) for outcome in outcomes]


def new_entries(update, steps):
    return [left["Q"][left["s"]][left["a"]] for left in after(update, steps)]


def shares(update, steps, table):
    """Each next action's share in each update, found by raising its value. No slip in the sums alters it."""
    cases = []
    for step, row in ((step, step[table]["aisle"]) for step in steps):
        cases += [step, *(step | {table: step[table] | {"aisle": row | {a: row[a] + 500}}} for a in row)]
    totals = np.reshape([sum(left["Q"]["dock"].values()) for left in after(update, cases)], (len(steps), -1))
    return [[each / sum(effects) for each in effects] for effects in (totals[:, 1:] - totals[:, :1]).tolist()]


class Criteria:
    @pytest.fixture
    def right(self, reference):
        return getattr(reference, self.question)

    def step(self, rng, states=STATES, actions=ACTIONS, scale=1, **changes):
        """Q and Q_other disagree on the best next action. The policy and the first state prefer a third."""
        best, second, third = (actions[place] for place in rng.permutation(3))

        def table(levels):
            rows = {s: {a: scale * (levels[a] + rng.uniform(-1, 1)) for a in actions} for s in states}
            rows[states[0]][third] += 10 * scale
            return rows | {states[2]: {"lift": 9.0, **rows[states[2]]}}

        policy = {best: 0.1, second: 0.3, third: 0.6}
        step = {
            "Q": table({best: 8, second: 5, third: 2}),
            "Q_other": table({best: 11, second: 14, third: 5}),
            "s": states[0],
            "a": actions[rng.integers(3)],
            "r": scale * rng.uniform(1, 3) * (-1) ** int(rng.integers(2)),
            "s_next": states[1],
            "policy_next": {a: policy[a] for a in actions},
            "terminal": False,
            "alpha": rng.uniform(0.15, 0.45),
            "gamma": rng.uniform(0.55, 0.85),
        }
        return {name: value for name, value in (step | changes).items() if name != self.unused}

    @pytest.mark.criterion("ordinary", weight=3, mistake="wrong-arithmetic")
    def test_ordinary(self, update, right, rng):
        """An ordinary step takes the entry a fraction alpha toward the target."""
        steps = [self.step(rng) for _ in range(6)]
        assert close(new_entries(update, steps), new_entries(right, steps), SLACK)

    @pytest.mark.criterion("terminal", weight=2, mistake="wrong-on-terminal")
    def test_terminal(self, update, right, rng):
        """On a terminal step the target is the reward alone, whatever is left in the table."""
        steps = [self.step(rng, terminal=True) for _ in range(4)]
        assert close(new_entries(update, steps), new_entries(right, steps), SLACK)

    @pytest.mark.criterion("one-entry", supporting=True, mistake="changes-too-much")
    def test_one_entry(self, update, rng):
        """Nothing else changes, and no key is added."""
        steps = [self.step(rng, terminal=terminal) for terminal in (False, True)]
        for step, left in zip(steps, after(update, steps), strict=True):
            left["Q"][step["s"]][step["a"]] = step["Q"][step["s"]][step["a"]]
            assert close(left, step)

    @pytest.mark.criterion("nothing-to-read", supporting=True)
    def test_nothing_to_read(self, update, right, rng, passed):
        """A terminal step may come with nothing to read about the next state."""
        tables = {name: self.step(rng)["Q"] | {"aisle": {}} for name in ("Q", "Q_other")}
        empty = self.step(rng, terminal=True, policy_next={}, **tables)
        steps = [empty, self.step(rng, terminal=True, s_next=0, policy_next=None, gamma=0)]
        left = after(update, steps)
        assert not passed("terminal", "one-entry") or close(left, after(right, steps), SLACK)

    @pytest.mark.criterion("unusual", supporting=True, mistake="assumes-usual-inputs")
    def test_unusual(self, update, right, rng, passed):
        """Any keys, in any order, and any numbers work too, with no rounding."""
        kinds = [{"states": (1, 0, 2), "actions": (2, 0, (1, 0))}, {"states": ((0, 1), "exit", 0)}]
        kinds += [{"scale": scale} for scale in (-1, -2, -3, 1e-5, -1e12)]
        kinds += [{"alpha": 1, "gamma": 1, "r": 0}, {"gamma": 0}, {"s_next": "dock"}, {"s": "shelf"}]
        for terminal in [end for end, name in ((False, "ordinary"), (True, "terminal")) if passed(name)]:
            for step in (steps := [self.step(rng, terminal=terminal, **kind) for kind in kinds]):
                step["Q"] = {s: dict(reversed(row.items())) for s, row in step["Q"].items()}
            assert close(new_entries(update, steps), new_entries(right, steps))


class TestExpectedSarsa(Criteria):
    question, unused = "expected_sarsa_update", "Q_other"

    @pytest.fixture
    def update(self, expected_sarsa_update):
        return expected_sarsa_update

    @pytest.mark.criterion("expectation", weight=4, essential=True, mistake="unweighted-next-row")
    def test_expectation(self, update, right, rng):
        """Each next action counts in the target as much as it is likely."""
        steps = [self.step(rng, scale=1000) for _ in range(3)]
        assert close(shares(update, steps, "Q"), shares(right, steps, "Q"), SLACK)


class TestDoubleQ(Criteria):
    question, unused = "double_q_update", "policy_next"

    @pytest.fixture
    def update(self, double_q_update):
        return double_q_update

    @pytest.mark.criterion("two-tables", weight=4, essential=True, mistake="swaps-the-tables")
    def test_two_tables(self, update, right, rng):
        """One table picks the next action, and the other gives its value."""
        steps = [self.step(rng, actions=(0, 1, 2), scale=1000) for _ in range(6)]
        assert close(shares(update, steps, "Q_other"), shares(right, steps, "Q_other"), SLACK)

    @pytest.mark.criterion("unusual", supporting=True)
    def test_ties(self, update, right, rng, passed):
        """Any keys, in any order, and any numbers work too, with no rounding."""
        step = self.step(rng, actions=("wait", 0, (1, 0)))
        rows = [{"wait": 1.0, 0: x, (1, 0): y} for x, y in ((9.0, 9.0), (9.0, 8.0), (8.0, 9.0))]
        tied, *untied = (step | {"Q": step["Q"] | {"aisle": row}} for row in rows)
        (got,) = new_entries(update, [tied])
        assert not passed("ordinary") or any(close(got, entry) for entry in new_entries(right, untied))
