"""Runs the real command line in a scratch course."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tdkit.course import load_course

ROOT = Path(__file__).resolve().parent.parent


@dataclass
class Kit:
    root: Path

    @classmethod
    def copy_to(cls, root):
        for folder in ("assignments", "autograder", "solutions"):
            shutil.copytree(ROOT / folder, root / folder, ignore=shutil.ignore_patterns("__pycache__"))
        for name in ("course.toml", "pytest.ini"):
            shutil.copy(ROOT / name, root / name)
        return cls(root)

    @property
    def course(self):
        return load_course(self.root)

    def edit(self, name, old, new):
        path = self.root / name
        text = path.read_text()
        assert old in text
        path.write_text(text.replace(old, new, 1))

    def run(self, *args, ok=True, prefix=(), **options):
        command = [*prefix, sys.executable, "-P", "-m", "tdkit", *map(str, args)]
        done = subprocess.run(command, cwd=self.root, capture_output=True, text=True, timeout=600, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert (done.returncode == 0) == ok, done.stdout + done.stderr
        return done

    def grade(self, assignment, *args, **options):
        """Each student's JSON, by id."""
        report = json.loads(self.run("grade", assignment, *args, "--json", **options).stdout)
        return {student["id"]: student for student in report["students"]}
