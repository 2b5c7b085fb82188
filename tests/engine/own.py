"""A course with one assignment, `own`, written out from text."""

import json

from tests.engine.drafts import Draft, cell, write_class
from tests.support import Kit


def own_course(root, cells, reference, hidden, points, files=()):
    """A cell is its source, or that with its kind and tags."""
    made = []
    for number, each in enumerate(cells):
        source, kind, *tags = (each, "code") if isinstance(each, str) else each
        made.append(cell(source, kind) | {"id": f"c{number}", "metadata": {"tags": tags}})
    written = {
        "assignments/own/own.ipynb": json.dumps({"cells": made}),
        "solutions/__init__.py": "",
        "solutions/own.py": reference,
        "autograder/__init__.py": "",
        "autograder/own/__init__.py": "",
        "autograder/own/test_hidden.py": hidden,
        "pytest.ini": "[pytest]\naddopts = -p tdkit.authoring.plugin\n",
        "course.toml": "seed = 1\n[assignments.own.points]\n" + "".join(f"{name} = 2\n" for name in points),
        **dict(files),
    }
    for name, content in written.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Kit(root)


def stub(name):
    return f"def {name}(*args):\n    raise NotImplementedError"


def write_cells(folder, students):
    """Each student's notebook holds only their cells."""
    return write_class(folder, {id: Draft({"cells": []}).at_end(*cells) for id, cells in students.items()})
