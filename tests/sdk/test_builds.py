"""Projects that were written for macOS, built without an edit."""

import csv
import re
import shlex
import sys
from pathlib import Path

import pytest

KERNEL = '#include "step.h"\nkernel void k(device int* x) { *x = STEP + EXTRA; }\n'
CMAKE = """cmake_minimum_required(VERSION 3.20)
project(app C OBJC ASM)
if(NOT APPLE)
  message(FATAL_ERROR "Only for Apple")
endif()
find_library(METAL Metal REQUIRED)
add_custom_command(OUTPUT default.metallib
  COMMAND xcrun -sdk macosx metal -DEXTRA=2 -c "${CMAKE_SOURCE_DIR}/k.metal" -o k.air
  COMMAND xcrun -sdk macosx metallib k.air -o default.metallib VERBATIM)
add_library(data SHARED data.s greeter.m)
add_executable(app main.m default.metallib)
target_link_libraries(app data ${METAL} "-framework Foundation")
"""
ASSEMBLY = '.section __DATA,__words\n.globl _words\n_words:\n.asciz "embedded"\n'
GREETER = """#import <Foundation/Foundation.h>
@interface Greeter : NSObject @end
@implementation Greeter
- (NSString*)description { return @"greeter"; }
@end
"""
MAIN = """#import <Metal/Metal.h>
extern const char words[];
int main(void) {
  id<MTLLibrary> library = [MTLCreateSystemDefaultDevice() newDefaultLibrary];
  id greeter = [NSClassFromString(@"Greeter") new];
  const char* name = library.functionNames[0].UTF8String;
  printf("%s %s %s\\n", words, [greeter description].UTF8String, name);
}
"""


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "a project"
    folder.mkdir()
    files = {"CMakeLists.txt": CMAKE, "data.s": ASSEMBLY, "greeter.m": GREETER, "main.m": MAIN}
    for name, text in (files | {"k.metal": KERNEL, "step.h": "#define STEP 1\n"}).items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def plain(sdk):
    """Runs a command outside the SDK's environment."""
    if sdk.sanitizers:
        pytest.skip("clang does not link the runtime of the SDK's sanitizer")
    return lambda *words, **options: sdk.outside(*words, **options).stdout


def test_cmake(sdk, plain, project):
    plain(
        "cmake", "-B", "out", f"-DCMAKE_TOOLCHAIN_FILE={sdk('--cmake').stdout.strip()}", cwd=project
    )
    plain("cmake", "--build", "out", cwd=project)
    assert plain(project / "out/app") == "embedded greeter k\n"


@pytest.mark.parametrize("way", ["flags", "pkg-config"])
def test_flags_for_plain_clang(sdk, plain, galvan, tmp_path, way):
    words = () if way == "flags" else ("pkg-config", "galvan-metal")
    flags = shlex.split(sdk(*words, "--cflags", "--libs").stdout)
    plain(
        "clang", "-fobjc-arc", galvan.root / "examples/metal/add.m", *flags, "-o", tmp_path / "add"
    )
    assert plain(tmp_path / "add") == "11 22 33 44\n"


def test_apples_flags(sdk, plain, project):
    flags = ["-arch", "arm64", "-mmacosx-version-min=14.0", "-Wl,-framework,Metal,-dead_strip"]
    (project / "symbols").write_text("-U _first\n-U _second\n")
    flags.append("-Wl,@symbols")
    sdk("clang", *flags, "-dynamiclib", "data.s", "greeter.m", "-o", "libdata.so", cwd=project)
    sdk("clang", *flags, "main.m", "-L.", "-ldata", "-Wl,-rpath,@loader_path", cwd=project)
    sdk("metal", "-DEXTRA", "k.metal", cwd=project)
    assert plain(project / "a.out") == "embedded greeter k\n"
    error = sdk("clang", "main.m", "-framework", "AppKit", cwd=project, status=1).stderr
    assert "does not have the framework 'AppKit'" in error


def test_a_makefile_that_names_its_compiler(sdk, plain, project):
    (project / "Makefile").write_text(
        "app:\n"
        "\txcrun metal -DSTEP=0 -DEXTRA -USTEP k.metal\n"
        "\tgcc -target arm64-apple-macos13 -c data.s greeter.m\n"
        "\tclang main.m data.o greeter.o -Xlinker -dead_strip -Wl,-framework -Wl,Metal -o app\n"
    )
    sdk("make", cwd=project, env={"GALVAN_SDK_CLANG": "clang"})
    assert plain(project / "app") == "embedded greeter k\n"


def test_other_libraries_can_still_throw(sdk, plain, tmp_path):
    """libc++ brings a second unwinder, which must not serve a part of the system's."""
    source = tmp_path / "catch.cpp"
    source.write_text('extern "C" int f() { try { throw 7; } catch (int n) { return n; } }')
    sdk("clang++", "-shared", "-fPIC", source, "-o", tmp_path / "ours.so")
    plain("clang++", "-shared", "-fPIC", source, "-o", tmp_path / "other.so")
    script = """
import ctypes, os
libraries = [ctypes.CDLL(f"./{name}.so", os.RTLD_LAZY) for name in ("ours", "other")]
print([library.f() for library in libraries])
"""
    assert plain(sys.executable, "-c", script, cwd=tmp_path) == "[7, 7]\n"


def test_metal_checks_its_source(sdk, project):
    error = sdk("xcrun", "metal", "-c", "k.metal", cwd=project, status=1).stderr
    assert "k.metal:2:" in error and "EXTRA" in error and not (project / "k.air").exists()
    assert "'-fodd'" in sdk("metal", "-fodd", "k.metal", cwd=project, status=1).stderr
    assert "absent.metal" in sdk("metal", "absent.metal", cwd=project, status=1).stderr


def test_metal_lists_what_it_includes(sdk, project):
    sdk("metal", "-c", "-MD", "-DEXTRA", "k.metal", "-o", "an object.air", cwd=project)
    words = shlex.split((project / "an object.d").read_text())
    assert words[0] == "an object.air:" and [Path(w).name for w in words[1:]] == [
        "k.metal",
        "step.h",
    ]
    text = '#include <metal_stdlib>\n#include "step.h"\n__METAL_VERSION__ STEP'
    result = sdk(
        "xcrun",
        "-sdk",
        "macosx",
        "metal",
        "-E",
        "-P",
        "-H",
        "-x",
        "metal",
        "-",
        stdin=text,
        cwd=project,
    )
    assert result.stdout.split() == ["320", "1"]
    assert [line for line in result.stderr.splitlines() if "Xcode.app" not in line] == [
        ". ./step.h"
    ]


def test_what_is_missing_is_named(sdk, tmp_path):
    assert "install the package clang" in sdk("--cflags", env={"PATH": tmp_path}, status=1).stderr


def test_tinygrad_finds_metal_through_ctypes(sdk, plain, device):
    script = """
from tinygrad import Tensor, TinyJit
step = TinyJit(lambda x: ((x @ x).contiguous() + 1).sum().realize())
print([step(Tensor([[float(i), 1], [0, 1]])).item() for i in range(4)])
"""
    result = sdk(
        sys.executable, "-c", script, env={"DEV": "METAL", "GALVAN_DEVICE": device, "CACHELEVEL": 0}
    )
    assert result.stdout == f"{[float(i * i + i + 6) for i in range(4)]}\n"


def test_the_tables_agree_with_the_stand_ins(galvan):
    """Each was taken from Apple's headers, and either can be edited alone."""
    tables = "".join(path.read_text() for path in (galvan.root / "sdk/api").glob("metal*.api"))
    with (galvan.root / "tests/metal_standin/facts/enums.tsv").open() as file:
        facts = {row["name"]: row["value"] for row in csv.DictReader(file, delimiter="\t")}
    values = dict(re.findall(r"^  (MTL\w+) = (\d+)$", tables, re.M))
    assert len(values.keys() & facts.keys()) > 300
    assert {name: value for name, value in values.items() if facts.get(name, value) != value} == {}
