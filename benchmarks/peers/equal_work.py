"""Turns a notebook into what a peer must run to do tdkit's work, and no more."""

import json
import shutil
from pathlib import Path

from tdkit.course.materials import Materials
from tdkit.handout.building import Notebook
from tdkit.notebook.document import read_notebook
from tdkit.notebook.provided import Provided
from tdkit.notebook.readings import Readings


def peer_environment(materials: Materials, folder: Path) -> dict[str, str]:
    """Lets a peer's kernel import the hidden tests, and spares it the time that importing pytest takes."""
    here, assignment = Path(__file__).parent, materials.assignment
    shutil.copy(here / "in_kernel.py", folder / "hidden_tests.py")
    places = [folder, assignment.course.root, assignment.notebook.parent, assignment.notebook.parent.parent]
    return {"PYTHONPATH": ":".join(map(str, places)), "PEER_ASSIGNMENT": assignment.name}


def check_source(question: str) -> str:
    return f"import hidden_tests\nhidden_tests.check({question!r}, {question})"


def only_what_tdkit_runs(materials: Materials, data: bytes, *, checks: bool) -> Notebook:
    """Set-up, pictures and export are emptied; saved outputs stay. Check cells may run the hidden tests."""
    program = Readings(read_notebook("", data), Provided(materials)).first
    notebook: Notebook = json.loads(data)
    for number, cell in enumerate(notebook["cells"], 1):
        if cell["cell_type"] != "code":
            continue
        if cell["id"].startswith("tdkit-check-"):
            cell["source"] = check_source(cell["id"].removeprefix("tdkit-check-")) if checks else ""
        else:
            statements = (each.statement.text for each in program.statements if each.cell == number)
            cell["source"] = "\n".join(dict.fromkeys(statements))
    return notebook
