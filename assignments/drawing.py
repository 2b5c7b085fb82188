"""What all of the course's pictures share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

# Okabe and Ito's palette, which stays distinct for colour-blind readers.
BLUE, ORANGE, GREEN, RED, PURPLE, GREY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#666666"

STYLE: Any = {
    "figure.constrained_layout.use": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}


def picture(draw: Callable[..., None]) -> Callable[..., None]:
    """Shows what `draw` draws, or a short note if the student's functions are not ready for it."""

    @wraps(draw)
    def show(*args: Any, **kwargs: Any) -> None:
        import matplotlib.pyplot as plt

        before = set(plt.get_fignums())
        try:
            with plt.rc_context(STYLE):
                draw(*args, **kwargs)
                plt.show()
        except NotImplementedError:
            print("This picture is drawn with your own code. It will appear once you have written it.")
        except Exception as error:
            print(f"No picture yet: drawing it with your code gave {type(error).__name__}: {error}")
            print("Run the check on your function to see what is wrong.")
        finally:
            for number in set(plt.get_fignums()) - before:
                plt.close(number)

    return show
