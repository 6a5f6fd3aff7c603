"""Kernels of the native interface, whose arguments are checked against reflection."""

from __future__ import annotations

import functools
import numbers
import sys
from typing import TYPE_CHECKING, Any

import numpy as np

from galvan import _core, _dtypes
from galvan._device import Device
from galvan._dtypes import DType
from galvan._interop.describe import contiguous, describe
from galvan._interop.peers import is_array
from galvan._interop.protocols import view_of_numpy
from galvan._interop.uses import rehearsal, untraced
from galvan._interop.view import View
from galvan._launch import (
    ANY_GROUP_SIZE,
    GROUPS,
    INDIRECT,
    THREADS,
    Compiled,
    Launch,
    Planned,
    arm,
    in_three,
    read_extents,
)
from galvan._loaded import Shared
from galvan._reflection import ADDRESSES, OPAQUE, STRUCT, Parameter
from galvan._values import Packed, Relaid, pack

_GRID_KEYWORDS = ("threads", "groups", "group_size")
_UINT32 = _dtypes.SCALARS.index("uint32")


class Slot:
    """Stands, in a recorded command, for `bindings[index]` of each submission."""

    index: int

    def __init__(self, index: int) -> None:
        if not isinstance(index, numbers.Integral) or not 0 <= index < 2**16:
            raise ValueError(f"a slot's index is an integer from 0 to 65535, not {index!r}")
        self.index = int(index)

    def __repr__(self) -> str:
        return f"galvan.Slot({self.index})"


def plan(parameter: Parameter) -> Planned:
    """What C can bind as the functions below would."""

    @functools.lru_cache(maxsize=16)
    def takes_dtype(dtype: DType) -> bool:
        return not dtype.hasobject and dtype.isnative and parameter.takes(dtype)

    # The dtype of bfloat16 is left alone, because finding it can import ml_dtypes.
    scalars = sum(
        1 << scalar
        for scalar in range(1, len(_dtypes.SCALARS))
        if parameter.takes_any_dtype or parameter.type.leaves == {scalar}
    )
    is_nameless = parameter.name in ("", *_GRID_KEYWORDS)
    return Planned(
        label=parameter.label,
        name=None if is_nameless else sys.intern(parameter.name),
        array_scalars=scalars,
        takes_dtype=takes_dtype,
        unpadded_widths=parameter.unpadded_widths,
        is_one_number=parameter.is_one_number,
        is_written=parameter.is_written,
        may_copy=not parameter.is_written,
        takes_values=parameter.type.kind != OPAQUE
        and (not parameter.is_written or _holds_pointer(parameter)),
    )


def _bind_array(launch: Launch, parameter: Parameter, view: View) -> None:
    if view.is_foreign_host and not view.shape and not parameter.is_written:
        launch.bind_number(parameter, view, pack(view.numpy()[()], parameter))
        return
    parameter.check_shape(view.dtype, view.shape)
    if not parameter.takes(view.dtype):
        is_records = _dtypes.is_structured(view.dtype) and parameter.type.kind == STRUCT
        if not (is_records and view.is_foreign_host):
            raise parameter.refusal(view.dtype)
        relaid = Relaid(view.numpy(), parameter)
        read_only = view.read_only
        if parameter.is_written:
            launch.afterwards.append(relaid.copy_back)
        view = view_of_numpy(relaid.array)
        view.read_only = read_only
    if parameter.is_written and not view.is_contiguous:
        raise ValueError(
            f"{parameter.label} is '{parameter.declared_type}', which the kernel may write, "
            "but the array is not contiguous"
        )
    launch.bind_array(parameter, contiguous(view, parameter.label))


def _bind(launch: Launch, parameter: Parameter, value: Any) -> None:
    if parameter.resource:
        launch.bind_resource(parameter, value)
    elif parameter.is_threadgroup:
        label = f"{parameter.label} (a size of threadgroup memory in bytes)"
        launch.bind(parameter, int.from_bytes(_core.scalar_bytes(_UINT32, value, label), "little"))
    elif value is None and not parameter.is_reference:
        launch.bind(parameter, None)
    elif isinstance(value, bytes) and not parameter.is_written:
        launch.bind_value(parameter, Packed(value))
    elif is_array(value):
        _bind_array(launch, parameter, describe(value, parameter.label, parameter.is_written))
    elif parameter.is_written and not _holds_pointer(parameter):
        raise TypeError(
            f"{parameter.label} is '{parameter.declared_type}', which the kernel may write, "
            f"so it takes an array, not {type(value).__name__}"
        )
    else:
        launch.bind_value(parameter, pack(value, parameter))


def _holds_pointer(parameter: Parameter) -> bool:
    """An argument buffer is often declared writable, for the sake of what it points to."""
    types = [parameter.type]
    for type_ in types:
        types += [member for _, member in type_.members.values()]
        types += [type_.element] if type_.element else []
    return any(type_.kind in ADDRESSES for type_ in types)


def _read_grid(name: str, threads: Any, groups: Any) -> tuple[int, _core.Size | View]:
    if (threads is None) == (groups is None):
        raise TypeError(f"kernel '{name}' needs either threads= or groups=")
    if threads is not None:
        return THREADS, in_three(read_extents(threads, "threads"), "threads")
    if not is_array(groups):
        return GROUPS, in_three(read_extents(groups, "groups"), "groups")
    view = describe(groups, "groups")
    if view.is_foreign_host:
        return GROUPS, in_three(read_extents(view.numpy(), "groups"), "groups")
    if view.dtype != np.uint32 or view.size != 3:
        raise TypeError("groups, as an array on the device, must hold three uint32 values")
    return INDIRECT, view


class Kernel(_core.Launcher, Shared):
    """A compiled entry point. Get one from a Library, and call it to run it."""

    _compiled: Compiled

    def __init__(self) -> None:
        raise TypeError("get a Kernel from a Library, as library.name or library.kernel(name)")

    @staticmethod
    def _make(compiled: Compiled) -> Kernel:
        kernel = Kernel.__new__(Kernel)
        kernel._compiled = compiled
        arm(kernel, compiled.handle, compiled.device, map(plan, compiled.parameters))
        return kernel

    def __reduce__(self) -> tuple[Any, ...]:
        return Kernel._make, (self._compiled,)

    @property
    def name(self) -> str:
        return self._compiled.name

    @property
    def device(self) -> Device:
        return self._compiled.device

    @property
    def max_threads_per_threadgroup(self) -> int:
        return self._compiled.max_threads

    @property
    def static_threadgroup_memory(self) -> int:
        """The bytes in the kernel's own `threadgroup` variables."""
        return self._compiled.static_memory

    @property
    def simd_width(self) -> int:
        return self._compiled.simd_width

    def dtype(self, parameter: str) -> DType:
        """The NumPy type with the layout of what a parameter points or refers to."""
        for candidate in self._compiled.parameters:
            if candidate.name == parameter:
                return candidate.type.dtype
        raise KeyError(f"{self._compiled.signature()} has no parameter {parameter!r}")

    def __repr__(self) -> str:
        return f"<galvan.Kernel {self._compiled.signature()} on {self.device.uri}>"

    if TYPE_CHECKING:

        def __call__(
            self,
            /,
            *arguments: Any,
            threads: Any = None,
            groups: Any = None,
            group_size: Any = None,
            **named: Any,
        ) -> None: ...

    @untraced
    def _call(self, /, *arguments: Any, **keywords: Any) -> None:
        if rehearsal.is_on:
            return
        launch = Launch(self._compiled)
        dispatch = self._prepare(launch, arguments, keywords, None)
        launch.exchange.uses.announce()
        launch.run(dispatch)

    def _spread(self, named: dict[str, Any]) -> dict[str, Any]:
        """Gives each element of an array of textures or samplers its own name."""
        for name in self._resource_arrays & named.keys():
            if not isinstance(named[name], list | tuple):
                raise TypeError(f"{self._compiled.signature()} takes a list for '{name}'")
            named |= {f"{name}[{i}]": value for i, value in enumerate(named.pop(name))}
        return named

    @functools.cached_property
    def _resource_arrays(self) -> set[str]:
        return {p.name.partition("[")[0] for p in self._compiled.parameters if "[" in p.name}

    def _match(self, arguments: tuple[Any, ...], named: dict[str, Any]) -> dict[int, Any]:
        """The value at each position. Parameters can lack names, and absent ones can share them."""
        parameters, signature = self._compiled.parameters, self._compiled.signature
        if len(arguments) > len(parameters):
            raise TypeError(
                f"too many arguments: {signature()} takes {len(parameters)}, not {len(arguments)}"
            )
        values = dict(enumerate(arguments))
        named = self._spread(named)
        for name, value in named.items():
            positions = [i for i, p in enumerate(parameters) if p.name == name]
            if not name or not positions or positions[0] in values:
                problem = "got two values for" if name and positions else "has no parameter"
                raise TypeError(f"{signature()} {problem} '{name}'")
            values |= dict.fromkeys(positions, value)
        for i, p in enumerate(parameters):
            if i not in values and not p.is_absent:
                is_nameless = p.name in ("", *_GRID_KEYWORDS)
                hint = ", which must be given by position" if is_nameless else ""
                raise TypeError(f"too few arguments: {signature()} lacks {p.mention}{hint}")
        return values

    @functools.cached_property
    def _binding_order(self) -> list[tuple[int, Parameter]]:
        """An array can move when it is bound to be written, and can be given twice."""
        present = [(i, p) for i, p in enumerate(self._compiled.parameters) if not p.is_absent]
        return sorted(present, key=lambda pair: not pair[1].is_written)

    def _prepare(
        self,
        launch: Launch,
        arguments: tuple[Any, ...],
        keywords: dict[str, Any],
        slots: list[tuple[int, Parameter]] | None,
    ) -> _core.Dispatch:
        """Binds a call's arguments. When recording, the uses of slots are added to `slots`."""
        threads, groups, group_size = (keywords.pop(key, None) for key in _GRID_KEYWORDS)
        values = self._match(arguments, keywords)
        group = ANY_GROUP_SIZE
        if group_size is not None:
            group = in_three(read_extents(group_size, "group_size", 1), "group_size")
        for position, parameter in self._binding_order:
            value = values[position]
            if not isinstance(value, Slot) or parameter.is_threadgroup:
                _bind(launch, parameter, value)
            elif slots is None:
                raise TypeError(f"{parameter.label}: a Slot belongs in a CommandBuffer")
            else:
                slots.append((value.index, parameter))
                launch.bind_slot(parameter, value.index)
        if threads is None and groups is None:
            threads = launch.grid_of_textures()
        kind, grid = _read_grid(self.name, threads, groups)
        return launch.dispatch(kind, grid, group)
