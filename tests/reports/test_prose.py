import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from latex2mathml import commands

from tdkit.notebook.written import MAX_ANSWER_CHARACTERS
from tdkit.reports.listing import MAX_LINES, listing
from tdkit.reports.mathml import MATH_TAGS, mathml
from tdkit.reports.prose import MAX_HTML, prose
from tdkit.reports.text import sentence
from tdkit.results import Diagnosis, ErrorSite, Excerpt
from tdkit.wording import points


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(str(html))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


def test_markdown_and_formulas_are_drawn():
    html = prose("# Title\n\nThe *step* $\\alpha < 1$:\n\n$$\\frac{1}{n}$$\n\n- one\n\n|a|\n|-|\n|b|")
    parsed = Parsed(html)
    assert {"em", "math", "mfrac", "li", "table"} <= parsed.tags and "h1" not in parsed.tags
    assert "α<1" in parsed.text and 'display="block"' in html


@pytest.mark.parametrize(
    "source",
    [r"$$\begin{aligned} a &= b \\ c &= d \end{aligned}$$", r"\begin{align} a &= b \\ c &= d \end{align}"],
)
def test_aligned_equations_become_rows(source):
    assert prose(source).count("<mtr>") == 2


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("<script>alert(1)</script>", "<script>alert(1)</script>"),
        ("[my source](https://example.invalid/a)", "my source (https://example.invalid/a)"),
        ("![my plot](https://example.invalid/a.png)", "[image: my plot]"),
        ("[note]: this-would-vanish", "[note]: this-would-vanish"),
        (r"$\text{<b>x</b>}$", "<b>x</b>"),
        (r"$\href{https://example.invalid}{x}$", "x"),
        (r"$x^$", "x^"),
        (r"$\def\a{x}\a$", r"\def\a{x}\a"),
    ],
)
def test_what_cannot_be_drawn_safely_stays_as_text(source, shown):
    parsed = Parsed(prose(source))
    assert parsed.text.strip() == shown
    assert parsed.tags <= {"p", "em", "code"} | MATH_TAGS and parsed.attributes <= {"display"}


PIECES = [
    *(
        "<script>",
        "</script>",
        "<img src=x onerror=y>",
        "&lt;",
        "&#60;",
        "\x00",
        "\ud800",
        "\n",
        "\n\n",
        " ",
        "x",
    ),
    *("$", "$$", "`", "```", "[", "](", ")", "![", "{", "}", "^", "_", "'", "&", "|", "*", "#", "> ", "\\\\"),
    *(
        r"\text{",
        r"\href{",
        r"\style{",
        r"\class{",
        r"\color{",
        r"\unicode{",
        r"\begin{matrix}",
        r"\end{matrix}",
    ),
]


@settings(derandomize=True, database=None, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_no_text_becomes_a_tag_or_attribute_that_acts(text):
    [(_, code)] = listing([Excerpt(1, 1, text)]).cells
    parsed = Parsed(prose(text) + prose(f"${text}$") + sentence(text) + code)
    assert not parsed.tags & {"script", "img", "a", "style", "svg", "iframe"}
    assert not parsed.attributes & {"src", "href", "style", "onerror", "id", "mathcolor"}


def test_no_nested_tex_command_multiplies_a_formula():
    known = set(re.findall(r"\\[a-zA-Z]+", " ".join(str(value) for value in vars(commands).values())))
    assert len(known) > 200
    for command in known:
        for shape in ("{{{}}}{{x}}{{x}}", "{{x}}{{{}}}{{x}}", "{{_1}}{{_1}}{{{}}}"):
            tex = "x"
            for _ in range(8):
                tex = command + shape.format(tex)
            assert len(mathml(tex, True)) < 40 * len(tex), tex


@pytest.mark.parametrize(
    "source",
    [
        "word " * 1_000_000,
        "$x+y+z$" * 3_000,
        "|a" * 900 + "\n" + "|-" * 900 + "\n" + "b\n" * 900,
        "$" + "{" * 1_500 + "$",
    ],
    ids=["long", "formulas", "sparse table", "deep"],
)
def test_any_answer_makes_a_small_page(source):
    assert 0 < len(prose(source)) < MAX_HTML


def test_a_marker_is_shown_all_that_grading_kept_of_an_answer():
    assert "The end." in prose("word " * (MAX_ANSWER_CHARACTERS // 5) + "The end.")


def test_code_keeps_its_cells_and_line_numbers():
    code = [
        Excerpt(3, 2, "import math"),
        Excerpt(7, 4, 'def f():\n    """One.\n\n    Two.\n    """\n\x0c\n    return 1 / 0'),
    ]
    (first, _), (second, html) = listing(
        code, Diagnosis(error=ErrorSite("ZeroDivisionError", "", 7, 10))
    ).cells
    assert (first, second) == (3, 7)
    assert re.findall(r'start="(\d+)"', html) == ["4", "9"]
    assert '"""One. …"""' in Parsed(html).text
    raised = re.search('<li class="fault">.*', html)[0]
    assert Parsed(raised).text.strip() == "return 1 / 0 raised here"
    assert '<span class="k">return</span>' in html


def test_folding_a_docstring_hides_no_code():
    [(_, html)] = listing([Excerpt(1, 1, 'def f():\n    """One.\n    """; return 2')]).cells
    assert "return 2" in Parsed(html).text


@pytest.mark.parametrize("source", ["x = 1\n" * 100_000, "x = " + "1+" * 1_000_000], ids=["tall", "wide"])
def test_long_code_is_cut_and_says_so(source):
    code = listing([Excerpt(1, 1, source)])
    [(_, html)] = code.cells
    assert code.cut and html.count("<li") <= MAX_LINES and len(html) < 20_000


@pytest.mark.parametrize(("value", "shown"), [(0, "0"), (100.0, "100"), (2.5, "2.5"), (22 / 3, "7.33")])
def test_points_have_no_spare_digits(value, shown):
    assert points(value) == shown


def test_backticks_in_plain_text_mark_code():
    assert sentence("Use `a < b`, not *c*.") == "Use <code>a &lt; b</code>, not *c*."
