"""Tries changes, the likeliest first, and builds on those that help. A count bounds it, not a clock."""

import ast
import heapq
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count, islice
from typing import Protocol

from tdkit.mending import small_changes
from tdkit.mending.borrowing import Borrower, oddness
from tdkit.mending.code import MAX_LINES_CHANGED, Change, Code, bypassed, goes_round, keeps_their_work
from tdkit.mending.donors import Donors, outline_of, with_attributes_of

MAX_TRIES = 1500
_BATCH, _BUILT_ON = 40, 3

Candidates = Iterator[list[Change]]


class Judge(Protocol):
    def grades(self, source: str, cases: Sequence[int] | None = None) -> list[int]:
        """How near to right it is on each of these cases, or on all: `RIGHT` at best."""

    def passes_the_tests(self, source: str) -> bool: ...


RIGHT = 100


def find_mend(code: Code, question: str, right_answers: Sequence[str], judge: Judge) -> Code | None:
    search = _Search(code, question, right_answers, judge)
    if mended := search.run() or search.bypass:
        return search.least(mended)
    return next((each for each in search.afresh if judge.passes_the_tests(each.text)), None)


class _Search:
    def __init__(self, code: Code, question: str, right_answers: Sequence[str], judge: Judge) -> None:
        self._original = code
        self._question = question
        methods = [each.name for each in code.functions if each not in code.tree.body]
        names = [question] if outline_of(code.text, question) else methods
        answers = [with_attributes_of(code.text, each) for each in right_answers]
        self._donors = {name: Donors(own, answers) for name in names if (own := outline_of(code.text, name))}
        self._usual = {pair for donors in self._donors.values() for pair in donors.usual}
        self._judge = judge
        self._tried = {code.text}
        self._order = count()
        self.afresh: list[Code] = []
        self.bypass: Code | None = None
        """A mend that does without a helper, in case none is found that keeps it."""
        self._waiting: list[tuple[float, int, Code, list[int], Candidates]] = []

    def run(self) -> Code | None:
        self._build_on(self._original, self._judge.grades(self._original.text), 0)
        while self._waiting and len(self._tried) < MAX_TRIES:
            rank, _, code, grades, candidates = heapq.heappop(self._waiting)
            batch = list(islice(self._new(code, candidates), _BATCH))
            better: list[tuple[int, int, int, Code, list[int]]] = []
            for candidate in batch:
                if (found := self._improvement(candidate, grades)) and not goes_round(
                    self._original, candidate
                ):
                    if min(found) == RIGHT and self._is_a_mend(candidate):
                        if not bypassed(self._original, candidate):
                            return candidate
                        self.bypass = self.bypass or candidate
                        continue
                    better.append((sum(found), -len(candidate.advice), -len(better), candidate, found))
            if len(batch) == _BATCH:
                heapq.heappush(self._waiting, (rank + 1, next(self._order), code, grades, candidates))
            distinct = {tuple(found): (candidate, found) for *_, candidate, found in sorted(better)}
            for candidate, found in sorted(distinct.values(), key=lambda pair: -sum(pair[1]))[:_BUILT_ON]:
                left = (RIGHT * len(found) - sum(found)) / (RIGHT * len(grades) - sum(grades))
                if left:
                    self._build_on(candidate, found, 1.5 * len(candidate.advice) + 4 * left)
        return None

    def least(self, mended: Code) -> Code:
        """Without any change that it can do without."""
        for origin in list(mended.advice):
            less = mended.undoing(origin, self._original)
            if less.advice and min(self._judge.grades(less.text)) == RIGHT and self._is_a_mend(less):
                mended = less
        return mended

    def _build_on(self, code: Code, grades: list[int], rank: float) -> None:
        if min(grades, default=RIGHT) == RIGHT:
            return
        small = [
            small_changes.of_expressions(code),
            small_changes.of_statements(code),
            small_changes.of_names(code),
        ]
        streams: list[tuple[float, Candidates]] = [(1.5, small_changes.moves(code))]
        borrowers = [
            Borrower(code, own, donors)
            for name, donors in self._donors.items()
            if (own := outline_of(code.text, name)) and own.rows
        ]
        if not borrowers:
            return
        if code is self._original and self._question in self._donors:
            afresh = map(code.changed, borrowers[0].whole_bodies())
            self.afresh = [each for each in afresh if len(each.advice) <= MAX_LINES_CHANGED]

        def likeliest(changes: Iterable[Change]) -> Candidates:
            yield from ([change] for change in sorted(changes, key=partial(oddness, code, self._usual)))

        streams += zip((0, 0.1, 0.3), map(likeliest, small), strict=True)
        # A change to `__init__` can make up for a later method's fault, so the last method comes first.
        for turn, borrower in enumerate(reversed(borrowers)):
            streams += [
                (turn - 0.2, borrower.differences(1)),
                (turn + 0.4, likeliest(borrower.statements())),
                (turn + 0.5, likeliest(borrower.expressions())),
                (turn + 1.2, borrower.variables()),
                (turn + 1.3, borrower.differences(2, 3)),
                (turn + 1.4, ([change] for change in borrower.insertions())),
            ]
        for later, stream in streams:
            heapq.heappush(self._waiting, (rank + later, next(self._order), code, grades, stream))

    def _new(self, code: Code, candidates: Candidates) -> Iterator[Code]:
        for changes in candidates:
            candidate = code.changed(changes)
            is_new = candidate.text not in self._tried and not (
                self.bypass and bypassed(self._original, candidate)
            )
            if is_new and len(candidate.advice) <= MAX_LINES_CHANGED:
                self._tried.add(candidate.text)
                yield candidate

    def _improvement(self, candidate: Code, before: list[int]) -> list[int] | None:
        """Its grades, if they are better. Most changes fail on the first two cases that need mending."""
        failing = [case for case, grade in enumerate(before) if grade < RIGHT]
        first = [failing[0], *[case for case in failing if before[case] != before[failing[0]]][:1]]
        quick = self._judge.grades(candidate.text, first)
        if not any(grade > before[case] for grade, case in zip(quick, first, strict=True)):
            return None
        grades = self._judge.grades(candidate.text)
        return grades if sum(grades) > sum(before) else None

    def _is_a_mend(self, candidate: Code) -> bool:
        return (
            keeps_their_work(self._original, candidate)
            and not self._has_a_whole_answer_pasted_in(candidate)
            and self._judge.passes_the_tests(candidate.text)
        )

    def _has_a_whole_answer_pasted_in(self, candidate: Code) -> bool:
        """A `return` that is right by itself would mend anything, so it shows nothing about where."""
        own = outline_of(self._original.text, self._question)
        if not own or len(own.rows) == 1:
            return False
        for text in (candidate.line_from(origin).strip() for origin in candidate.advice):
            alone = f"{candidate.text}\ndef {self._question}({ast.unparse(own.function.args)}):\n {text}"
            if text.startswith("return") and min(self._judge.grades(alone)) == RIGHT:
                return True
        return False
