"""Where an array's elements are, as each protocol for sharing memory tells it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from galvan import _core, _cuda, _dtypes
from galvan._device import CPU, CUDA, HOST, METAL, Device, uri_of
from galvan._dtypes import DType, NDArray

if TYPE_CHECKING:
    from galvan._array import Array
    from galvan._peers import Peer

LEGACY_STREAM = 1  # CUDA's default stream, to CUDA, DLPack and the CUDA array interface alike.
_DLPACK_VERSION = (1, 3)
_PLAIN_DEVICE_TYPES = {3: CPU, 13: CUDA}  # For pinned and for managed memory.


def _row_major(shape: tuple[int, ...], itemsize: int) -> tuple[int, ...]:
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
    origin: tuple[Peer, Any] | None = None  # The array that it is to a library that tracks its use.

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
        packed = _row_major(shape, dtype.itemsize)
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


def _check_dtype(dtype: DType) -> None:
    if dtype.hasobject or not dtype.isnative:
        raise TypeError(f"it holds {dtype}, which no device can read")


def view_of_numpy(array: NDArray) -> View:
    _check_dtype(array.dtype)
    view = View(array, HOST, array.dtype, array.shape, array.strides, not array.flags.writeable)
    view.pointer = array.ctypes.data
    return view


def _check_memory(view: View, pointer: int) -> None:
    if min(view.shape, default=0) < 0 or len(view.strides) != len(view.shape):
        raise BufferError(f"its shape {view.shape} and strides {view.strides} make no sense")
    if view.size and not pointer:
        raise BufferError("it has no memory")


def view_of_capsule(source: object, capsule: object) -> View:
    owner, pointer, offset, place, code, shape, strides, read_only = _core.dlpack_take(capsule)
    kind = _PLAIN_DEVICE_TYPES.get(place[0], place[0])
    place = HOST if kind == CPU else (kind, place[1])
    uri_of(place)
    dtype = _dtypes.from_dlpack(*code)
    in_bytes = None if strides is None else tuple(stride * dtype.itemsize for stride in strides)
    view = View(source, place, dtype, tuple(shape), in_bytes, bool(read_only))
    _check_memory(view, pointer)
    view.pointer, view.offset = (pointer, offset) if kind == METAL else (pointer + offset, 0)
    view.owner = owner
    return view


def view_of_dlpack(source: Any) -> View:
    """On CUDA, the array is then ready on the legacy stream."""
    kind = source.__dlpack_device__()[0]
    stream = {"stream": LEGACY_STREAM} if _PLAIN_DEVICE_TYPES.get(kind, kind) == CUDA else {}
    try:
        capsule = source.__dlpack__(max_version=_DLPACK_VERSION, **stream)
    except TypeError:  # A producer from before DLPack 1.0.
        capsule = source.__dlpack__(**stream)
    return view_of_capsule(source, capsule)


def view_of_cuda_interface(source: Any) -> View:
    """The array is then ready on the legacy stream."""
    fields = source.__cuda_array_interface__
    if fields.get("mask") is not None:
        raise BufferError("it has a mask")
    dtype = np.dtype(fields["typestr"])
    if dtype.kind == "V" and any(field[0] for field in fields.get("descr", ())):
        dtype = np.lib.format.descr_to_dtype(fields["descr"])
    _check_dtype(dtype)
    pointer, read_only = fields["data"]
    strides = None if fields.get("strides") is None else tuple(fields["strides"])
    view = View(source, (CUDA, 0), dtype, tuple(fields["shape"]), strides, bool(read_only))
    _check_memory(view, pointer)
    view.pointer = pointer or 0
    if view.size:
        view.place = CUDA, _cuda.ordinal_of(pointer)
        if fields.get("stream") is not None:
            Device(uri_of(view.place))._order_streams(fields["stream"], LEGACY_STREAM)
    return view
