"""Tells one failed case as a counter-example: the inputs, the first difference, the working and the call."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from tdkit.authoring import CounterExample, Function, Parts, close, run_all, show
from tdkit.authoring.values import brief
from tdkit.diagnosis.behaviour import Behaviour, Case, same_result
from tdkit.diagnosis.comparison import Comparison
from tdkit.diagnosis.differences import ABSENT, Difference, inside
from tdkit.diagnosis.inputs import Formula, as_python, function_as_python, imports_in, phrase_and_tables
from tdkit.diagnosis.variants import Variants
from tdkit.diagnosis.working import Line, leading_to, trace
from tdkit.sandbox.calls import is_handle

_SHORT, _MAX_ANSWERS = 50, 12


class Teller:
    def __init__(self, variants: Variants, comparison: Comparison) -> None:
        self._variants = variants
        self._comparison = comparison
        self._source = variants.source({}) or ""
        self._trace = lru_cache(maxsize=512)(self._run_traced)

    def tell(self, case: Case, seen: Behaviour, right: Behaviour, parts: Parts | None) -> CounterExample:
        """`parts` make a function that behaves as the student's does, whose working is then theirs."""
        before = case.arguments()
        lines = [] if right.sample else self._trace(case, self._source)
        changes = list(self._in_arguments(dict(enumerate(before)), right.args, with_handles=False))
        differences = list(islice(self._differences(seen, right), 8))
        aims = differences or changes or [Difference("", (), None, right.result)]
        first = min(aims, key=lambda aim: (aim.right is ABSENT, len(_working(lines, aim)) or 99))
        if seen.raised or right.raised:
            yours, should = _exceptions(seen, right, first, case)
        elif seen.sample and right.sample and not differences:
            yours, should = _frequencies(seen, right)
        else:
            is_the_entry = bool(case.given) and [change[:2] for change in changes] == [first[:2]]
            yours, should = self._contrast(first, before, changes, is_the_entry)
        right_working = () if right.raised else _working(lines, first)
        your_working = (
            _working(self._trace(case, self._variants.source(parts)), first)
            if parts and lines and not seen.raised
            else ()
        )
        inputs = self._inputs(case)
        given, tables = (case.given, ()) if case.given else phrase_and_tables(inputs, self._source)
        your_working = your_working if your_working != right_working else ()
        return CounterExample(
            given, yours, should, right_working, your_working, self._call(case, right), tables
        )

    def _run_traced(self, case: Case, source: str | None) -> list[Line]:
        variants = self._variants
        (copied,) = run_all(lambda *args: None, [case.arguments()])
        return trace(source or "", variants.globals, variants.question, copied.args)

    def _differences(self, seen: Behaviour, right: Behaviour) -> Iterator[Difference]:
        if seen.raised and not right.raised:
            return
        if not same_result(seen.result, right.result, self._comparison):
            whole = Difference("", (), seen.result, right.result)
            is_short = max(len(show(seen.result)), len(show(right.result))) <= _SHORT
            within = list(inside(whole, self._comparison.tolerance))
            yield from [whole] if not within or (is_short and not isinstance(right.result, dict)) else within
        yield from self._in_arguments(seen.args, right.args, with_handles=True)

    def _in_arguments(
        self, theirs: dict[int, Any], right: dict[int, Any], *, with_handles: bool
    ) -> Iterator[Difference]:
        for place, value in right.items():
            if with_handles or place in self._comparison.arguments:
                whole = Difference(self._variants.parameters[place], (), theirs.get(place), value)
                yield from inside(whole, self._comparison.tolerance)

    def _contrast(
        self, first: Difference, before: Sequence[Any], changes: list[Difference], is_the_entry: bool
    ) -> tuple[str, str]:
        theirs, right = _told_apart(first.theirs, first.right)
        if not first.name and not first.keys:
            return f"returns {theirs}", f"return {right}"
        if first.name and is_handle(before[self._variants.parameters.index(first.name)]):
            # A handle's record is keyed by phrases, such as "takes the actions".
            deed = str(first.keys[0])
            return f"{deed} {theirs}", re.sub(r"^(\w+)s\b", r"\1", deed) + f" {right}"
        if first.right is ABSENT:
            return f"{'adds' if first.name else 'has'} {first.label} = {theirs}", "not"
        if first.theirs is ABSENT:
            return f"has no {first.label}", f"be {right}"
        if first.name and not any(change[:2] == first[:2] for change in changes):
            return f"changes {first.label} to {theirs}", f"leave it as {right}"
        if first.name and any(
            change[:2] == first[:2] and close(first.theirs, change.theirs) for change in changes
        ):
            return f"leaves {'the entry' if is_the_entry else first.label} at {theirs}", f"be {right}"
        return f"gives {theirs}" + ("" if is_the_entry else f" for {first.label}"), f"be {right}"

    def _inputs(self, case: Case) -> dict[str, Any]:
        inputs = dict(zip(self._variants.parameters, case.arguments(), strict=False))
        for name, value in inputs.items():
            if is_handle(value) and not hasattr(value, "shown"):
                inputs[name] = Formula(f"`{self._as_python(case, name) or 'an object of the tests'}`")
        return inputs

    def _as_python(self, case: Case, name: str) -> str:
        """Empty if it cannot be written. A function may have to be given as what it answers here."""
        args = list(case.arguments())
        place = self._variants.parameters.index(name)
        if not (text := as_python(args[place])).startswith("<"):
            return text
        function: Function = args[place]
        if text := function_as_python(function):
            return text
        answers: dict[str, str] = {}

        def noting(*given: Any) -> Any:
            key = as_python(given[0] if len(given) == 1 else given)
            answers[key] = as_python(result := function(*given))
            return result

        run_all(self._variants.reference, [[*args[:place], noting, *args[place + 1 :]]])
        if len(distinct := set(answers.values())) == 1:
            return f"lambda *_: {distinct.pop()}"
        table = "{" + ", ".join(f"{key}: {answer}" for key, answer in answers.items()) + "}"
        is_readable = 0 < len(answers) <= _MAX_ANSWERS and "[" not in "".join(answers)
        return f"lambda *x: {table}[x if x[1:] else x[0]]" if is_readable else ""

    def _call(self, case: Case, right: Behaviour) -> str:
        inputs = dict(zip(self._variants.parameters, case.arguments(), strict=False))
        texts = {name: self._as_python(case, name) for name in inputs}
        if not all(texts.values()):
            return ""
        # Data first, since a handle may be made from it, as an environment is from a table.
        named = sorted(
            (name for name, value in inputs.items() if _needs_a_name(value)),
            key=lambda n: is_handle(inputs[n]),
        )
        passed = ", ".join(name if name in named else texts[name] for name in inputs)
        call = f"{self._variants.question}({passed})"
        lines = [line for value in inputs.values() if (line := getattr(value, "imports", ""))]
        lines += imports_in(texts.values())
        lines += [f"{name} = {texts[name]}" for name in named]
        if right.sample:
            lines.append(f"print([{call} for _ in range(20)])")
        else:
            lines.append(f"print({call})" if self._comparison.result else call)
        watched = [
            name for at, name in enumerate(inputs) if at in self._comparison.arguments and name in named
        ]
        return "\n".join([*lines, *(f"print({name})" for name in watched)])


def _needs_a_name(value: Any) -> bool:
    return isinstance(value, dict | list | set | np.ndarray | np.random.Generator) or hasattr(
        value, "exposed"
    )


def _told_apart(theirs: Any, right: Any) -> tuple[str, str]:
    """In as few digits as show the difference."""
    for write in (brief, show, repr):
        if write(theirs) != write(right):
            return write(theirs)[:300], write(right)[:300]
    return brief(theirs), brief(right)


def _working(lines: list[Line], difference: Difference) -> tuple[str, ...]:
    if difference.right is ABSENT:
        return ()
    return leading_to(lines, difference.name, tuple(map(brief, difference.keys)))


def _exceptions(seen: Behaviour, right: Behaviour, aim: Difference, case: Case) -> tuple[str, str]:
    if not right.raised:
        yours = (
            f"is stopped ({seen.message.rstrip('.')})" if seen.raised == "Enough" else f"raises {seen.raised}"
        )
        if right.sample:
            return yours, f"give {right.sample.tell()}"
        if case.is_open:
            return yours, "raise nothing"
        where = f" for {aim.label}" if aim.name and not case.given else ""
        return yours, f"{'give' if aim.name else 'return'} {brief(aim.right)}{where}"
    if seen.raised == right.raised:
        return f"raises {seen.raised} after changing {aim.label}", "change nothing"
    return f"raises {seen.raised or 'nothing'}", f"raise {right.raised}"


def _frequencies(seen: Behaviour, right: Behaviour) -> tuple[str, str]:
    assert seen.sample and right.sample
    if seen.sample.differences(right.sample):
        return f"gives {seen.sample.tell()}", f"give {right.sample.tell()}"
    if right.repeats:
        return "gives different results from equal generators", "give equal ones"
    return "gives equal results from equal generators", "not"
