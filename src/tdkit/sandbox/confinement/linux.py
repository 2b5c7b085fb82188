"""The two ways to confine a child on Linux."""

import ctypes
import os
import signal
import struct
from collections.abc import Callable

from tdkit.sandbox.confinement import landlock
from tdkit.sandbox.confinement.libc import call
from tdkit.sandbox.confinement.paths import Readable

_SET_PDEATHSIG, _SET_SECCOMP, _SET_NO_NEW_PRIVS = 1, 22, 38
_CAPABILITIES_V3 = struct.pack("=Ii", 0x20080522, 0)
_READ_ANY_FILE = 1 << 2


def with_landlock(readable: Readable, scratch: str) -> Callable[[], None]:
    ruleset = landlock.build_ruleset(readable, scratch)
    load_filter = _filter_loader(writes=True)
    # Root keeps one power, to read a Python that lives in someone's home. Landlock still bounds it.
    held = ctypes.create_string_buffer(24)
    call("capget", _CAPABILITIES_V3, ctypes.addressof(held))
    kept = struct.unpack_from("=I", held)[0] & _READ_ANY_FILE
    capabilities = struct.pack("=6I", kept, kept, 0, 0, 0, 0)

    def restrict() -> None:
        call("capset", _CAPABILITIES_V3, capabilities)
        _bind_to_parent()
        landlock.enter(ruleset)
        load_filter()

    return restrict


def as_unprivileged_user(scratch: str) -> Callable[[], None]:
    """File modes cannot keep a user out of /tmp, so here a child writes no file at all."""
    # From the range that systemd leaves for short-lived users; one a server, so scratch folders stay apart.
    user = 61184 + os.getpid() % 4096
    os.chown(scratch, -1, user)
    os.chmod(scratch, 0o750)
    load_filter = _filter_loader(writes=False)

    def restrict() -> None:
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
        _bind_to_parent()
        load_filter()

    return restrict


def _bind_to_parent() -> None:
    call("prctl", _SET_PDEATHSIG, signal.SIGKILL.value, 0, 0, 0)
    call("prctl", _SET_NO_NEW_PRIVS, 1, 0, 0, 0)


def _filter_loader(*, writes: bool) -> Callable[[], None]:
    from tdkit.sandbox.confinement.seccomp import compile_filter

    program = compile_filter(writes=writes)
    instructions = ctypes.create_string_buffer(program)

    def load() -> None:
        call(
            "prctl",
            _SET_SECCOMP,
            2,
            struct.pack("HP", len(program) // 8, ctypes.addressof(instructions)),
            0,
            0,
        )

    return load
