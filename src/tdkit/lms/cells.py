"""Keeps a spreadsheet from running a cell."""

FORMULA_STARTS = ("=", "+", "-", "@")


def as_text_cell(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would take it for a formula."""
    risky = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(FORMULA_STARTS)
    return "'" + text if risky else text
