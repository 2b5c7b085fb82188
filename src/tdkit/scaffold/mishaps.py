"""What editors and students do to a notebook on its way in, for the made-up class."""

import codecs
import io
import zipfile
from collections.abc import Callable
from dataclasses import dataclass

from tdkit.handout import notebook_bytes
from tdkit.handout.building import Notebook, new_cell

Saved = tuple[str, bytes]
"""A file's name inside the student's folder (empty for a loose notebook), and its bytes."""


@dataclass(frozen=True)
class Mishap:
    befall: Callable[[Notebook], Saved]
    needs_attention: bool = False


def _saved_on_windows(notebook: Notebook) -> Saved:
    return "", codecs.BOM_UTF8 + notebook_bytes(notebook).replace(b"\n", b"\r\n")


def _metadata_stripped(notebook: Notebook) -> Saved:
    cells = [{**cell, "metadata": {}} for cell in notebook["cells"]]
    return "", notebook_bytes({**notebook, "cells": cells, "metadata": {}})


def _answer_pasted_twice(notebook: Notebook) -> Saved:
    answer = next(cell for cell in notebook["cells"] if cell["metadata"].get("nbgrader", {}).get("solution"))
    return "", notebook_bytes({**notebook, "cells": [*notebook["cells"], answer]})


def _colab_leftovers(notebook: Notebook) -> Saved:
    source = "from google.colab import drive\ndrive.mount('/content/drive')"
    return "", notebook_bytes({**notebook, "cells": [new_cell("drive", "code", source), *notebook["cells"]]})


def _renamed(notebook: Notebook) -> Saved:
    return "my homework (2).ipynb", notebook_bytes(notebook)


def _zipped(notebook: Notebook) -> Saved:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(zipfile.ZipInfo("homework.ipynb"), notebook_bytes(notebook))
    return "homework.zip", packed.getvalue()


def _cut_off(notebook: Notebook) -> Saved:
    data = notebook_bytes(notebook)
    return "", data[: len(data) // 2]


def _printed(notebook: Notebook) -> Saved:
    return "homework.pdf", b"%PDF-1.7\n%%EOF\n"


MISHAPS = (
    Mishap(_saved_on_windows),
    Mishap(_metadata_stripped),
    Mishap(_answer_pasted_twice),
    Mishap(_colab_leftovers),
    Mishap(_renamed),
    Mishap(_zipped),
    Mishap(_cut_off, needs_attention=True),
    Mishap(_printed, needs_attention=True),
)
