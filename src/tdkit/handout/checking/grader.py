"""The notebook's `grader`."""

import contextlib
import inspect
import json
import os
import sys
from pathlib import Path
from typing import Any

import otter
from otter.check.utils import IPythonInterpreter

from .questions import FAILURES, FOLDER, manifest
from .verdicts import Overview, Verdict


class Grader(otter.Notebook):  # type: ignore[misc]
    """otter's Notebook, with short results and an export that finds its notebook among others."""

    def __init__(self) -> None:
        super().__init__(tests_dir=str(FOLDER / "tests"))

    def check(self, question: str, global_env: dict[str, Any] | None = None) -> Verdict:
        """Runs the public tests of one question."""
        env = {**(sys._getframe(1).f_globals if global_env is None else global_env), FAILURES: []}
        return Verdict(super().check(question, env), env[FAILURES], manifest()["questions"][question])

    def check_all(self) -> Overview:
        """Runs the public tests of every question."""
        env = sys._getframe(1).f_globals
        return Overview([self.check(question, env) for question in manifest()["questions"]])

    def export(self, nb_path: str | None = None, *, pdf: bool = False, **options: Any) -> None:
        """Packs the notebook, as last saved, into a zip to hand in."""
        env = sys._getframe(1).f_globals
        if self.interpreter is IPythonInterpreter.COLAB:
            print("On Colab, choose File > Download > Download .ipynb, and hand in that file.")
        elif (path := nb_path or _find_notebook(env)) is None:
            print("The notebook's file is not in this folder. Save it, and hand in the .ipynb file itself.")
        elif (saved := _saved_code(path)) is None:
            print(f"{path} cannot be read. Save the notebook, then run this cell again.")
        else:
            super().export(path, pdf=pdf, **{"ignore_log": True, **options})
            print(f"The zip holds {path} as it was last saved.")
            if unsaved := ", ".join(
                name for name in manifest()["questions"] if _unsaved(env.get(name), saved)
            ):
                print(f"That file lacks the {unsaved} that you last ran. Save, then run this cell again.")

    def _resolve_nb_path(self, nb_path: str | None, fail_silently: bool = False) -> str | None:
        # otter would take any lone notebook in the folder for this one, and stop if it is not valid.
        return nb_path


def _find_notebook(env: dict[str, Any]) -> str | None:
    """The copy of this handout that the editor says is open, else the one saved last."""
    opened = Path(env.get("__vsc_ipynb_file__") or env.get("__session__") or "").name
    copies = [
        path
        for path in Path().glob("*.ipynb")
        if path.is_file() and manifest()["stamp"].encode() in path.read_bytes()
    ]
    best = max(copies, key=lambda path: (path.name == opened, os.path.getmtime(path)), default=None)
    return None if best is None else str(best)


def _saved_code(path: str) -> str | None:
    try:
        cells = json.loads(Path(path).read_bytes())["cells"]
    except (OSError, ValueError, LookupError):
        return None
    return "".join("".join(cell["source"]) for cell in cells)


def _unsaved(answer: Any, saved: str) -> bool:
    with contextlib.suppress(OSError, TypeError):
        return "".join(inspect.getsource(answer).split()) not in "".join(saved.split())
    return False
