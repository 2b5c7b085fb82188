"""An assignment's pytest tests, collected once and run again for each answer."""

import copy
import inspect
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

import numpy as np
import pytest
from _pytest.tmpdir import tmppath_result_key

from tdkit.authoring.plugin import FIXTURE_STATE, FIXTURES, FixtureState
from tdkit.course.data import among_files
from tdkit.course.materials import Materials
from tdkit.course.modules import describe_fault, time_limit
from tdkit.errors import UserError
from tdkit.results import BrokenTest
from tdkit.sandbox import randomness
from tdkit.sandbox.calls import WRONG_VALUE_ERRORS, AnswerError, Enough, Function, Remote, Stopped
from tdkit.sandbox.changes import Undoable, close_figures

T = TypeVar("T")
_UNUSED_PLUGINS = (
    "terminal terminalprogress cacheprovider stepwise capture logging warnings faulthandler junitxml doctest "
    "pastebin unraisableexception threadexception subtests setuponly setupplan"
)
_FAILURES = (AnswerError, Enough, pytest.fail.Exception, pytest.skip.Exception, *WRONG_VALUE_ERRORS)


class TestFault(Exception):
    """A test went wrong in a way that no answer is to blame for."""

    __test__ = False

    def __init__(self, test: BrokenTest) -> None:
        super().__init__(test.reason)
        self.test = test


@dataclass
class Criterion:
    id: str
    title: str
    weight: float = 1
    supporting: bool = False
    essential: bool = False
    mistake: str = ""
    """The id of one that losing it proves, if it is the first to be lost."""
    tests: list[pytest.Function] = field(default_factory=list)


class Suite:
    def __init__(self, materials: Materials, session: pytest.Session) -> None:
        self.hidden: dict[str, list[Criterion]] = {name: [] for name in materials.code_questions}
        self.visible: dict[str, list[Criterion]] = {name: [] for name in materials.code_questions}
        self.faults: dict[str, BrokenTest] = {}
        """By question: a hidden test that the reference itself fails."""
        self.idle: list[str] = []
        """Tests that take no question, and so mark nothing."""
        self.permitted: dict[str, set[tuple[str, str]] | None] = {}
        """By question, once known: how the tests hand values to the reference's objects. None allows all."""
        self._questions = materials.questions
        self._trying: Undoable | None = None
        self._parameters: dict[pytest.Function, dict[str, Any]] = {}
        self._fixtures = session.config.stash[FIXTURE_STATE]
        self._folder = materials.assignment.autograder
        self._arguments: dict[pytest.Function, dict[str, Any]] = {}
        for test in session.items:
            if isinstance(test, pytest.Function):
                self._file(test, materials)
        for name, criteria in self.hidden.items():
            if name not in self.faults and all(criterion.supporting for criterion in criteria):
                raise UserError(f"{name} has no hidden test in autograder/{materials.assignment.module}/.")

    def _file(self, test: pytest.Function, materials: Materials) -> None:
        asked = [name for name in materials.assignment.settings.points if name in test.fixturenames]
        if len(asked) > 1:
            raise UserError(f"{test.name} takes both {asked[0]} and {asked[1]}. A test is for one question.")
        if not asked and "reference" not in test.fixturenames:
            self.idle.append(test.name)
        if not asked or asked[0] not in self.hidden or test.get_closest_marker("xfail"):
            return
        (question,) = asked
        is_visible = test.path.name.startswith("test_visible")
        if not is_visible and question not in self.faults:
            try:
                with (
                    self.trying(question, materials.reference(question)),
                    time_limit(materials.assignment.patience),
                ):
                    error = self._run(test)
            except Stopped as stop:
                error, self.faults[question] = None, _broken(test, f"in {test.name} the reference {stop}")
            if isinstance(error, pytest.skip.Exception):
                return
            if error:
                self.faults[question] = _broken(
                    test, f"the reference fails {test.name}: {describe_fault(error)}"
                )
        criteria = (self.visible if is_visible else self.hidden)[question]
        new = _criterion_of(test)
        known = next((criterion for criterion in criteria if criterion.id == new.id), new)
        if known is new:
            criteria.append(new)
        known.tests.append(test)

    @contextmanager
    def trying(self, question: str, function: Function) -> Iterator[None]:
        """Makes the question's fixture give this function, or else what the notebook behind it holds."""
        if self._questions[question].form == "function":
            self._fixtures.functions[question] = self._trying = Undoable(function)
        self._fixtures.notebook = _notebook_behind(question, function)
        try:
            yield
        finally:
            self._fixtures.functions.clear()
            self._fixtures.notebook = None

    def names_read(self, question: str) -> set[str]:
        """Every attribute and global that its hidden tests name."""
        tests = (test for criterion in self.hidden[question] for test in criterion.tests)
        return {name for test in tests for name in test.function.__code__.co_names}

    @contextmanager
    def under_a_public_seed(self) -> Iterator[None]:
        remembered, self._arguments, self._fixtures.public_seed = self._arguments, {}, True
        try:
            yield
        finally:
            self._arguments, self._fixtures.public_seed = remembered, False

    def failure(self, criterion: Criterion, failed_before: set[str]) -> BaseException | None:
        """Why the function being tried fails this criterion, if it does."""
        self._fixtures.failed = failed_before
        for test in criterion.tests:
            error = self._run(test)
            # A test may also say so with `raise Exception("...")`, or with an exception of its own.
            if isinstance(error, _FAILURES) or (error and _is_a_verdict(error)):
                return error
            if error:
                raise TestFault(_broken(test, f"{test.name} raised {describe_fault(error)}")) from error
        return None

    def _run(self, test: pytest.Function) -> BaseException | None:
        randomness.seed()
        close_figures()
        needs_a_notebook = "notebook" in test.fixturenames or not self._fixtures.functions
        try:
            if test in self._arguments and (self._fixtures.notebook is not None or not needs_a_notebook):
                self._call_directly(test)
            else:
                self._run_with_pytest(test)
        except (Exception, *_FAILURES) as error:
            return error
        finally:
            if self._trying:
                self._trying.undo()
        return None

    def _run_with_pytest(self, test: pytest.Function) -> None:
        hooks = test.ihook
        if hasattr(test, "callspec"):
            # A test may change its own parameters, which pytest expects to use only once.
            pristine = self._parameters.setdefault(test, dict(test.callspec.params))
            with suppress(TypeError, copy.Error):
                test.callspec.params.update(copy.deepcopy(pristine))
        # pytest has no public way to run a collected test twice; this gives it new fixtures.
        test._initrequest()
        # `tmp_path` ends by looking up how the test went, in a report that is never made here.
        test.stash[tmppath_result_key] = {}
        try:
            hooks.pytest_runtest_setup(item=test)
            test.runtest()
            if _is_plain(test, {*FIXTURES, *self.hidden, "notebook"}):
                self._arguments[test] = dict(test.funcargs)
        finally:
            # The folder that holds every test stays set up, which saves importing it each time.
            folder = next((node for node in test.listchain() if node.path == self._folder), test.session)
            hooks.pytest_runtest_teardown(item=test, nextitem=folder)

    def _call_directly(self, test: pytest.Function) -> None:
        """Our fixtures give the same values each time, and setting them up would slow a run by a quarter."""
        notebook, functions = self._fixtures.notebook, self._fixtures.functions
        arguments: dict[str, Any] = {**self._arguments[test], **functions, "notebook": notebook}
        for name in arguments.keys() & self.hidden.keys() - functions.keys():
            arguments[name] = notebook if self._questions[name].form == "cell" else getattr(notebook, name)
        if "rng" in arguments:
            arguments["rng"] = np.random.default_rng(arguments["seed"])
        test.function(**{name: arguments[name] for name in _parameters(test.function)})


def _broken(test: pytest.Function, reason: str) -> BrokenTest:
    return BrokenTest(test.originalname.removeprefix("test_"), reason)


class _Names:
    def __init__(self, names: dict[str, Any]) -> None:
        self.__dict__ = names


def _notebook_behind(question: str, function: Function) -> Any:
    """A student's, or the globals of a changed copy of the reference."""
    if isinstance(function, Remote):
        return getattr(function, "notebook", None)
    methods = vars(function).values() if inspect.isclass(function) else [function]
    names: dict[str, Any] = next(
        (inspect.unwrap(each).__globals__ for each in methods if inspect.isfunction(each)), {}
    )
    return _Names(names) if names and names.get(question) is function else None


def _is_a_verdict(error: BaseException) -> bool:
    kind = type(error)
    return kind is Exception or (kind.__module__ != "builtins" and kind.__bases__ == (Exception,))


def _is_plain(test: pytest.Function, ours: set[str]) -> bool:
    """A function, not parametrized, that uses only tdkit's fixtures."""
    return test.cls is None and not hasattr(test, "callspec") and {*test.fixturenames} - {"request"} <= ours


@cache
def _parameters(function: Function) -> list[str]:
    return [
        name for name, taken in inspect.signature(function).parameters.items() if taken.default is taken.empty
    ]


def _criterion_of(test: pytest.Function) -> Criterion:
    name = test.originalname.removeprefix("test_")
    title = (test.function.__doc__ or "").strip().partition("\n")[0] or name.replace("_", " ").capitalize()

    def described(
        id: str | None = None,
        weight: float = 1,
        supporting: bool = False,
        essential: bool = False,
        mistake: str = "",
    ) -> Criterion:
        if not weight > 0:
            raise TypeError("its weight must be above 0")
        return Criterion(
            id or (f"{test.cls.__name__}.{name}" if test.cls else name),
            title,
            weight,
            supporting,
            essential,
            mistake,
        )

    mark = test.get_closest_marker("criterion")
    try:
        return described(*mark.args, **mark.kwargs) if mark else described()
    except TypeError as error:
        raise UserError(f"The criterion mark on {test.name} is wrong: {error}") from None


class _Driver:
    """A pytest plugin that takes over once the tests are collected."""

    def __init__(self, materials: Materials, work: Callable[[Suite], Any]) -> None:
        self._materials = materials
        self._work = work
        self.results: list[Any] = []
        self.error: BaseException | None = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[FIXTURE_STATE] = FixtureState(self._materials.assignment.course)

    def pytest_exception_interact(self, node: pytest.Collector, call: pytest.CallInfo[Any]) -> None:
        if call.excinfo and not self.error:
            cause = call.excinfo.value.__cause__ or call.excinfo.value
            self.error = UserError(f"{node.nodeid} cannot be loaded: {describe_fault(cause)}")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        try:
            if not self.error:
                self.results.append(self._work(Suite(self._materials, session)))
        except BaseException as error:
            self.error = error
        return True


def with_suite(materials: Materials, work: Callable[[Suite], T]) -> T:
    """Collects the assignment's tests, and calls `work` with them while pytest's session is open."""
    assignment = materials.assignment
    if not assignment.autograder.is_dir():
        raise UserError(f"{assignment.name} has no tests: {assignment.autograder} is missing.")
    driver = _Driver(materials, work)
    root = assignment.course.root
    options = [str(assignment.autograder), "-c", os.devnull, f"--rootdir={root}", f"--confcutdir={root}"]
    options += ["--assert=plain", "--disable-plugin-autoload", "-ptdkit.authoring.plugin"]
    options += [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
    with pytest.MonkeyPatch.context() as patch, among_files(assignment):
        for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
            patch.delenv(name, raising=False)
        status = pytest.main(options, plugins=[driver])
    if driver.error:
        raise driver.error
    if not driver.results:
        raise UserError(f"pytest could not collect {assignment.autograder} (exit status {int(status)}).")
    result: T = driver.results[0]
    return result
