"""The inputs, launch shape and NumPy reference of each kernel in everyday.metal."""

import dataclasses
import functools
import hashlib
import math
import zlib

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bench.workloads import Array, Data, Maker, Workload, on_line, on_square


def sepia(data: Data) -> Workload:
    n = data.side(2048)
    image = data.octets(n, n, 4)
    grey = image[..., :3] @ np.array([0.25, 0.5, 0.25])
    tinted = np.stack([grey * 1.25, grey, grey * 0.75, image[..., 3]], -1)
    return on_square([image], np.minimum(tinted, 255).astype(np.uint8), n)


def box_blur(data: Data) -> Workload:
    image = data.floats(n := data.side(1024), n)
    windows = sliding_window_view(np.pad(image, 2, "edge"), (5, 5))
    return on_square([image], windows.mean((2, 3)), n)


def sobel(data: Data) -> Workload:
    image = data.octets(n := data.side(2048), n)
    x = image.astype(np.int32)
    rows, columns = x[:-2] + 2 * x[1:-1] + x[2:], x[:, :-2] + 2 * x[:, 1:-1] + x[:, 2:]
    edges = abs(rows[:, 2:] - rows[:, :-2]) + abs(columns[2:] - columns[:-2])
    return on_square([image], np.pad(np.minimum(edges, 255), 1).astype(np.uint8), n)


def life(data: Data) -> Workload:
    cells = data.octets(n := data.side(1024), n) & 1
    alive = sliding_window_view(np.pad(cells, 1, "wrap"), (3, 3)).sum((2, 3))
    return on_square([cells], ((alive == 3) | ((alive == 4) & (cells == 1))).astype(np.uint8), n)


def enlarge(data: Data) -> Workload:
    n = data.side(1024)
    image = expected = data.floats(n + 1, n + 1, 4)
    part, whole = np.modf(np.arange(n, dtype=np.float32) * 0.625)
    at, weight = whole.astype(int), part[:, None, None]
    for _ in range(2):
        expected = (expected[at] * (1 - weight) + expected[at + 1] * weight).transpose(1, 0, 2)
    return on_square([image], expected.copy(), n)


def transpose_naive(data: Data) -> Workload:
    x = data.floats(n := data.side(2000), n)
    return on_square([x], x.T.copy(), n)


def particles(data: Data) -> Workload:
    n = data.length(1 << 20)
    position, velocity = data.floats(n, 4), data.floats(n, 4)
    p = position[:, :3]
    pull = -p / np.sqrt((p * p).sum(1, keepdims=True) + 0.1)
    expected = np.full((n, 4), np.nan, np.float32)
    expected[:, :3] = p + (velocity[:, :3] + pull * 0.01) * 0.01
    expected[:, 1] = abs(expected[:, 1])
    return on_line([position, velocity], expected, n)


def normals(data: Data) -> Workload:
    corners = data.floats(n := data.length(1 << 19), 3, 3)
    a, b, c = corners.transpose(1, 0, 2)
    return on_line([corners], np.cross(b - a, c - a), n)


def mandelbrot(data: Data) -> Workload:
    axis = np.arange(n := data.side(512), dtype=np.float32) * np.float32(2.5 / n)
    c = (axis - 2) + 1j * (axis[:, None] - 1.25)
    z, steps = np.zeros_like(c), np.zeros((n, n), np.float32)
    for _ in range(128):
        is_inside = z.real**2 + z.imag**2 < 4
        steps += is_inside
        z = np.where(is_inside, z * z + c, z)
    return dataclasses.replace(on_square([], steps, n), chaotic_share=0.01)


def ray_spheres(data: Data) -> Workload:
    n, spheres = data.side(512), data.floats(64, 4) * [2, 2, 2, 0.1] + [0, 0, 6, 0.2]
    y, x = np.indices((n, n)) / n - 0.5
    rays = np.stack([x, y, np.ones_like(x)], -1)
    along = rays / np.linalg.norm(rays, axis=-1, keepdims=True) @ spheres[:, :3].T
    gap = along**2 - (spheres[:, :3] ** 2).sum(1) + spheres[:, 3] ** 2
    nearest = np.where(gap < 0, 100, along - np.sqrt(abs(gap))).min(-1).astype(np.float32)
    work = on_square([spheres.astype(np.float32)], nearest, n, len(spheres))
    return dataclasses.replace(work, chaotic_share=0.001)


def binary_search(data: Data) -> Workload:
    table, keys = np.sort(data.words(50000)), data.words(n := data.length(1 << 18))
    return on_line([table, keys], np.searchsorted(table, keys).astype(np.uint32), n, len(table))


def sha256(data: Data) -> Workload:
    primes = [p for p in range(2, 312) if all(p % q for q in range(2, p))]
    roots = [*map(math.cbrt, primes), *map(math.sqrt, primes[:8])]
    constants = np.array([int(root % 1 * 2**32) for root in roots], np.uint32)
    blocks = data.words(n := data.length(1 << 16), 16)
    blocks[:, 13:] = 1 << 31, 0, 13 * 32  # The padding of a message of 13 words.
    digests = b"".join(hashlib.sha256(row.tobytes()).digest() for row in blocks[:, :13].byteswap())
    return on_line([blocks, constants], np.frombuffer(digests, np.uint32).byteswap(), n)


def monte_carlo(data: Data) -> Workload:
    state = np.arange(n := data.length(1 << 16), dtype=np.uint32)
    inside = np.zeros_like(state)
    for _ in range(200):
        state = state * np.uint32(747796405) + np.uint32(2891336453)
        word = (state >> ((state >> 28) + 4) ^ state) * np.uint32(277803737)
        inside += (word >> 17) ** 2 + (word & 0x7FFF) ** 2 < 1 << 30
    return on_line([], inside, n, 200)


def big_squares(data: Data) -> Workload:
    numbers = data.words(n := data.length(1 << 14), 8) | 1
    powers = (pow(int.from_bytes(row.tobytes(), "little"), 1 << 30, 1 << 256) for row in numbers)
    expected = np.frombuffer(b"".join(power.to_bytes(32, "little") for power in powers), np.uint32)
    return on_line([numbers], expected, n, 30)


def sparse_rows(data: Data) -> Workload:
    lengths = data.random.geometric(1 / 16, n := data.length(1 << 17))
    starts = np.cumsum([0, *lengths]).astype(np.uint32)
    columns, values, x = data.words(starts[-1]) % n, data.floats(starts[-1]), data.floats(n)
    expected = np.add.reduceat(values * x[columns], starts[:-1].astype(int))
    return on_line([starts, columns, values, x], expected, n)


def row_dot(data: Data) -> Workload:
    matrix, x = data.floats(n := data.length(1 << 14), 300), data.floats(300)
    return on_line([matrix, x], matrix @ x, n, len(x))


def filter(data: Data) -> Workload:
    signal, taps = data.floats((n := data.length(1 << 19)) + 62), data.floats(63)
    return on_line([signal, taps], np.correlate(signal, taps), n, len(taps))


def half_swiglu(data: Data) -> Workload:
    n = data.length(1 << 22)
    gate, up = (4 * data.floats(n)).astype(np.float16), data.floats(n).astype(np.float16)
    wide = gate.astype(np.float32)
    return on_line([gate, up], (wide / (1 + np.exp(-wide)) * up).astype(np.float16), n)


def waves(data: Data) -> Workload:
    x = data.floats(n := data.length(1 << 20))
    return on_line([x], np.sin(6 * x) * np.cos(3 * x) + np.log(2 + x) * (1.5 + x) ** 0.3, n)


def bitonic_sort(data: Data) -> Workload:
    x = data.words((n := data.length(1 << 18)) // 256, 256)
    return on_line([x], np.sort(x), n)


def tree_sum(data: Data) -> Workload:
    x = data.floats((n := data.length(1 << 21)) // 256, 256)
    return on_line([x], x.sum(1), n)


def factors(data: Data) -> tuple[list[Array], Array, int]:
    a, b = data.floats(n := data.side(400), n), data.floats(n, n)
    return [a, b], a @ b, n


def matmul_naive(data: Data) -> Workload:
    return on_square(*factors(data))


def matmul_tiles(data: Data) -> Workload:
    return on_square(*factors(data))


def matmul_simdgroup(data: Data) -> Workload:
    tiles = matmul_tiles(data)
    return dataclasses.replace(tiles, group_size=(32, 1), for_opencl=("matmul_tiles", tiles))


def grey_of_rgb(data: Data) -> Workload:
    rgb = data.octets(n := data.length(1 << 22), 3)
    return on_line([rgb], (rgb @ np.array([77, 150, 29]) >> 8).astype(np.uint8), n)


def max_pool(data: Data) -> Workload:
    x = data.floats(n := data.side(1024), 2, n, 2)
    return on_square([x], x.max((1, 3)), n)


def median(data: Data) -> Workload:
    image = data.floats((n := data.side(512)) + 2, n + 2)
    return on_square([image], np.median(sliding_window_view(image, (3, 3)), (2, 3)), n)


def mirror(data: Data) -> Workload:
    image = data.octets(n := data.side(2048), n, 4)
    return on_square([image], image[:, ::-1][..., [2, 1, 0, 3]].copy(), n)


def convolve(data: Data) -> Workload:
    planes, weights = data.floats(12, n := data.side(400), n), data.floats(12, 3, 3)
    windows = sliding_window_view(np.pad(planes, ((0, 0), (1, 1), (1, 1))), (3, 3), (1, 2))
    expected = np.maximum(np.einsum("cyxij,cij->yx", windows, weights), 0)
    return on_square([planes, weights], expected, n, len(planes))


def crc32(data: Data) -> Workload:
    rows = data.octets(n := data.length(1 << 16), 64)
    table = np.array([zlib.crc32(bytes([i]), 2**32 - 1) ^ 2**32 - 1 for i in range(256)], np.uint32)
    return on_line([rows, table], np.array([zlib.crc32(row) for row in rows], np.uint32), n)


def collatz(data: Data) -> Workload:
    x = np.arange(n := data.length(1 << 16)) + 1
    steps = np.zeros(n, np.uint32)
    while (goes_on := x != 1).any():
        steps += goes_on
        x = np.where(goes_on, np.where(x % 2, 3 * x + 1, x // 2), 1)
    return on_line([], steps, n)


def power_mod(data: Data) -> Workload:
    bases, modulus = data.words(n := data.length(1 << 16)), 4294967291
    powers = [pow(int(base), i, modulus) for i, base in enumerate(bases)]
    return on_line([bases], np.array(powers, np.uint32), n, modulus)


def embed(data: Data) -> Workload:
    table, tokens = data.floats(1000, 576), data.words(data.length(1 << 12)) % 1000
    return on_line([table, tokens], table[tokens], tokens.size * 576, 576)


def rotate_pairs(data: Data) -> Workload:
    x = data.floats(n := data.length(1 << 20), 2)
    i = np.arange(n)
    turned = (x[:, 0] + 1j * x[:, 1]) * np.exp(1j * (i // 64 % 16) * 10000.0 ** (-(i % 64) / 64))
    return on_line([x], turned.astype(np.complex64).view(np.float32), n, 64)


def arg_max(data: Data) -> Workload:
    rows = data.floats(n := data.length(1 << 14), 200)
    return on_line([rows], rows.argmax(1).astype(np.uint32), n, 200)


def nearest_centre(data: Data) -> Workload:
    points, centres = data.floats(n := data.length(1 << 16), 8), data.floats(40, 8)
    nearest = ((points[:, None] - centres) ** 2).sum(2).argmin(1).astype(np.uint32)
    work = on_line([points, centres], nearest, n, len(centres))
    return dataclasses.replace(work, chaotic_share=0.001)


def unpack_nibbles(data: Data) -> Workload:
    n = data.length(1 << 22)
    packed, scales = data.octets(n // 2), data.floats(n // 32, 1).astype(np.float16)
    nibbles = np.stack([packed & 15, packed >> 4], 1).reshape(-1, 32).astype(np.float32)
    return on_line([packed, scales], (scales * (nibbles - 8)).astype(np.float16), n)


def running_sum(data: Data) -> Workload:
    x = data.words((n := data.length(1 << 20)) // 256, 256)
    return on_line([x], x.cumsum(1, np.uint32), n)


def hadamard(data: Data) -> Workload:
    x = data.floats((n := data.length(1 << 20)) // 256, 256)
    signs = functools.reduce(np.kron, [np.array([[1, 1], [1, -1]], np.float32)] * 8)
    return on_line([x], x @ signs, n)


def heat_tiles(data: Data) -> Workload:
    x = data.floats((n := data.side(1024)) + 2, n + 2)
    return on_square([x], (x[:-2, 1:-1] + x[2:, 1:-1] + x[1:-1, :-2] + x[1:-1, 2:]) / 4, n)


def blend(data: Data) -> Workload:
    front, back = data.octets(2, n := data.length(1 << 21), 4)
    share = front[:, 3:] / 256
    return on_line([front, back], (front * share + back * (1 - share)).astype(np.uint8), n)


def red_of_video(data: Data) -> Workload:
    planes = data.octets((n := data.side(2048)) * 3 // 2, n)
    v = planes[n:, 1::2].repeat(2, 0).repeat(2, 1) - np.float32(128)
    return on_square([planes], np.clip(planes[:n] + 1.402 * v, 0, 255), n)


def tone_curve(data: Data) -> Workload:
    image, curve = data.octets(n := data.length(1 << 22)), data.floats(256)
    return on_line([image, curve], curve[image], n)


def rotate_image(data: Data) -> Workload:
    image = data.floats(n := data.side(1536), n)
    dy, dx = np.indices((n, n)) - n // 2
    x, y = n // 2 + (dx * 7 - dy * 4 >> 3), n // 2 + (dx * 4 + dy * 7 >> 3)
    return on_square([image], np.pad(image, 1)[y.clip(-1, n) + 1, x.clip(-1, n) + 1], n)


def edge_keeping_blur(data: Data) -> Workload:
    image = data.floats(n := data.side(512), n)
    near = sliding_window_view(np.pad(image, 2, constant_values=100), (5, 5))
    weights = np.exp(-((near - image[..., None, None]) ** 2))
    return on_square([image], (weights * near).sum((2, 3)) / weights.sum((2, 3)), n, 2)


def common_divisor(data: Data) -> Workload:
    pairs = data.words(n := data.length(1 << 17), 2)
    return on_line([pairs], np.gcd(*pairs.T), n)


def mix_64(data: Data) -> Workload:
    z = x = data.words(2 * (n := data.length(1 << 21))).view(np.uint64)
    for _ in range(4):
        z = (z ^ z >> 30) * np.uint64(0xBF58476D1CE4E5B9)
        z = (z ^ z >> 27) * np.uint64(0x94D049BB133111EB)
    return on_line([x], z, n)


def polynomial(data: Data) -> Workload:
    x, terms = data.floats(n := data.length(1 << 20)), data.floats(24)
    return on_line([x, terms], np.polyval(terms, x), n, len(terms))


def transform_points(data: Data) -> Workload:
    points, rows = data.floats(n := data.length(1 << 20), 4), data.floats(4, 4)
    return on_line([points, rows], points @ rows.T, n)


def column_means(data: Data) -> Workload:
    matrix = data.floats(200, n := data.length(1 << 14))
    return on_line([matrix], matrix.mean(0), n, n, len(matrix))


def row_softmax(data: Data) -> Workload:
    x = data.floats(n := data.length(1 << 14), 100)
    return on_line([x], np.exp(x) / np.exp(x).sum(1, keepdims=True), n, 100)


def edit_distance(data: Data) -> Workload:
    words = data.octets(n := data.length(1 << 16), 12) % 4
    costs = np.arange(13, dtype=np.uint32).repeat(n).reshape(13, n)
    for letters in words.T:
        before, costs = costs, costs + 1
        for b, wanted in enumerate(words[0]):
            costs[b + 1] = np.min([before[b] + (letters != wanted), costs[b] + 1, costs[b + 1]], 0)
    return on_line([words], costs[12], n)


def rank_sort(data: Data) -> Workload:
    x = data.words((n := data.length(1 << 17)) // 256, 256)
    return on_line([x], np.sort(x), n)


def standardize(data: Data) -> Workload:
    x = data.floats((n := data.length(1 << 20)) // 256, 256)
    return on_line([x], (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True), n)


MAKERS: list[Maker] = [
    *(sepia, box_blur, sobel, life, enlarge, transpose_naive),
    *(grey_of_rgb, max_pool, median, mirror, convolve),
    *(blend, red_of_video, tone_curve, rotate_image, edge_keeping_blur),
    *(particles, normals, mandelbrot, ray_spheres, binary_search),
    *(sha256, monte_carlo, big_squares, crc32, collatz, power_mod),
    *(common_divisor, mix_64, polynomial, transform_points),
    *(sparse_rows, row_dot, filter, half_swiglu, waves),
    *(embed, rotate_pairs, arg_max, nearest_centre, unpack_nibbles),
    *(column_means, row_softmax, edit_distance),
    *(rank_sort, standardize, running_sum, hadamard, heat_tiles),
    *(bitonic_sort, tree_sum, matmul_naive, matmul_tiles, matmul_simdgroup),
]
