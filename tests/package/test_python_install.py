"""Installs the Python package as users do, each way into a new environment."""

import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from package.building import ROOT, assert_builds_with_the_sdk, assert_runs_spirv, run, write_spirv

pytestmark = pytest.mark.full

SPIRV = """
import galvan, numpy as np, pathlib
x = np.arange(4, dtype=np.uint32)
galvan.compile(pathlib.Path("triple.spv")).main(x, groups=1)
print(*x)
"""
# One wheel serves them all.
OTHER_PYTHONS = [f"python3.{minor}" for minor in range(11, 20) if minor != sys.version_info.minor]


def install(release, folder, *requirements, python=sys.executable):
    run(python, "-m", "venv", folder / "venv")
    programs = folder / "venv/bin"
    run(programs / "pip", "install", "--no-compile", *requirements, **release.variables)
    return programs


def assert_runs_the_readme(programs, folder, **variables):
    example = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    shown = re.findall(r"^print\(.*\)  # (.*)", example, re.MULTILINE)
    assert (
        shown
        and run(programs / "python", "-c", example, cwd=folder, **variables).splitlines() == shown
    )


@pytest.fixture
def wheel(release):
    (wheel,) = release.dist.glob("galvan-*-cp311-abi3-*.whl")
    return wheel


def test_the_wheel_with_an_empty_path(release, wheel, tmp_path):
    programs = install(release, tmp_path, wheel, "pytest")
    alone = {"PATH": "", "GALVAN_CACHE_DIR": tmp_path / "cache"}
    assert_runs_the_readme(programs, tmp_path, **alone)
    assert_runs_spirv(programs / "galvan", write_spirv(tmp_path), **alone)
    if sys.platform == "linux":
        assert_builds_with_the_sdk(programs / "galvan", tmp_path)
    assert run(programs / "python", "-c", SPIRV, cwd=tmp_path, **alone).split() == list("0369")
    assert "--galvan-sanitize" in run(programs / "pytest", "--help", cwd=tmp_path)


def test_what_the_wheel_holds(wheel):
    names = {name.partition("/")[2] for name in zipfile.ZipFile(wheel).namelist()}
    assert {"py.typed", "_core.pyi", "_compat/mlx_prelude.metal", "libgalvan-spirv.so"} <= names
    if sys.platform == "linux":
        assert {"galvan-compiler", "galvan-sdk/lib/libgalvan-metal.so"} <= names
        assert "manylinux_2_28" in wheel.name and wheel.stat().st_size < 100e6
    assert {f"licenses/licenses/{path.name}" for path in (ROOT / "licenses").iterdir()} <= names
    assert "licenses/LICENSE" in names


@pytest.mark.skipif(sys.platform != "linux", reason="reads ELF files")
def test_the_wheel_needs_only_the_systems_own_libraries(wheel, tmp_path):
    zipfile.ZipFile(wheel).extractall(tmp_path)
    for name in "_core.abi3.so", "libgalvan-spirv.so", "bin/galvan", "galvan-compiler":
        headers = run("objdump", "-p", tmp_path / "galvan" / name)
        needed = set(re.findall(r"NEEDED\s+lib(\S+?)\.so", headers))
        assert "c" in needed and needed <= {"c", "m", "dl", "rt", "pthread", "gcc_s"}
        assert not re.search("RPATH|RUNPATH", headers)


@pytest.mark.skipif(sys.platform != "linux", reason="the compiler runs only on Linux")
def test_the_wheel_compiles_for_cuda_with_nothing_of_nvidias(release, wheel, tmp_path):
    programs = install(release, tmp_path, wheel)
    shutil.copy(ROOT / "examples/saxpy.metal", tmp_path)
    command = "compile", "saxpy.metal", "--target", "cuda", "--arch", "sm_90", "-o", "saxpy.bundle"
    run(programs / "galvan", *command, cwd=tmp_path, GALVAN_CACHE_DIR=tmp_path / "cache")
    assert b".target sm_90" in (tmp_path / "saxpy.bundle").read_bytes()


def test_the_wheel_on_the_other_pythons_of_this_machine(release, wheel, tmp_path):
    def starts(name):
        return (
            subprocess.run(
                [name, "-c", "import ensurepip"], capture_output=True, check=False
            ).returncode
            == 0
        )

    pythons = [name for name in OTHER_PYTHONS if shutil.which(name) and starts(name)]
    if not pythons:
        pytest.skip("no other version of Python is on PATH")
    for name in pythons:
        assert_runs_the_readme(install(release, tmp_path / name, wheel, python=name), tmp_path)


def test_the_source_package(release, tmp_path):
    (archive,) = release.dist.glob("galvan-*.tar.gz")
    assert_runs_the_readme(
        install(release, tmp_path, archive), tmp_path, GALVAN_CACHE_DIR=tmp_path / "cache"
    )


def test_a_git_url(release, tmp_path):
    """With apt, it is built as if the system had none of the libraries."""
    bare = (
        ["-Ccmake.define.CMAKE_IGNORE_PATH=/usr/include;/usr/include/spirv_cross"]
        if shutil.which("apt-get")
        else []
    )
    programs = install(release, tmp_path, f"git+{release.repository.as_uri()}", *bare)
    assert_runs_spirv(programs / "galvan", write_spirv(tmp_path))
    picture = ROOT / "examples/shapes.png"
    run(
        programs / "galvan",
        "run",
        ROOT / "examples/edges.metal",
        "blur",
        f"in={picture}",
        "out=like:in",
    )
    assert_runs_the_readme(programs, tmp_path, PATH="", GALVAN_CACHE_DIR=tmp_path / "cache")
    assert "cpu" in run(programs / "galvan", "devices")
