"""Textures and samplers on a device."""

from __future__ import annotations

import functools
import importlib.util
import io
import operator
from typing import Any

import numpy as np

from galvan import _core, _formats
from galvan._array import to_host
from galvan._device import Device, DeviceLike
from galvan._dtypes import DType, NDArray
from galvan._errors import refuse_pickling
from galvan._formats import FORMATS, TYPES, Format
from galvan._interop.peers import is_array
from galvan._interop.uses import untraced
from galvan._pictures import is_picture, make_picture, read_picture

_ALL_LEVELS = 2**32 - 1


def _count(value: Any, label: str, least: int) -> int:
    count = operator.index(value)
    if not least <= count < 2**32 - 1:
        raise ValueError(f"{label} must be at least {least} and fit in 32 bits, not {count}")
    return count


def _host_array(data: Any, format_: Format | None) -> NDArray:
    if is_picture(data):
        return read_picture(data, format_, "the picture")
    if is_array(data):
        return data if isinstance(data, np.ndarray) else to_host(data)
    if not isinstance(data, list | tuple):
        raise TypeError(f"a texture takes an array or a Pillow image, not {type(data).__name__}")
    if format_ is None or np.array(data).dtype.kind == "f":
        return np.array(data, np.float32)  # A format of integers then refuses it.
    return np.array(data, format_.dtype)


def _usual_type(shape: tuple[int, ...]) -> str:
    rank = len(shape) - (len(shape) > 2 and shape[-1] <= 4)
    return "1d" if rank == 1 else "3d" if len(shape) == 4 else "2d"


class Texture:
    """An image on a device, copied from an array or a Pillow image.

    An array is (height, width) or (height, width, channels), after a depth or a number of slices
    if the `type` has one. The format follows from its dtype unless one is given.
    """

    __slots__ = ("__weakref__", "_format", "_handle", "_sizes", "_type", "device")

    device: Device
    _format: Format
    _handle: _core.Handle
    _sizes: list[_core.Size]  # Of each level.
    _type: int

    @untraced
    def __init__(
        self,
        data: Any,
        format: str | None = None,
        *,
        type: str | None = None,
        mipmapped: bool = False,
        device: DeviceLike = None,
    ) -> None:
        given = None if format is None else _formats.format_named(format)
        array = _host_array(data, given)
        type_ = _formats.type_named(type or _usual_type(array.shape))
        size, channels = _formats.split_shape(array.shape, type_, "the array")
        format_ = given or _formats.choose_format(array.dtype, channels, 0, "the array")
        self._create(Device(device), type_, format_, size, mipmapped)
        self._write(array, channels, 0)
        if mipmapped:
            self.generate_mipmaps()

    @staticmethod
    def empty(
        width: int,
        height: int = 1,
        depth: int | None = None,
        format: str = "rgba8Unorm",
        *,
        type: str | None = None,
        mipmapped: bool = False,
        device: DeviceLike = None,
    ) -> Texture:
        """A texture of arbitrary texels. For an array or a cube, `depth` counts the slices."""
        z = 0 if depth is None else _count(depth, "depth", 1)
        size = _count(width, "width", 1), _count(height, "height", 1), z
        type_ = _formats.type_named(type or ("3d" if z else "2d"))
        texture = Texture.__new__(Texture)
        texture._create(Device(device), type_, _formats.format_named(format), size, mipmapped)
        return texture

    __reduce__ = refuse_pickling

    def _create(
        self, device: Device, type_: int, format_: Format, size: _core.Size, mipmapped: bool
    ) -> None:
        levels = _ALL_LEVELS if mipmapped else 1
        self._attach(
            device, _core.texture_create(device._handle, type_, format_.code, size, levels)
        )

    def _attach(self, device: Device, handle: _core.Handle) -> Texture:
        self.device, self._handle = device, handle
        self._type, code, self._sizes = _core.texture_info(handle)
        self._format = FORMATS[code]
        return self

    @property
    def type(self) -> str:
        return TYPES[self._type]

    @property
    def format(self) -> str:
        return self._format.name

    @property
    def width(self) -> int:
        return self._sizes[0][0]

    @property
    def height(self) -> int:
        return self._sizes[0][1]

    @property
    def depth(self) -> int:
        """Of an array or a cube, the number of slices."""
        return self._sizes[0][2]

    @property
    def level_count(self) -> int:
        return len(self._sizes)

    @property
    def dtype(self) -> DType:
        return self._format.dtype

    @property
    def shape(self) -> tuple[int, ...]:
        """With `dtype`, that of the array that `numpy` gives."""
        return self._shape_of(0)

    def _shape_of(self, level: int) -> tuple[int, ...]:
        if not 0 <= operator.index(level) < len(self._sizes):
            raise IndexError(f"{self!r} has no level {level}")
        return _formats.shape_of(self._type, self._sizes[level], self._format)

    def __repr__(self) -> str:
        size = "x".join(map(str, _formats.extents_of(self._type, self._sizes[0])))
        return f"<galvan.Texture {self.type} {size} {self.format} on {self.device.uri}>"

    def _transfer(self, texels: NDArray, level: int, is_read: bool) -> None:
        self.device.synchronize()  # This raises the error of a kernel that failed.
        _core.texture_transfer(self._handle, level, texels.ctypes.data, is_read)

    def numpy(self, level: int = 0) -> NDArray:
        """A copy of one level's stored channels, after the work that uses the texture."""
        texels = np.empty(self._shape_of(level), self._format.dtype)
        self._transfer(texels, level, True)
        return texels

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray:
        if copy is False:
            raise ValueError(f"{self!r} cannot become a NumPy array without a copy")
        return np.asarray(self.numpy(), dtype)

    @untraced
    def write(self, data: Any, level: int = 0) -> None:
        """Replaces one level with an array or a Pillow image of its size."""
        shape = self._shape_of(level)
        array = _host_array(data, self._format)
        size, channels = _formats.split_shape(array.shape, self._type, "the array")
        if size != self._sizes[level]:
            raise ValueError(f"level {level} of {self!r} has the shape {shape}, not {array.shape}")
        self._write(array, channels, level)

    def _write(self, array: NDArray, channels: int, level: int) -> None:
        self._transfer(_formats.to_texels(array, channels, self._format, "the array"), level, False)

    def generate_mipmaps(self) -> None:
        """Fills each level from the one before, in order with kernel calls."""
        commands = _core.commands_create(self.device._handle)
        _core.commands_generate_mipmaps(commands, self._handle)
        _core.queue_submit(self.device.queue._handle, commands, (), (), (), False)

    def view(
        self,
        format: str | None = None,
        *,
        type: str | None = None,
        levels: range | None = None,
        slices: range | None = None,
        swizzle: str | None = None,
    ) -> Texture:
        """A texture that shares these texels. `swizzle` is four of "rgba01"."""
        runs = []
        for run, label in ((levels, "levels"), (slices, "slices")):
            if run is not None and not (isinstance(run, range) and run.step == 1 and run):
                raise ValueError(f"{label} takes a range that is not empty and has no step")
            runs.append(
                (_count(run.start, label, 0), _count(len(run), label, 1)) if run else (0, 0)
            )
        type_ = 0 if type is None else _formats.type_named(type)
        code = 0 if format is None else _formats.format_named(format).code
        handle = _core.texture_view(self._handle, type_, code, runs[0], runs[1], swizzle)
        return Texture.__new__(Texture)._attach(self.device, handle)

    def image(self, level: int = 0) -> Any:
        """One level as a Pillow image of 8 bits. Floats from 0 to 1 are black to white."""
        if self.type != "2d":
            raise ValueError(f"an image is 2d, and {self!r} is not; take a view of one slice")
        return make_picture(self.numpy(level), self._format)

    def _repr_png_(self) -> bytes | None:
        if self.type != "2d" or not self._format.is_plain or not importlib.util.find_spec("PIL"):
            return None
        file = io.BytesIO()
        self.image().save(file, "PNG", compress_level=1)
        return file.getvalue()


@functools.cache
def _make_sampler(device: Device, options: tuple[tuple[str, str], ...]) -> _core.Handle:
    """Each is kept for good, because work can reach it through an id that nothing tracks."""
    return _core.sampler_create(device._handle, options)


class Sampler:
    """How a kernel filters, by MSL's names: `Sampler(filter="linear", address="repeat")`."""

    __slots__ = ("_handle", "_options", "device")

    device: Device

    def __init__(self, *, device: DeviceLike = None, **options: Any) -> None:
        self.device = Device(device)
        self._options = options
        pairs = tuple(
            (name, ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value))
            for name, value in options.items()
        )
        self._handle = _make_sampler(self.device, pairs)

    __reduce__ = refuse_pickling

    def __repr__(self) -> str:
        options = "".join(f" {name}={value}" for name, value in self._options.items())
        return f"<galvan.Sampler{options} on {self.device.uri}>"
