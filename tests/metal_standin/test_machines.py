"""Runs the examples and the language tests on each machine of the Metal stand-in.

A machine that lacks a feature must refuse the kernels that need it, by name.
"""

import os
import re
import subprocess
import sys

import pytest

# What each machine's default GPU lacks, from Apple's feature tables.
LACKS = {
    "m1": "simd_shift_and_fill int64_atomics bfloat metal3.1 metal4.0 metal4.1",
    "m4": "metal4.1",
    "paravirtual": "simd_matrix simd_shift_and_fill int64_atomics bfloat metal4.0 metal4.1",
    "intel": "simd_matrix simd_shift_and_fill int64_atomics metal4.0 metal4.1",
}


def run_on(galvan, machine, *selection):
    root = galvan.build / "tests" / "metal_standin_root"
    if sys.platform != "linux":
        pytest.skip("the stand-in is for Linux; a Mac runs these tests on Metal itself")
    environment = {
        **{name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")},
        "GALVAN_METAL_ROOT": str(root),
        "GALVAN_STANDIN_MACHINE": machine,
        "GALVAN_TEST_DEVICES": "metal",
        "GALVAN_TEST_LACKS": LACKS[machine],
    }
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *selection],
        cwd=galvan.root,
        env=environment,
        capture_output=True,
        text=True,
        timeout=1800,
        check=False,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert re.search(r"\d+ passed", result.stdout)


@pytest.mark.parametrize(
    "machine",
    [
        "m1",
        "paravirtual",
        *(pytest.param(name, marks=pytest.mark.full) for name in ("m4", "intel")),
    ],
)
def test_examples(galvan, machine):
    run_on(galvan, machine, "tests/examples/test_examples.py", "-k", "metal")


@pytest.mark.full
@pytest.mark.parametrize("machine", LACKS)
def test_language(galvan, machine):
    run_on(galvan, machine, "tests/language/test_language.py::test_runs", "-m", "not full")


@pytest.mark.full
@pytest.mark.parametrize("machine", LACKS)
def test_spirv(galvan, machine):
    run_on(galvan, machine, "tests/spirv", "-m", "", "-k", "metal")
