"""Notebooks put together at random from what students leave lying about, with a real kernel as the judge."""

import os
import random
import sys

import pytest
from jupyter_client import KernelManager

from tests.engine.drafts import RIGHT_Q, STALE_Q, Draft, cell, lost, said, write_class

SEEDS = range(50)
WITH_HELPERS = RIGHT_Q.replace("max(", "best(").replace("+= alpha", "+= scale * alpha")
RIGHT = (RIGHT_Q, WITH_HELPERS, "stale_by_hand = 2.96", "stale_by_hand = 2.96 * scale")
HELPERS = (
    "best = max",
    "def best(row):\n    return max(row)",
    "scale = 1",
    "scale = await asyncio.sleep(0, 1)",
)
OTHERS = (
    *(STALE_Q, "stale_by_hand = 1", "best = min", "scale = 2", "max = min", "del scale", "    scale = 3"),
    *("2.96", "1", "2;", "stale_by_hand = _", "scale = _", "%time scale = 1", "%xdel best", "%reset -f"),
    *("q_update({0: {0: 0}}, 0, 0, 0, 0, False, 1, 1)", "!true", "%matplotlib inline", "%precision 3"),
)
FAILURES = ("1 / 0", "missing", "import nonesuch", "My first try", "%nonesuch", "return", "raise SystemExit")
MAGICS = ("%%time", "%%capture", "%%capture out", "%%timeit -n1 -r1", "%%script true", "%%nonesuch", "%%html")
CASES = [(r, terminal) for r in (-1, 5) for terminal in (False, True)]
JUDGE = f"""
def _gives(r, terminal):
    Q = {{"s": {{"a": 2}}, "t": {{"x": 1, "y": 4}}}}
    q_update(Q, "s", "a", r, "t", terminal, 0.5, 0.5)
    return Q["s"]["a"]
assert [_gives(*case) for case in {CASES}] == {[1 + (r + 2 * (not end)) / 2 for r, end in CASES]}
"""


def composed(seed):
    rng = random.Random(seed)
    cells = [cell("import asyncio")]
    for part in [*rng.sample(HELPERS, 3), *rng.sample(RIGHT, 3)]:
        is_wrapped = rng.random() < 0.2 and "await" not in part
        cells.append(cell(f"{rng.choice(MAGICS[:3])}\n{part}" if is_wrapped else part))
    for _ in range(rng.randint(3, 8)):
        lines = rng.choices(OTHERS + OTHERS[:2] * 8 + RIGHT, k=rng.randint(1, 2))
        if rng.random() < 0.5:
            lines.insert(rng.randint(0, 1), rng.choice(FAILURES))
        if rng.random() < 0.3:
            lines.insert(0, rng.choice(MAGICS))
        made = cell("\n".join(lines), rng.choice(["code", "code", "code", "raw", "markdown"]))
        if rng.random() < 0.5:
            made["metadata"] = Draft()[rng.choice(["q_update", "stale_by_hand"])]["metadata"]
        cells.insert(rng.randint(1, len(cells)), made)
    return cells


@pytest.fixture
def succeeds(tmp_path):
    """Runs a cell in a real kernel."""
    manager = KernelManager()
    manager.kernel_spec.argv[:] = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    manager.start_kernel(cwd=str(tmp_path), env=os.environ | {"IPYTHONDIR": str(tmp_path)})
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(200)

    def run(source):
        reply = client.execute_interactive(
            source, stop_on_error=False, timeout=200, output_hook=lambda _: None
        )
        return reply["content"]["status"] == "ok"

    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_what_is_right_in_a_kernel_has_full_marks_and_a_wrong_number_has_none(kit, tmp_path, succeeds):
    drafts, right, wrong = {}, {}, set()
    for seed in SEEDS:
        name, cells = f"student-{seed}", composed(seed)
        drafts[name] = Draft().without("q_update").without("stale_by_hand")
        drafts[name].cells += cells
        succeeds("get_ipython().reset()")
        succeeds("object()  # In place of the handout's last output.")
        for each in cells:
            if each["cell_type"] == "code":
                succeeds(each["source"])
        judges = {"q_update": JUDGE, "stale_by_hand": "assert stale_by_hand == 2.96"}
        right[name] = {question for question, judge in judges.items() if succeeds(judge)}
        if "stale_by_hand" not in right[name] and succeeds("stale_by_hand"):
            wrong.add(name)

    students = kit.grade("hw1", write_class(tmp_path / "class", drafts))

    for name, student in students.items():
        assert not lost(student) & right[name], (name, said(student))
        assert name not in wrong or not student["questions"]["stale_by_hand"]["score"], name
    assert sum(map(len, right.values())) > len(SEEDS) and len(wrong) > 3
