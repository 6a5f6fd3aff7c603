"""Built-in operations on any library's arrays, strided ones included.

Each runs where its arrays are; host arrays beside a GPU's are copied there. With `commands`, it is
recorded there instead, and its arrays must be galvan.Array.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from galvan import _core, _dtypes
from galvan._commands import CommandBuffer
from galvan._creation import asarray
from galvan._device import Device
from galvan._interop import rehearsing
from galvan._interop.describe import describe, overlap
from galvan._interop.exchange import Exchange, home_of
from galvan._interop.peers import is_array
from galvan._interop.uses import Uses, rehearsal, untraced
from galvan._interop.view import View
from galvan._places import CUDA
from galvan._recordings import Call
from galvan._results import Result

__all__ = ["copy", "gather", "index_put", "matmul"]


class _Operand(NamedTuple):
    """An array, seen with a shape and strides (in elements) that can differ from its own."""

    label: str
    view: View
    scalar: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]

    def tensor(self, range_: _core.Range | None = None) -> _core.Tensor:
        start = -self.view.low // self.view.dtype.itemsize
        return range_, self.scalar, self.shape, self.strides, start

    def transposed(self) -> _Operand:
        if len(self.shape) < 2:
            return self
        shape, strides = ((*s[:-2], s[-1], s[-2]) for s in (self.shape, self.strides))
        return self._replace(shape=shape, strides=strides)

    def with_axis(self, position: int) -> _Operand:
        """With an extent of 1 before `position`."""
        shape, strides = ((*s[:position], 1, *s[position:]) for s in (self.shape, self.strides))
        return self._replace(shape=shape, strides=strides)


def _operand(view: View, label: str, is_only_moved: bool = False) -> _Operand:
    size = view.dtype.itemsize
    scalar = _dtypes.scalar_of(view.dtype)
    if not scalar and is_only_moved and size in (1, 2, 4, 8):
        scalar = _dtypes.SCALARS.index(f"uint{8 * size}")  # Such as float64, as its bits.
    if not scalar:
        raise TypeError(f"{label} holds {view.dtype}, which does not exist in Metal")
    if any(stride % size for stride in view.strides):
        raise ValueError(f"{label} has strides that are not whole elements")
    return _Operand(label, view, scalar, view.shape, tuple(s // size for s in view.strides))


def _view(array: Any, label: str, is_written: bool = False) -> View:
    if not is_array(array):
        raise TypeError(f"{label} must be an array, not {type(array).__name__}")
    return describe(array, label, is_written)


def _device_of(commands: CommandBuffer) -> Device:
    if not isinstance(commands, CommandBuffer):
        raise TypeError(f"commands must be a CommandBuffer, not {type(commands).__name__}")
    return commands.device


def _view_of_data(data: Any, dtype: _dtypes.DType, commands: CommandBuffer | None) -> View:
    host = _dtypes.convert(data, dtype)
    return describe(
        host if commands is None else asarray(host, device=_device_of(commands)), "the data"
    )


def _index(index: Any, label: str, commands: CommandBuffer | None) -> _Operand | None:
    if isinstance(index, slice) and index == slice(None):
        return None
    if not is_array(index):
        index = np.asarray(index, np.int64 if np.size(index) == 0 else None)
        if index.dtype.kind not in "iu":
            raise TypeError(f"{label} must be integers, or slice(None) for a whole dimension")
        dtype = index.dtype if index.itemsize >= 4 else np.dtype(np.int32)
        return _operand(_view_of_data(index, dtype, commands), label)
    view = describe(index, label)
    if view.dtype.kind not in "iu":
        raise TypeError(f"{label} holds {_dtypes.name_of(view.dtype)}, not integers")
    if view.dtype.itemsize < 4 and view.is_foreign_host:
        view = describe(view.numpy().astype(np.int32), label)
    return _operand(view, label)


def _items(indices: Any) -> tuple[Any, ...]:
    return indices if isinstance(indices, tuple) else (indices,)


def _indices(indices: Any, commands: CommandBuffer | None) -> list[_Operand | None]:
    return [_index(item, f"index {i}", commands) for i, item in enumerate(_items(indices))]


def _check_dtype(view: View, label: str, model: _Operand) -> None:
    if view.dtype != model.view.dtype:
        ours, theirs = _dtypes.name_of(view.dtype), _dtypes.name_of(model.view.dtype)
        raise TypeError(f"{label} holds {ours} but {model.label} holds {theirs}")


def _home(operands: list[_Operand | None], commands: CommandBuffer | None) -> Device:
    if commands is not None:
        return _device_of(commands)
    return home_of(((o.label, o.view) for o in operands if o), True, ValueError)


def _result(inputs: list[_Operand | None], device: Device, shape: tuple[int, ...]) -> Result:
    """A new array of the first input's dtype, like the first input that is not a host's."""
    views = [operand.view for operand in inputs if operand]
    like = next((view for view in views if not view.is_foreign_host), views[0])
    return Result(like, device, shape, views[0].dtype, "the result")


def _apart(
    source: View, range_: _core.Range, target: View, device: Device, into: _core.Handle
) -> _core.Range:
    """The source's range or, if the target is within it, that of a copy which is recorded `into`.

    Another library's CUDA graph could outlive a copy, so there the runtime refuses a true overlap.
    """
    if not overlap(source, target) or (source.storage is None and source.place[0] == CUDA):
        return range_
    copy = _core.buffer_create(device._handle, range_[2], 0, False), 0, range_[2]
    _core.commands_copy(into, range_, copy)
    return copy


@functools.cache
def _ops_of(device: Device) -> _core.Handle:
    return _core.ops_create(device._handle)


def _run(
    record: Callable[[_core.Handle, _core.Handle, list[Any]], None],
    target: _Operand,
    sources: list[_Operand | None],
    device: Device,
    commands: CommandBuffer | None,
    call: Call,
    result: Result | None = None,
    can_fail: bool = False,
) -> Uses:
    """Calls `record` with the tensors of the target and then of the sources."""
    if target.view.read_only:
        raise ValueError(f"{target.label} is read-only")
    exchange = Exchange(device, is_recorded=commands is not None)
    for operand in filter(None, [target, *sources]):
        exchange.add(operand.view, operand.label, operand is target)
    ranges = iter(exchange.ranges())

    def record_into(handle: _core.Handle) -> None:
        tensors: list[Any] = [target.tensor(next(ranges))]
        for source in sources:
            range_ = source and _apart(source.view, next(ranges), target.view, device, handle)
            tensors.append(source and source.tensor(range_))
        record(_ops_of(device), handle, tensors)

    if commands is not None:
        with commands._lock:
            record_into(commands._handle)
            commands._keep(exchange)
        return exchange.uses
    handle = _core.commands_create(device._handle)
    record_into(handle)
    exchange.uses.announce()
    # Another library would read its array without ever asking us whether the work failed.
    exchange.run(
        lambda queue, wait: _core.queue_submit(queue, handle, (), (), (), wait),
        wait=can_fail and bool(exchange.peers),
    )
    views = [operand.view for operand in (target, *sources) if operand]

    def record_with_slots(handle: _core.Handle) -> None:
        slots = ((i, 0, view.high) for i, view in enumerate(views))
        record(
            _ops_of(device),
            handle,
            [each and each.tensor(next(slots)) for each in (target, *sources)],
        )

    call.remember(device, views, record_with_slots, result.maker() if result else None, can_fail)
    return exchange.uses


@untraced
def copy(source: Any, target: Any, *, commands: CommandBuffer | None = None) -> None:
    """`target[...] = source`, broadcast and converted. A float to an integer is clamped."""
    if rehearsal.is_on:
        return
    call = Call("copy", target, source)
    if commands is None and call.repeat() is not None:
        return
    read = _operand(_view(source, "source"), "source")
    written = _operand(_view(target, "target", True), "target")
    _run(
        lambda ops, into, tensors: _core.ops_copy(ops, into, tensors[1], tensors[0]),
        written,
        [read],
        _home([read, written], commands),
        commands,
        call,
    )


@untraced
def gather(x: Any, indices: Any, *, out: Any = None, commands: CommandBuffer | None = None) -> Any:
    """`x[indices]`, by NumPy's advanced indexing, as a new array of x's kind or in `out`.

    `indices` is one index or a tuple of them: arrays or lists of integers, or `slice(None)`.
    """
    if rehearsal.is_on:
        return rehearsing.gather(x, _items(indices)) if out is None else out
    call = Call("gather", out, x, *_items(indices))
    if commands is None and (repeated := call.repeat()) is not None:
        return repeated
    source = _operand(_view(x, "x"), "x", is_only_moved=True)
    inputs = [source, *_indices(indices, commands)]
    result = None
    if out is None:
        device = _home(inputs, commands)
        at = tuple(index and index.tensor() for index in inputs[1:])
        result = _result(inputs, device, tuple(_core.ops_gather_shape(source.tensor(), at)))
    target = _operand(result.view if result else _view(out, "out", True), "out", is_only_moved=True)
    _check_dtype(target.view, "out", source)
    uses = _run(
        lambda ops, into, t: _core.ops_gather(ops, into, t[1], tuple(t[2:]), t[0]),
        target,
        inputs,
        device if result else _home([*inputs, target], commands),
        commands,
        call,
        result,
        can_fail=True,
    )
    return result.value(uses) if result else out


@untraced
def index_put(
    x: Any,
    indices: Any,
    values: Any,
    *,
    accumulate: bool = False,
    commands: CommandBuffer | None = None,
) -> None:
    """`x[indices] = values` in place, or with `accumulate` as `numpy.add.at`.

    Without `accumulate`, any one of several values for an element stays.
    """
    if rehearsal.is_on:
        return
    call = Call(("index_put", accumulate), x, values, *_items(indices))
    if commands is None and call.repeat() is not None:
        return
    target = _operand(_view(x, "x", True), "x", is_only_moved=not accumulate)
    dtype = target.view.dtype
    view = _view(values, "values") if is_array(values) else _view_of_data(values, dtype, commands)
    _check_dtype(view, "values", target)
    inputs = [_operand(view, "values", is_only_moved=True), *_indices(indices, commands)]
    _run(
        lambda ops, into, t: _core.ops_index_put(ops, into, t[0], tuple(t[2:]), t[1], accumulate),
        target,
        inputs,
        _home([target, *inputs], commands),
        commands,
        call,
        can_fail=True,
    )


def _factor(array: Any, label: str, is_transposed: bool) -> _Operand:
    operand = _operand(_view(array, label), label)
    if not operand.shape:
        raise ValueError(f"{label} has no dimensions")
    return operand.transposed() if is_transposed else operand


@untraced
def matmul(
    a: Any,
    b: Any,
    *,
    out: Any = None,
    alpha: float = 1.0,
    beta: float = 0.0,
    transpose_a: bool = False,
    transpose_b: bool = False,
    commands: CommandBuffer | None = None,
) -> Any:
    """`alpha * a @ b + beta * out` in float32, float16 or bfloat16, shaped as in NumPy."""
    if rehearsal.is_on:
        return rehearsing.matmul(a, b, transpose_a, transpose_b) if out is None else out
    scales = math.ldexp(alpha, 0).hex(), math.ldexp(beta, 0).hex()  # Unlike float(), takes no text.
    call = Call(("matmul", scales, transpose_a, transpose_b), out, a, b)
    if commands is None and (repeated := call.repeat()) is not None:
        return repeated
    left, right = _factor(a, "a", transpose_a), _factor(b, "b", transpose_b)
    _check_dtype(right.view, "b", left)
    rows, columns = left.shape[-2:-1], right.shape[-1:] if len(right.shape) > 1 else ()
    result = None
    if out is None:
        if beta != 0:
            raise ValueError("beta scales out, so it needs one")
        batches = np.broadcast_shapes(left.shape[:-2], right.shape[:-2])
        device = _home([left, right], commands)
        result = _result([left, right], device, (*batches, *rows, *columns))
    target = _operand(result.view if result else _view(out, "out", True), "out")
    _check_dtype(target.view, "out", left)
    if not columns:  # A vector is a matrix of one column on the right, or one row on the left.
        right, target = right.with_axis(1), target.with_axis(len(target.shape))
    if not rows:
        left, target = left.with_axis(0), target.with_axis(-1)
    uses = _run(
        lambda ops, into, t: _core.ops_matmul(ops, into, alpha, t[1], t[2], beta, t[0]),
        target,
        [left, right],
        device if result else _home([left, right, target], commands),
        commands,
        call,
        result,
    )
    return result.value(uses) if result else out
