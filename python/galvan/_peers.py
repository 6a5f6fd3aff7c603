"""Other libraries' arrays: seeing their memory, ordering work against them, and making them."""

from __future__ import annotations

import importlib
import math
import operator
import sys
from typing import TYPE_CHECKING, Any

import numpy as np

from galvan import _core, _dtypes
from galvan._device import CPU, CUDA, HOST, METAL, uri_of
from galvan._dtypes import DType, NDArray

if TYPE_CHECKING:
    from galvan._array import Array

LEGACY_STREAM = 1  # DLPack's name for CUDA's default stream, and CUDA's own.
_NO_ORDERING = -1
_PLAIN_DEVICE_TYPES = {3: CPU, 13: CUDA}  # For pinned and for managed memory.


def row_major(shape: tuple[int, ...], itemsize: int) -> tuple[int, ...]:
    strides = []
    for extent in reversed(shape):
        strides.append(itemsize)
        itemsize *= extent
    return tuple(reversed(strides))


class _HostBytes:
    def __init__(self, pointer: int, size: int, read_only: bool, owner: object) -> None:
        self.owner = owner
        data = (pointer, read_only)
        self.__array_interface__ = {"version": 3, "shape": (size,), "typestr": "|u1", "data": data}


class View:
    """Where an array's elements are. Strides, `low` and `high` count bytes."""

    pointer: int  # Of the first element; on metal, the buffer object.
    offset = 0  # From `pointer` to the first element.
    peer: Peer | None = None  # The library whose work on the memory ours must follow.
    array: Array | None = None  # Set for one of ours.

    def __init__(
        self,
        source: Any,
        place: _core.Place,
        dtype: DType,
        shape: tuple[int, ...],
        strides: tuple[int, ...] | None,
        read_only: bool,
    ) -> None:
        self.source = source
        self.owner: object = source  # What keeps the memory alive.
        self.place = place
        self.dtype = dtype
        self.shape = shape
        self.read_only = read_only
        self.size = math.prod(shape)
        packed = row_major(shape, dtype.itemsize)
        self.strides = packed if strides is None else strides
        self.is_contiguous = True
        # The bytes that it spans, relative to the first element.
        self.low, self.high = 0, self.size * dtype.itemsize
        if self.size and self.strides != packed:
            reaches = [(n - 1) * stride for n, stride in zip(shape, self.strides, strict=True)]
            self.is_contiguous = reaches == [
                (n - 1) * s for n, s in zip(shape, packed, strict=True)
            ]
            self.low = sum(reach for reach in reaches if reach < 0)
            self.high = sum(reach for reach in reaches if reach > 0) + dtype.itemsize

    @property
    def is_foreign_host(self) -> bool:
        return self.array is None and self.place == HOST

    @property
    def where(self) -> str:
        if self.array is not None:
            return self.array.device.uri
        return "the host" if self.place == HOST else uri_of(self.place)

    def numpy(self) -> NDArray:
        """A NumPy array of the same memory, which must be the host's."""
        if self.size == 0:
            return np.empty(self.shape, self.dtype)
        return np.ndarray(self.shape, self.dtype, self.numpy_span(), -self.low, self.strides)

    def numpy_span(self) -> NDArray:
        """The bytes from the lowest to the highest, of an array on the host that has some."""
        size = self.high - self.low
        return np.asarray(_HostBytes(self.pointer + self.low, size, self.read_only, self.owner))


def view_of_numpy(array: NDArray) -> View:
    if array.dtype.hasobject or not array.dtype.isnative:
        raise TypeError(f"it holds {array.dtype}, which no device can read")
    view = View(array, HOST, array.dtype, array.shape, array.strides, not array.flags.writeable)
    view.pointer = array.ctypes.data
    return view


def _view_of_capsule(source: object, capsule: object) -> View:
    pointer, offset, place, code, shape, strides, read_only = _core.dlpack_read(capsule)
    kind = _PLAIN_DEVICE_TYPES.get(place[0], place[0])
    place = HOST if kind == CPU else (kind, place[1])
    uri_of(place)
    dtype = _dtypes.from_dlpack(*code)
    in_bytes = None if strides is None else tuple(stride * dtype.itemsize for stride in strides)
    view = View(source, place, dtype, tuple(shape), in_bytes, bool(read_only))
    if view.size and not pointer:
        raise BufferError("it has no memory")
    view.pointer, view.offset = (pointer, offset) if kind == METAL else (pointer + offset, 0)
    view.owner = capsule
    return view


class Peer:
    """Any library that speaks DLPack or the buffer protocol."""

    # Whether `stream` tells where the library's next work goes. If not, the host waits for us.
    tells_stream = False

    def view(self, source: Any) -> View:
        if not hasattr(source, "__dlpack__"):
            return view_of_numpy(np.asarray(memoryview(source)))
        is_cuda = _PLAIN_DEVICE_TYPES.get(kind := source.__dlpack_device__()[0], kind) == CUDA
        stream = {"stream": LEGACY_STREAM} if is_cuda else {}
        try:
            capsule = source.__dlpack__(max_version=(1, 0), **stream)
        except TypeError:  # A producer from before DLPack 1.0.
            capsule = source.__dlpack__(**stream)
        return _view_of_capsule(source, capsule)

    def stream(self, ordinal: int) -> int:
        """The CUDA stream on which an array that was just viewed is ready."""
        return LEGACY_STREAM

    def keeps(self, stream: int) -> bool:
        """Whether the stream lives as long as the process, so that a queue can wrap it."""
        return self.tells_stream and stream == 0

    def contiguous(self, source: Any) -> Any:
        """A row-major copy of an array on a GPU."""
        raise ValueError("it is not contiguous; make it so with the library that it came from")

    def empty(self, shape: tuple[int, ...], dtype: DType, place: _core.Place) -> Any:
        """A new array from the library's own allocator, or None to have one of ours adopted."""
        return None

    def adopt(self, array: Array) -> Any:
        """One of our arrays as the library's kind."""
        return array


class _NumPy(Peer):
    def view(self, source: Any) -> View:
        return view_of_numpy(np.asarray(source))

    def adopt(self, array: Array) -> Any:
        return array.__array__()


class _Torch(Peer):
    tells_stream = True

    def view(self, source: Any) -> View:
        torch = sys.modules["torch"]
        if source.is_mps:
            torch.mps.synchronize()
        is_lazy = source.is_conj() or source.is_neg()  # Its memory holds other values than it.
        plain = source.resolve_conj().resolve_neg() if is_lazy else source
        view = _view_of_capsule(source, torch.utils.dlpack.to_dlpack(plain.detach()))
        view.read_only = is_lazy
        return view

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
    tells_stream = True

    def view(self, source: Any) -> View:
        capsule_of = operator.methodcaller("__dlpack__", stream=_NO_ORDERING)
        _core.adapt_arrays(sys.modules["cupy"].ndarray, capsule_of, self.stream)
        return _view_of_capsule(source, capsule_of(source))

    def stream(self, ordinal: int) -> int:
        return int(sys.modules["cupy"].cuda.get_current_stream(ordinal).ptr)

    def contiguous(self, source: Any) -> Any:
        with source.device:
            return source.copy(order="C")

    def empty(self, shape: tuple[int, ...], dtype: DType, place: _core.Place) -> Any:
        cupy = sys.modules["cupy"]
        with cupy.cuda.Device(place[1]):
            return cupy.empty(shape, dtype)


class _Jax(Peer):
    def view(self, source: Any) -> View:
        view = super().view(source)
        view.read_only = True  # JAX's capsules do not say so.
        return view

    def adopt(self, array: Array) -> Any:
        return importlib.import_module("jax.dlpack").from_dlpack(array)


class _Mlx(Peer):
    def adopt(self, array: Array) -> Any:
        return importlib.import_module("mlx.core").from_dlpack(array)


NUMPY, TORCH, _JAX, _ANY = _NumPy(), _Torch(), _Jax(), Peer()
_PEERS = {
    "numpy": NUMPY,
    "torch": TORCH,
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
    if hasattr(value, "__dlpack__"):
        return True
    try:
        memoryview(value)  # type: ignore[arg-type]
    except TypeError:
        return False
    return True
