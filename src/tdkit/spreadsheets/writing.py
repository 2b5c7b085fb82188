"""Cells and rows for the files that staff open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence

FORMULA_STARTS = ("=", "+", "-", "@")


def as_text_cell(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would take it for a formula."""
    risky = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(FORMULA_STARTS)
    return "'" + text if risky else text


def number_cell(value: float | None) -> str:
    """Never with an exponent or a thousands mark, which platforms misread."""
    return "" if value is None else f"{value:.4f}".rstrip("0").rstrip(".")


def csv_bytes(rows: Iterable[Sequence[str]], *, encoding: str = "utf-8", quote_all: bool = False) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).writerows(rows)
    return text.getvalue().encode(encoding, errors="replace")
