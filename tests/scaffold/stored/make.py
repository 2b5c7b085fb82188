"""Makes term-0.1.0.zip, with a checkout of commit 8e0f169: PYTHONPATH=CHECKOUT/src python make.py

The zip holds a course in mid-term, and under `printed/` what that tdkit said of it.
"""

import csv
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from nbgrader.api import Gradebook

HERE = Path(__file__).resolve().parent
SETTINGS = 'title = "Means"\nseed = 11\n\n[late]\npercent_per_day = 10\n\n[assignments]\n'
IMPORTS = """Probe, run_all
from tdkit.diagnosis.common import KEEPS_STATE, mistakes_behind
from tdkit.diagnosis.search import Lineup, Suspect, singles
"""
RIGHT = "mean + (x - mean) / n"
RETURNS = {
    "ann": RIGHT,
    "bob": "mean + (x - mean) / (n + 1)",
    "cat": "mean + (x - mean) / (n + 2)",
    "dan": f"calls.append(x) or {RIGHT} + len(calls)",
    "eve": "mean + (x - mean) / count",
    "fay": RIGHT,
}


def tdkit(root, *args):
    return subprocess.check_output([sys.executable, "-P", "-m", "tdkit", *args], cwd=root, text=True)


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new, 1))


def write_course(root):
    tdkit(root.parent, "init", root.name)
    for folder in ("assignments", "autograder", "solutions"):
        for path in (root / folder).iterdir():
            if path.name != "__init__.py":
                shutil.rmtree(path) if path.is_dir() else path.unlink()
    (root / "course.toml").write_text(SETTINGS)
    tdkit(root, "new", "means")
    edit(root / "course.toml", 'title = "A running mean"\n', 'title = "A running mean"\ndue = 2027-02-01\n')
    mistakes = root / "autograder/means/mistakes.py"
    edit(mistakes, "Probe\n", IMPORTS)
    edit(mistakes, ": Catalogue(", ": Deducing(")
    edit(mistakes, "\n\nCATALOGUES", (HERE / "mistakes.py.txt").read_text() + "CATALOGUES")


def hand_in(root):
    """As nbgrader's `collect` leaves it. Ann and Fay are late."""
    tdkit(root, "solution", "means", "-o", "../solution.ipynb")
    for student, returned in RETURNS.items():
        notebook = json.loads((root.parent / "solution.ipynb").read_bytes())
        for cell in notebook["cells"]:
            if "".join(cell["source"]).startswith("def update_mean"):
                cell["source"] = f"calls = []\n\ndef update_mean(mean, x, n):\n    return {returned}"
        folder = root / "term/submitted" / student / "means"
        folder.mkdir(parents=True)
        (folder / "means.ipynb").write_text(json.dumps(notebook))
        day = 3 if student in ("ann", "fay") else 1
        (folder / "timestamp.txt").write_text(f"2027-02-0{day} 12:00:00 UTC")


def mark_on_a_sheet(root, scores):
    tdkit(root, "mark", "means", "--sheets", "Kim", "--csv")
    sheet = root / "term/marking/means/kim.csv"
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines(keepends=True)))
    for row in rows:
        if row["student"] in scores:
            row.update(score=scores[row["student"]], comment=f"Très bien, {row['student']}.")
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    tdkit(root, "mark", "means", "--merge", sheet)


def mark_as_formgrader(root, student, question, score):
    with Gradebook(f"sqlite:///{root}/term/gradebook.db") as book:
        grade = book.find_grade(question, "means", "means", student)
        grade.manual_score, grade.needs_manual_grade = score, False
        book.find_comment(question, "means", "means", student).manual_comment = "Typed in formgrader."
        book.db.commit()


def main(folder):
    root, printed = folder / "stored/course", folder / "stored/printed"
    printed.mkdir(parents=True)
    write_course(root)
    tdkit(root, "release", "means")
    (folder / "roster.csv").write_text(
        "id,name\n" + "".join(f"{s},{s.title()} Madeup\n" for s in [*RETURNS, "gus"])
    )
    tdkit(root, "roster", folder / "roster.csv")
    hand_in(root)
    (root.parent / "solution.ipynb").unlink()
    tdkit(root, "grade", "means")
    mark_on_a_sheet(root, {"ann": 2, "bob": 1.5, "fay": 1})
    mark_as_formgrader(root, "cat", "why_running", 0.5)
    mark_as_formgrader(root, "dan", "update_mean", 2.5)
    tdkit(root, "override", "means", "bob", "update_mean", "4", "--reason", "Appeal upheld", "--by", "Lee")
    tdkit(
        root, "override", "means", "eve", "why_running", "--excuse", "--reason", "Joined late", "--by", "Lee"
    )
    tdkit(root, "extend", "means", "ann", "+2d", "--reason", "Illness", "--by", "Lee")
    (printed / "grade.json").write_text(tdkit(root, "grade", "means", "--json"))
    tdkit(root, "export", "means", "-o", printed / "marks.csv")
    for cache in list(root.rglob("__pycache__")):
        shutil.rmtree(cache)
    shutil.make_archive(HERE / "term-0.1.0", "zip", root.parent)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
