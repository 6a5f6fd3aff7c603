"""Watches the compiler's processes under a host, through /proc."""

import contextlib
import time
from pathlib import Path

SMALL = "kernel void small(device int* o) { *o = 7; }\n"

# Minutes of constant evaluation, in steps that are each within the compiler's limits.
BURN = """
constexpr uint burn(uint x) { for (uint i = 0; i < 100000; ++i) x = x * 3 + i; return x; }
template <uint N, uint D> struct Work {
  enum : uint { value = burn(N) + Work<2 * N, D - 1>::value + Work<2 * N + 1, D - 1>::value };
};
template <uint N> struct Work<N, 0> { enum : uint { value = 0 }; };
"""
SLOW_KERNEL = f"""{BURN}{SMALL}
template <uint D> kernel void busy(device int* o) {{ *o = Work<1, D>::value; }}
template [[host_name("slow")]] kernel void busy<14>(device int*);
"""
SLOW_PARSE = f"{BURN}{SMALL}constant uint total = Work<1, 14>::value;\n"


def children(process):
    found = []
    for listing in Path(f"/proc/{process}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            found += map(int, listing.read_text().split())
    return found


def descendants(process):
    return [each for child in children(process) for each in (child, *descendants(child))]


def status_of(process):
    """The fields of /proc/PID/stat from the state on, or None if the process has gone."""
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None


def is_alive(process):
    return (status_of(process) or ["Z"])[0] != "Z"


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.005)
    return result


def find_busy(host):
    """Waits for one of the compiler's processes to have computed for half a second."""

    def has_worked(process):
        return int((status_of(process) or [0] * 12)[11]) >= 50

    return wait_for(lambda: next(filter(has_worked, descendants(host)), None))


def assert_all_end(processes):
    assert processes
    wait_for(lambda: not any(map(is_alive, processes)), seconds=20)
