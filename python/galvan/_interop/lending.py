"""Lends an Array's memory to other libraries, by DLPack and the CUDA array interface."""

from __future__ import annotations

import operator
from typing import Any

from galvan import _core, _dtypes
from galvan._interop.view import LEGACY_STREAM, Storage, View
from galvan._places import CUDA, METAL

_READ_ONLY, _IS_COPIED = 1, 2  # DLPack's flags.
_NO_ORDERING = -1


def _storage(view: View) -> Storage:
    assert view.storage is not None
    return view.storage


def settle(view: View) -> None:
    """Waits until the host can touch the memory."""
    device, buffer, offset = _storage(view)
    if view.peer is not None and device._place[0] == CUDA:
        device._drain_streams()
    device.queue.synchronize()
    if device._has_more_queues:
        _core.buffer_wait((buffer, offset, view.high))


class Loan:
    """Holds memory lent to another CUDA library, which can let go while its kernels still run."""

    def __init__(self, view: View) -> None:
        self._device, self._buffer, _ = _storage(view)

    def __del__(self) -> None:
        try:  # noqa: SIM105 - The module's globals can be gone by now.
            self._device._drain_streams()
        except Exception:  # The device is lost, this is a forked child, or Python is ending.
            pass


def _cuda_pointer(view: View) -> int:
    _, buffer, offset = _storage(view)
    return _core.buffer_address(buffer) + offset if view.size else 0


def _lend(array: object, view: View, kind: int, stream: int | None) -> tuple[object, int, int]:
    """Orders a consumer after our work. Gives the owner, DLPack's pointer and its offset."""
    device, buffer, offset = _storage(view)
    if kind == CUDA:
        stream = operator.index(stream or LEGACY_STREAM)
        if stream < _NO_ORDERING:
            raise ValueError(f"{stream} is not a CUDA stream")
        queue, peer = device.queue, view.peer
        if stream != _NO_ORDERING:
            if peer is not None:
                queue._follow(peer.stream(device._place[1]))
            if device._has_more_queues:
                _core.buffer_wait((buffer, offset, view.high))
            queue._lead(stream)
        return Loan(view), _cuda_pointer(view), 0
    settle(view)
    if kind == METAL:
        return array, _core.buffer_metal(buffer), offset
    return array, _core.buffer_contents(buffer) + offset if view.size else 0, 0


def dlpack_capsule(
    array: object,
    view: View,
    place: _core.Place,
    stream: int | None,
    is_versioned: bool,
    is_copied: bool,
) -> object:
    read_only = view.read_only
    if read_only and not is_versioned:
        raise BufferError("a read-only array can only be exported by DLPack 1.0 or later")
    flags = _READ_ONLY * read_only + _IS_COPIED * is_copied
    code = _dtypes.to_dlpack(view.dtype)
    owner, data, offset = _lend(array, view, place[0], stream)
    return _core.dlpack_export(owner, data, offset, place, code, view.shape, flags, is_versioned)


def cuda_interface(view: View) -> dict[str, Any]:
    """The host waits for the work so far, because some consumers ignore `stream`."""
    settle(view)
    is_plain = _dtypes.is_numpys(view.dtype)
    typestr = view.dtype.str if is_plain else f"|V{view.dtype.itemsize}"
    return {
        "version": 3,
        "shape": view.shape,
        "typestr": typestr,
        "descr": view.dtype.descr if view.dtype.names else [("", typestr)],
        "data": (_cuda_pointer(view), view.read_only),
        "strides": None,
        "stream": None,
    }
