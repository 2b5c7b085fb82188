"""A student's function as the tests see it: something to call, whose code runs in a child."""

import pickle
from collections.abc import Sequence
from typing import Any

from tdkit.sandbox.calls import (
    IMMUTABLE,
    WRONG_VALUE_ERRORS,
    Enough,
    Outcome,
    Raised,
    Remote,
    builtin_kind,
    is_handle,
    rebuild_error,
)
from tdkit.sandbox.changes import write_back
from tdkit.sandbox.child import Child
from tdkit.sandbox.protocol import Call, Called, Handle, Served, Use

_IGNORED_ENDINGS = 50


class RemoteFunction(Remote):
    def __init__(self, child: Child, name: str, source: str = "", max_lines: int = 0) -> None:
        self.__name__ = name
        self._defined_by = source, max_lines
        self.child = child
        self.errors: list[Raised] = []
        """What its calls have raised."""
        self.left_threads = False
        self._handles: dict[int, Any] = {}
        self._handles_made = 0

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        values = [*args, *kwargs.values()]
        (outcome,) = self.run([values], None, tuple(kwargs))
        for before, after in zip(values, outcome.args, strict=True):
            write_back(before, after)
        if outcome.error:
            raise rebuild_error(outcome.error)
        return outcome.result

    def run(
        self, cases: Sequence[Sequence[Any]], times: int | None, keywords: tuple[str, ...] = ()
    ) -> list[Outcome]:
        self._handles.clear()
        sent = [[arg if type(arg) in IMMUTABLE else self._lend(arg) for arg in args] for args in cases]
        self.child.send(
            Call(self.__name__, [pickle.dumps(args) for args in sent], keywords, times, *self._defined_by)
        )
        called = self._serve_until_done(len(cases))
        if [len(outcome.args) for outcome in called.outcomes] != [len(args) for args in cases]:
            self.child.stop_for_meddling()
        self.left_threads = called.threads > 0
        for outcome, given, lent in zip(called.outcomes, cases, sent, strict=True):
            outcome.args = [
                before if type(stand_in) in IMMUTABLE or type(stand_in) is Handle else after
                for before, stand_in, after in zip(given, lent, outcome.args, strict=True)
            ]
            if outcome.error:
                self.errors.append(outcome.error)
        return called.outcomes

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
            return Served(error=Raised(builtin_kind(error), str(error)[:300]))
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
