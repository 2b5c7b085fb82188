"""The notebook's file, which is what gets handed in."""

import json
import re
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .questions import manifest

_SECONDS_TO_SAVE = 3


@dataclass(frozen=True)
class SavedNotebook:
    path: Path
    cells: list[dict[str, Any]]
    is_current: bool
    """The editor saved it just now, because we asked."""

    @property
    def code(self) -> list[str]:
        return ["".join(cell["source"]) for cell in self.cells if cell["cell_type"] == "code"]

    def lacks_essay(self, question: str) -> bool:
        """There is no text in its cell, nor in a new one just below. An editor may drop ids or metadata."""
        essay = manifest()["essays"][question]
        for cell, below in zip(self.cells, [*self.cells[1:], self.cells[-1]], strict=True):
            text = "".join(cell["source"])
            grade_id = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id")
            if question == grade_id or essay["id"] == cell.get("id") or essay["stub"] in text:
                is_ours = below is cell or essay["next"] in "".join(below["source"])
                text += "" if is_ours else "".join(below["source"])
                return not re.search(r"\w", text.replace(essay["stub"].strip("*"), ""))
        # With its cell gone, only a handout that kept its other ids shows that the answer went with it.
        return any(cell.get("id") == "tdkit-export" for cell in self.cells)


def find_notebook(env: dict[str, Any]) -> Path | None:
    """The copy of this handout that the editor says is open, else the one saved last."""
    opened = Path(env.get("__vsc_ipynb_file__") or env.get("__session__") or "").name
    copies = [
        path
        for path in Path().glob("*.ipynb")
        if path.is_file() and manifest()["stamp"].encode() in path.read_bytes()
    ]
    return max(copies, key=lambda path: (path.name == opened, path.stat().st_mtime), default=None)


def save_and_read(path: Path, *, in_jupyter: bool) -> SavedNotebook | None:
    try:
        is_current = in_jupyter and _saved_on_request(path)
        return SavedNotebook(path, json.loads(path.read_bytes())["cells"], is_current)
    except (OSError, ValueError, LookupError):
        return None


def _saved_on_request(path: Path) -> bool:
    """A kernel never sees a text cell, so only the editor can bring the file up to date."""
    import ipylab

    before = path.stat().st_mtime_ns
    ipylab.JupyterFrontEnd().commands.execute("docmanager:save")
    deadline = time.monotonic() + _SECONDS_TO_SAVE
    while time.monotonic() < deadline:
        time.sleep(0.1)
        if path.stat().st_mtime_ns != before and path.read_bytes().rstrip().endswith(b"}"):
            return True
    return False
