"""Apple's compiled code: kernels.ll as a file of AIR, and inside a .metallib."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from xcode.metallibs import FRAGMENT, INT, KERNEL, metallib

import galvan as gv

TEXT = (Path(__file__).parent / "kernels.ll").read_text()
FUNCTIONS = dict.fromkeys(["ramp", "count", "square", "filter", "novel"], KERNEL) | {
    "paint": FRAGMENT
}
CONSTANTS = [("step", INT, 3)]
PAIR = {"scale": 4, "offsets": [0, -5]}


@pytest.fixture(scope="module")
def assemble(galvan):
    def run(text):
        if not (galvan.build / "galvan-opt").exists():
            pytest.skip("this build has no compiler")
        command = [galvan.build / "galvan-opt", "--bitcode"]
        return subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout

    return run


@pytest.fixture(scope="module", params=["air", "metallib"])
def path(request, assemble, tmp_path_factory):
    path, bitcode = tmp_path_factory.mktemp("air") / f"k.{request.param}", assemble(TEXT)
    path.write_bytes(bitcode if request.param == "air" else metallib(bitcode, FUNCTIONS, CONSTANTS))
    return path


@pytest.fixture
def library(path, device):
    if device == "metal":
        pytest.skip("Metal would not take this AIR")
    return gv.compile(path, device=device)


def test_constants_and_structs(library):
    kernel, o = library.kernel("ramp", {"step": -9}), np.zeros(3, np.float32)
    kernel(o, PAIR, threads=3)
    assert list(o) == [-10, -14, -18]
    assert kernel.dtype("pair") == np.dtype([("scale", "f4"), ("offsets", "i2", 2)])
    with pytest.raises(gv.CompileError, match="needs a value for the function constant 'step'"):
        library.kernel("ramp")


def test_atomics_and_shuffles(library):
    o = np.array([7], np.uint32)
    library["count"](o, threads=64, group_size=64)
    assert o[0] == sum(range(64))
    assert library["count"].static_threadgroup_memory == 4


def test_matrices(library):
    given = np.arange(64, dtype=np.float32).reshape(8, 8)
    library["square"](o := given.copy(), threads=32)
    assert (o == given @ given.T + 1).all()
    assert library["square"].max_threads_per_threadgroup == 32


def test_textures_and_samplers(library):
    source, target = np.array([[1, 3, 9, 20]], np.float32), np.zeros((1, 4), np.float32)
    library["filter"](source, target, gv.Sampler(device=library.device), threads=(4, 1))
    assert list(target[0]) == [1 + 2 + 24, 3 + 6 + 24, 9 + 14.5 + 24, 20 + 20 + 24]


def test_an_unknown_intrinsic_is_named_and_other_stages_are_skipped(galvan, path):
    text = galvan("compile", path, status=1).stderr
    assert "kernel 'novel': Galvan does not support the intrinsic 'air.frobnicate.f32'" in text
    assert "the fragment function 'paint' is skipped" in text
    assert "4 compiled, 1 failed" in text


def test_the_sanitizer_gives_its_lines(path):
    kernel = gv.compile(path, sanitize=True).kernel("ramp", {3: 1})
    with pytest.raises(gv.Error, match=r"ramp.metal:5:8: error: out-of-bounds write .* of 'o'"):
        kernel(np.zeros(3, np.float32), PAIR, threads=4)


def test_load_metallib(path):
    o = np.array([7], np.uint32)
    gv.load_metallib(path).count(o, threads=32)
    assert o[0] == sum(range(32))


def test_a_bad_file_gets_its_cause(assemble):
    bitcode = assemble(TEXT)
    whole = metallib(bitcode, FUNCTIONS)
    for data, cause in [
        (whole[:50], "truncated"),
        (whole[:-1], "truncated"),
        (whole[:-1] + b"!", "does not match its checksum"),
        (whole[:88] + b"\xff" + whole[89:], "damaged"),
        (metallib(bitcode, FUNCTIONS, version=3), "is in AIR 3"),
        (metallib(bitcode[:400], FUNCTIONS), "its AIR is damaged"),
        (bitcode[:400], "its AIR is damaged"),
        (assemble(TEXT.replace("!{i32 2, i32 6", "!{i32 3, i32 0")), "is in AIR 3"),
        (assemble(""), "not Apple's AIR"),
    ]:
        with pytest.raises((gv.Error, ValueError), match=cause):
            gv.compile(data, device="cpu").kernel("count")
