"""Gives an answer with one slip of Python a share of what it would earn without it."""

import ast
import re
from collections.abc import Iterator
from itertools import islice

from tdkit.authoring.banned import banned_in
from tdkit.course.materials import Materials
from tdkit.course.reference import reference_source
from tdkit.diagnosis.compiling import compiled
from tdkit.diagnosis.slips import Slip, slips_in
from tdkit.grading.execution import Execution
from tdkit.grading.functions import try_function
from tdkit.grading.scoring import Verdicts, award, total
from tdkit.grading.suite import Suite
from tdkit.mending.code import Code, unreached
from tdkit.mending.describing import difference, joined, places
from tdkit.results import CriterionResult, Diagnosis, Excerpt, Fault, Mend, QuestionResult

_MAX_CHARACTERS, _MAX_TRIED = 5000, 40


class SlipCredit:
    def __init__(self, materials: Materials, suite: Suite) -> None:
        self._materials = materials
        self._suite = suite
        self._share = materials.assignment.slip_credit
        self._seconds = materials.assignment.course.settings.limits.question_seconds

    def give(self, execution: Execution, mark: QuestionResult, verdicts: Verdicts) -> None:
        """The child that this leaves behind has seen hidden cases."""
        name, question = mark.id, self._materials.questions[mark.id]
        to_beat = mark.score
        if to_beat is None or to_beat >= self._share * mark.max_score or question.form == "cell":
            return
        only, bans = execution.rescued.get(name), question.cell.tagged("bans:")
        if not execution.as_run.binders(name):
            words = re.findall(r"\w+", joined(mark.code).text)
            only = only or execution.readings.second[-1].needed_for(words)
        for code, slip in islice(self._slips(execution, mark, verdicts), _MAX_TRIED):
            if bans and banned_in(ast.parse(slip.mended).body, [name], bans):
                continue
            if _switches_off_a_line(code, slip):
                continue
            source = f"{slip.prelude}\n{slip.mended}"
            least = 1 if slip.is_a_guess else to_beat / (self._share * mark.max_score)
            mended = try_function(self._suite, execution, name, self._seconds, only, source, least).verdicts
            criteria = award(self._suite.hidden[name], mended, mark.max_score)
            score = round(self._share * total(criteria), 2)
            if score > to_beat and not (slip.is_a_guess and mended.failed):
                best, to_beat = (code, slip, criteria), score
                if not mended.failed:
                    break
        if to_beat != mark.score:
            mark.score = to_beat
            self._tell(mark, *best)

    def _slips(
        self, execution: Execution, mark: QuestionResult, verdicts: Verdicts
    ) -> Iterator[tuple[list[Excerpt], Slip]]:
        reference = reference_source(self._materials.assignment, mark.id)
        for code in (mark.code, *([*mark.code, each] for each in _fallen_out(execution, mark.code))):
            if len(text := joined(code).text) <= _MAX_CHARACTERS:
                yield from ((code, slip) for slip in slips_in(text, reference, verdicts.errors))

    def _tell(
        self, mark: QuestionResult, code: list[Excerpt], slip: Slip, criteria: list[CriterionResult]
    ) -> None:
        text, unslipped = joined(code).text, total(criteria)
        advice = slip.mistake.label.lower()
        fault = Fault(*places(code)[slip.line], text.split("\n")[slip.line].strip()[:200], advice)
        cost = round((mark.score or 0) - unslipped, 6)
        mark.code, mark.criteria = code, [*criteria, CriterionResult("slip", "One slip of Python.", cost, 0)]
        mark.notes.append(
            f"{fault.sentence()} That is one slip of Python. With it corrected, your answer would earn"
            f" {unslipped:g} of {mark.max_score:g}, so it gets {self._share:.0%} of that."
        )
        mark.diagnosis = mark.diagnosis or Diagnosis()
        if unslipped == mark.max_score:
            mark.diagnosis.mend = Mend((fault,), difference(text, slip.mended), f"a line {advice}")
            if mark.diagnosis.is_broad or not mark.diagnosis.mistakes:
                mark.diagnosis.mistakes, mark.diagnosis.is_broad = [slip.mistake], False


def _switches_off_a_line(code: list[Excerpt], slip: Slip) -> bool:
    """Indenting a line to follow a `return` does not mend it."""
    before = joined(code)
    return bool(compiled(before.text)) and unreached(Code.of(slip.mended)) > unreached(before)


def _fallen_out(execution: Execution, code: list[Excerpt]) -> list[Excerpt]:
    """A line with no indentation ends its function, and then fails as a statement of its own."""
    failed = [Excerpt(each.cell, each.statement.line, each.statement.text) for each in execution.first_errors]
    failed += [Excerpt(cell, broken.line, broken.text) for cell, broken in execution.program.broken]
    below = [each for each in failed if each.cell == code[-1].cell and each.line > code[-1].line]
    return sorted(below, key=lambda each: each.line)[:1]
