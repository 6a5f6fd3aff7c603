"""Python values and structured arrays, converted to the layouts that a kernel declares."""

from __future__ import annotations

import numbers
import operator
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from galvan import _core, _dtypes
from galvan._dtypes import DType, NDArray
from galvan._interop.describe import contiguous, describe
from galvan._interop.peers import is_array
from galvan._interop.view import View
from galvan._reflection import OPAQUE, POINTER, SAMPLER, SCALAR, STRUCT, TEXTURE, Parameter, Type


def scalar_bytes(scalar: int, value: Any, label: str) -> bytes:
    """One number as a galvan_scalar_t. Floats round; an integer must fit."""
    name = _dtypes.SCALARS[scalar]
    if isinstance(value, np.ndarray | np.generic) and value.shape == ():
        if value.dtype.names == ("bfloat16",):
            value = _dtypes.convert(np.asarray(value), np.dtype(np.float32))
        value = value.item()
    if not isinstance(value, numbers.Real if scalar >= _dtypes.FLOAT16 else numbers.Integral):
        raise TypeError(f"{label} takes a number of type {name}, not {type(value).__name__}")
    if scalar >= _dtypes.FLOAT16:
        try:
            return _core.scalar_store(scalar, float(value))
        except OverflowError:
            raise OverflowError(f"{label}: the integer does not fit in {name}") from None
    low, high = _dtypes.integer_range(scalar)
    integer = operator.index(value)  # type: ignore[arg-type]
    if not low <= integer <= high:
        raise OverflowError(f"{label}: {integer} does not fit in {name} ({low} to {high})")
    return integer.to_bytes(_dtypes.named(name).itemsize, "little", signed=low < 0)


def _check_members(names: Collection[str], type_: Type, label: str) -> None:
    for name in names:
        if name not in type_.members:
            members = ", ".join(type_.members)
            raise TypeError(f"{label}: '{type_.name}' has no member {name!r}; it has {members}")
    given = [(type_.members[name][0], type_.members[name][1].size) for name in names]
    for name, (offset, member) in type_.members.items():
        # Any one member of a union stands for the others.
        if not any(
            at < offset + max(member.size, 1) and offset <= at + max(size - 1, 0)
            for at, size in given
        ):
            raise TypeError(f"{label} lacks the member '{name}' of '{type_.name}'")


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or (
        isinstance(value, np.ndarray) and value.ndim > 0
    )


def _is_one(value: Any, type_: Type) -> bool:
    """Whether `value` is a single `type_` rather than a list of them."""
    if not _is_sequence(value) or (type_.kind == TEXTURE and isinstance(value, np.ndarray)):
        return True
    if type_.kind == STRUCT:
        return isinstance(value, tuple)
    return type_.element is not None and len(value) > 0 and _is_one(value[0], type_.element)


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

    def store(self, value: Any, type_: Type, offset: int, label: str) -> None:
        if type_.kind == SCALAR:
            self.data[offset : offset + type_.size] = scalar_bytes(type_.scalar, value, label)
        elif type_.kind == POINTER:
            self._store_pointer(value, type_, offset, label)
        elif type_.kind in (TEXTURE, SAMPLER):
            self.resources += [] if value is None else [(offset, value, type_, label)]
        elif type_.kind == STRUCT:
            self._store_struct(value, type_, offset, label)
        elif type_.element is None:
            raise TypeError(f"{label}: the layout of '{type_.name}' is unknown; pass its bytes")
        elif not _is_sequence(value) or len(value) != type_.count:
            raise TypeError(f"{label} is '{type_.name}' and takes a list of {type_.count} values")
        else:
            self.store_all(value, type_.element, offset, label)

    def store_id(self, offset: int, id_: int) -> None:
        self.data[offset : offset + 8] = id_.to_bytes(8, "little")

    def store_all(self, values: Any, type_: Type, offset: int, label: str) -> None:
        for i, value in enumerate(values):
            self.store(value, type_, offset + i * type_.size, f"{label}[{i}]")

    def _store_pointer(self, value: Any, type_: Type, offset: int, label: str) -> None:
        if is_array(value):
            is_written = not type_.points_to_const
            self.pointers.append((offset, _pointee(value, type_, label), label, is_written))
        elif value is not None:
            raise TypeError(f"{label} is a pointer and takes an array or None")

    def _store_struct(self, value: Any, type_: Type, offset: int, label: str) -> None:
        if isinstance(value, np.void) and value.dtype.names:
            value = {name: value[name] for name in value.dtype.names}
        elif isinstance(value, tuple) and hasattr(value, "_asdict"):
            value = value._asdict()
        elif isinstance(value, tuple) and len(value) == len(type_.members):
            value = dict(zip(type_.members, value, strict=True))
        if not isinstance(value, Mapping):
            members = ", ".join(type_.members)
            raise TypeError(f"{label} is '{type_.name}' and takes a dict of {members}")
        _check_members(value, type_, label)
        for name, item in value.items():
            at, member = type_.members[name]
            if isinstance(item, np.ndarray) and item.shape == member.dtype.shape == (4,):
                item = item[: member.count]  # A record of `Type.dtype` pads a 3-vector.
            self.store(item, member, offset + at, f"{label}.{name}")


def pack(value: Any, parameter: Parameter) -> Packed:
    """One value of the parameter's type or, for a pointer, a list of them."""
    type_ = parameter.type
    if parameter.is_reference or type_.kind == OPAQUE or _is_one(value, type_):
        packed = Packed(bytes(type_.size))
        packed.store(value, type_, 0, parameter.label)
    else:
        packed = Packed(bytes(type_.size * len(value)))
        packed.store_all(value, type_, 0, parameter.label)
    return packed


def _pair_fields(
    theirs: NDArray, ours: NDArray, type_: Type, label: str
) -> list[tuple[NDArray, NDArray, str]]:
    """The matching plain arrays inside two structured ones."""
    while type_.element is not None and type_.element.kind != SCALAR:
        type_ = type_.element
    if type_.kind == STRUCT:
        _check_members(theirs.dtype.names or (), type_, label)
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
