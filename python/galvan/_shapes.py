"""Shapes, as users give them."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import SupportsIndex, TypeAlias

Shape: TypeAlias = SupportsIndex | Iterable[SupportsIndex]


def as_extents(shape: Shape) -> tuple[int, ...]:
    if isinstance(shape, Iterable) and getattr(shape, "ndim", None) != 0:
        return tuple(map(operator.index, shape))
    return (operator.index(shape),)  # type: ignore[arg-type]


def read_shape(shape: Shape) -> tuple[int, ...]:
    extents = as_extents(shape)
    if any(extent < 0 for extent in extents):
        raise ValueError(f"the shape {extents} has a negative extent")
    return extents
