"""PyTorch's values as plain parts, and back. A gradient flows from the test's process through the child's."""

import io
import pickle
from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from typing import Any

import torch

LENT: ContextVar[list[Any]] = ContextVar("lent")
"""The test's tensors that the answer has been given; in the child, its copies of them."""
_DTYPES = {str(value): value for value in vars(torch).values() if isinstance(value, torch.dtype)}


def tensors_in(value: object) -> list[Any]:
    """Wherever they are: in a batch, a network or an optimizer."""
    found = []

    class Finder(pickle.Pickler):
        def reducer_override(self, part: Any) -> Any:
            if not isinstance(part, torch.Tensor):
                return NotImplemented
            found.append(part)
            return int, ()

    Finder(io.BytesIO()).dump(value)
    return found


def taken_apart(value: Any) -> list[Any] | None:
    """The name of a builder and its arguments."""
    if isinstance(value, torch.Tensor):
        data = value.detach().to_dense()
        numbers = (data.float() if data.dtype == torch.bfloat16 else data).numpy(force=True)
        parts = [numbers, value.dtype, value.requires_grad, isinstance(value, torch.nn.Parameter)]
        if value.is_leaf:
            return ["tensor", *parts, value.grad, None]
        return ["tensor", *parts, None, partial(_gradients, value, LENT.get([]))]
    if isinstance(value, torch.Size):
        return ["size", list(value)]
    if isinstance(value, torch.device):
        return ["device", str(value)]
    return ["dtype", str(value)] if isinstance(value, torch.dtype) else None


def _gradients(result: Any, copies: list[Any], upstream: Any) -> list[Any]:
    """In the child. Its own parameters get their gradients too, as by any call of `backward`."""
    for copy in copies:
        copy.grad = None
    result.backward(upstream, retain_graph=True)
    found = [copy.grad for copy in copies]
    for copy in copies:
        copy.grad = None
    return found


class _Across(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, gradients: Any, result: Any, *lent: Any) -> Any:
        context.gradients = gradients
        return result.clone()

    @staticmethod
    def backward(context: Any, *upstream: Any) -> Any:
        pairs = zip(context.gradients(*upstream), context.needs_input_grad[2:], strict=True)
        return None, None, *(gradient if needed else None for gradient, needed in pairs)


def _tensor(numbers: Any, dtype: Any, learns: bool, is_parameter: bool, grad: Any, gradients: Any) -> Any:
    tensor = torch.from_numpy(numbers).to(_DTYPES[str(dtype)]).requires_grad_(learns)
    if callable(gradients):
        return _Across.apply(gradients, tensor, *LENT.get([]))
    tensor = torch.nn.Parameter(tensor, learns) if is_parameter else tensor
    tensor.grad = grad
    return tensor


def write_back(before: Any, after: Any) -> Any:
    if before.shape != after.shape or before.dtype != after.dtype:
        return after
    if not torch.equal(before, after):
        before.data.copy_(after.detach())
    if before.is_leaf and after.grad is not None:
        before.grad = after.grad
    return before


BUILDERS: dict[str, Callable[..., Any]] = {
    "tensor": _tensor,
    "size": torch.Size,
    "device": lambda name: torch.device(str(name)),
    "dtype": _DTYPES.__getitem__,
}
