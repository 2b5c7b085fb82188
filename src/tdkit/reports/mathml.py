"""TeX as MathML, which browsers draw and screen readers speak with no script and no font to fetch."""

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

MAX_FORMULA = 2_000

MATH_TAGS = {
    *("math", "menclose", "mfrac", "mi", "mn", "mo", "mover", "mpadded", "mroot", "mrow", "mspace", "msqrt"),
    *("mstyle", "msub", "msubsup", "msup", "mtable", "mtd", "mtext", "mtr", "munder", "munderover"),
}
MATH_ATTRIBUTES = {
    "math": {"display"},
    "mfrac": {"linethickness"},
    "mi": {"mathvariant"},
    "mo": {"fence", "form", "stretchy", "movablelimits"},
    "mover": {"accent"},
    "mspace": {"width"},
    "mstyle": {"displaystyle"},
    "mtable": {"displaystyle"},
    "mtd": {"columnalign"},
}

# These repeat their arguments, so a short formula that nests them can grow without bound.
_MULTIPLYING = re.compile(r"\\(?:def|newcommand|newenvironment|DeclareMathOperator|sideset)(?![a-zA-Z])")
_ALIGNED = re.compile(r"(\\(?:begin|end))\s*\{aligned\}")


@lru_cache(maxsize=4096)
def mathml(tex: str, display: bool) -> str:
    """The formula drawn, or its source if it cannot be. The caller sanitises the result."""
    source = f"<code>{html.escape(tex)}</code>"
    if len(tex) > MAX_FORMULA or _MULTIPLYING.search(tex):
        return source
    try:
        tree = convert_to_element(_ALIGNED.sub(r"\1{align*}", tex), display="block" if display else "inline")
    except Exception:  # On bad TeX the converter raises anything from IndexError to RecursionError.
        return source
    # The converter's own serialiser would turn \text{<b>} into markup, so its entities are resolved here.
    for element in tree.iter():
        element.text = element.text and html.unescape(element.text)
    for element in tree.iter("msup"):
        if (
            len(element) and element[-1].text == "′"
        ):  # A prime is raised already; as a superscript it would be a speck.
            element.tag = "mrow"
    try:
        return tostring(tree, encoding="unicode")
    except (RecursionError, TypeError):
        return source
