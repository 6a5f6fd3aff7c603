"""Arrays in a device's memory."""

from __future__ import annotations

import math
import operator
from types import EllipsisType
from typing import Any, SupportsIndex

import numpy as np

from galvan import _core, _dtypes
from galvan._device import Device
from galvan._dtypes import DType, NDArray
from galvan._errors import refuse_pickling
from galvan._interop import lending
from galvan._interop.describe import borrow, contiguous, describe
from galvan._interop.peers import is_array
from galvan._interop.uses import Uses, untraced
from galvan._interop.view import Storage, View
from galvan._places import CUDA, HOST, METAL, uri_of
from galvan._shapes import as_extents, read_shape


class Array(_core.Memory):
    """A row-major array on a device. Make one with `asarray`, `empty` or `zeros`.

    Other libraries take it without a copy, by DLPack, the buffer protocol or the CUDA array
    interface.
    """

    __slots__ = ("__weakref__", "_buffer", "_device", "_loan", "_offset", "_unseen", "_view")

    _buffer: _core.Handle
    _device: Device
    _loan: lending.Loan  # Set once another library has read the CUDA array interface.
    _offset: int
    _unseen: BaseException | None  # What the last request for a buffer raised while it waited.
    _view: View  # Without `source`, which would make a cycle and keep the memory past its use.

    def __init__(self) -> None:
        raise TypeError("make an Array with galvan.asarray, galvan.empty or galvan.zeros")

    __reduce__ = refuse_pickling

    @staticmethod
    def _make(
        device: Device,
        buffer: _core.Handle,
        offset: int,
        shape: tuple[int, ...],
        dtype: DType,
        like: View | None = None,
    ) -> Array:
        array = Array.__new__(Array)
        array._device, array._buffer, array._offset = device, buffer, offset
        array._unseen = None
        view = View(None, device._place, dtype, shape, None, like is not None and like.read_only)
        view.peer = like.peer if like is not None and device._place != HOST else None
        view.origin = None if like is None else like.origin
        view.storage = Storage(device, buffer, offset)
        array._view = view
        if view.peer is None:  # Otherwise each call must be ordered against the peer.
            elements = view.size, shape[-1] if shape else 1, _dtypes.scalar_of(dtype), dtype
            peer, origin = view.origin or (None, None)
            followed = origin if peer and peer.is_following(origin) else None
            array._arm(array._range, *elements, view.read_only, followed)
        return array

    @property
    def device(self) -> Device:
        return self._device

    @property
    def shape(self) -> tuple[int, ...]:
        return self._view.shape

    @property
    def dtype(self) -> DType:
        return self._view.dtype

    @property
    def ndim(self) -> int:
        return len(self._view.shape)

    @property
    def size(self) -> int:
        return self._view.size

    @property
    def nbytes(self) -> int:
        return self._view.high

    @property
    def _range(self) -> _core.Range:
        return self._buffer, self._offset, self._view.high

    def __repr__(self) -> str:
        return f"<galvan.Array {self.shape} {_dtypes.name_of(self.dtype)} on {self._device.uri}>"

    def __bool__(self) -> bool:
        raise TypeError("an Array has no truth value; use its size, or its values from numpy()")

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array of no dimensions has no length")
        return self.shape[0]

    def _part(self, offset: int, shape: tuple[int, ...], dtype: DType) -> Array:
        return Array._make(
            self._device, self._buffer, self._offset + offset, shape, dtype, self._view
        )

    def __getitem__(self, key: SupportsIndex | slice | EllipsisType) -> Array:
        """One row or a run of rows, sharing the memory."""
        if key is Ellipsis:
            return self
        if not isinstance(key, slice | SupportsIndex):
            raise TypeError("an Array takes one integer or one slice as its index")
        rows = range(len(self))
        if isinstance(key, slice):
            rows = rows[key]
            if rows.step != 1:
                raise ValueError("an Array is contiguous, so a slice of one cannot have a step")
            first, shape = rows.start, (len(rows), *self.shape[1:])
        elif -len(rows) <= operator.index(key) < len(rows):
            first, shape = rows[key], self.shape[1:]
        else:
            raise IndexError(f"index {key} is out of range for {len(rows)} rows")
        return self._part(first * self._view.strides[0], shape, self.dtype)

    @untraced
    def __setitem__(self, key: SupportsIndex | slice | EllipsisType, value: Any) -> None:
        """Writes host data, broadcast and converted as NumPy would, after the work so far."""
        target = self[key]
        if target._view.read_only:
            raise ValueError("the array is read-only")
        data = _dtypes.convert(to_host(value) if is_array(value) else value, self.dtype)
        data = np.array(np.broadcast_to(data, target.shape), order="C")  # It may overlap `target`.
        uses = Uses()
        uses.add(target._view, "the array", True)
        if is_array(value):
            uses.add(describe(value, "the value"), "the value", False)
        uses.announce()
        self._settle()
        _core.buffer_write(target._range, data.ctypes.data)

    def reshape(self, *shape: Any) -> Array:
        """The same memory with another shape, in which one extent can be -1."""
        extents = as_extents(shape[0] if len(shape) == 1 else shape)
        rest = -math.prod(extents)
        if extents.count(-1) == 1 and rest > 0:
            extents = tuple(self.size // rest if extent == -1 else extent for extent in extents)
        if math.prod(read_shape(extents)) != self.size:
            raise ValueError(f"cannot reshape an array of shape {self.shape} to {shape}")
        return self._part(0, extents, self.dtype)

    def view(self, dtype: Any) -> Array:
        """The same bytes as another type. The last extent changes with the element's size."""
        dtype, _ = read_element(dtype, allow_subarray=False)
        if dtype.itemsize == self.dtype.itemsize:
            return self._part(0, self.shape, dtype)
        count, rest = divmod(math.prod(self.shape[-1:]) * self.dtype.itemsize, dtype.itemsize)
        if rest:
            raise ValueError(f"the rows of {self!r} are not a whole number of {dtype} elements")
        return self._part(0, (*self.shape[:-1], count), dtype)

    def numpy(self) -> NDArray:
        """A copy on the host, after the device's queue and any other work that uses it."""
        result = np.empty(self.shape, self.dtype)
        self._settle()
        _core.buffer_read(self._range, result.ctypes.data)
        return result

    def _settle(self) -> None:
        lending.settle(self._view)

    def _is_on_host(self) -> bool:
        return self.nbytes == 0 or _core.buffer_contents(self._buffer) != 0

    def _host_view(self) -> NDArray:
        self._settle()
        origin = self._view.origin
        read_only = self._view.read_only or bool(origin and origin[0].is_recorded(origin[1]))
        view = View(self, HOST, self.dtype, self.shape, None, read_only)
        view.pointer = _core.buffer_contents(self._buffer) + self._offset
        return view.numpy()

    def _on_host(self) -> NDArray:
        return self._host_view() if self._is_on_host() else self.numpy()

    def _buffer_source(self, needs_format: bool) -> NDArray:
        """The NumPy array whose buffer stands in for ours."""
        self._unseen = None
        if not self._is_on_host():
            raise BufferError(f"the host cannot reach {self!r}; allocate it with shared=True")
        if needs_format and not _dtypes.has_buffer_format(self.dtype):
            raise BufferError(f"a buffer cannot describe the dtype {self.dtype}; view it as uint8")
        try:
            return self._host_view()
        except BaseException as error:
            self._unseen = error
            raise

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray:
        # NumPy asks for a buffer first, and drops any error: a kernel's, or Ctrl-C.
        error, self._unseen = self._unseen, None
        if error is not None:
            raise error
        is_converted = dtype is not None and dtype != self.dtype
        if copy is False and (is_converted or not self._is_on_host()):
            raise ValueError(f"{self!r} cannot become that NumPy array without a copy")
        result = self.numpy() if copy else self._on_host()
        return _dtypes.convert(result, np.dtype(dtype)) if is_converted else result

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if self._device._place[0] != CUDA:
            raise AttributeError(f"{self!r} is not on a CUDA device")
        if not hasattr(self, "_loan"):
            self._loan = lending.Loan(self._view)
        return lending.cuda_interface(self._view)

    def __dlpack_device__(self) -> tuple[int, int]:
        place = self._device._place
        return HOST if place[0] == METAL and self._is_on_host() else place

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        place = self.__dlpack_device__() if dl_device is None else (dl_device[0], dl_device[1])
        if place not in (HOST, self._device._place):
            raise BufferError(f"{self!r} cannot be exported to the DLPack device {place}")
        is_copied = bool(copy) or (place == HOST and not self._is_on_host())
        if is_copied and copy is False:
            raise BufferError(f"{self!r} cannot be exported to the host without a copy")
        array = upload(self.numpy(), Device(uri_of(place))) if is_copied else self
        is_versioned = max_version is not None and max_version[0] >= 1
        return lending.dlpack_capsule(array, array._view, place, stream, is_versioned, is_copied)


def to_host(value: Any) -> NDArray:
    view = describe(value, "the array")
    if view.is_foreign_host:
        return view.numpy()
    return wrap(contiguous(view, "the array"), None).numpy()


def wrap(view: View, device: Device | None) -> Array:
    """A contiguous view as an Array of the same memory, on `device` if that is where it is."""
    if isinstance(view.source, Array) and view.storage is not None:
        return view.source
    home = device if device and device._place == view.place else Device(uri_of(view.place))
    return Array._make(home, *borrow(view, home), view.shape, read_element(view.dtype)[0], view)


def read_element(dtype: Any, allow_subarray: bool = True) -> tuple[DType, tuple[int, ...]]:
    resolved = _dtypes.resolve(dtype)
    is_plain = resolved.isnative and resolved.itemsize > 0 and not resolved.hasobject
    if not is_plain or resolved.kind in "SU" or (resolved.shape and not allow_subarray):
        raise TypeError(f"an Array cannot hold {resolved}")
    return resolved.base, resolved.shape


def allocate(
    device: Device, shape: tuple[int, ...], dtype: DType, contents: int, shared: bool
) -> Array:
    size = math.prod(shape) * dtype.itemsize
    if size >= 2**63:
        raise MemoryError(f"an array of shape {shape} would need {size} bytes")
    buffer = _core.buffer_create(device._handle, size, contents if size else 0, shared)
    return Array._make(device, buffer, 0, shape, dtype)


def upload(data: NDArray, device: Device) -> Array:
    dtype, _ = read_element(data.dtype)
    data = np.asarray(data, order="C")
    return allocate(device, data.shape, dtype, data.ctypes.data, False)
