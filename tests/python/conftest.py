"""Makes the built package importable, and gives the tests their devices and child processes."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PACKAGE_FOLDER = ROOT / os.environ.get("GALVAN_BUILD", "build") / "python"
sys.path.insert(0, str(PACKAGE_FOLDER))


@pytest.fixture
def default_device(device, monkeypatch):
    """Makes each device under test the default, where host arrays then run."""
    import galvan

    monkeypatch.setenv("GALVAN_DEVICE", device)
    return galvan.Device()


@pytest.fixture(scope="session")
def package_environment():
    folders = [str(PACKAGE_FOLDER), *filter(None, [os.environ.get("PYTHONPATH")])]
    return {**os.environ, "PYTHONPATH": os.pathsep.join(folders)}


@pytest.fixture(scope="session")
def python(package_environment):
    """Runs a script, or Python's own arguments, in a new process that must end with `status`."""

    def run(*arguments, script=None, status=0, env=None, cwd=None):
        if script is not None:
            arguments = ("-c", textwrap.dedent(script), *arguments)
        result = subprocess.run(
            [sys.executable, *map(str, arguments)],
            env={**package_environment, **(env or {})},
            cwd=cwd,
            capture_output=True,
            text=True,
            timeout=600,
            check=False,
        )
        assert result.returncode == status, result.stdout + result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def lib(device):
    """kernels.metal on each device under test."""
    import galvan

    return galvan.compile(Path(__file__).with_name("kernels.metal"), device=device)
