"""What a call gives for its textures and samplers: objects, arrays or pictures."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from galvan import _core, _dtypes, _formats
from galvan._device import Device
from galvan._formats import TYPES
from galvan._interop.describe import contiguous, describe
from galvan._interop.exchange import Exchange
from galvan._interop.peers import is_array
from galvan._interop.protocols import view_of_numpy
from galvan._interop.view import View
from galvan._pictures import check_writable, is_picture, read_picture, write_picture
from galvan._places import METAL
from galvan._reflection import Type
from galvan._texture import Sampler, Texture

_ALIGNMENT = 16  # GALVAN_TEXTURE_ALIGNMENT


def sampler_for(value: Any, device: Device, label: str) -> Sampler:
    if isinstance(value, Sampler):
        if value.device is not device:
            raise ValueError(f"{label} is on {value.device.uri} but the work is on {device.uri}")
        return value
    if not isinstance(value, Mapping):
        raise TypeError(
            f"{label} is a sampler and takes a galvan.Sampler, or a dict such as "
            f"{{'filter': 'linear'}}, not {type(value).__name__}"
        )
    try:
        return Sampler(device=device, **value)
    except ValueError as error:
        raise ValueError(f"{label}: {error}") from None


class StandIn:
    """An array that a kernel takes for a texture."""

    def __init__(self, view: View, type_: Type, label: str) -> None:
        self.type = type_
        self.label = label
        self.size, self.channels = _formats.split_shape(view.shape, type_.texture_type, label)
        self.format = _formats.choose_format(view.dtype, self.channels, type_.scalar, label)
        if type_.is_depth:
            self.format = _formats.format_named("depth32Float")
        self.position = 0  # In the exchange.

    def takes(self, view: View) -> bool:
        """Whether the array's memory holds the texels as they are."""
        is_aligned = not view.is_foreign_host or view.pointer % self.format.size == 0
        has_format = (view.dtype, self.channels) == (self.format.dtype, self.format.scalar_count)
        return has_format and is_aligned and view.is_contiguous

    def can_lie_over(self, start: int, device: Device) -> bool:
        is_flat = TYPES[self.type.texture_type] in ("2d", "buffer") and not self.type.is_depth
        if not is_flat or device._place[0] == METAL:
            return False
        pitch = self.size[0] * self.format.size if self.size[1] > 1 else 0
        return (start | pitch) % _ALIGNMENT == 0


class Resources:
    """The textures and samplers of one dispatch."""

    def __init__(self, exchange: Exchange, afterwards: list[Callable[[], None]]) -> None:
        self._exchange = exchange
        self._afterwards = afterwards
        # What is passed twice is copied once, so that the kernel sees one texture.
        self._pixels: dict[int, _dtypes.NDArray] = {}
        self._texels: dict[tuple[int, int], _dtypes.NDArray] = {}
        self._copies: dict[tuple[Any, ...], _core.Handle] = {}
        self.copies_in: list[tuple[_core.Range, _core.Handle]] = []
        self.copies_out: list[tuple[_core.Handle, _core.Range]] = []

    def add_texture(self, value: Any, type_: Type, label: str) -> Texture | StandIn:
        exchange = self._exchange
        if isinstance(value, Texture):
            exchange.add_own(value.device, label)
            return value
        if is_picture(value):
            value = self._read_picture(value, type_, label)
        if not is_array(value) or isinstance(value, bytes):
            raise TypeError(
                f"{label} is '{type_.name}' and takes a galvan.Texture, an array or a Pillow "
                f"image, not {type(value).__name__}"
            )
        view = describe(value, label, type_.is_written)
        if type_.is_written and view.read_only:
            raise ValueError(f"{label} is '{type_.name}', but the array is read-only; copy it")
        stand_in = StandIn(view, type_, label)
        if not stand_in.takes(view):
            view = self._convert(view, stand_in, id(value))
        stand_in.position = exchange.add(view, label, type_.is_written)
        return stand_in

    def _read_picture(self, picture: Any, type_: Type, label: str) -> Any:
        if id(picture) not in self._pixels:
            self._pixels[id(picture)] = read_picture(picture, None, label)
        pixels = self._pixels[id(picture)]
        if type_.is_written:
            check_writable(picture, label)
            self._afterwards.append(lambda: write_picture(picture, pixels))
        return pixels

    def _convert(self, view: View, stand_in: StandIn, identity: int) -> View:
        """A copy that holds the texels. What a kernel writes there goes back afterwards."""
        label, format_, channels = stand_in.label, stand_in.format, stand_in.channels
        if not view.is_foreign_host:
            view = view if stand_in.type.is_written else contiguous(view, label)
            if stand_in.takes(view):
                return view
            raise ValueError(
                f"{label} is on {view.where}, where it must be contiguous and have "
                f"{format_.scalar_count} channels of {format_.dtype}; or use a galvan.Texture"
            )
        array = view.numpy()
        key = identity, format_.code
        if key not in self._texels:
            texels = _formats.to_texels(array, channels, format_, label)
            self._texels[key] = texels.copy() if np.may_share_memory(texels, array) else texels
        texels = self._texels[key]
        self._exchange.uses.add(view, label, stand_in.type.is_written)
        if stand_in.type.is_written:
            written = texels[..., :3] if channels == 3 else texels
            before = written.copy() if array.dtype != texels.dtype else None
            self._afterwards.insert(0, lambda: _copy_back(array, written, before))
        return view_of_numpy(texels)

    def place(self, texture: Texture | StandIn, ranges: list[_core.Range]) -> _core.Handle:
        """The runtime's texture. It is the array's own memory if it can be, and else a copy."""
        if isinstance(texture, Texture):
            return texture._handle
        device, range_ = self._exchange.device, ranges[texture.position]
        shape = device._handle, texture.type.texture_type, texture.format.code, texture.size, 1
        try:
            start = _core.buffer_address(range_[0]) + range_[1]  # type: ignore[arg-type]
            if texture.can_lie_over(start, device):
                return _core.texture_create(*shape, range_)
            key = (start, *shape[1:])
            if key not in self._copies:
                self._copies[key] = _core.texture_create(*shape)
                self.copies_in.append((range_, self._copies[key]))
        except ValueError as error:
            raise type(error)(f"{texture.label}: {error}") from None
        handle = self._copies[key]
        if texture.type.is_written:
            self.copies_out.append((handle, range_))
        return handle


def _copy_back(array: _dtypes.NDArray, written: _dtypes.NDArray, before: Any) -> None:
    """With `before`, only what the kernel changed, since the rest was rounded on the way in."""
    np.copyto(array, written, where=True if before is None else written != before)


def grid_of(texture: Texture | StandIn) -> tuple[int, ...]:
    """A thread for each texel."""
    if isinstance(texture, Texture):
        return _formats.extents_of(texture._type, texture._sizes[0])
    return _formats.extents_of(texture.type.texture_type, texture.size)
