"""Other libraries' arrays: seeing their memory, ordering work against them, and making them."""

from __future__ import annotations

import functools
import importlib
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from galvan import _core, _dtypes
from galvan._dtypes import DType
from galvan._interop.protocols import (
    view_of_capsule,
    view_of_cuda_interface,
    view_of_dlpack,
    view_of_numpy,
)
from galvan._interop.view import Peer, View
from galvan._places import CPU, CUDA, METAL

_NO_ORDERING = -1


class _Standard(Peer):
    """Any library that speaks DLPack, the CUDA array interface or the buffer protocol."""

    def view(self, source: Any) -> View:
        if hasattr(source, "__dlpack__"):
            return view_of_dlpack(source)
        if hasattr(source, "__cuda_array_interface__"):
            return view_of_cuda_interface(source)
        return view_of_numpy(np.asarray(memoryview(source)))


class _NumPy(_Standard):
    def view(self, source: Any) -> View:
        return view_of_numpy(np.asarray(source))

    def adopt(self, array: Any) -> Any:
        return array.__array__()


class _Torch(_Standard):
    needs_wait = False

    @functools.cached_property
    def _autograd(self) -> Any:
        return importlib.import_module("galvan._interop.autograd")

    def view(self, source: Any) -> View:
        torch = sys.modules["torch"]
        self._autograd.check(source)
        if type(source) in (torch.Tensor, torch.nn.Parameter):
            _core.accept_arrays(type(source), self._autograd.note_quickly)
        if source.is_mps:
            torch.mps.synchronize()
        is_lazy = source.is_conj() or source.is_neg()  # Its memory holds other values than it.
        plain = source.resolve_conj().resolve_neg() if is_lazy else source
        view = view_of_capsule(source, torch.utils.dlpack.to_dlpack(plain.detach()))
        view.read_only, view.origin = is_lazy, (self, source)
        return view

    def note(self, reads: Sequence[Any], writes: Sequence[Any], labels: Sequence[str]) -> None:
        self._autograd.note(reads, writes, labels)

    def note_shader(self, reads: Sequence[Any], writes: Sequence[Any]) -> list[Callable[[], None]]:
        return list(self._autograd.note_shader(writes))

    def is_recorded(self, source: Any) -> bool:
        return bool(self._autograd.is_recorded(source))

    def stream(self, ordinal: int) -> int:
        return int(sys.modules["torch"].cuda.current_stream(ordinal).cuda_stream)

    def keeps(self, stream: int) -> bool:
        return True  # They come from a pool.

    def contiguous(self, source: Any) -> Any:
        return source.detach().contiguous()

    def maker(self, dtype: DType, place: _core.Place) -> Callable[[Any], Any]:
        torch = importlib.import_module("torch")
        device = {CPU: "cpu", CUDA: f"cuda:{place[1]}", METAL: "mps"}[place[0]]
        element = getattr(torch, _dtypes.name_of(dtype))
        return functools.partial(torch.empty, dtype=element, device=torch.device(device))

    def fill(self, array: Any, value: Any) -> None:
        array.fill_(value)


class _CuPy(_Standard):
    needs_wait = False

    def view(self, source: Any) -> View:
        cupy = sys.modules["cupy"]
        _core.adapt_arrays(cupy.ndarray, cupy.cuda.get_current_stream)
        return view_of_capsule(source, source.__dlpack__(stream=_NO_ORDERING))

    def stream(self, ordinal: int) -> int:
        return int(sys.modules["cupy"].cuda.get_current_stream(ordinal).ptr)

    def keeps(self, stream: int) -> bool:
        return stream == 0

    def contiguous(self, source: Any) -> Any:
        with source.device:
            return source.copy(order="C")

    def maker(self, dtype: DType, place: _core.Place) -> Callable[[Any], Any]:
        cupy = sys.modules["cupy"]

        def make(shape: Any) -> Any:
            if cupy.cuda.runtime.getDevice() == place[1]:
                return cupy.empty(shape, dtype)
            with cupy.cuda.Device(place[1]):
                return cupy.empty(shape, dtype)

        return make


class _Jax(_Standard):
    needs_wait = False  # Its arrays never change.

    def view(self, source: Any) -> View:
        if isinstance(source, sys.modules["jax"].core.Tracer):
            raise TypeError(
                "JAX cannot transform Galvan's work; call it through jax.pure_callback, "
                "and give that a gradient with jax.custom_vjp"
            )
        view = super().view(source)
        view.read_only = True  # JAX's capsules do not say so.
        return view

    def adopt(self, array: Any) -> Any:
        return importlib.import_module("jax.dlpack").from_dlpack(array)


def _refuse_gradient(*_: object) -> None:
    raise ValueError("Galvan's work has no gradient; give it one with mx.custom_function")


def _is_transformed(mx: Any, arrays: Sequence[Any]) -> bool:
    """Whether a transformation is following any of them, which MLX shows only by this refusal."""
    try:
        mx.async_eval([mx.stop_gradient(array) for array in arrays])
    except ValueError:
        return True
    return False


def _numpy_of_mlx(mx: Any, array: Any) -> Any:
    if array.dtype != mx.bfloat16:
        return np.asarray(array)
    return np.asarray(array.view(mx.uint16)).view(_dtypes.named("bfloat16"))


class _Mlx(_Standard):
    moves_on_write = True
    lends_to_numpy = True

    def view(self, source: Any) -> View:
        try:
            view = super().view(source)
        except ValueError as error:
            if "transformation" not in str(error):
                raise
            raise ValueError(
                "MLX cannot trace Galvan's work; call it outside mx.vmap and mx.compile, "
                "or use galvan.mlx.compile"
            ) from None
        view.origin = self, source
        return view

    def unshare(self, source: Any) -> None:
        """Otherwise its copies would change too, and results that are not yet evaluated.

        An update of no elements makes MLX copy the memory if anything else holds it.
        """
        mx = sys.modules["mlx.core"]
        _core.owners_collect()
        if source.ndim and source.size:
            source[mx.array([], mx.int32)] = mx.zeros((), source.dtype)
        else:
            source[...] = mx.where(True, source, source)

    def note(self, reads: Sequence[Any], writes: Sequence[Any], labels: Sequence[str]) -> None:
        """Otherwise MLX would take what is written for a constant, whose gradient is zero."""
        mx = sys.modules["mlx.core"]
        if not writes or not _is_transformed(mx, [*reads, *writes]):
            return
        written = mx.custom_function(lambda *arrays: arrays[: len(writes)])
        written.vjp(_refuse_gradient)
        written.jvp(_refuse_gradient)
        for array, marked in zip(writes, written(*writes, *reads), strict=True):
            array[...] = marked

    def is_following(self, source: Any) -> bool:
        return _is_transformed(sys.modules["mlx.core"], [source])

    def as_numpy(self, values: Sequence[Any]) -> list[Any] | None:
        mx = sys.modules["mlx.core"]
        if _is_transformed(mx, [value for value in values if type(value) is mx.array]):
            return None
        return [_numpy_of_mlx(mx, value) if type(value) is mx.array else value for value in values]

    def adopt(self, array: Any) -> Any:
        mx = sys.modules.get("mlx.core") or importlib.import_module("mlx.core")
        if type(array) is np.ndarray and array.dtype.kind == "V":
            return mx.from_dlpack(array.view(np.uint16)).view(mx.bfloat16)
        return mx.from_dlpack(array)


NUMPY, _JAX, _ANY = _NumPy(), _Jax(), _Standard()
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
