"""Compiling for cuda, which needs NVRTC but no GPU."""

import sys

import pytest

SOURCE = "kernel void k(device int* o) { *o = 1; }"
COMPILE = ("compile", "-", "--target", "cuda", "--arch", "sm_90")
FULL_ARCHS = [pytest.param(f"sm_{n}", marks=pytest.mark.full) for n in (80, 86, 89, 100, 120)]


@pytest.mark.parametrize("arch", ["sm_75", *FULL_ARCHS])
def test_matrices_and_lanes_compile_for_each_architecture(galvan, nvrtc, arch):
    folder = galvan.root / "tests/language/matrix"
    result = galvan("compile", *sorted(folder.glob("*.metal")), "--target", "cuda", "--arch", arch)
    assert "2 compiled, 0 failed" in result.stderr + result.stdout


def test_an_unknown_architecture_lists_the_known_ones(galvan):
    result = galvan("compile", "-", "--target", "cuda", "--arch", "sm_70", stdin=SOURCE, status=1)
    assert "no architecture 'sm_70'; it has sm_75" in result.stderr


def test_a_wrong_library_is_named(galvan, tmp_path):
    (tmp_path / "text.so").write_text("not a library")
    for name in ("missing.so", "text.so"):
        result = galvan(*COMPILE, stdin=SOURCE, status=1, env={"GALVAN_NVRTC": tmp_path / name})
        assert name in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs the GNU loader's log")
def test_a_warm_cache_does_not_load_nvrtc(galvan, nvrtc, tmp_path):
    env = {"GALVAN_CACHE_DIR": tmp_path, "LD_DEBUG": "files"}
    loaded = "libnvrtc-builtins"
    assert loaded in galvan(*COMPILE, stdin=SOURCE, env=env).stderr
    assert loaded not in galvan(*COMPILE, stdin=SOURCE, env=env).stderr


def test_a_compilation_that_takes_too_long_is_given_up(galvan, nvrtc, tmp_path):
    env = {"GALVAN_CACHE_DIR": tmp_path, "GALVAN_COMPILE_TIMEOUT": "0.001"}
    result = galvan(*COMPILE, stdin=SOURCE, status=1, env=env)
    assert "NVRTC did not finish in 0.001 s" in result.stderr
