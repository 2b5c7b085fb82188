"""The pictures in a hand-marked answer: attached, pasted into the text, or drawn by a code cell."""

import hashlib
import re
from urllib.parse import unquote

from tdkit.notebook.document import Cell
from tdkit.results import PICTURE

_MAX_PICTURES, _MAX_CHARACTERS = 12, 4 << 20
_INLINE = re.compile(
    r"""!\[[^\]\n]{0,200}\]\(((?:data|attachment):[^)]*)\)"""
    r"""|<img\b[^<>]{0,200}?\bsrc=["']((?:data|attachment):[^"']*)["'][^<>]{0,200}>"""
)


class Pictures:
    """Each is named by its digest, so an answer's text changes when its picture does."""

    def __init__(self) -> None:
        self._found: dict[str, str] = {}

    def pasted_in(self, text: str, ours: str) -> str:
        """The text without their bytes, which would crowd out its words. `ours` is the handout's text."""
        return _INLINE.sub(lambda at: self._add(at[1] or at[2]) if _is_pasted(at, ours) else at[0], text)

    def attached_to(self, cell: Cell, text: str) -> str:
        def named(found: re.Match[str]) -> str:
            name = unquote(found[1] or found[2]).removeprefix("attachment:")
            return self._add(cell.pictures[name]) if name in cell.pictures else found[0]

        return _INLINE.sub(named, text)

    def drawn_by(self, cell: Cell) -> str:
        return "\n\n".join(map(self._add, cell.pictures.values()))

    def shown_in(self, text: str) -> dict[str, str]:
        return {name: address for name, address in self._found.items() if name in text}

    def _add(self, address: str) -> str:
        address = "".join(address.split())
        name = f"attachment:{hashlib.sha256(address.encode(errors='replace')).hexdigest()[:16]}"
        room = _MAX_CHARACTERS - sum(map(len, self._found.values()))
        if PICTURE.fullmatch(address) and len(address) <= room and len(self._found) < _MAX_PICTURES:
            self._found[name] = address
        return f"![{'picture' if name in self._found else 'see the notebook for this one'}]({name})"


def _is_pasted(found: re.Match[str], ours: str) -> bool:
    return (found[1] or found[2]).startswith("data:") and found[0] not in ours
