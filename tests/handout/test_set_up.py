"""The first cell, where a package is missing or too old, or a file is in the way."""

import sys
import venv
import zipfile
from pathlib import Path

import numpy
import pytest

from tdkit.course.loading import load_materials
from tdkit.handout import build_handout
from tests.gradebook.desk import NAME, small_kit
from tests.handout.kernel import run, text


@pytest.fixture
def python(tmp_path):
    """An environment of its own to install into, which sees the packages that are already here."""
    venv.create(tmp_path / "env", symlinks=True)
    packages = tmp_path / "env/lib" / f"python{sys.version_info[0]}.{sys.version_info[1]}/site-packages"
    (packages / "shared.pth").write_text(str(Path(numpy.__file__).parent.parent))
    return tmp_path / "env/bin/python"


def write_wheel(path, version):
    with zipfile.ZipFile(path, "w") as wheel:
        about = f"madeup-{version}.dist-info"
        wheel.writestr("madeup.py", f"VALUE = 7\n__version__ = '{version}'")
        wheel.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: madeup\nVersion: {version}\n")
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{about}/RECORD", "")


def test_it_asks_for_the_major_versions_that_grade(released):
    set_up = build_handout(load_materials(released.course.assignment("hw1")), hints=False)["cells"][0]
    assert '"otter-grader>=7,<8"' in set_up["source"] and '"numpy>=2,<3"' in set_up["source"]


def test_another_file_under_a_data_files_name_is_set_aside(tmp_path):
    kit, desk = small_kit(tmp_path / "course"), tmp_path / "desk"
    kit.edit(f"assignments/{NAME}/{NAME}.ipynb", "Do not round.", "See `values.csv`.")
    (kit.root / "assignments" / NAME / "values.csv").write_text("this week's")
    desk.mkdir()
    (desk / "values.csv").write_text("last week's")
    handout = build_handout(load_materials(kit.course.assignment(NAME)), hints=False)
    set_up = handout["cells"][0]

    outputs = run({**handout, "cells": [set_up]}, desk, after={"again": set_up["source"]})

    [aside] = desk.glob("values.csv.*")
    assert ((desk / "values.csv").read_text(), aside.read_text()) == ("this week's", "last week's")
    assert aside.name in text(outputs["tdkit-setup"]) and not text(outputs["again"])


def test_it_installs_what_is_missing_or_old_and_says_so_briefly_when_it_cannot(kit, python, tmp_path):
    with (kit.root / "assignments/drawing.py").open("a") as helper:
        helper.write("\n\ndef later():\n    import madeup\n")
    handout = build_handout(load_materials(kit.course.assignment("hw1")), hints=False)
    wheels, desk = tmp_path / "wheels", tmp_path / "desk"
    wheels.mkdir()
    desk.mkdir()
    write_wheel(tmp_path / "wheel", 1)
    write_wheel(tmp_path / "newer", 2)

    outputs = run(
        {**handout, "cells": handout["cells"][:1]},
        desk,
        after={
            "publish": "import os; os.rename('../wheel', '../wheels/madeup-1-py3-none-any.whl')",
            "again": handout["cells"][0]["source"],
            "use": "import madeup; madeup.VALUE",
            "publish-newer": "os.rename('../newer', '../wheels/madeup-2-py3-none-any.whl')",
            "next-term": handout["cells"][0]["source"].replace(': "madeup"', ': "madeup>=2,<3"'),
        },
        allow_errors=True,
        python=python,
        env={"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels)},
    )

    shown = "\n".join(outputs["tdkit-setup"][-1]["traceback"])
    assert shown.endswith("Install madeup yourself, then run this cell again.") and len(shown) < 700
    assert text(outputs["again"]) == "Installing madeup ...\n"
    assert text(outputs["use"]) == "7"
    assert text(outputs["next-term"]) == "Installing madeup>=2,<3 ...\n"
    assert "Restart the kernel" in outputs["next-term"][-1]["traceback"][0]
