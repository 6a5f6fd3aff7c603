"""Installs the package as users do, each way into a new environment outside the checkout."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.full

ROOT = Path(__file__).resolve().parents[2]


def run(*command, cwd, **variables):
    environment = {
        name: value
        for name, value in os.environ.items()
        if name not in ("PYTHONPATH", "GALVAN_CXX", "GALVAN_NVRTC", "GALVAN_DEVICE")
    }
    result = subprocess.run(
        command, cwd=cwd, env=environment | variables, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def install(folder, requirement):
    run(sys.executable, "-m", "venv", folder / "venv", cwd=folder)
    programs = folder / "venv/bin"
    run(programs / "python", "-m", "pip", "install", "--no-compile", requirement, cwd=folder)
    return programs


def readme_example():
    return re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]


@pytest.fixture(scope="module")
def distributions(tmp_path_factory):
    """The wheel is built from the sdist, so it shows that the sdist installs too."""
    pytest.importorskip("build.__main__")
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT, cwd=folder)
    return folder


def test_the_wheel_with_only_the_cpu_extras_compiler(distributions, tmp_path):
    (wheel,) = distributions.glob("galvan-*-cp311-abi3-*.whl")
    programs = install(tmp_path, f"{wheel}[cpu]")
    alone = {"PATH": str(programs), "GALVAN_DEVICE": "cpu", "GALVAN_CACHE_DIR": str(tmp_path / "c")}
    run(programs / "python", "-c", readme_example(), cwd=tmp_path, **alone)
    assert "cpu" in run(programs / "galvan", "devices", cwd=tmp_path, **alone)
    installed = {path.name for path in tmp_path.glob("venv/lib/*/site-packages/galvan/*")}
    assert {"py.typed", "_core.pyi", "mlx_prelude.metal"} <= installed


def test_installing_from_git(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    programs = install(tmp_path, f"git+{ROOT.as_uri()}")
    run(programs / "python", "-c", readme_example(), cwd=tmp_path)
