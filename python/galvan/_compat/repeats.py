"""Repeats a call of `metal_kernel` from C, once Python has checked one of its kind."""

from __future__ import annotations

import dataclasses
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from galvan._interop.view import Peer, row_major
from galvan._kernel import plan
from galvan._launch import Attempt, Compiled, arm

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


class Repeat:
    """`layouts` has the parts of each input's layout that the kernel takes.

    With a `lender`, the work is done on NumPy's arrays in place of its own.
    """

    def __init__(
        self,
        compiled: Compiled,
        layouts: Sequence[Sequence[str]],
        makers: Sequence[Callable[[Any], Any]],
        may_copy: bool,
        lender: Peer | None,
    ) -> None:
        self._layouts = (
            [[_PARTS[part] for part in parts] for parts in layouts] if any(layouts) else []
        )
        self.compiled, self._makers, self._lender = compiled, makers, lender
        self._attempt: Any = Attempt()
        planned = [
            dataclasses.replace(plan(parameter), may_copy=may_copy)
            for parameter in compiled.parameters
        ]
        arm(self._attempt, compiled.handle, compiled.device, planned, follows_arrays=True)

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
        if self._lender and not (inputs := self._lender.as_numpy(inputs) or ()):
            return None
        if self._layouts:
            inputs = [
                argument
                for value, parts in zip(inputs, self._layouts, strict=True)
                for argument in (value, *[part(value.shape) for part in parts])
            ]
        if self._attempt(*inputs, *outputs, threads=grid, group_size=group) is not None:
            return None
        return list(map(self._lender.adopt, outputs)) if self._lender else outputs
