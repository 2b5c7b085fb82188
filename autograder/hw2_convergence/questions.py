"""This term's by-hand numbers, and the key to every question that is not code."""

import numpy as np

from autograder.hw2_convergence import by_hand, choices
from tdkit.authoring import Answer, Sheet


def sheet(rng: np.random.Generator) -> Sheet:
    drawn: dict[str, tuple[Answer, dict[str, object]]] = {
        "return_by_hand": by_hand.redrawn(by_hand.draw_return, rng),
        "iterate_by_hand": by_hand.redrawn(by_hand.draw_iterate, rng),
        "residual_by_hand": by_hand.redrawn(by_hand.draw_residual, rng),
        "matching_parts": choices.draw_matching_parts(rng),
    }
    return Sheet(
        {
            **{name: answer for name, (answer, _) in drawn.items()},
            "schedules": choices.SCHEDULES,
            "assumptions": choices.ASSUMPTIONS,
            "sum_conditions": choices.SUM_CONDITIONS,
        },
        {name: value for _, values in drawn.values() for name, value in values.items()},
    )
