"""Views of any library's arrays, and what can be done with one: copy, compare or borrow it."""

from __future__ import annotations

from typing import Any

import numpy as np

from galvan import _core
from galvan._device import Device
from galvan._interop.peers import peer_of
from galvan._interop.protocols import view_of_numpy
from galvan._interop.view import Peer, View
from galvan._places import HOST, METAL


def describe(value: Any, label: str, is_written: bool = False) -> View:
    """Where the elements of any library's array are. `label` names it in errors."""
    if isinstance(value, _core.Memory):
        view = View.__new__(View)
        view.__dict__.update(vars(value._view), source=value)  # type: ignore[attr-defined]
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
    is_metal, storage = view.place[0] == METAL, view.storage
    if storage is None:
        return (view.pointer, view.offset) if is_metal else (0, view.pointer)
    if is_metal:
        return _core.buffer_metal(storage.buffer), storage.offset
    return 0, _core.buffer_address(storage.buffer) + storage.offset


def overlap(a: View, b: View) -> bool:
    """Whether they span common bytes."""
    if a.place != b.place or not (a.size and b.size):
        return False
    if a.storage is not None and b.storage is not None and a.storage.buffer is b.storage.buffer:
        (a_buffer, a_start), (b_buffer, b_start) = (0, a.storage.offset), (0, b.storage.offset)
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
