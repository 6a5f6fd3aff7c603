"""The inputs, launch shape and NumPy reference of each kernel in kernels.metal."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

GROUP = 256
ROW = 4096


@dataclass
class Workload:
    """A kernel takes `inputs`, then an output like `expected`, then `scalars`."""

    inputs: list[Array]
    expected: Array
    scalars: list[np.generic]
    groups: tuple[int, ...]
    group_size: tuple[int, ...] = (GROUP,)
    chaotic_share: float = 0  # Of the results, those that rounding can change altogether.
    for_opencl: "tuple[str, Workload] | None" = None  # Another kernel for the same result.

    def check(self, result: Array, who: str) -> None:
        """Integers must be equal, and floats within rounding. An expected NaN is padding."""
        result = result.reshape(self.expected.shape)
        if self.expected.dtype.kind == "f":
            tolerance = 2e-3 if self.expected.dtype == np.float16 else 2e-4
            is_near = np.abs(result - self.expected) < tolerance * np.nanmax(np.abs(self.expected))
            is_right = is_near | np.isnan(self.expected)
        else:
            is_right = result == self.expected
        if np.mean(~is_right) > self.chaotic_share:
            raise AssertionError(f"{who} gave a wrong result")


def on_line(inputs: list[Array], expected: Array, threads: int, *scalars: int) -> Workload:
    return Workload(inputs, expected, list(map(np.uint32, scalars)), (threads // GROUP,))


def on_square(inputs: list[Array], expected: Array, n: int, *scalars: int) -> Workload:
    """n x n threads, in threadgroups of 16 x 16. The first scalar is n."""
    return Workload(inputs, expected, list(map(np.uint32, (n, *scalars))), (n // 16,) * 2, (16, 16))


def poisoned(like: Array) -> Array:
    return np.full(like.nbytes, 0xFF, np.uint8).view(like.dtype)


class Data:
    """Seeded random arrays, at sizes that fill a GPU or suit a CPU."""

    def __init__(self, is_gpu: bool, is_small: bool = False) -> None:
        self.is_gpu = is_gpu
        self.is_small = is_small
        self.random = np.random.default_rng(0)
        self.count = self.size(cpu=1 << 22, gpu=1 << 26)

    def size(self, cpu: int, gpu: int) -> int:
        return gpu if self.is_gpu else cpu

    def length(self, large: int) -> int:
        return large // 64 if self.is_small else large

    def side(self, large: int) -> int:
        return large // 128 * 16 if self.is_small else large

    def octets(self, *shape: int) -> Array:
        return self.random.integers(0, 256, shape, np.uint8)

    def floats(self, *shape: int) -> Array:
        return self.random.random(shape, np.float32) * 2 - 1

    def words(self, *shape: int) -> Array:
        return self.random.integers(0, 1 << 32, shape, np.uint32)


def saxpy(data: Data) -> Workload:
    x, y, n = data.floats(data.count), data.floats(data.count), data.count // 4
    return Workload([x, y], 1.5 * x + y, [np.float32(1.5), np.uint32(n)], (n // GROUP,))


def gelu(data: Data) -> Workload:
    x = 4 * data.floats(data.count)
    expected = x / 2 * (1 + np.tanh(0.7978846 * (x + 0.044715 * x * x * x)))
    return Workload([x], expected, [np.uint32(x.size)], (x.size // GROUP,))


def integer_hash(data: Data) -> Workload:
    h = x = data.words(data.size(cpu=1 << 22, gpu=1 << 25))
    for step in range(16):
        h = (h ^ (h >> 16)) * np.uint32(0x85EBCA6B)
        h = (h ^ (h >> 13)) * np.uint32(0xC2B2AE35) + np.uint32(step)
    return Workload([x], h, [np.uint32(x.size)], (x.size // GROUP,))


def stencil(data: Data) -> Workload:
    n = data.size(cpu=2048, gpu=8192)
    x = data.floats(n + 2, n + 2)
    expected = 0.2 * (x[1:-1, 1:-1] + x[1:-1, :-2] + x[1:-1, 2:] + x[:-2, 1:-1] + x[2:, 1:-1])
    return Workload([x], expected, [np.int32(n)], (n // 64, n // 4), (64, 4))


def nbody(data: Data) -> Workload:
    """`count` bodies feel the first n."""
    count, n = data.size(cpu=4096, gpu=1 << 17), 1024
    bodies = data.floats(count, 4)
    expected = np.zeros_like(bodies)
    for first in range(0, count, 1024):
        d = bodies[None, :n, :3] - bodies[first : first + 1024, None, :3]
        scale = bodies[:n, 3] * (np.einsum("ijk,ijk->ij", d, d) + 0.01) ** -1.5
        expected[first : first + 1024, :3] = (scale[:, None] @ d)[:, 0]
    return Workload([bodies], expected, [np.uint32(n)], (count // GROUP,))


def transpose_tiles(data: Data) -> Workload:
    n = data.size(cpu=2048, gpu=8192)
    x = data.floats(n, n)
    return Workload([x], x.T.copy(), [np.uint32(n)], (n // 32, n // 32), (32, 8))


def reduction(data: Data) -> Workload:
    x = data.floats(data.count // ROW, ROW)
    return Workload([x], x.sum(axis=1), [], (len(x),))


def scan(data: Data) -> Workload:
    x = data.words(data.count // 1024, 1024)
    return Workload([x], x.cumsum(axis=1, dtype=np.uint32), [], (len(x),))


def normalised_exponentials(x: Array) -> Array:
    exponentials = np.exp(x - x.max(axis=-1, keepdims=True))
    return np.asarray(exponentials / exponentials.sum(axis=-1, keepdims=True))


def softmax(data: Data) -> Workload:
    x = 4 * data.floats(data.count // ROW, ROW)
    return Workload([x], normalised_exponentials(x), [], (len(x),))


def rms_norm(data: Data) -> Workload:
    x, weight = data.floats(data.count // ROW, ROW), data.floats(ROW)
    expected = x / np.sqrt((x * x).mean(axis=1, keepdims=True) + 1e-5) * weight
    return Workload([x, weight], expected, [], (len(x),))


def histogram(data: Data) -> Workload:
    x = data.words(data.count // ROW, ROW)
    counts = [np.bincount(row, minlength=256) for row in x.view(np.uint8)]
    return Workload([x], np.array(counts, np.uint32), [], (len(x),))


def matvec_q4(data: Data) -> Workload:
    rows = data.size(cpu=4096, gpu=1 << 16)
    weights, x = data.words(rows, ROW // 8), data.floats(ROW)
    scales = data.floats(rows, ROW // 32).astype(np.float16)
    sums = np.zeros(weights.shape, np.float32)
    for nibble in range(8):
        sums += ((weights >> 4 * nibble & 15).astype(np.float32) - 8) * x[nibble::8]
    expected = (sums.reshape(rows, -1, 4).sum(axis=2) * scales).sum(axis=1)
    return Workload([weights, scales, x], expected, [], (rows * 32 // GROUP,))


def matmul(data: Data) -> Workload:
    n = data.size(cpu=512, gpu=4096)
    a, b = data.floats(n, n), data.floats(n, n)
    return Workload([a, b], a @ b, [np.uint32(n)], (n // 64, n // 64), (16, 16))


def attention(data: Data) -> Workload:
    heads, n = data.size(cpu=4, gpu=256), 512
    q, k, v = (data.floats(heads, n, 32) for _ in range(3))
    expected = normalised_exponentials(q @ k.transpose(0, 2, 1)) @ v
    return Workload([q, k, v], expected, [np.uint32(n)], (heads * n // GROUP,))


def matmul_half(data: Data) -> Workload:
    n = data.size(cpu=256, gpu=4096)
    a, b = (data.floats(n, n).astype(np.float16) for _ in range(2))
    expected = a.astype(np.float32) @ b.astype(np.float32)
    return Workload([a, b], expected, [np.uint32(n)], (n // 128, n // 128), (128,))


Maker = Callable[[Data], Workload]

MAKERS: list[Maker] = [
    *(saxpy, gelu, integer_hash, stencil, nbody, transpose_tiles, reduction, scan, softmax),
    *(rms_norm, histogram, matvec_q4, matmul, attention),
]
