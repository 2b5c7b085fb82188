"""Mistakes in robbins_monro."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise, repeat
from typing import Any

from autograder.hw2_convergence import sections
from autograder.hw2_convergence.catalogues import iterate_probes, ladders, shared
from autograder.hw2_convergence.catalogues.arithmetic import Note, unnoted
from autograder.hw2_convergence.catalogues.base import Case
from autograder.hw2_convergence.catalogues.deducing import DeducingCatalogue
from autograder.hw2_convergence.catalogues.shared import Ways, same, ways
from tdkit.authoring import Function, Mistake, Outcome


def build(
    *,
    numbers: Function = lambda steps: range(1, steps + 1),
    begin: Function = same,
    index: Function = lambda n, steps, x: n,
    step: Function = shared.nth_step,
    place: Function = lambda xs, n: xs[-1],
    look: Function = lambda observe, x: observe(x),
    origin: Function = lambda xs: xs[-1],
    move: Function = lambda x, alpha, H: x + alpha * H,
    store: Function = lambda x, x0: x,
    stop: Function = lambda H: False,
    cut: Function = same,
    finish: Function = same,
    spare: bool = False,
    remember: bool = False,
    note: Note = unnoted,
) -> Function:
    earlier: list[float] = []

    def robbins_monro(observe: Function, x0: float, step_size: Function, steps: int) -> Any:
        xs = [begin(x0)]
        for n in numbers(int(steps)):
            alpha = step(step_size, index(n, steps, xs[-1]))
            H = look(observe, place(xs, n))
            if stop(H):
                break
            xs.append(store(note(move(origin(xs), alpha, H), "result", len(xs)), x0))
        if spare:
            observe(xs[-1])
        if remember:
            earlier.extend(xs)
        return finish(cut(list(earlier) if remember else xs))

    return robbins_monro


def _mistake(name: str, title: str, hint: str, label: str) -> Mistake:
    return Mistake(name, title, hint, sections.ROOTS, label)


def _each(change: Function) -> Function:
    return lambda xs: [change(x) for x in xs]


def _after_each(change: Function) -> Function:
    return lambda x, x0: change(x)


def _forever(steps: int) -> Iterable[int]:
    return repeat(1, 1000 + steps**2) if steps else ()


_COUNT = "With 3 steps there are 4 iterates: the start, and one after each step."

MISTAKES: Ways = {
    **shared.STEPS,
    shared.FINAL_COUNT: ways("index", lambda n, steps, x: steps),
    shared.WRONG_STEP_ARGUMENT: [{"index": lambda n, steps, x: x, "step": shared.nth_step}],
    _mistake(
        "schedule-backwards",
        "Your function goes through the schedule backwards, from the last step size to the first.",
        "The first step uses `step_size(1)`. A counter of the steps that are left runs the other way.",
        "Runs the schedule backwards",
    ): ways("index", lambda n, steps, x: steps + 1 - n),
    shared.WRONG_SIGN: ways("move", lambda x, alpha, H: x - alpha * H),
    shared.DROPS_OLD_VALUE: ways("move", lambda x, alpha, H: alpha * H),
    _mistake(
        "observation-as-target",
        "Your update moves x toward the observation, as if that were a target.",
        "`observe(x)` plays the part of the TD error, not the target. Nothing needs subtracting from it.",
        "Treats the observation as a target",
    ): ways("move", lambda x, alpha, H: x + alpha * (H - x)),
    _mistake(
        "garbles-update",
        "Your update combines x, the step size and the observation in the wrong way.",
        "Check the brackets and the signs. The step size multiplies the observation and nothing else.",
        "Garbles the update",
    ): ways(
        "move",
        lambda x, alpha, H: (x + alpha) * H,
        lambda x, alpha, H: alpha * (x + H),
        lambda x, alpha, H: x + alpha + H,
        lambda x, alpha, H: alpha * x + H,
        lambda x, alpha, H: x * alpha * H,
        lambda x, alpha, H: x + alpha * H * x,
        lambda x, alpha, H: x + alpha * (x - H),
        lambda x, alpha, H: x + alpha * (x + H),
        lambda x, alpha, H: x + alpha * ((H > 0) - (H < 0)),
        lambda x, alpha, H: H,
    ),
    _mistake(
        "observes-at-start",
        "Your function bases every step on an observation at x0, not at the current iterate.",
        "Each step needs a fresh observation, made where the last step ended.",
        "Always observes at x0",
    ): [{"place": lambda xs, n: xs[0]}],
    _mistake(
        "observes-wrong-point",
        "Your function observes at something other than the latest iterate.",
        "Print what you pass to `observe`. For step $n$ it should be $x_{n-1}$.",
        "Observes at the wrong point",
    ): ways("place", lambda xs, n: n, lambda xs, n: n - 1, lambda xs, n: xs[-2:][0], lambda xs, n: 0),
    _mistake(
        "steps-from-start",
        "Your function takes every step from x0, so the steps never add up.",
        "Each step starts where the last one ended. Does your loop ever change the current iterate?",
        "Steps from x0 each time",
    ): [{"origin": lambda xs: xs[0]}, {"origin": lambda xs: xs[0], "place": lambda xs, n: xs[0]}],
    _mistake(
        "observes-too-often",
        "Your function calls observe more than once for a step, or when there is no step to take.",
        "Each call gives different noise. Call it once a step, and keep the result in a variable.",
        "Observes more than once a step",
    ): [
        {"look": lambda observe, x: (observe(x) + observe(x)) / 2},
        {"look": lambda observe, x: [observe(x), observe(x)][1]},
        {"spare": True},
    ],
    _mistake(
        "leaves-out-start",
        "Your list leaves out x0, or has another value in its place.",
        _COUNT,
        "Leaves out x0",
    ): [
        *ways("cut", lambda xs: xs[1:], lambda xs: [0, *xs[1:]]),
        {"numbers": lambda steps: range(1, steps + 2), "cut": lambda xs: xs[1:]},
    ],
    _mistake(
        "wrong-start",
        "Your iterates do not always start from the x0 that is given.",
        "Start from `x0`, whatever it is. An array of zeros needs its first item set, and 0 is a fine start.",
        "Does not start from x0",
    ): ways("begin", lambda x0: 0, lambda x0: x0 or 1),
    _mistake(
        "one-iterate-short",
        "Your list lacks the last iterate: the loop stops a step early, or records x before moving it.",
        _COUNT + " `range(a, b)` stops before `b`.",
        "Lacks the last iterate",
    ): [
        {"numbers": lambda steps: range(1, steps)},
        {"cut": lambda xs: xs[:-1]},
        {"cut": lambda xs: [*xs[:-1], 0] if xs[1:] else xs},
    ],
    _mistake(
        "one-step-too-many", "Your function takes one step too many.", _COUNT, "Takes a step too many"
    ): ways("numbers", lambda steps: range(1, steps + 2)),
    _mistake(
        "records-before-moving",
        "Your list has x0 twice, because each iterate is recorded before the step and not after it.",
        _COUNT,
        "Records x0 twice",
    ): ways("cut", lambda xs: xs[:1] + xs[:-1], lambda xs: xs[:1] + xs),
    _mistake(
        "returns-last-only",
        "Your function gives only the last iterate, not all of them.",
        "Record each iterate inside the loop, and return the whole list.",
        "Returns only the last iterate",
    ): ways(
        "cut", lambda xs: xs[-1], lambda xs: xs[-1:], lambda xs: [xs[0], xs[-1]], lambda xs: xs[-1:] * len(xs)
    ),
    _mistake(
        "returns-inside-loop",
        "Your function stops after its first step.",
        "Check the indentation of your `return`.",
        "Returns inside the loop",
    ): [
        {"numbers": lambda steps: range(1, min(steps, 1) + 1), "cut": cut}
        for cut in (same, lambda xs: xs[1:] and xs)
    ],
    _mistake(
        "records-wrong-thing",
        "Your list holds something other than the iterates in order: the steps, their "
        "averages, or a new order.",
        "Record `x` itself after each step, and return the list as it was built.",
        "Records the wrong thing",
    ): ways(
        "cut",
        lambda xs: xs[:1] + [b - a for a, b in pairwise(xs)],
        lambda xs: [sum(xs[: k + 1]) / (k + 1) for k in range(len(xs))],
        lambda xs: xs[::-1],
        sorted,
        lambda xs: [xs[-1], xs],
    ),
    _mistake(
        "not-a-sequence",
        "Your function returns a generator, a set or some other object, not a list.",
        "Return a list, a tuple or an array.",
        "Does not return a list",
    ): ways("finish", iter),
    _mistake(
        "never-moves",
        "Your iterates never move from x0.",
        "Check that the loop runs, and that the result of each step is assigned.",
        "Never moves",
    ): [
        {"move": lambda x, alpha, H: x},
        {"numbers": lambda steps: ()},
        {"numbers": lambda steps: (), "cut": lambda xs: xs[0]},
    ],
    _mistake(
        "ignores-inputs",
        "Your function gives a fixed result, whatever it is given.",
        "Compute the iterates from `x0`, `observe` and `step_size`.",
        "Returns a fixed result",
    ): ways("cut", lambda xs: [], lambda xs: 0, lambda xs: [0] * len(xs), lambda xs: [0, 1.5, 1, 1.75]),
    _mistake(
        "fails-without-steps",
        "Your function goes wrong when steps is 0.",
        "With no steps there is still one iterate.",
        "Fails when steps is 0",
    ): ways("cut", lambda xs: xs if xs[1:] else []),
    _mistake(
        "integer-iterates",
        "Your function goes wrong when x0 is an int.",
        "A NumPy array made from an int holds only ints, and cuts off whatever is stored in it.",
        "Fails when x0 is an int",
    ): ways("store", lambda x, x0: type(x0)(x)),
    _mistake(
        "stops-early",
        "Your function stops, or skips steps, once an observation or a move is zero or very small.",
        "One small observation may be only noise. Take every step.",
        "Stops early",
    ): ways("stop", lambda H: H == 0, lambda H: abs(H) < 1e-6, lambda H: 0 < abs(H) < 1e-6),
    Mistake(
        "never-finishes",
        "Your function's loop does not end.",
        "Look for a loop whose condition never changes.",
        sections.ROOTS,
        "Never finishes",
    ): ways("numbers", _forever),
    shared.RETURNS_NOTHING: ways("finish", lambda xs: None),
    shared.KEEPS_STATE: [{"remember": True}],
    shared.ROUNDS: [
        {"begin": int},
        *ways("finish", *map(_each, shared.ROUNDINGS)),
        *ways("store", *map(_after_each, (int, *shared.STEPWISE_ROUNDINGS))),
    ],
    shared.CLIPS: [
        *ways("store", *(_after_each(shared.clipped(bound)) for bound in (10, 1000))),
        *ways("look", *(lambda f, x, b=b: shared.clipped(b)(f(x)) for b in (1, 10))),
    ],
    shared.LOSES_SIGN: [{"look": lambda f, x: abs(f(x))}, {"store": lambda x, x0: max(x, 0)}],
    shared.CUTS_LONG_INPUT: ways("index", lambda n, steps, x: min(n, 10)),
}


@dataclass(eq=False, kw_only=True)
class IterateCatalogue(DeducingCatalogue):
    def side_effect(self, probe: Case, outcome: Outcome) -> str:
        return "calls observe too often" if outcome.args[0].calls > probe.inputs[3] else ""

    def instead_of_side_effect(self, probe: Case) -> str:
        return f"call it exactly {probe.inputs[3]} times"


CATALOGUE = IterateCatalogue(
    build,
    MISTAKES,
    iterate_probes.PROBES,
    wider_probes=iterate_probes.wider,
    common={
        "counts-from-zero",
        "counts-from-two",
        "own-step-size",
        "wrong-sign",
        "observation-as-target",
        "observes-too-often",
        "leaves-out-start",
        "one-iterate-short",
        "returns-last-only",
        "fails-without-steps",
    },
    rereads={sections.STEP_SIZES: sections.ROOTS},
    ladder=ladders.ITERATES,
    signature="robbins_monro(observe, x0, step_size, steps)",
)
