"""What the student has run since the kernel started, and short messages in place of tracebacks."""

import ast
import contextlib
import io
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from typing import Any, TextIO

from IPython.core.getipython import get_ipython


def shell() -> Any:
    return get_ipython()


def cells_run() -> list[str]:
    return list(shell().history_manager.input_hist_raw) if shell() else []


def parsed(cell: str) -> list[ast.stmt] | None:
    python = re.sub(r"\A\s*%%.*", "", cell)
    try:
        return ast.parse(shell().transform_cell(python) if shell() else python).body
    except SyntaxError:
        return None


def attempts(name: str, cells: Iterable[str]) -> list[ast.stmt | None]:
    """Each statement in these cells that gives this answer. None stands for one that cannot be parsed."""
    found: list[ast.stmt | None] = []
    for cell in cells:
        if re.search(rf"(?m)^\s*((def|class) +{name}\b|{name} *[=:])", cell):
            if (body := parsed(cell)) is None:
                found.append(None)
            else:
                found += [node for node in body if re.match(rf"(def )?{name}( =|:|\()", _headline(node))]
    return found


def _headline(node: ast.stmt) -> str:
    return f"def {node.name}(" if isinstance(node, ast.FunctionDef | ast.ClassDef) else ast.unparse(node)


def is_stub(attempt: ast.stmt) -> bool:
    """Or a dict with `...` left in it."""
    if isinstance(attempt, ast.ClassDef):
        methods = [node for node in attempt.body if isinstance(node, ast.FunctionDef)]
        return bool(methods) and all(map(is_stub, methods))
    if isinstance(attempt, ast.FunctionDef):
        code = attempt.body[ast.get_docstring(attempt) is not None :]
        return all(ast.unparse(node).startswith("raise NotImplementedError") for node in code)
    return any(isinstance(node, ast.Constant) and node.value is ... for node in ast.walk(attempt))


def unquoted(attempt: ast.stmt | None, options: Collection[str], env: Collection[str]) -> str:
    """Advice, if an option was written as a name."""
    names = (node.id for node in ast.walk(attempt or ast.Pass()) if isinstance(node, ast.Name))
    bare = [name for name in names if name.lower() in map(str.lower, options) and name not in env]
    return f'Put it in quotes: "{bare[0]}", not {bare[0]}.' if bare else ""


def explain_name_errors(questions: dict[str, Any], provided: Collection[str]) -> None:
    """From now on, a cell that lacks one of the handout's names, or a pair of quotes, says so in a line."""

    def explain(kernel: Any, kind: type, error: NameError, traceback: Any, tb_offset: Any = None) -> None:
        advice = [
            unquoted(attempt, form.get("options", ()), kernel.user_ns)
            for name, form in questions.items()
            for attempt in attempts(name, cells_run()[-1:])
        ]
        if error.name in (*questions, *provided):
            advice.append(f"{error.name} has not been run yet. Run the cells above this one first.")
        if any(advice):
            kernel.show_usage_error(next(filter(None, advice)))
        else:
            kernel.showtraceback((kind, error, traceback), running_compiled_code=True)

    if shell():
        shell().set_custom_exc((NameError,), explain)


class _FirstLines(io.TextIOBase):
    def __init__(self, screen: TextIO, most: int) -> None:
        self.lines = 0
        self._screen = screen
        self._most = most

    def write(self, text: str) -> int:
        if self.lines < self._most:
            self._screen.write(text)
        self.lines += text.count("\n")
        return len(text)


@contextlib.contextmanager
def printing_at_most(lines: int) -> Iterator[None]:
    """A `print` in a function's loop helps to find a fault, but thousands of lines only swell the file."""
    first = _FirstLines(sys.stdout, lines)
    with contextlib.redirect_stdout(first):
        yield
    if 0 < lines < first.lines:
        print(f"... and {first.lines - lines:,} more lines that your code printed.")
