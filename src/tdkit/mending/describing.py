"""A mend in words: the lines for the student, and the change itself for staff."""

import difflib
import re
from collections.abc import Iterator, Sequence
from keyword import iskeyword

from tdkit.mending import code as wording
from tdkit.mending.code import BYPASS, CONDITION, INDENTATION, INSERT, MOVE, REWRITE, Code, bypassed, mentions
from tdkit.mending.donors import outline_of
from tdkit.mending.outline import tokens
from tdkit.results import Excerpt, Fault, Mend

_TOLD = {"replace": "`{gone}` becomes `{come}`", "delete": "`{gone}` goes", "insert": "`{come}` is added"}


def joined(excerpts: Sequence[Excerpt]) -> Code:
    return Code.of("\n".join(excerpt.text for excerpt in excerpts))


def places(excerpts: Sequence[Excerpt]) -> list[tuple[int, int]]:
    """The cell and line of each line of the joined code."""
    return [(each.cell, each.line + at) for each in excerpts for at in range(each.text.count("\n") + 1)]


def difference(old: str, new: str) -> str:
    diff = difflib.unified_diff(old.split("\n"), new.split("\n"), n=0, lineterm="")
    return "\n".join(line for line in list(diff)[2:] if not line.startswith("@@"))


def describe(excerpts: Sequence[Excerpt], question: str, mended: Code) -> Mend:
    original = joined(excerpts)
    numbers = places(excerpts)
    is_a_move = any(advice == MOVE and not origin % 1 for origin, advice in mended.advice.items())
    unused = bypassed(original, mended)
    faults: dict[int, Fault] = {}
    for origin, advice in sorted(mended.advice.items(), key=lambda pair: pair[0] % 1):
        at = max(int(origin), 0)
        while origin % 1 and at and not original.lines[at].text.strip():
            at -= 1
        if advice in (REWRITE, CONDITION) and not origin % 1 and "\n" not in mended.line_from(origin):
            advice = _nearer_advice(original.lines[at].text, mended.line_from(origin)) or advice
        if any(mentions(helper, original.lines[at].text) for helper in unused):
            advice = BYPASS
        if not (origin % 1 and advice == MOVE and is_a_move):
            faults.setdefault(
                at,
                Fault(*numbers[at], original.lines[at].text.strip()[:200], INSERT if origin % 1 else advice),
            )
    return Mend(
        tuple(fault for _, fault in sorted(faults.items())),
        difference(original.text, mended.text),
        _gist(original, mended, question),
    )


def _nearer_advice(old: str, new: str) -> str:
    """For a line that was replaced whole, though little of it may have changed."""
    before, after = ([word for word in _words(text) if word not in "()"] for text in (old, new))
    edits = [edit for edit in _edits(before, after) if edit[0] != "equal"]
    kinds = {tag for tag, *_ in edits}
    changed = " ".join(word for _, gone, come in edits for word in gone + come)
    if re.fullmatch(r"[-+] 1|[\d. ]+", changed):
        return wording.NUMBER
    if after and kinds in ({"insert"}, {"delete"}):
        return wording.TOO_LITTLE if kinds == {"insert"} else wording.TOO_MUCH
    match edits:
        case [] if old.strip() != new.strip():
            return wording.BRACKETS
        case [("replace", [gone], [come])] if all(
            w.isidentifier() and not iskeyword(w) for w in (gone, come)
        ):
            return wording.NAME
        case [("replace", [gone], [come])] if not (gone + come).strip("+-*/<>=!%"):
            return wording.OPERATOR
    return ""


def _words(line: str) -> Sequence[str]:
    return tokens(line.partition("#")[0])


def _edits(old: list[str], new: list[str]) -> Iterator[tuple[str, list[str], list[str]]]:
    for tag, start, stop, first, last in difflib.SequenceMatcher(
        None, old, new, autojunk=False
    ).get_opcodes():
        yield tag, old[start:stop], new[first:last]


def _gist(original: Code, mended: Code, question: str) -> str:
    """What is taken out and put in, whatever the variables are called."""
    if any("\n" in line.text for line in mended.lines):
        return "the function is written afresh"
    outline = outline_of(original.text, question)
    masks = dict.fromkeys(outline.locals if outline else (), "_")
    parts = []
    for origin, advice in sorted(mended.advice.items()):
        old, new = (
            [masks.get(word, word) for word in _words(code.line_from(origin))] for code in (original, mended)
        )
        if advice in (INDENTATION, MOVE):
            parts += [f"a line that starts `{old[0]}` {advice}"] if old else []
            continue
        for tag, *sides in _edits(old, new):
            gone, come = map(" ".join, sides)
            if tag != "equal" and (gone + come).strip("() "):
                parts.append(_TOLD[tag].format(gone=gone, come=come))
    return "; ".join(parts) or "brackets change"
