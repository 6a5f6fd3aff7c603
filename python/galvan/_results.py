"""The arrays that a call makes for its results."""

from __future__ import annotations

from typing import Any

from galvan._creation import empty
from galvan._device import Device
from galvan._dtypes import DType
from galvan._interop.describe import describe
from galvan._interop.uses import Uses
from galvan._interop.view import View
from galvan._places import HOST


class Result:
    """A new array of the same kind as `like`, and in the same place, for work on `device`."""

    def __init__(
        self, like: View, device: Device, shape: tuple[int, ...], dtype: DType, label: str
    ) -> None:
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

    def value(self, uses: Uses) -> Any:
        """The array to return, once the work with these uses is submitted."""
        if not (self._peer and self._is_ours):
            return self._value
        adopted = self._peer.adopt(self._value)
        uses.derive(self._peer, adopted)
        return adopted
