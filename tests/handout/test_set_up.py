"""The first cell, where a package is missing."""

import sys
import venv
import zipfile
from pathlib import Path

import numpy
import pytest

from tdkit.course.materials import load_materials
from tdkit.handout import build_handout
from tests.handout.kernel import run, text


@pytest.fixture
def python(tmp_path):
    """An environment of its own to install into, which sees the packages that are already here."""
    venv.create(tmp_path / "env", symlinks=True)
    packages = tmp_path / "env/lib" / f"python{sys.version_info[0]}.{sys.version_info[1]}/site-packages"
    (packages / "shared.pth").write_text(str(Path(numpy.__file__).parent.parent))
    return tmp_path / "env/bin/python"


def test_it_installs_what_is_missing_and_says_so_briefly_when_it_cannot(kit, python, tmp_path):
    with (kit.root / "assignments/drawing.py").open("a") as helper:
        helper.write("\n\ndef later():\n    import madeup\n")
    handout = build_handout(load_materials(kit.course.assignment("hw1")), hints=False)
    wheels, desk = tmp_path / "wheels", tmp_path / "desk"
    wheels.mkdir()
    desk.mkdir()
    with zipfile.ZipFile(tmp_path / "wheel", "w") as wheel:
        wheel.writestr("madeup.py", "VALUE = 7")
        wheel.writestr("madeup-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: madeup\nVersion: 1\n")
        wheel.writestr("madeup-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr("madeup-1.dist-info/RECORD", "")

    outputs = run(
        {**handout, "cells": handout["cells"][:1]},
        desk,
        after={
            "publish": "import os; os.rename('../wheel', '../wheels/madeup-1-py3-none-any.whl')",
            "again": handout["cells"][0]["source"],
            "use": "import madeup; madeup.VALUE",
        },
        allow_errors=True,
        python=python,
        env={"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels)},
    )

    shown = "\n".join(outputs["tdkit-setup"][-1]["traceback"])
    assert shown.endswith("Install madeup yourself, then run this cell again.") and len(shown) < 700
    assert text(outputs["again"]) == "Installing madeup ...\n"
    assert text(outputs["use"]) == "7"
