"""A made-up platform is added as docs/architecture.md says: one module, and one line."""

import os
import re
import shutil
import zipfile

from tdkit.files import PACKAGE
from tests.gradebook.desk import real_notebook, small_kit
from tests.support import ROOT


def test_a_sixth_platform_takes_one_module_and_one_line(tmp_path):
    engine = shutil.copytree(PACKAGE, tmp_path / "engine/tdkit", ignore=shutil.ignore_patterns("__pycache__"))
    [module] = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text())
    (engine / "platforms/slate.py").write_text(module)
    registry = engine / "platforms/__init__.py"
    registry.write_text(registry.read_text().replace("_MODULES = [", '_MODULES = ["slate", '))
    kit = small_kit(tmp_path / "course")
    (kit.root / "people.csv").write_text("Slate No,Name\n71,Amber Badger\n72,Jade Heron\n")
    with zipfile.ZipFile(kit.root / "download.zip", "w") as download:
        download.writestr("slate71--work.ipynb", real_notebook(kit, why_running=""))

    def run(*args):
        return kit.run(*args, env=os.environ | {"PYTHONPATH": str(engine.parent)}).stdout

    assert "Read 2 students from a Slate list" in run("roster", "people.csv")
    assert "1 handed in (1 graded in this run), 1 missing" in run("grade", "hw1", "download.zip")
    run("export", "hw1", "--to", "slate", "-o", "marks.csv")
    assert (kit.root / "marks.csv").read_text().split() == ["71,8"]
    run("feedback", "hw1", "--to", "slate", "-o", "pages.zip")
    assert zipfile.ZipFile(kit.root / "pages.zip").namelist() == ["71/hw1-mean-feedback.html"]
