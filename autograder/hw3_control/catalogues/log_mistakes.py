"""Mistakes in going through a log."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from scripted import Step

from autograder.hw3_control.catalogues.recipe import Ways, ways
from autograder.hw3_control.sections import LOGS
from tdkit.authoring import Mistake

ONE_PASS = "Go through the log once, from first to last, with one update for each entry."


def _until(stops: Callable[[Step], bool]) -> Callable[[list[Any]], Iterator[Any]]:
    def entries(log: list[Any]) -> Iterator[Any]:
        for entry in log:
            yield entry
            if stops(Step(*entry)):
                return

    return entries


def _once_each(key: Callable[[Any], Any]) -> Callable[[list[Any]], list[Any]]:
    def entries(log: list[Any]) -> list[Any]:
        firsts: dict[Any, Any] = {}
        for entry in log:
            firsts.setdefault(key(entry), entry)
        return list(firsts.values())

    return entries


def _episodes_backward(log: list[Any]) -> list[Any]:
    numbered = [(sum(Step(*earlier).ends for earlier in log[:t]), entry) for t, entry in enumerate(log)]
    return [entry for _, episode in groupby(numbered, lambda pair: pair[0]) for _, entry in [*episode][::-1]]


def _five_fields(log: list[Any]) -> list[Any]:
    return [(s, a, r, s_next, done) for s, a, r, s_next, done in log]


CHANGES_THE_LOG = Mistake(
    "changes-the-log",
    "Your function changes the log that it was given.",
    "The caller may want it again. Read it without removing anything.",
    LOGS,
    "Empties the log",
)

IN_A_LOG: Ways = {
    Mistake(
        "stops-at-episode-end",
        "You stop reading the log where an episode ends.",
        "A log holds many episodes, one after another. " + ONE_PASS,
        LOGS,
        "Stops at the first episode's end",
    ): ways(
        "entries",
        _until(lambda step: step.ends),
        _until(lambda step: step.terminated),
        _until(lambda step: step.truncated),
    ),
    Mistake(
        "misses-entries",
        "You leave out the log's first or last entry, or use only one of them.",
        ONE_PASS + " Check the ends of your range, and the indentation of the update and of any `return`.",
        LOGS,
        "Misses entries of the log",
    ): ways("entries", lambda log: log[1:], lambda log: log[:-1], lambda log: log[:1], lambda log: log[-1:]),
    Mistake(
        "log-out-of-order",
        "You go through the log in another order than the one given.",
        ONE_PASS + " Each update depends on those before it.",
        LOGS,
        "Reorders the log",
    ): ways(
        "entries",
        *(reversed, _episodes_backward, sorted),
        lambda log: [log.pop() for _ in range(len(log))],
        lambda log: log.reverse() or log,
        lambda log: log.sort() or log,
    ),
    Mistake(
        "several-passes",
        "You go through the log more than once.",
        ONE_PASS,
        LOGS,
        "Makes several passes",
    ): ways("entries", *(lambda log, passes=passes: log * passes for passes in (2, 3, 5, 10))),
    Mistake(
        "skips-repeats",
        "You skip an entry of the log when it, or its state and action, came up before.",
        ONE_PASS + " Repeats are evidence of how often an outcome happens.",
        LOGS,
        "Skips repeated entries",
    ): ways("entries", _once_each(tuple), _once_each(lambda entry: entry[:2])),
    CHANGES_THE_LOG: ways("entries", lambda log: [log.pop(0) for _ in range(len(log))]),
    Mistake(
        "entry-not-six-values",
        "You unpack an entry of the log into too few names.",
        "Each entry has six values, the last two being `terminated` and `truncated`.",
        LOGS,
        "Unpacks too few values",
    ): ways("entries", _five_fields),
    Mistake(
        "sarsa-target",
        "Your target uses the action that the log takes next, as SARSA's does.",
        "Q-learning's target uses the best next value, whatever the logged robot went on to do.",
        LOGS,
        "Writes SARSA for Q-learning",
    ): [
        {"follows": follows, "ahead": lambda row, a, a_next: row.get(a_next, max(row.values()))}
        for follows in (
            lambda step, later: later.s == step.s_next,
            lambda step, later: later.s == step.s_next and not step.ends,
            lambda step, later: not step.ends,
        )
    ],
}
