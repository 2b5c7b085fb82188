"""How each marker's scores run, and who stands far from the rest."""

import math
import statistics
from collections.abc import Mapping

from msgspec import Struct

_FEWEST = 5
# A gap counts if chance hardly explains it, and it is large enough to matter to a student.
_STANDARD_ERRORS = 2.5
_SHARE_OF_POINTS = 0.1


class MarkerFigures(Struct):
    name: str
    marked: int
    mean: float
    spread: float
    """The standard deviation."""
    flag: str = ""


def compare_markers(scores: Mapping[str, list[float]], most: float) -> list[MarkerFigures]:
    """A marker is flagged if far from most of the others, so that one outlier does not flag everyone."""
    markers = [
        MarkerFigures(name, len(given), statistics.fmean(given), statistics.stdev(given) if given[1:] else 0)
        for name, given in sorted(scores.items())
    ]
    compared = [marker for marker in markers if marker.marked >= _FEWEST]
    for marker in compared:
        sides = [_side(marker, other, most) for other in compared if other is not marker]
        if 2 * abs(sum(sides)) > len(sides):
            marker.flag = f"{'higher' if sum(sides) > 0 else 'lower'} than the rest"
    return markers


def _side(marker: MarkerFigures, other: MarkerFigures, most: float) -> int:
    gap = marker.mean - other.mean
    error = math.sqrt(sum(each.spread**2 / each.marked for each in (marker, other)))
    if abs(gap) <= max(_STANDARD_ERRORS * error, _SHARE_OF_POINTS * most):
        return 0
    return 1 if gap > 0 else -1
