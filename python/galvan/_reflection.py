"""A compiled kernel's parameters and their types."""

from __future__ import annotations

import functools
import math
from typing import Any

import numpy as np

from galvan import _dtypes
from galvan._dtypes import DType

# galvan_type_kind_t
OPAQUE, SCALAR, VECTOR, MATRIX, ARRAY, STRUCT, POINTER, TEXTURE, SAMPLER = range(9)
ADDRESSES = POINTER, TEXTURE, SAMPLER  # In a buffer, each is 64 bits that the device gives.
_DEVICE, _CONSTANT, _THREADGROUP, _TEXTURE, _SAMPLER = range(5)  # galvan_space_t
TEXTURE_ARGUMENT, SAMPLER_ARGUMENT = 4, 5  # galvan_argument_kind_t


class Type:
    def __init__(self, description: Any) -> None:
        address, to_const, kind, scalar, name, size, count, element, members, texture = description
        self.address: int = address  # Of the galvan_type_t, which its kernel keeps.
        self.points_to_const = bool(to_const)
        self.texture_type: int = texture[0]
        self.is_depth, self.is_written = map(bool, texture[1:])
        self.kind: int = kind
        self.scalar: int = scalar
        self.name: str = name
        self.size: int = size
        self.count: int = count
        self.element: Type | None = element and Type(element)
        self.members = {name: (int(offset), Type(inner)) for name, offset, inner in members}

    @functools.cached_property
    def leaves(self) -> frozenset[int]:
        """The scalars that it is made of; 0 stands for an unknown one."""
        if self.kind == STRUCT:
            return frozenset().union(*(member.leaves for _, member in self.members.values()))
        if self.kind in ADDRESSES:
            return frozenset([_dtypes.SCALARS.index("uint64")])
        return self.element.leaves if self.element else frozenset([self.scalar])

    @functools.cached_property
    def fields(self) -> list[tuple[int, int]]:
        """The offset and the scalar of each number in it."""
        if self.kind in (SCALAR, *ADDRESSES):
            return [(0, min(self.leaves))]
        parts = list(self.members.values())
        if self.element:
            parts = [(i * self.element.size, self.element) for i in range(self.count)]
        return [(start + offset, s) for start, part in parts for offset, s in part.fields]

    @functools.cached_property
    def unpadded_size(self) -> int:
        if self.kind == STRUCT:
            return sum(member.unpadded_size for _, member in self.members.values())
        if self.kind in (VECTOR, MATRIX, ARRAY) and self.element:
            return self.count * self.element.unpadded_size
        return self.size

    @functools.cached_property
    def dtype(self) -> DType:
        """The NumPy type with the same layout. A 3-vector has a fourth element for its padding."""
        if self.kind == STRUCT:
            layout: Any = {
                "names": list(self.members),
                "formats": [member.dtype for _, member in self.members.values()],
                "offsets": [offset for offset, _ in self.members.values()],
                "itemsize": self.size,
            }
            structured: DType = np.dtype(layout)
            return structured
        if self.kind == OPAQUE:
            return np.dtype((np.uint8, (self.size,)) if self.size else np.uint8)
        if self.element is None:
            return _dtypes.named(_dtypes.SCALARS[next(iter(self.leaves))])
        inner = self.element.dtype
        return np.dtype((inner.base, (self.size // max(inner.itemsize, 1), *inner.shape)))


def _has_layout(dtype: DType, type_: Type) -> bool:
    """Whether NumPy's `dtype` has its numbers where a kernel looks for those of `type_`."""
    if type_.kind == STRUCT:
        fields: Any = dtype.fields or {}
        return fields.keys() == type_.members.keys() and all(
            fields[name][1] == offset and _has_layout(fields[name][0], member)
            for name, (offset, member) in type_.members.items()
        )
    return dtype == type_.dtype or (
        type_.kind == VECTOR and dtype == np.dtype((type_.dtype.base, (type_.count,)))
    )


class Parameter:
    def __init__(self, kernel: str, description: Any) -> None:
        name, declared, type_, space, index, is_reference, is_const, is_absent = description
        self.name: str = name
        self.declared_type: str = declared
        self.type = Type(type_ or (0, 0, OPAQUE, 0, "void", 0, 0, None, (), (0, 0, 0)))
        self.index: int = index
        self.is_reference = bool(is_reference)
        self.is_absent = bool(is_absent)
        self.is_threadgroup: bool = space == _THREADGROUP
        self.is_device: bool = space == _DEVICE
        self.resource = {_TEXTURE: TEXTURE_ARGUMENT, _SAMPLER: SAMPLER_ARGUMENT}.get(space, 0)
        self.is_written = self.type.is_written if self.resource else self.is_device and not is_const
        self.is_one_number = self.is_reference and space == _CONSTANT and self.type.kind == SCALAR
        self.mention = f"'{name}'" if name else f"number {index}"
        self.label = f"kernel '{kernel}': argument {self.mention}"

    @functools.cached_property
    def takes_any_dtype(self) -> bool:
        """As in C, `void*` and plain `char*` stand for memory of any kind."""
        words = self.declared_type.replace("*", " ").split()
        is_char = "char" in words and not {"signed", "unsigned"} & set(words)
        return self.type.kind == OPAQUE or (is_char and not self.is_reference)

    @functools.cached_property
    def unpadded_widths(self) -> tuple[int, int]:
        """The last extents that show an array of scalars to lack the type's padding, or zeros."""
        type_, scalar = self.type, min(self.type.leaves, default=0)
        if not scalar or len(type_.leaves) > 1 or type_.unpadded_size >= type_.size:
            return 0, 0
        return 3, type_.unpadded_size // _dtypes.named(_dtypes.SCALARS[scalar]).itemsize

    def check_shape(self, dtype: DType, shape: tuple[int, ...]) -> None:
        """Refuses arrays that would be misread, such as points of shape (n, 3) for `float3*`."""
        if self.is_one_number and math.prod(shape) > 1:
            raise TypeError(
                f"{self.label} is '{self.declared_type}', one number, "
                f"but the array has the shape {shape}"
            )
        width = shape[-1] if shape else 0
        if width and width in self.unpadded_widths and _dtypes.scalar_of(dtype) in self.type.leaves:
            raise TypeError(
                f"{self.label} is '{self.declared_type}', which has padding, but an array of shape "
                f"{shape} has none; use kernel.dtype('{self.name}'), or declare a packed type"
            )

    def takes(self, dtype: DType) -> bool:
        """Whether an array of `dtype` can be bound as it is."""
        if self.takes_any_dtype:
            return True
        if _dtypes.is_structured(dtype):
            return dtype.itemsize == self.type.size and _has_layout(dtype, self.type)
        if self.type.kind == STRUCT and dtype == np.uint8:
            return True
        if dtype == np.complex64:
            return self.type.leaves == {_dtypes.FLOAT32} and self.type.size % 8 == 0
        return self.type.leaves == {_dtypes.scalar_of(dtype) or -1}

    def refusal(self, dtype: DType) -> TypeError:
        if self.type.kind == STRUCT:
            wanted = f"kernel.dtype('{self.name}'), or its bytes as uint8"
        else:
            wanted = _dtypes.name_of(self.type.dtype.base)
        return TypeError(
            f"{self.label} is '{self.declared_type}' but the array holds "
            f"{_dtypes.name_of(dtype)}; pass an array of {wanted}"
        )
