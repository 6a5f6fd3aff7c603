"""galvan.Texture and galvan.Sampler, and the arrays and pictures that stand in for textures."""

import io

import numpy as np
import pytest
from PIL import Image

import galvan

SOURCE = """
#include <metal_stdlib>
using namespace metal;

kernel void invert(texture2d<float, access::read> image, texture2d<float, access::write> out,
                   uint2 at [[thread_position_in_grid]]) {
  const float4 color = image.read(at);
  out.write(float4(1 - color.rgb, color.a), at);
}

kernel void middle(texture2d<float> image, sampler how, device float* out) {
  *out = image.sample(how, 0.5).r;
}

kernel void number(texture3d<uint, access::write> out, uint3 at [[thread_position_in_grid]]) {
  out.write(100 * at.z + 10 * at.y + at.x, at);
}

struct Job {
  array<texture2d<float>, 2> images;
  sampler how;
  texture2d<float, access::write> out;
};

kernel void held(constant Job& job) {
  job.out.write(job.images[0].sample(job.how, 0.5) + job.images[1].sample(job.how, 0.5), uint2(0));
}

kernel void listed(array<texture2d<float>, 2> images, device float* out) {
  *out = images[0].read(uint2(0)).r - images[1].read(uint2(0)).r;
}
"""
RAMP = np.array([[2, 4]], np.float32)


@pytest.fixture(scope="module")
def lib(device):
    return galvan.compile(SOURCE, device=device)


def noise(*shape):
    return np.random.default_rng(1).integers(0, 256, shape, np.uint8)


def inverted(pixels, one=255):
    return np.where(np.arange(pixels.shape[-1]) < 3, one - pixels, pixels)


def test_textures_give_the_grid(lib, device):
    pixels = noise(5, 7, 4)
    image, out = galvan.Texture(pixels, device=device), galvan.Texture.empty(7, 5, device=device)
    lib.invert(image, out)
    np.testing.assert_array_equal(out, inverted(pixels))
    assert (out.width, out.height, out.format, out.shape) == (7, 5, "rgba8Unorm", (5, 7, 4))
    volume = galvan.Texture.empty(4, 3, 2, "r16Uint", device=device)
    lib.number(volume)
    np.testing.assert_array_equal(volume, np.tensordot([100, 10, 1], np.indices((2, 3, 4)), 1))


@pytest.mark.parametrize("width", [7, 128])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("dtype", ["u1", "u2", "f2", "f4", "f8"])
def test_arrays_stand_in(lib, width, channels, dtype):
    one = np.iinfo(dtype).max if "u" in dtype else 1
    pixels = (noise(5, width, channels) / 256 * one).astype(dtype)
    out = np.zeros_like(pixels)
    lib.invert(pixels, out)
    np.testing.assert_array_equal(out, inverted(pixels, one))


def test_only_the_written_part_of_an_array_changes(lib):
    pixels, canvas = noise(4, 6, 4), np.full((8, 6, 4), 0.1)
    lib.invert(pixels[::-1], canvas[::2], threads=(3, 4))
    np.testing.assert_allclose(canvas[::2, :3], inverted(pixels[::-1, :3]) / 255, atol=1e-6)
    assert (canvas[1::2] == 0.1).all() and (canvas[:, 3:] == 0.1).all()


@pytest.mark.parametrize("width", [5, 128])
def test_arrays_on_the_device_can_be_recorded(lib, device, width):
    pixels = noise(3, width, 4)
    image, out = (
        galvan.asarray(pixels, device=device),
        galvan.zeros(pixels.shape, "u1", device=device),
    )
    commands = galvan.CommandBuffer(device)
    commands.dispatch(lib.invert, image, out)
    for given in pixels, pixels // 2, pixels // 3:
        image[...] = given
        lib.invert.device.queue.submit(commands)
        np.testing.assert_array_equal(out.numpy(), inverted(given))


@pytest.mark.full
@pytest.mark.parametrize("width", [5, 128])
def test_torch_tensors(lib, device, width):
    torch = pytest.importorskip("torch")
    where = "cuda" if device.startswith("cuda") else "cpu"
    planes = torch.rand(4, 3, width, device=where)
    out = torch.empty(3, width, 4, device=where)
    lib.invert(planes.permute(1, 2, 0), out)
    np.testing.assert_array_equal(out.cpu(), inverted(planes.permute(1, 2, 0).cpu().numpy(), 1))


@pytest.mark.parametrize("mode", ["RGBA", "RGB", "L", "I;16", "F"])
def test_pictures_stand_in(lib, mode):
    one, dtype = {"I;16": (65535, np.uint16), "F": (1, np.float32)}.get(mode, (255, np.uint8))
    pixels = (noise(5, 7, 4) / 256 * one).astype(dtype)[..., : len(mode) if "RGB" in mode else 1]
    out = Image.new(mode, (7, 5))
    lib.invert(Image.fromarray(pixels.squeeze()), out)
    np.testing.assert_array_equal(out, inverted(pixels, one).squeeze())


def test_a_grey_picture_gets_the_red_channel(lib):
    out = Image.new("LA", (1, 1))
    lib.invert(Image.new("RGBA", (1, 1), (55, 255, 255, 7)), out)
    assert out.getpixel((0, 0)) == (200, 7)
    with pytest.raises(ValueError, match="mode is CMYK"):
        lib.invert(out, Image.new("CMYK", (1, 1)))


def test_wide_grey_keeps_its_transparent_value(device):
    file = io.BytesIO()
    Image.fromarray(np.array([[300, 400]], np.uint16)).save(file, "PNG", transparency=300)
    assert galvan.Texture(Image.open(file), device=device).numpy()[0, :, 3].tolist() == [0, 65535]


def test_a_list_of_floats_is_not_cut_to_integers(device):
    with pytest.raises(TypeError, match="of float32"):
        galvan.Texture([[0.5, 1.0]], "r8Unorm", device=device)


HALVES = """
#include <metal_stdlib>
using namespace metal;
kernel void halves(texture2d<float, access::write> a, texture2d<float, access::write> b) {
  a.write(1, uint2(0, 0));
  b.write(1, uint2(2, 1));
}
kernel void count(texture2d<uint, access::read_write> t) { t.atomic_fetch_add(uint2(0), 1); }
"""


@pytest.mark.parametrize("dtype", [np.float32, np.float64, "picture"])
def test_an_array_that_is_passed_twice_is_one_texture(device, dtype):
    both = Image.new("F", (3, 2)) if dtype == "picture" else np.zeros((2, 3), dtype)
    galvan.compile(HALVES, device=device).halves(both, both, threads=1)
    assert np.array(both).tolist() == [[1, 0, 0], [0, 0, 1]]


def test_an_atomic_function_needs_its_format(device):
    count = galvan.compile(HALVES, device=device).count
    with pytest.raises(galvan.Error, match="r32Uint"):
        count(np.zeros((1, 1), np.uint8), threads=1)


@pytest.mark.parametrize("format_", [None, "bgra8Unorm_srgb", "rgba16Float", "rgba16Unorm"])
def test_a_notebook_shows_the_picture(device, format_):
    picture = Image.fromarray(noise(5, 7, 3)).quantize(9)
    shown = Image.open(io.BytesIO(galvan.Texture(picture, format_, device=device)._repr_png_()))
    np.testing.assert_array_equal(shown, picture.convert("RGBA"))
    assert galvan.Texture.empty(1, 1, 1, device=device)._repr_png_() is None


def test_slots_take_textures_and_samplers(lib, device):
    commands, out = galvan.CommandBuffer(device), galvan.zeros(1, device=device)
    commands.dispatch(lib.middle, galvan.Slot(2), galvan.Slot(0), galvan.Slot(1), threads=1)
    image = galvan.Texture(RAMP, device=device)
    for filter_, expected in ("linear", 3), ("nearest", 4):
        how = galvan.Sampler(filter=filter_, device=device)
        out.device.queue.submit(commands, bindings=[how, out, image])
        assert out.numpy()[0] == expected
    with pytest.raises(TypeError, match=r"'image' takes a galvan\.Texture"):
        out.device.queue.submit(commands, bindings=[how, out, out])


def test_recorded_copies_and_mipmaps(device):
    source = galvan.asarray(RAMP, device=device)
    first = galvan.Texture.empty(2, format="r32Float", device=device)
    second = galvan.Texture.empty(2, format="r32Float", mipmapped=True, device=device)
    commands, mean = galvan.CommandBuffer(device), galvan.zeros((1, 1), device=device)
    commands.copy(source, first)
    commands.copy(first, second)
    commands.generate_mipmaps(second)
    commands.copy(second.view(levels=range(1, 2)), mean)
    mean.device.queue.submit(commands)
    assert mean.numpy() == 3
    assert second.view("r32Uint").numpy().tolist() == [[0x40000000, 0x40800000]]


def test_textures_in_a_struct_and_in_a_list(lib, device):
    images, out = [RAMP, galvan.Texture(RAMP * 10, device=device)], np.zeros((1, 1), np.float32)
    lib.held({"images": images, "how": {"filter": "linear"}, "out": out}, threads=1)
    assert out == 33
    lib.listed(images=images, out=out, threads=1)
    assert out == -18


@pytest.mark.parametrize(
    ("image", "how", "error", "text"),
    [
        ("photo.png", {}, TypeError, "'image'.*Pillow image, not str"),
        (np.zeros((3, 8, 8), np.uint8), {}, ValueError, "'image'.*channels as the last axis"),
        (np.zeros((8, 8), np.int32), {}, TypeError, "'image' holds int32.*float32"),
        (np.zeros((1, 20000), np.uint8), {}, ValueError, "'image'.*16384"),
        (RAMP, None, TypeError, "'how' is a sampler"),
        (RAMP, {"filter": "smooth"}, ValueError, "'how'.*linear"),
    ],
)
def test_a_wrong_argument_is_named(lib, image, how, error, text):
    with pytest.raises(error, match=text):
        lib.middle(image, how, np.zeros(1, np.float32), threads=1)


def test_other_mistakes(lib, device):
    with pytest.raises(ValueError, match=r"'out'.*read-only"):
        lib.invert(RAMP, np.broadcast_to(RAMP, (1, 2)))
    with pytest.raises(ValueError, match=r"'out'.*give it a texture3d"):
        lib.number(galvan.Texture.empty(1, format="r8Uint", device=device))
    with pytest.raises(TypeError, match="rgba8Unorm is 4 of uint8"):
        galvan.Texture(RAMP, "rgba8Unorm", device=device)
    with pytest.raises(ValueError, match=r"has the shape \(1, 2\)"):
        galvan.Texture(RAMP, device=device).write(RAMP.T)
    file = io.BytesIO()
    Image.fromarray(noise(40, 40)).save(file, "PNG")
    with pytest.raises(ValueError, match="'image' is a damaged image"):
        lib.invert(Image.open(io.BytesIO(file.getvalue()[:300])), RAMP.copy())
    with pytest.raises(RuntimeError, match=r"only galvan\.compile binds textures"):
        galvan.compile_shader(SOURCE).number(RAMP)
