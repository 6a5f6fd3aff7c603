"""C programs built against an installation that was staged and then moved."""

import shlex
import shutil
import subprocess
import sys

import pytest
from package.building import (
    BUILD,
    ROOT,
    assert_builds_with_the_sdk,
    assert_runs_spirv,
    run,
    write_spirv,
)


@pytest.fixture(
    scope="module", params=["this build", pytest.param("release", marks=pytest.mark.full)]
)
def prefix(request, tmp_path_factory):
    if request.param == "release":
        return request.getfixturevalue("release").prefix
    stage = tmp_path_factory.mktemp("stage")
    run("cmake", "--install", BUILD, "--prefix", "/opt/galvan", DESTDIR=stage)
    return (stage / "opt/galvan").rename(stage / "moved here")


@pytest.fixture
def project(tmp_path):
    shutil.copy(ROOT / "examples/first.c", tmp_path)
    return tmp_path


def assert_runs_a_kernel(program, is_shared):
    cold = program.with_name(f"{program.name}-cache")
    assert run(program, PATH="", GALVAN_CACHE_DIR=cold).split() == ["0", "1", "4", "9"]
    if sys.platform == "linux":
        assert ("libgalvan.so.0" in run("objdump", "-p", program)) == is_shared


@pytest.mark.skipif(not shutil.which("pkg-config"), reason="pkg-config is not installed")
@pytest.mark.parametrize("name", ["galvan", "galvan-static"])
def test_a_program_builds_through_pkg_config(prefix, project, name):
    folder = next(prefix.rglob("galvan.pc")).parent
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", name, PKG_CONFIG_PATH=folder))
    flags += [f"-Wl,-rpath,{folder.parent}"] if name == "galvan" else []
    run("cc", "first.c", *flags, "-o", "first", cwd=project)
    assert_runs_a_kernel(project / "first", name == "galvan")


def build_project(folder, import_galvan, *definitions, **variables):
    (folder / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.20)
        project(user C)
        {import_galvan}
        add_executable(shared first.c)
        add_executable(static first.c)
        target_link_libraries(shared galvan::galvan)
        target_link_libraries(static galvan::galvan_static)
    """)
    run("cmake", "-S", folder, "-B", folder / "build", *definitions, **variables)
    run("cmake", "--build", folder / "build", **variables)
    assert_runs_a_kernel(folder / "build/shared", True)
    assert_runs_a_kernel(folder / "build/static", False)


def test_programs_build_through_find_package(prefix, project):
    build_project(project, "find_package(galvan 0.1 REQUIRED)", f"-DCMAKE_PREFIX_PATH={prefix}")


@pytest.mark.skipif(sys.platform != "linux", reason="the SDK is for Linux")
def test_the_sdk_is_installed(prefix, tmp_path):
    assert_builds_with_the_sdk(prefix / "bin/galvan", tmp_path)
    folder = next(prefix.rglob("galvan.pc")).parent
    assert "-lgalvan-metal" in run("pkg-config", "--libs", "galvan-metal", PKG_CONFIG_PATH=folder)


def test_the_program_finds_the_spirv_module_through_a_link(prefix, tmp_path):
    if not (BUILD / "libgalvan-spirv.so").exists():
        pytest.skip("this build cannot read SPIR-V")
    (tmp_path / "galvan").symlink_to(prefix / "bin/galvan")
    assert_runs_spirv(tmp_path / "galvan", write_spirv(tmp_path))
    assert "SPIRV-Cross" in (prefix / "share/doc/galvan/licenses/NOTICE.txt").read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="the compiler is built only for Linux")
def test_the_program_needs_the_compiler_only_to_compile(prefix, tmp_path):
    source, bundle = ROOT / "examples/saxpy.metal", tmp_path / "bundle"
    run(prefix / "bin/galvan", "compile", source, "-o", bundle, GALVAN_CACHE_DIR=tmp_path / "a")
    alone = shutil.copy(prefix / "bin/galvan", tmp_path)
    words = "saxpy", "x=2", "y=1", "a=3", "--threads=1", "--print=y"
    assert run(alone, "run", bundle, *words, GALVAN_CACHE_DIR=tmp_path / "b") == "7\n"
    shutil.copy(next(prefix.rglob("galvan-compiler")), tmp_path)
    assert run(alone, "run", source, *words, GALVAN_CACHE_DIR=tmp_path / "b") == "7\n"


@pytest.mark.skipif(sys.platform != "linux", reason="the compiler is built only for Linux")
def test_a_folder_without_llvm_is_refused_unless_no_compiler_is_wanted(tmp_path):
    command = "cmake", "-S", ROOT, "-B", tmp_path, f"-DGALVAN_LLVM_DIR={tmp_path}"
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 1 and "must hold LLVM" in " ".join(result.stderr.split())
    run(*command, "-DGALVAN_BUILD_COMPILER=OFF")


def test_no_installed_text_names_a_folder_of_the_build(prefix):
    for path in *prefix.rglob("*.pc"), *prefix.rglob("*.cmake"):
        for folder in ROOT, prefix.parent, "/opt/galvan":
            assert f"{folder}/" not in path.read_text(), path


@pytest.mark.full
def test_programs_build_through_add_subdirectory(project):
    """As inside another project's wheel, where Galvan must install nothing unless it is asked."""
    build_project(project, f'add_subdirectory("{ROOT}" galvan)', "-DSKBUILD=2")
    install = "cmake", "--install", project / "build", "--prefix", project / "prefix"
    run(*install)
    assert not (project / "prefix").exists()
    run("cmake", "-DGALVAN_INSTALL=ON", project / "build")
    run(*install)
    assert list(project.glob("prefix/lib*/libgalvan.a"))


@pytest.mark.full
def test_a_wheel_without_spirv_is_refused(tmp_path):
    options = "-DGALVAN_PORTABLE=ON", f"-DCMAKE_FIND_ROOT_PATH={tmp_path}"
    command = (
        "cmake",
        "-S",
        ROOT,
        "-B",
        tmp_path,
        "-DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY",
        *options,
    )
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 1 and "The wheel needs" in result.stderr
