"""The behaviour of a function that draws at random: how often it gives what."""

import math
from collections import Counter
from typing import Any

from msgspec import Struct

from tdkit.authoring import is_number, show
from tdkit.diagnosis.likeness import walk

DRAWS = 500
_FEW_RESULTS = 24
# Two samples of one function are this many standard errors apart about once in two million.
_FAR = 5


class Sample(Struct, frozen=True):
    draws: int
    figures: dict[str, tuple[float, float]]
    """The mean and variance of each figure: whether a draw is a certain result, or a number in the result."""
    are_shares: bool

    @classmethod
    def of(cls, results: list[Any]) -> "Sample":
        texts, counts = list(map(repr, results)), Counter[str]()
        examples = dict(zip(texts, results, strict=True))
        for text, times in Counter(texts).items():
            counts[show(examples[text])] += times
        if len(counts) <= _FEW_RESULTS:
            shares = {result: times / len(results) for result, times in sorted(counts.items())}
            return cls(len(results), {result: (p, p * (1 - p)) for result, p in shares.items()}, True)
        numbers = [[float(x) for _, x in walk(result, (0,)) if is_number(x)] or [0.0] for result in results]
        figures = {
            "mean": _moments([sum(found) / len(found) for found in numbers]),
            "mean square": _moments([sum(x * x for x in found) / len(found) for found in numbers]),
        }
        return cls(len(results), figures, False)

    def differences(self, other: "Sample") -> list[str]:
        """The figures that chance cannot account for, the most telling first."""

        def distance(name: str) -> float:
            (a, spread_a), (b, spread_b) = (side.figures.get(name, (0, 0)) for side in (self, other))
            error = math.sqrt(spread_a / self.draws + spread_b / other.draws)
            return abs(a - b) / (error or 1e-9)

        names = sorted({*self.figures, *other.figures})
        return sorted((name for name in names if not distance(name) < _FAR), key=distance, reverse=True)

    def tell(self) -> str:
        """To follow "gives" or "give"."""
        if not self.are_shares:
            return " and ".join(f"a {name} of about {mean:.3g}" for name, (mean, _) in self.figures.items())
        if len(self.figures) == 1:
            return f"{min(self.figures)} every time"
        shares = ((name, round(share * 20) / 20 or share) for name, (share, _) in self.figures.items())
        return " or ".join(f"{name} (about {share:.0%})" for name, share in shares)


def _moments(values: list[float]) -> tuple[float, float]:
    mean = sum(values) / len(values)
    return mean, sum((x - mean) * (x - mean) for x in values) / len(values)
