"""`galvan reflect`, `translate` and `compile`, and bundles."""

import json
import os
import pty
import subprocess
from pathlib import Path

import pytest

KERNELS = Path(__file__).parent / "kernels.metal"
MIXED = """kernel void good(device int* o) { *o = 1; }
kernel void bad(device int* o) { *o = nothing; }
kernel void good_too(device int* o) { *o = 2; }
"""
ADD = ["add", "o=0,0", "x=1,2", "--threads=2", "--print=o", "--device=cpu"]


@pytest.fixture
def no_compiler(tmp_path):
    """The environment of a machine with no compiler, and an empty cache."""
    return {"GALVAN_COMPILER": tmp_path / "absent", "GALVAN_CACHE_DIR": tmp_path / "cold"}


@pytest.fixture(scope="module")
def bundle(galvan, tmp_path_factory):
    path = tmp_path_factory.mktemp("bundle") / "no extension"
    files = [KERNELS, galvan.root / "examples/saxpy.metal"]
    result = galvan(
        "compile", *files, "--kernel=add", "--kernel=sax*", "--constant=STEP=10", "-o", path
    )
    assert result.stderr == "2 compiled, 0 failed\n"
    return path


def test_listing_needs_no_compiler(galvan, no_compiler):
    listing = json.loads(galvan("reflect", KERNELS, "--json", env=no_compiler).stdout)
    assert [kernel["name"] for kernel in listing["kernels"]] == ["add", "reverse", "spin"]
    assert [(p["name"], p["space"], p["index"]) for p in listing["kernels"][1]["parameters"]] == [
        ("o", "device", 2),
        ("scale", "constant", 5),
        ("stage", "threadgroup", 1),
    ]
    assert listing["constants"] == [{"name": "STEP", "index": 3, "type": "int", "optional": False}]
    text = galvan("reflect", KERNELS, env=no_compiler).stdout
    assert "buffer(5)       constant Scale& scale\n" in text
    assert "function_constant(3) int STEP\n" in text


def test_one_kernel_has_layouts(galvan):
    (kernel,) = json.loads(galvan("reflect", KERNELS, "reverse", "--json").stdout)["kernels"]
    scale = kernel["parameters"][1]["type"]
    assert (scale["name"], scale["size"], scale["alignment"]) == ("Scale", 32, 16)
    members = [(m["name"], m["offset"], m["type"]["name"]) for m in scale["members"]]
    assert members == [("tag", 0, "char"), ("by", 16, "float3")]
    assert kernel["max_threads_per_threadgroup"] == 1024
    assert "+16    float3 by\n" in galvan("reflect", KERNELS, "reverse").stdout


@pytest.mark.parametrize("target", ["cpu", "cuda", "metal"])
def test_translate(galvan, target):
    text = galvan("translate", KERNELS, "add", "--target", target).stdout
    assert {"cpu": "define void @", "cuda": ".entry galvan_add", "metal": "STEP"}[target] in text
    assert ("Scale" in text) == (target == "metal")


def test_compile_goes_on_past_failures(galvan, tmp_path):
    (tmp_path / "out").write_text("kept")
    words = ["compile", "absent.metal", "-", "-j", 2, "--json", "-o", "out"]
    result = galvan(*words, stdin=MIXED, cwd=tmp_path, status=1)
    assert "<stdin>:2:39: error:" in result.stderr
    assert "failed: bad, for cpu\n" in result.stderr
    assert result.stderr.endswith("out was not written\n2 compiled, 2 failed\n")
    report = json.loads(result.stdout)
    assert (report["compiled"], report["failed"]) == (2, 2)
    outcomes = [(kernel["name"], kernel["ok"]) for kernel in report["kernels"]]
    assert outcomes == [(None, False), ("good", True), ("bad", False), ("good_too", True)]
    assert "nothing" in report["kernels"][2]["error"]
    assert (tmp_path / "out").read_text() == "kept"


def test_json_holds_any_bytes(galvan, tmp_path):
    (tmp_path / "k.metal").write_bytes(b'#error caf\xe9 "q" \\ \xc3\xa9\n')
    output = subprocess.run(
        [galvan.path, "compile", tmp_path / "k.metal", "--json"], capture_output=True, check=False
    ).stdout
    assert 'caf\xe9 "q" \\ \xe9' in json.loads(output.decode())["kernels"][0]["error"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--kernel", "z*"], "no kernel matches 'z*'"),
        (["--kernel", "revers"], "'reverse'"),
        (["--constant", "STPE=1"], "no function constant named 'STPE'"),
        (["--profile", "apple99"], "apple99"),
        (["--arch", "pdp11"], "pdp11"),
    ],
)
def test_bad_choices_get_one_error(galvan, words, message):
    result = galvan("compile", KERNELS, *words, status=1)
    assert message in result.stderr
    assert result.stderr.count("error:") == 1


def test_profile(galvan):
    source = "kernel void k(device float* o) { *o = metal::simd_sum(*o); }"
    galvan("compile", "-", "--profile", "apple7", stdin=source)
    result = galvan("compile", "-", "--profile", "apple6", stdin=source, status=1)
    assert "apple6" in result.stderr
    assert "simd_reduce" in result.stderr


def test_several_targets_and_archs(galvan):
    words = ["--target=cuda", "--target=cpu", "--arch=sm_80", "--arch=sm_90", "--arch=sm_80"]
    result = galvan("compile", "-", "--kernel=good", "--json", *words, stdin=MIXED)
    builds = [(job["target"], job["arch"]) for job in json.loads(result.stdout)["kernels"]]
    assert builds == [("cpu", None), ("cuda", "sm_80"), ("cuda", "sm_90")]


@pytest.mark.parametrize("count", [9000, 20000])  # Below and above the 48 KB that ptxas allows.
def test_too_much_threadgroup_memory_for_cuda(galvan, count):
    source = f"""
    kernel void big(device float* o, device uint* i) {{
      threadgroup float stage[{count}];
      stage[i[0]] = 1;
      o[0] = stage[i[1]];
    }}"""
    result = galvan("compile", "-", "--target=cuda", stdin=source, status=1)
    excess = f"{4 * count} bytes of threadgroup memory exceed the limit of 32768 on cuda"
    assert f":2: error: kernel 'big': {excess}" in result.stderr


def test_progress_shows_on_a_terminal(galvan):
    ours, theirs = pty.openpty()
    command = [galvan.path, "compile", "-", "--kernel=good*", "-j1"]
    subprocess.run(command, input=MIXED.encode(), stderr=theirs, check=True)
    shown = b""
    while b"compiled" not in shown:
        shown += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"[1/2, 0 failed] good\r\x1b[K2 compiled, 0 failed" in shown


@pytest.mark.parametrize(
    "words", [["run", KERNELS, *ADD, "--constant=STEP=1"], ["compile", KERNELS]]
)
def test_no_compiler(galvan, no_compiler, words):
    result = galvan(*words, env=no_compiler, status=1)
    assert "GALVAN_COMPILER" in result.stderr
    assert result.stderr.count("error:") == 1


def test_a_bundle_runs_with_no_compiler(galvan, bundle, no_compiler):
    assert galvan("run", bundle, *ADD, "--constant=STEP=10", env=no_compiler).stdout == "11 12\n"
    saxpy = ["saxpy", "x=2", "y=1", "a=3", "--threads=1", "--print=y", "--device=cpu"]
    assert galvan("run", bundle, *saxpy, env=no_compiler).stdout == "7\n"


def test_a_bundle_recompiles_for_other_constants(galvan, bundle, no_compiler):
    words = ["run", bundle, *ADD, "--constant=STEP=20"]
    assert "compiler" in galvan(*words, env=no_compiler, status=1).stderr
    assert galvan(*words).stdout == "21 22\n"


@pytest.mark.parametrize(
    ("option", "cause"),
    [("-DX=1", "keeps the defines"), ("--math=safe", "keeps the math"), ("--debug", "debugger")],
)
def test_a_bundle_refuses_options_that_it_was_not_built_with(galvan, bundle, option, cause):
    assert cause in galvan("run", bundle, *ADD, "--constant=STEP=10", option, status=1).stderr


def test_a_bundle_takes_the_options_that_it_was_built_with(galvan, tmp_path):
    options = ["--math=safe", "--debug"]
    galvan("compile", KERNELS, "--kernel=add", "--target=metal", *options, "-o", tmp_path / "b")
    for given in [], options:
        assert "kernel add" in galvan("reflect", tmp_path / "b", *given).stdout
    assert "math mode" in galvan("reflect", tmp_path / "b", "--math=relaxed", status=1).stderr


@pytest.mark.parametrize("damage", ["cut", "flip"])
def test_a_corrupt_bundle_is_refused(galvan, bundle, tmp_path, damage):
    content = bytearray(bundle.read_bytes())
    if damage == "cut":
        del content[-100:]
    else:
        content[len(content) // 2] ^= 1
    (tmp_path / "damaged").write_bytes(content)
    result = galvan("run", "damaged", *ADD, "--constant=STEP=10", cwd=tmp_path, status=1)
    assert "bundle" in result.stderr


def test_a_success_that_checked_little_says_so(galvan):
    assert "no kernel to compile" in galvan("compile", "-", stdin="int f();").stderr
    broken = "kernel void k(device int* o) { *o = nothing; }"
    assert "only parsed" in galvan("compile", "-", "--target=metal", stdin=broken).stderr


TILED = """constant int ROWS [[function_constant(0)]];
constant int COLUMNS [[function_constant(1)]];
constant int EXTRA [[function_constant(2)]];
kernel void area(device int* o) {
  *o = ROWS * COLUMNS + (is_function_constant_defined(EXTRA) ? EXTRA : 0);
}
kernel void rows(device int* o) { *o = ROWS; }
kernel void plain(device int* o) { *o = 1; }
"""


@pytest.mark.parametrize(
    ("words", "held", "absent"),
    [
        (
            ["--constant=ROWS=2", "--constant=0=3", "--constant=1=5", "--constant=1=7"],
            {"0=2 1=5": 10, "0=2 1=7": 14, "0=3 1=5": 15, "0=3 1=7": 21},
            "0=1 1=1",
        ),
        (
            ["--constant-set=ROWS=2 COLUMNS=5", "--constant-set=ROWS=3 1=7 EXTRA=100"],
            {"0=2 1=5": 10, "0=3 1=7 2=100": 121},
            "0=2 1=7",
        ),
        (
            ["--constant=0=2", "--constant=1=5", "--constant-set=", "--constant-set=EXTRA=100"],
            {"0=2 1=5": 10, "0=2 1=5 2=100": 110},
            "0=2 1=5 2=1",
        ),
    ],
)
def test_a_bundle_holds_several_sets_of_constants(
    galvan, tmp_path, no_compiler, words, held, absent
):
    def run(constants, **options):
        given = [f"--constant={pair}" for pair in constants.split()]
        words = [tmp_path / "b", "area", "o=0", "--threads=1", "--print=o", "--device=cpu"]
        return galvan("run", *words, *given, env=no_compiler, **options)

    result = galvan("compile", "-", "--kernel=area", *words, "-o", tmp_path / "b", stdin=TILED)
    assert result.stderr == f"{len(held)} compiled, 0 failed\n"
    assert {constants: int(run(constants).stdout) for constants in held} == held
    assert "the bundle has no binary" in run(absent, status=1).stderr


def test_constants_that_a_kernel_does_not_reach_add_nothing_to_a_bundle(galvan, tmp_path):
    for name, words in {"one": [], "two": ["--constant=0=1", "--constant=0=2"]}.items():
        galvan("compile", "-", "--kernel=plain", *words, "-o", tmp_path / name, stdin=TILED)
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two").read_bytes()


def test_a_bundle_names_the_constants_that_it_lacks(galvan, tmp_path):
    result = galvan("compile", "-", "--json", "-o", "b", stdin=TILED, cwd=tmp_path)
    assert result.stderr.splitlines()[:2] == [
        "galvan: warning: kernel 'area' has no value for the function constants 'ROWS', 'COLUMNS'",
        "galvan: warning: kernel 'rows' has no value for the function constant 'ROWS'",
    ]
    assert "b needs a compiler to run these kernels" in result.stderr
    unset = [kernel["unset_constants"] for kernel in json.loads(result.stdout)["kernels"]]
    assert unset == [["ROWS", "COLUMNS"], ["ROWS"], []]
    assert "warning" not in galvan("compile", "-", stdin=TILED).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--constant-set=ROWS=1 COLUMS=2"], "no function constant named 'COLUMS'"),
        (["--constant-set=ROWS=1", "--constant=0=2"], "'ROWS' is given twice"),
        ([f"--constant={i}={j}" for i in range(3) for j in range(11)], "limit of 1024"),
    ],
)
def test_bad_sets_of_constants(galvan, words, message):
    assert message in galvan("compile", "-", *words, stdin=TILED, status=1).stderr
