"""The pictures and NumPy references of the filters in images.metal."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bench.workloads import Array

GROUP = (16, 16)
DTYPES = {"rgba8Unorm": np.uint8, "rgba16Float": np.float16, "rgba32Float": np.float32}
SIZES = {"Kernels on 4K images": (3840, 2160), "Kernels on images of 384 x 288": (384, 288)}
NAMES = ("color_matrix", "enlarge", "shrink", "turn", "blur_rows", "blur_columns")


@dataclass
class Filter:
    """A kernel takes `source`, a picture like `expected`, and `numbers`."""

    kernel: str
    source: Array
    numbers: Array
    expected: Array  # As a kernel reads it.

    @property
    def size(self) -> tuple[int, int]:
        return self.expected.shape[1], self.expected.shape[0]

    def blank(self) -> Array:
        return np.zeros(self.expected.shape, self.source.dtype)

    def check(self, result: Array, who: str) -> None:
        """Filters may round a position to a 256th on each axis, and the format the result."""
        if not (np.abs(colors_of(result) - self.expected) < 0.012).all():
            raise AssertionError(f"{who} gave a wrong result")


def colors_of(texels: Array) -> Array:
    return texels.astype(np.float32) / (255 if texels.dtype == np.uint8 else 1)


def bilinear(colors: Array, u: Array, v: Array) -> Array:
    height, width, _ = colors.shape
    (x, right), (y, down) = np.divmod(u * width - 0.5, 1), np.divmod(v * height - 0.5, 1)
    result = np.zeros((*np.broadcast(u, v).shape, 4), np.float32)
    for i, j in np.ndindex(2, 2):
        weight = (right if i else 1 - right) * (down if j else 1 - down)
        at = (y + j).clip(0, height - 1).astype(int), (x + i).clip(0, width - 1).astype(int)
        result += weight[..., None].astype(np.float32) * colors[at]
    return result


def make(name: str, dtype: type, width: int, height: int) -> Filter:
    random = np.random.default_rng(0)
    shape = (height // 2, width // 2, 4) if name == "enlarge" else (height, width, 4)
    scale = 256 if dtype == np.uint8 else 1
    source: Array = (random.random(shape, np.float32) * scale).astype(dtype)
    colors, numbers = colors_of(source), random.random((9, 4), np.float32) / 4
    if name == "shrink":
        width, height = width * 2 // 3, height * 2 // 3
    x, y = np.arange(width) + 0.5, np.arange(height)[:, None] + 0.5
    if name == "color_matrix":
        return Filter(name, source, numbers, colors @ numbers[:4])
    if name in ("enlarge", "shrink"):
        return Filter("resize", source, numbers, bilinear(colors, x / width, y / height))
    if name == "turn":
        numbers[:2] = np.array([[0.8, 0.6, -0.6, 0.8], [width / 4, -height / 3, 0, 0]])
        numbers[:2] /= [width, height] * 2
        u, v = (numbers[0, i] * x + numbers[0, 2 + i] * y + numbers[1, i] for i in range(2))
        return Filter(name, source, numbers, bilinear(colors, u, v))
    numbers /= numbers[:, 0].sum()
    axis, expected = int(name == "blur_rows"), np.zeros_like(colors)
    for i in range(9):
        expected += numbers[i, 0] * colors.take(np.arange(shape[axis]) + i - 4, axis, mode="clip")
    return Filter(name, source, numbers, expected)


def filters(names: list[str]) -> Iterator[tuple[str, str, Filter]]:
    """The group, the row's name and the work, for the names asked for or else all."""
    for group, size in SIZES.items():
        for name in NAMES:
            if not names or {name, "images"} & set(names):
                for format_, dtype in DTYPES.items():
                    yield group, f"{name}, {format_}", make(name, dtype, *size)
