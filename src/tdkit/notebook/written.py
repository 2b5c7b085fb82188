"""Finds each written answer. It is blank only if the student wrote no prose that could be it."""

import re
from dataclasses import dataclass, field, replace

from tdkit.course.materials import NEEDS_SET_UP, WRITE_HERE, Question
from tdkit.notebook.document import Cell, Notebook
from tdkit.notebook.pictures import Pictures
from tdkit.notebook.provided import Provided
from tdkit.notebook.statements import parse_cell

MAX_ANSWER_CHARACTERS = 50_000
OTHER_PROSE = "\n\n---\n\n*Elsewhere in the notebook:*\n\n"
# In UTF-8 bytes, which count a Chinese character as about the word that it is.
_LETTERS_OF_AN_ANSWER = 50
# Fewer than this, within a function, are its own comments or docstring.
_LETTERS_OF_AN_ANSWER_IN_A_FUNCTION = 120
_COMMENT_OR_STRING = re.compile(r"""(?s)#([^\n]*)|\"{3}(.*?)\"{3}|'{3}(.*?)'{3}|"([^"\n]*)"|'([^'\n]*)'""")
# IPython takes such a line for a call for help.
_QUESTION = re.compile(r"[^#\n]+ [^#\n]+\?")
_DEFINITION = re.compile(r"(?m)^(?:def |class |@).*(?:\n(?:[ \t)].*|$))*")
_TEXT_MAGIC = re.compile(r"\s*%%(?:markdown|latex|html|writefile \S+\.(?:md|txt))\b.*")


@dataclass(frozen=True)
class WrittenAnswer:
    text: str = ""
    note: str = ""
    pictures: dict[str, str] = field(default_factory=dict)


def find_written_answers(notebook: Notebook, provided: Provided) -> dict[str, WrittenAnswer]:
    questions = [q for q in provided.materials.questions.values() if q.info.kind == "written"]
    search = _Search(notebook, provided, questions)
    in_place = {question.id: search.in_its_place(question) for question in questions}
    return {question.id: search.completed(question, in_place[question.id]) for question in questions}


class _Search:
    def __init__(self, notebook: Notebook, provided: Provided, questions: list[Question]) -> None:
        self._pictures = Pictures()
        ours = "".join(cell.source for cell in provided.materials.cells)
        self._cells = [
            replace(cell, source=self._pictures.pasted_in(cell.source, ours))
            if "data:" in cell.source
            else cell
            for cell in notebook.cells
        ]
        self._provided = provided
        self._anchors = {
            question.id: [cell for cell in self._cells if cell.grade_id == question.id]
            or [cell for cell in self._cells if question.cell.id in (cell.id, cell.grade_id)]
            for question in questions
        }
        self._claimed = {cell.number for cells in self._anchors.values() for cell in cells}
        self._starts: dict[str, int] = {}

    def in_its_place(self, question: Question) -> str:
        """Its own cell, by metadata or id; its prompt's cell; and the student's prose just after either."""
        starts = [*self._prompts(question), *self._anchors[question.id]]
        self._starts[question.id] = min((cell.number for cell in starts), default=len(self._cells))
        texts = {cell.number: self._answer_in(cell, question) for cell in starts}
        self._claimed |= texts.keys()
        for start in starts:
            for cell in self._cells[start.number :]:
                if cell.number in self._claimed or not (
                    self._is_only_prose(cell) or self._is_their_code(cell, question)
                ):
                    break
                texts[cell.number] = self._answer_in(cell, question)
                self._claimed.add(cell.number)
        return _tidy([texts[number] for number in sorted(texts)], question)

    def completed(self, question: Question, text: str) -> WrittenAnswer:
        """The student's other prose follows the answer. If little is in its place, some stands in for it."""
        start = self._starts[question.id]
        # Beside a full answer, comments above the question belong to the code there.
        since = start if _is_substantial(text) else 0
        cells = (cell for cell in self._cells if cell.kind != "code" or cell.number > since)
        loose = {cell.number: self._prose_in(cell) for cell in cells if cell.number not in self._claimed}
        below = {number: prose for number, prose in loose.items() if number > start and _plain(prose)}
        long = {number: prose for number, prose in loose.items() if _is_substantial(prose)}
        found = {} if _is_substantial(text) else {n: prose for n, prose in long.items() if n in below}
        if not text:
            found = found or long or below
        answer = _tidy([text, *found.values()], question) if found else text
        if rest := _tidy([prose for n, prose in sorted((long | below).items()) if n not in found], question):
            answer = answer + OTHER_PROSE + rest if answer else rest
        where = ", ".join(map(str, list(found)[:10]))
        note = (
            f"Little or nothing is in the answer's own cell, so text from elsewhere is shown (cell {where})."
        )
        return WrittenAnswer(answer, note if found else "", self._pictures.shown_in(answer))

    def _answer_in(self, cell: Cell, question: Question) -> str:
        if cell.kind != "code" or not (cell.pictures or question.cell.kind == "code"):
            return self._text_in(cell)
        if cell.source.split() in ([], question.cell.source.split()):
            return ""
        return f"````python\n{cell.source}\n````\n\n{self._pictures.drawn_by(cell)}"

    def _text_in(self, cell: Cell) -> str:
        return self._pictures.attached_to(cell, self._provided.students_text(cell))

    def _is_their_code(self, cell: Cell, question: Question) -> bool:
        """A plot of their own, or more of an answer that is code."""
        belongs = cell.kind == "code" and (cell.pictures or question.cell.kind == "code")
        statements = parse_cell(cell.source).statements if belongs else []
        return not cell.grade_id and "student" in map(
            self._provided.origin, (s for s in statements if s.text != NEEDS_SET_UP)
        )

    def _prompts(self, question: Question) -> list[Cell]:
        originals = ((cell, self._provided.prose_behind(cell)) for cell in self._cells if cell.kind != "code")
        return [cell for cell, original in originals if original and original.source == question.info.prompt]

    def _is_only_prose(self, cell: Cell) -> bool:
        if cell.kind != "code":
            original = self._provided.prose_behind(cell)
            return not original or original.source.strip() == WRITE_HERE
        if len(cell.source) > MAX_ANSWER_CHARACTERS or cell.source.lstrip().startswith(("%", "!")):
            return False
        parsed = parse_cell(cell.source)
        only_strings = all(
            s.text.lstrip().startswith(('"', "'")) or _QUESTION.fullmatch(s.text) for s in parsed.statements
        )
        return only_strings and (not parsed.broken or _is_substantial(cell.source))

    def _prose_in(self, cell: Cell) -> str:
        if cell.kind != "code":
            return self._text_in(cell)
        source = cell.source[: 2 * MAX_ANSWER_CHARACTERS]
        if magic := _TEXT_MAGIC.match(source):
            return source[magic.end() :]
        if "_tdkit_set_up" in source:
            return ""
        functions, outside = _DEFINITION.findall(source), _DEFINITION.sub("", source)
        parsed = parse_cell(outside)
        texts = [self._comments(outside), *(broken.text for broken in parsed.broken)]
        texts += [s.text for s in parsed.statements if _QUESTION.fullmatch(s.text)]
        within = map(self._comments, functions)
        texts += [text for text in within if _is_substantial(text, _LETTERS_OF_AN_ANSWER_IN_A_FUNCTION)]
        return "\n".join(filter(_is_a_sentence, texts))

    def _comments(self, code: str) -> str:
        """And strings, other than the handout's own."""
        pieces = ("".join(groups).strip() for groups in _COMMENT_OR_STRING.findall(code))
        return "\n".join(p for p in pieces if _is_a_sentence(p) and not self._provided.is_in_our_code(p))


def _is_a_sentence(text: str) -> bool:
    return " " in text or not text.isascii()


def _is_substantial(text: str, letters: int = _LETTERS_OF_AN_ANSWER) -> bool:
    return "![" in text or "<img" in text or len(_plain(text[:2000]).encode()) >= letters


def _tidy(texts: list[str], question: Question) -> str:
    placeholder = question.cell.source.strip() if question.cell.kind != "code" else ""
    parts = (text.replace(placeholder, "").strip() for text in texts)
    text = "\n\n".join(dict.fromkeys(part for part in parts if _plain(part) not in ("", _plain(placeholder))))
    return text if len(text) <= MAX_ANSWER_CHARACTERS else text[:MAX_ANSWER_CHARACTERS] + "\n\n[cut short]"


def _plain(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)
