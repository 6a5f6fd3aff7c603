"""Python values and structured arrays, converted to the layouts that a kernel declares."""

from __future__ import annotations

import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np

from galvan import _core, _dtypes
from galvan._dtypes import DType, NDArray
from galvan._interop.describe import contiguous, describe
from galvan._interop.peers import is_array
from galvan._interop.view import View
from galvan._reflection import POINTER, SCALAR, STRUCT, Parameter, Type


def plain_value(value: Any) -> Any:
    """For python/src/values.c: the rarer forms of a number or a struct, as int, float or dict."""
    if isinstance(value, np.ndarray | np.generic) and value.shape == ():
        names = value.dtype.names
        if names == ("bfloat16",):
            return _dtypes.convert(np.asarray(value), np.dtype(np.float32)).item()
        record: Any = value
        return {name: record[name] for name in names} if names else value.item()
    if isinstance(value, tuple):
        return value._asdict() if hasattr(value, "_asdict") else value
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    return dict(value) if isinstance(value, Mapping) else value


def _pointee(array: Any, pointer: Type, label: str) -> View:
    """The array for a pointer inside a struct, held to the rules for a parameter."""
    view = describe(array, label, not pointer.points_to_const)
    scalar = _dtypes.FLOAT32 if view.dtype == np.complex64 else _dtypes.scalar_of(view.dtype)
    is_typed = pointer.scalar and _dtypes.SCALARS[pointer.scalar] != "int8"  # As `char*` is not.
    if is_typed and scalar != pointer.scalar:
        raise TypeError(
            f"{label} is '{pointer.name}' but the array holds {_dtypes.name_of(view.dtype)}; "
            f"pass an array of {_dtypes.SCALARS[pointer.scalar]}"
        )
    if pointer.points_to_const:
        return contiguous(view, label)
    if not view.is_contiguous or (view.read_only and "*" in pointer.name):
        problem = "read-only" if view.is_contiguous else "not contiguous"
        raise ValueError(
            f"{label} is '{pointer.name}', which the kernel may write, but the array is {problem}"
        )
    return view


class Packed:
    """The bytes of an argument, and the arrays whose addresses belong at offsets in them."""

    def __init__(self, data: bytes = b"") -> None:
        self.data = bytearray(data)
        self.pointers: list[tuple[int, View, str, bool]] = []  # With a label, and if it is written.
        self.resources: list[tuple[int, Any, Type, str]] = []  # Textures and samplers, likewise.
        self.needs_buffer = False  # The runtime would refuse it by value.

    def store_id(self, offset: int, id_: int) -> None:
        self.data[offset : offset + 8] = id_.to_bytes(8, "little")


def pack(value: Any, parameter: Parameter) -> Packed:
    """One value of the parameter's type or, for a pointer, a list of them."""
    packed = Packed()
    packed.data, addresses = _core.pack(
        parameter.type.address, parameter.is_reference, value, parameter.label
    )
    for offset, item, description, label in addresses:
        type_ = Type(description)
        if type_.kind != POINTER:
            packed.resources.append((offset, item, type_, label))
        elif is_array(item):
            is_written = not type_.points_to_const
            packed.pointers.append((offset, _pointee(item, type_, label), label, is_written))
        else:
            raise TypeError(f"{label} is a pointer and takes an array or None")
    return packed


def _pair_fields(
    theirs: NDArray, ours: NDArray, type_: Type, label: str
) -> list[tuple[NDArray, NDArray, str]]:
    """The matching plain arrays inside two structured ones."""
    while type_.element is not None and type_.element.kind != SCALAR:
        type_ = type_.element
    if type_.kind == STRUCT:
        _core.check_members(type_.address, dict.fromkeys(theirs.dtype.names or ()), label)
        return [
            pair
            for name in theirs.dtype.names or ()
            for pair in _pair_fields(
                theirs[name], ours[name], type_.members[name][1], f"{label}.{name}"
            )
        ]
    if type_.element is not None and theirs.shape != ours.shape:
        ours = ours[..., : type_.count]
    if theirs.shape != ours.shape or _dtypes.is_structured(theirs.dtype):
        raise TypeError(f"{label} does not have the shape of '{type_.name}'")
    return [(theirs, ours, label)]


class Relaid:
    """A copy of a structured array in a kernel's layout, with its fields matched by name."""

    def __init__(self, source: NDArray, parameter: Parameter) -> None:
        self.array = np.zeros(source.shape, parameter.type.dtype)
        self._pairs = _pair_fields(source, self.array, parameter.type, parameter.label)
        for theirs, ours, label in self._pairs:
            ours[...] = self._convert(theirs, ours.dtype, label)
        self._before = [ours.copy() for _, ours, _ in self._pairs]

    def copy_back(self) -> None:
        """Only what the kernel changed, since the rest can have been rounded on the way in."""
        for (theirs, ours, label), before in zip(self._pairs, self._before, strict=True):
            bits = f"u{ours.itemsize}"
            is_changed = ours.view(bits) != before.view(bits)
            theirs[is_changed] = self._convert(ours[is_changed], theirs.dtype, label)

    @staticmethod
    def _convert(values: NDArray, dtype: DType, label: str) -> NDArray:
        converted = _dtypes.convert(values, dtype)
        if dtype.kind in "biu" and (converted != values).any():
            raise OverflowError(f"{label} holds a value that does not fit in {dtype}")
        return converted
