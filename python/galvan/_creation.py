"""Making arrays."""

from __future__ import annotations

from typing import Any

import numpy as np

from galvan import _core, _dtypes
from galvan._array import Array, allocate, read_element, upload, wrap
from galvan._device import Device, DeviceLike
from galvan._dtypes import DType, NDArray
from galvan._interop.describe import contiguous, describe
from galvan._interop.peers import is_array
from galvan._interop.uses import untraced
from galvan._places import HOST, uri_of
from galvan._shapes import Shape, read_shape

_NARROWED = {"float64": np.float32, "int64": np.int32, "complex128": np.complex64}


def empty(
    shape: Shape,
    dtype: Any = np.float32,
    *,
    device: DeviceLike = None,
    shared: bool = False,
) -> Array:
    """A new array of arbitrary values. The host can reach a `shared` one even on a GPU."""
    element, inner = read_element(dtype)
    return allocate(Device(device), read_shape(shape) + inner, element, 0, shared)


def zeros(
    shape: Shape,
    dtype: Any = np.float32,
    *,
    device: DeviceLike = None,
    shared: bool = False,
) -> Array:
    """As `empty`, but filled with zeros."""
    array = empty(shape, dtype, device=device, shared=shared)
    commands = _core.commands_create(array.device._handle)
    _core.commands_fill(commands, array._range, bytes(1 if array.nbytes % 4 else 4))
    # The host can use the memory, and another queue the array, without waiting for the fill.
    queue = array.device._setup_queue
    _core.queue_submit(queue, commands, (), (), (), True)
    return array


def from_python(data: Any, dtype: DType | None = None) -> NDArray:
    """Numbers or nested lists of them, in Metal's 32-bit types unless `dtype` is given."""
    if dtype is not None:
        return _dtypes.convert(data, dtype)
    result = np.asarray(data)
    if isinstance(data, np.generic) or result.dtype.name not in _NARROWED:
        return result
    narrowed: NDArray = result.astype(_NARROWED[result.dtype.name])
    return result if result.dtype.kind == "i" and (narrowed != result).any() else narrowed


@untraced
def asarray(
    data: Any, dtype: Any = None, *, device: DeviceLike = None, copy: bool | None = None
) -> Array:
    """Any library's array, or numbers, as an Array.

    It shares the memory of a contiguous array that has the dtype and is on the device, and
    otherwise copies; `copy` demands or forbids a copy. An array on a GPU stays there by default,
    and host data goes to `Device()`.
    """
    wanted = None if dtype is None else read_element(dtype, allow_subarray=False)[0]
    if not is_array(data):
        _allow_copy(copy, f"a {type(data).__name__}")
        return upload(from_python(data, wanted), Device(device))
    view = describe(data, "the array")
    if not view.is_contiguous:
        _allow_copy(copy, "an array that is not contiguous")
        view, copy = contiguous(view, "the array"), None
        view.origin = None
    if view.storage is not None:
        target = Device(device or view.storage.device)
    else:
        target = Device(device or (None if view.place == HOST else uri_of(view.place)))
    array = wrap(view, target)
    wanted = array.dtype if wanted is None else wanted
    if array.device is target and wanted == array.dtype and not copy:
        return array
    _allow_copy(copy, f"{array!r}, as {_dtypes.name_of(wanted)} on {target.uri},")
    return upload(_dtypes.convert(array._on_host(), wanted), target)


def _allow_copy(copy: bool | None, what: str) -> None:
    if copy is not None and not copy:
        raise ValueError(f"{what} cannot become an Array without a copy")
