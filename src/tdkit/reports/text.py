"""Plain text and numbers as a page shows them."""

import re
from functools import lru_cache
from html import escape

from markupsafe import Markup

MAX_TEXT = 1_000

# Control codes, halves of surrogate pairs, and the overrides that make text read backwards.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_BACKTICKS = re.compile(r"`([^`\n]+)`")


def clip(text: str, limit: int = MAX_TEXT) -> str:
    """Printable, and cut short with an ellipsis if it is over the limit."""
    return _UNPRINTABLE.sub("\ufffd", text if len(text) <= limit else text[:limit] + "…")


@lru_cache(maxsize=4096)
def sentence(text: str) -> Markup:
    """Plain text in which `backticks` mark code."""
    return Markup(_BACKTICKS.sub(r"<code>\1</code>", escape(clip(text))))


def points(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def percent(share: float) -> str:
    return f"{share:.0%}"


def count(number: float, noun: str) -> str:
    return f"{points(number)} {noun}{'' if number == 1 else 's'}"
