"""Makes eventful-0.1.0.zip, with a checkout of commit 8e0f169:

    PYTHONPATH=CHECKOUT/src python -m tests.gradebook.stored.make

It holds a Brightspace term with groups and every kind of decision, the download, and the marks as exported.
"""

import json
import shutil
import tempfile
import zipfile
from pathlib import Path

from tests.scaffold.stored.make import RIGHT, edit, mark_as_formgrader, mark_on_a_sheet, tdkit, write_course

ROSTER = "id,name,group\n" + "".join(
    f"{id},{id.title()} Madeup,{'Otters' * (id in ('ann', 'bob'))}\n"
    for id in ("ann", "bob", "cat", "dan", "eve", "fay", "gus", "hal")
)


def notebook(root, returned=RIGHT, more=""):
    found = json.loads((root.parent / "solution.ipynb").read_bytes())
    for cell in found["cells"]:
        if "".join(cell["source"]).startswith("def update_mean"):
            cell["source"] = f"def update_mean(mean, x, n):\n    return {returned}"
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == "why_running":
            cell["source"] = "".join(cell["source"]) + more
    return json.dumps(found)


def grade(root, name, files):
    with zipfile.ZipFile(root.parent / name, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    tdkit(root, "grade", "means", root.parent / name)


def make(root):
    write_course(root)
    edit(root / "course.toml", "seed", 'timezone = "America/New_York"\nseed')
    tdkit(root, "solution", "means", "-o", "../solution.ipynb")
    (root.parent / "roster.csv").write_text(ROSTER)
    tdkit(root, "roster", "../roster.csv")
    right, wrong = notebook(root), notebook(root, "mean")
    files = {
        "1-9 - Otters - Feb 1, 2027 1130 PM/a.ipynb": right,
        "2-9 - Cat Madeup - Feb 2, 2027 100 AM/a.ipynb": right,
        "3-9 - Dan Madeup - Feb 3, 2027 900 AM/a.ipynb": right,
        "4-9 - Eve Madeup - Feb 1, 2027 900 AM/a.ipynb": wrong,
        "4-9 - Eve Madeup - Feb 1, 2027 900 AM/b.ipynb": right,
        "5-9 - Fay Madeup - Feb 3, 2027 900 AM/a.ipynb": wrong,
        "6-9 - Gustav M - Feb 1, 2027 900 AM/a.ipynb": notebook(root, more=" Mine."),
        "7-9 - Not Ours - Feb 1, 2027 900 AM/a.ipynb": wrong,
        "8-9 - Nobody Knows - Feb 1, 2027 900 AM/a.ipynb": wrong,
    }
    grade(root, "first.zip", files)
    mark_on_a_sheet(root, {"ann": 2, "bob": 1, "cat": 1.5, "dan": 0.5})
    files["2-9 - Cat Madeup - Feb 2, 2027 200 AM/a.ipynb"] = notebook(root, more=" And more.")
    files["3-9 - Dan Madeup - Feb 5, 2027 900 AM/a.ipynb"] = wrong
    grade(root, "second.zip", files)
    (root.parent / "emailed.ipynb").write_text(right)
    tdkit(root, "grade", "means", "../emailed.ipynb", "--student", "fay")
    for command in (
        ["resolve", "dan", "--attempt", "1"],
        ["resolve", "eve", "--file", "b.ipynb"],
        ["resolve", "6-9 - Gustav M - Feb 1, 2027 900 AM", "--owner", "gus"],
        ["resolve", "7-9 - Not Ours - Feb 1, 2027 900 AM", "--ignore"],
        ["extend", "dan", "+1d"],
        ["override", "eve", "update_mean", "5"],
        ["override", "hal", "--zero"],
    ):
        tdkit(root, command[0], "means", *command[1:], "--by", "Lee", "--reason", "As agreed")
    mark_as_formgrader(root, "gus", "why_running", 0.25)
    tdkit(root, "export", "means", "-o", "../marks.csv")
    for name in ("solution.ipynb", "emailed.ipynb", "first.zip"):
        (root.parent / name).unlink()
    for folder in [*root.rglob("__pycache__"), root / "term/autograded"]:
        shutil.rmtree(folder)
    shutil.make_archive(Path(__file__).with_name("eventful-0.1.0"), "zip", root.parent)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(scratch, "course"))
