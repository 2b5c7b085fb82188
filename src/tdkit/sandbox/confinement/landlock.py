"""Landlock rules, kept as a descriptor so that a child enters them with one call."""

import os
import stat
import struct
from contextlib import suppress
from pathlib import Path

from tdkit.sandbox.confinement.libc import call
from tdkit.sandbox.confinement.paths import Readable

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_WRITE, _READ, _LIST, _REMOVE_DIR, _REMOVE_FILE, _MAKE_DIR, _MAKE_FILE, _REFER, _TRUNCATE = (
    1 << bit for bit in (1, 2, 3, 4, 5, 7, 8, 13, 14)
)
_FILE_RIGHTS = _READ | _WRITE | _TRUNCATE
_SCRATCH_RIGHTS = _FILE_RIGHTS | _LIST | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _REFER
# How many file rights each version of Landlock knows.
_RIGHTS_SINCE = {1: 13, 2: 14, 3: 15, 5: 16}


def version() -> int:
    """Landlock's ABI version, or 0 if the kernel has none."""
    try:
        return call("syscall", _CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def build_ruleset(readable: Readable, scratch: str) -> int:
    abi = version()
    known = (1 << max(count for since, count in _RIGHTS_SINCE.items() if since <= abi)) - 1
    tcp, signals_and_abstract_sockets = (3 if abi >= 4 else 0), (3 if abi >= 6 else 0)
    handled = struct.pack("=QQQ", known, tcp, signals_and_abstract_sockets)
    ruleset = call("syscall", _CREATE_RULESET, handled, len(handled), 0)
    for paths, rights in ((readable.whole, _READ | _LIST), (readable.listed, _LIST)):
        for path in paths:
            with suppress(FileNotFoundError, PermissionError):
                _grant(ruleset, path, rights)
    _grant(ruleset, Path(os.devnull), _FILE_RIGHTS & known)
    _grant(ruleset, Path(scratch), _SCRATCH_RIGHTS & known)
    return ruleset


def _grant(ruleset: int, path: Path, rights: int) -> None:
    descriptor = os.open(path, os.O_PATH)
    try:
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            rights &= _FILE_RIGHTS
        if rights:
            call("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, descriptor), 0)
    finally:
        os.close(descriptor)


def enter(ruleset: int) -> None:
    call("syscall", _RESTRICT_SELF, ruleset, 0)
