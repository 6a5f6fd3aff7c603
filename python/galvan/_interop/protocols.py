"""Reads the protocols for sharing memory: NumPy's, DLPack and the CUDA array interface."""

from __future__ import annotations

from typing import Any

import numpy as np

from galvan import _core, _cuda, _dtypes
from galvan._device import Device
from galvan._dtypes import DType, NDArray
from galvan._interop.view import LEGACY_STREAM, View
from galvan._places import CPU, CUDA, HOST, METAL, uri_of

_DLPACK_VERSION = (1, 3)


_PLAIN_DEVICE_TYPES = {3: CPU, 13: CUDA}  # For pinned and for managed memory.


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
