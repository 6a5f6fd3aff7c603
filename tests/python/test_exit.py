"""Queued work ends before Python does, and a failure that nobody saw fails the process."""

import textwrap

import numpy as np
import pytest

PRELUDE = """
import sys, galvan, numpy as np

lib = galvan.compile('''
    kernel void count(volatile device int* x) { while (*x < 100000000) *x += 1; }
    kernel void trap() { __builtin_trap(); }
    kernel void spin(volatile device int* x) { while (true) *x += 1; }''', device="cpu")
device, done = lib.device, galvan.Semaphore()

def submit(kernel, *arguments, queue=device.queue, **order):
    commands = galvan.CommandBuffer(device)
    commands.dispatch(lib.count, galvan.zeros(1, "int32", device=device), threads=1)
    commands.dispatch(kernel, *arguments, threads=1)
    queue.submit(commands, **order)

def catch(wait):
    try:
        wait()
    except galvan.Error:
        return
    sys.exit(9)
"""


@pytest.mark.parametrize(
    ("script", "status", "message"),
    [
        ("submit(lib.trap)", 1, "'trap' trapped"),
        ("submit(lib.trap); sys.exit(0)", 1, "'trap' trapped"),
        ("submit(lib.trap, queue=galvan.Queue(device))", 1, "'trap' trapped"),
        ("submit(lib.trap, signal=[(done, 1)]); device.synchronize()", 1, "'trap' trapped"),
        ("submit(lib.trap, signal=[(galvan.Semaphore(), 1)])", 1, "'trap' trapped"),
        ("submit(lib.trap, wait=[(galvan.Semaphore(), 1)])", 1, "semaphore was released"),
        ("submit(lib.trap); submit(lib.trap); catch(device.synchronize)", 0, ""),
        ("submit(lib.trap, signal=[(done, 1)]); catch(lambda: done.wait(1))", 0, ""),
        ("submit(lib.trap, wait=[(done, 1)]); done.fail('not wanted')", 0, ""),
        ("submit(lib.trap, wait=[(done, 1)])", 0, ""),
        ("catch(lambda: lib.trap(threads=1))", 0, ""),
        ("submit(lib.spin, galvan.zeros(1, 'int32', device=device)); 1 / 0", 1, "ZeroDivision"),
        pytest.param(
            "submit(lib.spin, galvan.zeros(1, 'int32', device=device))",
            1,
            "still running",
            marks=pytest.mark.full,
        ),
    ],
)
def test_the_status_and_the_message(python, script, status, message):
    stderr = python(script=f"{PRELUDE}\n{script}", status=status).stderr
    assert message in stderr if message else stderr == ""


def test_queued_work_reaches_a_file(python, tmp_path):
    script = """
        counter = np.memmap(sys.argv[1], np.int32, "w+", shape=1)
        submit(lib.count, galvan.asarray(counter, device=device), queue=galvan.Queue(device))
        """
    python(tmp_path / "counter", script=PRELUDE + textwrap.dedent(script))
    assert np.fromfile(tmp_path / "counter", np.int32).tolist() == [100000000]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_worker_of_multiprocessing_fails_too(python, method):
    script = """
        import multiprocessing, sys
        context = multiprocessing.get_context(sys.argv[1])
        worker = context.Process(target=exec, args=[sys.argv[2], {}])
        worker.start()
        worker.join()
        sys.exit(worker.exitcode)
        """
    stderr = python(method, f"{PRELUDE}\nsubmit(lib.trap)", script=script, status=1).stderr
    assert stderr.count("'trap' trapped") == 1


def test_a_trace_that_cannot_be_written_is_an_error(python, tmp_path):
    env = {"GALVAN_TRACE": str(tmp_path / "absent" / "t.json")}
    result = python(script="import galvan; galvan.Device('cpu')", env=env, status=1)
    assert "GALVAN_TRACE" in result.stderr and "No such file" in result.stderr
