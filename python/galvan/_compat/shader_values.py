"""The bytes of `compile_shader`'s numbers.

PyTorch sends an int as an int64 and a float as a float32, or as `arg_casts` says, whatever the
parameter is. Where a kernel reads those bytes as the same numbers, we send them too. Where it would
read something else, the numbers are converted to the parameter's type, or refused.
"""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from galvan import _dtypes
from galvan._core import scalar_bytes
from galvan._dtypes import BFLOAT16, BOOL, FLOAT16, FLOAT32, INT64, SCALARS
from galvan._interop.describe import describe
from galvan._interop.peers import is_array
from galvan._interop.view import View
from galvan._launch import Planned
from galvan._reflection import OPAQUE, SCALAR, VECTOR, Parameter
from galvan._values import Packed

_CASTS = {"fp16": FLOAT16, "bf16": BFLOAT16} | {
    name: SCALARS.index(name) for name in ("int32", "int16", "int8", "uint8")
}
_BYTES = {SCALARS.index("int8"), SCALARS.index("uint8")}
_UINT16 = SCALARS.index("uint16")


def _size(scalar: int) -> int:
    return 2 if scalar == BFLOAT16 else _dtypes.named(SCALARS[scalar]).itemsize


def _limits(scalar: int) -> tuple[int, int]:
    """What an integer holds as signed or as unsigned: PyTorch passes the bits."""
    bits = 8 * _size(scalar)
    return (0, 1) if scalar == BOOL else (-(2 ** (bits - 1)), 2**bits - 1)


def _number_bytes(value: float, scalar: int, label: str) -> bytes:
    if isinstance(value, float) or scalar >= FLOAT16:  # PyTorch casts from float32.
        (value,) = struct.unpack("f", scalar_bytes(FLOAT32, value, label))
    if scalar >= FLOAT16:
        return scalar_bytes(scalar, value, label)
    low, high = _limits(scalar)
    if not low <= value <= high:
        raise OverflowError(f"{label}: {value} does not fit in {SCALARS[scalar]}")
    return (int(value) & high).to_bytes(_size(scalar), "little")


def _is_memory(parameter: Parameter) -> bool:
    """Whether it stands for bytes of any kind, as `void*` and `uchar*` do."""
    type_ = parameter.type
    is_bytes = type_.leaves <= _BYTES and not (parameter.is_reference and type_.scalar)
    return type_.kind == OPAQUE or is_bytes or 0 in type_.leaves or not type_.fields


def _fields(parameter: Parameter, size: int, count: int) -> list[tuple[int, int]]:
    """The offsets and scalars of at least the first `size` bytes and `count` numbers."""
    type_ = parameter.type
    repeats = max(-(-size // type_.size), -(-count // len(type_.fields)))
    starts = range(0, type_.size * (1 if parameter.is_reference else repeats), type_.size)
    return [(start + offset, scalar) for start in starts for offset, scalar in type_.fields]


def _reads_as(field: int, sent: int, value: float) -> bool:
    """Whether a field that starts where a number was sent holds that number."""
    if field >= FLOAT16 or sent >= FLOAT16:
        return field == sent or (field == _UINT16 and _size(sent) == 2)  # A half's bits.
    low, high = _limits(field)
    return _size(field) <= _size(sent) and low <= value <= high


def _is_read_right(values: Sequence[float], sent: int, parameter: Parameter) -> bool:
    size, type_ = _size(sent), parameter.type
    fields = [
        field
        for field in _fields(parameter, size * len(values), 0)
        if field[0] < size * len(values)
    ]
    if len(values) == 1 and sent < FLOAT16 and max(scalar for _, scalar in fields) < FLOAT16:
        if len(type_.fields) == 1:
            return _reads_as(type_.fields[0][1], sent, values[0])
        if len(fields) > 1:
            return True  # One wide integer in narrower parts, as a seed in a uint2.
    # The members of a union share an offset, and any one of them will do.
    matched = {
        offset
        for offset, scalar in fields
        if offset % size == 0 and _reads_as(scalar, sent, values[offset // size])
    }
    return all(offset in matched for offset, _ in fields)


def _convert(values: Sequence[float], parameter: Parameter) -> Packed:
    label, declared = parameter.label, parameter.declared_type
    fields = _fields(parameter, 0, len(values))
    if len(values) > len(fields) > 1:
        raise RuntimeError(f"{label} is '{declared}', which has fewer than {len(values)} numbers")
    packed = Packed(bytes(parameter.type.size * len(fields) // len(parameter.type.fields)))
    for value, (offset, scalar) in zip(values, fields, strict=False):
        if scalar < FLOAT16 and isinstance(value, float) and not value.is_integer():
            raise RuntimeError(f"{label} is '{declared}', which cannot hold {value}")
        exact = value if scalar >= FLOAT16 else bool(value) if scalar == BOOL else int(value)
        packed.data[offset : offset + _size(scalar)] = _number_bytes(exact, scalar, label)
    return packed


def _pack_numbers(values: Sequence[float], sent: int, parameter: Parameter) -> Packed:
    type_ = parameter.type
    packed = Packed(b"".join(_number_bytes(value, sent, parameter.label) for value in values))
    values = values if sent >= FLOAT16 else [int(value) for value in values]
    if _is_memory(parameter) or _is_read_right(values, sent, parameter):
        packed.needs_buffer = (
            parameter.is_reference and len(values) > 1 and len(packed.data) > type_.size
        )
        return packed
    is_narrower = type_.kind == SCALAR and BOOL < type_.scalar < INT64 and sent == INT64
    if is_narrower and len(values) > 1 and not parameter.is_reference:
        # Converting would break a kernel that steps over the high halves, without a word.
        raise RuntimeError(
            f"{parameter.label} is '{parameter.declared_type}', but a list of ints is an array of "
            "long; narrow it with arg_casts, or pass a tensor"
        )
    return _convert(values, parameter)


def _fill_out(packed: Packed, parameter: Parameter) -> Packed:
    """Three floats for a float3, say, are fewer bytes than the type has."""
    size = parameter.type.size
    packed.data += bytes(max(size - len(packed.data), 0))
    if parameter.is_reference and parameter.type.scalar and not packed.needs_buffer:
        del packed.data[size:]
    return packed


def pack(value: Any, cast: str | None, parameter: Parameter) -> Packed:
    """A number, a list of numbers, or a list of arrays."""
    label = parameter.label
    items = value if isinstance(value, list | tuple) else [value]
    if not items:
        raise RuntimeError(f"{label}: an empty list cannot be an argument")
    if all(is_array(item) for item in items):
        packed = Packed(bytes(8 * len(items)))
        packed.needs_buffer = parameter.is_reference and bool(parameter.type.scalar)
        for i, item in enumerate(items):
            packed.pointers.append((8 * i, describe(item, f"{label}[{i}]"), f"{label}[{i}]", True))
        return _fill_out(packed, parameter)
    items = [item.item() if isinstance(item, np.generic) else item for item in items]
    is_integer = isinstance(items[0], int)
    for item in items:
        if not isinstance(item, int if is_integer else int | float):
            raise RuntimeError(f"{label}: unsupported argument type {type(item).__name__}")
    if cast and cast not in _CASTS:
        raise RuntimeError(f"{label}: unsupported cast {cast!r}; use one of {', '.join(_CASTS)}")
    sent = _CASTS[cast] if cast else INT64 if is_integer else FLOAT32
    return _fill_out(_pack_numbers(items, sent, parameter), parameter)


def pack_scalar_tensor(view: View, parameter: Parameter) -> Packed:
    """PyTorch sends a host tensor of no dimensions as one number of its own dtype."""
    number = view.numpy()
    if number.dtype in (np.float64, np.complex128):
        number = number.astype(np.float32 if number.dtype == np.float64 else np.complex64)
    if not (sent := _dtypes.scalar_of(number.dtype)):
        return _fill_out(Packed(number.tobytes()), parameter)
    value = _dtypes.convert(number, np.dtype(np.float32)) if sent >= FLOAT16 else number
    return _fill_out(_pack_numbers([value.item()], sent, parameter), parameter)


def _array_scalars(parameter: Parameter) -> list[int]:
    """A pointer can read a tensor as any type, but a reference to one number is that number."""
    scalars = range(1, len(SCALARS))
    if not parameter.is_one_number:
        return list(scalars)
    return [s for s in scalars if s in _BYTES or _reads_as(parameter.type.scalar, s, 0)]


def check_tensor(view: View, parameter: Parameter) -> None:
    """PyTorch has no float64 on a Mac's GPU, so no call that works there passes one."""
    scalar = _dtypes.scalar_of(view.dtype)
    is_double = (
        view.dtype in (np.float64, np.complex128)
        and max(parameter.type.leaves, default=0) >= FLOAT16
    )
    if is_double or (scalar and scalar not in _array_scalars(parameter)):
        raise RuntimeError(
            f"{parameter.label} is '{parameter.declared_type}' but the array holds "
            f"{_dtypes.name_of(view.dtype)}; convert it"
        )


def plan(parameter: Parameter) -> Planned:
    """What C can bind as the functions above would: numbers that the declared type just holds."""
    type_, scalar = parameter.type, parameter.type.scalar
    integers = (int, np.int64, np.int32, np.uint32, np.uint64)
    floats = (float, np.float32, np.float64)
    own = floats if scalar == FLOAT32 else (*integers, bool) if scalar < FLOAT16 else ()
    is_vector = type_.kind == VECTOR and parameter.is_reference
    is_array = type_.kind == SCALAR and not parameter.is_reference
    is_as_sent = scalar == FLOAT32 or (scalar < FLOAT16 and _size(scalar or INT64) == 8)
    return Planned(
        label=parameter.label,
        array_scalars=sum(1 << s for s in _array_scalars(parameter)),
        is_written=parameter.is_written,
        takes_values=type_.kind in (SCALAR, VECTOR)
        and not parameter.is_written
        and not _is_memory(parameter),
        number_types=(
            (*own, *integers) if scalar == FLOAT32 else own,
            own if is_vector or (is_array and is_as_sent) else (),
            own if is_vector or is_array else (),
        ),
        cast=next((name for name, cast in _CASTS.items() if cast == scalar), None),
    )
