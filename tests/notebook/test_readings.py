"""What each reading makes of a notebook's cells, with nothing run."""

import pytest

from tdkit.notebook.statements import parse_cell
from tests.engine.drafts import Q_BODY, Q_HEADER, RIGHT_Q, STALE_Q, Draft
from tests.notebook.support import readings

RIGHT, STALE = RIGHT_Q.strip(), STALE_Q.strip()


def answers(program):
    return [each.statement.text for each in program.binders("q_update")]


@pytest.mark.parametrize(
    "source",
    [
        "\n\n%matplotlib inline\nx = 1",
        "%%time\n\n\nx = 1",
        "!pip install \\\n  numpy \\\n  pandas\nx = 1",
        "\n\n\n%time x = 1",
        ">>> y = 0\n>>> \n>>> z = 0\n>>> x = 1",
        "\n    y = 0\n\n    x = 1",
    ],
)
def test_ipythons_syntax_keeps_the_students_lines(source):
    last = parse_cell(source).reached[-1]
    assert (last.binds, last.line, last.text) == ({"x"}, 4, source.split("\n")[3])


def test_a_magic_in_a_string_is_text():
    (statement,) = parse_cell('x = """\n%matplotlib inline\n!ls\n"""').reached
    assert not statement.needs_ipython


@pytest.mark.parametrize("fault, reached", [("My first try", ""), ("print('oops", ""), ("return", "a")])
def test_a_kernel_reaches_less_of_a_faulty_cell_than_can_be_read(fault, reached):
    cell = parse_cell(f"a = 1\n{fault}\nb = 2")
    assert [name for statement in cell.statements for name in statement.binds] == ["a", "b"]
    assert "".join(name for statement in cell.reached for name in statement.binds) == reached
    assert [broken.error_line for broken in cell.broken] == [2]


@pytest.mark.parametrize(
    "source, outputs", [("1\n2", [2]), ("1\n2;", []), ("2;  # quiet", []), ("1\nx = 2", [])]
)
def test_only_a_cells_last_expression_is_its_output(source, outputs):
    assert [statement.line for statement in parse_cell(source).reached if statement.is_output] == outputs


def test_a_tidy_notebook_runs_only_its_answers_and_needs_no_ipython():
    tidy = readings(Draft().at_end("%matplotlib inline", "!pip install torch", "pip install torch"))
    assert {name for each in tidy.first.statements for name in each.statement.binds} == {
        *tidy.first.questions
    }
    assert len(tidy.first.statements) == len(tidy.first.questions) and not tidy.inputs


@pytest.mark.parametrize("source", ["x = _", "x = Out[3]", "%run mine.py", "print(get_ipython())"])
def test_history_and_magics_need_ipython(source):
    assert source in readings(Draft().at_end(source)).inputs.values()


def test_each_second_reading_forgives_more_than_the_last():
    draft = Draft().split("q_update", RIGHT_Q, f"My first try\n{STALE_Q}", f"%%timeit\n{Q_HEADER}    pass")
    read = readings(draft)
    assert answers(read.first) == [RIGHT]
    assert [answers(program)[-1] for program in read.second] == [RIGHT, STALE, f"{Q_HEADER}    pass"]


def test_cells_are_joined_only_in_the_last_reading():
    first, second = Q_BODY.splitlines()
    read = readings(Draft().split("q_update", Q_HEADER + first, second).stripped())
    assert (answers(read.first), answers(read.second[-1])) == ([Q_HEADER + first], [RIGHT])


def test_code_quoted_in_prose_is_run_only_where_the_answer_is_missing():
    quoted = f"Like so:\n```python\n{STALE_Q}```"
    assert answers(
        readings(Draft().answer("q_update", RIGHT_Q).at_end(quoted, kind="markdown")).second[-1]
    ) == [RIGHT]
    assert answers(readings(Draft().blank("q_update").at_end(quoted, kind="markdown")).second[-1]) == [STALE]


def test_an_answer_needs_its_helpers_and_what_alters_them_but_no_trial_call():
    cells = [
        "table = {}",
        "table.update(one=1)",
        "other = 2",
        "def q_update(Q):\n    return table",
        "q_update(3)",
    ]
    needed = readings(Draft().split("q_update", *cells)).first.needed_for(["q_update"])
    assert [each.statement.text for each in needed] == [cells[0], cells[1], cells[3]]
