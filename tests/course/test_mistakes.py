"""What the shipped questions tell a wrong answer. `tdkit verify` proves that each mistake gets its name."""

import ast
import contextlib
import io
import re
from collections import defaultdict

import numpy as np
import pytest

from tdkit.course import load_course
from tdkit.course.loading import load_materials
from tdkit.course.samples import load_samples
from tdkit.grading.catalogues import Diagnosers
from tdkit.grading.suite import with_suite
from tests.course.test_hw3_grading import LOOP
from tests.engine.drafts import Q_HEADER, STALE_Q
from tests.support import ROOT

COURSE = load_course(ROOT)


def defined(code, name):
    names = {"np": np}
    exec(code, names)
    return names[name]


def diagnose(assignment, name, *codes):
    materials = load_materials(COURSE.assignment(assignment))

    def each(suite):
        diagnoser = Diagnosers(materials, suite).derived(name)
        return [diagnoser.diagnose(defined(code, name))[0] for code in codes]

    return with_suite(materials, each)


def ids(diagnosis):
    return {mistake.id for mistake in diagnosis.mistakes}


def printed(example, code):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        exec(f"import numpy as np\n{code}\n{example.call}", {})
    return out.getvalue()


def test_the_course_imports_only_what_authors_are_promised():
    imported = {
        getattr(node, "module", None) or node.names[0].name
        for folder in ("assignments", "autograder", "solutions")
        for path in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Import | ast.ImportFrom)
    }
    assert {name for name in imported if name.startswith("tdkit")} == {"tdkit.authoring"}


def test_no_two_ids_stand_for_one_mistake():
    named = defaultdict(set)
    for assignment in COURSE.assignments.values():
        for mistake in load_materials(assignment).mistakes.MISTAKES:
            named[mistake.id].add((mistake.title, mistake.label))
    assert all(len(words) == 1 for words in named.values())
    assert len({label for [(_, label)] in named.values()}) == len(named)


def test_hw1_shows_both_workings_and_names_a_shadowed_action():
    shadows = Q_HEADER + (
        "    best = 0\n"
        "    if not terminal:\n"
        "        best = max(Q[s_next].values())\n"
        "        for a in Q[s_next]:\n"
        "            best = max(best, Q[s_next][a])\n"
        "    Q[s][a] += alpha * (r + gamma * best - Q[s][a])\n"
    )
    stale, shadowed = diagnose("hw1", "q_update", STALE_Q, shadows)
    example = stale.examples[0]
    assert stale.mistakes[0].section == "Terminal states"
    assert example.sentence().endswith("a leftover 3 in the exit row, yours gives 4.925; it should be 4.25.")
    assert example.right_working[-1].endswith("4 + 0.25 × 1 = 4.25")
    assert example.your_working[-1].endswith("= 4.925") and "4.925" in printed(example, STALE_Q)
    assert ids(shadowed) == {"loop-variable-shadows"}


def test_a_loop_is_told_each_slip_with_its_inputs_as_tables():
    cut_short = LOOP.replace("r if terminated", "r if terminated or truncated")
    miscounts = cut_short.replace("step_size(counts[s, a])", "step_size(counts[s, a] + 1)")
    one, two = diagnose("hw3", "sarsa", cut_short, miscounts)
    assert ids(one) == {"truncation-as-terminal"}
    assert ids(two) == {"truncation-as-terminal", "counts-from-two"} and len(two.examples) == 2
    example = one.examples[0]
    assert len(example.sentence()) < 250 and "{" not in example.sentence() and example.tables
    assert re.search(r"gives (\S+) for", example.yours)[1] in printed(example, cut_short)


def test_a_loop_that_reads_terminal_rows_is_shown_no_table_that_lacks_them():
    (capped,) = diagnose("hw3", "sarsa", LOOP.replace("10**6", "1000"))
    assert not capped.mistakes and not capped.examples


@pytest.mark.parametrize("assignment", COURSE.assignments.values(), ids=COURSE.assignments)
def test_every_samples_counter_example_runs_as_printed_and_tells_it_from_the_reference(assignment):
    materials = load_materials(assignment)

    def check(suite):
        diagnosers, checked = Diagnosers(materials, suite), 0
        for name, samples in load_samples(assignment).items():
            for sample in [each for each in samples if each.mistakes][:3]:
                (example, *_) = diagnosers.derived(name).diagnose(defined(sample.code, name))[0].examples
                # A class's example ends in an expression, which a notebook would show.
                call = re.sub(r"(?m)^(\w+\.\w+.*)\Z", r"print(\1)", example.call)
                outputs = []
                for function in (defined(sample.code, name), materials.reference(name)):
                    try:
                        exec(call, {name: function, "print": outputs.append})
                    except Exception as error:
                        outputs.append(type(error).__name__)
                        assert outputs[-1] in example.yours + example.right or "stopped" in example.yours
                    outputs.append("|")
                theirs, right, _ = repr(outputs).split("'|'")
                assert theirs.strip("[, ") != right.strip("[, "), (name, sample.about)
                checked += 1
        return checked

    assert with_suite(materials, check) >= 3 * len(materials.code_questions)
