"""Reads and writes every value of every field of up to 16 bits, in every format."""

import functools

import numpy as np
import pytest
from support.pixel_formats import NAMES, Format, small_floats, to_srgb

import galvan

SOURCE = """
#include <metal_stdlib>
using namespace metal;
typedef vec<T, 4> color;

kernel void decode(texture2d<T, access::read> image, device color* out,
                   uint2 at [[thread_position_in_grid]], uint2 grid [[threads_per_grid]]) {
  out[at.y * grid.x + at.x] = image.read(at);
}

kernel void encode(const device color* in, texture2d<T, access::write> image,
                   uint2 at [[thread_position_in_grid]]) {
  image.write(in[at.y * image.get_width() + at.x], at);
}
"""
DTYPES = {"float": np.float32, "uint": np.uint32, "int": np.int32, "half": np.float16}
pytestmark = pytest.mark.filterwarnings("ignore:invalid value encountered in cast")
SIDE = 256
SPECIALS = [0, -0.0, 1, -1, 2, -2, 1e-8, 6e-8, 65504, 65519, 65520, 1e30, np.inf, -np.inf, np.nan]


@functools.cache
def library(device, element):
    return galvan.compile(SOURCE, device=device, defines={"T": element})


def every_field(format_):
    """Each channel has all of its values in another order, or random ones if it has 32 bits."""
    random = np.random.default_rng(1)
    fields = [
        random.permutation(SIDE**2) % 2**width
        if width <= 16
        else random.integers(0, 2**32, SIDE**2)
        for width in format_.widths
    ]
    return np.stack(fields, -1).reshape(SIDE, SIDE, -1)


def read(device, format_, fields, element=None, margin=0):
    texture = galvan.Texture(format_.pack(fields), format_.name, type="2d", device=device)
    height, width = texture.height + margin, texture.width + margin
    out = np.zeros((height, width, 4), DTYPES[element or format_.element])
    library(device, element or format_.element).decode(texture, out, threads=(width, height))
    return out


def write(device, format_, colors):
    height, width, _ = colors.shape
    texture = galvan.Texture.empty(width, height, format=format_.name, device=device)
    library(device, format_.element).encode(colors, texture)
    return format_.unpack(texture.numpy())


@pytest.mark.parametrize("name", NAMES)
def test_reading(device, name):
    format_ = Format(name)
    fields = every_field(format_)
    got, want = read(device, format_, fields, margin=1), format_.decode(fields)
    inside, outside = got[:-1, :-1], np.concatenate([got[-1], got[:, -1]])
    if format_.is_srgb:
        np.testing.assert_allclose(inside, want, rtol=2e-6)
    else:
        np.testing.assert_array_equal(inside, want.astype(got.dtype))
    assert (outside == [0, 0, 0, "a" not in format_.channels]).all()


@pytest.mark.parametrize("name", ["rgba8Unorm", "rgba8Snorm", "rgba16Unorm", "rgba16Float"])
def test_reading_as_half(device, name):
    format_ = Format(name)
    fields = every_field(format_)
    want = format_.decode(fields).astype(np.float32).astype(np.float16)
    np.testing.assert_array_equal(read(device, format_, fields, "half"), want)


def numbers_to_write(format_):
    """What each field reads as, the points between those, and numbers that no field holds."""
    random = np.random.default_rng(2)
    exact = format_.decode(every_field(format_))
    if format_.element != "float":
        wide = random.integers(0, 2**32, exact.shape) >> random.integers(0, 32, exact.shape)
        wide *= random.choice([1, -1], exact.shape) if format_.element == "int" else 1
        return np.concatenate([exact.astype(np.int64), wide]).astype(DTYPES[format_.element])
    ordered = np.sort(exact.reshape(-1, 4), axis=0)
    with np.errstate(invalid="ignore"):
        between = ((ordered + np.roll(ordered, 1, axis=0)) / 2).reshape(exact.shape)
    others = [random.uniform(-1.5, 1.5, exact.shape), random.choice(SPECIALS, exact.shape)]
    return np.concatenate([exact, between, *others]).astype(np.float32)


def check_scaled(format_, got, x, width, channel):
    """The product is rounded to a float before it is rounded to an integer."""
    x = np.nan_to_num(x)
    is_curved = format_.is_srgb and channel != "a"
    if format_.kind == "xr":
        x = x.clip(0, 1) if channel == "a" else x.clip(-2, 2)
        exact = ((np.copysign(to_srgb(abs(x)), x) if is_curved else x) * 510 + 384).clip(0, 1023)
        assert abs(got / 2 ** (width - 10) - exact).max() < 0.501
    elif is_curved:
        assert abs(got - to_srgb(x.clip(0, 1)) * 255).max() < 0.501
    else:
        is_signed = format_.kind == "Snorm"
        scaled = x.clip(-is_signed, 1) * (2 ** (width - is_signed) - 1)
        want = np.rint(scaled.astype(np.float32)).astype(np.int64) % 2**width
        np.testing.assert_array_equal(got, want)


def check_float(got, x, width):
    if width >= 16:
        with np.errstate(over="ignore"):
            want = x.astype(f"f{width // 8}")
        np.testing.assert_array_equal(got.astype(f"u{width // 8}").view(want.dtype), want)
        return
    values = small_floats(width)
    finite, is_number = values[np.isfinite(values)], ~np.isnan(x) & (x != np.inf)
    np.testing.assert_array_equal(values[got][~is_number], x[~is_number])
    x, got = x[is_number].clip(0, finite[-1]), got[is_number]
    above = np.searchsorted(finite, x).clip(1)
    to_above, to_below = finite[above] - x, x - finite[above - 1]
    is_above = np.where(to_above == to_below, above % 2 == 0, to_above < to_below)
    np.testing.assert_array_equal(got, above - 1 + is_above)


def shared_exponent(colors):
    c = np.nan_to_num(colors[..., :3]).clip(0, 511 / 512 * 2**16)
    largest = c.max(-1, keepdims=True)
    exponent = np.floor(np.log2(np.maximum(largest, 2.0**-16))) + 1 + 15
    exponent += np.floor(largest / 2 ** (exponent - 15 - 9) + 0.5) == 512
    return np.concatenate([np.floor(c / 2 ** (exponent - 15 - 9) + 0.5), exponent], -1)


@pytest.mark.parametrize("name", NAMES)
def test_writing(device, name):
    format_ = Format(name)
    colors = numbers_to_write(format_)
    fields = write(device, format_, colors)
    colors = colors.astype(np.float64)
    if name == "rgb9e5Float":
        np.testing.assert_array_equal(fields, shared_exponent(colors))
        return
    for i, (channel, width) in enumerate(zip(format_.channels, format_.widths, strict=True)):
        got, x = fields[..., i], colors[..., "rgba".index(channel)]
        if format_.kind == "Float":
            check_float(got, x, width)
        elif format_.element == "float":
            check_scaled(format_, got, x, width, channel)
        else:
            low = -(2 ** (width - 1)) if format_.kind == "Sint" else 0
            np.testing.assert_array_equal(got, x.clip(low, low + 2**width - 1) % 2**width)


def test_every_format_is_tested():
    tested = {galvan.Texture.empty(1, format=name, device="cpu").format for name in NAMES}
    assert tested | {"depth32Float"} == {name for _, name, *_ in galvan._core.FORMATS}
