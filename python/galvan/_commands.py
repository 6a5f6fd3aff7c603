"""Command buffers: work recorded once and submitted many times."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from galvan import _core, _dtypes
from galvan._array import Array
from galvan._device import Device, DeviceLike, Queue
from galvan._errors import refuse_pickling
from galvan._interop.describe import describe, overlap
from galvan._interop.exchange import Exchange
from galvan._interop.uses import Uses, untraced
from galvan._interop.view import Peer
from galvan._kernel import Kernel, Slot
from galvan._launch import WHOLE, Launch
from galvan._places import CUDA
from galvan._reflection import TEXTURE_ARGUMENT, Parameter
from galvan._texture import Sampler, Texture

Binding: TypeAlias = Array | Texture | Sampler

_COPIED_FROM = 256  # Bytes of a wide pattern that a fill writes before it doubles them.


def record_fill(commands: _core.Handle, target: _core.Range, pattern: bytes) -> None:
    """Repeats an element's bytes, however many, over a range."""
    while len(pattern) > 4 and pattern == pattern[: len(pattern) // 2] * 2:
        pattern = pattern[: len(pattern) // 2]
    if len(pattern) in (1, 2, 4):
        _core.commands_fill(commands, target, pattern)
        return
    buffer, offset, length = target
    done = min(length, len(pattern) * max(_COPIED_FROM // len(pattern), 1))
    _core.commands_update(commands, target, pattern * (done // len(pattern)))
    while done < length:
        step = min(done, length - done)
        _core.commands_copy(commands, (buffer, offset, step), (buffer, offset + done, step))
        done += step


def _bind(sides: Sequence[Array | Slot], arrays: dict[int, Array]) -> list[Array]:
    for side in sides:
        if isinstance(side, Slot) and side.index not in arrays:
            raise TypeError(f"a copy has Slot({side.index}), which bindings lacks as an array")
    return [arrays[side.index] if isinstance(side, Slot) else side for side in sides]


def _check_copy(source: Array, target: Array) -> None:
    if (source.dtype, source.size) != (target.dtype, target.size):
        raise ValueError(f"cannot copy {source!r} to {target!r}")
    if overlap(describe(source, "source"), describe(target, "target")):
        raise ValueError("source overlaps target, which is written")


def _check_array(parameter: Parameter, array: Array) -> None:
    if not parameter.takes(array.dtype):
        raise parameter.refusal(array.dtype)
    parameter.check_shape(array.dtype, array.shape)
    if parameter.is_written and array._view.read_only:
        raise ValueError(f"{parameter.label} may be written, but its binding is read-only")


def _resource_tables(bindings: Sequence[Binding]) -> tuple[tuple[_core.Handle | None, ...], ...]:
    return (
        tuple(it._handle if isinstance(it, Texture) else None for it in bindings),
        tuple(it._handle if isinstance(it, Sampler) else None for it in bindings),
    )


class CommandBuffer:
    """A list of commands that take effect in order. `Queue.submit` runs it, any number of times.

    Numbers are copied when they are recorded; arrays are read when the commands run.
    """

    device: Device

    def __init__(self, device: DeviceLike = None) -> None:
        self.device = Device(device)
        self._handle = _core.commands_create(self.device._handle)
        self._lock = threading.Lock()  # The runtime lets one thread record at a time.
        self._slots: list[tuple[int, Parameter]] = []
        self._peers: set[Peer] = set()
        self._uses = Uses()
        self._slot_copies: list[tuple[Array | Slot, Array | Slot]] = []

    __reduce__ = refuse_pickling

    @untraced
    def dispatch(self, kernel: Kernel, /, *arguments: Any, **keywords: Any) -> None:
        """Records a call of `kernel`. Its arrays must be galvan.Array or Slot."""
        if not isinstance(kernel, Kernel):
            raise TypeError(f"dispatch takes a galvan.Kernel first, not {type(kernel).__name__}")
        if kernel.device is not self.device:
            raise ValueError(f"{kernel!r} is not on the command buffer's {self.device.uri}")
        launch = Launch(kernel._compiled, is_recorded=True)
        slots: list[tuple[int, Parameter]] = []
        dispatch = kernel._prepare(launch, arguments, keywords, slots)
        with self._lock:
            launch.record(self._handle, dispatch)
            self._slots += slots
            self._keep(launch.exchange)

    def _keep(self, exchange: Exchange) -> None:
        """Remembers the other libraries' arrays of a command. The caller holds the lock."""
        self._peers |= exchange.peers
        self._uses.update(exchange.uses)

    @untraced
    def fill(self, target: Array, value: Any) -> None:
        """Records setting every element of `target` to `value`."""
        range_ = self._range(target, "target", True)
        if scalar := _dtypes.scalar_of(target.dtype):
            pattern = _core.scalar_bytes(scalar, value, "value")
        else:
            pattern = np.full((), value, target.dtype).tobytes()
        with self._lock:
            record_fill(self._handle, range_, pattern)

    @untraced
    def copy(self, source: Array | Slot | Texture, target: Array | Slot | Texture) -> None:
        """Records copying `source` to `target`, which has the same size and dtype.

        Of a texture, that is level 0.
        """
        if isinstance(source, Texture) or isinstance(target, Texture):
            self._copy_texels(source, target)
            return
        ranges = [
            (side.index, 0, WHOLE)
            if isinstance(side, Slot)
            else self._range(side, label, side is target)
            for side, label in ((source, "source"), (target, "target"))
        ]
        has_slots = isinstance(source, Slot) or isinstance(target, Slot)
        if not has_slots:
            _check_copy(*_bind((source, target), {}))
        with self._lock:
            _core.commands_copy(self._handle, *ranges)
            self._slot_copies += [(source, target)] if has_slots else []

    def _copy_texels(self, source: Any, target: Any) -> None:
        sides = [
            side._handle if isinstance(side, Texture) else self._range(side, label, side is target)
            for side, label in ((source, "source"), (target, "target"))
        ]
        if (source.dtype, source.shape) != (target.dtype, target.shape):
            raise ValueError(f"cannot copy {source!r} to {target!r}")
        with self._lock:
            _core.commands_copy_texels(self._handle, *sides)

    def generate_mipmaps(self, texture: Texture) -> None:
        """Records filling each of the texture's levels from the one before."""
        if not isinstance(texture, Texture):
            raise TypeError(f"texture must be a galvan.Texture, not {type(texture).__name__}")
        with self._lock:
            _core.commands_generate_mipmaps(self._handle, texture._handle)

    def _range(self, array: Array, label: str, is_written: bool) -> _core.Range:
        if not isinstance(array, Array):
            raise TypeError(f"{label} must be a galvan.Array, not {type(array).__name__}")
        exchange = Exchange(self.device)
        exchange.add(describe(array, label), label, is_written)
        with self._lock:
            self._keep(exchange)
        return array._range

    def _check_bindings(self, bindings: Sequence[Binding], arrays: dict[int, Array]) -> None:
        for i, binding in enumerate(bindings):
            if i not in arrays and not isinstance(binding, Texture | Sampler):
                raise TypeError(
                    f"bindings[{i}] must be a galvan.Array, Texture or Sampler; use galvan.asarray"
                )
        for index, parameter in self._slots:
            if index >= len(bindings):
                raise TypeError(f"{parameter.label} is Slot({index}), which bindings lacks")
            kind: type = Texture if parameter.resource == TEXTURE_ARGUMENT else Sampler
            kind = kind if parameter.resource else Array
            if not isinstance(bindings[index], kind):
                raise TypeError(
                    f"{parameter.label} takes a galvan.{kind.__name__}, not {bindings[index]!r}"
                )
            if index in arrays:
                _check_array(parameter, arrays[index])
        for sides in self._slot_copies:
            _check_copy(*_bind(sides, arrays))

    def _announce(self, arrays: dict[int, Array]) -> None:
        if not any(array._view.origin for array in arrays.values()):
            self._uses.announce()
            return
        uses = Uses()
        uses.update(self._uses)
        for index, parameter in self._slots:
            if index in arrays:
                uses.add(arrays[index]._view, parameter.label, parameter.is_written)
        for sides in self._slot_copies:
            source, target = _bind(sides, arrays)
            uses.add(source._view, "source", False)
            uses.add(target._view, "target", True)
        uses.announce()

    @untraced
    def _submit(
        self, queue: Queue, bindings: Sequence[Binding], waits: _core.Points, signals: _core.Points
    ) -> None:
        arrays = {i: array for i, array in enumerate(bindings) if isinstance(array, Array)}
        self._check_bindings(bindings, arrays)
        self._announce(arrays)
        kind, ordinal = queue.device._place
        peers = self._peers.union(it._view.peer for it in arrays.values() if it._view.peer)
        streams = {peer.stream(ordinal) for peer in peers} if kind == CUDA else set()
        for stream in streams:
            queue._follow(stream)
        ranges = tuple(it._range if isinstance(it, Array) else None for it in bindings)
        tables = () if len(arrays) == len(bindings) else _resource_tables(bindings)
        with self._lock:
            _core.queue_submit(queue._handle, self._handle, ranges, waits, signals, False, *tables)
        # A stream cannot follow work that is parked on the host; then semaphores do the ordering.
        if not waits and queue._waited == queue._known_ended:
            for stream in streams:
                queue._lead(stream)
