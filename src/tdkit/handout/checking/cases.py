"""Runs the pytest functions of test_visible.py on one answer, and tells each failure in a few lines."""

import hashlib
import inspect
import re
import reprlib
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from types import CodeType
from typing import Any

Function = Callable[..., Any]

_MAX_LINES, _MAX_LENGTH = 8, 600


@dataclass(frozen=True)
class Failure:
    message: str
    place: str = ""
    """The student's line that raised."""
    unanswered: bool = False
    raised: str = ""
    """The kind of error, where its wording depends on the answer's style or on Python's version."""


class _Notebook:
    def __init__(self, names: dict[str, Any]) -> None:
        self.__dict__ = names

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"{name} is not defined. Has its cell been run?")


@dataclass(frozen=True)
class Case:
    """One test function with one set of its parameters."""

    title: str
    test: Function
    parameters: dict[str, Any]
    module: dict[str, Any]

    def run(self, question: str, function: Any, names: Any = None, form: str = "function") -> Failure | None:
        """`names` are the notebook's globals, and `form` says what the question's fixture gives."""
        results: list[object] = []
        names = names or getattr(inspect.unwrap(function), "__globals__", {})
        notebook = _Notebook(names)

        def watched(*args: Any, **kwargs: Any) -> Any:
            results[:] = [function(*args, **kwargs)]
            return results[0]

        answer = {"function": watched, "object": function, "cell": notebook}[form]
        try:
            self._call(self.test, {"notebook": notebook, **self.parameters, question: answer})
        except BaseException as error:  # pytest's own failures are not Exceptions.
            if isinstance(error, KeyboardInterrupt) or type(error).__name__ == "Stopped":
                raise
            return _failure(error, question, names, results)
        return None

    def _call(self, function: Function, values: dict[str, Any]) -> Any:
        for name in _required(function):
            if name not in values:
                if name not in self.module:
                    raise LookupError(f"a public test cannot use the fixture {name}")
                value = self._call(inspect.unwrap(self.module[name]), values)
                values[name] = next(value) if inspect.isgenerator(value) else value
        return function(**{name: values[name] for name in _required(function)})


def collect(code: CodeType, question: str) -> list[Case]:
    """The question's cases, from a fresh run of the file, so that no answer changes the next one's inputs."""
    module: dict[str, Any] = {"__name__": __name__}
    exec(code, module)
    return [
        Case(_title(name, test), test, parameters, module)
        for name, test in _tests(module)
        if question in _required(test)
        for parameters in _parameter_sets(test)
    ]


def signature(failures: Sequence[Failure | None]) -> str:
    """Equal for two answers that the public tests cannot tell apart."""
    # An error in every test could have any cause, so only then does its wording count.
    throughout = all(failure and failure.raised for failure in failures)
    messages = [each and (each.message if throughout else each.raised or each.message) for each in failures]
    return hashlib.sha256(ascii(messages).encode()).hexdigest()[:12]


def _tests(namespace: dict[str, Any]) -> Iterator[tuple[str, Function]]:
    for name, value in namespace.items():
        if name.startswith("test") and inspect.isroutine(value):
            yield name, value
        elif name.startswith("Test") and inspect.isclass(value):
            instance = value()
            yield from _tests({member: getattr(instance, member) for member in vars(value)})


def _required(function: Function) -> tuple[str, ...]:
    code = function.__code__
    return code.co_varnames[inspect.ismethod(function) : code.co_argcount - len(function.__defaults__ or ())]


def _title(name: str, test: Function) -> str:
    return (test.__doc__ or "").strip().partition("\n")[0] or name[4:].replace("_", " ").strip().capitalize()


def _parameter_sets(test: Function) -> list[dict[str, Any]]:
    marks = getattr(test, "pytestmark", [])
    if any(mark.name in ("skip", "xfail") for mark in marks):
        return []
    axes = [_axis(*mark.args, **mark.kwargs) for mark in marks if mark.name == "parametrize"]
    return [{name: value for row in rows for name, value in row.items()} for rows in product(*axes)]


def _axis(argnames: str | Sequence[str], argvalues: Any, **_: Any) -> list[dict[str, Any]]:
    names = re.findall(r"\w+", argnames) if isinstance(argnames, str) else argnames
    bare = isinstance(argnames, str) and len(names) == 1
    rows = [row.values if hasattr(row, "marks") else (row,) if bare else row for row in argvalues]
    return [dict(zip(names, row, strict=True)) for row in rows]


def _failure(
    error: BaseException, question: str, notebook: dict[str, Any], results: list[object]
) -> Failure | None:
    if type(error).__name__ == "Skipped":
        return None
    if isinstance(error, NotImplementedError):
        return Failure("Replace `raise NotImplementedError` with your code.", unanswered=True)
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    theirs = [index for index, frame in enumerate(frames) if frame.f_globals is notebook]
    # A test's own environment or callback may object while the answer runs.
    objection = isinstance(error, AssertionError) and frames[-1].f_globals.get("__name__") == __name__
    if not objection and (theirs or any(frame.f_code.co_name == "watched" for frame in frames)):
        kind = type(error).__name__
        return Failure(
            _short(f"Your code raised {kind}: {error}".rstrip(": ")),
            _place(error, theirs[-1]) if theirs else "",
            raised="" if isinstance(error, KeyError | NameError) else kind,
        )
    if type(error).__name__ in ("AssertionError", "Failed") and str(error):
        return Failure(_short(str(error)))
    # A bare assert, or a test that could not make sense of the result.
    seen = "".join(f"{question} returned {_shown(result)}. " for result in results)
    if isinstance(error, AssertionError):
        return Failure(
            _short(f"{seen}This does not hold: {traceback.extract_tb(error.__traceback__)[-1].line}")
        )
    return Failure(_short(f"{seen}Checking that gave {type(error).__name__}: {error}"))


def _place(error: BaseException, index: int) -> str:
    frame = traceback.extract_tb(error.__traceback__)[index]
    return _short(f"in {frame.name}, line {frame.lineno}: {frame.line}".rstrip(": "))


def _shown(value: Any) -> str:
    text = reprlib.repr(value.tolist() if hasattr(value, "tolist") else value)
    return re.sub(r"\d+\.\d{7,}(?![\de])", lambda number: f"{float(number[0]):.6g}", text)


def _short(text: str) -> str:
    lines = [line.rstrip() for line in text.strip()[:_MAX_LENGTH].splitlines() if line.strip()]
    cut = len(lines) > _MAX_LINES or len(text.strip()) > _MAX_LENGTH
    return "\n".join(lines[:_MAX_LINES]) + (" ..." if cut else "")
