"""Fixtures for every Python test: the `galvan` program, and the devices to run on.

GALVAN_BUILD is the build folder (default: build/). GALVAN_TEST_DEVICES is a space-separated list
of URIs, all of which must work; without it, cuda and metal are skipped where they are absent.
"""

import functools
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("GALVAN_BUILD", "build")
CHOSEN_DEVICES = os.environ.get("GALVAN_TEST_DEVICES", "").split()

os.environ.setdefault("GALVAN_CACHE_DIR", str(BUILD / "test-cache"))


def skip_if_metal_lacks_a_feature(command, error):
    """Some of Apple's GPUs must refuse some kernels. GALVAN_TEST_LACKS lists the reasons."""
    refusal = re.search(r" needs (?:the capability )?([\w, ]+), which .* lacks", error)
    refusal = refusal or re.search(r" (metal\d\.\d) is too new", error)
    if not refusal or not any(re.fullmatch(r"metal([:?].*)?", word) for word in command):
        return
    if "GALVAN_TEST_LACKS" in os.environ:
        assert set(refusal[1].split(", ")) <= set(os.environ["GALVAN_TEST_LACKS"].split()), error
    pytest.skip(f"rightly refused:{refusal[0]}")


class Program:
    """Runs the program: `galvan("run", path, "k", "--threads", 1).stdout`."""

    root = ROOT
    build = BUILD
    path = BUILD / "galvan"

    def __call__(self, *arguments, status=0, env=None, cwd=None, stdin=None, timeout=300):
        """Fails the test unless the exit status is `status`; None accepts any.

        `env` is added to the environment, where a value of None removes the variable.
        """
        command = [str(self.path), *map(str, arguments)]
        environment = {**os.environ, **(env or {})}
        result = subprocess.run(
            command,
            env={name: str(value) for name, value in environment.items() if value is not None},
            cwd=cwd,
            input=stdin or "",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
            check=False,
        )
        # A sanitizer's report exits with 1 too, and must not pass for an expected error.
        is_sound = "==ERROR: " not in result.stderr and ": runtime error: " not in result.stderr
        if is_sound and status == 0 and result.returncode == 1:
            skip_if_metal_lacks_a_feature(command, result.stderr)
        if not is_sound or status not in (None, result.returncode):
            pytest.fail(
                f"{subprocess.list2cmdline(command)}\n"
                f"exited with {result.returncode}; expected {status}\n{result.stderr}",
                pytrace=False,
            )
        return result


@functools.cache
def why_absent(uri):
    """Why the device cannot be opened, or None."""
    result = Program()("devices", uri, status=None)
    assert result.returncode in (0, 1), result.stderr
    return (
        result.stderr.splitlines()[0].removeprefix("galvan: error: ") if result.returncode else None
    )


@pytest.fixture(scope="session")
def galvan():
    return Program()


@pytest.fixture(scope="session", params=CHOSEN_DEVICES or ["cpu", "cuda", "metal"])
def device(request):
    """The URI of each device under test."""
    uri = request.param
    if not CHOSEN_DEVICES and uri != "cpu" and why_absent(uri):
        pytest.skip(why_absent(uri))
    return uri


@pytest.fixture(scope="session")
def has_cuda_device():
    return not why_absent("cuda")
