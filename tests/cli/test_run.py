"""`galvan run` and `galvan bench`, with good input and bad."""

import json
from pathlib import Path

import numpy as np
import pytest

KERNELS = Path(__file__).parent / "kernels.metal"
ADD = "add o=zeros:3 x=iota:3 --constant STEP=10 --threads 3"
REVERSE = "reverse o=iota:6 scale=0,0,0,2 --groups 2 --group-size 3"
CLEAN = (
    "#include <metal_stdlib>\n"
    '#include "seven.h"\n'
    "// caf\N{LATIN SMALL LETTER E WITH ACUTE}\n"
    "#define TWICE(x) \\\n"
    "    (2 * (x))\n"
    "kernel void k(device int* o) {\n"
    "    o[0] = TWICE(SEVEN);  /* \N{MICRO SIGN}s */\n"
    "    o[1] = __LINE__;\n"
    "}\n"
)
ENCODINGS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "latin-1": lambda text: text.encode("latin-1"),
    "tabs, no final newline": lambda text: text.replace("    ", "\t").rstrip().encode(),
}


@pytest.fixture
def run(galvan):
    def run_words(words, *more, command="run", **options):
        return galvan(command, KERNELS, "--device", "cpu", *words.split(), *more, **options)

    return run_words


def test_only_print_writes_to_standard_output(run, device):
    result = run(f"{ADD} --print o --print 1 --device {device}")
    assert (result.stdout, result.stderr) == ("10 11 12\n0 1 2\n", "")


@pytest.mark.parametrize("name", ["stage", "1"])
def test_threadgroup_memory(run, device, name):
    result = run(f"{REVERSE} --threadgroup-memory {name}=12 --print 2 --device {device}")
    assert result.stdout == "4 2 0 10 8 6\n"


def test_one_buffer_for_two_parameters(run):
    assert run("add o=1,2 x=&o --constant 3=10 --threads 2 --print x").stdout == "11 12\n"


def test_a_null_pointer(galvan, device):
    source = "kernel void k(device int* o, device const int* x) { *o = x ? *x : -1; }"
    words = ["run", "-", "k", "o=0", "--threads=1", "--print=o", "--device", device]
    assert galvan(*words, "x=null", stdin=source).stdout == "-1\n"
    assert galvan(*words, "x=5", stdin=source).stdout == "5\n"


def test_an_empty_grid_runs_nothing(run):
    assert run(f"{ADD} --threads 0 --print o").stdout == "0 0 0\n"


def test_log_goes_to_standard_error(run):
    result = run("spin flag=1,42 --threads 1")
    assert (result.stdout, result.stderr) == ("", "flag is 42\n")


def test_timeout_stops_an_endless_kernel(run):
    run("spin flag=1,0 --threads 1 --timeout 60")
    result = run("spin flag=0,0 --threads 1 --timeout 0.2 --print flag", status=1, timeout=60)
    assert "kernel 'spin' timed out" in result.stderr
    assert result.stdout == ""


def test_trace(run, tmp_path):
    run(ADD, "--trace", tmp_path / "trace.json")
    trace = json.loads((tmp_path / "trace.json").read_text())
    events = trace["traceEvents"] if isinstance(trace, dict) else trace
    assert any(event["name"] == "add" and event["dur"] >= 0 for event in events)
    assert "absent" in run(ADD, "--trace", tmp_path / "absent" / "t.json", status=1).stderr


def test_bench(run, device):
    words = "add o=zeros:9999 x=iota:9999 --constant STEP=10 --threads 9999 --samples 21"
    figures = json.loads(run(f"{words} --json --device {device}", command="bench").stdout)
    times = [figures[f"{name}_us"] for name in ("min", "p10", "median", "p90", "max")]
    assert times == sorted(times)
    assert times[2] > 0
    assert (figures["samples"], figures["bytes"]) == (21, 2 * 4 * 9999)


def test_bench_gives_a_rate_only_for_the_bytes_that_it_is_told(run):
    words = "add o=zeros:999999 x=zeros:999999 --constant STEP=10 --threads 1 --samples 3"
    assert "GB/s" not in run(words, command="bench").stdout
    assert json.loads(run(f"{words} --json", command="bench").stdout)["gb_per_s"] is None
    assert "GB/s" in run(f"{words} --bytes 8", command="bench").stdout
    figures = json.loads(run(f"{words} --bytes 8 --json", command="bench").stdout)
    assert figures["gb_per_s"] == pytest.approx(8 / figures["median_us"] / 1e3)


def test_bench_checks_its_first_run(run):
    words = "add o=1 x=&o --constant STEP=10 --threads 1 --samples 3 --expect"
    assert "median" in run(f"{words} o=11", command="bench").stdout
    assert run(f"{words} o=12", command="bench", status=1).stdout == ""


@pytest.mark.parametrize(
    ("words", "messages"),
    [
        ("revrese --threads 1", ["'revrese'", "'reverse'"]),
        ("add o=1 --constant STEP=10 --threads 1", ["missing", "'x'", "x=VALUE"]),
        ("add o=1 x=1 --threads 1", ["STEP"]),
        (f"{ADD} y=1", ["no parameter 'y'", "o (buffer 0), x (buffer 1)"]),
        (f"{ADD} 0=1", ["'o' is given twice"]),
        (f"{ADD} --print 7", ["no parameter '7'"]),
        ("add o=&x x=null --constant STEP=10 --threads 1", ["no value of its own"]),
        ("add o=1 x=null --constant STEP=10 --threads 1 --print x", ["'x' is null"]),
        ("reverse o=1 scale=null --threadgroup-memory 1=4 --threads 1", ["'scale'", "null"]),
        ("add o=&x x=&o --constant STEP=10 --threads 1", ["no value of its own"]),
        ("add o=1 x=1 --constant STEP=10 --groups 1", ["--groups needs --group-size"]),
        (f"{ADD} --group-size 2048", ["2048", "1024"]),
        (f"{ADD} --device cdua", ["no driver named 'cdua'", "cpu"]),
        (f"{ADD} --device cpu://?colour=red", ["colour"]),
        (REVERSE, ["missing", "--threadgroup-memory stage=BYTES"]),
        (f"{REVERSE} stage=1", ["'stage' is threadgroup memory"]),
        (f"{REVERSE} --threadgroup-memory o=4", ["'o' is a buffer"]),
        (f"{REVERSE} --threadgroup-memory stage=32784", ["32784", "32768"]),
        ("reverse o=1 scale=zeros:0 --threadgroup-memory 1=4 --threads 1", ["'scale'", "32"]),
    ],
)
def test_bad_input(run, words, messages):
    result = run(words, status=1)
    assert result.stderr.count("error:") == 1
    for message in messages:
        assert message in result.stderr


def test_no_gpu(run, has_cuda_device):
    if has_cuda_device:
        pytest.skip("this machine has an NVIDIA GPU")
    assert "while opening 'cuda'" in run(f"{ADD} --device cuda", status=1).stderr


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("kernel void k(device int* o) {\n  o[0] = 1 +;\n}\n", "bad.metal:2:"),
        ("kernel void k(device int* o) {\n\n  o[0] = nothing;\n}\n", "bad.metal:3:10: error:"),
        ("kernel void k(device int* o) {\n", "bad.metal:1:"),
        ('\n#include "absent.h"\n', "bad.metal:2:"),
        ("", "no kernel"),
    ],
)
def test_bad_source(galvan, tmp_path, source, message):
    (tmp_path / "bad.metal").write_text(source)
    result = galvan(
        "run", "bad.metal", "k", "o=0", "--threads=1", "--device=cpu", cwd=tmp_path, status=1
    )
    assert message in result.stderr
    assert result.stderr.count("error:") == 1


@pytest.mark.parametrize("name", ["absent.metal", "."])
def test_unreadable_source(galvan, tmp_path, name):
    assert f"'{name}'" in galvan("reflect", name, cwd=tmp_path, status=1).stderr


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_untidy_source_in_an_odd_folder(galvan, tmp_path, encoding):
    folder = tmp_path / 'it\'s "odd" $(here) \\ caf\N{LATIN SMALL LETTER E WITH ACUTE} %s'
    folder.mkdir()
    (folder / "seven.h").write_bytes(ENCODINGS[encoding]("#define SEVEN 7\n"))
    (folder / "-a b.metal").write_bytes(ENCODINGS[encoding](CLEAN))
    words = ["--threads=1", "--print=o", "--device=cpu", "--", "-a b.metal", "k", "o=0,0"]
    assert galvan("run", *words, cwd=folder).stdout == "14 8\n"
    listing = json.loads(galvan("reflect", folder / "-a b.metal", "--json").stdout)
    assert listing["kernels"][0]["file"] == str(folder / "-a b.metal")


def test_odd_paths_reach_the_compiler_as_text(galvan, tmp_path):
    folder = tmp_path / "a \"b\" 'c' \\n $HOME"
    folder.mkdir()
    (folder / "k.metal").write_text("kernel void k(device int* o) {\n  *o = VALUE;\n}\n")
    words = ["run", folder / "k.metal", "k", "o=0", "--threads=1", "--print=o", "--device=cpu"]
    env = {"GALVAN_CACHE_DIR": folder, "TMPDIR": folder}
    assert galvan(*words, "-DVALUE=3", env=env).stdout == "3\n"
    assert f"{folder}/k.metal:2:" in galvan(*words, env=env, status=1).stderr


def test_standard_input_and_warnings(galvan, tmp_path):
    (tmp_path / "seven.h").write_text("#warning careful\n#define SEVEN 7\n")
    words = ["-", "k", "o=0,0", "-I", tmp_path, "--threads=1", "--print=o", "--device=cpu"]
    result = galvan("run", *words, stdin=CLEAN)
    assert result.stdout == "14 8\n"
    assert "seven.h:1:" in result.stderr
    assert "careful" in result.stderr


@pytest.mark.parametrize(("level", "status"), [("error", 1), ("warning", 0)])
def test_sanitizer_findings_reach_standard_error_and_sarif(galvan, tmp_path, level, status):
    source = "kernel void k(device int* o, uint i [[thread_position_in_grid]]) {\n  o[0] = i;\n}\n"
    (tmp_path / "race.metal").write_text(source)
    words = ["race.metal", "k", "o=0", "--groups=2", "--group-size=1", "--sarif=out.sarif"]
    words += ["--sanitize", f"--sanitize-level=data-race:{level}"]
    result = galvan("run", *words, cwd=tmp_path, status=status, env={"GALVAN_DEVICE": "cuda"})
    assert result.stderr.count(f": {level}: data race") == 1
    assert result.stderr.startswith("race.metal:2:")
    (finding,) = json.loads((tmp_path / "out.sarif").read_text())["runs"][0]["results"]
    assert finding["level"] == level


def test_the_sanitizer_needs_the_cpu(run):
    assert "runs on cpu" in run(f"{ADD} --sanitize --device metal", status=1).stderr


@pytest.mark.parametrize(
    ("option", "query"),
    [("--sanitize", "workers=1&sanitize=0"), ("--timeout=9", "timeout=0")],
)
def test_a_uri_cannot_undo_an_option(galvan, option, query):
    words = ["run", KERNELS, *ADD.split(), option]
    result = galvan(*words, env={"GALVAN_DEVICE": f"cpu://?{query}"}, status=1)
    assert "and an option both set" in result.stderr


@pytest.mark.parametrize("name", ['a"b', "it's $HOME `x` \\ %s,=:", "new\nline \xe9"])
def test_folders_can_have_any_name(galvan, tmp_path, name):
    folder = tmp_path / name
    folder.mkdir()
    (folder / "k.metal").write_text(
        "kernel void k(device int* o) { *o = metal::simd_sum(*o) + 1; }\n"
        "kernel void bad(device int* o) { *o = nothing; }\n"
    )
    environment = {"TMPDIR": folder, "GALVAN_CACHE_DIR": folder / "cache"}
    words = ["o=2", "--threads=1", "--print=o", "--device=cpu"]
    for mode in [], ["--debug"], ["--sanitize"]:
        result = galvan("run", folder / "k.metal", "k", *words, *mode, env=environment)
        assert result.stdout == "3\n"
    result = galvan("run", folder / "k.metal", "bad", *words, env=environment, status=1)
    assert "k.metal:2:39: error:" in result.stderr


def test_printed_floats_are_short_and_read_back(galvan, tmp_path):
    values = np.random.default_rng(0).integers(0, 2**32, 20000, np.uint32).view(np.float32)
    edges = [0.1, -1e-4, 9.9999e-5, 1e10, 1234567.5, -0.0, 1e-45, 3.4028235e38, 2**-126, -np.inf]
    values = np.concatenate([np.float32(edges), values[np.isfinite(values)]])
    np.save(tmp_path / "x.npy", values)
    source = tmp_path / "k.metal"
    source.write_text("kernel void k(device float* x) {}")
    words = galvan(
        "run", source, "k", f"x={tmp_path}/x.npy", "--threads=1", "--print=x"
    ).stdout.split()
    assert (
        " ".join(words[:10])
        == "0.1 -0.0001 9.9999e-05 1e+10 1234567.5 -0 1.4013e-45 3.4028235e+38 1.1754944e-38 -inf"
    )
    assert np.float32(words).tobytes() == values.tobytes()
