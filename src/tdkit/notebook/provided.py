"""Tells what the handout provided from what the student added, with or without metadata."""

import re
from functools import lru_cache

from tdkit.course.materials import CLOSING_TEXT, Materials, SourceCell
from tdkit.notebook.reading import Cell
from tdkit.notebook.statements import Statement, parse_cell

_NUMBER = re.compile(r"[-\N{MINUS SIGN}]?\d+(?:\.\d+)?|\{\{\s*\w+\s*\}\}")
_OPENING = 60
_LETTERS_OF_A_QUOTE = 30
_MAX_TEXT = 200_000


class Provided:
    def __init__(self, materials: Materials) -> None:
        self.materials = materials
        self._stubs: set[str] = set()
        self.dict_stubs: dict[str, Statement] = {}
        self.examples: set[str] = set()
        self.imports: list[Statement] = []
        self._drawing = {"grader"}
        for cell in materials.cells:
            if cell.kind == "code":
                self._learn(cell)
        prose = [cell for cell in materials.cells if cell.kind != "code" and not cell.answers]
        prose.append(SourceCell(0, "", "markdown", CLOSING_TEXT))
        self._all_prose = "".join(_letters(cell.source) for cell in prose)
        self._by_id = {cell.id: cell for cell in prose if cell.id}
        self._by_text = {cell.source.strip(): cell for cell in prose}
        self._by_opening = {_wording(cell.source)[:_OPENING]: cell for cell in prose}

    def _learn(self, cell: SourceCell) -> None:
        for statement in parse_cell(cell.source).statements:
            if statement.kind == "import":
                self.imports.append(statement)
                self.examples.add(statement.text.strip())
            elif statement.binds & self.materials.questions.keys():
                self._stubs.add("".join(statement.text.split()))
                if statement.text.rstrip().endswith("}"):
                    self.dict_stubs |= dict.fromkeys(statement.binds, statement)
            else:
                self.examples.add(statement.text.strip())
                if "picture" in cell.tags and statement.receiver not in ("", *self.materials.questions):
                    self._drawing.add(statement.receiver)

    def is_idle(self, statement: Statement) -> bool:
        """A stub, or an install, a check, a picture or the export: nothing that an answer could need."""
        if statement.binds & self.materials.questions.keys():
            return statement.kind == "blank" or "".join(statement.text.split()) in self._stubs
        return (
            statement.receiver in self._drawing
            or "otter" in statement.uses
            or any(name.startswith("_tdkit") for name in statement.binds | statement.uses)
        )

    def prose_behind(self, cell: Cell) -> SourceCell | None:
        """The handout's text cell that this one is, even with other numbers or with text added below."""
        return (
            self._by_text.get(cell.source.strip())
            or self._by_id.get(cell.id)
            or self._by_opening.get(_wording(cell.source[:1000])[:_OPENING])
        )

    def students_text(self, cell: Cell) -> str:
        """A text cell less the handout's own lines, which may have been merged into it or wrapped anew."""
        if cell.source.strip() in self._by_text:
            return ""
        is_edited = self.prose_behind(cell) is not None

        def is_ours(line: str) -> bool:
            letters = _letters(line)
            if is_edited and line.strip() and not line.startswith("```"):
                return "{{" in line or letters in self._all_prose
            return (
                len(letters) >= _LETTERS_OF_A_QUOTE or line.startswith("##")
            ) and letters in self._all_prose

        return "\n".join(line for line in cell.source[:_MAX_TEXT].split("\n") if not is_ours(line)).strip(
            "\n"
        )

    def has_other_numbers(self, cell: Cell) -> bool:
        original = self.prose_behind(cell)
        if not (original and original.by_term) or cell.source == original.source or "{{" in cell.source:
            return False
        theirs, ours = _NUMBER.findall(cell.source), _NUMBER.findall(original.source)
        return (
            len(theirs) == len(ours) and theirs != ours and _wording(cell.source) == _wording(original.source)
        )


def _letters(line: str) -> str:
    return re.sub(r"[\W\d_]+", "", line)


@lru_cache(maxsize=256)
def _wording(text: str) -> str:
    return "".join(_NUMBER.sub("", text[:20_000]).split())
