"""Tells what the handout provided from what the student added, with or without metadata."""

import re
from collections import Counter
from functools import lru_cache

from tdkit.course.materials import CLOSING_TEXT, NEEDS_SET_UP, Materials, SourceCell
from tdkit.course.personal import SHOWN, Personal
from tdkit.notebook.document import Cell
from tdkit.notebook.statements import Statement, parse_cell
from tdkit.wording import words

_PLACEHOLDER = re.compile(r"\{\{\s*\w+\s*\}\}")
_NUMBER = re.compile(rf"[-\N{{MINUS SIGN}}]?\d+(?:\.\d+)?|{_PLACEHOLDER.pattern}")
_OPTION = re.compile(r"(?m)^- \*\*([a-z])\.\*\* (.*)")
_OPENING = 60
_LETTERS_OF_A_QUOTE = 30
_WORDS_OF_A_CORRECTION = 3
_MAX_TEXT = 200_000


class Provided:
    def __init__(self, materials: Materials) -> None:
        self.materials = materials
        self.personal = Personal(materials)
        self._stubs: set[str] = set()
        self._examples: set[str] = set()
        self.imports: list[Statement] = []
        self._drawing = set[str]()
        for cell in materials.cells:
            if cell.kind == "code":
                self._learn(cell)
        prose = [cell for cell in materials.cells if cell.kind != "code" and not cell.answers]
        prose.append(SourceCell(0, "", "markdown", CLOSING_TEXT))
        self._all_prose = "".join(_letters(cell.source) for cell in prose)
        self._lines = {_letters(line) or line.strip() for cell in prose for line in cell.source.split("\n")}
        # A handout that nbgrader made of an imported assignment shows its visible tests.
        code = [cell.source for cell in materials.cells if cell.kind == "code"]
        self._all_code = _letters("".join([NEEDS_SET_UP, *code, *materials.visible_tests]))
        self._by_id = {cell.id: cell for cell in prose if cell.id}
        self._by_text = {text.strip(): c for c in prose for text in (c.authored, c.source) if text}
        bundles = (bundle for cell in prose for bundle in cell.attachments.values())
        self._pictures = {f"data:{kind};base64,{data}" for each in bundles for kind, data in each.items()}
        self._by_opening = {_wording(cell.source)[:_OPENING]: cell for cell in prose}

    def _learn(self, cell: SourceCell) -> None:
        for statement in parse_cell(cell.source).statements:
            if statement.binds & self.materials.questions.keys():
                self._stubs.add("".join(statement.text.split()))
                continue
            self._examples.add(statement.text.strip())
            if statement.kind == "import":
                self.imports.append(statement)
            elif "picture" in cell.tags and statement.receiver not in ("", *self.materials.questions):
                self._drawing.add(statement.receiver)

    def origin(self, statement: Statement) -> str:
        if statement.binds & self.materials.questions.keys():
            is_stub = statement.kind == "blank" or "".join(statement.text.split()) in self._stubs
            return "stub" if is_stub else "student"
        return (
            "example"
            if statement.receiver == "grader" or statement.text.strip() in self._examples
            else "student"
        )

    def is_chore(self, statement: Statement) -> bool:
        """The set-up or a picture: nothing that an answer could need."""
        return not statement.binds & self.materials.questions.keys() and (
            statement.receiver in self._drawing
            or statement.text == NEEDS_SET_UP
            or "otter" in statement.uses
            or "_tdkit_set_up" in statement.binds | statement.uses
        )

    def prose_behind(self, cell: Cell) -> SourceCell | None:
        """The handout's text cell that this one is, even with other numbers or with text added below."""
        # Editors call every pasted picture image.png, so theirs may read just as ours does.
        if cell.id not in self._by_id and not self._pictures.issuperset(cell.pictures.values()):
            return None
        return (
            self._by_text.get(cell.source.strip())
            or self._by_id.get(cell.id)
            or self._by_opening.get(_wording(cell.source[:1000])[:_OPENING])
        )

    def students_text(self, cell: Cell) -> str:
        """A text cell less the handout's own lines, which may have been merged into it or wrapped anew."""
        original = self.prose_behind(cell)
        if original and cell.source.strip() in self._by_text:
            return ""
        lines = cell.source[:_MAX_TEXT].split("\n")
        letters = ["", *(_letters(_PLACEHOLDER.sub("", line)) for line in lines), ""]

        def is_ours(line: str, before: str, own: str, after: str) -> bool:
            is_telling = len(own) >= _LETTERS_OF_A_QUOTE or line.startswith("##")
            if not original or not line.strip() or line.startswith("```"):
                return is_telling and own in self._all_prose
            if not own:
                return line.strip() in self._lines or not re.search(r"\d", line)
            # A short line may be in the handout by chance, unless it is there whole or by its neighbour.
            runs = [own] if is_telling else [run for run in (before + own, own + after) if run != own]
            quoted = own in self._lines or any(run in self._all_prose for run in runs)
            return quoted or (cell.id == original.id and _was_corrected(line, original.source))

        kept = (line for at, line in enumerate(lines) if not is_ours(line, *letters[at : at + 3]))
        return "\n".join(kept).strip("\n")

    def is_in_our_code(self, comment: str) -> bool:
        return _letters(comment) in ("point", "points") or _letters(comment) in self._all_code

    def has_other_numbers(self, cell: Cell) -> bool:
        if cell.kind == "code":
            is_personal = self.materials.assignment.settings.personal
            shown = [(self.personal.digest(id), theirs) for id, theirs in SHOWN.findall(cell.source)[:20]]
            return any(ours and (ours != theirs or not is_personal) for ours, theirs in shown)
        original = self.prose_behind(cell)
        if not (original and original.by_term) or cell.source == original.source or "{{" in cell.source:
            return False
        theirs, ours = _NUMBER.findall(cell.source), _NUMBER.findall(original.source)
        if len(theirs) == len(ours) and _wording(cell.source) == _wording(original.source):
            return theirs != ours
        # The words differ too. A student adds numbers, and a correction leaves the drawn ones as they are.
        drawn = Counter(ours) - Counter(_NUMBER.findall(original.template))
        is_redrawn = bool(drawn - Counter(theirs) and Counter(theirs) - Counter(ours))
        return is_redrawn or _is_relettered(cell.source[:_MAX_TEXT], original.source)


def _is_relettered(theirs: str, ours: str) -> bool:
    """One of their options is more like another letter's than its own."""
    options = {letter: set(words(text)) for letter, text in _OPTION.findall(ours)}
    for letter, text in dict(reversed(_OPTION.findall(theirs))).items():
        distances = {other: len(held.symmetric_difference(words(text))) for other, held in options.items()}
        if letter in distances and distances[letter] > min(distances.values()):
            return True
    return False


def _was_corrected(line: str, text: str) -> bool:
    """Staff have since changed a word or two of this line. One that the student added to holds ours whole."""
    theirs = Counter(words(line))
    most = min(_WORDS_OF_A_CORRECTION, theirs.total() // 3)
    others = (Counter(words(ours)) for ours in text.split("\n") if _letters(ours) not in _letters(line))
    return any(max((theirs - ours).total(), (ours - theirs).total()) <= most for ours in others)


def _letters(line: str) -> str:
    return re.sub(r"[\W\d_]+", "", line)


@lru_cache(maxsize=256)
def _wording(text: str) -> str:
    return "".join(_NUMBER.sub("", text[:20_000]).split())
