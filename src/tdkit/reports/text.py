"""Plain text and numbers as a page shows them."""

import re
from functools import lru_cache
from html import escape

from markupsafe import Markup

from tdkit.wording import printable

MAX_TEXT = 1_000

_BACKTICKS = re.compile(r"`([^`\n]+)`")


def clip(text: str, limit: int = MAX_TEXT) -> str:
    """Printable, and cut short with an ellipsis if it is over the limit."""
    return printable(text if len(text) <= limit else text[:limit] + "…")


@lru_cache(maxsize=4096)
def sentence(text: str) -> Markup:
    """Plain text in which `backticks` mark code."""
    return Markup(_BACKTICKS.sub(r"<code>\1</code>", escape(clip(text))))


def percent(share: float) -> str:
    return f"{share:.0%}"
