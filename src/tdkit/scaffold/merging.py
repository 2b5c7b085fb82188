"""A three-way merge of one file. None stands for a file that is not there."""

from difflib import SequenceMatcher


class Conflict(Exception):
    """Both sides changed the same lines, or lines next to each other."""


def same(one: bytes | None, other: bytes | None) -> bool:
    return one == other if one is None or other is None else _lines(one) == _lines(other)


def merge(original: bytes | None, edited: bytes | None, new: bytes | None) -> bytes | None:
    if same(new, original) or same(new, edited):
        return edited
    if same(edited, original):
        return new
    if edited is None:
        return None
    if original is None or new is None or b"\0" in original:
        raise Conflict
    lines = _lines(original)
    merged: list[bytes] = []
    done = 0
    for number, (start, end, put) in enumerate(sorted(_edits(lines, edited) | _edits(lines, new))):
        if number and start <= done:
            raise Conflict
        merged += [*lines[done:start], *put]
        done = end
    return b"\n".join(merged + lines[done:])


def _edits(lines: list[bytes], data: bytes) -> set[tuple[int, int, tuple[bytes, ...]]]:
    """Each run of `lines` that `data` changes, and what it puts there."""
    changed = _lines(data)
    steps = SequenceMatcher(None, lines, changed, autojunk=False).get_opcodes()
    return {(start, end, tuple(changed[i:j])) for kind, start, end, i, j in steps if kind != "equal"}


def _lines(data: bytes) -> list[bytes]:
    return data.replace(b"\r\n", b"\n").split(b"\n")
