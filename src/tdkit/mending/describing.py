"""A mend in words: the lines for the student, and the change itself for staff."""

import difflib
from collections.abc import Sequence

from tdkit.mending.code import INDENTATION, INSERT, MOVE, Code
from tdkit.mending.donors import outline_of
from tdkit.mending.outline import tokens
from tdkit.results import Excerpt, Fault, Mend


def joined(excerpts: Sequence[Excerpt]) -> Code:
    return Code.of("\n".join(excerpt.text for excerpt in excerpts))


def describe(excerpts: Sequence[Excerpt], question: str, mended: Code) -> Mend:
    original = joined(excerpts)
    numbers = [(each.cell, each.line + at) for each in excerpts for at in range(each.text.count("\n") + 1)]
    faults: dict[int, Fault] = {}
    for origin, advice in sorted(mended.advice.items(), key=lambda pair: pair[0] % 1):
        at = max(int(origin), 0)
        while origin % 1 and at and not original.lines[at].text.strip():
            at -= 1
        if not (origin % 1 and advice == MOVE):
            faults.setdefault(
                at,
                Fault(*numbers[at], original.lines[at].text.strip()[:200], INSERT if origin % 1 else advice),
            )
    diff = difflib.unified_diff(original.text.split("\n"), mended.text.split("\n"), n=0, lineterm="")
    changed = [line for line in list(diff)[2:] if not line.startswith("@@")]
    return Mend(
        tuple(fault for _, fault in sorted(faults.items())),
        "\n".join(changed),
        _gist(original, mended, question),
    )


def _gist(original: Code, mended: Code, question: str) -> str:
    """What is taken out and put in, whatever the variables are called."""
    outline = outline_of(original.text, question)
    masks = dict.fromkeys(outline.locals if outline else (), "_")
    parts = []
    for origin, advice in sorted(mended.advice.items()):
        old, new = (
            [
                masks.get(word, word)
                for line in code.lines
                if line.origin == origin
                for word in tokens(line.text.partition("#")[0])
            ]
            for code in (original, mended)
        )
        if any("\n" in line.text for line in mended.lines):
            return "the function is written afresh"
        if advice in (INDENTATION, MOVE):
            parts += [f"a line that starts `{old[0]}` {advice}"] if old else []
            continue
        for tag, start, stop, first, last in difflib.SequenceMatcher(
            None, old, new, autojunk=False
        ).get_opcodes():
            gone, come = " ".join(old[start:stop]), " ".join(new[first:last])
            if not (gone + come).strip("() "):
                continue
            wordings = {
                "replace": f"`{gone}` becomes `{come}`",
                "delete": f"`{gone}` goes",
                "insert": f"`{come}` is added",
            }
            parts += [wordings[tag]] if tag in wordings else []
    return "; ".join(parts) or "brackets change"
