"""Numbers, and other people's text, as we show and compare them."""

import re
import unicodedata
from functools import lru_cache

# Control codes, halves of surrogate pairs, and the overrides that make text read backwards.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))


def points(score: float | None) -> str:
    return "-" if score is None else f"{score:.2f}".rstrip("0").rstrip(".")


def count(number: float, noun: str) -> str:
    return f"{points(number)} {noun}{'' if number == 1 else 's'}"


def one_line(text: str) -> str:
    """`text` with no line end, and nothing else that a terminal would act on."""
    return _CONTROL.sub("_", text)


def last_bytes(text: str, count: int) -> str:
    return text.encode()[-count:].decode(errors="ignore")


@lru_cache(maxsize=256)
def words(text: str) -> tuple[str, ...]:
    """The runs of letters and digits, in lower case and without accents."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return tuple(re.findall(r"[^\W_]+", text.casefold()))


def squashed(name: str) -> str:
    return "".join(words(name))
