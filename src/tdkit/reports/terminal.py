"""The top of the class report as lines of plain text, with nothing in them that a terminal would obey."""

from collections.abc import Iterator, Sequence

from tdkit.reports.summary import Summary
from tdkit.reports.text import clip, count, percent

SHOWN = 8
MAX_CELL = 300
MAX_COLUMN = 44


def top_lines(summary: Summary) -> Iterator[str]:
    report, spread = summary.report, summary.spread
    yield (
        f"{report.assignment}: {len(summary.handed_in)} handed in, {len(summary.missing)} missing, "
        f"{count(summary.to_mark, 'written answer')} to mark"
    )
    if spread:
        yield (
            f"Marks{' so far' if spread.incomplete else ''}: lowest {percent(spread.lowest)}, "
            f"median {percent(spread.median)}, highest {percent(spread.highest)}"
        )
    needing = [(stray.origin, stray.reason) for stray in report.strays]
    needing += [(standing.student.id, " ".join(standing.attention)) for standing in summary.attention]
    yield from _block("Needs attention", needing)

    mistakes = [
        (group.label, count(group.students, "student"), mistake.section and f"reteach '{mistake.section}'")
        for group in summary.mistakes
        if (mistake := group.mistake)
    ]
    yield from _block("Commonest mistakes", mistakes)

    means = sorted((row.mean, row.question.id) for row in summary.difficulties if row.mean is not None)
    yield from _block(
        "Hardest questions", [(id, f"mean {percent(mean)}") for mean, id in means[:3] if mean < 1]
    )


def _block(heading: str, rows: Sequence[tuple[str, ...]]) -> Iterator[str]:
    if not rows:
        return
    cells = [[" ".join(clip(cell, MAX_CELL).split()) for cell in row] for row in rows[:SHOWN]]
    widths = [min(max(map(len, column)), MAX_COLUMN) for column in zip(*cells, strict=True)]
    yield from ("", heading)
    for row in cells:
        yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
    if len(rows) > SHOWN:
        yield f"  and {len(rows) - SHOWN} more in the class report"
