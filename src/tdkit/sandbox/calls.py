"""Calling the function under test, which is either in this process or a student's in the sandbox.

Either way it gets its own copy of each argument, except for handles, which stay with the test:

- a callable, which the function can only call;
- an object with an `exposed` tuple of the attribute names that the function may use. It may also say
  `stands_for = "package.Class"`, which makes `isinstance` true in the sandbox.

Handles are whole arguments, never parts of one. They see copies of what they are passed.
"""

import builtins
import inspect
import pickle
import sys
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from functools import lru_cache, wraps
from numbers import Number
from types import FrameType
from typing import Any

import numpy as np
from msgspec import Struct

Function = Callable[..., Any]

_LIBRARIES = ("numpy", "statistics", "json", "decimal", "pandas")

WRONG_VALUE_ERRORS = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    RuntimeError,
    StopIteration,
    TypeError,
    ValueError,
)
"""What a sound test may raise when it is given a value of the wrong shape. Any other is the test's fault."""


class AnswerError(Exception):
    """A base of every exception that is rebuilt from one raised in another process."""

    def __init__(self, message: str) -> None:
        Exception.__init__(self, message)

    def __str__(self) -> str:
        return str(self.args[0])


class Enough(BaseException):
    """Raised by a handle to end the call at once, as when a loop has taken too many steps."""


class Stopped(BaseException):
    """The sandbox ended the student's process: a limit was passed, or it crashed."""

    def __init__(self, cause: str, description: str) -> None:
        super().__init__(description)
        self.cause = cause

    @property
    def concerns_submission(self) -> bool:
        """The time that ran out was the whole submission's, so no one statement or question is to blame."""
        return self.cause in ("hurry", "budget")

    @property
    def is_timeout(self) -> bool:
        return self.cause in ("time", "wall", "circle")


class Raised(Struct, frozen=True, array_like=True):
    kind: str
    """The nearest built-in exception class, or "Enough"."""
    message: str = ""
    subject: str = ""
    """The name, module or file that was missing."""
    sites: tuple[tuple[int, int], ...] = ()
    """The student's (cell, line) pairs, outermost first."""
    origin: str = ""
    """The exception's own class, as "module:name"."""


class Outcome(Struct, array_like=True):
    result: Any
    args: list[Any]
    """The arguments as they are afterwards."""
    error: Raised | None = None


class Remote(ABC):
    """Stands for a function, and makes batches of calls to it in its own way."""

    @abstractmethod
    def __call__(self, *args: Any, **kwargs: Any) -> Any: ...

    @abstractmethod
    def run(self, cases: Sequence[Sequence[Any]], times: int | None) -> list[Outcome]: ...


class Script(ABC):
    """As a first argument, it is not passed to the answer: it is given the answer and the other arguments."""

    @abstractmethod
    def play(self, answer: Any, seen: list[Any]) -> Any: ...


def invoke(function: Function, args: list[Any], kwargs: dict[str, Any], times: int | None) -> Any:
    # `isinstance` would make an environment's proxy import the class that it stands for.
    if args and issubclass(type(args[0]), Script):
        return args[0].play(function, *args[1:])
    return function(*args, **kwargs) if times is None else [function(*args, **kwargs) for _ in range(times)]


def run_all(function: Function, cases: Sequence[Sequence[Any]]) -> list[Outcome]:
    """Calls it once for each tuple of arguments, in order, in one round trip. `cases` is left unchanged."""
    if isinstance(function, Remote):
        return function.run(cases, None)
    return [_run_here(function, args, None) for args in cases]


def repeat(function: Function, args: Sequence[Any], times: int) -> Outcome:
    """Calls it many times on one copy of the arguments, as to sample it. The result lists all results."""
    if isinstance(function, Remote):
        return function.run([args], times)[0]
    return _run_here(function, args, times)


def bounded(function: Function, lines: int = 20_000, file: str = "") -> Function:
    """Stops it after this many lines of its own file, or of that one. Unlike a clock, that repeats."""
    file = file or getattr(inspect.unwrap(function), "__code__", bounded.__code__).co_filename

    @wraps(function, updated=())
    def counted(*args: Any, **kwargs: Any) -> Any:
        left = lines

        def count(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal left
            if (left := left - 1) < 0:
                raise Enough("it does not finish")
            return count

        before = sys.gettrace()
        sys.settrace(lambda frame, *_: count if frame.f_code.co_filename == file else None)
        try:
            return function(*args, **kwargs)
        finally:
            sys.settrace(before)

    return counted


IMMUTABLE = frozenset({int, float, str, bool, type(None)})
_DATA = IMMUTABLE | {dict, list, tuple, np.ndarray}


def is_plain(value: object) -> bool:
    """Numbers, text, NumPy's values, and collections of them."""
    if is_stand_in(value):
        return False
    if isinstance(value, dict):
        return all(map(is_plain, [*value, *value.values()]))
    if isinstance(value, list | tuple | set | frozenset | deque):
        return all(map(is_plain, value))
    return isinstance(value, Number | str | bytes | range | np.ndarray | np.generic | None)


def is_stand_in(value: object) -> bool:
    return hasattr(type(value), "_tdkit")


def is_handle(value: object) -> bool:
    """A stand-in belongs in the child, and a network has to be there for gradients to flow through it."""
    if type(value) in _DATA or is_stand_in(value) or hasattr(type(value), "state_dict"):
        return False
    return callable(value) or hasattr(value, "exposed")


def builtin_kind(kind: type) -> str:
    return next(cls.__name__ for cls in kind.__mro__ if cls.__module__ == "builtins")


def origin_of(kind: type) -> str:
    return f"{kind.__module__}:{kind.__name__}"[:200]


def rebuild_error(raised: Raised) -> BaseException:
    """An exception of the same built-in kind, unless that kind would end the process that raises it."""
    if raised.kind == "Enough":
        return Enough(raised.message)
    return error_class(raised.kind, raised.origin)(raised.message)


@lru_cache(maxsize=256)
def error_class(builtin: str, origin: str) -> type[AnswerError]:
    """The same class each time, so that a test can catch an exception that the notebook defines."""
    module, _, name = origin.partition(":")
    # A library's own exception, such as NumPy's LinAlgError, is kept if this process has it too.
    library = sys.modules.get(module) if module.partition(".")[0] in _LIBRARIES else None
    kind = getattr(library, "__dict__", {}).get(name) or getattr(builtins, builtin, None)
    if isinstance(kind, type) and issubclass(kind, Exception) and kind not in (Exception, ExceptionGroup):
        return type(builtin, (AnswerError, kind), {})
    return type("AnswerError", (AnswerError,), {})


def _run_here(function: Function, given: Sequence[Any], times: int | None) -> Outcome:
    args = [
        value if type(value) in IMMUTABLE or is_handle(value) else pickle.loads(pickle.dumps(value))
        for value in given
    ]
    try:
        return Outcome(invoke(function, args, {}, times), args)
    except Enough as error:
        return Outcome(None, args, Raised("Enough", str(error)))
    except Exception as error:
        return Outcome(None, args, Raised(builtin_kind(type(error)), str(error)))
