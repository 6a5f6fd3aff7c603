"""Other libraries' arrays: seeing their memory, ordering work against them, and making them."""

from __future__ import annotations

import importlib
import operator
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from galvan import _core, _dtypes
from galvan._device import CPU, CUDA, METAL
from galvan._dtypes import DType
from galvan._view import (
    LEGACY_STREAM,
    View,
    view_of_capsule,
    view_of_cuda_interface,
    view_of_dlpack,
    view_of_numpy,
)

if TYPE_CHECKING:
    from galvan._array import Array

_NO_ORDERING = -1


class Peer:
    """Any library that speaks DLPack, the CUDA array interface or the buffer protocol."""

    # Its next work on an array could go to any stream, so the host waits for ours.
    needs_wait = True

    def view(self, source: Any) -> View:
        if hasattr(source, "__dlpack__"):
            return view_of_dlpack(source)
        if hasattr(source, "__cuda_array_interface__"):
            return view_of_cuda_interface(source)
        return view_of_numpy(np.asarray(memoryview(source)))

    def will_write(self, source: Any, label: str = "it") -> None:
        """Tells the library that work may change its array in place, which it can refuse."""

    def stream(self, ordinal: int) -> int:
        """The CUDA stream on which an array that was just viewed is ready."""
        return LEGACY_STREAM

    def keeps(self, stream: int) -> bool:
        """Whether the stream lives as long as the process, so that a queue can wrap it."""
        return False

    def contiguous(self, source: Any) -> Any:
        """A row-major copy of an array on a GPU."""
        raise ValueError("it is not contiguous; make it so with the library that it came from")

    def empty(self, shape: tuple[int, ...], dtype: DType, place: _core.Place) -> Any:
        """A new array from the library's own allocator, or None to have one of ours adopted."""
        return None

    def adopt(self, array: Array) -> Any:
        """One of our arrays as the library's kind."""
        return array

    def derive(self, outputs: list[Any], inputs: Sequence[Any]) -> list[Any]:
        """A kernel's outputs, known to the library as depending on its inputs if that matters."""
        return outputs


class _NumPy(Peer):
    def view(self, source: Any) -> View:
        return view_of_numpy(np.asarray(source))

    def adopt(self, array: Array) -> Any:
        return array._on_host()


class _Torch(Peer):
    needs_wait = False

    def view(self, source: Any) -> View:
        torch = sys.modules["torch"]
        if type(source) in (torch.Tensor, torch.nn.Parameter):
            _core.accept_arrays(type(source), self.will_write)
        if source.is_mps:
            torch.mps.synchronize()
        is_lazy = source.is_conj() or source.is_neg()  # Its memory holds other values than it.
        plain = source.resolve_conj().resolve_neg() if is_lazy else source
        view = view_of_capsule(source, torch.utils.dlpack.to_dlpack(plain.detach()))
        view.read_only = is_lazy
        return view

    def will_write(self, source: Any, label: str = "it") -> None:
        """Otherwise autograd would miss the change, and give wrong gradients."""
        torch = sys.modules["torch"]
        if source.requires_grad and torch.is_grad_enabled():
            raise ValueError(
                f"{label} may be written, but autograd is recording it; call this in an "
                "autograd.Function or under torch.no_grad(), or pass its .data if it is only read"
            )
        torch.autograd.graph.increment_version(source)

    def stream(self, ordinal: int) -> int:
        return int(sys.modules["torch"].cuda.current_stream(ordinal).cuda_stream)

    def keeps(self, stream: int) -> bool:
        return True  # They come from a pool.

    def contiguous(self, source: Any) -> Any:
        return source.detach().contiguous()

    def empty(self, shape: tuple[int, ...], dtype: DType, place: _core.Place) -> Any:
        torch = importlib.import_module("torch")
        device = {CPU: "cpu", CUDA: f"cuda:{place[1]}", METAL: "mps"}[place[0]]
        return torch.empty(shape, dtype=getattr(torch, _dtypes.name_of(dtype)), device=device)


class _CuPy(Peer):
    needs_wait = False

    def view(self, source: Any) -> View:
        capsule_of = operator.methodcaller("__dlpack__", stream=_NO_ORDERING)
        _core.adapt_arrays(sys.modules["cupy"].ndarray, capsule_of, self.stream)
        return view_of_capsule(source, capsule_of(source))

    def stream(self, ordinal: int) -> int:
        return int(sys.modules["cupy"].cuda.get_current_stream(ordinal).ptr)

    def keeps(self, stream: int) -> bool:
        return stream == 0

    def contiguous(self, source: Any) -> Any:
        with source.device:
            return source.copy(order="C")

    def empty(self, shape: tuple[int, ...], dtype: DType, place: _core.Place) -> Any:
        cupy = sys.modules["cupy"]
        with cupy.cuda.Device(place[1]):
            return cupy.empty(shape, dtype)


class _Jax(Peer):
    needs_wait = False  # Its arrays never change.

    def view(self, source: Any) -> View:
        view = super().view(source)
        view.read_only = True  # JAX's capsules do not say so.
        return view

    def adopt(self, array: Array) -> Any:
        return importlib.import_module("jax.dlpack").from_dlpack(array)


def _refuse_gradient(*_: object) -> None:
    raise ValueError("a custom kernel has no gradient; give it one with mx.custom_function")


class _Mlx(Peer):
    def adopt(self, array: Array) -> Any:
        return importlib.import_module("mlx.core").from_dlpack(array)

    def derive(self, outputs: list[Any], inputs: Sequence[Any]) -> list[Any]:
        """Otherwise MLX would take them for constants, and give a gradient of zero."""
        mx = importlib.import_module("mlx.core")
        arrays = [value for value in inputs if isinstance(value, mx.array)]
        if not arrays:
            return outputs
        kernel = mx.custom_function(lambda *_: outputs)
        kernel.vjp(_refuse_gradient)
        kernel.jvp(_refuse_gradient)
        return list(kernel(*arrays))


NUMPY, _JAX, _ANY = _NumPy(), _Jax(), Peer()
_PEERS = {
    "numpy": NUMPY,
    "torch": _Torch(),
    "cupy": _CuPy(),
    "jax": _JAX,
    "jaxlib": _JAX,
    "mlx": _Mlx(),
}


def peer_of(value: object) -> Peer:
    """The library that the value's type, or a base of it, belongs to."""
    for base in type(value).__mro__:
        if peer := _PEERS.get(base.__module__.partition(".")[0]):
            return peer
    return _ANY


def is_array(value: object) -> bool:
    """Whether it is an array of some library's. NumPy's scalars are not."""
    if isinstance(value, int | float | complex | np.generic | list | tuple | dict | str | type):
        return False
    if hasattr(value, "__dlpack__") or hasattr(value, "__cuda_array_interface__"):
        return True
    try:
        memoryview(value)  # type: ignore[arg-type]
    except TypeError:
        return False
    return True
