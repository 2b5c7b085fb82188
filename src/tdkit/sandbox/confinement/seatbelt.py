"""Confinement on macOS."""

import ctypes
import json
from collections.abc import Callable, Iterable
from pathlib import Path

from tdkit.sandbox.confinement.paths import Readable


def profile(readable: Readable, scratch: str) -> str:
    """Denies all that it does not name: the network, new processes and signals to others among them."""
    own = Path(scratch).resolve()
    return f"""(version 1)
(deny default)
(allow file-read-metadata)
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "kern.os"))
(allow file-read* {_filters("subpath", [*readable.whole, own])} {_filters("literal", readable.listed)})
(allow file-read* file-write-data (literal "/dev/null"))
(allow file-write-create file-write-data file-write-unlink {_filters("subpath", [own])})
"""


def _filters(kind: str, paths: Iterable[Path]) -> str:
    return " ".join(f"({kind} {json.dumps(str(path), ensure_ascii=False)})" for path in paths)


def prepare(readable: Readable, scratch: str) -> Callable[[], None]:
    system = ctypes.CDLL("/usr/lib/libSystem.B.dylib")
    rules = profile(readable, scratch).encode()

    def restrict() -> None:
        problem = ctypes.c_char_p()
        if system.sandbox_init(rules, ctypes.c_uint64(0), ctypes.byref(problem)):
            raise OSError(f"sandbox_init: {problem.value!r}")

    return restrict
