"""What perf can tell of a kernel."""

import shutil
import subprocess

import pytest

SOURCE = """kernel void churn(device uint* o, uint i [[thread_position_in_grid]]) {
  uint x = i;
  for (uint j = 0; j < 200000; j++) x = x * x + j;
  o[i] = x;
}
"""


@pytest.mark.skipif(not shutil.which("perf"), reason="perf is not installed")
def test_samples_name_the_kernel_and_its_line(galvan, tmp_path):
    def perf(*words):
        command = ["perf", "--buildid-dir", tmp_path / "ids", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    if perf("record", "-o", "samples", "-e", "cpu-clock", "true").returncode:
        pytest.skip("this system lets perf take no samples")
    (tmp_path / "k.metal").write_text(SOURCE)
    run = [galvan.path, "run", "k.metal", "churn", "o=zeros:8192", "--threads=8192", "--device=cpu"]
    assert perf("record", "-o", "samples", "-e", "cpu-clock", *run).returncode == 0
    report = perf(
        "report", "-i", "samples", "--stdio", "--symbols=churn.lanes", "--sort=srcline"
    ).stdout
    assert "k.metal:3" in report
