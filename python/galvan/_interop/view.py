"""Where an array's elements are, and which library they belong to."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from galvan import _core
from galvan._device import Device
from galvan._dtypes import DType, NDArray
from galvan._places import HOST, uri_of

LEGACY_STREAM = 1  # CUDA's default stream, to CUDA, DLPack and the CUDA array interface alike.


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


class Storage(NamedTuple):
    """The memory of a galvan.Array."""

    device: Device
    buffer: _core.Handle
    offset: int


class View:
    """Where an array's elements are. Strides, `low` and `high` count bytes."""

    pointer: int  # Of the first element; on metal, the buffer object.
    offset = 0  # From `pointer` to the first element.
    peer: Peer | None = None  # The library whose work on the memory ours must follow.
    storage: Storage | None = None  # Set for one of ours.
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
        return self.storage is None and self.place == HOST

    @property
    def where(self) -> str:
        if self.storage is not None:
            return self.storage.device.uri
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


class Peer:
    """What Galvan asks of the library that an array belongs to. `peers` has one for each."""

    # Its next work on an array could go to any stream, so the host waits for ours.
    needs_wait = True
    moves_on_write = False  # Whether `unshare` does anything.
    lends_to_numpy = False  # Whether `as_numpy` can give anything, and `adopt` takes NumPy's.

    def view(self, source: Any) -> View:
        raise NotImplementedError

    def unshare(self, source: Any) -> None:
        """Gives an array that is about to be viewed and written memory of its own."""

    def note(self, reads: Sequence[Any], writes: Sequence[Any], labels: Sequence[str]) -> None:
        """Tells the library of work on the `origin`s of its views. It can refuse the work."""

    def note_shader(self, reads: Sequence[Any], writes: Sequence[Any]) -> list[Callable[[], None]]:
        """The same for `compile_shader`. Gives steps to take after the work."""
        self.note(reads, writes, ())
        return []

    def is_following(self, source: Any) -> bool:
        """Whether `note` could matter for work that uses no other array than this `origin`."""
        return True

    def is_recorded(self, source: Any) -> bool:
        """Whether the library would refuse a write to an `origin` now."""
        return False

    def stream(self, ordinal: int) -> int:
        """The CUDA stream on which an array that was just viewed is ready."""
        return LEGACY_STREAM

    def keeps(self, stream: int) -> bool:
        """Whether the stream lives as long as the process, so that a queue can wrap it."""
        return False

    def contiguous(self, source: Any) -> Any:
        """A row-major copy of an array on a GPU."""
        raise ValueError("it is not contiguous; make it so with the library that it came from")

    def maker(self, dtype: DType, place: _core.Place) -> Callable[[Any], Any] | None:
        """What makes an array of a given shape, or None to have one of ours adopted."""
        return None

    def fill(self, array: Any, value: Any) -> None:
        """Sets every element of an array from `maker`."""
        array[...] = value

    def as_numpy(self, values: Sequence[Any]) -> list[Any] | None:
        """The values, with its host arrays as NumPy's. None if it must hear of the work on them."""
        return None

    def adopt(self, array: Any) -> Any:
        """One of our arrays as the library's kind."""
        return array
