"""Ctrl-C ends a compile, a wait and a cpu kernel, and leaves everything usable."""

import textwrap

import pytest

PRELUDE = """
import os, signal, sys, threading, time
import galvan, numpy as np

signal.signal(signal.SIGINT, signal.default_int_handler)
signal.alarm(120)  # Kills a process that the interrupt leaves hanging.

def assert_interrupted(action, is_ready):
    def interrupt():
        while not is_ready():
            time.sleep(0.01)
        time.sleep(0.05)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    try:
        action()
    except KeyboardInterrupt:
        return
    sys.exit("it ended by itself")
"""

ENDLESS = """
lib = galvan.compile('''
    kernel void spin(volatile device int* x) { while (true) *x += 1; }
    kernel void meet(volatile device int* x) {
      while (true) { *x = 1; threadgroup_barrier(metal::mem_flags::mem_device); }
    }
    kernel void put(device int* x) { *x = 7; }''', device=sys.argv[1])
device, host = lib.device, np.zeros(1, np.int32)
array = galvan.asarray(host, device=device)
done = galvan.Semaphore()

def submit(queue=device.queue, **order):
    commands = galvan.CommandBuffer(device)
    for _ in range(3):
        commands.dispatch(lib.spin, array, threads=1)
    queue.submit(commands, **order)
"""


@pytest.mark.parametrize(
    ("uri", "wait"),
    [
        ("cpu", "lib.spin(host, threads=1)"),
        ("cpu://?workers=4", "lib.spin(array, groups=64, group_size=1)"),
        ("cpu", "lib.meet(host, threads=np.int32(128))"),
        ("cpu://?sanitize=1", "lib.spin(array, threads=1)"),
        ("cpu", "submit(), submit(), device.synchronize()"),
        ("cpu", "submit(), array.numpy()"),
        ("cpu", "submit(), np.asarray(array)"),
        ("cpu", "submit(galvan.Queue(device), signal=[(done, 1)]), done.wait(1)"),
    ],
)
def test_ctrl_c_ends_an_endless_kernel(python, uri, wait):
    script = f"""
        assert_interrupted(lambda: ({wait}), lambda: host[0])
        device.synchronize()
        lib.put(array, threads=1)
        time.sleep(0.05)
        assert array.numpy()[0] == 7
        """
    assert python(uri, script=PRELUDE + ENDLESS + textwrap.dedent(script)).stderr == ""


def test_ctrl_c_ends_a_wait_for_the_host(python):
    script = """
        semaphore = galvan.Semaphore()
        assert_interrupted(lambda: semaphore.wait(1), lambda: True)
        semaphore.signal(1)
        """
    python(script=PRELUDE + textwrap.dedent(script))


@pytest.mark.parametrize("build", ["galvan.compile(source).k", "galvan.compile_shader(source)"])
def test_ctrl_c_ends_a_compile_and_leaves_no_file(python, tmp_path, build):
    """The compiler never ends, so only an interrupt that stops it lets the process do so."""
    (temporary := tmp_path / "temporary").mkdir()
    compiler = tmp_path / "g++-endless"
    compiler.write_text('#!/bin/sh\necho $$ > "$0.new"\nmv "$0.new" "$0.pid"\nexec sleep 600\n')
    compiler.chmod(0o755)
    script = f"""
        source, started = "kernel void k(device int* x) {{ *x = 7; }}", sys.argv[1] + ".pid"
        assert_interrupted(lambda: {build}, lambda: os.path.exists(started))
        while os.path.exists("/proc/" + open(started).read()[:-1]) or threading.active_count() > 1:
            time.sleep(0.01)
        """
    variables = {
        "GALVAN_DEVICE": "cpu",
        "GALVAN_CXX": str(compiler),
        "GALVAN_CACHE_DIR": str(tmp_path / "cache"),
        "TMPDIR": str(temporary),
    }
    python(compiler, script=PRELUDE + textwrap.dedent(script), env=variables)
    assert not list(temporary.iterdir())
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
