"""Pixel formats and texture types, and how arrays stand for textures of them."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from galvan import _core, _dtypes
from galvan._dtypes import DType, NDArray

# Indexed by galvan_texture_type_t. They are MSL's names, less "texture".
TYPES = ("", "1d", "1d_array", "2d", "2d_array", "cube", "cube_array", "3d", "buffer")
_AXES = {
    "1d": ("width",),
    "buffer": ("width",),
    "1d_array": ("slices", "width"),
    "2d": ("height", "width"),
    "3d": ("depth", "height", "width"),
}
_FLOAT_KIND = 4  # galvan_number_kind_t


class Format(NamedTuple):
    """As galvan_format_info_t."""

    code: int
    name: str
    channels: str
    size: int
    scalar: int
    scalar_count: int
    kind: int

    @property
    def dtype(self) -> DType:
        return _dtypes.named(_dtypes.SCALARS[self.scalar])

    @property
    def one(self) -> int:
        """The stored number that a kernel reads as 1."""
        is_normalized = self.kind == _FLOAT_KIND and self.dtype.kind != "f"
        return int(np.iinfo(self.dtype).max) if is_normalized else 1

    @property
    def is_plain(self) -> bool:
        """Whether each channel is one number from 0 to `one`."""
        is_whole = len(self.channels) == self.scalar_count and "xr" not in self.name
        return is_whole and self.dtype.kind != "i"


FORMATS = {description[0]: Format(*description) for description in _core.FORMATS}


def format_named(name: str) -> Format:
    if not isinstance(name, str):
        raise TypeError(f"a format is a name such as 'rgba8Unorm', not {name!r}")
    return FORMATS[_core.format_find(name)]


def type_named(name: str) -> int:
    if name not in TYPES[1:]:
        raise ValueError(f"a texture's type is one of {', '.join(TYPES[1:])}; not {name!r}")
    return TYPES.index(name)


def _axes(type_: int) -> tuple[str, ...]:
    return _AXES.get(TYPES[type_], ("slices", "height", "width"))


def extents_of(type_: int, size: _core.Size) -> tuple[int, ...]:
    """The coordinates that name a texel, as a grid has them."""
    return (size[0], size[2]) if TYPES[type_] == "1d_array" else size[: len(_axes(type_))]


def shape_of(type_: int, size: _core.Size, format_: Format) -> tuple[int, ...]:
    channels = (format_.scalar_count,) if format_.scalar_count > 1 else ()
    return extents_of(type_, size)[::-1] + channels


def split_shape(shape: tuple[int, ...], type_: int, label: str) -> tuple[_core.Size, int]:
    """The size of the texture that an array stands for, and its number of channels."""
    axes = _axes(type_)
    channels = shape[-1] if len(shape) == len(axes) + 1 else 1
    if len(shape) - len(axes) not in (0, 1) or not 1 <= channels <= 4 or 0 in shape:
        raise ValueError(
            f"{label} has the shape {shape}, but a {TYPES[type_]} texture takes "
            f"({', '.join(axes)}), and then up to 4 channels as the last axis"
        )
    x, y, z = (*(min(extent, 2**32 - 1) for extent in shape[len(axes) - 1 :: -1]), 1, 1)[:3]
    return (x, 1, y) if TYPES[type_] == "1d_array" else (x, y, z), channels


def choose_format(dtype: DType, channels: int, element: int, label: str) -> Format:
    """The usual format for an array's texels. `element` is the scalar that a kernel reads, or 0."""
    stored = _dtypes.FLOAT32 if dtype == np.float64 else _dtypes.scalar_of(dtype.newbyteorder("="))
    code = _core.format_choose(stored, 4 if channels == 3 else channels, element)
    if code:
        return FORMATS[code]
    scalars = range(1, len(_dtypes.SCALARS))
    fit = (_dtypes.SCALARS[scalar] for scalar in scalars if _core.format_choose(scalar, 1, element))
    raise TypeError(f"{label} holds {_dtypes.name_of(dtype)}; pass an array of {', '.join(fit)}")


def to_texels(array: NDArray, channels: int, format_: Format, label: str) -> NDArray:
    """An array as the format stores it. Floats are rounded, and three channels get an alpha."""
    is_float = array.dtype.kind == format_.dtype.kind == "f"
    is_same = array.dtype.newbyteorder("=") == format_.dtype
    lacks_alpha = channels == 3 and format_.scalar_count == 4 and "xr" not in format_.name
    if not (is_float or is_same) or not (lacks_alpha or channels == format_.scalar_count):
        raise TypeError(
            f"a texel of {format_.name} is {format_.scalar_count} of {format_.dtype}, but {label} "
            f"has {channels} of {_dtypes.name_of(array.dtype)}; convert it, or change the format"
        )
    if not lacks_alpha:
        return np.ascontiguousarray(array, format_.dtype)
    texels = np.full((*array.shape[:-1], 4), format_.one, format_.dtype)
    for channel in range(3):  # Several times as fast as one copy with a last axis of 3.
        texels[..., channel] = array[..., channel]
    return texels


def channel_order(format_: Format) -> list[Any]:
    """Where each of the format's channels is in RGBA."""
    return ["rgba".index(channel) for channel in format_.channels]
