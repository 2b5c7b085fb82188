"""The worker's end of a fork server."""

import importlib.util
import os
import socket
import struct
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec

from tdkit.files import PACKAGE
from tdkit.sandbox.limits import Limits
from tdkit.sandbox.protocol import HEADER, Ready, Setup

# The server drops tdkit's own folder from its path once it has imported what it needs.
_START = """
import sys
home, control, *libraries = sys.argv[1:]
sys.path[:] = [*libraries, home]
from tdkit.sandbox.inside.server import main
sys.path.pop()
main(int(control))
"""
_NUMBER = struct.Struct("i")


class ServerFailed(Exception):
    """The fork server did not start, or has gone."""


class Server:
    """Starts at once, and warms up while the caller does something else."""

    def __init__(
        self, limits: Limits, private: Sequence[Path], helpers: dict[str, str], preload: Sequence[str] = ()
    ) -> None:
        self.limits = limits
        self._status_due = False
        self._control, theirs = socket.socketpair()
        self._complaints = tempfile.TemporaryFile()  # noqa: SIM115
        libraries = _libraries()
        # HOME lets Matplotlib find its font cache. The server clears all of these before it forks.
        environment = {name: os.environ[name] for name in ("HOME", "LD_LIBRARY_PATH") if name in os.environ}
        environment |= {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "Agg"}
        environment |= {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
        with theirs:
            self._process = subprocess.Popen(
                [
                    sys.executable,
                    "-SP",
                    "-Xutf8",
                    "-c",
                    _START,
                    PACKAGE.parent,
                    str(theirs.fileno()),
                    *libraries,
                ],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=self._complaints,
                env=environment,
                cwd="/",
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        setup = Setup(
            libraries,
            [str(path) for path in private],
            helpers,
            list(preload),
            tempfile.gettempdir(),
            limits.memory_mb,
            limits.disk_mb,
            limits.submission_seconds,
        )
        assert self._process.stdin
        with self._process.stdin as pipe:
            pipe.write(msgspec.msgpack.encode(setup))

    @cached_property
    def ready(self) -> Ready:
        size = HEADER.unpack(self._receive(HEADER.size))[1]
        ready = msgspec.msgpack.decode(self._receive(size), type=Ready)
        if ready.refusal:
            raise ServerFailed(ready.refusal)
        return ready

    def take_child(self) -> tuple[int, socket.socket]:
        """The waiting child's process id and channel. Only one is out at a time."""
        if self.ready and self._status_due:
            self.exit_status()
        data, descriptors, _, _ = socket.recv_fds(self._control, _NUMBER.size, 1)
        if not descriptors:
            raise ServerFailed(self.last_complaint())
        return _NUMBER.unpack(data)[0], socket.socket(fileno=descriptors[0])

    def end_child(self) -> None:
        """Has the server kill it, empty its scratch folder and fork the next, without waiting for that."""
        with suppress(ConnectionError):
            self._control.sendall(b".")
        self._status_due = True

    def exit_status(self) -> int:
        self._status_due = False
        return int(_NUMBER.unpack(self._receive(_NUMBER.size))[0])

    def last_complaint(self) -> str:
        self._complaints.seek(0)
        lines = self._complaints.read().decode(errors="replace").splitlines()
        return lines[-1] if lines else "the fork server stopped"

    def close(self) -> None:
        self._control.close()
        self._process.wait()
        self._complaints.close()

    def _receive(self, size: int) -> bytes:
        data = self._control.recv(size, socket.MSG_WAITALL)
        if len(data) < size:
            raise ServerFailed(self.last_complaint())
        return data


def _libraries() -> list[str]:
    """The standard library and installed packages, without the course or any other folder on the path."""
    standard = Path(os.__file__).parent
    numpy = importlib.util.find_spec("numpy")
    homes = {standard, Path(numpy.origin).parent.parent if numpy and numpy.origin else standard}
    return [
        entry
        for entry in dict.fromkeys(sys.path)
        if Path(entry) in homes or Path(entry).name in ("site-packages", "dist-packages", "lib-dynload")
    ]
