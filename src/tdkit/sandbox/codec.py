"""Plain data from a child to the worker, as MessagePack. Decoding builds only the types listed here."""

import numbers
from collections import UserList, deque
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

import msgspec
import numpy as np

MAX_DEPTH = 32
_TUPLE, _SET, _FROZENSET, _BIG_INT, _COMPLEX, _ARRAY, _SCALAR, _GENERATOR, _OPAQUE = range(9)
_ARRAY_KINDS = "biufcUS"
_SCALAR_TYPES = {np.dtype(code).type: code for code in "?bhilqBHILQefdU"}
_SCALARS_BY_CODE = {code: kind for kind, code in _SCALAR_TYPES.items()}
_BIT_GENERATORS = ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")


class Opaque:
    """Stands for a value that is not plain data. It equals nothing."""

    def __init__(self, kind: str) -> None:
        self.kind = kind

    def __repr__(self) -> str:
        return f"<{self.kind}>"


class _Tagged:
    """A value that MessagePack has no type for. Unlike msgspec's `Ext`, it can be a dict key."""

    __slots__ = ("extension",)

    def __init__(self, tag: int, content: object) -> None:
        self.extension = msgspec.msgpack.Ext(tag, pack(content))


pack: Callable[[object], bytes] = msgspec.msgpack.Encoder(enc_hook=lambda tagged: tagged.extension).encode


def flatten(value: Any, within: tuple[int, ...] = ()) -> Any:
    """The value in a form that `pack` takes. A subclass becomes its base, so it keeps no trick."""
    kind = type(value)
    if kind is float or kind is bool or value is None:
        return value
    if kind is str:
        return value if value.isascii() else value.encode(errors="replace").decode()
    if kind is int:
        return value if -(1 << 63) <= value < 1 << 63 else _Tagged(_BIG_INT, hex(value))
    if kind in _SCALAR_TYPES:
        return _Tagged(_SCALAR, (_SCALAR_TYPES[kind], flatten(value.item())))
    if len(within) > MAX_DEPTH or id(value) in within:
        return _Tagged(_OPAQUE, "nested without end")
    within = (*within, id(value))
    if kind is dict or issubclass(kind, Mapping):
        return {
            flatten(key, within): item if type(item) is float else flatten(item, within)
            for key, item in value.items()
        }
    if issubclass(kind, list | deque | range | UserList):
        return [flatten(item, within) for item in value]
    for base, tag in ((tuple, _TUPLE), (set, _SET), (frozenset, _FROZENSET)):
        if issubclass(kind, base):
            return _Tagged(tag, [flatten(item, within) for item in value])
    return _flatten_other(value, kind, within)


def _flatten_other(value: Any, kind: type, within: tuple[int, ...]) -> Any:
    if issubclass(kind, np.ndarray):
        array = np.asarray(value)
        if array.dtype.kind not in _ARRAY_KINDS:
            return flatten(array.tolist(), within)
        return _Tagged(_ARRAY, [array.dtype.str, array.shape, array.tobytes()])
    if issubclass(kind, np.random.Generator):
        return _Tagged(_GENERATOR, flatten(value.bit_generator.state))
    if issubclass(kind, str):
        return flatten(str.__str__(value))
    if issubclass(kind, int):
        return flatten(int.__int__(value))
    if issubclass(kind, float):
        return float.__float__(value)
    if issubclass(kind, numbers.Real | Decimal):
        return float(value)
    if issubclass(kind, numbers.Complex):
        return _Tagged(_COMPLEX, [float(value.real), float(value.imag)])
    if issubclass(kind, bytes | bytearray):
        return bytes(value)
    return _Tagged(_OPAQUE, flatten(kind.__name__[:40]))


def _array(content: Any) -> Any:
    code, shape, data = content
    dtype = np.dtype(str(code))
    # A shape such as (10**9, 0) holds no bytes, yet a test would take an age to walk it.
    if dtype.kind not in _ARRAY_KINDS or np.prod([max(1.0, side) for side in shape]) > max(len(data), 1024):
        raise ValueError("not a plain array")
    return np.frombuffer(data, dtype).reshape(shape).copy()


def _scalar(content: Any) -> Any:
    code, item = content
    if not isinstance(item, int | float | str):
        raise ValueError("not a scalar")
    return _SCALARS_BY_CODE[code](item)


def _generator(state: Any) -> np.random.Generator:
    if state["bit_generator"] not in _BIT_GENERATORS:
        raise ValueError("not one of NumPy's generators")
    bits = getattr(np.random, state["bit_generator"])(0)
    bits.state = state
    return np.random.Generator(bits)


_BUILDERS: dict[int, Callable[[Any], Any]] = {
    _TUPLE: tuple,
    _SET: set,
    _FROZENSET: frozenset,
    _BIG_INT: lambda digits: int(digits, 16),
    _COMPLEX: lambda parts: complex(*parts),
    _ARRAY: _array,
    _SCALAR: _scalar,
    _GENERATOR: _generator,
    _OPAQUE: lambda kind: Opaque(str(kind)[:40]),
}


def build_extension(tag: int, data: memoryview) -> Any:
    return _BUILDERS[tag](_unpack(data))


_unpack = msgspec.msgpack.Decoder(ext_hook=build_extension).decode
