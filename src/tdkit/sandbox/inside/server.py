"""The fork server: it imports the libraries once, then keeps one confined child ready at all times."""

import gc
import importlib
import os
import shutil
import signal
import socket
import struct
import subprocess
import sys
import tempfile
from contextlib import suppress
from typing import NoReturn

import msgspec

from tdkit.sandbox import codec
from tdkit.sandbox.confinement import Confinement, Unavailable, prepare
from tdkit.sandbox.inside import surroundings
from tdkit.sandbox.inside.runner import Runner
from tdkit.sandbox.protocol import OUT_OF_MEMORY_EXIT, Ready, Setup, frame

_CHANNEL = 3


def main(descriptor: int) -> NoReturn:
    control = socket.socket(fileno=descriptor)
    setup = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Setup)
    scratch = tempfile.mkdtemp(prefix="tdkit-scratch-", dir=setup.temporary)
    try:
        # The worker may go at any moment, even by kill -9. All that is left to do then is to tidy up.
        with suppress(ConnectionError):
            _serve(control, setup, scratch)
    finally:
        _empty(scratch)
        os.rmdir(scratch)
    os._exit(0)


def _serve(control: socket.socket, setup: Setup, scratch: str) -> None:
    surroundings.offer_helpers(setup.helpers | codec.sources_for_libraries())
    for module in setup.preload:
        # A module that fails here fails again in the child, where it is reported.
        with suppress(Exception):
            importlib.import_module(module)
    try:
        confinement = prepare(setup, scratch)
    except Unavailable as error:
        control.sendall(frame(msgspec.msgpack.encode(Ready(refusal=str(error)))))
        return
    runner = Runner(_CHANNEL, surroundings.furnish(scratch))
    control.sendall(frame(msgspec.msgpack.encode(Ready(scratch, confinement.method))))
    # Collections in a child would otherwise touch, and so copy, every page that holds an object.
    gc.freeze()
    while _lend_child(control, confinement, runner):
        _empty(scratch)


def _lend_child(control: socket.socket, confinement: Confinement, runner: Runner) -> bool:
    ours, theirs = socket.socketpair()
    pid = os.fork()
    if not pid:
        _be_child(theirs.fileno(), confinement, runner)
    try:
        with ours, theirs:
            socket.send_fds(control, [struct.pack("i", pid)], [ours.fileno()])
        more = control.recv(1)
    finally:
        os.kill(pid, signal.SIGKILL)
        status = os.waitpid(pid, 0)[1]
    control.sendall(struct.pack("i", os.waitstatus_to_exitcode(status)))
    return bool(more)


def _be_child(channel: int, confinement: Confinement, runner: Runner) -> NoReturn:
    status = 1
    try:
        confinement.enter()
        os.dup2(channel, _CHANNEL)
        os.dup2(1, 2)
        os.closerange(_CHANNEL + 1, 1 << 16)
        runner.serve()
    except MemoryError:
        status = OUT_OF_MEMORY_EXIT
    except OSError as error:
        os.write(2, f"{error}\n".encode())
    finally:
        os._exit(status)


def _empty(scratch: str) -> None:
    entries = [entry.path for entry in os.scandir(scratch)]
    try:
        for path in entries:
            shutil.rmtree(path) if os.path.isdir(path) else os.unlink(path)
    except (OSError, RecursionError):
        # Folders made with no permissions, or nested deeper than Python's own tools can go.
        for command in (["chmod", "-R", "u+rwx", scratch], ["find", scratch, "-mindepth", "1", "-delete"]):
            subprocess.run(command, check=True, env={"PATH": os.defpath})
