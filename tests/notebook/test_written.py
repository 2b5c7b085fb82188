"""The student's prose reaches a marker from anywhere, and the handout's never does."""

import re
from dataclasses import replace

import pytest

from tdkit.course.materials import SourceCell
from tdkit.notebook.document import read_notebook
from tdkit.notebook.provided import Provided
from tdkit.notebook.written import OTHER_PROSE, find_written_answers
from tdkit.reports.prose import prose
from tests.engine.drafts import RIGHT_Q, WRITTEN, Draft, handouts
from tests.notebook.support import essay, provided

PROSE = "The first number says the move's worth if the robot is greedy afterwards, the other if it explores."
PLACES = {
    "text": lambda text: (text, "markdown"),
    "raw": lambda text: (text, "raw"),
    "comment": lambda text: (f"x = 1\n# {text}", "code"),
    "string": lambda text: (f'print("{text}")', "code"),
    "bare": lambda text: (text, "code"),
    "question": lambda text: (f"{text} Or not?", "code"),
    "magic": lambda text: (f"%%markdown\n{text}", "code"),
    "docstring": lambda text: (f'def answer():\n    """{text} {text}"""', "code"),
}


def prompt(draft):
    return draft.cells[draft.index(WRITTEN) - 1]


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("own_cell", ["*Write your answer here.*", "See my other cell."])
@pytest.mark.parametrize("anchor", ["td0_by_hand", WRITTEN, "the end"])
def test_prose_is_found_anywhere(place, own_cell, anchor):
    source, kind = PLACES[place](PROSE)
    draft = Draft().answer(WRITTEN, own_cell)
    draft.at_end(source, kind=kind) if anchor == "the end" else draft.after(anchor, source, kind=kind)
    assert PROSE in essay(draft)


def test_even_a_few_words_below_the_question_are_not_a_blank():
    assert essay(Draft().blank(WRITTEN).at_end("Off-policy.", kind="markdown")) == "Off-policy."


@pytest.mark.parametrize("answer", ["greedy", "2.15 > 1.475", r"$\max_{{b}} Q$"])
def test_a_short_answer_below_the_quoted_prompt_is_kept(answer):
    draft = Draft()
    assert essay(draft.answer(WRITTEN, f"{prompt(draft)['source']}\n\n{answer}")) == answer


@pytest.mark.parametrize(
    "draft",
    [
        Draft(handouts()[0]),
        Draft(handouts()[0]).stripped(),
        Draft().blank(WRITTEN).at_end(RIGHT_Q + "    # Towards the target.", "!pip install numpy"),
        Draft().blank(WRITTEN).answer("q_update", RIGHT_Q.replace("):", ")")),
    ],
    ids=["handout", "stripped", "function-below", "syntax-error"],
)
def test_the_handouts_text_and_ordinary_code_are_no_answer(draft):
    assert essay(draft) == ""


def test_a_prompt_that_staff_have_since_corrected_is_not_the_students():
    draft = Draft().answer(WRITTEN, PROSE)
    prompt(draft)["source"] = prompt(draft)["source"].replace(" the ", " teh ", 1)
    assert essay(draft) == PROSE


def test_words_added_to_a_line_of_the_prompt_are_the_students():
    draft = Draft().blank(WRITTEN)
    prompt(draft)["source"] += " Both are."
    assert essay(draft).endswith("Both are.")


def test_other_prose_follows_a_full_answer():
    longer = essay(Draft().answer(WRITTEN, PROSE).at_end("One more thing.", kind="markdown"))
    assert longer == PROSE + OTHER_PROSE + "One more thing."


DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
LARGE = DOT[:-2] + "A" * 300_002


def with_a_plot(draft):
    draft.answer(WRITTEN, PROSE).after(WRITTEN, "plt.plot([1, 2])")
    draft.cells[draft.index(WRITTEN) + 1]["outputs"] = [{"data": {"image/png": f"{DOT}\n"}}]
    return draft


@pytest.mark.parametrize(
    ("edit", "data"),
    [
        (lambda draft: draft.answer(WRITTEN, f"![](data:image/png;base64,{LARGE})\n\n{PROSE}"), LARGE),
        (lambda draft: draft.answer(WRITTEN, f'<img src="data:image/png;base64,{DOT}"> {PROSE}'), DOT),
        (
            lambda draft: draft.answer(
                WRITTEN, f"![a](attachment:a%20b.png) {PROSE}", attachments={"a b.png": {"image/png": DOT}}
            ),
            DOT,
        ),
        (with_a_plot, DOT),
        (lambda draft: draft.answer(WRITTEN, f"![](data:image/svg+xml;base64,{DOT}) {PROSE}"), None),
        (lambda draft: draft.answer(WRITTEN, f'![](data:image/png;base64,{DOT}"onload="x) {PROSE}'), None),
    ],
    ids=["pasted", "tag", "attached", "plot", "svg", "attribute"],
)
def test_a_picture_is_drawn_beside_the_prose_if_it_is_safe(edit, data):
    found = find_written_answers(read_notebook("", bytes(edit(Draft()))), provided())[WRITTEN]
    html = str(prose(found.text, found.pictures))
    assert "greedy afterwards" in html and len(found.text) < 500
    assert re.findall(r'<img src="data:image/png;base64,([^"]*)" alt', html) == ([data] if data else [])
    assert html.count("<img") == bool(data) and "onload" not in html


def test_a_pasted_picture_is_theirs_even_if_the_handout_has_one_of_that_name():
    text, ours = "![image.png](attachment:image.png)", {"image.png": {"image/png": LARGE}}
    materials = provided().materials
    figure = SourceCell(0, "figure", "markdown", text, attachments=ours)
    knowing = Provided(replace(materials, cells=[figure, *materials.cells]))
    for attachments, pictures in ((ours, 0), ({"image.png": {"image/png": DOT}}, 1)):
        draft = Draft().answer(WRITTEN, text, attachments=attachments)
        found = find_written_answers(read_notebook("", bytes(draft)), knowing)[WRITTEN]
        assert len(found.pictures) == pictures and bool(found.text) == bool(pictures)


def test_a_long_experiment_reaches_the_marker_whole():
    draft = with_a_plot(Draft())
    plot = next(cell for cell in draft.cells if cell.get("outputs"))
    plot["source"] += "\nruns = 1" * 2000 + "\nthe_end = True"
    found = find_written_answers(read_notebook("", bytes(draft)), provided())[WRITTEN]
    assert "the_end" in found.text and found.pictures
