"""The inputs, launch shape and NumPy reference of each kernel in held_out.metal."""

import dataclasses

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bench.workloads import Data, Maker, Workload, on_line, on_square


def mix_audio(data: Data) -> Workload:
    a, b = data.words(2, (n := data.length(1 << 22)) // 2).view(np.int16)
    mixed = np.trunc(a * 0.75 + b * 0.5).clip(-32768, 32767)
    return on_line([a, b], mixed.astype(np.int16), n)


def planes_of_pixels(data: Data) -> Workload:
    image = data.octets(n := data.length(1 << 20), 4)
    scaled = (image[:, :3] / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    return on_line([image], scaled.T.astype(np.float32, order="C"), n, n)


def patches(data: Data) -> Workload:
    image = data.floats((n := data.side(1536)) // 4, 4, n // 4, 4)
    return on_line([image], image.transpose(0, 2, 1, 3).copy(), n * n, n)


def laplacian(data: Data) -> Workload:
    x = data.floats(n := 32 if data.is_small else 120, n, n)
    around = sum(np.roll(np.pad(x, 1), step, axis) for step in (-1, 1) for axis in range(3))
    return on_line([x], np.asarray(around)[1:-1, 1:-1, 1:-1] - 6 * x, n**3, n)


def cosine_transform(data: Data) -> Workload:
    x = data.floats(n := data.length(1 << 18), 8)
    j, k = np.indices((8, 8))
    return on_line([x], x @ np.cos(np.pi / 8 * (j + 0.5) * k).astype(np.float32), n)


def butterflies(data: Data) -> Workload:
    x = data.floats((n := data.length(1 << 20)) // 64, 2, 128).view(np.complex64)
    a, b = x[:, 0], x[:, 1] * np.exp(-1j * np.pi * np.arange(64) / 64).astype(np.complex64)
    return on_line([x.view(np.float32)], np.stack([a + b, a - b], 1).view(np.float32), n, 64)


def matching_letters(data: Data) -> Workload:
    text, word = data.octets((n := data.length(1 << 21)) + 7) % 4, data.octets(8) % 4
    counts = (sliding_window_view(text, 8) == word).cumprod(1).sum(1)
    return on_line([text, word], counts.astype(np.uint8), n, len(word))


def forest(data: Data) -> Workload:
    rows = data.floats(n := data.length(1 << 15), 16)
    features, values = data.words(10, 127) % 16, data.floats(10, 127)
    nodes, trees = np.zeros((n, 10), int), np.arange(10)
    for _ in range(6):
        tested = np.take_along_axis(rows, features[trees, nodes], 1)
        nodes = 2 * nodes + 2 - (tested < values[trees, nodes])
    return on_line([rows, features, values], values[trees, nodes].sum(1), n, 10)


def nearest_bits(data: Data) -> Workload:
    codes = data.words(50 + (n := data.length(1 << 16)), 4)
    distances = np.bitwise_count(codes[50:, None] ^ codes[:50]).sum(2, np.uint32)
    return on_line([codes], distances.min(1), n, 50)


def interpret(data: Data) -> Workload:
    steps = data.octets(n := data.length(1 << 17), 20)
    value = np.ones(n, np.int32)
    for step in steps.T:
        value = np.choose(step & 3, [value + 7, value * 2, -value, value ^ 0x55])
    return on_line([steps], value, n)


def byte_rows(data: Data) -> Workload:
    matrix = data.octets(n := data.length(1 << 14), 768).view(np.int8)
    x = data.octets(768).view(np.int8)
    return on_line([matrix, x], matrix @ x.astype(np.int32), n, len(x))


def pair_distances(data: Data) -> Workload:
    points = data.floats(n := data.side(512), 20)
    return on_square([points], np.linalg.norm(points[:, None] - points, axis=2), n, 20)


def moving_most(data: Data) -> Workload:
    x = data.floats((n := data.length(1 << 21)) + 8)
    return on_line([x], sliding_window_view(x, 9).max(1), n)


def place_of_least(data: Data) -> Workload:
    x = data.floats((n := data.length(1 << 20)) // 256, 256)
    work = on_line([x], x.argmin(1).astype(np.uint32), n)
    return dataclasses.replace(work, chaotic_share=0.001)  # For ties.


MAKERS: list[Maker] = [
    *(mix_audio, planes_of_pixels, patches, laplacian, cosine_transform, butterflies),
    *(matching_letters, forest, nearest_bits, interpret),
    *(byte_rows, pair_distances, moving_most, place_of_least),
]
