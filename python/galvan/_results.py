"""The arrays that a call makes for its results."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from galvan import _dtypes
from galvan._creation import empty
from galvan._device import Device
from galvan._dtypes import DType
from galvan._interop.describe import describe
from galvan._interop.peers import NUMPY
from galvan._interop.uses import Uses
from galvan._interop.view import Peer, View
from galvan._places import HOST
from galvan._values import plain_value

_MOST_FROM_NUMPY = 4 << 20


class Result:
    """A new array of the same kind as `like`, and in the same place, for work on `device`."""

    def __init__(
        self, like: View, device: Device, shape: tuple[int, ...], dtype: DType, label: str
    ) -> None:
        self._like, self._device = like, device
        self._peer = like.peer if like.storage is None else None
        self._is_ours = False
        place = device._place if like.place != HOST else HOST
        make = self._peer and self._peer.maker(dtype, place)
        self._value: Any = make(shape) if make else None
        if self._value is None:
            self._is_ours = True
            is_there = self._peer is None or place == device._place
            self._value = empty(shape, dtype, device=device if is_there else "cpu")
            if not is_there:  # As a host array, it is copied back from the GPU.
                self.view = describe(self._value._host_view(), label)
                return
        self.view = describe(self._value, label)

    def maker(self) -> Callable[[], Any] | None:
        """What makes more such arrays. For large ones, our memory spares NumPy's page faults."""
        view = self.view
        make = maker_for(self._like, self._device, view.dtype)
        is_large = self._is_ours and view.high > _MOST_FROM_NUMPY
        return functools.partial(make, view.shape) if make and not is_large else None

    def value(self, uses: Uses) -> Any:
        """The array to return, once the work with these uses is submitted."""
        if not (self._peer and self._is_ours):
            return self._value
        adopted = self._peer.adopt(self._value)
        uses.derive(self._peer, adopted)
        return adopted


def maker_for(
    like: View, device: Device, dtype: DType, value: Any = None
) -> Callable[[Any], Any] | None:
    """What makes outputs that C can bind, filled with `value` unless that is None."""
    if like.storage is not None:
        return functools.partial(empty, dtype=dtype, device=device) if value is None else None
    peer = like.peer
    # NumPy's arrays would hide from the sanitizer what has not been written.
    if peer is None or like.place != device._place or "sanitize" in device.uri:
        return None
    if peer is NUMPY and dtype.names:  # It could not fill a bfloat16 that is only bits.
        return None
    make = (
        functools.partial(np.empty, dtype=dtype) if peer is NUMPY else peer.maker(dtype, like.place)
    )
    if make is None or value is None:
        return make
    return _filling(make, peer, plain_value(_dtypes.convert(np.asarray(np.float32(value)), dtype)))


def _filling(make: Callable[[Any], Any], peer: Peer, value: Any) -> Callable[[Any], Any]:
    def make_filled(shape: Any) -> Any:
        array = make(shape)
        peer.fill(array, value)
        return array

    return make_filled
