"""Arrays in a device's memory."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from types import EllipsisType
from typing import Any, SupportsIndex, TypeAlias

import numpy as np

from galvan import _core, _dtypes, _lending
from galvan._device import CUDA, HOST, METAL, Device, DeviceLike, uri_of
from galvan._dtypes import DType, NDArray
from galvan._errors import refuse_pickling
from galvan._peers import Peer, is_array, peer_of
from galvan._uses import Uses, untraced
from galvan._view import View, view_of_numpy

Shape: TypeAlias = SupportsIndex | Iterable[SupportsIndex]

_NARROWED = {"float64": np.float32, "int64": np.int32, "complex128": np.complex64}


def _extents(shape: Shape) -> tuple[int, ...]:
    if isinstance(shape, Iterable) and getattr(shape, "ndim", None) != 0:
        return tuple(map(operator.index, shape))
    return (operator.index(shape),)  # type: ignore[arg-type]


def read_shape(shape: Shape) -> tuple[int, ...]:
    extents = _extents(shape)
    if any(extent < 0 for extent in extents):
        raise ValueError(f"the shape {extents} has a negative extent")
    return extents


class Array(_core.Memory):
    """A row-major array on a device. Make one with `asarray`, `empty` or `zeros`.

    Other libraries take it without a copy, by DLPack, the buffer protocol or the CUDA array
    interface.
    """

    __slots__ = ("__weakref__", "_buffer", "_device", "_loan", "_offset", "_unseen", "_view")

    _buffer: _core.Handle
    _device: Device
    _loan: _lending.Loan  # Set once another library has read the CUDA array interface.
    _offset: int
    _unseen: BaseException | None  # What the last request for a buffer raised while it waited.
    _view: View  # Without `array`, which would make a cycle and keep the memory past its use.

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
        array._view = view
        if view.peer is None:  # Otherwise each call must be ordered against the peer.
            elements = view.size, shape[-1] if shape else 1, _dtypes.scalar_of(dtype)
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
        data = _dtypes.convert(_to_host(value) if is_array(value) else value, self.dtype)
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
        extents = _extents(shape[0] if len(shape) == 1 else shape)
        rest = -math.prod(extents)
        if extents.count(-1) == 1 and rest > 0:
            extents = tuple(self.size // rest if extent == -1 else extent for extent in extents)
        if math.prod(read_shape(extents)) != self.size:
            raise ValueError(f"cannot reshape an array of shape {self.shape} to {shape}")
        return self._part(0, extents, self.dtype)

    def view(self, dtype: Any) -> Array:
        """The same bytes as another type. The last extent changes with the element's size."""
        dtype, _ = _element(dtype, allow_subarray=False)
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
        """Waits until the host can touch the memory."""
        if self._view.peer is not None and self._device._place[0] == CUDA:
            self._device._drain_streams()
        self._device.queue.synchronize()
        if self._device._has_more_queues:
            _core.buffer_wait(self._range)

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
        return _lending.cuda_interface(self)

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
        array = _upload(self.numpy(), Device(uri_of(place))) if is_copied else self
        is_versioned = max_version is not None and max_version[0] >= 1
        return _lending.dlpack_capsule(array, place, stream, is_versioned, is_copied)


def describe(value: Any, label: str, is_written: bool = False) -> View:
    """Where the elements of any library's array are. `label` names it in errors."""
    if isinstance(value, Array):
        view = View.__new__(View)
        view.__dict__.update(value._view.__dict__, array=value, source=value)
        return view
    peer = peer_of(value)
    try:
        if is_written:
            peer.unshare(value)
        view = peer.view(value)
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        raise TypeError(f"{label} cannot be shared: {error}") from error
    view.peer = peer
    return view


def contiguous(view: View, label: str) -> View:
    """`view`, or a row-major copy of it in the same place."""
    if view.is_contiguous:
        return view
    peer = view.peer or Peer()
    if view.place == HOST:
        copy = view_of_numpy(np.array(view.numpy(), order="C"))
        copy.peer = peer
    else:
        try:
            copy = describe(peer.contiguous(view.source), label)
        except ValueError as error:
            raise ValueError(f"{label}: {error}") from None
    copy.origin = view.origin
    return copy


def _locate(view: View) -> tuple[int, int]:
    """The Metal buffer that holds the first element, or else 0, and the element's place in it."""
    is_metal, array = view.place[0] == METAL, view.array
    if array is None:
        return (view.pointer, view.offset) if is_metal else (0, view.pointer)
    if is_metal:
        return _core.buffer_metal(array._buffer), array._offset
    return 0, _core.buffer_address(array._buffer) + array._offset


def overlap(a: View, b: View) -> bool:
    """Whether they span common bytes."""
    if a.place != b.place or not (a.size and b.size):
        return False
    if a.array is not None and b.array is not None and a.array._buffer is b.array._buffer:
        (a_buffer, a_start), (b_buffer, b_start) = (0, a.array._offset), (0, b.array._offset)
    else:
        (a_buffer, a_start), (b_buffer, b_start) = _locate(a), _locate(b)
    return a_buffer == b_buffer and b.low - a.high < a_start - b_start < b.high - a.low


def borrow(view: View, device: Device) -> tuple[_core.Handle, int]:
    """A buffer of a foreign array's memory on `device`, and the offset of its lowest byte."""
    size = view.high - view.low
    if size == 0:
        return _core.buffer_create(device._handle, 0, 0, False), 0
    kind = view.place[0]
    pointer, offset = view.pointer + view.low, 0
    if kind == METAL:
        pointer, offset = view.pointer, view.offset + view.low
    buffer = _core.buffer_borrow(
        device._handle, kind, pointer, offset + size, view.read_only, view.owner
    )
    return buffer, offset


def _to_host(value: Any) -> NDArray:
    view = describe(value, "the array")
    return view.numpy() if view.is_foreign_host else asarray(value).numpy()


def _element(dtype: Any, allow_subarray: bool = True) -> tuple[DType, tuple[int, ...]]:
    resolved = _dtypes.resolve(dtype)
    is_plain = resolved.isnative and resolved.itemsize > 0 and not resolved.hasobject
    if not is_plain or resolved.kind in "SU" or (resolved.shape and not allow_subarray):
        raise TypeError(f"an Array cannot hold {resolved}")
    return resolved.base, resolved.shape


def _allocate(
    device: Device, shape: tuple[int, ...], dtype: DType, contents: int, shared: bool
) -> Array:
    size = math.prod(shape) * dtype.itemsize
    if size >= 2**63:
        raise MemoryError(f"an array of shape {shape} would need {size} bytes")
    buffer = _core.buffer_create(device._handle, size, contents if size else 0, shared)
    return Array._make(device, buffer, 0, shape, dtype)


def _upload(data: NDArray, device: Device) -> Array:
    dtype, _ = _element(data.dtype)
    data = np.asarray(data, order="C")
    return _allocate(device, data.shape, dtype, data.ctypes.data, False)


def empty(
    shape: Shape,
    dtype: Any = np.float32,
    *,
    device: DeviceLike = None,
    shared: bool = False,
) -> Array:
    """A new array of arbitrary values. The host can reach a `shared` one even on a GPU."""
    element, inner = _element(dtype)
    return _allocate(Device(device), read_shape(shape) + inner, element, 0, shared)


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
    wanted = None if dtype is None else _element(dtype, allow_subarray=False)[0]
    if not is_array(data):
        _allow_copy(copy, f"a {type(data).__name__}")
        return _upload(from_python(data, wanted), Device(device))
    view = describe(data, "the array")
    if not view.is_contiguous:
        _allow_copy(copy, "an array that is not contiguous")
        view, copy = contiguous(view, "the array"), None
        view.origin = None
    if view.array is not None:
        array = view.array
        target = Device(device or array.device)
    else:
        target = Device(device or (None if view.place == HOST else uri_of(view.place)))
        home = target if target._place == view.place else Device(uri_of(view.place))
        array = Array._make(home, *borrow(view, home), view.shape, _element(view.dtype)[0], view)
    wanted = array.dtype if wanted is None else wanted
    if array.device is target and wanted == array.dtype and not copy:
        return array
    _allow_copy(copy, f"{array!r}, as {_dtypes.name_of(wanted)} on {target.uri},")
    return _upload(_dtypes.convert(array._on_host(), wanted), target)


def _allow_copy(copy: bool | None, what: str) -> None:
    if copy is not None and not copy:
        raise ValueError(f"{what} cannot become an Array without a copy")
