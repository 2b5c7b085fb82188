"""Linux calls that Python's standard library does not wrap."""

import ctypes
import os

_libc = ctypes.CDLL(None, use_errno=True)


def call(name: str, *args: int | bytes | None) -> int:
    # Variadic calls take full machine words, where ctypes would pass a C int.
    result: int = getattr(_libc, name)(*[ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args])
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{name}: {os.strerror(number)}")
    return result
