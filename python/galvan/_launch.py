"""One dispatch of a compiled kernel: what the native interface and both front doors share."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from galvan import _core
from galvan._device import Device
from galvan._dtypes import DType
from galvan._interop.describe import contiguous
from galvan._interop.exchange import Exchange, host_home
from galvan._interop.view import View
from galvan._loaded import Loaded
from galvan._reflection import SAMPLER, Parameter
from galvan._resources import Resources, StandIn, grid_of, sampler_for
from galvan._texture import Texture
from galvan._values import Packed

THREADS, GROUPS, INDIRECT = 1, 2, 3  # galvan_grid_kind_t
ANY_GROUP_SIZE = (0, 0, 0)
WHOLE = 2**64 - 1
_ANY_ACCESS, _READ = 0, 1  # galvan_access_t


def read_extents(value: Any, label: str, minimum: int = 0) -> tuple[int, ...]:
    """An integer or a list of them, each fit for a grid."""
    is_list = isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0
    try:
        extents = tuple(map(operator.index, value if is_list else [value]))
    except TypeError:
        raise TypeError(f"{label} takes an integer or a tuple of them, not {value!r}") from None
    if any(extent >= 2**32 for extent in extents):
        raise OverflowError(f"{label}: {value} does not fit in 32 bits")
    if any(extent < minimum for extent in extents):
        raise ValueError(f"{label} must be at least {minimum}, not {value}")
    return extents


def in_three(extents: tuple[int, ...], label: str) -> _core.Size:
    if not 1 <= len(extents) <= 3:
        raise ValueError(f"{label} has {len(extents)} dimensions; a grid has 1 to 3")
    x, y, z = (*extents, 1, 1)[:3]
    return x, y, z


@dataclass(frozen=True, kw_only=True)
class Planned:
    """What python/src/arguments.c can bind to a parameter without Python's help."""

    label: str
    name: str | None = None  # Interned, if the argument can be given by name.
    array_scalars: int = 0  # A bit for each galvan_scalar_t that an array may hold.
    takes_dtype: Callable[[DType], bool] | None = None  # For dtypes that are no such scalar.
    unpadded_widths: tuple[int, int] = (0, 0)  # An array with such a last extent is not taken.
    is_one_number: bool = False  # Then neither is an array of several elements.
    is_written: bool = False
    may_copy: bool = False  # A copy can stand for an array that is not contiguous.
    takes_strides: bool = False  # The work was recorded for those of the arrays that will come.
    takes_values: bool = False  # Numbers, lists and dicts.
    # For compile_shader: the types of number that it takes alone, in a list, and in a list that
    # has the parameter's own `cast`.
    number_types: tuple[Collection[type], ...] = ((), (), ())
    cast: str | None = None


def arm(
    launcher: _core.Launcher,
    work: _core.Handle,
    device: Device,
    plan: Iterable[Planned],
    *,
    is_shader: bool = False,
    can_fail: bool = False,
    follows_arrays: bool = False,
) -> None:
    """Lets the launcher run a kernel, or commands with slots, from C.

    One that `follows_arrays` takes host arrays only while their home is this device.
    """
    takes_host = (lambda: host_home() is device) if follows_arrays else None
    where = device._handle, device.queue._handle, device._stream_queues, device._place
    launcher._arm(work, *where, is_shader, can_fail, takes_host, tuple(map(vars, plan)))


class Attempt(_core.Launcher):
    """Its call gives None if C has run the work, and False if that needs Python."""

    def _call(self, /, *arguments: Any, **keywords: Any) -> bool:
        return False


class Compiled:
    """A kernel on a device, with its reflection."""

    def __init__(self, library: Loaded, name: str, constants: tuple[bytes, ...]) -> None:
        self._recipe = library, name, constants
        self.library, self.device, self.name = library, library.device, name
        self.handle = handle = _core.kernel_create(library.handle, name, constants)
        parameters, self.max_threads, self.static_memory, self.simd_width = _core.kernel_info(
            handle
        )
        self.parameters = [Parameter(name, description) for description in parameters]

    def __reduce__(self) -> tuple[Any, ...]:
        return Compiled, self._recipe

    def signature(self) -> str:
        declared = (f"{p.declared_type} {p.name}" for p in self.parameters if not p.is_absent)
        return f"{self.name}({', '.join(declared)})"


class Launch:
    """Gathers the arguments. An array's place is known only once all arrays are."""

    def __init__(self, kernel: Compiled, is_recorded: bool = False) -> None:
        self.kernel = kernel
        self.exchange = Exchange(kernel.device, is_recorded)
        self.afterwards: list[Callable[[], None]] = []
        self._arguments: list[_core.Argument] = []
        self._arrays: list[tuple[int, int]] = []  # An index, and a position in the exchange.
        self._values: list[tuple[Parameter, Packed, list[tuple[int, int]]]] = []
        self._resources = Resources(self.exchange, self.afterwards)
        self._textures: list[tuple[Parameter, Texture | StandIn]] = []
        self._members: list[tuple[Packed, int, Texture | StandIn, bool]] = []  # And if written.

    def bind(self, parameter: Parameter, value: int | _core.Range | None) -> None:
        """Binds a size of threadgroup memory, a range as it is, or a null pointer."""
        self._arguments.append((parameter.index, value))

    def bind_resource(self, parameter: Parameter, value: Any) -> None:
        if parameter.type.kind == SAMPLER:
            sampler = sampler_for(value, self.kernel.device, parameter.label)
            self._arguments.append((parameter.index, sampler._handle, parameter.resource))
        elif value is None:
            self._arguments.append((parameter.index, None, parameter.resource))
        else:
            texture = self._resources.add_texture(value, parameter.type, parameter.label)
            self._textures.append((parameter, texture))

    def bind_slot(self, parameter: Parameter, index: int) -> None:
        if parameter.resource:
            self._arguments.append((parameter.index, index, parameter.resource))
        else:
            self.bind(parameter, (index, 0, WHOLE))

    def grid_of_textures(self) -> _core.Size | None:
        """A thread for each texel of the first texture that is written."""
        written = [texture for parameter, texture in self._textures if parameter.is_written]
        return in_three(grid_of(written[0]), "threads") if written else None

    def bind_array(self, parameter: Parameter, view: View, is_input: bool = False) -> None:
        """`is_input` promises that the kernel does not cast `const` away to write the array."""
        if parameter.is_written and view.read_only:
            raise ValueError(
                f"{parameter.label} is '{parameter.declared_type}', which the kernel may write, "
                "but the array is read-only; copy the array or declare the parameter const"
            )
        may_change = parameter.is_device and not is_input
        position = self.exchange.add(view, parameter.label, parameter.is_written, may_change)
        self._arrays.append((parameter.index, position))

    def bind_value(self, parameter: Parameter, packed: Packed) -> None:
        pointers = []
        for offset, view, label, is_written in packed.pointers:
            if view.low < 0:
                raise ValueError(f"{label} has a negative stride; pass a contiguous array")
            pointers.append((offset, self.exchange.add(view, label, is_written, True)))
        self._values.append((parameter, packed, pointers))
        for offset, value, type_, label in packed.resources:
            if type_.kind == SAMPLER:
                sampler = sampler_for(value, self.kernel.device, label)
                packed.store_id(offset, _core.sampler_id(sampler._handle))
            else:
                texture = self._resources.add_texture(value, type_, label)
                self._members.append((packed, offset, texture, type_.is_written))

    def bind_number(self, parameter: Parameter, view: View, packed: Packed) -> None:
        """Binds what was made of the value in a host array of no dimensions."""
        self.exchange.uses.add(view, parameter.label, False)
        self.bind_value(parameter, packed)

    def _place_value(self, parameter: Parameter, packed: Packed) -> bytes | _core.Range:
        device, data = self.kernel.device, packed.data
        is_small = 0 < len(data) <= device._max_inline_bytes
        if is_small and not parameter.is_written and not packed.needs_buffer:
            return bytes(data)
        contents = np.frombuffer(data, np.uint8).ctypes.data if data else 0
        return _core.buffer_create(device._handle, len(data), contents, False), 0, len(data)

    def dispatch(self, kind: int, grid: _core.Size | View, group: _core.Size) -> _core.Dispatch:
        """The runtime's form of the dispatch. An indirect grid is an array."""
        if isinstance(grid, View):
            counts = self.exchange.add(contiguous(grid, "groups"), "groups", False)
        ranges = self.exchange.ranges()
        arguments = self._arguments + [(index, ranges[at]) for index, at in self._arrays]
        for parameter, texture in self._textures:
            handle = self._resources.place(texture, ranges)
            arguments.append((parameter.index, handle, parameter.resource))
        textures = []
        for packed, offset, texture, is_written in self._members:
            handle = self._resources.place(texture, ranges)
            packed.store_id(offset, _core.texture_id(handle))
            textures.append((handle, _ANY_ACCESS if is_written else _READ))
        uses = []
        for parameter, packed, pointers in self._values:
            for offset, at in pointers:
                buffer, start, _ = ranges[at]
                address = _core.buffer_address(buffer) + start  # type: ignore[arg-type]
                packed.store_id(offset, address)
                uses.append(ranges[at])
            arguments.append((parameter.index, self._place_value(parameter, packed)))
        extent = ranges[counts] if isinstance(grid, View) else grid
        return (
            self.kernel.handle,
            tuple(arguments),
            kind,
            extent,
            group,
            tuple(uses),
            tuple(textures),
        )

    def record(self, commands: _core.Handle, dispatch: _core.Dispatch) -> None:
        """Records the dispatch, with the copies between its arrays and their textures."""
        for source, texture in self._resources.copies_in:
            _core.commands_copy_texels(commands, source, texture)
        _core.commands_dispatch(commands, dispatch)
        for texture, target in self._resources.copies_out:
            _core.commands_copy_texels(commands, texture, target)

    def run(self, dispatch: _core.Dispatch, wait: bool = False) -> None:
        def submit(queue: _core.Handle, wait: bool) -> None:
            if not self._resources.copies_in:
                _core.queue_dispatch(queue, dispatch, wait)
                return
            commands = _core.commands_create(self.kernel.device._handle)
            self.record(commands, dispatch)
            _core.queue_submit(queue, commands, (), (), (), wait)

        self.exchange.run(submit, wait or bool(self.afterwards))
        for step in self.afterwards:
            step()
