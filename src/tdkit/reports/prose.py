"""Markdown with $TeX$ as HTML that runs nothing, loads nothing and links nowhere, whoever wrote it."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from html import escape
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from tdkit.reports.mathml import MATH_ATTRIBUTES, MATH_TAGS, mathml
from tdkit.reports.text import clip
from tdkit.results import PICTURE

MAX_PROSE = 51_000
"""Above what grading keeps of a written answer, since a marker must see all of that."""
MAX_HTML = 150_000

_TAGS = {
    *("blockquote", "br", "code", "em", "hr", "li", "ol", "p", "pre", "s", "span", "strong", "ul"),
    *("table", "tbody", "td", "th", "thead", "tr"),
}
_IMAGE = re.compile(r'<span title="([^"]*)">(.*?)</span>', re.S)
_PRODUCT = re.compile(r"(?<=[\w)\]])\*+(?=[\w(])")
_CLEANER = nh3.Cleaner(
    tags=_TAGS | MATH_TAGS,
    attributes={"*": set(), "ol": {"start"}, "span": {"title"}, **MATH_ATTRIBUTES},
    allowed_classes={"span": {"formula"}},
)


def prose(markdown: str, pictures: Mapping[str, str] | None = None) -> Markup:
    """`pictures` are a result's. No other image is drawn."""

    def drawn(found: re.Match[str]) -> str:
        address = (pictures or {}).get(found[1], "")
        return (
            f'<img src="{address}" alt="A picture in the answer">' if PICTURE.fullmatch(address) else found[2]
        )

    return Markup(_IMAGE.sub(drawn, _cleaned(markdown)))


@lru_cache(maxsize=1024)
def _cleaned(markdown: str) -> str:
    source = clip(markdown, MAX_PROSE)
    rendered = _PARSER.render(source)
    if len(rendered) > MAX_HTML:
        rendered = f"<pre>{escape(source)}</pre>"
    if len(markdown) > MAX_PROSE:
        rendered += f"<p><em>Only the first {MAX_PROSE:,} characters are shown.</em></p>"
    return _CLEANER.clean(rendered)


def _render(_renderer: object, tokens: Sequence[Token], index: int, *_: Any) -> str:
    token = tokens[index]
    match token.type:
        case "heading_open":  # The outline that a screen reader follows is the page's own.
            return "<p><strong>"
        case "heading_close":
            return "</strong></p>"
        case "image":
            words = f"<em>[image{escape(token.content and ': ' + token.content)}]</em>"
            return f'<span title="{escape(str(token.attrs["src"])[:100])}">{words}</span>'
        case "link_open":
            return ""
        case "link_close":
            opening = next(tokens[i] for i in range(index, -1, -1) if tokens[i].type == "link_open")
            return escape(f" ({opening.attrs['href']})")
        case "math_inline":
            return mathml(token.content.strip(), display=False)
        case _:
            return f'<span class="formula">{mathml(token.content.strip(), display=True)}</span>'


def _product(state: StateInline, silent: bool) -> bool:
    """In 2*3*4 or x**2, the stars are arithmetic and not emphasis."""
    if not (stars := _PRODUCT.match(state.src, state.pos, state.posMax)):
        return False
    state.pending += "" if silent else stars[0]
    state.pos = stars.end()
    return True


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.disable(["autolink", "reference"])
    parser.inline.ruler.before("emphasis", "product", _product)
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True).use(amsmath_plugin)
    formulas = ("math_inline", "math_inline_double", "math_block", "amsmath")
    for kind in ("heading_open", "heading_close", "image", "link_open", "link_close", *formulas):
        parser.add_render_rule(kind, _render)
    return parser


_PARSER = _parser()
