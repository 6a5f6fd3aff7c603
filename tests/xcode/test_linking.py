"""Several files, or a folder, as one library."""

import json

import numpy as np
import pytest

import galvan as gv

FILES = {
    "Include/Shared.h": """#pragma once
        struct Scale { float by; float apply(float x) const; };
        extern constant float bias;
        namespace tools { float shift(float x); float shift(int x); }
        bool is_even(uint n);
        bool is_odd(uint n);""",
    "Kernels.metal": """#include "Shared.h"
        static float own() { return 100; }
        bool is_odd(uint n) { return n && is_even(n - 1); }
        kernel void k(device float* o, uint i [[thread_position_in_grid]]) {
          o[i] = Scale{2}.apply(tools::shift(o[i])) + bias + own() * is_even(i);
        }
        fragment float4 paint() { return 1; }""",
    "Helpers/Tools.metal": """#include "Shared.h"
        constant int step [[function_constant(0)]];
        extern constant float bias = 0.5;
        static float own() { return step; }
        float Scale::apply(float x) const { return by * x; }
        float tools::shift(float x) { return x + own(); }
        float tools::shift(int x) { return -1; }
        bool is_even(uint n) { return !n || is_odd(n - 1); }""",
    "._Kernels.metal": "\0\5\x16\7",
}


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.mark.parametrize("form", ["folder", "files", "bundle"])
def test_functions_and_constants_link(galvan, folder, device, form):
    source, options = folder, {}
    if form == "files":
        source = [folder / "Kernels.metal", folder / "Helpers/Tools.metal"]
        options = {"include_directories": [folder / "Include"]}
    if form == "bundle":
        source = folder / "all.galvan"
        text = galvan("compile", folder, "--constant", "step=3", "-o", source).stderr
        assert "Kernels.metal:7: note: the fragment function 'paint' is skipped" in text
    o = np.array([0, 1, 2], np.float32)
    gv.compile(source, device=device, **options).kernel("k", {"step": 3})(o, threads=3)
    assert list(o) == [106.5, 8.5, 110.5]


def test_metal_gets_a_kernel_with_what_it_links_to(galvan, folder):
    (folder / "whole.txt").write_text(galvan("translate", folder, "k", "--target", "metal").stdout)
    text = (folder / "whole.txt").read_text()
    assert text.index("Scale::apply") < text.index("kernel void k")


def test_stages_are_listed(galvan, folder):
    kernels = json.loads(galvan("reflect", folder, "--json").stdout)["kernels"]
    assert {each["name"]: each["stage"] for each in kernels} == {"k": "kernel", "paint": "fragment"}


@pytest.mark.parametrize(
    ("text", "messages"),
    [
        (
            "bool is_even(uint) { return 1; }",
            ["More.metal:1:6: error: 'is_even' is defined in two files"],
        ),
        (
            "int lost();\nkernel void other(device int* o) { *o = lost(); }",
            ["More.metal:2:41: error: 'lost' is declared"],
        ),
        (
            "int is_even(uint);\nkernel void other(device int* o) { *o = is_even(2); }",
            ["More.metal:1:5: error: 'is_even' is defined with another type, at "],
        ),
        (
            "\nkernel void k() {}",
            ["More.metal:2: error: two of", "Kernels.metal:4: note: the first"],
        ),
    ],
)
def test_missing_and_repeated_definitions_are_named(galvan, folder, text, messages):
    (folder / "More.metal").write_text(text)
    errors = galvan("compile", folder, status=1).stderr
    assert all(message in errors for message in messages), errors


def test_nothing_to_compile_is_said(galvan, tmp_path):
    assert "a folder with no .metal file" in galvan("compile", tmp_path, status=1).stderr
    (tmp_path / "cut.metallib").touch()
    assert "cut.metallib' is empty" in galvan("compile", tmp_path / "cut.metallib", status=1).stderr
    (tmp_path / "empty.metal").write_text("#if 0\nkernel void k() {}\n#endif")
    assert "empty.metal has no kernel" in galvan("compile", tmp_path / "empty.metal").stderr


def test_source_for_ios(galvan, tmp_path):
    (tmp_path / "k.metal").write_text("""#include <TargetConditionals.h>
        #if defined(__METAL_IOS__) && !defined(__METAL_MACOS__) && TARGET_OS_IOS && !TARGET_OS_OSX
        kernel void k(device int* o) { *o = 1; }
        #endif""")
    galvan(
        "run",
        tmp_path / "k.metal",
        "k",
        "o=0",
        "--threads=1",
        "--ios",
        "--profile=apple4",
        "--expect",
        "o=1",
    )
