"""Repeats a call of `metal_kernel` from C, once Python has checked one of its kind."""

from __future__ import annotations

import dataclasses
import functools
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from galvan import _core, _dtypes
from galvan._creation import empty
from galvan._device import Device
from galvan._dtypes import DType
from galvan._interop.peers import NUMPY
from galvan._interop.view import Peer, View, row_major
from galvan._kernel import plan
from galvan._launch import Compiled
from galvan._values import plain_value

SMALLEST_IN_DEVICE_SPACE = 8
_PARTS: dict[str, Callable[[Any], Any]] = {
    "shape": tuple,
    "strides": lambda shape: row_major(shape, 1),
    "ndim": len,
}


def kind_of_input(value: Any) -> Any:
    """All of an input that the generated text depends on."""
    kind = type(value)
    if kind is float or kind is bool:
        return kind
    if kind is int:
        return -(2**31) <= value < 2**31
    shape = value.shape
    return kind, value.dtype, math.prod(shape) < SMALLEST_IN_DEVICE_SPACE if shape else None


class _Attempt(_core.Launcher):
    def _call(self, /, *arguments: Any, **keywords: Any) -> bool:
        return False


def maker_for(like: View, device: Device, dtype: DType, value: Any) -> Callable[[Any], Any] | None:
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


class Repeat:
    """`layouts` has the parts of each input's layout that the kernel takes."""

    def __init__(
        self,
        compiled: Compiled,
        layouts: Sequence[Sequence[str]],
        makers: Sequence[Callable[[Any], Any]],
        may_copy: bool,
    ) -> None:
        self._layouts = (
            [[_PARTS[part] for part in parts] for parts in layouts] if any(layouts) else []
        )
        self.compiled, self._makers = compiled, makers
        self._attempt: Any = _Attempt()
        planned = [
            dataclasses.replace(plan(parameter), may_copy=may_copy)
            for parameter in compiled.parameters
        ]
        compiled.arm(self._attempt, planned, follows_arrays=True)

    def run(
        self, inputs: Sequence[Any], shapes: Sequence[Any], grid: Any, threadgroup: Any
    ) -> list[Any] | None:
        """Gives the outputs, or None if the call needs Python."""
        try:
            outputs = list(map(operator.call, self._makers, shapes))
            group = tuple(map(min, threadgroup, grid))
        except (TypeError, ValueError, RuntimeError):
            return None
        if len(shapes) != len(self._makers) or len(threadgroup) != len(grid):
            return None
        if self._layouts:
            inputs = [
                argument
                for value, parts in zip(inputs, self._layouts, strict=True)
                for argument in (value, *[part(value.shape) for part in parts])
            ]
        has_run = self._attempt(*inputs, *outputs, threads=grid, group_size=group) is None
        return outputs if has_run else None
