"""Runs a notebook in a real Jupyter kernel."""

import os
import sys

import nbformat
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient

from tdkit.handout import notebook_bytes
from tdkit.handout.building import new_cell

# As on a student's machine, where there is no tdkit to import.
WITHOUT_TDKIT = "import sys; sys.modules['tdkit'] = None"
# Colab's shell is a google.colab._shell.Shell, which is how otter knows it.
AS_COLAB = """
class Shell(type(get_ipython())):
    __module__ = "google.colab._shell"
get_ipython().__class__ = Shell
"""


def run(notebook, folder, *, before="", after=None, allow_errors=False, python=sys.executable, env=None):
    """Each cell's outputs, by cell id. `after` gives more cells to run at the end."""
    cells = [
        new_cell("before", "code", f"{WITHOUT_TDKIT}\n{before}"),
        *notebook["cells"],
        *(new_cell(name, "code", source) for name, source in (after or {}).items()),
    ]
    node = nbformat.reads(notebook_bytes({**notebook, "cells": cells}).decode(), 4)
    manager = AsyncKernelManager()
    manager.kernel_spec.argv[:] = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    client = NotebookClient(node, km=manager, timeout=400, startup_timeout=200, allow_errors=allow_errors)
    env = {**os.environ, "IPYTHONDIR": str(folder.parent / "ipython"), **(env or {})}
    # Loading an assignment with data files sets this in our own process, and it would hide every picture.
    env.pop("MPLBACKEND", None)
    client.execute(cwd=str(folder), env=env, cleanup_kc=True)
    return {cell.id: cell.get("outputs", []) for cell in node.cells}


def text(outputs, kind="text/plain"):
    return "".join(output.get("text") or output.get("data", {}).get(kind, "") for output in outputs)


def checks(outputs):
    """What each check said, by question."""
    prefix = "tdkit-check-"
    return {name.removeprefix(prefix): text(out) for name, out in outputs.items() if name.startswith(prefix)}
