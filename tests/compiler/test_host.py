"""What a long-lived host sees of the compiler. Each case is a Python program of its own."""

import os
import subprocess
import sys
import textwrap

import pytest

pytest.importorskip("galvan")

PRELUDE = """
import concurrent.futures, os, signal, threading
import numpy as np, pytest
import galvan
from compiler.processes import *

def run(library, name="small"):
    o = np.zeros(1, np.int32)
    library.kernel(name)(o, threads=1)
    return int(o[0])

def compute(value):
    return run(galvan.compile(SMALL.replace("7", str(value)), device="cpu"))

me = os.getpid()
"""


@pytest.fixture
def host(galvan, tmp_path):
    def run(script, **variables):
        paths = [str(galvan.root / "tests"), *sys.path]
        variables |= {"GALVAN_CACHE_DIR": str(tmp_path), "PYTHONPATH": os.pathsep.join(paths)}
        result = subprocess.run(
            [sys.executable, "-c", PRELUDE + textwrap.dedent(script)],
            env=os.environ | variables,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run


def test_one_parse_serves_the_kernels_of_many_threads(host):
    host("""
        source = "".join(f"kernel void k{i}(device int* o) {{ *o = {i}; }}" for i in range(16))
        library = galvan.compile(source, device="cpu")
        assert not children(me)
        with concurrent.futures.ThreadPoolExecutor(16) as pool:
            assert list(pool.map(lambda i: run(library, f"k{i}"), range(16))) == list(range(16))
        (program,) = children(me)
        assert len(children(program)) == 1
    """)


def test_many_sources_share_one_program_which_keeps_few_parses(host):
    host("""
        assert compute(0) == 0
        (program,) = children(me)
        descriptors = len(os.listdir("/proc/self/fd"))
        assert [compute(i) for i in range(1, 12)] == list(range(1, 12))
        assert children(me) == [program]
        assert len(os.listdir("/proc/self/fd")) == descriptors
        wait_for(lambda: len(descendants(program)) == 4)
    """)


def test_the_program_outlives_the_thread_that_started_it(host):
    host("""
        thread = threading.Thread(target=compute, args=[1])
        thread.start()
        thread.join()
        program = children(me)
        assert compute(2) == 2 and children(me) == program
    """)


@pytest.mark.parametrize("on_child", ["SIG_DFL", "SIG_IGN"])
def test_a_killed_program_is_replaced_with_no_signal_or_zombie(host, on_child):
    host(f"""
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.signal(signal.SIGCHLD, signal.{on_child})
        assert compute(1) == 1
        old = descendants(me)
        os.kill(old[0], signal.SIGKILL)
        assert_all_end(old)
        assert compute(2) == 2
        (program,) = children(me)
        assert program != old[0]
    """)


@pytest.mark.parametrize(("source", "name"), [("SLOW_KERNEL", "slow"), ("SLOW_PARSE", "small")])
def test_a_time_out_ends_the_job_and_no_more(host, source, name):
    host(f"""
        assert compute(1) == 1
        program = children(me)
        os.environ["GALVAN_COMPILE_TIMEOUT"] = "0.5"
        with pytest.raises(TimeoutError, match="(?s)timed out after 0.5 seconds.*'{name}'"):
            run(galvan.compile({source}, device="cpu"), "{name}")
        wait_for(lambda: all((status_of(each) or "S")[0] == "S" for each in descendants(me)), 20)
        del os.environ["GALVAN_COMPILE_TIMEOUT"]
        assert compute(2) == 2 and children(me) == program
    """)


def test_a_forked_child_does_not_keep_a_dead_hosts_compiler(host):
    host("""
        reading, writing = os.pipe()
        if os.fork() == 0:
            slow = galvan.compile(SLOW_KERNEL, device="cpu")
            threading.Thread(target=run, args=[slow, "slow"]).start()
            find_busy(os.getpid())
            processes = descendants(os.getpid())
            if os.fork() == 0:
                assert_all_end(processes)
                os.write(writing, b"ended")
            os._exit(0)
        os.close(writing)
        assert os.read(reading, 5) == b"ended"
    """)


def test_the_program_holds_nothing_of_the_hosts(host):
    host("""
        reading, writing = os.pipe()
        os.set_inheritable(writing, True)
        os.set_blocking(reading, False)
        assert compute(1) == 1
        os.close(writing)
        assert os.read(reading, 1) == b""
        (program,) = children(me)
        assert os.readlink(f"/proc/{program}/cwd") == "/"
        assert os.getpgid(program) != os.getpgid(me)
    """)


def test_a_host_without_standard_streams(host):
    host("""
        for descriptor in range(3):
            os.close(descriptor)
        os._exit(compute(5) != 5)
    """)
