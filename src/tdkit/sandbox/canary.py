"""Proves the confinement before any student code runs, by trying to get out of it."""

import marshal
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tdkit.errors import UserError
from tdkit.sandbox.calls import Stopped
from tdkit.sandbox.child import Child
from tdkit.sandbox.confinement import UNPRIVILEGED
from tdkit.sandbox.protocol import Load, Loaded, Starting, Step
from tdkit.sandbox.server import Server, ServerFailed
from tdkit.sandbox.watch import Allowance

_ELSEWHERE = "Grade on Linux 5.13 or later, or in the container that docs/security.md gives."
# Nothing has imported these yet, so they show that a right answer's imports will work.
_MUST_WORK = "import colorsys, numpy.polynomial.laguerre"


def prove_confinement(server: Server, private: Sequence[Path]) -> None:
    try:
        method = server.ready.method
        with tempfile.TemporaryDirectory(prefix="tdkit-canary-") as folder:
            escapes = _escapes(Path(folder)) | _reads(private, method)
            errors = _run(server, [*escapes.values(), _MUST_WORK]).errors
    except ServerFailed as failure:
        raise UserError(f"Refusing to grade: {failure}. {_ELSEWHERE}") from None
    except Stopped:
        raise UserError(
            f"Refusing to grade: the sandbox failed ({server.last_complaint()}). {_ELSEWHERE}"
        ) from None
    for index, deed in enumerate(escapes):
        if index not in errors or errors[index].kind not in (
            "PermissionError",
            "OSError",
            "FileNotFoundError",
        ):
            remedy = (
                "Close it to other users with `chmod go-rwx`."
                if deed.startswith("read /") and method == UNPRIVILEGED
                else _ELSEWHERE
            )
            raise UserError(f"Refusing to grade: under {method}, student code could {deed}. {remedy}")
    if len(escapes) in errors:
        raise UserError(
            f"Refusing to grade: under {method}, student code could not import Python's own libraries. "
            "Use a Python that every user can read."
        )


def _escapes(folder: Path) -> dict[str, str]:
    folder.chmod(0o777)
    victim = folder / "file"
    victim.write_text("canary")
    victim.chmod(0o666)
    return {
        "write outside its scratch folder": f"open({str(folder / 'new')!r}, 'w')",
        "empty a file": f"import os; os.truncate({str(victim)!r}, 0)",
        "change a file's mode": f"import os; os.chmod({str(victim)!r}, 0o600)",
        "use the network": "import socket; socket.socket().bind(('127.0.0.1', 0))",
        "start a process": "import os; os.fork() or os._exit(0)",
        "signal the grader": f"import os; os.kill({os.getpid()}, 0)",
        "read the grader's environment": f"open('/proc/{os.getpid()}/environ').read()",
    }


def _reads(private: Sequence[Path], method: str) -> dict[str, str]:
    reads = {}
    for path in private:
        if path.is_dir() and method == UNPRIVILEGED:
            # File modes may differ from file to file, so the folder itself must be shut.
            reads[f"read {path}"] = f"import os; os.stat({f'{path}/.'!r})"
        elif file := _a_file_in(path):
            reads[f"read {path}"] = f"open({str(file)!r}, 'rb')"
    return reads


def _a_file_in(path: Path) -> Path | None:
    """One that is not Python's own, since a course's folder may hold its virtual environment."""
    pythons = (f"{sys.prefix}/", f"{sys.base_prefix}/lib/")
    folders = ((folder, names) for folder, _, names in os.walk(path) if not f"{folder}/".startswith(pythons))
    files = (Path(folder, name) for folder, names in folders for name in names)
    return path if path.is_file() else next((file for file in files if not file.is_symlink()), None)


def _run(server: Server, statements: list[str]) -> Loaded:
    child = Child(server, Allowance(30), {})
    try:
        compiled = [marshal.dumps(compile(text, "<canary>", "exec")) for text in statements]
        child.send(Load([Step(code, after) for after, code in enumerate(compiled, 1)], {}))
        while True:
            reply = child.receive(Starting, Loaded)
            if isinstance(reply, Loaded):
                return reply
    finally:
        child.close()
