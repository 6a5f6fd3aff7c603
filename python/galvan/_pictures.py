"""Between Pillow's images and texels. Pillow is imported only by who has one, or asks for one."""

from __future__ import annotations

import importlib
import sys
from typing import Any

import numpy as np

from galvan._dtypes import NDArray
from galvan._formats import Format, channel_order

_BANDS = {"L": 0, "R": 0, "G": 1, "B": 2, "A": 3}


def is_picture(value: object) -> bool:
    pillow = sys.modules.get("PIL.Image")
    return pillow is not None and isinstance(value, pillow.Image)


def _is_wide(picture: Any) -> bool:
    """Pillow's modes of more than 8 bits are all grey, and it would clip them to make RGBA."""
    return bool(picture.mode.startswith(("I", "F")))


def read_picture(picture: Any, format_: Format | None, label: str) -> NDArray:
    """The picture as RGBA, or else as the format stores it."""
    try:
        pixels: NDArray = np.array(picture if _is_wide(picture) else picture.convert("RGBA"))
    except (OSError, SyntaxError) as error:
        raise ValueError(f"{label} is a damaged image: {error}") from error
    if pixels.dtype.kind in "iu" and pixels.ndim == 2:
        if pixels.min(initial=0) < 0 or pixels.max(initial=0) > 0xFFFF:
            raise ValueError(f"{label} has values past 16 bits; pass numpy.asarray(image)")
        pixels = pixels.astype(np.uint16)
    one = 1 if pixels.dtype.kind == "f" else np.iinfo(pixels.dtype).max
    if pixels.ndim == 2:
        alpha = np.full_like(pixels, one)
        alpha[pixels == picture.info.get("transparency", np.nan)] = 0
        pixels = np.stack([pixels, pixels, pixels, alpha], axis=-1)
    if format_ is None:
        return pixels
    _check_plain(format_)
    pixels = pixels[..., channel_order(format_)]
    if pixels.dtype == format_.dtype:
        return pixels
    return _scaled(pixels, 1 if "Uint" in format_.name else format_.one / one, format_.dtype)


def _check_plain(format_: Format) -> None:
    if not format_.is_plain:
        raise ValueError(f"an image cannot hold {format_.name}; use an array, or another format")


def _scaled(values: NDArray, factor: float, dtype: Any) -> NDArray:
    scaled = values * np.float64(factor)
    if np.dtype(dtype).kind != "f":
        scaled = np.rint(np.nan_to_num(scaled)).clip(0, np.iinfo(dtype).max)
    return np.asarray(scaled, dtype)


def make_picture(texels: NDArray, format_: Format) -> Any:
    """An image of 8 bits. One channel is grey, and two are red and green."""
    _check_plain(format_)
    if texels.dtype != np.uint8:
        texels = _scaled(texels, 1 if "Uint" in format_.name else 255 / format_.one, np.uint8)
    if format_.scalar_count > 1:
        pixels = np.zeros((*texels.shape[:2], max(format_.scalar_count, 3)), np.uint8)
        pixels[..., channel_order(format_)] = texels
        texels = pixels
    return importlib.import_module("PIL.Image").fromarray(texels)


def check_writable(picture: Any, label: str) -> None:
    if not _is_wide(picture) and picture.mode not in ("L", "LA", "RGB", "RGBA"):
        raise ValueError(
            f"{label} is written, but the image's mode is {picture.mode}; convert it to RGBA"
        )


def write_picture(picture: Any, texels: NDArray) -> None:
    """Puts back what `read_picture` gave as RGBA. Grey is the red channel, as in a texture."""
    pillow = importlib.import_module("PIL.Image")
    if _is_wide(picture):
        picture.paste(pillow.fromarray(texels[..., 0].astype(np.asarray(picture).dtype)))
    else:
        bands = [pillow.fromarray(texels[..., _BANDS[band]]) for band in picture.getbands()]
        picture.paste(pillow.merge(picture.mode, bands))
