"""Finds each written answer: by metadata, else by cell id, else by its place after the prompt."""

import re
from dataclasses import dataclass
from itertools import takewhile

from tdkit.blueprint import Question
from tdkit.notebook.provided import Provided
from tdkit.notebook.reading import Cell, Notebook
from tdkit.notebook.statements import parse_cell

MAX_ANSWER_CHARACTERS = 50_000
_WORDS_OF_AN_ANSWER = 12


@dataclass(frozen=True)
class WrittenAnswer:
    text: str = ""
    note: str = ""
    doubt: str = ""
    """Why a person must find it."""


def find_written_answers(notebook: Notebook, provided: Provided) -> dict[str, WrittenAnswer]:
    questions = [
        question for question in provided.blueprint.questions.values() if question.info.kind == "written"
    ]
    search = _Search(notebook, provided, questions)
    found = {question.id: search.in_its_place(question) for question in questions}
    return {q.id: WrittenAnswer(found[q.id]) if found[q.id] else search.elsewhere(q) for q in questions}


class _Search:
    def __init__(self, notebook: Notebook, provided: Provided, questions: list[Question]) -> None:
        self._cells = notebook.cells
        self._provided = provided
        self._anchors = {
            question.id: [cell for cell in self._cells if cell.grade_id == question.id]
            or [cell for cell in self._cells if cell.id == question.cell.id]
            for question in questions
        }
        self._claimed = {cell.number for cells in self._anchors.values() for cell in cells}

    def in_its_place(self, question: Question) -> str:
        prompts = self._prompts(question)
        texts = {cell.number: _added_to(question.info.prompt, cell.source) for cell in prompts}
        texts |= {cell.number: cell.source for cell in self._anchors[question.id]}
        for start in list(texts):
            for cell in takewhile(self._is_students_prose, self._cells[start:]):
                texts[cell.number] = cell.source
                self._claimed.add(cell.number)
        return _tidy([texts[number] for number in sorted(texts)], question)

    def elsewhere(self, question: Question) -> WrittenAnswer:
        """Nothing is in its place, so any other prose of the student's might be it."""
        loose = [
            cell
            for cell in self._cells
            if cell.kind != "code"
            and self._is_students_prose(cell)
            and len(cell.source.split()) >= _WORDS_OF_AN_ANSWER
        ]
        anchors = self._anchors[question.id] or self._prompts(question)
        after = [cell for cell in loose if anchors and cell.number > anchors[0].number]
        if after:
            where = ", ".join(str(cell.number) for cell in after[:10])
            note = f"The answer's own cell is blank or gone. This text is from further down (cell {where})."
            return WrittenAnswer(_tidy([cell.source for cell in after], question), note)
        if loose and not self._anchors[question.id]:
            doubt = (
                f"The written answer {question.id} is not in its place; it may be cell {loose[-1].number}."
            )
            return WrittenAnswer(_tidy([cell.source for cell in loose], question), doubt=doubt)
        return WrittenAnswer()

    def _prompts(self, question: Question) -> list[Cell]:
        originals = ((cell, self._provided.prose_behind(cell)) for cell in self._cells if cell.kind != "code")
        return [cell for cell, original in originals if original and original.source == question.info.prompt]

    def _is_students_prose(self, cell: Cell) -> bool:
        if cell.number in self._claimed:
            return False
        if cell.kind != "code":
            return not self._provided.is_prose(cell)
        if len(cell.source) > MAX_ANSWER_CHARACTERS or cell.source.lstrip().startswith(("%", "!")):
            return False
        return all(
            statement.text.lstrip().startswith(('"', "'")) for statement in parse_cell(cell.source).statements
        )


def _added_to(prompt: str, source: str) -> str:
    """What a student typed into the prompt's own cell."""
    asked = {_plain(line) for line in prompt.split("\n")}
    if source.strip().startswith(prompt.strip()):
        return source.strip().removeprefix(prompt.strip())
    added = "\n".join(line for line in source.split("\n") if _plain(line) not in asked and "{{" not in line)
    # An editor that wraps lines anew adds no words.
    return added if len(_plain(source)) > len(_plain(prompt)) + 20 else ""


def _tidy(texts: list[str], question: Question) -> str:
    placeholder = question.cell.source.strip()
    parts = (text.replace(placeholder, "").strip() for text in texts)
    text = "\n\n".join(dict.fromkeys(part for part in parts if _plain(part) not in ("", _plain(placeholder))))
    return text if len(text) <= MAX_ANSWER_CHARACTERS else text[:MAX_ANSWER_CHARACTERS] + "\n\n[cut short]"


def _plain(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)
