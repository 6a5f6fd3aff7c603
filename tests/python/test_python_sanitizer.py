"""The sanitizer as an option of galvan.compile, as data, and as a flag of pytest."""

import json
import pickle
import textwrap

import numpy as np
import pytest

import galvan

SOURCE = """kernel void race(device int* out, uint i [[thread_position_in_grid]]) {
  out[0] = i;
}
kernel void peek(device const int* x, device int* out) { int y = x[4]; if (*out < 0) *out = y; }
"""


def test_errors_are_raised_and_findings_are_data():
    lib = galvan.compile(SOURCE, sanitize=True)
    lib.device.take_findings()  # Other tests use this device too.
    out = np.zeros(1, np.int32)
    with pytest.raises(galvan.Error, match="data race") as caught:
        lib.race(out, threads=2, group_size=1)
    assert caught.value.code == "KERNEL_FAULT"
    lib.peek(np.zeros(8, np.int32)[:4], out, threads=1)

    race, read = lib.device.take_findings()
    assert (race.kind, race.level, race.kernel, race.parameter) == (
        "data-race",
        "error",
        "race",
        "out",
    )
    assert (race.site.line, race.site.source.strip()) == (2, "out[0] = i;")
    assert {race.site.threadgroup, race.other.threadgroup} == {(0, 0, 0), (1, 0, 0)}
    assert (read.level, read.parameter, read.offset, read.other) == ("warning", "x", 16, None)
    assert lib.device.take_findings() == []
    assert race.count == 1 and pickle.loads(pickle.dumps(race)) == race


def test_only_the_cpu_can_sanitize():
    with pytest.raises(ValueError, match="not on cuda"):
        galvan.compile(SOURCE, device="cuda", sanitize=True)


def test_the_pytest_flags(python, tmp_path):
    test = """
        def test_race():
            galvan.compile(SOURCE, device="cpu").race(np.zeros(1, "i4"), threads=2, group_size=1)

        def test_peek(galvan_device):
            galvan.compile(SOURCE).peek(np.zeros(8, "i4")[:4], np.zeros(1, "i4"), threads=1)
        """
    preamble = f"import galvan, numpy as np\nSOURCE = {SOURCE!r}\n"
    (tmp_path / "test_user.py").write_text(preamble + textwrap.dedent(test))
    run = ("-m", "pytest", "-p", "galvan.pytest_plugin")
    options = {"cwd": tmp_path, "env": {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}}
    output = python(*run, "--galvan-sanitize", status=1, **options).stdout
    assert "1 failed, 1 passed, 1 warning" in output
    assert "data race" in output and "out-of-bounds read" in output
    rules = ("--galvan-sanitize-level=r*/data-race:off", "--galvan-sanitize-level=warnings:off")
    assert "2 passed in" in python(*run, *rules, **options).stdout
    assert (
        ":loud"
        in python(*run, "--galvan-sanitize-level=data-race:loud", status=4, **options).stderr
    )


@pytest.mark.parametrize(
    "workers", [[], pytest.param(["-p", "xdist", "-n", "2"], marks=pytest.mark.full)]
)
def test_one_sarif_log_for_a_pytest_run(python, tmp_path, workers):
    test = """
        import galvan, numpy as np, pathlib, pytest

        @pytest.mark.parametrize("again", range(2))
        def test_both(again):
            lib = galvan.compile(pathlib.Path("k.metal"))
            lib.peek(np.zeros(8, "i4")[:4], np.zeros(1, "i4"), threads=1)
            lib.race(np.zeros(1, "i4"), threads=2, group_size=1)
        """
    (tmp_path / "k.metal").write_text(SOURCE)
    (tmp_path / "test_user.py").write_text(textwrap.dedent(test))
    run = ("-m", "pytest", "-p", "galvan.pytest_plugin", *workers, "--galvan-sarif=out/log.sarif")
    python(*run, status=1, cwd=tmp_path, env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"})
    (log,) = json.loads((tmp_path / "out/log.sarif").read_text())["runs"]
    places = [result["locations"][0]["physicalLocation"] for result in log["results"]]
    assert [(r["ruleId"], r["level"], r["occurrenceCount"]) for r in log["results"]] == [
        ("out-of-bounds-read", "warning", 2),
        ("data-race", "error", 2),
    ]
    assert [(p["artifactLocation"]["uri"], p["region"]["startLine"]) for p in places] == [
        ("k.metal", 4),
        ("k.metal", 2),
    ]


INLINE = """\
import textwrap, galvan, numpy as np
from kernels import IMPORTED

TWIN = '''kernel void twin(device const int* x, device int* o) {
  *o = x[4];
}'''

def run(kernel):
    kernel(np.zeros(8, "i4")[:4], np.zeros(1, "i4"), threads=1)

def test_all():
    run(galvan.compile(textwrap.dedent('''
        kernel void indented(device const int* x, device int* o) {
          *o = x[4];
        }''')).indented)
    run(galvan.compile(TWIN).twin)
    run(galvan.compile_shader(IMPORTED).imported)
    run(galvan.compile(f"kernel void made(device int* x, device int* o) {{ *o = x[{4}]; }}").made)
    body = "/* \U0001f600 */ o[0] = x[9];"
    galvan.metal_kernel("m", ["x"], ["o"], body)(
        inputs=[np.zeros(9, "i4")], output_shapes=[(1,)], output_dtypes=[np.int32],
        grid=(1, 1, 1), threadgroup=(1, 1, 1))
"""


def test_findings_in_inline_source_point_at_the_python_file(python, tmp_path):
    imported = "kernel void imported(device const int* x, device int* o) { *o = x[4]; }"
    (tmp_path / "kernels.py").write_text(f"\nIMPORTED = '{imported}'\n")
    (tmp_path / "test_a b.py").write_text(INLINE, encoding="utf-8")
    run = ("-m", "pytest", "-p", "galvan.pytest_plugin", "--galvan-sarif=log.sarif")
    rule = "--galvan-sanitize-level=out-of-bounds-read:warning"
    output = python(*run, rule, cwd=tmp_path, env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}).stdout
    assert "test_a b.py:14: SanitizerWarning" in output
    (log,) = json.loads((tmp_path / "log.sarif").read_text())["runs"]
    places = [result["locations"][0]["physicalLocation"] for result in log["results"]]
    assert [
        (p["artifactLocation"]["uri"], p["region"]["startLine"], p["region"].get("startColumn"))
        for p in places
    ] == [
        ("test_a%20b.py", 14, 16),
        ("test_a%20b.py", 5, 8),
        ("kernels.py", 2, 13 + imported.index("x[4]")),
        ("test_a%20b.py", 18, None),
        ("test_a%20b.py", 19, 29),
    ]
