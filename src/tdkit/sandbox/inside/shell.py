"""A kernel's own IPython shell, with no client, no window and no other program to call."""

import importlib
import os
import re
import sys
from functools import cache
from typing import Any


class Inert:
    """Takes any call and has any attribute, and does nothing."""

    def __call__(self, *args: Any, **kwargs: Any) -> "Inert":
        return self

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self


@cache
def get_ipython() -> Any:
    from ipykernel.zmqshell import ZMQInteractiveShell
    from IPython.core.interactiveshell import ExecutionResult
    from IPython.core.profiledir import ProfileDir
    from jupyter_client.session import Session
    from traitlets.config import Config

    shell: Any = ZMQInteractiveShell.instance(
        user_module=sys.modules["__main__"],
        config=Config({"HistoryManager": {"enabled": False}, "IPKernelApp": {}}),
        ipython_dir=os.getcwd(),
        profile_dir=ProfileDir(),
    )
    shell.displayhook.session = shell.display_pub.session = Session()
    shell.kernel = shell.system = shell.enable_gui = shell.showtraceback = Inert()
    shell.enable_matplotlib = lambda gui=None: (None, "agg")
    shell.last_execution_result = ExecutionResult(None)  # type: ignore[no-untyped-call]
    shell.getoutput = _refuse
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    shell.extension_manager.load_extension("storemagic")
    timeit = shell.find_line_magic("timeit")

    def time_once(line: str, cell: str | None = None) -> Any:
        return timeit("-n1 -r1 " + re.sub(r"^(?:(-[oq] )|-[nr] ?\d+ ?)*", r"\1", line), cell, shell.user_ns)

    shell.register_magic_function(time_once, "line_cell", "timeit")
    return shell


def _refuse(command: str, **options: Any) -> None:
    raise PermissionError(f"shell commands are not permitted in grading: {command}")


def go_to_cell(inputs: list[str], count: int) -> None:
    """Does what a kernel does between cells, which fills `In` and is when `%autoreload` acts."""
    shell = get_ipython()
    history = shell.history_manager
    if skipped := inputs[len(history.input_hist_raw) - 1 : count]:
        for source in skipped:
            history.store_inputs(len(history.input_hist_raw), source)
        importlib.invalidate_caches()
        shell.events.trigger("post_execute")
        shell.events.trigger("pre_run_cell", Inert())


def keep_output(value: object, count: int) -> None:
    """As `_` and `Out[count]`."""
    shell = get_ipython()
    shell.execution_count += count - shell.displayhook.prompt_count
    if value is not None:
        shell.displayhook.update_user_ns(value)
