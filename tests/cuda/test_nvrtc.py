"""Compiling for cuda, which needs NVRTC but no GPU.

Some tests use every NVRTC here: the one that Galvan finds, that of the Python package for CUDA 12,
and the files in GALVAN_TEST_NVRTCS, which is separated by spaces.
"""

import ctypes
import os
import re
import sys
from pathlib import Path

import pytest
from language.test_language import RUNS

SOURCE = "kernel void k(device int* o) { *o = 1; }"
COMPILE = ("compile", "-", "--target", "cuda", "--arch", "sm_90")
PACKAGED = [Path(folder, "nvidia/cuda_nvrtc/lib/libnvrtc.so.12") for folder in sys.path]
OTHERS = [
    *[path for path in PACKAGED if path.exists()][:1],
    *map(Path, os.environ.get("GALVAN_TEST_NVRTCS", "").split()),
]
FIRST_VERSIONS = {"sm_120": (12, 8), "anonymous structs": (12, 8)}
ANONYMOUS = "an anonymous struct needs NVRTC 12.8"


class Nvrtc:
    def __init__(self, galvan, path):
        self.env = {"GALVAN_NVRTC": path} if path else {}
        self.version = None
        if path:
            major, minor = ctypes.c_int(), ctypes.c_int()
            ctypes.CDLL(path).nvrtcVersion(ctypes.byref(major), ctypes.byref(minor))
            self.version = (major.value, minor.value)
        else:
            refusal = galvan(*COMPILE[:-1], "sm_120", stdin=SOURCE, status=None).stderr
            if found := re.search(r"NVRTC (\d+)\.(\d+) does not know", refusal):
                self.version = (int(found[1]), int(found[2]))

    def lacks(self, feature):
        return self.version is not None and self.version < FIRST_VERSIONS.get(feature, (0, 0))


@pytest.fixture(scope="module", params=[None, *OTHERS], ids=lambda path: "other" if path else "own")
def each_nvrtc(request, galvan):
    if not request.param:
        request.getfixturevalue("nvrtc")
    return Nvrtc(galvan, request.param)


# The translator for cuda has no address spaces in its types, and none of Apple's private builtins.
CPU_ONLY = "integer_sequence", "matrix_builtin", "private_builtins", "templates"


def compilations():
    """Each language test for each architecture. One in 24 is not `full`, and matrices on sm_75."""
    runs = {}
    for case in RUNS:
        run = case.values[0]
        if run.status == 0 and run.path.stem not in CPU_ONLY:
            runs.setdefault((run.path, run.arguments[0], *run.compile_options()), (case.id, run))
    for number, (name, run) in enumerate(runs.values()):
        for place, arch in enumerate(["sm_75", "sm_80", "sm_90", "sm_120"]):
            is_quick = number % 24 == 6 * place or (name.startswith("matrix/") and arch == "sm_75")
            marks = [] if is_quick else [pytest.mark.full]
            yield pytest.param(run, arch, marks=marks, id=f"{name}-{arch}")


@pytest.mark.parametrize(("run", "arch"), list(compilations()))
def test_language_tests_compile(galvan, each_nvrtc, run, arch):
    result = galvan(
        *("compile", run.path.name, "--target", "cuda", "--arch", arch),
        *("--kernel", run.arguments[0], *run.compile_options()),
        cwd=run.path.parent,
        env=each_nvrtc.env,
        status=None,
    )
    if each_nvrtc.lacks(arch):
        assert f"does not know {arch}; name a newer one" in result.stderr
    elif not (each_nvrtc.lacks("anonymous structs") and ANONYMOUS in result.stderr):
        assert result.stderr.endswith("1 compiled, 0 failed\n")


@pytest.mark.full
@pytest.mark.parametrize("arch", ["sm_86", "sm_87", "sm_89", "sm_100", "sm_103", "sm_121"])
def test_matrices_and_lanes_compile_for_the_other_architectures(galvan, nvrtc, arch):
    folder = galvan.root / "tests/language/matrix"
    galvan("compile", *sorted(folder.glob("*.metal")), "--target", "cuda", "--arch", arch)


def test_an_anonymous_struct_takes_its_room_or_is_refused(galvan, each_nvrtc):
    source = """struct S { struct { int a, b; }; int c; };
        kernel void k(device S* s) { s->c = 1; }"""
    status = int(each_nvrtc.lacks("anonymous structs"))
    result = galvan(*COMPILE, stdin=source, status=status, env=each_nvrtc.env)
    assert ("<stdin>:1:" in result.stderr and ANONYMOUS in result.stderr) == bool(status)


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
