"""Chooses the variant that a notebook's numbers and choices are marked on: one that its student saw."""

import ast
import re
from collections.abc import Callable, Mapping
from typing import Any

from tdkit.authoring import Number, Written
from tdkit.course.materials import Question
from tdkit.course.personal import Personal
from tdkit.grading.values import mark_value
from tdkit.notebook.readings import Readings
from tdkit.results import QuestionResult, Result
from tdkit.sandbox.protocol import Value
from tdkit.student_ids import read_id

_IN_A_FOOTNOTE = re.compile(r"the id `(\w+)`|a blank id")
_MAX_IDS = 4


def questions_seen(
    personal: Personal, readings: Readings, read: Callable[[str], object], result: Result
) -> dict[str, Question]:
    """The questions to mark by. The result gets the ids that they are for, and their prompts."""
    usual = personal.materials.questions
    if not personal.materials.assignment.settings.personal:
        return usual
    seen = {id: personal.questions(personal.sheet(personal.variant_for(id))) for id in _ids_in(readings)}
    keyed = [name for name, question in usual.items() if not isinstance(question.answer, Written | None)]
    values = {name: found.value for name in keyed if len(seen) > 1 and isinstance(found := read(name), Value)}
    fits = {id: {name: _fit(seen[id][name], values[name]) for name in values} for id in seen}
    best = max(seen, key=lambda id: sum(fits[id].values()))
    ids = {name: _id_for(name, usual[name], best, fits) for name in usual}
    result.typed_ids = list(dict.fromkeys([best, *ids.values()]))
    whose = " and ".join(f"the id `{id}`" if id else "a blank id" for id in result.typed_ids)
    result.notes.append(f"Numbers and choices were marked on the questions for {whose}.")
    for mark in result.questions:
        prompt = seen[ids[mark.id]][mark.id].info.prompt
        mark.prompt = prompt if prompt != usual[mark.id].info.prompt else ""
    return {name: seen[id][name] for name, id in ids.items()}


def _ids_in(readings: Readings) -> list[str]:
    """Those that its saved questions were shown for, and then the one that is typed."""
    ids = [id for cell in readings.notebook.cells for id in _IN_A_FOOTNOTE.findall(cell.shown)]
    typed: Any = ""
    for each in readings.second[-1].binders("student_id"):
        match each.statement.nodes:
            case [ast.Assign(value=ast.Constant(value=constant))]:
                typed = constant
    shown = list(dict.fromkeys(map(read_id, ids)))[: _MAX_IDS - 1]
    return list(dict.fromkeys([*shown, read_id(typed)]))


def _fit(question: Question, value: Any) -> float:
    """1 for a right answer. A slip's number shows almost as well which question it answers."""
    assert question.answer and not isinstance(question.answer, Written)
    mark = QuestionResult(question.id, None, 1)
    mark_value(mark, question.answer, value)
    is_a_slip = isinstance(question.answer, Number) and mark.diagnosis and mark.diagnosis.mistakes
    return 0.5 if is_a_slip else mark.score or 0


def _id_for(name: str, question: Question, best: str, fits: Mapping[str, Mapping[str, float]]) -> str:
    """A number counts if it is right for any of the ids. A letter may be so by luck."""
    others = fits if isinstance(question.answer, Number) else ()
    return next((id for id in (best, *others) if fits[id].get(name) == 1), best)
