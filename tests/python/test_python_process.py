"""The package in its process: signals, forks, exit, the program and the pytest plugin."""

import importlib.util
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import galvan

ROOT = Path(__file__).resolve().parents[2]
SPIN = "kernel void spin(volatile device int* flag) { while (*flag == 0) {} }"


def test_a_host_that_ignores_its_children_still_gets_diagnostics(python):
    result = python(
        status=1,
        script="""
        import galvan, signal
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        galvan.compile("kernel void k(device int* a) { *a = missing; }", device="cpu").k
        """,
    )
    assert "CompileError" in result.stderr and ":1:37: error: " in result.stderr


def test_a_kernel_that_times_out_is_reported_once():
    spin = galvan.compile(SPIN, device="cpu://?timeout=0.1").spin
    flag = galvan.zeros(1, "int32", device=spin.device)
    with pytest.raises(TimeoutError, match="spin"):
        spin(flag, threads=1)
    commands = galvan.CommandBuffer(spin.device)
    commands.dispatch(spin, flag, threads=1)
    spin.device.queue.submit(commands)
    with pytest.raises(TimeoutError, match="spin"):
        spin.device.synchronize()
    spin.device.synchronize()


def test_use_after_fork(python):
    python(
        SPIN,
        script="""
        import os, sys
        import galvan

        def in_child(action):
            if (child := os.fork()) == 0:
                try:
                    action()
                except RuntimeError as error:
                    sys.exit(7 if "fork" in str(error) else 1)
                sys.exit(0)
            return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])

        assert in_child(lambda: galvan.zeros(1, device="cpu").numpy()) == 0
        spin = galvan.compile(sys.argv[1], device="cpu").spin
        flag = galvan.asarray([1], device="cpu")
        for action in lambda: spin(flag, threads=1), flag.numpy, galvan.Semaphore, galvan.devices:
            assert in_child(action) == 7
        assert in_child(lambda: None) == 0
        spin(flag, threads=1)
        """,
    )


def test_importing_loads_no_other_library(python):
    python(
        script="""
        import sys, numpy
        before = set(sys.modules)
        from galvan import *
        from galvan import __version__
        packages = {name.partition(".")[0] for name in set(sys.modules) - before}
        assert packages - sys.stdlib_module_names == {"galvan"}, packages
        """
    )


def test_the_pytest_plugin_costs_other_projects_nothing(python):
    python(
        script="""
        import sys, galvan.pytest_plugin
        assert not {"numpy", "galvan._core"} & set(sys.modules)
        """
    )


def test_exit_with_work_and_loans_outstanding(python):
    """Threads of the runtime and of Python are still giving references up as it ends."""
    result = python(
        script="""
        import threading, galvan, numpy as np

        def churn():
            while True:
                commands, target = galvan.CommandBuffer("cpu"), np.zeros(1 << 16, "f4")
                commands.fill(galvan.asarray(target, device="cpu"), 1)
                galvan.Queue("cpu").submit(commands)
                started.set()

        started = threading.Event()
        threading.Thread(target=churn, daemon=True).start()
        started.wait()
        lent = galvan.zeros(4, device="cpu")
        held = np.from_dlpack(lent), lent.__dlpack__()
        galvan.Device("cpu").queue.submit(wait=[(galvan.Semaphore(), 1)])
        """
    )
    assert result.stderr == ""


def test_the_program_runs_as_a_module(python):
    assert "cpu" in python("-m", "galvan", "devices").stdout
    python("-m", "galvan", "no-such-command", status=2)


def test_the_pytest_fixture(python, tmp_path):
    test = """
        import galvan

        def test_default(galvan_device):
            assert galvan.zeros(1).device is galvan_device
        """
    (tmp_path / "test_user.py").write_text(textwrap.dedent(test))
    run = ("-m", "pytest", "-p", "galvan.pytest_plugin", "-v")
    options = {"cwd": tmp_path, "env": {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}}
    output = python(*run, **options).stdout
    present = {uri.partition(":")[0] for uri in galvan.devices()}
    for driver in "metal", "cuda", "cpu":
        assert f"test_default[{driver}] {'PASSED' if driver in present else 'SKIPPED'}" in output
    assert "cdua" in python(*run, "--galvan-device", "cdua", status=1, **options).stdout


@pytest.mark.parametrize(
    "chosen", ["overlap or bad_arrays", pytest.param("", marks=pytest.mark.full)]
)
def test_host_arrays_on_a_gpu_through_the_metal_stand_in(python, chosen):
    standin = Path(galvan.__file__).parents[2] / "tests/metal_standin_root"
    if not (standin / "standin.so").exists():
        pytest.skip("the Metal stand-in is not built")
    topics = ["native_*", "compile_shader", "metal_kernel", "python_ops"]
    files = [path for topic in topics for path in Path(__file__).parent.glob(f"test_{topic}.py")]
    variables = {
        "GALVAN_METAL_ROOT": str(standin),
        "GALVAN_STANDIN_MACHINE": "m4",
        "GALVAN_TEST_DEVICES": "metal",
    }
    python("-m", "pytest", "-q", "-m", "not full", "-k", chosen, *files, env=variables, cwd=ROOT)


def test_the_mpi_example_with_two_ranks(package_environment):
    if not (shutil.which("mpiexec") and importlib.util.find_spec("mpi4py")):
        pytest.skip("it needs mpiexec and mpi4py")
    open_mpi = {
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_rmaps_base_oversubscribe": "1",
        "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    }
    result = subprocess.run(
        ["mpiexec", "-n", "2", sys.executable, ROOT / "examples/python/mpi_histogram.py"],
        env=package_environment | open_mpi,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert result.returncode == 0, result.stderr
    assert "2 ranks counted 2000000 samples, as NumPy does" in result.stdout
