"""Lends an Array's memory to other libraries, by DLPack and the CUDA array interface."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

from galvan import _core, _dtypes
from galvan._device import CUDA, METAL
from galvan._view import LEGACY_STREAM

if TYPE_CHECKING:
    from galvan._array import Array

_READ_ONLY, _IS_COPIED = 1, 2  # DLPack's flags.
_NO_ORDERING = -1


class Loan:
    """Holds memory lent to another CUDA library, which can let go while its kernels still run."""

    def __init__(self, array: Array) -> None:
        self._device, self._buffer = array.device, array._buffer

    def __del__(self) -> None:
        try:  # noqa: SIM105 - The module's globals can be gone by now.
            self._device._drain_streams()
        except Exception:  # The device is lost, this is a forked child, or Python is ending.
            pass


def _cuda_pointer(array: Array) -> int:
    return _core.buffer_address(array._buffer) + array._offset if array.size else 0


def _lend(array: Array, kind: int, stream: int | None) -> tuple[object, int, int]:
    """Orders a consumer after our work. Gives the owner, DLPack's pointer and its offset."""
    if kind == CUDA:
        stream = operator.index(stream or LEGACY_STREAM)
        if stream < _NO_ORDERING:
            raise ValueError(f"{stream} is not a CUDA stream")
        queue, peer = array.device.queue, array._view.peer
        if stream != _NO_ORDERING:
            if peer is not None:
                queue._follow(peer.stream(array.device._place[1]))
            if array.device._has_more_queues:
                _core.buffer_wait(array._range)
            queue._lead(stream)
        return Loan(array), _cuda_pointer(array), 0
    array._settle()
    if kind == METAL:
        return array, _core.buffer_metal(array._buffer), array._offset
    return array, _core.buffer_contents(array._buffer) + array._offset if array.size else 0, 0


def dlpack_capsule(
    array: Array, place: _core.Place, stream: int | None, is_versioned: bool, is_copied: bool
) -> object:
    read_only = array._view.read_only
    if read_only and not is_versioned:
        raise BufferError("a read-only array can only be exported by DLPack 1.0 or later")
    flags = _READ_ONLY * read_only + _IS_COPIED * is_copied
    code = _dtypes.to_dlpack(array.dtype)
    owner, data, offset = _lend(array, place[0], stream)
    return _core.dlpack_export(owner, data, offset, place, code, array.shape, flags, is_versioned)


def cuda_interface(array: Array) -> dict[str, Any]:
    """The host waits for the work so far, because some consumers ignore `stream`."""
    array._settle()
    if not hasattr(array, "_loan"):
        array._loan = Loan(array)
    is_plain = _dtypes.is_numpys(array.dtype)
    typestr = array.dtype.str if is_plain else f"|V{array.dtype.itemsize}"
    return {
        "version": 3,
        "shape": array.shape,
        "typestr": typestr,
        "descr": array.dtype.descr if array.dtype.names else [("", typestr)],
        "data": (_cuda_pointer(array), array._view.read_only),
        "strides": None,
        "stream": None,
    }
