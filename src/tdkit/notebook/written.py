"""Finds each written answer. It is blank only if the student wrote no prose that could be it."""

import re
from dataclasses import dataclass

from tdkit.course.materials import Question
from tdkit.notebook.provided import Provided
from tdkit.notebook.reading import Cell, Notebook
from tdkit.notebook.statements import parse_cell

MAX_ANSWER_CHARACTERS = 50_000
# In UTF-8 bytes, which count a Chinese character as about the word that it is.
_LETTERS_OF_AN_ANSWER = 50
_COMMENT_OR_STRING = re.compile(r"""(?s)#([^\n]*)|\"{3}(.*?)\"{3}|'{3}(.*?)'{3}|"([^"\n]*)"|'([^'\n]*)'""")


@dataclass(frozen=True)
class WrittenAnswer:
    text: str = ""
    note: str = ""


def find_written_answers(notebook: Notebook, provided: Provided) -> dict[str, WrittenAnswer]:
    questions = [q for q in provided.materials.questions.values() if q.info.kind == "written"]
    search = _Search(notebook, provided, questions)
    in_place = {question.id: search.in_its_place(question) for question in questions}
    return {question.id: search.completed(question, in_place[question.id]) for question in questions}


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
        self._starts: dict[str, int] = {}

    def in_its_place(self, question: Question) -> str:
        """Its own cell, by metadata or id; its prompt's cell; and the student's prose just after either."""
        starts = [*self._prompts(question), *self._anchors[question.id]]
        self._starts[question.id] = min((cell.number for cell in starts), default=len(self._cells))
        texts = {cell.number: self._provided.students_text(cell) for cell in starts}
        self._claimed |= texts.keys()
        for start in starts:
            for cell in self._cells[start.number :]:
                if cell.number in self._claimed or not self._is_only_prose(cell):
                    break
                texts[cell.number] = self._provided.students_text(cell)
                self._claimed.add(cell.number)
        return _tidy([texts[number] for number in sorted(texts)], question)

    def completed(self, question: Question, text: str) -> WrittenAnswer:
        """If little is in its place, the marker is shown the student's other prose too."""
        if _is_substantial(text):
            return WrittenAnswer(text)
        start = self._starts[question.id]
        loose = {
            cell.number: self._prose_in(cell, start)
            for cell in self._cells
            if cell.number not in self._claimed
        }
        found = {number: prose for number, prose in loose.items() if _is_substantial(prose)}
        found = {number: prose for number, prose in found.items() if number > start} or (
            {} if text else found
        )
        if not found:
            return WrittenAnswer(text)
        where = ", ".join(map(str, list(found)[:10]))
        note = (
            f"Little or nothing is in the answer's own cell, so text from elsewhere is shown (cell {where})."
        )
        return WrittenAnswer(_tidy([text, *found.values()], question), note)

    def _prompts(self, question: Question) -> list[Cell]:
        originals = ((cell, self._provided.prose_behind(cell)) for cell in self._cells if cell.kind != "code")
        return [cell for cell, original in originals if original and original.source == question.info.prompt]

    def _is_only_prose(self, cell: Cell) -> bool:
        if cell.kind != "code":
            return not self._provided.prose_behind(cell)
        if len(cell.source) > MAX_ANSWER_CHARACTERS or cell.source.lstrip().startswith(("%", "!")):
            return False
        parsed = parse_cell(cell.source)
        only_strings = all(statement.text.lstrip().startswith(('"', "'")) for statement in parsed.statements)
        return only_strings and (not parsed.broken or _is_substantial(cell.source))

    def _prose_in(self, cell: Cell, start: int) -> str:
        if cell.kind != "code":
            return self._provided.students_text(cell)
        # Comments and strings above the question belong to the code there.
        if cell.number < start or len(cell.source) > MAX_ANSWER_CHARACTERS:
            return ""
        parsed = parse_cell(cell.source)
        if any(s.kind == "definition" or self._provided.is_idle(s) for s in parsed.statements):
            return ""
        pieces = ["".join(groups).strip() for groups in _COMMENT_OR_STRING.findall(cell.source)]
        pieces += [broken.text for broken in parsed.broken]
        return "\n".join(piece for piece in pieces if " " in piece or not piece.isascii())


def _is_substantial(text: str) -> bool:
    return "![" in text or "<img" in text or len(_plain(text[:2000]).encode()) >= _LETTERS_OF_AN_ANSWER


def _tidy(texts: list[str], question: Question) -> str:
    placeholder = question.cell.source.strip()
    parts = (text.replace(placeholder, "").strip() for text in texts)
    text = "\n\n".join(dict.fromkeys(part for part in parts if _plain(part) not in ("", _plain(placeholder))))
    return text if len(text) <= MAX_ANSWER_CHARACTERS else text[:MAX_ANSWER_CHARACTERS] + "\n\n[cut short]"


def _plain(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)
