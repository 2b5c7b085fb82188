"""A student's answer as the tests see it: a function to call and a notebook to look into, both in a child."""

import pickle
import sys
from collections.abc import Sequence
from contextvars import copy_context
from functools import partial
from typing import Any

from tdkit.sandbox import randomness
from tdkit.sandbox.calls import (
    IMMUTABLE,
    WRONG_VALUE_ERRORS,
    Enough,
    Outcome,
    Raised,
    Remote,
    builtin_kind,
    is_handle,
    is_stand_in,
    rebuild_error,
)
from tdkit.sandbox.changes import write_back
from tdkit.sandbox.child import Child
from tdkit.sandbox.codec import STAND_IN
from tdkit.sandbox.protocol import Call, Called, Direct, Effects, Handle, Served, Use
from tdkit.sandbox.sharing import Shared
from tdkit.sandbox.stand_ins import StandIn, is_class, stand_in

_IGNORED_ENDINGS = 50
_UNCHANGED = IMMUTABLE | {Handle}


class RemoteFunction(Remote):
    def __init__(self, child: Child, name: str, source: str = "", max_lines: int = 0) -> None:
        self.__name__ = name
        self._defined_by = source, max_lines
        self.child = child
        self.errors: list[Raised] = []
        """What its calls have raised."""
        self.left_threads = False
        self.notebook = stand_in(self, "", 0, ["builtins:module"], ["dir"])
        self.permitted: set[tuple[str, str]] | None = None
        """The only ways in which its objects may be handed a test's values, by label and operation."""
        self.asked: set[tuple[str, str]] = set()
        self._shared = Shared(pickle.dumps)
        self._tensors: list[Any] = []
        self._randomness: tuple[Any, ...] | None = None
        self._is_first = True
        self._stand_ins: dict[int, StandIn] = {}
        self._handles: dict[int, Any] = {}
        self._handles_made = 0

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.operate("()", "", *args, **kwargs)

    def permits(self, label: str, operation: str) -> bool:
        self.asked.add((label, operation))
        return self.permitted is None or (label, operation) in self.permitted

    def operate(self, label: str, operation: str, /, *args: Any, **kwargs: Any) -> Any:
        """With no operation, calls the function. Any stand-in that comes of it gets the label."""
        return copy_context().run(self._operate, label, operation, [*args, *kwargs.values()], tuple(kwargs))

    def _operate(self, label: str, operation: str, values: list[Any], keywords: tuple[str, ...]) -> Any:
        STAND_IN.set(partial(self._stand_in, label))
        makes_object = operation == "call" and is_class(values[0])
        values.append(self._lend_tensors(values, for_good=makes_object))
        state = randomness.state()
        changes = pickle.dumps(self._shared.changes())
        direct = Direct(
            operation, self._is_first, makes_object, changes, None if state == self._randomness else state
        )
        self._is_first, self._randomness = False, state
        called = self._exchange([values], None, keywords, direct)
        (outcome,), effects = called.outcomes, called.effects
        if effects is None or len(effects.numbers) != len(values) + 1:
            self.child.stop_for_meddling()
        for before, after in zip(values, outcome.args, strict=True):
            if before is not after:
                write_back(before, after)
        self._take_in(effects)
        if outcome.error:
            raise rebuild_error(outcome.error)
        pairs = zip(effects.numbers, [*values, outcome.result], strict=True)
        *_, result = (self._shared.add(number, value) if number else value for number, value in pairs)
        return result

    def _stand_in(self, label: str, *description: Any) -> StandIn:
        """The same one for the same object, so that `is` works."""
        made = stand_in(self, label, *description)
        known = self._stand_ins.setdefault(made._tdkit[1], made)
        object.__setattr__(known, "_tdkit", made._tdkit)
        return known

    def _lend_tensors(self, values: list[Any], *, for_good: bool) -> list[Any]:
        if "torch" not in sys.modules:
            return []
        from tdkit.sandbox.tensors import LENT, tensors_in

        found = tensors_in([value for value in values if not is_handle(value)])
        LENT.set([*self._tensors, *found])
        self._tensors += found if for_good else []
        return found

    def _take_in(self, effects: Effects) -> None:
        self._shared.update(effects.changes)
        if effects.randomness:
            randomness.restore(*effects.randomness)
            self._randomness = randomness.state()
        if sys.stdout is not sys.__stdout__:
            sys.stdout.write(effects.printed)

    def run(self, cases: Sequence[Sequence[Any]], times: int | None) -> list[Outcome]:
        self._randomness = None
        return self._exchange(cases, times, (), None).outcomes

    def _exchange(
        self,
        cases: Sequence[Sequence[Any]],
        times: int | None,
        keywords: tuple[str, ...],
        direct: Direct | None,
    ) -> Called:
        # An object may keep a callback or an environment for later. A function has no need to.
        if not (self._stand_ins or direct and direct.operation):
            self._handles.clear()
        sent = [[arg if type(arg) in IMMUTABLE else self._lend(arg) for arg in args] for args in cases]
        pickled = [pickle.dumps(args) for args in sent]
        self.child.send(Call(self.__name__, pickled, keywords, times, *self._defined_by, direct))
        called = self._serve_until_done(len(cases))
        if direct and not called.effects and called.outcomes and (error := called.outcomes[0].error):
            self.errors.append(error)
            raise TypeError(f"the arguments cannot be copied to the sandbox: {error.message}")
        if [len(outcome.args) for outcome in called.outcomes] != [len(args) for args in cases]:
            self.child.stop_for_meddling()
        self.left_threads = called.threads > 0
        for outcome, given, lent in zip(called.outcomes, cases, sent, strict=True):
            outcome.args = [
                before if type(sent) in _UNCHANGED or is_stand_in(sent) else after
                for before, sent, after in zip(given, lent, outcome.args, strict=True)
            ]
            if outcome.error:
                self.errors.append(outcome.error)
        return called

    def _serve_until_done(self, cases: int) -> Called:
        endings = 0
        while True:
            reply = self.child.receive(Called, Use)
            if isinstance(reply, Called):
                return reply
            served = self._serve(reply)
            if served.error and served.error.kind == "Enough":
                endings += 1
                if endings > cases + _IGNORED_ENDINGS:
                    self.child.stop("steps", "kept going after it was told to stop: it took too many steps")
            self.child.send(served)

    def _serve(self, use: Use) -> Served:
        if use.handle not in self._handles:
            return Served(error=Raised("ReferenceError", "this object belongs to an earlier call"))
        target = self._handles[use.handle]
        if use.name and use.name not in getattr(target, "exposed", ()):
            self.child.stop_for_meddling()
        try:
            value = getattr(target, use.name) if use.name else target
            return Served(self._lend(value if use.args is None else value(*use.args, **use.kwargs)))
        except Enough as error:
            return Served(error=Raised("Enough", str(error)))
        except WRONG_VALUE_ERRORS as error:
            return Served(error=Raised(builtin_kind(type(error)), str(error)[:300]))
        except BaseException:
            # The test's own fault. The child is in mid-call, so it is of no more use.
            self.child.close()
            raise

    def _lend(self, value: Any) -> Any:
        if not is_handle(value):
            return value
        self._handles_made += 1
        self._handles[self._handles_made] = value
        exposed = getattr(value, "exposed", ())
        methods = tuple(name for name in exposed if callable(getattr(type(value), name, None)))
        attributes = tuple(name for name in exposed if name not in methods)
        return Handle(self._handles_made, methods, attributes, getattr(value, "stands_for", ""))
