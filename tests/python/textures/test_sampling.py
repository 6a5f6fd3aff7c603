"""Sampling against a filter in NumPy, which follows the formulas of the Vulkan specification.

A position between texels is rounded to a 256th, so each axis may add that much of the difference
between neighbours.
"""

import itertools

import numpy as np
import pytest
from support.pixel_formats import Format
from support.texture_probe import is_off_edges, probe, random_points

import galvan

ADDRESSES = ["clamp_to_edge", "repeat", "mirrored_repeat", "clamp_to_zero", "clamp_to_border"]
BORDERS = {"transparent_black": 0, "opaque_black": [0, 0, 0, 1], "opaque_white": 1}
FORMATS = [
    "rgba8Unorm",
    "bgra8Unorm_srgb",
    "rgba16Float",
    "rgba32Float",
    "rgba8Snorm",
    "rgb10a2Unorm",
]
CALLS = {
    "1d": (1, "t.sample(s, p.x)"),
    "1d_array": (1, "t.sample(s, p.x, uint(q.x))"),
    "2d": (2, "t.sample(s, p.xy)"),
    "2d_array": (2, "t.sample(s, p.xy, uint(q.x))"),
    "3d": (3, "t.sample(s, p.xyz)"),
}


def fetch(colors, at, modes, border):
    """`colors` has x as its last axis before the channels, and `at` has it first."""
    index, values = [], {}
    for i, size, mode in zip(at.T, colors.shape[-2::-1], modes, strict=False):
        if mode == "repeat":
            i = i % size
        elif mode == "mirrored_repeat":
            i = np.minimum(i % (2 * size), 2 * size - 1 - i % (2 * size))
        values[mode] = values.get(mode, False) | (i < 0) | (i >= size)
        index.insert(0, i.clip(0, size - 1))
    found = colors[tuple(index)]
    for mode, color in ("clamp_to_zero", 0), ("clamp_to_border", border):
        found[values.get(mode, [])] = color
    return found


def taps(colors, positions, modes, border=0):
    """The weights and the colours of the texels round positions that count texels."""
    first, fraction = np.divmod(positions - 0.5, 1)
    for step in map(np.array, itertools.product((0, 1), repeat=positions.shape[1])):
        weight = np.where(step, fraction, 1 - fraction).prod(-1, keepdims=True)
        yield weight, fetch(colors, first.astype(int) + step, modes, border)


def linear(*arguments):
    return sum(weight * color for weight, color in taps(*arguments))


def random_texture(random, device, name, shape, **options):
    format_ = Format(name)
    texels = format_.random_texels(random, shape)
    return galvan.Texture(texels, name, device=device, **options), format_.colors(texels)


@pytest.mark.parametrize("seed", range(30))
def test_random_samplers(device, seed):
    random = np.random.default_rng(seed)
    type_ = list(CALLS)[seed % 5]
    rank, call = CALLS[type_]
    is_array, is_linear = type_.endswith("array"), seed % 3 > 0
    shape = (3,) * is_array + tuple(random.integers(1, 20, rank))
    texture, colors = random_texture(random, device, random.choice(FORMATS), shape, type=type_)
    modes, border = random.choice(ADDRESSES, rank), random.choice(list(BORDERS))
    sampler = {f"{axis}_address": mode for axis, mode in zip("str", modes, strict=False)}
    sampler |= {"filter": "linear" if is_linear else "nearest", "border_color": border}
    points, slices = random_points(random, -2.5, 3.5), random_points(random, 0, 5)
    points[::2] = (points[::2] + 2) / 5
    got = probe(texture, call, sampler, points, slices)

    positions = points[:, :rank].astype(float) * shape[: -rank - 1 : -1]
    for i, plane in enumerate(colors if is_array else [colors]):
        chosen = slices[:, 0].astype(int).clip(0, 2 * is_array) == i
        if is_linear:
            want = linear(plane, positions, modes, BORDERS[border])
        else:
            want = fetch(plane, np.floor(positions).astype(int), modes, BORDERS[border])
            chosen &= is_off_edges(positions)
        tolerance = rank * np.ptp([*plane.flat, 0, 1]) / 256 if is_linear else 1e-6
        np.testing.assert_allclose(got[chosen], want[chosen], atol=tolerance, rtol=0)


@pytest.mark.parametrize("name", ["rgba8Unorm", "rgba16Unorm", "rgba16Float", "rgba32Float"])
@pytest.mark.parametrize("mode", ["clamp_to_edge", "clamp_to_zero"])
def test_a_sampler_in_the_source_with_pixels_and_an_offset(device, name, mode):
    random = np.random.default_rng(1)
    texture, colors = random_texture(random, device, name, (13, 37))
    points = np.rint(random_points(random, -6, 42) * 16) / 16
    sampler = f"sampler(coord::pixel, filter::linear, address::{mode})"
    got = probe(texture, f"t.sample({sampler}, p.xy, int2(-3, 2))", {}, points)
    want = linear(colors, points[:, :2] + [-3, 2], [mode] * 2)
    np.testing.assert_allclose(got, want, atol=3e-4 if name == "rgba16Float" else 2e-5)


@pytest.mark.parametrize("name", ["r8Unorm", "rg16Float", "r32Float", "a8Unorm"])
def test_missing_channels_stay_when_filtered(device, name):
    random = np.random.default_rng(2)
    texture, colors = random_texture(random, device, name, (9, 14))
    points = random_points(random, -0.2, 1.2)
    got = probe(
        texture, "t.sample(s, p.xy)", {"filter": "linear", "address": "clamp_to_zero"}, points
    )
    outside = [0, 0, 0, name != "a8Unorm"]
    want = linear(colors, points[:, :2] * [14, 9], ["clamp_to_border"] * 2, outside)
    np.testing.assert_allclose(got, want, atol=2 / 256)


@pytest.mark.parametrize(("name", "element"), [("rgba8Unorm", "float"), ("rgba16Sint", "int")])
def test_gather(device, name, element):
    random = np.random.default_rng(3)
    texture, colors = random_texture(random, device, name, (7, 11))
    points = random_points(random, -1, 2)
    call = "t.gather(s, p.xy, int2(1, -2), component::z)"
    got = probe(texture, call, {"address": "repeat"}, points, element=element)
    positions = points[:, :2] * [11, 7] + [1, -2]
    corners = [color[:, 2] for _, color in taps(colors, positions, ["repeat"] * 2)]
    want = np.stack([corners[1], corners[3], corners[2], corners[0]], -1)
    chosen = is_off_edges(positions - 0.5)
    np.testing.assert_allclose(got[chosen], want[chosen], rtol=1e-6)


@pytest.mark.parametrize(("reduction", "reduce"), [("minimum", np.min), ("maximum", np.max)])
def test_reductions(device, reduction, reduce):
    random = np.random.default_rng(4)
    texture, colors = random_texture(random, device, "rgba32Float", (6, 5))
    points = random_points(random, 0, 1)
    got = probe(texture, "t.sample(s, p.xy)", {"filter": "linear", "reduction": reduction}, points)
    positions = points[:, :2] * [5, 6]
    want = reduce([color for _, color in taps(colors, positions, ["clamp_to_edge"] * 2)], axis=0)
    chosen = is_off_edges(positions - 0.5)
    np.testing.assert_array_equal(got[chosen], want[chosen])


@pytest.mark.parametrize(
    "name", ["less", "less_equal", "greater", "greater_equal", "equal", "not_equal"]
)
def test_comparisons(device, name):
    random = np.random.default_rng(5)
    depths = random.integers(0, 5, (6, 9)).astype(np.float32) / 4
    texture = galvan.Texture(depths, "depth32Float", device=device)
    points, given = random_points(random, 0, 1), np.rint(random_points(random, 0, 4)) / 4
    sampler = {"filter": "linear", "compare_func": name}
    got = probe(texture, "t.sample_compare(s, p.xy, q.x)", sampler, points, given)
    found = taps(depths[..., None], points[:, :2] * [9, 6], ["clamp_to_edge"] * 2)
    want = sum(weight * getattr(np, name)(given[:, :1], depth) for weight, depth in found)
    np.testing.assert_allclose(got[:, :1], want, atol=2 / 256)


@pytest.mark.parametrize("mip_filter", ["none", "nearest", "linear"])
@pytest.mark.parametrize("choice", ["level(q.x)", "gradient2d({exp2(q.x) / 20, 0}, {0, 1e-3})"])
def test_levels(device, mip_filter, choice):
    random = np.random.default_rng(6)
    texture = galvan.Texture.empty(20, 9, format="rgba32Float", mipmapped=True, device=device)
    levels = [random.random((max(9 >> i, 1), 20 >> i, 4), np.float32) for i in range(5)]
    for i, level in enumerate(levels):
        texture.write(level, i)
    points, lods = random_points(random, 0, 1), random_points(random, -1, 6)
    sampler = {"filter": "linear", "mip_filter": mip_filter, "lod_clamp": (0, 3.25)}
    got = probe(texture, f"t.sample(s, p.xy, {choice})", sampler, points, lods)
    lod = lods[:, :1].clip(0, 3.25)
    lod = {"none": 0 * lod, "nearest": np.rint(lod), "linear": lod}[mip_filter]
    want = sum(
        (1 - abs(lod - i)).clip(0) * linear(level, points[:, :2] * level.shape[1::-1], [""] * 2)
        for i, level in enumerate(levels)
    )
    chosen = is_off_edges(lods[:, :1] + 0.5)
    np.testing.assert_allclose(got[chosen], want[chosen], atol=3 / 256)


@pytest.mark.parametrize(
    ("type_", "shape"), [("2d", (8, 16)), ("3d", (4, 4, 8)), ("cube", (6, 4, 4))]
)
def test_generated_levels_are_means(device, type_, shape):
    random = np.random.default_rng(7)
    texture, want = random_texture(random, device, "rgba32Float", shape, type=type_, mipmapped=True)
    for level in range(1, texture.level_count):
        for axis in range(type_ == "cube", len(shape)):
            pairs = np.moveaxis(want, axis, 0)
            want = np.moveaxis((pairs[::2] + pairs[len(pairs) > 1 :: 2]) / 2, 0, axis)
        np.testing.assert_allclose(texture.numpy(level), want, atol=1e-6)
    assert want.shape[-3:] == (1, 1, 4)


def test_a_bicubic_filter_follows_a_parabola(device):
    parabola = (np.arange(16, dtype=np.float32) + 0.5) ** 2
    texture = galvan.Texture(parabola + parabola[:, None], device=device)
    points = np.rint(random_points(np.random.default_rng(8), 2, 14) * 64) / 64
    got = probe(texture, "t.sample(sampler(filter::bicubic), p.xy / 16)", {}, points)
    np.testing.assert_allclose(got[:, 0], (points[:, :2] ** 2).sum(-1), rtol=1e-5)


@pytest.mark.parametrize("mode", ADDRESSES)
def test_wild_coordinates_stay_inside(device, mode):
    texture = galvan.Texture(np.full((6, 3, 3, 4), 255, np.uint8), mipmapped=True, device=device)
    wild = [np.nan, np.inf, -np.inf, 3e38, -3e38, 2**31, -(2**31), 2**23, 0.5]
    points = np.random.default_rng(9).choice(wild, (999, 4)).astype(np.float32)
    sampler = {"filter": "linear", "mip_filter": "linear", "address": mode}
    got = probe(texture, "t.sample(s, p.xyz, level(p.w))", sampler, points)
    assert ((got >= 0) & (got < 1.0001)).all()
