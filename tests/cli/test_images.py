"""Textures from and to PNG and .npy files. Pillow is the other implementation."""

import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

KERNELS = Path(__file__).with_name("images.metal")
RGBA = np.random.default_rng(1).integers(0, 256, (11, 13, 4), np.uint8)
WIDE = np.random.default_rng(2).integers(0, 65536, (11, 13, 4), np.uint16)
ADAM7 = [
    (0, 0, 8, 8),
    (4, 0, 8, 8),
    (0, 4, 4, 8),
    (2, 0, 4, 4),
    (0, 2, 2, 4),
    (1, 0, 2, 2),
    (0, 1, 1, 2),
]


@pytest.fixture
def copy(galvan, tmp_path):
    def run(source, *words, out="like:in", status=0):
        words = "run", KERNELS, "copy", f"in={source}", f"out={out}", *words
        return galvan(*words, cwd=tmp_path, status=status)

    return run


def chunk(name, data):
    return struct.pack(">I4s", len(data), name) + data + struct.pack(">I", zlib.crc32(name + data))


def png_of(pixels, is_interlaced=False, size=None, extra=b""):
    """Pillow writes neither interlaced files nor colours of 16 bits."""
    passes = ADAM7 if is_interlaced else [(0, 0, 1, 1)]
    big = pixels.astype(pixels.dtype.newbyteorder(">"))
    rows = b"".join(b"\0" + row.tobytes() for x, y, dx, dy in passes for row in big[y::dy, x::dx])
    size = size or pixels.shape[1::-1]
    header = struct.pack(">IIBBBBB", *size, 8 * pixels.itemsize, 6, 0, 0, is_interlaced)
    body = (
        chunk(b"IHDR", header) + extra + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")
    )
    return b"\x89PNG\r\n\x1a\n" + body


@pytest.mark.parametrize("mode", ["RGBA", "RGB", "L", "LA", "P", "1", "P with a clear colour"])
def test_each_kind_of_png_is_read_as_rgba(copy, tmp_path, mode):
    options = {"transparency": 0} if "clear" in mode else {}
    picture = Image.fromarray(RGBA[..., :3] if mode[0] == "P" else RGBA).convert(mode.split()[0])
    picture.save(tmp_path / "My photo.PNG", **options)
    copy("My photo.PNG", "--save", "out=out.png")
    with Image.open(tmp_path / "My photo.PNG") as given, Image.open(tmp_path / "out.png") as saved:
        np.testing.assert_array_equal(saved, given.convert("RGBA"))


@pytest.mark.parametrize("pixels", [RGBA, WIDE], ids=["8", "16"])
@pytest.mark.parametrize("is_interlaced", [False, True])
def test_depth_and_interlacing_lose_nothing(copy, tmp_path, pixels, is_interlaced):
    gamma = chunk(b"gAMA", struct.pack(">I", 100000))
    (tmp_path / "in.png").write_bytes(png_of(pixels, is_interlaced, extra=gamma))
    copy("in.png", "--save", "out=out.png")
    copy("out.png", "--save", "out=out.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), pixels)


def test_a_png_holds_colours_and_an_array_the_stored_channels(copy, tmp_path):
    Image.fromarray(RGBA).save(tmp_path / "in.png")
    saves = "--save", "out=out.png", "--save", "out=out.npy"
    copy("rgba32Float:in.png", *saves, out="bgra8Unorm:13x11")
    np.testing.assert_array_equal(Image.open(tmp_path / "out.png"), RGBA)
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), RGBA[..., [2, 1, 0, 3]])
    copy("in.png", *saves, out="r16Float:like:in")
    grey = np.asarray(Image.open(tmp_path / "out.png"))
    np.testing.assert_allclose(grey / 65535, RGBA[..., 0] / 255, atol=3e-4)


@pytest.mark.parametrize("dtype", ["f4", "f8", ">f8"])
def test_an_array_in_any_order_with_three_channels(galvan, tmp_path, dtype):
    volume = np.arange(2 * 3 * 4 * 3, dtype=dtype).reshape(2, 3, 4, 3)
    np.save(tmp_path / "v.npy", np.asfortranarray(volume))
    words = "look", "in=v.npy", "out=zeros:1", "--threads", 1, "--print", "out"
    assert galvan("run", KERNELS, *words, cwd=tmp_path).stdout.split() == ["18", "19", "20", "1"]


def test_a_failed_expectation_names_the_pixel(copy, tmp_path):
    other = RGBA.copy()
    other[7, 5, 1] ^= 0x80
    Image.fromarray(RGBA).save(tmp_path / "in.png")
    Image.fromarray(other).save(tmp_path / "other.png")
    copy("in.png", "--expect", "out=in.png")
    assert ".g at pixel (5, 7)" in copy("in.png", "--expect", "out=other.png", status=1).stderr


GOOD = png_of(RGBA)


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"", "is no PNG image"),
        (b"\xff\xd8\xff\xe0" + bytes(99), "is no PNG image"),
        (GOOD[:200], "ends too soon"),
        (GOOD[:99] + bytes([GOOD[99] ^ 1]) + GOOD[100:], "damaged"),
        (png_of(RGBA, size=(13, 12)), "damaged"),
        (png_of(RGBA, size=(2**31 - 1, 2**31 - 1)), "scale it down"),
    ],
    ids=["empty", "jpeg", "cut", "flipped", "short", "huge"],
)
def test_a_bad_png_is_named(copy, tmp_path, data, text):
    (tmp_path / "in.png").write_bytes(data)
    error = copy("in.png", status=1).stderr
    assert text in error and "'in'" in error and "in.png" in error


@pytest.mark.parametrize(
    ("array", "text"),
    [
        (np.zeros((3, 8, 8), np.uint8), "up to 4 channels"),
        (np.zeros((4, 4), np.int64), "float32"),
        (np.zeros(4, np.uint8), "(height, width)"),
        (np.zeros((0, 4), np.uint8), "from 1 to"),
    ],
)
def test_an_array_that_is_no_image_is_named(copy, tmp_path, array, text):
    np.save(tmp_path / "in.npy", array)
    error = copy("in.npy", status=1).stderr
    assert text in error and "'in'" in error


def test_what_a_png_cannot_hold_is_refused(copy, tmp_path):
    error = copy("2x2", "--save", "out=out.png", out="rgb10a2Unorm:2x2", status=1).stderr
    assert "use a .npy file" in error and not (tmp_path / "out.png").exists()


def test_a_bundle_takes_any_format_without_a_compiler(galvan, tmp_path):
    Image.fromarray(RGBA).save(tmp_path / "in.png")
    galvan("compile", KERNELS, "-o", "images.gvb", cwd=tmp_path)
    bare = {"GALVAN_COMPILER": tmp_path / "absent", "GALVAN_CACHE_DIR": tmp_path}
    for name in "bgra8Unorm", "rgba16Float":
        words = "copy", f"in={name}:in.png", "out=13x11", "--expect", "out=in.png"
        galvan("run", "images.gvb", *words, "--device", "cpu", cwd=tmp_path, env=bare)


def test_a_kernel_that_writes_no_texture_needs_a_grid(galvan):
    words = "run", KERNELS.parents[2] / "examples/saxpy.metal", "saxpy", "x=1", "y=1", "a=1"
    assert "give either --threads or --groups" in galvan(*words, status=1).stderr
