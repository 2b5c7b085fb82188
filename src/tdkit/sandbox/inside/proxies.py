"""Stand-ins for the environments and callbacks that stay in the worker."""

import pkgutil
from collections.abc import Callable
from functools import partial
from typing import Any

from tdkit.sandbox.protocol import Handle

Ask = Callable[[int, str, tuple[Any, ...] | None, dict[str, Any]], Any]


def proxy_for(handle: Handle, ask: Ask) -> Any:
    def call(name: str, /, *args: Any, **kwargs: Any) -> Any:
        return ask(handle.number, name, args, kwargs)

    if not handle.methods and not handle.attributes:
        return lambda *args, **kwargs: ask(handle.number, "", args, kwargs)
    proxy = Proxy()
    vars(proxy).update({name: partial(call, name) for name in handle.methods}, _handle=handle, _ask=ask)
    return proxy


class Proxy:
    _handle: Handle
    _ask: Ask

    def __getattr__(self, name: str) -> Any:
        if name not in self._handle.attributes:
            raise AttributeError(f"the object that the tests pass has no attribute {name!r}")
        return self._ask(self._handle.number, name, None, {})

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._ask(self._handle.number, "", args, kwargs)

    def __copy__(self) -> "Proxy":
        return self

    def __deepcopy__(self, memo: object) -> "Proxy":
        return self

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        return pkgutil.resolve_name(self._handle.stands_for) if self._handle.stands_for else Proxy
