"""`--debug`, through gdb."""

import os
import re
import shutil
import subprocess

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("gdb"), reason="gdb is not installed")

SOURCE = """#include <metal_stdlib>
using namespace metal;
struct Pair { half low; float3 high; };
float twice(float value) {
  return 2 * value;
}
kernel void k(device float* o, constant int& n, uint i [[thread_position_in_grid]]) {
  threadgroup half tile[4];
  half h = i + 0.5h;
  bfloat b = bfloat(i + 0.25f);
  float4 v = float4(h, sqrt(4.0f * i), 3, n);
  Pair pair = {h, v.xyz};
  tile[i] = h;
  o[i] = twice(v.x);
  o[i] += b + pair.high.y + tile[i];
}
"""


@pytest.fixture
def debug(galvan, tmp_path):
    """Runs gdb's commands once the kernel has stopped at a line, and gives what they print."""

    def run(line, *commands, options=()):
        (tmp_path / "k.metal").write_text(SOURCE)
        start = ["set breakpoint pending on", f"break k.metal:{line}", "run", "echo stopped\\n"]
        script = [f"--eval-command={command}" for command in (*start, *commands)]
        program = [galvan.path, "run", "k.metal", "k", "o=zeros:4", "n=7", "--threads=4"]
        result = subprocess.run(
            [
                "gdb",
                "--batch",
                "--nx",
                *script,
                "--args",
                *program,
                "--device=cpu",
                "--debug",
                *options,
            ],
            cwd=tmp_path,
            env=os.environ | {"TMPDIR": str(tmp_path)},
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        assert os.listdir(tmp_path) == ["k.metal"]
        if "ptrace" in result.stderr:
            pytest.skip("this system lets no debugger attach")
        assert re.search(r"Breakpoint 1[.\d]*, ", result.stdout), result.stdout + result.stderr
        return result.stdout.partition("stopped\n")[2] + result.stderr

    return run


def lines_in(output):
    return [int(number) for number in re.findall(r"^(\d+)\t", output, re.MULTILINE)]


def test_next_goes_from_line_to_line(debug):
    assert lines_in(debug(9, *["next"] * 6)) == [10, 11, 12, 13, 14, 15]


def test_step_enters_the_sources_functions_and_not_the_librarys(debug):
    output = debug(11, *["step"] * 4, "backtrace 2", "print value[1]")
    assert lines_in(output) == [12, 13, 14, 5]
    assert re.search(r"#0 .*twice .*k\.metal:5\n#1 .*\bk .*k\.metal:14\n\$1 = 1\.5\n", output), (
        output
    )


@pytest.mark.parametrize("options", [[], ["--sanitize"]], ids=["plain", "checked"])
def test_variables_are_numbers_with_one_for_each_lane(debug, options):
    values = {
        "i[0]@4": "{0, 1, 2, 3}",
        "h[2]": "2.5",
        "b[3]": "3.25",
        "v[1]": "{1.5, 2, 3, 7}",
        "pair[1]": "{low = 1.5, high = {1.5, 2, 3}}",
        "tile": "{0.5, 1.5, 2.5, 3.5}",
        "o[0][3]": "7",
        "n[0] + 0": "7",
    }
    output = debug(15, *(f"print {name}" for name in values), options=options)
    assert re.findall(r"^\$\d+ = (.*)$", output, re.MULTILINE) == list(values.values()), output
